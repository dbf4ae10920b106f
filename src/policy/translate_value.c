/* Turns checked code into the numbers of a condition. A call is worked in by binding each argument
 * and local to its expression, which is translated wherever it is read; that is sound because the
 * code is pure. An index or a member is carried inward until it meets the array or the struct. */
#include <math.h>

#include "policy/translation.h"

enum { PART_LIMIT = 100000, DEPTH_LIMIT = 10500 };

static const char *const READS_STATE = "reads more than the agent's observations";
static const char *const TOO_LARGE = "is too large once its functions and arrays are written out";

struct Scope {
    const Variable *variable; /* null for the old value in an assignment such as `+=` */
    const Expression *value;
    const Scope *value_scope;
    const Scope *outer;
};

/* The indexes still to apply to a value, innermost first. */
typedef struct Selection {
    const Condition *index;
    size_t parts;
    const struct Selection *next;
} Selection;

/* Where a function goes on once a block has ended. */
typedef struct Rest {
    const Block *block;
    size_t next;
    const struct Rest *outer;
} Rest;

/* A function being worked in. */
typedef struct {
    Translation *translation;
    const Expression *call;
    const Selection *selection;
} Call;

static const Condition *translate(Translation *translation, const Expression *expression,
                                  const Scope *scope, const Selection *selection);

const Condition *translation_stop(Translation *translation, const Expression *obstacle,
                                  const char *reason)
{
    translation->obstacle = obstacle->span;
    translation->reason = reason;
    return NULL;
}

bool translation_spend(Translation *translation, const Expression *expression, size_t parts)
{
    translation->parts += parts;
    if (translation->parts <= PART_LIMIT && translation->depth <= DEPTH_LIMIT)
        return true;
    translation_stop(translation, expression, TOO_LARGE);
    return false;
}

static const Scope *scope_with(Arena *arena, Scope binding)
{
    return arena_copy(arena, &binding, 1, sizeof binding);
}

static const Scope *scope_find(const Scope *scope, const Expression *name)
{
    const Variable *variable = name->kind == EXPRESSION_TARGET ? NULL : name->variable;
    while (scope != NULL && scope->variable != variable)
        scope = scope->outer;
    return scope;
}

static bool is_self(const Translation *translation, const Expression *handle, const Scope *scope)
{
    while (handle->kind == EXPRESSION_VARIABLE) {
        const Scope *binding = scope_find(scope, handle);
        if (binding == NULL || binding->value == NULL)
            return false;
        handle = binding->value;
        scope = binding->value_scope;
    }
    return handle->kind == EXPRESSION_SELF ||
           (handle->kind == EXPRESSION_CONSTANT && handle->value.integer == 0 &&
            handle->type->agent == translation->agent && translation->agent->instance_count == 1);
}

/* Whether the observation is just this piece of the agent's state. */
static bool observes(const ModelObservation *observation, const Expression *state)
{
    const Expression *value = observation->value;
    while (value != NULL && value->kind == EXPRESSION_CONVERT)
        value = value->operands[0];
    return value != NULL && value->kind == EXPRESSION_AGENT_STATE &&
           value->variable == state->variable && value->operands[0]->kind == EXPRESSION_SELF &&
           observation->type->kind == state->type->kind;
}

int32_t translation_observation(const Translation *translation, const Expression *expression,
                                const Scope *scope)
{
    if ((expression->kind != EXPRESSION_OBSERVATION &&
         expression->kind != EXPRESSION_AGENT_STATE) ||
        !is_self(translation, expression->operands[0], scope))
        return -1;
    if (expression->kind == EXPRESSION_OBSERVATION)
        return expression->observation->number;
    for (int32_t number = 0; number < translation->agent->observation_count; number++) {
        if (observes(translation->agent->observations[number], expression))
            return number;
    }
    return -1;
}

static TypeKind number_type(const Type *type)
{
    return type->kind == TYPE_ENUM ? TYPE_INT : type->kind;
}

static const Condition *int_constant(Arena *arena, int32_t value)
{
    return condition_number(arena, TYPE_INT, (BtqValue){.integer = value});
}

