/* Everything that can be said of a file without running it. */
#ifndef BTQC_DRIVER_CHECK_H
#define BTQC_DRIVER_CHECK_H

#include "driver/session.h"

/* Fills `diagnostics`, which is on a spec or a tree file, and fails if there is an error. */
bool check_source(const Session *session, Diagnostics *diagnostics, GError **error);

#endif
