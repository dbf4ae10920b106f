/* Writes XML that BehaviorTree.CPP 4 runs with its own nodes, given only the actions. Observations
 * are blackboard entries. Where its nodes differ from ours, more of them make up for it: a guard
 * before an action that `requires`, a pause between the steps of a sequence, and a flag that has
 * everything ahead of a committed action passed over. */
#include <string.h>

#include "base/writer.h"
#include "emit/export.h"
#include "emit/export_script.h"
#include "emit/export_shared.h"
#include "tree/analysis.h"
#include "tree/exchange.h"

enum { XML_DEPTH_LIMIT = 256, PAUSE_CASE_LIMIT = 16 };

typedef enum {
    HAS_ACTION = 1 << 0,
    HAS_COMMIT = 1 << 1,
    HAS_MEMORY = 1 << 2,
    MAY_SUCCEED_IDLY = 1 << 3, /* on a tick in which it runs no action */
    TRAITS_ARE_KNOWN = 1 << 4
} Trait;

typedef struct {
    Objections objections;
    Writer writer;
    const Interface *interface;
    GHashTable *names;      /* of nodes and trees */
    GHashTable *tree_names; /* by tree */
    GHashTable *traits;     /* by node */
    GHashTable *scripts;    /* that the record holds */
    Writer record;          /* what an import needs, beside the interface */
    bool has_pause;
} Xml;

static unsigned traits_of(const Xml *xml, const Node *node);

static unsigned work_out_traits(const Xml *xml, const Node *node)
{
    if (node->kind == NODE_SUBTREE)
        return traits_of(xml, node->subtree->root);
    if (node->kind == NODE_ACTION)
        return HAS_ACTION | (xml->interface->actions[node->number].commits ? HAS_COMMIT : 0);
    unsigned any = node_kind_has_memory(node->kind) ? HAS_MEMORY : 0;
    unsigned last = MAY_SUCCEED_IDLY;
    unsigned every = MAY_SUCCEED_IDLY;
    for (size_t number = 0; number < node->child_count; number++) {
        last = traits_of(xml, node->children[number]);
        any |= last;
        every &= last;
    }
    unsigned idly = any & MAY_SUCCEED_IDLY;
    if (node->kind == NODE_CHECK || node->kind == NODE_INVERT || node->kind == NODE_SUCCEED)
        idly = MAY_SUCCEED_IDLY;
    else if (node_kind_is_sequence(node->kind))
        idly = (node->kind == NODE_SEQUENCE || (any & HAS_COMMIT) != 0 ? last : every) &
               MAY_SUCCEED_IDLY;
    return (any & ~(unsigned)MAY_SUCCEED_IDLY) | idly;
}

static unsigned traits_of(const Xml *xml, const Node *node)
{
    unsigned traits = GPOINTER_TO_UINT(g_hash_table_lookup(xml->traits, node));
    if (traits == 0) {
        traits = work_out_traits(xml, node) | TRAITS_ARE_KNOWN;
        g_hash_table_insert(xml->traits, (void *)node, GUINT_TO_POINTER(traits));
    }
    return traits;
}

/* Characters that XML cannot hold become spaces. An attribute keeps its line ends only as
 * references. */
static char *escaped(const char *text, bool is_attribute)
{
    GString *safe = g_string_new(NULL);
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '<' || *next == '>' || *next == '&')
            g_string_append(safe, *next == '&' ? "&amp;" : *next == '<' ? "&lt;" : "&gt;");
        else if (is_attribute && (*next == '"' || *next == '\n'))
            g_string_append(safe, *next == '"' ? "&quot;" : "&#10;");
        else
            g_string_append_c(safe, g_ascii_iscntrl(*next) && *next != '\n' ? ' ' : *next);
    }
    return g_string_free(safe, FALSE);
}

/* A null value adds nothing. */
static void add_attribute(GString *attributes, const char *name, const char *value)
{
    g_autofree char *safe = value != NULL ? escaped(value, true) : NULL;
    if (safe != NULL)
        g_string_append_printf(attributes, " %s=\"%s\"", name, safe);
}

