/* Builds simulators with the user's C compiler, and keeps them for next time. */
#ifndef BTQC_SIM_CACHE_H
#define BTQC_SIM_CACHE_H

#include "base/error.h"

#define CACHE_SOURCE_NAME "simulator.c"

/* The handle from dlopen. `link_files` ends with a null, and may be null. */
void *cache_load(const char *source, const char *const *link_files, GError **error);

#endif
