/* Each tree's host writes down its calls, and draws its results from its own copy of one stream. */
#include "same_play.h"

#include "random_tree.h"
#include "tree/interpret.h"

enum { TICKS = 150 };

typedef struct {
    const Interface *interface;
    GRand *results;
    GString *calls;
} Player;

static BtqStatus run(void *user, int32_t action, G_GNUC_UNUSED int32_t leaf)
{
    Player *player = user;
    g_string_append_printf(player->calls, "run %s; ", player->interface->actions[action].name);
    return (BtqStatus)g_rand_int_range(player->results, 0, 3);
}

static void halt(void *user, int32_t action)
{
    Player *player = user;
    g_string_append_printf(player->calls, "halt %s; ", player->interface->actions[action].name);
}

static GString *play(const Behavior *behavior, const Interface *drawn, uint32_t seed,
                     bool keeps_range)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GRand) results = g_rand_new_with_seed(~seed);
    const Interface *interface = behavior->interface;
    Player player = {interface, results, g_string_new(NULL)};
    Interpreter *interpreter =
        interpreter_new(arena, interface, behavior_find_tree(behavior, "main", 0)->root, seed);
    BtqValue raw[OBSERVATION_LIMIT] = {{0}};
    BtqValue inputs[OBSERVATION_LIMIT];
    for (int tick = 0; tick < TICKS; tick++) {
        random_change_inputs(random, drawn, raw);
        for (int32_t number = 0; number < interface->observation_count; number++) {
            int32_t other = interface_find_observation(drawn, interface->observations[number].name);
            inputs[number] = keeps_range
                                 ? observation_sanitize(&drawn->observations[other], raw[other])
                                 : raw[other];
        }
        BtqStatus status = interpreter_tick(
            interpreter, inputs, &(BtqProgramHost){.run = run, .halt = halt, .user = &player});
        g_string_append_printf(player.calls, "%d\n", status);
    }
    return player.calls;
}

bool play_the_same(const Behavior *first, const Behavior *second, uint32_t seed, bool keeps_range)
{
    g_autoptr(GString) first_calls = play(first, second->interface, seed, keeps_range);
    g_autoptr(GString) second_calls = play(second, second->interface, seed, keeps_range);
    return g_string_equal(first_calls, second_calls);
}
