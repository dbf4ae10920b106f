/* btqc distill: a tree that acts like the planner. */
#include <math.h>

#include "cli/describe.h"
#include "cli/plan_flags.h"

enum { SHOWN_GENERATIONS = 6 };

static void describe_sequences(const Evolution *evolution, const Interface *interface,
                               Report *report)
{
    const NgramModel *model = &evolution->model;
    g_string_append_printf(report->text, "Characteristic sequences, from %s:\n   share   total\n",
                           count_text((double)evolution->simulation_count, "start").text);
    cJSON *list = cJSON_AddArrayToObject(report->json, "sequences");
    double total = 0;
    for (const Ngram *ngram = model->characteristic; ngram < model->characteristic + model->count;
         ngram++) {
        cJSON *item = json_append_object(list);
        cJSON *actions = cJSON_AddArrayToObject(item, "actions");
        json_add_number(item, "share", ngram->share);
        total += ngram->share;
        g_string_append_printf(report->text, "%7.1f%% %6.1f%%  ", 100 * ngram->share, 100 * total);
        for (uint32_t i = 0; i < model->length; i++) {
            const char *name = interface->actions[ngram->actions[i]].name;
            g_string_append_printf(report->text, "%s%s", i > 0 ? ", " : "(", name);
            json_append_text(actions, name);
        }
        g_string_append(report->text, ")\n");
    }
    g_string_append_printf(report->text,
                           "These are %zu of the %zu seen. They cover %.1f%% of all, and the whole "
                           "of %.1f%% of the runs.\n\n",
                           model->count, model->seen_count, 100 * model->coverage,
                           100 * model->whole_strings);
    json_add_count(report->json, "simulations", evolution->simulation_count);
    json_add_number(report->json, "coverage", model->coverage);
}

static void describe_evolution(const Evolution *evolution, uint64_t generations, Report *report)
{
    GString *text = report->text;
    cJSON *history = cJSON_AddArrayToObject(report->json, "history");
    g_string_append(text, "The best distance by generation:");
    for (uint64_t i = 0; i <= generations; i++) {
        cJSON *item = json_append_object(history);
        json_add_count(item, "generation", i);
        json_add_number(item, "distance", evolution->history[i]);
        if (i % (generations / SHOWN_GENERATIONS + 1) == 0 || i == generations)
            g_string_append_printf(text, "%s %.2f (%zu)", i > 0 ? "," : "", evolution->history[i],
                                   (size_t)i);
    }
    g_string_append_printf(
        text,
        ".\nThe clean-up dropped %s and %s.\nOver %s the tree's mean Damerau-Levenshtein distance "
        "is %.2f; random play's is %.2f.\n",
        count_text((double)evolution->dropped_tests, "needless test").text,
        count_text((double)evolution->dropped_actions, "action").text,
        count_text((double)evolution->start_count, "start").text, evolution->distance,
        evolution->random_distance);
    json_add_number(report->json, "distance", evolution->distance);
    json_add_number(report->json, "random_distance", evolution->random_distance);
}

static void describe_starts(const PlannerCheck *check, GString *text)
{
    static const char *const KINDS[] = {
        [STARTS_SPEC] = "that the spec can have",
        [STARTS_REACHABLE] = "that can be reached from the spec's own",
        [STARTS_ALL] = "that the states' types allow",
    };
    if (check->start_count == 1 && !check->is_sample)
        g_string_append(text, "Checked for the one start");
    else
        g_string_append_printf(text, "Checked for %s %s", check->is_sample ? "a sample of" : "all",
                               count_text((double)check->start_count, "start").text);
    g_string_append_printf(text, " %s", KINDS[check->kind]);
    if (check->hopeless_count > 0)
        g_string_append_printf(text, "; %s of them %s no plan",
                               number_grouped(check->hopeless_count).text,
                               check->hopeless_count == 1 ? "has" : "have");
    g_string_append(text, ".\n");
}

static double excess_of(const Audit *audit)
{
    return audit->mean_cost > audit->mean_best ? audit->mean_cost / audit->mean_best - 1 : 0;
}

