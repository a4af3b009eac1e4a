/* The method `tagger`: one linear layer says of each word whether it is reported speech. It reads
 * the word's encoder state, joined with embeddings of the word's lemma, part of speech and
 * non-finite-verb flag where the settings ask for them. */
#include "infer/encoder/encoder.h"

#include <math.h>

enum {
    LEMMAS,
    POS,
    NON_FINITE_VERB,
    FEATURES
};
enum {
    CATEGORY_WIDTH = 32
};

/* In documents, settings and the inventory alike. */
static const char *const feature_names[FEATURES] = {"lemmas", "pos", "non_finite_verb"};

typedef struct {
    IqEncoder encoder;
    GHashTable *rows[FEATURES]; /* value to row; row 0 is for values not seen in training */
    Tensor tables[FEATURES];    /* both are unset for a feature that is not used */
    AtLinear classifier;
} Tagger;

static bool uses(const IqSettings *settings, int feature)
{
    return (const bool[]){settings->tagger.lemmas, settings->tagger.pos,
                          settings->tagger.non_finite_verb}[feature];
}

/* A document's value for each token, as text. */
static GPtrArray *feature_values(const IqDocument *document, int feature)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    const cJSON *list = iq_json_get(document->extra, feature_names[feature]), *item;
    cJSON_ArrayForEach (item, list)
        g_ptr_array_add(values,
                        cJSON_IsString(item) ? g_strdup(item->valuestring) : iq_json_line(item));
    return values;
}

static bool check(const IqModel *model, const IqDocument *document, GError **error)
{
    for (int f = 0; f < FEATURES; f++) {
        const cJSON *list = iq_json_get(document->extra, feature_names[f]);
        if (uses(&model->manifest.settings, f) &&
            (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != iq_len(document->tokens)))
            return iq_fail_input(
                error,
                "%s: the model reads \"%s\", which must list a value for each of the %u tokens",
                document->origin, feature_names[f], document->tokens->len);
    }
    return true;
}

static cJSON *take_inventory(const IqSettings *settings, const GPtrArray *corpus)
{
    cJSON *inventory = cJSON_CreateObject();
    for (int f = 0; f < FEATURES; f++) {
        if (!uses(settings, f))
            continue;
        cJSON *list = cJSON_AddArrayToObject(inventory, feature_names[f]);
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (int d = 0; d < iq_len(corpus); d++) {
            g_autoptr(GPtrArray) values = feature_values(corpus->pdata[d], f);
            for (int t = 0; t < iq_len(values); t++)
                if (g_hash_table_add(seen, g_strdup(values->pdata[t])))
                    cJSON_AddItemToArray(list, cJSON_CreateString(values->pdata[t]));
        }
    }
    return inventory;
}

static void tagger_free(void *data)
{
    Tagger *tagger = data;
    iq_encoder_clear(&tagger->encoder);
    for (int f = 0; f < FEATURES; f++)
        g_clear_pointer(&tagger->rows[f], g_hash_table_unref);
    g_free(tagger);
}

/* Returns the embedding's width. A lemma's row starts at zero, and is added to the encoder's own
 * vector for it, so that an unseen lemma still has one. */
static int load_feature(Tagger *tagger, int feature, const cJSON *inventory, IqLoader *loader)
{
    const cJSON *list = iq_json_get(inventory, feature_names[feature]), *item;
    int rows = 1,
        width = feature == LEMMAS ? tagger->encoder.bert->embedding_width : CATEGORY_WIDTH;
    tagger->rows[feature] = g_hash_table_new(g_str_hash, g_str_equal);
    cJSON_ArrayForEach (item, list)
        if (cJSON_IsString(item))
            g_hash_table_insert(tagger->rows[feature], item->valuestring, GINT_TO_POINTER(rows++));
    IqInit init = {0, feature == LEMMAS ? 0 : 1};
    tagger->tables[feature] =
        iq_load(loader, "tagger.", feature_names[feature], init, DIMS(rows, width));
    return width;
}

