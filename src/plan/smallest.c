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

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
static double P(const char *n, double d)
{
    const char *v = getenv(n);
    return v ? atof(v) : d;
}
#define TRACE(...)                                                                                 \
    if (getenv("TRACE")) {                                                                         \
        fprintf(stderr, "%.2f ", clock() / 1e6);                                                   \
        fprintf(stderr, __VA_ARGS__);                                                              \
    }

enum {
    CHAIN_COUNT = 2,
    WHOLE_STARTS = 2048, /* more are sampled */
    SAMPLE_STEPS = 3000,
    LOST_PER_AUDIT = 12,
    HARD_START_LIMIT = 400,
    SEED_SIZE_LIMIT = 300
};

static const double DEFAULT_TOLERANCE = 0.005; /* of the planner's mean cost */
static const double ROUNDING = 1e-9;           /* likewise */
static const double FITTING_WORK = 4e6;

typedef struct {
    Chain *chain;
    Stretch stretch;
    const Draft *result;
    Audit audit;
    GArray *lost;
} Job;

typedef struct {
    const Chart *chart;
    const SynthesisGoal *goal;
    Repertoire repertoire;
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

static void offer(Distillery *distillery, const Draft *draft, const Audit *audit)
{
    TRACE("  size %zu lost %zu excess %.3f%%\n", draft_size(draft), audit->lost_count,
          100 * (audit->mean_cost / audit->mean_best - 1));
    if (distillery->best->count > 0 &&
        !target_prefers(distillery->target, merit_of(distillery, draft, audit),
                        merit_of(distillery, distillery->best, distillery->audit)))
        return;
    draft_copy(distillery->best, draft);
    *distillery->audit = *audit;
}

static void audit_and_offer(Distillery *distillery, Walker *walker, const Draft *draft)
{
    Audit audit = walker_audit(walker, draft, NULL, 0);
    offer(distillery, draft, &audit);
}

static Repertoire repertoire_of(Arena *arena, const Chart *chart)
{
    Repertoire repertoire = repertoire_new(arena, chart->interface);
    /* The tree may pass at the goal and where there is no plan. */
    repertoire.situation_count = 0;
    const Graph *graph = chart->graph;
    for (size_t i = 0; chart->has_failures && i < graph->count * graph->action_count; i++) {
        if (graph->edges[i].end == EDGE_FAILS)
            action_set_add(&repertoire.may_fail, (int32_t)(i % graph->action_count));
    }
    return repertoire;
}

/* One chain starts from the largest fitted draft that is in reach, and one from a small one. */
static void seed(Distillery *distillery)
{
    const Chart *chart = distillery->chart;
    size_t limit = distillery->goal->max_size;
    Fitting fitting = {chart->table, &distillery->repertoire, distillery->goal,
                       FITTING_WORK * goal_effort(distillery->goal)};
    g_autoptr(Walker) walker = walker_new(chart);
    g_auto(Draft) exact = {0};
    TRACE("seeding %zu states %zu rows\n", chart->graph->count, chart->table->row_count);
    fit_exactly(&fitting, &exact);
    audit_and_offer(distillery, walker, &exact);
    size_t reach = MIN(limit > 0 ? limit : draft_size(&exact), SEED_SIZE_LIMIT);
    g_autoptr(GArray) ladder = fit_ladder(&fitting, reach);
    const Draft *large = &g_array_index(ladder, Draft, ladder->len - 1);
    audit_and_offer(distillery, walker, large);
    const Draft *starts[CHAIN_COUNT] = {
        draft_size(&exact) <= reach && sheet_can_run(&exact) ? &exact : large,
        &g_array_index(ladder, Draft, ladder->len / 2)};
    for (size_t i = 0; i < CHAIN_COUNT; i++) {
        const Draft *start =
            sheet_can_run(starts[i]) ? starts[i] : &g_array_index(ladder, Draft, 0);
        distillery->jobs[i].chain =
            chain_new(chart, &distillery->repertoire, start, btq_mix(distillery->goal->seed) + i);
        distillery->jobs[i].lost = g_array_new(false, false, sizeof(Start));
    }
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

static void run_job(void *data, void *user G_GNUC_UNUSED)
{
    Job *job = data;
    job->result = chain_run(job->chain, &job->stretch);
    g_array_set_size(job->lost, 0);
    job->audit = walker_audit(chain_walker(job->chain), job->result, job->lost, LOST_PER_AUDIT);
}

static void run_round(Distillery *distillery, Stretch stretch)
{
    draw_sample(distillery);
    stretch.starts = &g_array_index(distillery->sample, Start, 0);
    stretch.start_count = distillery->sample->len;
    GThreadPool *pool = g_thread_pool_new(
        run_job, NULL, CLAMP(distillery->goal->thread_count, 1, CHAIN_COUNT), true, NULL);
    for (Job *job = distillery->jobs; job < distillery->jobs + CHAIN_COUNT; job++) {
        job->stretch = stretch;
        g_thread_pool_push(pool, job, NULL);
    }
    g_thread_pool_free(pool, false, true);
    for (Job *job = distillery->jobs; job < distillery->jobs + CHAIN_COUNT; job++) {
        offer(distillery, job->result, &job->audit);
        g_array_append_vals(distillery->hard, job->lost->data, job->lost->len);
    }
}

static void run_rounds(Distillery *distillery)
{
    const SynthesisGoal *goal = distillery->goal;
    int count = (int)P("ROUNDS", 8);
    double work = P("WORK", 3e7) * goal_effort(goal);
    for (int round = 0; round < count && !progress_is_interrupted(goal->progress); round++) {
        g_autofree char *line =
            g_strdup_printf("distilling: size %zu so far", draft_size(distillery->best));
        progress_show(goal->progress, line);
        run_round(distillery, (Stretch){.target = distillery->target,
                                        .work = work / count,
                                        .first_share = (double)round / count,
                                        .last_share = (round + 1.0) / count,
                                        .progress = goal->progress});
    }
}

static Target target_of(const Chart *chart, const SynthesisGoal *goal)
{
    double usual = goal->max_size > 0 ? 0 : DEFAULT_TOLERANCE * chart->mean_cost;
    return (Target){goal->max_size,
                    (goal->has_tolerance ? goal->tolerance : usual) + ROUNDING * chart->mean_cost};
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
        .repertoire = repertoire_of(arena, chart),
        .target = target_of(chart, goal),
        .hard = hard,
        .sample = sample,
        .best = draft,
        .audit = audit,
    };
    seed(&distillery);
    run_rounds(&distillery);
    for (Job *job = distillery.jobs; job < distillery.jobs + CHAIN_COUNT; job++) {
        chain_free(job->chain);
        g_array_unref(job->lost);
    }
    return !progress_is_interrupted(goal->progress) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}
