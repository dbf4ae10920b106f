/* The life of a grid: making, copying on write, and recycling. Generated code never frees a grid.
 * They all die with the episode, and in a long one those that the world no longer points to are
 * swept. */
#include "btq_grid_search.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_COLLECTION_BYTES = 1 << 18, SPARES_TO_TRY = 8, DRAWS_BEFORE_COUNTING = 32 };
#define SPARE_BYTE_LIMIT ((size_t)32 << 20)

static size_t size_of(const BtqGrid *grid)
{
    return sizeof *grid + btq_grid_area(grid);
}

static void push(BtqGrid **list, BtqGrid *grid)
{
    grid->next = *list;
    *list = grid;
}

static BtqGrid *pop(BtqGrid **list)
{
    BtqGrid *grid = *list;
    *list = grid->next;
    return grid;
}

static void free_all(BtqGrid **list)
{
    while (*list)
        free(pop(list));
}

BtqGrids *btq_grids_create(void)
{
    BtqGrids *grids = calloc(1, sizeof *grids);
    if (!grids)
        return NULL;
    grids->collection_bytes = FIRST_COLLECTION_BYTES;
    grids->paths = btq_paths_create();
    if (!grids->paths) {
        free(grids);
        return NULL;
    }
    return grids;
}

void btq_grids_destroy(BtqGrids *grids)
{
    if (!grids)
        return;
    free_all(&grids->in_use);
    free_all(&grids->constants);
    free_all(&grids->spares);
    btq_paths_destroy(grids->paths);
    free(grids);
}

/* Half of what is left, at most, so that garbage alone does not reach the limit. */
static void plan_collection(BtqGrids *grids, size_t world_bytes)
{
    size_t allowance = FIRST_COLLECTION_BYTES + grids->bytes + world_bytes;
    size_t most = (BTQ_GRID_MEMORY_LIMIT - grids->bytes) / 2;
    grids->collection_bytes = grids->bytes + (allowance < most ? allowance : most);
}

void btq_grids_keep_constants(BtqGrids *grids)
{
    while (grids->in_use)
        push(&grids->constants, pop(&grids->in_use));
    btq_grids_share(grids);
    plan_collection(grids, 0);
}

static void recycle(BtqGrids *grids, BtqGrid *grid)
{
    grids->bytes -= size_of(grid);
    if (grids->spare_bytes > SPARE_BYTE_LIMIT) {
        free_all(&grids->spares);
        grids->spare_bytes = 0;
    }
    grids->spare_bytes += size_of(grid);
    push(&grids->spares, grid);
}

void btq_grids_start_episode(BtqGrids *grids)
{
    while (grids->in_use)
        recycle(grids, pop(&grids->in_use));
    plan_collection(grids, 0);
}

static int compare_addresses(const void *first, const void *second)
{
    uintptr_t a = *(const uintptr_t *)first;
    uintptr_t b = *(const uintptr_t *)second;
    return (a > b) - (a < b);
}

/* Sets the flag of each of the sorted addresses that the world holds. */
static void mark_held(const uintptr_t *addresses, bool *is_held, size_t count, const void *world,
                      size_t bytes)
{
    for (size_t offset = 0; offset + sizeof(uintptr_t) <= bytes; offset += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, (const char *)world + offset, sizeof word);
        if (word < addresses[0] || word > addresses[count - 1])
            continue;
        const uintptr_t *found = bsearch(&word, addresses, count, sizeof word, compare_addresses);
        if (found)
            is_held[found - addresses] = true;
    }
}

void btq_grids_sweep(BtqGrids *grids, const void *world, size_t bytes)
{
    size_t count = 0;
    for (const BtqGrid *grid = grids->in_use; grid; grid = grid->next)
        count++;
    uintptr_t *addresses = count ? calloc(count, sizeof *addresses + sizeof(bool)) : NULL;
    if (!addresses)
        return;
    bool *is_held = (bool *)(addresses + count);
    count = 0;
    for (const BtqGrid *grid = grids->in_use; grid; grid = grid->next)
        addresses[count++] = (uintptr_t)grid;
    qsort(addresses, count, sizeof *addresses, compare_addresses);
    mark_held(addresses, is_held, count, world, bytes);

    for (BtqGrid **link = &grids->in_use; *link;) {
        uintptr_t address = (uintptr_t)*link;
        const uintptr_t *found =
            bsearch(&address, addresses, count, sizeof address, compare_addresses);
        if (is_held[found - addresses])
            link = &(*link)->next;
        else
            recycle(grids, pop(link));
    }
    free(addresses);
    plan_collection(grids, bytes);
}

void btq_grid_release(BtqGrids *grids, BtqGrid *old)
{
    if (!old || old->epoch != grids->epoch)
        return;
    /* A grid made long ago is left to the sweep. */
    BtqGrid **link = &grids->in_use;
    for (int tried = 0; *link && tried < SPARES_TO_TRY; tried++, link = &(*link)->next) {
        if (*link == old) {
            recycle(grids, pop(link));
            return;
        }
    }
}

