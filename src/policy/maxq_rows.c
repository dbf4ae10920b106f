/* Checks the rows of a Max-Q file against the spec, and turns them into tables. */
#include "policy/maxq_rows.h"

#include <math.h>

#include "base/files.h"
#include "base/numbers.h"
#include "base/suggest.h"
#include "policy/edges.h"

/* The most edges that an open observation gets from a table's raw values. */
enum { DATA_EDGE_LIMIT = 255, LISTED_BUCKET_LIMIT = 12 };
static const size_t FILE_BYTE_LIMIT = (size_t)1 << 31;

static bool refuse_name(const char *message, const Suggestion *suggestion, GError **error)
{
    if (suggestion->best == NULL)
        return error_set(error, ERROR_INPUT, "%s '%s'", message, suggestion->written);
    return error_set(error, ERROR_INPUT, "%s '%s'; did you mean '%s'?", message,
                     suggestion->written, suggestion->best);
}

const Interface *maxq_reader_agent(const MaxQReader *reader, const char *name, GError **error)
{
    Suggestion suggestion = {.written = name};
    for (size_t i = 0; i < reader->interface_count; i++) {
        if (strcmp(reader->interfaces[i]->name, name) == 0)
            return reader->interfaces[i];
        suggestion_offer(&suggestion, reader->interfaces[i]->name);
    }
    if (suggestion.best != NULL && g_ascii_strcasecmp(suggestion.best, name) == 0)
        return maxq_reader_agent(reader, suggestion.best, error);
    refuse_name("the spec has no agent", &suggestion, error);
    return NULL;
}

GatheredRows *maxq_reader_table(MaxQReader *reader, const Interface *interface, double instance,
                                GError **error)
{
    if (!isnan(instance) &&
        (instance < 0 || instance >= interface->instance_count || instance != floor(instance))) {
        error_set(error, ERROR_INPUT, "the instance of '%s' must be a whole number from 0 to %d",
                  interface->name, interface->instance_count - 1);
        return NULL;
    }
    int32_t number = isnan(instance) ? EVERY_INSTANCE : (int32_t)instance;
    for (guint i = 0; i < reader->tables->len; i++) {
        GatheredRows *table = reader->tables->pdata[i];
        if (table->instance == number && strcmp(table->interface->name, interface->name) == 0)
            return table;
    }
    GatheredRows *table = g_new(GatheredRows, 1);
    *table = (GatheredRows){interface, number, g_array_new(false, false, sizeof(BtqValue)),
                            g_array_new(false, false, sizeof(MaxQRow))};
    g_ptr_array_add(reader->tables, table);
    return table;
}

static void gathered_rows_free(void *pointer)
{
    GatheredRows *table = pointer;
    g_array_unref(table->inputs);
    g_array_unref(table->rows);
    g_free(table);
}

int32_t maxq_find_bucket(const Observation *observation, const char *name)
{
    int32_t found = -1;
    if (observation_bucket_name(observation, 0) == NULL)
        return found;
    for (int32_t bucket = 0; bucket < observation->bucket_count; bucket++) {
        const char *candidate = observation_bucket_name(observation, bucket);
        if (strcmp(candidate, name) == 0)
            return bucket;
        if (found < 0 && g_ascii_strcasecmp(candidate, name) == 0)
            found = bucket;
    }
    return found;
}

bool maxq_refuse_bucket(const Observation *observation, const char *name, GError **error)
{
    if (observation_bucket_name(observation, 0) == NULL)
        return error_set(error, ERROR_INPUT, "'%s' must be %s, not '%s'", observation->name,
                         observation->type == TYPE_BOOL ? "true or false" : "a number", name);
    g_autoptr(GString) names = g_string_new(NULL);
    for (int32_t bucket = 0; bucket < MIN(observation->bucket_count, LISTED_BUCKET_LIMIT); bucket++)
        g_string_append_printf(names, "%s%s", bucket == 0 ? "" : ", ",
                               observation_bucket_name(observation, bucket));
    return error_set(error, ERROR_INPUT, "'%s' has no bucket '%s'; its buckets are %s%s",
                     observation->name, name, names->str,
                     observation->bucket_count > LISTED_BUCKET_LIMIT ? " and more" : "");
}

