/* Schwab and Hlavacs's method (AIIDE 2015): watch a teacher, find its characteristic sequences, and
 * evolve a tree from them whose actions are as like the teacher's as can be. */
#ifndef BTQC_PLAN_EVOLVE_H
#define BTQC_PLAN_EVOLVE_H

#include "plan/sequences.h"
#include "plan/teacher.h"
#include "synth/goal.h"

typedef struct {
    uint64_t simulations;
    uint64_t ngram_length, ngram_count;
    uint64_t population, generations;
    uint64_t horizon; /* the most actions of a run that are compared */
    double crossover_rate, mutation_rate;
    double condition_rate; /* the share of mutations that add or remove a condition */
    double elite_share;
} EvolveSettings;

/* The paper's. It states no horizon, as its plans are short. */
EvolveSettings evolve_defaults(void);

/* How many starts the teacher should know: those past the simulations serve as a check. */
size_t evolve_start_count(const EvolveSettings *settings);

typedef struct {
    const Node *root;
    NgramModel model;
    size_t simulation_count;
    const double *history; /* the best distance in the simulations, from generation 0 on */
    size_t start_count;    /* over which the next two are means */
    double distance, random_distance;
    size_t dropped_tests, dropped_actions; /* by the clean-up */
} Evolution;

/* Of the goal it reads the size limit, the seed and the progress. */
bool evolve(Arena *arena, const Teacher *teacher, const EvolveSettings *settings,
            const SynthesisGoal *goal, Evolution *evolution, GError **error);

#endif
