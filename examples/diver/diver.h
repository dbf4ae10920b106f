/* A small game of its own, which knows nothing of btqc: a diver gathers pearls, and has to come up
 * for air and keep still for sharks. Like most games it has global state and its own random
 * numbers. */
#ifndef DIVER_H
#define DIVER_H

#include <stdbool.h>

enum { MOVE_DIVE, MOVE_RISE, MOVE_GRAB, MOVE_HIDE, MOVE_COUNT };
enum { TICKS_PER_GAME = 200 };

/* Starts afresh. The same seed and moves give the same game. */
void diver_reset(int seed);

/* Plays one tick, and gives the points that it won or lost. */
float diver_step(int move);

int diver_depth(void);
int diver_air(void);
int diver_pearls(void);
bool diver_sees_shark(void);
bool diver_has_drowned(void);

#endif
