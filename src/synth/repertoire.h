/* What the trees for one agent may be made of, and what they must provide for. */
#ifndef BTQC_SYNTH_REPERTOIRE_H
#define BTQC_SYNTH_REPERTOIRE_H

#include "policy/condition.h"

typedef struct {
    uint64_t words[ACTION_LIMIT / 64];
} ActionSet;

static inline bool action_set_has(const ActionSet *set, int32_t action)
{
    return (set->words[action / 64] >> (action % 64) & 1) != 0;
}

static inline void action_set_add(ActionSet *set, int32_t action)
{
    set->words[action / 64] |= UINT64_C(1) << (action % 64);
}

static inline bool action_sets_meet(const ActionSet *first, const ActionSet *second)
{
    uint64_t shared = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(first->words); i++)
        shared |= first->words[i] & second->words[i];
    return shared != 0;
}

typedef struct {
    const Interface *interface;
    /* The observations that can be tested: those with two buckets or more. */
    int32_t testable[OBSERVATION_LIMIT];
    int32_t testable_count;
    ActionSet
        may_fail; /* once started, so that the tree goes on to its next branch; none at first */
    /* The least sets of actions that can be available together. A tree's fallback has an action
     * from each, so it always has something to do. With none, a tree may pass. */
    const ActionSet *situations;
    size_t situation_count;
} Repertoire;

Repertoire repertoire_new(Arena *arena, const Interface *interface);

/* Whether nothing after the action in a selector can ever run. */
static inline bool repertoire_is_final(const Repertoire *repertoire, int32_t action)
{
    return repertoire->interface->actions[action].requirement == NULL &&
           !action_set_has(&repertoire->may_fail, action);
}

/* Whether a test may pick any buckets, rather than one range or all but one. A scattered set is
 * readable only where the designer has named or numbered its members. */
static inline bool observation_allows_sets(const Observation *observation)
{
    return observation->clause.kind != BUCKETS_EVEN && !observation->has_chosen_edges;
}

/* Calls `visit` with inputs for each valid combination of the buckets of the observations in the
 * mask `read` and of those that `requires` and `never` read; the others stay in bucket 0. Gives
 * false, with no call, if there are more than `limit` combinations. */
typedef void StateVisitor(void *user, const int32_t *buckets, const ActionSet *available);
bool interface_visit_states(const Interface *interface, uint64_t read, double limit,
                            StateVisitor *visit, void *user);

#endif
