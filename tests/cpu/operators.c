#include "model/compute.h"
#include "tch/engine.h"
#include "tests/cpu/cases.h"
#include "tests/support/test.h"

#include <math.h>

static const float *run(const Case *which, uint32_t seed, int device, size_t *count)
{
    float *values = case_run(which, seed, device, count);
    OK(iq_check_tensors(ERROR));
    return (const float *)test_keep((char *)values);
}

TEST(the_engine_computes_what_libtorch_does)
{
    for (const Case *which = cases; which->name; which++)
        for (uint32_t seed = 0; seed < CASE_SEEDS; seed++) {
            size_t count, expected_count;
            const float *found = run(which, seed, AT_ENGINE, &count);
            const float *expected = run(which, seed, AT_CPU, &expected_count);
            REQUIRE(count == expected_count && count > 0);
            double error = 0, size = 0;
            for (size_t i = 0; i < count; i++) {
                error += pow(found[i] - expected[i], 2);
                size += pow(expected[i], 2);
            }
            test_check_range(sqrt(error / size), 0, which->tolerance, which->name, (int)seed);
        }
}

TEST(all_kernels_give_the_same_bits)
{
    for (const Case *which = cases; which->name; which++)
        for (uint32_t seed = 0; seed < CASE_SEEDS; seed += 3) {
            size_t count;
            const float *fastest = run(which, seed, AT_ENGINE, &count);
            for (int k = 1; ate_kernels_available(k); k++) {
                REQUIRE(ate_choose_kernels(ate_kernels_available(k)));
                const float *found = run(which, seed, AT_ENGINE, &count);
                test_check_range(memcmp(found, fastest, count * sizeof(float)) != 0, 0, 0,
                                 ate_kernels(), (int)(which - cases));
            }
            ate_choose_kernels(ate_kernels_available(0));
        }
}

enum {
    WIDTH = 256
};

static AtLinear ones(Scope *s, int size)
{
    const float one = 1;
    void *packed = (void *)test_keep(g_malloc(ate_packed_size(size, size)));
    ate_pack(&(AtStored){&one, AT_FLOAT32, 2, size, size, 0, 0}, packed);
    return (AtLinear){ate_packed(s, packed, size, size)};
}

TEST(a_value_that_is_no_number_shows_in_its_own_row_only)
{
    SCOPE(s);
    for (int k = 0; ate_kernels_available(k); k++)
        for (int size = WIDTH - 1; size <= WIDTH; size++) {
            ate_choose_kernels(ate_kernels_available(k));
            float x[3 * WIDTH] = {0};
            x[5] = NAN;
            x[2 * size + 5] = INFINITY;
            Tensor y = atg_linear(s, at_from_data(s, x, AT_FLOAT32, DIMS(3, size), AT_ENGINE),
                                  ones(s, size).weight, NO_TENSOR);
            at_to_data(atg_sigmoid(s, y), AT_FLOAT32, x, 3L * size);
            CHECK(isnan(x[0]) && x[size] == 0.5 && isnan(x[2L * size]));
        }
    ate_choose_kernels(ate_kernels_available(0));
    OK(iq_check_tensors(ERROR));
}

/* Equal scores and equal values fill the sums of 32 bits as far as anything can. */
TEST(attention_over_a_long_sequence_does_not_overflow)
{
    for (int length = 256; length <= 2048; length *= 8) {
        SCOPE(s);
        g_autoptr(GArray) x = iq_floats_new(length);
        for (int t = 0; t < length; t++)
            iq_floats(x)[t] = -3;
        const AtAttention attention = {{ones(s, 1), ones(s, 1), ones(s, 1)}, 1};
        g_autoptr(GArray) y =
            iq_tensor_floats(atg_self_attention(s, iq_floats_tensor(s, x, 1, AT_ENGINE), &attention,
                                                atg_sequences(s, &length, 1, AT_ENGINE), 0));
        OK(iq_check_tensors(ERROR));
        CHECK_NEAR(iq_floats(y)[length - 1], -3, 1e-5);
    }
}

TEST(wrong_arguments_are_failures)
{
    SCOPE(s);
    Tensor x = at_from_data(s, (float[6]){0}, AT_FLOAT32, DIMS(2, 3), AT_ENGINE);
    atg_index_select(s, x, 0, at_from_data(s, (int[]){2}, AT_INT32, DIMS(1), AT_ENGINE));
    CHECK_CONTAINS(at_take_error(), "the index 2 is not among 2 rows");
    atg_linear(s, x, ones(s, 4).weight, NO_TENSOR);
    CHECK_CONTAINS(at_take_error(), "a column for each input");
    atg_narrow(s, x, 0, 1, 2);
    CHECK_CONTAINS(at_take_error(), "rows that exist");
    atg_add(s, x, at_from_data(s, (float[6]){0}, AT_FLOAT32, DIMS(2, 3), AT_CPU));
    CHECK(at_take_error());
    atg_relu(s, x);
    CHECK(at_take_error());
}
