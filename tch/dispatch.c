/* Leads each call to a back end. */
#include "tch/backend.h"

static const AtBackend *on(int device)
{
    return at_failed() ? NULL : device == AT_ENGINE ? &at_engine : at_libtorch();
}

static const AtBackend *of(Tensor tensor)
{
    return at_handle_backend(tensor);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DISPATCH(result, name, parameters, arguments, choice)                                      \
    result name parameters                                                                         \
    {                                                                                              \
        const AtBackend *backend = choice;                                                         \
        return backend ? backend->name arguments : (result){0};                                    \
    }
#define DISPATCH_VOID(name, parameters, arguments, choice)                                         \
    void name parameters                                                                           \
    {                                                                                              \
        const AtBackend *backend = choice;                                                         \
        if (backend)                                                                               \
            backend->name arguments;                                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

AT_SHARED_FUNCTIONS(DISPATCH, DISPATCH_VOID)
AT_LIBTORCH_FUNCTIONS(DISPATCH, DISPATCH_VOID)
