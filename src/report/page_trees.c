/* Trees for the page: their nodes, conditions that its script can test, and their tables. */
#include <string.h>

#include "base/numbers.h"
#include "policy/edges.h"
#include "report/outline.h"
#include "report/page_parts.h"
#include "tree/order.h"
#include "tree/print.h"

enum {
    /* Of an observation with more buckets, only so many are listed, evenly spread. */
    LISTED_BUCKET_LIMIT = 256,
    ROW_LIMIT = 100000 /* over all tables */
};

static const char *const OPERATION_NAMES[] = {
    [OPERATION_OR] = "or",
    [OPERATION_AND] = "and",
    [OPERATION_NOT] = "not",
    [OPERATION_EQUAL] = "==",
    [OPERATION_NOT_EQUAL] = "!=",
    [OPERATION_LESS] = "<",
    [OPERATION_LESS_EQUAL] = "<=",
    [OPERATION_GREATER] = ">",
    [OPERATION_GREATER_EQUAL] = ">=",
    [OPERATION_ADD] = "+",
    [OPERATION_SUBTRACT] = "-",
    [OPERATION_MULTIPLY] = "*",
    [OPERATION_DIVIDE] = "/",
    [OPERATION_FLOOR_DIVIDE] = "div",
    [OPERATION_MODULO] = "%",
    [OPERATION_NEGATE] = "negate",
    [OPERATION_MIN] = "min",
    [OPERATION_MAX] = "max",
    [OPERATION_CLAMP] = "clamp",
    [OPERATION_ABS] = "abs",
    [OPERATION_SIGN] = "sign",
    [OPERATION_FLOOR] = "floor",
    [OPERATION_CEIL] = "ceil",
    [OPERATION_ROUND] = "round",
    [OPERATION_TRUNCATE] = "int",
    [OPERATION_SQRT] = "sqrt",
};

static double rank_number(const Observation *observation, int64_t rank)
{
    return observation_number(observation, observation_value(observation, rank));
}

/* As ranges of raw values, so that the script needs no rule of bucketing. */
static void add_ranges(cJSON *json, const Condition *test, const Observation *observation)
{
    g_autofree Ranks *ranks = condition_bucket_ranks(test, observation);
    cJSON *list = cJSON_AddArrayToObject(json, "ranges");
    for (int32_t index = 0; index < test->range_count; index++) {
        if (ranks[index].first > ranks[index].last)
            continue;
        json_append_number(list, rank_number(observation, ranks[index].first));
        json_append_number(list, rank_number(observation, ranks[index].last));
    }
}

static const char *operation_name(const Condition *condition)
{
    switch (condition->kind) {
    case CONDITION_CONSTANT:
        return "constant";
    case CONDITION_BUCKETS:
        return "in";
    case CONDITION_INPUT:
        return "input";
    case CONDITION_CONDITIONAL:
        return "?";
    case CONDITION_WIDEN:
        return "float";
    case CONDITION_SPEC_TEST:
        return "unknown";
    default:
        return OPERATION_NAMES[condition->operation];
    }
}

static cJSON *condition_json(const Condition *condition, const Interface *interface)
{
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "op", operation_name(condition));
    if (condition->type != TYPE_BOOL)
        json_add_text(json, "type", condition->type == TYPE_FLOAT ? "float" : "int");
    if (condition->kind == CONDITION_CONSTANT)
        json_add_number(json, "value",
                        condition->type == TYPE_FLOAT ? (double)condition->value.real
                                                      : (double)condition->value.integer);
    if (condition->kind == CONDITION_BUCKETS || condition->kind == CONDITION_INPUT)
        json_add_count(json, "input", (uint64_t)condition->observation);
    if (condition->kind == CONDITION_BUCKETS)
        add_ranges(json, condition, &interface->observations[condition->observation]);
    cJSON *operands = condition->operand_count > 0 ? cJSON_AddArrayToObject(json, "of") : NULL;
    for (int32_t index = 0; index < condition->operand_count; index++)
        cJSON_AddItemToArray(operands, condition_json(condition->operands[index], interface));
    return json;
}

