/* Reads the JSON of the thesis's library. Its Selector and Sequence have no memory. A leaf whose
 * type ends in "Condition" is a test, and any other is an action. */

#include <string.h>

#include "base/json.h"
#include "tree/import_draft.h"
#include "tree/print.h"

typedef struct {
    Draft *draft;
    const cJSON *document;
    GHashTable *places; /* each object's offset */
    DraftAgent *agent;
    GHashTable
        *awaited; /* by name: this agent's recorded trees whose roots are where they are named */
    GHashTable *subtrees; /* by name and text, since an edit may reach only one copy */
} Reading;

/* The next "{" that is not inside a string. */
static const char *next_object(const char *next)
{
    for (bool is_quoted = false; *next != '\0' && (is_quoted || *next != '{'); next++) {
        is_quoted ^= *next == '"';
        next += *next == '\\' && next[1] != '\0';
    }
    return next;
}

/* cJSON keeps no places, but its objects come in the order of their opening braces. */
static const char *find_places(Reading *reading, const cJSON *item, const char *next)
{
    if (cJSON_IsObject(item)) {
        next = next_object(next);
        g_hash_table_insert(reading->places, (void *)item, (void *)next);
        next += *next != '\0';
    }
    for (const cJSON *child = item->child; child != NULL; child = child->next)
        next = find_places(reading, child, next);
    return next;
}

/* Of the object's "type", where that comes before any other object; or else of its brace. */
static Span span_of(const Reading *reading, const cJSON *object)
{
    const char *text = reading->draft->diagnostics->source->text;
    const char *brace = g_hash_table_lookup(reading->places, object);
    if (brace == NULL || *brace == '\0')
        return (Span){0, 0};
    const char *type = g_strstr_len(brace, next_object(brace + 1) - brace, "\"type\"");
    return type != NULL ? (Span){(uint32_t)(type - text), 6} : (Span){(uint32_t)(brace - text), 1};
}

/* Keys are taken in any letter case. */
static const char *text_of(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static const Node *report(Reading *reading, Span span, const char *message)
{
    diagnostics_error(reading->draft->diagnostics, span, "%s", message);
    return draft_gap(reading->agent, span);
}

static const Node *read_leaf(Reading *reading, const char *type, Span span)
{
    DraftAgent *agent = reading->agent;
    const char *source = g_hash_table_lookup(agent->sources, type);
    g_autofree char *lower = g_ascii_strdown(type, -1);
    if (source == NULL && g_str_has_suffix(lower, "condition"))
        source = draft_observation(agent, type, NULL, TYPE_BOOL, span)->name;
    if (source != NULL)
        return draft_check(agent, draft_condition(agent, source), span);
    g_autofree char *stem =
        g_strndup(type, strlen(type) - (g_str_has_suffix(type, "Task") ? 4 : 0));
    bool is_declared =
        reading->draft->is_ours && interface_find_action(&agent->interface, stem) >= 0;
    return draft_action(agent, is_declared ? stem : type, NULL, span);
}

static const Node *as_subtree(Reading *reading, const char *name, const Node *root, Span span)
{
    Tree copy = {.name = name, .instance = EVERY_INSTANCE, .root = root};
    char *text = tree_print(&copy, &reading->agent->interface);
    Tree *tree = g_hash_table_lookup(reading->subtrees, text);
    if (tree == NULL) {
        tree = g_hash_table_lookup(reading->awaited, name);
        if (tree == NULL || tree->root != NULL)
            tree = draft_tree(reading->agent, name, false, span);
        tree->root = root;
    }
    g_hash_table_insert(reading->subtrees, text, tree);
    Node *node = node_subtree(reading->draft->arena, tree);
    node->span = span;
    return node;
}

static const Node *read_node(Reading *reading, const cJSON *item, Span around);

static const Node *read_parent(Reading *reading, const cJSON *item, NodeKind kind, Span span)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    const cJSON *child = NULL;
    const cJSON *list = cJSON_GetObjectItem(item, "children");
    cJSON_ArrayForEach(child, list)
        g_ptr_array_add(children, (void *)read_node(reading, child, span));
    if (children->len == 0)
        return draft_check(reading->agent,
                           condition_constant(reading->draft->arena, kind != NODE_SELECTOR), span);
    const char *name = text_of(item, "name");
    if (cJSON_IsTrue(cJSON_GetObjectItem(item, "subtree")) && name != NULL && children->len == 1)
        return as_subtree(reading, name, children->pdata[0], span);
    if (name != NULL && (*name == '\0' || strcmp(name, text_of(item, "type")) == 0))
        name = NULL;
    return draft_parent(reading->agent, kind, name, (const Node *const *)children->pdata,
                        children->len, span);
}

