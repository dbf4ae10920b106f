/* Each distinct word in a column is worked out once and then looked up, so a row costs a few hash
 * look-ups and its numbers. */
#include "policy/log.h"

#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "policy/maxq_rows.h"
#include "policy/names.h"

/* The columns and words of one kind of agent. */
typedef struct {
    const Interface *interface;
    int columns[OBSERVATION_LIMIT];
    const char *missing;                    /* the first observation with no column */
    GHashTable *actions;                    /* their numbers plus one, by the log's words */
    GHashTable *members[OBSERVATION_LIMIT]; /* likewise, of an enum */
} Layout;

struct LogReader {
    Arena *arena;
    CsvReader *csv;
    Layout *layouts;
    size_t layout_count;
    int episode, agent, time, action, reward, outcome;
    GHashTable *trajectories; /* the numbers of those that are open, by episode and agent */
    size_t trajectory_count;
    GString *key, *agent_text; /* of the latest row */
    const char *selected;      /* null for every agent */
    bool allows_other_actions;
    bool has_row;
    LogRow row;
};

/* The names that a word may be: a list of structs, each with a name at the same place. */
typedef struct {
    const char *const *first;
    size_t stride;
    int32_t count;
} Names;

static const char *name_at(Names names, int32_t number)
{
    return *(const char *const *)(const void *)((const char *)names.first +
                                                names.stride * (size_t)number);
}

static int32_t match_name(Names names, const char *word)
{
    g_autoptr(Arena) arena = arena_new();
    const char *forms[] = {word, name_from_text(arena, word)};
    for (size_t attempt = 0; attempt < 4 && *word != '\0'; attempt++) {
        int (*compare)(const char *, const char *) = attempt % 2 == 0 ? strcmp : g_ascii_strcasecmp;
        for (int32_t number = 0; number < names.count; number++) {
            if (compare(name_at(names, number), forms[attempt / 2]) == 0)
                return number;
        }
    }
    return -1;
}

static int32_t look_up(GHashTable *known, Names names, const char *word)
{
    int32_t number = GPOINTER_TO_INT(g_hash_table_lookup(known, word)) - 1;
    if (number < 0 && !g_hash_table_contains(known, word)) {
        number = match_name(names, word);
        g_hash_table_insert(known, g_strdup(word), GINT_TO_POINTER(number + 1));
    }
    return number;
}

