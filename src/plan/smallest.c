/* The synthesizer fits drafts to the planner's table, one of them exactly. A few chains then repair
 * and shrink them, in rounds. After each round their best are audited on the whole chart, and the
 * starts that those lose join the next round's sample. The number of chains is fixed, so the number
 * of threads changes nothing. */
#include "plan/smallest.h"

#include <math.h>

#include "btq_random.h"
#include "plan/repair.h"
#include "synth/fit.h"
#include "synth/problem.h"
#include "synth/sheet.h"

enum {
    CHAIN_COUNT = 2,
    ROUND_COUNT = 24,
    WHOLE_STARTS = 2048, /* more are sampled */
    SAMPLE_STEPS = 3000,
    SCREENED_STARTS = 16384,
    LOST_PER_AUDIT = 12,
    HARD_START_LIMIT = 300,
    SEED_ROWS = 8192
};

/* Shares of the planner's mean cost. */
static const double DEFAULT_TOLERANCE = 0.005;
static const double DEFAULT_LINE_WORTH = 0.0005;
static const double ROUNDING = 1e-9;

/* A chain's work grows with the rows, between two bounds; but a small tree needs less. */
static const double WORK_PER_ROW = 3e4;
static const double LEAST_WORK = 2e6;
static const double MOST_WORK = 1.2e8;
static const double WORK_PER_LINE_SQUARED = 2e5;
static const double FITTING_WORK = 4e6;
static const double SEED_SHARE = 0.4;

static const double ASTRAY_FACTOR = 1.5;

typedef struct {
    Chain *chain;
    Stretch stretch;
    const Draft *result;
    bool is_audited;
    Audit audit;
    GArray *lost;
} Job;

typedef struct {
    const Chart *chart;
    const SynthesisGoal *goal;
    /* A fitted draft needs a fallback, since a table cannot forbid it to pass. A repaired one may
     * pass at the goal and where there is no plan. */
    Repertoire for_fitting, for_repair;
    Target target;
    Job jobs[CHAIN_COUNT];
    GArray *hard;   /* of Start: those that some draft has lost */
    GArray *sample; /* of Start */
    size_t next_start;
    Draft *best;
    Audit *audit;
} Distillery;

static Merit merit_of(const Distillery *distillery, const Draft *draft, const Audit *audit)
{
    return (Merit){audit->lost_count, audit->mean_cost - audit->mean_best, draft_size(draft),
                   draft_bulk(draft, distillery->chart->interface)};
}

static Merit best_merit(const Distillery *distillery)
{
    return merit_of(distillery, distillery->best, distillery->audit);
}

static bool is_new_best(const Distillery *distillery, const Draft *draft, const Audit *audit)
{
    return distillery->best->count == 0 ||
           target_prefers(distillery->target, merit_of(distillery, draft, audit),
                          best_merit(distillery));
}

static void offer(Distillery *distillery, const Draft *draft, const Audit *audit)
{
    if (!is_new_best(distillery, draft, audit))
        return;
    draft_copy(distillery->best, draft);
    *distillery->audit = *audit;
}

static void audit_and_offer(Distillery *distillery, const Draft *draft)
{
    g_autoptr(Walker) walker = walker_new(distillery->chart);
    Audit audit = walker_audit(walker, draft, SIZE_MAX, NULL, 0);
    offer(distillery, draft, &audit);
}

static Repertoire repertoire_of(Arena *arena, const Chart *chart)
{
    Repertoire repertoire = repertoire_new(arena, chart->interface);
    const Graph *graph = chart->graph;
    for (size_t i = 0; chart->has_failures && i < graph->count * graph->action_count; i++) {
        if (graph->edges[i].end == EDGE_FAILS)
            action_set_add(&repertoire.may_fail, (int32_t)(i % graph->action_count));
    }
    return repertoire;
}

static double chain_work(const Distillery *distillery)
{
    double work = WORK_PER_ROW * (double)distillery->chart->table->row_count;
    return CLAMP(work, LEAST_WORK, MOST_WORK) * goal_effort(distillery->goal);
}

static Fitting fitting_of(const Distillery *distillery, const DecisionTable *table)
{
    return (Fitting){table, &distillery->for_fitting, distillery->goal,
                     FITTING_WORK * goal_effort(distillery->goal)};
}

static DecisionTable *sample_rows(const DecisionTable *table)
{
    g_autoptr(Sheet) sheet = sheet_new(table, SEED_ROWS);
    DecisionTable *sample = decision_table_new(table->interface);
    for (size_t i = 0; i < sheet->row_count; i++)
        decision_table_add(sample, table, sheet->rows[i],
                           sheet->row_count < SEED_ROWS ? table->weights[sheet->rows[i]] : 1);
    return sample;
}

