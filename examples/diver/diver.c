/* The rules. Pearls are likelier deep down, and so are sharks; they count only once they are
 * brought up. */
#include "diver.h"

#include <stdint.h>

enum { DEEPEST = 4, FULL_AIR = 12, FULL_BAG = 3 };

static struct {
    uint64_t random;
    int depth, air, pearls;
    bool shark, has_drowned;
} game;

static bool happens(uint32_t percent)
{
    game.random = game.random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (game.random >> 32) * 100 >> 32 < percent;
}

void diver_reset(int seed)
{
    game.random = (uint64_t)seed * UINT64_C(0x9E3779B97F4A7C15);
    game.depth = game.pearls = 0;
    game.air = FULL_AIR;
    game.shark = game.has_drowned = false;
}

float diver_step(int move)
{
    int points = 0;
    if (game.shark && move != MOVE_HIDE && happens(40)) {
        game.pearls = 0;
        points -= 5;
    }
    if (move == MOVE_DIVE && game.depth < DEEPEST)
        game.depth++;
    else if (move == MOVE_RISE && game.depth > 0)
        game.depth--;
    else if (move == MOVE_GRAB && game.pearls < FULL_BAG && happens(22 * (uint32_t)game.depth))
        game.pearls++;
    game.shark = game.depth >= 2 && happens(game.shark ? 30 : 12);
    if (game.depth == 0) {
        points += 10 * game.pearls;
        game.pearls = 0;
        game.air = FULL_AIR;
    } else if (game.air > 0) {
        game.air--;
    } else {
        game.has_drowned = true;
        points -= 30;
    }
    return (float)points;
}

int diver_depth(void)
{
    return game.depth;
}

int diver_air(void)
{
    return game.air;
}

int diver_pearls(void)
{
    return game.pearls;
}

bool diver_sees_shark(void)
{
    return game.shark;
}

bool diver_has_drowned(void)
{
    return game.has_drowned;
}
