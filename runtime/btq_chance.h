/* The language's dice. */
#ifndef BTQ_CHANCE_H
#define BTQ_CHANCE_H

BTQ_INLINE bool btq_is_scripted(const BtqGame *game)
{
    return BTQ_HAS_GOAL && BTQ_RARELY(game->script != NULL) &&
           game->script->length < BTQ_SCRIPT_DRAWS;
}

/* One of `count` outcomes, which are equally likely unless they have weights. */
BTQ_APART uint32_t btq_follow_script(BtqScript *script, uint64_t count, const float *weights)
{
    uint32_t pick = script->picks[script->length];
    if (weights == NULL) {
        script->counts[script->length++] = count;
        script->probability /= (double)count;
        return pick;
    }
    uint32_t possible = 0;
    uint32_t chosen = 0;
    double total = 0;
    for (uint32_t outcome = 0; outcome < count; outcome++) {
        total += weights[outcome];
        if (weights[outcome] > 0 && possible++ == pick)
            chosen = outcome;
    }
    script->counts[script->length++] = possible;
    script->probability *= weights[chosen] / total;
    return chosen;
}

BTQ_INLINE bool btq_chance(BtqGame *game, float probability, uint32_t place)
{
    if (BTQ_RARELY(isnan(probability)))
        btq_fail(game, place, "the chance is NaN (not a number)");
    if (btq_is_scripted(game)) {
        float likelihood = btq_clamp_float(probability, 0, 1);
        return btq_follow_script(game->script, 2, (const float[]){1 - likelihood, likelihood});
    }
    int32_t threshold = (int32_t)(btq_clamp_float(probability, 0, 1) * 0x1p30F);
    return (int32_t)(btq_dice_roll(&game->dice) >> 2) < threshold;
}

BTQ_INLINE int32_t btq_random_int(BtqGame *game, int32_t low, int32_t high, uint32_t place)
{
    if (BTQ_RARELY(low > high))
        btq_fail(game, place, "random(%d..%d) has nothing to choose from", low, high);
    uint64_t count = (uint64_t)((int64_t)high - low + 1);
    if (btq_is_scripted(game))
        return (int32_t)(low + (int64_t)btq_follow_script(game->script, count, NULL));
    return (int32_t)(low + (int64_t)btq_dice_below(&game->dice, count));
}

BTQ_INLINE int32_t btq_random_int_below(BtqGame *game, int32_t low, int32_t end, uint32_t place)
{
    if (BTQ_RARELY(low >= end))
        btq_fail(game, place, "random(%d..<%d) has nothing to choose from", low, end);
    return btq_random_int(game, low, end - 1, place);
}

BTQ_INLINE float btq_uniform(BtqGame *game, float low, float high)
{
    return low + (high - low) * btq_fraction_of(btq_dice_roll(&game->dice));
}

/* Box and Muller's method. */
BTQ_HELPER float btq_standard_normal(uint32_t first, uint32_t second)
{
    float radius = btq_sqrt(-2 * btq_log(((float)first + 1) * 0x1p-32F));
    return radius * btq_cos(6.2831855F * btq_fraction_of(second));
}

BTQ_INLINE float btq_normal(BtqGame *game, float mean, float deviation)
{
    uint32_t first = btq_dice_roll(&game->dice);
    return mean + deviation * btq_standard_normal(first, btq_dice_roll(&game->dice));
}

BTQ_INLINE int32_t btq_choose(BtqGame *game, const float *weights, int32_t count, uint32_t place)
{
    float total = 0;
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
    if (BTQ_RARELY(isinf(total)))
        btq_fail(game, place, "the weights add up to more than a float can hold");
    if (btq_is_scripted(game))
        return (int32_t)btq_follow_script(game->script, (uint64_t)count, weights);
    float point = btq_fraction_of(btq_dice_roll(&game->dice)) * total;
    float passed = 0;
    int32_t chosen = 0;
#pragma GCC unroll 8
    for (int32_t branch = 0; branch < count - 1; branch++) {
        passed += weights[branch];
        chosen += point >= passed;
    }
    return chosen;
}

#endif
