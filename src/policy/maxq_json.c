/* Max-Q tables as JSON. As one cJSON document a million rows would take gigabytes, so the lists of
 * rows are cut out of the text first. cJSON reads the outline that is left, and then each row. */
#include <math.h>

#include "base/json.h"
#include "policy/edges.h"
#include "policy/maxq_rows.h"

/* How many brackets are open inside a list of rows: the file, `tables`, a table and the list. */
enum { ROWS_DEPTH = 4 };

static const char SPACES[] = " \t\r\n";

typedef struct {
    MaxQReader *reader;
    const char *text;
    const char *end;
} Document;

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

static const char *string_end(const char *quote, const char *end)
{
    const char *at = quote + 1;
    while (at < end && *at != '"')
        at += *at == '\\' ? 2 : 1;
    return MIN(at + 1, end);
}

/* The text with its line ends, but with each list of rows reduced to `[OFFSET]`. */
static GString *outline_of(const Document *document)
{
    GString *outline = g_string_new(NULL);
    int64_t depth = 0;
    bool is_cutting = false;
    for (const char *at = document->text; at < document->end;) {
        const char *next = *at == '"' ? string_end(at, document->end) : at + 1;
        if (*at == ']' || *at == '}')
            is_cutting = --depth >= ROWS_DEPTH && is_cutting;
        if (!is_cutting || *at == '\n')
            g_string_append_len(outline, at, next - at);
        if ((*at == '[' || *at == '{') && ++depth == ROWS_DEPTH && *at == '[') {
            is_cutting = true;
            g_string_append_printf(outline, "%td", next - document->text);
        }
        at = next;
    }
    return outline;
}

static bool read_input(const Observation *observation, const cJSON *item, BtqValue *input,
                       GError **error)
{
    if (item == NULL)
        return error_set(error, ERROR_INPUT, "the state lacks '%s'", observation->name);
    if (cJSON_IsNumber(item))
        return maxq_input_from_number(observation, item->valuedouble, input, error);
    if (cJSON_IsBool(item) && observation->type == TYPE_BOOL) {
        input->integer = cJSON_IsTrue(item) != 0;
        return true;
    }
    if (!cJSON_IsString(item))
        return error_set(error, ERROR_INPUT, "'%s' must be a bucket's name or a value of its type",
                         observation->name);
    const char *text = item->valuestring;
    int32_t bucket = maxq_find_bucket(observation, text);
    if (observation->type == TYPE_BOOL)
        bucket = g_ascii_strcasecmp(text, "true") == 0    ? 1
                 : g_ascii_strcasecmp(text, "false") == 0 ? 0
                                                          : -1;
    if (bucket < 0)
        return maxq_refuse_bucket(observation, text, error);
    *input = observation_sample(observation, bucket);
    return true;
}

static bool read_optional(const cJSON *object, const char *key, double *number, GError **error)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    *number = cJSON_IsNumber(item) ? item->valuedouble : NAN;
    return item == NULL || cJSON_IsNull(item) || cJSON_IsNumber(item) ||
           error_set(error, ERROR_INPUT, "\"%s\" must be a number", key);
}

static bool read_row(GatheredRows *table, const cJSON *row, GError **error)
{
    const Interface *interface = table->interface;
    const cJSON *state = cJSON_GetObjectItemCaseSensitive(row, "state");
    const char *action = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(row, "action"));
    if (!cJSON_IsObject(state) || action == NULL)
        return error_set(error, ERROR_INPUT,
                         "a row needs a \"state\" object and the name of an \"action\"");
    const cJSON *items[OBSERVATION_LIMIT] = {0};
    int32_t expected = 0;
    for (const cJSON *item = state->child; item != NULL; item = item->next, expected++) {
        bool is_in_order = expected < interface->observation_count &&
                           strcmp(interface->observations[expected].name, item->string) == 0;
        int32_t number =
            is_in_order ? expected : interface_find_observation(interface, item->string);
        if (number < 0)
            return error_set(error, ERROR_INPUT, "'%s' has no observation '%s'", interface->name,
                             item->string);
        items[number] = item;
    }
    BtqValue inputs[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < interface->observation_count; i++) {
        if (!read_input(&interface->observations[i], items[i], &inputs[i], error))
            return false;
    }
    double value = 0;
    double visits = 0;
    return read_optional(row, "value", &value, error) &&
           read_optional(row, "visits", &visits, error) &&
           maxq_add_row(table, inputs, action, value, visits, error);
}

