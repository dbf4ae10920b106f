/* Writes .bt source. A line is put together whole, and then broken if it is too long. */
#include "tree/print.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "base/writer.h"

enum { COLUMN_LIMIT = 100, INDENT_WIDTH = 2, CONTINUATION_LEVELS = 2, LEAST_ROOM = 40 };

typedef struct {
    Writer writer;
    GString *line;
    const Interface *interface;
} Printer;

static Printer printer_new(void)
{
    return (Printer){.writer = writer_new("  "), .line = g_string_new(NULL)};
}

static char *printer_finish(Printer *printer)
{
    g_string_free(printer->line, TRUE);
    return writer_finish(&printer->writer);
}

/* How good a place the space before `rest` is to break a line; 0 is no place at all. */
static int break_merit(const char *rest, int depth)
{
    int merit = 1;
    if (g_str_has_prefix(rest, "=> "))
        merit = 5;
    else if (g_str_has_prefix(rest, "or "))
        merit = 4;
    else if (g_str_has_prefix(rest, "and "))
        merit = 3;
    else if (rest[-2] == ',')
        merit = 2;
    else if (strchr("+-*/?:", rest[0]) == NULL || rest[1] != ' ')
        return 0;
    return (merit > 1 ? 8 * NESTING_LIMIT : 0) + 8 * MAX(NESTING_LIMIT - depth, 0) / 2 + merit;
}

/* The length of the first line of `text`: the best break that fits, or else the first there is. */
static size_t first_line_length(const char *text, size_t length, size_t room)
{
    size_t best = length;
    int best_merit = 0;
    int depth = 0;
    for (size_t at = 1; length > room && at < length && text[at] != '"'; at++) {
        if (at > room && best_merit > 0)
            break;
        depth +=
            (text[at - 1] == '(' || text[at - 1] == '{') - (text[at] == ')' || text[at] == '}');
        int merit = text[at] == ' ' ? break_merit(&text[at + 1], depth) : 0;
        if (merit > 0 && merit >= best_merit) {
            best = at;
            best_merit = merit;
        }
    }
    return best;
}

/* A user's text, kept to one line. */
static char *on_one_line(const char *text)
{
    char *line = g_strdup(text);
    for (char *next = line; *next != '\0'; next++) {
        if (g_ascii_iscntrl(*next) && *next != '\t')
            *next = ' ';
    }
    return g_strchomp(line);
}

/* `comment` may be null. */
static void end_line(Printer *printer, const char *comment)
{
    Writer *writer = &printer->writer;
    int depth = writer->depth;
    g_autofree char *remark = comment != NULL ? on_one_line(comment) : NULL;
    for (size_t start = 0; start < printer->line->len;) {
        const char *text = &printer->line->str[start];
        size_t room = (size_t)MAX(COLUMN_LIMIT - writer->depth * INDENT_WIDTH, LEAST_ROOM);
        size_t length = first_line_length(text, printer->line->len - start, room);
        if (start == 0 && remark != NULL)
            writer_line(writer, "%.*s // %s", (int)length, text, remark);
        else
            writer_line(writer, "%.*s", (int)length, text);
        writer->depth = depth + CONTINUATION_LEVELS;
        start += length + 1;
    }
    writer->depth = depth;
    g_string_truncate(printer->line, 0);
}

static void print_doc(Printer *printer, const char *doc)
{
    if (doc == NULL)
        return;
    g_auto(GStrv) lines = g_strsplit(doc, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_autofree char *text = on_one_line(*line);
        writer_line(&printer->writer, "///%s%s", *text != '\0' ? " " : "", text);
    }
}

static void add_condition(Printer *printer, const char *before, const Condition *condition)
{
    g_string_append(printer->line, before);
    condition_print(printer->line, condition, printer->interface);
}

