/* Runs the statements of a pure function at compile time. A `return` leaves its value in `result`.
 */
#include <string.h>

#include "lang/evaluator.h"
#include "lang/model.h"

static bool count_iteration(Evaluator *evaluator, Span span)
{
    return ++evaluator->iterations <= ITERATION_LIMIT ||
           evaluator_fail(evaluator, span, "this loop is past the limit of 10 million iterations");
}

static bool run_declaration(Evaluator *evaluator, const Variable *variable)
{
    Number *home = evaluator_house(evaluator, variable);
    if (home == NULL)
        return false;
    if (variable->initializer != NULL)
        return evaluate_expression(evaluator, variable->initializer, home);
    numbers_set_default(variable->type, home);
    return evaluator_spend(evaluator, variable->span, variable->type->numbers);
}

static bool run_assignment(Evaluator *evaluator, const Statement *statement)
{
    const Type *type = statement->value->type;
    Number single;
    Number *value =
        type->numbers == 1 ? &single : evaluator_new_temporary(evaluator, type->numbers);
    Number *target = evaluator_locate(evaluator, statement->target);
    evaluator->target = target;
    if (target == NULL || !evaluate_expression(evaluator, statement->value, value))
        return false;
    memcpy(target, value, type->numbers * sizeof(Number));
    return true;
}

static Flow run_if(Evaluator *evaluator, const Statement *statement, Number *result)
{
    for (size_t index = 0; index < statement->branch_count; index++) {
        const Branch *branch = &statement->branches[index];
        Number holds = {true};
        if (branch->test != NULL && !evaluate_expression(evaluator, branch->test, &holds))
            return FLOW_FAILED;
        if (holds.integer)
            return evaluate_block(evaluator, &branch->body, result);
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
        if (!evaluate_expression(evaluator, loop->value, &first) ||
            !evaluate_expression(evaluator, loop->limit, &limit))
            return false;
        *rounds = (Rounds){first.integer, (int64_t)limit.integer + loop->includes_limit, NULL};
        return evaluator_house(evaluator, loop->variable) != NULL;
    case STATEMENT_FOR_AGENT:
        *rounds = (Rounds){0, loop->variable->type->agent->instance_count, NULL};
        return evaluator_house(evaluator, loop->variable) != NULL;
    case STATEMENT_FOR_ARRAY:
        *rounds = (Rounds){0, loop->value->type->length, evaluator_locate(evaluator, loop->value)};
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
            *evaluator_home_of(evaluator, loop->variable) =
                rounds.elements + value_item_start(loop->value->type, (int32_t)rounds.next);
        else if (loop->kind != STATEMENT_WHILE)
            evaluator_house(evaluator, loop->variable)->integer = (int32_t)rounds.next;
        else if (!evaluate_expression(evaluator, loop->value, &goes_on))
            return FLOW_FAILED;
        if (!goes_on.integer)
            break;
        if (!count_iteration(evaluator, loop->span) || !evaluator_spend(evaluator, loop->span, 1))
            return FLOW_FAILED;
        Flow flow = evaluate_block(evaluator, &loop->body, result);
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
        return evaluator_locate(evaluator, statement->value) != NULL ? FLOW_ON : FLOW_FAILED;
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
        return statement->value == NULL || evaluate_expression(evaluator, statement->value, result)
                   ? FLOW_RETURN
                   : FLOW_FAILED;
    default:
        evaluator_fail(evaluator, statement->span, "this can only be done while the game runs");
        return FLOW_FAILED;
    }
}

Flow evaluate_block(Evaluator *evaluator, const Block *block, Number *result)
{
    guint temporaries = evaluator->temporaries->len;
    Flow flow = FLOW_ON;
    for (size_t index = 0; index < block->count && flow == FLOW_ON; index++) {
        const Statement *statement = block->statements[index];
        flow = evaluator_descend(evaluator, statement->span, 1)
                   ? run_statement(evaluator, statement, result)
                   : FLOW_FAILED;
        evaluator->depth--;
        evaluator_drop_temporaries(evaluator, temporaries);
    }
    return flow;
}
