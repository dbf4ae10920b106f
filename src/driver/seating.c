#include "driver/seating.h"

#include <string.h>

/* Null for a team that learns. */
static const char *scripted_player(const TrainingSettings *settings, int32_t team)
{
    for (size_t index = settings->team_count; index-- > 0;) {
        const TeamSetting *setting = &settings->teams[index];
        if (setting->team == team)
            return strcmp(setting->player, "learn") == 0 ? NULL : setting->player;
    }
    return NULL;
}

bool seat_learns(const Seat *seat, const TrainingSettings *settings)
{
    return seat->agent->action_count > 0 && scripted_player(settings, seat->team) == NULL;
}

int32_t seating_lowest_team(const Model *model, const BtqPlayer *players)
{
    int32_t lowest = -1;
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        if (players[seat].kind == BTQ_LEARNS && (lowest < 0 || model->seats[seat].team < lowest))
            lowest = model->seats[seat].team;
    }
    return lowest;
}

static BtqPlayer *copy_players(const Session *session, const Spec *spec, const BtqPlayer *players)
{
    return arena_copy(session->arena, players, spec->model->seat_count, sizeof *players);
}

static bool is_open(const BtqPlayer *player, bool is_judged)
{
    return player->kind == BTQ_LEARNS && player->is_judged == is_judged;
}

const BtqPlayer *seating_script_rivals(const Session *session, Spec *spec, const BtqPlayer *players,
                                       const TrainingSettings *settings, GError **error)
{
    const Model *model = spec->model;
    BtqPlayer *result = copy_players(session, spec, players);
    bool *is_wanted = ARENA_ARRAY(session->arena, bool, spec->model->seat_count);
    for (int32_t first = 0; first < model->seat_count; first++) {
        int32_t team = model->seats[first].team;
        const char *name = scripted_player(settings, team);
        if (name == NULL || !is_open(&result[first], false))
            continue;
        for (int32_t seat = 0; seat < model->seat_count; seat++)
            is_wanted[seat] = model->seats[seat].team == team && is_open(&result[seat], false);
        Policy policy;
        if (!policy_open(session, spec, name, &policy, error) ||
            !policy_seat(session, spec, &policy, is_wanted, result, error))
            return NULL;
    }
    return result;
}

static void judge_learners(const Spec *spec, BtqPlayer *players)
{
    const Model *model = spec->model;
    bool compete = spec_objective(spec) == BTQ_BY_WINS;
    int32_t lowest = seating_lowest_team(model, players);
    for (int32_t seat = 0; seat < model->seat_count; seat++)
        players[seat].is_judged =
            players[seat].kind == BTQ_LEARNS && (!compete || model->seats[seat].team == lowest);
}

const BtqPlayer *seating_new(const Session *session, Spec *spec, const TrainingSettings *settings,
                             GError **error)
{
    const Model *model = spec->model;
    BtqPlayer *open = ARENA_ARRAY(session->arena, BtqPlayer, model->seat_count);
    for (int32_t seat = 0; seat < model->seat_count; seat++)
        open[seat].kind =
            model->seats[seat].agent->action_count > 0 ? BTQ_LEARNS : BTQ_PLAYS_RANDOM;
    const BtqPlayer *scripted = seating_script_rivals(session, spec, open, settings, error);
    if (scripted == NULL)
        return NULL;
    BtqPlayer *players = copy_players(session, spec, scripted);
    judge_learners(spec, players);
    return players;
}

static bool fill_open_seats(const Session *session, const Spec *spec, BtqPlayer *players,
                            bool is_judged, const Policy *policy, GError **error)
{
    bool *is_wanted = ARENA_ARRAY(session->arena, bool, spec->model->seat_count);
    for (int32_t seat = 0; seat < spec->model->seat_count; seat++)
        is_wanted[seat] = is_open(&players[seat], is_judged);
    return policy_seat(session, spec, policy, is_wanted, players, error);
}

const BtqPlayer *seating_fill(const Session *session, const Spec *spec, const BtqPlayer *players,
                              const Policy *policy, const Policy *rivals, GError **error)
{
    BtqPlayer *result = copy_players(session, spec, players);
    bool is_filled = fill_open_seats(session, spec, result, true, policy, error) &&
                     fill_open_seats(session, spec, result, false, rivals, error);
    return is_filled ? result : NULL;
}

const BtqPlayer *seating_against(const Session *session, const Spec *spec, const BtqPlayer *players,
                                 const Policy *opponent, GError **error)
{
    const Model *model = spec->model;
    int32_t lowest = seating_lowest_team(model, players);
    BtqPlayer *result = copy_players(session, spec, players);
    bool *is_wanted = ARENA_ARRAY(session->arena, bool, spec->model->seat_count);
    bool has_opponents = false;
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        is_wanted[seat] = model->seats[seat].team != lowest;
        result[seat].is_judged &= !is_wanted[seat];
        has_opponents |= is_wanted[seat];
    }
    if (!has_opponents) {
        error_set(error, ERROR_USAGE, "%s has only one team, so there is none to play '%s'",
                  model->source->path, opponent->name);
        return NULL;
    }
    return policy_seat(session, spec, opponent, is_wanted, result, error) ? result : NULL;
}
