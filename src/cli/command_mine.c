/* btqc mine: a tree from recorded play. */
#include <string.h>

#include "cli/describe.h"
#include "cli/flag_readers.h"
#include "driver/mine.h"
#include "mine/history.h"
#include "policy/edges.h"
#include "tree/print.h"

#define AT(member) offsetof(Arguments, mining.member)

/* A larger tree is left to its file. */
enum { SHOWN_SIZE_LIMIT = 60 };

static bool read_method(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    bool is_smallest = strcmp(text, "smallest") == 0;
    arguments->mining.method = is_smallest ? MINING_SMALLEST : MINING_MOTIFS;
    return is_smallest || strcmp(text, "motifs") == 0 ||
           flag_refuse(flag, text, "smallest or motifs", error);
}

static bool read_history(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    uint64_t depth = 0;
    bool is_read = flag_read_whole(flag, text, 0, HISTORY_LIMIT, &depth, error);
    arguments->mining.has_history = true;
    arguments->mining.history = (int32_t)depth;
    return is_read;
}

static bool read_rounds(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    uint64_t rounds = 0;
    bool is_read = flag_read_whole(flag, text, 1, INT32_MAX, &rounds, error);
    arguments->mining.rounds = rounds;
    return is_read;
}

static bool read_fidelity(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    double *fidelity = &arguments->mining.fidelity;
    arguments->mining.has_fidelity = true;
    return flag_read_real(flag, text, fidelity, error) &&
           ((*fidelity >= 0 && *fidelity <= 1) ||
            flag_refuse(flag, text, "a share from 0 to 1, such as 0.95", error));
}

static const Flag mining_flags[] = {
    {"method", 0, "NAME", "smallest (default), or motifs", read_method, 0},
    {"test", 0, "LOG.csv", "score the tree on other episodes; repeatable", flag_read_list,
     AT(tests)},
    {"spec", 0, "FILE", "take the interface from a spec or a tree file", flag_read_text, AT(spec)},
    {"agent", 0, "NAME", "use only the rows of this agent or player", flag_read_text, AT(agent)},
    {"seed", 0, "N", "the same seed gives the same result (default 1)", flag_read_seed, 0},
    {"jobs", 'j', "N", "how many threads (default: all cores)", flag_read_jobs, 0},
    {0},
};

static const Flag smallest_flags[] = {
    {"max-size", 0, "N", "the best tree of at most N tests and actions", flag_read_max_size, 0},
    {"tolerance", 0, "X",
     "the smallest tree whose accuracy is within X of the\nbest; 0.01 is one point",
     flag_read_tolerance, 0},
    {"history", 0, "N",
     "how many earlier actions it may test (default 2;\nwith --spec, those that it declares)",
     read_history, 0},
    {"effort", 0, "X", "how long to search: low, normal, high or a multiplier", flag_read_effort,
     0},
    {0},
};

static const Flag motif_flags[] = {
    {"fidelity", 0, "X", "keep at least this share of the actions (default 0.9)", read_fidelity, 0},
    {"similarity", 0, "FILE.csv", "how alike actions are: action, other, similarity",
     flag_read_text, AT(similarity)},
    {"rounds", 0, "N", "stop after N motifs", read_rounds, 0},
    {0},
};

static NumberText percent(double share)
{
    return estimate_text(share, 0, true);
}

static void describe_trade_offs(const Mining *mining, Report *report)
{
    cJSON *list = cJSON_AddArrayToObject(report->json, "trade_off");
    g_string_append(report->text, "Size up to  Accuracy on held-out episodes\n");
    for (size_t i = 0; i < mining->trade_off_count; i++) {
        const TradeOff *trade_off = &mining->trade_offs[i];
        g_string_append_printf(report->text, "%10zu  %s%s\n", trade_off->size,
                               estimate_text(trade_off->objective, trade_off->margin, true).text,
                               trade_off->is_chosen ? "  <- chosen" : "");
        cJSON *item = json_append_object(list);
        json_add_count(item, "size", trade_off->size);
        json_add_number(item, "accuracy", trade_off->objective);
        json_add_number(item, "ci95", trade_off->margin);
        cJSON_AddBoolToObject(item, "chosen", trade_off->is_chosen);
        if (trade_off->is_chosen)
            json_add_number(report->json, "validation_accuracy", trade_off->objective);
    }
}

