/* Reads logs into experience, and learns tables from that. */
#include "driver/logs.h"

#include <string.h>

#include "base/numbers.h"
#include "btq_random.h"
#include "btq_trainer.h"
#include "driver/synthesize.h"
#include "policy/edges.h"
#include "tree/print.h"

enum {
    ROWS_BETWEEN_REPORTS = 1 << 16,
    /* For `buckets auto`: edges come from a sample, and are few enough to leave each value some
       rows. */
    SAMPLE_LIMIT = 1 << 16,
    ROWS_PER_VALUE = 30,
    CHOSEN_EDGE_LIMIT = 31
};

typedef struct Reading Reading;
struct Reading {
    const Session *session;
    const Game *game;
    bool (*take)(Reading *reading, const LogRow *row, CsvReader *csv, GError **error);
    const Interface **interfaces;
    const bool *learns; /* by agent */
    uint64_t rows, foreign_rows, unavailable_rows;
    const char *first_unavailable;
    bool needs_rewards, has_rewards;
    Recorder *recorder;
    GArray **samples; /* by agent: rows of inputs */
    uint64_t *sampled_rows;
};

static Reading reading_new(const Session *session, const Game *game)
{
    const Model *model = game->spec.model;
    const Interface **interfaces =
        ARENA_ARRAY(session->arena, const Interface *, model->agent_count);
    bool *learns = ARENA_ARRAY(session->arena, bool, model->agent_count);
    for (int32_t agent = 0; agent < model->agent_count; agent++)
        interfaces[agent] = game->spec.trees->behaviors[agent].interface;
    for (int32_t seat = 0; seat < model->seat_count; seat++)
        learns[model->seats[seat].agent->number] |= game->players[seat].kind == BTQ_LEARNS;
    return (Reading){.session = session,
                     .game = game,
                     .interfaces = interfaces,
                     .learns = learns,
                     .has_rewards = true};
}

static bool report_progress(const Reading *reading, GError **error)
{
    const Progress *progress = reading->session->simulator.progress;
    g_autofree char *line =
        g_strdup_printf("reading logs: %s rows", number_grouped(reading->rows).text);
    progress_show(progress, line);
    return !progress_is_interrupted(progress) || error_set(error, ERROR_INTERRUPTED, "interrupted");
}

static bool read_log(Reading *reading, const char *path, GError **error)
{
    const Model *model = reading->game->spec.model;
    g_autoptr(LogReader) log =
        log_open(path, reading->interfaces, (size_t)model->agent_count, error);
    if (log == NULL)
        return false;
    reading->has_rewards &= csv_reader_find(log_csv(log), "reward") != CSV_NO_COLUMN;
    if (reading->needs_rewards && !reading->has_rewards)
        return error_set(
            error, ERROR_INPUT,
            "%s has no column 'reward' to learn from; 'btqc mine' makes a tree from play alone",
            path);
    GError *problem = NULL;
    for (const LogRow *row = NULL; problem == NULL && (row = log_next(log, &problem)) != NULL;) {
        if (!reading->learns[row->kind])
            reading->foreign_rows++;
        else if (reading->take(reading, row, log_csv(log), &problem) &&
                 ++reading->rows % ROWS_BETWEEN_REPORTS == 0)
            report_progress(reading, &problem);
    }
    if (problem != NULL) {
        g_propagate_error(error, problem);
        return false;
    }
    size_t unmarked = reading->recorder != NULL
                          ? recorder_close_trajectories(reading->recorder, model->ticks)
                          : 0;
    if (unmarked > 0)
        session_warn(reading->session,
                     "in %s the rows of %s of an agent's episodes stop with no outcome, and are "
                     "taken as cut "
                     "short; a misspelled episode or agent does this too",
                     path, number_grouped(unmarked).text);
    return true;
}

static bool read_logs(Reading *reading, GError **error)
{
    for (const char *const *path = reading->session->logs; *path != NULL; path++) {
        if (!read_log(reading, *path, error))
            return false;
    }
    return reading->rows > 0 ||
           error_set(error, ERROR_INPUT, "%s has no rows%s", reading->session->logs[0],
                     reading->foreign_rows > 0 ? " for an agent that learns" : "");
}

