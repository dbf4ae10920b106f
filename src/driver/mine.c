/* Reads the logs, runs one of the two methods, writes the tree, and scores it as it reads back. */
#include "driver/mine.h"

#include "base/numbers.h"
#include "driver/load.h"
#include "driver/outputs.h"
#include "mine/history.h"
#include "mine/interfaces.h"
#include "mine/likeness.h"
#include "policy/log.h"
#include "tree/lower.h"

enum { DEFAULT_HISTORY = 2 };

static const double DEFAULT_FIDELITY = 0.9;

static bool check_options(const MiningRequest *request, GError **error)
{
    const MiningOptions *options = &request->options;
    const SynthesisGoal *goal = &request->goal;
    if (options->method == MINING_MOTIFS &&
        (goal->max_size > 0 || goal->has_tolerance || goal->effort > 0 || options->has_history))
        return error_set(error, ERROR_USAGE,
                         "--method motifs keeps the recorded play, whatever its size, so it takes "
                         "no --max-size, --tolerance, --effort or --history");
    if (options->method == MINING_SMALLEST &&
        (options->similarity != NULL || options->has_fidelity || options->rounds > 0))
        return error_set(error, ERROR_USAGE,
                         "--similarity, --fidelity and --rounds are for --method motifs");
    return true;
}

static bool claim_files(const Session *session, const MiningRequest *request, GError **error)
{
    const MiningOptions *options = &request->options;
    const char *const *lists[] = {request->logs, options->tests,
                                  (const char *[]){options->spec, NULL},
                                  (const char *[]){options->similarity, NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const char *const *path = lists[i]; *path != NULL; path++)
            session_add_input(session, *path);
    }
    return output_claim_trees(session, request->path, request->force, error) &&
           (request->report == NULL ||
            output_claim_generated(session, request->report, request->force, error));
}

/* Null on failure. */
static GPtrArray *infer_interfaces(const Session *session, const ReplaySource *source,
                                   GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    const Interface *interface = interface_infer(session->arena, source, warnings, error);
    if (interface == NULL)
        return NULL;
    for (guint i = 0; i < warnings->len; i++)
        session_warn(session, "%s", (const char *)warnings->pdata[i]);
    GPtrArray *interfaces = g_ptr_array_new();
    g_ptr_array_add(interfaces, (Interface *)interface);
    return interfaces;
}

/* Without their history, which is not read from a log; `depth` gets the most that any had. */
static GPtrArray *load_interfaces(const Session *session, const MiningOptions *options,
                                  int32_t *depth, GError **error)
{
    const TreeFile *file = load_trees(session, options->spec, session->defines, error);
    if (file == NULL)
        return NULL;
    bool is_named = false;
    for (int32_t i = 0; i < file->behavior_count && options->agent != NULL; i++)
        is_named |= log_agent_is(options->agent, file->behaviors[i].interface->name);
    g_autoptr(GPtrArray) interfaces = g_ptr_array_new();
    *depth = 0;
    for (int32_t i = 0; i < file->behavior_count; i++) {
        const Interface *interface = file->behaviors[i].interface;
        if (interface->action_count == 0 ||
            (is_named && !log_agent_is(options->agent, interface->name)))
            continue;
        *depth = MAX(*depth, history_depth(interface));
        g_ptr_array_add(interfaces, (Interface *)history_with_depth(session->arena, interface, 0));
    }
    if (interfaces->len > 0)
        return g_steal_pointer(&interfaces);
    error_set(error, ERROR_INPUT, "%s has no agent with actions", options->spec);
    return NULL;
}

