/* Whole routines: what a tick does before and after its root, the passing of time, the stamp that
 * ties memory to a tree, and where each slot lies. */
#include "tree/lower_internal.h"
#include "tree/order.h"

/* Slots get a word each, which is quickest, while this many words hold them. */
enum { ROOMY_WORDS = 16, WORD_BITS = 32 };

static const Slot *whole_word(Arena *arena, const char *name, uint32_t word)
{
    Slot *slot = ARENA_NEW(arena, Slot);
    *slot = (Slot){.name = name, .bits = WORD_BITS, .word = word};
    return slot;
}

static Lowering lowering_with_memory(const Outline *outline, bool keeps_memory)
{
    Arena *arena = outline->vocabulary->arena;
    Lowering lowering = {.outline = outline, .arena = arena, .keeps_memory = keeps_memory};
    if (keeps_memory)
        lowering.seed = whole_word(arena, "seed", SEED_WORD);
    lowering.leaf = slot_new(&lowering, "leaf", (uint32_t)outline->leaf_count, false);
    return lowering;
}

static Site open_routine(Lowering *lowering, const char *name)
{
    Site site = {.lowering = lowering,
                 .arena = lowering->arena,
                 .at = build_routine(lowering->arena, name, TYPE_INT)};
    site.status = build_local(site.at, "status", TYPE_INT);
    return site_in_lane(site, lane_for_tree(lowering, lowering->outline->root));
}

/* The widest go first, each into the first word with room. Gives the number of words. */
static uint32_t pack_slots(Arena *arena, SlotList *slots, uint32_t count)
{
    uint8_t *used = ARENA_ARRAY(arena, uint8_t, count + 1);
    uint32_t word_count = 0;
    for (uint32_t bits = WORD_BITS; bits > 0; bits--) {
        uint32_t word = 0;
        for (SlotList *item = slots; item != NULL; item = item->next) {
            if (item->slot.bits != bits)
                continue;
            while (used[word] + bits > WORD_BITS)
                word++;
            item->slot.word = FIRST_FREE_WORD + word;
            item->slot.shift = used[word];
            used[word] += bits;
            word_count = MAX(word_count, word + 1);
        }
    }
    return FIRST_FREE_WORD + word_count;
}

static uint32_t place_slots(const Lowering *lowering)
{
    uint32_t count = 0;
    for (const SlotList *item = lowering->slots; item != NULL; item = item->next)
        count++;
    if (lowering->is_for_game && FIRST_FREE_WORD + count > ROOMY_WORDS)
        return pack_slots(lowering->arena, lowering->slots, count);
    uint32_t word = FIRST_FREE_WORD + count;
    for (SlotList *item = lowering->slots; item != NULL; item = item->next)
        item->slot = (Slot){.name = item->slot.name, .bits = WORD_BITS, .word = --word};
    return FIRST_FREE_WORD + count;
}

static void pass_time(const Lowering *lowering, Cursor at, const Term *ticks)
{
    Arena *arena = at.arena;
    for (const SlotList *item = lowering->slots; item != NULL; item = item->next) {
        if (!item->is_timer)
            continue;
        const Term *left = term_slot(arena, &item->slot);
        build_store(at, &item->slot,
                    term_choose(arena, term_binary(arena, TERM_LESS, ticks, left),
                                term_binary(arena, TERM_SUBTRACT, left, ticks),
                                term_int(arena, 0)));
    }
}

/* The timers are known only once the root is lowered, so their steps are put in afterwards. */
static void lower_root(Site site)
{
    Arena *arena = site.arena;
    Lowering *lowering = site.lowering;
    Step *before = site.at.steps->last;
    lower_node(site, lowering->outline->root);
    lane_settle(site);
    if (lowering->has_rolled)
        build_store(site.at, lowering->seed,
                    term_wrapping(arena, TERM_ADD, term_slot(arena, lowering->seed),
                                  term_int(arena, (int32_t)SEED_STEP)));
    build_return(site.at, site.status);

    Steps timing = {0};
    pass_time(lowering, (Cursor){.arena = arena, .steps = &timing}, term_int(arena, 1));
    if (timing.first != NULL) {
        timing.last->next = before->next;
        before->next = timing.first;
    }
}

Routine *lower_for_simulator(const Outline *outline, uint32_t *memory_words)
{
    Lowering lowering = lowering_with_memory(outline, outline->needs_memory);
    Site site = open_routine(&lowering, "tick");
    build_store(site.at, lowering.leaf, term_int(site.arena, 0));
    lower_root(site);
    *memory_words = place_slots(&lowering);
    return site.at.routine;
}

