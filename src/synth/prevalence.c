/* Actions are ranked by how many states choose them. Each is guarded by the one bucket that is most
 * common among its states, and the least common action is the fallback. Units that would share a
 * guard go under one selector, where the later ones take their second most common guard. */
#include "synth/prevalence.h"

typedef struct {
    int32_t observation, bucket;
    size_t count; /* 0: there is no such guard */
} Guard;

typedef struct {
    int32_t action;
    size_t count;
    Guard guards[2]; /* the most common, and the next */
    bool is_placed;
} Unit;

static int compare_numbers(const void *first, const void *second)
{
    int32_t left = *(const int32_t *)first;
    int32_t right = *(const int32_t *)second;
    return (left > right) - (left < right);
}

static void rank_guard(Unit *unit, Guard guard)
{
    if (guard.count > unit->guards[0].count) {
        unit->guards[1] = unit->guards[0];
        unit->guards[0] = guard;
    } else if (guard.count > unit->guards[1].count) {
        unit->guards[1] = guard;
    }
}

static Unit make_unit(const MaxQTable *table, int32_t action)
{
    const Interface *interface = table->interface;
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(StateIndex));
    for (size_t i = 0; i < table->row_count; i++) {
        const MaxQRow *row = &table->rows[i];
        if (row->action == action && (i == 0 || row[-1].state != row->state))
            g_array_append_val(states, row->state);
    }
    Unit unit = {.action = action, .count = states->len};
    g_autofree int32_t *buckets = g_new(int32_t, unit.count + 1);
    for (int32_t observation = 0; observation < interface->observation_count; observation++) {
        if (interface->observations[observation].bucket_count < 2)
            continue;
        for (size_t i = 0; i < unit.count; i++)
            buckets[i] = interface_state_bucket(interface, g_array_index(states, StateIndex, i),
                                                observation);
        qsort(buckets, unit.count, sizeof *buckets, compare_numbers);
        for (size_t first = 0, end = 0; first < unit.count; first = end) {
            while (end < unit.count && buckets[end] == buckets[first])
                end++;
            rank_guard(&unit, (Guard){observation, buckets[first], end - first});
        }
    }
    return unit;
}

static int compare_units(const void *first, const void *second)
{
    const Unit *left = first;
    const Unit *right = second;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return left->action - right->action;
}

static const Node *guarded(Arena *arena, const Interface *interface, const Unit *unit, Guard guard)
{
    const Node *action = node_action(arena, unit->action);
    if (guard.count == 0)
        return action;
    BucketRange range = {guard.bucket, guard.bucket};
    return node_when(arena, condition_in_buckets(arena, interface, guard.observation, &range, 1),
                     action);
}

static const Node *selector_of(Arena *arena, const GPtrArray *children)
{
    return node_composite(arena, NODE_SELECTOR, (const Node *const *)children->pdata,
                          children->len);
}

/* The first of the units, with any later ones that share its guard. */
static const Node *merge_guards(Arena *arena, const Interface *interface, Unit *units, size_t count)
{
    Guard shared = units[0].guards[0];
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    g_ptr_array_add(children, (void *)guarded(arena, interface, &units[0], shared));
    for (Unit *unit = units + 1; unit < units + count; unit++) {
        if (unit->guards[0].observation != shared.observation ||
            unit->guards[0].bucket != shared.bucket)
            continue;
        unit->is_placed = true;
        Guard guard = unit->guards[unit->guards[1].count > 0];
        g_ptr_array_add(children, (void *)guarded(arena, interface, unit, guard));
    }
    return children->len == 1 ? children->pdata[0] : selector_of(arena, children);
}

const Node *prevalence_tree(Arena *arena, const MaxQTable *table)
{
    const Interface *interface = table->interface;
    Unit units[ACTION_LIMIT];
    for (int32_t action = 0; action < interface->action_count; action++)
        units[action] = make_unit(table, action);
    qsort(units, (size_t)interface->action_count, sizeof *units, compare_units);
    size_t fallback = (size_t)interface->action_count - 1;
    while (fallback > 0 && units[fallback].count == 0)
        fallback--;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (size_t i = 0; i < fallback; i++) {
        if (!units[i].is_placed)
            g_ptr_array_add(children,
                            (void *)merge_guards(arena, interface, units + i, fallback - i));
    }
    g_ptr_array_add(children, node_action(arena, units[fallback].action));
    return selector_of(arena, children);
}