static const Node *read_node(Reading *reading, const cJSON *item, Span around)
{
    if (!cJSON_IsObject(item))
        return report(reading, around, "a node must be an object, with a \"type\"");
    Span span = span_of(reading, item);
    const char *type = text_of(item, "type");
    const cJSON *children = cJSON_GetObjectItem(item, "children");
    if (type == NULL || *type == '\0')
        return report(reading, span, "this node has no \"type\"");
    if (children != NULL && !cJSON_IsArray(children) && !cJSON_IsNull(children))
        return report(reading, span, "a node's \"children\" must be a list");
    bool is_selector =
        g_ascii_strcasecmp(type, "Selector") == 0 || g_ascii_strcasecmp(type, "Fallback") == 0;
    if (is_selector || g_ascii_strcasecmp(type, "Sequence") == 0) {
        if (!cJSON_IsArray(children))
            return report(reading, span, "this node has no \"children\"");
        return read_parent(reading, item, is_selector ? NODE_SELECTOR : NODE_REACTIVE_SEQUENCE,
                           span);
    }
    if ((children == NULL || children->child == NULL) && cJSON_GetObjectItem(item, "child") == NULL)
        return read_leaf(reading, type, span);
    Diagnostics *diagnostics = reading->draft->diagnostics;
    diagnostics_error(diagnostics, span, UNKNOWN_CONTROL_MESSAGE, type,
                      source_line(diagnostics->source, span.offset));
    diagnostics_help(diagnostics, UNKNOWN_CONTROL_HELP);
    return draft_gap(reading->agent, span);
}

static Tree *read_tree_record(Reading *reading, const cJSON *record)
{
    const char *name = text_of(record, "name");
    const char *doc = text_of(record, "doc");
    const cJSON *instance = cJSON_GetObjectItem(record, "instance");
    Tree *tree =
        draft_tree(reading->agent, name != NULL ? name : "main", true, span_of(reading, record));
    tree->instance = cJSON_IsNumber(instance) ? instance->valueint : EVERY_INSTANCE;
    tree->doc = doc != NULL ? arena_string(reading->draft->arena, doc, strlen(doc)) : NULL;
    return tree;
}

static void read_agent(Reading *reading, const cJSON *record)
{
    GPtrArray *trees = reading->agent->trees;
    const cJSON *item = NULL;
    const cJSON *conditions = cJSON_GetObjectItem(record, "conditions");
    const cJSON *records = cJSON_GetObjectItem(record, "trees");
    cJSON_ArrayForEach(item, conditions)
    {
        if (item->string != NULL && cJSON_IsString(item))
            g_hash_table_insert(reading->agent->sources, item->string, item->valuestring);
    }
    g_hash_table_remove_all(reading->awaited);
    g_hash_table_remove_all(reading->subtrees);
    guint number = trees->len;
    cJSON_ArrayForEach(item, records)
    {
        Tree *tree = read_tree_record(reading, item);
        if (cJSON_GetObjectItem(item, "root") == NULL)
            g_hash_table_insert(reading->awaited, (void *)tree->name, tree);
    }
    cJSON_ArrayForEach(item, records)
    {
        Tree *tree = trees->pdata[number++];
        const cJSON *root = cJSON_GetObjectItem(item, "root");
        if (cJSON_IsString(root))
            root = cJSON_GetObjectItem(reading->document, "behaviortree");
        if (root != NULL)
            tree->root = read_node(reading, root, tree->span);
    }
    /* An edit may have taken out every copy of a subtree. */
    for (number = trees->len; number > 0; number--) {
        if (((const Tree *)trees->pdata[number - 1])->root == NULL)
            g_ptr_array_remove_index(trees, number - 1);
    }
}

static void read_ours(Reading *reading, const cJSON *record)
{
    g_autoptr(GString) interface = g_string_new(NULL);
    const cJSON *item = NULL;
    const cJSON *lines = cJSON_GetObjectItem(record, "interface");
    const cJSON *agents = cJSON_GetObjectItem(record, "agents");
    const cJSON *version = cJSON_GetObjectItem(record, "version");
    cJSON_ArrayForEach(item, lines)
        g_string_append_printf(interface, "%s\n", cJSON_IsString(item) ? item->valuestring : "");
    if (!draft_start_ours(reading->draft, cJSON_IsNumber(version) ? version->valuedouble : 0,
                          interface->str, span_of(reading, record)))
        return;
    cJSON_ArrayForEach(item, agents)
    {
        reading->agent =
            draft_find_agent(reading->draft, text_of(item, "name"), span_of(reading, item));
        if (reading->agent != NULL)
            read_agent(reading, item);
    }
}

static void read_document(Reading *reading)
{
    const cJSON *root = cJSON_GetObjectItem(reading->document, "behaviortree");
    const cJSON *record = cJSON_GetObjectItem(reading->document, "btqc");
    Span span = span_of(reading, reading->document);
    if (root == NULL && text_of(reading->document, "type") != NULL)
        root = reading->document;
    if (root == NULL) {
        diagnostics_error(reading->draft->diagnostics, span,
                          "this JSON holds no tree: it has no \"behaviortree\"");
    } else if (record != NULL) {
        read_ours(reading, record);
    } else {
        reading->agent = draft_start_foreign(reading->draft);
        Tree *tree = draft_tree(reading->agent, "main", true, span);
        tree->root = read_node(reading, root, span);
    }
}

void import_json(Draft *draft)
{
    const Source *source = draft->diagnostics->source;
    const char *end = source->text;
    g_autoptr(cJSON) document = cJSON_ParseWithOpts(source->text, &end, true);
    if (document == NULL) {
        diagnostics_error(
            draft->diagnostics, (Span){MIN((uint32_t)(end - source->text), source->length), 0},
            "this is not valid JSON, or it nests past %d levels", CJSON_NESTING_LIMIT);
        return;
    }
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) awaited = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) subtrees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {.draft = draft,
                       .document = document,
                       .places = places,
                       .awaited = awaited,
                       .subtrees = subtrees};
    find_places(&reading, document, source->text);
    read_document(&reading);
}
