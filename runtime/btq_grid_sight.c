/* Sight lines. Pairs of cells repeat so seldom that a short line is traced faster than it is looked
 * up, so only long ones are cached. */
#include "btq_grid_search.h"

#include <stdlib.h>

enum { LONGEST_UNCACHED_LINE = 64, CELLS_PER_TEST = 8 };

/* Bresenham's line, on which a tie takes the diagonal step. The slope is a fraction of 2^32,
 * rounded up, which is exact enough for any side. Where the line is blocked is hard to predict, so
 * cells are tested in groups. */
static inline bool trace(const BtqGrid *grid, BtqCell from, BtqCell to)
{
    int32_t across = abs(to.x - from.x);
    int32_t down = to.y - from.y;
    int32_t longer = btq_max_int(across, down);
    uint64_t shorter = (uint64_t)btq_min_int(across, down);
    uint64_t slope = ((shorter << 32) + (uint64_t)longer) / (uint64_t)btq_max_int(longer, 1);
    const ptrdiff_t moves[2] = {grid->width + 2, 1 - 2 * (to.x < from.x)};
    ptrdiff_t straight = moves[across > down];
    ptrdiff_t aside = moves[across <= down];

    const uint8_t *cell = &grid->cells[btq_grid_index(grid, from)];
    uint64_t drift = UINT64_C(1) << 31;
    uint8_t blocked = *cell;
    for (; longer >= CELLS_PER_TEST; longer -= CELLS_PER_TEST) {
#pragma GCC unroll 8
        for (int i = 0; i < CELLS_PER_TEST; i++) {
            drift += slope;
            cell += straight;
            blocked |= cell[(ptrdiff_t)(drift >> 32) * aside];
        }
        if (blocked)
            return false;
    }
    for (; longer > 0; longer--) {
        drift += slope;
        cell += straight;
        blocked |= cell[(ptrdiff_t)(drift >> 32) * aside];
    }
    return !blocked;
}

bool btq_trace_line(const BtqGrid *grid, BtqCell from, BtqCell to)
{
    return trace(grid, from, to);
}

bool btq_grid_sees(BtqGrids *grids, const BtqGrid *grid, BtqCell a, BtqCell b)
{
    if (!btq_grid_contains(grid, a) || !btq_grid_contains(grid, b))
        return false;
    uint64_t first = btq_cell_bits(a) < btq_cell_bits(b) ? btq_cell_bits(a) : btq_cell_bits(b);
    uint64_t last = first ^ btq_cell_bits(a) ^ btq_cell_bits(b);
    if (btq_max_int(abs(a.x - b.x), abs(a.y - b.y)) <= LONGEST_UNCACHED_LINE)
        return trace(grid, btq_cell_of(first), btq_cell_of(last));
    return btq_grid_ask(grids, grid, first, last, BTQ_ASK_SIGHT, BTQ_HIDDEN) == BTQ_IN_SIGHT;
}
