#include "base/installation.h"

#include "base/file.h"

#include <dlfcn.h>
#include <stdlib.h>

static char own_file[PATH_MAX] = "/";

void iq_installation_set_program(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    if (real)
        g_strlcpy(own_file, real, sizeof own_file);
}

/* At once, because the name may be relative to a working folder that changes. */
__attribute__((constructor)) static void find_own_file(void)
{
    Dl_info symbol;
    if (dladdr(own_file, &symbol))
        iq_installation_set_program(symbol.dli_fname);
}

const char *iq_own_file(void)
{
    return own_file;
}

/* `places` are relative to the folder of this code, and end with NULL. */
static char *find(const char *const *places, const char *name, const char *file)
{
    g_autofree char *own_folder = g_path_get_dirname(own_file);
    for (; *places; places++) {
        g_autofree char *place = g_canonicalize_filename(*places, own_folder);
        g_autofree char *path = g_build_filename(place, name, NULL);
        if (iq_file_exists(path, file))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* From the build folder, from bin/, and from lib/. */
char *iq_installed_module(const char *name)
{
    return find((const char *[]){".", IQ_MODULES_FROM_PROGRAM, "inquit", NULL}, name, "");
}

/* From bin/ or lib/, from lib/ARCHITECTURE/, and for code that was only built, in its sources. */
char *iq_bundled_folder(const char *name, const char *file)
{
    static const char in_sources[] = IQ_SOURCE_FOLDER "/pretrained";
    const char *places[] = {"../share/inquit/pretrained", "../../share/inquit/pretrained",
                            in_sources, NULL};
    return strchr(name, '/') ? NULL : find(places, name, file);
}
