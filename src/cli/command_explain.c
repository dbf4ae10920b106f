/* btqc explain: why a tree picks the action that it does. */
#include <string.h>

#include "cli/describe.h"
#include "cli/explain_inputs.h"
#include "cli/flag_readers.h"
#include "report/explain.h"

enum { REASON_COLUMN = 36, SHOWN_CHANGES = 5 };

static const char *action_name(const Interface *interface, int32_t action)
{
    return action == NO_ACTION ? "no action" : interface->actions[action].name;
}

static void add_action(cJSON *json, const Interface *interface, int32_t action)
{
    if (action == NO_ACTION)
        cJSON_AddNullToObject(json, "action");
    else
        json_add_text(json, "action", action_name(interface, action));
}

/* `sign` stands between a name and its value. */
static void print_inputs(GString *out, const Interface *interface, const BtqValue *inputs,
                         uint64_t wanted, const char *sign)
{
    const char *separator = "";
    for (int32_t number = 0; number < interface->observation_count; number++) {
        if ((wanted & observation_bit(number)) == 0)
            continue;
        g_string_append_printf(out, "%s%s%s", separator, interface->observations[number].name,
                               sign);
        input_print(out, &interface->observations[number], inputs[number]);
        separator = ", ";
    }
}

static void add_inputs(cJSON *json, const Interface *interface, const BtqValue *inputs,
                       uint64_t wanted)
{
    cJSON *object = cJSON_AddObjectToObject(json, "inputs");
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        if ((wanted & observation_bit(number)) == 0)
            continue;
        if (observation->type == TYPE_BOOL)
            cJSON_AddBoolToObject(object, observation->name, inputs[number].integer != 0);
        else if (observation->type == TYPE_ENUM)
            json_add_text(object, observation->name,
                          observation_bucket_name(observation, inputs[number].integer));
        else if (observation->type == TYPE_INT)
            cJSON_AddNumberToObject(object, observation->name, inputs[number].integer);
        else
            json_add_number(object, observation->name,
                            g_ascii_strtod(number_float(inputs[number].real).text, NULL));
    }
}

static void print_reason(GString *out, const Question *question, const ExplainedStep *step)
{
    bool is_action = step->node->kind == NODE_ACTION;
    if (is_action && step->holds) {
        g_string_append(out, "<- runs");
    } else if (is_action) {
        condition_print(g_string_append(out, "fails: it requires "), step->condition,
                        question->interface);
        g_string_append(out, step->deciders != 0 ? ", but " : "");
    } else if (step->condition != NULL) {
        g_string_append(out, step->holds ? "true" : "false");
        g_string_append(out, step->deciders != 0 ? ": " : "");
    } else if (step->status == BTQ_FAILURE) {
        g_string_append(out, "fails");
    }
    if (!is_action || !step->holds)
        print_inputs(out, question->interface, question->inputs, step->deciders, " is ");
}

static void describe_step(const Question *question, const ExplainedStep *step, GString *text,
                          cJSON *json)
{
    static const char *const statuses[] = {
        [BTQ_SUCCESS] = "success", [BTQ_FAILURE] = "failure", [BTQ_RUNNING] = "running"};
    g_autoptr(GString) title = g_string_new(NULL);
    g_autoptr(GString) reason = g_string_new(NULL);
    node_title(title, step->node, question->interface);
    print_reason(reason, question, step);
    int indent = 2 * step->depth + 2;
    int gap = reason->len > 0 ? MAX(REASON_COLUMN - indent - (int)title->len, 2) : 0;
    g_string_append_printf(text, "%*s%s%*s%s\n", indent, "", title->str, gap, "", reason->str);
    json_add_text(json, "node", title->str);
    json_add_count(json, "line", step->node->line);
    json_add_count(json, "depth", (uint64_t)step->depth);
    json_add_text(json, "status", statuses[step->status]);
    json_add_text(json, "reason", reason->str + strspn(reason->str, "<- "));
}

