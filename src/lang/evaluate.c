/* A tree walker over values laid out flat, as runs of numbers. There is no recursion in the
 * language, so each variable has one home for good. Every step is counted against a budget, which
 * bounds both time and memory. */
#include "lang/evaluate.h"

#include <string.h>

#include "base/numbers.h"
#include "lang/arithmetic.h"
#include "lang/model.h"
#include "lang/values.h"

enum {
    REQUIRED_STEP_LIMIT = 400000000, /* for all of a file's constants */
    FOLDING_STEP_LIMIT = 20000000,   /* for all the folds that are more than one operation */
    ONE_FOLD_STEP_LIMIT = 100000,
    FREE_FOLD_STEPS = 16,
    KEPT_NUMBER_STEPS = 16, /* what it costs to keep a number for good */
    DEPTH_LIMIT = 4000
};

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_FAILED } Flow;

struct Evaluator {
    Arena *arena;
    Arena *storage;
    GPtrArray *homes;       /* of Number, by a variable's number */
    GPtrArray *temporaries; /* of Number; a stack */
    GPtrArray *chain;       /* of Expression; a stack of operations that wait for their left side */
    GHashTable *flattened;  /* a constant's items to its numbers */
    int64_t required_steps;
    int64_t folding_steps;

    int64_t steps;
    int32_t iterations;
    int32_t depth;
    int32_t self;
    const Number *target;
    EvaluationFailure *failure; /* null while folding */
};

static bool evaluate(Evaluator *evaluator, const Expression *expression, Number *result);
static Flow run_block(Evaluator *evaluator, const Block *block, Number *result);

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

G_GNUC_PRINTF(3, 4)
static bool fail(Evaluator *evaluator, Span span, const char *format, ...)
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

static bool spend(Evaluator *evaluator, Span span, size_t steps)
{
    evaluator->steps -= (int64_t)steps;
    return evaluator->steps >= 0 ||
           fail(evaluator, span, "this file's constants are past the limit of %s steps of work",
                number_grouped(REQUIRED_STEP_LIMIT).text);
}

static bool count_iteration(Evaluator *evaluator, Span span)
{
    return ++evaluator->iterations <= ITERATION_LIMIT ||
           fail(evaluator, span, "this loop is past the limit of 10 million iterations");
}

static Number *new_temporary(Evaluator *evaluator, const Type *type)
{
    Number *numbers = g_new(Number, type->numbers);
    g_ptr_array_add(evaluator->temporaries, numbers);
    return numbers;
}

static void drop_temporaries(Evaluator *evaluator, guint count)
{
    if (evaluator->temporaries->len > count)
        g_ptr_array_set_size(evaluator->temporaries, (gint)count);
}

static void **home_of(Evaluator *evaluator, const Variable *variable)
{
    if (variable->number >= evaluator->homes->len)
        g_ptr_array_set_size(evaluator->homes, (gint)variable->number + 1);
    return &evaluator->homes->pdata[variable->number];
}

static Number *new_storage(Evaluator *evaluator, Span span, const Type *type)
{
    if (!spend(evaluator, span, type->numbers * KEPT_NUMBER_STEPS))
        return NULL;
    return ARENA_ARRAY(evaluator->storage, Number, type->numbers);
}

static Number *house(Evaluator *evaluator, const Variable *variable)
{
    void **home = home_of(evaluator, variable);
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
           fail(evaluator, span, "the index %d is out of range 0..%d", index, length - 1);
}

/* Where the value is: in a variable, or else in a new temporary. Null on failure. */
static Number *locate(Evaluator *evaluator, const Expression *expression)
{
    const Expression *const *operands = expression->operands;
    if (expression->kind == EXPRESSION_VARIABLE && expression->variable->kind >= VARIABLE_LOCAL)
        return *home_of(evaluator, expression->variable);
    if (expression->kind == EXPRESSION_CONSTANT && type_has_items(expression->type))
        return locate_constant(evaluator, expression);
    if (expression->kind == EXPRESSION_MEMBER) {
        Number *whole = locate(evaluator, operands[0]);
        return whole == NULL ? NULL
                             : whole + value_item_start(operands[0]->type, expression->member);
    }
    if (expression->kind == EXPRESSION_ELEMENT) {
        Number *whole = locate(evaluator, operands[0]);
        Number index;
        if (whole == NULL || !evaluate(evaluator, operands[1], &index) ||
            !check_index(evaluator, operands[1]->span, index.integer, operands[0]->type->length))
            return NULL;
        return whole + value_item_start(operands[0]->type, index.integer);
    }
    Number *numbers = new_temporary(evaluator, expression->type);
    return evaluate(evaluator, expression, numbers) ? numbers : NULL;
}

