/* Processes that compute together, over NCCL on CUDA and over Gloo on a CPU. Every rank must make
 * the same calls in the same order. A NULL group is one process alone. */
#pragma once

#include "tch/tch.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct AtGroup AtGroup;

typedef enum {
    AT_RANK_AWAITED, /* it has not come to the first meeting yet */
    AT_RANK_LATE,    /* it lives, but keeps the others waiting */
    AT_RANK_STUCK,   /* it has done so for `patience_seconds` */
    AT_RANK_GONE,    /* it has given no sign of life for half a minute */
} AtAbsence;

typedef struct {
    int rank, size, device;
    const char *host; /* where the ranks meet */
    int port;
    int listener;  /* a socket bound to that port if this rank hosts the meeting, else -1 */
    bool one_node; /* then nothing listens beyond loopback */
    int meeting_seconds, patience_seconds; /* the longest wait for a rank: at first, and later */
    /* Called from any thread, with words such as "ranks 1, 3". For a rank that is stuck or gone, it
     * must end the process. */
    void (*report)(AtAbsence absence, const char *ranks);
} AtRendezvous;

AtGroup *atd_join(const AtRendezvous *rendezvous);
/* Waits for the others if `together`. Otherwise the process must end soon. */
void atd_leave(AtGroup *group, bool together);

const AtRendezvous *atd_rendezvous(const AtGroup *group);

static inline int atd_rank(const AtGroup *group)
{
    return group ? atd_rendezvous(group)->rank : 0;
}

static inline int atd_size(const AtGroup *group)
{
    return group ? atd_rendezvous(group)->size : 1;
}

static inline int atd_device(const AtGroup *group)
{
    return group ? atd_rendezvous(group)->device : AT_CPU;
}

/* Sums in place. */
void atd_all_reduce(AtGroup *group, Tensor tensor);
/* Fills the flat `whole` with every rank's `part`, which may be its own slice of `whole`. */
void atd_all_gather(AtGroup *group, Tensor whole, Tensor part);

/* While a backward pass runs, takes each gradient from its parameter, sums it over the ranks and
 * adds this rank's slice to the parameter's entry in `shards`. A gradient is padded with zeros to
 * as many shards as there are ranks. List the parameters in the order of their use. */
typedef struct AtScatter AtScatter;

AtScatter *atd_scatter_new(AtGroup *group, const Tensor *parameters, const Tensor *shards,
                           int count);
/* Ends a pass, even one that this rank did not run. */
void atd_scatter_finish(AtScatter *scatter);
void atd_scatter_free(AtScatter *scatter);

#ifdef __cplusplus
}
#endif
