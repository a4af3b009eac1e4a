#include "base/http.h"

#include "base/file.h"
#include "base/progress.h"

void iq_http_reply_free(IqHttpReply *reply)
{
    if (!reply)
        return;
    g_free(reply->redirect);
    g_hash_table_unref(reply->headers);
    g_free(reply);
}

#ifdef IQ_HAVE_CURL

#include <curl/curl.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)

enum {
    CONNECT_SECONDS = 10,
    STALL_SECONDS = 300,
    MAX_REDIRECTS = 10,
    RANGE_NOT_SATISFIABLE = 416,
};

static CURL *request_new(const char *url, const char *token)
{
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "inquit/" IQ_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "identity");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    if (token) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
    }
    return curl;
}

static int status_of(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static size_t keep_header(char *data, size_t size, size_t count, void *headers)
{
    g_autofree char *line = g_strndup(data, size * count);
    char *colon = strchr(line, ':');
    if (colon)
        g_hash_table_insert(headers, g_ascii_strdown(line, colon - line),
                            g_strdup(g_strstrip(colon + 1)));
    return size * count;
}

IqHttpReply *iq_http_head(const char *url, const char *token, GError **error)
{
    g_autoptr(IqHttpReply) reply = g_new0(IqHttpReply, 1);
    reply->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(CURL) curl = request_new(url, token);
    curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, keep_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, reply->headers);
    CURLcode code = curl_easy_perform(curl);
    if (code != CURLE_OK) {
        iq_fail(error, IQ_ERROR_NETWORK, "cannot reach %s: %s", url, curl_easy_strerror(code));
        return NULL;
    }
    char *redirect = NULL;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &redirect);
    reply->redirect = g_strdup(redirect);
    reply->status = status_of(curl);
    return g_steal_pointer(&reply);
}

static int report_progress(void *task, curl_off_t total, curl_off_t done,
                           G_GNUC_UNUSED curl_off_t upload_total, G_GNUC_UNUSED curl_off_t uploaded)
{
    if (done > 0 && done != total) {
        g_autofree char *size = g_format_size(done);
        iq_progress(task, done, total, size);
    }
    return 0;
}

bool iq_http_download(const char *url, const char *token, const char *path, const char *task,
                      GError **error)
{
    g_autoptr(FILE) stream = fopen(path, "ab");
    if (!stream || fseeko(stream, 0, SEEK_END) != 0)
        return iq_fail_errno(error, "write", path);
    g_autoptr(CURL) curl = request_new(url, token);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, stream);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, report_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, task);
    curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, (curl_off_t)ftello(stream));
    CURLcode code = curl_easy_perform(curl);

    bool cannot_resume = code == CURLE_RANGE_ERROR || status_of(curl) == RANGE_NOT_SATISFIABLE;
    if (cannot_resume && ftruncate(fileno(stream), 0) == 0) {
        curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, (curl_off_t)0);
        code = curl_easy_perform(curl);
    }
    if (code == CURLE_WRITE_ERROR || fflush(stream) != 0)
        return iq_fail_errno(error, "write", path);
    if (code == CURLE_HTTP_RETURNED_ERROR)
        return iq_fail(error, IQ_ERROR_NETWORK, "cannot download %s: the server answered %d", url,
                       status_of(curl));
    if (code != CURLE_OK)
        return iq_fail(error, IQ_ERROR_NETWORK, "cannot download %s: %s", url,
                       curl_easy_strerror(code));
    iq_progress(task, 1, 1, NULL);
    return true;
}

#else

static bool fail_without_curl(const char *url, GError **error)
{
    return iq_fail(error, IQ_ERROR_NETWORK,
                   "cannot reach %s: this inquit was built without libcurl", url);
}

IqHttpReply *iq_http_head(const char *url, G_GNUC_UNUSED const char *token, GError **error)
{
    fail_without_curl(url, error);
    return NULL;
}

bool iq_http_download(const char *url, G_GNUC_UNUSED const char *token,
                      G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *task,
                      GError **error)
{
    return fail_without_curl(url, error);
}

#endif
