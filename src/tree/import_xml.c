/* Gathers the trees of a BehaviorTree.CPP file, version 3 or 4, and of those that it includes, and
 * settles whose each is and what it is called. */
#include "tree/import_xml.h"

#include <string.h>

#include "tree/exchange.h"

enum { INCLUDED_FILE_LIMIT = 200 };

Span xml_place(const XmlImport *import, const XmlElement *element)
{
    return import->current->inclusion != NULL ? *import->current->inclusion : element->span;
}

void xml_report(XmlImport *import, Severity severity, const XmlElement *element, const char *format,
                ...)
{
    if (severity == SEVERITY_WARNING && !g_hash_table_add(import->warned, (void *)format))
        return;
    const XmlTree *tree = import->current;
    g_autoptr(GString) message = g_string_new(NULL);
    if (tree->inclusion != NULL)
        g_string_printf(message, "in %s:%u, ", tree->source->path,
                        source_line(tree->source, element->span.offset));
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    if (severity == SEVERITY_ERROR)
        diagnostics_error(import->draft->diagnostics, xml_place(import, element), "%s",
                          message->str);
    else
        diagnostics_warning(import->draft->diagnostics, xml_place(import, element), "%s",
                            message->str);
}

static bool is_tag(const XmlElement *element, const char *tag)
{
    return strcmp(element->tag, tag) == 0;
}

static void add_tree(XmlImport *import, const XmlElement *element)
{
    XmlTree *tree = arena_copy(import->draft->arena, import->current, 1, sizeof *tree);
    const char *id = xml_attribute(element, "ID");
    tree->id = id != NULL ? id : "BehaviorTree";
    tree->element = element;
    if (g_hash_table_insert(import->trees_by_id, (void *)tree->id, tree))
        g_ptr_array_add(import->trees, tree);
    else
        xml_report(import, SEVERITY_ERROR, element, "there is a tree '%s' already", tree->id);
}

static void gather(XmlImport *import, const XmlElement *root, GHashTable *paths);

static void include(XmlImport *import, const XmlElement *element, GHashTable *paths)
{
    const char *written = xml_attribute(element, "path");
    if (written == NULL || xml_attribute(element, "ros_pkg") != NULL) {
        xml_report(import, SEVERITY_ERROR, element,
                   "an <include> needs a 'path', and no 'ros_pkg'");
        return;
    }
    g_autofree char *folder = g_path_get_dirname(import->current->source->path);
    g_autofree char *path =
        g_path_is_absolute(written) ? g_strdup(written) : g_build_filename(folder, written, NULL);
    if (!g_hash_table_add(paths, g_canonicalize_filename(path, NULL)))
        return;
    g_autoptr(GError) failure = NULL;
    const Source *source = NULL;
    if (g_hash_table_size(paths) > INCLUDED_FILE_LIMIT)
        error_set(&failure, ERROR_INPUT, "that passes the limit of %d files", INCLUDED_FILE_LIMIT);
    else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        error_set(&failure, ERROR_INPUT, "there is no file %s", path);
    else
        source = source_read(import->draft->arena, path, &failure);
    g_autoptr(Diagnostics) inner = source != NULL ? diagnostics_new(source) : NULL;
    const XmlElement *root = source != NULL ? xml_read(import->draft->arena, inner) : NULL;
    if (root == NULL) {
        const Diagnostic *cause = source != NULL ? inner->latest : NULL;
        if (cause != NULL)
            error_set(&failure, ERROR_INPUT, "on its line %u, %s", cause->line, cause->message);
        xml_report(import, SEVERITY_ERROR, element, "cannot include '%s': %s", written,
                   failure->message);
        return;
    }
    XmlTree *outer = import->current;
    XmlTree file = {.source = source,
                    .inclusion = outer->inclusion != NULL ? outer->inclusion : &element->span};
    import->current = &file;
    gather(import, root, paths);
    import->current = outer;
}

/* `import->current` stands for the file. */
static void gather(XmlImport *import, const XmlElement *root, GHashTable *paths)
{
    for (const XmlElement *child = root->first_child; child != NULL; child = child->next) {
        if (is_tag(child, "BehaviorTree"))
            add_tree(import, child);
        if (is_tag(child, "include"))
            include(import, child, paths);
        for (const XmlElement *model = child->first_child;
             is_tag(child, "TreeNodesModel") && model != NULL; model = model->next)
            g_hash_table_insert(import->models, (void *)xml_node_name(model), (void *)model->tag);
    }
}

void xml_import_tree(XmlImport *import, XmlTree *tree, DraftAgent *agent)
{
    XmlTree *outer = import->current;
    import->current = tree;
    if (tree->agent == NULL) {
        tree->agent = agent;
        tree->tree = draft_tree(agent, tree->id, false, xml_place(import, tree->element));
    }
    if (tree->tree->root == NULL) {
        tree->is_being_read = true;
        tree->tree->root = xml_import_root(import, tree->element);
        tree->is_being_read = false;
    }
    import->current = outer;
}

