#include "model/hub/cache.h"

#include "base/file.h"
#include "base/http.h"
#include "model/weights/weights.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    SHA256_DIGITS = 64
};

/* What we write into the marker of an absent file. An empty marker may be Python's, but release
 * 0.1.0 also left one after any 404, so the Hub is asked again. */
static const char confirmed[] = "EntryNotFound";

static void set_commit(IqHubRepository *repository, const char *commit)
{
    g_free(repository->commit);
    g_free(repository->snapshot);
    repository->commit = g_strdup(commit);
    repository->snapshot = g_build_filename(repository->folder, "snapshots", commit, NULL);
}

static bool is_cached(const IqHubRepository *repository, const char *file)
{
    return repository->snapshot && iq_file_exists(repository->snapshot, file);
}

/* The weights come last, so a cache that has them need not wait for a busy Hub. */
static int retries_for(const IqHubRepository *repository)
{
    for (const IqWeightFormat *format = iq_weight_formats; format->whole; format++)
        if (is_cached(repository, format->whole))
            return 0;
    return IQ_HTTP_RETRIES;
}

/* Takes `failure`. */
static bool go_offline(IqHubRepository *repository, GError *failure, GError **error)
{
    if (!is_cached(repository, "config.json")) {
        g_propagate_error(error, failure);
        return false;
    }
    g_message("%s: %s; going on with the cache, as HF_HUB_OFFLINE=1 does at once", repository->name,
              failure->message);
    repository->offline = g_strdup(failure->message);
    g_error_free(failure);
    return true;
}

static bool ask_for_commit(IqHubRepository *repository, const char *revision, GError **error)
{
    g_autofree char *url =
        iq_hub_url(&repository->client, repository->name, revision, "config.json");
    g_auto(IqHubAnswer) answer = {0};
    if (!iq_hub_ask(&repository->client, url, retries_for(repository), &answer, error))
        return false;
    if (!answer.tag)
        return iq_fail(error, IQ_ERROR_NOT_FOUND, "the Hub has no such model (HTTP 404)");
    if (!answer.commit)
        return iq_fail(error, IQ_ERROR_NETWORK, "%s does not answer as the Hub does", url);
    set_commit(repository, answer.commit);
    return true;
}

static bool resolve(IqHubRepository *repository, const char *revision, GError **error)
{
    g_autofree char *ref = g_build_filename(repository->folder, "refs", revision, NULL);
    g_autofree char *known = iq_read_word(ref);
    if (iq_is_hash(known, IQ_COMMIT_DIGITS))
        set_commit(repository, known);
    if (repository->offline)
        return repository->commit || iq_hub_fail_missing(repository, "config.json", error);
    GError *failure = NULL;
    if (!ask_for_commit(repository, revision, &failure))
        return go_offline(repository, failure, error);
    return g_strcmp0(known, repository->commit) == 0 ||
           iq_write_file(ref, repository->commit, IQ_COMMIT_DIGITS, error);
}

IqHubRepository *iq_hub_open(const char *name, const char *revision, GError **error)
{
    g_autoptr(GString) entry = g_string_new(name);
    g_string_replace(entry, "/", "--", 0);
    g_string_prepend(entry, "models--");
    g_autoptr(IqHubRepository) repository = g_new0(IqHubRepository, 1);
    repository->client = iq_hub_client_open();
    repository->name = g_strdup(name);
    repository->folder = g_build_filename(repository->client.cache, entry->str, NULL);
    if (repository->client.offline)
        repository->offline = g_strdup("HF_HUB_OFFLINE forbids a download");
    if (iq_is_hash(revision, IQ_COMMIT_DIGITS))
        set_commit(repository, revision);
    else if (!resolve(repository, revision, error))
        return NULL;
    return g_steal_pointer(&repository);
}

void iq_hub_free(IqHubRepository *repository)
{
    if (!repository)
        return;
    iq_hub_client_clear(&repository->client);
    g_free(repository->name);
    g_free(repository->commit);
    g_free(repository->folder);
    g_free(repository->snapshot);
    g_free(repository->offline);
    g_free(repository);
}

/* A large file's tag is its SHA-256. A damaged download is removed, so that the next starts anew.
 */
