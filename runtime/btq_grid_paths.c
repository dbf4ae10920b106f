/* Answers the questions that the inline cache could not. A target is searched for with A* until
 * the searches have cost as much as a field would, and only then gets its field. So a base that
 * everyone walks to costs one flood, and a fleeing enemy or a changing map costs none. Fields lie
 * in a ring, where the newest overwrites the oldest. */
#include "btq_grid_search.h"

#include <stdlib.h>

enum {
    TARGET_SLOTS = 1 << 13,
    FIRST_RING_WORDS = 1 << 18,
    RING_WORD_LIMIT = BTQ_GRID_FIELD_LIMIT / sizeof(uint32_t),
    /* In nodes. It gives a small map its fields at once. */
    SEARCH_OVERHEAD = 256,
    /* How many times as fast a field is made in bands. */
    BANDS_SAVING = 4,
    /* A search that meets little in its way makes fewer nodes than this for each step. */
    EASY_NODES_PER_STEP = 8
};

/* The regions of a map are filed as the field of this cell, which is in the border. */
enum { REGIONS = 0 };

typedef struct {
    uint64_t key;       /* the fingerprint plus the cell's index */
    uint64_t field_end; /* counted along the ring without wrapping; 0 if it never had a field */
    uint64_t work;      /* spent on searches for it since it last got a field */
} Target;

struct BtqPaths {
    BtqSearcher searcher;
    uint32_t *ring;
    size_t ring_words;
    uint64_t ring_end;
    BtqGuide guide;
    Target targets[TARGET_SLOTS];
};

BtqPaths *btq_paths_create(void)
{
    return calloc(1, sizeof(BtqPaths));
}

void btq_paths_destroy(BtqPaths *paths)
{
    btq_searcher_free(&paths->searcher);
    free(paths->guide.lengths);
    free(paths->ring);
    free(paths);
}

/* Drops every field. */
static bool grow_ring(BtqPaths *paths, size_t words)
{
    uint32_t *ring = malloc(words * sizeof *ring);
    if (!ring)
        return false;
    free(paths->ring);
    paths->ring = ring;
    paths->ring_words = words;
    paths->ring_end = (paths->ring_end / words + 2) * words;
    return true;
}

bool btq_paths_reserve(BtqPaths *paths, size_t area)
{
    if (area > paths->ring_words &&
        !grow_ring(paths, area > FIRST_RING_WORDS ? area : FIRST_RING_WORDS))
        return false;
    return btq_searcher_reserve(&paths->searcher, area);
}

/* Null if the slot is another's. */
static Target *find_target(BtqPaths *paths, const BtqGrid *grid, int32_t index)
{
    uint64_t key = grid->fingerprint + (uint64_t)index;
    Target *target = &paths->targets[key % TARGET_SLOTS];
    return target->key == key ? target : NULL;
}

static Target *claim_target(BtqPaths *paths, const BtqGrid *grid, int32_t index)
{
    Target fresh = {.key = grid->fingerprint + (uint64_t)index};
    Target *target = &paths->targets[fresh.key % TARGET_SLOTS];
    if (target->key != fresh.key)
        *target = fresh;
    return target;
}

static const uint32_t *find_field(BtqPaths *paths, const BtqGrid *grid, int32_t index)
{
    const Target *target = find_target(paths, grid, index);
    if (!target || !target->field_end)
        return NULL;
    uint64_t start = target->field_end - btq_grid_area(grid);
    return paths->ring_end - start <= paths->ring_words ? &paths->ring[start % paths->ring_words]
                                                        : NULL;
}

/* Small fields are so cheap to make again that they get less than the whole allowance. */
static size_t ring_word_limit(size_t area)
{
    size_t words = RING_WORD_LIMIT / 8 + 64 * area;
    return words < RING_WORD_LIMIT ? words : RING_WORD_LIMIT;
}

static uint32_t *place_field(BtqPaths *paths, const BtqGrid *grid, int32_t index)
{
    Target *target = claim_target(paths, grid, index);
    size_t area = btq_grid_area(grid);
    /* Making a field twice shows that the ring is too small. If it cannot grow it still works. */
    if (target->field_end && paths->ring_words < ring_word_limit(area)) {
        size_t words = 4 * paths->ring_words;
        (void)grow_ring(paths, words < ring_word_limit(area) ? words : ring_word_limit(area));
    }
    size_t start = (size_t)(paths->ring_end % paths->ring_words);
    if (start + area > paths->ring_words) {
        paths->ring_end += paths->ring_words - start;
        start = 0;
    }
    paths->ring_end += area;
    target->field_end = paths->ring_end;
    target->work = 0;
    return &paths->ring[start];
}

static const uint32_t *make_field(BtqPaths *paths, const BtqGrid *grid, BtqCell cell)
{
    uint32_t *field = place_field(paths, grid, btq_grid_index(grid, cell));
    btq_fill_field(&paths->searcher, grid, cell, field);
    return field;
}

static bool has_earned_field(BtqPaths *paths, const BtqGrid *grid, int32_t index)
{
    const Target *target = find_target(paths, grid, index);
    uint32_t saving = index != REGIONS && btq_suits_bands(grid) ? BANDS_SAVING : 1;
    return target && target->work * saving >= btq_nodes_per_field(btq_grid_area(grid));
}