static void describe_check(const PlannerCheck *check, GString *text)
{
    const Audit *audit = &check->audit;
    size_t solvable = check->start_count - check->hopeless_count;
    describe_starts(check, text);
    if (audit->lost_count == 0)
        g_string_append(text, "The tree reaches the goal from every start that has a plan, "
                              "without loops.\n");
    else
        g_string_append_printf(text,
                               "The tree reaches the goal from only %s of the %s that have a "
                               "plan.\n",
                               number_grouped(solvable - audit->lost_count).text,
                               number_grouped(solvable).text);
    if (audit->most_steps == 0)
        return;
    g_string_append_printf(text, "%s mean %s is %.5g, and the planner's is %.5g",
                           audit->lost_count > 0 ? "From those its" : "Its",
                           check->counts_steps ? "number of steps" : "cost", audit->mean_cost,
                           audit->mean_best);
    if (audit->mean_best > 0 && excess_of(audit) > 1e-7)
        g_string_append_printf(text, ": %.*f%% more, and %.0f%% more at worst",
                               excess_of(audit) < 0.01 ? 2 : 1, 100 * excess_of(audit),
                               100 * (audit->worst_ratio - 1));
    g_string_append(text, ".\n");
}

static void describe_check_json(const PlannerCheck *check, cJSON *json)
{
    const Audit *audit = &check->audit;
    size_t solvable = check->start_count - check->hopeless_count;
    json_add_count(json, "states", check->state_count);
    json_add_text(json, "starts_kind", starts_name(check->kind));
    json_add_text(json, "checked", check->is_sample ? "sample" : "all");
    json_add_count(json, "starts", check->start_count);
    json_add_count(json, "solvable", solvable);
    json_add_count(json, "reached", solvable - audit->lost_count);
    json_add_number(json, "mean_cost", audit->mean_cost);
    json_add_number(json, "optimal_cost", audit->mean_best);
    json_add_number(json, "excess", excess_of(audit));
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    DistillRequest request;
    Distillation result;
    if (!arguments_distill_request(arguments, &request, error) ||
        !distill_file(&arguments->session, arguments->operands[0], &request, &result, error))
        return false;
    const Behavior *behavior = &result.trees->behaviors[0];
    print_tree_sources(report->text, result.trees);
    describe_tree_measures(result.written, report->json);
    json_add_count(report->json, "size", tree_measure(behavior->trees[0]->root).size);
    if (request.evolves) {
        describe_sequences(&result.evolution, behavior->interface, report);
    }
    size_t verdict = report->text->len;
    if (request.evolves)
        describe_evolution(&result.evolution, request.evolution.generations, report);
    if (request.teacher == NULL) {
        describe_check(&result.check, report->text);
        describe_check_json(&result.check, report->json);
    }
    if (!distill_report(&arguments->session, &request, &result, report->text->str + verdict, error))
        return false;
    const char *files[] = {request.path, request.report_path};
    describe_files(files, G_N_ELEMENTS(files), report);
    return true;
}

const Command command_distill = {
    .name = "distill",
    .operands = "SPEC",
    .summary = "find a small tree that acts like the planner",
    .description =
        "Writes a tree to the .bt file of -o. By default it reaches the spec's `goal` from\n"
        "every start that has a plan, at nearly the least `cost`, with no planner at run\n"
        "time. --method evolve is Schwab and Hlavacs's genetic algorithm, which copies the\n"
        "planner's most common sequences and promises nothing.\n",
    .examples = "  btqc distill survival.btq -o survival.bt\n"
                "  btqc distill survival.btq -o small.bt --max-size 30\n"
                "  btqc distill paintball.btq --method evolve --sequences 5\n"
                "  btqc distill taxi.btq --method evolve --teacher out/taxi.qtable\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, &report_flags,
                                         &spec_flags, &search_flags, &distill_flags, &evolve_flags,
                                         &run_flags, NULL},
    .heeds_interruption = true,
    .run = run,
};
