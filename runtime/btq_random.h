/* Random numbers. A stream is fixed by the seed, its purpose and the episode, so an episode plays
 * the same on any thread, and a policy's own dice never disturb the game's. */
#ifndef BTQ_RANDOM_H
#define BTQ_RANDOM_H

#include <stdint.h>

typedef enum {
    BTQ_STREAM_GAME,
    BTQ_STREAM_TURN_ORDER,
    BTQ_STREAM_EXPLORATION,
    BTQ_STREAM_TREES,
    BTQ_STREAM_TRANSFER,
    BTQ_STREAM_SEARCH,
    BTQ_STREAM_CELLS
} BtqStream;

/* SplitMix64: its state is a counter, so draws do not wait for each other. */
typedef struct {
    uint64_t counter;
} BtqRandom;

static inline uint64_t btq_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

static inline uint64_t btq_random_key(uint64_t seed, BtqStream stream)
{
    return btq_mix(btq_mix(seed) + UINT64_C(0xD1B54A32D192ED03) * ((uint64_t)stream + 1));
}

static inline BtqRandom btq_random_start(uint64_t seed, BtqStream stream, uint64_t episode)
{
    BtqRandom random = {btq_mix(btq_random_key(seed, stream) + episode)};
    return random;
}

static inline uint64_t btq_random_bits(BtqRandom *random)
{
    random->counter += UINT64_C(0x9E3779B97F4A7C15);
    return btq_mix(random->counter);
}

/* From 0 up to `count`, which is at most 2^32. The bias is below 2^-32. */
static inline uint32_t btq_random_below(BtqRandom *random, uint64_t count)
{
    uint64_t bits = btq_random_bits(random);
    return (uint32_t)(((bits >> 32) * count + (((bits & UINT32_MAX) * count) >> 32)) >> 32);
}

/* From 0 up to 1. */
static inline double btq_random_fraction(BtqRandom *random)
{
    return (double)(int64_t)(btq_random_bits(random) >> 11) * 0x1p-53;
}

#endif
