/* Runs the checks on each agent's trees, and words what they find. */
#include "tree/analysis.h"

#include <string.h>

#include "tree/attempts.h"

enum { IDLE_CASES_SHOWN = 3 };

static void report_dead_branch(const Interface *interface, DeadBranch dead,
                               Diagnostics *diagnostics)
{
    static const char *const causes[] = {
        [DEAD_NEVER_TRUE] = "is never true",
        [DEAD_RULED_OUT] = "is true only of inputs that 'never' rules out",
        [DEAD_FALSE_HERE] = "is always false here",
        [DEAD_AFTER_SUCCESS] = "the branches before it never all fail",
        [DEAD_AFTER_FAILURE] = "the steps before it never all succeed"};
    const Node *node = dead.node;
    if (dead.cause >= DEAD_AFTER_SUCCESS) {
        diagnostics_warning(diagnostics, node->span, "dead branch: %s", causes[dead.cause]);
    } else if (node->kind == NODE_WHEN) {
        diagnostics_warning(diagnostics, node->span, "dead branch: its condition %s",
                            causes[dead.cause]);
    } else {
        const Action *action = &interface->actions[node->number];
        g_autoptr(GString) requirement = g_string_new(NULL);
        condition_print(requirement, action->requirement, interface);
        diagnostics_warning(diagnostics, node->span, "dead branch: '%s' requires '%s', which %s",
                            action->name, requirement->str, causes[dead.cause]);
    }
}

const Region *find_idle_inputs(DiagramSpace *space, const Interface *interface, const Node *root)
{
    g_autoptr(AttemptFinder) finder = attempt_finder_new(space, KEEP_NO_STEP);
    const Diagram *attempts = attempts_of(finder, interface, root);
    g_autoptr(GPtrArray) leaves = diagram_leaves(attempts);
    const Region *idle = region_valid(space, interface);
    for (guint number = 0; number < leaves->len && !space->is_spent; number++) {
        const Diagram *leaf = leaves->pdata[number];
        if (attempts_act(leaf->value))
            idle = region_without(space, idle, region_of_leaf(space, attempts, leaf));
    }
    return space->is_spent ? space->none : idle;
}

static void describe_idle(GString *out, DiagramSpace *space, const Region *idle)
{
    RegionCases cases =
        region_cases(space, idle, region_valid(space, space->interface), IDLE_CASES_SHOWN);
    if (cases.count == 0) {
        g_string_append(out, "for some inputs");
    } else if (cases.cases[0]->kind == CONDITION_CONSTANT) {
        g_string_append(out, "for any input");
    } else {
        g_string_append(out, "when ");
        condition_print(out, condition_join(space->arena, OPERATION_OR, cases.cases, cases.count),
                        space->interface);
        g_string_append(out, cases.is_whole ? "" : ", among other cases");
    }
}

/* False if the effort ran out. */
static bool report_idle_inputs(const Interface *interface, const Tree *tree,
                               Diagnostics *diagnostics)
{
    g_autoptr(DiagramSpace) space = diagram_space_new(interface);
    const Region *idle = find_idle_inputs(space, interface, tree->root);
    BtqValue inputs[OBSERVATION_LIMIT];
    if (!region_find_example(space, idle, inputs))
        return !space->is_spent;
    g_autoptr(GString) text = g_string_new(NULL);
    describe_idle(text, space, idle);
    diagnostics_warning(diagnostics, tree->span, "tree '%s' of '%s' picks no action %s", tree->name,
                        interface->name, text->str);
    bool has_choice = false;
    for (int32_t action = 0; action < interface->action_count; action++)
        has_choice |= interface_is_available(interface, inputs, action);
    g_string_assign(text, interface->observation_count > 0 ? "for example at " : "with no inputs");
    inputs_print(text, interface, inputs);
    diagnostics_help(diagnostics, "%s; %s", text->str,
                     has_choice ? "end the tree with an action that is always available"
                                : "no action is available there, so add one, or rule it out with "
                                  "'never'");
    return true;
}

static void analyze_behavior(const Behavior *behavior, Diagnostics *diagnostics)
{
    g_autoptr(DiagramSpace) space = diagram_space_new(behavior->interface);
    g_autoptr(GArray) dead = find_dead_branches(space, behavior);
    for (guint number = 0; number < dead->len; number++)
        report_dead_branch(behavior->interface, g_array_index(dead, DeadBranch, number),
                           diagnostics);
    bool is_complete = !space->is_spent;
    bool may_go_on = true;
    for (size_t number = 0; may_go_on && number < behavior->tree_count; number++) {
        if (strcmp(behavior->trees[number]->name, "main") == 0)
            may_go_on =
                report_idle_inputs(behavior->interface, behavior->trees[number], diagnostics);
    }
    if (!is_complete || !may_go_on)
        diagnostics_warning(diagnostics, behavior->trees[0]->span,
                            "the trees of '%s' are too intricate to search fully for %s",
                            behavior->interface->name,
                            is_complete ? "inputs with no action" : "dead branches");
}

void tree_file_analyze(const TreeFile *file, Diagnostics *diagnostics)
{
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        if (file->behaviors[agent].tree_count > 0)
            analyze_behavior(&file->behaviors[agent], diagnostics);
    }
}