/* The cell's field if it has one or has earned one. */
static const uint32_t *field_of(BtqPaths *paths, const BtqGrid *grid, BtqCell cell)
{
    int32_t index = btq_grid_index(grid, cell);
    const uint32_t *field = find_field(paths, grid, index);
    return !field && has_earned_field(paths, grid, index) ? make_field(paths, grid, cell) : field;
}

/* Likewise. */
static const uint32_t *regions_of(BtqPaths *paths, const BtqGrid *grid)
{
    const uint32_t *found = find_field(paths, grid, REGIONS);
    if (found || !has_earned_field(paths, grid, REGIONS))
        return found;
    uint32_t *regions = place_field(paths, grid, REGIONS);
    btq_fill_regions(&paths->searcher, grid, regions);
    return regions;
}

/* Tries briefly, then briefly from the other end in case the goal is walled in, then at length. */
static bool search_both_ways(BtqPaths *paths, const BtqGrid *grid, BtqCell from, BtqCell to,
                             BtqRoute *route)
{
    BtqSearch search = {grid, from, to, btq_guide_for(&paths->guide, grid),
                        btq_nodes_per_field(btq_grid_area(grid))};
    BtqSearch brief = search;
    brief.node_limit =
        SEARCH_OVERHEAD + EASY_NODES_PER_STEP * (uint32_t)(abs(to.x - from.x) + abs(to.y - from.y));
    if (brief.node_limit < search.node_limit / 4) {
        if (btq_search(&paths->searcher, &brief, route))
            return true;
        brief.from = to;
        brief.to = from;
        if (btq_search(&paths->searcher, &brief, route) && route->length == BTQ_UNREACHABLE)
            return true;
        btq_guide_refit(&paths->guide, grid, paths->searcher.queue);
        search.guide = btq_guide_for(&paths->guide, grid);
    }
    return btq_search(&paths->searcher, &search, route);
}

typedef enum { NEEDS_STEP, NEEDS_LENGTH, NEEDS_ANY_PATH } Need;

/* Charges the search to each field that would have saved it. */
static BtqRoute search_route(BtqPaths *paths, const BtqGrid *grid, BtqCell from, BtqCell to,
                             Need need)
{
    uint64_t work_before = paths->searcher.work;
    BtqRoute route;
    bool is_answered = search_both_ways(paths, grid, from, to, &route);
    uint64_t work = paths->searcher.work - work_before + SEARCH_OVERHEAD;
    if (is_answered) {
        claim_target(paths, grid, btq_grid_index(grid, to))->work += work;
    } else {
        const uint32_t *field = make_field(paths, grid, to);
        btq_guide_adopt(&paths->guide, grid, field);
        route = btq_read_field(grid, field, from, to);
    }
    if (need != NEEDS_STEP)
        claim_target(paths, grid, btq_grid_index(grid, from))->work += work;
    if (need == NEEDS_ANY_PATH || route.length == BTQ_UNREACHABLE)
        claim_target(paths, grid, REGIONS)->work += work;
    return route;
}

/* Only as much of the route as is needed is right. */
static BtqRoute find_route(BtqPaths *paths, const BtqGrid *grid, BtqCell from, BtqCell to,
                           Need need)
{
    const BtqRoute none = {BTQ_NO_STEP, BTQ_UNREACHABLE};
    const BtqRoute empty = {BTQ_NO_STEP, BTQ_ZERO_LENGTH};
    if (btq_grid_blocked(grid, from) || btq_grid_blocked(grid, to))
        return none;
    int32_t from_index = btq_grid_index(grid, from);
    int32_t to_index = btq_grid_index(grid, to);
    if (from_index == to_index)
        return empty;

    const uint32_t *field = field_of(paths, grid, to);
    if (field && need == NEEDS_STEP)
        return btq_read_field(grid, field, from, to);
    if (field)
        return (BtqRoute){BTQ_NO_STEP, field[from_index]};
    field = need == NEEDS_STEP ? NULL : field_of(paths, grid, from);
    if (field)
        return (BtqRoute){BTQ_NO_STEP, field[to_index]};

    const uint32_t *regions = regions_of(paths, grid);
    if (regions && regions[from_index] != regions[to_index])
        return none;
    if (regions && need == NEEDS_ANY_PATH)
        return empty;
    return search_route(paths, grid, from, to, need);
}

bool btq_grid_reachable(BtqGrids *grids, const BtqGrid *grid, BtqCell a, BtqCell b)
{
    return find_route(grids->paths, grid, a, b, NEEDS_ANY_PATH).length != BTQ_UNREACHABLE;
}

uint32_t btq_grid_answer(BtqGrids *grids, const BtqGrid *grid, uint64_t a, uint64_t b,
                         BtqQuestion question)
{
    BtqCell from = btq_cell_of(a);
    BtqCell to = btq_cell_of(b);
    uint32_t answer;
    if (question == BTQ_ASK_SIGHT)
        answer = btq_trace_line(grid, from, to) ? BTQ_IN_SIGHT : BTQ_HIDDEN;
    else if (question == BTQ_ASK_STEP)
        answer = find_route(grids->paths, grid, from, to, NEEDS_STEP).step;
    else
        answer = find_route(grids->paths, grid, from, to, NEEDS_LENGTH).length;
    uint64_t hash = btq_pair_hash(grid, a, b);
    if (answer < BTQ_ANSWER_LIMIT)
        *btq_answer_slot(grids, question, hash) = hash << BTQ_ANSWER_BITS | answer;
    return answer;
}
