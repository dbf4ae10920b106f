/* Children of candidates: changed so that they act differently where it shows. */
#ifndef BTQC_SYNTH_BREED_H
#define BTQC_SYNTH_BREED_H

#include "synth/candidate.h"

/* The most that a candidate may measure. */
typedef struct {
    size_t size;
    size_t largest_tree;
} Bounds;

static inline bool bounds_admit(Bounds bounds, const Candidate *candidate)
{
    return candidate->size <= bounds.size && candidate->largest_tree <= bounds.largest_tree;
}

typedef struct Breeder Breeder;

Breeder *breeder_new(Contest *contest);
void breeder_free(Breeder *breeder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Breeder, breeder_free)

/* Watches a candidate play, so that changes are aimed at the states that it meets. */
void breeder_watch(Breeder *breeder, const Candidate *candidate, double steps);

/* Adds up to `count` children of the candidates in `field`, the first of which are favoured. No two
 * in the field then act alike, unless the child is the smaller. */
void breeder_add_children(Breeder *breeder, GPtrArray *field, size_t count, Bounds bounds);

/* Children that were made before are mostly passed over, until this is called. */
void breeder_forget(Breeder *breeder);

/* Up to `limit` candidates that each lack one test or branch of `parent`. */
GPtrArray *breeder_prunings(Breeder *breeder, const Candidate *parent, size_t limit);

/* The plainest candidate that can be found which acts like `parent` in `steps` of its play. */
Candidate *breeder_polish(Breeder *breeder, Candidate *parent, double steps);

#endif
