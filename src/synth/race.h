/* Races: finding the best of many candidates while playing the poor ones very little. */
#ifndef BTQC_SYNTH_RACE_H
#define BTQC_SYNTH_RACE_H

#include "synth/candidate.h"

typedef struct {
    bool is_upset; /* the winner is new, and clearly better than the first of the favourites */
    double error;  /* of a typical difference between the winner and another finisher */
} RaceResult;

/* Leaves the best `keep` of `field` in it, the best first. The first `favourite_count` go straight
 * to the last heat. The first heat has `episodes` episodes, and each later one more. Where episodes
 * can be cut short, the early heats are; and in a race of one or two episodes, all. */
RaceResult race(Contest *contest, GPtrArray *field, size_t favourite_count, size_t keep,
                uint32_t episodes);

/* Spends about `steps` in finding episodes that the candidate does not win, and makes them the
 * contest's setbacks. */
void race_find_setbacks(Contest *contest, const Candidate *candidate, double steps);

#endif
