/* Puts a region into words. A case starts as one path through the diagram; then each of its tests
 * is dropped, or else widened, as far as that stays inside the region. */
#include <math.h>

#include "policy/region.h"

enum { EXAMPLE_ATTEMPTS = 2000, DECIMALS_TRIED = 7 };

/* A test of one variable. */
typedef struct {
    int32_t variable;
    const Region *values;
} Bound;

/* The rank nearest zero, moved on to a number with few digits if there is one. */
static int64_t round_rank(const Observation *observation, Ranks ranks)
{
    int64_t nearest = CLAMP(0, ranks.first, ranks.last);
    double value = observation_value(observation, nearest).real;
    for (int decimals = 0; observation->type == TYPE_FLOAT && decimals < DECIMALS_TRIED;
         decimals++) {
        double scale = pow(10, decimals);
        for (int step = 0; step < 2; step++) {
            float rounded = (float)((trunc(value * scale) + copysign(step, value)) / scale);
            int64_t rank = observation_rank(observation, (BtqValue){.real = rounded});
            if (rank >= ranks.first && rank <= ranks.last)
                return rank;
        }
    }
    return nearest;
}

/* A round value on the first attempt; after that, ones further and further from it. */
static BtqValue pick_value(const Observation *observation, Ranks ranks, GRand *chance, int attempt)
{
    BtqValue value = observation_value(observation, round_rank(observation, ranks));
    if (attempt == 0)
        return value;
    double reach = ldexp(1, g_rand_int_range(chance, 0, MIN(attempt / 16 + 2, 30)));
    double step = round(g_rand_double_range(chance, -reach, reach));
    int64_t rank = (int64_t)value.integer + (int64_t)step;
    if (observation->type == TYPE_FLOAT)
        rank = observation_rank(observation, (BtqValue){.real = value.real + (float)step / 2});
    return observation_value(observation, CLAMP(rank, ranks.first, ranks.last));
}

/* The first edge from `start`, going round, that leads to something. */
static uint32_t live_edge(const DiagramSpace *space, const Region *region, uint32_t start)
{
    return region->edges[start].child != space->none ? start : (start + 1) % region->edge_count;
}

/* A spec test cannot be tried here, so the inputs must do whichever way it goes. */
static bool meets_unknowns(DiagramSpace *space, const Region *region, const BtqValue *inputs)
{
    if (diagram_is_leaf(region) || !diagram_spend(space, 1))
        return region == space->all;
    const Condition *test =
        space->unknowns->pdata[region->variable - space->interface->observation_count];
    if (test->kind == CONDITION_SPEC_TEST)
        return meets_unknowns(space, region->edges[0].child, inputs) &&
               meets_unknowns(space, region->edges[1].child, inputs);
    return meets_unknowns(
        space, region->edges[condition_holds(test, space->interface, inputs)].child, inputs);
}

bool region_find_example(DiagramSpace *space, const Region *region, BtqValue *inputs)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int attempt = 0; region != space->none && attempt < EXAMPLE_ATTEMPTS; attempt++) {
        const Region *node = region;
        for (int32_t number = 0; number < space->interface->observation_count; number++) {
            Ranks ranks = diagram_variable_ranks(space, number);
            if (node->variable == number) {
                uint32_t edge =
                    live_edge(space, node, attempt > 0 ? g_rand_int(chance) % node->edge_count : 0);
                ranks = diagram_edge_ranks(space, node, edge);
                node = node->edges[edge].child;
            }
            inputs[number] =
                pick_value(&space->interface->observations[number], ranks, chance, attempt);
        }
        if (meets_unknowns(space, node, inputs))
            return true;
    }
    return false;
}

void inputs_print(GString *out, const Interface *interface, const BtqValue *inputs)
{
    for (int32_t number = 0; number < interface->observation_count; number++) {
        g_string_append_printf(out, "%s%s=", number > 0 ? " " : "",
                               interface->observations[number].name);
        observation_print_value(out, &interface->observations[number], inputs[number]);
    }
}

/* The values of one variable that occur in the region. `seen` keeps each node's. */
static const Region *project_node(DiagramSpace *space, const Region *region, int32_t variable,
                                  GHashTable *seen)
{
    if (region->variable > variable)
        return region == space->none ? space->none : space->all;
    const Region *values = g_hash_table_lookup(seen, region);
    if (values != NULL)
        return values;
    values = space->none;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(DiagramEdge));
    for (uint32_t edge = 0; edge < region->edge_count; edge++) {
        const Region *below = project_node(space, region->edges[edge].child, variable, seen);
        if (region->variable == variable)
            diagram_edges_add(edges, region->edges[edge].last, below);
        else
            values = region_or(space, values, below);
    }
    if (region->variable == variable)
        values = diagram_node(space, variable, edges);
    g_hash_table_insert(seen, (void *)region, (void *)values);
    return values;
}

