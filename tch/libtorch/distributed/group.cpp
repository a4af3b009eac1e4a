#include "tch/libtorch/distributed/backend.hpp"

#include <ATen/DeviceAccelerator.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/util/Logging.h>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

using namespace std::chrono_literals;
using tch::get;

namespace
{

constexpr auto heartbeat = 200ms;
constexpr auto longest_silence = 30s;

c10::intrusive_ptr<c10d::Store> connect(const AtRendezvous &rendezvous, bool serves,
                                        std::chrono::milliseconds timeout)
{
    c10d::TCPStoreOptions options;
    options.port = rendezvous.port;
    options.isServer = serves;
    options.waitWorkers = false;
    options.timeout = timeout;
    if (serves)
        options.masterListenFd = rendezvous.listener;
    /* torchrun's store outlives a restart, and would still hold the old addresses. */
    const char *attempt = std::getenv("TORCHELASTIC_RESTART_COUNT");
    return c10::make_intrusive<c10d::PrefixStore>(
        std::string("inquit") + (attempt ? attempt : ""),
        c10::make_intrusive<c10d::TCPStore>(rendezvous.host, options));
}

/* A collective may wait for ever for a rank that hangs or whose node is gone. So each rank counts
 * up in the store, and watches the next one's count. */
void watch(const AtGroup *group, const c10::intrusive_ptr<c10d::Store> &store)
{
    const AtRendezvous &self = group->rendezvous;
    int next = (self.rank + 1) % self.size;
    int64_t count = 0;
    try {
        for (auto silence = 0ms; !group->leaving; std::this_thread::sleep_for(heartbeat)) {
            store->add("alive" + std::to_string(self.rank), 1);
            int64_t now = store->add("alive" + std::to_string(next), 0);
            silence = std::exchange(count, now) == now ? silence + heartbeat : 0ms;
            if (silence > longest_silence)
                self.lost(next);
        }
    } catch (const std::exception &) {
        if (!group->leaving)
            self.lost(0);
    }
}

void all_reduce(AtGroup *group, const at::Tensor &tensor)
{
    std::vector<at::Tensor> tensors{tensor};
    group->backend->allreduce(tensors)->wait();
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
        auto store = connect(*rendezvous, rendezvous->listener >= 0, 5min);
        group->backend = (on_cpu ? tch::gloo_backend : tch::nccl_backend)(store, *rendezvous);
        meet(group.get());
        group->watchdog =
            std::thread(watch, group.get(), connect(*rendezvous, false, longest_silence));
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
            group->backend->_allgather_base(output, input)->wait();
        else
            output.copy_(input);
    });
}
