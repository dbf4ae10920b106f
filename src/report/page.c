/* Puts the page together: the template, its style and scripts, and the data. */
#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "report/outline.h"
#include "report/page_parts.h"

/* The template first, then the style sheet, then the scripts in the order in which they run. */
extern const EmbeddedFile embedded_page[];

static void add_figures(cJSON *list, const Page *page)
{
    for (size_t index = 0; index < page->figure_count; index++) {
        const PageFigure *figure = &page->figures[index];
        cJSON *json = json_append_object(list);
        json_add_text(json, "name", figure->name);
        json_add_number(json, "value", figure->value);
        json_add_number(json, "margin", figure->margin);
        json_add_text(json, "detail", figure->detail != NULL ? figure->detail : "");
    }
}

static void add_options(cJSON *list, const Page *page)
{
    for (size_t index = 0; index < page->option_count; index++) {
        const PageOption *option = &page->options[index];
        cJSON *json = json_append_object(list);
        json_add_count(json, "size", option->size);
        json_add_number(json, "value", option->value);
        json_add_number(json, "margin", option->margin);
        cJSON_AddBoolToObject(json, "chosen", option->is_chosen);
        g_autoptr(GString) source = g_string_new(NULL);
        if (option->trees != NULL)
            print_tree_sources(source, option->trees);
        json_add_text(json, "source", g_strchomp(source->str));
    }
}

static void add_curve(cJSON *json, const PageCurve *curve)
{
    json_add_text(json, "title", curve->title);
    json_add_text(json, "xName", curve->x_name);
    json_add_text(json, "yName", curve->y_name);
    cJSON_AddBoolToObject(json, "isRate", curve->is_rate);
    cJSON *points = cJSON_AddArrayToObject(json, "points");
    for (size_t index = 0; index < curve->point_count; index++) {
        cJSON *point = json_append_object(points);
        json_add_number(point, "x", curve->points[index].x);
        json_add_number(point, "y", curve->points[index].y);
    }
}

void json_add_earners(cJSON *object, const char *key, const Earner *earners, size_t count)
{
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (size_t index = 0; index < count; index++) {
        cJSON *item = json_append_object(list);
        json_add_text(item, "name", earners[index].name);
        if (earners[index].line > 0)
            json_add_count(item, "line", earners[index].line);
        json_add_number(item, "amount", earners[index].amount);
        json_add_number(item, "times", earners[index].times);
    }
}

static cJSON *page_data(Arena *arena, const Page *page)
{
    cJSON *data = cJSON_CreateObject();
    json_add_text(data, "title", page->title);
    json_add_text(data, "subtitle", page->subtitle != NULL ? page->subtitle : "");
    json_add_text(data, "objective", page->objective_name != NULL ? page->objective_name : "");
    cJSON_AddBoolToObject(data, "isRate", page->is_rate);
    add_figures(cJSON_AddArrayToObject(data, "figures"), page);
    cJSON *notes = cJSON_AddArrayToObject(data, "notes");
    for (size_t index = 0; index < page->note_count; index++)
        json_append_text(notes, page->notes[index]);
    page_add_trees(arena, page, data);
    add_options(cJSON_AddArrayToObject(data, "options"), page);
    if (page->curve.point_count > 1)
        add_curve(cJSON_AddObjectToObject(data, "curve"), &page->curve);
    json_add_earners(data, "rewards", page->earnings.rewards, page->earnings.reward_count);
    json_add_earners(data, "earners", page->earnings.actions, page->earnings.action_count);
    if (page->replay != NULL && page->replay->frame_count > 0)
        page_add_replay(arena, page, data);
    return data;
}

/* With no '<' in it, no text of the user's can end the script element that holds the data. */
static void append_data(GString *out, const Page *page)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(cJSON) data = page_data(arena, page);
    char *text = cJSON_PrintUnformatted(data);
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '<')
            g_string_append(out, "\\u003c");
        else
            g_string_append_c(out, *next);
    }
    cJSON_free(text);
}

/* Copies the template up to a slot, and gives what follows it. */
static const char *copy_until(GString *out, const char *template, const char *slot)
{
    const char *place = strstr(template, slot);
    g_string_append_len(out, template, place - template);
    return place + strlen(slot);
}

bool page_write(const Page *page, const char *path, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char *rest = copy_until(out, embedded_page[0].text, "@STYLE@");
    g_string_append(out, embedded_page[1].text);
    rest = copy_until(out, rest, "@DATA@");
    append_data(out, page);
    rest = copy_until(out, rest, "@SCRIPTS@");
    for (const EmbeddedFile *script = &embedded_page[2]; script->name != NULL; script++)
        g_string_append(out, script->text);
    g_string_append(out, rest);
    return file_write(path, out->str, out->len, error);
}
