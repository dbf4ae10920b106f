/* Candidates that come from fitting tables. Where a table is good, they are close to the answer. */
#include <math.h>

#include "synth/fit.h"
#include "synth/stages.h"

enum { IMITATED_SIZE = 12, USUAL_EXACT_SIZE = 200, SINGLE_ACTION_LIMIT = 8 };

static const double LADDER_WORK = 4e6;
static const double REFINING_WORK = 2e7;

static void offer_drafts(Search *search, const Draft *drafts)
{
    g_autoptr(Candidate) candidate = candidate_new(&search->contest, drafts);
    frontier_offer(search->frontier, candidate);
}

static Fitting fitting_of(const Search *search, size_t part, double work)
{
    const Problem *problem = search->problem;
    return (Fitting){problem->parts[part].table, problem->parts[part].repertoire, &problem->goal,
                     work * search->effort / (double)problem->part_count};
}

static size_t part_limit(const Search *search, size_t part)
{
    size_t limit = search->problem->goal.max_size;
    return limit > 0 ? problem_part_size(search->problem, part, limit) : 0;
}

/* Trees that only ever take one action: always within the limit, and a start free of bias. */
static void seed_with_actions(Search *search)
{
    const Problem *problem = search->problem;
    g_autofree Draft *drafts = g_new0(Draft, problem->part_count);
    int32_t action_count =
        MIN(problem->parts[0].table->interface->action_count, SINGLE_ACTION_LIMIT);
    for (int32_t action = NO_ACTION; action < action_count; action++) {
        for (size_t part = 0; part < problem->part_count; part++) {
            const Repertoire *repertoire = problem->parts[part].repertoire;
            if (action != NO_ACTION)
                draft_insert(&drafts[part], 0,
                             line_of_action(action % repertoire->interface->action_count, 0));
            draft_tidy(&drafts[part], repertoire);
        }
        offer_drafts(search, drafts);
        for (size_t part = 0; part < problem->part_count; part++)
            draft_clear(&drafts[part]);
    }
}

static void seed_from_tables(Search *search)
{
    const Problem *problem = search->problem;
    g_autoptr(GPtrArray) ladders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    guint height = 0;
    for (size_t part = 0; part < problem->part_count; part++) {
        Fitting fitting = fitting_of(search, part, LADDER_WORK);
        size_t limit = part_limit(search, part);
        GArray *ladder = fit_ladder(&fitting, limit > 0 ? limit : EVOLVING_SIZE_LIMIT);
        g_ptr_array_add(ladders, ladder);
        height = MAX(height, ladder->len);
    }
    g_autofree Draft *rungs = g_new(Draft, problem->part_count);
    for (guint level = height; level-- > 0;) {
        for (size_t part = 0; part < problem->part_count; part++) {
            const GArray *ladder = ladders->pdata[part];
            rungs[part] = g_array_index(ladder, Draft, MIN(level, ladder->len - 1));
        }
        offer_drafts(search, rungs);
    }
}

/* Offers drafts that agree with the tables in every row, however large, and gives them. */
static Candidate *seed_exactly(Search *search, double work)
{
    const Problem *problem = search->problem;
    g_autofree Draft *drafts = g_new0(Draft, problem->part_count);
    for (size_t part = 0; part < problem->part_count; part++) {
        Fitting fitting = fitting_of(search, part, work);
        fit_exactly(&fitting, &drafts[part]);
    }
    Candidate *exact = candidate_new(&search->contest, drafts);
    frontier_offer(search->frontier, exact);
    for (size_t part = 0; part < problem->part_count; part++)
        draft_clear(&drafts[part]);
    return exact;
}

/* Anneals a candidate against the tables: to be smaller at the same cost, or cheaper within the
 * goal's limit. */
