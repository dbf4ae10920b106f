/* Writes the JSON of the thesis's library, which has a Selector and a Sequence with no memory, and
 * leaves that are classes of the game's. It has no subtrees, so each is written out where it is
 * named, inside a Selector that marks it for our import. */

#include <string.h>

#include "base/json.h"
#include "emit/export.h"
#include "emit/export_shared.h"
#include "tree/exchange.h"

/* cJSON reads 1,000 levels, and a node takes two. */
enum { JSON_DEPTH_LIMIT = 490, JSON_NODE_LIMIT = 250000, TYPE_LENGTH_LIMIT = 60 };

typedef struct {
    Objections objections;
    const Interface *interface;
    GHashTable *names; /* of all types */
    GHashTable *types; /* this agent's, by the source of a test */
    GHashTable *named; /* the trees that another names */
    cJSON *conditions; /* this agent's record of them */
    size_t node_count;
    int depth;
} Json;

static cJSON *new_node(Json *json, const char *name, const char *type)
{
    cJSON *node = cJSON_CreateObject();
    cJSON_AddStringToObject(node, "name", name);
    cJSON_AddStringToObject(node, "type", type);
    json->node_count++;
    return node;
}

/* "hp <= hurt" gives "hp_at_most_hurt". */
static GString *words_for(const char *source)
{
    static const char *const signs[][2] = {{"==", "is"},       {"!=", "is_not"}, {"<=", "at_most"},
                                           {">=", "at_least"}, {"..<", "until"}, {"..", "to"},
                                           {"<", "below"},     {">", "above"},   {"-", "minus"}};
    GString *words = g_string_new(NULL);
    for (const char *next = source; *next != '\0' && words->len < TYPE_LENGTH_LIMIT;) {
        if (g_ascii_isalnum(*next) || *next == '_') {
            g_string_append_c(words, *next++);
            continue;
        }
        if (words->len > 0 && words->str[words->len - 1] != '_')
            g_string_append_c(words, '_');
        size_t sign = 0;
        while (sign < G_N_ELEMENTS(signs) && !g_str_has_prefix(next, signs[sign][0]))
            sign++;
        if (sign < G_N_ELEMENTS(signs))
            g_string_append_printf(words, "%s_", signs[sign][1]);
        next += sign < G_N_ELEMENTS(signs) ? strlen(signs[sign][0]) : 1;
    }
    return g_string_truncate(words, words->len - g_str_has_suffix(words->str, "_"));
}

static cJSON *condition_leaf(Json *json, const Condition *condition)
{
    g_autoptr(GString) source = g_string_new(NULL);
    condition_print(source, condition, json->interface);
    const char *type = g_hash_table_lookup(json->types, source->str);
    if (type == NULL) {
        g_autoptr(GString) words = words_for(source->str);
        g_string_append(words, g_str_has_suffix(words->str, "Condition") ? "" : "Condition");
        type = export_unique_name(json->names, words->str);
        g_hash_table_insert(json->types, g_strdup(source->str), (void *)type);
        cJSON_AddStringToObject(json->conditions, type, source->str);
    }
    return new_node(json, source->str, type);
}

static cJSON *action_leaf(Json *json, const Node *node)
{
    const Action *action = &json->interface->actions[node->number];
    g_autofree char *type = g_strconcat(action->name, "Task", NULL);
    if (g_str_has_suffix(action->name, "Task") &&
        interface_find_action(json->interface, type) < 0) {
        g_autofree char *stem = g_strndup(action->name, strlen(action->name) - strlen("Task"));
        if (interface_find_action(json->interface, stem) < 0)
            type[strlen(action->name)] = '\0';
    }
    cJSON *leaf = new_node(json, action->name, type);
    if (action->commits) {
        cJSON_AddTrueToObject(leaf, "commits");
        export_warn(
            &json->objections, node,
            "the thesis's library cannot keep '%s' from being interrupted; its leaf is marked "
            "\"commits\" for the game to see to",
            action->name);
    }
    if (action->requirement == NULL)
        return leaf;
    cJSON *guarded = new_node(json, EXCHANGE_REQUIRES, "Sequence");
    cJSON *children = cJSON_AddArrayToObject(guarded, "children");
    cJSON_AddItemToArray(children, condition_leaf(json, action->requirement));
    cJSON_AddItemToArray(children, leaf);
    return guarded;
}

static void add_guards(Json *json, cJSON *children, const Condition *condition)
{
    bool is_list = condition_is_operation(condition, OPERATION_AND) && !condition->is_one_test;
    for (int32_t number = 0; number < (is_list ? condition->operand_count : 1); number++)
        cJSON_AddItemToArray(
            children, condition_leaf(json, is_list ? condition->operands[number] : condition));
}

