/* The method of Robertson and Watson (2015): start from a tree that replays every episode, and
 * shrink it by merging the motifs that recur in it, until none is left. */
#ifndef BTQC_MINE_REDUCE_H
#define BTQC_MINE_REDUCE_H

#include "base/progress.h"
#include "mine/merge.h"

typedef struct {
    const float *likeness; /* by action, then action; may be null */
    double least_fidelity; /* no site is merged that would take the fidelity below this */
    size_t round_limit;    /* 0 for none */
    uint64_t seed;
    const Progress *progress; /* may be null; an interruption ends the work early */
} ReductionGoal;

typedef struct {
    uint32_t episode;
    Stretch rows; /* counting from the episode's first */
} MotifSite;

typedef struct {
    const char *name;
    const char *text;
    const MotifStep *steps;
    size_t step_count;
    const MotifSite *sites;
    size_t site_count;
    double score, threshold; /* logarithms of odds */
    size_t nodes;            /* of the whole tree, after this motif's round */
    size_t lost;             /* recorded actions that its sites no longer produce */
    gint64 merged_at;        /* by g_get_monotonic_time */
} Motif;

typedef struct {
    Behavior behavior; /* `main` comes first */
    const Motif *motifs;
    size_t motif_count;
    size_t joined_nodes;   /* after the motifs, once episodes share their beginnings */
    size_t expanded_nodes; /* with every subtree written out where it is called */
    size_t lost, added;    /* as in recall.h, over all the episodes, each along its own branch */
    double fidelity;       /* the share of the recorded actions that are not lost */
    double precision;      /* the share of the actions that it then runs that are not added */
} Reduction;

Reduction reduce_by_motifs(Arena *arena, const Replay *replay, const ReductionGoal *goal);

#endif
