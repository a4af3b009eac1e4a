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
    std::atomic<int64_t> collectives = 0;

    /* The backend, for one collective. */
    c10d::Backend &enter()
    {
        collectives++;
        return *backend;
    }
};

namespace tch
{

/* The store in which the ranks meet, once all of them have come. Throws if one does not. */
c10::intrusive_ptr<c10d::Store> call_roll(const AtRendezvous &self);
/* Reports on the other ranks until the group is left. */
std::thread start_watchdog(const AtGroup *group);

/* Each throws if the build lacks it. */
c10::intrusive_ptr<c10d::Backend> gloo_backend(const c10::intrusive_ptr<c10d::Store> &store,
                                               const AtRendezvous &rendezvous);
c10::intrusive_ptr<c10d::Backend> nccl_backend(const c10::intrusive_ptr<c10d::Store> &store,
                                               const AtRendezvous &rendezvous);

} // namespace tch
