/* The synthesizer grows a tree greedily, well past the size that is wanted, since a split that wins
 * no votes may lead to some that do. Pruning and retuning bring it down. Annealing then changes its
 * shape, where the draft or the table is small enough for that to pay. */
#include "mine/ladder.h"

#include "mine/trim.h"
#include "synth/fit.h"
#include "synth/induce.h"
#include "synth/problem.h"

enum {
    LEAST_SPLITS = 255,
    ANNEALED_SIZE = 64,
    ANNEALED_ROWS = 2048, /* with no more, a draft of LEAST_SPLITS is annealed too */
    /* A tree that gets every row right with fewer votes to a split has learned them by heart. */
    RULE_VOTES = 20
};

static const double RUNG_WORK[] = {[CARE_BRIEF] = 5e5, [CARE_FULL] = 2e7};
static const double EXACT_WORK[] = {[CARE_BRIEF] = 8e6, [CARE_FULL] = 1.6e8};

static Fitting fitting_of(const Ladder *ladder, double work)
{
    return (Fitting){ladder->ballot->table, ladder->repertoire, ladder->goal,
                     work * goal_effort(ladder->goal)};
}

static void shrink(const Ladder *ladder, size_t size, Draft *draft)
{
    draft_prune(draft, ladder->ballot, ladder->repertoire, size);
    draft_retune(draft, ladder->ballot, ladder->repertoire);
    draft_prune(draft, ladder->ballot, ladder->repertoire, size);
}

void ladder_clear(Ladder *ladder)
{
    draft_clear(&ladder->greedy);
}

bool ladder_start(Ladder *ladder, size_t size, Care care, Draft *draft)
{
    const DecisionTable *table = ladder->ballot->table;
    size_t supported = MAX(2 * ladder->ballot->vote_total / RULE_VOTES, ANNEALED_SIZE);
    g_autoptr(Induction) induction =
        induction_new(table, ladder->repertoire, MIN(MAX(size, LEAST_SPLITS), supported));
    induction_draft(induction, SIZE_MAX, draft);
    bool is_exact = fit_cost(table, draft) == 0 &&
                    induction_split_count(induction) * RULE_VOTES <= ladder->ballot->vote_total;
    if (is_exact) {
        Fitting fitting = fitting_of(ladder, EXACT_WORK[care]);
        draft_copy(&ladder->greedy, draft);
        fit_exactly(&fitting, draft);
        return true;
    }
    for (size_t step = draft_size(draft) * 2 / 3; step > size; step = step * 2 / 3)
        shrink(ladder, step, draft);
    return false;
}

void ladder_descend(Ladder *ladder, size_t size, Care care, Draft *draft)
{
    if (draft_size(draft) <= size)
        return;
    shrink(ladder, size, draft);
    if (ladder->greedy.count > 0) {
        shrink(ladder, size, &ladder->greedy);
        if (ballot_accuracy(ladder->ballot, &ladder->greedy) >
            ballot_accuracy(ladder->ballot, draft))
            draft_copy(draft, &ladder->greedy);
    }
    if (size > (ladder->ballot->table->row_count <= ANNEALED_ROWS ? LEAST_SPLITS : ANNEALED_SIZE))
        return;
    Fitting fitting = fitting_of(ladder, RUNG_WORK[care]);
    fit_improve(&fitting, size, 0, draft);
    shrink(ladder, size, draft);
}
