#include "cli/describe.h"

#include <math.h>

enum { MOST_PLACES = 6, SHOWN_EARNERS = 5 };

NumberText estimate_text(double value, double margin, bool is_rate)
{
    NumberText result;
    int places = margin > 0 ? CLAMP(1 - (int)floor(log10(margin)), 0, MOST_PLACES) : 0;
    int rate_places = margin < 0.001 ? 2 : 1;
    if (is_rate && margin > 0)
        g_snprintf(result.text, sizeof result.text, "%.*f%% +/- %.*f%%", rate_places, 100 * value,
                   rate_places, 100 * margin);
    else if (is_rate)
        g_snprintf(result.text, sizeof result.text, "%.1f%%", 100 * value);
    else if (margin > 0 && fabs(value) + margin < 1e12 && margin > 1e-6)
        g_snprintf(result.text, sizeof result.text, "%.*f +/- %.*f", places, value, places, margin);
    else if (margin > 0)
        g_snprintf(result.text, sizeof result.text, "%.6g +/- %.2g", value, margin);
    else
        g_snprintf(result.text, sizeof result.text, "%.6g", value);
    return result;
}

void describe_training(const Training *training, GString *text, cJSON *json)
{
    const BtqTableFile *file = training->tables.qtable;
    g_string_append_printf(text, "Trained for %s in %s, and met %s of %s",
                           count_text((double)file->steps, "step").text,
                           count_text((double)file->episodes, "episode").text,
                           number_grouped(training->states_visited).text,
                           count_text(training->valid_states, "state").text);
    if (file->table_count > 1)
        g_string_append_printf(text, " in %u tables", file->table_count);
    g_string_append(text, ".\n");
    json_add_count(json, "steps", file->steps);
    json_add_count(json, "episodes", file->episodes);
    json_add_number(json, "seconds", training->seconds);
    json_add_count(json, "states_visited", training->states_visited);
    if (training->coverage.available > 0)
        describe_coverage(training, text, json);
}

void describe_evaluation(const Evaluation *evaluation, cJSON *json)
{
    json_add_count(json, "episodes", evaluation->episodes);
    json_add_count(json, "steps", evaluation->steps);
    json_add_number(json, "seconds", evaluation->seconds);
    json_add_count(json, "cut", evaluation->cut_count);
    json_add_number(json, "objective", evaluation_objective(evaluation));
    json_add_number(json, "objective_ci95", evaluation_margin(evaluation));
    json_add_number(json, "mean_return", evaluation->total_reward.mean);
    json_add_number(json, "return_ci95", statistic_margin(&evaluation->total_reward));
    if (evaluation->objective == BTQ_BY_RETURN)
        return;
    json_add_number(json, "mean_score", evaluation->score.mean);
    json_add_number(json, "score_ci95", statistic_margin(&evaluation->score));
    json_add_number(json, "score_sd", statistic_deviation(&evaluation->score));
    json_add_number(json, "min_score", evaluation->score.least);
    json_add_number(json, "max_score", evaluation->score.greatest);
    if (evaluation->objective != BTQ_BY_WINS)
        return;
    json_add_number(json, "mean_rival_score", evaluation->rival_score.mean);
    json_add_count(json, "wins", evaluation->wins);
    json_add_count(json, "losses", evaluation->losses);
    json_add_count(json, "ties", evaluation->ties);
    json_add_number(json, "win_rate", evaluation_objective(evaluation));
}

void describe_tree_measures(const TreeFile *file, cJSON *json)
{
    cJSON *list = cJSON_AddArrayToObject(json, "trees");
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Behavior *behavior = &file->behaviors[agent];
        for (size_t index = 0; index < behavior->tree_count; index++) {
            const Tree *tree = behavior->trees[index];
            TreeMeasure measure = tree_measure(tree->root);
            cJSON *item = json_append_object(list);
            json_add_text(item, "agent", behavior->interface->name);
            json_add_text(item, "name", tree->name);
            if (tree->instance != EVERY_INSTANCE)
                json_add_count(item, "instance", (uint64_t)tree->instance);
            json_add_count(item, "size", measure.size);
            json_add_count(item, "nodes", measure.nodes);
            json_add_count(item, "depth", measure.depth);
        }
    }
}