static void refine(Search *search, Candidate *start, bool fills_limit, double work)
{
    Candidate *refined = candidate_share(start);
    for (size_t part = 0; part < start->part_count; part++) {
        Fitting fitting = fitting_of(search, part, work);
        g_auto(Draft) draft = {0};
        draft_copy(&draft, &start->drafts[part]);
        if (fills_limit)
            fit_improve(&fitting, part_limit(search, part), 0, &draft);
        else
            fit_improve(&fitting, 0, fit_cost(fitting.table, &draft), &draft);
        g_autoptr(Candidate) before = refined;
        refined = candidate_with(&search->contest, before, part, &draft);
    }
    frontier_offer(search->frontier, refined);
    candidate_release(refined);
}

/* A close fit is dear, and worth making only if a rough one has proved to be among the best. */
static bool deserves_exact_fit(const Search *search, const Candidate *rough)
{
    size_t limit = search->problem->goal.max_size;
    if (frontier_is_winless(search->frontier) || frontier_outclasses(search->frontier, rough))
        return false;
    return limit > 0 ? rough->largest_tree <= 4 * limit
                     : rough->size < 4 * frontier_choice(search->frontier)->size;
}

void search_seed(Search *search)
{
    const Problem *problem = search->problem;
    for (size_t start = 0; start < problem->start_count; start++)
        offer_drafts(search, problem->starts + start * problem->part_count);
    seed_from_tables(search);
    seed_with_actions(search);
    g_autoptr(Candidate) rough = seed_exactly(search, 0);
    double scale = CLAMP((double)rough->size / USUAL_EXACT_SIZE, 1, 8);
    if (deserves_exact_fit(search, rough))
        candidate_release(seed_exactly(search, REFINING_WORK * scale));
    Candidate *choice = frontier_choice(search->frontier);
    if (choice->largest_tree <= EVOLVING_SIZE_LIMIT &&
        fit_cost(problem->parts[0].table, &choice->drafts[0]) > 0)
        refine(search, choice, problem->goal.max_size > 0, REFINING_WORK / 3);
}

/* Makes what the draft does in each row a best action, since play has proved it. */
static void endorse(DecisionTable *table, const Draft *draft)
{
    for (size_t row = 0; row < table->row_count; row++) {
        float *costs = decision_table_costs(table, row);
        int32_t line = draft_decide(draft, decision_table_buckets(table, row), costs);
        if (line == NO_LINE)
            continue;
        float own = costs[draft->lines[line].action];
        float doubt = decision_table_worst_cost(table, row) / 16;
        /* What the table prefers may be no better, if the table is poor. */
        for (int32_t action = 0; action < table->interface->action_count && own > 0; action++)
            costs[action] = costs[action] == own ? 0 : fmaxf(costs[action] - own, doubt);
    }
}

void search_imitate(Search *search)
{
    g_autoptr(Candidate) model = candidate_share(frontier_choice(search->frontier));
    if (model->size < IMITATED_SIZE * model->part_count ||
        model->largest_tree > EVOLVING_SIZE_LIMIT)
        return;
    g_autoptr(GPtrArray) met = contest_survey(&search->contest, model->drafts, search->budget / 40);
    for (size_t part = 0; part < model->part_count; part++) {
        Fitting fitting = fitting_of(search, part, LADDER_WORK);
        fitting.table = met->pdata[part];
        endorse(met->pdata[part], &model->drafts[part]);
        g_autoptr(GArray) drafts = fit_ladder(&fitting, draft_size(&model->drafts[part]));
        Draft exact = {0};
        draft_copy(&exact, &model->drafts[part]);
        fitting.work *= 2;
        fit_improve(&fitting, 0, 0, &exact);
        g_array_append_val(drafts, exact);
        g_autoptr(Candidate) base = candidate_share(frontier_choice(search->frontier));
        for (guint i = 0; i < drafts->len; i++) {
            g_autoptr(Candidate) copy =
                candidate_with(&search->contest, base, part, &g_array_index(drafts, Draft, i));
            frontier_offer(search->frontier, copy);
        }
    }
}
