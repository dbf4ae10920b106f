/* btqc inspect: what a spec, a tree or a table holds. */
#include <string.h>

#include "cli/describe.h"
#include "driver/survey.h"

enum { SHOWN_BUCKETS = 12 };

/* A count of states can pass any integer. */
static void add_large_count(cJSON *json, const char *key, double count)
{
    if (count < 0x1p63)
        json_add_count(json, key, (uint64_t)count);
    else
        json_add_number(json, key, count);
}

static void describe_observation(const Observation *observation, GString *text, cJSON *json)
{
    json_add_text(json, "name", observation->name);
    json_add_text(json, "type", observation_type_word(observation));
    json_add_count(json, "buckets", (uint64_t)observation->bucket_count);
    g_string_append_printf(text, "  observe %s: %s", observation->name,
                           observation_type_word(observation));
    if (observation->type == TYPE_INT && observation->is_ranged)
        g_string_append_printf(text, " %d..%d", observation->low, observation->high);
    if (observation->clause.kind == BUCKETS_AUTO) {
        g_string_append(text, ", buckets chosen in training");
    } else if (observation_bucket_name(observation, 0) != NULL) {
        cJSON *names = cJSON_AddArrayToObject(json, "bucket_names");
        for (int32_t bucket = 0; bucket < observation->bucket_count; bucket++) {
            const char *name = observation_bucket_name(observation, bucket);
            json_append_text(names, name);
            if (bucket <= SHOWN_BUCKETS)
                g_string_append_printf(text, "%s%s", bucket == 0 ? " { " : ", ",
                                       bucket < SHOWN_BUCKETS ? name : "...");
            const BucketsClause *clause = &observation->clause;
            if (clause->kind == BUCKETS_NAMED && bucket < MIN(clause->count - 1, SHOWN_BUCKETS))
                g_string_append_printf(text, " %s %.7g",
                                       clause->named[bucket].includes_edge ? "<=" : "<",
                                       clause->named[bucket].edge);
        }
        g_string_append(text, " }");
    } else if (observation->clause.kind == BUCKETS_EVEN) {
        g_string_append_printf(text, ", %s",
                               count_text((double)observation->bucket_count, "even bucket").text);
    }
    g_string_append_c(text, '\n');
}

static void describe_interface(const Interface *interface, GString *text, cJSON *json)
{
    double valid_states = interface_count_valid_states(interface);
    json_add_text(json, "name", interface->name);
    json_add_count(json, "instances", (uint64_t)interface->instance_count);
    add_large_count(json, "states", interface->state_count);
    add_large_count(json, "valid_states", valid_states);
    g_string_append_printf(text, "agent %s", interface->name);
    if (!interface->is_lone)
        g_string_append_printf(text, "[%d]", interface->instance_count);
    g_string_append_printf(text, ": %s", count_text(interface->state_count, "state").text);
    if (valid_states < interface->state_count)
        g_string_append_printf(text, ", %s", count_text(valid_states, "valid state").text);
    g_string_append_c(text, '\n');
    cJSON *observations = cJSON_AddArrayToObject(json, "observations");
    for (int32_t number = 0; number < interface->observation_count; number++)
        describe_observation(&interface->observations[number], text,
                             json_append_object(observations));
    cJSON *actions = cJSON_AddArrayToObject(json, "actions");
    for (int32_t number = 0; number < interface->action_count; number++) {
        const Action *action = &interface->actions[number];
        json_append_text(actions, action->name);
        g_string_append_printf(text, "  action %s", action->name);
        if (action->requirement != NULL)
            condition_print(g_string_append(text, " requires "), action->requirement, interface);
        g_string_append(text, action->commits ? " commits\n" : "\n");
    }
}

static void describe_agents(Arena *arena, const TreeFile *file, Report *report)
{
    cJSON *agents = cJSON_AddArrayToObject(report->json, "agents");
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Behavior *behavior = &file->behaviors[agent];
        describe_interface(behavior->interface, report->text, json_append_object(agents));
        for (size_t index = 0; index < behavior->tree_count; index++) {
            const Tree *tree = behavior->trees[index];
            TreeMeasure measure = tree_measure(tree->root);
            g_string_append_printf(report->text, "  tree %s: size %zu, %s, depth %zu\n",
                                   instance_name(arena, tree->name, tree->instance), measure.size,
                                   count_text((double)measure.nodes, "node").text, measure.depth);
        }
    }
}

