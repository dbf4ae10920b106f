/* Names from other people's files, as names of ours. */
#ifndef BTQC_POLICY_NAMES_H
#define BTQC_POLICY_NAMES_H

#include "base/arena.h"

/* A name that the language allows anywhere: "Train Probe" gives Train_Probe, "3" gives n3, and
 * "end" gives end_. */
char *name_from_text(Arena *arena, const char *text);

#endif
