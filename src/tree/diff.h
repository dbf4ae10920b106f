/* Where two files of trees act differently. */
#ifndef BTQC_TREE_DIFF_H
#define BTQC_TREE_DIFF_H

#include "tree/tree.h"

enum { DIFFERENCE_LIMIT = 40, DIFFERENCE_CASE_LIMIT = 8 };

/* Inputs on which the trees first part ways in the same manner. */
typedef struct {
    const char *const *cases; /* conditions; the trees differ where any holds */
    size_t case_count;
    bool has_more_cases;
    const char *after;       /* the step that both have just tried in vain; null at the first */
    const char *steps[2];    /* what each tries then */
    const BtqValue *example; /* null if none was found, and so they may not differ after all */
} Difference;

/* One tree of each file. */
typedef struct {
    const char *agent;
    int32_t instance;           /* or EVERY_INSTANCE */
    const Interface *interface; /* the observations and actions of both */
    const Difference *differences;
    size_t count; /* at most DIFFERENCE_LIMIT */
    size_t total;
} TreeComparison;

typedef struct {
    const TreeComparison *comparisons;
    size_t count;
    const char *const
        *notes; /* a sentence on each thing that differs besides, or was not compared */
    size_t note_count;
    bool is_same; /* they are proved to try the same actions in the same order */
} FileComparison;

/* Compares the `main` trees of agents with the same name, or of the one agent in each file. Inputs
 * are matched by name. `paths` name the two files in what is said. */
const FileComparison *tree_files_compare(Arena *arena, const TreeFile *const files[2],
                                         const char *const paths[2], GError **error);

#endif
