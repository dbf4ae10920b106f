/* The flags of a sweep: those of `build`, most of which may list several values. */
#ifndef BTQC_CLI_SWEEP_FLAGS_H
#define BTQC_CLI_SWEEP_FLAGS_H

#include "cli/flags.h"

extern const FlagGroup sweep_flags;

/* Checks each value as `build` would, and notes it in the arguments' plan. */
bool sweep_read_flag(const Flag *flag, const char *text, Arguments *arguments, GError **error);

#endif
