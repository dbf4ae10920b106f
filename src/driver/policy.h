/* Policies, by the names that a user gives them, and their players for the seats of a spec. */
#ifndef BTQC_DRIVER_POLICY_H
#define BTQC_DRIVER_POLICY_H

#include "driver/load.h"
#include "report/outline.h"
#include "report/recording.h"

/* With none of the three set, it plays at random. */
typedef struct {
    const char *name; /* for messages; also the name of the tree if `is_spec_tree` */
    bool is_spec_tree;
    const TreeFile *trees; /* whose `main` trees play */
    const MaxQFile *tables;
} Policy;

/* `name` is "random", the name of a tree in the spec, or the path of a tree file or a table. As
 * with load_tables, this comes before the simulator is loaded. */
bool policy_open(const Session *session, Spec *spec, const char *name, Policy *policy,
                 GError **error);

/* Puts the policy in the seats that `is_wanted` marks, and leaves `is_judged` as it is. An instance
 * for which the policy has nothing takes what it has for the same kind and rank in another team. */
bool policy_seat(const Session *session, const Spec *spec, const Policy *policy,
                 const bool *is_wanted, BtqPlayer *players, GError **error);

/* Whether it has a `learn`, or a subtree of it does. */
bool tree_has_hole(const Tree *tree);

/* By seat: the trees behind a line-up that policy_seat filled. */
const SeatTree *seated_trees(Arena *arena, const Model *model, const BtqPlayer *players);

#endif
