/* Literals, operators and arrays, and the way in to every other kind of expression. */
#include <math.h>

#include "lang/checker.h"

/* `is_negated` lets -2147483648 be written, though 2147483648 cannot. */
static const Expression *check_integer_literal(Checker *checker, const Syntax *literal, Span span,
                                               bool is_negated, const Type *hint)
{
    double number = g_ascii_strtod(literal->name.text, NULL) * (is_negated ? -1 : 1);
    if (number >= INT32_MIN && number <= INT32_MAX)
        return build_integer(checker, span, &int_type, (int32_t)number);
    if (hint == &float_type && isfinite((float)number))
        return build_constant(checker, span, &float_type, (Value){.real = (float)number});
    ERROR_AT(checker, span, "this number is too large for an int");
    HELP(checker, "an int is from -2,147,483,648 to 2,147,483,647; for a float, add '.0'");
    return NULL;
}

static const Expression *check_float_literal(Checker *checker, const Syntax *syntax)
{
    float number = (float)g_ascii_strtod(syntax->name.text, NULL);
    if (isfinite(number))
        return build_constant(checker, syntax->span, &float_type, (Value){.real = number});
    ERROR_AT(checker, syntax->span, "this number is too large for a float");
    HELP(checker, "a float goes up to about 3.4e38");
    return NULL;
}

bool require_number(Checker *checker, const Expression *value)
{
    if (value == NULL || type_is_number(value->type))
        return value != NULL;
    ERROR_AT(checker, value->span, "expected a number, but this is %s",
             a_type(checker, value->type));
    if (value->type->kind == TYPE_BOOL || value->type->kind == TYPE_ENUM)
        HELP(checker, "int(...) gives its number");
    else if (value->type->kind == TYPE_CELL)
        HELP(checker, "work on its '.x' and '.y'");
    return false;
}

const Expression *check_arithmetic(Checker *checker, Operation operation, Span span,
                                   const Expression *left, const Expression *right)
{
    if (!require_number(checker, left) || !require_number(checker, right))
        return NULL;
    const Type *type = operation == OPERATION_DIVIDE
                           ? &float_type
                           : unranged(common_type(checker, left->type, right->type));
    return build_binary(checker, operation, span, type, coerce(checker, left, type, NULL),
                        coerce(checker, right, type, NULL));
}

static const Expression *check_link(Checker *checker, const Syntax *link, const Expression *left)
{
    if (link->operation > OPERATION_AND)
        return check_arithmetic(checker, link->operation, link->span, left,
                                check_expression(checker, link->parts[1], NULL));
    left = coerce(checker, left, &bool_type, NULL);
    return build_binary(checker, link->operation, link->span, &bool_type, left,
                        check_as(checker, link->parts[1], &bool_type, NULL));
}

/* A long sum leans to the left, so that side is walked with a loop. */
static const Expression *check_binary(Checker *checker, const Syntax *syntax)
{
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    for (; syntax->kind == SYNTAX_BINARY; syntax = syntax->parts[0])
        g_ptr_array_add(links, (void *)syntax);
    const Expression *value = check_expression(checker, syntax, NULL);
    for (guint index = links->len; index > 0; index--)
        value = check_link(checker, links->pdata[index - 1], value);
    return value;
}

static const Expression *check_unary(Checker *checker, const Syntax *syntax, const Type *hint)
{
    const Syntax *operand = syntax->parts[0];
    if (syntax->operation == OPERATION_NOT)
        return build_unary(checker, OPERATION_NOT, syntax->span, &bool_type,
                           check_as(checker, operand, &bool_type, NULL));
    bool is_negated = syntax->operation == OPERATION_SUBTRACT;
    if (operand->kind == SYNTAX_INTEGER)
        return check_integer_literal(checker, operand, syntax->span, is_negated, hint);
    const Expression *value = check_expression(checker, operand, NULL);
    if (!require_number(checker, value))
        return NULL;
    return is_negated
               ? build_unary(checker, OPERATION_NEGATE, syntax->span, unranged(value->type), value)
               : value;
}

static const Type *hint_from(const Expression *value, const Type *hint)
{
    return hint == NULL && value != NULL && value->type->kind == TYPE_ENUM ? value->type : hint;
}

static const Expression *check_conditional(Checker *checker, const Syntax *syntax, const Type *hint)
{
    const Expression *test = check_as(checker, syntax->parts[0], &bool_type, NULL);
    const Expression *sides[2];
    /* The side that may be a bare member goes second, to learn its enum from the other. */
    int first = needs_context(checker, syntax->parts[1]) ? 1 : 0;
    sides[first] = check_expression(checker, syntax->parts[1 + first], hint);
    sides[1 - first] =
        check_expression(checker, syntax->parts[2 - first], hint_from(sides[first], hint));
    const Type *type = unify(checker, sides, 2, "join");
    return BUILD(checker, CONDITIONAL, syntax->span, type, OPERANDS(test, sides[0], sides[1]));
}

