/* Grids: blocked cells, shortest paths and sight lines.
 *
 * A grid carries a 64-bit fingerprint of its contents, kept up to date as cells change, and all
 * that is cached is filed under it. So a change needs no invalidation, and a map that comes back
 * (a door that closes again, the same level in the next episode) finds its answers still there.
 * Only the look-up of a recent answer is inline; the searches are in btq_grid_*.c. */
#ifndef BTQ_GRID_H
#define BTQ_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "btq_math.h"
#include "btq_random.h"

#define BTQ_GRID_SIDE_LIMIT 4096
/* Bytes for all of one game's grids, at about a byte a cell. */
#define BTQ_GRID_MEMORY_LIMIT (256 << 20)
/* Bytes for one game's distance fields, though there is always room for one. */
#define BTQ_GRID_FIELD_LIMIT (64 << 20)
/* The length of a path that does not exist. */
#define BTQ_GRID_NO_PATH 1000000

typedef struct {
    int32_t x, y;
} BtqCell;

/* A grid in a spec is a pointer to one of these; null is a grid with no cells. */
typedef struct BtqGrid {
    int32_t width, height;
    int32_t neighbours;
    int32_t open_count;
    uint64_t fingerprint;
    uint64_t epoch; /* in which it was made */
    struct BtqGrid *next;
    uint8_t cells[]; /* 1 where blocked, by rows, inside a blocked border */
} BtqGrid;

typedef enum { BTQ_ASK_STEP, BTQ_ASK_LENGTH, BTQ_ASK_SIGHT, BTQ_QUESTION_COUNT } BtqQuestion;

/* The top bits of a question's hash pick its slot. The slot holds the other bits, and in the room
 * that leaves an answer, which is never 0. */
enum { BTQ_ANSWER_BITS = 14, BTQ_ANSWER_LIMIT = 1 << BTQ_ANSWER_BITS };

/* The grids of one game, and their caches. */
typedef struct BtqGrids {
    uint64_t epoch;
    size_t bytes;            /* of the grids in use */
    size_t collection_bytes; /* at which to look for dead ones */
    BtqGrid *in_use, *constants, *spares;
    size_t spare_bytes;
    struct BtqPaths *paths;
    uint64_t answers[BTQ_QUESTION_COUNT][BTQ_ANSWER_LIMIT];
} BtqGrids;

/* Null if memory is short. */
BtqGrids *btq_grids_create(void);
void btq_grids_destroy(BtqGrids *grids);

/* The grids made so far live for ever, and are copied before any change. */
void btq_grids_keep_constants(BtqGrids *grids);

/* Recycles every grid that is not a constant. */
void btq_grids_start_episode(BtqGrids *grids);

void btq_grids_sweep(BtqGrids *grids, const void *world, size_t bytes);

/* Call between ticks. Once enough has been made, recycles the grids that no aligned pointer in
 * `world` points to. */
static inline void btq_grids_collect(BtqGrids *grids, const void *world, size_t bytes)
{
    if (grids->bytes > grids->collection_bytes)
        btq_grids_sweep(grids, world, bytes);
}

/* Call on copying a value that holds a grid. A grid from an earlier epoch may have two owners, so
 * it is copied before it is changed. */
static inline void btq_grids_share(BtqGrids *grids)
{
    grids->epoch++;
}

/* Both give null for a side outside 0..BTQ_GRID_SIDE_LIMIT, for neighbours other than 4 or 8, and
 * past BTQ_GRID_MEMORY_LIMIT. `rows` ends with a null; each UTF-8 character is a cell. */
BtqGrid *btq_grid_make(BtqGrids *grids, int32_t width, int32_t height, int32_t neighbours);
BtqGrid *btq_grid_from_rows(BtqGrids *grids, const char *const *rows, int32_t neighbours);

/* A hint that the variable holding `old`, which may be null, is about to be overwritten. */
void btq_grid_release(BtqGrids *grids, BtqGrid *old);

/* The grid contains the cell. False if it had to be copied and memory is short. */
bool btq_grid_set(BtqGrids *grids, BtqGrid **place, BtqCell cell, bool blocked);

/* Any open cell, each as likely as the next. False if there is none. */
bool btq_grid_free_cell(const BtqGrid *grid, BtqRandom *random, BtqCell *out);

static inline bool btq_grid_contains(const BtqGrid *grid, BtqCell cell)
{
    return grid && (uint32_t)cell.x < (uint32_t)grid->width &&
           (uint32_t)cell.y < (uint32_t)grid->height;
}

static inline int32_t btq_grid_index(const BtqGrid *grid, BtqCell cell)
{
    return (cell.y + 1) * (grid->width + 2) + cell.x + 1;
}

static inline bool btq_grid_blocked(const BtqGrid *grid, BtqCell cell)
{
    return !btq_grid_contains(grid, cell) || grid->cells[btq_grid_index(grid, cell)];
}

static inline float btq_cell_distance(BtqCell a, BtqCell b)
{
    float across = (float)((int64_t)a.x - b.x);
    float down = (float)((int64_t)a.y - b.y);
    return sqrtf(across * across + down * down);
}