static void describe_smallest(const Mining *mining, Report *report)
{
    const Behavior *behavior = &mining->behavior;
    if (mining->measure.size <= SHOWN_SIZE_LIMIT) {
        g_autofree char *source = tree_print(behavior->trees[0], behavior->interface);
        g_string_append_printf(report->text, "%s\n\n", g_strchomp(source));
    }
    describe_trade_offs(mining, report);
    g_string_append_printf(
        report->text, "\nThe tree has size %zu, and picks the recorded action in %s of the rows.\n",
        mining->measure.size, percent(mining->accuracy).text);
    int32_t depth = history_depth(behavior->interface);
    if (depth == 1)
        g_string_append(report->text, "The game must supply the last action as previous_1.\n");
    else if (depth > 1)
        g_string_append_printf(
            report->text, "The game must supply the last actions as previous_1 to previous_%d.\n",
            depth);
    json_add_number(report->json, "accuracy", mining->accuracy);
    json_add_count(report->json, "history", (uint64_t)depth);
}

static void add_pair(cJSON *list, double first, double second)
{
    cJSON_AddItemToArray(list, cJSON_CreateNumber(first));
    cJSON_AddItemToArray(list, cJSON_CreateNumber(second));
}

static void describe_step(const MotifStep *step, const Interface *interface, cJSON *json)
{
    json_add_text(json, "step", step->text);
    cJSON *ranges = cJSON_AddObjectToObject(json, "ranges");
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        Ranks range = step->ranges[number];
        add_pair(cJSON_AddArrayToObject(ranges, observation->name),
                 observation_number(observation, observation_value(observation, range.first)),
                 observation_number(observation, observation_value(observation, range.last)));
    }
}

static void describe_motif(const Motif *motif, const Mining *mining, GString *text, cJSON *json)
{
    g_string_append_printf(text, "%-10s %7s %9s  %s\n", motif->name,
                           number_grouped(motif->site_count).text,
                           number_grouped(motif->nodes).text, motif->text);
    json_add_text(json, "name", motif->name);
    json_add_text(json, "motif", motif->text);
    json_add_number(json, "score", motif->score);
    json_add_number(json, "threshold", motif->threshold);
    json_add_count(json, "nodes", motif->nodes);
    json_add_count(json, "lost", motif->lost);
    json_add_number(json, "seconds",
                    (double)(motif->merged_at - mining->started_at) / G_USEC_PER_SEC);
    cJSON *steps = cJSON_AddArrayToObject(json, "steps");
    for (size_t i = 0; i < motif->step_count; i++)
        describe_step(&motif->steps[i], mining->behavior.interface, json_append_object(steps));
    cJSON *sites = cJSON_AddArrayToObject(json, "sites");
    for (const MotifSite *site = motif->sites; site < motif->sites + motif->site_count; site++) {
        cJSON *item = json_append_object(sites);
        json_add_count(item, "episode", site->episode);
        json_add_count(item, "start", site->rows.first);
        json_add_count(item, "end", site->rows.end);
    }
}