static BtqGrid *take_spare(BtqGrids *grids, size_t size)
{
    BtqGrid **link = &grids->spares;
    for (int tried = 0; *link && tried < SPARES_TO_TRY; tried++, link = &(*link)->next) {
        if (size_of(*link) == size) {
            grids->spare_bytes -= size;
            return pop(link);
        }
    }
    return NULL;
}

/* A grid with the header of `model`, and cells that are yet to be filled in. */
static BtqGrid *allocate(BtqGrids *grids, const BtqGrid *model)
{
    size_t size = size_of(model);
    if (grids->bytes + size > BTQ_GRID_MEMORY_LIMIT ||
        !btq_paths_reserve(grids->paths, btq_grid_area(model)))
        return NULL;
    BtqGrid *grid = take_spare(grids, size);
    if (!grid)
        grid = malloc(size);
    if (!grid)
        return NULL;
    *grid = *model;
    grid->epoch = grids->epoch;
    grids->bytes += size;
    push(&grids->in_use, grid);
    return grid;
}

/* A fingerprint is the exclusive or of these, for the shape and for each blocked cell. */
static uint64_t fingerprint_of(uint64_t feature)
{
    BtqRandom random = {feature * UINT64_C(0xD1B54A32D192ED03)};
    return btq_random_bits(&random);
}

BtqGrid *btq_grid_make(BtqGrids *grids, int32_t width, int32_t height, int32_t neighbours)
{
    if ((uint32_t)width > BTQ_GRID_SIDE_LIMIT || (uint32_t)height > BTQ_GRID_SIDE_LIMIT ||
        (neighbours != 4 && neighbours != 8))
        return NULL;
    uint64_t shape = (uint64_t)neighbours << 32 | (uint64_t)height << 16 | (uint64_t)width;
    BtqGrid model = {.width = width,
                     .height = height,
                     .neighbours = neighbours,
                     .open_count = width * height,
                     .fingerprint = fingerprint_of(shape)};
    BtqGrid *grid = allocate(grids, &model);
    if (!grid)
        return NULL;
    memset(grid->cells, 1, btq_grid_area(grid));
    for (BtqCell row = {0, 0}; row.y < height; row.y++)
        memset(&grid->cells[btq_grid_index(grid, row)], 0, (size_t)width);
    return grid;
}

static void flip(BtqGrid *grid, int32_t index)
{
    grid->cells[index] ^= 1;
    grid->open_count += grid->cells[index] ? -1 : 1;
    grid->fingerprint ^= fingerprint_of((uint64_t)index);
}

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xC0) != 0x80;
}

BtqGrid *btq_grid_from_rows(BtqGrids *grids, const char *const *rows, int32_t neighbours)
{
    int32_t width = 0;
    int32_t height = 0;
    for (; rows[height]; height++) {
        int32_t length = 0;
        for (const char *byte = rows[height]; *byte; byte++)
            length += starts_character(*byte);
        width = btq_max_int(width, length);
    }
    BtqGrid *grid = btq_grid_make(grids, width, height, neighbours);
    for (BtqCell row = {0, 0}; grid && row.y < height; row.y++) {
        int32_t index = btq_grid_index(grid, row);
        for (const char *byte = rows[row.y]; *byte; byte++) {
            if (*byte == '#')
                flip(grid, index);
            index += starts_character(*byte);
        }
    }
    return grid;
}

bool btq_grid_set(BtqGrids *grids, BtqGrid **place, BtqCell cell, bool blocked)
{
    const BtqGrid *old = *place;
    int32_t index = btq_grid_index(old, cell);
    if (old->cells[index] == blocked)
        return true;
    if (old->epoch != grids->epoch) {
        BtqGrid *copy = allocate(grids, old);
        if (!copy)
            return false;
        memcpy(copy->cells, old->cells, btq_grid_area(old));
        *place = copy;
    }
    flip(*place, index);
    return true;
}

static BtqCell nth_open_cell(const BtqGrid *grid, uint32_t to_skip)
{
    const uint8_t *open = memchr(grid->cells, 0, btq_grid_area(grid));
    const uint8_t *end = grid->cells + btq_grid_area(grid);
    for (; to_skip > 0; to_skip--)
        open = memchr(open + 1, 0, (size_t)(end - open - 1));
    int32_t index = (int32_t)(open - grid->cells);
    BtqCell cell = {index % (grid->width + 2) - 1, index / (grid->width + 2) - 1};
    return cell;
}

bool btq_grid_free_cell(const BtqGrid *grid, BtqRandom *random, BtqCell *out)
{
    if (!grid || grid->open_count == 0)
        return false;
    for (int draw = 0; draw < DRAWS_BEFORE_COUNTING; draw++) {
        out->x = (int32_t)btq_random_below(random, (uint64_t)grid->width);
        out->y = (int32_t)btq_random_below(random, (uint64_t)grid->height);
        if (!btq_grid_blocked(grid, *out))
            return true;
    }
    *out = nth_open_cell(grid, btq_random_below(random, (uint64_t)grid->open_count));
    return true;
}