static void read_record(XmlImport *import, const XmlElement *record)
{
    DraftAgent *agent =
        draft_find_agent(import->draft, xml_attribute(record, "agent"), record->span);
    const char *code = xml_attribute(record, "code");
    const char *id = xml_attribute(record, "ID");
    const char *name = xml_attribute(record, "name");
    const char *instance = xml_attribute(record, "instance");
    if (agent != NULL && code != NULL)
        g_hash_table_insert(agent->sources, (void *)code, (void *)xml_attribute(record, "source"));
    XmlTree *tree = id != NULL ? g_hash_table_lookup(import->trees_by_id, id) : NULL;
    if (agent == NULL || tree == NULL || tree->agent != NULL || name == NULL)
        return;
    tree->agent = agent;
    tree->tree = draft_tree(agent, name, true,
                            tree->inclusion != NULL ? *tree->inclusion : tree->element->span);
    tree->tree->doc = xml_attribute(record, "doc");
    if (instance != NULL)
        tree->tree->instance = (int32_t)MIN(g_ascii_strtoull(instance, NULL, 10), INSTANCE_LIMIT);
}

/* Gives the agent that gets any tree that the record does not know of. */
static DraftAgent *start_ours(XmlImport *import, const XmlElement *record)
{
    const char *version = xml_attribute(record, "version");
    const char *interface = "";
    for (const XmlElement *child = record->first_child; child != NULL; child = child->next)
        interface = is_tag(child, "interface") ? child->text : interface;
    if (!draft_start_ours(import->draft, version != NULL ? g_ascii_strtod(version, NULL) : 0,
                          interface, record->span))
        return NULL;
    for (const XmlElement *child = record->first_child; child != NULL; child = child->next) {
        if (!is_tag(child, "interface"))
            read_record(import, child);
    }
    if (import->draft->agents->len == 0)
        return draft_start_foreign(import->draft);
    return import->draft->agents->pdata[0];
}

static void mark_named(XmlImport *import, const XmlElement *element)
{
    for (const XmlElement *child = element->first_child; child != NULL; child = child->next) {
        XmlTree *named = g_hash_table_lookup(import->trees_by_id, xml_node_name(child));
        if (named != NULL && child->child_count == 0)
            named->is_named = true;
        mark_named(import, child);
    }
}

/* The tree that the file says to run, or else the first that no other names. */
static XmlTree *find_main(XmlImport *import, const XmlElement *root)
{
    const char *id = xml_attribute(root, "main_tree_to_execute");
    XmlTree *first = id != NULL ? g_hash_table_lookup(import->trees_by_id, id) : NULL;
    if (id != NULL && first == NULL)
        xml_report(import, SEVERITY_ERROR, root,
                   "'main_tree_to_execute' is '%s', and there is no such tree", id);
    if (id != NULL)
        return first;
    for (guint number = 0; number < import->trees->len; number++)
        mark_named(import, ((const XmlTree *)import->trees->pdata[number])->element);
    for (guint number = 0; number < import->trees->len; number++) {
        XmlTree *tree = import->trees->pdata[number];
        if (tree->is_named || tree->inclusion != NULL)
            continue;
        if (first != NULL) {
            xml_report(import, SEVERITY_ERROR, root,
                       "either '%s' or '%s' could be the tree to run; say which with "
                       "main_tree_to_execute=\"%s\"",
                       first->id, tree->id, first->id);
            return NULL;
        }
        first = tree;
    }
    return first != NULL ? first : import->trees->pdata[0];
}

static DraftAgent *start_foreign(XmlImport *import, const XmlElement *root)
{
    XmlTree *first = find_main(import, root);
    if (first == NULL)
        return NULL;
    first->agent = draft_start_foreign(import->draft);
    first->tree = draft_tree(first->agent, "main", true,
                             first->inclusion != NULL ? *first->inclusion : first->element->span);
    return first->agent;
}

static void read_trees(XmlImport *import, const XmlElement *root)
{
    const XmlElement *record = root->first_child;
    while (record != NULL && !is_tag(record, "btqc"))
        record = record->next;
    DraftAgent *agent = record != NULL ? start_ours(import, record) : start_foreign(import, root);
    /* Trees with an owner go first, so that they take with them the ones that they name. */
    for (int pass = 0; agent != NULL && pass < 2; pass++) {
        for (guint number = 0; number < import->trees->len; number++) {
            XmlTree *tree = import->trees->pdata[number];
            if (tree->agent != NULL || (pass == 1 && strcmp(tree->id, EXCHANGE_PAUSE) != 0))
                xml_import_tree(import, tree, agent);
        }
    }
}

void import_xml(Draft *draft)
{
    const XmlElement *root = xml_read(draft->arena, draft->diagnostics);
    if (root == NULL)
        return;
    g_autoptr(GPtrArray) trees = g_ptr_array_new();
    g_autoptr(GHashTable) trees_by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) models = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) warned = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    XmlTree file = {.source = draft->diagnostics->source};
    XmlImport import = {draft, trees, trees_by_id, models, warned, &file, 0};
    g_hash_table_add(paths, g_canonicalize_filename(file.source->path, NULL));
    gather(&import, root, paths);
    if (draft->diagnostics->error_count > 0)
        return;
    if (trees->len == 0)
        diagnostics_error(draft->diagnostics, root->span, "this XML holds no <BehaviorTree>%s",
                          g_hash_table_size(models) > 0 ? ", only models of nodes" : "");
    else
        read_trees(&import, root);
}
