/* The built-in functions. Most have one signature, which a table gives; the rest have a rule each.
 */
#include <string.h>

#include "lang/checker.h"

typedef struct Builtin Builtin;
typedef const Expression *BuiltinRule(Checker *checker, const Syntax *call, const Builtin *builtin);

struct Builtin {
    const char *name;
    BuiltinRule *rule;
    Operation operation;
    Effects effects;
    const Type *result;
    const Type *parameters[3];
};

static const Expression *build_operation(Checker *checker, const Syntax *call,
                                         const Builtin *builtin, const Expression *const *operands,
                                         int32_t count)
{
    return BUILD(checker, OPERATION, call->span, builtin->result, .operation = builtin->operation,
                 .effects = builtin->effects, .operands = operands, .operand_count = count);
}

static const Expression *by_signature(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    const Expression *operands[G_N_ELEMENTS(builtin->parameters)];
    uint32_t count = 0;
    while (count < G_N_ELEMENTS(operands) && builtin->parameters[count] != NULL)
        count++;
    if (!check_argument_count(checker, call, count, count))
        return NULL;
    int32_t index = 0;
    FOR_EACH_ITEM (argument, call) {
        operands[index] = check_as(checker, argument, builtin->parameters[index], NULL);
        index++;
    }
    return build_operation(checker, call, builtin, operands, index);
}

static const Expression *check_only_argument(Checker *checker, const Syntax *call)
{
    return check_argument_count(checker, call, 1, 1) ? check_expression(checker, call->items, NULL)
                                                     : NULL;
}

/* min, max and clamp, of numbers or of an enum. */
static const Expression *by_order(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    bool is_clamp = builtin->operation == OPERATION_CLAMP;
    if (!check_argument_count(checker, call, is_clamp ? 3 : 2, is_clamp ? 3 : UINT32_MAX))
        return NULL;
    g_autofree const Expression **values = g_new0(const Expression *, call->item_count);
    int32_t count = 0;
    FOR_EACH_ITEM (argument, call) {
        const Expression *value =
            check_expression(checker, argument, values[0] != NULL ? values[0]->type : NULL);
        bool is_enum = value != NULL && value->type->kind == TYPE_ENUM;
        values[count++] = is_enum || require_number(checker, value) ? value : NULL;
    }
    const Type *type = unify(checker, values, count, "compare");
    if (is_clamp)
        return BUILD(checker, OPERATION, call->span, type, .operation = OPERATION_CLAMP,
                     .operands = values, .operand_count = count);
    const Expression *result = values[0];
    for (int32_t index = 1; index < count; index++)
        result = build_binary(checker, builtin->operation, call->span, type, result, values[index]);
    return result;
}

/* abs and sign. */
static const Expression *by_kind(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    const Expression *value = check_only_argument(checker, call);
    if (!require_number(checker, value))
        return NULL;
    return build_unary(checker, builtin->operation, call->span, unranged(value->type), value);
}

/* floor, ceil, round, int and float. */
static const Expression *by_casting(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    const Expression *value = check_only_argument(checker, call);
    if (value != NULL && builtin->operation == OPERATION_TRUNCATE &&
        (value->type->kind == TYPE_BOOL || value->type->kind == TYPE_ENUM))
        value = build_conversion(checker, value, &int_type, NULL);
    if (!require_number(checker, value))
        return NULL;
    if (builtin->result == &float_type)
        return coerce(checker, value, &float_type, NULL);
    if (value->type->kind == TYPE_INT)
        return value->type == &int_type ? value : build_conversion(checker, value, &int_type, NULL);
    return build_unary(checker, builtin->operation, call->span, &int_type, value);
}

static const Expression *by_range(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    const Syntax *range = call->item_count == 1 ? syntax_ungroup(call->items) : call;
    if (!syntax_is_range(range) && builtin->operation == OPERATION_UNIFORM)
        return by_signature(checker, call, builtin);
    if (!syntax_is_range(range)) {
        ERROR_AT(checker, call->span, "'random' takes a range of ints, as in random(1..6)");
        HELP(checker, "for a float, write uniform(0, 1)");
        return NULL;
    }
    Builtin chosen = *builtin;
    if (builtin->operation == OPERATION_RANDOM && range->kind == SYNTAX_RANGE_BELOW)
        chosen.operation = OPERATION_RANDOM_BELOW;
    const Expression *ends[2] = {check_as(checker, range->parts[0], builtin->result, NULL)};
    if (ends[0] != NULL || range->parts[0]->kind != SYNTAX_FLOAT)
        ends[1] = check_as(checker, range->parts[1], builtin->result, NULL);
    else
        HELP(checker, "'random' draws ints; for a float, write uniform(a, b)");
    return build_operation(checker, call, &chosen, ends, 2);
}

