/* Candidates in a search by play, and what the stages of that search share. */
#ifndef BTQC_SYNTH_CANDIDATE_H
#define BTQC_SYNTH_CANDIDATE_H

#include "btq_random.h"
#include "synth/problem.h"

typedef struct {
    const Problem *problem;
    BtqRandom random;
    double steps;          /* spent so far */
    uint64_t next_episode; /* races take fresh episodes, so none can be learned by heart */
    double resolution;     /* differences in the objective below this are of no interest */
    bool is_aiming;        /* the goal's aim is in force; first the best tree is found without it */
    /* A failure of the judge. Once it is set nothing more is played, and the stages run out. */
    GError *error;
    /* Of uint64_t: episodes that the best has lost. While there are any, half of a race is on them.
     */
    GArray *setbacks;
} Contest;

/* A draft for every part. Shared by count; only its record ever changes. */
typedef struct {
    /* Its record in races: its signal compared with the others', and the episodes behind that. */
    double rating, evidence;
    size_t size;         /* of all the trees */
    size_t largest_tree; /* the size of the largest */
    double bulk;         /* size and clutter */
    double folly;        /* its cost by the tables, where choosing at random would be about 1 */
    uint64_t hash;
    size_t part_count;
    Draft drafts[];
} Candidate;

/* Copies the drafts, which are tidy. */
Candidate *candidate_new(const Contest *contest, const Draft *drafts);

/* A copy of `parent` with another draft for one part. */
Candidate *candidate_with(const Contest *contest, const Candidate *parent, size_t part,
                          const Draft *draft);
Candidate *candidate_share(Candidate *candidate);
void candidate_release(void *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidate, candidate_release)

/* An array that owns a share of each candidate. */
GPtrArray *candidates_new(void);

/* Adds a share of the candidate, unless the array has its like. */
void candidates_add(GPtrArray *candidates, Candidate *candidate);

/* What is held against a candidate besides its play, in lines. */
double contest_burden(const Contest *contest, const Candidate *candidate);

bool contest_is_over(const Contest *contest);

/* After a failure the verdicts are all zero. */
void contest_play(Contest *contest, const Trial *trials, size_t count);

/* An array that owns a DecisionTable for each part: the rows that the drafts met in play. */
GPtrArray *contest_survey(Contest *contest, const Draft *drafts, double steps);

/* Running sums for a mean and its standard error. */
typedef struct {
    double count, sum, squares;
} Tally;

static inline void tally_add(Tally *tally, double value)
{
    tally->count++;
    tally->sum += value;
    tally->squares += value * value;
}

double tally_mean(const Tally *tally);
double tally_error(const Tally *tally);

#endif
