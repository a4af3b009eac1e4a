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
    return at_grad(s, x);
}

TEST(a_checkpointed_block_repeats_its_dropout)
{
    SCOPE(s);
    Tensor plain = gradient(s, false);
    CHECK(at_item(atg_amax(s, plain, 0)) > 0);
    CHECK(at_equal(plain, gradient(s, true)));
}

TEST(a_product_without_autograd_equals_one_with_it)
{
    SCOPE(s);
    Tensor x = atg_randn(s, DIMS(300, 16)), weight = atg_randn(s, DIMS(8, 16)),
           bias = atg_randn(s, DIMS(8));
    Tensor with = atg_linear(s, x, weight, bias);
    NO_GRAD;
    Tensor difference = atg_abs(s, atg_sub(s, with, atg_linear(s, x, weight, bias)));
    CHECK_NEAR(at_item(atg_amax(s, atg_reshape(s, difference, DIMS(-1)), 0)), 0, 1e-5);
    CHECK(!at_take_error());
}
