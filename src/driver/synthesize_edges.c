/* `buckets auto`. The search sees such an observation cut finely, at round numbers where its values
 * lie, and the written tree keeps only the edges that it tests. A table needs edges before there is
 * a tree, so a short search is made with no table, and the table gets that tree's edges and a few
 * more spread over the values met in play. */
#include "btq_random.h"
#include "driver/synthesize_pupil.h"
#include "policy/edges.h"

enum {
    SIGHTING_LIMIT = 4096,
    FINE_EDGES = 31,
    TABLE_EDGE_LIMIT = 15,
    TABLE_VALUES = 6000 /* a table that is learned within a second or so */
};

static const double SCOUTING_EFFORT = 0.4;

static bool is_ours_to_cut(const Observation *observation)
{
    return observation->has_chosen_edges || observation_is_open(observation);
}

void sightings_add(Sightings *sightings, const Interface *interface, const BtqValue *inputs)
{
    /* Reservoir sampling. */
    BtqRandom random = {sightings->offered++};
    uint32_t place = btq_random_below(&random, MIN(sightings->offered, UINT32_MAX));
    for (int32_t i = 0; i < interface->observation_count && place < SIGHTING_LIMIT; i++) {
        if (!is_ours_to_cut(&interface->observations[i]))
            continue;
        if (sightings->values[i] == NULL)
            sightings->values[i] = g_array_new(false, false, sizeof(double));
        double value = observation_number(&interface->observations[i], inputs[i]);
        if (sightings->values[i]->len < SIGHTING_LIMIT)
            g_array_append_val(sightings->values[i], value);
        else
            g_array_index(sightings->values[i], double, place) = value;
    }
}

void sightings_clear(Sightings *sightings)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sightings->values); i++)
        g_clear_pointer(&sightings->values[i], g_array_unref);
}

static GArray *edges_of(const Observation *observation)
{
    GArray *edges = g_array_new(false, false, sizeof(double));
    return g_array_append_vals(edges, observation->edges, (guint)observation->bucket_count - 1);
}

const Interface *edges_refine(Arena *arena, const Interface *interface, Sightings *sightings)
{
    for (int32_t i = 0; i < interface->observation_count; i++) {
        if (sightings->values[i] == NULL)
            continue;
        g_autoptr(GArray) edges = edges_of(&interface->observations[i]);
        edges_from_values(&interface->observations[i], sightings->values[i], FINE_EDGES, edges);
        interface = interface_with_edge_array(arena, interface, i, edges);
    }
    return interface;
}

/* Marks each cut of the observation in `numbers`, or with `renumbers` replaces it by its number. */
static void visit_cuts(Draft *const *drafts, size_t count, int32_t observation, int32_t *numbers,
                       bool renumbers)
{
    for (size_t i = 0; i < count; i++) {
        for (const Line *line = drafts[i]->lines; line < drafts[i]->lines + drafts[i]->count;
             line++) {
            for (int32_t at = 0; line->test.observation == observation && at < line->test.cut_count;
                 at++) {
                int32_t *cut = &drafts[i]->cuts[line->test.first_cut + at];
                if (renumbers)
                    *cut = numbers[*cut];
                else
                    numbers[*cut] = 1;
            }
        }
    }
}

const Interface *edges_keep_used(Arena *arena, const Interface *interface, Draft *const *drafts,
                                 size_t count)
{
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        if (!is_ours_to_cut(observation))
            continue;
        g_autofree int32_t *numbers = g_new0(int32_t, observation->bucket_count);
        g_autoptr(GArray) edges = g_array_new(false, false, sizeof(double));
        visit_cuts(drafts, count, i, numbers, false);
        for (int32_t cut = 1; cut < observation->bucket_count; cut++) {
            if (numbers[cut] != 0)
                numbers[cut] = (int32_t)g_array_append_val(edges, observation->edges[cut - 1])->len;
        }
        visit_cuts(drafts, count, i, numbers, true);
        interface = interface_with_edge_array(arena, interface, i, edges);
    }
    return interface;
}

static int32_t count_open(const Interface *interface)
{
    int32_t count = 0;
    for (int32_t i = 0; i < interface->observation_count; i++)
        count += observation_is_open(&interface->observations[i]);
    return count;
}

bool synthesize_has_open_buckets(const TreeFile *trees)
{
    for (int32_t agent = 0; agent < trees->behavior_count; agent++) {
        if (count_open(trees->behaviors[agent].interface) > 0)
            return true;
    }
    return false;
}