static cJSON *write_node(Json *json, const Node *node);

static cJSON *write_parent(Json *json, const Node *node)
{
    bool is_subtree = node->kind == NODE_SUBTREE;
    const char *type = is_subtree || node->kind == NODE_SELECTOR ? "Selector" : "Sequence";
    const char *name = node->label != NULL ? node->label : type;
    cJSON *parent = new_node(json, is_subtree ? node->subtree->name : name, type);
    if (is_subtree)
        cJSON_AddTrueToObject(parent, "subtree");
    cJSON *children = cJSON_AddArrayToObject(parent, "children");
    if (node->kind == NODE_WHEN)
        add_guards(json, children, node->condition);
    json->depth++;
    if (is_subtree)
        cJSON_AddItemToArray(children, write_node(json, node->subtree->root));
    for (size_t number = 0; number < node->child_count; number++)
        cJSON_AddItemToArray(children, write_node(json, node->children[number]));
    json->depth--;
    return parent;
}

static cJSON *write_node(Json *json, const Node *node)
{
    if (json->depth > JSON_DEPTH_LIMIT || json->node_count > JSON_NODE_LIMIT)
        export_refuse(&json->objections, node,
                      "with its subtrees written out the tree passes JSON's limit of %d %s",
                      json->depth > JSON_DEPTH_LIMIT ? JSON_DEPTH_LIMIT : JSON_NODE_LIMIT,
                      json->depth > JSON_DEPTH_LIMIT ? "levels" : "nodes");
    if (node->kind > NODE_SELECTOR && node->kind != NODE_REACTIVE_SEQUENCE)
        export_refuse(
            &json->objections, node, "the thesis's JSON has no node that acts as '%s' does%s",
            node_kind_name(node->kind),
            node->kind == NODE_SEQUENCE ? "; its Sequence is our 'reactive sequence'" : "");
    if (json->objections.error != NULL)
        return cJSON_CreateNull();
    if (node->kind == NODE_ACTION)
        return action_leaf(json, node);
    return node->kind == NODE_CHECK ? condition_leaf(json, node->condition)
                                    : write_parent(json, node);
}

static cJSON *write_tree(Json *json, const Tree *tree, const Tree *first, cJSON *document)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "name", tree->name);
    if (tree->instance != EVERY_INSTANCE)
        cJSON_AddNumberToObject(record, "instance", tree->instance);
    if (tree->doc != NULL)
        cJSON_AddStringToObject(record, "doc", tree->doc);
    json->objections.tree = tree;
    if (tree == first) {
        cJSON_AddItemToObject(document, "behaviortree", write_node(json, tree->root));
        cJSON_AddStringToObject(record, "root", "behaviortree");
    } else if (!g_hash_table_contains(json->named, tree)) {
        cJSON_AddItemToObject(record, "root", write_node(json, tree->root));
    }
    return record;
}

static cJSON *write_agent(Json *json, const Behavior *behavior, const Tree *first, cJSON *document)
{
    g_autoptr(GHashTable) types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "name", behavior->interface->name);
    json->interface = behavior->interface;
    json->types = types;
    json->named = entered;
    json->conditions = cJSON_AddObjectToObject(record, "conditions");
    cJSON *trees = cJSON_AddArrayToObject(record, "trees");
    for (size_t number = 0; number < behavior->tree_count; number++)
        node_visit(behavior->trees[number]->root, entered, NULL, NULL);
    for (size_t number = 0; number < behavior->tree_count; number++)
        cJSON_AddItemToArray(trees, write_tree(json, behavior->trees[number], first, document));
    return record;
}

char *export_json(const TreeFile *file, GString *warnings, GError **error)
{
    const Tree *first = export_first_tree(file, error);
    if (first == NULL)
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Json json = {.objections = {.file = file, .warnings = warnings}, .names = names};
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON *record = cJSON_CreateObject();
    g_autofree char *interfaces = export_interfaces(file);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(interfaces), "\n", -1);
    cJSON_AddNumberToObject(record, "version", EXCHANGE_VERSION);
    cJSON_AddItemToObject(
        record, "interface",
        cJSON_CreateStringArray((const char *const *)lines, (int)g_strv_length(lines)));
    cJSON *agents = cJSON_AddArrayToObject(record, "agents");
    for (int32_t agent = 0; agent < file->behavior_count; agent++)
        cJSON_AddItemToArray(agents, write_agent(&json, &file->behaviors[agent], first, document));
    cJSON_AddItemToObject(document, "btqc", record);
    char *printed = cJSON_Print(document);
    char *text = g_strconcat(printed, "\n", NULL);
    cJSON_free(printed);
    return export_finish(&json.objections, text, error);
}
