/* A tree walker over values laid out flat, as runs of numbers. There is no recursion in the
 * language, so each variable has one home for good. Every step is counted against a budget, which
 * bounds both time and memory. */
#include "lang/evaluator.h"

#include <string.h>

#include "base/numbers.h"
#include "lang/model.h"

enum {
    REQUIRED_STEP_LIMIT = 400000000, /* for all of a file's constants */
    FOLDING_STEP_LIMIT = 20000000,   /* for all the folds that are more than one operation */
    ONE_FOLD_STEP_LIMIT = 100000,
    FREE_FOLD_STEPS = 16,
    KEPT_NUMBER_STEPS = 16, /* what it costs to keep a number for good */
    FEW_NUMBERS = 8,
    DEPTH_LIMIT = 4000
};

Evaluator *evaluator_new(Arena *arena)
{
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){.arena = arena,
                             .storage = arena_new(),
                             .homes = g_ptr_array_new(),
                             .temporaries = g_ptr_array_new_with_free_func(g_free),
                             .chain = g_ptr_array_new(),
                             .flattened = g_hash_table_new(NULL, NULL),
                             .required_steps = REQUIRED_STEP_LIMIT,
                             .folding_steps = FOLDING_STEP_LIMIT};
    return evaluator;
}

void evaluator_free(Evaluator *evaluator)
{
    arena_free(evaluator->storage);
    g_ptr_array_unref(evaluator->homes);
    g_ptr_array_unref(evaluator->temporaries);
    g_ptr_array_unref(evaluator->chain);
    g_hash_table_unref(evaluator->flattened);
    g_free(evaluator);
}

bool evaluator_fail(Evaluator *evaluator, Span span, const char *format, ...)
{
    if (evaluator->failure == NULL)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    *evaluator->failure =
        (EvaluationFailure){span, arena_string(evaluator->arena, message, strlen(message))};
    return false;
}

bool evaluator_spend(Evaluator *evaluator, Span span, size_t steps)
{
    evaluator->steps -= (int64_t)steps;
    return evaluator->steps >= 0 ||
           evaluator_fail(evaluator, span,
                          "this file's constants are past the limit of %s steps of work",
                          number_grouped(REQUIRED_STEP_LIMIT).text);
}

Number *evaluator_new_temporary(Evaluator *evaluator, size_t count)
{
    Number *numbers = g_new(Number, count);
    g_ptr_array_add(evaluator->temporaries, numbers);
    return numbers;
}

void evaluator_drop_temporaries(Evaluator *evaluator, guint count)
{
    if (evaluator->temporaries->len > count)
        g_ptr_array_set_size(evaluator->temporaries, (gint)count);
}

void **evaluator_home_of(Evaluator *evaluator, const Variable *variable)
{
    if (variable->number >= evaluator->homes->len)
        g_ptr_array_set_size(evaluator->homes, (gint)variable->number + 1);
    return &evaluator->homes->pdata[variable->number];
}

static Number *new_storage(Evaluator *evaluator, Span span, const Type *type)
{
    if (!evaluator_spend(evaluator, span, type->numbers * KEPT_NUMBER_STEPS))
        return NULL;
    return ARENA_ARRAY(evaluator->storage, Number, type->numbers);
}

Number *evaluator_house(Evaluator *evaluator, const Variable *variable)
{
    void **home = evaluator_home_of(evaluator, variable);
    if (*home == NULL)
        *home = new_storage(evaluator, variable->span, variable->type);
    return *home;
}

static Number *locate_constant(Evaluator *evaluator, const Expression *constant)
{
    Number *numbers = g_hash_table_lookup(evaluator->flattened, constant->value.items);
    if (numbers == NULL && (numbers = new_storage(evaluator, constant->span, constant->type))) {
        value_flatten(constant->type, constant->value, numbers);
        g_hash_table_insert(evaluator->flattened, (void *)constant->value.items, numbers);
    }
    return numbers;
}

static bool check_index(Evaluator *evaluator, Span span, int32_t index, int32_t length)
{
    return (index >= 0 && index < length) ||
           evaluator_fail(evaluator, span, "the index %d is out of range 0..%d", index, length - 1);
}

