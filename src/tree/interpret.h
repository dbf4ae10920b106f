/* The reference interpreter: the Trees table of the language, read as plainly as it can be. It
 * shares no logic with the lowering, so that each checks the other. */
#ifndef BTQC_TREE_INTERPRET_H
#define BTQC_TREE_INTERPRET_H

#include "tree/tree.h"

/* One agent running one tree. */
typedef struct Interpreter Interpreter;

/* The tree is within the limits of tree/lower.h, and has no spec test. */
Interpreter *interpreter_new(Arena *arena, const Interface *interface, const Node *root,
                             uint32_t seed);

void interpreter_seed(Interpreter *interpreter, uint32_t seed);

/* Hears of each node before and after it is ticked. A subtree's name is not a node here. */
typedef struct {
    void (*enter)(void *user, const Node *node);
    void (*leave)(void *user, const Node *node, BtqStatus status);
    void *user;
} InterpreterWatcher;

/* The watcher must last as long as the interpreter is ticked. */
void interpreter_watch(Interpreter *interpreter, const InterpreterWatcher *watcher);

/* `inputs` are raw, one per observation. */
BtqStatus interpreter_tick(Interpreter *interpreter, const BtqValue *inputs,
                           const BtqProgramHost *host);

/* Halts all that is running, even an action that commits. */
void interpreter_abort(Interpreter *interpreter, const BtqProgramHost *host);

/* Lets time pass for `cooldown` and `timeout`. */
void interpreter_elapse(Interpreter *interpreter, uint32_t ticks);

typedef struct {
    int32_t number;    /* in reading order, with subtrees expanded; -1 for none */
    const Node *node;  /* the action */
    const char *label; /* the nearest above it, or else its subtree's name; may be null */
} FiredLeaf;

/* The last leaf that the latest tick ran. */
FiredLeaf interpreter_leaf(const Interpreter *interpreter);

/* The first action that a fresh tick would try, or NO_ACTION. */
int32_t interpret_decide(const Interface *interface, const Node *root, const BtqValue *inputs);

#endif
