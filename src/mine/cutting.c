/* Edges start at round numbers near the quantiles. Then a quick tree is grown, and the buckets on
 * both sides of each edge that it tests are cut again, so that a sharp threshold is closed in on.
 */
#include "mine/cutting.h"

#include "mine/ballot.h"
#include "policy/edges.h"
#include "synth/induce.h"

enum {
    FEW_VALUES = 16, /* a ranged int with no more keeps a bucket for each */
    FIRST_EDGES = 31,
    FINER_EDGES = 7,
    EDGE_LIMIT = 250,
    REFINING_ROUNDS = 3,
    REFINING_SPLITS = 40
};

/* Play that a quick tree predicts less well than this has no sharp thresholds to find. */
static const double SHARP_ACCURACY = 0.7;

const Interface *cutting_open(Arena *arena, const Interface *interface)
{
    Interface *copy = arena_copy(arena, interface, 1, sizeof *interface);
    Observation *observations = arena_copy(
        arena, interface->observations, (size_t)interface->observation_count, sizeof(Observation));
    copy->observations = observations;
    uint64_t ruled = interface_rule_observations(interface);
    for (int32_t number = 0; number < interface->observation_count; number++) {
        Observation *observation = &observations[number];
        bool is_wide = observation->type == TYPE_FLOAT ||
                       (observation->type == TYPE_INT &&
                        (!observation->is_ranged || observation->bucket_count > FEW_VALUES));
        /* The conditions of `requires` count on the buckets as they are. */
        if (is_wide && observation->clause.kind == BUCKETS_NONE &&
            (!observation->is_ranged || (ruled >> number & 1) == 0))
            observation->clause.kind = BUCKETS_AUTO;
    }
    interface_complete(arena, copy);
    return copy;
}

/* Appends edges within each of the buckets of `cut` that `is_wanted`. */
static void add_finer_edges(const Replay *replay, const bool *is_counted, const Observation *cut,
                            int32_t number, const bool *is_wanted, GArray *edges)
{
    GArray *values[EDGE_LIMIT + 1] = {0};
    for (int32_t bucket = 0; bucket < cut->bucket_count; bucket++)
        values[bucket] = is_wanted[bucket] ? g_array_new(false, false, sizeof(double)) : NULL;
    for (size_t episode = 0; episode < replay->episode_count; episode++) {
        Stretch rows = replay->episodes[episode];
        for (uint32_t row = rows.first; is_counted[episode] && row < rows.end; row++) {
            GArray *own = values[observation_bucket(cut, replay_inputs(replay, row)[number])];
            double value = replay_number(replay, row, number);
            if (own != NULL)
                g_array_append_val(own, value);
        }
    }
    int32_t limit = cut->bucket_count == 1 ? FIRST_EDGES : FINER_EDGES;
    for (int32_t bucket = 0; bucket < cut->bucket_count; bucket++) {
        if (values[bucket] != NULL && (int32_t)edges->len + limit <= EDGE_LIMIT)
            edges_from_values(cut, values[bucket], limit, edges);
        g_clear_pointer(&values[bucket], g_array_unref);
    }
}

static void want_tested_buckets(const Draft *draft, int32_t number, bool *is_wanted)
{
    for (const Line *line = draft->lines; line < draft->lines + draft->count; line++) {
        for (int32_t i = 0; line->test.observation == number && i < line->test.cut_count; i++) {
            int32_t cut = draft->cuts[line->test.first_cut + i];
            is_wanted[cut - 1] = is_wanted[cut] = true;
        }
    }
}

/* `draft` is for `interface`, and empty at first. Gives `interface` itself if no edge is new. */
static const Interface *refine(Arena *arena, const Replay *replay, const bool *is_counted,
                               const Interface *interface, const Draft *draft)
{
    for (int32_t number = 0; number < interface->observation_count; number++) {
        if (!observation_is_open(&replay->interface->observations[number]))
            continue;
        const Observation *cut = &interface->observations[number];
        bool is_wanted[EDGE_LIMIT + 1] = {draft->count == 0};
        want_tested_buckets(draft, number, is_wanted);
        g_autoptr(GArray) edges = g_array_new(false, false, sizeof(double));
        g_array_append_vals(edges, cut->edges, (guint)cut->bucket_count - 1);
        add_finer_edges(replay, is_counted, cut, number, is_wanted, edges);
        if (edges->len >= cut->bucket_count || draft->count == 0)
            interface = interface_with_edge_array(arena, interface, number, edges);
    }
    return interface;
}

const Interface *cutting_find_edges(Arena *arena, const Replay *replay, const bool *is_counted)
{
    g_auto(Draft) draft = {0};
    const Interface *coarser = replay->interface;
    const Interface *interface = refine(arena, replay, is_counted, coarser, &draft);
    for (int round = 0; round < REFINING_ROUNDS && interface != coarser; round++) {
        g_auto(Ballot) ballot = ballot_new(replay, interface, is_counted);
        Repertoire repertoire = repertoire_new(arena, interface);
        g_autoptr(Induction) induction = induction_new(ballot.table, &repertoire, REFINING_SPLITS);
        induction_draft(induction, SIZE_MAX, &draft);
        coarser = interface;
        interface = refine(arena, replay, is_counted, coarser, &draft);
        if (round > 0 && ballot_accuracy(&ballot, &draft) < SHARP_ACCURACY)
            break;
    }
    return interface;
}
