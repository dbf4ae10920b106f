/* A rule is a path to a result, with only the tests that hold along it: where one fails, an earlier
 * rule has been ruled out, and the order of the list says so already. */
#include "emit/rule_masks.h"

enum {
    WORD_BITS = 32,
    MOST_RULES = 64 * WORD_BITS,
    MOST_DEMANDS = 32 * MOST_RULES,
    LONGEST_PATH = 256
};

/* Multiplying a single bit by this de Bruijn sequence leaves another number in the top five. */
#define BIT_SPREADER UINT32_C(0x077CB531)
enum { SPREAD_SHIFT = 27 };

/* What the rules from `first` up to `end` all ask. */
typedef struct Demand {
    const Term *test;
    const Term *subject; /* the input that decides it, or the test itself */
    int32_t first, end;
    struct Demand *next;
} Demand;

struct RuleMasks {
    Arena *arena;
    Axes axes;
    Demand *demands;
    size_t demand_count;
    GArray *gathered;
    const int32_t *results;
    int32_t rule_count;
};

static void add_demands(RuleMasks *masks, const Term *test, int32_t first, int32_t end)
{
    const Term *input = axes_sole_input(test);
    if (input == NULL && test->kind == TERM_AND) {
        for (int32_t i = 0; i < test->operand_count; i++)
            add_demands(masks, test->operands[i], first, end);
        return;
    }
    if (input != NULL)
        axes_gather(&masks->axes, test);
    else
        axes_add_test(&masks->axes, test);
    Demand *demand = ARENA_NEW(masks->arena, Demand);
    *demand = (Demand){test, input != NULL ? input : test, first, end, masks->demands};
    masks->demands = demand;
    masks->demand_count++;
}

/* Lists the rules of `choice`. Those of `fallback` come next in any case. */
static bool add_rules(RuleMasks *masks, const Choice *choice, const Choice *fallback, int depth)
{
    for (; choice != fallback && choice->test != NULL; choice = choice->no) {
        int32_t first = (int32_t)masks->gathered->len;
        if (depth == LONGEST_PATH || first > MOST_RULES || masks->demand_count > MOST_DEMANDS ||
            !add_rules(masks, choice->yes, choice->no, depth + 1))
            return false;
        add_demands(masks, choice->test, first, (int32_t)masks->gathered->len);
    }
    if (choice != fallback)
        g_array_append_val(masks->gathered, choice->result->value.integer);
    return true;
}

RuleMasks *rule_masks_new(Arena *arena, const Choices *choices)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(int32_t));
    RuleMasks *masks = ARENA_NEW(arena, RuleMasks);
    masks->arena = arena;
    masks->gathered = results;
    bool is_listed = add_rules(masks, choices->root, NULL, 0);
    if (!axes_complete(arena, &masks->axes) || !is_listed)
        return NULL;
    masks->results = arena_copy(arena, results->data, results->len, sizeof(int32_t));
    masks->rule_count = (int32_t)results->len;
    return masks;
}

static int32_t word_count(const RuleMasks *masks)
{
    return (masks->rule_count + WORD_BITS - 1) / WORD_BITS;
}

Cost rule_masks_cost(const RuleMasks *masks)
{
    Cost cost = axes_cost(&masks->axes);
    cost.operations += 4 + 3 * (size_t)word_count(masks);
    cost.look_ups += 1 + (size_t)(word_count(masks) * masks->axes.count);
    return cost;
}

/* By rank, then by word. */
static const int32_t *masks_of_axis(RuleMasks *masks, Axis *axis)
{
    int32_t words = word_count(masks);
    size_t size = (size_t)words * (size_t)(axis->cuts.count + 1);
    uint32_t *allowed = ARENA_ARRAY(masks->arena, uint32_t, size);
    for (size_t i = 0; i < size; i++)
        allowed[i] = UINT32_MAX;
    for (const Demand *demand = masks->demands; demand != NULL; demand = demand->next) {
        if (axes_find(&masks->axes, demand->subject) != axis)
            continue;
        for (int32_t rank = 0; rank <= axis->cuts.count; rank++) {
            axis_set_rank(axis, rank);
            if (demand->subject == demand->test ? rank != 0 : axes_hold(&masks->axes, demand->test))
                continue;
            for (int32_t rule = demand->first; rule < demand->end; rule++)
                allowed[rank * words + rule / WORD_BITS] &= ~(UINT32_C(1) << rule % WORD_BITS);
        }
    }
    return (const int32_t *)allowed;
}

static void apply_axis(Vocabulary *vocabulary, Cursor at, RuleMasks *masks, Axis *axis,
                       const Term **open)
{
    Arena *arena = at.arena;
    int32_t words = word_count(masks);
    const Term *row =
        build_let(at, "row",
                  term_binary(arena, TERM_MULTIPLY, cuts_rank(vocabulary, at, &axis->cuts),
                              term_int(arena, words)));
    Table *table = table_new(arena, "rules_allowed", TYPE_INT, masks_of_axis(masks, axis),
                             (size_t)words * (size_t)(axis->cuts.count + 1));
    for (int32_t word = 0; word < words; word++) {
        const Term *mask =
            term_entry(arena, table, term_binary(arena, TERM_ADD, row, term_int(arena, word)));
        if (open[word] == NULL)
            open[word] = build_variable(at, "open", mask);
        else
            build_set(at, open[word], term_binary(arena, TERM_BIT_AND, open[word], mask));
    }
}

const Term *rule_masks_look_up(Vocabulary *vocabulary, Cursor at, RuleMasks *masks)
{
    Arena *arena = at.arena;
    int32_t words = word_count(masks);
    const Term **open = ARENA_ARRAY(arena, const Term *, words);
    for (int32_t i = 0; i < masks->axes.count; i++)
        apply_axis(vocabulary, at, masks, &masks->axes.list[i], open);

    /* The last rule asks nothing, so the last word is never zero. */
    const Term *bits = build_variable(at, "bits", open[words - 1]);
    const Term *base = build_variable(at, "offset", term_int(arena, (words - 1) * WORD_BITS));
    for (int32_t word = words - 2; word >= 0; word--) {
        const Term *is_empty = term_is(arena, open[word], 0);
        build_set(at, bits, term_choose(arena, is_empty, bits, open[word]));
        build_set(at, base, term_choose(arena, is_empty, base, term_int(arena, word * WORD_BITS)));
    }
    int32_t *results = ARENA_ARRAY(arena, int32_t, words * WORD_BITS);
    for (int32_t rule = 0; rule < masks->rule_count; rule++)
        results[rule / WORD_BITS * WORD_BITS + (BIT_SPREADER << rule % WORD_BITS >> SPREAD_SHIFT)] =
            masks->results[rule];
    const Term *lowest = term_binary(arena, TERM_BIT_AND, bits,
                                     term_wrapping(arena, TERM_SUBTRACT, term_int(arena, 0), bits));
    const Term *spread = term_wrapping(arena, TERM_MULTIPLY, lowest, term_int(arena, BIT_SPREADER));
    const Term *place = term_binary(arena, TERM_SHIFT_RIGHT, spread, term_int(arena, SPREAD_SHIFT));
    return term_table(arena, "by_rule", results, (size_t)words * WORD_BITS,
                      term_binary(arena, TERM_ADD, base, place));
}