static const Condition *converted(Arena *arena, const Condition *value, TypeKind type)
{
    if (value->type == type)
        return value;
    if (value->type == TYPE_BOOL)
        return converted(
            arena, condition_choose(arena, value, int_constant(arena, 1), int_constant(arena, 0)),
            type);
    if (type == TYPE_BOOL)
        return condition_relate(arena, OPERATION_NOT_EQUAL, value, int_constant(arena, 0));
    return condition_apply(arena, (Condition){.kind = CONDITION_WIDEN, .type = TYPE_FLOAT}, &value,
                           1);
}

static int32_t item_count(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length;
    return type->kind == TYPE_STRUCT ? type->structure->member_count : 2;
}

static const Type *item_type(const Type *type, int32_t item)
{
    static const Type coordinate = {.kind = TYPE_INT};
    if (type->kind == TYPE_ARRAY)
        return type->element;
    return type->kind == TYPE_STRUCT ? type->structure->members[item].type : &coordinate;
}

/* A table of bools that an observation indexes is one set test. */
static const Condition *select_as_set(Translation *translation, const Condition *index,
                                      const Condition *const *items, int32_t count)
{
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(Ranks));
    for (int32_t item = 0; item < count; item++) {
        if (items[item]->kind != CONDITION_CONSTANT)
            return NULL;
        Ranks chosen = {item == 0 ? INT64_MIN : item, item == count - 1 ? INT64_MAX : item};
        if (items[item]->value.integer != 0)
            g_array_append_val(ranks, chosen);
    }
    return condition_in_ranks(translation->arena, translation->interface, index->observation,
                              (const Ranks *)(void *)ranks->data, ranks->len);
}

/* Halving keeps the nesting shallow. */
static const Condition *select_between(Arena *arena, const Condition *index,
                                       const Condition *const *items, int32_t first, int32_t end)
{
    if (end - first == 1)
        return items[first];
    int32_t middle = (first + end) / 2;
    const Condition *lower = select_between(arena, index, items, first, middle);
    const Condition *upper = select_between(arena, index, items, middle, end);
    if (lower->kind == CONDITION_CONSTANT && upper->kind == CONDITION_CONSTANT &&
        lower->value.integer == upper->value.integer)
        return lower;
    return condition_choose(
        arena, condition_relate(arena, OPERATION_LESS, index, int_constant(arena, middle)), lower,
        upper);
}

static const Condition *translate_item(Translation *translation, const Expression *whole,
                                       int32_t item, const Scope *scope, const Selection *next)
{
    if (whole->kind == EXPRESSION_AGGREGATE)
        return translate(translation, whole->operands[item], scope, next);
    Expression part = {.kind = EXPRESSION_CONSTANT,
                       .span = whole->span,
                       .type = item_type(whole->type, item),
                       .value = whole->value.items[item]};
    return translate(translation, &part, scope, next);
}

static const Condition *select_item(Translation *translation, const Expression *whole,
                                    const Scope *scope, const Selection *selection)
{
    int32_t count = item_count(whole->type);
    const Condition *index = selection->index;
    if (index->kind == CONDITION_CONSTANT && index->value.integer >= 0 &&
        index->value.integer < count)
        return translate_item(translation, whole, index->value.integer, scope, selection->next);
    if (index->kind == CONDITION_CONSTANT)
        return translation_stop(translation, whole, "is indexed out of its range");
    if (!translation_spend(translation, whole, (size_t)count * selection->parts))
        return NULL;
    const Condition **items = ARENA_ARRAY(translation->arena, const Condition *, (size_t)count);
    for (int32_t item = 0; item < count; item++) {
        items[item] = translate_item(translation, whole, item, scope, selection->next);
        if (items[item] == NULL)
            return NULL;
    }
    const Condition *set = index->kind == CONDITION_INPUT && items[0]->type == TYPE_BOOL
                               ? select_as_set(translation, index, items, count)
                               : NULL;
    return set != NULL ? set : select_between(translation->arena, index, items, 0, count);
}