static const Expression *check_length(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    Symbol *counted = call->item_count == 1 ? named_type(checker, call->items) : NULL;
    if (counted != NULL && counted->kind == SYMBOL_AGENT)
        return resolve(checker, counted, call->span)
                   ? build_integer(checker, call->span, &int_type,
                                   counted->scope->agent->instance_count)
                   : NULL;
    if (counted != NULL && counted->syntax->kind == SYNTAX_ENUM)
        return build_integer(checker, call->span, &int_type, counted->type->high + 1);
    const Expression *array =
        require_pure(checker, check_only_argument(checker, call), "the argument of 'len'");
    if (array != NULL && array->type->kind == TYPE_ARRAY)
        return build_integer(checker, call->span, builtin->result, array->type->length);
    if (array != NULL)
        ERROR_AT(checker, array->span, "'len' takes an array, an enum or an agent, but this is %s",
                 a_type(checker, array->type));
    return NULL;
}

static const Expression *check_cell(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    return check_construction(checker, call, builtin->result);
}

/* block and unblock. */
static const Expression *by_writing(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    if (!check_argument_count(checker, call, 2, 2))
        return NULL;
    Builtin writer = *builtin;
    const Expression *operands[2];
    operands[0] =
        coerce(checker, check_target(checker, call->items, &writer.effects), &grid_type, NULL);
    operands[1] = check_as(checker, call->items->next, &cell_type, NULL);
    return build_operation(checker, call, &writer, operands, 2);
}

static const Expression *check_neighbours(Checker *checker, const Syntax *call,
                                          const Syntax *syntax)
{
    if (syntax == NULL)
        return build_integer(checker, call->span, &int_type, 4);
    const Expression *count = check_as(checker, syntax, &int_type, NULL);
    if (count == NULL || count->kind != EXPRESSION_CONSTANT || count->value.integer == 4 ||
        count->value.integer == 8)
        return count;
    ERROR_AT(checker, syntax->span, "a grid has 4 or 8 neighbours, not %d", count->value.integer);
    return NULL;
}

/* One byte for each character. */
static const char *check_row(Checker *checker, const Syntax *syntax, const char *first)
{
    if (syntax->kind != SYNTAX_STRING || syntax->name.text[0] == '\0') {
        ERROR_AT(checker, syntax->span, "a grid's row is a string such as \"..#\"");
        return NULL;
    }
    char *row = ARENA_ARRAY(checker->arena, char, strlen(syntax->name.text) + 1);
    size_t width = 0;
    for (const char *next = syntax->name.text; *next != '\0'; next = g_utf8_next_char(next))
        row[width++] = *next == '#' ? '#' : '.';
    if (first == NULL || width == strlen(first))
        return row;
    ERROR_AT(checker, syntax->span, "this row has %zu cells, but the first has %zu", width,
             strlen(first));
    return NULL;
}

static const Expression *check_grid_rows(Checker *checker, const Syntax *call, const Syntax *array)
{
    if (!check_argument_count(checker, call, 1, 2))
        return NULL;
    if (array->item_count == 0) {
        ERROR_AT(checker, array->span, "a grid needs at least one row");
        return NULL;
    }
    const char **rows = ARENA_ARRAY(checker->arena, const char *, array->item_count + 1);
    size_t count = 0;
    FOR_EACH_ITEM (item, array) {
        rows[count] = check_row(checker, item, rows[0]);
        if (rows[count++] == NULL)
            return NULL;
    }
    const Expression *neighbours = check_neighbours(checker, call, call->items->next);
    return BUILD(checker, GRID_ROWS, call->span, &grid_type, .rows = rows, OPERANDS(neighbours));
}

static const Expression *check_grid(Checker *checker, const Syntax *call, const Builtin *builtin)
{
    const Syntax *first = call->items;
    if (first != NULL && first->kind == SYNTAX_ARRAY)
        return check_grid_rows(checker, call, first);
    if (first != NULL && first->kind == SYNTAX_NAME &&
        lookup_local(checker, first->name.text) == NULL) {
        Symbol *named = lookup_symbol(checker, first->name.text, VALUE_SYMBOLS);
        if (constant_rows(named) != NULL)
            return check_grid_rows(checker, call, constant_rows(named));
    }
    if (!check_argument_count(checker, call, 2, 3)) {
        HELP(checker, "write grid(width, height), or grid([\"..#\", \"...\"])");
        return NULL;
    }
    const Expression *operands[3];
    operands[0] = check_as(checker, first, &int_type, NULL);
    operands[1] = check_as(checker, first->next, &int_type, NULL);
    operands[2] = check_neighbours(checker, call, first->next->next);
    return build_operation(checker, call, builtin, operands, 3);
}