Number *evaluator_locate(Evaluator *evaluator, const Expression *expression)
{
    const Expression *const *operands = expression->operands;
    if (expression->kind == EXPRESSION_VARIABLE && expression->variable->kind >= VARIABLE_LOCAL)
        return *evaluator_home_of(evaluator, expression->variable);
    if (expression->kind == EXPRESSION_CONSTANT && type_has_items(expression->type))
        return locate_constant(evaluator, expression);
    if (expression->kind == EXPRESSION_MEMBER) {
        Number *whole = evaluator_locate(evaluator, operands[0]);
        return whole == NULL ? NULL
                             : whole + value_item_start(operands[0]->type, expression->member);
    }
    if (expression->kind == EXPRESSION_ELEMENT) {
        Number *whole = evaluator_locate(evaluator, operands[0]);
        Number index;
        if (whole == NULL || !evaluate_expression(evaluator, operands[1], &index) ||
            !check_index(evaluator, operands[1]->span, index.integer, operands[0]->type->length))
            return NULL;
        return whole + value_item_start(operands[0]->type, index.integer);
    }
    Number *numbers = evaluator_new_temporary(evaluator, expression->type->numbers);
    return evaluate_expression(evaluator, expression, numbers) ? numbers : NULL;
}

static bool apply(Evaluator *evaluator, const Expression *expression, const Number *operands,
                  Number *result)
{
    const char *problem = arithmetic_apply(expression->operation,
                                           expression->operands[0]->type->kind, operands, result);
    return problem == NULL || evaluator_fail(evaluator, expression->span, "%s", problem);
}

static bool is_chained(const Expression *expression)
{
    return expression->kind == EXPRESSION_OPERATION && expression->operand_count == 2 &&
           !type_has_items(expression->operands[0]->type) &&
           expression->operation <= OPERATION_ATAN2;
}

/* `result` holds the left operand. */
static bool apply_link(Evaluator *evaluator, const Expression *link, Number *result)
{
    if (link->operation == OPERATION_AND || link->operation == OPERATION_OR)
        return result->integer == (link->operation == OPERATION_OR) ||
               evaluate_expression(evaluator, link->operands[1], result);
    Number operands[3] = {*result};
    return evaluate_expression(evaluator, link->operands[1], &operands[1]) &&
           apply(evaluator, link, operands, result);
}

/* A long sum leans to the left, so that side is walked with a loop. */
static bool evaluate_chain(Evaluator *evaluator, const Expression *expression, Number *result)
{
    if (!is_chained(expression->operands[0]))
        return evaluate_expression(evaluator, expression->operands[0], result) &&
               apply_link(evaluator, expression, result);
    GPtrArray *chain = evaluator->chain;
    guint outer = chain->len;
    for (; is_chained(expression); expression = expression->operands[0])
        g_ptr_array_add(chain, (void *)expression);
    bool is_fine = evaluator_spend(evaluator, expression->span, chain->len - outer) &&
                   evaluate_expression(evaluator, expression, result);
    for (guint index = chain->len; is_fine && index > outer; index--)
        is_fine = apply_link(evaluator, chain->pdata[index - 1], result);
    g_ptr_array_set_size(chain, (gint)outer);
    return is_fine;
}

/* Lays the values one after another. */
static bool evaluate_all(Evaluator *evaluator, const Expression *const *values, int32_t count,
                         Number *numbers)
{
    for (int32_t index = 0; index < count; index++) {
        if (!evaluate_expression(evaluator, values[index], numbers))
            return false;
        numbers += values[index]->type->numbers;
    }
    return true;
}

static bool evaluate_membership(Evaluator *evaluator, const Expression *expression, Number *result)
{
    const Type *type = expression->operands[0]->type;
    const Number *subject = evaluator_locate(evaluator, expression->operands[0]);
    if (subject == NULL)
        return false;
    result->integer = false;
    for (int32_t index = 1; index < expression->operand_count && !result->integer; index++) {
        const Number *item = evaluator_locate(evaluator, expression->operands[index]);
        if (item == NULL || !evaluator_spend(evaluator, expression->span, type->numbers))
            return false;
        result->integer = numbers_equal(type, subject, item);
    }
    return true;
}