bool maxq_input_from_number(const Observation *observation, double number, BtqValue *input,
                            GError **error)
{
    if (observation->type == TYPE_FLOAT) {
        input->real = (float)number;
        return !isnan(number) ||
               error_set(error, ERROR_INPUT, "'%s' is not a number", observation->name);
    }
    if (number != floor(number) || number < observation->low || number > observation->high)
        return error_set(error, ERROR_INPUT, "'%s' is %s, but must be a whole number in %d..%d",
                         observation->name, number_double(number).text, observation->low,
                         observation->high);
    input->integer = (int32_t)number;
    return true;
}

static int32_t find_action(const Interface *interface, const char *name, GError **error)
{
    int32_t exact = interface_find_action(interface, name);
    if (exact >= 0)
        return exact;
    Suggestion suggestion = {.written = name};
    for (int32_t action = 0; action < interface->action_count; action++) {
        if (g_ascii_strcasecmp(interface->actions[action].name, name) == 0)
            return action;
        suggestion_offer(&suggestion, interface->actions[action].name);
    }
    g_autofree char *message = g_strdup_printf("'%s' has no action", interface->name);
    refuse_name(message, &suggestion, error);
    return NO_ACTION;
}

bool maxq_add_row(GatheredRows *table, const BtqValue *inputs, const char *action, double value,
                  double visits, GError **error)
{
    const Interface *interface = table->interface;
    MaxQRow row = {.action = find_action(interface, action, error), .value = (float)value};
    if (row.action == NO_ACTION)
        return false;
    if (visits < 0 || visits > 0x1p53)
        return error_set(error, ERROR_INPUT, "'visits' must be a count, not %s",
                         number_double(visits).text);
    /* A table that lists every state says nothing by those that cannot or did not occur. */
    if (visits == 0 || !interface_is_valid(interface, inputs))
        return true;
    if (!interface_is_available(interface, inputs, row.action))
        return error_set(error, ERROR_INPUT, "the 'requires' of '%s' rules it out in this state",
                         interface->actions[row.action].name);
    row.visits = isnan(visits) ? 1 : (uint64_t)ceil(visits);
    g_array_append_vals(table->inputs, inputs, (guint)interface->observation_count);
    g_array_append_val(table->rows, row);
    return true;
}

/* Gives edges to the open observations, from the raw values of all the agent's tables. */
static const Interface *close_interface(const MaxQReader *reader, const Interface *interface)
{
    int32_t width = interface->observation_count;
    int32_t open_count = 0;
    for (int32_t i = 0; i < width; i++)
        open_count += observation_is_open(&interface->observations[i]);
    for (int32_t i = 0; i < width; i++) {
        if (!observation_is_open(&interface->observations[i]))
            continue;
        const Observation *observation = &interface->observations[i];
        g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
        for (guint t = 0; t < reader->tables->len; t++) {
            const GatheredRows *table = reader->tables->pdata[t];
            if (strcmp(table->interface->name, interface->name) != 0)
                continue;
            for (size_t at = (size_t)i; at < table->inputs->len; at += (size_t)width) {
                double value =
                    observation_number(observation, g_array_index(table->inputs, BtqValue, at));
                g_array_append_val(values, value);
            }
        }
        g_autoptr(GArray) edges = g_array_new(false, false, sizeof(double));
        edges_from_values(
            observation, values,
            edges_affordable(interface, open_count--, TABLE_VALUE_LIMIT, DATA_EDGE_LIMIT), edges);
        interface = interface_with_edge_array(reader->arena, interface, i, edges);
    }
    return interface;
}

static int compare_rows(const void *first, const void *second)
{
    const MaxQRow *left = first;
    const MaxQRow *right = second;
    if (left->state != right->state)
        return left->state < right->state ? -1 : 1;
    return left->action - right->action;
}

