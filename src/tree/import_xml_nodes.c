/* Turns the nodes of BehaviorTree.CPP into ours. One with no match is an error, and one whose match
 * differs in timing gets a warning. What our own export added is taken off again. */
#include <string.h>

#include "tree/exchange.h"
#include "tree/import_xml.h"

/* An element, with its children read. */
typedef struct {
    XmlImport *import;
    DraftAgent *agent;
    const XmlElement *element;
    const char *name;
    Span span;
    GPtrArray *children;
    bool has_pauses;
} Parts;

typedef Node *NodeReader(const Parts *parts, NodeKind kind);

typedef struct {
    const char *name;
    NodeReader *read;
    NodeKind kind;
    size_t fewest_children, most_children;
} KnownNode;

const char *xml_node_name(const XmlElement *element)
{
    static const char *const explicit_tags[] = {"Action",  "Condition",   "Control", "Decorator",
                                                "SubTree", "SubTreePlus", NULL};
    const char *id = xml_attribute(element, "ID");
    return id != NULL && g_strv_contains(explicit_tags, element->tag) ? id : element->tag;
}

static Node *refuse(const Parts *parts, const char *reason)
{
    xml_report(parts->import, SEVERITY_ERROR, parts->element, "cannot import '%s': %s", parts->name,
               reason);
    return draft_gap(parts->agent, parts->span);
}

static Node *pair(const Parts *parts, NodeKind kind, const Node *first, const Node *second)
{
    return draft_parent(parts->agent, kind, NULL, (const Node *[]){first, second}, 2, parts->span);
}

static Node *above(const Parts *parts, NodeKind kind, const Node *child)
{
    return draft_parent(parts->agent, kind, NULL, &child, 1, parts->span);
}

static Node *check_of(const Parts *parts, const Condition *condition, bool is_negated)
{
    return draft_check(parts->agent,
                       is_negated ? condition_not(parts->import->draft->arena, condition)
                                  : condition,
                       parts->span);
}

static const Condition *script_of(const Parts *parts, const char *attribute)
{
    const char *code = xml_attribute(parts->element, attribute);
    parts->import->current->reads_blackboard = true;
    return import_script(parts->agent, code != NULL ? code : "", parts->span);
}

static Node *read_plain(const Parts *parts, NodeKind kind)
{
    const Node *first = parts->children->pdata[0];
    if (kind == NODE_INVERT && first->kind == NODE_CHECK && !parts->import->draft->is_ours)
        return check_of(parts, first->condition, true);
    return draft_parent(parts->agent, kind, xml_attribute(parts->element, "name"),
                        (const Node *const *)parts->children->pdata, parts->children->len,
                        parts->span);
}

static Node *read_sequence(const Parts *parts, NodeKind kind)
{
    bool has_steps = false;
    for (guint number = 0; number + 1 < parts->children->len; number++)
        has_steps |= ((const Node *)parts->children->pdata[number])->kind != NODE_CHECK;
    if (strcmp(parts->name, "SequenceWithMemory") == 0 || strcmp(parts->name, "SequenceStar") == 0)
        xml_report(parts->import, SEVERITY_WARNING, parts->element,
                   "'%s' becomes a 'sequence', which starts again from its first child after a "
                   "failure or a halt",
                   parts->name);
    else if (has_steps && !parts->has_pauses)
        xml_report(parts->import, SEVERITY_WARNING, parts->element,
                   "'%s' becomes a 'sequence', which takes one step a tick rather than going on at "
                   "once",
                   parts->name);
    return read_plain(parts, kind);
}

/* The value of the first of these attributes that it has, or else `fallback`. */
static bool read_count(const Parts *parts, const char *const *names, gint64 fallback, gint64 *count)
{
    const char *text = NULL;
    for (; text == NULL && *names != NULL; names++)
        text = xml_attribute(parts->element, *names);
    g_autofree char *digits = text != NULL ? g_strstrip(g_strdup(text)) : NULL;
    *count = fallback;
    return text == NULL || g_ascii_string_to_signed(digits, 10, INT32_MIN, INT32_MAX, count, NULL);
}