static void describe_attempts(const Interface *interface, const Explanation *explanation,
                              Report *report)
{
    cJSON *list = cJSON_AddArrayToObject(report->json, "attempts");
    for (size_t index = 0; index < explanation->attempt_count; index++) {
        const char *name = action_name(interface, explanation->attempts[index]);
        json_append_text(list, name);
        if (index == 0)
            g_string_append_printf(report->text, "\nIf %s fails, it tries", name);
        else if (index <= SHOWN_CHANGES)
            g_string_append_printf(report->text, "%s %s", index > 1 ? ", then" : "", name);
    }
    if (explanation->attempt_count > 0)
        g_string_append(report->text, explanation->attempt_count == 1 ? " nothing else.\n"
                                      : explanation->attempt_count > SHOWN_CHANGES + 1
                                          ? ", and so on.\n"
                                          : ".\n");
}

static void describe_changes(const Interface *interface, const Explanation *explanation,
                             Report *report)
{
    bool is_exact = explanation->changes_are_exact;
    if (explanation->change_count > 0)
        g_string_append_printf(report->text, "\nThe smallest changes%s that pick another action:\n",
                               is_exact ? "" : " found");
    else
        g_string_append_printf(report->text, "\nNo change of input %s another action.\n",
                               is_exact ? "picks" : "was found that picks");
    cJSON *list = cJSON_AddArrayToObject(report->json, "changes");
    for (size_t index = 0; index < explanation->change_count; index++) {
        const InputChange *change = &explanation->changes[index];
        cJSON *item = json_append_object(list);
        add_inputs(item, interface, change->inputs, change->changed);
        add_action(item, interface, change->action);
        g_autoptr(GString) inputs = g_string_new(NULL);
        print_inputs(inputs, interface, change->inputs, change->changed, "=");
        if (index < SHOWN_CHANGES)
            g_string_append_printf(report->text, "  %-*s  %s\n", REASON_COLUMN - 4, inputs->str,
                                   action_name(interface, change->action));
    }
    cJSON_AddBoolToObject(report->json, "changes_are_exact", is_exact);
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    const TreeFile *file = load_trees(session, arguments->operands[0], session->defines, error);
    Question question;
    if (file == NULL || !question_read(session, file, arguments->tree_name, arguments->operands + 1,
                                       &question, error))
        return false;
    const Interface *interface = question.interface;
    Explanation explanation = explain_tick(session->arena, interface, question.tree->root,
                                           question.inputs, question.given);
    int32_t action = explanation.attempt_count > 0 ? explanation.attempts[0] : NO_ACTION;
    const char *name = instance_name(session->arena, question.tree->name, question.tree->instance);
    g_string_append_printf(report->text, "Tree %s of %s picks %s.\n\n", name, interface->name,
                           action_name(interface, action));
    json_add_text(report->json, "agent", interface->name);
    json_add_text(report->json, "tree", name);
    add_action(report->json, interface, action);
    cJSON *path = cJSON_AddArrayToObject(report->json, "path");
    for (size_t index = 0; index < explanation.step_count; index++)
        describe_step(&question, &explanation.steps[index], report->text, json_append_object(path));
    describe_attempts(interface, &explanation, report);
    describe_changes(interface, &explanation, report);
    return true;
}

static const Flag own_flags[] = {
    {"tree", 0, "NAME", "which tree: patrol, main[1] or soldier.main[1]\n(default: the first main)",
     flag_read_text, offsetof(Arguments, tree_name)},
    {0},
};
static const FlagGroup explain_flags = {NULL, own_flags};

const Command command_explain = {
    .name = "explain",
    .operands = "TREE [NAME=VALUE]...",
    .summary = "show why a tree picks an action",
    .description =
        "Shows the path that a fresh tick takes for these observations, why each earlier\n"
        "branch failed, and the smallest changes that would pick another action. A value\n"
        "is a number, true or false, or the name of a bucket or of an enum's member.\n",
    .examples = "  btqc explain out/guard.bt hp=20 armed=true threat=strong\n",
    .groups = (const FlagGroup *const[]){&common_flags, &explain_flags, &spec_flags, NULL},
    .run = run,
};
