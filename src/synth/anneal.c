/* The energy is the draft's size plus a fine for each row that it gets wrong. The fines are not
 * fixed: they rise while the draft is too costly and fall while it is not, so the search keeps
 * crossing the border on which the answer lies. Where no row may be wrong each has its own fine,
 * which wears down the few stubborn rows that would otherwise hold the search in one place. */
#include "synth/anneal.h"

#include <math.h>

#include "synth/mutate.h"

/* In lines of size. */
static const double FIRST_TEMPERATURE = 0.4;
static const double LAST_TEMPERATURE = 0.05;
static const float LEAST_FINE = 0.4F;
static const float FINE_RISE = 0.08F;

/* The share of its height above the least that a row's fine loses in a period. */
static const float FINE_DECAY = 0.02F;

enum { PERIOD_MOVES = 200, PATIENT_PERIODS = 100 };

typedef struct {
    double cost;
    size_t size;
    double bulk; /* size and clutter */
} Standing;

typedef struct {
    const Sheet *sheet;
    const Repertoire *repertoire;
    const Annealing *goal;
    bool is_exact;
    size_t width; /* of the arrays by choice: the actions, and then passing */
    BtqRandom random;
    double work;

    float *costs;   /* by row, then choice; weighted, or 0 and 1 for an exact fit */
    float *fines;   /* by row: what a unit of its cost adds to the energy */
    float *paid;    /* by row: the cost of its present choice */
    Bits *choosing; /* by block, then choice */
    uint32_t *wrong;
    size_t wrong_count;
    double total_fine;
    Landing *landings;
    int32_t landing_capacity;

    Draft current, next;
    Standing standing;
    int periods_wrong; /* since no row was; fines rise ever faster until none is again */
} Annealer;

static void load_costs(Annealer *annealer)
{
    const Sheet *sheet = annealer->sheet;
    size_t width = annealer->width;
    for (size_t i = 0; i < sheet->row_count; i++) {
        size_t row = sheet->rows[i];
        const float *costs = decision_table_costs(sheet->table, row);
        for (size_t choice = 0; choice < width; choice++) {
            double cost =
                choice + 1 < width ? costs[choice] : decision_table_worst_cost(sheet->table, row);
            cost = isinf(cost) ? 0 : cost * sheet->table->weights[row];
            annealer->costs[i * width + choice] =
                annealer->is_exact ? (float)(cost > 0) : (float)cost;
        }
    }
}

/* The landings in a block, with one more at the end for the rows that pass. */
static int32_t run(Annealer *annealer, size_t block, const Draft *draft)
{
    if (draft->count >= annealer->landing_capacity) {
        annealer->landing_capacity = 2 * draft->count + 1;
        annealer->landings = g_renew(Landing, annealer->landings, annealer->landing_capacity);
    }
    Bits unserved;
    int32_t count = sheet_run(annealer->sheet, block, draft, NULL, annealer->landings, &unserved);
    annealer->landings[count] = (Landing){NO_LINE, unserved};
    annealer->work += draft->count;
    return count + 1;
}

static size_t choice_of(const Annealer *annealer, const Draft *draft, const Landing *landing)
{
    return landing->line == NO_LINE ? annealer->width - 1
                                    : (size_t)draft->lines[landing->line].action;
}

/* Whether the fines of `draft` come to at most `room` more than the present ones. `is_same` tells
 * whether it chooses alike in every row. */
static bool fines_fit(Annealer *annealer, const Draft *draft, double room, bool *is_same)
{
    double rise = 0;
    double refundable = annealer->total_fine;
    size_t changed = 0;
    for (size_t block = 0; block < annealer->sheet->block_count; block++) {
        int32_t count = run(annealer, block, draft);
        for (int32_t i = 0; i < count; i++) {
            const Landing *landing = &annealer->landings[i];
            size_t choice = choice_of(annealer, draft, landing);
            const Bits *before = &annealer->choosing[block * annealer->width + choice];
            for (size_t word = 0; word < BLOCK_WORDS; word++) {
                for (uint64_t bits = landing->rows.words[word] & ~before->words[word]; bits != 0;
                     bits &= bits - 1) {
                    size_t row = block * BLOCK_ROWS + word * 64 + (size_t)__builtin_ctzll(bits);
                    double refund = annealer->fines[row] * annealer->paid[row];
                    rise += annealer->fines[row] * annealer->costs[row * annealer->width + choice] -
                            refund;
                    refundable -= refund;
                    changed++;
                }
            }
            if (rise - refundable > room) {
                annealer->work += (double)changed / 4;
                return false;
            }
        }
    }
    annealer->work += (double)changed / 4;
    *is_same = changed == 0;
    return rise <= room;
}