/* A distance in two forms, of which the compiler works out only those that are read. */
typedef struct {
    float length;
    uint64_t square; /* stops at its greatest value */
} BtqGap;

static inline BtqGap btq_cell_gap(BtqCell a, BtqCell b)
{
    uint64_t across = (uint64_t)((int64_t)a.x - b.x);
    uint64_t down = (uint64_t)((int64_t)a.y - b.y);
    uint64_t square = across * across + down * down;
    BtqGap gap = {btq_cell_distance(a, b), square | -(uint64_t)(square < down * down)};
    return gap;
}

/* Steps are numbered in the order in which they break ties. */
enum { BTQ_FIRST_STEP = 1, BTQ_NO_STEP = 9 };

static inline BtqCell btq_cell_after(BtqCell cell, uint32_t step)
{
    static const BtqCell steps[] = {{0, 0}, {1, 0},  {0, 1},   {-1, 0}, {0, -1},
                                    {1, 1}, {-1, 1}, {-1, -1}, {1, -1}, {0, 0}};
    BtqCell next = {cell.x + steps[step].x, cell.y + steps[step].y};
    return next;
}

/* The other answers: a length is BTQ_ZERO_LENGTH more than the number of steps. */
enum { BTQ_UNREACHABLE = 1, BTQ_ZERO_LENGTH = 2, BTQ_HIDDEN = 1, BTQ_IN_SIGHT = 2 };

/* Works out an answer, and files it. The cells are in the form of btq_cell_bits. */
uint32_t btq_grid_answer(BtqGrids *grids, const BtqGrid *grid, uint64_t a, uint64_t b,
                         BtqQuestion question);

/* Whether there is a path, which is often known without finding one. */
bool btq_grid_reachable(BtqGrids *grids, const BtqGrid *grid, BtqCell a, BtqCell b);

/* Cells in this form are ordered by y, then x. */
static inline uint64_t btq_cell_bits(BtqCell cell)
{
    return (uint64_t)(uint32_t)cell.y << 32 | (uint32_t)cell.x;
}

/* A question's two cells share one word, in which a coordinate has this many bits. */
enum { BTQ_COORDINATE_BITS = 12, BTQ_COORDINATE_MASK = (1 << BTQ_COORDINATE_BITS) - 1 };

/* On one map no two pairs share a hash. */
static inline uint64_t btq_pair_hash(const BtqGrid *grid, uint64_t a, uint64_t b)
{
    return ((a | b << BTQ_COORDINATE_BITS) + grid->fingerprint) * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint64_t *btq_answer_slot(BtqGrids *grids, BtqQuestion question, uint64_t hash)
{
    return &grids->answers[question][hash >> (64 - BTQ_ANSWER_BITS)];
}

/* `otherwise` is the answer if a cell is outside every grid. */
static inline uint32_t btq_grid_ask(BtqGrids *grids, const BtqGrid *grid, uint64_t a, uint64_t b,
                                    BtqQuestion question, uint32_t otherwise)
{
    const BtqCell farthest = {BTQ_COORDINATE_MASK, BTQ_COORDINATE_MASK};
    if (!grid || (a | b) & ~btq_cell_bits(farthest))
        return otherwise;
    uint64_t hash = btq_pair_hash(grid, a, b);
    uint64_t answer = *btq_answer_slot(grids, question, hash) ^ hash << BTQ_ANSWER_BITS;
    if (answer - 1 < BTQ_ANSWER_LIMIT - 1)
        return (uint32_t)answer;
    return btq_grid_answer(grids, grid, a, b, question);
}

/* No path starts or ends on a blocked cell. */
static inline int32_t btq_grid_path_length(BtqGrids *grids, const BtqGrid *grid, BtqCell a,
                                           BtqCell b)
{
    uint32_t answer = btq_grid_ask(grids, grid, btq_cell_bits(a), btq_cell_bits(b), BTQ_ASK_LENGTH,
                                   BTQ_UNREACHABLE);
    return answer == BTQ_UNREACHABLE ? BTQ_GRID_NO_PATH : (int32_t)(answer - BTQ_ZERO_LENGTH);
}

static inline BtqCell btq_grid_step_toward(BtqGrids *grids, const BtqGrid *grid, BtqCell a,
                                           BtqCell b)
{
    uint64_t target = btq_cell_bits(b);
    BtqCell next = btq_cell_after(
        a, btq_grid_ask(grids, grid, btq_cell_bits(a), target, BTQ_ASK_STEP, BTQ_NO_STEP));
    /* Most likely the walker will go on. */
    if (grid)
        __builtin_prefetch(
            btq_answer_slot(grids, BTQ_ASK_STEP, btq_pair_hash(grid, btq_cell_bits(next), target)));
    return next;
}

/* The line includes both of its ends. */
bool btq_grid_sees(BtqGrids *grids, const BtqGrid *grid, BtqCell a, BtqCell b);

#endif