#define FLOAT (&float_type)
#define CELL (&cell_type)
#define GRID (&grid_type)

static const Builtin builtins[] = {
    {"min", by_order, .operation = OPERATION_MIN},
    {"max", by_order, .operation = OPERATION_MAX},
    {"clamp", by_order, .operation = OPERATION_CLAMP},
    {"abs", by_kind, .operation = OPERATION_ABS},
    {"sign", by_kind, .operation = OPERATION_SIGN},
    {"floor", by_casting, OPERATION_FLOOR, .result = &int_type},
    {"ceil", by_casting, OPERATION_CEIL, .result = &int_type},
    {"round", by_casting, OPERATION_ROUND, .result = &int_type},
    {"int", by_casting, OPERATION_TRUNCATE, .result = &int_type},
    {"float", by_casting, OPERATION_TRUNCATE, .result = FLOAT},
    {"sqrt", by_signature, OPERATION_SQRT, 0, FLOAT, {FLOAT}},
    {"pow", by_signature, OPERATION_POW, 0, FLOAT, {FLOAT, FLOAT}},
    {"exp", by_signature, OPERATION_EXP, 0, FLOAT, {FLOAT}},
    {"log", by_signature, OPERATION_LOG, 0, FLOAT, {FLOAT}},
    {"sin", by_signature, OPERATION_SIN, 0, FLOAT, {FLOAT}},
    {"cos", by_signature, OPERATION_COS, 0, FLOAT, {FLOAT}},
    {"atan2", by_signature, OPERATION_ATAN2, 0, FLOAT, {FLOAT, FLOAT}},
    {"len", check_length, .result = &int_type},
    {"chance", by_signature, OPERATION_CHANCE, EFFECT_DRAWS_CHANCE, &bool_type, {FLOAT}},
    {"random", by_range, OPERATION_RANDOM, EFFECT_DRAWS_CHANCE, .result = &int_type},
    {"uniform", by_range, OPERATION_UNIFORM, EFFECT_DRAWS_CHANCE, FLOAT, {FLOAT, FLOAT}},
    {"normal", by_signature, OPERATION_NORMAL, EFFECT_DRAWS_CHANCE, FLOAT, {FLOAT, FLOAT}},
    {"cell", check_cell, .result = CELL},
    {"grid", check_grid, OPERATION_GRID, .result = GRID},
    {"block", by_writing, OPERATION_BLOCK, .result = &void_type},
    {"unblock", by_writing, OPERATION_UNBLOCK, .result = &void_type},
    {"blocked", by_signature, OPERATION_BLOCKED, 0, &bool_type, {GRID, CELL}},
    {"free_cell", by_signature, OPERATION_FREE_CELL, EFFECT_DRAWS_CHANCE, CELL, {GRID}},
    {"distance", by_signature, OPERATION_DISTANCE, 0, FLOAT, {CELL, CELL}},
    {"reachable", by_signature, OPERATION_REACHABLE, 0, &bool_type, {GRID, CELL, CELL}},
    {"path_length", by_signature, OPERATION_PATH_LENGTH, 0, &int_type, {GRID, CELL, CELL}},
    {"step_toward", by_signature, OPERATION_STEP_TOWARD, 0, CELL, {GRID, CELL, CELL}},
    {"sees", by_signature, OPERATION_SEES, 0, &bool_type, {GRID, CELL, CELL}},
};

static const Builtin *find_builtin(const char *name)
{
    for (size_t index = 0; index < G_N_ELEMENTS(builtins); index++) {
        if (strcmp(builtins[index].name, name) == 0)
            return &builtins[index];
    }
    return NULL;
}

bool is_builtin_function(const char *name)
{
    return find_builtin(name) != NULL;
}

void offer_builtin_functions(Suggestion *suggestion)
{
    for (size_t index = 0; index < G_N_ELEMENTS(builtins); index++)
        suggestion_offer(suggestion, builtins[index].name);
}

const Expression *check_builtin(Checker *checker, const Syntax *call)
{
    const Builtin *builtin = find_builtin(call->parts[0]->name.text);
    return builtin->rule(checker, call, builtin);
}
