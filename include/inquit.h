/* libinquit finds who said what to whom.
 *
 *     IqError *error = NULL;
 *     IqPredictor *predictor = iq_predictor_load(NULL, NULL, &error);
 *     IqResult *result = predictor ? iq_predict_text(predictor, text, &error) : NULL;
 *     if (!result)
 *         fprintf(stderr, "%s\n", iq_error_message(error));
 *     for (size_t g = 0; result && g < iq_result_size(result); g++)
 *         puts(iq_result_group(result, g)->spans[0]->text);
 *     iq_result_free(result);
 *     iq_predictor_free(predictor);
 *     iq_error_free(error);
 *
 * Strings are UTF-8. A function that fails returns NULL and, unless `error` is NULL, sets `*error`.
 * Each _free accepts NULL. Threads may share a predictor, but not while one changes its settings.
 * Later versions may append fields to the structs, so never allocate or copy one. */
#ifndef INQUIT_H
#define INQUIT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct IqError IqError;
typedef struct IqPredictor IqPredictor;
typedef struct IqResult IqResult;

/* Counted from 0; `end` is the first that does not belong. */
typedef struct {
    size_t begin, end;
} IqOffsets;

/* An unbroken run of tokens. A discontinuous quote or role has several. */
typedef struct {
    const char *part; /* "quote", or a role such as "speaker", "cue", "frame" or "addressee" */
    const char *text;
    IqOffsets tokens, characters, bytes; /* characters are code points */
} IqSpan;

/* A quotation with its roles. */
typedef struct {
    const char *type, *medium; /* "" if the model knows none */
    double confidence;         /* from 0 to 1; negative if the model gives none */
    size_t span_count;
    const IqSpan *const *spans; /* those of the quote, at least one, then those of each role */
    /* Who speaks. Each is "" where the text does not say, and with a model that gives no names. */
    const char *speaker_name;   /* one spelling for each speaker in a text, without titles */
    const char *speaker_kind;   /* "person", "organisation" or "other" */
    const char *speaker_gender; /* "female", "male" or "other" */
    double name_confidence;     /* from 0 to 1; negative if there is none */
} IqQuotation;

const char *iq_version(void);

/* `model` is a folder, a bundled model's name or a Hub name; NULL is "de-news". `device` is "cpu",
 * "cuda", "cuda:N" or "auto"; NULL is "auto". */
IqPredictor *iq_predictor_load(const char *model, const char *device, IqError **error);
/* The confidence that a group must reach, held to the range from 0.01 to 1. */
void iq_predictor_set_threshold(IqPredictor *predictor, double threshold);
void iq_predictor_free(IqPredictor *predictor);

/* Cuts the text into words and sentences first. It may be up to 16 MiB long. */
IqResult *iq_predict_text(const IqPredictor *predictor, const char *text, IqError **error);
/* Keeps the caller's tokens; characters and bytes count in them as joined by single spaces.
 * `sentence_ends` rise, and the last is `token_count`. If there are none, sentences are found. */
IqResult *iq_predict_tokens(const IqPredictor *predictor, const char *const *tokens,
                            size_t token_count, const size_t *sentence_ends, size_t sentence_count,
                            IqError **error);

/* Groups are in reading order, and live as long as their result. Past the last one comes NULL. */
size_t iq_result_size(const IqResult *result);
const IqQuotation *iq_result_group(const IqResult *result, size_t index);
void iq_result_free(IqResult *result);

const char *iq_error_message(const IqError *error);
void iq_error_free(IqError *error);

#ifdef __cplusplus
}
#endif

#endif
