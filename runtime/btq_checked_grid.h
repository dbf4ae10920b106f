/* The grid operations that can go wrong, with their run-time errors. */
#ifndef BTQ_CHECKED_GRID_H
#define BTQ_CHECKED_GRID_H

BTQ_HELPER BtqGrid *btq_made_grid(BtqGame *game, BtqGrid *grid, uint32_t place)
{
    if (grid == NULL)
        btq_fail(game, place,
                 "the grids pass the limit on their memory; make fewer or smaller ones");
    return grid;
}

BTQ_HELPER BtqGrid *btq_new_grid(BtqGame *game, int32_t width, int32_t height, int32_t neighbours,
                                 uint32_t place)
{
    if (!btq_in_range(width, 1, BTQ_GRID_SIDE_LIMIT) ||
        !btq_in_range(height, 1, BTQ_GRID_SIDE_LIMIT))
        btq_fail(game, place, "a grid of %d by %d is outside the limit of 1 to %d cells a side",
                 width, height, (int)BTQ_GRID_SIDE_LIMIT);
    if (neighbours != 4 && neighbours != 8)
        btq_fail(game, place, "a grid has 4 or 8 neighbours, not %d", neighbours);
    return btq_made_grid(game, btq_grid_make(game->grids, width, height, neighbours), place);
}

BTQ_HELPER BtqGrid *btq_drawn_grid(BtqGame *game, const char *const *rows, int32_t neighbours,
                                   uint32_t place)
{
    if (neighbours != 4 && neighbours != 8)
        btq_fail(game, place, "a grid has 4 or 8 neighbours, not %d", neighbours);
    return btq_made_grid(game, btq_grid_from_rows(game->grids, rows, neighbours), place);
}

BTQ_HELPER void btq_set_blocked(BtqGame *game, BtqGrid **grid, BtqCell cell, bool is_blocked,
                                uint32_t place)
{
    if (!btq_grid_contains(*grid, cell)) {
        /* Outside the map is blocked already. */
        if (is_blocked)
            return;
        btq_fail(game, place, "cell(%d, %d) is outside the grid, so it cannot be opened", cell.x,
                 cell.y);
    }
    if (!btq_grid_set(game->grids, grid, cell, is_blocked))
        btq_made_grid(game, NULL, place);
}

BTQ_HELPER BtqCell btq_free_cell(BtqGame *game, BtqGrid *grid, uint32_t place)
{
    BtqCell cell = {0, 0};
    if (!btq_grid_free_cell(grid, &game->cell_random, &cell))
        btq_fail(game, place, "the grid has no open cell");
    return cell;
}

#endif
