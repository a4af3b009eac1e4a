/* The public interface: it keeps GLib's types and our own out of a caller's sight. */
#include "include/inquit.h"

#include "data/formats/record.h"
#include "infer/model.h"
#include "model/device.h"

struct IqError {
    GError *cause;
};

struct IqPredictor {
    IqModel *model;
    IqSegmenter *segmenter;
};

struct IqResult {
    size_t size;
    IqQuotation *groups;
    GPtrArray *blocks; /* all that the groups point to */
};

/* Takes `cause`. */
static void *fail(GError *cause, IqError **error)
{
    if (error)
        *error = g_memdup2(&(IqError){cause}, sizeof(IqError));
    else
        g_error_free(cause);
    return NULL;
}

const char *iq_error_message(const IqError *error)
{
    return error ? error->cause->message : "no error";
}

void iq_error_free(IqError *error)
{
    if (error)
        g_error_free(error->cause);
    g_free(error);
}

const char *iq_version(void)
{
    return IQ_VERSION;
}

IqPredictor *iq_predictor_load(const char *model, const char *device, IqError **error)
{
    GError *cause = NULL;
    int index = AT_CPU;
    IqModel *loaded = iq_device_parse(device ? device : "auto", &index, &cause)
                          ? iq_model_load(model, iq_device_for_prediction(index), &cause)
                          : NULL;
    return loaded ? g_memdup2(&(IqPredictor){loaded, iq_segmenter_new()}, sizeof(IqPredictor))
                  : fail(cause, error);
}

void iq_predictor_set_threshold(IqPredictor *predictor, double threshold)
{
    predictor->model->manifest.settings.decode.threshold =
        threshold >= IQ_LEAST_THRESHOLD ? MIN(threshold, 1) : IQ_LEAST_THRESHOLD;
}

void iq_predictor_free(IqPredictor *predictor)
{
    if (!predictor)
        return;
    iq_model_free(predictor->model);
    iq_segmenter_free(predictor->segmenter);
    g_free(predictor);
}

static void *keep(IqResult *result, void *block)
{
    g_ptr_array_add(result->blocks, block);
    return block;
}

static IqSpan *export_span(IqResult *result, const IqDocument *document, const char *part,
                           IqRange tokens)
{
    IqRange characters = iq_document_characters(document, tokens);
    IqSpan span = {part,
                   keep(result, iq_document_substring(document, tokens)),
                   {tokens.begin, tokens.end},
                   {characters.begin, characters.end},
                   {iq_document_token(document, tokens.begin)->bytes.begin,
                    iq_document_token(document, tokens.end - 1)->bytes.end}};
    return keep(result, g_memdup2(&span, sizeof span));
}

static IqQuotation export_group(IqResult *result, const IqDocument *document, const IqGroup *group)
{
    GPtrArray *spans = g_ptr_array_new();
    for (int p = 0; p < iq_len(group->parts); p++) {
        const IqPart *part = iq_group_part(group, p);
        for (int r = 0; r < iq_len(part->tokens); r++)
            g_ptr_array_add(
                spans, export_span(result, document, part->name, iq_range_at(part->tokens, r)));
    }
    size_t count = spans->len;
    const char *name = group->details[IQ_SPEAKER_NAME];
    return (IqQuotation){
        .type = group->type,
        .medium = group->medium,
        .confidence = group->confidence,
        .span_count = count,
        .spans = keep(result, g_ptr_array_free(spans, FALSE)),
        .speaker_name = keep(result, g_strdup(name ? name : "")),
        .speaker_kind = iq_kind_names[iq_group_kind(group)],
        .speaker_gender = iq_gender_names[iq_group_gender(group)],
        .name_confidence = group->name_confidence,
    };
}

static IqResult *predict(const IqPredictor *predictor, IqDocument *document, GError **error)
{
    g_autoptr(GPtrArray) corpus = g_ptr_array_new();
    g_ptr_array_add(corpus, document);
    g_autoptr(GPtrArray) predicted = iq_model_predict(predictor->model, corpus, NULL, error);
    if (!predicted)
        return NULL;
    const GPtrArray *groups = ((const IqDocument *)predicted->pdata[0])->groups;
    IqResult *result = g_new(IqResult, 1);
    *result = (IqResult){groups->len, g_new(IqQuotation, groups->len),
                         g_ptr_array_new_with_free_func(g_free)};
    for (int g = 0; g < iq_len(groups); g++)
        result->groups[g] = export_group(result, document, groups->pdata[g]);
    return result;
}

static bool check_string(const char *text, const char *what, GError **error)
{
    const char *bad = NULL;
    if (!text)
        return iq_fail_input(error, "%s is NULL", what);
    return g_utf8_validate(text, -1, &bad) ||
           iq_fail_input(error, "byte %td of %s is not UTF-8", bad - text, what);
}

IqResult *iq_predict_text(const IqPredictor *predictor, const char *text, IqError **error)
{
    GError *cause = NULL;
    g_autoptr(IqDocument) document =
        check_string(text, "the text", &cause)
            ? iq_document_from_text(text, "the text", predictor->segmenter, &cause)
            : NULL;
    IqResult *result = document ? predict(predictor, document, &cause) : NULL;
    return result ? result : fail(cause, error);
}

static bool set_tokens(IqDocument *document, const char *const *tokens, size_t count,
                       GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (size_t t = 0; t < count; t++) {
        if (!check_string(tokens[t], "the token", error))
            return iq_fail_at(error, "tokens[%zu]: ", t);
        g_ptr_array_add(words, (void *)tokens[t]);
    }
    return iq_document_set_words(document, words, error);
}

static bool set_sentences(IqDocument *document, const size_t *ends, size_t count, GError **error)
{
    for (size_t s = 0; s < count; s++) {
        size_t least = s + 1 == count ? document->tokens->len : s > 0 ? ends[s - 1] : 0;
        if (ends[s] < least || ends[s] > document->tokens->len)
            return iq_fail_input(error, "sentence_ends[%zu] is %zu, but must be from %zu to %u", s,
                                 ends[s], least, document->tokens->len);
        iq_document_end_sentence(document, (int)ends[s]);
    }
    return true;
}

IqResult *iq_predict_tokens(const IqPredictor *predictor, const char *const *tokens,
                            size_t token_count, const size_t *sentence_ends, size_t sentence_count,
                            IqError **error)
{
    GError *cause = NULL;
    g_autoptr(IqDocument) document = iq_document_new("the tokens", "the tokens");
    if (!set_tokens(document, tokens, token_count, &cause) ||
        !set_sentences(document, sentence_ends, sentence_count, &cause))
        return fail(cause, error);
    iq_document_find_language(document);
    if (sentence_count == 0)
        iq_segment_sentences(document);
    IqResult *result = predict(predictor, document, &cause);
    return result ? result : fail(cause, error);
}

size_t iq_result_size(const IqResult *result)
{
    return result->size;
}

const IqQuotation *iq_result_group(const IqResult *result, size_t index)
{
    return index < result->size ? &result->groups[index] : NULL;
}

void iq_result_free(IqResult *result)
{
    if (!result)
        return;
    g_ptr_array_unref(result->blocks);
    g_free(result->groups);
    g_free(result);
}
