/* btqc sweep: builds over a grid of params, settings and seeds. */
#include <stdlib.h>
#include <string.h>

#include "cli/describe.h"
#include "cli/sweep_flags.h"
#include "driver/cluster.h"

enum { SHOWN_FAILURES = 5 };

static int column_width(const SweepAxis *axis)
{
    size_t width = strlen(axis->name);
    for (size_t index = 0; index < axis->count; index++)
        width = MAX(width, strlen(axis->values[index]));
    return (int)width + 2;
}

static const char *find_objective_name(const SweepPlan *plan, const Sweep *sweep)
{
    for (size_t job = 0; job < sweep_job_count(plan); job++) {
        if (sweep->results[job].state == SWEEP_DONE)
            return sweep->results[job].objective_name;
    }
    return "objective";
}

static void describe_summary(const SweepSummary *summary, bool is_rate, GString *text, cJSON *item)
{
    const Statistic *objective = &summary->objective;
    json_add_count(item, "builds", objective->count);
    json_add_count(item, "failed", summary->failure_count);
    if (objective->count > 0) {
        json_add_number(item, "objective", objective->mean);
        json_add_number(item, "objective_ci95", summary->margin);
        json_add_number(item, "lowest", objective->least);
        json_add_number(item, "highest", objective->greatest);
        json_add_number(item, "tree_size", summary->tree_size.mean);
        g_string_append_printf(text, "%-22s %10s %10s %10.1f  ",
                               estimate_text(objective->mean, summary->margin, is_rate).text,
                               estimate_text(objective->least, 0, is_rate).text,
                               estimate_text(objective->greatest, 0, is_rate).text,
                               summary->tree_size.mean);
    }
    if (summary->failure_count > 0)
        g_string_append_printf(text, "%zu failed", summary->failure_count);
    else
        g_string_truncate(text, text->len - 2);
    g_string_append_c(text, '\n');
}

static void describe_points(const SweepPlan *plan, const Sweep *sweep, Report *report)
{
    const char *name = find_objective_name(plan, sweep);
    json_add_text(report->json, "objective_name", name);
    g_autofree int *widths = g_new0(int, plan->axis_count + 1);
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        if (plan->axes[axis].count > 1) {
            widths[axis] = column_width(&plan->axes[axis]);
            g_string_append_printf(report->text, "%-*s", widths[axis], plan->axes[axis].name);
        }
    }
    g_string_append_printf(report->text, "%-22s %10s %10s %10s\n", name, "lowest", "highest",
                           "tree size");
    cJSON *list = cJSON_AddArrayToObject(report->json, "points");
    for (size_t point = 0; point < sweep_point_count(plan); point++) {
        cJSON *item = json_append_object(list);
        cJSON *params = cJSON_AddObjectToObject(item, "params");
        cJSON *settings = cJSON_AddObjectToObject(item, "settings");
        for (size_t axis = 0; axis < plan->axis_count; axis++) {
            const char *value = sweep_value(plan, point, axis);
            if (plan->axes[axis].name != NULL)
                json_add_text(sweep_axis_is_param(&plan->axes[axis]) ? params : settings,
                              plan->axes[axis].name, value);
            if (widths[axis] > 0)
                g_string_append_printf(report->text, "%-*s", widths[axis], value);
        }
        describe_summary(&sweep->summaries[point], strcmp(name, "win rate") == 0, report->text,
                         item);
    }
}

static bool describe_sweep(const SweepPlan *plan, const Sweep *sweep, Report *report,
                           GError **error)
{
    size_t job_count = sweep_job_count(plan);
    size_t failure_count = 0;
    g_autoptr(GString) failures = g_string_new(NULL);
    for (size_t job = 0; job < job_count; job++) {
        if (sweep->results[job].state == SWEEP_FAILED && failure_count++ < SHOWN_FAILURES) {
            g_autofree char *name = sweep_job_name(plan, job);
            g_string_append_printf(failures, "\n  %s: %s", name, sweep->results[job].problem);
        }
    }
    json_add_count(report->json, "jobs", job_count);
    json_add_count(report->json, "reused", sweep->reused_count);
    json_add_count(report->json, "failed", failure_count);
    g_string_append_printf(report->text, "Swept %s with %s",
                           count_text((double)sweep_point_count(plan), "point").text,
                           count_text((double)plan->seed_count, "seed").text);
    if (sweep->reused_count > 0)
        g_string_append_printf(report->text, ", keeping %s from an earlier run",
                               count_text((double)sweep->reused_count, "build").text);
    g_string_append(report->text, ".\n\n");
    describe_points(plan, sweep, report);
    g_string_append_printf(report->text, "\nEach +/- is a 95%% interval over %s.\n",
                           plan->seed_count > 1 ? "the seeds"
                                                : "episodes; give --seeds to rule out luck");
    describe_files((const char *const[]){sweep->jobs_path, sweep->summary_path}, 2, report);
    return failure_count == 0 ||
           error_set(error, ERROR_INPUT, "%zu of %s failed; each has its build.log%s%s",
                     failure_count, count_text((double)job_count, "build").text, failures->str,
                     failure_count > SHOWN_FAILURES ? "\n  ..." : "");
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    SweepPlan plan = arguments->sweep;
    plan.program = arguments->command_line[0];
    plan.spec_path = arguments->operands[0];
    plan.folder = arguments_folder(arguments);
    plan.force = arguments->force;
    if (plan.seed_count == 0) {
        plan.seeds = &session->seed;
        plan.seed_count = 1;
    }
    if (sweep_job_count(&plan) > SWEEP_JOB_LIMIT)
        return error_set(error, ERROR_USAGE,
                         "that is more than the limit of %s builds; list fewer values or seeds",
                         number_grouped(SWEEP_JOB_LIMIT).text);
    if (!cluster_join(arguments->command_line, error))
        return false;
    /* Every process must ask, whatever its own flags. */
    int share = session->simulator.thread_count / cluster_local_size();
    if (plan.thread_count == 0)
        plan.thread_count = MAX(share, 1);
    Sweep sweep;
    bool is_finished = sweep_run(session, &plan, &sweep, error);
    bool leads = cluster_rank() == CLUSTER_LEADER;
    cluster_leave();
    if (!leads)
        exit(EXIT_SUCCESS);
    return is_finished && describe_sweep(&plan, &sweep, report, error);
}

const Command command_sweep = {
    .name = "sweep",
    .operands = "SPEC",
    .summary = "build over a grid of params, settings and seeds",
    .description =
        "Runs `build` for every combination of the values listed, and for every seed. A\n"
        "param, a team, a profile, or a setting of training or synthesis takes a list:\n"
        "10,15,20 or 1..5. Writes STEM.sweep.csv, STEM.summary.csv and a folder for each\n"
        "build. Run it again to go on after an interruption, or after adding values.\n"
        "Under mpirun or srun it spreads the builds over all the processes.\n",
    .examples = "  btqc sweep guard.btq -D raid_chance=0.1,0.3,0.5 --seeds 1..20\n"
                "  btqc sweep boss.btq -D reflexes=0.5,0.9 --max-size 3,5,9 -o balance\n"
                "  mpirun -n 8 btqc sweep ctf.btq --team 1=static,learn --seeds 1..64\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, &spec_flags,
                                         &sweep_flags, &run_flags, &training_flags,
                                         &synthesis_flags, &scoring_flags, &emit_flags, NULL},
    .heeds_interruption = true,
    .read_flag = sweep_read_flag,
    .run = run,
};