static void describe_motifs(const Mining *mining, Report *report)
{
    const Reduction *reduction = &mining->reduction;
    GString *text = report->text;
    g_string_append_printf(text, "%-10s %7s %9s  %s\n%-18s %9s\n", "Round", "Sites", "Nodes",
                           "Steps: (a|b) either, a? optional, {a, b} in any order", "start",
                           number_grouped(mining->initial_nodes).text);
    cJSON *motifs = cJSON_AddArrayToObject(report->json, "motifs");
    for (size_t i = 0; i < reduction->motif_count; i++)
        describe_motif(&reduction->motifs[i], mining, text, json_append_object(motifs));
    size_t merged_nodes = reduction->motif_count > 0
                              ? reduction->motifs[reduction->motif_count - 1].nodes
                              : mining->initial_nodes;
    if (reduction->joined_nodes != merged_nodes)
        g_string_append_printf(text, "%-18s %9s  episodes that begin alike share a branch\n",
                               "joined", number_grouped(reduction->joined_nodes).text);
    if (mining->measure.nodes != reduction->joined_nodes)
        g_string_append_printf(text, "%-18s %9s  exact repeats become subtrees and `repeat`\n",
                               "folded", number_grouped(mining->measure.nodes).text);
    if (reduction->motif_count == 0)
        g_string_append(text, "\nNo motif stands out from shuffled play.");
    g_string_append_printf(
        text,
        "\nThe tree has %s, %.2f times fewer than at the start, and size %s.\n"
        "Fidelity: it can still produce %s of the recorded actions in order, and "
        "adds %s.\n",
        count_text((double)mining->measure.nodes, "node").text,
        (double)mining->initial_nodes / (double)mining->measure.nodes,
        number_grouped(mining->measure.size).text, percent(reduction->fidelity).text,
        count_text((double)reduction->added, "other").text);
    json_add_number(report->json, "fidelity", reduction->fidelity);
    json_add_number(report->json, "precision", reduction->precision);
}

static void describe_test(const Mining *mining, Report *report)
{
    g_string_append_printf(report->text, "\nNext-action accuracy on %s of the test:\n  %-22s %s\n",
                           count_text((double)mining->test_row_count, "row").text, "this tree",
                           percent(mining->test_accuracy).text);
    json_add_number(report->json, "test_accuracy", mining->test_accuracy);
    cJSON *baselines = cJSON_AddObjectToObject(report->json, "baselines");
    for (int length = 0; length < GRAM_LIMIT; length++) {
        g_autofree char *gram = g_strdup(gram_name(length));
        g_string_append_printf(report->text, "  %-22s %s\n", gram,
                               percent(mining->gram_accuracies[length]).text);
        json_add_number(baselines, g_strdelimit(gram, "- ", '_'), mining->gram_accuracies[length]);
    }
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    TreeRequest tree = arguments_tree_request(arguments, arguments_file(arguments, ".bt"));
    MiningRequest request = {arguments->operands, tree.path,         arguments->report,
                             tree.force,          arguments->mining, tree.goal};
    Mining mining;
    if (!mine(&arguments->session, &request, &mining, error))
        return false;
    const Interface *interface = mining.behavior.interface;
    g_string_append_printf(report->text, "Read %s in %s of '%s', with %s.\n\n",
                           count_text((double)mining.row_count, "row").text,
                           count_text((double)mining.episode_count, "episode").text,
                           interface->name, count_text(interface->action_count, "action").text);
    json_add_count(report->json, "rows", mining.row_count);
    json_add_count(report->json, "episodes", mining.episode_count);
    json_add_count(report->json, "initial_nodes", mining.initial_nodes);
    json_add_count(report->json, "nodes", mining.measure.nodes);
    json_add_count(report->json, "size", mining.measure.size);
    json_add_number(report->json, "seconds", mining.seconds);
    if (request.options.method == MINING_MOTIFS)
        describe_motifs(&mining, report);
    else
        describe_smallest(&mining, report);
    if (mining.test_row_count > 0)
        describe_test(&mining, report);
    describe_files((const char *[]){request.path, request.report}, 2, report);
    return true;
}

const Command command_mine = {
    .name = "mine",
    .operands = "LOG.csv...",
    .summary = "find a tree in logs of people playing",
    .description =
        "Writes a tree to the .bt file of -o, with no rewards and no model of the game. A\n"
        "log has a row for each decision: `episode`, `action`, and a column for each\n"
        "observation. The default method finds a small reactive tree that picks the same\n"
        "actions; `motifs` keeps the recorded sequences, and merges the parts that recur.\n",
    .examples = "  btqc mine play.csv -o guard.bt\n"
                "  btqc mine play.csv -o guard.bt --max-size 15 --test other.csv\n"
                "  btqc mine week1.csv week2.csv -o openings.bt --method motifs\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, &report_flags,
                                         &(FlagGroup){NULL, mining_flags}, &spec_flags,
                                         &(FlagGroup){"For --method smallest", smallest_flags},
                                         &(FlagGroup){"For --method motifs", motif_flags}, NULL},
    .heeds_interruption = true,
    .run = run,
};
