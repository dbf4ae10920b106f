/* Parts do not affect each other here, so each is fitted alone. A solution is one rung from each
 * part's ladder, or the drafts that were fitted to the goal. */
#include "synth/agree.h"

#include <math.h>

#include "synth/fit.h"

enum { LADDER_SIZE_LIMIT = 255 };

static const double EXACT_WORK = 1.6e8;
static const double LADDER_WORK = 1.5e7;

static double total_weight(const DecisionTable *table)
{
    double weight = 0;
    for (size_t row = 0; row < table->row_count; row++)
        weight += table->weights[row];
    return weight;
}

/* A copy in which every mistake costs 1, so that a draft's cost is the weight that disagrees. */
static DecisionTable *table_of_mistakes(const DecisionTable *table)
{
    DecisionTable *copy = decision_table_copy(table);
    for (size_t i = 0; i < copy->row_count * (size_t)table->interface->action_count; i++)
        copy->costs[i] = isinf(copy->costs[i]) ? INFINITY : (float)(copy->costs[i] > 0);
    return copy;
}

/* The smallest rung that is within the allowance, or else `draft` as it is. */
static void start_within(const DecisionTable *mistakes, const GArray *ladder, double allowance,
                         Draft *draft)
{
    for (guint i = 0; i < ladder->len; i++) {
        const Draft *rung = &g_array_index(ladder, Draft, i);
        if (draft_size(rung) < draft_size(draft) && fit_cost(mistakes, rung) <= allowance)
            draft_copy(draft, rung);
    }
}

/* Fits `draft` to the goal, and gives the part's ladder. */
static GArray *fit_part(const Problem *problem, size_t number, const DecisionTable *mistakes,
                        Draft *draft)
{
    const Part *part = &problem->parts[number];
    const SynthesisGoal *goal = &problem->goal;
    double share = goal_effort(goal) / sqrt((double)problem->part_count);
    Fitting fitting = {part->table, part->repertoire, goal, EXACT_WORK * share};
    size_t limit = goal->max_size > 0 ? problem_part_size(problem, number, goal->max_size) : 0;
    fit_exactly(&fitting, draft);
    bool is_too_large = limit > 0 && draft_size(draft) > limit;

    fitting.work = LADDER_WORK * share;
    GArray *ladder =
        fit_ladder(&fitting, is_too_large ? limit : MIN(draft_size(draft), LADDER_SIZE_LIMIT));
    fitting.work = EXACT_WORK * share;
    if (is_too_large) {
        draft_copy(draft, &g_array_index(ladder, Draft, ladder->len - 1));
        fit_improve(&fitting, limit, 0, draft);
    }
    if (goal->has_tolerance && goal->tolerance > 0) {
        double allowance = fit_cost(mistakes, draft) + goal->tolerance * total_weight(mistakes);
        start_within(mistakes, ladder, allowance, draft);
        fitting.table = mistakes;
        fit_improve(&fitting, limit, allowance, draft);
    }
    return ladder;
}

static double agreement(const Problem *problem, const GPtrArray *mistakes, const Draft *drafts)
{
    double wrong = 0;
    double weight = 0;
    for (size_t part = 0; part < problem->part_count; part++) {
        wrong += fit_cost(mistakes->pdata[part], &drafts[part]);
        weight += total_weight(mistakes->pdata[part]);
    }
    return weight > 0 ? 1 - wrong / weight : 1;
}

GArray *agree_with_tables(const Problem *problem)
{
    g_autoptr(GPtrArray) mistakes =
        g_ptr_array_new_with_free_func((GDestroyNotify)decision_table_free);
    g_autoptr(GPtrArray) ladders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree Draft *chosen = g_new0(Draft, problem->part_count);
    guint height = 0;
    for (size_t part = 0; part < problem->part_count; part++) {
        progress_show(problem->goal.progress, "fitting a tree to the table");
        g_ptr_array_add(mistakes, table_of_mistakes(problem->parts[part].table));
        GArray *ladder = fit_part(problem, part, mistakes->pdata[part], &chosen[part]);
        g_ptr_array_add(ladders, ladder);
        height = MAX(height, ladder->len);
    }

    GArray *solutions = solutions_new();
    TradeOff goal = {problem_size(problem, chosen), agreement(problem, mistakes, chosen), 0, true};
    TradeOff last = {.objective = -1};
    g_autofree Draft *rungs = g_new(Draft, problem->part_count);
    for (guint level = 0; level < height; level++) {
        for (size_t part = 0; part < problem->part_count; part++) {
            const GArray *ladder = ladders->pdata[part];
            rungs[part] = g_array_index(ladder, Draft, MIN(level, ladder->len - 1));
        }
        TradeOff rung = {problem_size(problem, rungs), agreement(problem, mistakes, rungs), 0,
                         false};
        if (rung.size > last.size && rung.objective > last.objective && rung.size < goal.size) {
            solutions_add(solutions, problem, rungs, rung);
            last = rung;
        }
    }
    solutions_add(solutions, problem, chosen, goal);
    for (size_t part = 0; part < problem->part_count; part++)
        draft_clear(&chosen[part]);
    return solutions;
}
