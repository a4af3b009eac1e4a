/* Gives each example a beam search under its grammar. */
#include "infer/seq2seq/beams.h"
#include "infer/seq2seq/engine.h"

/* Lets a very short source still hold a group. */
enum {
    SPARE_LENGTH = 32
};

typedef struct {
    IqWindow window;
    GArray *candidates;
    IqBeams *beams;
} Search;

static bool step(void *beams, const float *log_probabilities, int stride, int *parents, int *tokens)
{
    iq_beams_step(beams, log_probabilities, stride, parents, tokens);
    return !iq_beams_done(beams);
}

static IqJob start(const IqModel *model, const IqExample *example, Search *search)
{
    const IqLinearizer *linearizer = ((const IqSeq2seq *)model->state)->linearizer;
    const IqSettings *settings = &model->manifest.settings;
    search->window = iq_example_window(example);
    const GArray *source = search->window.pieces;
    int limit = (int)(settings->decode.length_limit * (source->len + SPARE_LENGTH));
    search->candidates = iq_seq2seq_candidates(linearizer, source);
    search->beams =
        iq_beams_new((IqGrammar){linearizer, &search->window, limit}, search->candidates,
                     settings->decode.beams, settings->decode.length_penalty);
    return (IqJob){source, search->candidates, step, search->beams};
}

bool iq_seq2seq_search(const IqModel *model, const GPtrArray *examples, IqDecoded *results,
                       GError **error)
{
    g_autofree Search *searches = g_new(Search, examples->len);
    g_autofree IqJob *jobs = g_new(IqJob, examples->len);
    for (int n = 0; n < iq_len(examples); n++)
        jobs[n] = start(model, examples->pdata[n], &searches[n]);
    bool ok = iq_run_jobs(model, jobs, iq_len(examples), error);
    for (int n = 0; n < iq_len(examples); n++) {
        if (ok)
            results[n].labels = iq_beams_best(searches[n].beams, &results[n].cut_short);
        iq_beams_free(searches[n].beams);
        g_array_unref(searches[n].candidates);
    }
    return ok;
}
