/* Conditions as source text that reads back as the same tests. Each printer is told how tightly its
 * surroundings bind, and adds parentheses only where they bind tighter than it does. */
#include <math.h>

#include "policy/condition.h"

typedef enum {
    BINDS_CONDITIONAL,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_CALL
} Binding;

static const struct {
    const char *text;
    Binding binding;
} OPERATORS[] = {[OPERATION_OR] = {"or", BINDS_OR},
                 [OPERATION_AND] = {"and", BINDS_AND},
                 [OPERATION_NOT] = {"not", BINDS_NOT},
                 [OPERATION_EQUAL] = {"==", BINDS_COMPARISON},
                 [OPERATION_NOT_EQUAL] = {"!=", BINDS_COMPARISON},
                 [OPERATION_LESS] = {"<", BINDS_COMPARISON},
                 [OPERATION_LESS_EQUAL] = {"<=", BINDS_COMPARISON},
                 [OPERATION_GREATER] = {">", BINDS_COMPARISON},
                 [OPERATION_GREATER_EQUAL] = {">=", BINDS_COMPARISON},
                 [OPERATION_ADD] = {"+", BINDS_SUM},
                 [OPERATION_SUBTRACT] = {"-", BINDS_SUM},
                 [OPERATION_MULTIPLY] = {"*", BINDS_PRODUCT},
                 [OPERATION_DIVIDE] = {"/", BINDS_PRODUCT},
                 [OPERATION_FLOOR_DIVIDE] = {"div", BINDS_PRODUCT},
                 [OPERATION_MODULO] = {"%", BINDS_PRODUCT},
                 [OPERATION_NEGATE] = {"-", BINDS_SIGN},
                 [OPERATION_MIN] = {"min", BINDS_CALL},
                 [OPERATION_MAX] = {"max", BINDS_CALL},
                 [OPERATION_CLAMP] = {"clamp", BINDS_CALL},
                 [OPERATION_ABS] = {"abs", BINDS_CALL},
                 [OPERATION_SIGN] = {"sign", BINDS_CALL},
                 [OPERATION_FLOOR] = {"floor", BINDS_CALL},
                 [OPERATION_CEIL] = {"ceil", BINDS_CALL},
                 [OPERATION_ROUND] = {"round", BINDS_CALL},
                 [OPERATION_TRUNCATE] = {"int", BINDS_CALL},
                 [OPERATION_SQRT] = {"sqrt", BINDS_CALL}};

/* An enum's order is seldom meant, so a run of its members is listed unless it is longer than this.
 */
enum { LISTED_MEMBER_LIMIT = 3 };

typedef struct {
    GString *out;
    const Interface *interface;
} Printer;

/* A set of one observation's buckets. */
typedef struct {
    const Observation *observation;
    const BucketRange *ranges;
    int32_t count;
} BucketSet;

static Binding print_bare(const Printer *printer, const Condition *condition);

static void print(const Printer *printer, const Condition *condition, Binding around)
{
    gssize start = (gssize)printer->out->len;
    if (print_bare(printer, condition) < around) {
        g_string_insert_c(printer->out, start, '(');
        g_string_append_c(printer->out, ')');
    }
}

static bool is_ambiguous(const Printer *printer, const char *name)
{
    static const char *const built_in[] = {"index", "team", "now", "pi", NULL};
    return g_strv_contains(built_in, name) ||
           interface_find_observation(printer->interface, name) >= 0;
}

/* By name if it has one, and otherwise as its least value. */
static void print_bucket(const Printer *printer, const Observation *observation, int32_t bucket)
{
    const char *name = observation_bucket_name(observation, bucket);
    if (name == NULL) {
        int64_t rank = observation_bucket_ranks(observation, bucket, bucket).first;
        observation_print_value(printer->out, observation, observation_value(observation, rank));
        return;
    }
    if (is_ambiguous(printer, name))
        g_string_append_printf(printer->out, "%s.",
                               observation->type == TYPE_ENUM ? observation->enumeration->name
                                                              : observation->name);
    g_string_append(printer->out, name);
}

