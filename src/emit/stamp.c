/* Hashes all that decides what a tree does and where its state lies. */
#include "emit/stamp.h"

#include "btq_random.h"

/* Raise it whenever the lowering changes what the words of memory mean. */
enum { MEMORY_LAYOUT_VERSION = 1 };

static void add(uint64_t *hash, int64_t number)
{
    *hash = btq_mix(*hash + (uint64_t)number) + 1;
}

static void add_condition(uint64_t *hash, const Condition *condition)
{
    add(hash, condition == NULL ? -1 : (int64_t)condition->kind);
    if (condition == NULL)
        return;
    add(hash, condition->operation);
    add(hash, condition->value.integer);
    add(hash, condition->observation);
    for (int32_t i = 0; i < condition->range_count; i++) {
        add(hash, condition->ranges[i].first);
        add(hash, condition->ranges[i].last);
    }
    add(hash, condition->operand_count);
    for (int32_t i = 0; i < condition->operand_count; i++)
        add_condition(hash, condition->operands[i]);
}

static void add_node(uint64_t *hash, const Node *node)
{
    if (node->kind == NODE_SUBTREE) {
        add_node(hash, node->subtree->root);
        return;
    }
    add(hash, node->kind);
    add(hash, node->number);
    add(hash, (int64_t)node->child_count);
    add_condition(hash, node->condition);
    for (size_t i = 0; i < node->child_count; i++) {
        if (node->kind == NODE_RANDOM)
            add(hash, (BtqValue){.real = node->weights[i]}.integer);
        for (int32_t j = 0; node->kind == NODE_NEAREST && j < node->points[i].count; j++) {
            add(hash, node->points[i].values[j].observation);
            add(hash, (BtqValue){.real = (float)node->points[i].values[j].value}.integer);
        }
        add_node(hash, node->children[i]);
    }
}

int32_t tree_stamp(const Interface *interface, const Node *root)
{
    uint64_t hash = interface_hash(interface);
    add(&hash, MEMORY_LAYOUT_VERSION);
    for (int32_t i = 0; i < interface->action_count; i++) {
        add(&hash, interface->actions[i].commits);
        add_condition(&hash, interface->actions[i].requirement);
    }
    add_node(&hash, root);
    return (int32_t)(hash % INT32_MAX) + 1;
}
