#include "model/hub_cache.h"

#include "base/file.h"
#include "base/http.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    COMMIT_DIGITS = 40,
    SHA256_DIGITS = 64,
    MAX_REDIRECTS = 5
};

static const char *variable(const char *name, const char *fallback)
{
    const char *value = g_getenv(name);
    return value && *value ? value : fallback;
}

static char *read_word(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

static bool is_hash(const char *text, size_t digits)
{
    return text && strlen(text) == digits && strspn(text, "0123456789abcdef") == digits;
}

static const char *header(const IqHttpReply *reply, const char *name, const char *fallback_name)
{
    const char *value = g_hash_table_lookup(reply->headers, name);
    return value || !fallback_name ? value : g_hash_table_lookup(reply->headers, fallback_name);
}

static char *file_url(const IqHubRepository *repository, const char *revision, const char *file)
{
    g_autofree char *safe_revision = g_uri_escape_string(revision, NULL, FALSE);
    g_autofree char *safe_file = g_uri_escape_string(file, NULL, FALSE);
    return g_strdup_printf("%s/%s/resolve/%s/%s", repository->endpoint, repository->name,
                           safe_revision, safe_file);
}

/* Follows the Hub's own redirects, but not the one to its storage, which carries the metadata. */
static IqHttpReply *ask(const IqHubRepository *repository, const char *url, GError **error)
{
    g_autofree char *home = g_strconcat(repository->endpoint, "/", NULL);
    IqHttpReply *reply = iq_http_head(url, repository->token, error);
    for (int i = 0;
         i < MAX_REDIRECTS && reply && reply->redirect && g_str_has_prefix(reply->redirect, home) &&
         !header(reply, "x-linked-etag", NULL);
         i++) {
        g_autoptr(IqHttpReply) moved = reply;
        reply = iq_http_head(moved->redirect, repository->token, error);
    }
    return reply;
}

static bool resolve(IqHubRepository *repository, const char *revision, GError **error)
{
    g_autofree char *refs = g_build_filename(repository->folder, "refs", NULL);
    g_autofree char *cached = read_word(refs, revision);
    g_autofree char *url = file_url(repository, revision, "config.json");
    g_autoptr(GError) failure = NULL;
    g_autoptr(IqHttpReply) reply = repository->offline ? NULL : ask(repository, url, &failure);
    const char *commit = reply ? header(reply, "x-repo-commit", NULL) : NULL;
    if (reply && reply->status < 400 && is_hash(commit, COMMIT_DIGITS)) {
        repository->commit = g_strdup(commit);
        return g_strcmp0(cached, commit) == 0 || iq_write_text(refs, revision, commit, error);
    }
    if (is_hash(cached, COMMIT_DIGITS)) {
        repository->commit = g_steal_pointer(&cached);
        repository->offline = true;
        return true;
    }
    if (reply)
        return iq_fail(
            error, IQ_ERROR_NOT_FOUND,
            "there is no such folder, and the Hub has no such model (HTTP %d); a private "
            "one needs HF_TOKEN",
            reply->status);
    return iq_fail(error, IQ_ERROR_NOT_FOUND, "there is no such folder or cached model, and %s",
                   failure ? failure->message : "HF_HUB_OFFLINE forbids a download");
}

IqHubRepository *iq_hub_open(const char *name, const char *revision, GError **error)
{
    g_autofree char *default_home = g_build_filename(g_get_user_cache_dir(), "huggingface", NULL);
    const char *home = variable("HF_HOME", default_home);
    g_autofree char *default_cache = g_build_filename(home, "hub", NULL);
    g_autoptr(GString) entry = g_string_new(name);
    g_string_replace(entry, "/", "--", 0);
    g_string_prepend(entry, "models--");

    g_autoptr(IqHubRepository) repository = g_new0(IqHubRepository, 1);
    repository->name = g_strdup(name);
    repository->folder =
        g_build_filename(variable("HF_HUB_CACHE", default_cache), entry->str, NULL);
    repository->endpoint = g_strdup(variable("HF_ENDPOINT", "https://huggingface.co"));
    if (g_str_has_suffix(repository->endpoint, "/"))
        *strrchr(repository->endpoint, '/') = '\0';
    const char *token = variable("HF_TOKEN", NULL);
    repository->token = token ? g_strdup(token) : read_word(home, "token");
    repository->offline = g_regex_match_simple("^(1|on|yes|true)$", variable("HF_HUB_OFFLINE", ""),
                                               G_REGEX_CASELESS, 0);
    if (is_hash(revision, COMMIT_DIGITS))
        repository->commit = g_strdup(revision);
    else if (!resolve(repository, revision, error))
        return NULL;
    repository->snapshot =
        g_build_filename(repository->folder, "snapshots", repository->commit, NULL);
    return g_steal_pointer(&repository);
}

void iq_hub_free(IqHubRepository *repository)
{
    if (!repository)
        return;
    g_free(repository->name);
    g_free(repository->commit);
    g_free(repository->folder);
    g_free(repository->snapshot);
    g_free(repository->endpoint);
    g_free(repository->token);
    g_free(repository);
}

/* A large file's tag is its SHA-256. A damaged download is removed, so that the next starts anew.
 */
static bool verify(const char *path, const char *tag, GError **error)
{
    if (!is_hash(tag, SHA256_DIGITS))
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
                     GError **error)
{
    g_autofree char *blob = g_build_filename(repository->folder, "blobs", tag, NULL);
    g_autofree char *partial = g_strconcat(blob, ".incomplete", NULL);
    g_autofree char *entry = g_path_get_basename(repository->folder);
    g_autofree char *lock_path =
        g_strdup_printf("%s/../.locks/%s/%s.lock", repository->folder, entry, tag);
    if (!iq_make_parent(blob, error) || !iq_make_parent(lock_path, error))
        return false;
    g_autoptr(FILE) lock = fopen(lock_path, "ae");
    if (!lock || flock(fileno(lock), LOCK_EX) != 0)
        return iq_fail_errno(error, "lock", lock_path);
    if (g_file_test(blob, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *url = file_url(repository, repository->commit, file);
    g_autofree char *task = g_strdup_printf("downloading %s", file);
    return iq_http_download(url, repository->token, partial, task, error) &&
           verify(partial, tag, error) &&
           (g_rename(partial, blob) == 0 || iq_fail_errno(error, "write", blob));
}

static bool link_blob(const IqHubRepository *repository, const char *file, const char *tag,
                      GError **error)
{
    g_autofree char *path = g_build_filename(repository->snapshot, file, NULL);
    g_autofree char *target = g_build_filename("..", "..", "blobs", tag, NULL);
    return iq_make_parent(path, error) &&
           (symlink(target, path) == 0 || errno == EEXIST || iq_fail_errno(error, "write", path));
}

bool iq_hub_fetch(const IqHubRepository *repository, const char *file, GError **error)
{
    g_autofree char *absent =
        g_build_filename(repository->folder, ".no_exist", repository->commit, NULL);
    if (repository->offline || iq_file_exists(repository->snapshot, file) ||
        iq_file_exists(absent, file))
        return true;
    g_autofree char *url = file_url(repository, repository->commit, file);
    g_autoptr(IqHttpReply) reply = ask(repository, url, error);
    if (!reply)
        return iq_fail_at(error, "%s (HF_HUB_OFFLINE=1 uses only the cache): ", file);
    if (reply->status == 404)
        return iq_write_text(absent, file, "", error);
    const char *quoted = header(reply, "x-linked-etag", "etag");
    g_auto(GStrv) halves = g_strsplit(quoted ? quoted : "", "\"", 3);
    const char *tag = g_strv_length(halves) == 3 ? halves[1] : quoted;
    if (reply->status >= 400 || !tag || !g_regex_match_simple("^[\\w-]+$", tag, 0, 0))
        return iq_fail(error, IQ_ERROR_NETWORK, "%s: HTTP %d without a usable ETag", url,
                       reply->status);
    return (download(repository, file, tag, error) && link_blob(repository, file, tag, error)) ||
           iq_fail_at(error, "%s: ", file);
}
