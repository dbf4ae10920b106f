/* The search by play. */
#ifndef BTQC_SYNTH_SEARCH_H
#define BTQC_SYNTH_SEARCH_H

#include "synth/problem.h"

/* The problem has a judge. Gives an array of Solution. */
GArray *search_by_play(const Problem *problem, GError **error);

#endif
