/* Numbering and naming the jobs of a sweep. */
#include <inttypes.h>
#include <string.h>

#include "driver/sweep.h"

enum { LONGEST_NAME = 120, SHORT_CHECKSUM = 16 };

bool sweep_axis_is_param(const SweepAxis *axis)
{
    return strcmp(axis->flag, "--define") == 0;
}

size_t sweep_point_count(const SweepPlan *plan)
{
    size_t count = 1;
    /* Stops short of overflow; such a plan is refused anyway. */
    for (size_t axis = 0; axis < plan->axis_count && count <= SWEEP_JOB_LIMIT; axis++)
        count *= plan->axes[axis].count;
    return MIN(count, SWEEP_JOB_LIMIT + 1);
}

size_t sweep_job_count(const SweepPlan *plan)
{
    return sweep_point_count(plan) * plan->seed_count;
}

const char *sweep_value(const SweepPlan *plan, size_t point, size_t axis)
{
    for (size_t later = axis + 1; later < plan->axis_count; later++)
        point /= plan->axes[later].count;
    return plan->axes[axis].values[point % plan->axes[axis].count];
}

/* The name does not depend on the other points, so a sweep that is widened keeps its jobs. */
char *sweep_job_name(const SweepPlan *plan, size_t job)
{
    GString *name = g_string_new(NULL);
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        if (plan->axes[axis].name == NULL)
            continue;
        g_string_append(name, name->len > 0 ? "," : "");
        g_string_append_uri_escaped(name, plan->axes[axis].name, NULL, FALSE);
        g_string_append_c(name, '=');
        g_string_append_uri_escaped(name, sweep_value(plan, job / plan->seed_count, axis), NULL,
                                    FALSE);
    }
    if (name->len > LONGEST_NAME) {
        g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name->str, -1);
        g_string_overwrite(name, LONGEST_NAME - SHORT_CHECKSUM, sum);
        g_string_truncate(name, LONGEST_NAME);
    }
    g_string_append_printf(name, "%sseed-%" PRIu64, name->len > 0 ? "/" : "",
                           plan->seeds[job % plan->seed_count]);
    return g_string_free(name, FALSE);
}

const char *sweep_figure_name(SweepFigure figure)
{
    static const char *const names[SWEEP_FIGURE_COUNT] = {
        [SWEEP_OBJECTIVE] = "objective",
        [SWEEP_MARGIN] = "objective_ci95",
        [SWEEP_TABLE_OBJECTIVE] = "table_objective",
        [SWEEP_RANDOM_OBJECTIVE] = "random_objective",
        [SWEEP_RETURN] = "mean_return",
        [SWEEP_TREE_SIZE] = "tree_size",
        [SWEEP_STEPS] = "trained_steps",
    };
    return names[figure];
}
