/* Trees leaving the file that they were written in: for a spec's simulator, or for a game. */
#ifndef BTQC_TREE_BIND_H
#define BTQC_TREE_BIND_H

#include "tree/tree.h"

/* The trees of `behavior`, renumbered by name to the observations, members and actions of `target`,
 * so that on the target's raw inputs they act as their compiled form would. Play them with the
 * interface of the result: it has the target's observations and actions, but an action also
 * requires what it did in `behavior`, and commits as it did there, and the `never`s are those of
 * `behavior`. Measure and print the original, not the result. Fails on an observation or action
 * that the target lacks, or has with another type. `path` names the trees' file in a message. The
 * trees must ship. */
const Behavior *behavior_bind(Arena *arena, const Behavior *behavior, const Interface *target,
                              const char *path, GError **error);

/* Fails, showing each place, if the tree or a subtree of it has a `learn` hole or tests more than
 * observations. */
bool tree_check_ships(const TreeFile *file, const Tree *tree, GError **error);

/* The same for every tree of the file. */
bool tree_file_check_ships(const TreeFile *file, GError **error);

#endif
