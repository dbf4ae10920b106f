/* Trees as an import puts them together. A draft is made of ordinary nodes whose conditions are
 * still text. It is printed as .bt source and read back, so an import gets every check that a file
 * written by hand does. Names from outside become names that the language allows. */
#ifndef BTQC_TREE_IMPORT_DRAFT_H
#define BTQC_TREE_IMPORT_DRAFT_H

#include "tree/tree.h"

typedef struct Draft Draft;

typedef struct {
    Draft *draft;
    Interface interface;
    Observation observations[OBSERVATION_LIMIT];
    Action actions[ACTION_LIMIT];
    GPtrArray *trees;
    GHashTable *names;   /* all that are taken */
    GHashTable *leaves;  /* their names here, by what they were in the file */
    GHashTable *sources; /* of our own export's tests, by what stands for them in the file */
} DraftAgent;

struct Draft {
    Arena *arena;
    Diagnostics *diagnostics;
    GPtrArray *agents;
    bool is_ours; /* it carries an interface */
};

Draft *draft_new(Arena *arena, Diagnostics *diagnostics);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Starts from the interface that one of our exports carries; false, with a diagnostic, if it
 * cannot. */
bool draft_start_ours(Draft *draft, double version, const char *interface, Span span);

/* Starts with one agent, named after the file. */
DraftAgent *draft_start_foreign(Draft *draft);

/* Null, with a diagnostic, if there is none of that name. */
DraftAgent *draft_find_agent(Draft *draft, const char *name, Span span);

/* Null, with diagnostics, on any error so far. */
const TreeFile *draft_finish(Draft *draft);

/* A tree with no root yet. An exact name is kept as it is; any other is made legal and new. */
Tree *draft_tree(DraftAgent *agent, const char *name, bool is_exact, Span span);

/* The agent's action of that name, or a new one. A leaf that has another `variant`, which may be
 * null, is another action; the variant becomes its comment. */
Node *draft_action(DraftAgent *agent, const char *name, const char *variant, Span span);

/* Likewise an observation; only a new one gets `type`. */
const Observation *draft_observation(DraftAgent *agent, const char *name, const char *variant,
                                     TypeKind type, Span span);

/* A condition that is this source text. */
const Condition *draft_condition(DraftAgent *agent, const char *source);
Node *draft_check(DraftAgent *agent, const Condition *condition, Span span);

/* A node with these children. A reactive sequence that only guards its last child becomes a `when`,
 * or just the action if it is the guard that our export gave it. `label` may be null. */
Node *draft_parent(DraftAgent *agent, NodeKind kind, const char *label, const Node *const *children,
                   size_t count, Span span);

/* What stands in for a node that has been reported. */
Node *draft_gap(DraftAgent *agent, Span span);

#define UNKNOWN_CONTROL_MESSAGE "unknown control node '%s' on line %u"
#define UNKNOWN_CONTROL_HELP                                                                       \
    "how it ticks its children is not in the file; replace it with standard nodes"

void import_json(Draft *draft);
void import_xml(Draft *draft);

/* A script of BehaviorTree.CPP as a condition. Its variables become observations. On an error it
 * gives a constant. */
const Condition *import_script(DraftAgent *agent, const char *code, Span span);

#endif
