/* Finds what keeps a tree from leaving its spec: holes, and tests that only a simulator can make.
 */
#include "tree/bind.h"

typedef struct {
    const TreeFile *file;
    Diagnostics *diagnostics;
} Inspection;

static void inspect_condition(const Inspection *inspection, const Condition *condition)
{
    if (condition->kind == CONDITION_SPEC_TEST) {
        const SpecTest *test = &inspection->file->spec_tests[condition->spec_test];
        diagnostics_error(inspection->diagnostics, test->obstacle,
                          "a tree that ships cannot use this: it %s", test->reason);
        diagnostics_help(inspection->diagnostics, "make it an observation, and test that");
    }
    for (int32_t number = 0; number < condition->operand_count; number++)
        inspect_condition(inspection, condition->operands[number]);
}

static void inspect_node(const Node *node, void *user)
{
    const Inspection *inspection = user;
    if (node->condition != NULL)
        inspect_condition(inspection, node->condition);
    if (node->kind == NODE_LEARN) {
        diagnostics_error(inspection->diagnostics, node->span, "this hole has not been filled");
        diagnostics_help(inspection->diagnostics,
                         "'btqc build' writes the tree with its holes filled");
    }
}

static bool trees_ship(const TreeFile *file, const Behavior *behaviors, int32_t count,
                       GError **error)
{
    /* Holes and spec tests come only from source. */
    if (file->source == NULL)
        return true;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(file->source);
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    for (int32_t agent = 0; agent < count; agent++) {
        for (size_t number = 0; number < behaviors[agent].tree_count; number++) {
            Node name = {.kind = NODE_SUBTREE, .subtree = behaviors[agent].trees[number]};
            node_visit(&name, entered, inspect_node, &(Inspection){file, diagnostics});
        }
    }
    return diagnostics_pass(diagnostics, error);
}

bool tree_check_ships(const TreeFile *file, const Tree *tree, GError **error)
{
    return trees_ship(file, &(Behavior){.trees = &tree, .tree_count = 1}, 1, error);
}

bool tree_file_check_ships(const TreeFile *file, GError **error)
{
    return trees_ship(file, file->behaviors, file->behavior_count, error);
}
