/* What a tree sets out to do, for all inputs at once. With its tests answered, a fresh tree is left
 * as a list of steps, each tried if the one before fails; a diagram leads from inputs to that list.
 */
#ifndef BTQC_TREE_ATTEMPTS_H
#define BTQC_TREE_ATTEMPTS_H

#include "policy/region.h"
#include "tree/tree.h"

/* The more that is kept, the more lists there are to tell apart. */
typedef enum { KEEP_NO_STEP, KEEP_FIRST_ACTION, KEEP_EVERY_STEP } Detail;

/* What comes of it once every step has failed. */
typedef enum { ENDS_FAILING, ENDS_SUCCEEDING, ENDS_WAITING, ENDS_IN_STEPS_NOT_KEPT } Ending;

typedef struct {
    /* Each is an action's name, or words such as "cooldown 3 (aim then fire)". Equal steps are the
     * same pointer. */
    const char *const *steps;
    size_t count;
    Ending ending;
    int32_t successes; /* of a `parallel` that is being worked out */
} Attempts;

typedef struct AttemptFinder AttemptFinder;

AttemptFinder *attempt_finder_new(DiagramSpace *space, Detail detail);
void attempt_finder_free(AttemptFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AttemptFinder, attempt_finder_free)

/* A diagram whose leaves hold Attempts, unless the space is spent. `interface` gives the actions;
 * its observations are the space's. */
const Diagram *attempts_of(AttemptFinder *finder, const Interface *interface, const Node *root);

static inline bool attempts_act(const Attempts *attempts)
{
    return attempts->count > 0 || attempts->ending == ENDS_IN_STEPS_NOT_KEPT;
}

#endif