static void start_chain(Distillery *distillery, size_t number, const Draft *draft)
{
    Job *job = &distillery->jobs[number];
    job->chain = chain_new(distillery->chart, &distillery->for_repair, draft,
                           btq_mix(distillery->goal->seed) + number);
    job->lost = g_array_new(false, false, sizeof(Start));
}

/* Fitting is many times as quick as repair, so it does what it can first. Each chain gets a size
 * of its own, unless the goal fixes one. */
static void seed(Distillery *distillery)
{
    static const size_t SEED_SIZES[CHAIN_COUNT] = {100, 50};
    g_autoptr(DecisionTable) table = sample_rows(distillery->chart->table);
    Fitting fitting = fitting_of(distillery, table);
    g_auto(Draft) exact = {0};
    fit_exactly(&fitting, &exact);
    audit_and_offer(distillery, &exact);
    SynthesisGoal goal = *distillery->goal;
    size_t limit = goal.max_size > 0 ? goal.max_size : SIZE_MAX;
    fitting.goal = &goal;
    for (size_t i = 0; i < CHAIN_COUNT; i++, goal.seed = btq_mix(goal.seed + 1)) {
        size_t size = MIN(limit, SEED_SIZES[i]);
        if (i == 0 && draft_size(&exact) / 2 <= size && sheet_can_run(&exact)) {
            start_chain(distillery, i, &exact);
            continue;
        }
        size = MIN(size, draft_size(&exact));
        fitting.work = SEED_SHARE * chain_work(distillery) / 4;
        g_autoptr(GArray) ladder = fit_ladder(&fitting, size);
        Draft *rung = &g_array_index(ladder, Draft, ladder->len - 1);
        while (!sheet_can_run(rung))
            rung--;
        fitting.work *= 4;
        fit_improve(&fitting, size, 0, rung);
        start_chain(distillery, i, rung);
    }
}

/* The last resort: a draft that takes a best action in every row, however large that makes it. */
static void fit_all_rows(Distillery *distillery)
{
    const Target *target = &distillery->target;
    Merit merit = best_merit(distillery);
    bool is_too_dear =
        target->size_limit == 0 && target->line_worth == 0 && merit.excess > target->allowance;
    if ((merit.lost_count == 0 && !is_too_dear) ||
        distillery->chart->table->row_count < SEED_ROWS ||
        progress_is_interrupted(distillery->goal->progress))
        return;
    progress_show(distillery->goal->progress, "distilling: fitting every state");
    Fitting fitting = fitting_of(distillery, distillery->chart->table);
    g_auto(Draft) exact = {0};
    fit_exactly(&fitting, &exact);
    audit_and_offer(distillery, &exact);
}

/* The hard starts, which count only if they are lost, and then the next of the shuffled rest. */
static void draw_sample(Distillery *distillery)
{
    const Chart *chart = distillery->chart;
    GArray *sample = distillery->sample;
    g_array_set_size(sample, 0);
    if (chart->starts->len <= WHOLE_STARTS) {
        g_array_append_vals(sample, chart->starts->data, chart->starts->len);
        return;
    }
    for (guint i = distillery->hard->len; i-- > 0 && sample->len < HARD_START_LIMIT;) {
        Start start = {g_array_index(distillery->hard, Start, i).state, 0};
        g_array_append_val(sample, start);
    }
    guint first = sample->len;
    double cost = 0;
    double weight = 0;
    for (size_t steps = 0; steps < SAMPLE_STEPS || sample->len < first + 32;) {
        Start start =
            g_array_index(chart->starts, Start, distillery->next_start++ % chart->starts->len);
        g_array_append_val(sample, start);
        steps += chart->remaining[start.state].steps;
        cost += start.weight * chart->remaining[start.state].cost;
        weight += start.weight;
    }
    for (guint i = first; i < sample->len; i++)
        g_array_index(sample, Start, i).weight *= cost > 0 ? chart->mean_cost / cost : 1 / weight;
}

/* A whole audit of a large chart is dear, so only a draft that does well on a part gets one. */
static void run_job(void *data, void *user)
{
    Job *job = data;
    const Distillery *distillery = user;
    Walker *walker = chain_walker(job->chain);
    job->result = chain_run(job->chain, &job->stretch);
    g_array_set_size(job->lost, 0);
    job->audit = walker_audit(walker, job->result, SCREENED_STARTS, job->lost, LOST_PER_AUDIT);
    job->is_audited = distillery->chart->starts->len <= SCREENED_STARTS;
    if (job->is_audited || job->audit.lost_count > 0)
        return;
    double scale = distillery->chart->mean_cost / fmax(job->audit.mean_best, G_MINDOUBLE);
    Audit guess = {.mean_cost = scale * (job->audit.mean_cost - job->audit.mean_best)};
    job->is_audited = is_new_best(distillery, job->result, &guess);
    if (job->is_audited)
        job->audit = walker_audit(walker, job->result, SIZE_MAX, job->lost, LOST_PER_AUDIT);
}

