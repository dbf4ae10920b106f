/* Max-Q tables made from Q-tables, and written as JSON. cJSON prints one row at a time, since a
 * whole document of a million rows would take it half a gigabyte. */
#include "policy/maxq.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>

#include "base/files.h"
#include "base/numbers.h"
#include "policy/qtable.h"

static MaxQTable table_from_stored(Arena *arena, const BtqStoredTable *stored,
                                   const Interface *interface)
{
    MaxQRow *rows = ARENA_ARRAY(arena, MaxQRow, stored->row_count);
    size_t count = 0;
    for (size_t row = 0; row < stored->row_count; row++) {
        const float *values = stored->values + row * (size_t)stored->action_count;
        const uint32_t *visits = stored->visits + row * (size_t)stored->action_count;
        int32_t best = btq_best_action(values, visits, stored->action_count);
        if (best < 0)
            continue;
        rows[count] = (MaxQRow){stored->states[row], best, values[best], 0};
        for (int32_t action = 0; action < stored->action_count; action++)
            rows[count].visits += visits[action];
        count++;
    }
    return (MaxQTable){interface, stored->instance, rows, count};
}

const MaxQFile *maxq_from_qtable(Arena *arena, const BtqTableFile *file,
                                 const Interface *const *interfaces, size_t interface_count,
                                 const char *path, GError **error)
{
    MaxQTable *tables = ARENA_ARRAY(arena, MaxQTable, file->table_count);
    for (size_t i = 0; i < file->table_count; i++) {
        const BtqStoredTable *stored = &file->tables[i];
        size_t agent = 0;
        while (agent < interface_count && strcmp(interfaces[agent]->name, stored->agent) != 0)
            agent++;
        if (agent == interface_count) {
            error_set(error, ERROR_INPUT,
                      "%s was trained for another spec: this one has no agent '%s'", path,
                      stored->agent);
            return NULL;
        }
        if (!qtable_check_interface(stored, interfaces[agent], path, error))
            return NULL;
        if (stored->instance >= interfaces[agent]->instance_count) {
            error_set(error, ERROR_INPUT,
                      "%s was trained for another spec: this one has no %s[%" PRId32 "]", path,
                      stored->agent, stored->instance);
            return NULL;
        }
        tables[i] = table_from_stored(arena, stored, interfaces[agent]);
    }
    MaxQFile *result = ARENA_NEW(arena, MaxQFile);
    *result = (MaxQFile){.tables = tables, .table_count = file->table_count};
    return result;
}

const MaxQTable *maxq_find(const MaxQFile *file, const char *agent, int32_t instance)
{
    const MaxQTable *shared = NULL;
    for (size_t i = 0; i < file->table_count; i++) {
        const MaxQTable *table = &file->tables[i];
        if (strcmp(table->interface->name, agent) != 0)
            continue;
        if (table->instance == instance)
            return table;
        if (table->instance == EVERY_INSTANCE)
            shared = table;
    }
    return shared;
}

uint16_t *maxq_choices(Arena *arena, const MaxQTable *table)
{
    uint16_t *choices = ARENA_ARRAY(arena, uint16_t, (size_t)table->interface->state_count);
    for (size_t row = table->row_count; row-- > 0;)
        choices[table->rows[row].state] = (uint16_t)(table->rows[row].action + 1);
    return choices;
}

/* cJSON's own numbers lose bits. */
static cJSON *json_float(float value)
{
    return isfinite(value) ? cJSON_CreateRaw(number_float(value).text) : cJSON_CreateNull();
}

static cJSON *json_integer(int64_t value)
{
    char text[24];
    g_snprintf(text, sizeof text, "%" PRId64, value);
    return cJSON_CreateRaw(text);
}

/* A bucket with no name is written as a value inside it. */
static cJSON *json_bucket(const Observation *observation, int32_t bucket)
{
    const char *name = observation_bucket_name(observation, bucket);
    if (name != NULL)
        return cJSON_CreateStringReference(name);
    BtqValue sample = observation_sample(observation, bucket);
    if (observation->type == TYPE_BOOL)
        return cJSON_CreateBool(sample.integer != 0);
    return observation->type == TYPE_FLOAT ? json_float(sample.real) : json_integer(sample.integer);
}

static cJSON *json_row(const Interface *interface, const MaxQRow *row)
{
    cJSON *state = cJSON_CreateObject();
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        int32_t bucket = interface_state_bucket(interface, row->state, i);
        cJSON_AddItemToObjectCS(state, observation->name, json_bucket(observation, bucket));
    }
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObjectCS(object, "state", state);
    cJSON_AddItemToObjectCS(object, "action",
                            cJSON_CreateStringReference(interface->actions[row->action].name));
    cJSON_AddItemToObjectCS(object, "value", json_float(row->value));
    cJSON_AddItemToObjectCS(object, "visits", json_integer((int64_t)row->visits));
    return object;
}

/* The edges that btqc chose, without which the bucket names would mean nothing; or null. */
static cJSON *json_edges(const Interface *interface)
{
    cJSON *object = NULL;
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        if (!observation->has_chosen_edges)
            continue;
        object = object != NULL ? object : cJSON_CreateObject();
        cJSON *list = cJSON_AddArrayToObject(object, observation->name);
        for (int64_t edge = 0; edge + 1 < observation->bucket_count; edge++) {
            double value = observation->edges[edge];
            cJSON_AddItemToArray(list, observation->type == TYPE_FLOAT
                                           ? json_float((float)value)
                                           : json_integer((int64_t)value));
        }
    }
    return object;
}

/* Frees the item. */
static void append_json(GString *out, const char *before, cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    g_string_append(out, before);
    g_string_append(out, text);
    cJSON_free(text);
    cJSON_Delete(item);
}

static void append_table(GString *out, const MaxQTable *table)
{
    append_json(out, "{\"agent\": ", cJSON_CreateStringReference(table->interface->name));
    if (table->instance != EVERY_INSTANCE)
        append_json(out, ", \"instance\": ", json_integer(table->instance));
    cJSON *edges = json_edges(table->interface);
    if (edges != NULL)
        append_json(out, ", \"edges\": ", edges);
    g_string_append(out, ", \"rows\": [");
    for (size_t row = 0; row < table->row_count; row++)
        append_json(out, row == 0 ? "\n  " : ",\n  ",
                    json_row(table->interface, &table->rows[row]));
    g_string_append(out, "]}");
}

bool maxq_write(const MaxQFile *file, const char *path, GError **error)
{
    g_autoptr(GString) out =
        g_string_new("{\"format\": \"btqc-maxq\", \"version\": 1, \"tables\": [");
    for (size_t i = 0; i < file->table_count; i++) {
        g_string_append(out, i == 0 ? "" : ",\n");
        append_table(out, &file->tables[i]);
    }
    g_string_append(out, "]}\n");
    return file_write(path, out->str, out->len, error);
}
