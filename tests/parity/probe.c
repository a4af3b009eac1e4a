/* Shows the library's inner values to the parity tests.
 *
 *     probe COMMAND ARGUMENT REQUEST.json
 *
 * The answer is JSON on standard output, and tensors go to files in the working folder. */
#include "data/corpus.h"
#include "infer/seq2seq/seq2seq.h"
#include "metrics/assignment.h"
#include "metrics/wilcoxon.h"
#include "model/bert/bert.h"
#include "train/learner.h"

#include <stdio.h>

static GError *error;

#define MUST(call)                                                                                 \
    ({                                                                                             \
        __typeof__(call) result_ = (call);                                                         \
        if (!result_)                                                                              \
            g_error("%s", error->message);                                                         \
        result_;                                                                                   \
    })

static cJSON *ints_to_json(const GArray *values)
{
    return values->len > 0 ? cJSON_CreateIntArray(iq_ints(values), iq_len(values))
                           : cJSON_CreateArray();
}

static void save_tensor(const char *path, Tensor value)
{
    g_autoptr(IqParameters) one = iq_parameters_new(AT_CPU);
    iq_parameters_share(one, "value", value);
    MUST(iq_parameters_save(one, NULL, path, &error));
}

/* The ids of each word in a list. */
static void pieces(const char *folder, const cJSON *request, cJSON *answer)
{
    g_autoptr(IqTokenizer) tokenizer = MUST(iq_tokenizer_load(folder, &error));
    const cJSON *word;
    cJSON_ArrayForEach (word, request) {
        g_autoptr(GArray) ids = iq_ints_new();
        iq_tokenizer_encode(tokenizer, word->valuestring, ids);
        cJSON_AddItemToArray(answer, ints_to_json(ids));
    }
}

/* The assignment for each matrix in a list. */
static void assign(G_GNUC_UNUSED const char *unused, const cJSON *request, cJSON *answer)
{
    const cJSON *matrix, *row, *weight;
    cJSON_ArrayForEach (matrix, request) {
        int rows = cJSON_GetArraySize(matrix), columns = cJSON_GetArraySize(matrix->child);
        g_autofree double *weights = g_new(double, (size_t)rows *columns);
        double *next = weights;
        cJSON_ArrayForEach (row, matrix)
            cJSON_ArrayForEach (weight, row)
                *next++ = weight->valuedouble;
        g_autoptr(GArray) column_of = g_array_set_size(iq_ints_new(), rows);
        iq_assign(weights, rows, columns, iq_ints(column_of));
        cJSON_AddItemToArray(answer, ints_to_json(column_of));
    }
}

/* The p-value for each list of differences. */
static void wilcoxon(G_GNUC_UNUSED const char *unused, const cJSON *request, cJSON *answer)
{
    const cJSON *list, *number;
    cJSON_ArrayForEach (list, request) {
        g_autofree double *differences = g_new(double, cJSON_GetArraySize(list));
        int count = 0;
        cJSON_ArrayForEach (number, list)
            differences[count++] = number->valuedouble;
        cJSON_AddItemToArray(answer, cJSON_CreateNumber(iq_wilcoxon(differences, count)));
    }
}

static void save_states(const char *folder, const cJSON *request, int device, const char *path)
{
    NO_GRAD;
    SCOPE(s);
    g_autoptr(cJSON) config = MUST(iq_json_load_optional(folder, "config.json", &error));
    g_autoptr(IqWeights) weights = MUST(iq_weights_load(folder, &error));
    g_autoptr(IqParameters) parameters = iq_parameters_new(device);
    g_autoptr(IqBert) bert = MUST(iq_bert_new(config, &(IqLoader){parameters, weights, folder},
                                              (IqBertOptions){-1, -1}, &error));
    g_autoptr(GArray) ids = iq_ints_new(), lengths = iq_ints_new();
    const cJSON *window, *id;
    cJSON_ArrayForEach (window, request) {
        iq_ints_push(lengths, cJSON_GetArraySize(window));
        cJSON_ArrayForEach (id, window)
            iq_ints_push(ids, id->valueint);
    }
    IqPass pass = {device, AT_FLOAT32};
    Tensor x = iq_bert_embed(s, bert, &pass, ids, lengths);
    g_autoptr(GArray) values =
        iq_tensor_floats(iq_bert_run(s, bert, &pass, lengths, x, 0, bert->depth));
    save_tensor(path, iq_floats_tensor(s, values, bert->width, AT_CPU));
}

/* An encoder's last states for a list of windows, from both back ends. */
static void states(const char *folder, const cJSON *request, G_GNUC_UNUSED cJSON *answer)
{
    save_states(folder, request, AT_CPU, "float32.safetensors");
    save_states(folder, request, AT_ENGINE, "int8.safetensors");
}

