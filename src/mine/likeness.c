/* Names are matched as in a log. */
#include "mine/likeness.h"

#include "policy/log.h"

static bool read_action(const CsvReader *csv, int column, const Interface *interface,
                        size_t *action, GError **error)
{
    const char *text = csv_reader_text(csv, column);
    int32_t found = log_find_action(interface, text);
    *action = (size_t)found;
    return found >= 0 ||
           csv_reader_fail(csv, column, error, "'%s' has no action '%.40s'", interface->name, text);
}

static bool read_pair(CsvReader *csv, const Interface *interface, float *likeness, GError **error)
{
    size_t count = (size_t)interface->action_count;
    size_t action = 0;
    size_t other = 0;
    double value = 0;
    int column = csv_reader_find(csv, "similarity");
    if (!read_action(csv, csv_reader_find(csv, "action"), interface, &action, error) ||
        !read_action(csv, csv_reader_find(csv, "other"), interface, &other, error) ||
        !csv_reader_number(csv, column, &value, error))
        return false;
    if (!(value >= 0 && value <= 1))
        return csv_reader_fail(csv, column, error, "a similarity is from 0 to 1");
    if (action != other)
        likeness[action * count + other] = likeness[other * count + action] = (float)value;
    return true;
}

const float *likeness_read(Arena *arena, const char *path, const Interface *interface,
                           GError **error)
{
    g_autoptr(CsvReader) csv = csv_reader_open(path, "action", error);
    if (csv == NULL)
        return NULL;
    if (csv_reader_find(csv, "other") == CSV_NO_COLUMN ||
        csv_reader_find(csv, "similarity") == CSV_NO_COLUMN) {
        csv_reader_fail(csv, CSV_NO_COLUMN, error,
                        "the header needs the columns 'action', 'other' and 'similarity'");
        return NULL;
    }
    size_t count = (size_t)interface->action_count;
    float *likeness = ARENA_ARRAY(arena, float, count *count);
    for (size_t action = 0; action < count; action++)
        likeness[action * count + action] = 1;
    while (csv_reader_next(csv, error) && read_pair(csv, interface, likeness, error))
        continue;
    return *error == NULL ? likeness : NULL;
}
