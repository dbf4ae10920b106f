#include "driver/matchups.h"

#include <string.h>

typedef struct {
    const Game *base;
    const Variety *variety;
    Matchups *matchups;
    bool starts_games;
} Gathering;

static void free_game(void *game)
{
    game_clear(game);
}

void matchups_clear(Matchups *matchups)
{
    g_clear_pointer(&matchups->items, g_array_unref);
    g_clear_pointer(&matchups->games, g_ptr_array_unref);
}

static const char *extend_name(Arena *arena, const char *name, const char *word, const char *part)
{
    return arena_printf(arena, "%s%s%s%s", name ? name : "", name ? ", " : "", word, part);
}

static bool add_matchup(const Gathering *gathering, Matchup matchup, GError **error)
{
    if (gathering->matchups->items->len == MATCHUP_LIMIT)
        return error_set(error, ERROR_USAGE, "--against and --across make more than %d games",
                         MATCHUP_LIMIT);
    g_array_append_val(gathering->matchups->items, matchup);
    return true;
}

static bool add_opponents(const Session *session, const Gathering *gathering, const Game *game,
                          const char *name, GError **error)
{
    const char *const *opponents = gathering->variety->opponents;
    if (*opponents == NULL)
        return add_matchup(gathering, (Matchup){name, game->simulator, game->players}, error);
    for (; *opponents != NULL; opponents++) {
        Spec spec = game->spec;
        Policy opponent;
        if (!policy_open(session, &spec, *opponents, &opponent, error))
            return false;
        Matchup matchup = {extend_name(session->arena, name, "against ", *opponents),
                           game->simulator,
                           seating_against(session, &spec, game->players, &opponent, error)};
        if (matchup.players == NULL || !add_matchup(gathering, matchup, error))
            return false;
    }
    return true;
}

static bool has_same_seats(const Game *game, const Game *base)
{
    const Model *model = game->spec.model;
    if (model->seat_count != base->spec.model->seat_count)
        return false;
    for (int32_t number = 0; number < model->seat_count; number++) {
        const Seat *seat = &model->seats[number];
        const Seat *other = &base->spec.model->seats[number];
        if (seat->team != other->team || seat->index != other->index)
            return false;
    }
    return true;
}

/* Takes the base game's edges for `buckets auto`, and says whether the interfaces then agree. */
static bool match_interfaces(Arena *arena, Game *game, const Game *base)
{
    for (int32_t agent = 0; agent < base->spec.trees->behavior_count; agent++) {
        const Interface *wanted = base->spec.trees->behaviors[agent].interface;
        game->spec.trees = synthesize_adopt_edges(arena, game->spec.trees, wanted);
        if (interface_hash(game->spec.trees->behaviors[agent].interface) != interface_hash(wanted))
            return false;
    }
    return true;
}

static bool add_variant(const Session *session, const Gathering *gathering, const char *name,
                        GError **error)
{
    Game *game = ARENA_NEW(session->arena, Game);
    g_ptr_array_add(gathering->matchups->games, game);
    if (!game_open(session, gathering->base->path, game, error))
        return false;
    if (!has_same_seats(game, gathering->base) ||
        !match_interfaces(session->arena, game, gathering->base))
        return error_set(error, ERROR_INPUT,
                         "with %s the agents or their observations change, so one tree cannot "
                         "serve; vary a param that leaves them as they are",
                         name);
    return (!gathering->starts_games || game_start(session, game, error)) &&
           add_opponents(session, gathering, game, name, error);
}

/* The session's defines, with this one in place of any other for the same param. */
static const char *const *with_define(const Session *session, const char *define)
{
    size_t count = session->defines != NULL ? g_strv_length((char **)session->defines) : 0;
    const char **defines = ARENA_ARRAY(session->arena, const char *, count + 2);
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (strncmp(session->defines[index], define, strcspn(define, "=") + 1) != 0)
            defines[kept++] = session->defines[index];
    }
    defines[kept] = define;
    return defines;
}

/* Every way to give a value to each of `params`. */
static bool add_variants(const Session *session, const Gathering *gathering,
                         const char *const *params, const char *name, GError **error)
{
    if (*params == NULL)
        return add_variant(session, gathering, name, error);
    int name_length = (int)strcspn(*params, "=");
    g_auto(GStrv) values = g_strsplit(*params + name_length + 1, ",", -1);
    for (char **value = values; *value != NULL; value++) {
        const char *define = arena_printf(session->arena, "%.*s=%s", name_length, *params, *value);
        Session varied = *session;
        varied.defines = with_define(session, define);
        if (!add_variants(&varied, gathering, params + 1,
                          extend_name(session->arena, name, "", define), error))
            return false;
    }
    return true;
}

static bool gather(const Session *session, const Gathering *gathering, GError **error)
{
    gathering->matchups->items = g_array_new(FALSE, FALSE, sizeof(Matchup));
    gathering->matchups->games = g_ptr_array_new_with_free_func(free_game);
    /* The spec's warnings were shown when it was first read. */
    Session quiet = *session;
    quiet.warn = NULL;
    if (*gathering->variety->params == NULL)
        return add_opponents(&quiet, gathering, gathering->base, NULL, error);
    return add_variants(&quiet, gathering, gathering->variety->params, NULL, error);
}

bool matchups_check(const Session *session, const Game *game, const Variety *variety,
                    GError **error)
{
    g_auto(Matchups) matchups = {0};
    return gather(session, &(Gathering){game, variety, &matchups, false}, error);
}

bool matchups_open(const Session *session, const Game *game, const Variety *variety,
                   Matchups *matchups, GError **error)
{
    return gather(session, &(Gathering){game, variety, matchups, true}, error);
}
