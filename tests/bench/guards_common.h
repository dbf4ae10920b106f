/* What the benchmarks of compiled trees share: inputs and a clock. */
#ifndef BTQC_TESTS_GUARDS_COMMON_H
#define BTQC_TESTS_GUARDS_COMMON_H

#include <time.h>

#include "npc.h"

static inline uint32_t roll(uint64_t *dice, uint32_t count)
{
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*dice >> 32) * count >> 32);
}

static inline npc_inputs random_inputs(uint64_t *dice)
{
    npc_inputs in;
    in.hp = (int32_t)roll(dice, 101);
    in.ammo = (int32_t)roll(dice, 10);
    in.range = (float)roll(dice, 1 << 20) / (1 << 20);
    in.bearing = (float)roll(dice, 1 << 20) / (1 << 20);
    in.target = (int32_t)roll(dice, 8);
    in.allies = (int32_t)roll(dice, 8);
    in.seen = roll(dice, 2) != 0;
    in.covered = roll(dice, 2) != 0;
    return in;
}

/* Of this thread's processor time. */
static inline double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#endif