static Node *read_parallel(const Parts *parts, NodeKind kind)
{
    gint64 count = parts->children->len;
    gint64 successes = 0;
    gint64 failures = 0;
    /* The oldest form has one threshold, and fails only when that cannot be met. */
    bool is_oldest = xml_attribute(parts->element, "threshold") != NULL;
    if (!read_count(parts,
                    (const char *[]){"success_count", "success_threshold", "threshold", NULL}, -1,
                    &successes) ||
        !read_count(parts, (const char *[]){"failure_count", "failure_threshold", NULL},
                    is_oldest ? -1 : 1, &failures))
        return refuse(parts, "its counts must be whole numbers");
    successes += successes < 0 ? count + 1 : 0;
    failures += failures < 0 ? count + 1 : 0;
    if (successes < 1 || successes > count)
        return refuse(parts,
                      "it must wait for at least one success, and no more than it has children");
    if (failures < count - successes + 1)
        return refuse(parts, "it can fail while enough children may yet succeed, which 'parallel' "
                             "never does; set failure_count=\"-1\"");
    if (!parts->import->draft->is_ours)
        xml_report(parts->import, SEVERITY_WARNING, parts->element,
                   "'Parallel' becomes a 'parallel', which ticks all its children even on the tick "
                   "that decides it");
    Node *node = read_plain(parts, kind);
    node->number = (int32_t)successes;
    return node;
}

static Node *read_attempts(const Parts *parts, NodeKind kind)
{
    gint64 count = 0;
    bool is_endless = strcmp(parts->name, "KeepRunningUntilFailure") == 0;
    if (!read_count(parts, (const char *[]){"num_cycles", "num_attempts", NULL},
                    is_endless ? -1 : 0, &count) ||
        count == 0 || count < -1)
        return refuse(parts, "its count must be a whole number above zero, or -1");
    if (count == -1)
        xml_report(parts->import, SEVERITY_WARNING, parts->element,
                   "'%s' has no end; here it stops after 2,147,483,647 attempts", parts->name);
    else if (!parts->import->draft->is_ours)
        xml_report(parts->import, SEVERITY_WARNING, parts->element,
                   "'%s' becomes '%s', which makes at most one attempt a tick", parts->name,
                   node_kind_name(kind));
    Node *node = read_plain(parts, kind);
    node->number = count == -1 ? INT32_MAX : (int32_t)count;
    return node;
}

static Node *read_force_failure(const Parts *parts, NodeKind kind)
{
    return above(parts, NODE_INVERT, read_plain(parts, kind));
}

/* `kind` joins the test to a branch: anew on every tick, or once. */
static Node *read_branching(const Parts *parts, NodeKind kind)
{
    const Node *const *children = (const Node *const *)parts->children->pdata;
    if (children[0]->kind != NODE_CHECK)
        return refuse(parts, "its first child must be a condition, declared in <TreeNodesModel> or "
                             "written as <Condition ID=\"...\"/>");
    Node *then = pair(parts, kind, children[0], children[1]);
    if (parts->children->len == 2)
        return then;
    if (kind == NODE_SEQUENCE)
        xml_report(parts->import, SEVERITY_WARNING, parts->element,
                   "here 'IfThenElse' also tries its third child if the second fails after the "
                   "condition has turned false");
    return pair(parts, kind == NODE_SEQUENCE ? NODE_STICKY_SELECTOR : NODE_SELECTOR, then,
                pair(parts, kind, check_of(parts, children[0]->condition, true), children[2]));
}

/* Fails or succeeds at once if the condition holds when the node starts. */
static Node *unless(const Parts *parts, const Condition *condition, bool succeeds, const Node *node)
{
    return pair(parts, succeeds ? NODE_STICKY_SELECTOR : NODE_SEQUENCE,
                check_of(parts, condition, !succeeds), node);
}

static Node *read_precondition(const Parts *parts, G_GNUC_UNUSED NodeKind kind)
{
    const char *status = xml_attribute(parts->element, "else");
    bool succeeds = g_strcmp0(status, "SUCCESS") == 0;
    if (status != NULL && !succeeds && strcmp(status, "FAILURE") != 0)
        return refuse(parts, "its 'else' must be SUCCESS or FAILURE");
    return unless(parts, condition_not(parts->import->draft->arena, script_of(parts, "if")),
                  succeeds, parts->children->pdata[0]);
}

