/* The border between a planner and a compiled spec. The simulator of a spec with a `goal` also
 * exports `btq_stepper`, which plays single actions from any state for the first seat with one. */
#ifndef BTQ_STEPPING_H
#define BTQ_STEPPING_H

#include "btq_abi.h"

enum { BTQ_SCRIPT_DRAWS = 256, BTQ_STEP_INPUTS = 64, BTQ_STEP_ACTIONS = 256, BTQ_GOAL_PARTS = 64 };

/* Stands in for the dice while an episode starts, so that every start can be made in turn. */
typedef struct {
    uint32_t picks[BTQ_SCRIPT_DRAWS];  /* the outcome to take at each draw */
    uint64_t counts[BTQ_SCRIPT_DRAWS]; /* filled in: how many outcomes each draw had */
    int32_t length;                    /* filled in, as are the rest */
    double probability;
    bool is_whole; /* the dice were not needed: every draw had a list of outcomes */
} BtqScript;

typedef enum { BTQ_DECIDING, BTQ_AT_GOAL, BTQ_STUCK } BtqStanding;

/* From one decision to the next: an action, and the ticks in which the seat has no choice. */
typedef struct {
    const void *before; /* a world, as in sim/world.h */
    int32_t now;        /* moves on */
    int32_t action;     /* -1: only go on to the next decision, if this is not one */

    const void *after; /* holds until the next call */
    double cost;
    BtqStatus status; /* after a failure nothing below has a meaning */
    bool left_traces; /* the failed action changed the world */
    BtqStanding standing;
    BtqValue inputs[BTQ_STEP_INPUTS]; /* if deciding */
    uint64_t available[BTQ_STEP_ACTIONS / 64];
} BtqStep;

typedef struct {
    bool reads_clock; /* `now` is part of the state */
    /* Sets `after`. The script may be null. */
    BtqResult (*start)(BtqGame *game, uint64_t seed, uint64_t episode, BtqScript *script,
                       BtqStep *step, BtqFault *fault);
    BtqResult (*step)(BtqGame *game, BtqStep *step, BtqFault *fault);
    /* Bit N is set if part N of the goal holds before the step. */
    uint64_t (*goal_parts)(BtqGame *game, const BtqStep *step);
} BtqStepper;

extern const BtqStepper btq_stepper;

#endif
