/* Which actions can be available together is found by trying every combination of the buckets that
 * `requires` and `never` read. Where those are too many, the worst is assumed. */
#include "synth/repertoire.h"

enum { COMBINATION_LIMIT = 1 << 14 };

static uint64_t observations_read(const Condition *condition)
{
    if (condition == NULL)
        return 0;
    uint64_t read = 0;
    if (condition->kind == CONDITION_BUCKETS || condition->kind == CONDITION_INPUT)
        read = UINT64_C(1) << condition->observation;
    for (int32_t i = 0; i < condition->operand_count; i++)
        read |= observations_read(condition->operands[i]);
    return read;
}

/* Counts like an odometer; false once it has gone round. */
static bool next_combination(const Interface *interface, uint64_t read, int32_t *buckets,
                             BtqValue *inputs)
{
    for (int32_t i = 0; i < interface->observation_count; i++) {
        if ((read >> i & 1) == 0)
            continue;
        buckets[i] = (int32_t)((buckets[i] + 1) % interface->observations[i].bucket_count);
        inputs[i] = observation_sample(&interface->observations[i], buckets[i]);
        if (buckets[i] != 0)
            return true;
    }
    return false;
}

bool interface_visit_states(const Interface *interface, uint64_t read, double limit,
                            StateVisitor *visit, void *user)
{
    for (int32_t action = 0; action < interface->action_count; action++)
        read |= observations_read(interface->actions[action].requirement);
    for (size_t i = 0; i < interface->never_count; i++)
        read |= observations_read(interface->nevers[i]);
    int32_t buckets[OBSERVATION_LIMIT] = {0};
    BtqValue inputs[OBSERVATION_LIMIT];
    double count = 1;
    for (int32_t i = 0; i < interface->observation_count; i++) {
        count *= (read >> i & 1) != 0 ? (double)interface->observations[i].bucket_count : 1;
        inputs[i] = observation_sample(&interface->observations[i], 0);
    }
    if (count > limit)
        return false;
    do {
        if (!interface_is_valid(interface, inputs))
            continue;
        ActionSet available = {0};
        for (int32_t action = 0; action < interface->action_count; action++) {
            if (interface_is_available(interface, inputs, action))
                action_set_add(&available, action);
        }
        visit(user, buckets, &available);
    } while (next_combination(interface, read, buckets, inputs));
    return true;
}

static bool is_subset(const ActionSet *part, const ActionSet *whole)
{
    uint64_t outside = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(part->words); i++)
        outside |= part->words[i] & ~whole->words[i];
    return outside == 0;
}

static void note_situation(void *user, const int32_t *buckets G_GNUC_UNUSED,
                           const ActionSet *available)
{
    GArray *situations = user;
    if (!action_sets_meet(available, available))
        return;
    for (guint i = situations->len; i-- > 0;) {
        const ActionSet *known = &g_array_index(situations, ActionSet, i);
        if (is_subset(known, available))
            return;
        if (is_subset(available, known))
            g_array_remove_index_fast(situations, i);
    }
    g_array_append_vals(situations, available, 1);
}

static void assume_worst(const Interface *interface, GArray *situations)
{
    ActionSet always = {0};
    for (int32_t action = 0; action < interface->action_count; action++) {
        if (interface->actions[action].requirement == NULL)
            action_set_add(&always, action);
    }
    for (int32_t action = 0; action < interface->action_count; action++) {
        ActionSet available = always;
        action_set_add(&available, action);
        note_situation(situations, NULL, &available);
    }
}

Repertoire repertoire_new(Arena *arena, const Interface *interface)
{
    Repertoire repertoire = {.interface = interface};
    for (int32_t i = 0; i < interface->observation_count; i++) {
        int64_t count = interface->observations[i].bucket_count;
        if (count >= 2 && count <= INT32_MAX)
            repertoire.testable[repertoire.testable_count++] = i;
    }
    g_autoptr(GArray) situations = g_array_new(false, false, sizeof(ActionSet));
    if (!interface_visit_states(interface, 0, COMBINATION_LIMIT, note_situation, situations))
        assume_worst(interface, situations);
    repertoire.situations = arena_copy(arena, situations->data, situations->len, sizeof(ActionSet));
    repertoire.situation_count = situations->len;
    return repertoire;
}