static bool apply(Evaluator *evaluator, const Expression *expression, const Number *operands,
                  Number *result)
{
    const char *problem = arithmetic_apply(expression->operation,
                                           expression->operands[0]->type->kind, operands, result);
    return problem == NULL || fail(evaluator, expression->span, "%s", problem);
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
               evaluate(evaluator, link->operands[1], result);
    Number operands[3] = {*result};
    return evaluate(evaluator, link->operands[1], &operands[1]) &&
           apply(evaluator, link, operands, result);
}

/* A long sum leans to the left, so that side is walked with a loop. */
static bool evaluate_chain(Evaluator *evaluator, const Expression *expression, Number *result)
{
    if (!is_chained(expression->operands[0]))
        return evaluate(evaluator, expression->operands[0], result) &&
               apply_link(evaluator, expression, result);
    GPtrArray *chain = evaluator->chain;
    guint outer = chain->len;
    for (; is_chained(expression); expression = expression->operands[0])
        g_ptr_array_add(chain, (void *)expression);
    bool is_fine = spend(evaluator, expression->span, chain->len - outer) &&
                   evaluate(evaluator, expression, result);
    for (guint index = chain->len; is_fine && index > outer; index--)
        is_fine = apply_link(evaluator, chain->pdata[index - 1], result);
    g_ptr_array_set_size(chain, (gint)outer);
    return is_fine;
}

/* Lays the operands' values one after another. */
static bool evaluate_operands(Evaluator *evaluator, const Expression *expression, Number *numbers)
{
    for (int32_t index = 0; index < expression->operand_count; index++) {
        if (!evaluate(evaluator, expression->operands[index], numbers))
            return false;
        numbers += expression->operands[index]->type->numbers;
    }
    return true;
}

static bool evaluate_membership(Evaluator *evaluator, const Expression *expression, Number *result)
{
    const Type *type = expression->operands[0]->type;
    const Number *subject = locate(evaluator, expression->operands[0]);
    if (subject == NULL)
        return false;
    result->integer = false;
    for (int32_t index = 1; index < expression->operand_count && !result->integer; index++) {
        const Number *item = locate(evaluator, expression->operands[index]);
        if (item == NULL || !spend(evaluator, expression->span, type->numbers))
            return false;
        result->integer = numbers_equal(type, subject, item);
    }
    return true;
}

static bool evaluate_in_range(Evaluator *evaluator, const Expression *expression, Number *result)
{
    Number values[3];
    if (!evaluate_operands(evaluator, expression, values))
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
    return fail(evaluator, expression->span, "this is not known until the game runs");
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
        return evaluate(evaluator, expression->operands[0], result) &&
               (result->integer != NOBODY ||
                fail(evaluator, expression->span, "'nobody' has no index"));
    if (operation > OPERATION_ATAN2 && operation != OPERATION_DISTANCE)
        return fail_as_unknown(evaluator, expression);
    Number operands[4] = {{0}};
    return evaluate_operands(evaluator, expression, operands) &&
           apply(evaluator, expression, operands, result);
}

static bool evaluate_conversion(Evaluator *evaluator, const Expression *expression, Number *result)
{
    const Type *from = type_innermost(expression->operands[0]->type);
    const Type *to = type_innermost(expression->type);
    if (!evaluate(evaluator, expression->operands[0], result))
        return false;
    for (Number *number = result; number < result + expression->type->numbers; number++) {
        if (to->kind == TYPE_FLOAT && from->kind == TYPE_INT)
            number->real = (float)number->integer;
        else if ((to->kind == TYPE_INT || to->kind == TYPE_ENUM) &&
                 (number->integer < to->low || number->integer > to->high))
            return fail(evaluator, expression->span, "the value %d is outside the range %d..%d",
                        number->integer, to->low, to->high);
    }
    return true;
}

