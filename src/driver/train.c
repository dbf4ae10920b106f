#include "driver/train.h"

#include "base/numbers.h"
#include "driver/outputs.h"
#include "driver/synthesize.h"
#include "sim/host_learner.h"

void training_clear(Training *training)
{
    tables_clear(&training->tables);
    g_clear_pointer(&training->curve, g_array_unref);
}

static bool choose_edges(const Session *session, Game *game, const SynthesisGoal *goal,
                         GError **error)
{
    if (!synthesize_has_open_buckets(game->spec.trees))
        return true;
    if (!game_start(session, game, error))
        return false;
    Matchup matchup = {.simulator = game->simulator, .players = game->players};
    const TreeFile *trees =
        synthesize_choose_edges(session->arena, &game->spec, &matchup, goal, error);
    game_clear(game);
    if (trees != NULL)
        game->spec.trees = trees;
    return trees != NULL;
}

static bool settle_interfaces(const Session *session, Game *game, const TrainRequest *request,
                              GError **error)
{
    return spec_check_playable(&game->spec, error) && game_check_learners(session, game, error) &&
           choose_edges(session, game, &request->goal, error);
}

static TrainingPlan plan_training(const Session *session, const Game *game)
{
    return (TrainingPlan){
        .settings = game->settings, .seed = session->seed, .players = game->players};
}

/* A run that was killed before it saved anything is resumed by starting it again. */
static bool load_resumed(const Session *session, Game *game, const char *path, Tables *resumed,
                         GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return load_tables(session, &game->spec, path, resumed, error);
    session_warn(session, "there is no '%s' to resume, so training starts afresh", path);
    return true;
}

static bool write_tables(const Session *session, const Game *game, Training *training,
                         GError **error)
{
    Tables *tables = &training->tables;
    return qtable_write(tables->qtable, training->qtable_path, error) &&
           tables_derive_maxq(session, game->spec.trees, tables, training->qtable_path, error) &&
           maxq_write(tables->maxq, training->maxq_path, error);
}

static double count_valid_states(const MaxQFile *maxq)
{
    double total = 0;
    double each = 0;
    for (size_t index = 0; index < maxq->table_count; index++) {
        if (index == 0 || maxq->tables[index].interface != maxq->tables[index - 1].interface)
            each = interface_count_valid_states(maxq->tables[index].interface);
        total += each;
    }
    return total;
}

/* The fault in `error` stays the news, and is told where the checkpoint went. */
static void save_checkpoint(const Session *session, const Game *game, Training *training,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!write_tables(session, game, training, &cause)) {
        session_warn(session, "the last checkpoint is lost: %s", cause->message);
    } else if (error != NULL) {
        g_autoptr(GError) fault = g_steal_pointer(error);
        error_set(error, fault->code,
                  "%s\nhelp: the last checkpoint, after %s steps, is saved in '%s'; --resume goes "
                  "on from it\n",
                  g_strchomp(fault->message), number_grouped(training->tables.qtable->steps).text,
                  training->qtable_path);
    }
}

static bool run_and_save(const Session *session, const Game *game, const Tables *resumed,
                         Training *training, GError **error)
{
    TrainingPlan plan = plan_training(session, game);
    plan.resumed = resumed->qtable;
    plan.resumed_path = training->qtable_path;
    plan.curve = training->curve;
    TrainingResult result = {0};
    bool has_run = training_run(game->simulator, &plan, &result, error);
    training->tables.qtable = result.file;
    if (!has_run && result.file != NULL)
        save_checkpoint(session, game, training, error);
    if (!has_run)
        return false;
    training->seconds = result.seconds;
    training->states_visited = result.states_visited;
    if (!write_tables(session, game, training, error))
        return false;
    if (result.was_interrupted)
        return error_set(error, ERROR_INTERRUPTED,
                         "interrupted after %s steps, which are saved in '%s'; to go on, run the "
                         "same command with --resume",
                         number_grouped(result.file->steps).text, training->qtable_path);
    training->valid_states = count_valid_states(training->tables.maxq);
    return true;
}

static bool learn_from_logs(const Session *session, Game *game, const TrainRequest *request,
                            Training *training, GError **error)
{
    if (request->resumes)
        return error_set(
            error, ERROR_USAGE,
            "--resume does not go with --log; give --log once for each log, old and new");
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (session->settings.is_given[setting] && setting != SETTING_GAMMA &&
            setting != SETTING_TABLES)
            return error_set(
                error, ERROR_USAGE,
                "the setting '%s' has no use with --log, which learns all that the logs hold",
                setting_name(setting));
    }
    gint64 start = g_get_monotonic_time();
    const BtqTableFile *file = training->tables.qtable =
        logs_learn(session, game, &training->coverage, error);
    training->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (file == NULL || !write_tables(session, game, training, error))
        return false;
    for (uint32_t table = 0; table < file->table_count; table++)
        training->states_visited += file->tables[table].row_count;
    training->valid_states = count_valid_states(training->tables.maxq);
    return true;
}

bool train_game(const Session *session, Game *game, const TrainRequest *request, Training *training,
                GError **error)
{
    *training = (Training){
        .curve = request->draws_curve ? g_array_new(FALSE, FALSE, sizeof(CurvePoint)) : NULL,
        .qtable_path = output_path(session, request->folder, game->path, ".qtable"),
        .maxq_path = output_path(session, request->folder, game->path, ".maxq.json")};
    for (size_t number = 0; session_has_logs(session) && session->logs[number] != NULL; number++)
        session_add_input(session, session->logs[number]);
    if (!output_claim(session, training->qtable_path, error) ||
        !output_claim(session, training->maxq_path, error))
        return false;
    if (session_has_logs(session))
        return learn_from_logs(session, game, request, training, error);
    g_auto(Tables) resumed = {0};
    if (request->resumes && !load_resumed(session, game, training->qtable_path, &resumed, error))
        return false;
    return settle_interfaces(session, game, request, error) && game_start(session, game, error) &&
           run_and_save(session, game, &resumed, training, error);
}

static bool write_host_learners(const Session *session, const Game *game, const char *folder,
                                GError **error)
{
    const Model *model = game->spec.model;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(model->source);
    for (int32_t number = 0; number < model->agent_count; number++) {
        const Agent *agent = model->agents[number];
        for (int32_t place = 0; place < agent->observation_count; place++) {
            if (agent->observations[place]->buckets.kind == BUCKETS_AUTO)
                diagnostics_error(diagnostics, agent->observations[place]->span,
                                  "a learner inside the game cannot choose edges; write them out, "
                                  "or learn from a log");
        }
        if (agent->reward_row_count > 0)
            diagnostics_warning(diagnostics, agent->reward_rows[0].span,
                                "a learner inside the game hears only the rewards that the game "
                                "gives it, not this table");
    }
    TrainingPlan plan = plan_training(session, game);
    return session_report(session, diagnostics, error) &&
           game_check_learners(session, game, error) &&
           host_learners_write(&game->spec, &plan, folder, error);
}

bool train_write_program(const Session *session, Game *game, const TrainRequest *request,
                         GError **error)
{
    if (!spec_check_playable(&game->spec, NULL))
        return write_host_learners(session, game, request->folder, error);
    if (!output_claim(session, output_path(session, request->folder, game->path, ".c"), error) ||
        !settle_interfaces(session, game, request, error))
        return false;
    TrainingPlan plan = plan_training(session, game);
    return training_write_program(&game->spec, &plan, request->folder, error);
}
