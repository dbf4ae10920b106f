/* Grids: blocked cells, shortest paths and sight lines. */
#ifndef BTQ_GRID_H
#define BTQ_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "btq_random.h"

typedef struct {
    int32_t x, y;
} BtqCell;

/* A grid in a spec is a pointer to one of these; null is a grid with no cells. */
typedef struct BtqGrid BtqGrid;

/* The grids of one game, and their caches. All zero to start. */
typedef struct BtqGrids BtqGrids;

#endif
