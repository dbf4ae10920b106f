/* The method of Dworzanski's thesis (2023), section 4.1.2. */
#ifndef BTQC_SYNTH_PREVALENCE_H
#define BTQC_SYNTH_PREVALENCE_H

#include "policy/maxq.h"
#include "tree/tree.h"

/* Each action of the table appears once. Ties go to the action, observation or bucket that is
 * declared first. */
const Node *prevalence_tree(Arena *arena, const MaxQTable *table);

#endif
