/* Failure is a false or NULL result plus a GError, whose message names the place and the cause. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define IQ_ERROR (iq_error_quark())
GQuark iq_error_quark(void);

typedef enum {
    IQ_ERROR_INPUT,     /* a file or value is malformed, or past a limit */
    IQ_ERROR_NOT_FOUND, /* a file, model or corpus does not exist */
    IQ_ERROR_IO,
    IQ_ERROR_NETWORK,
    IQ_ERROR_COMPUTE, /* a back end failed, or the numbers did */
    IQ_ERROR_NO_LIBTORCH,
    IQ_ERROR_MEMORY,    /* a device has no room */
    IQ_ERROR_USAGE,     /* the command line is wrong */
    IQ_ERROR_STOPPED,   /* the user asked to stop */
    IQ_ERROR_ELSEWHERE, /* another rank has failed, and says why */
} IqErrorCode;

/* Each of these is `false`, so that one statement reports and returns. */
#define iq_fail(error, code, ...)                                                                  \
    ({                                                                                             \
        g_set_error(error, IQ_ERROR, code, __VA_ARGS__);                                           \
        false;                                                                                     \
    })
#define iq_fail_input(error, ...) iq_fail(error, IQ_ERROR_INPUT, __VA_ARGS__)

/* Puts a place in front of an error that a callee has set. */
#define iq_fail_at(error, ...)                                                                     \
    ({                                                                                             \
        g_prefix_error(error, __VA_ARGS__);                                                        \
        false;                                                                                     \
    })

/* Reports `errno` as "cannot <verb> <path>: <reason>". */
#define iq_fail_errno(error, verb, path)                                                           \
    ({                                                                                             \
        iq_set_errno_error(error, verb, path);                                                     \
        false;                                                                                     \
    })
void iq_set_errno_error(GError **error, const char *verb, const char *path);