static Replay *read_logs(const Session *session, const MiningRequest *request, int32_t *depth,
                         GError **error)
{
    const MiningOptions *options = &request->options;
    ReplaySource source = {request->logs, options->agent, false};
    progress_show(request->goal.progress, "reading the logs");
    *depth = DEFAULT_HISTORY;
    g_autoptr(GPtrArray) interfaces = options->spec != NULL
                                          ? load_interfaces(session, options, depth, error)
                                          : infer_interfaces(session, &source, error);
    Replay *replay = interfaces == NULL
                         ? NULL
                         : replay_read(&source, (const Interface *const *)interfaces->pdata,
                                       interfaces->len, error);
    if (replay == NULL)
        return NULL;
    int32_t room = interface_find_observation(replay->interface, "previous_1") >= 0
                       ? 0
                       : OBSERVATION_LIMIT - replay->interface->observation_count;
    *depth = MIN(options->has_history ? options->history : *depth, room);
    return replay;
}

static bool mine_motifs(const Session *session, const MiningRequest *request, const Replay *replay,
                        Mining *mining, GError **error)
{
    const MiningOptions *options = &request->options;
    ReductionGoal goal = {.least_fidelity =
                              options->has_fidelity ? options->fidelity : DEFAULT_FIDELITY,
                          .round_limit = options->rounds,
                          .seed = request->goal.seed,
                          .progress = request->goal.progress};
    if (options->similarity != NULL) {
        goal.likeness =
            likeness_read(session->arena, options->similarity, replay->interface, error);
        if (goal.likeness == NULL)
            return false;
    }
    mining->reduction = reduce_by_motifs(session->arena, replay, &goal);
    mining->behavior = mining->reduction.behavior;
    if (mining->reduction.expanded_nodes > EXPANDED_NODE_LIMIT)
        session_warn(
            session,
            "with its subtrees written out the tree has %s nodes, and one that is compiled "
            "may have %s; mine fewer episodes, or use the default method",
            number_grouped(mining->reduction.expanded_nodes).text,
            number_grouped(EXPANDED_NODE_LIMIT).text);
    return true;
}

static double score(const Behavior *written, const Replay *replay, uint64_t seed)
{
    g_autoptr(Replay) supplied = history_fill(replay, written->interface);
    return accuracy_of_tree(supplied, behavior_find_tree(written, "main", EVERY_INSTANCE)->root,
                            (uint32_t)seed);
}

bool mine(const Session *session, const MiningRequest *request, Mining *mining, GError **error)
{
    const MiningOptions *options = &request->options;
    gint64 start = g_get_monotonic_time();
    int32_t depth = 0;
    if (!check_options(request, error) || !claim_files(session, request, error))
        return false;
    g_autoptr(Replay) replay = read_logs(session, request, &depth, error);
    if (replay == NULL)
        return false;
    ReplaySource tests = {options->tests, options->agent, true};
    g_autoptr(Replay) test =
        options->tests[0] != NULL ? replay_read(&tests, &replay->interface, 1, error) : NULL;
    if (options->tests[0] != NULL && test == NULL)
        return false;

    *mining = (Mining){.row_count = replay->row_count,
                       .episode_count = replay->episode_count,
                       .initial_nodes = replay_node_count(replay),
                       .started_at = start};
    if (options->method == MINING_SMALLEST)
        mine_smallest(session->arena, replay, depth, &request->goal, mining);
    else if (!mine_motifs(session, request, replay, mining, error))
        return false;
    if (progress_is_interrupted(request->goal.progress))
        return error_set(error, ERROR_INTERRUPTED, "interrupted; no tree was written");
    const TreeFile *file = output_write_trees(
        session, &(TreeFile){.behaviors = &mining->behavior, .behavior_count = 1}, request->path,
        request->force, error);
    if (file == NULL)
        return false;
    const Behavior *written = &file->behaviors[0];
    mining->measure = tree_measure(behavior_find_tree(written, "main", EVERY_INSTANCE)->root);
    if (options->method == MINING_SMALLEST)
        mining->accuracy = score(written, replay, request->goal.seed);
    mining->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (test != NULL) {
        mining->test_row_count = test->row_count;
        mining->test_accuracy = score(written, test, request->goal.seed);
        accuracy_of_grams(replay, test, mining->gram_accuracies);
    }
    return request->report == NULL || mine_write_report(session->arena, request, mining, error);
}