/* Each row has the same chance to be in the sample. */
static bool take_sample(Reading *reading, const LogRow *row, G_GNUC_UNUSED CsvReader *csv,
                        G_GNUC_UNUSED GError **error)
{
    GArray *sample = reading->samples[row->kind];
    uint64_t count = ++reading->sampled_rows[row->kind];
    uint64_t place = count <= SAMPLE_LIMIT ? count - 1 : btq_mix(count) % count;
    if (place == sample->len && place < SAMPLE_LIMIT)
        g_array_set_size(sample, sample->len + 1);
    if (place < sample->len)
        memcpy(&g_array_index(sample, BtqValue, place * OBSERVATION_LIMIT), row->inputs,
               sizeof row->inputs);
    return true;
}

static const Interface *with_sampled_edges(Arena *arena, const Interface *interface,
                                           const GArray *sample, uint64_t rows)
{
    int32_t open_count = 0;
    for (int32_t number = 0; number < interface->observation_count; number++)
        open_count += observation_is_open(&interface->observations[number]);
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        if (!observation_is_open(observation))
            continue;
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(double));
        for (guint row = 0; row < sample->len; row++) {
            double value = observation_number(
                observation,
                g_array_index(sample, BtqValue, row * OBSERVATION_LIMIT + (guint)number));
            g_array_append_val(values, value);
        }
        int32_t limit = edges_affordable(interface, open_count--, (double)rows / ROWS_PER_VALUE,
                                         CHOSEN_EDGE_LIMIT);
        edges_from_values(observation, values, MAX(limit, 1), edges);
        interface = interface_with_edge_array(arena, interface, number, edges);
    }
    return interface;
}