static bool is_library_name(const char *name)
{
    static const char words[] =
        " Action AlwaysFailure AlwaysSuccess AsyncFallback AsyncSequence BehaviorTree Condition"
        " Control Decorator Delay Fallback ForceFailure ForceSuccess IfThenElse Inverter"
        " KeepRunningUntilFailure LoopBool LoopDouble LoopInt LoopString Parallel ParallelAll"
        " Precondition ReactiveFallback ReactiveSequence Repeat RetryUntilSuccessful Root root"
        " RunOnce Script ScriptCondition Sequence SequenceStar SequenceWithMemory SetBlackboard"
        " SkipUnlessUpdated Sleep SubTree SubTreePlus Switch2 Switch3 Switch4 Switch5 Switch6 "
        "Timeout"
        " TryCatch Undefined UnsetBlackboard WaitValueUpdate WasEntryUpdated "
        "WhileDoElse " EXCHANGE_PAUSE " ";
    g_autofree char *word = g_strdup_printf(" %s ", name);
    return strstr(words, word) != NULL;
}

static char *action_tag(const Action *action)
{
    return g_strconcat(action->name, is_library_name(action->name) ? "_" : "", NULL);
}

static char *script_of(Xml *xml, const Node *node, const Condition *condition, const char *source)
{
    const char *obstacle = NULL;
    char *script = script_from_condition(condition, xml->interface, &obstacle);
    if (script == NULL)
        export_refuse(&xml->objections, node,
                      "a BehaviorTree.CPP script cannot test '%.200s' exactly, because of %s; make "
                      "it an observation",
                      source, obstacle);
    return script;
}

/* Import finds a test's source by its script, so where two tests that are worded differently come
 * to the same script, the later gets parentheses around it. */
static char *record_test(Xml *xml, const char *script, const char *source)
{
    GString *code = g_string_new(script);
    for (;; g_string_append_c(g_string_prepend_c(code, '('), ')')) {
        g_autoptr(GString) attributes = g_string_new(NULL);
        add_attribute(attributes, "agent", xml->interface->name);
        add_attribute(attributes, "code", code->str);
        const char *recorded = g_hash_table_lookup(xml->scripts, attributes->str);
        if (recorded == NULL) {
            g_hash_table_insert(xml->scripts, g_strdup(attributes->str), g_strdup(source));
            add_attribute(attributes, "source", source);
            writer_line(&xml->record, "<test%s/>", attributes->str);
        }
        if (recorded == NULL || strcmp(recorded, source) == 0)
            return g_string_free(code, FALSE);
    }
}

/* `passing` holds the attributes by which the parent passes over the element. */
static void write_test(Xml *xml, const Node *node, const Condition *condition, const char *passing)
{
    g_autoptr(GString) source = g_string_new(NULL);
    condition_print(source, condition, xml->interface);
    g_autofree char *script = script_of(xml, node, condition, source->str);
    g_autofree char *code = record_test(xml, script != NULL ? script : "", source->str);
    g_autoptr(GString) attributes = g_string_new(NULL);
    add_attribute(attributes, "name", source->str);
    add_attribute(attributes, "code", code);
    writer_line(&xml->writer, "<ScriptCondition%s%s/>", attributes->str, passing);
}

static const char *const PASS_IN_SEQUENCE = " _successIf=\"" EXCHANGE_COMMITTED "\"";
static const char *const PASS_IN_FALLBACK = " _failureIf=\"" EXCHANGE_COMMITTED "\"";

static void write_action(Xml *xml, const Node *node, const char *passing)
{
    const Action *action = &xml->interface->actions[node->number];
    g_autofree char *tag = action_tag(action);
    if (action->requirement != NULL) {
        writer_open(&xml->writer, "<ReactiveSequence name=\"" EXCHANGE_REQUIRES "\"%s>", passing);
        write_test(xml, node, action->requirement, action->commits ? PASS_IN_SEQUENCE : "");
        passing = "";
    }
    if (action->commits) {
        writer_open(&xml->writer, "<Sequence name=\"commits\"%s>", passing);
        writer_line(&xml->writer, "<Script code=\"" EXCHANGE_COMMITTED " := true\"/>");
        writer_line(&xml->writer, "<%s _post=\"" EXCHANGE_COMMITTED " := false\"/>", tag);
        writer_close(&xml->writer, "</Sequence>");
    } else {
        writer_line(&xml->writer, "<%s%s/>", tag, passing);
    }
    if (action->requirement != NULL)
        writer_close(&xml->writer, "</ReactiveSequence>");
}

