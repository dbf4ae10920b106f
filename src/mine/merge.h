/* Merging the sites of a motif into one sequence that stands for them all. */
#ifndef BTQC_MINE_MERGE_H
#define BTQC_MINE_MERGE_H

#include "mine/pattern.h"
#include "tree/tree.h"

typedef struct {
    const Node *node;
    const char *text;    /* "shoot", "(shoot|flee)", "reload?", "{aim, duck run}" */
    const Ranks *ranges; /* by observation: what was seen as the step was taken */
} MotifStep;

typedef struct {
    const Node *root;
    const MotifStep *steps;
    size_t step_count;
} Merger;

/* `whole` is the range of each observation in all the play. It may have no steps. */
Merger merge_sites(Arena *arena, const Corpus *corpus, const Ranks *whole, int32_t width,
                   const GArray *sites);

#endif
