/* The frontier: the candidates that a search has put forward, all measured on the same episodes,
 * which no race uses. The trade-off table and the final choice come from it. */
#ifndef BTQC_SYNTH_FRONTIER_H
#define BTQC_SYNTH_FRONTIER_H

#include "synth/breed.h"

/* Races number their episodes from here up, and the frontier from 0. */
#define FIRST_RACE_EPISODE (UINT64_C(1) << 32)

typedef struct Frontier Frontier;

/* A promising candidate plays `episodes` episodes when it is offered. */
Frontier *frontier_new(Contest *contest, uint32_t episodes);
void frontier_free(Frontier *frontier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frontier, frontier_free)

/* One past the goal's size limit is passed over. This also sets the contest's resolution. */
void frontier_offer(Frontier *frontier, Candidate *candidate);

/* By what is known so far: the one that plays best, and the one that the goal asks for. */
Candidate *frontier_best(const Frontier *frontier);
Candidate *frontier_choice(const Frontier *frontier);
double frontier_best_objective(const Frontier *frontier);

/* Whether `candidate` was offered and is clearly beaten by the best, beyond the tolerance. */
bool frontier_outclasses(const Frontier *frontier, const Candidate *candidate);

/* Whether the best has won no episode, and whether it has won each of many. */

bool frontier_is_winless(const Frontier *frontier);
bool frontier_is_unbeaten(const Frontier *frontier);

/* Adds the best `count` within the bounds to `field`. */
void frontier_add_best(const Frontier *frontier, Bounds bounds, size_t count, GPtrArray *field);

/* Plays those that might be the best or the choice until it is clear, or `steps` are spent. */
void frontier_settle(Frontier *frontier, double steps);

/* The choice, and every candidate that plays better than all smaller ones. */
GArray *frontier_solutions(Frontier *frontier);

#endif
