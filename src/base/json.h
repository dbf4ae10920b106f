/* What cJSON lacks: automatic clean-up, numbers with all their digits, and text that is sure to be
 * UTF-8. */
#ifndef BTQC_BASE_JSON_H
#define BTQC_BASE_JSON_H

#include <cJSON.h>
#include <glib.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* A value that is not finite becomes null. */
void json_add_number(cJSON *object, const char *key, double value);
void json_add_count(cJSON *object, const char *key, uint64_t count);
void json_add_text(cJSON *object, const char *key, const char *text);

/* These append to a list. */
void json_append_number(cJSON *list, double value);
void json_append_text(cJSON *list, const char *text);
cJSON *json_append_object(cJSON *list);

#endif
