/* The two CSV files of a sweep: a row for each job, and a row for each point. They hold no times,
 * so the same sweep gives the same bytes. */
#include <csv.h>
#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "base/numbers.h"
#include "driver/sweep.h"

static const char *const JOB_COLUMNS[] = {"seed", "status", "folder", "error", NULL};
static const char *const SUMMARY_COLUMNS[] = {"builds", "failed",  "objective", "objective_ci95",
                                              "lowest", "highest", "tree_size", NULL};

/* Every field is followed by a comma, until its row ends. */
static void add_text(GString *out, const char *text)
{
    char *end = NULL;
    (void)g_ascii_strtod(text, &end);
    /* A spreadsheet would run it as a formula. */
    bool needs_guard = *end != '\0' && strchr("=+-@\t\r", *text) != NULL;
    g_autofree char *safe = g_strconcat(needs_guard ? "'" : "", text, NULL);
    if (strpbrk(safe, ",;\"\r\n") == NULL) {
        g_string_append(out, safe);
    } else {
        size_t start = out->len;
        size_t length = csv_write(NULL, 0, safe, strlen(safe));
        g_string_set_size(out, start + length);
        csv_write(out->str + start, length, safe, strlen(safe));
    }
    g_string_append_c(out, ',');
}

static void add_number(GString *out, double value, bool is_known)
{
    const char *whole_ending = ".0";
    g_string_append(out, is_known ? number_double(value).text : "");
    if (is_known && g_str_has_suffix(out->str, whole_ending))
        g_string_truncate(out, out->len - strlen(whole_ending));
    g_string_append_c(out, ',');
}

static void end_row(GString *out)
{
    out->str[out->len - 1] = '\n';
}

static bool is_taken(const SweepPlan *plan, size_t axis)
{
    const char *name = plan->axes[axis].name;
    bool is_found = g_strv_contains(JOB_COLUMNS, name) || g_strv_contains(SUMMARY_COLUMNS, name);
    for (SweepFigure figure = 0; figure < SWEEP_FIGURE_COUNT; figure++)
        is_found |= strcmp(sweep_figure_name(figure), name) == 0;
    for (size_t other = 0; other < plan->axis_count; other++)
        is_found |= other != axis && g_strcmp0(plan->axes[other].name, name) == 0;
    return is_found;
}

/* A param that shares its name with another column is marked as the param. */
static void add_axis_names(GString *out, const SweepPlan *plan)
{
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        if (plan->axes[axis].name == NULL)
            continue;
        bool is_marked = sweep_axis_is_param(&plan->axes[axis]) && is_taken(plan, axis);
        g_autofree char *name = g_strconcat(is_marked ? "param_" : "", plan->axes[axis].name, NULL);
        add_text(out, name);
    }
}

static void add_axis_values(GString *out, const SweepPlan *plan, size_t point)
{
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        if (plan->axes[axis].name != NULL)
            add_text(out, sweep_value(plan, point, axis));
    }
}

static void add_names(GString *out, const char *const *names)
{
    for (; *names != NULL; names++)
        add_text(out, *names);
    end_row(out);
}

static bool write_jobs(const SweepPlan *plan, const Sweep *sweep, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    add_axis_names(out, plan);
    add_text(out, JOB_COLUMNS[0]);
    for (SweepFigure figure = 0; figure < SWEEP_FIGURE_COUNT; figure++)
        add_text(out, sweep_figure_name(figure));
    add_names(out, JOB_COLUMNS + 1);
    for (size_t job = 0; job < sweep_job_count(plan); job++) {
        const SweepResult *result = &sweep->results[job];
        add_axis_values(out, plan, job / plan->seed_count);
        g_string_append_printf(out, "%" PRIu64 ",", plan->seeds[job % plan->seed_count]);
        for (SweepFigure figure = 0; figure < SWEEP_FIGURE_COUNT; figure++)
            add_number(out, result->figures[figure], result->state == SWEEP_DONE);
        g_autofree char *name = sweep_job_name(plan, job);
        add_names(out, (const char *const[]){result->state == SWEEP_DONE ? "done" : "failed", name,
                                             result->problem, NULL});
    }
    return file_write(sweep->jobs_path, out->str, out->len, error);
}

static bool write_summaries(const SweepPlan *plan, const Sweep *sweep, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    add_axis_names(out, plan);
    add_names(out, SUMMARY_COLUMNS);
    for (size_t point = 0; point < sweep_point_count(plan); point++) {
        const SweepSummary *summary = &sweep->summaries[point];
        const Statistic *objective = &summary->objective;
        add_axis_values(out, plan, point);
        g_string_append_printf(out, "%" PRIu64 ",%zu,", objective->count, summary->failure_count);
        const double figures[] = {objective->mean, summary->margin, objective->least,
                                  objective->greatest, summary->tree_size.mean};
        for (size_t index = 0; index < G_N_ELEMENTS(figures); index++)
            add_number(out, figures[index], objective->count > 0);
        end_row(out);
    }
    return file_write(sweep->summary_path, out->str, out->len, error);
}

bool sweep_tabulate(const Session *session, const SweepPlan *plan, Sweep *sweep, GError **error)
{
    SweepSummary *summaries = ARENA_ARRAY(session->arena, SweepSummary, sweep_point_count(plan));
    for (size_t job = 0; job < sweep_job_count(plan); job++) {
        const SweepResult *result = &sweep->results[job];
        SweepSummary *summary = &summaries[job / plan->seed_count];
        if (result->state != SWEEP_DONE) {
            summary->failure_count++;
            continue;
        }
        statistic_add(&summary->objective, result->figures[SWEEP_OBJECTIVE]);
        statistic_add(&summary->tree_size, result->figures[SWEEP_TREE_SIZE]);
        summary->margin = summary->objective.count > 1 ? statistic_margin(&summary->objective)
                                                       : result->figures[SWEEP_MARGIN];
    }
    sweep->summaries = summaries;
    return write_jobs(plan, sweep, error) && write_summaries(plan, sweep, error);
}
