/* Running other programs: always from an argument array, never through a shell. */
#ifndef BTQC_BASE_PROCESS_H
#define BTQC_BASE_PROCESS_H

#include "base/error.h"

/* Appends the words of an environment variable such as CC, or of `fallback` where it is unset or
 * blank, to an array that owns its strings. */
bool process_add_words(GPtrArray *arguments, const char *variable, const char *fallback,
                       GError **error);

/* Runs `arguments` in `folder` (null: here) and waits. `role` names the program in an error, as in
 * "the C compiler"; the error carries what the program said. `output` may be null. */
bool process_run(const GPtrArray *arguments, const char *folder, const char *role, char **output,
                 GError **error);

#endif
