/* A test's rows are the exclusive-or of the slices at its cuts, so nothing is kept for a test and
 * any set of buckets costs only as much as it is scattered. */
#include "synth/sheet.h"

#include <math.h>

#include "btq_random.h"

enum { DENSE_BUCKET_LIMIT = 256 };

typedef struct {
    double priority;
    size_t row;
} Ticket;

static int compare_tickets(const void *first, const void *second)
{
    const Ticket *left = first;
    const Ticket *right = second;
    if (left->priority != right->priority)
        return left->priority > right->priority ? -1 : 1;
    return left->row < right->row ? -1 : 1;
}

/* Priority sampling. The order also puts a fair mix of rows in the first block, which lets a bad
 * change be turned down without a look at the rest. */
static void choose_rows(Sheet *sheet, size_t row_limit)
{
    const DecisionTable *table = sheet->table;
    g_autofree Ticket *tickets = g_new(Ticket, table->row_count + 1);
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        BtqRandom random = {row};
        if (table->weights[row] > 0)
            tickets[count++] =
                (Ticket){table->weights[row] / (1 - btq_random_fraction(&random)), row};
    }
    qsort(tickets, count, sizeof *tickets, compare_tickets);
    sheet->row_count = MIN(count, row_limit);
    sheet->block_count = (sheet->row_count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    sheet->rows = g_new(size_t, sheet->row_count + 1);
    for (size_t i = 0; i < sheet->row_count; i++)
        sheet->rows[i] = tickets[i].row;
}

static int compare_buckets(const void *first, const void *second)
{
    int32_t left = *(const int32_t *)first;
    int32_t right = *(const int32_t *)second;
    return (left > right) - (left < right);
}

