/* The nodes that tick their children in the order written. Each leaves its result in the local
 * `status`; see lower_internal.h for how they resume and are halted. */
#include "tree/lower_internal.h"

static void lower_in_place(Site site, const Shape *shape);

/* A committed action goes on whatever the guards around it say. */
static const Term *may_enter(Site site, const Shape *shape)
{
    const Lowering *lowering = site.lowering;
    const Term *test = term_or(site.arena, lane_is_held(site, shape), shape->guard);
    if (shape->kind != NODE_ACTION || !lowering->skips_tried_leaves)
        return test;
    return term_and(
        site.arena, test,
        term_within(site.arena, term_slot(site.arena, lowering->leaf), INT32_MIN, shape->leaf));
}

static void report_found(Site site, const Term *found)
{
    if (site.is_in_part)
        found = term_int(site.arena, found->value.integer + PROBE_FOUND);
    build_return(site.at, found);
}

static void run_action(Site site, const Shape *shape)
{
    Arena *arena = site.arena;
    const Term *action = term_meaning(arena, MEANS_ACTION, shape->node->number);
    const Term *leaf = term_int(arena, shape->leaf);
    if (site.lowering->is_probe) {
        report_found(site, site.lowering->probe == PROBE_ACTION ? action : leaf);
        return;
    }
    lane_act(site, term_int(arena, shape->first), action, leaf);
    if (shape->can_commit)
        build_store(site.at, site.lane->held,
                    term_unary(arena, TERM_TO_INT, status_is(site, BTQ_RUNNING)));
}

/* What an action, a `check` or a `when` does once its guard has held. */
static void lower_guarded(Site site, const Shape *shape)
{
    if (shape->kind == NODE_ACTION)
        run_action(site, shape);
    else if (shape->kind == NODE_CHECK)
        set_status(site, BTQ_SUCCESS);
    else
        lower_node(site, shape->children[0]);
}

/* Opens the branch in which `test` holds; in the other the node fails. */
static Branches fail_unless(Site site, const Term *test)
{
    Branches branches = build_if_else(site.at, test);
    set_status(site_at(site, branches.no), BTQ_FAILURE);
    return branches;
}

static void break_unless(Site site, BtqStatus status)
{
    build_break(build_if(site.at, term_not(site.arena, status_is(site, status))));
}

/* The position when the tick reached the node, if it is to resume there, and else AT_NOTHING. */
static const Term *resume_point(Site site, const Shape *shape)
{
    bool resumes = shape->kind == NODE_SEQUENCE || shape->kind == NODE_STICKY_SELECTOR;
    const Term *test = resumes ? lane_is_inside(site, shape) : lane_is_held(site, shape);
    if (shape->child_count < 2 || test->kind == TERM_CONSTANT)
        return term_int(site.arena, AT_NOTHING);
    return build_let(site.at, "resume_at",
                     term_choose(site.arena, test, term_slot(site.arena, site.lane->position),
                                 term_int(site.arena, AT_NOTHING)));
}

/* Where a child goes: it is passed over when the node resumes at a later one. */
static Site unless_passed(Site site, const Term *resume_at, const Shape *shape, const Shape *child)
{
    if (resume_at->kind == TERM_CONSTANT || child->last >= shape->last)
        return site;
    return site_if(site, term_within(site.arena, resume_at, INT32_MIN, child->last));
}

static void lower_alternative(Site site, const Shape *shape);

static void lower_alternatives(Site site, const Shape *shape)
{
    const Term *resume_at = resume_point(site, shape);
    for (size_t i = 0; i < shape->child_count; i++)
        lower_alternative(unless_passed(site, resume_at, shape, shape->children[i]),
                          shape->children[i]);
}

/* A child of a selector: it breaks out unless it fails. Guards and nested selectors fail by doing
 * nothing, so a list of rules becomes a plain list of tests. */