const TreeFile *synthesize_adopt_edges(Arena *arena, const TreeFile *trees,
                                       const Interface *recorded)
{
    Behavior *behaviors =
        arena_copy(arena, trees->behaviors, (size_t)trees->behavior_count, sizeof(Behavior));
    for (Behavior *behavior = behaviors; behavior < behaviors + trees->behavior_count; behavior++) {
        if (strcmp(behavior->interface->name, recorded->name) != 0)
            continue;
        for (int32_t i = 0; i < behavior->interface->observation_count; i++) {
            const Observation *open = &behavior->interface->observations[i];
            int32_t number = interface_find_observation(recorded, open->name);
            if (!observation_is_open(open) || number < 0)
                continue;
            const Observation *cut = &recorded->observations[number];
            if (cut->type == open->type && cut->clause.kind == BUCKETS_NAMED)
                behavior->interface = interface_with_edges(
                    arena, behavior->interface, i, cut->edges, (int32_t)cut->bucket_count - 1);
        }
    }
    TreeFile *copy = arena_copy(arena, trees, 1, sizeof *trees);
    copy->behaviors = behaviors;
    return copy;
}

/* Edges at even shares of the fine ones, which lie at even shares of the values. */
static void spread_edges(const Observation *fine, int32_t wanted, GArray *edges)
{
    g_autoptr(GArray) values = edges_of(fine);
    g_autoptr(GArray) spread = g_array_new(false, false, sizeof(double));
    if (values->len <= (guint)wanted)
        g_array_append_vals(spread, values->data, values->len);
    else
        edges_from_values(fine, values, wanted, spread);
    /* An edge of the tree stands in for the nearest of these. */
    for (guint used = 0; used < edges->len && spread->len > 0 && values->len > (guint)wanted;
         used++) {
        double edge = g_array_index(edges, double, used);
        guint nearest = 0;
        for (guint i = 1; i < spread->len; i++) {
            if (ABS(g_array_index(spread, double, i) - edge) <
                ABS(g_array_index(spread, double, nearest) - edge))
                nearest = i;
        }
        g_array_remove_index(spread, nearest);
    }
    g_array_append_vals(edges, spread->data, spread->len);
    edges_sort(edges);
}

/* `tested` has the edges of the scouts' trees, and `fine` all that they could have used. */
static const Interface *table_interface(Arena *arena, const Interface *open, const Interface *fine,
                                        const Interface *tested)
{
    int32_t wanted =
        MAX(edges_affordable(open, count_open(open), TABLE_VALUES, TABLE_EDGE_LIMIT), 1);
    const Interface *interface = open;
    for (int32_t i = 0; i < open->observation_count; i++) {
        if (!observation_is_open(&open->observations[i]))
            continue;
        g_autoptr(GArray) edges = edges_of(&tested->observations[i]);
        /* With very many such observations, those that no tree tests are left whole. */
        if (interface->state_count * interface->action_count < 64 * TABLE_VALUES)
            spread_edges(&fine->observations[i], wanted, edges);
        interface = interface_with_edge_array(arena, interface, i, edges);
    }
    return interface;
}

const TreeFile *synthesize_choose_edges(Arena *arena, const Spec *spec, const Matchup *matchup,
                                        const SynthesisGoal *goal, GError **error)
{
    /* Only the seed may count, so that `train` and `build` make the same table. */
    SynthesisRequest request = {
        .spec = spec,
        .matchups = matchup,
        .matchup_count = 1,
        .goal = {.effort = SCOUTING_EFFORT,
                 .seed = goal->seed,
                 .thread_count = goal->thread_count,
                 .progress = goal->progress},
    };
    g_auto(School) school = {0};
    if (!school_open(&school, arena, &request, error))
        return NULL;
    g_autoptr(GPtrArray) solutions = rounds_play(&school, error);
    if (solutions == NULL)
        return NULL;
    const TreeFile *scouted = school_write(&school);
    const TreeFile *trees = spec->trees;
    for (const Pupil *pupil = school.pupils; pupil < school.pupils + school.pupil_count; pupil++) {
        const Interface *open = trees->behaviors[pupil->agent->number].interface;
        for (int32_t i = 0; i < scouted->behavior_count && count_open(open) > 0; i++) {
            const Interface *tested = scouted->behaviors[i].interface;
            if (strcmp(tested->name, open->name) == 0)
                trees = synthesize_adopt_edges(
                    arena, trees,
                    table_interface(arena, open, pupil->repertoire.interface, tested));
        }
    }
    return trees;
}