static void add_label(Printer *printer, const char *label)
{
    g_autofree char *text = on_one_line(label);
    g_string_append(printer->line, " \"");
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '"' || *next == '\\')
            g_string_append_c(printer->line, '\\');
        g_string_append_c(printer->line, *next);
    }
    g_string_append_c(printer->line, '"');
}

/* An edge, a bound or a point, which for an int observation need not be whole. */
static void add_number(GString *out, const Observation *observation, double number)
{
    if (observation->type != TYPE_FLOAT && number == floor(number) && number >= INT32_MIN &&
        number <= INT32_MAX)
        observation_print_value(out, observation, (BtqValue){.integer = (int32_t)number});
    else
        g_string_append(out, number_float((float)number).text);
}

void near_point_print(GString *out, const NearPoint *point, const Interface *interface)
{
    g_string_append(out, "near(");
    for (int32_t number = 0; number < point->count; number++) {
        const NearValue *value = &point->values[number];
        const Observation *observation = &interface->observations[value->observation];
        g_string_append_printf(out, "%s%s = ", number > 0 ? ", " : "", observation->name);
        if (observation->type == TYPE_ENUM)
            g_string_append_printf(out, "%s.", observation->enumeration->name);
        add_number(out, observation, value->value);
    }
    g_string_append(out, ")");
}

static void add_weight(Printer *printer, float weight)
{
    add_number(printer->line, &(Observation){.type = TYPE_INT}, weight);
    g_string_append(printer->line, ": ");
}

static void add_kind(Printer *printer, const Node *node)
{
    g_string_append(printer->line, node_kind_name(node->kind));
    if (node_kind_has_number(node->kind))
        g_string_append_printf(printer->line, " %d", node->number);
}

static void print_node(Printer *printer, const Node *node, const char *comment);

static void print_composite(Printer *printer, const Node *node, const char *comment)
{
    add_kind(printer, node);
    if (node->label != NULL)
        add_label(printer, node->label);
    g_string_append(printer->line, " {");
    end_line(printer, comment);
    printer->writer.depth++;
    for (size_t number = 0; number < node->child_count; number++) {
        if (node->kind == NODE_RANDOM)
            add_weight(printer, node->weights[number]);
        if (node->kind == NODE_NEAREST) {
            near_point_print(printer->line, &node->points[number], printer->interface);
            g_string_append(printer->line, " => ");
        }
        print_node(printer, node->children[number], NULL);
    }
    writer_close(&printer->writer, "}");
}

/* A guard or a decorator shares a line with its child; `comment` is what those before have said. */
static void print_node(Printer *printer, const Node *node, const char *comment)
{
    g_autofree char *both = NULL;
    if (comment != NULL && node->comment != NULL)
        comment = both = g_strjoin("; ", comment, node->comment, NULL);
    else if (comment == NULL)
        comment = node->comment;
    if (node_kind_is_composite(node->kind)) {
        print_composite(printer, node, comment);
        return;
    }
    if (node->kind == NODE_ACTION)
        g_string_append(printer->line, printer->interface->actions[node->number].name);
    else if (node->kind == NODE_SUBTREE)
        g_string_append(printer->line, node->subtree->name);
    else
        add_kind(printer, node);
    if (node->condition != NULL)
        add_condition(printer, " ", node->condition);
    if (node->child_count > 0) {
        g_string_append(printer->line, node->kind == NODE_WHEN ? " => " : " ");
        print_node(printer, node->children[0], comment);
    } else {
        g_string_append_c(printer->line, ';');
        end_line(printer, comment);
    }
}

static void print_tree(Printer *printer, const Tree *tree)
{
    print_doc(printer, tree->doc);
    if (tree->instance == EVERY_INSTANCE)
        writer_open(&printer->writer, "tree %s {", tree->name);
    else
        writer_open(&printer->writer, "tree %s[%d] {", tree->name, tree->instance);
    print_node(printer, tree->root, NULL);
    writer_close(&printer->writer, "}");
}

