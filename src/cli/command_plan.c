/* btqc plan: a cheapest plan from one start. */
#include <string.h>

#include "cli/describe.h"
#include "cli/plan_flags.h"
#include "driver/plan.h"

static void describe_steps(const Plan *plan, GString *text)
{
    int width = 0;
    for (size_t i = 0; i < plan->step_count; i++)
        width = MAX(width, (int)strlen(plan->steps[i].action));
    g_string_append_printf(text, "A cheapest plan costs %.7g, in %s:\n", plan->cost,
                           count_text((double)plan->step_count, "step").text);
    for (size_t i = 0; i < plan->step_count; i++) {
        const PlanStep *step = &plan->steps[i];
        g_string_append_printf(text, "%4zu  %-*s %8.7g%s%s\n", i + 1, width, step->action,
                               step->cost, *step->changes != '\0' ? "  " : "", step->changes);
    }
}

static void describe_plan(const Plan *plan, uint64_t seed, GString *text)
{
    if (plan->is_drawn)
        g_string_append_printf(text, "Start (seed %" G_GUINT64_FORMAT "): %s\n", seed, plan->start);
    else if (*plan->start != '\0')
        g_string_append_printf(text, "Start: %s\n", plan->start);
    if (!plan->is_found)
        g_string_append_printf(text, "There is no plan: %s. The search met all of %s.\n",
                               plan->obstacle, count_text((double)plan->state_count, "state").text);
    else if (plan->step_count == 0)
        g_string_append(text, "The goal is met with no action.\n");
    else
        describe_steps(plan, text);
}

static void describe_plan_json(const Plan *plan, cJSON *json)
{
    cJSON_AddBoolToObject(json, "found", plan->is_found);
    if (plan->is_found)
        json_add_number(json, "cost", plan->cost);
    else
        cJSON_AddNullToObject(json, "cost");
    cJSON *actions = cJSON_AddArrayToObject(json, "actions");
    for (size_t i = 0; i < plan->step_count; i++)
        json_append_text(actions, plan->steps[i].action);
    cJSON *unmet = cJSON_AddArrayToObject(json, "unmet");
    for (size_t i = 0; i < plan->unmet_count; i++)
        json_append_text(unmet, plan->unmet[i]);
    json_add_text(json, "start", plan->start);
    json_add_count(json, "states", plan->state_count);
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    PlanRequest request = {arguments->start, arguments->distill.state_limit};
    Plan plan;
    if (!plan_from_file(&arguments->session, arguments->operands[0], &request, &plan, error))
        return false;
    describe_plan(&plan, arguments->session.seed, report->text);
    describe_plan_json(&plan, report->json);
    return true;
}

const Command command_plan = {
    .name = "plan",
    .operands = "SPEC",
    .summary = "print a cheapest plan to the spec's goal",
    .description =
        "Finds the actions that reach the agent's `goal` at the least total `cost`, and of\n"
        "such plans one with the fewest steps. If there is none, it names the conditions\n"
        "of the goal that nothing achieves.\n",
    .examples = "  btqc plan survival.btq\n"
                "  btqc plan paintball.btq --start enemy_in_range=true,ammo=0\n",
    .groups = (const FlagGroup *const[]){&common_flags, &spec_flags, &start_flags, &search_flags,
                                         &run_flags, NULL},
    .heeds_interruption = true,
    .run = run,
};