/* Above zero if `row` has the better claim to its state: by votes, then value, then visits. */
static int compare_claims(const MaxQRow *row, size_t votes, const MaxQRow *rival,
                          size_t rival_votes)
{
    if (votes != rival_votes)
        return votes > rival_votes ? 1 : -1;
    if (isnan(row->value) || isnan(rival->value))
        return (row->visits > rival->visits) - (row->visits < rival->visits);
    if (btq_values_tie(row->value, rival->value))
        return 0;
    return row->value > rival->value ? 1 : -1;
}

/* Leaves each state of the sorted rows its best actions only, and gives the new count. */
static size_t merge_rows(MaxQRow *rows, size_t count, size_t *conflict_count)
{
    size_t kept = 0;
    for (size_t next = 0; next < count;) {
        StateIndex state = rows[next].state;
        size_t first = kept;
        size_t most_votes = 0;
        size_t claims = 0;
        for (; next < count && rows[next].state == state; claims++) {
            MaxQRow row = rows[next++];
            size_t votes = 1;
            for (; next < count && compare_rows(&rows[next], &row) == 0; next++, votes++) {
                row.visits += rows[next].visits;
                row.value = fmaxf(row.value, rows[next].value);
            }
            int order = kept == first ? 1 : compare_claims(&row, votes, &rows[first], most_votes);
            if (order > 0) {
                kept = first;
                most_votes = votes;
            }
            if (order >= 0)
                rows[kept++] = row;
        }
        *conflict_count += claims > kept - first;
    }
    return kept;
}

static bool finish_table(const MaxQReader *reader, GatheredRows *gathered, MaxQTable *table,
                         size_t *conflict_count, GError **error)
{
    const Interface *interface = close_interface(reader, gathered->interface);
    if (!interface->has_states)
        return error_set(error, ERROR_INPUT,
                         "%s: '%s' has too many states for a table (the limit is 2^28 values); "
                         "give its observations fewer buckets",
                         reader->path, interface->name);
    if (gathered->rows->len == 0)
        return error_set(error, ERROR_INPUT, "%s: the table of '%s' has no state that was met",
                         reader->path, interface->name);
    const BtqValue *inputs = (const BtqValue *)(const void *)gathered->inputs->data;
    for (size_t row = 0; row < gathered->rows->len && inputs != NULL; row++)
        g_array_index(gathered->rows, MaxQRow, row).state =
            interface_state(interface, inputs + row * (size_t)interface->observation_count);
    g_array_sort(gathered->rows, compare_rows);
    MaxQRow *rows =
        arena_copy(reader->arena, gathered->rows->data, gathered->rows->len, sizeof(MaxQRow));
    *table = (MaxQTable){interface, gathered->instance, rows,
                         merge_rows(rows, gathered->rows->len, conflict_count)};
    return true;
}

static bool read_rows(MaxQReader *reader, GError **error)
{
    size_t length = 0;
    g_autofree char *bytes = file_read(reader->path, FILE_BYTE_LIMIT, &length, error);
    if (bytes == NULL)
        return false;
    const char *text = g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? bytes + 3 : bytes;
    char first = text[strspn(text, " \t\r\n")];
    if (first == '{' || file_has_extension(reader->path, ".json"))
        return maxq_read_json(reader, text, length - (size_t)(text - bytes), error);
    g_clear_pointer(&bytes, g_free);
    return maxq_read_csv(reader, error);
}

const MaxQFile *maxq_read(Arena *arena, const char *path, const Interface *const *interfaces,
                          size_t interface_count, GError **error)
{
    g_autoptr(GPtrArray) gathered = g_ptr_array_new_with_free_func(gathered_rows_free);
    MaxQReader reader = {arena, path, interfaces, interface_count, gathered};
    if (!read_rows(&reader, error))
        return NULL;
    if (gathered->len == 0) {
        error_set(error, ERROR_INPUT, "%s has no rows", path);
        return NULL;
    }
    MaxQFile *file = ARENA_NEW(arena, MaxQFile);
    MaxQTable *tables = ARENA_ARRAY(arena, MaxQTable, gathered->len);
    for (guint i = 0; i < gathered->len; i++) {
        if (!finish_table(&reader, gathered->pdata[i], &tables[i], &file->conflict_count, error))
            return NULL;
    }
    file->tables = tables;
    file->table_count = gathered->len;
    return file;
}
