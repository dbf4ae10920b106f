/* A row cannot be written until its seat decides again, since only then is its reward known. Rows
 * wait in a queue, so that the log keeps the order in which the decisions were made. */
#include "driver/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "driver/outputs.h"

typedef struct {
    int32_t seat, tick, action;
    bool has_failed;
    bool is_whole;
    const char *outcome;
    double reward;
    BtqValue inputs[];
} Row;

typedef struct {
    const char *name; /* null for a seat that is not logged */
    const Interface *interface;
    const int32_t *observations; /* by column; -1 where this kind has none of that name */
    Row *latest;
    double early_reward; /* earned before the first decision, and counted with it */
    bool is_done;
} TracedSeat;

typedef struct {
    FILE *stream;
    TracedSeat *seats;
    int32_t seat_count;
    GPtrArray *columns; /* the names of the observations */
    bool has_time;
    uint64_t episode;
    GQueue rows;
} Trace;

static void write_value(FILE *stream, const Observation *observation, BtqValue value)
{
    if (observation->type == TYPE_BOOL)
        fputs(value.integer != 0 ? "true" : "false", stream);
    else if (observation->type == TYPE_ENUM)
        fputs(observation_bucket_name(observation, value.integer), stream);
    else if (observation->type == TYPE_FLOAT)
        fputs(number_float(value.real).text, stream);
    else
        fprintf(stream, "%" PRId32, value.integer);
}

/* Rewards are floats, so one that stands alone is written as the spec wrote it. */
static NumberText reward_text(double reward)
{
    return (double)(float)reward == reward ? number_float((float)reward) : number_double(reward);
}

static void write_row(const Trace *trace, const Row *row)
{
    const TracedSeat *seat = &trace->seats[row->seat];
    fprintf(trace->stream, "%" PRIu64 ",%s", trace->episode, seat->name);
    if (trace->has_time)
        fprintf(trace->stream, ",%" PRId32, row->tick);
    for (guint column = 0; column < trace->columns->len; column++) {
        int32_t number = seat->observations[column];
        fputc(',', trace->stream);
        if (number >= 0)
            write_value(trace->stream, &seat->interface->observations[number], row->inputs[number]);
    }
    fprintf(trace->stream, ",%s,%s,%s\n", seat->interface->actions[row->action].name,
            reward_text(row->reward).text, row->outcome);
}

static void write_whole_rows(Trace *trace)
{
    while (trace->rows.length > 0 && ((Row *)g_queue_peek_head(&trace->rows))->is_whole) {
        g_autofree Row *row = g_queue_pop_head(&trace->rows);
        write_row(trace, row);
    }
}

static void add_row(Trace *trace, const BtqMove *move)
{
    TracedSeat *seat = &trace->seats[move->seat];
    size_t input_bytes = (size_t)seat->interface->observation_count * sizeof(BtqValue);
    Row *row = g_malloc(sizeof(Row) + input_bytes);
    *row = (Row){.seat = move->seat, .tick = move->tick, .action = move->action, .outcome = ""};
    if (input_bytes > 0)
        memcpy(row->inputs, move->inputs, input_bytes);
    if (seat->latest != NULL)
        seat->latest->is_whole = true;
    else
        row->reward = seat->early_reward;
    seat->latest = row;
    g_queue_push_tail(&trace->rows, row);
    write_whole_rows(trace);
}

/* A tree that falls through makes one decision: the action on which it settles. */
static void hear_action(void *user, const BtqMove *move)
{
    Trace *trace = user;
    Row *latest = trace->seats[move->seat].latest;
    if (trace->seats[move->seat].name == NULL || move->action < 0 || move->is_committed)
        return;
    if (latest == NULL || latest->tick != move->tick)
        add_row(trace, move);
    else if (latest->has_failed)
        latest->action = move->action;
}

static void hear_status(void *user, const BtqMove *move, BtqStatus status)
{
    Row *latest = ((Trace *)user)->seats[move->seat].latest;
    if (latest != NULL && latest->action == move->action)
        latest->has_failed = status == BTQ_FAILURE;
}

static void hear_reward(void *user, int32_t number, uint32_t place, double amount)
{
    (void)place;
    TracedSeat *seat = &((Trace *)user)->seats[number];
    if (seat->latest != NULL)
        seat->latest->reward += amount;
    else
        seat->early_reward += amount;
}

static void hear_done(void *user, int32_t number)
{
    ((Trace *)user)->seats[number].is_done = true;
}

