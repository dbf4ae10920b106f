/* What the parts of the lowering share.
 *
 * Outside a `parallel` a tree runs at one place at most, so one number, the position, says which
 * nodes are running: those whose range of positions holds it. That is all that a sequence or a
 * sticky selector needs to resume, and clearing it resets them all at once. Each child of a
 * `parallel` is a lane with a position of its own.
 *
 * Halting is lazy. Nodes that turn away from a running branch do nothing about it; the stale
 * position is halted just before the lane next runs an action or pauses, or else when its tick
 * ends. The host hears the same calls in the same order as if it had been halted at once. */
#ifndef BTQC_TREE_LOWER_INTERNAL_H
#define BTQC_TREE_LOWER_INTERNAL_H

#include "tree/lower.h"

/* One use of a node. Subtrees are worked in, and the children of a wide node may be grouped. */
struct Shape {
    NodeKind kind;
    const Node *node;
    const char *title; /* a label or a subtree's name; may be null */
    const Term *guard; /* the condition, or what the action requires */
    Shape **children;
    size_t child_count;
    int32_t leaf;
    int32_t first_roll; /* of a `random`, which has a number for each child */
    size_t weight;      /* about how much code it puts in its routine */
    int32_t height;     /* how deep it nests there */
    bool is_part;       /* has a routine of its own */
    bool can_act;
    bool can_run;
    bool can_commit;
    bool acts_to_succeed; /* never succeeds in a tick in which it runs no action */
    bool ends_at_action;  /* gives the status of its first action that does not fail */
    bool can_pause_after; /* a child of a sequence that may report running once it has succeeded */
    /* Positions in its lane. An action, `repeat`, `retry` or `parallel` rests at `first`, and a
     * sequence that pauses before a child rests at that child's `first` - 1. */
    int32_t first, last;
    struct Lane *lanes; /* of a `parallel`, one per child */
};

/* Positions of any lane. A finished child of a `parallel` keeps its status there. */
enum { AT_NOTHING, AT_SUCCESS, AT_FAILURE, FIRST_POSITION };

/* Slots that matter only while a node is running. Nodes that cannot run together share them: a node
 * takes the next in its lane's list, and its children share the rest. It reads the slot on entry,
 * if it is resuming, and writes it only when it reports running. */
typedef struct Spare Spare;
struct Spare {
    Slot *slot;
    Spare *deeper;
};

typedef struct Lane {
    const Slot *position;
    const Slot *held; /* an action that commits is running in it; null if none can */
    Routine *halt;    /* halts whatever is running in it */
    Routine *enter;   /* makes its `parallel`, and those around that, the running branch */
    Routine *act;
    Spare *counters;
    Spare *timers;
} Lane;

typedef struct SlotList {
    Slot slot;
    bool is_timer; /* counts down to zero as time passes */
    struct SlotList *next;
} SlotList;

typedef struct {
    const Outline *outline;
    Arena *arena;
    bool keeps_memory;
    bool is_for_game;
    bool is_probe;
    Probe probe;
    bool skips_tried_leaves; /* the tick may start over after its first action has failed */
    const Slot *leaf;        /* the last one run in this tick, plus one */
    const Slot *seed;
    bool has_rolled;
    SlotList *slots;
} Lowering;

/* Where a node is being lowered. Passed by value. */
typedef struct {
    Lowering *lowering;
    Arena *arena;
    Cursor at;
    const Term *status; /* the local in which a node leaves its result */
    Lane *lane;
    Spare **counters, **timers;
    bool is_in_part;
} Site;

static inline Site site_at(Site site, Cursor at)
{
    site.at = at;
    return site;
}

static inline Site site_if(Site site, const Term *test)
{
    return site_at(site, build_if(site.at, test));
}

static inline const Term *status_is(Site site, BtqStatus status)
{
    Term *test = (Term *)term_is(site.arena, site.status, (int32_t)status);
    test->meaning = MEANS_STATUS;
    return test;
}

static inline void set_status(Site site, BtqStatus status)
{
    build_set(site.at, site.status, term_meaning(site.arena, MEANS_STATUS, (int32_t)status));
}

/* Leaves the node's result in the site's status. */
void lower_node(Site site, const Shape *shape);
void lower_parallel(Site site, const Shape *shape);

/* A `random` or a `nearest`. */
void lower_ordered(Site site, const Shape *shape);

/* Null if the lowering keeps no memory. */
Slot *slot_new(Lowering *lowering, const char *name, uint32_t greatest, bool is_timer);

/* Each moves the site on to the slots that are left for the node's children. */
const Slot *site_take_counter(Site *site, uint32_t greatest);
const Slot *site_take_timer(Site *site, uint32_t greatest);

/* Numbers the positions of a whole tree, and makes its lanes. */
Lane *lane_for_tree(Lowering *lowering, Shape *root);
Site site_in_lane(Site site, Lane *lane);

/* Whether the node was running when the tick reached it. */
const Term *lane_is_inside(Site site, const Shape *shape);

/* Whether a committed action is running in the node, which the tick has reached. */
const Term *lane_is_held(Site site, const Shape *shape);

/* Runs an action, having halted what it takes over from. */
void lane_act(Site site, const Term *position, const Term *action, const Term *leaf);

/* Reports running from a position at which no action runs. */
void lane_pause(Site site, int32_t position);

/* Ends the lane's tick: unless it is running, nothing in it stays so. */
void lane_settle(Site site);

#endif