static bool verify(const char *path, const char *tag, GError **error)
{
    if (!iq_is_hash(tag, SHA256_DIGITS))
        return true;
    g_autoptr(GBytes) content = iq_map_file(path, error);
    if (!content)
        return false;
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    if (g_str_equal(sum, tag))
        return true;
    g_unlink(path);
    return iq_fail(error, IQ_ERROR_NETWORK, "the download is damaged: its checksum is wrong");
}

static bool download(const IqHubRepository *repository, const char *file, const char *tag,
                     const char *path, GError **error)
{
    g_autofree char *url =
        iq_hub_url(&repository->client, repository->name, repository->commit, file);
    g_autofree char *task = g_strdup_printf("downloading %s", file);
    return iq_http_download(url, repository->client.token, path, task, error) &&
           verify(path, tag, error);
}

/* Whoever holds the lock continues what others have begun. Some cluster file systems have no locks;
 * there, each process downloads to a file of its own. */
static bool make_blob(const IqHubRepository *repository, const char *file, const char *tag,
                      GError **error)
{
    g_autofree char *blob = g_build_filename(repository->folder, "blobs", tag, NULL);
    g_autofree char *entry = g_path_get_basename(repository->folder);
    g_autofree char *lock_path =
        g_strdup_printf("%s/.locks/%s/%s.lock", repository->client.cache, entry, tag);
    g_autoptr(FILE) lock = iq_make_parent(lock_path, NULL) ? fopen(lock_path, "ae") : NULL;
    bool is_locked = lock && flock(fileno(lock), LOCK_EX) == 0;
    if (g_file_test(blob, G_FILE_TEST_EXISTS))
        return true;
    if (!is_locked) {
        g_autoptr(IqOutput) own = iq_output_open(blob, error);
        return own && download(repository, file, tag, iq_output_temporary_path(own), error) &&
               iq_output_commit(own, error);
    }
    g_autofree char *shared = g_strconcat(blob, ".incomplete", NULL);
    return iq_make_parent(blob, error) && download(repository, file, tag, shared, error) &&
           (g_rename(shared, blob) == 0 || iq_fail_errno(error, "write", blob));
}

static bool link_blob(const IqHubRepository *repository, const char *file, const char *tag,
                      GError **error)
{
    g_autofree char *path = g_build_filename(repository->snapshot, file, NULL);
    g_autofree char *target = g_build_filename("..", "..", "blobs", tag, NULL);
    return iq_make_parent(path, error) &&
           (symlink(target, path) == 0 || errno == EEXIST || iq_fail_errno(error, "write", path));
}

static char *marker_path(const IqHubRepository *repository, const char *file)
{
    return g_build_filename(repository->folder, ".no_exist", repository->commit, file, NULL);
}

bool iq_hub_is_absent(const IqHubRepository *repository, const char *file)
{
    g_autofree char *marker = marker_path(repository, file);
    return g_file_test(marker, G_FILE_TEST_EXISTS);
}

bool iq_hub_fetch(IqHubRepository *repository, const char *file, GError **error)
{
    g_autofree char *marker = marker_path(repository, file), *note = iq_read_word(marker);
    if (repository->offline || is_cached(repository, file) || g_strcmp0(note, confirmed) == 0)
        return true;
    g_autofree char *url =
        iq_hub_url(&repository->client, repository->name, repository->commit, file);
    g_auto(IqHubAnswer) answer = {0};
    GError *failure = NULL;
    if (!iq_hub_ask(&repository->client, url, retries_for(repository), &answer, &failure))
        return go_offline(repository, failure, error);
    if (answer.is_absent) /* in a cache that is only for reading, we will simply ask again */
        iq_write_file(marker, confirmed, strlen(confirmed), NULL);
    if (!answer.tag)
        return true;
    g_unlink(marker);
    return (make_blob(repository, file, answer.tag, error) &&
            link_blob(repository, file, answer.tag, error)) ||
           iq_fail_at(error, "%s: ", file);
}

bool iq_hub_fail_missing(const IqHubRepository *repository, const char *what, GError **error)
{
    if (repository->offline)
        return iq_fail(error, IQ_ERROR_NOT_FOUND, "the cache has no %s for it, and %s", what,
                       repository->offline);
    return iq_fail(error, IQ_ERROR_NOT_FOUND, "the Hub has no %s for it at commit %s", what,
                   repository->commit);
}