static bool evaluate_call(Evaluator *evaluator, const Expression *call, Number *result)
{
    const Function *function = call->function;
    const Expression *const *arguments = call->operands + (function->agent != NULL);
    Number instance = {evaluator->self};
    if (function->is_extern)
        return fail_as_unknown(evaluator, call);
    if (function->agent != NULL && call->operands[0]->kind != EXPRESSION_SELF) {
        if (!evaluate(evaluator, call->operands[0], &instance))
            return false;
        if (instance.integer == NOBODY)
            return fail(evaluator, call->span, "a function is called on 'nobody'");
    }
    /* An argument may call this same function, so none goes home until all are known. */
    g_autofree Number **values = g_new(Number *, function->parameter_count);
    for (int32_t index = 0; index < function->parameter_count; index++) {
        values[index] = new_temporary(evaluator, arguments[index]->type);
        if (!evaluate(evaluator, arguments[index], values[index]))
            return false;
    }
    for (int32_t index = 0; index < function->parameter_count; index++) {
        Number *home = house(evaluator, function->parameters[index]);
        if (home == NULL)
            return false;
        memcpy(home, values[index], arguments[index]->type->numbers * sizeof(Number));
    }
    int32_t caller = evaluator->self;
    evaluator->self = instance.integer;
    Flow flow = run_block(evaluator, &function->body, result);
    evaluator->self = caller;
    return flow != FLOW_FAILED;
}

