#include "infer/seq2seq/engine.h"
#include "tests/infer/support.h"

#include <math.h>

/* Random weights give beams that tie but for rounding, so each decoder may find other groups here.
 * tests/train/run.c compares the groups, on trained models. */
TEST(both_decoders_end_well_formed_at_the_length_limit)
{
    g_autoptr(GPtrArray) corpus = random_corpus(6, 70);
    for (const char *const *method = (const char *[]){"partial", "copy", NULL}; *method; method++) {
        g_autoptr(IqModel) model =
            random_model(*method, "{'decode': {'window': 48, 'length_limit': 1}}");
        for (IqEngine engine = IQ_ENGINE_FAST; engine <= IQ_ENGINE_PLAIN; engine++) {
            model->manifest.settings.decode.engine = engine;
            size_t earlier = strlen(test_warnings());
            CHECK_CONTAINS(predict(model, corpus), "quote=");
            CHECK_CONTAINS(test_warnings() + earlier, "reached decode.length_limit");
        }
    }
}

/* A search that follows random parents with random tokens, and notes the scores. */
typedef struct {
    GRand *random;
    int steps_left;
    GArray *scores;
} Walk;

enum {
    WALKS = 5,
    WALK_BEAMS = 3,
    WALK_TOKENS = 9
};

static bool walk(void *data, const float *scores, int stride, int *parents, int *tokens)
{
    Walk *state = data;
    for (int b = 0; b < WALK_BEAMS; b++, scores += stride) {
        g_array_append_vals(state->scores, scores, WALK_TOKENS);
        parents[b] = g_rand_int_range(state->random, 0, WALK_BEAMS);
        tokens[b] = g_rand_int_range(state->random, 0, WALK_TOKENS);
    }
    return --state->steps_left > 0;
}

static GArray *walk_scores(IqModel *model, IqEngine engine, int pieces)
{
    g_autoptr(GPtrArray) sources = iq_int_lists_new();
    g_autoptr(GArray) candidates = iq_ints_new();
    for (int id = 0; id < WALK_TOKENS; id++)
        iq_ints_push(candidates, id);
    Walk walks[WALKS];
    IqJob jobs[WALKS];
    for (int n = 0; n < WALKS; n++) {
        walks[n] = (Walk){g_rand_new_with_seed(n), 1 + n * 2 % WALKS * 45, iq_floats_new(0)};
        g_ptr_array_add(sources, iq_ints_new());
        for (int t = 0; t <= n * 37; t++)
            iq_ints_push(sources->pdata[n], g_rand_int_range(walks[n].random, 3, 99));
        jobs[n] = (IqJob){sources->pdata[n], candidates, walk, &walks[n]};
    }
    model->manifest.settings.decode.beams = WALK_BEAMS;
    model->manifest.settings.decode.engine = engine;
    model->manifest.settings.decode.batch_pieces = pieces;
    OK(iq_run_jobs(model, jobs, WALKS, ERROR));
    GArray *all = iq_floats_new(0);
    for (int n = 0; n < WALKS; n++) {
        g_array_append_vals(all, walks[n].scores->data, walks[n].scores->len);
        g_array_unref(walks[n].scores);
        g_rand_free(walks[n].random);
    }
    return all;
}

static void compare_decoders(const char *settings, int device, double tolerance)
{
    g_autoptr(IqModel) model = random_model_on("partial", settings, device);
    g_autoptr(GArray) plain = walk_scores(model, IQ_ENGINE_PLAIN, 10000);
    for (IqEngine engine = IQ_ENGINE_FAST; engine <= IQ_ENGINE_PLAIN; engine++)
        for (const int *pieces = (const int[]){1, 260, 10000, 0}; *pieces; pieces++) {
            g_autoptr(GArray) other = walk_scores(model, engine, *pieces);
            REQUIRE(plain->len == other->len && plain->len > 10000);
            int differing = 0;
            for (int i = 0; i < iq_len(plain); i++)
                differing += !(fabsf(iq_floats(plain)[i] - iq_floats(other)[i]) < tolerance);
            CHECK(differing == 0);
        }
}

TEST(both_decoders_give_the_same_scores_along_any_ancestry_in_any_batch)
{
    compare_decoders("{}", AT_CPU, 1e-4);
    compare_decoders("{'softmax': 'full'}", AT_CPU, 1e-4);
}

TEST(on_a_gpu_both_decoders_give_the_same_scores)
{
    if (test_skip_without_gpu())
        return;
    compare_decoders("{'train': {'precision': 'fp32'}}", 0, 1e-3);
    compare_decoders("{}", 0, 0.3);
}
