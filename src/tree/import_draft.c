/* Keeps a draft's names and interface, and turns the draft into checked trees. */
#include "tree/import_draft.h"

#include <string.h>

#include "base/files.h"
#include "policy/names.h"
#include "tree/exchange.h"
#include "tree/print.h"

static void agent_free(void *pointer)
{
    DraftAgent *agent = pointer;
    g_ptr_array_unref(agent->trees);
    g_hash_table_unref(agent->names);
    g_hash_table_unref(agent->leaves);
    g_hash_table_unref(agent->sources);
}

Draft *draft_new(Arena *arena, Diagnostics *diagnostics)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){arena, diagnostics, g_ptr_array_new_with_free_func(agent_free), false};
    return draft;
}

void draft_free(Draft *draft)
{
    g_ptr_array_unref(draft->agents);
    g_free(draft);
}

static const char *new_name(DraftAgent *agent, const char *wanted)
{
    char *stem = name_from_text(agent->draft->arena, wanted);
    char *name = stem;
    guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(agent->names, stem)), 1);
    while (g_hash_table_contains(agent->names, name))
        name = arena_printf(agent->draft->arena, "%s_%u", stem, ++number);
    g_hash_table_insert(agent->names, name, NULL);
    g_hash_table_insert(agent->names, stem, GUINT_TO_POINTER(number));
    return name;
}

static char *leaf_key(DraftAgent *agent, const char *kind, const char *name, const char *variant)
{
    return arena_printf(agent->draft->arena, "%s %s\n%s", kind, name,
                        variant != NULL ? variant : "");
}

static void declare(DraftAgent *agent, const char *kind, const char *name)
{
    g_hash_table_insert(agent->names, (void *)name, NULL);
    g_hash_table_insert(agent->leaves, leaf_key(agent, kind, name, NULL), (void *)name);
}

static DraftAgent *add_agent(Draft *draft, const Interface *interface)
{
    DraftAgent *agent = ARENA_NEW(draft->arena, DraftAgent);
    agent->draft = draft;
    agent->interface = *interface;
    agent->interface.observations = agent->observations;
    agent->interface.actions = agent->actions;
    agent->trees = g_ptr_array_new();
    agent->names = g_hash_table_new(g_str_hash, g_str_equal);
    agent->leaves = g_hash_table_new(g_str_hash, g_str_equal);
    agent->sources = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t number = 0; number < interface->observation_count; number++) {
        agent->observations[number] = interface->observations[number];
        declare(agent, "observe", interface->observations[number].name);
    }
    for (int32_t number = 0; number < interface->action_count; number++) {
        agent->actions[number] = interface->actions[number];
        declare(agent, "action", interface->actions[number].name);
    }
    g_ptr_array_add(draft->agents, agent);
    return agent;
}

/* Errors in source that the user has never seen are put at `span`, and quote their line. */
static const TreeFile *read_source(Draft *draft, const char *text, const char *role, Span span)
{
    const Source *source =
        source_new(draft->arena, draft->diagnostics->source->path, text, strlen(text));
    g_autoptr(Diagnostics) inner = diagnostics_new(source);
    g_autoptr(GError) failure = NULL;
    const Model *model = model_check(draft->arena, inner, NULL, &failure);
    const TreeFile *file = model != NULL ? tree_file_from_model(draft->arena, model, inner) : NULL;
    for (size_t number = 0; file != NULL && number < file->spec_test_count; number++)
        diagnostics_error(inner, file->spec_tests[number].obstacle, "a test %s",
                          file->spec_tests[number].reason);
    for (guint number = 0; number < inner->items->len; number++) {
        const Diagnostic *item = inner->items->pdata[number];
        Span line = source_line_span(source, item->line);
        if (item->severity != SEVERITY_ERROR)
            continue;
        diagnostics_error(draft->diagnostics, span, "in %s, %s", role, item->message);
        g_autofree char *quoted =
            g_utf8_make_valid(&source->text[line.offset], MIN(line.length, 200));
        diagnostics_help(draft->diagnostics, "as .bt source, that line is: %s", g_strstrip(quoted));
    }
    if (file == NULL && draft->diagnostics->error_count == 0)
        diagnostics_error(draft->diagnostics, span, "%s cannot be read", role);
    return inner->error_count == 0 ? file : NULL;
}

