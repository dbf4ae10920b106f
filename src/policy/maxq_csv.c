/* Max-Q tables as CSV: a column for each observation and `action`, and optionally `value`,
 * `visits`, `agent` and `instance`. */
#include <math.h>

#include "base/csv.h"
#include "policy/maxq_rows.h"

typedef struct {
    MaxQReader *reader;
    CsvReader *csv;
    const Interface *interface; /* that the columns below were found for */
    int observations[OBSERVATION_LIMIT];
    int action, value, visits, instance;
} Columns;

/* Puts the place before the message of a problem, which it frees. */
static bool fail_at(const Columns *columns, int column, GError *problem, GError **error)
{
    csv_reader_fail(columns->csv, column, error, "%s", problem->message);
    g_error_free(problem);
    return false;
}

/* An observation takes its column even if its name is one of ours. */
static int find_optional(const CsvReader *csv, const Interface *interface, const char *name)
{
    return interface_find_observation(interface, name) < 0 ? csv_reader_find(csv, name)
                                                           : CSV_NO_COLUMN;
}

/* The first observation that has no column, or null. */
static const char *missing_column(const CsvReader *csv, const Interface *interface)
{
    for (int32_t i = 0; i < interface->observation_count; i++) {
        if (csv_reader_find(csv, interface->observations[i].name) == CSV_NO_COLUMN)
            return interface->observations[i].name;
    }
    return NULL;
}

static bool find_columns(Columns *columns, const Interface *interface, GError **error)
{
    const char *missing = missing_column(columns->csv, interface);
    if (missing != NULL)
        return error_set(error, ERROR_INPUT, "%s has no column for '%s', which '%s' observes",
                         columns->reader->path, missing, interface->name);
    columns->interface = interface;
    for (int32_t i = 0; i < interface->observation_count; i++)
        columns->observations[i] = csv_reader_find(columns->csv, interface->observations[i].name);
    columns->action = csv_reader_find(columns->csv, "action");
    columns->value = find_optional(columns->csv, interface, "value");
    columns->visits = find_optional(columns->csv, interface, "visits");
    columns->instance = find_optional(columns->csv, interface, "instance");
    return true;
}

/* Without an `agent` column, the table is for the agent whose observations it has. */
static bool infer_agent(Columns *columns, GError **error)
{
    const MaxQReader *reader = columns->reader;
    const Interface *found = NULL;
    bool is_ambiguous = false;
    for (size_t i = 0; i < reader->interface_count; i++) {
        const Interface *interface = reader->interfaces[i];
        if (interface->action_count == 0 || missing_column(columns->csv, interface) != NULL)
            continue;
        if (found == NULL || interface->observation_count > found->observation_count) {
            found = interface;
            is_ambiguous = false;
        } else if (interface->observation_count == found->observation_count) {
            is_ambiguous = true;
        }
    }
    if (is_ambiguous || reader->interface_count == 0)
        return error_set(error, ERROR_INPUT,
                         "%s needs an 'agent' column to say which agent it is for", reader->path);
    return find_columns(columns, found != NULL ? found : reader->interfaces[0], error);
}

static bool read_optional(const Columns *columns, int column, double *number, GError **error)
{
    *number = NAN;
    return csv_reader_text(columns->csv, column)[0] == '\0' ||
           csv_reader_number(columns->csv, column, number, error);
}

static bool read_input(const Columns *columns, int32_t number, BtqValue *input, GError **error)
{
    const Observation *observation = &columns->interface->observations[number];
    int column = columns->observations[number];
    const char *text = csv_reader_text(columns->csv, column);
    if (observation->type == TYPE_BOOL) {
        bool truth = false;
        bool is_read = csv_reader_boolean(columns->csv, column, &truth, error);
        input->integer = truth;
        return is_read;
    }
    int32_t bucket = maxq_find_bucket(observation, text);
    if (bucket >= 0) {
        *input = observation_sample(observation, bucket);
        return true;
    }
    GError *problem = NULL;
    double value = 0;
    if (g_ascii_isalpha(text[0]) && observation_bucket_name(observation, 0) != NULL)
        maxq_refuse_bucket(observation, text, &problem);
    else if (!csv_reader_number(columns->csv, column, &value, error))
        return false;
    else if (maxq_input_from_number(observation, value, input, &problem))
        return true;
    return fail_at(columns, column, problem, error);
}

static bool read_row(const Columns *columns, GError **error)
{
    BtqValue inputs[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < columns->interface->observation_count; i++) {
        if (!read_input(columns, i, &inputs[i], error))
            return false;
    }
    double value = 0;
    double visits = 0;
    double instance = 0;
    if (!read_optional(columns, columns->value, &value, error) ||
        !read_optional(columns, columns->visits, &visits, error) ||
        !read_optional(columns, columns->instance, &instance, error))
        return false;
    GError *problem = NULL;
    GatheredRows *table =
        maxq_reader_table(columns->reader, columns->interface, instance, &problem);
    if (table == NULL)
        return fail_at(columns, columns->instance, problem, error);
    return maxq_add_row(table, inputs, csv_reader_text(columns->csv, columns->action), value,
                        visits, &problem) ||
           fail_at(columns, CSV_NO_COLUMN, problem, error);
}

static bool follow_agent(Columns *columns, int column, GError **error)
{
    GError *problem = NULL;
    const Interface *interface =
        maxq_reader_agent(columns->reader, csv_reader_text(columns->csv, column), &problem);
    if (interface == NULL)
        return fail_at(columns, column, problem, error);
    return interface == columns->interface || find_columns(columns, interface, error);
}

bool maxq_read_csv(MaxQReader *reader, GError **error)
{
    g_autoptr(CsvReader) csv = csv_reader_open(reader->path, "action", error);
    if (csv == NULL)
        return false;
    Columns columns = {.reader = reader, .csv = csv};
    int agent = csv_reader_find(csv, "agent");
    for (size_t i = 0; i < reader->interface_count && agent != CSV_NO_COLUMN; i++)
        agent = find_optional(csv, reader->interfaces[i], "agent");
    if (agent == CSV_NO_COLUMN && !infer_agent(&columns, error))
        return false;
    GError *problem = NULL;
    while (csv_reader_next(csv, &problem)) {
        if (agent != CSV_NO_COLUMN && !follow_agent(&columns, agent, error))
            return false;
        if (!read_row(&columns, error))
            return false;
    }
    if (problem != NULL)
        g_propagate_error(error, problem);
    return problem == NULL;
}