/* For a step that may succeed with no action run: the script that tells when it has, if any can. */
static char *idle_script(Xml *xml, const Node *step)
{
    if ((traits_of(xml, step) & (HAS_MEMORY | HAS_COMMIT)) != 0)
        return NULL;
    Interface unruled = *xml->interface;
    unruled.never_count = 0;
    g_autoptr(DiagramSpace) space = diagram_space_new(&unruled);
    RegionCases idle =
        region_cases(space, find_idle_inputs(space, &unruled, step), space->all, PAUSE_CASE_LIMIT);
    const char *obstacle = NULL;
    if (!idle.is_whole || space->is_spent)
        return NULL;
    return script_from_condition(condition_join(space->arena, OPERATION_OR, idle.cases, idle.count),
                                 &unruled, &obstacle);
}

static void write_pause(Xml *xml, const Node *sequence, const Node *step)
{
    g_autoptr(GString) attributes = g_string_new(NULL);
    if ((traits_of(xml, step) & MAY_SUCCEED_IDLY) != 0) {
        g_autofree char *script = idle_script(xml, step);
        if (script == NULL)
            export_warn(
                &xml->objections, sequence,
                "in BehaviorTree.CPP this 'sequence' waits a tick even after a step that ran "
                "no action");
        else if (strcmp(script, "false") != 0)
            add_attribute(attributes, "_successIf", script);
    }
    writer_line(&xml->writer, "<SubTree ID=\"" EXCHANGE_PAUSE "\"%s/>", attributes->str);
    xml->has_pause = true;
}

/* Null for a node that is refused. */
static const char *choose_tag(Xml *xml, const Node *node, GString *attributes)
{
    static const char *const tags[NODE_LEARN + 1] = {[NODE_WHEN] = "ReactiveSequence",
                                                     [NODE_SELECTOR] = "ReactiveFallback",
                                                     [NODE_SEQUENCE] = "Sequence",
                                                     [NODE_STICKY_SELECTOR] = "Fallback",
                                                     [NODE_REACTIVE_SEQUENCE] = "ReactiveSequence",
                                                     [NODE_PARALLEL] = "Parallel",
                                                     [NODE_INVERT] = "Inverter",
                                                     [NODE_SUCCEED] = "ForceSuccess",
                                                     [NODE_REPEAT] = "Repeat",
                                                     [NODE_RETRY] = "RetryUntilSuccessful"};
    const char *name = node_kind_name(node->kind);
    if (tags[node->kind] == NULL)
        export_refuse(&xml->objections, node, "BehaviorTree.CPP has no node that acts as '%s' does",
                      name);
    if (node->kind == NODE_PARALLEL) {
        if ((traits_of(xml, node) & HAS_COMMIT) != 0)
            export_refuse(
                &xml->objections, node,
                "BehaviorTree.CPP cannot make a 'parallel' wait for an action that commits");
        g_string_append_printf(attributes, " success_count=\"%d\" failure_count=\"%zu\"",
                               node->number, node->child_count - (size_t)node->number + 1);
        export_warn(&xml->objections, node,
                    "in BehaviorTree.CPP a 'parallel' that is decided does not tick its later "
                    "children one last time");
    } else if (node->kind == NODE_REPEAT || node->kind == NODE_RETRY) {
        g_string_append_printf(attributes, " %s=\"%d\"",
                               node->kind == NODE_REPEAT ? "num_cycles" : "num_attempts",
                               node->number);
        export_warn(&xml->objections, node,
                    "in BehaviorTree.CPP '%s' follows an attempt that took several ticks with the "
                    "next one in the same tick",
                    name);
    }
    return tags[node->kind];
}

static void write_node(Xml *xml, const Node *node, const char *passing);

