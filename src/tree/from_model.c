/* Takes from a checked model all that policies see: each agent's interface and trees. */
#include "tree/tree.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    GArray *spec_tests;
    const Agent *agent;
    const Interface *interface;
    Tree *trees;
} Reading;

static const Node *read_node(const Reading *reading, const ModelNode *written)
{
    const Node **children = ARENA_ARRAY(reading->arena, const Node *, written->child_count);
    Node *node = ARENA_NEW(reading->arena, Node);
    *node = (Node){.kind = written->kind,
                   .number = written->number,
                   .children = children,
                   .child_count = written->child_count,
                   .weights = written->weights,
                   .points = written->points,
                   .label = written->label,
                   .span = written->span,
                   .line = source_line(reading->diagnostics->source, written->span.offset)};
    if (written->kind == NODE_SUBTREE)
        node->subtree = &reading->trees[written->number];
    if (written->condition != NULL)
        node->condition = condition_from_expression(reading->arena, reading->interface,
                                                    reading->agent, written->condition,
                                                    reading->spec_tests, reading->diagnostics);
    for (size_t number = 0; number < written->child_count; number++)
        children[number] = read_node(reading, written->children[number]);
    return node;
}

static Behavior read_behavior(Reading *reading)
{
    size_t count = reading->agent->tree_count;
    const Tree **listed = ARENA_ARRAY(reading->arena, const Tree *, count);
    reading->trees = ARENA_ARRAY(reading->arena, Tree, count);
    for (size_t number = 0; number < count; number++) {
        const ModelTree *written = &reading->agent->trees[number];
        reading->trees[number] = (Tree){.name = written->name,
                                        .doc = written->doc,
                                        .instance = written->instance,
                                        .root = read_node(reading, written->root),
                                        .span = written->span};
        listed[number] = &reading->trees[number];
    }
    return (Behavior){reading->interface, listed, count};
}

const TreeFile *tree_file_from_model(Arena *arena, const Model *model, Diagnostics *diagnostics)
{
    size_t earlier_errors = diagnostics->error_count;
    g_autoptr(GArray) spec_tests = g_array_new(FALSE, FALSE, sizeof(SpecTest));
    Behavior *behaviors = ARENA_ARRAY(arena, Behavior, (size_t)model->agent_count);
    Reading reading = {.arena = arena, .diagnostics = diagnostics, .spec_tests = spec_tests};
    for (int32_t number = 0; number < model->agent_count; number++) {
        reading.agent = model->agents[number];
        reading.interface = interface_from_agent(arena, reading.agent, diagnostics);
        if (reading.interface != NULL)
            behaviors[number] = read_behavior(&reading);
    }
    if (diagnostics->error_count > earlier_errors)
        return NULL;
    TreeFile *file = ARENA_NEW(arena, TreeFile);
    *file = (TreeFile){.behaviors = behaviors,
                       .behavior_count = model->agent_count,
                       .spec_tests =
                           arena_copy(arena, spec_tests->data, spec_tests->len, sizeof(SpecTest)),
                       .spec_test_count = spec_tests->len,
                       .source = model->source};
    return file;
}
