/* Tells which starts a change to a draft can affect. The rows that the draft's runs pass are on a
 * sheet, which decides hundreds at once, and each knows the starts whose runs pass it. The walker
 * is given the sheet's choices too, so that it seldom has to ask the draft. */
#ifndef BTQC_PLAN_LOOKOUT_H
#define BTQC_PLAN_LOOKOUT_H

#include "plan/walk.h"

typedef struct Lookout Lookout;

/* The starts must outlive it. It leaves the walker with the draft. */
Lookout *lookout_new(Walker *walker, const Draft *draft, const Start *starts, size_t start_count);
void lookout_free(Lookout *lookout);

/* Gives the walker another draft, until it is settled. Bit N of the result is set if start N may
 * fare otherwise; it is null if none can. */
const uint64_t *lookout_propose(Lookout *lookout, const Draft *draft);
void lookout_settle(Lookout *lookout, bool is_kept);

/* Whether so many runs have left the sheet that a new lookout would pay. */
bool lookout_is_stale(const Lookout *lookout);

/* Some row of the chart that is on the sheet. */
uint32_t lookout_row(const Lookout *lookout, uint64_t bits);

#endif
