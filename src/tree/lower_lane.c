/* Lanes: positions, the slots that running nodes share, halting, and the `parallel` node. */
#include "tree/lower_internal.h"

Slot *slot_new(Lowering *lowering, const char *name, uint32_t greatest, bool is_timer)
{
    if (!lowering->keeps_memory)
        return NULL;
    SlotList *item = ARENA_NEW(lowering->arena, SlotList);
    *item = (SlotList){{.name = name, .bits = g_bit_storage(greatest)}, is_timer, lowering->slots};
    lowering->slots = item;
    return &item->slot;
}

static const Slot *take_spare(Lowering *lowering, Spare ***list, uint32_t greatest, bool is_timer)
{
    if (!lowering->keeps_memory)
        return NULL;
    if (**list == NULL) {
        **list = ARENA_NEW(lowering->arena, Spare);
        (**list)->slot = slot_new(lowering, is_timer ? "timeout" : "counter", greatest, is_timer);
    }
    Slot *slot = (**list)->slot;
    slot->bits = MAX(slot->bits, g_bit_storage(greatest));
    *list = &(**list)->deeper;
    return slot;
}

const Slot *site_take_counter(Site *site, uint32_t greatest)
{
    return take_spare(site->lowering, &site->counters, greatest, false);
}

const Slot *site_take_timer(Site *site, uint32_t greatest)
{
    return take_spare(site->lowering, &site->timers, greatest, true);
}

Site site_in_lane(Site site, Lane *lane)
{
    site.lane = lane;
    site.counters = &lane->counters;
    site.timers = &lane->timers;
    return site;
}

/* Gives the next free position. */
static int32_t number_positions(Shape *shape, int32_t next)
{
    shape->first = next;
    if (shape->kind == NODE_ACTION || shape->kind == NODE_REPEAT || shape->kind == NODE_RETRY ||
        shape->kind == NODE_PARALLEL)
        next++;
    for (size_t i = 0; i < shape->child_count && shape->kind != NODE_PARALLEL; i++)
        next = number_positions(shape->children[i], next) + shape->children[i]->can_pause_after;
    shape->last = next - 1;
    return next;
}

/* Makes `position` the lane's, halting what was there. */
static void take_over(Cursor at, const Lane *lane, int32_t position)
{
    Arena *arena = at.arena;
    at = build_if(at, term_not(arena, term_is(arena, term_slot(arena, lane->position), position)));
    build_call(at, lane->halt);
    build_store(at, lane->position, term_int(arena, position));
}

/* A lane's halting routine, as it is being written. */
typedef struct {
    Lowering *lowering;
    Lane *lane;
    Cursor at;
    const Term *position;
    int32_t *actions; /* by position */
} Halting;

static void fill_lane(Lowering *lowering, Lane *lane, Shape *root);

static void add_lanes(const Halting *halting, Shape *parallel)
{
    Arena *arena = halting->at.arena;
    parallel->lanes = ARENA_ARRAY(arena, Lane, parallel->child_count);
    Cursor enter = build_routine(arena, "enter_parallel", TYPE_VOID);
    build_call(enter, halting->lane->enter);
    take_over(enter, halting->lane, parallel->first);
    Cursor halt = build_if(halting->at, term_is(arena, halting->position, parallel->first));
    for (size_t i = 0; i < parallel->child_count; i++) {
        Lane *lane = &parallel->lanes[i];
        lane->enter = enter.routine;
        fill_lane(halting->lowering, lane, parallel->children[i]);
        build_call(halt, lane->halt);
    }
}

static void find_running_nodes(const Halting *halting, Shape *shape)
{
    if (shape->kind == NODE_PARALLEL) {
        add_lanes(halting, shape);
        return;
    }
    if (shape->kind == NODE_ACTION)
        halting->actions[shape->first] = shape->node->number;
    for (size_t i = 0; i < shape->child_count; i++)
        find_running_nodes(halting, shape->children[i]);
}