static bool build(IqModel *model, IqBuild *from, GError **error)
{
    const IqManifest *manifest = &model->manifest;
    Tagger *tagger = model->state = g_new0(Tagger, 1);
    tagger->encoder.punctuation = manifest->settings.tagger.punctuation;
    if (!iq_encoder_build(&tagger->encoder, model, from, error))
        return false;
    int width = 2 * tagger->encoder.bert->width;
    for (int f = 0; f < FEATURES; f++)
        if (uses(&manifest->settings, f))
            width += load_feature(tagger, f, manifest->inventory, &from->head);
    tagger->classifier = iq_linear_load(&from->head, "tagger.", "classifier", width, 1, 0);
    return iq_loader_finish(&from->head, error);
}

static void list_pieces(const IqModel *model, const IqDocument *document, GArray *ids)
{
    iq_encoder_list_pieces(model, document, ids);
    g_autoptr(GPtrArray) lemmas = feature_values(document, LEMMAS);
    for (int t = 0; model->manifest.settings.tagger.lemmas && t < iq_len(lemmas); t++)
        iq_tokenizer_encode(model->tokenizer, lemmas->pdata[t], ids);
}

/* [W,D]: the mean of the encoder's embeddings for the pieces of each lemma. */
static Tensor lemma_vectors(Scope *outer, const IqModel *model, const GPtrArray *lemmas, int device)
{
    NO_GRAD;
    SCOPE(s);
    g_autoptr(GArray) pieces = iq_ints_new();
    g_autoptr(GArray) owners = iq_ints_new();
    g_autoptr(GArray) sizes = iq_floats_new(iq_len(lemmas));
    for (int w = 0; w < iq_len(lemmas); w++) {
        iq_tokenizer_encode(model->tokenizer, lemmas->pdata[w], pieces);
        iq_floats(sizes)[w] = (float)MAX(pieces->len - owners->len, 1);
        while (owners->len < pieces->len)
            iq_ints_push(owners, w);
    }
    Tensor vectors = iq_look_up(s, ((const IqEncoder *)model->state)->bert->words, pieces, device);
    Tensor sums = atg_segment_sum(s, vectors, iq_ints_tensor(s, owners, device), iq_len(lemmas));
    return atg_div(outer, sums, iq_floats_tensor(s, sizes, 1, device));
}

static Tensor embed_feature(Scope *outer, const IqModel *model, int feature,
                            const GPtrArray *corpus, const GPtrArray *batch)
{
    SCOPE(s);
    const Tagger *tagger = model->state;
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) rows = iq_ints_new();
    for (int n = 0; n < iq_len(batch); n++) {
        const IqExample *example = batch->pdata[n];
        g_autoptr(GPtrArray) all = feature_values(corpus->pdata[example->document], feature);
        for (int w = 0; w < iq_example_word_count(example); w++) {
            char *value = g_steal_pointer(&all->pdata[iq_example_words(example)[w].token]);
            g_ptr_array_add(values, value);
            iq_ints_push(rows, GPOINTER_TO_INT(g_hash_table_lookup(tagger->rows[feature], value)));
        }
    }
    Tensor learned = iq_look_up(outer, tagger->tables[feature], rows, model->pass.device);
    return feature == LEMMAS
               ? atg_add(outer, learned, lemma_vectors(s, model, values, model->pass.device))
               : learned;
}

/* [W,1] */
static Tensor word_logits(Scope *outer, const IqModel *model, const IqPass *pass,
                          const GPtrArray *corpus, const GPtrArray *batch)
{
    SCOPE(s);
    const Tagger *tagger = model->state;
    Tensor parts[1 + FEATURES] = {iq_word_states(s, model, pass, batch)};
    int count = 1;
    for (int f = 0; f < FEATURES; f++)
        if (tagger->rows[f])
            parts[count++] = embed_feature(s, model, f, corpus, batch);
    return iq_linear(outer, tagger->classifier,
                     atg_dropout(s, atg_cat(s, parts, count, 1), pass->dropout));
}

static Tensor loss(Scope *outer, const IqModel *model, const IqPass *pass, const GPtrArray *corpus,
                   const GPtrArray *batch)
{
    SCOPE(s);
    g_autoptr(GArray) targets = iq_floats_new(0);
    for (int n = 0; n < iq_len(batch); n++) {
        const IqExample *example = batch->pdata[n];
        g_autofree bool *quoted = iq_document_quoted(corpus->pdata[example->document]);
        for (int w = 0; w < iq_example_word_count(example); w++) {
            float target = quoted[iq_example_words(example)[w].token];
            g_array_append_val(targets, target);
        }
    }
    Tensor logits = word_logits(s, model, pass, corpus, batch);
    return atg_binary_cross_entropy(outer, logits, iq_floats_tensor(s, targets, 1, pass->device));
}

