/* Finds the files that were installed, or built, together with this code. */
#pragma once

#include <glib.h>

/* A library knows where it lies; a program may not, and then says so here before anything else. */
void iq_installation_set_program(const char *path);
/* The program or the shared library that this code is in. */
const char *iq_own_file(void);

/* The path of a loadable module, or NULL. */
char *iq_installed_module(const char *name);
/* The folder of the bundled model `name`, if it holds `file`; else NULL. */
char *iq_bundled_folder(const char *name, const char *file);