static bool choose_edges(const Session *session, Game *game, GError **error)
{
    for (const char *const *path = session->logs; *path != NULL; path++) {
        if (g_file_test(*path, G_FILE_TEST_EXISTS) && !g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            return error_set(error, ERROR_INPUT,
                             "'buckets auto' has the log read twice, so %s must be a plain file",
                             *path);
    }
    int32_t count = game->spec.model->agent_count;
    Reading reading = reading_new(session, game);
    reading.take = take_sample;
    reading.samples = ARENA_ARRAY(session->arena, GArray *, count);
    reading.sampled_rows = ARENA_ARRAY(session->arena, uint64_t, count);
    for (int32_t agent = 0; agent < count; agent++)
        reading.samples[agent] = g_array_new(FALSE, FALSE, sizeof(BtqValue[OBSERVATION_LIMIT]));
    bool is_read = read_logs(&reading, error);
    for (int32_t agent = 0; agent < count; agent++) {
        if (is_read && reading.sampled_rows[agent] > 0)
            game->spec.trees = synthesize_adopt_edges(
                session->arena, game->spec.trees,
                with_sampled_edges(session->arena, reading.interfaces[agent],
                                   reading.samples[agent], reading.sampled_rows[agent]));
        g_array_unref(reading.samples[agent]);
    }
    return is_read;
}

static bool take_experience(Reading *reading, const LogRow *row, CsvReader *csv, GError **error)
{
    const Interface *interface = reading->interfaces[row->kind];
    if (!interface_is_valid(interface, row->inputs))
        return csv_reader_fail(csv, CSV_NO_COLUMN, error,
                               "a 'never' of '%s' rules out these observations", interface->name);
    if (!interface_is_available(interface, row->inputs, row->action) &&
        reading->unavailable_rows++ == 0)
        reading->first_unavailable =
            arena_printf(reading->session->arena, "'%s' on line %zu",
                         interface->actions[row->action].name, csv_reader_line(csv));
    bool is_separate = reading->needs_rewards && reading->game->settings.has_separate_tables;
    if (is_separate && row->instance == EVERY_INSTANCE && interface->instance_count > 1)
        return csv_reader_fail(
            csv, csv_reader_find(csv, "agent"), error,
            "with separate tables a row must name its instance, as in '%s[0]'; or give "
            "--tables shared",
            interface->name);
    return recorder_add(reading->recorder, interface,
                        is_separate ? MAX(row->instance, 0) : EVERY_INSTANCE, row) ||
           csv_reader_fail(
               csv, csv_reader_find(csv, "time"), error,
               "the time goes back within the episode; sort the rows by time, and give each "
               "episode and each agent a name of its own");
}

Recorder *logs_read(const Session *session, Game *game, bool needs_rewards, bool *has_rewards,
                    GError **error)
{
    if ((synthesize_has_open_buckets(game->spec.trees) && !choose_edges(session, game, error)) ||
        !game_check_learners(session, game, error))
        return NULL;
    g_autoptr(Recorder) recorder = recorder_new();
    Reading reading = reading_new(session, game);
    reading.take = take_experience;
    reading.recorder = recorder;
    reading.needs_rewards = needs_rewards;
    if (!read_logs(&reading, error))
        return NULL;
    if (reading.foreign_rows > 0)
        session_warn(session, "%s rows are of agents that do not learn, and are left out",
                     number_grouped(reading.foreign_rows).text);
    if (reading.unavailable_rows > 0)
        session_warn(
            session,
            "%s rows take an action whose 'requires' is false, the first %s; no table will "
            "choose it there",
            number_grouped(reading.unavailable_rows).text, reading.first_unavailable);
    *has_rewards = reading.has_rewards;
    return g_steal_pointer(&recorder);
}

static void add_coverage(Coverage *coverage, const Interface *interface,
                         const BtqStoredTable *table)
{
    for (size_t row = 0; row < table->row_count; row++) {
        BtqValue inputs[OBSERVATION_LIMIT];
        interface_state_inputs(interface, table->states[row], inputs);
        for (int32_t action = 0; action < table->action_count; action++) {
            uint32_t visits = table->visits[row * (size_t)table->action_count + (size_t)action];
            coverage->available += interface_is_available(interface, inputs, action);
            coverage->supported += visits > 0;
            coverage->well_supported += visits >= WELL_SUPPORTED_ROWS;
        }
    }
}

static void learn_table(const Session *session, const Game *game, const Experience *experience,
                        BtqTableFile *file, Coverage *coverage)
{
    const TrainingSettings *settings = &game->settings;
    BtqStoredTable *table = &file->tables[file->table_count++];
    progress_show(session->simulator.progress, "learning from the logs");
    if (!experience_solve(experience,
                          settings->is_given[SETTING_GAMMA] ? settings->gamma : BTQ_DEFAULT_GAMMA,
                          table))
        session_warn(session,
                     "the values of '%s' had not quite settled at the limit on work; a lower "
                     "gamma or fewer states would settle sooner",
                     table->agent);
    add_coverage(coverage, experience->interface, table);
    file->steps += experience->rows;
    file->episodes += experience->episodes;
}

BtqTableFile *logs_learn(const Session *session, Game *game, Coverage *coverage, GError **error)
{
    bool has_rewards = false;
    g_autoptr(Recorder) recorder = logs_read(session, game, true, &has_rewards, error);
    if (recorder == NULL)
        return NULL;
    const GPtrArray *experiences = recorder_finish(recorder);
    g_autoptr(BtqTableFile) file = g_new0(BtqTableFile, 1);
    file->tables = g_new0(BtqStoredTable, experiences->len);
    file->seed = session->seed;
    Behavior *behaviors = ARENA_ARRAY(session->arena, Behavior, experiences->len);
    TreeFile learners = {.behaviors = behaviors};
    for (int32_t agent = 0; agent < game->spec.trees->behavior_count; agent++) {
        const Interface *interface = game->spec.trees->behaviors[agent].interface;
        uint32_t earlier = file->table_count;
        for (guint number = 0; number < experiences->len; number++) {
            if (((const Experience *)experiences->pdata[number])->interface == interface)
                learn_table(session, game, experiences->pdata[number], file, coverage);
        }
        if (file->table_count > earlier)
            behaviors[learners.behavior_count++].interface = interface;
    }
    file->interface_source = tree_file_print(&learners);
    if (coverage->supported > 0)
        return g_steal_pointer(&file);
    error_set(error, ERROR_INPUT, "no row of %s takes an action that is available",
              session->logs[0]);
    return NULL;
}
