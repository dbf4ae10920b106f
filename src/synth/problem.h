/* What the synthesizer is given: decision tables, and perhaps a judge that scores drafts by playing
 * them. It knows nothing of where either comes from. */
#ifndef BTQC_SYNTH_PROBLEM_H
#define BTQC_SYNTH_PROBLEM_H

#include "base/error.h"
#include "policy/decision_table.h"
#include "synth/draft.h"
#include "synth/goal.h"

/* One draft to be found: a whole tree, or a hole in a hand-written one. */
typedef struct {
    const Repertoire *repertoire;
    const DecisionTable *table; /* weighted by how often a good player meets each row */
    size_t tree;                /* the tree that it is in, counting from 0 */
} Part;

/* One episode. */
typedef struct {
    double objective;
    /* In the objective's units, and rising with it; but it also tells a near miss from a rout. */
    double signal;
    /* Where the objective is a rate of wins: how much was achieved, whatever the rival did. */
    double drive;
    uint64_t trace; /* equal for episodes that went alike; 0 if the judge cannot tell */
} Verdict;

/* Some episodes for one set of drafts. An episode's number fixes its chance. */
typedef struct {
    const Draft *drafts; /* one per part */
    uint64_t first_episode;
    uint32_t episode_count;
    int32_t shortening; /* episodes are cut to this fraction, 1 / N, of their usual length */
    Verdict *verdicts;  /* one per episode, filled in */
} Trial;

typedef struct {
    /* Plays the trials, and adds their cost to `steps`. */
    bool (*play)(void *user, const Trial *trials, size_t count, double *steps, GError **error);
    /* Plays about `wanted` steps, and adds to each part's table in `met` the rows in which it had
     * to decide, with their costs. */
    bool (*survey)(void *user, const Draft *drafts, double wanted, DecisionTable *const *met,
                   GError **error);
    void *user;
    double episode_steps; /* about what an episode costs */
    bool can_shorten;     /* the start of an episode says much about the whole */
    bool is_rate;         /* the objective is 0 or 1 */
} Judge;

typedef struct {
    const Part *parts;
    size_t part_count;
    /* By tree: the size of what is hand-written. `max_size` bounds that with the tree's parts. */
    const size_t *fixed_sizes;
    size_t tree_count;
    const Judge *judge; /* null: drafts are judged by their agreement with the tables */
    /* Further drafts to start from: `start_count` sets, each of one per part. */
    const Draft *starts;
    size_t start_count;
    SynthesisGoal goal;
} Problem;

typedef struct {
    TradeOff trade_off;
    Draft *drafts; /* one per part */
} Solution;

/* An array of Solution by rising size, which owns them; exactly one is chosen. */
GArray *problem_solve(const Problem *problem, GError **error);

const Solution *solutions_choice(const GArray *solutions);

/* For those who solve problems. */
GArray *solutions_new(void);
void solutions_add(GArray *solutions, const Problem *problem, const Draft *drafts,
                   TradeOff trade_off);

/* The size of all the trees together, and of the largest. */
size_t problem_size(const Problem *problem, const Draft *drafts);
size_t problem_largest_tree(const Problem *problem, const Draft *drafts);

/* The size that a part may have if its tree's parts share `tree_size` evenly; at least 1. */
size_t problem_part_size(const Problem *problem, size_t part, size_t tree_size);

static inline double goal_effort(const SynthesisGoal *goal)
{
    return goal->effort > 0 ? goal->effort : 1;
}

#endif