static void describe_trade_off(const Synthesis *synthesis, Report *report)
{
    const char *name = synthesis->objective_name;
    bool is_rate = objective_is_rate(name);
    bool is_shown = synthesis->option_count > 1;
    if (is_shown)
        g_string_append_printf(report->text, "The best found at each size:\n  size  %s\n", name);
    cJSON *list = cJSON_AddArrayToObject(report->json, "trade_off");
    for (size_t index = 0; index < synthesis->option_count; index++) {
        const TradeOff *option = &synthesis->options[index].trade_off;
        if (is_shown)
            g_string_append_printf(report->text, "%6zu  %s%s\n", option->size,
                                   estimate_text(option->objective, option->margin, is_rate).text,
                                   option->is_chosen ? "  <- chosen" : "");
        cJSON *item = json_append_object(list);
        json_add_count(item, "size", option->size);
        json_add_number(item, "objective", option->objective);
        json_add_number(item, "objective_ci95", option->margin);
        cJSON_AddBoolToObject(item, "chosen", option->is_chosen);
    }
    if (is_shown)
        g_string_append_c(report->text, '\n');
}

static NumberText objective_text(const Evaluation *evaluation)
{
    return estimate_text(evaluation_objective(evaluation), evaluation_margin(evaluation),
                         evaluation->objective == BTQ_BY_WINS);
}

static void describe_contender(const char *name, const Evaluation *evaluation, Report *report)
{
    g_string_append_printf(report->text, "  %-8s%-24s%s\n", name, objective_text(evaluation).text,
                           count_text((double)evaluation->episodes, "episode").text);
    describe_evaluation(evaluation, cJSON_AddObjectToObject(report->json, name));
}

static void describe_comparison(const Comparison *comparison, Report *report)
{
    BtqObjective objective = comparison->tree.objective;
    g_string_append_printf(report->text, "The %s%s on fresh episodes:\n",
                           objective == BTQ_BY_WINS ? "" : "mean ", objective_name(objective));
    describe_contender("tree", &comparison->tree, report);
    describe_contender("table", &comparison->table, report);
    describe_contender("random", &comparison->random, report);
    g_string_append_c(report->text, '\n');
}

void describe_tree_result(const Session *session, const TreeResult *result, Report *report)
{
    const Synthesis *synthesis = &result->synthesis;
    print_tree_sources(report->text, synthesis->trees);
    describe_tree_measures(result->written, report->json);
    json_add_text(report->json, "objective_name", synthesis->objective_name);
    describe_trade_off(synthesis, report);
    if (result->was_played) {
        describe_comparison(&result->comparison, report);
        describe_rewards(session, &result->comparison, report->json);
    }
    cJSON *notes = cJSON_AddArrayToObject(report->json, "notes");
    for (size_t index = 0; index < synthesis->note_count; index++) {
        g_string_append_printf(report->text, "%s\n", synthesis->notes[index]);
        json_append_text(notes, synthesis->notes[index]);
    }
}

static void print_earners(GString *text, const Earner *earners, size_t count)
{
    for (size_t index = 0; index < MIN(count, SHOWN_EARNERS); index++) {
        const Earner *earner = &earners[index];
        if (index > 0 && earner->amount <= 0)
            break;
        g_string_append_printf(text, "\n  %+12.2f %10.1f times  ", earner->amount, earner->times);
        if (earner->line > 0)
            g_string_append_printf(text, "line %u: ", earner->line);
        g_string_append(text, earner->name);
    }
}

void describe_rewards(const Session *session, const Comparison *comparison, cJSON *json)
{
    if (!comparison->rewards_mislead)
        return;
    const Earnings *earnings = &comparison->earnings;
    cJSON *finding = cJSON_AddObjectToObject(json, "misleading_rewards");
    json_add_earners(finding, "rewards", earnings->rewards, earnings->reward_count);
    json_add_earners(finding, "actions", earnings->actions, earnings->action_count);
    g_autoptr(GString) text = g_string_new("The rewards that earn the most in an episode:");
    print_earners(text, earnings->rewards, earnings->reward_count);
    g_string_append(text, "\nThe actions that earn the most:");
    print_earners(text, earnings->actions, earnings->action_count);
    session_warn(session,
                 "the rewards mislead: training raised the return from %.5g to %.5g, but the "
                 "table's %s is %s, and random play's is %s\n%s\n"
                 "help: pay less for what can be repeated without progress, and more for what "
                 "raises the score; if no tree does better either, the game may be too hard",
                 comparison->random.total_reward.mean, comparison->table.total_reward.mean,
                 objective_name(comparison->table.objective),
                 objective_text(&comparison->table).text, objective_text(&comparison->random).text,
                 text->str);
}

void describe_files(const char *const *paths, size_t count, Report *report)
{
    cJSON *list = cJSON_AddArrayToObject(report->json, "files");
    for (size_t index = 0; index < count; index++) {
        if (paths[index] == NULL)
            continue;
        g_string_append_printf(report->text, "%s%s", list->child ? ", " : "Wrote ", paths[index]);
        json_append_text(list, paths[index]);
    }
    g_string_append_c(report->text, '\n');
}
