#include "infer/shrink.h"

#include "base/file.h"
#include "data/reader.h"
#include "infer/model.h"
#include "model/bert/bert.h"

typedef struct {
    IqSource source;
    IqModel *model; /* NULL if it is only pretrained */
    const IqTokenizer *tokenizer;
    cJSON *config;
    bool *keep;   /* NULL for the whole vocabulary */
    GArray *rows; /* the ids that `keep` marks */
    AtType type;
    IqParameters *stored;
} Job;

static void job_clear(Job *job)
{
    iq_parameters_free(job->stored);
    g_clear_pointer(&job->rows, g_array_unref);
    g_free(job->keep);
    cJSON_Delete(job->config);
    iq_model_free(job->model);
    iq_source_clear(&job->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static void mark_document(Job *job, const IqDocument *document)
{
    g_autoptr(GArray) ids = iq_ints_new();
    for (int t = 0; t < iq_len(document->tokens); t++)
        iq_tokenizer_encode(job->tokenizer, iq_document_token(document, t)->spelling, ids);
    if (job->model)
        job->model->manifest.method->list_pieces(job->model, document, ids);
    for (int i = 0; i < iq_len(ids); i++)
        job->keep[iq_ints(ids)[i]] = true;
}

static bool mark_texts(Job *job, const char *const *paths, GError **error)
{
    g_autoptr(IqReader) reader =
        iq_reader_new(paths, (IqReadOptions){.without_groups = true}, error);
    for (int count = 0; reader; count++) {
        g_autoptr(IqDocument) document = NULL;
        if (!iq_reader_next(reader, &document, error))
            return false;
        if (!document)
            return count > 0 || iq_fail_input(error, "%s: there are no documents", paths[0]);
        if (!iq_document_require_text(document, error))
            return false;
        mark_document(job, document);
    }
    return false;
}

/* Special tokens that follow the vocabulary, as ModernBERT's do, move down with its end. */
static bool renumber_specials(Job *job, GError **error)
{
    cJSON *member;
    cJSON_ArrayForEach (member, job->config) {
        int id = 0;
        if (!g_str_has_suffix(member->string, "_token_id") || !iq_json_to_index(member, &id) ||
            id >= iq_len(job->tokenizer->pieces))
            continue;
        int kept = iq_tokenizer_kept_id(job->keep, id);
        if (kept != id && g_str_equal(member->string, "pad_token_id") &&
            iq_bert_counts_from_padding(job->config))
            return iq_fail_input(error, "the vocabulary cannot be trimmed: the model's positions "
                                        "depend on \"pad_token_id\", which would change");
        cJSON_SetNumberHelper(member, kept);
    }
    return true;
}

static bool choose_pieces(Job *job, const char *const *texts, GError **error)
{
    int size = iq_len(job->tokenizer->pieces);
    job->keep = g_new0(bool, size);
    g_autoptr(IqDocument) empty = iq_document_new("", "");
    mark_document(job, empty); /* for what the method needs in any text */
    if (!mark_texts(job, texts, error))
        return false;
    iq_tokenizer_complete(job->tokenizer, job->keep);
    job->rows = iq_ints_new();
    for (int id = 0; id < size; id++)
        if (job->keep[id])
            iq_ints_push(job->rows, id);
    iq_json_set(job->config, "vocab_size", cJSON_CreateNumber(job->rows->len));
    g_message("keeping %u of %d pieces", job->rows->len, size);
    return renumber_specials(job, error);
}

static bool has_row_for_each_piece(const char *name)
{
    return g_regex_match_simple(
        "(^shared|embed_tokens|(word|tok)_embeddings|^decoder|"
        "(^(generator_)?lm_head|predictions)(\\.decoder)?)\\.(weight|bias)$",
        name, 0, 0);
}

static void add_tensor(Job *job, const char *name, Tensor value)
{
    SCOPE(s);
    if (job->rows && has_row_for_each_piece(name))
        value = atg_index_select(s, value, 0, iq_ints_tensor(s, job->rows, AT_CPU));
    iq_parameters_add_stored(job->stored, name, value, job->type);
}

/* A trimmed encoder is no longer the Hub's, so a head then takes it along. */
static void add_trained(Job *job)
{
    IqManifest *manifest = &job->model->manifest;
    if (job->keep)
        g_clear_pointer(&manifest->encoder, g_free);
    for (int i = 0; i < iq_len(job->model->parameters->list); i++) {
        const IqParameter *parameter = iq_parameter_at(job->model->parameters, i);
        if (!manifest->encoder || parameter->learning != IQ_FROZEN)
            add_tensor(job, parameter->name, parameter->value);
    }
}

/* Position counters, int8 scales, and the further names of T5's embeddings. */
static bool is_redundant(const IqWeights *weights, const char *name)
{
    AtType type = iq_weights_find(weights, name)->type;
    return type == AT_INT32 || type == AT_INT64 || g_str_has_suffix(name, IQ_SCALE_SUFFIX) ||
           (g_str_has_suffix(name, ".embed_tokens.weight") &&
            iq_weights_find(weights, "shared.weight"));
}

static bool add_pretrained(Job *job, GError **error)
{
    g_autoptr(IqWeights) weights = iq_weights_load(job->source.own->folder, error);
    if (!weights)
        return false;
    guint count = 0;
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(weights->tensors, &count);
    qsort(names, count, sizeof *names, iq_compare_strings);
    for (guint i = 0; i < count && !at_failed(); i++) {
        SCOPE(s);
        if (is_redundant(weights, names[i]))
            continue;
        Tensor value = iq_weights_tensor(s, weights, names[i], error);
        if (!at_defined(value) && !at_failed())
            return false;
        add_tensor(job, names[i], value);
    }
    return true;
}

static bool open_model(Job *job, const char *name, GError **error)
{
    if (!iq_source_open(&job->source, name, true, error))
        return false;
    job->tokenizer = job->source.tokenizer;
    if (job->source.manifest.method &&
        !(job->model = iq_model_from_source(&job->source, AT_CPU, error)))
        return false;
    job->config = cJSON_Duplicate(
        job->model ? job->model->manifest.method->network_config(job->model) : job->source.config,
        true);
    return true;
}

static bool save(const Job *job, const char *folder, GError **error)
{
    g_autofree char *weights = g_build_filename(folder, iq_weight_formats[0].whole, NULL);
    bool whole = !job->model || !job->model->manifest.encoder;
    return iq_parameters_save(job->stored, NULL, weights, error) &&
           iq_network_config_save(job->config, folder, error) &&
           (!whole || iq_tokenizer_save(job->tokenizer, job->keep, folder, error)) &&
           (!job->model || iq_manifest_save(&job->model->manifest, folder, error));
}

bool iq_shrink(const char *name, const char *output, IqShrinkOptions options, GError **error)
{
    NO_GRAD;
    g_auto(IqNewFolder) folder = {0};
    g_auto(Job) job = {.type = options.type, .stored = iq_parameters_new(AT_CPU)};
    if (!iq_new_folder_open(&folder, output, error) || !open_model(&job, name, error) ||
        (*options.texts && !choose_pieces(&job, options.texts, error)))
        return false;
    if (job.model)
        add_trained(&job);
    else if (!add_pretrained(&job, error))
        return false;
    return iq_check_tensors(error) && save(&job, folder.temporary, error) &&
           iq_new_folder_commit(&folder, error);
}