static Node *read_always(const Parts *parts, G_GNUC_UNUSED NodeKind kind)
{
    bool succeeds = strcmp(parts->name, "AlwaysSuccess") == 0;
    return check_of(parts, condition_constant(parts->import->draft->arena, succeeds), false);
}

static Node *read_script_condition(const Parts *parts, G_GNUC_UNUSED NodeKind kind)
{
    return check_of(parts, script_of(parts, "code"), false);
}

static Node *read_unmatched(const Parts *parts, NodeKind kind)
{
    return refuse(parts,
                  kind == NODE_TIMEOUT
                      ? "it counts milliseconds, and our trees count ticks; take it out, and "
                        "add 'timeout' or 'cooldown' to the .bt file"
                      : "no node of ours acts as it does");
}

static const KnownNode KNOWN_NODES[] = {
    {"Sequence", read_sequence, NODE_SEQUENCE, 1, SIZE_MAX},
    {"AsyncSequence", read_sequence, NODE_SEQUENCE, 1, SIZE_MAX},
    {"SequenceWithMemory", read_sequence, NODE_SEQUENCE, 1, SIZE_MAX},
    {"SequenceStar", read_sequence, NODE_SEQUENCE, 1, SIZE_MAX},
    {"ReactiveSequence", read_plain, NODE_REACTIVE_SEQUENCE, 1, SIZE_MAX},
    {"Fallback", read_plain, NODE_STICKY_SELECTOR, 1, SIZE_MAX},
    {"ReactiveFallback", read_plain, NODE_SELECTOR, 1, SIZE_MAX},
    {"Parallel", read_parallel, NODE_PARALLEL, 1, SIZE_MAX},
    {"IfThenElse", read_branching, NODE_SEQUENCE, 2, 3},
    {"WhileDoElse", read_branching, NODE_REACTIVE_SEQUENCE, 2, 3},
    {"Inverter", read_plain, NODE_INVERT, 1, 1},
    {"ForceSuccess", read_plain, NODE_SUCCEED, 1, 1},
    {"ForceFailure", read_force_failure, NODE_SUCCEED, 1, 1},
    {"Repeat", read_attempts, NODE_REPEAT, 1, 1},
    {"KeepRunningUntilFailure", read_attempts, NODE_REPEAT, 1, 1},
    {"RetryUntilSuccessful", read_attempts, NODE_RETRY, 1, 1},
    {"RetryUntilSuccesful", read_attempts, NODE_RETRY, 1, 1}, /* as version 3 spelled it */
    {"Precondition", read_precondition, NODE_SEQUENCE, 1, 1},
    {"AlwaysSuccess", read_always, NODE_CHECK, 0, 0},
    {"AlwaysFailure", read_always, NODE_CHECK, 0, 0},
    {"ScriptCondition", read_script_condition, NODE_CHECK, 0, 0},
    {"Timeout", read_unmatched, NODE_TIMEOUT, 1, 1},
    {"Delay", read_unmatched, NODE_TIMEOUT, 1, 1},
    {"RunOnce", read_unmatched, NODE_ONCE, 1, 1},
    {"AsyncFallback", read_unmatched, NODE_STICKY_SELECTOR, 1, SIZE_MAX},
    {"ParallelAll", read_unmatched, NODE_PARALLEL, 1, SIZE_MAX}};

static bool is_port(const char *name)
{
    return name[0] != '_' && strcmp(name, "name") != 0 && strcmp(name, "ID") != 0;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Null if it has none. */
static char *ports_text(const XmlElement *element)
{
    g_autoptr(GPtrArray) ports = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *port = element->attributes; *port != NULL; port += 2) {
        if (is_port(port[0]))
            g_ptr_array_add(ports, g_strdup_printf("%s=\"%s\"", port[0], port[1]));
    }
    g_ptr_array_sort(ports, compare_texts);
    g_ptr_array_add(ports, NULL);
    return ports->len > 1 ? g_strjoinv(" ", (char **)ports->pdata) : NULL;
}

