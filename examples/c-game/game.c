/* A game that links a compiled tree. It shows a few turns, then plays a hundred nights.
 *
 *   btqc build examples/guard.btq -o out
 *   cc -Iout examples/c-game/game.c out/guard.o -o game && ./game */
#include <stdio.h>

#include "gate.h"

enum { NIGHTS = 100, TURNS_SHOWN = 12 };

static void show_turn(const guard_inputs *in, const guard_memory *memory)
{
    int32_t leaf = guard_leaf(memory);
    printf("hp %3d (%s), raider %2d: %s, by line %d\n", (int)in->hp,
           guard_hp_bucket_name(guard_hp_bucket(in)), (int)in->threat,
           guard_action_name(guard_leaf_action(leaf)), (int)guard_leaf_line(leaf));
}

static bool play_night(Gate *gate, int turns_shown)
{
    guard_memory memory = {{0}};
    const guard_host host = {gate_run, NULL, gate};
    for (int turn = 0; turn < TURNS_IN_A_NIGHT; turn++) {
        guard_inputs in = gate_observe(gate);
        guard_tick(&memory, &in, &host);
        if (turn < turns_shown)
            show_turn(&in, &memory);
        if (!gate_raiders_move(gate))
            return false;
    }
    return true;
}

int main(void)
{
    int survived = 0;
    int beaten = 0;
    for (uint32_t night = 0; night < NIGHTS; night++) {
        Gate gate = gate_new(night);
        survived += play_night(&gate, night == 0 ? TURNS_SHOWN : 0);
        beaten += gate.raiders_beaten;
    }
    printf("The guard survived %d of %d nights and beat %d raiders.\n", survived, NIGHTS, beaten);
    return 0;
}