static bool evaluate_place(Evaluator *evaluator, const Expression *expression, Number *result)
{
    const Number *numbers = locate(evaluator, expression);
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
        return evaluate(evaluator, operands[0], result) &&
               check_index(evaluator, operands[0]->span, result->integer,
                           expression->type->agent->instance_count);
    case EXPRESSION_AGGREGATE:
        return evaluate_operands(evaluator, expression, result);
    case EXPRESSION_CALL:
        return evaluate_call(evaluator, expression, result);
    case EXPRESSION_OPERATION:
        return evaluate_operation(evaluator, expression, result);
    case EXPRESSION_CONDITIONAL:
        return evaluate(evaluator, operands[0], &test) &&
               evaluate(evaluator, operands[test.integer ? 1 : 2], result);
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

static bool descend(Evaluator *evaluator, Span span, size_t steps)
{
    if (++evaluator->depth > DEPTH_LIMIT)
        return fail(evaluator, span, "the calls of this constant are past the nesting limit of %s",
                    number_grouped(DEPTH_LIMIT).text);
    return spend(evaluator, span, steps);
}

static bool evaluate(Evaluator *evaluator, const Expression *expression, Number *result)
{
    guint temporaries = evaluator->temporaries->len;
    bool is_fine = descend(evaluator, expression->span, expression->type->numbers) &&
                   evaluate_kind(evaluator, expression, result);
    evaluator->depth--;
    drop_temporaries(evaluator, temporaries);
    return is_fine;
}

static bool run_declaration(Evaluator *evaluator, const Variable *variable)
{
    Number *home = house(evaluator, variable);
    if (home == NULL)
        return false;
    if (variable->initializer != NULL)
        return evaluate(evaluator, variable->initializer, home);
    numbers_set_default(variable->type, home);
    return spend(evaluator, variable->span, variable->type->numbers);
}

static bool run_assignment(Evaluator *evaluator, const Statement *statement)
{
    const Type *type = statement->value->type;
    Number single;
    Number *value = type->numbers == 1 ? &single : new_temporary(evaluator, type);
    Number *target = locate(evaluator, statement->target);
    evaluator->target = target;
    if (target == NULL || !evaluate(evaluator, statement->value, value))
        return false;
    memcpy(target, value, type->numbers * sizeof(Number));
    return true;
}

static Flow run_if(Evaluator *evaluator, const Statement *statement, Number *result)
{
    for (size_t index = 0; index < statement->branch_count; index++) {
        const Branch *branch = &statement->branches[index];
        Number holds = {true};
        if (branch->test != NULL && !evaluate(evaluator, branch->test, &holds))
            return FLOW_FAILED;
        if (holds.integer)
            return run_block(evaluator, &branch->body, result);
    }
    return FLOW_ON;
}

/* The rounds of a loop are those from `next` up to `end`; a `while` has no end but its test. */
typedef struct {
    int64_t next, end;
    Number *elements;
} Rounds;

static bool plan_rounds(Evaluator *evaluator, const Statement *loop, Rounds *rounds)
{
    Number first;
    Number limit;
    switch (loop->kind) {
    case STATEMENT_FOR_RANGE:
        if (!evaluate(evaluator, loop->value, &first) || !evaluate(evaluator, loop->limit, &limit))
            return false;
        *rounds = (Rounds){first.integer, (int64_t)limit.integer + loop->includes_limit, NULL};
        return house(evaluator, loop->variable) != NULL;
    case STATEMENT_FOR_AGENT:
        *rounds = (Rounds){0, loop->variable->type->agent->instance_count, NULL};
        return house(evaluator, loop->variable) != NULL;
    case STATEMENT_FOR_ARRAY:
        *rounds = (Rounds){0, loop->value->type->length, locate(evaluator, loop->value)};
        return rounds->elements != NULL;
    default:
        *rounds = (Rounds){0, INT64_MAX, NULL};
        return true;
    }
}

static Flow run_loop(Evaluator *evaluator, const Statement *loop, Number *result)
{
    Rounds rounds;
    if (!plan_rounds(evaluator, loop, &rounds))
        return FLOW_FAILED;
    for (; rounds.next < rounds.end; rounds.next++) {
        Number goes_on = {true};
        if (loop->kind == STATEMENT_FOR_ARRAY)
            *home_of(evaluator, loop->variable) =
                rounds.elements + value_item_start(loop->value->type, (int32_t)rounds.next);
        else if (loop->kind != STATEMENT_WHILE)
            house(evaluator, loop->variable)->integer = (int32_t)rounds.next;
        else if (!evaluate(evaluator, loop->value, &goes_on))
            return FLOW_FAILED;
        if (!goes_on.integer)
            break;
        if (!count_iteration(evaluator, loop->span) || !spend(evaluator, loop->span, 1))
            return FLOW_FAILED;
        Flow flow = run_block(evaluator, &loop->body, result);
        if (flow != FLOW_ON && flow != FLOW_CONTINUE)
            return flow == FLOW_BREAK ? FLOW_ON : flow;
    }
    return FLOW_ON;
}

static Flow run_statement(Evaluator *evaluator, const Statement *statement, Number *result)
{
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        return run_declaration(evaluator, statement->variable) ? FLOW_ON : FLOW_FAILED;
    case STATEMENT_ASSIGN:
        return run_assignment(evaluator, statement) ? FLOW_ON : FLOW_FAILED;
    case STATEMENT_EVALUATE:
        return locate(evaluator, statement->value) != NULL ? FLOW_ON : FLOW_FAILED;
    case STATEMENT_IF:
        return run_if(evaluator, statement, result);
    case STATEMENT_WHILE:
    case STATEMENT_FOR_RANGE:
    case STATEMENT_FOR_ARRAY:
    case STATEMENT_FOR_AGENT:
        return run_loop(evaluator, statement, result);
    case STATEMENT_BREAK:
        return FLOW_BREAK;
    case STATEMENT_CONTINUE:
        return FLOW_CONTINUE;
    case STATEMENT_RETURN:
        return statement->value == NULL || evaluate(evaluator, statement->value, result)
                   ? FLOW_RETURN
                   : FLOW_FAILED;
    default:
        fail(evaluator, statement->span, "this can only be done while the game runs");
        return FLOW_FAILED;
    }
}

static Flow run_block(Evaluator *evaluator, const Block *block, Number *result)
{
    guint temporaries = evaluator->temporaries->len;
    Flow flow = FLOW_ON;
    for (size_t index = 0; index < block->count && flow == FLOW_ON; index++) {
        const Statement *statement = block->statements[index];
        flow = descend(evaluator, statement->span, 1) ? run_statement(evaluator, statement, result)
                                                      : FLOW_FAILED;
        evaluator->depth--;
        drop_temporaries(evaluator, temporaries);
    }
    return flow;
}

static bool run_whole(Evaluator *evaluator, const Expression *expression, Value *value)
{
    const Type *type = expression->type;
    evaluator->iterations = 0;
    if (type_has_items(type) &&
        !spend(evaluator, expression->span, type->numbers * KEPT_NUMBER_STEPS))
        return false;
    const Number *numbers = locate(evaluator, expression);
    if (numbers != NULL)
        *value = value_from_numbers(evaluator->arena, type, numbers);
    drop_temporaries(evaluator, 0);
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
