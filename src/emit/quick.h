/* Quicker forms of a probe. A game's inputs differ from one agent to the next, so a mispredicted
 * branch is most of what a decision costs; these forms have no branch. */
#ifndef BTQC_EMIT_QUICK_H
#define BTQC_EMIT_QUICK_H

#include "tree/lower.h"

/* Either is null where the probe itself would be quicker. */
typedef struct {
    Routine *single; /* for one agent at a time */
    Routine *wide;   /* for a vector of agents */
} QuickProbe;

/* `probe` has not been linked. */
QuickProbe quick_probe(Vocabulary *vocabulary, const Routine *probe);

#endif