static bool is_set(const XmlElement *element, const char *name)
{
    const char *value = xml_attribute(element, name);
    return value != NULL && (g_ascii_strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0);
}

static Node *read_subtree(const Parts *parts, XmlTree *named)
{
    XmlImport *import = parts->import;
    if (named == NULL)
        return refuse(parts, "there is no tree with that ID");
    if (named->is_being_read)
        return refuse(parts, "a tree cannot name itself, directly or through another");
    if (named->agent != NULL && named->agent != parts->agent)
        return refuse(parts, "that tree is another agent's");
    xml_import_tree(import, named, parts->agent);
    bool shares = is_set(parts->element, "_autoremap") || is_set(parts->element, "__autoremap") ||
                  is_set(parts->element, "__shared_blackboard");
    bool renames = false;
    for (const char *const *port = parts->element->attributes; *port != NULL; port += 2) {
        g_autofree char *same = g_strdup_printf("{%s}", port[0]);
        shares |= is_port(port[0]);
        renames |= is_port(port[0]) && strcmp(port[1], same) != 0 && strcmp(port[1], "{=}") != 0;
    }
    if (named->reads_blackboard && (renames || !shares))
        return refuse(parts,
                      "its scripts read a blackboard of its own, and our subtrees share their "
                      "agent's observations; give it _autoremap=\"true\" and no other ports");
    if (renames)
        xml_report(import, SEVERITY_WARNING, parts->element,
                   "our subtrees have no ports, so what is passed to '%s' is left out",
                   parts->name);
    import->current->reads_blackboard |= named->reads_blackboard;
    Node *node = node_subtree(import->draft->arena, named->tree);
    node->span = parts->span;
    return node;
}

static Node *read_leaf(const Parts *parts)
{
    const char *model = g_hash_table_lookup(parts->import->models, parts->name);
    g_autofree char *ports = ports_text(parts->element);
    if (strcmp(parts->element->tag, "Condition") == 0 || g_strcmp0(model, "Condition") == 0) {
        const Observation *seen =
            draft_observation(parts->agent, parts->name, ports, TYPE_BOOL, parts->span);
        return check_of(parts, draft_condition(parts->agent, seen->name), false);
    }
    if (strcmp(parts->name, "Script") == 0 || strcmp(parts->name, "SetBlackboard") == 0)
        xml_report(
            parts->import, SEVERITY_WARNING, parts->element,
            "'%s' becomes an action for the game to carry out; tests see what it changes only "
            "on the next tick",
            parts->name);
    /* Our export puts an underscore after a name that is the library's. */
    const Interface *interface = &parts->agent->interface;
    g_autofree char *stem =
        g_strndup(parts->name, strlen(parts->name) - g_str_has_suffix(parts->name, "_"));
    bool is_stem = parts->import->draft->is_ours &&
                   interface_find_action(interface, parts->name) < 0 &&
                   interface_find_action(interface, stem) >= 0;
    return draft_action(parts->agent, is_stem ? stem : parts->name, ports, parts->span);
}

static Node *read_by_name(const Parts *parts)
{
    size_t count = parts->children->len;
    XmlTree *named = g_hash_table_lookup(parts->import->trees_by_id, parts->name);
    if (count == 0 &&
        (g_str_has_prefix(parts->element->tag, "SubTree") ||
         (named != NULL && !named->is_being_read && parts->name == parts->element->tag &&
          !g_hash_table_contains(parts->import->models, parts->name))))
        return read_subtree(parts, named);
    for (const KnownNode *known = KNOWN_NODES; known < KNOWN_NODES + G_N_ELEMENTS(KNOWN_NODES);
         known++) {
        if (strcmp(known->name, parts->name) != 0)
            continue;
        if (count < known->fewest_children || count > known->most_children)
            return refuse(parts, count < known->fewest_children ? "it has too few children"
                                                                : "it has too many children");
        return known->read(parts, known->kind);
    }
    if (count == 0)
        return read_leaf(parts);
    xml_report(parts->import, SEVERITY_ERROR, parts->element, UNKNOWN_CONTROL_MESSAGE, parts->name,
               source_line(parts->import->current->source, parts->element->span.offset));
    diagnostics_help(parts->import->draft->diagnostics, UNKNOWN_CONTROL_HELP);
    return draft_gap(parts->agent, parts->span);
}