static void add_buckets(Printer *printer, const Observation *observation)
{
    const BucketsClause *clause = &observation->clause;
    GString *line = printer->line;
    if (clause->kind == BUCKETS_AUTO) {
        g_string_append(line, " buckets auto");
    } else if (clause->kind == BUCKETS_EVEN) {
        g_string_append_printf(line, " buckets %d in ", clause->count);
        add_number(printer->line, observation, clause->low);
        g_string_append(line, "..");
        add_number(printer->line, observation, clause->high);
    } else if (clause->kind == BUCKETS_NAMED) {
        g_string_append(line, " buckets { ");
        for (int32_t number = 0; number < clause->count - 1; number++) {
            const NamedBucket *bucket = &clause->named[number];
            g_string_append_printf(line, "%s %s ", bucket->name,
                                   bucket->includes_edge ? "<=" : "<");
            add_number(printer->line, observation, bucket->edge);
            g_string_append(line, ", ");
        }
        g_string_append_printf(line, "%s }", clause->named[clause->count - 1].name);
    }
}

static void end_declaration(Printer *printer)
{
    g_string_append_c(printer->line, ';');
    end_line(printer, NULL);
}

static void print_interface(Printer *printer, const Interface *interface)
{
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        print_doc(printer, observation->doc);
        g_string_append_printf(printer->line, "observe %s: ", observation->name);
        observation_print_type(printer->line, observation);
        add_buckets(printer, observation);
        end_declaration(printer);
    }
    for (size_t number = 0; number < interface->never_count; number++) {
        add_condition(printer, "never ", interface->nevers[number]);
        end_declaration(printer);
    }
    writer_gap(&printer->writer);
    for (int32_t number = 0; number < interface->action_count; number++) {
        const Action *action = &interface->actions[number];
        print_doc(printer, action->doc);
        g_string_append_printf(printer->line, "action %s", action->name);
        if (action->requirement != NULL)
            add_condition(printer, " requires ", action->requirement);
        g_string_append(printer->line, action->commits ? " commits" : "");
        end_declaration(printer);
    }
}

static void print_behavior(Printer *printer, const Behavior *behavior)
{
    const Interface *interface = behavior->interface;
    printer->interface = interface;
    writer_gap(&printer->writer);
    print_doc(printer, interface->doc);
    if (interface->is_lone || interface->instance_count == 0)
        writer_open(&printer->writer, "agent %s {", interface->name);
    else
        writer_open(&printer->writer, "agent %s[%d] {", interface->name, interface->instance_count);
    print_interface(printer, interface);
    for (size_t number = 0; number < behavior->tree_count; number++) {
        writer_gap(&printer->writer);
        print_tree(printer, behavior->trees[number]);
    }
    writer_close(&printer->writer, "}");
}

static void print_enumeration(Printer *printer, const Enumeration *enumeration)
{
    print_doc(printer, enumeration->doc);
    g_string_append_printf(printer->line, "enum %s {", enumeration->name);
    for (int32_t member = 0; member < enumeration->member_count; member++)
        g_string_append_printf(printer->line, "%s %s", member > 0 ? "," : "",
                               enumeration->members[member]);
    g_string_append(printer->line, " }");
    end_line(printer, NULL);
}

char *tree_file_print(const TreeFile *file)
{
    Printer printer = printer_new();
    g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Interface *interface = file->behaviors[agent].interface;
        for (int32_t number = 0; number < interface->observation_count; number++) {
            const Observation *observation = &interface->observations[number];
            if (observation->type == TYPE_ENUM &&
                g_hash_table_add(printed, (void *)observation->enumeration->name))
                print_enumeration(&printer, observation->enumeration);
        }
    }
    for (int32_t agent = 0; agent < file->behavior_count; agent++)
        print_behavior(&printer, &file->behaviors[agent]);
    return printer_finish(&printer);
}

char *tree_print(const Tree *tree, const Interface *interface)
{
    Printer printer = printer_new();
    printer.interface = interface;
    print_tree(&printer, tree);
    return printer_finish(&printer);
}
