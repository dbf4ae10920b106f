/* A tree as a program for the simulator's interpreter (runtime/btq_program.h). */
#ifndef BTQC_TREE_BYTECODE_H
#define BTQC_TREE_BYTECODE_H

#include "tree/tree.h"

/* Quick enough to call for every candidate of a search. Fails only on a tree past a limit. */
const BtqProgram *bytecode_from_tree(Arena *arena, const Interface *interface, const Node *root,
                                     GError **error);

#endif
