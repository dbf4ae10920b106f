/* Greedy induction gives a start, and annealing improves on it. Annealing wants few rows and a
 * small draft. So a large table is annealed on a sample, which grows by the rows that each result
 * gets wrong; and a draft that stays large is annealed piece by piece. The jobs and their seeds are
 * fixed beforehand, so the number of threads changes nothing. */
#include "synth/fit.h"

#include <math.h>

#include "btq_random.h"
#include "synth/anneal.h"
#include "synth/induce.h"

enum {
    SAMPLE_ROWS = 1024,
    SHEET_ROW_LIMIT = 1 << 15,
    CHAIN_LIMIT = 16,
    SPLIT_LIMIT = 50000,     /* keeps a tree well within the nodes that can be compiled */
    WHOLE_SPLIT_LIMIT = 300, /* a larger draft is annealed in pieces */
    PIECE_SPLIT_LIMIT = 48,
    SAMPLE_ROUNDS = 12,
    WORK_PER_LINE_SQUARED = 3000 /* more than this no longer helps a small draft */
};

/* Several short chains find more than one long one. */
static const double CHAIN_WORK = 4e7;

typedef struct {
    const Fitting *fitting;
    const Sheet *sheet; /* null: the job has a piece instead, and makes its own */
    const Piece *piece;
    Annealing annealing;
    Draft *draft;
} Job;

static double row_cost(const DecisionTable *table, size_t row, const Draft *draft)
{
    const float *costs = decision_table_costs(table, row);
    int32_t line = draft_decide(draft, decision_table_buckets(table, row), costs);
    return line == NO_LINE ? decision_table_worst_cost(table, row)
                           : costs[draft->lines[line].action];
}

double fit_cost(const DecisionTable *table, const Draft *draft)
{
    double cost = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        if (table->weights[row] > 0)
            cost += table->weights[row] * row_cost(table, row, draft);
    }
    return cost;
}

/* Adds some of the rows that the draft gets wrong, spread over the table, and tells if any were. */
static bool add_mistakes(DecisionTable *sample, const DecisionTable *table, const Draft *draft)
{
    g_autoptr(GArray) wrong = g_array_new(false, false, sizeof(size_t));
    for (size_t row = 0; row < table->row_count; row++) {
        if (table->weights[row] > 0 && row_cost(table, row, draft) > 0)
            g_array_append_val(wrong, row);
    }
    BtqRandom random = {sample->row_count};
    for (guint i = 0; i < MIN(wrong->len, SAMPLE_ROWS / 4); i++) {
        size_t *picked =
            &g_array_index(wrong, size_t, i + btq_random_below(&random, wrong->len - i));
        decision_table_add(sample, table, *picked, 1);
        *picked = g_array_index(wrong, size_t, i);
    }
    return wrong->len > 0;
}

/* Anneals from `start` until no row of the table is wrong. `draft`, which must be exact, is then
 * replaced if the result is smaller. */
static void anneal_exactly(const DecisionTable *table, const Repertoire *repertoire,
                           Annealing annealing, const Draft *start, Draft *draft)
{
    g_autoptr(Sheet) first = sheet_new(table, 2 * SAMPLE_ROWS + 1);
    bool is_whole = first->row_count <= 2 * SAMPLE_ROWS;
    g_autoptr(DecisionTable) sample = decision_table_new(table->interface);
    for (size_t i = 0; i < (is_whole ? first->row_count : SAMPLE_ROWS); i++)
        decision_table_add(sample, table, first->rows[i], 1);
    g_auto(Draft) trial = {0};
    draft_copy(&trial, start);
    int rounds = is_whole ? 1 : SAMPLE_ROUNDS;
    annealing.work /= rounds;
    for (int round = 0; round < rounds; round++, annealing.seed++) {
        g_autoptr(Sheet) sheet = sheet_new(sample, SIZE_MAX);
        anneal(sheet, repertoire, &annealing, &trial);
        if (!add_mistakes(sample, table, &trial) &&
            draft_bulk(&trial, table->interface) < draft_bulk(draft, table->interface))
            draft_copy(draft, &trial);
    }
}

