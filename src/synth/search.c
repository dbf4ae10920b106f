/* The plan of the search. Drafts fitted to the tables come first. Then a small population evolves
 * under a rising series of size limits, since a small tree is far easier to improve than a large
 * one; and last the choice is pruned for as long as it still plays well enough. All budgets are in
 * steps of play. */
#include "synth/search.h"

#include <math.h>

#include "synth/race.h"
#include "synth/stages.h"

enum { SCOUT_LIMIT = 24, GROWING_ROUNDS = 5, SHRINKING_ROUNDS = 4, PRUNING_LIMIT = 72 };

/* The budget is enough for BUDGET_EPISODES episodes, held between two numbers of steps. The least
 * is raised once the search has beaten the tables, or where size is limited. */
static const double BUDGET_EPISODES = 11000;
static const double LEAST_BUDGET = 4e7;
static const double FRUITFUL_BUDGET = 1e8;
static const double MOST_BUDGET = 5e8;
static const double LIMITED_SIZE_EFFORT = 4;

/* Shares of the budget. */
static const double SHORT_RUN = 0.06;
static const double LONG_RUN = 0.28;
static const double SCOUTING = 0.3;
static const double SETBACK_FINDING = 0.08;
static const double SHRINKING = 0.1;
static const double FIRST_SETTLING = 0.04;
static const double LAST_SETTLING = 0.12;

static const double NEARLY_ALWAYS = 0.975;

static void show(const Search *search, const char *doing)
{
    g_autofree char *line = g_strdup_printf("synthesizing: %s; size %zu so far", doing,
                                            frontier_choice(search->frontier)->size);
    progress_show(search->problem->goal.progress, line);
}