static void print_against(const Printer *printer, const Observation *observation,
                          const char *comparison, int32_t bucket)
{
    g_string_append_printf(printer->out, "%s %s ", observation->name, comparison);
    print_bucket(printer, observation, bucket);
}

static int64_t set_size(BucketSet set)
{
    int64_t size = 0;
    for (int32_t number = 0; number < set.count; number++)
        size += (int64_t)set.ranges[number].last - set.ranges[number].first + 1;
    return size;
}

/* `room` holds one more range than the set. */
static BucketSet complement(BucketSet set, BucketRange *room)
{
    return (BucketSet){set.observation, room,
                       buckets_complement(set.observation, set.ranges, set.count, room)};
}

static void print_listed(const Printer *printer, BucketSet set, BucketSet rest)
{
    bool lists_rest = set_size(rest) < set_size(set);
    BucketSet listed = lists_rest ? rest : set;
    g_string_append_printf(printer->out, "%s %sin {", set.observation->name,
                           lists_rest ? "not " : "");
    for (int32_t number = 0; number < listed.count; number++) {
        for (int32_t bucket = listed.ranges[number].first; bucket <= listed.ranges[number].last;
             bucket++) {
            if (bucket > listed.ranges[0].first)
                g_string_append(printer->out, ", ");
            print_bucket(printer, set.observation, bucket);
        }
    }
    g_string_append_c(printer->out, '}');
}

static bool reaches_an_end(BucketSet set, BucketSet rest)
{
    return set.count == 1 && rest.count == 1;
}

static void print_named(const Printer *printer, BucketSet set, BucketSet rest)
{
    const Observation *observation = set.observation;
    bool is_ordered =
        observation->type != TYPE_ENUM || MIN(set_size(set), set_size(rest)) > LISTED_MEMBER_LIMIT;
    bool is_run = is_ordered && reaches_an_end(set, rest);
    if (set_size(set) == 1)
        print_against(printer, observation, "==", set.ranges[0].first);
    else if (is_run && set.ranges[0].first == 0)
        print_against(printer, observation, "<=", set.ranges[0].last);
    else if (set_size(rest) == 1)
        print_against(printer, observation, "!=", rest.ranges[0].first);
    else if (is_run)
        print_against(printer, observation, ">=", set.ranges[0].first);
    else
        print_listed(printer, set, rest);
}

static void print_between(const Printer *printer, const Observation *observation, const char *word,
                          BucketRange range)
{
    bool is_each_value = observation->edges == NULL;
    print_against(printer, observation, word, range.first);
    g_string_append(printer->out, is_each_value ? ".." : "..<");
    print_bucket(printer, observation, is_each_value ? range.last : range.last + 1);
}

static void print_numbered(const Printer *printer, BucketSet set, BucketSet rest)
{
    const Observation *observation = set.observation;
    bool is_each_value = observation->edges == NULL;
    bool is_lower = reaches_an_end(set, rest) && set.ranges[0].first == 0;
    if (is_each_value && set_size(set) == 1)
        print_against(printer, observation, "==", set.ranges[0].first);
    else if (is_each_value && set_size(rest) == 1 && rest.ranges[0].first == 0)
        print_against(printer, observation, ">", 0);
    else if (is_lower && is_each_value)
        print_against(printer, observation, "<=", set.ranges[0].last);
    else if (is_lower)
        print_against(printer, observation, "<", rest.ranges[0].first);
    else if (reaches_an_end(set, rest))
        print_against(printer, observation, ">=", set.ranges[0].first);
    else if (is_each_value && set_size(rest) == 1)
        print_against(printer, observation, "!=", rest.ranges[0].first);
    else if (set.count == 1)
        print_between(printer, observation, "in", set.ranges[0]);
    else if (rest.count == 1)
        print_between(printer, observation, "not in", rest.ranges[0]);
    else
        print_listed(printer, set, rest);
}