static const Expression *check_array(Checker *checker, const Syntax *syntax, const Type *hint)
{
    int32_t length = (int32_t)syntax->item_count;
    const Type *element = hint != NULL && hint->kind == TYPE_ARRAY ? hint->element : NULL;
    if (length == 0) {
        ERROR_AT(checker, syntax->span, "an array needs at least one element");
        HELP(checker, "a variable with a type and no value starts as all zeros");
        return NULL;
    }
    if (element != NULL && hint->length != length) {
        ERROR_AT(checker, syntax->span, "expected %d element%s, but this array has %d",
                 hint->length, hint->length == 1 ? "" : "s", length);
        return NULL;
    }
    g_autofree const Expression **items = g_new0(const Expression *, (size_t)length);
    size_t count = 0;
    FOR_EACH_ITEM (item, syntax) {
        items[count] = element != NULL ? check_as(checker, item, element, NULL)
                                       : check_expression(checker, item, hint_from(items[0], NULL));
        if (items[count++] == NULL && item->kind == SYNTAX_STRING)
            return NULL;
    }
    if (element == NULL)
        element = unify(checker, items, length, "join");
    return BUILD(checker, AGGREGATE, syntax->span,
                 array_type(checker, syntax->span, element, length), .operands = items,
                 .operand_count = length);
}

static const Expression *check_self(Checker *checker, Span span)
{
    if (checker->context.agent != NULL)
        return build_self(checker, span);
    ERROR_AT(checker, span, "there is no 'self' outside an agent");
    return NULL;
}

static const Expression *report_misplaced(Checker *checker, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_STRING) {
        ERROR_AT(checker, syntax->span, "a string cannot be used here");
        HELP(checker, "strings serve only as labels of tree nodes and as the rows in grid([...])");
    } else {
        ERROR_AT(checker, syntax->span, "a range is not a value");
        HELP(checker, "it can follow 'in' or ':', or go in 'random(...)'");
    }
    return NULL;
}

static const Expression *check_kind(Checker *checker, const Syntax *syntax, const Type *hint)
{
    switch (syntax->kind) {
    case SYNTAX_INTEGER:
        return check_integer_literal(checker, syntax, syntax->span, false, hint);
    case SYNTAX_FLOAT:
        return check_float_literal(checker, syntax);
    case SYNTAX_TRUE:
    case SYNTAX_FALSE:
        return build_integer(checker, syntax->span, &bool_type, syntax->kind == SYNTAX_TRUE);
    case SYNTAX_SELF:
        return check_self(checker, syntax->span);
    case SYNTAX_NOBODY:
        return build_integer(checker, syntax->span, &nobody_type, NOBODY);
    case SYNTAX_NAME:
        return check_name(checker, syntax, hint);
    case SYNTAX_ARRAY:
        return check_array(checker, syntax, hint);
    case SYNTAX_MEMBER:
        return check_member(checker, syntax);
    case SYNTAX_INDEX:
        return check_index(checker, syntax);
    case SYNTAX_CALL:
        return check_call(checker, syntax);
    case SYNTAX_UNARY:
        return check_unary(checker, syntax, hint);
    case SYNTAX_BINARY:
        return check_binary(checker, syntax);
    case SYNTAX_COMPARISON:
        return check_comparison(checker, syntax);
    case SYNTAX_IN:
    case SYNTAX_NOT_IN:
        return check_membership(checker, syntax);
    case SYNTAX_CONDITIONAL:
        return check_conditional(checker, syntax, hint);
    default:
        return report_misplaced(checker, syntax);
    }
}

const Expression *check_any_expression(Checker *checker, const Syntax *syntax, const Type *hint)
{
    checker->depth++;
    const Expression *value = check_kind(checker, syntax_ungroup(syntax), hint);
    checker->depth--;
    return value;
}

const Expression *check_expression(Checker *checker, const Syntax *syntax, const Type *hint)
{
    const Expression *value = check_any_expression(checker, syntax, hint);
    if (value == NULL || value->type != &void_type)
        return value;
    ERROR_AT(checker, syntax->span, "this call gives no value");
    if (value->kind == EXPRESSION_CALL)
        HELP(checker, "to give one, '%s' needs a '-> TYPE'", value->function->name);
    return NULL;
}

const Expression *check_as(Checker *checker, const Syntax *syntax, const Type *type,
                           const Variable *destination)
{
    if (type == NULL && needs_context(checker, syntax))
        return NULL;
    return coerce(checker, check_expression(checker, syntax, type), type, destination);
}