static void fill_lane(Lowering *lowering, Lane *lane, Shape *root)
{
    Arena *arena = lowering->arena;
    int32_t count = number_positions(root, FIRST_POSITION);
    lane->position = slot_new(lowering, "position", (uint32_t)count - 1, false);
    lane->held = root->can_commit ? slot_new(lowering, "committed", 1, false) : NULL;

    Cursor at = build_routine(arena, "halt_branch", TYPE_VOID);
    lane->halt = at.routine;
    const Term *position = build_let(at, "position", term_slot(arena, lane->position));
    build_store(at, lane->position, term_int(arena, AT_NOTHING));
    build_store(at, lane->held, term_int(arena, 0));
    Halting halting = {lowering, lane, at, position, ARENA_ARRAY(arena, int32_t, count)};
    for (int32_t i = 0; i < count; i++)
        halting.actions[i] = NO_ACTION;
    find_running_nodes(&halting, root);

    /* The test of the range also keeps a damaged save from reading past the table. */
    at = build_if(at, term_within(arena, position, FIRST_POSITION, count - 1));
    const Term *action = build_let(
        at, "action", term_table(arena, "action_at", halting.actions, (size_t)count, position));
    build_halt(build_if(at, term_within(arena, action, 0, INT32_MAX)), action);
}

Lane *lane_for_tree(Lowering *lowering, Shape *root)
{
    Lane *lane = ARENA_NEW(lowering->arena, Lane);
    if (lowering->keeps_memory)
        fill_lane(lowering, lane, root);
    return lane;
}

const Term *lane_is_inside(Site site, const Shape *shape)
{
    if (site.lane->position == NULL)
        return term_bool(false);
    return term_within(site.arena, term_slot(site.arena, site.lane->position), shape->first,
                       shape->last);
}

/* While a lane is held its tick goes straight down to the committed action, so the flag can only be
 * set in the nodes around that. */
const Term *lane_is_held(Site site, const Shape *shape)
{
    if (!shape->can_commit)
        return term_bool(false);
    return term_not(site.arena, term_is(site.arena, term_slot(site.arena, site.lane->held), 0));
}

static const Term *lane_is_busy(Site site)
{
    Arena *arena = site.arena;
    return term_not(arena, term_is(arena, term_slot(arena, site.lane->position), AT_NOTHING));
}

static void run_action(Site site, const Term *position, const Term *action, const Term *leaf)
{
    Arena *arena = site.arena;
    const Lane *lane = site.lane;
    const Term *run = term_new(arena, TERM_RUN, TYPE_INT, (const Term *[]){action, leaf}, 2);
    if (lane->position == NULL) {
        build_set(site.at, site.status, run);
        return;
    }
    build_call(site.at, lane->enter);
    const Term *is_resumed =
        term_binary(arena, TERM_EQUAL, term_slot(arena, lane->position), position);
    build_call(build_if(site.at, term_and(arena, lane_is_busy(site), term_not(arena, is_resumed))),
               lane->halt);
    build_store(site.at, site.lowering->leaf,
                term_binary(arena, TERM_ADD, leaf, term_int(arena, 1)));
    build_set(site.at, site.status, run);
    if (site.lowering->is_for_game)
        set_status(site_if(site, term_not(arena, term_within(arena, site.status, BTQ_SUCCESS,
                                                             BTQ_RUNNING))),
                   BTQ_FAILURE);
    build_store(
        site.at, lane->position,
        term_choose(arena, status_is(site, BTQ_RUNNING), position, term_int(arena, AT_NOTHING)));
}

static Routine *act_routine(Site site)
{
    site.at = build_routine(site.arena, "act", TYPE_INT);
    const Term *action = build_parameter(site.at, "action", TYPE_INT);
    const Term *leaf = build_parameter(site.at, "leaf", TYPE_INT);
    const Term *position = build_parameter(site.at, "position", TYPE_INT);
    site.status = build_local(site.at, "status", TYPE_INT);
    run_action(site, position, action, leaf);
    build_return(site.at, site.status);
    return site.at.routine;
}

/* A compiler can inline the call where that pays; the interpreter cannot. */
void lane_act(Site site, const Term *position, const Term *action, const Term *leaf)
{
    if (!site.lowering->is_for_game) {
        run_action(site, position, action, leaf);
        return;
    }
    if (site.lane->act == NULL)
        site.lane->act = act_routine(site);
    build_set(site.at, site.status,
              term_call(site.arena, site.lane->act, (const Term *[]){action, leaf, position}));
}

void lane_pause(Site site, int32_t position)
{
    build_call(build_if(site.at, lane_is_busy(site)), site.lane->halt);
    build_store(site.at, site.lane->position, term_int(site.arena, position));
    set_status(site, BTQ_RUNNING);
}

