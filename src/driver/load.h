/* From a path to a checked spec or tree file. Everything lives in the session's arena. */
#ifndef BTQC_DRIVER_LOAD_H
#define BTQC_DRIVER_LOAD_H

#include "driver/session.h"
#include "policy/qtable.h"

/* A .btq or .bt file, under the session's -D. */
bool load_spec(const Session *session, const char *path, Spec *spec, GError **error);

/* A tree file read beside a spec, or to be compiled; -D does not reach it. */
const TreeFile *load_trees(const Session *session, const char *path, GError **error);

/* The interfaces that a .qtable was trained for. */
const TreeFile *load_table_interfaces(const Session *session, const BtqTableFile *file,
                                      const char *path, GError **error);

/* Gives each `buckets auto` observation of the spec that is still open the edges that `recorded`
 * has for it. It must come before the simulator is loaded. */
void spec_adopt_edges(const Session *session, Spec *spec, const TreeFile *recorded);

#endif
