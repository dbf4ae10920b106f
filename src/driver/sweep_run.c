/* Running a sweep. Each process has a bench for each job that it can run at once. A bench whose job
 * is over hands the result to the leader and gets the next job in return, so jobs of any length
 * keep all cores busy. The leader has benches too, and serves the others between looks at its own.
 */
#include "driver/cluster.h"
#include "driver/load.h"
#include "driver/outputs.h"
#include "driver/sweep_job.h"

enum { NO_JOB = -1, FAREWELL = -2, PAUSE_MICROSECONDS = 4000 };

typedef struct {
    int32_t job; /* that is over; or NO_JOB; or FAREWELL, once all of a process's benches close */
    SweepResult result;
} Request;

typedef struct {
    int32_t job;
    int32_t jobs_left; /* with this one */
} Reply;

typedef struct {
    bool is_closed;
    int32_t number;
    SweepJob job;
} Bench;

typedef struct {
    const Session *session;
    SweepShop shop;
    Bench *benches;
    int bench_count;
    bool has_stopped_jobs;
    /* The leader's. */
    SweepResult *results;
    size_t job_count, next_job, jobs_left, over_count;
    int farewell_count;
} Run;

static bool is_interrupted(const Run *run)
{
    return progress_is_interrupted(run->session->simulator.progress);
}

static Reply serve(Run *run, const Request *request)
{
    if (request->job >= 0) {
        run->results[request->job] = request->result;
        /* It was interrupted, perhaps on another machine. */
        if (request->result.state == SWEEP_PENDING)
            run->jobs_left = 0;
        else
            run->over_count++;
    }
    g_autofree char *line =
        g_strdup_printf("sweeping: %zu of %zu builds done", run->over_count, run->job_count);
    progress_show(run->session->simulator.progress, line);
    if (run->jobs_left == 0 || is_interrupted(run))
        return (Reply){NO_JOB, 0};
    while (run->results[run->next_job].state != SWEEP_PENDING)
        run->next_job++;
    return (Reply){(int32_t)run->next_job++, (int32_t)run->jobs_left--};
}

static void serve_others(Run *run)
{
    Request request;
    for (int sender = 0; (sender = cluster_poll(&request, sizeof request)) >= 0;) {
        if (request.job == FAREWELL) {
            run->farewell_count++;
        } else {
            Reply reply = serve(run, &request);
            cluster_send(sender, &reply, sizeof reply);
        }
    }
}

static Reply exchange(Run *run, const Request *request)
{
    if (cluster_rank() == CLUSTER_LEADER)
        return serve(run, request);
    cluster_send(CLUSTER_LEADER, request, sizeof *request);
    Reply reply;
    while (cluster_poll(&reply, sizeof reply) < 0)
        g_usleep(PAUSE_MICROSECONDS / 4);
    return reply;
}

/* The last few jobs may each use more threads, to take up the cores that fall idle. */
static void tend(Run *run, Bench *bench)
{
    if (bench->is_closed || !sweep_job_is_over(&bench->job))
        return;
    Reply reply = exchange(run, &(Request){bench->number, bench->job.result});
    bench->number = reply.job;
    bench->job.result.state = SWEEP_PENDING;
    bench->is_closed = reply.job == NO_JOB;
    if (!bench->is_closed && !is_interrupted(run))
        sweep_job_start(&run->shop, (size_t)reply.job,
                        (run->bench_count + reply.jobs_left - 1) / reply.jobs_left, &bench->job);
}

static void stop_jobs(Run *run)
{
    for (int index = 0; index < run->bench_count && !run->has_stopped_jobs; index++) {
        if (run->benches[index].job.process != 0)
            kill(run->benches[index].job.process, SIGTERM);
    }
    run->has_stopped_jobs = true;
}

static void work(Run *run)
{
    bool leads = cluster_rank() == CLUSTER_LEADER;
    for (int index = 0; index < run->bench_count; index++)
        run->benches[index].number = NO_JOB;
    for (;; g_usleep(PAUSE_MICROSECONDS)) {
        if (is_interrupted(run))
            stop_jobs(run);
        bool is_busy = false;
        for (int index = 0; index < run->bench_count; index++) {
            tend(run, &run->benches[index]);
            is_busy |= !run->benches[index].is_closed;
        }
        if (leads)
            serve_others(run);
        if (!is_busy && (!leads || run->farewell_count == cluster_size() - 1))
            break;
    }
    if (!leads)
        cluster_send(CLUSTER_LEADER, &(Request){.job = FAREWELL}, sizeof(Request));
}

static bool check_point(const Session *session, const SweepPlan *plan, size_t point, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char **defines = ARENA_ARRAY(arena, const char *, plan->axis_count + 1);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    Session own = {.arena = arena, .defines = defines, .inputs = inputs};
    own.warn = session->warn;
    own.user = session->user;
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        if (sweep_axis_is_param(&plan->axes[axis]))
            *defines++ = arena_printf(arena, "%s%s", plan->axes[axis].prefix,
                                      sweep_value(plan, point, axis));
    }
    Spec spec;
    return load_spec(&own, plan->spec_path, &spec, error) && spec_check_playable(&spec, error);
}

/* A fault at every point is the spec's or the command's, and is reported once. */
static bool check_spec(const Session *session, const SweepPlan *plan, GError **error)
{
    for (size_t point = 0; point < sweep_point_count(plan); point++) {
        if (check_point(session, plan, point, NULL))
            return true;
    }
    return check_point(session, plan, 0, error);
}

static bool prepare(Run *run, Sweep *sweep, GError **error)
{
    const Session *session = run->session;
    const SweepPlan *plan = run->shop.plan;
    session_add_input(session, plan->spec_path);
    sweep->jobs_path = output_path(session, plan->folder, plan->spec_path, ".sweep.csv");
    sweep->summary_path = output_path(session, plan->folder, plan->spec_path, ".summary.csv");
    if (!check_spec(session, plan, error) || !output_claim(session, sweep->jobs_path, error) ||
        !output_claim(session, sweep->summary_path, error))
        return false;
    run->job_count = sweep_job_count(plan);
    run->results = ARENA_ARRAY(session->arena, SweepResult, run->job_count);
    for (size_t job = 0; job < run->job_count; job++)
        sweep->reused_count += sweep_job_recall(&run->shop, job, &run->results[job]);
    run->over_count = sweep->reused_count;
    run->jobs_left = run->job_count - sweep->reused_count;
    return true;
}

bool sweep_run(const Session *session, const SweepPlan *plan, Sweep *sweep, GError **error)
{
    *sweep = (Sweep){0};
    g_autoptr(GHashTable) checksums = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Run run = {.session = session,
               .shop = {plan, checksums},
               .benches = ARENA_ARRAY(session->arena, Bench, plan->thread_count),
               .bench_count = plan->thread_count};
    bool leads = cluster_rank() == CLUSTER_LEADER;
    bool is_prepared = !leads || prepare(&run, sweep, error);
    /* Even with nothing to hand out, the others must be told so. */
    work(&run);
    if (!leads || !is_prepared)
        return is_prepared;
    if (run.over_count < run.job_count)
        return error_set(error, ERROR_INTERRUPTED,
                         "interrupted after %zu of %zu builds; the same command goes on from there",
                         run.over_count, run.job_count);
    sweep->results = run.results;
    return sweep_tabulate(session, plan, sweep, error);
}