bool draft_start_ours(Draft *draft, double version, const char *interface, Span span)
{
    if (version != EXCHANGE_VERSION) {
        diagnostics_error(draft->diagnostics, span,
                          "this btqc reads version %d of its exports, and the file is of another",
                          EXCHANGE_VERSION);
        return false;
    }
    const TreeFile *file = read_source(draft, interface, "the interface", span);
    for (int32_t agent = 0; file != NULL && agent < file->behavior_count; agent++)
        add_agent(draft, file->behaviors[agent].interface);
    draft->is_ours = true;
    return file != NULL;
}

DraftAgent *draft_start_foreign(Draft *draft)
{
    g_autofree char *stem = file_stem(draft->diagnostics->source->path);
    Interface interface = {
        .name = name_from_text(draft->arena, stem), .is_lone = true, .instance_count = 1};
    return add_agent(draft, &interface);
}

DraftAgent *draft_find_agent(Draft *draft, const char *name, Span span)
{
    for (guint number = 0; name != NULL && number < draft->agents->len; number++) {
        DraftAgent *agent = draft->agents->pdata[number];
        if (strcmp(agent->interface.name, name) == 0)
            return agent;
    }
    diagnostics_error(draft->diagnostics, span, "the interface has no agent '%s'",
                      name != NULL ? name : "");
    return NULL;
}

Tree *draft_tree(DraftAgent *agent, const char *name, bool is_exact, Span span)
{
    Arena *arena = agent->draft->arena;
    Tree *tree = ARENA_NEW(arena, Tree);
    *tree =
        (Tree){.name = is_exact ? arena_string(arena, name, strlen(name)) : new_name(agent, name),
               .instance = EVERY_INSTANCE,
               .span = span};
    if (is_exact)
        g_hash_table_insert(agent->names, (void *)tree->name, NULL);
    g_ptr_array_add(agent->trees, tree);
    return tree;
}

/* The name that the leaf has here. It is null for a new one past the limit. */
static const char *name_leaf(DraftAgent *agent, bool is_action, const char *name,
                             const char *variant, Span span)
{
    char *key = leaf_key(agent, is_action ? "action" : "observe", name, variant);
    const char *own = g_hash_table_lookup(agent->leaves, key);
    if (own != NULL)
        return own;
    int32_t limit = is_action ? ACTION_LIMIT : OBSERVATION_LIMIT;
    if ((is_action ? agent->interface.action_count : agent->interface.observation_count) == limit) {
        diagnostics_error(agent->draft->diagnostics, span, "'%s' is past the limit of %d %s", name,
                          limit, is_action ? "actions" : "observations");
        return NULL;
    }
    own = new_name(agent, name);
    g_hash_table_insert(agent->leaves, key, (void *)own);
    return own;
}

/* Says what the leaf was, unless its name says it all. */
static const char *leaf_doc(DraftAgent *agent, const char *own, const char *name,
                            const char *variant)
{
    if (variant == NULL && strcmp(own, name) == 0)
        return NULL;
    return arena_printf(agent->draft->arena, "%s%s%s", name, variant != NULL ? " " : "",
                        variant != NULL ? variant : "");
}

Node *draft_action(DraftAgent *agent, const char *name, const char *variant, Span span)
{
    const char *own = name_leaf(agent, true, name, variant, span);
    if (own == NULL)
        return draft_gap(agent, span);
    int32_t number = interface_find_action(&agent->interface, own);
    if (number < 0) {
        number = agent->interface.action_count++;
        agent->actions[number] = (Action){.name = own, .doc = leaf_doc(agent, own, name, variant)};
    }
    Node *node = node_action(agent->draft->arena, number);
    node->span = span;
    return node;
}

const Observation *draft_observation(DraftAgent *agent, const char *name, const char *variant,
                                     TypeKind type, Span span)
{
    const char *own = name_leaf(agent, false, name, variant, span);
    int32_t number = own != NULL ? interface_find_observation(&agent->interface, own) : 0;
    if (number < 0) {
        number = agent->interface.observation_count++;
        agent->observations[number] =
            (Observation){.name = own, .doc = leaf_doc(agent, own, name, variant), .type = type};
    }
    return &agent->observations[number];
}

