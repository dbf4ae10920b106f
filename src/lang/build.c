/* Makes the expressions of checked code. Each takes on its operands' effects, and is folded at once
 * if they are constants. A fold that fails is simply not made: the code may never run. */
#include "lang/checker.h"

const Expression *build_constant(Checker *checker, Span span, const Type *type, Value value)
{
    Expression *constant = ARENA_NEW(checker->arena, Expression);
    *constant =
        (Expression){.kind = EXPRESSION_CONSTANT, .span = span, .type = type, .value = value};
    return constant;
}

const Expression *build_integer(Checker *checker, Span span, const Type *type, int32_t integer)
{
    return build_constant(checker, span, type, (Value){.integer = integer});
}

const Expression *build_self(Checker *checker, Span span)
{
    return BUILD(checker, SELF, span, checker->context.agent->symbol->type,
                 .effects = EFFECT_READS_STATE);
}

/* An observation or a call on `self` has only the effects that it was given. */
static bool is_plain_self(const Expression *shape, int32_t operand)
{
    bool takes_handle = shape->kind == EXPRESSION_OBSERVATION ||
                        (shape->kind == EXPRESSION_CALL && shape->function->agent != NULL);
    return operand == 0 && takes_handle && shape->operands[0]->kind == EXPRESSION_SELF;
}

static const Expression *fold_aggregate(Checker *checker, const Expression *shape)
{
    Value *items = ARENA_ARRAY(checker->arena, Value, (size_t)shape->operand_count);
    for (int32_t index = 0; index < shape->operand_count; index++)
        items[index] = shape->operands[index]->value;
    return build_constant(checker, shape->span, shape->type, (Value){.items = items});
}

/* All the operands are constants. Null if the expression must stay. */
static const Expression *fold(Checker *checker, const Expression *shape)
{
    Value value;
    if (shape->kind == EXPRESSION_AGGREGATE)
        return fold_aggregate(checker, shape);
    if (shape->kind == EXPRESSION_MEMBER) {
        value = shape->operands[0]->value.items[shape->member];
    } else if (shape->kind == EXPRESSION_ELEMENT) {
        int32_t index = shape->operands[1]->value.integer;
        if (index < 0 || index >= shape->operands[0]->type->length)
            return NULL;
        value = shape->operands[0]->value.items[index];
    } else if (shape->type == &void_type || !evaluator_try(checker->evaluator, shape, &value)) {
        return NULL;
    }
    return build_constant(checker, shape->span, shape->type, value);
}

/* The operand that a constant test leaves to decide the value; null if there is none. */
static const Expression *deciding_operand(const Expression *shape)
{
    if (shape->operand_count == 0 || shape->operands[0]->kind != EXPRESSION_CONSTANT)
        return NULL;
    bool holds = shape->operands[0]->value.integer != 0;
    if (shape->kind == EXPRESSION_CONDITIONAL)
        return shape->operands[holds ? 1 : 2];
    if (shape->kind == EXPRESSION_OPERATION && shape->operation <= OPERATION_AND)
        return shape->operands[holds == (shape->operation == OPERATION_AND)];
    return NULL;
}

const Expression *build(Checker *checker, Expression shape)
{
    bool is_foldable = shape.operand_count > 0 || shape.kind == EXPRESSION_CALL;
    for (int32_t index = 0; index < shape.operand_count; index++) {
        if (shape.operands[index] == NULL)
            return NULL;
        if (is_plain_self(&shape, index))
            continue;
        shape.effects |= shape.operands[index]->effects;
        is_foldable &= shape.operands[index]->kind == EXPRESSION_CONSTANT;
    }
    if (shape.type == NULL)
        return NULL;
    if (shape.type->holds_grid)
        shape.effects |= EFFECT_USES_GRID;
    const Expression *simpler = deciding_operand(&shape);
    if (simpler == NULL && is_foldable && shape.effects == 0)
        simpler = fold(checker, &shape);
    if (simpler != NULL)
        return simpler;
    if (shape.operand_count > 0)
        shape.operands =
            arena_copy(checker->arena, shape.operands, (size_t)shape.operand_count, sizeof(void *));
    return arena_copy(checker->arena, &shape, 1, sizeof shape);
}