static bool may_be_skipped(const XmlElement *element)
{
    return xml_attribute(element, "_skipIf") != NULL || xml_attribute(element, "_while") != NULL;
}

/* To a sequence a skipped child is a success, and to a fallback a failure, unless all are skipped.
 */
static Node *with_skipping(const Parts *parts, const XmlElement *parent, Node *node)
{
    const XmlElement *steady = parent->first_child;
    while (steady != NULL && may_be_skipped(steady))
        steady = steady->next;
    bool succeeds = strstr(xml_node_name(parent), "Sequence") != NULL;
    if (steady == NULL || (!succeeds && !g_str_has_suffix(xml_node_name(parent), "Fallback")))
        return refuse(parts, "'_skipIf' and '_while' can be read only in a sequence or a fallback "
                             "that has a child with neither");
    if (xml_attribute(parts->element, "_while") != NULL)
        node = pair(parts, succeeds ? NODE_SELECTOR : NODE_REACTIVE_SEQUENCE,
                    check_of(parts, script_of(parts, "_while"), succeeds), node);
    if (xml_attribute(parts->element, "_skipIf") != NULL)
        node = unless(parts, script_of(parts, "_skipIf"), succeeds, node);
    return node;
}

/* Whether it has the attribute, other than for our export's own flag. */
static bool has_script(const Parts *parts, const char *attribute)
{
    const char *code = xml_attribute(parts->element, attribute);
    return code != NULL && strcmp(code, EXCHANGE_COMMITTED) != 0 &&
           !g_str_has_prefix(code, EXCHANGE_COMMITTED " :=");
}

static Node *with_scripts(const Parts *parts, const XmlElement *parent, Node *node)
{
    if (has_script(parts, "_post") || has_script(parts, "_onSuccess") ||
        has_script(parts, "_onFailure") || has_script(parts, "_onHalted"))
        return refuse(parts,
                      "it runs a script when it ends, and our trees change no variables; move "
                      "that into an action");
    if (may_be_skipped(parts->element))
        node = with_skipping(parts, parent, node);
    if (has_script(parts, "_successIf"))
        node = unless(parts, script_of(parts, "_successIf"), true, node);
    if (has_script(parts, "_failureIf"))
        node = unless(parts, script_of(parts, "_failureIf"), false, node);
    return node;
}

static Node *read_node(XmlImport *import, const XmlElement *element, const XmlElement *parent)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    Parts parts = {.import = import,
                   .agent = import->current->agent,
                   .element = element,
                   .name = xml_node_name(element),
                   .span = xml_place(import, element),
                   .children = children};
    if (import->depth > 4 * NESTING_LIMIT)
        return refuse(&parts, "its subtrees nest too deeply");
    bool is_sequence = strcmp(parts.name, "Sequence") == 0;
    bool sets_flag = false;
    import->depth++;
    for (const XmlElement *child = element->first_child; child != NULL; child = child->next) {
        const char *code = xml_attribute(child, "code");
        if (is_sequence && strcmp(xml_node_name(child), EXCHANGE_PAUSE) == 0 && child->next != NULL)
            parts.has_pauses = true;
        else if (is_sequence && code != NULL && g_str_has_prefix(code, EXCHANGE_COMMITTED " :="))
            sets_flag = true;
        else
            g_ptr_array_add(children, read_node(import, child, element));
    }
    Node *node = sets_flag && children->len == 1 ? children->pdata[0] : read_by_name(&parts);
    import->depth--;
    if (sets_flag && !import->draft->is_ours)
        return refuse(&parts, "the <btqc> element, which says what commits, has been lost; export "
                              "the file again");
    return with_scripts(&parts, parent, node);
}

const Node *xml_import_root(XmlImport *import, const XmlElement *element)
{
    if (element->child_count == 1)
        return read_node(import, element->first_child, element);
    xml_report(import, SEVERITY_ERROR, element, "a <BehaviorTree> must have exactly one child");
    return draft_gap(import->current->agent, xml_place(import, element));
}