static bool is_finished(const Search *search)
{
    return frontier_is_unbeaten(search->frontier) || contest_is_over(&search->contest);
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

/* The larger a draft, the more likely that there is a better one. */
static size_t draw_part(Search *search, const Candidate *candidate)
{
    size_t part = 0;
    uint64_t lines = 0;
    for (size_t i = 0; i < candidate->part_count; i++) {
        uint64_t count = (uint64_t)candidate->drafts[i].count;
        lines += count;
        part = btq_random_below(&search->contest.random, lines) < count ? i : part;
    }
    return part;
}

/* A start from which a run may find another way than the best so far: a tree of one action, or for
 * a team the best with one member's tree thrown away. */
static void start_afresh(Search *search, Bounds bounds, size_t turn)
{
    const Problem *problem = search->problem;
    g_ptr_array_set_size(search->population, 0);
    const Candidate *best = frontier_best(search->frontier);
    size_t part = draw_part(search, best);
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

/* Room for the best to grow. */
static Bounds roomy_bounds(const Search *search)
{
    const Candidate *best = frontier_best(search->frontier);
    Bounds roomy = bounds_by_part(search, 15);
    return best->size + 2 > roomy.size ? bounds_of(search, best->size + 8, best->largest_tree + 8)
                                       : roomy;
}

static bool wins_nearly_always(const Search *search)
{
    return search->problem->judge->is_rate && !search->contest.is_aiming &&
           frontier_best_objective(search->frontier) >= NEARLY_ALWAYS;
}

/* Gives whether it clearly gained. Once the best wins nearly always, fresh episodes say little
 * about its last few losses, so those are sought out and played again. */
static bool improve(Search *search)
{
    g_autoptr(Candidate) best = candidate_share(frontier_best(search->frontier));
    if (best->largest_tree > EVOLVING_SIZE_LIMIT)
        return false;
    show(search, "improving the best");
    g_ptr_array_set_size(search->population, 0);
    if (wins_nearly_always(search) && !search->problem->goal.is_rough)
        race_find_setbacks(&search->contest, best, SETBACK_FINDING * search->budget);
    search_run(search, roomy_bounds(search), LONG_RUN, START_CLOSELY);
    g_array_set_size(search->contest.setbacks, 0);
    return frontier_outclasses(search->frontier, best);
}

/* Runs that start afresh, for a share of the budget. */
static void scout(Search *search, double share)
{
    double end = search->contest.steps + share * search->budget;
    for (size_t turn = 0; turn < SCOUT_LIMIT && search->contest.steps < end &&
                          !is_finished(search) && !wins_nearly_always(search);
         turn++) {
        Bounds bounds = bounds_by_part(search, turn % 2 == 0 ? 9 : 15);
        start_afresh(search, bounds, turn);
        search_run(search, bounds, SHORT_RUN, START_ALONE);
        show(search, "starting afresh");
    }
}

/* A longer run from trees of one action, for when no single member's change helps any more. */
static void start_over(Search *search)
{
    show(search, "starting over");
    g_ptr_array_set_size(search->population, 0);
    frontier_add_best(search->frontier, bounds_by_part(search, 1), PARENTS, search->population);
    for (size_t part_size = 9; part_size <= 18; part_size += 3)
        search_run(search, bounds_by_part(search, part_size), SHORT_RUN, START_ALONE);
}

/* Whether more search may pay: it has beaten the tables, or most games are still lost. */
static bool grow_small(Search *search)
{
    static const size_t PART_SIZES[] = {5, 9, 15};
    g_autoptr(Candidate) seeded = candidate_share(frontier_best(search->frontier));
    for (size_t i = 0; i < G_N_ELEMENTS(PART_SIZES) && !is_finished(search); i++) {
        search_run(search, bounds_by_part(search, PART_SIZES[i]), SHORT_RUN, START_JOINED);
        show(search, "trying small trees");
    }
    bool is_losing =
        search->problem->judge->is_rate && frontier_best_objective(search->frontier) < 0.5;
    return frontier_outclasses(search->frontier, seeded) ||
           (is_losing && !search->contest.is_aiming);
}

/* An easy game gets one round, and a round that clearly gains earns another. So does a game of
 * wins in which more search may pay, until the best wins nearly always. */
static void grow(Search *search)
{
    const SynthesisGoal *goal = &search->problem->goal;
    bool is_fruitful = grow_small(search);
    bool is_brief = goal->is_rough || search->contest.is_aiming;
    if (is_fruitful && !is_brief)
        search->budget = fmax(search->budget, FRUITFUL_BUDGET * goal_effort(goal));
    for (int round = 0; round < GROWING_ROUNDS && !is_finished(search); round++) {
        g_autoptr(Candidate) best = candidate_share(frontier_best(search->frontier));
        if (round >= 2 && search->problem->judge->is_rate && !wins_nearly_always(search))
            start_over(search);
        else if (is_fruitful || goal->max_size > 0)
            scout(search, round == 0 ? SCOUTING : SCOUTING / 2);
        if (improve(search))
            search_imitate(search);
        bool is_rate = search->problem->judge->is_rate;
        bool may_gain = frontier_outclasses(search->frontier, best) || (is_rate && is_fruitful);
        if (!may_gain || is_brief ||
            (wins_nearly_always(search) && search->contest.steps > search->budget / 2))
            break;
    }
    frontier_settle(search->frontier, FIRST_SETTLING * search->budget);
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
    frontier_settle(search->frontier, FIRST_SETTLING * search->budget);
}

static void polish(Search *search)
{
    g_autoptr(Candidate) polished =
        breeder_polish(search->breeder, frontier_choice(search->frontier), search->budget / 100);
    frontier_offer(search->frontier, polished);
}

/* Takes the best line out of the choice, again and again. Where that costs too much, a run at the
 * smaller size tries to win it back. Gives whether it ran out of steps while still gaining. */
static bool shrink(Search *search, double share)
{
    Contest *contest = &search->contest;
    double end = contest->steps + share * search->budget;
    polish(search);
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
        search_offer_leaders(search);
        if (frontier_outclasses(search->frontier, search->population->pdata[0]))
            search_run(search, bounds_of(search, current->size - 1, current->largest_tree),
                       share / 3, START_JOINED);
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

static void find_smallest(Search *search)
{
    if (frontier_choice(search->frontier)->largest_tree <= EVOLVING_SIZE_LIMIT) {
        search_imitate(search);
        for (int round = 0; round < SHRINKING_ROUNDS && shrink(search, SHRINKING); round++)
            search_imitate(search);
        polish(search);
    }
    show(search, "choosing");
    /* It takes many episodes to count rare losses. */
    frontier_settle(search->frontier,
                    (wins_nearly_always(search) ? 3 : 1) * LAST_SETTLING * search->budget);
}

GArray *search_by_play(const Problem *problem, GError **error)
{
    const SynthesisGoal *goal = &problem->goal;
    double episode_steps = problem->judge->episode_steps;
    Search search = {
        .contest = {problem, btq_random_start(goal->seed, BTQ_STREAM_SEARCH, 1), 0,
                    FIRST_RACE_EPISODE, 0, false, NULL,
                    g_array_new(false, false, sizeof(uint64_t))},
        .problem = problem,
        .effort = goal_effort(goal) * (goal->max_size > 0 ? LIMITED_SIZE_EFFORT : 1),
        .population = candidates_new(),
    };
    search.budget = fmax(LEAST_BUDGET * search.effort,
                         fmin(BUDGET_EPISODES * episode_steps, MOST_BUDGET) * goal_effort(goal));
    search.frontier = frontier_new(&search.contest,
                                   (uint32_t)CLAMP(search.budget / 250 / episode_steps, 16, 8192));
    search.breeder = breeder_new(&search.contest);

    progress_show(goal->progress, "synthesizing: fitting the table");
    search_seed(&search);
    grow(&search);
    if (goal->has_aim)
        find_aim(&search);
    if (!goal->is_rough)
        find_smallest(&search);
    g_autoptr(GArray) solutions = frontier_solutions(search.frontier);

    g_ptr_array_unref(search.population);
    g_array_unref(search.contest.setbacks);
    breeder_free(search.breeder);
    frontier_free(search.frontier);
    if (search.contest.error == NULL)
        return g_steal_pointer(&solutions);
    g_propagate_error(error, search.contest.error);
    return NULL;
}
