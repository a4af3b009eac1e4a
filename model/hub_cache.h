/* One repository in the cache that huggingface_hub keeps, with that library's variables. */
#pragma once

#include "base/error.h"

typedef struct {
    char *name, *commit;
    char *folder;   /* holds blobs, refs and snapshots */
    char *snapshot; /* the commit's files */
    char *endpoint, *token;
    bool offline;
} IqHubRepository;

/* Asks the Hub which commit `revision` is, unless it is one. Without a network, asks the cache. */
IqHubRepository *iq_hub_open(const char *name, const char *revision, GError **error);
void iq_hub_free(IqHubRepository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqHubRepository, iq_hub_free)

/* Brings a file into the snapshot if the repository has it. That it has none is no failure. */
bool iq_hub_fetch(const IqHubRepository *repository, const char *file, GError **error);
