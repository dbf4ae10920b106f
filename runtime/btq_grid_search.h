/* What the files behind btq_grid.h share. Paths are sought only between open cells. */
#ifndef BTQ_GRID_SEARCH_H
#define BTQ_GRID_SEARCH_H

#include "btq_grid.h"

/* Compilers turn a loop of this fixed length into vector instructions even at -O2. */
enum { BTQ_VECTOR_RUN = 32 };

/* With the border. */
static inline size_t btq_grid_area(const BtqGrid *grid)
{
    return (size_t)(grid->width + 2) * (size_t)(grid->height + 2);
}

static inline BtqCell btq_cell_of(uint64_t bits)
{
    BtqCell cell = {(int32_t)(uint32_t)bits, (int32_t)(bits >> 32)};
    return cell;
}

/* Whether the line is clear. Its ends are in the grid, and `to` is not above `from`. */
bool btq_trace_line(const BtqGrid *grid, BtqCell from, BtqCell to);

/* The start of a shortest path, as two answers. */
typedef struct {
    uint32_t step;
    uint32_t length;
} BtqRoute;

/* Working memory for searches. It grows when a grid is made, so that no question can fail. */
typedef struct {
    size_t area; /* of the largest grid so far */
    uint32_t *marks;
    uint32_t highest_mark;
    int32_t *queue;
    struct BtqSearchNode *nodes;
    uint64_t work; /* nodes made so far */
} BtqSearcher;

bool btq_searcher_reserve(BtqSearcher *searcher, size_t area);
void btq_searcher_free(BtqSearcher *searcher);

/* A search costs about as much as a field once it has made this many nodes. */
static inline uint32_t btq_nodes_per_field(size_t area)
{
    return (uint32_t)(area / 4);
}

/* A field holds, for each cell, the answer to BTQ_ASK_LENGTH toward one target, or 0 where the cell
 * is blocked. */
void btq_fill_field(BtqSearcher *searcher, const BtqGrid *grid, BtqCell target, uint32_t *field);
BtqRoute btq_read_field(const BtqGrid *grid, const uint32_t *field, BtqCell from, BtqCell target);

/* A faster way to fill a field, for a grid that suits it. False if some path is too long. */
bool btq_suits_bands(const BtqGrid *grid);
bool btq_flood_bands(const BtqGrid *grid, BtqCell target, uint32_t *field);

/* Gives two open cells the same number if a path joins them. */
void btq_fill_regions(BtqSearcher *searcher, const BtqGrid *grid, uint32_t *regions);

typedef struct {
    const BtqGrid *grid;
    BtqCell from, to;
    const uint32_t *guide; /* the lengths of a BtqGuide that fits this map, or null */
    uint32_t node_limit;   /* at most btq_nodes_per_field */
} BtqSearch;

/* False if it gave up at the limit. */
bool btq_search(BtqSearcher *searcher, const BtqSearch *search, BtqRoute *route);

/* A field kept to guide searches, even after its target has moved and its map has changed. */
typedef struct {
    uint64_t fingerprint; /* of the map that it was last fitted to */
    int32_t width, height, neighbours;
    uint32_t *lengths;
    size_t capacity;
} BtqGuide;

/* Does nothing if memory is short. */
void btq_guide_adopt(BtqGuide *guide, const BtqGrid *grid, const uint32_t *field);

/* Makes the guide fit this map, if that is much cheaper than a new field. */
void btq_guide_refit(BtqGuide *guide, const BtqGrid *grid, int32_t *queue);

/* Null unless the guide fits. */
static inline const uint32_t *btq_guide_for(const BtqGuide *guide, const BtqGrid *grid)
{
    return guide->fingerprint == grid->fingerprint ? guide->lengths : NULL;
}

/* The searcher, and the fields that it has made. */
typedef struct BtqPaths BtqPaths;

BtqPaths *btq_paths_create(void);
void btq_paths_destroy(BtqPaths *paths);
bool btq_paths_reserve(BtqPaths *paths, size_t area);

#endif
