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

enum {
    PARENTS = 6,
    CHILDREN = 54,
    SCOUT_LIMIT = 24,
    IMITATED_SIZE = 12,
    SHRINKING_ROUNDS = 4,
    GROWING_ROUNDS = 4,
    PRUNING_LIMIT = 72,
    SEED_SIZE_LIMIT = 400
};

/* The budget is enough for BUDGET_EPISODES episodes, held between two numbers of steps. */
static const double BUDGET_EPISODES = 12000;
static const double LEAST_BUDGET = 4e7;
static const double FRUITFUL_BUDGET = 1e8;
static const double MOST_BUDGET = 5e8;

/* Less play than this would cost less than making the candidate. */
static const double FIRST_HEAT_STEPS = 400;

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
    if (is_reachable && !frontier_is_winless(search->frontier) &&
        !frontier_outclasses(search->frontier, rough) &&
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
        breeder_add_children(search->breeder, search->population,
                             search->problem->judge->can_shorten ? 2 * CHILDREN : CHILDREN, bounds);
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
    uint32_t first = (uint32_t)ceil(FIRST_HEAT_STEPS / search->problem->judge->episode_steps);
    for (uint32_t episodes = first; contest->steps < end && !contest_is_over(contest);
         episodes *= 3) {
        if (uses_frontier)
            frontier_add_best(search->frontier, bounds, episodes == first ? PARENTS : 2,
                              search->population);
        if (search->population->len == 0)
            return;
        double error = evolve(search, bounds, episodes, steps / P("PATIENCE", 4), end);
        offer_leaders(search, 2);
        if (getenv("TRACE"))
            fprintf(stderr, "   cap %zu n %u steps %.1fM err %g size %zu\n", bounds.size, episodes,
                    contest->steps / 1e6, error, ((Candidate *)search->population->pdata[0])->size);
        if (getenv("TRACE"))
            frontier_debug(search->frontier, search->population->pdata[0]);
        double next_race = 3.0 * episodes * race_episodes * search->problem->judge->episode_steps;
        if ((error < contest->resolution / 2 && episodes > first) ||
            next_race > end - contest->steps || episodes > 10000)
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

/* A start from which a run may find another way than the best so far: a tree of one action, or for
 * a team the best with one member's tree thrown away. */
static void start_afresh(Search *search, Bounds bounds, size_t turn)
{
    const Problem *problem = search->problem;
    g_ptr_array_set_size(search->population, 0);
    const Candidate *best = frontier_best(search->frontier);
    size_t part = turn % problem->part_count;
    const Repertoire *repertoire = problem->parts[part].repertoire;
    for (int32_t action = 0;
         problem->part_count > 1 && action < repertoire->interface->action_count; action++) {
        g_auto(Draft) draft = {0};
        draft_insert(&draft, 0, line_of_action(action, 0));
        draft_tidy(&draft, repertoire);
        g_autoptr(Candidate) start = candidate_with(&search->contest, best, part, &draft);
        if (bounds_admit(bounds, start))
            candidates_add(search->population, start);
    }
    if (search->population->len == 0)
        frontier_add_best(search->frontier, bounds_by_part(search, 1 + turn % 3), PARENTS,
                          search->population);
}

/* Short runs under small limits. The first few start from the best known. If they beat the tables,
 * or size is short, the search is worth more, and further runs start afresh. */
static void scout(Search *search)
{
    static const size_t PART_SIZES[] = {5, 9, 15};
    enum { SIZE_COUNT = G_N_ELEMENTS(PART_SIZES) };
    Contest *contest = &search->contest;
    double start = contest->steps;
    g_autoptr(Candidate) seeded = candidate_share(frontier_best(search->frontier));
    for (size_t turn = 0;
         turn < SCOUT_LIMIT && contest->steps < start + P("SCOUT", 0.5) * search->budget; turn++) {
        bool is_afresh = turn >= SIZE_COUNT;
        if (turn == SIZE_COUNT && !contest->is_aiming &&
            frontier_outclasses(search->frontier, seeded))
            search->budget =
                fmax(search->budget, FRUITFUL_BUDGET * goal_effort(&search->problem->goal));
        else if (turn == SIZE_COUNT && search->problem->goal.max_size == 0 &&
                 !frontier_is_winless(search->frontier))
            return;
        if (frontier_is_unbeaten(search->frontier))
            return;
        Bounds bounds = bounds_by_part(search, PART_SIZES[is_afresh ? 1 + turn / 2 % 2 : turn]);
        if (is_afresh)
            start_afresh(search, bounds, turn);
        run(search, bounds, P("RUN", 0.06), !is_afresh);
        show(search, "trying small trees");
    }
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

/* Fits drafts afresh to what the choice does in the states that it meets. Those are fewer than the
 * table's, and a fit finds savings that take too many changes for play to stumble on. */
static void imitate(Search *search)
{
    g_autoptr(Candidate) model = candidate_share(frontier_choice(search->frontier));
    if (model->size < IMITATED_SIZE * model->part_count || model->largest_tree > SEED_SIZE_LIMIT)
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
    show(search, "refitting");
}

static void polish(Search *search, Candidate *candidate)
{
    g_autoptr(Candidate) polished =
        breeder_polish(search->breeder, candidate, search->budget / 100);
    frontier_offer(search->frontier, polished);
}

/* Takes the best line out of the choice, again and again. Where that costs too much, a run at the
 * smaller size tries to win it back. Gives whether it ran out of steps while still gaining. */
static bool shrink(Search *search, double share)
{
    Contest *contest = &search->contest;
    double end = contest->steps + share * search->budget;
    polish(search, frontier_choice(search->frontier));
    g_autoptr(Candidate) current = candidate_share(frontier_choice(search->frontier));
    size_t first_size = current->size;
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
    return contest->steps >= end && frontier_choice(search->frontier)->size < first_size;
}

/* Runs from the best with room to grow, for as long as they clearly gain. */
static void grow(Search *search)
{
    scout(search);
    for (int round = 0; round < GROWING_ROUNDS && !frontier_is_unbeaten(search->frontier);
         round++) {
        g_autoptr(Candidate) best = candidate_share(frontier_best(search->frontier));
        Bounds roomy = bounds_by_part(search, 15);
        if (best->size + 2 > roomy.size)
            roomy = bounds_of(search, best->size + 8, best->largest_tree + 8);
        g_ptr_array_set_size(search->population, 0);
        run(search, roomy, 0.22, true);
        show(search, "improving the best");
        if (!frontier_outclasses(search->frontier, best) ||
            search->contest.steps > 2 * search->budget)
            break;
        imitate(search);
    }
}

static void find_best(Search *search)
{
    seed(search);
    show(search, "seeded");
    grow(search);
    if (getenv("STOP"))
        exit(0);
    frontier_settle(search->frontier, search->budget * 0.05);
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
    imitate(&search);
    /* Pruning goes on for as long as it pays. */
    for (int round = 0; round < SHRINKING_ROUNDS && shrink(&search, 0.1); round++)
        imitate(&search);
    polish(&search, frontier_choice(search.frontier));
    frontier_settle(search.frontier, search.budget * 0.15);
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
