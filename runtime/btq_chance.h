/* The language's dice. */
#ifndef BTQ_CHANCE_H
#define BTQ_CHANCE_H

BTQ_INLINE bool btq_chance(BtqGame *game, float probability, uint32_t place)
{
    if (BTQ_RARELY(isnan(probability)))
        btq_fail(game, place, "the chance is NaN (not a number)");
    return btq_random_fraction(&game->random) < probability;
}

BTQ_INLINE int32_t btq_random_int(BtqGame *game, int32_t low, int32_t high, uint32_t place)
{
    if (BTQ_RARELY(low > high))
        btq_fail(game, place, "random(%d..%d) has nothing to choose from", low, high);
    uint64_t count = (uint64_t)((int64_t)high - low + 1);
    return (int32_t)(low + (int64_t)btq_random_below(&game->random, count));
}

BTQ_INLINE int32_t btq_random_int_below(BtqGame *game, int32_t low, int32_t end, uint32_t place)
{
    if (BTQ_RARELY(low >= end))
        btq_fail(game, place, "random(%d..<%d) has nothing to choose from", low, end);
    return btq_random_int(game, low, end - 1, place);
}

BTQ_INLINE float btq_uniform(BtqGame *game, float low, float high)
{
    return (float)(low + ((double)high - low) * btq_random_fraction(&game->random));
}

/* Box and Muller's method. */
BTQ_HELPER float btq_normal(BtqGame *game, float mean, float deviation)
{
    float radius = btq_sqrt(-2 * btq_log((float)(1 - btq_random_fraction(&game->random))));
    float angle = (float)(6.283185307179586 * btq_random_fraction(&game->random));
    return mean + deviation * (radius * btq_cos(angle));
}

BTQ_INLINE int32_t btq_choose(BtqGame *game, const float *weights, int32_t count, uint32_t place)
{
    double total = 0;
#pragma GCC unroll 8
    for (int32_t branch = 0; branch < count; branch++) {
        if (BTQ_RARELY(!isfinite(weights[branch]) || weights[branch] < 0))
            btq_fail(game, place,
                     "the weight of branch %d is %g; it must be finite and not negative",
                     branch + 1, (double)weights[branch]);
        total += weights[branch];
    }
    if (BTQ_RARELY(total == 0))
        btq_fail(game, place, "every weight is zero, so there is nothing to choose");
    double point = btq_random_fraction(&game->random) * total;
    double passed = 0;
    int32_t chosen = 0;
#pragma GCC unroll 8
    for (int32_t branch = 0; branch < count - 1; branch++) {
        passed += weights[branch];
        chosen += point >= passed;
    }
    return chosen;
}

#endif
