/* Gradients are sent in one fixed order, since the ranks may finish them in different ones. One is
 * under way while the backward pass makes the next. */
#include "tch/libtorch/distributed/backend.hpp"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty_like.h>
#include <algorithm>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/function_hook.h>
#include <torch/csrc/autograd/variable.h>

struct AtScatter {
    struct Entry {
        at::Tensor parameter, shard;
        bool ready = false;
    };

    AtGroup *group = nullptr;
    std::vector<Entry> entries;
    size_t sent = 0;
    c10::intrusive_ptr<c10d::Work> work; /* for the last one sent */
    at::Tensor outgoing, incoming;

    void receive()
    {
        if (!work)
            return;
        std::exchange(work, {})->wait();
        entries[sent - 1].shard.add_(incoming);
        outgoing.reset();
    }

    /* An entry counts as sent only once it is, so that a lack of memory here skips no collective.
     */
    void send_next()
    {
        c10::NoGradGuard no_grad;
        receive();
        const Entry &entry = entries[sent];
        int64_t padding = entry.shard.numel() * atd_size(group) - entry.parameter.numel();
        outgoing = tch::take_grad(entry.parameter).flatten();
        if (padding > 0)
            outgoing = at::constant_pad_nd(outgoing, {0, padding});
        incoming = at::empty_like(entry.shard);
        work = group->enter()._reduce_scatter_base(incoming, outgoing);
        sent++;
    }

    /* The pass has freed its memory by now, so smaller passes would not help. Nor could this rank
     * keep in step with the others, so the failure is not one to recover from. */
    void send_rest()
    {
        try {
            while (sent < entries.size())
                send_next();
        } catch (const c10::OutOfMemoryError &error) {
            TORCH_CHECK(false,
                        "there is no room to exchange the gradients; use a smaller model or "
                        "more GPUs: ",
                        error.what_without_backtrace());
        }
        receive();
    }
};

namespace
{

struct Hook : torch::autograd::PostAccumulateGradHook {
    AtScatter *scatter;
    size_t index;

    Hook(AtScatter *owner, size_t entry) : scatter(owner), index(entry)
    {
    }

    void operator()(const at::Tensor &) override
    {
        TORCH_CHECK(index >= scatter->sent, "a gradient grew after it was sent");
        scatter->entries[index].ready = true;
        while (scatter->sent < scatter->entries.size() && scatter->entries[scatter->sent].ready)
            scatter->send_next();
    }
};

} // namespace

AtScatter *atd_scatter_new(AtGroup *group, const Tensor *parameters, const Tensor *shards,
                           int count)
{
    return tch::guard([&] {
        auto scatter = std::make_unique<AtScatter>();
        scatter->group = group;
        for (int i = count - 1; i >= 0; i--)
            scatter->entries.push_back({tch::get(parameters[i]), tch::get(shards[i])});
        /* A small one that many layers share would hold up the large ones. */
        static constexpr int64_t large = 4096;
        std::stable_partition(
            scatter->entries.begin(), scatter->entries.end(),
            [](const AtScatter::Entry &entry) { return entry.parameter.numel() >= large; });
        for (int i = 0; i < count; i++)
            torch::autograd::impl::set_post_acc_grad_hooks(
                scatter->entries[i].parameter, std::make_unique<Hook>(scatter.get(), i));
        return scatter.release();
    });
}

void atd_scatter_finish(AtScatter *scatter)
{
    tch::guard([&] {
        scatter->send_rest();
        scatter->sent = 0;
        for (AtScatter::Entry &entry : scatter->entries)
            entry.ready = false;
    });
}

void atd_scatter_free(AtScatter *scatter)
{
    if (!scatter)
        return;
    for (const AtScatter::Entry &entry : scatter->entries)
        torch::autograd::impl::set_post_acc_grad_hooks(entry.parameter, nullptr);
    delete scatter;
}
