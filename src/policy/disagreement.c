/* The two are compared state by state, so it does not matter that they meet states at different
 * rates. Gaps are judged by Bernstein's inequality, which unlike a normal approximation is not
 * fooled by a rare event in a small sample. One counts if it stands out in a single state, or over
 * all of them. */
#include "policy/disagreement.h"

#include <math.h>

/* Beyond what the number of comparisons calls for: about one false alarm in a thousand runs. */
static const double EVIDENCE_MARGIN = 7;

/* Of one measure, on one side. */
typedef struct {
    double count, sum, squares, least, most;
} Sample;

/* A gap between the sides, weighted by how much data there is; several can be added up. */
typedef struct {
    double gap, variance, range;
} Contrast;

typedef struct {
    Disagreement found;
    Contrast pooled;
    double evidence_there;
} Tally;

/* The steps of one choice, on each side. */
typedef struct {
    const Interface *interface;
    const Step *first[2], *end[2];
    StateIndex state;
    double *comparison_count;
} Meeting;

static void sample_add(Sample *sample, double value, double count, double spread)
{
    double reach = 3 * sqrt(spread / count);
    sample->least = sample->count > 0 ? fmin(sample->least, value - reach) : value - reach;
    sample->most = sample->count > 0 ? fmax(sample->most, value + reach) : value + reach;
    sample->count += count;
    sample->sum += value * count;
    sample->squares += value * value * count + spread;
}

static Contrast contrast_of(const Sample *sides)
{
    double count = sides[0].count + sides[1].count;
    double weight = sides[0].count * sides[1].count / count;
    double mean = (sides[0].sum + sides[1].sum) / count;
    double gap = sides[0].sum / sides[0].count - sides[1].sum / sides[1].count;
    /* A game may write its rewards with a few digits only. */
    if (fabs(gap) <= 1e-4 * fabs(mean))
        gap = 0;
    return (Contrast){weight * gap,
                      weight * fmax((sides[0].squares + sides[1].squares) / count - mean * mean, 0),
                      fmax(sides[0].most, sides[1].most) - fmin(sides[0].least, sides[1].least)};
}

static double evidence_of(Contrast contrast)
{
    double gap = fabs(contrast.gap);
    return gap == 0 ? 0 : gap * gap / (2 * contrast.variance + 2 * contrast.range * gap / 3);
}

static void note_state(Tally *tally, const Meeting *meeting, const Sample *sides, int32_t bucket)
{
    double evidence = evidence_of(contrast_of(sides));
    ++*meeting->comparison_count;
    if (evidence <= tally->evidence_there)
        return;
    tally->evidence_there = evidence;
    tally->found.state = meeting->state;
    tally->found.bucket = bucket;
    tally->found.rows_there = (uint64_t)sides[0].count;
    for (int side = 0; side < 2; side++)
        tally->found.there[side] = sides[side].sum / sides[side].count;
}

static void note_overall(Tally *tally, const Sample *sides)
{
    Contrast contrast = contrast_of(sides);
    tally->pooled =
        (Contrast){tally->pooled.gap + contrast.gap, tally->pooled.variance + contrast.variance,
                   fmax(tally->pooled.range, contrast.range)};
    tally->found.rows += (uint64_t)sides[0].count;
    for (int side = 0; side < 2; side++)
        tally->found.overall[side] += sides[side].sum / sides[side].count * sides[0].count;
}

/* How many steps of each side reach each bucket of the observation. */
static void compare_buckets(Tally *tally, const Meeting *meeting, const Sample *moves)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(double[3]));
    for (int side = 0; side < 2; side++) {
        for (const Step *step = meeting->first[side];
             step < meeting->end[side] && step->next < NEXT_IS_END; step++) {
            int32_t bucket =
                interface_state_bucket(meeting->interface, step->next, tally->found.aspect);
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GINT_TO_POINTER(bucket)));
            if (place == 0) {
                place = g_array_set_size(counts, counts->len + 1)->len;
                g_hash_table_insert(places, GINT_TO_POINTER(bucket), GUINT_TO_POINTER(place));
            }
            double *entry = &g_array_index(counts, double, 3 * (place - 1));
            entry[side] += step->count;
            entry[2] = bucket;
        }
    }
    for (guint place = 0; counts->len > 1 && place < counts->len; place++) {
        const double *entry = &g_array_index(counts, double, 3 * place);
        Sample sides[] = {{moves[0].count, entry[0], entry[0], 0, 1},
                          {moves[1].count, entry[1], entry[1], 0, 1}};
        note_state(tally, meeting, sides, (int32_t)entry[2]);
    }
}