static void hear_episode(void *user, uint64_t episode, const BtqOutcome *outcome)
{
    Trace *trace = user;
    for (int32_t number = 0; number < trace->seat_count; number++) {
        TracedSeat *seat = &trace->seats[number];
        if (seat->latest != NULL) {
            seat->latest->is_whole = true;
            seat->latest->outcome = outcome->was_cut && !seat->is_done ? "cut" : "end";
        }
        seat->latest = NULL;
        seat->early_reward = 0;
        seat->is_done = false;
    }
    write_whole_rows(trace);
    trace->episode = episode - BTQ_EVALUATION_EPISODES + 1;
}

/* An observation named `time` takes that column over; the other columns cannot be spared. */
static bool add_columns(Trace *trace, const Interface *interface, GError **error)
{
    static const char *const reserved[] = {"episode", "agent", "action", "outcome", NULL};
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const char *name = interface->observations[number].name;
        if (g_strv_contains(reserved, name))
            return error_set(error, ERROR_INPUT,
                             "a log has a column '%s' of its own; rename that observation of '%s'",
                             name, interface->name);
        trace->has_time &= strcmp(name, "time") != 0;
        if (!g_ptr_array_find_with_equal_func(trace->columns, name, g_str_equal, NULL))
            g_ptr_array_add(trace->columns, (char *)name);
    }
    return true;
}

static const int32_t *match_columns(Arena *arena, const Trace *trace, const Interface *interface)
{
    int32_t *observations = ARENA_ARRAY(arena, int32_t, trace->columns->len);
    for (guint column = 0; column < trace->columns->len; column++)
        observations[column] = interface_find_observation(interface, trace->columns->pdata[column]);
    return observations;
}

static bool lay_out(const Session *session, const Game *game, Trace *trace, GError **error)
{
    const Model *model = game->spec.model;
    trace->seat_count = model->seat_count;
    trace->seats = ARENA_ARRAY(session->arena, TracedSeat, model->seat_count);
    for (int32_t number = 0; number < model->seat_count; number++) {
        if (game->players[number].kind != BTQ_LEARNS)
            continue;
        TracedSeat *seat = &trace->seats[number];
        seat->name = seat_name(session->arena, &model->seats[number]);
        seat->interface = game->spec.trees->behaviors[model->seats[number].agent->number].interface;
        if (!add_columns(trace, seat->interface, error))
            return false;
    }
    for (TracedSeat *seat = trace->seats; seat < trace->seats + trace->seat_count; seat++) {
        if (seat->name != NULL)
            seat->observations = match_columns(session->arena, trace, seat->interface);
    }
    return true;
}

static bool record(const Session *session, const Game *game, EvaluationPlan plan, Trace *trace,
                   Evaluation *evaluation, GError **error)
{
    fputs(trace->has_time ? "episode,agent,time" : "episode,agent", trace->stream);
    for (guint column = 0; column < trace->columns->len; column++)
        fprintf(trace->stream, ",%s", (const char *)trace->columns->pdata[column]);
    fputs(",action,reward,outcome\n", trace->stream);
    BtqObserver observer = {.before_action = hear_action,
                            .after_action = hear_status,
                            .reward = hear_reward,
                            .seat_done = hear_done,
                            .episode_over = hear_episode,
                            .user = trace};
    plan.observer = &observer;
    bool played = evaluate(session, game, &plan, evaluation, error);
    g_queue_clear_full(&trace->rows, g_free);
    return played;
}

static bool refuse_writing(const char *path, GError **error)
{
    return error_set(error, ERROR_INPUT, "cannot write '%s': %s", path, g_strerror(errno));
}

/* `draft` stays null for a device or a pipe, which is written in place. */
static FILE *open_log(const char *path, char **draft)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fopen(path, "w");
    *draft = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(*draft, O_WRONLY, 0666);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

bool evaluate_with_trace(const Session *session, const Game *game, const EvaluationPlan *plan,
                         const char *path, Evaluation *evaluation, GError **error)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    Trace trace = {.columns = columns, .has_time = true};
    if (!lay_out(session, game, &trace, error) || !output_claim(session, path, error))
        return false;
    g_autofree char *draft = NULL;
    trace.stream = open_log(path, &draft);
    if (trace.stream == NULL)
        return refuse_writing(path, error);
    bool is_good = record(session, game, *plan, &trace, evaluation, error);
    bool is_whole = !ferror(trace.stream);
    is_whole &= fclose(trace.stream) == 0;
    if (is_good && (!is_whole || (draft != NULL && g_rename(draft, path) != 0)))
        is_good = refuse_writing(path, error);
    if (!is_good && draft != NULL)
        g_unlink(draft);
    return is_good;
}