static GHashTable *new_words(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int find_column(const LogReader *log, const char *name)
{
    int found = csv_reader_find(log->csv, name);
    for (int column = 0; found == CSV_NO_COLUMN && column < csv_reader_column_count(log->csv);
         column++) {
        if (match_name((Names){&name, 0, 1}, csv_reader_column_name(log->csv, column)) == 0)
            found = column;
    }
    return found;
}

static void lay_out(const LogReader *log, Layout *layout, const Interface *interface)
{
    *layout = (Layout){.interface = interface, .actions = new_words()};
    for (int32_t number = interface->observation_count - 1; number >= 0; number--) {
        const Observation *observation = &interface->observations[number];
        layout->columns[number] = find_column(log, observation->name);
        if (layout->columns[number] == CSV_NO_COLUMN)
            layout->missing = observation->name;
        if (observation->type == TYPE_ENUM)
            layout->members[number] = new_words();
    }
}

/* An observation of that name has the column to itself. */
static int find_own_column(const LogReader *log, const char *name)
{
    for (size_t kind = 0; kind < log->layout_count; kind++) {
        if (interface_find_observation(log->layouts[kind].interface, name) >= 0)
            return CSV_NO_COLUMN;
    }
    return csv_reader_find(log->csv, name);
}

LogReader *log_open(const char *path, const Interface *const *interfaces, size_t count,
                    GError **error)
{
    CsvReader *csv = csv_reader_open(path, "action", error);
    if (csv == NULL)
        return NULL;
    g_autoptr(LogReader) log = g_new(LogReader, 1);
    *log = (LogReader){.arena = arena_new(),
                       .csv = csv,
                       .layout_count = count,
                       .episode = csv_reader_find(csv, "episode"),
                       .action = csv_reader_find(csv, "action"),
                       .trajectories = new_words(),
                       .key = g_string_new(NULL),
                       .agent_text = g_string_new(NULL)};
    log->layouts = ARENA_ARRAY(log->arena, Layout, count);
    for (size_t kind = 0; kind < count; kind++)
        lay_out(log, &log->layouts[kind], interfaces[kind]);
    log->agent = find_own_column(log, "agent");
    log->time = find_own_column(log, "time");
    log->reward = find_own_column(log, "reward");
    log->outcome = find_own_column(log, "outcome");
    if (log->episode != CSV_NO_COLUMN)
        return g_steal_pointer(&log);
    csv_reader_fail(csv, CSV_NO_COLUMN, error, "the header has no column 'episode'");
    return NULL;
}

void log_close(LogReader *log)
{
    if (log == NULL)
        return;
    for (Layout *layout = log->layouts; layout < log->layouts + log->layout_count; layout++) {
        g_hash_table_unref(layout->actions);
        for (int32_t number = 0; number < OBSERVATION_LIMIT; number++)
            g_clear_pointer(&layout->members[number], g_hash_table_unref);
    }
    g_hash_table_unref(log->trajectories);
    g_string_free(log->key, TRUE);
    g_string_free(log->agent_text, TRUE);
    csv_reader_close(log->csv);
    arena_free(log->arena);
    g_free(log);
}

CsvReader *log_csv(const LogReader *log)
{
    return log->csv;
}

void log_select_agent(LogReader *log, const char *name)
{
    log->selected = name;
}

void log_allow_other_actions(LogReader *log)
{
    log->allows_other_actions = true;
}

bool log_agent_is(const char *agent, const char *name)
{
    size_t length = strlen(name);
    return length > 0 && g_ascii_strncasecmp(agent, name, length) == 0 &&
           !g_ascii_isalpha(agent[length]) &&
           !(g_ascii_isdigit(agent[length]) && g_ascii_isdigit(name[length - 1]));
}

/* The longest name wins. */
static const Layout *layout_named(const LogReader *log, const char *agent)
{
    const Layout *found = NULL;
    size_t longest = 0;
    for (const Layout *layout = log->layouts; layout < log->layouts + log->layout_count; layout++) {
        size_t length = strlen(layout->interface->name);
        if (length > longest && log_agent_is(agent, layout->interface->name)) {
            found = layout;
            longest = length;
        }
    }
    return found;
}

/* The one with actions whose columns are all there; with none, one to complain of; with more, null.
 */
static const Layout *layout_by_columns(const LogReader *log)
{
    const Layout *found = NULL;
    const Layout *lacking = NULL;
    for (const Layout *layout = log->layouts; layout < log->layouts + log->layout_count; layout++) {
        if (layout->interface->action_count == 0)
            continue;
        if (layout->missing == NULL && found != NULL)
            return NULL;
        if (layout->missing == NULL)
            found = layout;
        else if (lacking == NULL)
            lacking = layout;
    }
    return found != NULL ? found : lacking;
}

static int32_t instance_named(const Interface *interface, const char *agent)
{
    const char *digits = agent + strlen(interface->name);
    digits += strspn(digits, "[ _-#");
    char *end = NULL;
    guint64 instance = g_ascii_strtoull(digits, &end, 10);
    bool is_number = end > digits && (*end == '\0' || strcmp(end, "]") == 0);
    return is_number && instance < (guint64)interface->instance_count ? (int32_t)instance
                                                                      : EVERY_INSTANCE;
}

static bool read_agent(LogReader *log, GError **error)
{
    const char *agent = csv_reader_text(log->csv, log->agent);
    if (log->has_row && g_ascii_strcasecmp(agent, log->agent_text->str) == 0)
        return true;
    const Layout *layout = layout_named(log, agent);
    log->row.instance = layout != NULL ? instance_named(layout->interface, agent) : EVERY_INSTANCE;
    if (layout == NULL)
        layout = layout_by_columns(log);
    if (layout == NULL)
        return csv_reader_fail(log->csv, log->agent, error,
                               "cannot tell which agent of the spec this row is for; start its "
                               "'agent' column with that agent's name");
    if (layout->missing != NULL)
        return csv_reader_fail(log->csv, CSV_NO_COLUMN, error,
                               "there is no column for '%s', which '%s' observes", layout->missing,
                               layout->interface->name);
    log->row.kind = (size_t)(layout - log->layouts);
    g_string_ascii_down(g_string_assign(log->agent_text, agent));
    return true;
}

static bool is_same_key(const LogReader *log, const char *episode, size_t length)
{
    return log->has_row && log->row.outcome == LOG_GOES_ON &&
           strncmp(log->key->str, episode, length) == 0 && log->key->str[length] == '\n' &&
           strcmp(&log->key->str[length + 1], log->agent_text->str) == 0;
}

static bool read_trajectory(LogReader *log, GError **error)
{
    const char *episode = csv_reader_text(log->csv, log->episode);
    if (*episode == '\0')
        return csv_reader_fail(log->csv, log->episode, error, "the row has no episode");
    if (is_same_key(log, episode, strlen(episode)))
        return true;
    if (log->has_row && log->row.outcome != LOG_GOES_ON)
        g_hash_table_remove(log->trajectories, log->key->str);
    g_string_append(g_string_append_c(g_string_assign(log->key, episode), '\n'),
                    log->agent_text->str);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(log->trajectories, log->key->str));
    if (number == 0) {
        number = ++log->trajectory_count;
        g_hash_table_insert(log->trajectories, g_strdup(log->key->str), GSIZE_TO_POINTER(number));
    }
    log->row.trajectory = number - 1;
    return true;
}

