/* Rows are gathered as the logs give them, and then put in order of their episodes, since a game
 * may write several characters' rows, or several matches', in turn. */
#include "mine/replay.h"

#include "base/numbers.h"
#include "policy/edges.h"
#include "policy/log.h"

enum { ROW_LIMIT = 20000000 };

typedef struct {
    const ReplaySource *source;
    const Interface *const *interfaces;
    size_t interface_count;
    const Interface *interface; /* of the first row */
    GArray *actions;            /* of int32_t, by row */
    GArray *owners;             /* of uint32_t, by row: its episode */
    GArray *inputs;             /* of BtqValue */
    GArray *lengths;            /* of uint32_t, by episode */
    GArray *matches;            /* likewise */
    size_t match_count;
} Gathering;

bool replay_source_refuse_empty(const ReplaySource *source, GError **error)
{
    if (source->agent != NULL)
        return error_set(error, ERROR_INPUT, "%s has no row whose agent is '%s'", source->paths[0],
                         source->agent);
    return error_set(error, ERROR_INPUT, "%s has a header but no rows", source->paths[0]);
}

static bool check_row(Gathering *gathering, const LogReader *log, const LogRow *row, GError **error)
{
    const Interface *interface = gathering->interfaces[row->kind];
    if (gathering->interface == NULL)
        gathering->interface = interface;
    if (interface != gathering->interface)
        return csv_reader_fail(log_csv(log), CSV_NO_COLUMN, error,
                               "the log has rows for both '%s' and '%s'; choose one with --agent",
                               gathering->interface->name, interface->name);
    return gathering->actions->len < ROW_LIMIT ||
           csv_reader_fail(log_csv(log), CSV_NO_COLUMN, error,
                           "that is more than the limit of %s rows; mine fewer episodes",
                           number_grouped(ROW_LIMIT).text);
}

/* `matches` has the numbers of this file's matches, plus one, by the text of their `episode`. */
static void add_episode(Gathering *gathering, const CsvReader *csv, GHashTable *matches)
{
    const char *name = csv_reader_text(csv, csv_reader_find(csv, "episode"));
    if (!g_hash_table_contains(matches, name))
        g_hash_table_insert(matches, g_strdup(name), GSIZE_TO_POINTER(++gathering->match_count));
    uint32_t match = GPOINTER_TO_UINT(g_hash_table_lookup(matches, name)) - 1;
    g_array_append_val(gathering->matches, match);
    g_array_set_size(gathering->lengths, gathering->matches->len);
}

static bool gather_file(Gathering *gathering, const char *path, GError **error)
{
    g_autoptr(LogReader) log =
        log_open(path, gathering->interfaces, gathering->interface_count, error);
    if (log == NULL)
        return false;
    log_select_agent(log, gathering->source->agent);
    if (gathering->source->is_test)
        log_allow_other_actions(log);
    g_autoptr(GHashTable) matches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint first_episode = gathering->lengths->len;
    for (const LogRow *row; (row = log_next(log, error)) != NULL;) {
        if (!check_row(gathering, log, row, error))
            return false;
        uint32_t episode = first_episode + (uint32_t)row->trajectory;
        if (episode == gathering->lengths->len)
            add_episode(gathering, log_csv(log), matches);
        g_array_index(gathering->lengths, uint32_t, episode)++;
        g_array_append_val(gathering->owners, episode);
        g_array_append_val(gathering->actions, row->action);
        g_array_append_vals(gathering->inputs, row->inputs,
                            (guint)gathering->interface->observation_count);
    }
    return *error == NULL;
}

static Replay *arrange(const Gathering *gathering)
{
    size_t row_count = gathering->actions->len;
    size_t episode_count = gathering->lengths->len;
    size_t width = (size_t)gathering->interface->observation_count;
    Replay *replay = g_new(Replay, 1);
    *replay = (Replay){
        .interface = gathering->interface,
        .row_count = row_count,
        .actions = g_new(int32_t, row_count),
        .ages = g_new(uint32_t, row_count),
        .inputs = g_new(BtqValue, row_count * width + 1),
        .episodes = g_new0(Stretch, episode_count),
        .matches = g_memdup2(gathering->matches->data, episode_count * sizeof(uint32_t)),
        .episode_count = episode_count,
        .match_count = gathering->match_count,
    };
    for (uint32_t episode = 0, first = 0; episode < episode_count; episode++) {
        replay->episodes[episode] = (Stretch){first, first};
        first += g_array_index(gathering->lengths, uint32_t, episode);
    }
    for (size_t from = 0; from < row_count; from++) {
        Stretch *episode = &replay->episodes[g_array_index(gathering->owners, uint32_t, from)];
        uint32_t row = episode->end++;
        replay->actions[row] = g_array_index(gathering->actions, int32_t, from);
        replay->ages[row] = row - episode->first;
        for (size_t number = 0; number < width; number++)
            replay_inputs(replay, row)[number] =
                g_array_index(gathering->inputs, BtqValue, from * width + number);
    }
    return replay;
}

Replay *replay_read(const ReplaySource *source, const Interface *const *interfaces, size_t count,
                    GError **error)
{
    g_autoptr(GArray) actions = g_array_new(false, false, sizeof(int32_t));
    g_autoptr(GArray) owners = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(BtqValue));
    g_autoptr(GArray) lengths = g_array_new(false, true, sizeof(uint32_t));
    g_autoptr(GArray) matches = g_array_new(false, false, sizeof(uint32_t));
    Gathering gathering = {source, interfaces, count,   NULL,    actions,
                           owners, inputs,     lengths, matches, 0};
    for (const char *const *path = source->paths; *path != NULL; path++) {
        if (!gather_file(&gathering, *path, error))
            return NULL;
    }
    if (gathering.interface != NULL)
        return arrange(&gathering);
    replay_source_refuse_empty(source, error);
    return NULL;
}

void replay_free(Replay *replay)
{
    if (replay == NULL)
        return;
    g_free(replay->actions);
    g_free(replay->ages);
    g_free(replay->inputs);
    g_free(replay->episodes);
    g_free(replay->matches);
    g_free(replay);
}

double replay_number(const Replay *replay, size_t row, int32_t observation)
{
    return observation_number(&replay->interface->observations[observation],
                              replay_inputs(replay, row)[observation]);
}
