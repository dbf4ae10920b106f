#include "base/json.h"

#include <inttypes.h>
#include <math.h>

#include "base/numbers.h"

static cJSON *new_number(double value)
{
    return cJSON_CreateRaw(isfinite(value) ? number_double(value).text : "null");
}

void json_add_number(cJSON *object, const char *key, double value)
{
    cJSON_AddItemToObject(object, key, new_number(value));
}

void json_append_number(cJSON *list, double value)
{
    cJSON_AddItemToArray(list, new_number(value));
}

void json_add_count(cJSON *object, const char *key, uint64_t count)
{
    g_autofree char *digits = g_strdup_printf("%" PRIu64, count);
    cJSON_AddRawToObject(object, key, digits);
}

static cJSON *new_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return cJSON_CreateString(valid);
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, new_text(text));
}

void json_append_text(cJSON *list, const char *text)
{
    cJSON_AddItemToArray(list, new_text(text));
}

cJSON *json_append_object(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}