bool log_read_input(CsvReader *csv, int column, const Observation *observation, BtqValue *input,
                    GError **error)
{
    const char *text = csv_reader_text(csv, column);
    if (observation->type == TYPE_BOOL) {
        bool truth = false;
        bool is_read = csv_reader_boolean(csv, column, &truth, error);
        input->integer = truth;
        return is_read;
    }
    g_autoptr(GError) problem = NULL;
    double value = 0;
    if ((g_ascii_isalpha(text[0]) || text[0] == '_') &&
        observation_bucket_name(observation, 0) != NULL) {
        int32_t bucket = maxq_find_bucket(observation, text);
        if (bucket >= 0) {
            *input = observation_sample(observation, bucket);
            return true;
        }
        if (observation->type != TYPE_FLOAT || g_ascii_strncasecmp(text, "inf", 3) != 0)
            maxq_refuse_bucket(observation, text, &problem);
    }
    if (problem == NULL && !csv_reader_number(csv, column, &value, error))
        return false;
    return (problem == NULL && maxq_input_from_number(observation, value, input, &problem)) ||
           csv_reader_fail(csv, column, error, "%s", problem->message);
}

static bool read_inputs(LogReader *log, const Layout *layout, GError **error)
{
    for (int32_t number = 0; number < layout->interface->observation_count; number++) {
        const Observation *observation = &layout->interface->observations[number];
        BtqValue *input = &log->row.inputs[number];
        if (observation->type == TYPE_ENUM) {
            const Enumeration *members = observation->enumeration;
            input->integer =
                look_up(layout->members[number],
                        (Names){members->members, sizeof(char *), members->member_count},
                        csv_reader_text(log->csv, layout->columns[number]));
            if (input->integer >= 0)
                continue;
        }
        if (!log_read_input(log->csv, layout->columns[number], observation, input, error))
            return false;
    }
    return true;
}

static Names action_names(const Interface *interface)
{
    return (Names){&interface->actions->name, sizeof(Action), interface->action_count};
}

int32_t log_find_action(const Interface *interface, const char *word)
{
    return match_name(action_names(interface), word);
}

static bool read_action(LogReader *log, const Layout *layout, GError **error)
{
    const Interface *interface = layout->interface;
    Suggestion suggestion = {.written = csv_reader_text(log->csv, log->action)};
    if (interface->action_count > 0) {
        log->row.action = look_up(layout->actions, action_names(interface), suggestion.written);
        if (log->row.action >= 0 || (log->allows_other_actions && *suggestion.written != '\0'))
            return true;
    }
    if (*suggestion.written == '\0')
        return csv_reader_fail(log->csv, log->action, error, "the row has no action");
    for (int32_t action = 0; action < interface->action_count; action++)
        suggestion_offer(&suggestion, interface->actions[action].name);
    return csv_reader_fail(
        log->csv, log->action, error, "'%s' has no action '%.40s'%s%s%s", interface->name,
        suggestion.written, suggestion.best != NULL ? "; did you mean '" : "",
        suggestion.best != NULL ? suggestion.best : "", suggestion.best != NULL ? "'?" : "");
}

static bool read_finite(const LogReader *log, int column, double *value, GError **error)
{
    return csv_reader_number(log->csv, column, value, error) &&
           (isfinite((float)*value) ||
            csv_reader_fail(log->csv, column, error, "the number must be finite"));
}

static bool read_outcome(LogReader *log, GError **error)
{
    const char *text = csv_reader_text(log->csv, log->outcome);
    if (*text == '\0')
        log->row.outcome = LOG_GOES_ON;
    else if (g_ascii_strcasecmp(text, "end") == 0)
        log->row.outcome = LOG_ENDS;
    else if (g_ascii_strcasecmp(text, "cut") == 0)
        log->row.outcome = LOG_IS_CUT;
    else
        return csv_reader_fail(log->csv, log->outcome, error,
                               "expected end, cut or nothing, not '%.40s'", text);
    return true;
}

static bool next_selected_row(LogReader *log, GError **error)
{
    while (csv_reader_next(log->csv, error)) {
        if (log->selected == NULL || log->agent == CSV_NO_COLUMN ||
            log_agent_is(csv_reader_text(log->csv, log->agent), log->selected))
            return true;
    }
    return false;
}

const LogRow *log_next(LogReader *log, GError **error)
{
    LogRow *row = &log->row;
    if (!next_selected_row(log, error) || !read_agent(log, error) || !read_trajectory(log, error))
        return NULL;
    const Layout *layout = &log->layouts[row->kind];
    log->has_row = true;
    row->time = NAN;
    row->reward = 0;
    bool is_read = read_inputs(log, layout, error) && read_action(log, layout, error) &&
                   (log->time == CSV_NO_COLUMN || read_finite(log, log->time, &row->time, error)) &&
                   (*csv_reader_text(log->csv, log->reward) == '\0' ||
                    read_finite(log, log->reward, &row->reward, error)) &&
                   read_outcome(log, error);
    return is_read ? row : NULL;
}
