/* Finding the name that a misspelled one was meant to be. */
#ifndef BTQC_BASE_SUGGEST_H
#define BTQC_BASE_SUGGEST_H

#include <stddef.h>

/* Start with `Suggestion suggestion = {.written = name};` and offer it each candidate. */
typedef struct {
    const char *written;
    const char *best; /* null while nothing is close enough */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

#endif
