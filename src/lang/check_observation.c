/* Observations, their buckets, and the conditions that may read nothing else. */
#include <float.h>
#include <math.h>

#include "base/numbers.h"
#include "lang/checker.h"

enum { BUCKET_LIMIT = 1000000 };

static const char *show_number(Checker *checker, const Type *type, double number)
{
    if (type->kind == TYPE_INT && floor(number) == number && fabs(number) < 1e15)
        return arena_printf(checker->scratch, "%lld", (long long)number);
    return arena_printf(checker->scratch, "%s", number_float((float)number).text);
}

/* The least value of the type that is past the bucket. */
static double first_beyond(const Type *type, const NamedBucket *bucket)
{
    if (type->kind == TYPE_INT)
        return bucket->includes_edge ? floor(bucket->edge) + 1 : ceil(bucket->edge);
    return bucket->includes_edge ? nextafterf((float)bucket->edge, INFINITY) : bucket->edge;
}

static bool check_edge(Checker *checker, const Syntax *syntax, const Type *type,
                       NamedBucket *bucket)
{
    const char *name = syntax->name.text;
    *bucket =
        (NamedBucket){.name = name, .includes_edge = syntax->operation == OPERATION_LESS_EQUAL};
    if (syntax->next == NULL && syntax->parts[0] != NULL) {
        ERROR_AT(checker, syntax->span,
                 "the last bucket takes all that is left, so it has no edge");
        HELP(checker, "write just '%s', or add a bucket after it", name);
        return false;
    }
    if (syntax->next == NULL)
        return true;
    if (syntax->operation != OPERATION_LESS && !bucket->includes_edge) {
        ERROR_AT(checker, syntax->span, "the bucket '%s' needs an upper edge", name);
        HELP(checker, "write '%s < N' or '%s <= N'; only the last bucket has none", name, name);
        return false;
    }
    return check_number(checker, syntax->parts[0], type, "a bucket's edge", &bucket->edge);
}

static void report_empty_bucket(Checker *checker, const Syntax *syntax, const Type *type,
                                const NamedBucket *before, const NamedBucket *bucket)
{
    if (before != NULL && syntax->next != NULL && bucket->edge <= before->edge) {
        ERROR_AT(checker, syntax->span, "bucket edges must rise, but %s follows %s",
                 show_number(checker, type, bucket->edge),
                 show_number(checker, type, before->edge));
        return;
    }
    ERROR_AT(checker, syntax->span, "the bucket '%s' is empty: no value of type %s falls in it",
             bucket->name, type_name(checker->scratch, type));
    HELP(checker, "move an edge, or drop the bucket");
}

static bool check_named_buckets(Checker *checker, const Syntax *syntax, const Type *type,
                                BucketsClause *clause)
{
    NamedBucket *buckets = ARENA_ARRAY(checker->arena, NamedBucket, syntax->item_count);
    *clause = (BucketsClause){BUCKETS_NAMED, (int32_t)syntax->item_count, .named = buckets};
    double least = type->kind == TYPE_INT ? (double)type->low : -FLT_MAX;
    double most = type->kind == TYPE_INT ? (double)type->high : FLT_MAX;
    NamedBucket *bucket = buckets;
    FOR_EACH_ITEM (item, syntax) {
        if (!check_edge(checker, item, type, bucket))
            return false;
        double beyond = item->next != NULL ? first_beyond(type, bucket) : INFINITY;
        if (least >= beyond || least > most) {
            report_empty_bucket(checker, item, type, bucket > buckets ? bucket - 1 : NULL, bucket);
            return false;
        }
        least = beyond;
        bucket++;
    }
    return true;
}

static bool check_even_buckets(Checker *checker, const Syntax *syntax, const Type *type,
                               BucketsClause *clause)
{
    const Syntax *range = syntax_ungroup(syntax->parts[1]);
    const char *what = "an end of the buckets' range";
    clause->kind = BUCKETS_EVEN;
    if (!syntax_is_range(range)) {
        ERROR_AT(checker, range->span, "expected a range, as in 'buckets 10 in 0..100'");
        return false;
    }
    if (!check_integer(checker, syntax->parts[0], "the number of buckets", 1, BUCKET_LIMIT,
                       &clause->count) ||
        !check_number(checker, range->parts[0], type, what, &clause->low) ||
        !check_number(checker, range->parts[1], type, what, &clause->high))
        return false;
    if (clause->low < clause->high)
        return true;
    ERROR_AT(checker, range->span, "the range of the buckets must rise");
    return false;
}

static bool check_buckets(Checker *checker, const Syntax *syntax, ModelObservation *observation)
{
    const Type *type = observation->type;
    if (!type_is_number(type)) {
        ERROR_AT(checker, syntax->span, "%s needs no buckets: each value is one",
                 a_type(checker, type));
        return false;
    }
    if (syntax->kind == SYNTAX_NAMED_BUCKETS)
        return check_named_buckets(checker, syntax, type, &observation->buckets);
    if (syntax->kind == SYNTAX_EVEN_BUCKETS)
        return check_even_buckets(checker, syntax, type, &observation->buckets);
    observation->buckets.kind = BUCKETS_AUTO;
    return true;
}

/* An int that is not cut by buckets can be learned from only if it has a range, so it keeps any
 * that it is known to have. */
static const Type *known_range(Checker *checker, const Expression *value)
{
    if (value->kind != EXPRESSION_OPERATION ||
        (value->operation != OPERATION_INDEX && value->operation != OPERATION_TEAM))
        return value->kind == EXPRESSION_CONSTANT && value->variable == NULL ? &int_type
                                                                             : value->type;
    AgentScope *scope = scope_of_handle(checker, value->operands[0]);
    if (!resolve(checker, scope->symbol, value->span))
        return NULL;
    int32_t count = scope->agent->instance_count;
    if (value->operation == OPERATION_INDEX)
        return range_type(checker, 0, count - 1);
    const int32_t *teams = check_teams(checker, scope);
    int32_t last = 0;
    for (int32_t index = 0; index < count; index++)
        last = MAX(last, teams[index]);
    return range_type(checker, 0, last);
}