static void lower_alternative(Site site, const Shape *shape)
{
    if (shape->is_part) {
        lower_node(site, shape);
        break_unless(site, BTQ_FAILURE);
        return;
    }
    build_comment(site.at, shape->title);
    switch (shape->kind) {
    case NODE_SELECTOR:
    case NODE_STICKY_SELECTOR:
        lower_alternatives(site, shape);
        break;
    case NODE_WHEN:
        lower_alternative(site_if(site, may_enter(site, shape)), shape->children[0]);
        break;
    case NODE_ACTION:
        site = site_if(site, may_enter(site, shape));
        run_action(site, shape);
        break_unless(site, BTQ_FAILURE);
        break;
    case NODE_CHECK:
        site = site_if(site, shape->guard);
        set_status(site, BTQ_SUCCESS);
        build_break(site.at);
        break;
    default:
        lower_in_place(site, shape);
        break_unless(site, BTQ_FAILURE);
    }
}

static void lower_selector(Site site, const Shape *shape)
{
    Site inner = site_at(site, build_begin(site.at, STEP_ONCE));
    lower_alternatives(inner, shape);
    set_status(inner, BTQ_FAILURE);
    build_end(site.at, inner.at);
}

/* No leaf runs twice in a tick, so the child has run an action if the last leaf has changed. */
static void lower_step(Site site, const Shape *child)
{
    Arena *arena = site.arena;
    const Term *leaf = term_slot(arena, site.lowering->leaf);
    const Term *has_acted = term_bool(child->can_pause_after);
    if (child->can_pause_after && !child->acts_to_succeed)
        has_acted = term_not(
            arena, term_binary(arena, TERM_EQUAL, leaf, build_let(site.at, "leaf_before", leaf)));
    lower_node(site, child);
    break_unless(site, BTQ_SUCCESS);
    site = site_if(site, has_acted);
    lane_pause(site, child->last + 1);
    build_break(site.at);
}

static void lower_sequence(Site site, const Shape *shape)
{
    if (shape->child_count == 0) {
        set_status(site, BTQ_SUCCESS);
        return;
    }
    const Term *resume_at = resume_point(site, shape);
    Site inner = site_at(site, build_begin(site.at, STEP_ONCE));
    for (size_t i = 0; i + 1 < shape->child_count; i++)
        lower_step(unless_passed(inner, resume_at, shape, shape->children[i]), shape->children[i]);
    lower_node(inner, shape->children[shape->child_count - 1]);
    build_end(site.at, inner.at);
}

static void replace_status(Site site, BtqStatus before, BtqStatus after)
{
    set_status(site_if(site, status_is(site, before)), after);
}

static void lower_invert(Site site, const Shape *shape)
{
    lower_node(site, shape->children[0]);
    Branches has_succeeded = build_if_else(site.at, status_is(site, BTQ_SUCCESS));
    set_status(site_at(site, has_succeeded.yes), BTQ_FAILURE);
    replace_status(site_at(site, has_succeeded.no), BTQ_FAILURE, BTQ_SUCCESS);
}

/* `repeat` counts successes, and `retry` failures. */
static void lower_attempts(Site site, const Shape *shape, BtqStatus counted)
{
    Arena *arena = site.arena;
    int32_t limit = shape->node->number;
    if (limit < 1) {
        set_status(site, counted);
        return;
    }
    const Slot *slot = site_take_counter(&site, (uint32_t)limit - 1);
    const Term *count = build_let(site.at, "attempts",
                                  term_choose(arena, lane_is_inside(site, shape),
                                              term_slot(arena, slot), term_int(arena, 0)));
    lower_node(site, shape->children[0]);
    if (slot != NULL)
        build_store(build_if(site.at, status_is(site, BTQ_RUNNING)), slot, count);
    site = site_if(site, term_and(arena, status_is(site, counted),
                                  term_within(arena, count, INT32_MIN, limit - 2)));
    build_store(site.at, slot, term_binary(arena, TERM_ADD, count, term_int(arena, 1)));
    lane_pause(site, shape->first);
}

