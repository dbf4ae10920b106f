/* A graph of choices as a list of rules, a bit for each. An axis's rank picks a mask of the rules
 * that it allows; the first bit left in all the masks is the rule that applies. The tables are
 * small however many inputs there are, and 32 rules cost about as much as one. */
#ifndef BTQC_EMIT_RULE_MASKS_H
#define BTQC_EMIT_RULE_MASKS_H

#include "emit/axes.h"
#include "emit/choices.h"

typedef struct RuleMasks RuleMasks;

/* Null if the graph makes too many rules. */
RuleMasks *rule_masks_new(Arena *arena, const Choices *choices);

Cost rule_masks_cost(const RuleMasks *masks);

/* The result. Adds only steps that set locals. */
const Term *rule_masks_look_up(Vocabulary *vocabulary, Cursor at, RuleMasks *masks);

#endif