static void run_job(void *data, void *user G_GNUC_UNUSED)
{
    const Job *job = data;
    const Fitting *fitting = job->fitting;
    if (job->sheet != NULL) {
        anneal(job->sheet, fitting->repertoire, &job->annealing, job->draft);
    } else if (job->piece->rows == NULL) {
        anneal_exactly(fitting->table, fitting->repertoire, job->annealing, &job->piece->draft,
                       job->draft);
    } else {
        g_autoptr(DecisionTable) table = decision_table_new(fitting->table->interface);
        for (size_t i = 0; i < job->piece->row_count; i++)
            decision_table_add(table, fitting->table, job->piece->rows[i], 1);
        anneal_exactly(table, fitting->repertoire, job->annealing, job->draft, job->draft);
    }
}

static void run_jobs(const Fitting *fitting, Job *jobs, size_t count)
{
    GThreadPool *pool =
        g_thread_pool_new(run_job, NULL, MAX(fitting->goal->thread_count, 1), true, NULL);
    for (size_t i = 0; i < count; i++) {
        jobs[i].fitting = fitting;
        jobs[i].annealing.seed = btq_mix(fitting->goal->seed) + i * SAMPLE_ROUNDS;
        jobs[i].annealing.progress = fitting->goal->progress;
        g_thread_pool_push(pool, &jobs[i], NULL);
    }
    g_thread_pool_free(pool, false, true);
}

static double useful_work(double work, const Draft *draft, size_t row_count)
{
    double blocks = 1 + (double)MIN(row_count, 2 * SAMPLE_ROWS) / BLOCK_ROWS;
    return fmin(work, blocks * WORK_PER_LINE_SQUARED * draft->count * draft->count);
}

static size_t chain_count(double work)
{
    return 2 * (size_t)CLAMP(work / CHAIN_WORK / 2, 1, CHAIN_LIMIT / 2.0);
}

/* Half the chains start from nothing: a table that a list of rules would explain can give a greedy
 * tree so large that annealing never finds its way back. */
static void anneal_whole(const Fitting *fitting, double work, bool may_start_there, Draft *draft)
{
    size_t count = chain_count(work);
    Piece starts[2] = {0};
    draft_tidy(&starts[1].draft, fitting->repertoire);
    draft_copy(&starts[0].draft, may_start_there ? draft : &starts[1].draft);
    Draft results[CHAIN_LIMIT] = {0};
    Job jobs[CHAIN_LIMIT];
    for (size_t i = 0; i < count; i++) {
        draft_copy(&results[i], draft);
        jobs[i] = (Job){.piece = &starts[i % 2], .draft = &results[i]};
        jobs[i].annealing.work =
            useful_work(work / (double)count, draft, fitting->table->row_count);
    }
    run_jobs(fitting, jobs, count);
    for (size_t i = 0; i < count; i++) {
        if (draft_bulk(&results[i], fitting->table->interface) <
            draft_bulk(draft, fitting->table->interface))
            draft_copy(draft, &results[i]);
        draft_clear(&results[i]);
    }
    draft_clear(&starts[0].draft);
    draft_clear(&starts[1].draft);
}

static void anneal_pieces(const Fitting *fitting, const Induction *induction, Draft *draft)
{
    g_autoptr(GArray) pieces = induction_pieces(induction, PIECE_SPLIT_LIMIT);
    g_autofree Job *jobs = g_new(Job, pieces->len + 1);
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        double share = fitting->work / 2 * piece->draft.count / draft->count;
        jobs[i] = (Job){.piece = piece, .draft = &piece->draft};
        jobs[i].annealing.work = useful_work(share, &piece->draft, piece->row_count);
    }
    run_jobs(fitting, jobs, pieces->len);
    induction_assemble(induction, pieces, draft);
}

void fit_exactly(const Fitting *fitting, Draft *draft)
{
    g_autoptr(Induction) induction =
        induction_new(fitting->table, fitting->repertoire, SPLIT_LIMIT);
    induction_draft(induction, SIZE_MAX, draft);
    if (induction_split_count(induction) <= WHOLE_SPLIT_LIMIT) {
        anneal_whole(fitting, fitting->work, true, draft);
        return;
    }
    anneal_pieces(fitting, induction, draft);
    anneal_whole(fitting, fitting->work / 2, draft->count <= 2 * WHOLE_SPLIT_LIMIT, draft);
}