static void total_up(Annealer *annealer)
{
    annealer->standing.cost = 0;
    annealer->total_fine = 0;
    for (size_t i = 0; i < annealer->wrong_count; i++) {
        uint32_t row = annealer->wrong[i];
        annealer->standing.cost += annealer->paid[row];
        annealer->total_fine += annealer->fines[row] * annealer->paid[row];
    }
}

/* Brings what is known of the rows up to date with the current draft. */
static void record_choices(Annealer *annealer)
{
    size_t width = annealer->width;
    for (size_t block = 0; block < annealer->sheet->block_count; block++) {
        int32_t count = run(annealer, block, &annealer->current);
        Bits *choosing = annealer->choosing + block * width;
        for (int32_t i = 0; i < count; i++) {
            Landing *landing = &annealer->landings[i];
            size_t choice = choice_of(annealer, &annealer->current, landing);
            for (size_t word = 0; word < BLOCK_WORDS; word++) {
                for (uint64_t bits = landing->rows.words[word] & ~choosing[choice].words[word];
                     bits != 0; bits &= bits - 1) {
                    size_t row = block * BLOCK_ROWS + word * 64 + (size_t)__builtin_ctzll(bits);
                    annealer->paid[row] = annealer->costs[row * width + choice];
                }
            }
        }
        memset(choosing, 0, width * sizeof *choosing);
        for (int32_t i = 0; i < count; i++) {
            Bits *rows = &choosing[choice_of(annealer, &annealer->current, &annealer->landings[i])];
            for (size_t word = 0; word < BLOCK_WORDS; word++)
                rows->words[word] |= annealer->landings[i].rows.words[word];
        }
    }
    annealer->wrong_count = 0;
    for (size_t row = 0; row < annealer->sheet->row_count; row++) {
        annealer->wrong[annealer->wrong_count] = (uint32_t)row;
        annealer->wrong_count += annealer->paid[row] > 0;
    }
    annealer->work += (double)annealer->sheet->row_count / 16;
    total_up(annealer);
}

static bool is_too_large(const Annealing *goal, const Standing *standing)
{
    return goal->size_limit != 0 && standing->size > goal->size_limit;
}

static void adjust_fines(Annealer *annealer)
{
    size_t row_count = annealer->sheet->row_count;
    if (annealer->is_exact) {
        for (size_t row = 0; row < row_count; row++)
            annealer->fines[row] += (LEAST_FINE - annealer->fines[row]) * FINE_DECAY;
        for (size_t i = 0; i < annealer->wrong_count; i++)
            annealer->fines[annealer->wrong[i]] +=
                FINE_RISE * (1 + (float)annealer->periods_wrong / PATIENT_PERIODS);
        annealer->periods_wrong++;
    } else {
        bool is_raised = !is_too_large(annealer->goal, &annealer->standing) &&
                         annealer->standing.cost > annealer->goal->allowance;
        float fine = CLAMP(annealer->fines[0] * (is_raised ? 1.04F : 0.93F), 1e-25F, 1e25F);
        for (size_t row = 0; row < row_count; row++)
            annealer->fines[row] = fine;
    }
    annealer->work += (double)row_count / 16;
    total_up(annealer);
}

static size_t draw(Annealer *annealer, size_t count)
{
    return btq_random_below(&annealer->random, count);
}

/* Mostly on a row that is wrong, and then more likely on a dear one. */
static Focus draw_focus(Annealer *annealer)
{
    const Sheet *sheet = annealer->sheet;
    size_t row = draw(annealer, sheet->row_count);
    if (annealer->wrong_count > 0 && draw(annealer, 3) != 0) {
        row = annealer->wrong[draw(annealer, annealer->wrong_count)];
        size_t rival = annealer->wrong[draw(annealer, annealer->wrong_count)];
        if (annealer->fines[rival] * annealer->paid[rival] >
            annealer->fines[row] * annealer->paid[row])
            row = rival;
    }
    const float *costs = decision_table_costs(sheet->table, sheet->rows[row]);
    size_t action_count = annealer->width - 1;
    size_t action = draw(annealer, action_count);
    for (size_t tries = 1; tries < action_count && costs[action] > 0; tries++)
        action = action + 1 < action_count ? action + 1 : 0;
    return (Focus){
        decision_table_buckets(sheet->table, sheet->rows[row]), costs, (int32_t)action,
        decision_table_buckets(sheet->table, sheet->rows[draw(annealer, sheet->row_count)]),
        &annealer->current};
}