static void add_condition(cJSON *json, const char *key, const Condition *condition,
                          const Interface *interface)
{
    if (condition != NULL)
        cJSON_AddItemToObject(json, key, condition_json(condition, interface));
}

static void add_doc(cJSON *json, const char *doc)
{
    if (doc != NULL)
        json_add_text(json, "doc", doc);
}

static void add_observation(cJSON *json, const Observation *observation)
{
    json_add_text(json, "name", observation->name);
    add_doc(json, observation->doc);
    json_add_text(json, "type", observation_type_word(observation));
    if (observation->clause.kind == BUCKETS_EVEN) {
        json_add_number(json, "low", observation->clause.low);
        json_add_number(json, "high", observation->clause.high);
    } else if (observation->type == TYPE_INT && observation->is_ranged) {
        json_add_number(json, "low", observation->low);
        json_add_number(json, "high", observation->high);
    }
    if (observation->type == TYPE_INT && observation->is_ranged) {
        json_add_number(json, "least", observation->low);
        json_add_number(json, "most", observation->high);
    }
    json_add_count(json, "count", (uint64_t)observation->bucket_count);
    json_add_count(json, "stride", observation->stride);
    cJSON *buckets = cJSON_AddArrayToObject(json, "buckets");
    int64_t step = observation->type == TYPE_ENUM
                       ? 1
                       : (observation->bucket_count - 1) / LISTED_BUCKET_LIMIT + 1;
    for (int64_t bucket = 0; bucket < MIN(observation->bucket_count, INT32_MAX); bucket += step) {
        Ranks ranks = observation_bucket_ranks(observation, (int32_t)bucket, (int32_t)bucket);
        if (ranks.first > ranks.last)
            continue;
        cJSON *item = json_append_object(buckets);
        const char *name = observation_bucket_name(observation, (int32_t)bucket);
        if (name != NULL || observation->type == TYPE_BOOL)
            json_add_text(item, "name", name != NULL ? name : bucket == 0 ? "false" : "true");
        json_add_count(item, "number", (uint64_t)bucket);
        json_add_number(item, "first", rank_number(observation, ranks.first));
        json_add_number(
            item, "sample",
            observation_number(observation, bucket_example(observation, (int32_t)bucket)));
    }
}

static cJSON *interface_json(const Interface *interface)
{
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", interface->name);
    add_doc(json, interface->doc);
    cJSON *observations = cJSON_AddArrayToObject(json, "observations");
    for (int32_t number = 0; number < interface->observation_count; number++)
        add_observation(json_append_object(observations), &interface->observations[number]);
    cJSON *actions = cJSON_AddArrayToObject(json, "actions");
    for (const Action *action = interface->actions;
         action < interface->actions + interface->action_count; action++) {
        cJSON *item = json_append_object(actions);
        json_add_text(item, "name", action->name);
        add_doc(item, action->doc);
        add_condition(item, "test", action->requirement, interface);
        if (action->requirement != NULL) {
            g_autoptr(GString) text = g_string_new(NULL);
            condition_print(text, action->requirement, interface);
            json_add_text(item, "requires", text->str);
        }
    }
    cJSON *nevers = cJSON_AddArrayToObject(json, "nevers");
    for (size_t index = 0; index < interface->never_count; index++)
        cJSON_AddItemToArray(nevers, condition_json(interface->nevers[index], interface));
    return json;
}

/* What a `random` or a `nearest` says of one of its children. */
static void add_order(cJSON *json, const Node *parent, int32_t rank, const float *ranges,
                      const Interface *interface)
{
    if (parent->kind == NODE_RANDOM)
        json_add_number(json, "weight", parent->weights[rank]);
    if (parent->kind != NODE_NEAREST)
        return;
    const NearPoint *point = &parent->points[rank];
    g_autoptr(GString) text = g_string_new(NULL);
    near_point_print(text, point, interface);
    json_add_text(json, "nearText", text->str);
    cJSON *list = cJSON_AddArrayToObject(json, "near");
    for (const NearValue *near = point->values; near < point->values + point->count; near++) {
        json_append_number(list, near->observation);
        json_append_number(list, near->value);
        json_append_number(list, ranges[near->observation]);
    }
}