const Condition *draft_condition(DraftAgent *agent, const char *source)
{
    Arena *arena = agent->draft->arena;
    Condition text = {.kind = CONDITION_SPEC_TEST,
                      .type = TYPE_BOOL,
                      .spec_text = arena_string(arena, source, strlen(source))};
    return arena_copy(arena, &text, 1, sizeof text);
}

Node *draft_check(DraftAgent *agent, const Condition *condition, Span span)
{
    Node *node = node_check(agent->draft->arena, condition);
    node->span = span;
    return node;
}

Node *draft_gap(DraftAgent *agent, Span span)
{
    return draft_check(agent, condition_constant(agent->draft->arena, false), span);
}

static bool is_requirement(const DraftAgent *agent, const Node *guard, const Node *guarded)
{
    if (guard->kind != NODE_CHECK || guard->condition->kind != CONDITION_SPEC_TEST ||
        guarded->kind != NODE_ACTION || agent->actions[guarded->number].requirement == NULL)
        return false;
    g_autoptr(GString) source = g_string_new(NULL);
    condition_print(source, agent->actions[guarded->number].requirement, &agent->interface);
    return strcmp(source->str, guard->condition->spec_text) == 0;
}

/* Null unless all the children but the last are checks. */
static Node *as_guard(DraftAgent *agent, const Node *const *children, size_t count)
{
    g_autofree const Condition **guards = g_new0(const Condition *, count);
    for (size_t number = 0; number + 1 < count; number++) {
        if (children[number]->kind != NODE_CHECK)
            return NULL;
        guards[number] = children[number]->condition;
    }
    Arena *arena = agent->draft->arena;
    return node_when(arena, condition_join(arena, OPERATION_AND, guards, count - 1),
                     children[count - 1]);
}

Node *draft_parent(DraftAgent *agent, NodeKind kind, const char *label, const Node *const *children,
                   size_t count, Span span)
{
    Arena *arena = agent->draft->arena;
    Node *node = NULL;
    if (kind == NODE_REACTIVE_SEQUENCE && count == 2 && g_strcmp0(label, EXCHANGE_REQUIRES) == 0 &&
        is_requirement(agent, children[0], children[1]))
        return arena_copy(arena, children[1], 1, sizeof *node);
    if (kind == NODE_REACTIVE_SEQUENCE && count >= 2 && label == NULL)
        node = as_guard(agent, children, count);
    if (node == NULL)
        node = node_composite(arena, kind, children, count);
    if (label != NULL && node_kind_is_composite(kind))
        node->label = arena_string(arena, label, strlen(label));
    node->span = span;
    return node;
}

/* The checked tree is fresh, and has the draft's shape. */
static void copy_places(const Source *source, const Node *draft, Node *checked)
{
    checked->span = draft->span;
    checked->line = source_line(source, draft->span.offset);
    for (size_t number = 0; number < MIN(draft->child_count, checked->child_count); number++)
        copy_places(source, draft->children[number], (Node *)checked->children[number]);
}

static void copy_tree_places(const Source *source, const Behavior *draft, const Behavior *checked)
{
    for (size_t number = 0; number < MIN(draft->tree_count, checked->tree_count); number++) {
        Tree *tree = (Tree *)checked->trees[number];
        tree->span = draft->trees[number]->span;
        copy_places(source, draft->trees[number]->root, (Node *)tree->root);
    }
}

const TreeFile *draft_finish(Draft *draft)
{
    if (draft->diagnostics->error_count > 0)
        return NULL;
    int32_t count = (int32_t)draft->agents->len;
    g_autofree Behavior *behaviors = g_new0(Behavior, (size_t)count);
    for (int32_t number = 0; number < count; number++) {
        DraftAgent *agent = draft->agents->pdata[number];
        behaviors[number] = (Behavior){&agent->interface, (const Tree *const *)agent->trees->pdata,
                                       agent->trees->len};
    }
    g_autofree char *text =
        tree_file_print(&(TreeFile){.behaviors = behaviors, .behavior_count = count});
    const TreeFile *checked = read_source(draft, text, "the imported tree", (Span){0, 1});
    if (checked == NULL)
        return NULL;
    TreeFile *file = arena_copy(draft->arena, checked, 1, sizeof *file);
    file->source = draft->diagnostics->source;
    for (int32_t number = 0; number < MIN(count, file->behavior_count); number++)
        copy_tree_places(file->source, &behaviors[number], &file->behaviors[number]);
    return file;
}
