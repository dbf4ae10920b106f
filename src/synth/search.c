/* The plan of the search. Drafts fitted to the tables are the first candidates: where the table is
 * good, they are close to the answer. Where it is poor, or its trees are needlessly large, a small
 * population evolves under a rising series of size limits, since a small tree is far easier to
 * improve than a large one. Then the choice is pruned for as long as it still plays well enough.
 * All budgets are in steps of play. */
#include "synth/search.h"

#include <math.h>

#include "synth/fit.h"
#include "synth/frontier.h"
#include "synth/race.h"

#include <stdio.h>
#include <time.h>
static double P(const char *n, double d)
{
    const char *v = getenv(n);
    return v ? atof(v) : d;
}
#define TRACE(search, what)                                                                        \
    if (getenv("TRACE"))                                                                           \
    fprintf(stderr, "%-10s cpu %.2f steps %.1fM/%.0fM best %zu choice %zu res %g\n", what,         \
            clock() / 1e6, (search)->contest.steps / 1e6, (search)->budget / 1e6,                  \
            frontier_best((search)->frontier)->size, frontier_choice((search)->frontier)->size,    \
            (search)->contest.resolution)

enum { PARENTS = 6, CHILDREN = 54, PRUNING_LIMIT = 72, SEED_SIZE_LIMIT = 400 };

/* The budget is enough for BUDGET_EPISODES episodes, held between two numbers of steps. */
static const double BUDGET_EPISODES = 12000;
static const double LEAST_BUDGET = 4e7;
static const double MOST_BUDGET = 5e8;

static const double LADDER_WORK = 4e6;
static const double REFINING_WORK = 2e7;

typedef struct {
    Contest contest;
    const Problem *problem;
    Frontier *frontier;
    Breeder *breeder;
    double budget;
    double effort;
    GPtrArray *population; /* of the latest run */
} Search;

static void show(const Search *search, const char *doing)
{
    g_autofree char *line = g_strdup_printf("synthesizing: %s; size %zu so far", doing,
                                            frontier_choice(search->frontier)->size);
    progress_show(search->problem->goal.progress, line);
    TRACE(search, doing);
}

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
    int32_t action_count = MIN(problem->parts[0].table->interface->action_count, 8);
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
        GArray *ladder = fit_ladder(&fitting, limit > 0 ? limit : SEED_SIZE_LIMIT);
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

static void seed(Search *search)
{
    const Problem *problem = search->problem;
    for (size_t start = 0; start < problem->start_count; start++)
        offer_drafts(search, problem->starts + start * problem->part_count);
    seed_from_tables(search);
    seed_with_actions(search);
    show(search, "ladder");
    /* Worth the work only if the most faithful trees have proved among the best. */
    size_t limit = problem->goal.max_size;
    g_autoptr(Candidate) rough = seed_exactly(search, 0);
    show(search, "rough");
    bool is_reachable =
        limit == 0 ? rough->largest_tree <= SEED_SIZE_LIMIT : rough->largest_tree <= 4 * limit;
    if (is_reachable && !frontier_outclasses(search->frontier, rough) &&
        (limit > 0 || 4 * frontier_choice(search->frontier)->size > rough->size))
        candidate_release(seed_exactly(search, REFINING_WORK));
    show(search, "exact");
    Candidate *choice = frontier_choice(search->frontier);
    if (fit_cost(problem->parts[0].table, &choice->drafts[0]) > 0)
        refine(search, choice, limit > 0, REFINING_WORK / 3);
}

static void offer_leaders(Search *search, size_t count)
{
    for (guint i = 0; i < MIN(count, search->population->len); i++)
        frontier_offer(search->frontier, search->population->pdata[i]);
}

/* Breeds and races until `patience` steps bring no clear gain, or the end. Gives the error with
 * which the leaders were told apart. */