static void run_round(Distillery *distillery, Stretch stretch)
{
    draw_sample(distillery);
    stretch.starts = &g_array_index(distillery->sample, Start, 0);
    stretch.start_count = distillery->sample->len;
    GThreadPool *pool = g_thread_pool_new(
        run_job, distillery, CLAMP(distillery->goal->thread_count, 1, CHAIN_COUNT), true, NULL);
    for (Job *job = distillery->jobs; job < distillery->jobs + CHAIN_COUNT; job++) {
        job->stretch = stretch;
        g_thread_pool_push(pool, job, NULL);
    }
    g_thread_pool_free(pool, false, true);
    for (Job *job = distillery->jobs; job < distillery->jobs + CHAIN_COUNT; job++) {
        if (job->is_audited)
            offer(distillery, job->result, &job->audit);
        g_array_append_vals(distillery->hard, job->lost->data, job->lost->len);
    }
}

static bool is_far_behind(const Distillery *distillery, const Job *job, const Job *other)
{
    Merit own = merit_of(distillery, job->result, &job->audit);
    Merit rival = merit_of(distillery, other->result, &other->audit);
    if (own.lost_count > 4 * rival.lost_count + LOST_PER_AUDIT)
        return true;
    return rival.lost_count <= own.lost_count + LOST_PER_AUDIT && rival.size <= 2 * own.size &&
           own.excess > ASTRAY_FACTOR * fmax(rival.excess, distillery->target.allowance);
}

/* A chain that has gone astray takes up another's draft. */
static void rescue_chains(Distillery *distillery)
{
    for (size_t i = 0; i < CHAIN_COUNT; i++) {
        const Job *job = &distillery->jobs[i];
        const Job *other = &distillery->jobs[(i + 1) % CHAIN_COUNT];
        if (is_far_behind(distillery, job, other))
            chain_restart(job->chain, other->result);
    }
}

static bool is_settled(const Distillery *distillery, double work)
{
    Merit merit = best_merit(distillery);
    return target_is_met(distillery->target, merit) &&
           merit.excess <= distillery->target.allowance &&
           work > WORK_PER_LINE_SQUARED * goal_effort(distillery->goal) * merit.bulk * merit.bulk;
}

static void run_rounds(Distillery *distillery)
{
    const SynthesisGoal *goal = distillery->goal;
    double work = chain_work(distillery) / ROUND_COUNT;
    for (int round = 0; round < ROUND_COUNT && !is_settled(distillery, round * work) &&
                        !progress_is_interrupted(goal->progress);
         round++) {
        g_autofree char *line =
            g_strdup_printf("distilling: %d%%; size %zu so far", 100 * round / ROUND_COUNT,
                            draft_size(distillery->best));
        progress_show(goal->progress, line);
        run_round(distillery, (Stretch){.target = distillery->target,
                                        .work = work,
                                        .first_share = (double)round / ROUND_COUNT,
                                        .last_share = (round + 1.0) / ROUND_COUNT,
                                        .progress = goal->progress});
        if (round % 4 == 3)
            rescue_chains(distillery);
    }
}

static Target target_of(const Chart *chart, const SynthesisGoal *goal)
{
    Target target = {goal->max_size, ROUNDING * chart->mean_cost, 0};
    if (goal->has_tolerance) {
        target.allowance += goal->tolerance;
    } else if (goal->max_size == 0) {
        target.allowance = DEFAULT_TOLERANCE * chart->mean_cost;
        target.line_worth = DEFAULT_LINE_WORTH * chart->mean_cost;
    }
    return target;
}

bool distill_smallest(const Chart *chart, const SynthesisGoal *goal, Draft *draft, Audit *audit,
                      GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) hard = g_array_new(false, false, sizeof(Start));
    g_autoptr(GArray) sample = g_array_new(false, false, sizeof(Start));
    Distillery distillery = {
        .chart = chart,
        .goal = goal,
        .for_fitting = repertoire_of(arena, chart),
        .target = target_of(chart, goal),
        .hard = hard,
        .sample = sample,
        .best = draft,
        .audit = audit,
    };
    distillery.for_repair = distillery.for_fitting;
    distillery.for_repair.situation_count = 0;
    seed(&distillery);
    run_rounds(&distillery);
    fit_all_rows(&distillery);
    for (Job *job = distillery.jobs; job < distillery.jobs + CHAIN_COUNT; job++) {
        chain_free(job->chain);
        g_array_unref(job->lost);
    }
    return !progress_is_interrupted(goal->progress) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}