static const Condition *translate_selected(Translation *translation, const Expression *expression,
                                           const Scope *scope, const Selection *next)
{
    size_t before = translation->parts;
    const Condition *index = expression->kind == EXPRESSION_MEMBER
                                 ? int_constant(translation->arena, expression->member)
                                 : translate(translation, expression->operands[1], scope, NULL);
    if (index == NULL)
        return NULL;
    Selection selection = {converted(translation->arena, index, TYPE_INT),
                           translation->parts - before, next};
    return translate(translation, expression->operands[0], scope, &selection);
}

static const Condition *run(const Call *call, Rest rest, const Scope *scope);

static const Condition *run_branches(const Call *call, const Statement *choice, size_t number,
                                     const Rest *after, const Scope *scope)
{
    if (number == choice->branch_count)
        return run(call, *after, scope);
    const Branch *branch = &choice->branches[number];
    Rest body = {&branch->body, 0, after};
    if (branch->test == NULL)
        return run(call, body, scope);
    Translation *translation = call->translation;
    const Condition *test = translate(translation, branch->test, scope, NULL);
    if (test == NULL)
        return NULL;
    bool is_known = test->kind == CONDITION_CONSTANT;
    if (is_known && test->value.integer != 0)
        return run(call, body, scope);
    /* A statement takes more of the stack than an operator does. */
    translation->depth += 8;
    const Condition *then = is_known ? test : run(call, body, scope);
    const Condition *otherwise =
        then != NULL ? run_branches(call, choice, number + 1, after, scope) : NULL;
    translation->depth -= 8;
    if (is_known || otherwise == NULL)
        return otherwise;
    return condition_choose(translation->arena, test, then, otherwise);
}

static const Scope *assign(Arena *arena, const Statement *statement, const Scope *scope)
{
    const Scope *with_old = scope_with(arena, (Scope){NULL, statement->target, scope, scope});
    return scope_with(arena,
                      (Scope){statement->target->variable, statement->value, with_old, scope});
}

static const Condition *run(const Call *call, Rest rest, const Scope *scope)
{
    Translation *translation = call->translation;
    while (translation_spend(translation, call->call, 1)) {
        if (rest.next == rest.block->count && rest.outer != NULL) {
            rest = *rest.outer;
            continue;
        }
        if (rest.next == rest.block->count)
            return translation_stop(translation, call->call, "does not always give a value");
        const Statement *statement = rest.block->statements[rest.next++];
        if (statement->kind == STATEMENT_RETURN)
            return translate(translation, statement->value, scope, call->selection);
        if (statement->kind == STATEMENT_IF)
            return run_branches(call, statement, 0, &rest, scope);
        if (statement->kind == STATEMENT_DECLARE)
            scope = scope_with(
                translation->arena,
                (Scope){statement->variable, statement->variable->initializer, scope, scope});
        else if (statement->kind == STATEMENT_ASSIGN &&
                 statement->target->kind == EXPRESSION_VARIABLE)
            scope = assign(translation->arena, statement, scope);
        else
            return translation_stop(translation, call->call,
                                    "calls a function with more in it than variables, 'if' and "
                                    "'return'");
    }
    return NULL;
}

static const Condition *translate_call(Translation *translation, const Expression *call,
                                       const Scope *scope, const Selection *selection)
{
    const Function *function = call->function;
    if (function->is_extern)
        return translation_stop(translation, call, "calls the game's own code");
    int32_t first = function->agent != NULL;
    if (function->agent != NULL && !is_self(translation, call->operands[0], scope))
        return translation_stop(translation, call, READS_STATE);
    const Scope *inner = NULL;
    for (int32_t number = 0; number < function->parameter_count; number++)
        inner =
            scope_with(translation->arena, (Scope){function->parameters[number],
                                                   call->operands[first + number], scope, inner});
    return run(&(Call){translation, call, selection}, (Rest){&function->body, 0, NULL}, inner);
}

static const Condition *translate_local(Translation *translation, const Expression *name,
                                        const Scope *scope, const Selection *selection)
{
    const Scope *binding = scope_find(scope, name);
    if (binding != NULL && binding->value != NULL)
        return translate(translation, binding->value, binding->value_scope, selection);
    if (binding == NULL || selection != NULL)
        return translation_stop(translation, name, READS_STATE);
    Expression start = {.kind = EXPRESSION_CONSTANT, .span = name->span, .type = name->type};
    if (name->type->kind != TYPE_FLOAT)
        start.value.integer = type_default_integer(binding->variable->type);
    return translate(translation, &start, scope, NULL);
}