static void compare_aspect(Tally *tally, const Meeting *meeting)
{
    int32_t aspect = tally->found.aspect;
    Sample sides[2] = {{0}};
    for (int side = 0; side < 2; side++) {
        for (const Step *step = meeting->first[side]; step < meeting->end[side]; step++) {
            if (aspect == ASPECT_REWARD)
                sample_add(&sides[side], step->reward, step->count, step->spread);
            else if (aspect == ASPECT_END)
                sample_add(&sides[side], step->next == NEXT_IS_END, step->count, 0);
            else if (step->next < NEXT_IS_END)
                sample_add(&sides[side],
                           interface_state_bucket(meeting->interface, step->next, aspect) -
                               interface_state_bucket(meeting->interface, meeting->state, aspect),
                           step->count, 0);
        }
    }
    if (sides[0].count == 0 || sides[1].count == 0)
        return;
    note_overall(tally, sides);
    if (aspect < 0)
        note_state(tally, meeting, sides, 0);
    else
        compare_buckets(tally, meeting, sides);
}

static int compare_evidence(const void *left, const void *right)
{
    double evidence = ((const Disagreement *)left)->evidence;
    double other = ((const Disagreement *)right)->evidence;
    return (evidence < other) - (evidence > other);
}

static GArray *keep_clear_ones(const Tally *tallies, size_t count, double comparison_count)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Disagreement));
    for (const Tally *tally = tallies; tally < tallies + count; tally++) {
        Disagreement found = tally->found;
        double pooled = evidence_of(tally->pooled);
        if (pooled < log((double)count) + EVIDENCE_MARGIN &&
            tally->evidence_there < log(comparison_count + 1) + EVIDENCE_MARGIN)
            continue;
        found.evidence = fmax(pooled, tally->evidence_there);
        for (int side = 0; side < 2; side++)
            found.overall[side] /= (double)found.rows;
        g_array_append_val(kept, found);
    }
    g_array_sort(kept, compare_evidence);
    return kept;
}

GArray *find_disagreements(const Experience *log, const Experience *simulation, uint64_t *compared)
{
    const Interface *interface = log->interface;
    uint32_t width = (uint32_t)interface->action_count;
    size_t aspect_count = (size_t)(interface->observation_count - ASPECT_REWARD);
    g_autofree Tally *tallies = g_new0(Tally, width * aspect_count);
    for (size_t number = 0; number < width * aspect_count; number++)
        tallies[number].found =
            (Disagreement){.action = (int32_t)(number / aspect_count),
                           .aspect = (int32_t)(number % aspect_count) + ASPECT_REWARD};
    const Step *own = &g_array_index(log->steps, Step, 0);
    const Step *other = &g_array_index(simulation->steps, Step, 0);
    double comparison_count = 0;
    for (size_t first = 0, other_first = 0;
         first < log->steps->len && other_first < simulation->steps->len;) {
        size_t end = experience_choice_end(log, first);
        uint32_t choice = own[first].choice;
        while (other_first + 1 < simulation->steps->len && other[other_first].choice < choice)
            other_first++;
        if (other[other_first].choice == choice) {
            Meeting meeting = {interface,
                               {&own[first], &other[other_first]},
                               {&own[end], &other[experience_choice_end(simulation, other_first)]},
                               choice / width,
                               &comparison_count};
            for (size_t aspect = 0; aspect < aspect_count; aspect++)
                compare_aspect(&tallies[choice % width * aspect_count + aspect], &meeting);
        }
        first = end;
    }
    *compared = 0;
    for (uint32_t action = 0; action < width; action++)
        *compared += tallies[action * aspect_count].found.rows;
    return keep_clear_ones(tallies, width * aspect_count, comparison_count);
}