/* `once` and `cooldown` fail while their slot is not zero; only a cooldown's runs down. */
static void lower_latch(Site site, const Shape *shape)
{
    bool is_cooldown = shape->kind == NODE_COOLDOWN;
    /* One more, since the next tick counts down before it looks. */
    int32_t value = is_cooldown ? MIN(shape->node->number, INT32_MAX - 1) + 1 : 1;
    const Slot *slot =
        slot_new(site.lowering, node_kind_name(shape->kind), (uint32_t)value, is_cooldown);
    site.at = fail_unless(site, term_is(site.arena, term_slot(site.arena, slot), 0)).yes;
    lower_node(site, shape->children[0]);
    if (slot != NULL)
        build_store(build_if(site.at, status_is(site, BTQ_SUCCESS)), slot,
                    term_int(site.arena, value));
}

static void lower_timeout(Site site, const Shape *shape)
{
    Arena *arena = site.arena;
    const Slot *slot = site_take_timer(&site, (uint32_t)shape->node->number);
    const Term *left =
        build_let(site.at, "ticks_left",
                  term_choose(arena, lane_is_inside(site, shape), term_slot(arena, slot),
                              term_int(arena, shape->node->number)));
    const Term *has_time = term_within(arena, left, 1, INT32_MAX);
    site.at = fail_unless(site, term_or(arena, lane_is_held(site, shape), has_time)).yes;
    lower_node(site, shape->children[0]);
    if (slot != NULL)
        build_store(build_if(site.at, status_is(site, BTQ_RUNNING)), slot, left);
}

static void lower_in_place(Site site, const Shape *shape)
{
    switch (shape->kind) {
    case NODE_ACTION:
    case NODE_CHECK:
    case NODE_WHEN:
        lower_guarded(site_at(site, fail_unless(site, may_enter(site, shape)).yes), shape);
        break;
    case NODE_SELECTOR:
    case NODE_STICKY_SELECTOR:
        lower_selector(site, shape);
        break;
    case NODE_SEQUENCE:
    case NODE_REACTIVE_SEQUENCE:
        lower_sequence(site, shape);
        break;
    case NODE_PARALLEL:
        lower_parallel(site, shape);
        break;
    case NODE_RANDOM:
    case NODE_NEAREST:
        lower_ordered(site, shape);
        break;
    case NODE_INVERT:
        lower_invert(site, shape);
        break;
    case NODE_SUCCEED:
        lower_node(site, shape->children[0]);
        replace_status(site, BTQ_FAILURE, BTQ_SUCCESS);
        break;
    case NODE_REPEAT:
    case NODE_RETRY:
        lower_attempts(site, shape, shape->kind == NODE_REPEAT ? BTQ_SUCCESS : BTQ_FAILURE);
        break;
    case NODE_ONCE:
    case NODE_COOLDOWN:
        lower_latch(site, shape);
        break;
    case NODE_TIMEOUT:
        lower_timeout(site, shape);
        break;
    case NODE_SUBTREE: /* has been expanded */
    case NODE_LEARN:
        set_status(site, BTQ_FAILURE);
        break;
    }
}

static void lower_part(Site site, const Shape *shape)
{
    Arena *arena = site.arena;
    Site inner = site_at(site, build_routine(arena, "part", TYPE_INT));
    inner.status = build_local(inner.at, "status", TYPE_INT);
    inner.is_in_part = inner.at.routine->is_kept_apart = true;
    lower_in_place(inner, shape);
    build_return(inner.at, inner.status);

    build_set(site.at, site.status, term_call(arena, inner.at.routine, NULL));
    if (site.lowering->is_probe && shape->can_act)
        build_return(build_if(site.at, term_within(arena, site.status, PROBE_FOUND, INT32_MAX)),
                     term_binary(arena, TERM_SUBTRACT, site.status,
                                 term_int(arena, site.is_in_part ? 0 : PROBE_FOUND)));
}

void lower_node(Site site, const Shape *shape)
{
    build_comment(site.at, shape->title);
    if (shape->is_part)
        lower_part(site, shape);
    else
        lower_in_place(site, shape);
}