static Binding print_set(const Printer *printer, BucketSet set, BucketSet rest)
{
    if (set.count == 0 || rest.count == 0) {
        g_string_append(printer->out, set.count != 0 ? "true" : "false");
        return BINDS_CALL;
    }
    if (set.observation->type == TYPE_BOOL) {
        bool is_negated = set.ranges[0].first == 0;
        g_string_append_printf(printer->out, "%s%s", is_negated ? "not " : "",
                               set.observation->name);
        return is_negated ? BINDS_NOT : BINDS_CALL;
    }
    if (!buckets_are_one_test(set.observation, set.ranges, set.count)) {
        for (int32_t number = 0; number < set.count; number++) {
            BucketSet part = {set.observation, &set.ranges[number], 1};
            BucketRange room[2];
            g_string_append(printer->out, number > 0 ? " or " : "");
            print_numbered(printer, part, complement(part, room));
        }
        return BINDS_OR;
    }
    if (observation_bucket_name(set.observation, 0) != NULL)
        print_named(printer, set, rest);
    else
        print_numbered(printer, set, rest);
    return BINDS_COMPARISON;
}

static Binding print_buckets(const Printer *printer, const Condition *test, bool is_negated)
{
    BucketSet set = {&printer->interface->observations[test->observation], test->ranges,
                     test->range_count};
    g_autofree BucketRange *room = g_new0(BucketRange, (size_t)set.count + 1);
    BucketSet rest = complement(set, room);
    return is_negated ? print_set(printer, rest, set) : print_set(printer, set, rest);
}

static Binding print_constant(const Printer *printer, const Condition *constant)
{
    bool is_float = constant->type == TYPE_FLOAT;
    if (is_float && isinf(constant->value.real)) {
        /* There is no literal for it, and this is the nearest. */
        g_string_append(printer->out,
                        constant->value.real < 0 ? "-3.4028235e+38" : "3.4028235e+38");
        return BINDS_SIGN;
    }
    observation_print_value(printer->out, &(Observation){.type = constant->type}, constant->value);
    bool is_negative = is_float ? signbit(constant->value.real) : constant->value.integer < 0;
    return is_negative ? BINDS_SIGN : BINDS_CALL;
}

static const Enumeration *enumeration_read(const Printer *printer, const Condition *condition)
{
    if (condition->kind != CONDITION_INPUT)
        return NULL;
    return printer->interface->observations[condition->observation].enumeration;
}

static void print_list(const Printer *printer, const Condition *const *items, int32_t count)
{
    for (int32_t number = 0; number < count; number++) {
        g_string_append(printer->out, number > 0 ? ", " : "");
        print(printer, items[number], BINDS_CONDITIONAL);
    }
}

static Binding print_call(const Printer *printer, const char *name, const Condition *call)
{
    g_string_append_printf(printer->out, "%s(", name);
    print_list(printer, call->operands, call->operand_count);
    g_string_append_c(printer->out, ')');
    return BINDS_CALL;
}

static Binding print_membership(const Printer *printer, const Condition *test, bool is_negated)
{
    const Condition *const *parts = test->operands;
    print(printer, parts[0]->operands[0], BINDS_SUM);
    g_string_append(printer->out, is_negated ? " not in " : " in ");
    if (test->operation == OPERATION_AND) {
        print(printer, parts[0]->operands[1], BINDS_SUM);
        g_string_append(printer->out, parts[1]->operation == OPERATION_LESS ? "..<" : "..");
        print(printer, parts[1]->operands[1], BINDS_SUM);
        return BINDS_COMPARISON;
    }
    for (int32_t number = 0; number < test->operand_count; number++) {
        g_string_append(printer->out, number > 0 ? ", " : "{");
        print(printer, parts[number]->operands[1], BINDS_CONDITIONAL);
    }
    g_string_append_c(printer->out, '}');
    return BINDS_COMPARISON;
}

/* Whether the parts of one test still have the shape that `in` gave them. */
static bool is_membership(const Condition *test)
{
    if (!test->is_one_test || test->kind != CONDITION_OPERATION || test->operation > OPERATION_AND)
        return false;
    for (int32_t number = 0; number < test->operand_count; number++) {
        const Condition *part = test->operands[number];
        bool fits = condition_is_operation(part, OPERATION_EQUAL);
        if (test->operation == OPERATION_AND && number == 0)
            fits = condition_is_operation(part, OPERATION_GREATER_EQUAL);
        else if (test->operation == OPERATION_AND)
            fits = number == 1 && (condition_is_operation(part, OPERATION_LESS) ||
                                   condition_is_operation(part, OPERATION_LESS_EQUAL));
        if (!fits || part->operands[0] != test->operands[0]->operands[0])
            return false;
    }
    return true;
}