/* Close to an exponential draw, with no logarithm whose last bit could differ between machines. */
static double draw_slack(Annealer *annealer)
{
    uint64_t bits = btq_random_bits(&annealer->random);
    return 0.69 * (__builtin_ctzll(bits | UINT64_C(1) << 31) + (double)(bits >> 32) * 0x1p-32);
}

static void measure(const Annealer *annealer, const Draft *draft, Standing *standing)
{
    standing->size = draft_size(draft);
    standing->bulk = (double)standing->size + draft_clutter(draft, annealer->repertoire->interface);
}

static bool try_move(Annealer *annealer, double temperature)
{
    Focus focus = draw_focus(annealer);
    annealer->work += 10;
    if (!draft_mutate(&annealer->next, &annealer->current, annealer->repertoire, &focus,
                      &annealer->random) ||
        !sheet_can_run(&annealer->next))
        return false;
    annealer->work += annealer->next.count;
    Standing standing = annealer->standing;
    measure(annealer, &annealer->next, &standing);
    size_t limit = annealer->goal->size_limit;
    if (limit != 0 && standing.size > MAX(limit + 3 + limit / 16, annealer->standing.size))
        return false;
    double room = temperature * draw_slack(annealer) - (standing.bulk - annealer->standing.bulk);
    bool is_same = false;
    if (room < -annealer->total_fine || !fines_fit(annealer, &annealer->next, room, &is_same))
        return false;
    Draft previous = annealer->current;
    annealer->current = annealer->next;
    annealer->next = previous;
    annealer->standing = standing;
    if (!is_same)
        record_choices(annealer);
    if (annealer->wrong_count == 0)
        annealer->periods_wrong = 0;
    return true;
}

static bool is_better(const Annealing *goal, const Standing *standing, const Standing *best)
{
    if (is_too_large(goal, standing) || is_too_large(goal, best))
        return standing->size < best->size;
    double cost = fmax(standing->cost, goal->allowance);
    double best_cost = fmax(best->cost, goal->allowance);
    return cost != best_cost ? cost < best_cost : standing->bulk < best->bulk;
}

static void start(Annealer *annealer, const Draft *draft)
{
    size_t row_count = annealer->sheet->row_count;
    annealer->costs = g_new(float, row_count * annealer->width);
    annealer->fines = g_new0(float, row_count);
    annealer->paid = g_new0(float, row_count);
    annealer->wrong = g_new(uint32_t, row_count);
    annealer->choosing = g_new0(Bits, annealer->sheet->block_count * annealer->width);
    load_costs(annealer);
    draft_copy(&annealer->current, draft);
    measure(annealer, draft, &annealer->standing);
    record_choices(annealer);
    double scale = fmax(annealer->standing.cost, annealer->goal->allowance);
    double fine = annealer->is_exact || scale == 0 ? 2 : 4 * annealer->standing.bulk / scale;
    for (size_t row = 0; row < row_count; row++)
        annealer->fines[row] = (float)fmin(fine, 1e25);
    total_up(annealer);
}

static void finish(Annealer *annealer)
{
    g_free(annealer->costs);
    g_free(annealer->fines);
    g_free(annealer->paid);
    g_free(annealer->wrong);
    g_free(annealer->choosing);
    g_free(annealer->landings);
    draft_clear(&annealer->current);
    draft_clear(&annealer->next);
}

void anneal(const Sheet *sheet, const Repertoire *repertoire, const Annealing *annealing,
            Draft *draft)
{
    if (sheet->row_count == 0 || !sheet_can_run(draft))
        return;
    Annealer annealer = {
        .sheet = sheet,
        .repertoire = repertoire,
        .goal = annealing,
        .is_exact = annealing->allowance == 0 && annealing->size_limit == 0,
        .width = (size_t)repertoire->interface->action_count + 1,
        .random = btq_random_start(annealing->seed, BTQ_STREAM_SEARCH, 0),
    };
    start(&annealer, draft);
    Standing best = annealer.standing;
    for (uint64_t move = 1; annealer.work < annealing->work; move++) {
        if (progress_is_interrupted(annealing->progress))
            break;
        double temperature = FIRST_TEMPERATURE + (LAST_TEMPERATURE - FIRST_TEMPERATURE) *
                                                     annealer.work / annealing->work;
        if (try_move(&annealer, temperature) && is_better(annealing, &annealer.standing, &best)) {
            best = annealer.standing;
            draft_copy(draft, &annealer.current);
        }
        if (move % PERIOD_MOVES == 0)
            adjust_fines(&annealer);
    }
    finish(&annealer);
}