static bool is_improvement(const Annealing *goal, const DecisionTable *table, const Draft *draft,
                           const Draft *best)
{
    if (goal->size_limit != 0 && MAX(draft_size(draft), draft_size(best)) > goal->size_limit)
        return draft_size(draft) < draft_size(best);
    double cost = fmax(fit_cost(table, draft), goal->allowance);
    double best_cost = fmax(fit_cost(table, best), goal->allowance);
    return cost != best_cost
               ? cost < best_cost
               : draft_bulk(draft, table->interface) < draft_bulk(best, table->interface);
}

/* The share of the table's weight that is on the sheet. */
static double sheet_share(const Sheet *sheet)
{
    double taken = 0;
    double whole = 0;
    for (size_t i = 0; i < sheet->row_count; i++)
        taken += sheet->table->weights[sheet->rows[i]];
    for (size_t row = 0; row < sheet->table->row_count; row++)
        whole += sheet->table->weights[row];
    return whole > 0 ? taken / whole : 1;
}

/* A sheet on which the work allows a fair number of moves. */
static Sheet *sheet_for_work(const DecisionTable *table, double work, size_t size)
{
    double rows = work / (double)(size + 1) / 50;
    return sheet_new(table, (size_t)CLAMP(rows, SAMPLE_ROWS, SHEET_ROW_LIMIT));
}

void fit_improve(const Fitting *fitting, size_t size_limit, double allowance, Draft *draft)
{
    if (size_limit == 0 && allowance == 0 && fit_cost(fitting->table, draft) == 0) {
        anneal_whole(fitting, fitting->work, true, draft);
        return;
    }
    size_t count = chain_count(fitting->work);
    double work = fitting->work / (double)count;
    g_autoptr(Sheet) sheet = sheet_for_work(fitting->table, work, draft_size(draft));
    Annealing goal = {.size_limit = size_limit, .allowance = allowance};
    Draft results[CHAIN_LIMIT] = {0};
    Job jobs[CHAIN_LIMIT];
    for (size_t i = 0; i < count; i++) {
        draft_copy(&results[i], draft);
        jobs[i] = (Job){.sheet = sheet, .annealing = goal, .draft = &results[i]};
        jobs[i].annealing.allowance *= sheet_share(sheet);
        jobs[i].annealing.work = useful_work(work, draft, sheet->row_count);
    }
    run_jobs(fitting, jobs, count);
    for (size_t i = 0; i < count; i++) {
        if (is_improvement(&goal, fitting->table, &results[i], draft))
            draft_copy(draft, &results[i]);
        draft_clear(&results[i]);
    }
}

/* The draft of the most splits that is within the limit, or else of none. */
static void induce_within(const Induction *induction, size_t size_limit, Draft *draft)
{
    size_t low = 0;
    for (size_t high = induction_split_count(induction); low < high;) {
        size_t middle = (low + high + 1) / 2;
        induction_draft(induction, middle, draft);
        if (draft_size(draft) <= size_limit)
            low = middle;
        else
            high = middle - 1;
    }
    induction_draft(induction, low, draft);
}

GArray *fit_ladder(const Fitting *fitting, size_t size_limit)
{
    g_autoptr(Induction) induction = induction_new(fitting->table, fitting->repertoire, size_limit);
    GArray *drafts = drafts_new();
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    for (size_t size = 1;; size = MIN(size_limit, size + MAX(2, size / 2))) {
        Draft draft = {0};
        induce_within(induction, size, &draft);
        g_array_append_val(drafts, draft);
        g_array_append_vals(jobs, &(Job){.annealing.size_limit = size}, 1);
        if (size == size_limit || fit_cost(fitting->table, &draft) == 0)
            break;
    }
    double work = fitting->work / jobs->len;
    g_autoptr(Sheet) sheet = sheet_for_work(fitting->table, work, 8);
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = &g_array_index(jobs, Job, i);
        job->sheet = sheet;
        job->draft = &g_array_index(drafts, Draft, i);
        job->annealing.work = useful_work(work, job->draft, sheet->row_count);
    }
    run_jobs(fitting, &g_array_index(jobs, Job, 0), jobs->len);
    return drafts;
}
