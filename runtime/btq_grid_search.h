/* What the files behind btq_grid.h share. Cells given to these functions are open. */
#ifndef BTQ_GRID_SEARCH_H
#define BTQ_GRID_SEARCH_H

#include "btq_grid.h"

/* With the border. */
static inline size_t btq_grid_area(const BtqGrid *grid)
{
    return (size_t)(grid->width + 2) * (size_t)(grid->height + 2);
}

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
    return (uint32_t)(area / 3);
}

/* A field holds, for each cell, the answer to BTQ_ASK_LENGTH toward one target, or 0 where the cell
 * is blocked. */
void btq_fill_field(BtqSearcher *searcher, const BtqGrid *grid, BtqCell target, uint32_t *field);
BtqRoute btq_read_field(const BtqGrid *grid, const uint32_t *field, BtqCell from, BtqCell target);

/* Gives two open cells the same number if a path joins them. */
void btq_fill_regions(BtqSearcher *searcher, const BtqGrid *grid, uint32_t *regions);

typedef struct {
    const BtqGrid *grid;
    BtqCell from, to;
    const uint32_t *guide; /* any field of this map, or null */
    uint32_t node_limit;   /* at most btq_nodes_per_field */
} BtqSearch;

/* False if it gave up at the limit. */
bool btq_search(BtqSearcher *searcher, const BtqSearch *search, BtqRoute *route);

/* The searcher, and the fields that it has made. */
typedef struct BtqPaths BtqPaths;

BtqPaths *btq_paths_create(void);
void btq_paths_destroy(BtqPaths *paths);
bool btq_paths_reserve(BtqPaths *paths, size_t area);

#endif
