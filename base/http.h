/* The two requests we make. In a build without libcurl both fail with IQ_ERROR_NETWORK. */
#pragma once

#include "base/error.h"

typedef struct {
    int status;
    char *redirect;      /* the absolute URL that a 3xx answer points to, or NULL */
    GHashTable *headers; /* lower-case name to value */
} IqHttpReply;

void iq_http_reply_free(IqHttpReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqHttpReply, iq_http_reply_free)

/* Does not follow redirects. `token` is a bearer token, or NULL. */
IqHttpReply *iq_http_head(const char *url, const char *token, GError **error);

/* Downloads to `path`, continuing from the bytes that are there, and reports progress as `task`.
 * Follows redirects, and sends the token to the first host only. */
bool iq_http_download(const char *url, const char *token, const char *path, const char *task,
                      GError **error);