void lane_settle(Site site)
{
    const Term *is_over = term_not(site.arena, status_is(site, BTQ_RUNNING));
    build_call(build_if(site.at, term_and(site.arena, is_over, lane_is_busy(site))),
               site.lane->halt);
}

static void tick_lane(Site site, const Shape *child)
{
    Arena *arena = site.arena;
    const Term *position = term_slot(arena, site.lane->position);
    Branches is_finished =
        build_if_else(site.at, term_within(arena, position, AT_SUCCESS, AT_FAILURE));
    build_set(is_finished.yes, site.status,
              term_binary(arena, TERM_SUBTRACT, position, term_int(arena, AT_SUCCESS)));
    site.at = is_finished.no;
    lower_node(site, child);
    lane_settle(site);
    if (site.lane->position != NULL)
        build_store(build_if(site.at, term_not(arena, status_is(site, BTQ_RUNNING))),
                    site.lane->position,
                    term_binary(arena, TERM_ADD, site.status, term_int(arena, AT_SUCCESS)));
}

static void count_status(Site site, const Term *count, BtqStatus status)
{
    build_set(site.at, count,
              term_binary(site.arena, TERM_ADD, count,
                          term_unary(site.arena, TERM_TO_INT, status_is(site, status))));
}

/* The outcome is settled, but must wait for a committed action. Calling the other children failures
 * cannot change it: enough have succeeded already, or too few can. */
static void stop_free_lanes(Site site, const Shape *shape, Lane *lanes)
{
    Arena *arena = site.arena;
    for (size_t i = 0; i < shape->child_count; i++) {
        Site inner = site_in_lane(site, &lanes[i]);
        const Term *is_unfinished =
            term_within(arena, term_slot(arena, lanes[i].position), FIRST_POSITION, INT32_MAX);
        Cursor at =
            build_if(site.at, term_and(arena, is_unfinished,
                                       term_not(arena, lane_is_held(inner, shape->children[i]))));
        build_call(at, lanes[i].halt);
        build_store(at, lanes[i].position, term_int(arena, AT_FAILURE));
    }
}

void lower_parallel(Site site, const Shape *shape)
{
    Arena *arena = site.arena;
    Lane *lanes =
        site.lowering->keeps_memory ? shape->lanes : ARENA_ARRAY(arena, Lane, shape->child_count);
    const Term *successes = build_variable(site.at, "successes", term_int(arena, 0));
    const Term *failures = build_variable(site.at, "failures", term_int(arena, 0));
    const Term **holds = ARENA_ARRAY(arena, const Term *, shape->child_count);
    for (size_t i = 0; i < shape->child_count; i++) {
        Site inner = site_in_lane(site, &lanes[i]);
        tick_lane(inner, shape->children[i]);
        count_status(site, successes, BTQ_SUCCESS);
        count_status(site, failures, BTQ_FAILURE);
        holds[i] = lane_is_held(inner, shape->children[i]);
    }
    int32_t needed = shape->node->number;
    const Term *has_won = term_within(arena, successes, needed, INT32_MAX);
    const Term *is_decided =
        term_or(arena, has_won,
                term_within(arena, failures, (int32_t)shape->child_count - needed + 1, INT32_MAX));
    const Term *is_held = build_let(site.at, "is_committed",
                                    term_join(arena, TERM_OR, holds, (int32_t)shape->child_count));

    Branches is_over =
        build_if_else(site.at, term_and(arena, is_decided, term_not(arena, is_held)));
    for (size_t i = 0; i < shape->child_count; i++)
        build_call(is_over.yes, lanes[i].halt);
    build_store(build_if(is_over.yes, lane_is_inside(site, shape)), site.lane->position,
                term_int(arena, AT_NOTHING));
    build_set(is_over.yes, site.status,
              term_choose(arena, has_won, term_meaning(arena, MEANS_STATUS, BTQ_SUCCESS),
                          term_meaning(arena, MEANS_STATUS, BTQ_FAILURE)));

    Site goes_on = site_at(site, is_over.no);
    if (shape->can_commit)
        stop_free_lanes(site_if(goes_on, is_decided), shape, lanes);
    take_over(goes_on.at, site.lane, shape->first);
    set_status(goes_on, BTQ_RUNNING);
    if (shape->can_commit)
        build_store(site.at, site.lane->held, term_unary(arena, TERM_TO_INT, is_held));
}
