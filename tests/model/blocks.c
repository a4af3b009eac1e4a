#include "model/blocks.h"
#include "tests/support/test.h"

static double largest_difference(Tensor a, Tensor b)
{
    SCOPE(s);
    return at_item(atg_amax(s, atg_reshape(s, atg_abs(s, atg_sub(s, a, b)), DIMS(-1)), 0));
}

static Tensor run_lstm(Scope *s, const IqBiLstm *lstm, Tensor x, const int *lengths, int count)
{
    return atg_residual_bilstm(s, &(AtRows){x}, 1, lstm->directions,
                               atg_sequences(s, lengths, count, AT_CPU), 0);
}

TEST(a_sequence_is_read_alike_in_any_batch)
{
    SCOPE(s);
    g_autoptr(IqParameters) parameters = iq_parameters_new(AT_CPU);
    IqBiLstm lstm = iq_bilstm_load(&(IqLoader){parameters}, "", "lstm", 8);
    Tensor x = atg_randn(s, DIMS(25, 8));
    Tensor together = atg_narrow(s, run_lstm(s, &lstm, x, (int[]){20, 3, 2}, 3), 0, 20, 3);
    Tensor alone = run_lstm(s, &lstm, atg_narrow(s, x, 0, 20, 3), (int[]){3}, 1);
    Tensor joined = atg_narrow(s, run_lstm(s, &lstm, x, (int[]){20, 5}, 2), 0, 20, 3);
    CHECK_NEAR(largest_difference(together, alone), 0, 1e-6);
    CHECK(largest_difference(together, joined) > 1e-3);
    OK(iq_check_tensors(ERROR));
}

TEST(stored_matrices_come_back_within_their_precision)
{
    SCOPE(s);
    atc_seed(1);
    Tensor zeros = atg_full(s, DIMS(1, 64), 0, AT_FLOAT32, AT_CPU);
    Tensor matrix = atg_cat(s, TENSORS(atg_randn(s, DIMS(9, 64)), zeros), 0);
    for (const AtType *type = (AtType[]){AT_INT8, AT_BFLOAT16, AT_FLOAT32}; *type != AT_FLOAT32;
         type++) {
        g_autoptr(IqParameters) stored = iq_parameters_new(AT_CPU);
        iq_parameters_add_stored(stored, "w", matrix, *type);
        OK(iq_parameters_save(stored, NULL, "w.safetensors", ERROR));
        g_autoptr(IqWeights) weights = OK(iq_weights_load_file("w.safetensors", ERROR));
        CHECK(iq_weights_find(weights, "w")->type == *type);
        CHECK_BETWEEN(largest_difference(iq_weights_tensor(s, weights, "w", ERROR), matrix), 1e-4,
                      0.02);
    }
}
