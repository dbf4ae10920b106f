/* Guides for A*. Behind long walls the straight line is a poor estimate, but an old field gives a
 * good one: no path between two cells is shorter than the difference of their lengths. That stays
 * true when cells are blocked, and when one is opened the lengths around it are lowered to match.
 * So a guide is the field of a map in which every cell is open that has been open since. */
#include "btq_grid_search.h"

#include <stdlib.h>
#include <string.h>

void btq_guide_adopt(BtqGuide *guide, const BtqGrid *grid, const uint32_t *field)
{
    size_t area = btq_grid_area(grid);
    if (area > guide->capacity) {
        uint32_t *lengths = realloc(guide->lengths, area * sizeof *lengths);
        if (!lengths)
            return;
        guide->lengths = lengths;
        guide->capacity = area;
    }
    memcpy(guide->lengths, field, area * sizeof *field);
    guide->width = grid->width;
    guide->height = grid->height;
    guide->neighbours = grid->neighbours;
    guide->fingerprint = grid->fingerprint;
}

static int32_t neighbour_of(const BtqGrid *grid, int32_t index, int32_t step)
{
    const BtqCell origin = {0, 0};
    BtqCell move = btq_cell_after(origin, (uint32_t)step);
    return index + move.y * (grid->width + 2) + move.x;
}

/* Whether a cell of length `from` offers a shorter way to an open neighbour of length `to`. */
static bool shortens(uint32_t from, uint32_t to)
{
    return from >= BTQ_ZERO_LENGTH && (to == BTQ_UNREACHABLE || to > from + 1);
}

/* Gives the number of cells that changed. */
static size_t open_cell(uint32_t *lengths, const BtqGrid *grid, int32_t opened, int32_t *queue)
{
    lengths[opened] = BTQ_UNREACHABLE;
    for (int32_t step = BTQ_FIRST_STEP; step <= grid->neighbours; step++) {
        uint32_t beside = lengths[neighbour_of(grid, opened, step)];
        if (shortens(beside, lengths[opened]))
            lengths[opened] = beside + 1;
    }
    size_t count = 0;
    queue[count++] = opened;
    for (size_t head = 0; head < count; head++) {
        for (int32_t step = BTQ_FIRST_STEP; step <= grid->neighbours; step++) {
            int32_t next = neighbour_of(grid, queue[head], step);
            if (shortens(lengths[queue[head]], lengths[next])) {
                lengths[next] = lengths[queue[head]] + 1;
                queue[count++] = next;
            }
        }
    }
    return count;
}

/* The first cell from `index` on that the map has open and the guide has not, or the area. */
static size_t find_opened(const uint32_t *lengths, const BtqGrid *grid, size_t index)
{
    size_t area = btq_grid_area(grid);
    for (; index + BTQ_VECTOR_RUN <= area; index += BTQ_VECTOR_RUN) {
        const uint32_t *run = &lengths[index];
        const uint8_t *cells = &grid->cells[index];
        uint32_t has_one = 0;
        for (int i = 0; i < BTQ_VECTOR_RUN; i++)
            has_one |= (run[i] | cells[i]) == 0;
        if (has_one)
            break;
    }
    while (index < area && (lengths[index] | grid->cells[index]))
        index++;
    return index;
}

void btq_guide_refit(BtqGuide *guide, const BtqGrid *grid, int32_t *queue)
{
    if (guide->fingerprint == grid->fingerprint || guide->neighbours != grid->neighbours ||
        guide->width != grid->width || guide->height != grid->height)
        return;
    size_t area = btq_grid_area(grid);
    size_t changed = 0;
    for (size_t index = 0; (index = find_opened(guide->lengths, grid, index)) < area;) {
        changed += open_cell(guide->lengths, grid, (int32_t)index, queue);
        if (changed > btq_nodes_per_field(area)) {
            /* It is of another map, and not worth trying again. */
            guide->neighbours = 0;
            return;
        }
    }
    guide->fingerprint = grid->fingerprint;
}
