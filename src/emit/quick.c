/* Weighs a chain of selections, which works out every test, against a table. Costs are in
 * instructions for one agent. */
#include "emit/quick.h"

#include "emit/state_table.h"

enum {
    MISPREDICTION = 40, /* and about one is met each time that the tests double */
    LANES = 6,          /* between the four of every processor and the eight of most */
    WIDE_LOOK_UP = 3    /* which is done lane by lane */
};

static const Term *value_of(const Choice *choice, const Term *const *values)
{
    return choice->test == NULL ? choice->result : values[choice->place];
}

static Routine *chain_routine(Arena *arena, const char *name, const Choices *choices)
{
    Cursor at = build_routine(arena, name, TYPE_INT);
    const Term **values = ARENA_ARRAY(arena, const Term *, choices->test_count);
    for (size_t i = 0; i < choices->test_count; i++) {
        const Choice *choice = choices->tests[i];
        values[i] = build_let(at, "choice",
                              term_choose(arena, choice->test, value_of(choice->yes, values),
                                          value_of(choice->no, values)));
    }
    build_return(at, value_of(choices->root, values));
    return at.routine;
}

static Routine *table_routine(Vocabulary *vocabulary, const char *name, const StateTable *table)
{
    Cursor at = build_routine(vocabulary->arena, name, TYPE_INT);
    build_return(at, state_table_look_up(vocabulary, at, table));
    return at.routine;
}

QuickProbe quick_probe(Vocabulary *vocabulary, const Routine *probe)
{
    Arena *arena = vocabulary->arena;
    const Choices *choices = choices_from_probe(arena, probe);
    if (choices == NULL)
        return (QuickProbe){0};
    size_t branches = MISPREDICTION * g_bit_storage(choices->test_count);
    size_t chain = 0;
    for (size_t i = 0; i < choices->test_count; i++)
        chain += 1 + term_operation_count(choices->tests[i]->test);
    const StateTable *table = choices->test_count > 1 ? state_table_new(arena, choices) : NULL;
    size_t look_up = SIZE_MAX;
    size_t wide_look_up = SIZE_MAX;
    if (table != NULL) {
        Cost cost = state_table_cost(table);
        look_up = cost.operations + cost.look_ups;
        wide_look_up = cost.operations / LANES + WIDE_LOOK_UP * cost.look_ups;
    }

    /* A C compiler may turn a chain back into branches, so a table wins unless it is much dearer. */
    QuickProbe quick = {0};
    if (look_up <= MIN(2 * chain, branches))
        quick.single = table_routine(vocabulary, probe->name, table);
    else if (chain <= branches)
        quick.single = chain_routine(arena, probe->name, choices);
    if (chain / LANES <= MIN(wide_look_up, branches))
        quick.wide = chain_routine(arena, probe->name, choices);
    else if (wide_look_up <= branches)
        quick.wide = look_up <= MIN(2 * chain, branches) ? quick.single
                                                         : table_routine(vocabulary, probe->name, table);
    return quick;
}
