/* A tree as a flat list in reading order, with its subtrees expanded as they are when it runs, so
 * that the number of a leaf leads back to its branch. */
#ifndef BTQC_REPORT_OUTLINE_H
#define BTQC_REPORT_OUTLINE_H

#include "tree/tree.h"

typedef struct {
    const Node *node;
    int32_t parent; /* its place in the list; -1 for the root */
    int32_t rank;   /* among its parent's children */
} OutlineEntry;

typedef struct {
    const OutlineEntry *entries;
    int32_t entry_count;
    const int32_t *leaves; /* by leaf number: the place of that action */
    int32_t leaf_count;
} Outline;

/* The tree is within the limits of tree/lower.h. */
Outline outline_of(Arena *arena, const Node *root);

/* A node without its children, as source has it: `when hp == low`, `repeat 3`, `flee`. */
void node_title(GString *out, const Node *node, const Interface *interface);

/* The labels, subtrees and guards above a leaf, outermost first: "Stay alive > hp == low". */
void outline_print_branch(GString *out, const Outline *outline, int32_t leaf,
                          const Interface *interface);

/* "main", or "main[1]". */
const char *instance_name(Arena *arena, const char *name, int32_t instance);

/* "guard", or "soldier[2]". */
const char *seat_name(Arena *arena, const Seat *seat);

/* Every tree of the file as source, each under a line with its agent and its size. */
void print_tree_sources(GString *out, const TreeFile *file);

/* "bool", "int", "float" or "enum". */
const char *observation_type_word(const Observation *observation);

/* A round value well inside the bucket, which must hold some value. */
BtqValue bucket_example(const Observation *observation, int32_t bucket);

/* A raw value, and its bucket if that has a name of its own: "20 (low)". */
void input_print(GString *out, const Observation *observation, BtqValue value);

#endif