static void find_leaf_positions(const Shape *shape, int32_t *positions)
{
    if (shape->kind == NODE_ACTION)
        positions[shape->leaf] = shape->first;
    for (size_t i = 0; i < shape->child_count; i++)
        find_leaf_positions(shape->children[i], positions);
}

/* Most ticks end with their first action, which `first_leaf` finds with no branch to mispredict. */
static void try_first_leaf(Site site, Routine *first_leaf)
{
    Arena *arena = site.arena;
    const Outline *outline = site.lowering->outline;
    size_t count = (size_t)outline->leaf_count;
    int32_t *actions = ARENA_ARRAY(arena, int32_t, count);
    int32_t *positions = ARENA_ARRAY(arena, int32_t, count);
    for (size_t i = 0; i < count; i++)
        actions[i] = outline->leaves[i].action;
    find_leaf_positions(outline->root, positions);

    const Term *leaf = build_let(site.at, "leaf", term_call(arena, first_leaf, NULL));
    site = site_if(site, term_within(arena, leaf, 0, INT32_MAX));
    lane_act(site, term_table(arena, "position_of_leaf", positions, count, leaf),
             term_table(arena, "action_of_leaf", actions, count, leaf), leaf);
    build_return(build_if(site.at, term_not(arena, status_is(site, BTQ_FAILURE))), site.status);
    site.lowering->skips_tried_leaves = true;
}

static void start_afresh(Cursor at, const Slot *stamp_slot, int32_t stamp, uint32_t memory_words)
{
    at.routine->only_clears = true;
    build_store(at, stamp_slot, term_int(at.arena, stamp));
    for (uint32_t word = FIRST_FREE_WORD; word < memory_words; word++)
        build_store(at, whole_word(at.arena, NULL, word), term_int(at.arena, 0));
}

static Routine *lower_elapse(const Lowering *lowering, const Term *is_ours)
{
    Arena *arena = lowering->arena;
    Cursor at = build_routine(arena, "elapse", TYPE_VOID);
    const Term *ticks = build_parameter(at, "ticks", TYPE_INT);
    at = build_if(at, is_ours);
    pass_time(lowering, at,
              build_let(at, "passed",
                        term_choose(arena, term_within(arena, ticks, 0, INT32_MAX), ticks,
                                    term_int(arena, INT32_MAX))));
    return at.routine;
}

Ticker lower_for_game(const Outline *outline, int32_t stamp, Routine *first_leaf)
{
    Lowering lowering = lowering_with_memory(outline, true);
    lowering.is_for_game = true;
    Arena *arena = lowering.arena;
    const Slot *stamp_slot = whole_word(arena, "stamp", STAMP_WORD);
    const Term *is_ours = term_is(arena, term_slot(arena, stamp_slot), stamp);
    Cursor reset = build_routine(arena, "start_afresh", TYPE_VOID);

    Site site = open_routine(&lowering, "tick");
    build_call(build_if(site.at, term_not(arena, is_ours)), reset.routine);
    build_store(site.at, lowering.leaf, term_int(arena, 0));
    if (first_leaf != NULL && outline->is_priority_list && outline->leaf_count > 1)
        try_first_leaf(site, first_leaf);
    lower_root(site);
    uint32_t memory_words = place_slots(&lowering);
    start_afresh(reset, stamp_slot, stamp, memory_words);

    Cursor abort = build_routine(arena, "abort", TYPE_VOID);
    build_call(build_if(abort, is_ours), site.lane->halt);
    Cursor leaf = build_routine(arena, "leaf", TYPE_INT);
    const Term *latest =
        term_wrapping(arena, TERM_SUBTRACT, term_slot(arena, lowering.leaf), term_int(arena, 1));
    build_return(leaf, term_choose(arena, is_ours, latest, term_int(arena, -1)));
    return (Ticker){site.at.routine, abort.routine, lower_elapse(&lowering, is_ours), leaf.routine,
                    memory_words};
}

Routine *lower_probe(const Outline *outline, Probe probe)
{
    Lowering lowering = lowering_with_memory(outline, false);
    lowering.is_probe = true;
    lowering.probe = probe;
    Site site = open_routine(&lowering, probe == PROBE_ACTION ? "decide" : "first_leaf");
    lower_node(site, outline->root);
    build_return(site.at,
                 term_meaning(site.arena, probe == PROBE_ACTION ? MEANS_ACTION : MEANS_NUMBER, -1));
    return site.at.routine;
}