/* `at` is just inside the list's bracket. */
static bool read_rows(const Document *document, GatheredRows *table, const char *at, GError **error)
{
    at += strspn(at, SPACES);
    for (size_t number = 1; *at != ']' || number > 1; number++) {
        const char *after = at;
        g_autoptr(cJSON) row =
            cJSON_ParseWithLengthOpts(at, (size_t)(document->end - at), &after, false);
        after += row != NULL ? strspn(after, SPACES) : 0;
        if (row == NULL || (*after != ',' && *after != ']'))
            return error_set(error, ERROR_INPUT, "%s:%zu: this is not valid JSON",
                             document->reader->path, line_of(document->text, after));
        if (!read_row(table, row, error)) {
            g_prefix_error(error, "%s:%zu: row %zu: ", document->reader->path,
                           line_of(document->text, at), number);
            return false;
        }
        if (*after == ']')
            break;
        at = after + 1 + strspn(after + 1, SPACES);
    }
    return true;
}

static const Interface *adopt_edges(Arena *arena, const Interface *interface, const cJSON *lists,
                                    GError **error)
{
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        const cJSON *list = cJSON_GetObjectItemCaseSensitive(lists, observation->name);
        if (!observation_is_open(observation) || !cJSON_IsArray(list))
            continue;
        g_autoptr(GArray) edges = g_array_new(false, false, sizeof(double));
        for (const cJSON *item = list->child; item != NULL; item = item->next) {
            BtqValue raw = {0};
            if (!maxq_input_from_number(observation, cJSON_GetNumberValue(item), &raw, error))
                return NULL;
            double edge = observation_number(observation, raw);
            double floor = edges->len > 0 ? g_array_index(edges, double, edges->len - 1)
                           : observation->type == TYPE_FLOAT ? -(double)G_MAXFLOAT
                                                             : observation->low;
            if (!isfinite(edge) || edge <= floor) {
                error_set(error, ERROR_INPUT, "the edges of '%s' must rise within its range",
                          observation->name);
                return NULL;
            }
            g_array_append_val(edges, edge);
        }
        interface = interface_with_edge_array(arena, interface, i, edges);
    }
    return interface;
}

static GatheredRows *open_table(MaxQReader *reader, const cJSON *object, GError **error)
{
    const char *agent = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, "agent"));
    if (agent == NULL || !cJSON_IsArray(cJSON_GetObjectItemCaseSensitive(object, "rows"))) {
        error_set(error, ERROR_INPUT, "it needs the name of an \"agent\" and a list of \"rows\"");
        return NULL;
    }
    const Interface *interface = maxq_reader_agent(reader, agent, error);
    if (interface != NULL)
        interface = adopt_edges(reader->arena, interface,
                                cJSON_GetObjectItemCaseSensitive(object, "edges"), error);
    double instance = 0;
    if (interface == NULL || !read_optional(object, "instance", &instance, error))
        return NULL;
    return maxq_reader_table(reader, interface, instance, error);
}

static const cJSON *find_tables(const cJSON *root, const char *path, GError **error)
{
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(root, "format"));
    const cJSON *tables = cJSON_GetObjectItemCaseSensitive(root, "tables");
    if (g_strcmp0(format, "btqc-maxq") != 0 || !cJSON_IsArray(tables)) {
        error_set(error, ERROR_INPUT,
                  "%s is not a Max-Q table: it needs \"format\": \"btqc-maxq\" and a list of "
                  "\"tables\"",
                  path);
        return NULL;
    }
    if (cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "version")) > 1) {
        error_set(error, ERROR_INPUT, "%s is from a newer btqc; this one reads version 1", path);
        return NULL;
    }
    return tables;
}

bool maxq_read_json(MaxQReader *reader, const char *text, size_t length, GError **error)
{
    Document document = {reader, text, text + length};
    g_autoptr(GString) outline = outline_of(&document);
    const char *stop = outline->str;
    g_autoptr(cJSON) root = cJSON_ParseWithLengthOpts(outline->str, outline->len + 1, &stop, true);
    if (root == NULL)
        return error_set(error, ERROR_INPUT, "%s:%zu: this is not valid JSON", reader->path,
                         line_of(outline->str, stop));
    const cJSON *tables = find_tables(root, reader->path, error);
    if (tables == NULL)
        return false;
    size_t number = 1;
    for (const cJSON *object = tables->child; object != NULL; object = object->next, number++) {
        GatheredRows *table = open_table(reader, object, error);
        if (table == NULL) {
            g_prefix_error(error, "%s: table %zu: ", reader->path, number);
            return false;
        }
        const cJSON *offset = cJSON_GetObjectItemCaseSensitive(object, "rows")->child;
        if (!read_rows(&document, table, text + (size_t)offset->valuedouble, error))
            return false;
    }
    return true;
}