static const Expression *check_source(Checker *checker, const Symbol *symbol, const Type *type)
{
    const Syntax *syntax = symbol->syntax;
    Word name = syntax->name;
    if (syntax->parts[1] != NULL)
        return require_pure(checker, check_expression(checker, syntax->parts[1], type),
                            "an observation");
    if (symbol->observed_state != NULL) {
        symbol->observed_state->variable->is_read = true;
        return read_variable(checker, symbol->observed_state, build_self(checker, name.span),
                             name.span);
    }
    if (is_builtin_value(checker, name.text))
        return check_name(checker, syntax, NULL);
    ERROR_AT(checker, name.span, "there is no state '%s' to observe", name.text);
    HELP(checker, "give it a value with '= ...', or a type for the game to supply");
    Suggestion suggestion = {.written = name.text};
    for (guint index = 0; checker->diagnostics->latest != NULL && index < checker->symbols->len;
         index++) {
        const Symbol *state = checker->symbols->pdata[index];
        if (state->syntax->kind == SYNTAX_STATE &&
            (state->owner == NULL || state->owner == symbol->owner))
            suggestion_offer(&suggestion, state->variable->name);
    }
    help_with_suggestion(checker, &suggestion);
    return NULL;
}

static const Type *check_type_and_value(Checker *checker, const Symbol *symbol)
{
    const Syntax *syntax = symbol->syntax;
    const Syntax *written = syntax->parts[1];
    const Type *type = syntax->parts[0] != NULL ? check_type(checker, syntax->parts[0]) : NULL;
    if (syntax->parts[0] != NULL &&
        (type == NULL || (written == NULL && symbol->observed_state == NULL)))
        return type;
    const Expression *value = check_source(checker, symbol, type);
    if (value == NULL)
        return NULL;
    if (type == NULL && value->type->kind == TYPE_INT && syntax->parts[2] == NULL)
        type = known_range(checker, value);
    else if (type == NULL)
        type = written != NULL ? inferred_type(checker, written, value) : value->type;
    symbol->observation->value = coerce(checker, value, type, NULL);
    return symbol->observation->value != NULL ? type : NULL;
}

bool check_observation(Checker *checker, Symbol *symbol)
{
    const Syntax *syntax = symbol->syntax;
    const Type *type = check_type_and_value(checker, symbol);
    if (type == NULL)
        return false;
    if (type->kind > TYPE_ENUM) {
        ERROR_AT(checker, syntax->name.span,
                 "an observation must be a bool, a number or an enum, but '%s' is %s",
                 syntax->name.text, a_type(checker, type));
        HELP(checker, "observe its parts one by one, or something worked out from it");
        return false;
    }
    symbol->observation->type = type;
    symbol->call_depth = checker->context.call_depth + 1;
    return syntax->parts[2] == NULL ||
           check_buckets(checker, syntax->parts[2], symbol->observation);
}

/* The first part that reads a bucketed observation other than by bucket name; may be null. */
static const Expression *find_raw_read(const Expression *condition)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, (void *)condition);
    while (waiting->len > 0) {
        const Expression *part = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if ((part->kind == EXPRESSION_OBSERVATION &&
             part->observation->buckets.kind != BUCKETS_NONE) ||
            (part->kind == EXPRESSION_CALL && part->function->reads_raw_buckets))
            return part;
        for (int32_t index = part->operand_count; part->kind != EXPRESSION_BUCKET && index > 0;
             index--)
            g_ptr_array_add(waiting, (void *)part->operands[index - 1]);
    }
    return NULL;
}

static void report_raw_read(Checker *checker, const Expression *part, const char *what)
{
    if (part->kind == EXPRESSION_CALL) {
        ERROR_AT(checker, part->span,
                 "%s may test a bucketed observation only by bucket name, but "
                 "'%s' reads a raw value",
                 what, part->function->name);
        return;
    }
    const ModelObservation *observation = part->observation;
    ERROR_AT(checker, part->span, "%s may test '%s' only by bucket name", what, observation->name);
    if (observation->buckets.kind == BUCKETS_NAMED)
        HELP(checker, "a learner sees only the bucket; write a test such as '%s == %s'",
             observation->name, observation->buckets.named[0].name);
    else
        HELP(checker, "name its buckets, or observe this test as a bool of its own");
}

const Expression *check_interface_condition(Checker *checker, const Syntax *syntax,
                                            const char *what)
{
    const Expression *condition = check_condition(checker, syntax, what);
    if (condition == NULL)
        return NULL;
    Effects foreign = condition->effects & ~(Effects)EFFECT_READS_OBSERVATION;
    if (foreign != 0) {
        const Expression *culprit = find_effect(condition, foreign);
        bool is_state =
            culprit->kind == EXPRESSION_AGENT_STATE || culprit->kind == EXPRESSION_VARIABLE;
        ERROR_AT(checker, culprit->span, "%s may read only observations and constants", what);
        if (is_state)
            HELP(checker, "'%s' is not an observation; observe it, or observe this test as a bool",
                 culprit->variable->name);
        else
            HELP(checker, "observe this test as a bool: 'observe NAME = ...;'");
        return NULL;
    }
    const Expression *raw = find_raw_read(condition);
    if (raw != NULL)
        report_raw_read(checker, raw, what);
    return raw == NULL ? condition : NULL;
}