static Binding print_not(const Printer *printer, const Condition *operand)
{
    if (operand->kind == CONDITION_BUCKETS)
        return print_buckets(printer, operand, true);
    if (is_membership(operand))
        return print_membership(printer, operand, true);
    g_string_append(printer->out, "not ");
    print(printer, operand, BINDS_CALL);
    return BINDS_NOT;
}

/* An int beside a float widens by itself, as do both sides of `/`. */
static const Condition *infix_operand(const Condition *operation, int32_t number)
{
    const Condition *operand = operation->operands[number];
    if (operand->kind != CONDITION_WIDEN)
        return operand;
    bool widens = operation->operation == OPERATION_DIVIDE ||
                  operation->operands[1 - number]->kind != CONDITION_WIDEN;
    return widens ? operand->operands[0] : operand;
}

static Binding print_infix(const Printer *printer, const Condition *operation)
{
    Binding binding = OPERATORS[operation->operation].binding;
    const Enumeration *enumeration = enumeration_read(printer, operation->operands[0]);
    bool compares_members = binding == BINDS_COMPARISON && enumeration != NULL &&
                            enumeration == enumeration_read(printer, operation->operands[1]);
    for (int32_t number = 0; number < operation->operand_count; number++) {
        const Condition *operand = infix_operand(operation, number);
        if (number > 0)
            g_string_append_printf(printer->out, " %s ", OPERATORS[operation->operation].text);
        if (compares_members)
            g_string_append(printer->out,
                            printer->interface->observations[operand->observation].name);
        else if (binding == BINDS_OR) /* few readers are sure that `and` binds tighter */
            print(printer, operand, BINDS_NOT);
        else
            print(printer, operand, binding + (number > 0 || binding == BINDS_COMPARISON));
    }
    return binding;
}

static Binding print_operation(const Printer *printer, const Condition *operation)
{
    if (is_membership(operation))
        return print_membership(printer, operation, false);
    switch (OPERATORS[operation->operation].binding) {
    case BINDS_NOT:
        return print_not(printer, operation->operands[0]);
    case BINDS_SIGN:
        g_string_append_c(printer->out, '-');
        print(printer, operation->operands[0], BINDS_CALL);
        return BINDS_SIGN;
    case BINDS_CALL:
        return print_call(printer, OPERATORS[operation->operation].text, operation);
    default:
        return print_infix(printer, operation);
    }
}

static Binding print_bare(const Printer *printer, const Condition *condition)
{
    switch (condition->kind) {
    case CONDITION_CONSTANT:
        return print_constant(printer, condition);
    case CONDITION_BUCKETS:
        return print_buckets(printer, condition, false);
    case CONDITION_INPUT:
        g_string_append_printf(printer->out,
                               enumeration_read(printer, condition) != NULL ? "int(%s)" : "%s",
                               printer->interface->observations[condition->observation].name);
        return BINDS_CALL;
    case CONDITION_WIDEN:
        return print_call(printer, "float", condition);
    case CONDITION_CONDITIONAL:
        print(printer, condition->operands[0], BINDS_OR);
        g_string_append(printer->out, " ? ");
        print(printer, condition->operands[1], BINDS_OR);
        g_string_append(printer->out, " : ");
        print(printer, condition->operands[2], BINDS_CONDITIONAL);
        return BINDS_CONDITIONAL;
    case CONDITION_SPEC_TEST:
        g_string_append(printer->out, condition->spec_text != NULL ? condition->spec_text : "...");
        return BINDS_CONDITIONAL;
    default:
        return print_operation(printer, condition);
    }
}

void condition_print(GString *out, const Condition *condition, const Interface *interface)
{
    print(&(Printer){out, interface}, condition, BINDS_CONDITIONAL);
}