static bool evaluate_in_range(Evaluator *evaluator, const Expression *expression, Number *result)
{
    Number values[3];
    if (!evaluate_all(evaluator, expression->operands, expression->operand_count, values))
        return false;
    TypeKind kind = expression->operands[0]->type->kind;
    Number is_above;
    arithmetic_apply(OPERATION_GREATER_EQUAL, kind, values, &is_above);
    values[1] = values[2];
    arithmetic_apply(expression->kind == EXPRESSION_IN_RANGE ? OPERATION_LESS_EQUAL
                                                             : OPERATION_LESS,
                     kind, values, result);
    result->integer &= is_above.integer;
    return true;
}

static bool fail_as_unknown(Evaluator *evaluator, const Expression *expression)
{
    return evaluator_fail(evaluator, expression->span, "this is not known until the game runs");
}

static bool evaluate_operation(Evaluator *evaluator, const Expression *expression, Number *result)
{
    Operation operation = expression->operation;
    if (is_chained(expression))
        return evaluate_chain(evaluator, expression, result);
    if (operation == OPERATION_EQUAL || operation == OPERATION_NOT_EQUAL) {
        if (!evaluate_membership(evaluator, expression, result))
            return false;
        result->integer = result->integer == (operation == OPERATION_EQUAL);
        return true;
    }
    if (operation == OPERATION_INDEX)
        return evaluate_expression(evaluator, expression->operands[0], result) &&
               (result->integer != NOBODY ||
                evaluator_fail(evaluator, expression->span, "'nobody' has no index"));
    if (operation > OPERATION_ATAN2 && operation != OPERATION_DISTANCE)
        return fail_as_unknown(evaluator, expression);
    Number operands[4] = {{0}};
    return evaluate_all(evaluator, expression->operands, expression->operand_count, operands) &&
           apply(evaluator, expression, operands, result);
}

static bool evaluate_conversion(Evaluator *evaluator, const Expression *expression, Number *result)
{
    const Type *from = type_innermost(expression->operands[0]->type);
    const Type *to = type_innermost(expression->type);
    if (!evaluate_expression(evaluator, expression->operands[0], result))
        return false;
    for (Number *number = result; number < result + expression->type->numbers; number++) {
        if (to->kind == TYPE_FLOAT && from->kind == TYPE_INT)
            number->real = (float)number->integer;
        else if ((to->kind == TYPE_INT || to->kind == TYPE_ENUM) &&
                 (number->integer < to->low || number->integer > to->high))
            return evaluator_fail(evaluator, expression->span,
                                  "the value %d is outside the range %d..%d", number->integer,
                                  to->low, to->high);
    }
    return true;
}

/* An argument may call this same function, so none goes home until all are known. */
static bool pass_arguments(Evaluator *evaluator, const Function *function,
                           const Expression *const *arguments)
{
    size_t total = 0;
    for (int32_t index = 0; index < function->parameter_count; index++) {
        if (evaluator_house(evaluator, function->parameters[index]) == NULL)
            return false;
        total += arguments[index]->type->numbers;
    }
    Number few[FEW_NUMBERS];
    Number *values = total <= FEW_NUMBERS ? few : evaluator_new_temporary(evaluator, total);
    if (!evaluate_all(evaluator, arguments, function->parameter_count, values))
        return false;
    for (int32_t index = 0; index < function->parameter_count; index++) {
        size_t count = arguments[index]->type->numbers;
        memcpy(evaluator_house(evaluator, function->parameters[index]), values,
               count * sizeof(Number));
        values += count;
    }
    return true;
}

static bool evaluate_call(Evaluator *evaluator, const Expression *call, Number *result)
{
    const Function *function = call->function;
    Number instance = {evaluator->self};
    if (function->is_extern)
        return fail_as_unknown(evaluator, call);
    if (function->agent != NULL && call->operands[0]->kind != EXPRESSION_SELF) {
        if (!evaluate_expression(evaluator, call->operands[0], &instance))
            return false;
        if (instance.integer == NOBODY)
            return evaluator_fail(evaluator, call->span, "a function is called on 'nobody'");
    }
    if (!pass_arguments(evaluator, function, call->operands + (function->agent != NULL)))
        return false;
    int32_t caller = evaluator->self;
    evaluator->self = instance.integer;
    Flow flow = evaluate_block(evaluator, &function->body, result);
    evaluator->self = caller;
    return flow != FLOW_FAILED;
}

static bool evaluate_place(Evaluator *evaluator, const Expression *expression, Number *result)
{
    const Number *numbers = evaluator_locate(evaluator, expression);
    if (numbers != NULL)
        memcpy(result, numbers, expression->type->numbers * sizeof(Number));
    return numbers != NULL;
}

