/* A script computes in double, takes floats within an epsilon as equal, and finds every ordering
 * true of a NaN. So a test of one observation is written as bounds on its exact values, open at the
 * ends of its range; "below" is "not at or above", which puts a NaN in the last bucket; and of
 * arithmetic only what double gets exactly the same is let through. */
#include "emit/export_script.h"

#include <math.h>

#include "base/numbers.h"

enum { SCRIPT_LENGTH_LIMIT = 1 << 20 };

typedef enum { WITHIN_OR, WITHIN_AND, WITHIN_OPERATOR } Within;

typedef struct {
    GString *out;
    const Interface *interface;
    const char *obstacle;
} Script;

static void write_part(Script *script, const Condition *condition, Within within);

static void write_number(Script *script, TypeKind type, BtqValue value)
{
    if (type != TYPE_FLOAT)
        g_string_append_printf(script->out, "%d", value.integer);
    else if (isinf(value.real))
        g_string_append(script->out, value.real < 0 ? "-1e300" : "1e300");
    else
        g_string_append(script->out, number_double(value.real).text);
}

static void write_name(Script *script, const Observation *observation)
{
    if (observation->name[0] == '_')
        script->obstacle = "a name that starts with '_', which subtrees do not share";
    g_string_append(script->out, observation->name);
}

static void write_bound(Script *script, const Observation *observation, const char *comparison,
                        int64_t rank)
{
    write_name(script, observation);
    g_string_append_printf(script->out, " %s ", comparison);
    write_number(script, observation->type, observation_value(observation, rank));
}

static void write_interval(Script *script, const Observation *observation, Ranks ranks,
                           Within within)
{
    Ranks all = observation_ranks(observation);
    bool has_lower = ranks.first > all.first;
    bool has_upper = ranks.last < all.last;
    bool is_float = observation->type == TYPE_FLOAT;
    if (!has_lower && !has_upper) {
        g_string_append(script->out, "true");
    } else if (observation->type == TYPE_BOOL) {
        g_string_append(script->out, has_lower ? "" : "!");
        write_name(script, observation);
    } else {
        bool is_equality = has_lower && has_upper && ranks.first == ranks.last && !is_float;
        bool is_wrapped = within == WITHIN_OPERATOR;
        g_string_append(script->out, is_wrapped ? "(" : "");
        if (has_lower)
            write_bound(script, observation, is_equality ? "==" : ">=", ranks.first);
        if (has_upper && !is_equality) {
            g_string_append_printf(script->out, "%s%s", has_lower ? " && " : "",
                                   is_float ? "!(" : "");
            write_bound(script, observation, is_float ? ">=" : "<", ranks.last + 1);
            g_string_append(script->out, is_float ? ")" : "");
        }
        g_string_append(script->out, is_wrapped ? ")" : "");
    }
}

static void write_intervals(Script *script, const Observation *observation, Ranks *ranks,
                            size_t count, Within within)
{
    Ranks all = observation_ranks(observation);
    size_t kept = 0;
    for (size_t number = 0; number < count; number++) {
        if (MAX(ranks[number].first, all.first) <= MIN(ranks[number].last, all.last))
            ranks[kept++] = ranks[number];
    }
    bool is_wrapped = kept > 1 && within != WITHIN_OR;
    g_string_append(script->out, is_wrapped ? "(" : kept == 0 ? "false" : "");
    for (size_t number = 0; number < kept; number++) {
        g_string_append(script->out, number > 0 ? " || " : "");
        write_interval(script, observation, ranks[number], kept > 1 ? WITHIN_OR : within);
    }
    g_string_append(script->out, is_wrapped ? ")" : "");
}

static void write_buckets(Script *script, const Condition *test, Within within)
{
    const Observation *observation = &script->interface->observations[test->observation];
    g_autofree Ranks *ranks = condition_bucket_ranks(test, observation);
    write_intervals(script, observation, ranks, (size_t)test->range_count, within);
}

static void write_input(Script *script, const Observation *observation)
{
    if (observation->type == TYPE_FLOAT ||
        (observation->type == TYPE_INT && !observation->is_ranged)) {
        write_name(script, observation);
        return;
    }
    g_string_append_c(script->out, '(');
    write_bound(script, observation, "<", observation->low);
    g_string_append_printf(script->out, " ? %d : (", observation->low);
    write_bound(script, observation, ">", observation->high);
    g_string_append_printf(script->out, " ? %d : %s))", observation->high, observation->name);
}

/* A digit in the pattern stands for that operand. */
static void write_pattern(Script *script, const Condition *condition, const char *pattern,
                          Within within)
{
    g_string_append(script->out, within == WITHIN_OPERATOR ? "(" : "");
    for (const char *next = pattern; *next != '\0'; next++) {
        if (next[0] == '$')
            write_part(script, condition->operands[*++next - '0'], WITHIN_OPERATOR);
        else
            g_string_append_c(script->out, *next);
    }
    g_string_append(script->out, within == WITHIN_OPERATOR ? ")" : "");
}

