/* The rules of a small game: a guard holds a gate against raiders. It is the game that
 * ../guard.btq describes, and knows nothing of how the guard chooses. */
#ifndef GATE_H
#define GATE_H

#include "guard.h"

enum { TURNS_IN_A_NIGHT = 200 };

typedef struct {
    int32_t hp, arrows, raider;
    int32_t raiders_beaten, retreats;
    uint32_t dice;
} Gate;

static inline Gate gate_new(uint32_t seed)
{
    Gate gate = {100, 5, 0, 0, 0, seed};
    return gate;
}

static inline int32_t gate_roll(Gate *gate, int32_t low, int32_t high)
{
    gate->dice = gate->dice * 1664525 + 1013904223;
    return low + (int32_t)(gate->dice >> 16) % (high - low + 1);
}

/* Raw values: the compiled tree does the bucketing. */
static inline guard_inputs gate_observe(const Gate *gate)
{
    guard_inputs in;
    in.hp = gate->hp;
    in.armed = gate->arrows > 0;
    in.threat = gate->raider;
    return in;
}

/* The tree calls this for each action that it tries. */
static inline btq_status gate_run(void *user, guard_action action)
{
    Gate *gate = (Gate *)user;
    switch (action) {
    case GUARD_SHOOT:
        gate->arrows--;
        gate->raider -= gate_roll(gate, 10, 30);
        if (gate->raider <= 0) {
            gate->raider = 0;
            gate->raiders_beaten++;
        }
        return BTQ_SUCCESS;
    case GUARD_RESTOCK:
        gate->arrows = 5;
        return BTQ_SUCCESS;
    case GUARD_REST:
        gate->hp = gate->hp < 80 ? gate->hp + 20 : 100;
        return BTQ_SUCCESS;
    case GUARD_FLEE:
        gate->raider = 0;
        gate->retreats++;
        return BTQ_SUCCESS;
    default:
        return BTQ_FAILURE;
    }
}

/* False once the guard has fallen. */
static inline bool gate_raiders_move(Gate *gate)
{
    if (gate->raider > 0)
        gate->hp -= gate_roll(gate, 5, 20);
    else if (gate_roll(gate, 1, 10) <= 3)
        gate->raider = gate_roll(gate, 20, 60);
    return gate->hp > 0;
}

#endif
