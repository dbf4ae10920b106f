/* The flags of `plan` and `distill`. */
#ifndef BTQC_CLI_PLAN_FLAGS_H
#define BTQC_CLI_PLAN_FLAGS_H

#include "cli/flags.h"

extern const FlagGroup start_flags, search_flags, distill_flags, evolve_flags;

/* Fails on flags that the method has no use for. */
bool arguments_distill_request(const Arguments *arguments, DistillRequest *request, GError **error);

#endif
