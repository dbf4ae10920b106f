/* How alike a user says that actions are, for the motif finder. */
#ifndef BTQC_MINE_LIKENESS_H
#define BTQC_MINE_LIKENESS_H

#include "base/error.h"
#include "policy/interface.h"

/* From CSV with the columns `action`, `other` and `similarity`: by action, then action. A pair that
 * is not listed has 0, and an action has 1 with itself. */
const float *likeness_read(Arena *arena, const char *path, const Interface *interface,
                           GError **error);

#endif