static const Condition *translate_conditional(Translation *translation, const Expression *choice,
                                              const Scope *scope, const Selection *selection)
{
    const Condition *test = translate(translation, choice->operands[0], scope, NULL);
    if (test == NULL)
        return NULL;
    if (test->kind == CONDITION_CONSTANT)
        return translate(translation, choice->operands[test->value.integer != 0 ? 1 : 2], scope,
                         selection);
    const Condition *then = translate(translation, choice->operands[1], scope, selection);
    const Condition *otherwise =
        then != NULL ? translate(translation, choice->operands[2], scope, selection) : NULL;
    return otherwise != NULL ? condition_choose(translation->arena, test, then, otherwise) : NULL;
}

static const Condition *translate_arithmetic(Translation *translation, const Expression *expression,
                                             const Scope *scope)
{
    if (expression->operation > OPERATION_SQRT)
        return translation_stop(translation, expression,
                                expression->operation <= OPERATION_ATAN2
                                    ? "needs a math library, which a compiled tree does not have"
                                    : READS_STATE);
    const Condition *operands[3];
    for (int32_t number = 0; number < expression->operand_count; number++) {
        operands[number] = translate(translation, expression->operands[number], scope, NULL);
        if (operands[number] == NULL)
            return NULL;
    }
    return condition_apply(translation->arena,
                           (Condition){.kind = CONDITION_OPERATION,
                                       .type = number_type(expression->type),
                                       .operation = expression->operation},
                           operands, expression->operand_count);
}

static const Condition *translate_converted(Translation *translation, const Expression *expression,
                                            const Scope *scope, const Selection *selection)
{
    const Type *type = expression->type;
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    const Condition *value = translate(translation, expression->operands[0], scope, selection);
    if (value == NULL || type->kind > TYPE_ENUM)
        return value;
    return converted(translation->arena, value, number_type(type));
}

static const Condition *translate_by_kind(Translation *translation, const Expression *expression,
                                          const Scope *scope, const Selection *selection)
{
    int32_t observation = translation_observation(translation, expression, scope);
    if (observation >= 0)
        return condition_input(translation->arena, translation->interface, observation);
    if (expression_is_test(expression))
        return translate_test(translation, expression, scope);
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
    case EXPRESSION_AGGREGATE:
        if (selection != NULL)
            return select_item(translation, expression, scope, selection);
        return condition_number(translation->arena, number_type(expression->type),
                                (BtqValue){.integer = expression->value.integer});
    case EXPRESSION_VARIABLE:
    case EXPRESSION_TARGET:
        return translate_local(translation, expression, scope, selection);
    case EXPRESSION_MEMBER:
    case EXPRESSION_ELEMENT:
        return translate_selected(translation, expression, scope, selection);
    case EXPRESSION_CALL:
        return translate_call(translation, expression, scope, selection);
    case EXPRESSION_OPERATION:
        return translate_arithmetic(translation, expression, scope);
    case EXPRESSION_CONDITIONAL:
        return translate_conditional(translation, expression, scope, selection);
    case EXPRESSION_WIDEN:
    case EXPRESSION_CONVERT:
        return translate_converted(translation, expression, scope, selection);
    default:
        return translation_stop(translation, expression, READS_STATE);
    }
}

static const Condition *translate(Translation *translation, const Expression *expression,
                                  const Scope *scope, const Selection *selection)
{
    if (!translation_spend(translation, expression, 1))
        return NULL;
    if (selection == NULL && expression->type->kind > TYPE_ENUM)
        return translation_stop(translation, expression, "is not a bool, a number or an enum");
    translation->depth++;
    const Condition *value = translate_by_kind(translation, expression, scope, selection);
    translation->depth--;
    if (value != NULL && value->kind == CONDITION_CONSTANT && value->type == TYPE_FLOAT &&
        !isfinite(value->value.real))
        return translation_stop(translation, expression, "is not a finite number");
    return value;
}

const Condition *translate_value(Translation *translation, const Expression *expression,
                                 const Scope *scope)
{
    return translate(translation, expression, scope, NULL);
}
