#include "base/suggest.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

/* Edits of one letter, or swaps of two neighbours; letter case is free. */
static size_t edit_distance(const char *first, size_t rows, const char *second, size_t columns)
{
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t row = 0; row <= rows; row++) {
        for (size_t column = 0; column <= columns; column++) {
            if (row == 0 || column == 0) {
                cost[row][column] = (unsigned char)(row + column);
                continue;
            }
            int differs = g_ascii_tolower(first[row - 1]) != g_ascii_tolower(second[column - 1]);
            int best = MIN(cost[row - 1][column], cost[row][column - 1]) + 1;
            best = MIN(best, cost[row - 1][column - 1] + differs);
            if (row > 1 && column > 1 && first[row - 1] == second[column - 2] &&
                first[row - 2] == second[column - 1])
                best = MIN(best, cost[row - 2][column - 2] + 1);
            cost[row][column] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t written_length = strlen(suggestion->written);
    size_t length = strlen(candidate);
    if (written_length > LONGEST_NAME || length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(suggestion->written, written_length, candidate, length);
    size_t longer = MAX(written_length, length);
    if (distance > (longer + 1) / 3 || distance >= longer)
        return;
    if (suggestion->best == NULL || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