static void write_children(Xml *xml, const Node *node)
{
    /* The children before this one are passed over while an action is committed. */
    size_t last_committing = 0;
    bool is_reactive = node->kind == NODE_SELECTOR || node->kind == NODE_REACTIVE_SEQUENCE;
    unsigned earlier = 0;
    for (size_t number = 0; is_reactive && number < node->child_count; number++) {
        unsigned traits = traits_of(xml, node->children[number]);
        if ((traits & HAS_COMMIT) != 0)
            last_committing = number;
        if ((traits & HAS_MEMORY) != 0 && (earlier & HAS_ACTION) != 0)
            export_warn(&xml->objections, node,
                        "in BehaviorTree.CPP this '%s' lets a running branch keep its place when "
                        "an earlier action %s",
                        node_kind_name(node->kind),
                        node->kind == NODE_SELECTOR ? "is tried and fails" : "succeeds at once");
        earlier |= traits;
    }
    const char *passing = node->kind == NODE_SELECTOR ? PASS_IN_FALLBACK : PASS_IN_SEQUENCE;
    if (node->kind == NODE_WHEN)
        write_test(xml, node, node->condition,
                   (traits_of(xml, node) & HAS_COMMIT) != 0 ? passing : "");
    for (size_t number = 0; number < node->child_count; number++) {
        const Node *child = node->children[number];
        write_node(xml, child, number < last_committing ? passing : "");
        if (node->kind == NODE_SEQUENCE && number + 1 < node->child_count &&
            (traits_of(xml, child) & HAS_ACTION) != 0)
            write_pause(xml, node, child);
    }
}

static void write_node(Xml *xml, const Node *node, const char *passing)
{
    if (xml->writer.depth + 2 > XML_DEPTH_LIMIT)
        export_refuse(&xml->objections, node, "BehaviorTree.CPP cannot nest nodes %d deep",
                      XML_DEPTH_LIMIT);
    if (node->kind == NODE_ACTION) {
        write_action(xml, node, passing);
    } else if (node->kind == NODE_CHECK) {
        write_test(xml, node, node->condition, passing);
    } else if (node->kind == NODE_SUBTREE) {
        writer_line(&xml->writer, "<SubTree ID=\"%s\" _autoremap=\"true\"%s/>",
                    (const char *)g_hash_table_lookup(xml->tree_names, node->subtree), passing);
    } else if (node->child_count == 0) {
        writer_line(&xml->writer, "<Always%s%s/>",
                    node_kind_is_sequence(node->kind) ? "Success" : "Failure", passing);
    } else {
        g_autoptr(GString) attributes = g_string_new(NULL);
        add_attribute(attributes, "name", node->label);
        const char *tag = choose_tag(xml, node, attributes);
        if (tag == NULL)
            return;
        writer_open(&xml->writer, "<%s%s%s>", tag, attributes->str, passing);
        write_children(xml, node);
        writer_close(&xml->writer, "</%s>", tag);
    }
}

/* A tree that may be the one that is run has to clear the flag whenever it starts afresh. */
static void write_tree(Xml *xml, const Tree *tree)
{
    const char *name = g_hash_table_lookup(xml->tree_names, tree);
    g_autoptr(GString) attributes = g_string_new(NULL);
    add_attribute(attributes, "ID", name);
    writer_open(&xml->writer, "<BehaviorTree%s>", attributes->str);
    add_attribute(attributes, "agent", xml->interface->name);
    add_attribute(attributes, "name", tree->name);
    if (tree->instance != EVERY_INSTANCE)
        g_string_append_printf(attributes, " instance=\"%d\"", tree->instance);
    add_attribute(attributes, "doc", tree->doc);
    writer_line(&xml->record, "<tree%s/>", attributes->str);
    xml->objections.tree = tree;
    bool commits = (traits_of(xml, tree->root) & HAS_COMMIT) != 0;
    if (commits) {
        writer_open(&xml->writer, "<Sequence name=\"start\">");
        writer_line(&xml->writer, "<Script code=\"" EXCHANGE_COMMITTED " := false\"/>");
    }
    write_node(xml, tree->root, "");
    if (commits)
        writer_close(&xml->writer, "</Sequence>");
    writer_close(&xml->writer, "</BehaviorTree>");
}

/* A Repeat reports running between two cycles that each take no time. */
static void write_pause_tree(Writer *writer)
{
    writer_open(writer, "<BehaviorTree ID=\"" EXCHANGE_PAUSE "\">");
    writer_open(writer, "<Repeat num_cycles=\"2\">");
    writer_line(writer, "<AlwaysSuccess/>");
    writer_close(writer, "</Repeat>");
    writer_close(writer, "</BehaviorTree>");
}

