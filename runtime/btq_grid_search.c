/* The two ways to find a path: a breadth-first flood, which answers for every cell at once, and A*,
 * which answers for one. Both give the step that the language defines, so it never matters which
 * of them ran. */
#include "btq_grid_search.h"

#include <stdlib.h>
#include <string.h>

typedef struct BtqSearchNode {
    int16_t x, y;
    uint32_t cost;  /* steps times RANKS, plus the rank of the first step */
    uint32_t below; /* on its stack; node 0 is the bottom */
} Node;

/* An estimate rises by at most two steps from a node to the next, so the stacks can form a ring. */
enum { RANKS = 8, STACK_COUNT = 4 * RANKS, SPARE_NODES = 2 * RANKS + 2 };

void btq_searcher_free(BtqSearcher *searcher)
{
    free(searcher->marks);
    free(searcher->queue);
    free(searcher->nodes);
}

bool btq_searcher_reserve(BtqSearcher *searcher, size_t area)
{
    if (area <= searcher->area)
        return true;
    BtqSearcher larger = {.area = area,
                          .marks = calloc(area, sizeof *larger.marks),
                          .queue = malloc(area * sizeof *larger.queue),
                          .nodes =
                              malloc((btq_nodes_per_field(area) + SPARE_NODES) * sizeof(Node))};
    if (!larger.marks || !larger.queue || !larger.nodes) {
        btq_searcher_free(&larger);
        return false;
    }
    btq_searcher_free(searcher);
    *searcher = larger;
    return true;
}

static void clear_field(const BtqGrid *grid, uint32_t *restrict field)
{
    const uint8_t *restrict cells = grid->cells;
    size_t left = btq_grid_area(grid);
    for (; left >= BTQ_VECTOR_RUN;
         left -= BTQ_VECTOR_RUN, field += BTQ_VECTOR_RUN, cells += BTQ_VECTOR_RUN) {
        for (int i = 0; i < BTQ_VECTOR_RUN; i++)
            field[i] = cells[i] ^ BTQ_UNREACHABLE;
    }
    for (size_t i = 0; i < left; i++)
        field[i] = cells[i] ^ BTQ_UNREACHABLE;
}

/* Without the branch this is twice as slow: each load then waits for the last store. */
static inline int32_t *reach(uint32_t *field, int32_t index, uint32_t value, int32_t *tail)
{
    if (field[index] == BTQ_UNREACHABLE) {
        field[index] = value;
        *tail++ = index;
    }
    return tail;
}

/* Spreads out from a cell that has its value already, adding `rise` with each step. */
static void flood(int32_t *queue, const BtqGrid *grid, uint32_t *field, int32_t start,
                  uint32_t rise)
{
    const int32_t row = grid->width + 2;
    const bool has_diagonals = grid->neighbours == 8;
    int32_t *tail = queue;
    *tail++ = start;
    for (const int32_t *head = queue; head < tail; head++) {
        int32_t index = *head;
        uint32_t value = field[index] + rise;
        tail = reach(field, index - row, value, tail);
        tail = reach(field, index - 1, value, tail);
        tail = reach(field, index + 1, value, tail);
        tail = reach(field, index + row, value, tail);
        if (has_diagonals) {
            tail = reach(field, index - row - 1, value, tail);
            tail = reach(field, index - row + 1, value, tail);
            tail = reach(field, index + row - 1, value, tail);
            tail = reach(field, index + row + 1, value, tail);
        }
    }
}

void btq_fill_field(BtqSearcher *searcher, const BtqGrid *grid, BtqCell target, uint32_t *field)
{
    if (btq_suits_bands(grid) && btq_flood_bands(grid, target, field))
        return;
    clear_field(grid, field);
    field[btq_grid_index(grid, target)] = BTQ_ZERO_LENGTH;
    flood(searcher->queue, grid, field, btq_grid_index(grid, target), 1);
}

void btq_fill_regions(BtqSearcher *searcher, const BtqGrid *grid, uint32_t *regions)
{
    clear_field(grid, regions);
    uint32_t region = BTQ_UNREACHABLE;
    for (size_t index = 0; index < btq_grid_area(grid); index++) {
        if (regions[index] == BTQ_UNREACHABLE) {
            regions[index] = ++region;
            flood(searcher->queue, grid, regions, (int32_t)index, 0);
        }
    }
}

/* Orders the steps that are equally short, and holds the step in its low bits. */
enum { STEP_BITS = 4, STEP_MASK = (1 << STEP_BITS) - 1 };

static uint32_t preference(BtqCell from, uint32_t step, BtqCell target)
{
    BtqCell next = btq_cell_after(from, step);
    int32_t across = target.x - next.x;
    int32_t down = target.y - next.y;
    return (uint32_t)(across * across + down * down) << STEP_BITS | step;
}

BtqRoute btq_read_field(const BtqGrid *grid, const uint32_t *field, BtqCell from, BtqCell target)
{
    BtqRoute route = {BTQ_NO_STEP, field[btq_grid_index(grid, from)]};
    if (route.length <= BTQ_ZERO_LENGTH)
        return route;
    uint32_t best = UINT32_MAX;
    for (uint32_t step = BTQ_FIRST_STEP; step <= (uint32_t)grid->neighbours; step++) {
        uint32_t is_longer =
            field[btq_grid_index(grid, btq_cell_after(from, step))] != route.length - 1;
        uint32_t candidate = preference(from, step, target) | -is_longer;
        best = candidate < best ? candidate : best;
    }
    route.step = best & STEP_MASK;
    return route;
}

/* A* in which the rank of a path's first step is a fraction of its cost, so that the cheapest path
 * is the shortest one with the preferred first step. Nodes of equal promise are taken last in,
 * first out, which in open country heads straight for the goal. */