static double evolve(Search *search, Bounds bounds, uint32_t episodes, double patience, double end)
{
    Contest *contest = &search->contest;
    double last_gain = contest->steps;
    double error = 0;
    double watched = -INFINITY;
    double survey_steps = fmax(search->problem->judge->episode_steps * 2, 20000);
    for (int idle = 0; contest->steps < end && !contest_is_over(contest); idle++) {
        if (idle >= 3 && contest->steps - last_gain > patience)
            break;
        if (contest->steps - watched > 25 * survey_steps) {
            breeder_watch(search->breeder, search->population->pdata[0], survey_steps);
            watched = contest->steps;
        }
        size_t parent_count = search->population->len;
        breeder_add_children(search->breeder, search->population, CHILDREN, bounds);
        RaceResult result = race(contest, search->population, parent_count, PARENTS, episodes);
        error = idle == 0 ? result.error : (error + result.error) / 2;
        if (result.is_upset) {
            last_gain = contest->steps;
            idle = -1;
        }
    }
    return error;
}

/* One run within the bounds, from the population as it stands. Races are short while gains are
 * large, and grow until they can tell apart what matters. */
static void run(Search *search, Bounds bounds, double share, bool uses_frontier)
{
    Contest *contest = &search->contest;
    double steps = share * search->budget;
    double end = contest->steps + steps;
    double race_episodes = 250;
    for (uint32_t episodes = 1; contest->steps < end && !contest_is_over(contest); episodes *= 3) {
        if (uses_frontier)
            frontier_add_best(search->frontier, bounds, episodes == 1 ? PARENTS : 2,
                              search->population);
        if (search->population->len == 0)
            return;
        double error = evolve(search, bounds, episodes, steps / P("PATIENCE", 8), end);
        offer_leaders(search, 2);
        if (getenv("TRACE"))
            fprintf(stderr, "   cap %zu n %u steps %.1fM err %g size %zu\n", bounds.size, episodes,
                    contest->steps / 1e6, error, ((Candidate *)search->population->pdata[0])->size);
        double next_race = 3.0 * episodes * race_episodes * search->problem->judge->episode_steps;
        if ((error < contest->resolution / 2 && episodes > 1) || next_race > end - contest->steps ||
            episodes > 2000)
            break;
    }
}

static Bounds bounds_of(const Search *search, size_t size, size_t largest_tree)
{
    size_t limit = search->problem->goal.max_size;
    return (Bounds){size, limit > 0 ? MIN(limit, largest_tree) : largest_tree};
}

/* Bounds that give each part about `part_size`. */
static Bounds bounds_by_part(const Search *search, size_t part_size)
{
    const Problem *problem = search->problem;
    size_t fixed = 0;
    size_t largest = 0;
    for (size_t tree = 0; tree < problem->tree_count; tree++) {
        size_t own = problem->fixed_sizes[tree];
        fixed += own;
        for (size_t part = 0; part < problem->part_count; part++)
            own += problem->parts[part].tree == tree ? part_size : 0;
        largest = MAX(largest, own);
    }
    return bounds_of(search, fixed + problem->part_count * part_size, largest);
}

/* From the smallest trees up, without the frontier's help, so that it may find another way. */
static void grow_afresh(Search *search, double share)
{
    static const size_t PART_SIZES[] = {5, 9, 15};
    g_ptr_array_set_size(search->population, 0);
    frontier_add_best(search->frontier, bounds_by_part(search, 3), PARENTS, search->population);
    for (size_t i = 0; i < G_N_ELEMENTS(PART_SIZES); i++) {
        run(search, bounds_by_part(search, PART_SIZES[i]), share / 3, false);
        show(search, "afresh");
    }
}

static void grow(Search *search)
{
    static const size_t PART_SIZES[] = {5, 9, 15};
    static const double SHARES[] = {0.06, 0.14, 0.2};
    for (size_t i = 0; i < G_N_ELEMENTS(PART_SIZES); i++) {
        if (frontier_is_unbeaten(search->frontier))
            return;
        run(search, bounds_by_part(search, PART_SIZES[i]), SHARES[i], true);
        show(search, "growing");
    }
    const Candidate *best = frontier_best(search->frontier);
    Bounds roomy = bounds_by_part(search, 15);
    if (best->size + 2 > roomy.size)
        roomy = bounds_of(search, best->size + 6, best->largest_tree + 6);
    run(search, roomy, 0.15, true);
    show(search, "improving");
}