/* Agents share the node for an action of the same name. */
static void name_actions(Xml *xml, const Interface *interface, Writer *model)
{
    for (int32_t number = 0; number < interface->action_count; number++) {
        const Action *action = &interface->actions[number];
        g_autofree char *tag = action_tag(action);
        if (is_library_name(action->name) && interface_find_action(interface, tag) >= 0 &&
            xml->objections.error == NULL)
            error_set(&xml->objections.error, ERROR_INPUT,
                      "the actions '%s' and '%s' would have the same name in BehaviorTree.CPP",
                      action->name, tag);
        if (!g_hash_table_contains(xml->names, tag))
            writer_line(model, "<Action ID=\"%s\"/>", export_unique_name(xml->names, tag));
    }
}

static void name_trees(Xml *xml, const Behavior *behavior)
{
    for (size_t number = 0; number < behavior->tree_count; number++) {
        const Tree *tree = behavior->trees[number];
        g_autoptr(GString) name = g_string_new(NULL);
        g_string_printf(name, "%s_%s", behavior->interface->name, tree->name);
        if (tree->instance != EVERY_INSTANCE)
            g_string_append_printf(name, "_%d", tree->instance);
        g_hash_table_insert(xml->tree_names, (void *)tree,
                            (void *)export_unique_name(xml->names, name->str));
    }
}

static void write_section(Writer *writer, const char *opening, Writer *section, const char *closing)
{
    g_autofree char *text = writer_finish(section);
    writer_line(writer, "%s", opening);
    g_string_append(writer->text, text);
    writer_line(writer, "%s", closing);
}

static void write_document(Xml *xml, const TreeFile *file, const Tree *first)
{
    Writer *writer = &xml->writer;
    Writer model = writer_new("  ");
    model.depth = xml->record.depth = 2;
    for (int32_t agent = 0; agent < file->behavior_count; agent++)
        name_actions(xml, file->behaviors[agent].interface, &model);
    for (int32_t agent = 0; agent < file->behavior_count; agent++)
        name_trees(xml, &file->behaviors[agent]);
    g_autofree char *interfaces = export_interfaces(file);
    g_autofree char *safe_interfaces = escaped(interfaces, false);
    writer_line(&xml->record, "<interface>\n%s    </interface>", safe_interfaces);
    writer_line(writer, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    writer_line(writer,
                "<!-- Written by btqc. Put each observation on the blackboard, and tick with");
    writer_line(writer,
                "     tickExactlyOnce(). Unlike btqc's own code, BehaviorTree.CPP ticks a new");
    writer_line(writer,
                "     action first, and halts the running one only if that takes over. -->");
    writer_open(writer, "<root BTCPP_format=\"4\" main_tree_to_execute=\"%s\">",
                (const char *)g_hash_table_lookup(xml->tree_names, first));
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        xml->interface = file->behaviors[agent].interface;
        for (size_t number = 0; number < file->behaviors[agent].tree_count; number++)
            write_tree(xml, file->behaviors[agent].trees[number]);
    }
    if (xml->has_pause)
        write_pause_tree(writer);
    write_section(writer, "<TreeNodesModel>", &model, "</TreeNodesModel>");
    g_autofree char *opening = g_strdup_printf("<btqc version=\"%d\">", EXCHANGE_VERSION);
    write_section(writer, opening, &xml->record, "</btqc>");
    writer_close(writer, "</root>");
}

char *export_xml(const TreeFile *file, GString *warnings, GError **error)
{
    const Tree *first = export_first_tree(file, error);
    if (first == NULL)
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) scripts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) tree_names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) traits = g_hash_table_new(NULL, NULL);
    Xml xml = {.objections = {.file = file, .warnings = warnings},
               .writer = writer_new("  "),
               .names = names,
               .tree_names = tree_names,
               .traits = traits,
               .scripts = scripts,
               .record = writer_new("  ")};
    write_document(&xml, file, first);
    return export_finish(&xml.objections, writer_finish(&xml.writer), error);
}
