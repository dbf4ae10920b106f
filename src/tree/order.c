/* Works out the constants of `random` and `nearest` nodes. */
#include "tree/order.h"

#include <float.h>
#include <math.h>

const float *order_weights(Arena *arena, const Node *random)
{
    float greatest = FLT_MIN;
    for (size_t i = 0; i < random->child_count; i++)
        greatest = MAX(greatest, random->weights[i]);
    float *weights = ARENA_ARRAY(arena, float, random->child_count);
    for (size_t i = 0; i < random->child_count; i++)
        weights[i] = greatest > 0x1p24F ? random->weights[i] / greatest : random->weights[i];
    return weights;
}

static double declared_range(const Observation *observation)
{
    if (observation->type == TYPE_BOOL || observation->type == TYPE_ENUM || observation->is_ranged)
        return (double)observation->high - observation->low;
    if (observation->clause.kind == BUCKETS_EVEN)
        return observation->clause.high - observation->clause.low;
    return 0;
}

const float *order_ranges(Arena *arena, const Interface *interface, const Node *nearest)
{
    double lows[OBSERVATION_LIMIT];
    double highs[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < OBSERVATION_LIMIT; i++) {
        lows[i] = INFINITY;
        highs[i] = -INFINITY;
    }
    for (size_t child = 0; child < nearest->child_count; child++) {
        const NearPoint *point = &nearest->points[child];
        for (const NearValue *near = point->values; near < point->values + point->count; near++) {
            lows[near->observation] = MIN(lows[near->observation], near->value);
            highs[near->observation] = MAX(highs[near->observation], near->value);
        }
    }
    float *ranges = ARENA_ARRAY(arena, float, interface->observation_count);
    for (int32_t i = 0; i < interface->observation_count; i++) {
        double range = declared_range(&interface->observations[i]);
        if (range <= 0)
            range = highs[i] - lows[i];
        ranges[i] = range < FLT_MIN ? 1 : (float)MIN(range, FLT_MAX);
    }
    return ranges;
}