static void polish(Search *search, Candidate *candidate)
{
    g_autoptr(Candidate) polished =
        breeder_polish(search->breeder, candidate, search->budget / 100);
    frontier_offer(search->frontier, polished);
}

/* Takes the best line out of the choice, again and again. Where that costs too much, a run at the
 * smaller size tries to win it back. */
static void shrink(Search *search, double share)
{
    Contest *contest = &search->contest;
    double end = contest->steps + share * search->budget;
    polish(search, frontier_choice(search->frontier));
    g_autoptr(Candidate) current = candidate_share(frontier_choice(search->frontier));
    while (contest->steps < end && !contest_is_over(contest)) {
        g_ptr_array_unref(search->population);
        search->population = breeder_prunings(search->breeder, current, PRUNING_LIMIT);
        if (search->population->len == 0)
            break;
        double race_steps = share * search->budget / 12 / (3.0 * search->population->len + 60);
        race(contest, search->population, 0, PARENTS,
             (uint32_t)CLAMP(race_steps / search->problem->judge->episode_steps, 1, 256));
        offer_leaders(search, 2);
        if (frontier_outclasses(search->frontier, search->population->pdata[0]))
            run(search, bounds_of(search, current->size - 1, current->largest_tree), share / 3,
                true);
        show(search, "pruning");
        Candidate *next = search->population->pdata[0];
        if (frontier_choice(search->frontier)->size < current->size)
            next = frontier_choice(search->frontier);
        else if (frontier_outclasses(search->frontier, next))
            break;
        candidate_release(current);
        current = candidate_share(next);
    }
}

static void find_best(Search *search)
{
    seed(search);
    show(search, "seeded");
    grow(search);
    if (search->problem->goal.max_size > 0)
        for (int i = 0; i < P("AFRESH", 3); i++)
            grow_afresh(search, 0.2);
    frontier_settle(search->frontier, search->budget * 0.08);
    show(search, "settled");
}

static void find_aim(Search *search)
{
    search->contest.is_aiming = true;
    g_autoptr(GPtrArray) known = candidates_new();
    frontier_add_best(search->frontier, (Bounds){SIZE_MAX, SIZE_MAX}, PARENTS, known);
    for (guint i = 0; i < known->len; i++)
        frontier_offer(search->frontier, known->pdata[i]);
    g_ptr_array_set_size(search->population, 0);
    grow(search);
    frontier_settle(search->frontier, search->budget * 0.1);
}

GArray *search_by_play(const Problem *problem, GError **error)
{
    const SynthesisGoal *goal = &problem->goal;
    double episode_steps = problem->judge->episode_steps;
    Search search = {
        .contest = {problem, btq_random_start(goal->seed, BTQ_STREAM_SEARCH, 1), 0,
                    FIRST_RACE_EPISODE, 0, false, NULL},
        .problem = problem,
        .effort = goal_effort(goal) * (goal->max_size > 0 ? 4 : 1),
        .population = candidates_new(),
    };
    search.budget = fmax(LEAST_BUDGET * search.effort,
                         fmin(BUDGET_EPISODES * episode_steps, MOST_BUDGET) * goal_effort(goal));
    search.frontier = frontier_new(&search.contest,
                                   (uint32_t)CLAMP(search.budget / 250 / episode_steps, 16, 8192));
    search.breeder = breeder_new(&search.contest);

    find_best(&search);
    if (goal->has_aim)
        find_aim(&search);
    shrink(&search, 0.15);
    polish(&search, frontier_choice(search.frontier));
    frontier_settle(search.frontier, search.budget * 0.2);
    show(&search, "done");
    g_autoptr(GArray) solutions = frontier_solutions(search.frontier);

    g_ptr_array_unref(search.population);
    breeder_free(search.breeder);
    frontier_free(search.frontier);
    if (search.contest.error == NULL)
        return g_steal_pointer(&solutions);
    g_propagate_error(error, search.contest.error);
    return NULL;
}
