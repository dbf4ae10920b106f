/* Chooses how a problem is solved, and holds what both ways need. */
#include "synth/problem.h"

#include "synth/agree.h"
#include "synth/search.h"

/* The most rows that a trade-off table keeps. */
enum { SOLUTION_LIMIT = 8 };

static void solution_clear(void *pointer)
{
    Solution *solution = pointer;
    for (Draft *draft = solution->drafts; draft->count > 0; draft++)
        draft_clear(draft);
    g_free(solution->drafts);
}

GArray *solutions_new(void)
{
    GArray *solutions = g_array_new(false, false, sizeof(Solution));
    g_array_set_clear_func(solutions, solution_clear);
    return solutions;
}

void solutions_add(GArray *solutions, const Problem *problem, const Draft *drafts,
                   TradeOff trade_off)
{
    /* An empty draft marks the end. */
    Solution solution = {trade_off, g_new0(Draft, problem->part_count + 1)};
    solution.trade_off.size = problem_size(problem, drafts);
    for (size_t part = 0; part < problem->part_count; part++)
        draft_copy(&solution.drafts[part], &drafts[part]);
    g_array_append_val(solutions, solution);
}

const Solution *solutions_choice(const GArray *solutions)
{
    const Solution *solution = &g_array_index(solutions, Solution, 0);
    while (!solution->trade_off.is_chosen)
        solution++;
    return solution;
}

size_t problem_size(const Problem *problem, const Draft *drafts)
{
    size_t size = 0;
    for (size_t tree = 0; tree < problem->tree_count; tree++)
        size += problem->fixed_sizes[tree];
    for (size_t part = 0; part < problem->part_count; part++)
        size += draft_size(&drafts[part]);
    return size;
}

size_t problem_largest_tree(const Problem *problem, const Draft *drafts)
{
    g_autofree size_t *sizes = g_new0(size_t, problem->tree_count);
    for (size_t part = 0; part < problem->part_count; part++)
        sizes[problem->parts[part].tree] += draft_size(&drafts[part]);
    size_t largest = 0;
    for (size_t tree = 0; tree < problem->tree_count; tree++)
        largest = MAX(largest, sizes[tree] + problem->fixed_sizes[tree]);
    return largest;
}

size_t problem_part_size(const Problem *problem, size_t part, size_t tree_size)
{
    size_t tree = problem->parts[part].tree;
    size_t sharers = 0;
    for (size_t other = 0; other < problem->part_count; other++)
        sharers += problem->parts[other].tree == tree;
    size_t room = tree_size - MIN(tree_size, problem->fixed_sizes[tree]);
    return MAX(room / MAX(sharers, 1), 1);
}

static bool check_room(const Problem *problem, GError **error)
{
    g_autofree Draft *drafts = g_new0(Draft, problem->part_count);
    for (size_t part = 0; part < problem->part_count; part++)
        draft_tidy(&drafts[part], problem->parts[part].repertoire);
    size_t least = problem_largest_tree(problem, drafts);
    for (size_t part = 0; part < problem->part_count; part++)
        draft_clear(&drafts[part]);
    return problem->goal.max_size == 0 || least <= problem->goal.max_size ||
           error_set(error, ERROR_INPUT,
                     "--max-size %zu is too small: the hand-written part of the tree, and an "
                     "available action in every state, need %zu",
                     problem->goal.max_size, least);
}

/* Drops the rows closest in size to their neighbours, but not the chosen one nor the ends. */
static void thin(GArray *solutions)
{
    while (solutions->len > SOLUTION_LIMIT) {
        const Solution *rows = &g_array_index(solutions, Solution, 0);
        guint closest = 0;
        double least = G_MAXDOUBLE;
        for (guint i = 1; i + 1 < solutions->len; i++) {
            double gap = (double)rows[i + 1].trade_off.size / (double)rows[i - 1].trade_off.size;
            if (!rows[i].trade_off.is_chosen && gap < least) {
                least = gap;
                closest = i;
            }
        }
        g_array_remove_index(solutions, closest);
    }
}

GArray *problem_solve(const Problem *problem, GError **error)
{
    if (!check_room(problem, error))
        return NULL;
    g_autoptr(GArray) solutions =
        problem->judge != NULL ? search_by_play(problem, error) : agree_with_tables(problem);
    if (solutions == NULL)
        return NULL;
    if (progress_is_interrupted(problem->goal.progress)) {
        error_set(error, ERROR_INTERRUPTED, "interrupted");
        return NULL;
    }
    thin(solutions);
    return g_steal_pointer(&solutions);
}
