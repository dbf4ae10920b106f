#include "report/outline.h"

#include <float.h>
#include <math.h>

#include "policy/edges.h"
#include "tree/print.h"

static void add_entries(GArray *entries, GArray *leaves, OutlineEntry entry)
{
    const Node *node = entry.node;
    int32_t place = (int32_t)entries->len;
    g_array_append_val(entries, entry);
    if (node->kind == NODE_ACTION)
        g_array_append_val(leaves, place);
    if (node->kind == NODE_SUBTREE)
        add_entries(entries, leaves, (OutlineEntry){node->subtree->root, place, 0});
    for (size_t child = 0; child < node->child_count; child++)
        add_entries(entries, leaves, (OutlineEntry){node->children[child], place, (int32_t)child});
}

Outline outline_of(Arena *arena, const Node *root)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(OutlineEntry));
    g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(int32_t));
    add_entries(entries, leaves, (OutlineEntry){root, -1, 0});
    return (Outline){
        arena_copy(arena, entries->data, entries->len, sizeof(OutlineEntry)), (int32_t)entries->len,
        arena_copy(arena, leaves->data, leaves->len, sizeof(int32_t)), (int32_t)leaves->len};
}

/* A label may hold what a terminal would act on. */
static void append_label(GString *out, const char *label)
{
    g_autofree char *text = g_utf8_make_valid(label, -1);
    for (const char *next = text; *next != '\0'; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(out, g_unichar_iscntrl(character) ? ' ' : character);
    }
}

void node_title(GString *out, const Node *node, const Interface *interface)
{
    if (node->kind == NODE_ACTION)
        g_string_append(out, interface->actions[node->number].name);
    else if (node->kind == NODE_SUBTREE)
        g_string_append(out, node->subtree->name);
    else
        g_string_append(out, node_kind_name(node->kind));
    if (node_kind_has_number(node->kind))
        g_string_append_printf(out, " %d", node->number);
    if (node->label != NULL) {
        append_label(g_string_append(out, " \""), node->label);
        g_string_append_c(out, '"');
    }
    if (node->condition != NULL)
        condition_print(g_string_append_c(out, ' '), node->condition, interface);
}

/* Gives whether anything was printed. */
static bool print_ancestors(GString *out, const Outline *outline, int32_t place,
                            const Interface *interface)
{
    if (place < 0)
        return false;
    const Node *node = outline->entries[place].node;
    bool has_earlier = print_ancestors(out, outline, outline->entries[place].parent, interface);
    if (node->label == NULL && node->kind != NODE_WHEN && node->kind != NODE_SUBTREE)
        return has_earlier;
    g_string_append(out, has_earlier ? " > " : "");
    if (node->label != NULL)
        append_label(out, node->label);
    else
        node_title(out, node, interface);
    return true;
}

void outline_print_branch(GString *out, const Outline *outline, int32_t leaf,
                          const Interface *interface)
{
    print_ancestors(out, outline, outline->leaves[leaf], interface);
}

const char *instance_name(Arena *arena, const char *name, int32_t instance)
{
    return instance == EVERY_INSTANCE ? name : arena_printf(arena, "%s[%d]", name, instance);
}

const char *seat_name(Arena *arena, const Seat *seat)
{
    const Agent *agent = seat->agent;
    return instance_name(arena, agent->name, agent->is_lone ? EVERY_INSTANCE : seat->index);
}

void print_tree_sources(GString *out, const TreeFile *file)
{
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Behavior *behavior = &file->behaviors[agent];
        for (size_t index = 0; index < behavior->tree_count; index++) {
            const Tree *tree = behavior->trees[index];
            g_autofree char *source = tree_print(tree, behavior->interface);
            g_string_append_printf(out, "// %s, size %zu\n%s\n\n", behavior->interface->name,
                                   tree_measure(tree->root).size, g_strchomp(source));
        }
    }
}

const char *observation_type_word(const Observation *observation)
{
    static const char *const words[] = {
        [TYPE_BOOL] = "bool", [TYPE_INT] = "int", [TYPE_FLOAT] = "float", [TYPE_ENUM] = "enum"};
    return words[observation->type];
}

BtqValue bucket_example(const Observation *observation, int32_t bucket)
{
    Ranks ranks = observation_bucket_ranks(observation, bucket, bucket);
    double low = observation_number(observation, observation_value(observation, ranks.first));
    double high = observation_number(observation, observation_value(observation, ranks.last));
    if (observation->type != TYPE_FLOAT)
        return observation->is_ranged ? (BtqValue){.integer = (int32_t)floor((low + high) / 2)}
                                      : observation_sample(observation, bucket);
    if (isinf(low) && isinf(high))
        return (BtqValue){.real = 0};
    /* An open bucket is taken to be about as wide as its edge is far from zero. */
    double edge = isinf(low) ? high : low;
    double width = fabs(edge) < FLT_MIN ? 2 : fabs(edge);
    double middle = isinf(low)    ? high - width / 2
                    : isinf(high) ? low + width / 2
                                  : (low + high) / 2;
    double unit = pow(10, floor(log10((isinf(high - low) ? width : high - low) / 2)));
    BtqValue example = {.real = (float)(round(middle / unit) * unit)};
    return isfinite(example.real) && observation_bucket(observation, example) == bucket
               ? example
               : observation_sample(observation, bucket);
}

void input_print(GString *out, const Observation *observation, BtqValue value)
{
    observation_print_value(out, observation, value);
    if (observation->clause.kind == BUCKETS_NAMED)
        g_string_append_printf(
            out, " (%s)",
            observation_bucket_name(observation, observation_bucket(observation, value)));
}