static void save_logits(const IqModel *model, const GPtrArray *examples)
{
    NO_GRAD;
    SCOPE(s);
    const IqT5 *t5 = ((const IqSeq2seq *)model->state)->t5;
    g_autoptr(GPtrArray) sources = iq_examples_field(examples, IQ_SOURCE);
    g_autoptr(GPtrArray) inputs = iq_examples_field(examples, IQ_DECODER_INPUT);
    IqPadded source = iq_pad(s, sources, 0, &model->pass),
             input = iq_pad(s, inputs, 0, &model->pass);
    Tensor memory = iq_t5_encode(s, t5, &model->pass, source);
    Tensor decoded = iq_t5_decode(s, t5, &model->pass, memory, source.mask, input.ids);
    save_tensor("logits.safetensors", atg_linear(s, decoded, iq_t5_output_rows(t5), NO_TENSOR));
}

static void save_gradients(const IqModel *model, const GPtrArray *corpus, const GPtrArray *examples)
{
    SCOPE(s);
    double weight = 0;
    for (int n = 0; n < iq_len(examples); n++)
        weight += ((const IqExample *)examples->pdata[n])->weight;
    Tensor sum = model->manifest.method->loss(s, model, &model->pass, corpus, examples);
    at_backward(atg_mul_scalar(s, sum, 1 / weight));
    g_autoptr(IqParameters) gradients = iq_parameters_new(AT_CPU);
    for (int i = 0; i < iq_len(model->parameters->list); i++) {
        const IqParameter *parameter = iq_parameter_at(model->parameters, i);
        iq_parameters_share(gradients, parameter->name, at_take_grad(s, parameter->value));
    }
    MUST(iq_parameters_save(gradients, NULL, "gradients.safetensors", &error));
}

static cJSON *describe_examples(const IqModel *model, const GPtrArray *examples)
{
    NO_GRAD;
    cJSON *list = cJSON_CreateArray();
    g_autofree IqDecoded *results = g_new0(IqDecoded, examples->len);
    MUST(iq_seq2seq_search(model, examples, results, &error));
    for (int n = 0; n < iq_len(examples); n++) {
        const IqExample *example = examples->pdata[n];
        g_autoptr(GArray) best = results[n].labels;
        cJSON *json = cJSON_CreateObject();
        cJSON_AddItemToObject(json, "source", ints_to_json(example->fields[IQ_SOURCE]));
        cJSON_AddItemToObject(json, "input", ints_to_json(example->fields[IQ_DECODER_INPUT]));
        cJSON_AddItemToObject(json, "labels", ints_to_json(example->fields[IQ_LABELS]));
        cJSON_AddItemToObject(json, "best", ints_to_json(best));
        cJSON_AddItemToArray(list, json);
    }
    return list;
}

/* Trains a T5 on its whole corpus at each step, from start/ to end/, and then decodes. Answers with
 * each step's loss, followed by the examples. */
static void train(const char *path, G_GNUC_UNUSED const cJSON *request, cJSON *answer)
{
    IqConfig config;
    MUST(iq_config_load(&config, path, NULL, &error));
    g_autoptr(GPtrArray) corpus = MUST(iq_corpus_load(config.data[IQ_TRAIN], &error));
    IqManifest manifest = {iq_methods[config.method], iq_scheme_derive(corpus), config.settings};
    atc_seed(config.train.seed);
    g_autoptr(IqModel) model = MUST(iq_model_new(config.model, manifest, true, AT_CPU, &error));
    g_autoptr(GPtrArray) examples = MUST(iq_model_encode(model, corpus, IQ_FOR_TRAINING, &error));
    MUST(iq_model_save(model, "start", &error));
    save_logits(model, examples);
    save_gradients(model, corpus, examples);
    g_auto(IqLearner) learner =
        iq_learner_start(model, &config, examples, config.train.epochs, NULL);
    for (int step = 0; step < config.train.epochs; step++) {
        IqStep result = {0};
        MUST(iq_learner_step(&learner, step, corpus, examples, &result, &error));
        cJSON_AddItemToArray(answer, cJSON_CreateNumber(result.loss));
    }
    iq_learner_pause(&learner);
    MUST(iq_model_save(model, "end", &error));
    cJSON_AddItemToArray(answer, describe_examples(model, examples));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const char *argument, const cJSON *request, cJSON *answer);
    } commands[] = {{"pieces", pieces},
                    {"assign", assign},
                    {"wilcoxon", wilcoxon},
                    {"states", states},
                    {"train", train}};
    for (size_t i = 0; argc == 4 && i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(argv[1], commands[i].name)) {
            g_autoptr(cJSON) request = MUST(iq_json_load(argv[3], &error));
            g_autoptr(cJSON) answer = cJSON_CreateArray();
            commands[i].run(argv[2], request, answer);
            g_autofree char *line = iq_json_line(answer);
            return puts(line) == EOF;
        }
    return 2;
}