const Expression *build_unary(Checker *checker, Operation operation, Span span, const Type *type,
                              const Expression *operand)
{
    return BUILD(checker, OPERATION, span, type, .operation = operation, .operands = &operand,
                 .operand_count = 1);
}

const Expression *build_binary(Checker *checker, Operation operation, Span span, const Type *type,
                               const Expression *left, const Expression *right)
{
    return BUILD(checker, OPERATION, span, type, .operation = operation, OPERANDS(left, right));
}

const Expression *build_conversion(Checker *checker, const Expression *value, const Type *type,
                                   const Variable *destination)
{
    if (value == NULL)
        return NULL;
    return BUILD(checker, CONVERT, value->span, type, .variable = destination, OPERANDS(value));
}

static bool converts(const Type *from, const Type *to)
{
    while (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY && from->length == to->length) {
        from = from->element;
        to = to->element;
    }
    return from == to || (from->kind == TYPE_INT && type_is_number(to)) ||
           (from == &nobody_type && to->kind == TYPE_AGENT);
}

/* Read from the text, since a division of constants has been folded away. */
static bool holds_division(const Checker *checker, const Expression *value)
{
    const char *text = checker->diagnostics->source->text + value->span.offset;
    return g_strstr_len(text, value->span.length, "/") != NULL;
}

static void report_mismatch(Checker *checker, const Expression *value, const Type *type)
{
    TypeKind found = value->type->kind;
    ERROR_AT(checker, value->span, "expected %s, but this is %s", a_type(checker, type),
             a_type(checker, value->type));
    if (checker->diagnostics->latest == NULL)
        return;
    if (type->kind == TYPE_INT && found == TYPE_FLOAT && holds_division(checker, value))
        HELP(checker, "'/' always gives a float; for whole numbers, write 'div'");
    else if (type->kind == TYPE_INT && found == TYPE_FLOAT)
        HELP(checker, "make it whole with round(), floor(), ceil() or int()");
    else if (type_is_number(type) && (found == TYPE_BOOL || found == TYPE_ENUM))
        HELP(checker, "int(...) gives its number");
    else if (type_is_number(type) && found == TYPE_AGENT)
        HELP(checker, "its number is its '.index'");
    else if (type->kind == TYPE_BOOL && type_is_number(value->type))
        HELP(checker, "compare it with something, as in 'x != 0'");
    else if (type->kind == TYPE_BOOL && found == TYPE_AGENT)
        HELP(checker, "compare it with 'nobody'");
    else if (type->kind == TYPE_ENUM && found == TYPE_INT)
        HELP(checker, "%s(...) gives the member with that number", type->enumeration->name);
}

/* `nobody`, or an array of it, as a handle of a known agent. */
static const Expression *retype(Checker *checker, const Expression *value, const Type *type)
{
    if (value->kind == EXPRESSION_CONSTANT)
        return build_constant(checker, value->span, type, value->value);
    return build_conversion(checker, value, type, NULL);
}

const Expression *coerce(Checker *checker, const Expression *value, const Type *type,
                         const Variable *destination)
{
    if (value == NULL || type == NULL)
        return NULL;
    const Type *from = value->type;
    if (!converts(from, type)) {
        report_mismatch(checker, value, type);
        return NULL;
    }
    if (from == type ||
        (type->kind == TYPE_INT && from->low >= type->low && from->high <= type->high))
        return value;
    if (type->kind == TYPE_FLOAT)
        return BUILD(checker, WIDEN, value->span, type, OPERANDS(value));
    if (type_innermost(from) == &nobody_type)
        return retype(checker, value, type);
    return build_conversion(checker, value, type, destination);
}

const Type *unify(Checker *checker, const Expression **values, int32_t count, const char *verb)
{
    for (int32_t index = 0; index < count; index++) {
        if (values[index] == NULL)
            return NULL;
    }
    const Type *type = values[0]->type;
    for (int32_t index = 1; index < count; index++) {
        const Type *other = values[index]->type;
        const Type *common = common_type(checker, type, other);
        if (common == NULL) {
            ERROR_AT(checker, values[index]->span, "cannot %s %s with %s", verb,
                     a_type(checker, type), a_type(checker, other));
            return NULL;
        }
        type = common;
    }
    for (int32_t index = 0; index < count; index++)
        values[index] = coerce(checker, values[index], type, NULL);
    return unranged(type);
}
