#include "driver/game.h"

#include <string.h>

static bool apply_profile(const Session *session, Game *game, GError **error)
{
    const Model *model = game->spec.model;
    game->own_settings = model->settings;
    if (session->profile == NULL)
        return true;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t index = 0; index < model->profile_count; index++) {
        const Profile *profile = &model->profiles[index];
        if (strcmp(profile->name, session->profile) == 0) {
            game->own_settings =
                settings_overlay(session->arena, &model->settings, &profile->settings);
            return true;
        }
        g_string_append_printf(names, "%s%s", index > 0 ? ", " : "", profile->name);
    }
    return error_set(error, ERROR_USAGE, "%s has no profile '%s'; it has %s", game->path,
                     session->profile, names->len > 0 ? names->str : "none");
}

static bool has_team(const Model *model, int32_t team)
{
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        if (model->seats[seat].team == team)
            return true;
    }
    return false;
}

static bool apply_flags(const Session *session, Game *game, GError **error)
{
    for (size_t index = 0; index < session->settings.team_count; index++) {
        int32_t team = session->settings.teams[index].team;
        if (!has_team(game->spec.model, team))
            return error_set(error, ERROR_USAGE, "no agent of %s is in team %d", game->path, team);
    }
    game->settings = settings_overlay(session->arena, &game->own_settings, &session->settings);
    return true;
}

bool game_open(const Session *session, const char *path, Game *game, GError **error)
{
    *game = (Game){.path = path};
    if (!load_spec(session, path, &game->spec, error) || !apply_profile(session, game, error) ||
        !apply_flags(session, game, error))
        return false;
    game->players = seating_new(session, &game->spec, &game->settings, error);
    if (game->players == NULL)
        return false;
    if (seating_lowest_team(game->spec.model, game->players) >= 0)
        return true;
    if (game->settings.team_count == 0)
        return error_set(error, ERROR_INPUT, "%s has no agent with an action", path);
    return error_set(error, ERROR_INPUT,
                     "every team of %s has a player already; free one with --team N=learn", path);
}

bool game_start(const Session *session, Game *game, GError **error)
{
    game_clear(game);
    if (spec_check_playable(&game->spec, error))
        game->simulator = simulator_load(&game->spec, &session->simulator, error);
    return game->simulator != NULL;
}

void game_clear(Game *game)
{
    g_clear_pointer(&game->simulator, simulator_free);
}

void spec_check_learners(const Spec *spec, const TrainingSettings *settings, bool spares_planners,
                         Diagnostics *diagnostics)
{
    const Agent *checked = NULL;
    for (int32_t number = 0; number < spec->model->seat_count; number++) {
        const Seat *seat = &spec->model->seats[number];
        if (seat->agent == checked || !seat_learns(seat, settings) ||
            (spares_planners && seat->agent->goal != NULL))
            continue;
        checked = seat->agent;
        interface_check_learnable(spec->trees->behaviors[checked->number].interface, checked,
                                  diagnostics);
    }
}

bool game_check_learners(const Session *session, const Game *game, GError **error)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(game->spec.model->source);
    spec_check_learners(&game->spec, &game->settings, false, diagnostics);
    return session_report(session, diagnostics, error);
}