static const char *operation_pattern(const Condition *operation)
{
    static const char *const exact[OPERATION_SQRT + 1] = {
        [OPERATION_NOT] = "!$0",
        [OPERATION_EQUAL] = "$0 == $1",
        [OPERATION_NOT_EQUAL] = "$0 != $1",
        [OPERATION_LESS] = "$0 < $1",
        [OPERATION_LESS_EQUAL] = "$0 <= $1",
        [OPERATION_GREATER] = "$0 > $1",
        [OPERATION_GREATER_EQUAL] = "$0 >= $1",
        [OPERATION_ADD] = "$0 + $1",
        [OPERATION_SUBTRACT] = "$0 - $1",
        [OPERATION_MULTIPLY] = "$0 * $1",
        [OPERATION_NEGATE] = "-$0",
        [OPERATION_MIN] = "$1 < $0 ? $1 : $0",
        [OPERATION_MAX] = "$1 > $0 ? $1 : $0",
        [OPERATION_CLAMP] = "$2 < ($1 > $0 ? $1 : $0) ? $2 : ($1 > $0 ? $1 : $0)",
        [OPERATION_ABS] = "$0 < 0 ? -$0 : $0",
        [OPERATION_SIGN] = "($0 > 0) - ($0 < 0)"};
    Operation kind = operation->operation;
    if (operation->operands[0]->type != TYPE_FLOAT)
        return exact[kind];
    if (kind == OPERATION_EQUAL || kind == OPERATION_NOT_EQUAL)
        return kind == OPERATION_EQUAL ? "$0 >= $1 && $0 <= $1" : "($0 < $1 || $0 > $1)";
    return kind >= OPERATION_ADD && kind <= OPERATION_MULTIPLY ? NULL : exact[kind];
}

static void write_logic(Script *script, const Condition *logic, Within within)
{
    Within own = logic->operation == OPERATION_OR ? WITHIN_OR : WITHIN_AND;
    g_string_append(script->out, within > own ? "(" : "");
    for (int32_t number = 0; number < logic->operand_count; number++) {
        if (number > 0)
            g_string_append(script->out, own == WITHIN_OR ? " || " : " && ");
        write_part(script, logic->operands[number], own);
    }
    g_string_append(script->out, within > own ? ")" : "");
}

static void write_operation(Script *script, const Condition *operation, Within within)
{
    const Condition *const *operands = operation->operands;
    if (operation->operation <= OPERATION_AND) {
        write_logic(script, operation, within);
    } else if (operation_compares(operation->operation) && operands[0]->kind == CONDITION_INPUT &&
               operands[1]->kind == CONDITION_CONSTANT) {
        const Observation *observation = &script->interface->observations[operands[0]->observation];
        Ranks ranks[2];
        size_t count = comparison_ranks(operation->operation,
                                        observation_rank(observation, operands[1]->value), ranks);
        write_intervals(script, observation, ranks, count, within);
    } else if (operation_pattern(operation) != NULL) {
        write_pattern(script, operation, operation_pattern(operation), within);
    } else {
        script->obstacle =
            operands[0]->type == TYPE_FLOAT ? "arithmetic on floats" : "'div' or '%'";
    }
}

static void write_part(Script *script, const Condition *condition, Within within)
{
    if (script->out->len > SCRIPT_LENGTH_LIMIT)
        script->obstacle = "a condition of this length";
    if (script->obstacle != NULL)
        return;
    if (condition->kind == CONDITION_CONSTANT && condition->type == TYPE_BOOL) {
        g_string_append(script->out, condition->value.integer != 0 ? "true" : "false");
    } else if (condition->kind == CONDITION_CONSTANT) {
        bool is_negative = condition->value.integer < 0;
        g_string_append(script->out, is_negative ? "(" : "");
        write_number(script, condition->type, condition->value);
        g_string_append(script->out, is_negative ? ")" : "");
    } else if (condition->kind == CONDITION_BUCKETS) {
        write_buckets(script, condition, within);
    } else if (condition->kind == CONDITION_INPUT) {
        write_input(script, &script->interface->observations[condition->observation]);
    } else if (condition->kind == CONDITION_WIDEN) {
        write_part(script, condition->operands[0], within);
    } else if (condition->kind == CONDITION_CONDITIONAL) {
        write_pattern(script, condition, "$0 ? $1 : $2", WITHIN_OPERATOR);
    } else {
        write_operation(script, condition, within);
    }
}

char *script_from_condition(const Condition *condition, const Interface *interface,
                            const char **obstacle)
{
    Script script = {g_string_new(NULL), interface, NULL};
    write_part(&script, condition, WITHIN_OR);
    *obstacle = script.obstacle;
    return g_string_free(script.out, script.obstacle != NULL);
}
