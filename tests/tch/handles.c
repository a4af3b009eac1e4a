#include "tch/tch.h"
#include "tests/support/test.h"

static Tensor filled(Scope *scope, double value, int64_t count)
{
    return atg_full(scope, DIMS(count), value, AT_FLOAT32, AT_CPU);
}

TEST(the_first_failure_sticks_until_it_is_taken)
{
    SCOPE(s);
    CHECK(!at_defined(atg_add(s, filled(s, 1, 2), filled(s, 1, 3))));
    CHECK(!at_defined(filled(s, 1, 1)));
    CHECK_CONTAINS(at_take_error(), "must match the size");
    CHECK(at_item(filled(s, 4, 1)) == 4 && !at_take_error());
}

TEST(a_tensor_cannot_be_used_after_its_scope)
{
    SCOPE(s);
    Scope inner = {0};
    Tensor stale = filled(&inner, 1, 1);
    at_scope_close(&inner);
    filled(s, 2, 1); /* takes its slot */
    at_item(stale);
    CHECK_CONTAINS(at_take_error(), "after its scope closed");
}

static Tensor square_with_dropout(Scope *scope, G_GNUC_UNUSED const void *context,
                                  const Tensor *inputs)
{
    return atg_dropout(scope, atg_mul(scope, inputs[0], inputs[0]), 0.5);
}

static Tensor gradient(Scope *s, bool checkpointed)
{
    atc_seed(1);
    Tensor x = at_parameter(s, filled(s, 3, 64), true);
    Tensor y = checkpointed ? at_checkpoint(s, square_with_dropout, "", 1, &x, 1)
                            : square_with_dropout(s, NULL, &x);
    at_backward(atg_mean(s, y, 0));
    return at_take_grad(s, x);
}

TEST(a_checkpointed_block_repeats_its_dropout)
{
    SCOPE(s);
    Tensor plain = gradient(s, false);
    CHECK(at_item(atg_amax(s, plain, 0)) > 0);
    CHECK(at_equal(plain, gradient(s, true)));
}

TEST(dropout_drops_its_share_and_keeps_the_mean)
{
    SCOPE(s);
    atc_seed(1);
    Tensor y = atg_dropout(s, filled(s, 1, 100001), 0.2);
    CHECK_NEAR(at_item(atg_amax(s, y, 0)), 1.25, 1e-6);
    CHECK_NEAR(at_item(atg_mean(s, y, 0)), 1, 0.01);
}

static double largest_difference(Scope *s, Tensor a, Tensor b)
{
    return at_item(atg_amax(s, atg_reshape(s, atg_abs(s, atg_sub(s, a, b)), DIMS(-1)), 0));
}

TEST(attention_with_dropout_is_attention_on_average)
{
    enum {
        DRAWS = 4000
    };
    SCOPE(s);
    atc_seed(1);
    Tensor x = atg_randn(s, DIMS(1, 2, 5, 8)), bias = atg_randn(s, DIMS(1, 2, 5, 5));
    Tensor many = atg_add(s, x, atg_full(s, DIMS(DRAWS, 1, 1, 1), 0, AT_FLOAT32, AT_CPU));
    Tensor expected = atg_attention(s, x, x, x, bias, 0, 0.1);
    Tensor dropped = atg_attention(s, many, many, many, bias, 0.2, 0.1);
    CHECK(largest_difference(s, expected, dropped) > 0.2);
    CHECK_NEAR(largest_difference(s, expected, atg_mean(s, dropped, 0)), 0, 0.05);
}

TEST(every_way_to_multiply_gives_the_same_product_and_gradients)
{
    SCOPE(s);
    Tensor x = at_parameter(s, atg_randn(s, DIMS(2, 150, 16)), true);
    Tensor weight = at_parameter(s, atg_randn(s, DIMS(8, 16)), true), results[2][3];
    for (int way = 0; way < 2; way++) {
        Tensor y = way ? atg_linear(s, x, weight, NO_TENSOR)
                       : atg_matmul(s, x, atg_transpose(s, weight, 0, 1));
        at_backward(atg_logsumexp(s, atg_reshape(s, y, DIMS(-1)), 0));
        results[way][0] = y;
        results[way][1] = at_take_grad(s, x);
        results[way][2] = at_take_grad(s, weight);
    }
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(largest_difference(s, results[0][i], results[1][i]), 0, 1e-5);
    NO_GRAD;
    CHECK_NEAR(
        largest_difference(s, results[0][0], atg_linear(s, x, atg_pack(s, weight), NO_TENSOR)), 0,
        1e-5);
    CHECK(!at_take_error());
}