/* The first level at or above the bucket. */
static int32_t level_of(const Slices *slices, int32_t bucket)
{
    if (slices->is_dense)
        return bucket;
    int32_t low = 0;
    for (int32_t high = slices->level_count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (slices->levels[middle] < bucket)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_levels(const Sheet *sheet, int32_t observation, Slices *slices)
{
    int64_t bucket_count = sheet->table->interface->observations[observation].bucket_count;
    slices->is_dense = bucket_count <= DENSE_BUCKET_LIMIT;
    if (slices->is_dense) {
        slices->level_count = (int32_t)bucket_count;
        return;
    }
    slices->levels = g_new(int32_t, sheet->row_count + 1);
    for (size_t i = 0; i < sheet->row_count; i++)
        slices->levels[i] = decision_table_buckets(sheet->table, sheet->rows[i])[observation];
    qsort(slices->levels, sheet->row_count, sizeof(int32_t), compare_buckets);
    for (size_t i = 0; i < sheet->row_count; i++) {
        if (i == 0 || slices->levels[i] != slices->levels[slices->level_count - 1])
            slices->levels[slices->level_count++] = slices->levels[i];
    }
}

static void set_bit(Bits *bits, size_t row)
{
    bits->words[row % BLOCK_ROWS / 64] |= UINT64_C(1) << (row % 64);
}

static void slice(const Sheet *sheet, int32_t observation, Slices *slices)
{
    find_levels(sheet, observation, slices);
    size_t height = (size_t)slices->level_count + 1;
    slices->above = g_new0(Bits, sheet->block_count * height);
    for (size_t i = 0; i < sheet->row_count; i++) {
        int32_t bucket = decision_table_buckets(sheet->table, sheet->rows[i])[observation];
        set_bit(&slices->above[i / BLOCK_ROWS * height + (size_t)level_of(slices, bucket)], i);
    }
    for (size_t block = 0; block < sheet->block_count; block++) {
        Bits *above = slices->above + block * height;
        for (size_t level = height - 1; level-- > 0;) {
            for (int word = 0; word < BLOCK_WORDS; word++)
                above[level].words[word] |= above[level + 1].words[word];
        }
    }
}

Sheet *sheet_new(const DecisionTable *table, size_t row_limit)
{
    const Interface *interface = table->interface;
    size_t action_count = (size_t)interface->action_count;
    Sheet *sheet = g_new0(Sheet, 1);
    sheet->table = table;
    choose_rows(sheet, row_limit);
    sheet->slices = g_new0(Slices, interface->observation_count);
    for (int32_t i = 0; i < interface->observation_count; i++)
        slice(sheet, i, &sheet->slices[i]);
    sheet->available = g_new0(Bits, sheet->block_count * action_count);
    sheet->open = g_new0(Bits, sheet->block_count);
    for (size_t i = 0; i < sheet->row_count; i++) {
        const float *costs = decision_table_costs(table, sheet->rows[i]);
        for (size_t action = 0; action < action_count; action++) {
            if (isinf(costs[action]))
                continue;
            set_bit(&sheet->available[i / BLOCK_ROWS * action_count + action], i);
            set_bit(&sheet->open[i / BLOCK_ROWS], i);
        }
    }
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    if (sheet == NULL)
        return;
    for (int32_t i = 0; i < sheet->table->interface->observation_count; i++) {
        g_free(sheet->slices[i].levels);
        g_free(sheet->slices[i].above);
    }
    g_free(sheet->slices);
    g_free(sheet->rows);
    g_free(sheet->available);
    g_free(sheet->open);
    g_free(sheet);
}

/* Moves the rows that are in `mask`, or with `flip` those that are not, from one set to an empty
 * one. False if there are none. */
static inline bool take(Bits *restrict from, const Bits *restrict mask, uint64_t flip,
                        Bits *restrict taken)
{
    uint64_t any = 0;
    for (int word = 0; word < BLOCK_WORDS; word++) {
        taken->words[word] = from->words[word] & (mask->words[word] ^ flip);
        from->words[word] ^= taken->words[word];
        any |= taken->words[word];
    }
    return any != 0;
}

static inline void give_back(Bits *restrict to, const Bits *restrict rows)
{
    for (int word = 0; word < BLOCK_WORDS; word++)
        to->words[word] |= rows->words[word];
}

static inline bool take_passing(const Sheet *sheet, size_t block, const Draft *draft,
                                const BucketTest *test, Bits *from, Bits *taken)
{
    const Slices *slices = &sheet->slices[test->observation];
    const Bits *above = slices->above + block * ((size_t)slices->level_count + 1);
    const int32_t *cuts = draft->cuts + test->first_cut;
    uint64_t flip = test->starts_inside ? UINT64_MAX : 0;
    if (test->cut_count == 1)
        return take(from, &above[level_of(slices, cuts[0])], flip, taken);
    Bits mask = above[level_of(slices, cuts[0])];
    for (int32_t i = 1; i < test->cut_count; i++) {
        const Bits *more = &above[level_of(slices, cuts[i])];
        for (int word = 0; word < BLOCK_WORDS; word++)
            mask.words[word] ^= more->words[word];
    }
    return take(from, &mask, flip, taken);
}

int32_t sheet_run(const Sheet *sheet, size_t block, const Draft *draft, const ActionSet *passing,
                  Landing *landings, Bits *unserved)
{
    const Bits *available =
        sheet->available + block * (size_t)sheet->table->interface->action_count;
    Bits waiting[SHEET_DEPTH_LIMIT + 1]; /* by depth: the rows that have come this far */
    waiting[0] = sheet->open[block];
    int32_t depth = 0;
    int32_t count = 0;
    for (int32_t i = 0; i < draft->count;) {
        const Line *line = &draft->lines[i];
        for (; depth > line->depth; depth--)
            give_back(&waiting[depth - 1], &waiting[depth]);
        if (!line_is_action(line)) {
            bool enters = take_passing(sheet, block, draft, &line->test, &waiting[depth],
                                       &waiting[depth + 1]);
            depth += enters;
            i = enters ? i + 1 : line->end;
            continue;
        }
        if (take(&waiting[depth], &available[line->action], 0, &landings[count].rows)) {
            if (passing != NULL && action_set_has(passing, line->action))
                give_back(&waiting[depth], &landings[count].rows);
            landings[count++].line = i;
        }
        i++;
    }
    for (; depth > 0; depth--)
        give_back(&waiting[depth - 1], &waiting[depth]);
    *unserved = waiting[0];
    return count;
}

bool sheet_can_run(const Draft *draft)
{
    for (int32_t i = 0; i < draft->count; i++) {
        if (draft->lines[i].depth > SHEET_DEPTH_LIMIT)
            return false;
    }
    return true;
}

/* Adds to `tried` (by action) the rows that try each action, and marks the lines that some row
 * reaches with an action that it has not tried yet. Gives a hash of the order of actions that may
 * fail. */
static uint64_t follow_landings(const Draft *draft, const Repertoire *repertoire, Landing *landings,
                                int32_t count, Bits *tried, bool *is_reached)
{
    uint64_t hash = 0;
    Bits delayed = {0}; /* rows that have tried something already */
    for (int32_t i = 0; i < count; i++) {
        int32_t action = draft->lines[landings[i].line].action;
        Bits fresh;
        if (!take(&landings[i].rows, &tried[action], UINT64_MAX, &fresh))
            continue;
        is_reached[landings[i].line] = true;
        give_back(&tried[action], &fresh);
        if (!action_set_has(&repertoire->may_fail, action))
            continue;
        for (int word = 0; word < BLOCK_WORDS; word++)
            hash ^= (fresh.words[word] & delayed.words[word]) *
                    (btq_mix((uint64_t)action * BLOCK_WORDS + (uint64_t)word + 1) | 1);
        give_back(&delayed, &fresh);
    }
    return hash;
}

uint64_t sheet_trim(const Sheet *sheet, Draft *draft, const Repertoire *repertoire)
{
    int32_t action_count = repertoire->interface->action_count;
    g_autofree Landing *landings = g_new(Landing, draft->count);
    g_autofree Bits *tried = g_new(Bits, action_count);
    g_autofree bool *is_reached = g_new0(bool, draft->count);
    uint64_t hash = 0;
    for (size_t block = 0; block < sheet->block_count; block++) {
        Bits unserved;
        int32_t count = sheet_run(sheet, block, draft, &repertoire->may_fail, landings, &unserved);
        memset(tried, 0, (size_t)action_count * sizeof *tried);
        hash += follow_landings(draft, repertoire, landings, count, tried, is_reached);
        for (int32_t action = 0; action < action_count; action++) {
            for (int word = 0; word < BLOCK_WORDS; word++)
                hash = btq_mix(hash + tried[action].words[word]);
        }
    }
    draft_keep(draft, repertoire, is_reached);
    return hash;
}
