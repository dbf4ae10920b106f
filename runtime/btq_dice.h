/* The random numbers inside an episode. They take only 32-bit arithmetic, so that vector lanes can
 * draw the very same ones: each formula here is a macro that serves a number and a vector alike. */
#ifndef BTQ_DICE_H
#define BTQ_DICE_H

#include "btq_random.h"

typedef struct {
    uint32_t counter, key;
} BtqDice;

#define BTQ_DICE_STEP 0x9E3779B9U

/* Turns a counter into random bits, in place. */
#define BTQ_SCRAMBLE(bits, key)                                                                    \
    do {                                                                                           \
        (bits) = (((bits) ^ (bits) >> 16) * 0x21F0AAADU) ^ (key);                                  \
        (bits) = ((bits) ^ (bits) >> 15) * 0x735A2D97U;                                            \
        (bits) ^= (bits) >> 15;                                                                    \
    } while (0)

/* The top half of `bits * count`, for a count of at most BTQ_SMALL_COUNT. */
#define BTQ_SMALL_COUNT 0xFFFFU
#define BTQ_SCALE(bits, count)                                                                     \
    ((((bits) >> 16) * (count) + (((bits)&0xFFFFU) * (count) >> 16)) >> 16)

/* `stream` is btq_random_key's. */
static inline BtqDice btq_dice_start(uint64_t stream, uint64_t episode)
{
    uint64_t bits = btq_mix(stream + episode);
    BtqDice dice = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return dice;
}

static inline uint32_t btq_dice_roll(BtqDice *dice)
{
    uint32_t bits = dice->counter += BTQ_DICE_STEP;
    BTQ_SCRAMBLE(bits, dice->key);
    return bits;
}

/* From 0 up to `count`, which is at most 2^32. A large count takes a second roll, or some results
 * would come up more often than others. */
static inline uint32_t btq_dice_below(BtqDice *dice, uint64_t count)
{
    uint64_t scaled = btq_dice_roll(dice) * count;
    if (count > BTQ_SMALL_COUNT)
        scaled += btq_dice_roll(dice) * count >> 32;
    return (uint32_t)(scaled >> 32);
}

/* From 0 up to 1. */
static inline float btq_fraction_of(uint32_t bits)
{
    return (float)(int32_t)(bits >> 8) * 0x1p-24F;
}

#endif