/* A run of reported words is one group, across sentence ends and hidden punctuation. */
static void add_groups(const IqModel *model, IqDocument *document)
{
    const IqScheme *scheme = model->manifest.scheme;
    const float *scores = iq_floats(document->token_scores);
    IqGroup *group = NULL;
    for (int t = 0, words = 0; t < iq_len(document->tokens); t++) {
        if (scores[t] < model->manifest.settings.decode.threshold)
            group = NULL;
        else if (!isnan(scores[t])) {
            if (!group) {
                g_ptr_array_add(document->groups, group = iq_group_new(scheme->types->pdata[0],
                                                                       scheme->media->pdata[0]));
                words = 0;
            }
            int begin = words > 0 ? iq_ranges_extent(iq_group_quote(group)).begin : t;
            iq_group_add(group, IQ_QUOTE, (IqRange){begin, t + 1});
            group->confidence += (scores[t] - group->confidence) / ++words;
        }
    }
}

/* Where two sections overlap, the later takes over half way. `found` maps examples to scores. */
static void score_tokens(const GPtrArray *examples, GHashTable *found, GPtrArray *corpus)
{
    for (int d = 0; d < iq_len(corpus); d++) {
        IqDocument *document = corpus->pdata[d];
        document->token_scores = iq_floats_new(iq_len(document->tokens));
        for (int t = 0; t < iq_len(document->tokens); t++)
            iq_floats(document->token_scores)[t] = NAN;
    }
    for (int i = 0; i < iq_len(examples); i++) {
        const IqExample *example = examples->pdata[i], *before = examples->pdata[MAX(i - 1, 0)];
        const GArray *scores = g_hash_table_lookup(found, example);
        const IqDocument *document = corpus->pdata[example->document];
        int first = i > 0 && before->document == example->document
                        ? (example->tokens.begin + before->tokens.end) / 2
                        : 0;
        for (int w = 0; w < iq_len(scores); w++)
            if (iq_example_words(example)[w].token >= first)
                iq_floats(document->token_scores)[iq_example_words(example)[w].token] =
                    iq_floats(scores)[w];
    }
}

static void score_batch(const IqModel *model, const GPtrArray *corpus, const GPtrArray *batch,
                        void **results)
{
    SCOPE(s);
    Tensor scores = atg_sigmoid(s, word_logits(s, model, &model->pass, corpus, batch));
    for (int n = 0, row = 0; n < iq_len(batch); row += iq_example_word_count(batch->pdata[n++]))
        results[n] =
            iq_outputs(atg_narrow(s, scores, 0, row, iq_example_word_count(batch->pdata[n])));
}

static bool predict(const IqModel *model, const GPtrArray *examples, GPtrArray *corpus,
                    GError **error)
{
    g_autoptr(GHashTable) found =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    if (!iq_predict_batches(model, corpus, examples, score_batch, found, error))
        return false;
    score_tokens(examples, found, corpus);
    for (int d = 0; d < iq_len(corpus); d++)
        add_groups(model, corpus->pdata[d]);
    return true;
}

const IqMethod iq_method_tagger = {
    .name = "tagger",
    .defaults =
        "{\"train\": {\"epochs\": 30, \"learning_rate\": 1e-5, \"encoder_learning_rate\": 1e-5, "
        "\"encoder_dropout\": 0.1, \"warmup\": 0, \"evaluate_every\": 1, \"select\": \"loss\"}, "
        "\"encoder\": {\"frozen_layers\": 0}, \"decode\": {\"batch_pieces\": 2048, \"threshold\": "
        "0.5}}",
    .runs_on_engine = true,
    .take_inventory = take_inventory,
    .check_network = iq_bert_check_family,
    .build = build,
    .network_config = iq_encoder_config,
    .free = tagger_free,
    .check = check,
    .list_pieces = list_pieces,
    .fingerprint = iq_encoder_fingerprint,
    .encode = iq_encoder_encode,
    .precompute = iq_encoder_precompute,
    .loss = loss,
    .predict = predict,
};
