/* Grids against a plain reading of the language's definitions, on random maps that change, and the
 * rules of their lifetime. */
#include <criterion/criterion.h>
#include <glib.h>

#include "btq_grid_search.h"

static const BtqCell compass[8] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                   {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

/* A grid beside the oracle's own copy of it. */
typedef struct {
    BtqGrids *grids;
    BtqGrid *grid;
    int width, height, neighbours;
    bool *walls;
    int *lengths; /* toward the target last measured */
    BtqRandom random;
} Trial;

static int below(Trial *trial, int count)
{
    return (int)btq_random_below(&trial->random, (uint64_t)count);
}

static bool same_cell(BtqCell a, BtqCell b)
{
    return a.x == b.x && a.y == b.y;
}

static bool is_open(const Trial *trial, BtqCell cell)
{
    return cell.x >= 0 && cell.x < trial->width && cell.y >= 0 && cell.y < trial->height &&
           !trial->walls[cell.y * trial->width + cell.x];
}

static int length_from(const Trial *trial, BtqCell cell)
{
    return is_open(trial, cell) ? trial->lengths[cell.y * trial->width + cell.x] : BTQ_GRID_NO_PATH;
}

static void measure(Trial *trial, BtqCell target)
{
    int count = trial->width * trial->height;
    for (int i = 0; i < count; i++)
        trial->lengths[i] = BTQ_GRID_NO_PATH;
    if (!is_open(trial, target))
        return;
    g_autofree BtqCell *queue = g_new(BtqCell, count);
    int tail = 0;
    queue[tail++] = target;
    trial->lengths[target.y * trial->width + target.x] = 0;
    for (int head = 0; head < tail; head++) {
        for (int way = 0; way < trial->neighbours; way++) {
            BtqCell next = {queue[head].x + compass[way].x, queue[head].y + compass[way].y};
            if (is_open(trial, next) && length_from(trial, next) == BTQ_GRID_NO_PATH) {
                trial->lengths[next.y * trial->width + next.x] =
                    length_from(trial, queue[head]) + 1;
                queue[tail++] = next;
            }
        }
    }
}

static BtqCell expected_step(const Trial *trial, BtqCell from, BtqCell target)
{
    BtqCell best = from;
    int least = INT32_MAX;
    for (int way = 0; way < trial->neighbours; way++) {
        BtqCell next = {from.x + compass[way].x, from.y + compass[way].y};
        int square =
            (next.x - target.x) * (next.x - target.x) + (next.y - target.y) * (next.y - target.y);
        if (length_from(trial, next) == length_from(trial, from) - 1 && square < least) {
            best = next;
            least = square;
        }
    }
    return best;
}

static bool expected_sight(const Trial *trial, BtqCell a, BtqCell b)
{
    bool is_backward = b.y < a.y || (b.y == a.y && b.x < a.x);
    BtqCell at = is_backward ? b : a;
    BtqCell end = is_backward ? a : b;
    int across = abs(end.x - at.x);
    int down = end.y - at.y;
    int error = across - down;
    while (is_open(trial, at) && !same_cell(at, end)) {
        int twice = 2 * error;
        if (twice >= -down) {
            error -= down;
            at.x += end.x > at.x ? 1 : -1;
        }
        if (twice <= across) {
            error += across;
            at.y++;
        }
    }
    return is_open(trial, at);
}

/* The target has been measured. Each question can leave a field behind, so the order varies. */
static void check_pair(Trial *trial, BtqCell from, BtqCell to)
{
    BtqGrids *grids = trial->grids;
    const BtqGrid *grid = trial->grid;
    int length = length_from(trial, from);
    for (int asked = 0; asked < 3; asked++) {
        int question = below(trial, 6);
        bool is_right;
        if (question == 0)
            is_right = btq_grid_path_length(grids, grid, from, to) == length;
        else if (question == 1)
            is_right = btq_grid_path_length(grids, grid, to, from) == length;
        else if (question == 2)
            is_right = btq_grid_reachable(grids, grid, from, to) == (length != BTQ_GRID_NO_PATH);
        else if (question == 3)
            is_right = btq_grid_sees(grids, grid, from, to) == expected_sight(trial, from, to);
        else
            is_right = same_cell(btq_grid_step_toward(grids, grid, from, to),
                                 expected_step(trial, from, to));
        if (!is_right)
            cr_assert_fail("question %d from (%d, %d) to (%d, %d) on %d x %d with %d neighbours",
                           question, from.x, from.y, to.x, to.y, trial->width, trial->height,
                           trial->neighbours);
    }
}

static void set_wall(Trial *trial, BtqCell cell, bool blocked)
{
    if (!btq_grid_contains(trial->grid, cell))
        return;
    trial->walls[cell.y * trial->width + cell.x] = blocked;
    if (!btq_grid_set(trial->grids, &trial->grid, cell, blocked))
        cr_assert_fail("out of memory");
}

/* Now and then just outside the map. */
static BtqCell any_cell(Trial *trial)
{
    int x = below(trial, trial->width + 2) - 1;
    BtqCell cell = {x, below(trial, trial->height + 2) - 1};
    return cell;
}

/* Scattered barriers and some long walls. */
static void draw_map(Trial *trial, int longest_side)
{
    trial->width = 1 + below(trial, longest_side);
    trial->height = 1 + below(trial, longest_side);
    trial->neighbours = below(trial, 2) ? 4 : 8;
    btq_grids_start_episode(trial->grids);
    trial->grid = btq_grid_make(trial->grids, trial->width, trial->height, trial->neighbours);
    int count = trial->width * trial->height;
    trial->walls = g_new0(bool, count);
    trial->lengths = g_new(int, count);
    for (int left = count * below(trial, 6) / 10; left > 0; left--)
        set_wall(trial, any_cell(trial), true);
    for (int walls = below(trial, 8); walls > 0; walls--) {
        BtqCell cell = any_cell(trial);
        uint32_t step = BTQ_FIRST_STEP + (uint32_t)below(trial, 4);
        for (int left = below(trial, longest_side); left > 0; left--) {
            set_wall(trial, cell, true);
            cell = btq_cell_after(cell, step);
        }
    }
}

static void erase_map(Trial *trial)
{
    g_free(trial->walls);
    g_free(trial->lengths);
}

/* A target that wanders, waits and jumps, on a map with a door and the odd new barrier. */
static void chase(Trial *trial, int ticks)
{
    BtqCell door = any_cell(trial);
    BtqCell hunter = any_cell(trial);
    BtqCell target = any_cell(trial);
    for (int tick = 0; tick < ticks; tick++) {
        if (below(trial, 10) == 0)
            set_wall(trial, door, !btq_grid_blocked(trial->grid, door));
        if (below(trial, 30) == 0)
            set_wall(trial, any_cell(trial), below(trial, 2));
        target =
            below(trial, 8) ? btq_cell_after(target, (uint32_t)below(trial, 10)) : any_cell(trial);
        measure(trial, target);
        check_pair(trial, hunter, target);
        for (int others = below(trial, 4); others > 0; others--)
            check_pair(trial, any_cell(trial), target);
        hunter = expected_step(trial, hunter, target);
    }
}

static void check_random_maps(int count, int longest_side)
{
    Trial trial = {.grids = btq_grids_create(), .random = {(uint64_t)longest_side}};
    for (int i = 0; i < count; i++) {
        draw_map(&trial, longest_side);
        chase(&trial, 60);
        erase_map(&trial);
    }
    btq_grids_destroy(trial.grids);
}

Test(grid, tiny_maps_agree_with_the_definitions)
{
    check_random_maps(1000, 8);
}

Test(grid, small_maps_agree_with_the_definitions)
{
    check_random_maps(200, 40);
}

Test(grid, large_maps_agree_with_the_definitions)
{
    check_random_maps(16, 250);
}

Test(grid, long_sight_lines_pass_through_the_right_cells)
{
    Trial trial = {.grids = btq_grids_create(), .width = BTQ_GRID_SIDE_LIMIT, .height = 200};
    trial.grid = btq_grid_make(trial.grids, trial.width, trial.height, 8);
    trial.walls = g_new0(bool, trial.width *trial.height);
    for (int left = 600; left > 0; left--)
        set_wall(&trial, any_cell(&trial), true);
    int seen = 0;
    for (int i = 0; i < 10000; i++) {
        BtqCell a = any_cell(&trial);
        BtqCell b = any_cell(&trial);
        bool is_seen = expected_sight(&trial, a, b);
        if (btq_grid_sees(trial.grids, trial.grid, a, b) != is_seen ||
            btq_grid_sees(trial.grids, trial.grid, b, a) != is_seen)
            cr_assert_fail("from (%d, %d) to (%d, %d)", a.x, a.y, b.x, b.y);
        seen += is_seen;
    }
    cr_assert(seen > 2000 && seen < 8000);
    erase_map(&trial);
    btq_grids_destroy(trial.grids);
}

Test(grid, a_guide_keeps_searches_right_as_the_map_changes)
{
    Trial trial = {.grids = btq_grids_create(), .random = {4}};
    BtqSearcher searcher = {0};
    cr_assert(btq_searcher_reserve(&searcher, 20000));
    BtqGuide guide = {0};
    int guided = 0;
    for (int map = 0; map < 300; map++) {
        draw_map(&trial, 24);
        BtqSearch search = {.grid = trial.grid, .node_limit = btq_nodes_per_field(searcher.area)};
        uint32_t field[26 * 26];
        if (btq_grid_free_cell(trial.grid, &trial.random, &search.to)) {
            btq_fill_field(&searcher, trial.grid, search.to, field);
            btq_guide_adopt(&guide, trial.grid, field);
        }
        for (int change = 0; change < 40; change++) {
            set_wall(&trial, any_cell(&trial), below(&trial, 2));
            btq_guide_refit(&guide, trial.grid, searcher.queue);
            search.guide = btq_guide_for(&guide, trial.grid);
            search.from = any_cell(&trial);
            search.to = any_cell(&trial);
            measure(&trial, search.to);
            int length = length_from(&trial, search.from);
            if (!search.guide || length == 0 || length == BTQ_GRID_NO_PATH)
                continue;
            BtqRoute route = {0};
            btq_search(&searcher, &search, &route);
            if ((int)route.length != BTQ_ZERO_LENGTH + length ||
                !same_cell(btq_cell_after(search.from, route.step),
                           expected_step(&trial, search.from, search.to)))
                cr_assert_fail("map %d, change %d", map, change);
            guided++;
        }
        erase_map(&trial);
    }
    cr_assert_gt(guided, 1000);
    free(guide.lengths);
    btq_searcher_free(&searcher);
    btq_grids_destroy(trial.grids);
}

Test(grid, a_search_is_right_after_its_marks_run_out)
{
    BtqGrids *grids = btq_grids_create();
    const char *const rows[] = {"...#..", ".#.#..", ".#....", NULL};
    BtqSearch search = {btq_grid_from_rows(grids, rows, 4), {0, 2}, {5, 0}, NULL, 100};
    BtqSearcher searcher = {0};
    cr_assert(btq_searcher_reserve(&searcher, 300));
    searcher.highest_mark = UINT32_MAX - 2000;
    for (int i = 0; i < 5; i++) {
        BtqRoute route;
        cr_assert(btq_search(&searcher, &search, &route));
        cr_assert_eq(route.length - BTQ_ZERO_LENGTH, 11);
    }
    btq_searcher_free(&searcher);
    btq_grids_destroy(grids);
}

Test(grid, a_path_can_be_longer_than_a_cached_answer)
{
    enum { SIDE = 201 };
    BtqGrids *grids = btq_grids_create();
    BtqGrid *grid = btq_grid_make(grids, SIDE, SIDE, 4);
    for (int y = 1; y < SIDE; y += 2) {
        for (int x = 0; x < SIDE - 1; x++)
            btq_grid_set(grids, &grid, (BtqCell){x + (y % 4 == 3), y}, true);
    }
    for (int i = 0; i < 2; i++)
        cr_assert_eq(btq_grid_path_length(grids, grid, (BtqCell){0, 0}, (BtqCell){200, 200}),
                     20400);
    btq_grids_destroy(grids);
}

Test(grid, any_cell_of_any_grid_can_be_asked_about)
{
    BtqGrids *grids = btq_grids_create();
    const BtqGrid *maps[] = {NULL, btq_grid_make(grids, 0, 0, 4), btq_grid_make(grids, 3, 3, 8)};
    const BtqCell far[] = {{INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}, {-1, 0}, {1, 4096}};
    const BtqCell near = {1, 1};
    for (int i = 0; i < 12; i++) {
        const BtqGrid *grid = maps[i / 4];
        BtqCell cell = far[i % 4];
        cr_assert(btq_grid_blocked(grid, cell));
        cr_assert_not(btq_grid_sees(grids, grid, near, cell));
        cr_assert_not(btq_grid_reachable(grids, grid, cell, cell));
        cr_assert_eq(btq_grid_path_length(grids, grid, near, cell), BTQ_GRID_NO_PATH);
        cr_assert(same_cell(btq_grid_step_toward(grids, grid, cell, near), cell));
    }
    cr_assert_eq(btq_cell_distance(far[0], (BtqCell){INT32_MAX, INT32_MIN}), 0x1p32F);
    cr_assert_eq(btq_cell_distance(near, (BtqCell){4, 5}), 5);
    btq_grids_destroy(grids);
}

Test(grid, rows_are_read_by_character_and_the_same_map_has_the_same_fingerprint)
{
    BtqGrids *grids = btq_grids_create();
    const char *const rows[] = {"\xC2\xB7\xC2\xB7#", "S.G", NULL};
    const BtqGrid *read = btq_grid_from_rows(grids, rows, 4);
    BtqGrid *built = btq_grid_make(grids, 3, 2, 4);
    cr_assert_neq(built->fingerprint, read->fingerprint);
    btq_grid_set(grids, &built, (BtqCell){0, 1}, true);
    btq_grid_set(grids, &built, (BtqCell){2, 0}, true);
    btq_grid_set(grids, &built, (BtqCell){0, 1}, false);
    cr_assert_eq(built->fingerprint, read->fingerprint);
    cr_assert_neq(btq_grid_from_rows(grids, rows, 8)->fingerprint, read->fingerprint);
    btq_grids_destroy(grids);
}

Test(grid, free_cells_are_even_even_when_rare)
{
    BtqGrids *grids = btq_grids_create();
    BtqGrid *grid = btq_grid_make(grids, 30, 3, 4);
    for (int i = 0; i < 90; i++)
        btq_grid_set(grids, &grid, (BtqCell){i % 30, i / 30}, i != 0 && i != 47 && i != 89);
    BtqRandom random = {1};
    BtqCell cell;
    int counts[3] = {0};
    for (int i = 0; i < 3000; i++) {
        cr_assert(btq_grid_free_cell(grid, &random, &cell) && !btq_grid_blocked(grid, cell));
        counts[cell.y]++;
    }
    for (int row = 0; row < 3; row++)
        cr_assert_lt(abs(counts[row] - 1000), 100);
    const char *const solid[] = {"##", NULL};
    cr_assert_not(btq_grid_free_cell(btq_grid_from_rows(grids, solid, 4), &random, &cell));
    cr_assert_not(btq_grid_free_cell(NULL, &random, &cell));
    btq_grids_destroy(grids);
}

Test(grid, a_change_reaches_neither_a_copy_nor_a_constant)
{
    BtqGrids *grids = btq_grids_create();
    BtqGrid *constant = btq_grid_make(grids, 2, 2, 4);
    btq_grids_keep_constants(grids);
    for (int episode = 0; episode < 3; episode++) {
        btq_grids_start_episode(grids);
        BtqGrid *first = constant;
        btq_grid_set(grids, &first, (BtqCell){0, 0}, true);
        BtqGrid *second = first;
        btq_grids_share(grids);
        btq_grid_set(grids, &second, (BtqCell){1, 1}, true);
        BtqGrid *third = first;
        btq_grids_share(grids);
        btq_grid_release(grids, third);
        third = btq_grid_make(grids, 2, 2, 4);
        cr_assert_eq(constant->open_count, 4);
        cr_assert_eq(first->open_count, 3);
        cr_assert_eq(second->open_count, 2);
        cr_assert_eq(third->open_count, 4);
    }
    btq_grids_destroy(grids);
}

Test(grid, a_long_episode_keeps_only_the_grids_that_it_holds)
{
    BtqGrids *grids = btq_grids_create();
    BtqGrid *world[3] = {btq_grid_make(grids, 99, 99, 4)};
    btq_grid_set(grids, &world[0], (BtqCell){5, 5}, true);
    for (int tick = 0; tick < 2000; tick++) {
        world[2] = world[0];
        btq_grids_share(grids);
        btq_grid_set(grids, &world[2], (BtqCell){tick % 99, 7}, true);
        btq_grids_collect(grids, (const void *)world, sizeof world);
        cr_assert(world[0]->open_count == 9800 && world[2]->open_count == 9799);
    }
    cr_assert_lt(grids->bytes, 1 << 20);
    btq_grids_destroy(grids);
}

Test(grid, limits_hold_at_their_edges)
{
    const int32_t side = BTQ_GRID_SIDE_LIMIT;
    BtqGrids *grids = btq_grids_create();
    cr_assert_null(btq_grid_make(grids, side + 1, 1, 4));
    cr_assert_null(btq_grid_make(grids, 1, -1, 4));
    cr_assert_null(btq_grid_make(grids, 1, 1, 6));
    BtqGrid *grid = btq_grid_make(grids, side, side, 8);
    BtqCell corner = {side - 1, side - 1};
    cr_assert_eq(btq_grid_path_length(grids, grid, (BtqCell){0, 0}, corner), side - 1);
    cr_assert(btq_grid_sees(grids, grid, corner, (BtqCell){0, 0}));
    for (int i = 0; i < 20; i++) {
        BtqGrid *next = btq_grid_make(grids, side, side, 8);
        btq_grid_release(grids, grid);
        grid = next;
        cr_assert_not_null(grid);
    }
    int count = 1;
    while (btq_grid_make(grids, side, side, 4))
        count++;
    cr_assert_eq(count, 15);
    btq_grids_share(grids);
    cr_assert_not(btq_grid_set(grids, &grid, corner, true));
    btq_grids_destroy(grids);
}
