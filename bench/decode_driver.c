/* inquit's side of bench/decode.py.
 *
 *     decode_driver CONFIG DEVICE THREADS [KEY=VALUE…]
 *
 * Decodes the configuration's training split with its untrained model, and prints its cost and the
 * lengths as JSON. Each search is held to the length of its gold output, and begins anew if it ends
 * before that. No beam shares a cache with another, which is the worst that trained weights can do.
 */
#include "base/progress.h"
#include "data/corpus.h"
#include "infer/seq2seq/beams.h"
#include "infer/seq2seq/engine.h"
#include "model/device.h"
#include "train/config.h"

#include <stdio.h>

typedef struct {
    const IqModel *model;
    IqWindow window;
    GArray *candidates;
    IqBeams *beams;
    int steps_left;
} HeldSearch;

static bool step(void *data, const float *log_probabilities, int stride, int *parents, int *tokens)
{
    HeldSearch *search = data;
    const IqSettings *settings = &search->model->manifest.settings;
    IqGrammar grammar = {((const IqSeq2seq *)search->model->state)->linearizer, &search->window,
                         G_MAXINT};
    if (!search->beams)
        search->beams = iq_beams_new(grammar, search->candidates, settings->decode.beams, 1);
    iq_beams_step(search->beams, log_probabilities, stride, parents, tokens);
    for (int b = 0; b < settings->decode.beams; b++)
        parents[b] = b;
    if (--search->steps_left == 0 || iq_beams_done(search->beams))
        g_clear_pointer(&search->beams, iq_beams_free);
    return search->steps_left > 0;
}

static bool decode(const IqModel *model, const GPtrArray *examples, GError **error)
{
    int count = iq_len(examples);
    g_autoptr(GPtrArray) candidates = iq_int_lists_new();
    g_autofree HeldSearch *searches = g_new(HeldSearch, count);
    g_autofree IqJob *jobs = g_new(IqJob, count);
    for (int n = 0; n < count; n++) {
        const IqExample *example = examples->pdata[n];
        const GArray *source = example->fields[IQ_SOURCE];
        g_ptr_array_add(candidates, iq_seq2seq_candidates(
                                        ((const IqSeq2seq *)model->state)->linearizer, source));
        searches[n] = (HeldSearch){model, iq_example_window(example), candidates->pdata[n], NULL,
                                   iq_len(example->fields[IQ_LABELS])};
        jobs[n] = (IqJob){source, candidates->pdata[n], step, &searches[n]};
    }
    return iq_run_jobs(model, jobs, count, error);
}

static bool run(char **arguments, GError **error)
{
    IqConfig config;
    int device;
    if (!iq_config_load(&config, arguments[0], (const char *const *)arguments + 3, error) ||
        !iq_device_parse(arguments[1], &device, error))
        return false;
    atc_set_threads((int)g_ascii_strtoll(arguments[2], NULL, 10));
    g_autoptr(GPtrArray) corpus = iq_corpus_load(config.data[IQ_TRAIN], error);
    if (!corpus)
        return false;
    IqManifest manifest = {iq_methods[config.method], iq_scheme_derive(corpus), config.settings};
    g_autoptr(IqModel) model =
        iq_model_new(config.model, manifest, config.pretrained, device, error);
    g_autoptr(GPtrArray) examples =
        model ? iq_model_encode(model, corpus, IQ_FOR_TRAINING, error) : NULL;
    if (!examples)
        return false;
    g_autoptr(GPtrArray) warm_up = g_ptr_array_new();
    g_ptr_array_add(warm_up, examples->pdata[0]);
    if (!decode(model, warm_up, error))
        return false;
    double start = iq_seconds();
    if (!decode(model, examples, error))
        return false;
    printf("{\"seconds\": %f, \"peak_mib\": %ld, \"lengths\": [", iq_seconds() - start,
           (long)(atc_peak_bytes(device) >> 20));
    for (int n = 0; n < iq_len(examples); n++) {
        GArray *const *fields = ((const IqExample *)examples->pdata[n])->fields;
        printf("%s[%u, %u]", n ? ", " : "", fields[IQ_SOURCE]->len, fields[IQ_LABELS]->len);
    }
    puts("]}");
    return true;
}

int main(int argc, char **argv)
{
    atc_limit_kernel_caches();
    g_autoptr(GError) error = NULL;
    if (argc >= 4 && run(argv + 1, &error))
        return 0;
    fprintf(stderr, "%s\n", error ? error->message : "see bench/decode_driver.c for the arguments");
    return 1;
}
