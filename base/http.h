/* The two requests we make. Both trust the certificates in SSL_CERT_FILE or SSL_CERT_DIR, and try
 * again, with growing pauses, when the server is busy or the connection breaks. In a build without
 * libcurl both fail with IQ_ERROR_NETWORK. */
#pragma once

#include "base/error.h"

enum {
    IQ_HTTP_RETRIES = 5
};

typedef struct {
    int status;
    char *redirect;      /* the absolute URL that a 3xx answer points to, or NULL */
    GHashTable *headers; /* lower-case name to value */
} IqHttpReply;

void iq_http_reply_free(IqHttpReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqHttpReply, iq_http_reply_free)

/* `name` is in lower case. "" if the reply has no such header. */
const char *iq_http_header(const IqHttpReply *reply, const char *name);

/* Does not follow redirects. `token` is a bearer token, or NULL. */
IqHttpReply *iq_http_head(const char *url, const char *token, int retries, GError **error);

/* Downloads to `path`, continuing from the bytes that are there, and reports progress as `task`.
 * Follows redirects, and sends the token to the first host only. */
bool iq_http_download(const char *url, const char *token, const char *path, const char *task,
                      GError **error);
