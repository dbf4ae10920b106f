#include "driver/build.h"

#include <string.h>

#include "driver/report.h"

static bool check_request(const Session *session, const Game *game, const TreeRequest *request,
                          GError **error)
{
    SynthesisRequest outline = {.spec = &game->spec,
                                .matchup_count = !session_has_logs(session) &&
                                                 spec_check_playable(&game->spec, NULL),
                                .method = request->method,
                                .goal = request->goal};
    return synthesize_check_goal(&outline, error) &&
           matchups_check(session, game, &request->variety, error) &&
           output_claim_trees(session, request->path, request->force, error) &&
           (request->report_path == NULL ||
            output_claim_generated(session, request->report_path, request->force, error));
}

static bool find_trees(const Session *session, const Game *game, const Tables *tables,
                       const TreeRequest *request, Synthesis *synthesis, GError **error)
{
    SynthesisRequest wanted = {.spec = &game->spec,
                               .maxq = tables->maxq,
                               .qtable = tables->qtable,
                               .method = request->method,
                               .goal = request->goal};
    g_auto(Matchups) matchups = {0};
    if (game->simulator != NULL) {
        if (!matchups_open(session, game, &request->variety, &matchups, error))
            return false;
        wanted.matchups = &g_array_index(matchups.items, Matchup, 0);
        wanted.matchup_count = matchups.items->len;
    }
    return synthesize(session->arena, &wanted, synthesis, error);
}

static bool make_trees(const Session *session, const Game *game, const Tables *tables,
                       const TreeRequest *request, TreeResult *result, GError **error)
{
    *result = (TreeResult){.was_played = game->simulator != NULL};
    if (!find_trees(session, game, tables, request, &result->synthesis, error))
        return false;
    result->written =
        output_write_trees(session, result->synthesis.trees, request->path, request->force, error);
    return result->written != NULL;
}

static bool score_trees(const Session *session, Game *game, const Training *training,
                        const TreeRequest *request, TreeResult *result, GError **error)
{
    if (result->was_played && !compare_policies(session, game, training->tables.maxq,
                                                result->written, &result->comparison, error))
        return false;
    return request->report_path == NULL ||
           report_write(session, game, training, result, request->report_path, error);
}

bool build_trees_from_file(const Session *session, const char *spec_path, const char *table_path,
                           const TreeRequest *request, TreeResult *result, GError **error)
{
    g_auto(Game) game = {0};
    g_auto(Tables) tables = {0};
    if (!game_open(session, spec_path, &game, error) ||
        !load_tables(session, &game.spec, table_path, &tables, error) ||
        !check_request(session, &game, request, error))
        return false;
    bool needs_play = *request->variety.opponents != NULL || *request->variety.params != NULL;
    if ((needs_play || spec_check_playable(&game.spec, NULL)) && !game_start(session, &game, error))
        return false;
    return make_trees(session, &game, &tables, request, result, error) &&
           score_trees(session, &game, &(Training){.tables = tables}, request, result, error);
}

/* A tree from logs owes nothing to the spec's simulation, which is only asked for a second opinion.
 */
static bool start_for_scoring(const Session *session, Game *game, TreeResult *result,
                              GError **error)
{
    const Model *model = game->spec.model;
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        const Tree *tree = NULL;
        for (int32_t agent = 0; agent < result->written->behavior_count; agent++) {
            const Behavior *behavior = &result->written->behaviors[agent];
            if (strcmp(behavior->interface->name, model->seats[seat].agent->name) == 0)
                tree = behavior_find_tree(behavior, "main", model->seats[seat].index);
        }
        if (tree == NULL && game->players[seat].kind == BTQ_LEARNS)
            return true;
    }
    g_autoptr(GError) cause = NULL;
    result->was_played =
        spec_check_playable(&game->spec, NULL) && game_start(session, game, &cause);
    if (cause != NULL && cause->code == ERROR_INTERRUPTED)
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    if (cause != NULL)
        session_warn(session, "the tree is not scored in the spec: %s", g_strchomp(cause->message));
    return true;
}

static bool finish_build(const Session *session, Game *game, const BuildRequest *request,
                         const Training *training, TreeResult *result, GError **error)
{
    bool has_guards = strcmp(request->guards.path, request->trees.path) != 0;
    return make_trees(session, game, &training->tables, &request->trees, result, error) &&
           (!has_guards || export_write(session, &request->guards, result->written, error)) &&
           (!session_has_logs(session) || start_for_scoring(session, game, result, error)) &&
           score_trees(session, game, training, &request->trees, result, error);
}

bool build_all(const Session *session, const char *spec_path, const BuildRequest *request,
               Training *training, TreeResult *result, GError **error)
{
    g_auto(Game) game = {0};
    if (!game_open(session, spec_path, &game, error) ||
        !check_request(session, &game, &request->trees, error) ||
        !export_claim(session, &request->guards, error) ||
        !train_game(session, &game, &request->training, training, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (finish_build(session, &game, request, training, result, &cause))
        return true;
    if (cause->code == ERROR_INTERRUPTED)
        return error_set(error, ERROR_INTERRUPTED,
                         "interrupted after training; 'btqc synthesize' makes a tree from '%s', "
                         "and --resume trains it further",
                         training->qtable_path);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}
