/* Chance is judged by each episode's own mix of actions. Otherwise a player who merely favours one
 * action would seem to repeat a motif made of it. */
#include "mine/corpus.h"

#include "btq_math.h"

enum {
    SEARCHED_LIMIT = 100000,
    /* An episode's mix is drawn toward that of the whole log as if by this many more rows. */
    COMMON_ROWS = 30,
    SURPRISE_LIMIT = 8 * SCORE_UNIT
};

double exact_log(double value)
{
    return btq_log_double((float)value);
}

size_t stretches_length(const GArray *stretches)
{
    size_t length = 0;
    for (guint i = 0; i < stretches->len; i++)
        length += stretch_length(g_array_index(stretches, Stretch, i));
    return length;
}

static void add_stretch(GArray *stretches, uint32_t first, uint32_t end)
{
    if (first < end)
        g_array_append_vals(stretches, &(Stretch){first, end}, 1);
}

Corpus *corpus_new(const Replay *replay, const float *likeness)
{
    Corpus *corpus = g_new(Corpus, 1);
    *corpus = (Corpus){
        .replay = replay,
        .letter_count = replay->interface->action_count,
        .likeness = likeness,
        .letters = g_new(uint8_t, replay->row_count),
        .surprises = g_new0(int16_t, replay->row_count),
        .free = g_array_new(false, false, sizeof(Stretch)),
        .searched = g_array_new(false, false, sizeof(Stretch)),
    };
    for (size_t row = 0; row < replay->row_count; row++)
        corpus->letters[row] = (uint8_t)replay->actions[row];
    for (size_t i = 0; i < replay->episode_count; i++) {
        Stretch episode = replay->episodes[i];
        for (uint32_t first = episode.first; first < episode.end; first += STRETCH_LIMIT)
            add_stretch(corpus->free, first, MIN(first + STRETCH_LIMIT, episode.end));
    }
    return corpus;
}

void corpus_free(Corpus *corpus)
{
    if (corpus == NULL)
        return;
    g_free(corpus->letters);
    g_free(corpus->surprises);
    g_array_unref(corpus->free);
    g_array_unref(corpus->searched);
    g_free(corpus);
}

/* Fills `rows` with those of the stretches from `*next` on that are in one episode. */
static bool gather_episode(const Corpus *corpus, const GArray *stretches, guint *next, GArray *rows)
{
    const uint32_t *ages = corpus->replay->ages;
    g_array_set_size(rows, 0);
    for (uint32_t start = 0; *next < stretches->len; (*next)++) {
        Stretch stretch = g_array_index(stretches, Stretch, *next);
        if (rows->len > 0 && stretch.first - ages[stretch.first] != start)
            break;
        start = stretch.first - ages[stretch.first];
        for (uint32_t row = stretch.first; row < stretch.end; row++)
            g_array_append_val(rows, row);
    }
    return rows->len > 0;
}

Corpus *corpus_shuffled(const Corpus *corpus, BtqRandom *random)
{
    size_t row_count = corpus->replay->row_count;
    Corpus *copy = g_memdup2(corpus, sizeof *corpus);
    copy->letters = g_memdup2(corpus->letters, row_count);
    copy->surprises = g_memdup2(corpus->surprises, row_count * sizeof(int16_t));
    copy->free = g_array_copy(corpus->searched);
    copy->searched = g_array_copy(corpus->searched);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(uint32_t));
    for (guint next = 0; gather_episode(copy, copy->free, &next, rows);) {
        for (guint i = 1; i < rows->len; i++) {
            uint32_t row = g_array_index(rows, uint32_t, i);
            uint32_t other = g_array_index(rows, uint32_t, btq_random_below(random, i + 1));
            copy->letters[row] = copy->letters[other];
            copy->surprises[row] = copy->surprises[other];
            copy->letters[other] = corpus->letters[row];
            copy->surprises[other] = corpus->surprises[row];
        }
    }
    return copy;
}

static void weigh_episode(Corpus *corpus, const uint32_t *rows, size_t count)
{
    uint32_t counts[ACTION_LIMIT] = {0};
    int16_t surprises[ACTION_LIMIT] = {0};
    for (size_t i = 0; i < count; i++)
        counts[corpus->letters[rows[i]]]++;
    for (int32_t letter = 0; letter < corpus->letter_count; letter++) {
        if (counts[letter] == 0)
            continue;
        double met = counts[letter] + COMMON_ROWS * (double)corpus->shares[letter];
        surprises[letter] =
            (int16_t)MIN(score_of_odds((double)(count + COMMON_ROWS) / met), SURPRISE_LIMIT);
    }
    for (size_t i = 0; i < count; i++)
        corpus->surprises[rows[i]] = surprises[corpus->letters[rows[i]]];
}

static void measure_shares(Corpus *corpus, size_t length)
{
    size_t counts[ACTION_LIMIT] = {0};
    for (guint i = 0; i < corpus->free->len; i++) {
        Stretch stretch = g_array_index(corpus->free, Stretch, i);
        for (uint32_t row = stretch.first; row < stretch.end; row++)
            counts[corpus->letters[row]]++;
    }
    for (int32_t letter = 0; letter < corpus->letter_count; letter++)
        corpus->shares[letter] =
            (float)(((double)counts[letter] + 0.5) / ((double)length + 0.5 * corpus->letter_count));
}

void corpus_refresh(Corpus *corpus, BtqRandom *random)
{
    size_t length = stretches_length(corpus->free);
    measure_shares(corpus, length);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(uint32_t));
    for (guint next = 0; gather_episode(corpus, corpus->free, &next, rows);)
        weigh_episode(corpus, &g_array_index(rows, uint32_t, 0), rows->len);
    g_array_set_size(corpus->searched, 0);
    size_t passed = 0;
    size_t drawn = 0;
    for (guint i = 0; i < corpus->free->len; i++) {
        Stretch stretch = g_array_index(corpus->free, Stretch, i);
        if (drawn < SEARCHED_LIMIT &&
            btq_random_below(random, length - passed) < SEARCHED_LIMIT - drawn) {
            g_array_append_val(corpus->searched, stretch);
            drawn += stretch_length(stretch);
        }
        passed += stretch_length(stretch);
    }
}

static void take_from(GArray **stretches, const Stretch *taken, size_t count)
{
    g_autoptr(GArray) before = *stretches;
    *stretches = g_array_sized_new(false, false, sizeof(Stretch), before->len + (guint)count);
    size_t next = 0;
    for (guint i = 0; i < before->len; i++) {
        Stretch rest = g_array_index(before, Stretch, i);
        for (; next < count && taken[next].first < rest.end; next++) {
            add_stretch(*stretches, rest.first, taken[next].first);
            rest.first = MAX(rest.first, taken[next].end);
        }
        add_stretch(*stretches, rest.first, rest.end);
    }
}

void corpus_take(Corpus *corpus, const Stretch *taken, size_t count)
{
    take_from(&corpus->free, taken, count);
    take_from(&corpus->searched, taken, count);
}
