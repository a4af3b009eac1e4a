#include "model/hub/client.h"

#include "base/http.h"

enum {
    MAX_REDIRECTS = 5,
    FIRST_FAILURE = 400,
    UNAUTHORIZED = 401,
    FORBIDDEN = 403,
    NOT_FOUND = 404
};

bool iq_is_hash(const char *text, size_t digits)
{
    return text && strlen(text) == digits && strspn(text, "0123456789abcdef") == digits;
}

char *iq_read_word(const char *path)
{
    g_autofree char *text = NULL;
    bool has_word = g_file_get_contents(path, &text, NULL, NULL) && *g_strstrip(text);
    return has_word ? g_steal_pointer(&text) : NULL;
}

static const char *variable(const char *name, const char *fallback)
{
    const char *value = g_getenv(name);
    return value && *value ? value : fallback;
}

/* `folder`/`name`, unless `path` is given. No shell expands a ~ in a service's settings. */
static char *choose_path(const char *path, const char *folder, const char *name)
{
    if (!path)
        return g_build_filename(folder, name, NULL);
    bool is_at_home = g_str_equal(path, "~") || g_str_has_prefix(path, "~/");
    return is_at_home ? g_build_filename(variable("HOME", g_get_home_dir()), path + 1, NULL)
                      : g_strdup(path);
}

static char *find_token(const char *home)
{
    const char *token = variable("HF_TOKEN", variable("HUGGING_FACE_HUB_TOKEN", NULL));
    g_autofree char *path = choose_path(variable("HF_TOKEN_PATH", NULL), home, "token");
    return token ? g_strstrip(g_strdup(token)) : iq_read_word(path);
}

IqHubClient iq_hub_client_open(void)
{
    g_autofree char *home =
        choose_path(variable("HF_HOME", NULL), g_get_user_cache_dir(), "huggingface");
    const char *cache = variable("HF_HUB_CACHE", variable("HUGGINGFACE_HUB_CACHE", NULL));
    const char *offline = variable("HF_HUB_OFFLINE", variable("TRANSFORMERS_OFFLINE", ""));
    char *endpoint = g_strdup(variable("HF_ENDPOINT", "https://huggingface.co"));
    if (g_str_has_suffix(endpoint, "/"))
        *strrchr(endpoint, '/') = '\0';
    return (IqHubClient){endpoint, find_token(home), choose_path(cache, home, "hub"),
                         g_regex_match_simple("^(1|on|yes|true)$", offline, G_REGEX_CASELESS, 0)};
}

void iq_hub_client_clear(IqHubClient *client)
{
    g_free(client->endpoint);
    g_free(client->token);
    g_free(client->cache);
}

char *iq_hub_url(const IqHubClient *client, const char *repository, const char *revision,
                 const char *file)
{
    g_autofree char *safe_revision = g_uri_escape_string(revision, NULL, FALSE);
    g_autofree char *safe_file = g_uri_escape_string(file, NULL, FALSE);
    return g_strdup_printf("%s/%s/resolve/%s/%s", client->endpoint, repository, safe_revision,
                           safe_file);
}

/* Follows the Hub's own redirects, but not the one to its storage, which carries the metadata. */
static IqHttpReply *head(const IqHubClient *client, const char *url, int retries, GError **error)
{
    g_autofree char *home = g_strconcat(client->endpoint, "/", NULL);
    IqHttpReply *reply = iq_http_head(url, client->token, retries, error);
    for (int i = 0;
         i < MAX_REDIRECTS && reply && reply->redirect && g_str_has_prefix(reply->redirect, home) &&
         !*iq_http_header(reply, "x-linked-etag");
         i++) {
        g_autoptr(IqHttpReply) moved = reply;
        reply = iq_http_head(moved->redirect, client->token, retries, error);
    }
    return reply;
}

/* NULL unless it can serve as a file's name. */
static char *read_tag(const IqHttpReply *reply)
{
    const char *linked = iq_http_header(reply, "x-linked-etag");
    const char *quoted = *linked ? linked : iq_http_header(reply, "etag");
    g_auto(GStrv) parts = g_strsplit(quoted, "\"", 3);
    const char *tag = g_strv_length(parts) == 3 ? parts[1] : quoted;
    return g_regex_match_simple("^[\\w-]+$", tag, 0, 0) ? g_strdup(tag) : NULL;
}

/* To a stranger, the Hub answers 401 alike for a private model and for one that does not exist. */
static const char *explain(const IqHttpReply *reply)
{
    const char *code = iq_http_header(reply, "x-error-code");
    if (g_str_equal(code, "GatedRepo"))
        return "the model is gated: accept its terms on the Hub, and set HF_TOKEN";
    if (g_str_equal(code, "RevisionNotFound"))
        return "the Hub has no such revision";
    if (g_str_has_prefix(iq_http_header(reply, "x-error-message"), "Invalid credentials"))
        return "the Hub refuses the token, from HF_TOKEN or from the last login";
    if (g_str_equal(code, "RepoNotFound") || reply->status == UNAUTHORIZED)
        return "the Hub has no such model; a private one needs HF_TOKEN";
    return reply->status == FORBIDDEN ? "the Hub forbids access"
                                      : "the Hub does not serve it now; try again later";
}

static bool fail_refused(const IqHttpReply *reply, GError **error)
{
    const char *message = iq_http_header(reply, "x-error-message");
    return iq_fail(error, IQ_ERROR_NETWORK, "%s (HTTP %d%s%s)", explain(reply), reply->status,
                   *message ? ": " : "", message);
}

bool iq_hub_ask(const IqHubClient *client, const char *url, int retries, IqHubAnswer *answer,
                GError **error)
{
    g_autoptr(IqHttpReply) reply = head(client, url, retries, error);
    if (!reply)
        return false;
    const char *commit = iq_http_header(reply, "x-repo-commit");
    const char *code = iq_http_header(reply, "x-error-code");
    answer->commit = iq_is_hash(commit, IQ_COMMIT_DIGITS) ? g_strdup(commit) : NULL;
    if (reply->status == NOT_FOUND && (!*code || g_str_equal(code, "EntryNotFound"))) {
        answer->is_absent = *code && answer->commit;
        return true;
    }
    if (reply->status >= FIRST_FAILURE)
        return fail_refused(reply, error);
    return (answer->tag = read_tag(reply)) ||
           iq_fail(error, IQ_ERROR_NETWORK, "%s answers without a usable ETag", url);
}

void iq_hub_answer_clear(IqHubAnswer *answer)
{
    g_free(answer->tag);
    g_free(answer->commit);
}