typedef struct {
    BtqSearch task;
    Node *nodes;
    uint32_t node_count;
    uint32_t *marks; /* `ceiling` less the cell's cost; an earlier search's are all lower */
    uint32_t ceiling;
    int32_t goal_guide;
    uint32_t tops[STACK_COUNT];
} Frontier;

/* Never more than the true number of steps to the goal. */
static inline uint32_t estimate(const Frontier *frontier, BtqCell cell, int32_t index)
{
    int32_t across = abs(frontier->task.to.x - cell.x);
    int32_t down = abs(frontier->task.to.y - cell.y);
    int32_t steps =
        frontier->task.grid->neighbours == 8 ? btq_max_int(across, down) : across + down;
    if (frontier->task.guide)
        steps =
            btq_max_int(steps, abs((int32_t)frontier->task.guide[index] - frontier->goal_guide));
    return (uint32_t)steps;
}

static inline void offer(Frontier *frontier, BtqCell cell, uint32_t cost)
{
    int32_t index = btq_grid_index(frontier->task.grid, cell);
    if (frontier->task.grid->cells[index] || frontier->marks[index] >= frontier->ceiling - cost)
        return;
    frontier->marks[index] = frontier->ceiling - cost;
    uint32_t *top = &frontier->tops[(cost + RANKS * estimate(frontier, cell, index)) % STACK_COUNT];
    Node node = {(int16_t)cell.x, (int16_t)cell.y, cost, *top};
    *top = frontier->node_count++;
    frontier->nodes[*top] = node;
}

/* Offers the neighbours, with those that lead toward the goal last. */
static void expand(Frontier *frontier, BtqCell cell, uint32_t cost)
{
    /* Along the longer and the shorter side of the way to the goal. */
    static const BtqCell straight[] = {{-1, 0}, {0, -1}, {0, 1}, {1, 0}};
    static const BtqCell all[] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1},
                                  {0, 1},   {1, -1}, {1, 0},  {1, 1}};
    int32_t across = frontier->task.to.x - cell.x;
    int32_t down = frontier->task.to.y - cell.y;
    BtqCell horizontal = {across < 0 ? -1 : 1, 0};
    BtqCell vertical = {0, down < 0 ? -1 : 1};
    BtqCell longer = abs(across) >= abs(down) ? horizontal : vertical;
    BtqCell shorter = abs(across) >= abs(down) ? vertical : horizontal;
    int32_t count = frontier->task.grid->neighbours;
    const BtqCell *moves = count == 8 ? all : straight;
    for (int32_t i = 0; i < count; i++) {
        BtqCell next = {cell.x + moves[i].x * longer.x + moves[i].y * shorter.x,
                        cell.y + moves[i].x * longer.y + moves[i].y * shorter.y};
        offer(frontier, next, cost + RANKS);
    }
}

/* Offers the first steps, and lists them by rank. Gives the lowest total that any can have. */
static uint32_t set_out(Frontier *frontier, uint32_t *first_steps)
{
    const BtqSearch *task = &frontier->task;
    int32_t index = btq_grid_index(task->grid, task->from);
    frontier->marks[index] = frontier->ceiling;
    uint32_t count = (uint32_t)task->grid->neighbours;
    uint32_t preferences[RANKS];
    for (uint32_t i = 0; i < count; i++)
        preferences[i] = preference(task->from, BTQ_FIRST_STEP + i, task->to);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < count; other++)
            rank += preferences[other] < preferences[i];
        first_steps[rank] = BTQ_FIRST_STEP + i;
        offer(frontier, btq_cell_after(task->from, first_steps[rank]), RANKS + rank);
    }
    return RANKS * estimate(frontier, task->from, index);
}

static bool advance(Frontier *frontier, BtqRoute *route)
{
    const BtqSearch *task = &frontier->task;
    uint32_t first_steps[RANKS] = {0};
    uint32_t total = set_out(frontier, first_steps);
    for (uint32_t taken = 1; taken < frontier->node_count; taken++) {
        while (!frontier->tops[total % STACK_COUNT])
            total++;
        Node node = frontier->nodes[frontier->tops[total % STACK_COUNT]];
        frontier->tops[total % STACK_COUNT] = node.below;
        BtqCell cell = {node.x, node.y};
        if (cell.x == task->to.x && cell.y == task->to.y) {
            route->step = first_steps[node.cost % RANKS];
            route->length = BTQ_ZERO_LENGTH + node.cost / RANKS;
            return true;
        }
        if (frontier->node_count > task->node_limit)
            return false;
        if (frontier->marks[btq_grid_index(task->grid, cell)] == frontier->ceiling - node.cost)
            expand(frontier, cell, node.cost);
    }
    route->step = BTQ_NO_STEP;
    route->length = BTQ_UNREACHABLE;
    return true;
}

bool btq_search(BtqSearcher *searcher, const BtqSearch *search, BtqRoute *route)
{
    uint32_t cost_limit = RANKS * (search->node_limit + SPARE_NODES);
    if (searcher->highest_mark > UINT32_MAX - cost_limit) {
        memset(searcher->marks, 0, searcher->area * sizeof *searcher->marks);
        searcher->highest_mark = 0;
    }
    searcher->highest_mark += cost_limit;
    Frontier frontier = {.task = *search,
                         .nodes = searcher->nodes,
                         .node_count = 1,
                         .marks = searcher->marks,
                         .ceiling = searcher->highest_mark};
    if (search->guide)
        frontier.goal_guide = (int32_t)search->guide[btq_grid_index(search->grid, search->to)];
    bool is_answered = advance(&frontier, route);
    searcher->work += frontier.node_count;
    return is_answered;
}
