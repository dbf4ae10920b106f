/* Draws trees with Graphviz, from left to right, so that children read downward in their order. A
 * subtree is drawn once, under its own title. */
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/numbers.h"
#include "base/process.h"
#include "base/writer.h"
#include "emit/export.h"
#include "tree/print.h"

enum { LINE_LENGTH = 36, TEXT_LENGTH_LIMIT = 600 };

static const char *const ACTION_STYLE = "style=\"rounded,filled\", fillcolor=\"#d6efd8\"";
static const char *const TEST_STYLE = "fillcolor=\"#fff3c4\"";
static const char *const SUBTREE_STYLE = "peripheries=2, fillcolor=\"#ffffff\"";
static const char *const CONTROL_STYLE = "fillcolor=\"#e2e9f5\"";

typedef struct {
    Writer writer;
    const Interface *interface;
    size_t count;
} Picture;

/* A quoted label, wrapped, in which a user's text stays text. */
static char *quoted(const char *text)
{
    GString *label = g_string_new("\"");
    size_t column = 0;
    const char *next = text;
    for (; *next != '\0' && next - text < TEXT_LENGTH_LIMIT; next = g_utf8_next_char(next)) {
        column++;
        if (*next == '\n' || (*next == ' ' && column > LINE_LENGTH)) {
            g_string_append(label, "\\n");
            column = 0;
        } else if (*next == '"' || *next == '\\') {
            g_string_append_printf(label, "\\%c", *next);
        } else if (*next == '&') {
            g_string_append(label, "&amp;");
        } else {
            g_string_append_unichar(label, g_ascii_iscntrl(*next) ? ' ' : g_utf8_get_char(next));
        }
    }
    return g_string_free(g_string_append(label, *next != '\0' ? "...\"" : "\""), FALSE);
}

static const char *describe_node(GString *text, const Interface *interface, const Node *node)
{
    if (node->kind == NODE_SUBTREE) {
        g_string_append(text, node->subtree->name);
        return SUBTREE_STYLE;
    }
    if (node->kind == NODE_ACTION) {
        const Action *action = &interface->actions[node->number];
        g_string_append(text, action->name);
        if (action->requirement != NULL)
            condition_print(g_string_append(text, "\nrequires "), action->requirement, interface);
        g_string_append(text, action->commits ? "\ncommits" : "");
        return ACTION_STYLE;
    }
    g_string_append(text, node_kind_name(node->kind));
    if (node_kind_has_number(node->kind))
        g_string_append_printf(text, " %d", node->number);
    if (node->label != NULL)
        g_string_append_printf(text, "\n%s", node->label);
    if (node->condition == NULL)
        return CONTROL_STYLE;
    condition_print(g_string_append_c(text, ' '), node->condition, interface);
    return TEST_STYLE;
}

static size_t draw_node(Picture *picture, const Node *node)
{
    size_t own = picture->count++;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *style = describe_node(text, picture->interface, node);
    g_autofree char *label = quoted(text->str);
    writer_line(&picture->writer, "n%zu [label=%s, %s];", own, label, style);
    for (size_t number = 0; number < node->child_count; number++) {
        size_t child = draw_node(picture, node->children[number]);
        g_string_truncate(text, 0);
        /* The numbers keep the order plain wherever the layout puts the children. */
        if (node->kind == NODE_RANDOM)
            g_string_printf(text, "weight %s", number_float(node->weights[number]).text);
        else if (node->kind == NODE_NEAREST)
            near_point_print(text, &node->points[number], picture->interface);
        else if (node->child_count > 1)
            g_string_printf(text, "%zu", number + 1);
        g_autofree char *edge_label = quoted(text->str);
        writer_line(&picture->writer, "n%zu -> n%zu [label=%s];", own, child, edge_label);
    }
    return own;
}

/* A frame around each tree would have Graphviz turn the order of children upside down. */
static void draw_tree(Picture *picture, const Tree *tree)
{
    size_t title = picture->count++;
    g_autofree char *index =
        tree->instance == EVERY_INSTANCE ? g_strdup("") : g_strdup_printf("[%d]", tree->instance);
    writer_gap(&picture->writer);
    writer_line(&picture->writer, "n%zu [label=\"%s\\n%s%s\", shape=plaintext, style=\"\"];", title,
                picture->interface->name, tree->name, index);
    size_t root = draw_node(picture, tree->root);
    writer_line(&picture->writer, "n%zu -> n%zu;", title, root);
}

char *export_dot(const TreeFile *file)
{
    Picture picture = {.writer = writer_new("  ")};
    Writer *writer = &picture.writer;
    writer_open(writer, "digraph trees {");
    writer_line(writer, "graph [rankdir=LR, ordering=out, nodesep=0.15, ranksep=0.3];");
    writer_line(writer, "node [shape=box, style=filled, color=\"#6b7280\", height=0.3,");
    writer_line(writer, "      fontname=Helvetica, fontsize=11];");
    writer_line(writer, "edge [color=\"#6b7280\", arrowsize=0.6, fontname=Helvetica, fontsize=9];");
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        picture.interface = file->behaviors[agent].interface;
        for (size_t number = 0; number < file->behaviors[agent].tree_count; number++)
            draw_tree(&picture, file->behaviors[agent].trees[number]);
    }
    writer_close(writer, "}");
    return writer_finish(writer);
}

char *export_svg(const TreeFile *file, GError **error)
{
    g_autofree char *path = NULL;
    g_autoptr(GError) cause = NULL;
    int descriptor = g_file_open_tmp("btqc-XXXXXX.dot", &path, &cause);
    if (descriptor < 0) {
        error_set(error, ERROR_INPUT, "cannot make a temporary file: %s", cause->message);
        return NULL;
    }
    close(descriptor);
    g_autofree char *dot = export_dot(file);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    char *svg = NULL;
    if (file_write(path, dot, strlen(dot), error) &&
        process_add_words(arguments, "DOT", "dot", error)) {
        g_ptr_array_add(arguments, g_strdup("-Tsvg"));
        g_ptr_array_add(arguments, g_strdup(path));
        process_run(arguments, NULL, "Graphviz's", &svg, error);
    }
    g_unlink(path);
    return svg;
}
