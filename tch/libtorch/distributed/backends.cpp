#include "tch/libtorch/distributed/backend.hpp"

#include <cstdlib>

#ifdef USE_C10D_GLOO
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#endif

/* libtorch has moved this class. */
#if defined(USE_C10D_NCCL) && __has_include(<torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>)
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
using Nccl = c10d::ProcessGroupNCCL;
#elif defined(USE_C10D_NCCL)
#include <torch/csrc/distributed/c10d/nccl2/ProcessGroupNCCL.hpp>
using Nccl = c10d::nccl2::ProcessGroupNCCL;
#endif

namespace
{

/* Longer than the watchdog's, which can say who is awaited. */
[[maybe_unused]] std::chrono::seconds backend_timeout(const AtRendezvous &rendezvous)
{
    return std::chrono::seconds(rendezvous.patience_seconds) + std::chrono::hours(1);
}

} // namespace

c10::intrusive_ptr<c10d::Backend>
tch::gloo_backend([[maybe_unused]] const c10::intrusive_ptr<c10d::Store> &store,
                  [[maybe_unused]] const AtRendezvous &rendezvous)
{
#ifdef USE_C10D_GLOO
    using Gloo = c10d::ProcessGroupGloo;
    auto options = Gloo::Options::create(backend_timeout(rendezvous));
    const char *interface = std::getenv("GLOO_SOCKET_IFNAME");
    options->devices.push_back(interface             ? Gloo::createDeviceForInterface(interface)
                               : rendezvous.one_node ? Gloo::createDeviceForHostname("127.0.0.1")
                                                     : Gloo::createDefaultDevice());
    return c10::make_intrusive<Gloo>(store, rendezvous.rank, rendezvous.size, options);
#else
    TORCH_CHECK(false, "this build lacks Gloo; install its headers (libgloo-dev) and build again");
#endif
}

c10::intrusive_ptr<c10d::Backend>
tch::nccl_backend([[maybe_unused]] const c10::intrusive_ptr<c10d::Store> &store,
                  [[maybe_unused]] const AtRendezvous &rendezvous)
{
#ifdef USE_C10D_NCCL
    if (rendezvous.one_node)
        setenv("NCCL_SOCKET_IFNAME", "lo", 0);
    auto options = Nccl::Options::create();
    options->timeout = backend_timeout(rendezvous);
    auto backend = c10::make_intrusive<Nccl>(store, rendezvous.rank, rendezvous.size, options);
    backend->setBoundDeviceId(device(rendezvous.device));
    return backend;
#else
    TORCH_CHECK(false, "this build lacks NCCL; CMake must find nccl.h and CUDA's headers");
#endif
}