static void add_node(cJSON *json, const Node *node, const Interface *interface)
{
    if (node->kind == NODE_ACTION) {
        json_add_count(json, "action", (uint64_t)node->number);
        return;
    }
    g_autoptr(GString) title = g_string_new(NULL);
    node_title(title, node, interface);
    json_add_text(json, "kind",
                  node->kind == NODE_SUBTREE ? "subtree" : node_kind_name(node->kind));
    json_add_text(json, "title", title->str);
    add_condition(json, "test", node->condition, interface);
    if (node_kind_has_number(node->kind))
        json_add_number(json, "number", node->number);
    if (node->kind == NODE_SUBTREE)
        add_doc(json, node->subtree->doc);
}

static void add_nodes(Arena *arena, cJSON *json, const PageTree *tree)
{
    Outline outline = outline_of(arena, tree->tree->root);
    const float **ranges = ARENA_ARRAY(arena, const float *, outline.entry_count);
    cJSON *nodes = cJSON_AddArrayToObject(json, "nodes");
    for (int32_t place = 0, leaf = 0; place < outline.entry_count; place++) {
        const OutlineEntry *entry = &outline.entries[place];
        cJSON *item = json_append_object(nodes);
        add_node(item, entry->node, tree->interface);
        if (entry->node->kind == NODE_NEAREST)
            ranges[place] = order_ranges(arena, tree->interface, entry->node);
        if (entry->node->kind == NODE_ACTION && tree->uses != NULL)
            json_add_number(item, "uses", tree->uses[leaf++]);
        if (entry->parent < 0)
            continue;
        json_add_count(item, "parent", (uint64_t)entry->parent);
        add_order(item, outline.entries[entry->parent].node, entry->rank, ranges[entry->parent],
                  tree->interface);
    }
}

/* The states rise, so each is written as its step from the one before. */
static void add_table(cJSON *json, const MaxQTable *table)
{
    cJSON_AddItemToObject(json, "agent", interface_json(table->interface));
    g_autoptr(GString) rows = g_string_new("[");
    const MaxQRow *busiest = table->rows;
    StateIndex before = 0;
    for (const MaxQRow *row = table->rows; row < table->rows + table->row_count; row++) {
        if (row > table->rows && row->state == before)
            continue;
        g_string_append_printf(rows, "%s%u,%d", rows->len > 1 ? "," : "", row->state - before,
                               row->action);
        before = row->state;
        busiest = row->visits > busiest->visits ? row : busiest;
    }
    cJSON_AddRawToObject(json, "rows", g_string_append_c(rows, ']')->str);
    json_add_count(json, "busiest", table->row_count > 0 ? busiest->state : 0);
}

void page_add_trees(Arena *arena, const Page *page, cJSON *data)
{
    cJSON *trees = cJSON_AddArrayToObject(data, "trees");
    size_t row_count = 0;
    for (const PageTree *tree = page->trees; tree < page->trees + page->tree_count; tree++) {
        cJSON *json = json_append_object(trees);
        json_add_text(json, "name", instance_name(arena, tree->tree->name, tree->tree->instance));
        add_doc(json, tree->tree->doc);
        json_add_text(json, "origin", tree->origin != NULL ? tree->origin : "");
        json_add_count(json, "size", tree_measure(tree->tree->root).size);
        cJSON_AddItemToObject(json, "agent", interface_json(tree->interface));
        add_nodes(arena, json, tree);
        if (tree->table != NULL && (row_count += tree->table->row_count) <= ROW_LIMIT)
            add_table(cJSON_AddObjectToObject(json, "table"), tree->table);
    }
}

PageTree *page_main_trees(Arena *arena, const TreeFile *file, size_t *count)
{
    g_autoptr(GArray) trees = g_array_new(FALSE, FALSE, sizeof(PageTree));
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Behavior *behavior = &file->behaviors[agent];
        for (size_t index = 0; index < behavior->tree_count; index++) {
            PageTree tree = {.interface = behavior->interface, .tree = behavior->trees[index]};
            if (strcmp(tree.tree->name, "main") == 0)
                g_array_append_val(trees, tree);
        }
    }
    *count = trees->len;
    return arena_copy(arena, trees->data, trees->len, sizeof(PageTree));
}
