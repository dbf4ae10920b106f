/* What our JSON and XML exports write, and our imports look for. The nodes of an export are what is
 * read back, so that edits made in other tools count. Beside them it carries the interface, as .bt
 * source, and the source of each test. */
#ifndef BTQC_TREE_EXCHANGE_H
#define BTQC_TREE_EXCHANGE_H

enum { EXCHANGE_VERSION = 1 };

/* The name of the sequence that puts an action's `requires` before it. */
#define EXCHANGE_REQUIRES "requires"

/* The subtree that makes a BehaviorTree.CPP Sequence take one step a tick. */
#define EXCHANGE_PAUSE "WaitOneTick"

/* The blackboard entry that is true while an action that commits is running. */
#define EXCHANGE_COMMITTED "btqc_committed"

#endif