static void describe_game(const Spec *spec, Report *report)
{
    const Model *model = spec->model;
    const char *objective = objective_name(spec_objective(spec));
    g_string_append_printf(report->text, "objective: %s\ntime limit: %s\n", objective,
                           count_text(model->ticks, "tick").text);
    json_add_text(report->json, "objective_name", objective);
    json_add_count(report->json, "ticks", (uint64_t)model->ticks);
    cJSON *profiles = cJSON_AddArrayToObject(report->json, "profiles");
    for (size_t index = 0; index < model->profile_count; index++) {
        g_string_append_printf(report->text, "profile: %s\n", model->profiles[index].name);
        json_append_text(profiles, model->profiles[index].name);
    }
}

static void describe_table(Arena *arena, const TableSurvey *table, GString *text, cJSON *json)
{
    g_string_append_printf(text, "table%s%s: %s", *table->agent != '\0' ? " " : "",
                           instance_name(arena, table->agent, table->instance),
                           count_text((double)table->rows, "row").text);
    if (table->visits > 0)
        g_string_append_printf(text, ", %s", count_text(table->visits, "visit").text);
    g_string_append_c(text, '\n');
    json_add_text(json, "agent", table->agent);
    if (table->instance != EVERY_INSTANCE)
        json_add_count(json, "instance", (uint64_t)table->instance);
    json_add_count(json, "rows", table->rows);
    add_large_count(json, "visits", table->visits);
    cJSON *shares = cJSON_AddObjectToObject(json, "best_actions");
    for (int32_t number = 0; number < table->action_count; number++) {
        const ActionShare *share = &table->actions[number];
        g_string_append_printf(text, "  %s is best in %s\n", share->action,
                               number_grouped(share->rows).text);
        json_add_count(shares, share->action, share->rows);
    }
}

static bool inspect_tables(const Session *session, const char *path, Report *report, GError **error)
{
    Survey survey;
    if (!survey_read(session, path, &survey, error))
        return false;
    if (survey.interfaces != NULL) {
        g_string_append_printf(report->text, "trained for %s in %s, with seed %llu\n",
                               count_text((double)survey.steps, "step").text,
                               count_text((double)survey.episodes, "episode").text,
                               (unsigned long long)survey.seed);
        json_add_count(report->json, "steps", survey.steps);
        json_add_count(report->json, "episodes", survey.episodes);
        json_add_count(report->json, "seed", survey.seed);
        describe_agents(session->arena, survey.interfaces, report);
    }
    cJSON *tables = cJSON_AddArrayToObject(report->json, "tables");
    for (size_t index = 0; index < survey.table_count; index++)
        describe_table(session->arena, &survey.tables[index], report->text,
                       json_append_object(tables));
    return true;
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    const char *path = arguments->operands[0];
    FileKind kind = file_kind(path);
    if (file_kind_is_table(kind))
        return inspect_tables(session, path, report, error);
    Spec spec = {0};
    if (kind == FILE_TREES)
        spec.trees = load_trees(session, path, session->defines, error);
    else if (!load_spec(session, path, &spec, error))
        return false;
    if (spec.trees == NULL)
        return false;
    describe_agents(session->arena, spec.trees, report);
    describe_tree_measures(spec.trees, report->json);
    if (spec.model != NULL)
        describe_game(&spec, report);
    return true;
}

const Command command_inspect = {
    .name = "inspect",
    .operands = "FILE",
    .summary = "show what a spec, tree or table holds",
    .description =
        "Lists the agents with their states, observations and actions; the size of each\n"
        "tree; and for a table, how long it was trained and which actions it prefers.\n",
    .examples = "  btqc inspect guard.btq\n"
                "  btqc inspect out/guard.bt --json\n"
                "  btqc inspect out/guard.qtable\n",
    .groups = (const FlagGroup *const[]){&common_flags, &spec_flags, NULL},
    .run = run,
};
