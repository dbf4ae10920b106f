/* Writes a log of the game being played badly: by a cautious rule, with a random move half the
 * time. */
#include <stdint.h>
#include <stdio.h>

#include "diver.h"

enum { GAMES = 20000 };

static int careless_move(uint32_t *random)
{
    *random = *random * 1664525U + 1013904223U;
    if (*random >> 31 != 0)
        return (int)(*random >> 29) % MOVE_COUNT;
    if (diver_pearls() > 1 || diver_air() < diver_depth() + 3)
        return MOVE_RISE;
    return diver_depth() < 3 ? MOVE_DIVE : MOVE_GRAB;
}

int main(void)
{
    static const char *const names[MOVE_COUNT] = {"dive", "rise", "grab", "hide"};
    uint32_t random = 1;
    puts("episode,depth,air,pearls,shark,action,reward,outcome");
    for (int game = 0; game < GAMES; game++) {
        diver_reset(game);
        for (int tick = 1; tick <= TICKS_PER_GAME && !diver_has_drowned(); tick++) {
            int move = careless_move(&random);
            printf("%d,%d,%d,%d,%d,%s,", game, diver_depth(), diver_air(), diver_pearls(),
                   diver_sees_shark(), names[move]);
            printf("%g,", diver_step(move));
            puts(diver_has_drowned() ? "end" : tick == TICKS_PER_GAME ? "cut" : "");
        }
    }
    return 0;
}
