/* The parts that exports share, and their entries among the kinds of output. */
#include "emit/export.h"

#include <string.h>

#include "base/files.h"
#include "emit/export_shared.h"
#include "tree/bind.h"
#include "tree/print.h"

static char *place_of(const Objections *objections, const Node *node)
{
    if (objections->file->source != NULL && node->line > 0)
        return g_strdup_printf("%s:%u", objections->file->source->path, node->line);
    return g_strdup_printf("tree '%s'", objections->tree->name);
}

void export_refuse(Objections *objections, const Node *node, const char *format, ...)
{
    if (objections->error != NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = place_of(objections, node);
    error_set(&objections->error, ERROR_INPUT, "%s: %s", place, message);
}

void export_warn(Objections *objections, const Node *node, const char *format, ...)
{
    if (objections->warnings == NULL || (objections->warned_kinds >> node->kind & 1) != 0)
        return;
    objections->warned_kinds |= UINT32_C(1) << node->kind;
    g_autofree char *place = place_of(objections, node);
    g_string_append_printf(objections->warnings, "%s: warning: ", place);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(objections->warnings, format, arguments);
    va_end(arguments);
    g_string_append_c(objections->warnings, '\n');
}

char *export_finish(Objections *objections, char *text, GError **error)
{
    if (objections->error == NULL)
        return text;
    g_propagate_error(error, g_steal_pointer(&objections->error));
    g_free(text);
    return NULL;
}

char *export_interfaces(const TreeFile *file)
{
    g_autofree Behavior *bare = g_new0(Behavior, (size_t)file->behavior_count);
    for (int32_t agent = 0; agent < file->behavior_count; agent++)
        bare[agent].interface = file->behaviors[agent].interface;
    return tree_file_print(&(TreeFile){.behaviors = bare, .behavior_count = file->behavior_count});
}

const Tree *export_first_tree(const TreeFile *file, GError **error)
{
    if (!tree_file_check_ships(file, error))
        return NULL;
    const Tree *first = NULL;
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Behavior *behavior = &file->behaviors[agent];
        for (size_t number = 0; number < behavior->tree_count; number++) {
            if (strcmp(behavior->trees[number]->name, "main") == 0)
                return behavior->trees[number];
            first = first != NULL ? first : behavior->trees[number];
        }
    }
    if (first == NULL)
        error_set(error, ERROR_INPUT, "there is no tree to export");
    return first;
}

const char *export_unique_name(GHashTable *taken, const char *wanted)
{
    /* The set remembers where to go on, so that many of one name take no longer than few. */
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(taken, wanted));
    char *name = g_strdup(wanted);
    while (g_hash_table_contains(taken, name)) {
        g_free(name);
        name = g_strdup_printf("%s_%u", wanted, ++number);
        g_hash_table_insert(taken, g_strdup(wanted), GUINT_TO_POINTER(number));
    }
    g_hash_table_insert(taken, name, GUINT_TO_POINTER(1));
    return name;
}

static bool write_text(const EmitJob *job, char *text, GError **error)
{
    g_autofree char *owned = text;
    return owned != NULL && file_write(job->path, owned, strlen(owned), error);
}

bool emit_xml(const EmitJob *job, GError **error)
{
    return write_text(job, export_xml(job->file, job->options->warnings, error), error);
}

bool emit_json(const EmitJob *job, GError **error)
{
    return write_text(job, export_json(job->file, job->options->warnings, error), error);
}

bool emit_svg(const EmitJob *job, GError **error)
{
    return write_text(job, export_svg(job->file, error), error);
}
