#include "tch/libtorch/distributed/backend.hpp"

#include <ATen/DeviceAccelerator.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/util/Logging.h>

using tch::get;

namespace
{

void all_reduce(AtGroup *group, const at::Tensor &tensor)
{
    std::vector<at::Tensor> tensors{tensor};
    group->enter().allreduce(tensors)->wait();
}

void meet(AtGroup *group)
{
    at::Tensor nothing = at::zeros({1}, tch::device(group->rendezvous.device));
    all_reduce(group, nothing);
    nothing.item();
}

} // namespace

AtGroup *atd_join(const AtRendezvous *rendezvous)
{
    return tch::guard([&] {
        /* Its warnings repeat our errors, with a backtrace. */
        setenv("TORCH_CPP_LOG_LEVEL", "ERROR", 0);
        c10::initLogging();
        auto group = std::make_unique<AtGroup>();
        group->rendezvous = *rendezvous;
        bool on_cpu = rendezvous->device == AT_CPU;
        if (!on_cpu)
            at::accelerator::setDeviceIndex(tch::device(rendezvous->device).index());
        auto store = tch::call_roll(*rendezvous);
        group->backend = (on_cpu ? tch::gloo_backend : tch::nccl_backend)(store, *rendezvous);
        meet(group.get());
        group->watchdog = tch::start_watchdog(group.get());
        return group.release();
    });
}

void atd_leave(AtGroup *group, bool together)
{
    if (!group)
        return;
    if (together)
        tch::guard([&] { meet(group); });
    group->leaving = true;
    /* Destroying a backend waits for collectives that the others may never enter. */
    if (!together || at_failed())
        return;
    group->watchdog.join();
    tch::guard([&] {
        meet(group); /* the store must outlive every watchdog */
        group->backend->shutdown();
    });
    delete group;
}

const AtRendezvous *atd_rendezvous(const AtGroup *group)
{
    return &group->rendezvous;
}

void atd_all_reduce(AtGroup *group, Tensor tensor)
{
    if (group)
        tch::guard([&] { all_reduce(group, get(tensor)); });
}

void atd_all_gather(AtGroup *group, Tensor whole, Tensor part)
{
    tch::guard([&] {
        c10::NoGradGuard no_grad;
        at::Tensor output = get(whole), input = get(part);
        if (group)
            group->enter()._allgather_base(output, input)->wait();
        else
            output.copy_(input);
    });
}
