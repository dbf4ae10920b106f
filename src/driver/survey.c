#include "driver/survey.h"

#include <string.h>

#include "base/csv.h"
#include "base/files.h"
#include "base/json.h"

enum { JSON_BYTE_LIMIT = 256 << 20 };

typedef struct {
    Arena *arena;
    const char *path;
    GArray *tables;     /* of TableSurvey */
    GHashTable *places; /* from "agent[instance]" to its place in `tables`, plus one */
} Surveyor;

static TableSurvey *find_table(const Surveyor *surveyor, const char *agent, int32_t instance)
{
    g_autofree char *key = g_strdup_printf("%s[%d]", agent, instance);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(surveyor->places, key));
    if (place == 0) {
        TableSurvey table = {.agent = arena_printf(surveyor->arena, "%s", agent),
                             .instance = instance,
                             .actions = ARENA_ARRAY(surveyor->arena, ActionShare, ACTION_LIMIT)};
        place = g_array_append_val(surveyor->tables, table)->len;
        g_hash_table_insert(surveyor->places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
    }
    return &g_array_index(surveyor->tables, TableSurvey, place - 1);
}

static bool count_row(const Surveyor *surveyor, TableSurvey *table, const char *action,
                      double visits, GError **error)
{
    int32_t number = 0;
    while (number < table->action_count && strcmp(table->actions[number].action, action) != 0)
        number++;
    if (number == ACTION_LIMIT || surveyor->tables->len > INSTANCE_LIMIT)
        return error_set(error, ERROR_INPUT, "%s passes the limit of %d actions or of %d tables",
                         surveyor->path, ACTION_LIMIT, INSTANCE_LIMIT);
    if (number == table->action_count)
        table->actions[table->action_count++].action = arena_printf(surveyor->arena, "%s", action);
    table->actions[number].rows++;
    table->rows++;
    table->visits += visits > 0 ? visits : 0;
    return true;
}

static int32_t instance_of(double number)
{
    return number >= 0 && number < INSTANCE_LIMIT ? (int32_t)number : EVERY_INSTANCE;
}

static bool survey_qtable(const Session *session, const Surveyor *surveyor, Survey *survey,
                          GError **error)
{
    g_auto(Tables) tables = {.qtable = qtable_read(surveyor->path, error)};
    if (tables.qtable == NULL)
        return false;
    *survey =
        (Survey){.interfaces = load_table_interfaces(session, tables.qtable, surveyor->path, error),
                 .seed = tables.qtable->seed,
                 .steps = tables.qtable->steps,
                 .episodes = tables.qtable->episodes};
    if (survey->interfaces == NULL ||
        !tables_derive_maxq(session, survey->interfaces, &tables, surveyor->path, error))
        return false;
    for (size_t index = 0; index < tables.maxq->table_count; index++) {
        const MaxQTable *maxq = &tables.maxq->tables[index];
        TableSurvey *table = find_table(surveyor, maxq->interface->name, maxq->instance);
        for (const MaxQRow *row = maxq->rows; row < maxq->rows + maxq->row_count; row++) {
            if ((row == maxq->rows || row->state != row[-1].state) &&
                !count_row(surveyor, table, maxq->interface->actions[row->action].name,
                           (double)row->visits, error))
                return false;
        }
    }
    return true;
}

static bool refuse_json(const Surveyor *surveyor, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     "%s is not a whole Max-Q table: valid JSON, with \"tables\" that each have an "
                     "\"agent\", and \"rows\" that each have an \"action\"",
                     surveyor->path);
}

static bool survey_json_table(const Surveyor *surveyor, const cJSON *object, GError **error)
{
    const char *agent = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, "agent"));
    const cJSON *rows = cJSON_GetObjectItemCaseSensitive(object, "rows");
    if (agent == NULL || !cJSON_IsArray(rows))
        return refuse_json(surveyor, error);
    double instance = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, "instance"));
    TableSurvey *table = find_table(surveyor, agent, instance_of(instance));
    for (const cJSON *row = rows->child; row != NULL; row = row->next) {
        const char *action = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(row, "action"));
        double visits = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(row, "visits"));
        if (action == NULL)
            return refuse_json(surveyor, error);
        if (!count_row(surveyor, table, action, visits, error))
            return false;
    }
    return true;
}

static bool survey_json(const Surveyor *surveyor, GError **error)
{
    size_t length = 0;
    g_autofree char *text = file_read(surveyor->path, JSON_BYTE_LIMIT, &length, error);
    if (text == NULL)
        return false;
    g_autoptr(cJSON) root = cJSON_ParseWithLengthOpts(text, length + 1, NULL, true);
    const cJSON *tables = cJSON_GetObjectItemCaseSensitive(root, "tables");
    if (!cJSON_IsArray(tables))
        return refuse_json(surveyor, error);
    for (const cJSON *table = tables->child; table != NULL; table = table->next) {
        if (!survey_json_table(surveyor, table, error))
            return false;
    }
    return true;
}

static bool read_optional(CsvReader *reader, const char *name, double *value, GError **error)
{
    int column = csv_reader_find(reader, name);
    return *csv_reader_text(reader, column) == '\0' ||
           csv_reader_number(reader, column, value, error);
}

static bool survey_csv(const Surveyor *surveyor, GError **error)
{
    g_autoptr(CsvReader) reader = csv_reader_open(surveyor->path, "action", error);
    if (reader == NULL)
        return false;
    int agent = csv_reader_find(reader, "agent");
    int action = csv_reader_find(reader, "action");
    while (csv_reader_next(reader, error)) {
        double instance = EVERY_INSTANCE;
        double visits = 0;
        if (!read_optional(reader, "instance", &instance, error) ||
            !read_optional(reader, "visits", &visits, error))
            return false;
        TableSurvey *table =
            find_table(surveyor, csv_reader_text(reader, agent), instance_of(instance));
        if (!count_row(surveyor, table, csv_reader_text(reader, action), visits, error))
            return false;
    }
    return *error == NULL;
}

bool survey_read(const Session *session, const char *path, Survey *survey, GError **error)
{
    g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(TableSurvey));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Surveyor surveyor = {session->arena, path, tables, places};
    *survey = (Survey){0};
    FileKind kind = file_kind(path);
    bool is_read = kind == FILE_QTABLE      ? survey_qtable(session, &surveyor, survey, error)
                   : kind == FILE_MAXQ_JSON ? survey_json(&surveyor, error)
                                            : survey_csv(&surveyor, error);
    survey->tables = arena_copy(session->arena, tables->data, tables->len, sizeof(TableSurvey));
    survey->table_count = tables->len;
    return is_read;
}
