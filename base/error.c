#include "base/error.h"

#include <errno.h>

GQuark iq_error_quark(void)
{
    return g_quark_from_static_string("inquit-error");
}

void iq_set_errno_error(GError **error, const char *verb, const char *path)
{
    int cause = errno;
    g_set_error(error, IQ_ERROR, cause == ENOENT ? IQ_ERROR_NOT_FOUND : IQ_ERROR_IO,
                "cannot %s %s: %s", verb, path, g_strerror(cause));
}
