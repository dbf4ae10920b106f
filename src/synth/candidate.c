/* Making candidates, and playing them through the judge. */
#include "synth/candidate.h"

#include <math.h>

/* What a tree as foolish as chance is charged when aiming, in lines. */
static const double FOLLY_LINES = 8;

/* An observed step costs this many plain ones. */
static const double SURVEY_STEP_COST = 4;

enum { FOLLY_ROW_LIMIT = 256 };

static double folly_of(const Part *part, const Draft *draft)
{
    const DecisionTable *table = part->table;
    double cost = 0;
    double chance_cost = 0;
    for (size_t row = 0; row < table->row_count; row += 1 + table->row_count / FOLLY_ROW_LIMIT) {
        const float *costs = decision_table_costs(table, row);
        double worst = decision_table_worst_cost(table, row);
        int32_t line = draft_decide(draft, decision_table_buckets(table, row), costs);
        cost += table->weights[row] * (line == NO_LINE ? worst : costs[draft->lines[line].action]);
        chance_cost += table->weights[row] * worst / 2;
    }
    return chance_cost > 0 ? cost / chance_cost : 0;
}

Candidate *candidate_new(const Contest *contest, const Draft *drafts)
{
    const Problem *problem = contest->problem;
    Candidate *candidate = g_rc_box_alloc0(sizeof(Candidate) + problem->part_count * sizeof(Draft));
    candidate->part_count = problem->part_count;
    candidate->size = problem_size(problem, drafts);
    candidate->largest_tree = problem_largest_tree(problem, drafts);
    candidate->bulk = (double)candidate->size;
    for (size_t i = 0; i < problem->part_count; i++) {
        const Part *part = &problem->parts[i];
        draft_copy(&candidate->drafts[i], &drafts[i]);
        candidate->bulk += draft_clutter(&drafts[i], part->repertoire->interface);
        candidate->hash = btq_mix(candidate->hash + draft_hash(&drafts[i]));
        if (problem->goal.has_aim)
            candidate->folly += folly_of(part, &drafts[i]);
    }
    return candidate;
}

Candidate *candidate_with(const Contest *contest, const Candidate *parent, size_t part,
                          const Draft *draft)
{
    g_autofree Draft *drafts = g_new(Draft, parent->part_count);
    memcpy(drafts, parent->drafts, parent->part_count * sizeof(Draft));
    drafts[part] = *draft;
    return candidate_new(contest, drafts);
}

Candidate *candidate_share(Candidate *candidate)
{
    return g_rc_box_acquire(candidate);
}

static void candidate_clear(void *pointer)
{
    Candidate *candidate = pointer;
    for (size_t part = 0; part < candidate->part_count; part++)
        draft_clear(&candidate->drafts[part]);
}

void candidate_release(void *candidate)
{
    g_rc_box_release_full(candidate, candidate_clear);
}

GPtrArray *candidates_new(void)
{
    return g_ptr_array_new_with_free_func(candidate_release);
}

void candidates_add(GPtrArray *candidates, Candidate *candidate)
{
    for (guint i = 0; i < candidates->len; i++) {
        if (((const Candidate *)candidates->pdata[i])->hash == candidate->hash)
            return;
    }
    g_ptr_array_add(candidates, candidate_share(candidate));
}

double contest_burden(const Contest *contest, const Candidate *candidate)
{
    return candidate->bulk + (contest->is_aiming ? FOLLY_LINES * candidate->folly : 0);
}

bool contest_is_over(const Contest *contest)
{
    return contest->error != NULL || progress_is_interrupted(contest->problem->goal.progress);
}

void contest_play(Contest *contest, const Trial *trials, size_t count)
{
    const Judge *judge = contest->problem->judge;
    if (!contest_is_over(contest) &&
        judge->play(judge->user, trials, count, &contest->steps, &contest->error))
        return;
    for (size_t i = 0; i < count; i++)
        memset(trials[i].verdicts, 0, trials[i].episode_count * sizeof(Verdict));
}

GPtrArray *contest_survey(Contest *contest, const Draft *drafts, double steps)
{
    const Problem *problem = contest->problem;
    GPtrArray *met = g_ptr_array_new_with_free_func((GDestroyNotify)decision_table_free);
    for (size_t part = 0; part < problem->part_count; part++)
        g_ptr_array_add(met, decision_table_new(problem->parts[part].table->interface));
    contest->steps += fmax(steps, problem->judge->episode_steps * SURVEY_STEP_COST / 2);
    if (!contest_is_over(contest))
        problem->judge->survey(problem->judge->user, drafts, steps / SURVEY_STEP_COST,
                               (DecisionTable *const *)met->pdata, &contest->error);
    return met;
}

double tally_mean(const Tally *tally)
{
    return tally->count > 0 ? tally->sum / tally->count : 0;
}

double tally_error(const Tally *tally)
{
    if (tally->count < 2)
        return 0;
    double spread = fmax(tally->squares - tally->sum * tally->sum / tally->count, 0);
    return sqrt(spread / (tally->count - 1) / tally->count);
}
