/* States in the order of their distance: the least cost first, and of equals the fewest steps. */
#ifndef BTQC_PLAN_QUEUE_H
#define BTQC_PLAN_QUEUE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A distance, and a state that the user of it names. */
typedef struct {
    double cost;
    uint32_t steps;
    uint32_t state;
} Reach;

static inline bool reach_is_nearer(Reach first, Reach second)
{
    return first.cost != second.cost ? first.cost < second.cost : first.steps < second.steps;
}

/* A queue is an array of Reach, kept as a binary heap. */
GArray *queue_new(void);
void queue_push(GArray *queue, Reach reach);
Reach queue_pop(GArray *queue);

#endif