static const Region *project(DiagramSpace *space, const Region *region, int32_t variable)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return project_node(space, region, variable, seen);
}

static const Region *box_region(DiagramSpace *space, const GArray *box)
{
    const Region *region = space->all;
    for (guint number = box->len; number > 0; number--)
        region = region_and(space, g_array_index(box, Bound, number - 1).values, region);
    return region;
}

static GArray *first_path(DiagramSpace *space, const Region *region)
{
    GArray *box = g_array_new(FALSE, FALSE, sizeof(Bound));
    while (!diagram_is_leaf(region)) {
        uint32_t edge = live_edge(space, region, 0);
        Ranks ranks = diagram_edge_ranks(space, region, edge);
        Bound bound = {region->variable, region_of_ranks(space, region->variable, &ranks, 1)};
        g_array_append_val(box, bound);
        region = region->edges[edge].child;
    }
    return box;
}

static void widen(DiagramSpace *space, GArray *box, const Region *outside, bool only_drops)
{
    for (guint number = 0; number < box->len && !space->is_spent; number++) {
        Bound *bound = &g_array_index(box, Bound, number);
        const Region *before = bound->values;
        if (before == space->all)
            continue;
        bound->values = space->all;
        const Region *barred =
            project(space, region_and(space, box_region(space, box), outside), bound->variable);
        if (barred != space->none)
            bound->values = only_drops ? before : region_without(space, space->all, barred);
    }
}

/* Takes back the values that cannot occur, where that makes a test no longer. */
static void trim(DiagramSpace *space, GArray *box, const Region *region)
{
    const Region *covered = region_and(space, box_region(space, box), region);
    for (guint number = 0; number < box->len; number++) {
        Bound *bound = &g_array_index(box, Bound, number);
        const Region *occurring = project(space, covered, bound->variable);
        if (occurring->edge_count <= bound->values->edge_count)
            bound->values = occurring;
    }
}

static const Condition *bound_condition(DiagramSpace *space, Bound bound)
{
    const Region *values = bound.values;
    int32_t unknown = bound.variable - space->interface->observation_count;
    if (diagram_is_leaf(values))
        return condition_constant(space->arena, true);
    if (unknown >= 0)
        return values->edges[0].child == space->none
                   ? space->unknowns->pdata[unknown]
                   : condition_not(space->arena, space->unknowns->pdata[unknown]);
    g_autofree Ranks *ranks = g_new0(Ranks, values->edge_count);
    size_t count = 0;
    for (uint32_t edge = 0; edge < values->edge_count; edge++) {
        if (values->edges[edge].child == space->all)
            ranks[count++] = diagram_edge_ranks(space, values, edge);
    }
    return condition_in_ranks(space->arena, space->interface, bound.variable, ranks, count);
}

static const Condition *box_condition(DiagramSpace *space, const GArray *box)
{
    const Condition *condition = condition_constant(space->arena, true);
    for (guint number = 0; number < box->len; number++)
        condition = condition_and(space->arena, condition,
                                  bound_condition(space, g_array_index(box, Bound, number)));
    return condition;
}

/* An early case may turn out to lie within later ones. Gives how many are left. */
static size_t drop_needless(DiagramSpace *space, const Region *region, const Condition **cases,
                            const Region **covers, size_t count)
{
    size_t kept = 0;
    for (size_t number = 0; number < count; number++) {
        const Region *own = region_and(space, covers[number], region);
        for (size_t other = 0; other < count; other++) {
            if (other != number)
                own = region_without(space, own, covers[other]);
        }
        if (own == space->none && !space->is_spent)
            covers[number] = space->none;
        else
            cases[kept++] = cases[number];
    }
    return kept;
}

RegionCases region_cases(DiagramSpace *space, const Region *region, const Region *valid,
                         size_t limit)
{
    const Condition **cases = ARENA_ARRAY(space->arena, const Condition *, limit);
    const Region **covers = ARENA_ARRAY(space->arena, const Region *, limit);
    const Region *outside = region_without(space, valid, region);
    const Region *rest = region;
    size_t count = 0;
    while (rest != space->none && count < limit) {
        g_autoptr(GArray) box = first_path(space, rest);
        widen(space, box, outside, true);
        widen(space, box, outside, false);
        trim(space, box, region);
        covers[count] = box_region(space, box);
        rest = region_without(space, rest, covers[count]);
        if (space->is_spent)
            return (RegionCases){cases, count, false};
        cases[count++] = box_condition(space, box);
    }
    return (RegionCases){cases, drop_needless(space, region, cases, covers, count),
                         rest == space->none};
}
