/* One repository in the cache that huggingface_hub keeps. */
#pragma once

#include "model/hub/client.h"

typedef struct {
    IqHubClient client;
    char *name, *commit;
    char *folder;   /* holds blobs, refs and snapshots */
    char *snapshot; /* the commit's files */
    char *offline;  /* why the Hub is not asked, or no longer; else NULL */
} IqHubRepository;

/* Asks the Hub which commit `revision` is, unless it is one. When the Hub fails, here or later, a
 * repository that is in the cache goes offline with a message. */
IqHubRepository *iq_hub_open(const char *name, const char *revision, GError **error);
void iq_hub_free(IqHubRepository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqHubRepository, iq_hub_free)

/* Brings a file into the snapshot if it can be had. That it cannot is no failure. */
bool iq_hub_fetch(IqHubRepository *repository, const char *file, GError **error);
/* Whether the cache notes that the commit has no such file. */
bool iq_hub_is_absent(const IqHubRepository *repository, const char *file);
/* Says why `what`, which was fetched, is not in the snapshot. Returns false. */
bool iq_hub_fail_missing(const IqHubRepository *repository, const char *what, GError **error);
