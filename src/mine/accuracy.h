/* Next-action accuracy on recorded play: of a tree, and of the plain guesses that it should beat.
 */
#ifndef BTQC_MINE_ACCURACY_H
#define BTQC_MINE_ACCURACY_H

#include "mine/replay.h"
#include "tree/tree.h"

/* The tree runs as it would in a game: it starts afresh in each episode, sees only each row's
 * observations, and hears that every action succeeds. It has the replay's interface. */
double accuracy_of_tree(const Replay *replay, const Node *root, uint32_t seed);

/* Adds to each leaf's place in `shares` the share of the rows in which it is the first to run. The
 * interface has the replay's first observations, and the tree needs no memory. */
void accuracy_share_leaves(const Replay *replay, const Interface *interface, const Node *root,
                           double *shares);

enum { GRAM_LIMIT = 5 };

/* Of the guess from the last `length` actions. */
const char *gram_name(int length);

/* Sets `accuracies[N]` for guessing what most often followed the last N actions in `training`, or
 * the last few of them where those never occurred. With none, that is the most frequent action. */
void accuracy_of_grams(const Replay *training, const Replay *test, double accuracies[GRAM_LIMIT]);

#endif
