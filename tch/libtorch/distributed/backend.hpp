/* libtorch's own distributed layer. For the files of this folder only. */
#pragma once

#include "tch/group.h"
#include "tch/libtorch/handles.hpp"

#include <thread>
#include <torch/csrc/distributed/c10d/Backend.hpp>
#include <torch/csrc/distributed/c10d/Store.hpp>

struct AtGroup {
    AtRendezvous rendezvous;
    c10::intrusive_ptr<c10d::Backend> backend;
    std::thread watchdog;
    std::atomic<bool> leaving = false;
};

namespace tch
{

/* One rank may take hours to prepare examples; it is the watchdog that notices a dead one. */
constexpr std::chrono::hours patience(48);

/* Each throws if the build lacks it. */
c10::intrusive_ptr<c10d::Backend> gloo_backend(const c10::intrusive_ptr<c10d::Store> &store,
                                               const AtRendezvous &rendezvous);
c10::intrusive_ptr<c10d::Backend> nccl_backend(const c10::intrusive_ptr<c10d::Store> &store,
                                               const AtRendezvous &rendezvous);

} // namespace tch