static bool evaluate_kind(Evaluator *evaluator, const Expression *expression, Number *result)
{
    const Expression *const *operands = expression->operands;
    Number test;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        value_flatten(expression->type, expression->value, result);
        return true;
    case EXPRESSION_VARIABLE:
        if (expression->variable->kind < VARIABLE_LOCAL)
            return fail_as_unknown(evaluator, expression);
        return evaluate_place(evaluator, expression, result);
    case EXPRESSION_MEMBER:
    case EXPRESSION_ELEMENT:
        return evaluate_place(evaluator, expression, result);
    case EXPRESSION_TARGET:
        *result = *evaluator->target;
        return true;
    case EXPRESSION_SELF:
        result->integer = evaluator->self;
        return evaluator->self != NOBODY || fail_as_unknown(evaluator, expression);
    case EXPRESSION_INSTANCE:
        return evaluate_expression(evaluator, operands[0], result) &&
               check_index(evaluator, operands[0]->span, result->integer,
                           expression->type->agent->instance_count);
    case EXPRESSION_AGGREGATE:
        return evaluate_all(evaluator, expression->operands, expression->operand_count, result);
    case EXPRESSION_CALL:
        return evaluate_call(evaluator, expression, result);
    case EXPRESSION_OPERATION:
        return evaluate_operation(evaluator, expression, result);
    case EXPRESSION_CONDITIONAL:
        return evaluate_expression(evaluator, operands[0], &test) &&
               evaluate_expression(evaluator, operands[test.integer ? 1 : 2], result);
    case EXPRESSION_IN_SET:
        return evaluate_membership(evaluator, expression, result);
    case EXPRESSION_IN_RANGE:
    case EXPRESSION_IN_RANGE_BELOW:
        return evaluate_in_range(evaluator, expression, result);
    case EXPRESSION_WIDEN:
    case EXPRESSION_CONVERT:
        return evaluate_conversion(evaluator, expression, result);
    default:
        return fail_as_unknown(evaluator, expression);
    }
}

bool evaluator_descend(Evaluator *evaluator, Span span, size_t steps)
{
    if (++evaluator->depth > DEPTH_LIMIT)
        return evaluator_fail(evaluator, span,
                              "the calls of this constant are past the nesting limit of %s",
                              number_grouped(DEPTH_LIMIT).text);
    return evaluator_spend(evaluator, span, steps);
}

bool evaluate_expression(Evaluator *evaluator, const Expression *expression, Number *result)
{
    guint temporaries = evaluator->temporaries->len;
    bool is_fine = evaluator_descend(evaluator, expression->span, expression->type->numbers) &&
                   evaluate_kind(evaluator, expression, result);
    evaluator->depth--;
    evaluator_drop_temporaries(evaluator, temporaries);
    return is_fine;
}

static bool run_whole(Evaluator *evaluator, const Expression *expression, Value *value)
{
    const Type *type = expression->type;
    evaluator->iterations = 0;
    if (type_has_items(type) &&
        !evaluator_spend(evaluator, expression->span, type->numbers * KEPT_NUMBER_STEPS))
        return false;
    const Number *numbers = evaluator_locate(evaluator, expression);
    if (numbers != NULL)
        *value = value_from_numbers(evaluator->arena, type, numbers);
    evaluator_drop_temporaries(evaluator, 0);
    return numbers != NULL;
}

bool evaluator_run(Evaluator *evaluator, const Expression *expression, int32_t self, Value *value,
                   EvaluationFailure *failure)
{
    evaluator->steps = evaluator->required_steps;
    evaluator->self = self;
    evaluator->failure = failure;
    bool is_known = run_whole(evaluator, expression, value);
    evaluator->required_steps = evaluator->steps;
    return is_known;
}

bool evaluator_try(Evaluator *evaluator, const Expression *expression, Value *value)
{
    int64_t granted = MIN(evaluator->folding_steps, ONE_FOLD_STEP_LIMIT);
    evaluator->steps = granted + FREE_FOLD_STEPS;
    evaluator->self = NOBODY;
    evaluator->failure = NULL;
    bool is_known = run_whole(evaluator, expression, value);
    evaluator->folding_steps -= granted - CLAMP(evaluator->steps, 0, granted);
    return is_known;
}
