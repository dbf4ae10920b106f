/* Weighs three forms against following branches: a chain of selections, which works out every test;
 * one table with an entry for each combination of ranks; and rule masks. Costs are in instructions
 * for one agent, whose inputs are taken to be random. */
#include "emit/quick.h"

#include "btq_random.h"
#include "emit/rule_masks.h"

enum {
    BRANCH_COST = 16, /* of one test, with its share of mispredictions */
    SAMPLES = 64,
    LANES = 8,
    LOOK_UP = 2,
    WIDE_LOOK_UP = 5, /* which is done lane by lane */
    LONGEST_CHAIN = 2000,
    MOST_ENTRIES = 1 << 18,
    MOST_TESTS_TO_FILL = 20000000
};

typedef enum { AS_BRANCHES, AS_CHAIN, AS_TABLE, AS_MASKS, FORM_COUNT } Form;

typedef struct {
    Vocabulary *vocabulary;
    const char *name;
    const Choices *choices;
    Axes *axes;
    int32_t *entries;
    size_t entry_count;
    RuleMasks *masks;
    size_t costs[FORM_COUNT], wide_costs[FORM_COUNT];
} Candidates;

static int32_t follow(Axes *axes, const Choice *choice)
{
    while (choice->test != NULL)
        choice = axes_hold(axes, choice->test) ? choice->yes : choice->no;
    return choice->result->value.integer;
}

static size_t cost_of_branches(Axes *axes, const Choices *choices)
{
    if (axes->has_overflowed)
        return BRANCH_COST * g_bit_storage(choices->test_count);
    BtqRandom random = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (Axis *axis = axes->list; axis < axes->list + axes->count; axis++)
            axis_set_rank(axis, (int32_t)btq_random_below(&random, (uint64_t)axis->cuts.count + 1));
        follow(axes, choices->root);
    }
    return BRANCH_COST * axes->tests_made / SAMPLES;
}

/* The first axis is the least significant digit of an index. */
static bool fill_table(Candidates *candidates)
{
    Axes *axes = candidates->axes;
    double entry_count = 1;
    for (Axis *axis = axes->list; axis < axes->list + axes->count; axis++) {
        axis_set_rank(axis, 0);
        entry_count *= axis->cuts.count + 1;
    }
    /* A small tree is not worth a large table: the game needs the cache too. */
    double tests = (double)candidates->choices->test_count;
    if (axes->has_overflowed || entry_count > MIN(MOST_ENTRIES, 16 * tests * tests + 512))
        return false;
    candidates->entry_count = (size_t)entry_count;
    candidates->entries =
        ARENA_ARRAY(candidates->vocabulary->arena, int32_t, candidates->entry_count);
    for (size_t entry = 0; entry < candidates->entry_count; entry++) {
        if (axes->tests_made > MOST_TESTS_TO_FILL)
            return false;
        candidates->entries[entry] = follow(axes, candidates->choices->root);
        for (Axis *axis = axes->list; axis < axes->list + axes->count; axis++) {
            axis_set_rank(axis, (axis->rank + 1) % (axis->cuts.count + 1));
            if (axis->rank != 0)
                break;
        }
    }
    return true;
}

static void set_cost(Candidates *candidates, Form form, Cost cost)
{
    candidates->costs[form] = cost.operations + LOOK_UP * cost.look_ups;
    candidates->wide_costs[form] = cost.operations / LANES + WIDE_LOOK_UP * cost.look_ups;
}

static void weigh(Candidates *candidates)
{
    Arena *arena = candidates->vocabulary->arena;
    const Choices *choices = candidates->choices;
    Cost chain = {0};
    for (size_t i = 0; i < choices->test_count; i++) {
        axes_gather(candidates->axes, choices->tests[i]->test);
        chain.operations += 1 + term_operation_count(choices->tests[i]->test);
    }
    axes_complete(arena, candidates->axes);
    for (Form form = 0; form < FORM_COUNT; form++)
        candidates->costs[form] = candidates->wide_costs[form] = SIZE_MAX;
    candidates->costs[AS_BRANCHES] = cost_of_branches(candidates->axes, choices);
    if (chain.operations <= LONGEST_CHAIN) {
        set_cost(candidates, AS_CHAIN, chain);
        /* A compiler may turn some of its selections back into branches. */
        candidates->costs[AS_CHAIN] *= 2;
    }
    if (choices->test_count < 2)
        return;
    if (fill_table(candidates)) {
        Cost cost = axes_cost(candidates->axes);
        cost.look_ups++;
        set_cost(candidates, AS_TABLE, cost);
    }
    candidates->masks = rule_masks_new(arena, choices);
    if (candidates->masks != NULL)
        set_cost(candidates, AS_MASKS, rule_masks_cost(candidates->masks));
}

static const Term *value_of(const Choice *choice, const Term *const *values)
{
    return choice->test == NULL ? choice->result : values[choice->place];
}

static const Term *chain_result(Cursor at, const Choices *choices)
{
    const Term **values = ARENA_ARRAY(at.arena, const Term *, choices->test_count);
    for (size_t i = 0; i < choices->test_count; i++) {
        const Choice *choice = choices->tests[i];
        values[i] = build_let(at, "choice",
                              term_choose(at.arena, choice->test, value_of(choice->yes, values),
                                          value_of(choice->no, values)));
    }
    return value_of(choices->root, values);
}

static const Term *table_result(Cursor at, const Candidates *candidates)
{
    Arena *arena = at.arena;
    const Axes *axes = candidates->axes;
    const Term *state = build_variable(at, "state", term_int(arena, 0));
    for (int32_t i = axes->count - 1; i >= 0; i--) {
        const Cuts *cuts = &axes->list[i].cuts;
        const Term *higher =
            term_binary(arena, TERM_MULTIPLY, state, term_int(arena, cuts->count + 1));
        build_set(at, state,
                  term_binary(arena, TERM_ADD, i + 1 == axes->count ? term_int(arena, 0) : higher,
                              cuts_rank(candidates->vocabulary, at, cuts)));
    }
    return term_table(arena, "by_state", candidates->entries, candidates->entry_count, state);
}

static Routine *routine_in_form(const Candidates *candidates, Form form)
{
    if (form == AS_BRANCHES)
        return NULL;
    Cursor at = build_routine(candidates->vocabulary->arena, candidates->name, TYPE_INT);
    if (form == AS_CHAIN)
        build_return(at, chain_result(at, candidates->choices));
    else if (form == AS_TABLE)
        build_return(at, table_result(at, candidates));
    else
        build_return(at, rule_masks_look_up(candidates->vocabulary, at, candidates->masks));
    return at.routine;
}

static Form cheapest(const size_t *costs)
{
    Form best = AS_BRANCHES;
    for (Form form = AS_CHAIN; form < FORM_COUNT; form++)
        best = costs[form] < costs[best] ? form : best;
    return best;
}

QuickProbe quick_probe(Vocabulary *vocabulary, const Routine *probe)
{
    Candidates candidates = {.vocabulary = vocabulary,
                             .name = probe->name,
                             .choices = choices_from_probe(vocabulary->arena, probe),
                             .axes = ARENA_NEW(vocabulary->arena, Axes)};
    if (candidates.choices == NULL)
        return (QuickProbe){0};
    weigh(&candidates);
    Form single = cheapest(candidates.costs);
    candidates.wide_costs[AS_BRANCHES] = candidates.costs[single] + 1;
    Form wide = cheapest(candidates.wide_costs);
    QuickProbe quick = {.single = routine_in_form(&candidates, single)};
    quick.wide = wide == single ? quick.single : routine_in_form(&candidates, wide);
    return quick;
}
