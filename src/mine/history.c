/* History is worked out from the recorded actions, as a game would work it out from its own. */
#include "mine/history.h"

#include <string.h>

#include "mine/interfaces.h"

static const char PREFIX[] = "previous_";

bool history_is_name(const char *name)
{
    return g_ascii_strncasecmp(name, PREFIX, strlen(PREFIX)) == 0 &&
           g_ascii_string_to_unsigned(name + strlen(PREFIX), 10, 1, HISTORY_LIMIT, NULL, NULL);
}

static bool is_history(const Interface *interface, int32_t number, int32_t step)
{
    const Observation *observation = &interface->observations[number];
    g_autofree char *name = g_strdup_printf("%s%d", PREFIX, step);
    return strcmp(observation->name, name) == 0 && observation->type == TYPE_ENUM &&
           observation->enumeration->member_count == interface->action_count + 1 &&
           (interface_rule_observations(interface) >> number & 1) == 0;
}

int32_t history_depth(const Interface *interface)
{
    int32_t first = interface_find_observation(interface, "previous_1");
    if (first < 0)
        return 0;
    for (int32_t number = first; number < interface->observation_count; number++) {
        if (!is_history(interface, number, number - first + 1))
            return 0;
    }
    return interface->observation_count - first;
}

static const Enumeration *enumerate_actions(Arena *arena, const Interface *interface)
{
    int32_t count = interface->action_count;
    const char **members = ARENA_ARRAY(arena, const char *, (size_t)count + 1);
    for (int32_t action = 0; action < count; action++)
        members[action] = interface->actions[action].name;
    members[count] = interface_free_name(arena, interface, "nothing");
    Enumeration enumeration = {.name = interface_free_name(arena, interface, "Previous"),
                               .members = members,
                               .member_count = count + 1};
    return arena_copy(arena, &enumeration, 1, sizeof enumeration);
}

const Interface *history_with_depth(Arena *arena, const Interface *interface, int32_t depth)
{
    Interface *copy = arena_copy(arena, interface, 1, sizeof *interface);
    copy->observation_count -= history_depth(interface);
    const Enumeration *actions = enumerate_actions(arena, copy);
    Observation *observations =
        ARENA_ARRAY(arena, Observation, (size_t)(copy->observation_count + depth));
    for (int32_t number = 0; number < copy->observation_count; number++)
        observations[number] = interface->observations[number];
    for (int32_t step = 1; step <= depth; step++)
        observations[copy->observation_count++] = (Observation){
            .name = arena_printf(arena, "%s%d", PREFIX, step),
            .doc = step == 1 ? "The last action that was taken; the game supplies it." : NULL,
            .type = TYPE_ENUM,
            .enumeration = actions};
    copy->observations = observations;
    interface_complete(arena, copy);
    return copy;
}

Replay *history_fill(const Replay *replay, const Interface *interface)
{
    size_t row_count = replay->row_count;
    Replay *copy = g_memdup2(replay, sizeof *replay);
    copy->interface = interface;
    copy->actions = g_memdup2(replay->actions, row_count * sizeof *replay->actions);
    copy->ages = g_memdup2(replay->ages, row_count * sizeof *replay->ages);
    copy->episodes = g_memdup2(replay->episodes, replay->episode_count * sizeof(Stretch));
    copy->matches = g_memdup2(replay->matches, replay->episode_count * sizeof(uint32_t));
    copy->inputs = g_new(BtqValue, row_count * (size_t)interface->observation_count + 1);
    int32_t own = replay->interface->observation_count;
    for (size_t row = 0; row < row_count; row++) {
        BtqValue *inputs = replay_inputs(copy, row);
        memcpy(inputs, replay_inputs(replay, row), (size_t)own * sizeof *inputs);
        for (int32_t number = own; number < interface->observation_count; number++) {
            uint32_t step = (uint32_t)(number - own + 1);
            int32_t action = step <= replay->ages[row] ? replay->actions[row - step] : NO_ACTION;
            inputs[number].integer = action == NO_ACTION ? interface->action_count : action;
        }
    }
    return copy;
}
