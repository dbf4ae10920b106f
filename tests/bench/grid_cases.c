/* The cost of a `step_toward` on several kinds of map, beside one plain breadth-first search from
 * the target to the hunter for each step. The hunter starts in one corner and the target in the
 * other, and a caught target jumps to a free cell. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "btq_grid.h"

typedef enum { SCATTERED, WALLS, MAZE, SPLIT } Terrain;

typedef struct {
    const char *name;
    int32_t side;
    Terrain terrain;
    bool target_moves, map_changes;
    int32_t ticks;
} Case;

static const Case cases[] = {
    {"fixed target", 100, SCATTERED, false, false, 200000},
    {"moving target", 30, WALLS, true, false, 200000},
    {"moving target", 100, SCATTERED, true, false, 50000},
    {"moving target, changing map", 100, SCATTERED, true, true, 20000},
    {"fixed target", 1000, SCATTERED, false, false, 200000},
    {"moving target", 1000, SCATTERED, true, false, 4000},
    {"moving target, changing map", 1000, SCATTERED, true, true, 4000},
    {"moving target, long walls", 1000, WALLS, true, false, 1000},
    {"moving target, maze", 1000, MAZE, true, false, 1000},
    {"moving target, no path", 1000, SPLIT, true, false, 20000},
    {"long walls, changing map", 1000, WALLS, true, true, 500},
};

typedef struct {
    const Case *rules;
    BtqGrids *grids;
    BtqGrid *map;
    BtqRandom random;
    BtqCell hunter, target, changed;
    int32_t *lengths, *queue; /* of the plain search */
} Chase;

static bool is_wall(Chase *chase, BtqCell cell)
{
    int32_t side = chase->rules->side;
    switch (chase->rules->terrain) {
    case WALLS: /* three, each open at the other end from the last */
        return (cell.x == side / 2 && cell.y > side / 10) ||
               ((cell.x == side / 4 || cell.x == 3 * side / 4) && cell.y < side - side / 10);
    case MAZE:
        return true;
    case SPLIT:
        return cell.x == side / 2;
    default:
        return btq_random_below(&chase->random, 10) == 0 && cell.x + cell.y > 4 &&
               cell.x + cell.y < 2 * side - 8;
    }
}

/* Digs from each room at even coordinates to its west or north neighbour. */
static void dig_maze(Chase *chase)
{
    for (BtqCell room = {0, 0}; room.y < chase->rules->side; room.y += 2) {
        for (room.x = 0; room.x < chase->rules->side; room.x += 2) {
            bool goes_west = room.y == 0 || (room.x > 0 && btq_random_below(&chase->random, 2));
            BtqCell door = {btq_max_int(room.x - goes_west, 0), room.y - !goes_west};
            btq_grid_set(chase->grids, &chase->map, room, false);
            btq_grid_set(chase->grids, &chase->map, door, false);
        }
    }
}

static void draw_map(Chase *chase, int32_t neighbours)
{
    int32_t side = chase->rules->side;
    chase->map = btq_grid_make(chase->grids, side, side, neighbours);
    for (BtqCell cell = {0, 0}; cell.y < side; cell.y++) {
        for (cell.x = 0; cell.x < side; cell.x++)
            btq_grid_set(chase->grids, &chase->map, cell, is_wall(chase, cell));
    }
    if (chase->rules->terrain == MAZE)
        dig_maze(chase);
    chase->target = (BtqCell){side - 2, side - 2};
}

static void move_world(Chase *chase)
{
    if (chase->hunter.x == chase->target.x && chase->hunter.y == chase->target.y) {
        BtqCell *jumper = chase->rules->target_moves ? &chase->target : &chase->hunter;
        btq_grid_free_cell(chase->map, &chase->random, jumper);
    }
    uint32_t step = BTQ_FIRST_STEP + btq_random_below(&chase->random, chase->map->neighbours);
    BtqCell next = btq_cell_after(chase->target, step);
    if (chase->rules->target_moves && !btq_grid_blocked(chase->map, next))
        chase->target = next;
    if (!chase->rules->map_changes)
        return;
    BtqCell cell;
    cell.x = (int32_t)btq_random_below(&chase->random, chase->rules->side);
    cell.y = (int32_t)btq_random_below(&chase->random, chase->rules->side);
    /* The last cell to change is drawn afresh, so that the map keeps its character. */
    btq_grid_set(chase->grids, &chase->map, chase->changed, is_wall(chase, chase->changed));
    if (btq_cell_distance(cell, chase->hunter) > 2 && btq_cell_distance(cell, chase->target) > 2) {
        btq_grid_set(chase->grids, &chase->map, cell, !btq_grid_blocked(chase->map, cell));
        chase->changed = cell;
    }
}

static int32_t plain_search(Chase *chase)
{
    const BtqGrid *map = chase->map;
    const int32_t row = map->width + 2;
    const int32_t offsets[] = {1, row, -1, -row, row + 1, row - 1, -row - 1, -row + 1};
    const int32_t neighbours = map->neighbours;
    const int32_t goal = btq_grid_index(map, chase->hunter);
    int32_t *lengths = chase->lengths;
    int32_t *queue = chase->queue;
    for (int32_t index = 0; index < row * row; index++)
        lengths[index] = 0;
    int32_t tail = 0;
    queue[tail++] = btq_grid_index(map, chase->target);
    lengths[queue[0]] = 1;
    for (int32_t head = 0; head < tail && !lengths[goal]; head++) {
        for (int32_t way = 0; way < neighbours; way++) {
            int32_t next = queue[head] + offsets[way];
            if (!lengths[next] && !map->cells[next]) {
                lengths[next] = lengths[queue[head]] + 1;
                queue[tail++] = next;
            }
        }
    }
    return lengths[goal] ? lengths[goal] - 1 : BTQ_GRID_NO_PATH;
}

static double microseconds_since(clock_t start)
{
    return 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

/* The plain search is timed at a sample of the ticks. */
static void run_case(const Case *rules, int32_t neighbours)
{
    enum { SAMPLES = 50 };
    size_t area = (size_t)(rules->side + 2) * (size_t)(rules->side + 2);
    Chase chase = {.rules = rules,
                   .grids = btq_grids_create(),
                   .lengths = calloc(area, sizeof(int32_t)),
                   .queue = calloc(area, sizeof(int32_t))};
    draw_map(&chase, neighbours);
    double ours = 0;
    double plain = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        clock_t start = clock();
        for (int32_t tick = 0; tick < rules->ticks / SAMPLES; tick++) {
            chase.hunter = btq_grid_step_toward(chase.grids, chase.map, chase.hunter, chase.target);
            move_world(&chase);
        }
        ours += microseconds_since(start) / rules->ticks;
        start = clock();
        int32_t length = plain_search(&chase);
        plain += microseconds_since(start) / SAMPLES;
        if (length != btq_grid_path_length(chase.grids, chase.map, chase.hunter, chase.target))
            abort();
    }
    printf("%-28s %5d %11d %10.3f %10.1f %9.1fx\n", rules->name, rules->side, neighbours, ours,
           plain, plain / ours);
    btq_grids_destroy(chase.grids);
    free(chase.lengths);
    free(chase.queue);
}

int main(void)
{
    printf("%-28s %5s %11s %10s %10s %10s\n", "case", "side", "neighbours", "btqc, us", "plain, us",
           "ratio");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_case(&cases[i], 4);
        run_case(&cases[i], 8);
    }
    return 0;
}
