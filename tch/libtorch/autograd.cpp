#include "tch/libtorch/handles.hpp"

#include <ATen/Context.h>
#include <torch/csrc/autograd/custom_function.h>

using tch::get;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

namespace
{

struct Block : torch::CustomClassHolder {
    AtBlock *function = nullptr;
    std::vector<char> context;
    at::Generator generator;
    at::Tensor random_state;

    at::Tensor run(at::TensorList inputs) const
    {
        SCOPE(scope);
        std::vector<Tensor> handles;
        for (const at::Tensor &input : inputs)
            handles.push_back(tch::put(scope, input));
        Tensor result = function(scope, context.data(), handles.data());
        /* This may be autograd's thread; an exception carries the failure to the caller's. */
        TORCH_CHECK_WITH(OutOfMemoryError, !at_out_of_memory(), at_take_error());
        if (const char *message = at_take_error())
            throw std::runtime_error(message);
        return get(result);
    }
};

struct Checkpoint : torch::autograd::Function<Checkpoint> {
    static at::Tensor forward(AutogradContext *context, const c10::intrusive_ptr<Block> &block,
                              at::TensorList inputs)
    {
        context->save_for_backward(inputs.vec());
        context->saved_data["block"] = c10::IValue::make_capsule(block);
        return block->run(inputs);
    }

    static variable_list backward(AutogradContext *context, variable_list gradients)
    {
        auto block =
            c10::static_intrusive_pointer_cast<Block>(context->saved_data["block"].toCapsule());
        variable_list inputs = context->get_saved_variables();
        for (at::Tensor &input : inputs)
            input = input.detach().requires_grad_(input.requires_grad());

        c10::AutoGradMode with_grad(true);
        at::Tensor present = block->generator.get_state();
        block->generator.set_state(block->random_state);
        at::Tensor output = block->run(inputs);
        block->generator.set_state(present);
        output.backward(gradients[0]);

        variable_list results(1); /* none for `block` */
        for (const at::Tensor &input : inputs)
            results.push_back(input.grad());
        return results;
    }
};

} // namespace

Tensor at_parameter(Scope *scope, Tensor value, bool requires_grad)
{
    RETURN_TENSOR(scope, get(value).detach().requires_grad_(requires_grad));
}

bool at_requires_grad(Tensor tensor)
{
    return tch::guard([&] { return get(tensor).requires_grad(); });
}

void at_backward(Tensor loss)
{
    tch::guard([&] { get(loss).backward(); });
}

at::Tensor tch::take_grad(const at::Tensor &parameter)
{
    at::Tensor gradient = std::exchange(parameter.mutable_grad(), {});
    return gradient.defined() ? gradient.contiguous() : parameter.new_zeros(parameter.sizes());
}

Tensor at_take_grad(Scope *scope, Tensor parameter)
{
    RETURN_TENSOR(scope, tch::take_grad(get(parameter)));
}

Tensor at_checkpoint(Scope *scope, AtBlock *block, const void *context, size_t context_size,
                     const Tensor *inputs, int count)
{
    return tch::guard([&] {
        std::vector<at::Tensor> tensors = get(inputs, count);
        auto saved = c10::make_intrusive<Block>();
        const auto *bytes = static_cast<const char *>(context);
        saved->function = block;
        saved->context.assign(bytes, bytes + context_size);
        saved->generator = at::globalContext().defaultGenerator(tensors[0].device());
        saved->random_state = saved->generator.get_state();
        return tch::put(scope, Checkpoint::apply(saved, at::TensorList(tensors)));
    });
}
