/* What a name means as a value, and what `.` and `[]` reach from one. */
#include <string.h>

#include "btq_math.h"
#include "lang/checker.h"
#include "lang/values.h"

static bool is_instance_field(const char *name)
{
    return strcmp(name, "index") == 0 || strcmp(name, "team") == 0;
}

bool is_builtin_value(const Checker *checker, const char *name)
{
    return strcmp(name, "pi") == 0 || strcmp(name, "now") == 0 ||
           (checker->context.agent != NULL && is_instance_field(name));
}

bool needs_context(const Checker *checker, const Syntax *syntax)
{
    syntax = syntax_ungroup(syntax);
    if (syntax->kind != SYNTAX_NAME || lookup_local(checker, syntax->name.text) != NULL)
        return false;
    const Symbol *symbol = lookup_symbol(checker, syntax->name.text, VALUE_SYMBOLS);
    return symbol == NULL && !is_builtin_value(checker, syntax->name.text);
}

static const Expression *read_instance_field(Checker *checker, const char *name,
                                             const Expression *handle, Span span)
{
    bool is_team = strcmp(name, "team") == 0;
    return BUILD(checker, OPERATION, span, &int_type,
                 .operation = is_team ? OPERATION_TEAM : OPERATION_INDEX,
                 .effects = is_team ? EFFECT_READS_STATE : 0, OPERANDS(handle));
}

static const Expression *read_builtin(Checker *checker, Word name)
{
    if (strcmp(name.text, "pi") == 0)
        return build_constant(checker, name.span, &float_type, (Value){.real = (float)BTQ_PI});
    if (strcmp(name.text, "now") == 0)
        return BUILD(checker, OPERATION, name.span, &int_type, .operation = OPERATION_NOW,
                     .effects = EFFECT_READS_STATE);
    return read_instance_field(checker, name.text, build_self(checker, name.span), name.span);
}

/* States get their first values in source order, the world's before any agent's. */
static void warn_of_early_read(Checker *checker, const Symbol *state, Span span)
{
    const Symbol *reader = checker->context.symbol;
    if (reader == NULL || reader->syntax->kind != SYNTAX_STATE || state->syntax->parts[1] == NULL)
        return;
    bool is_later = state->owner == reader->owner
                        ? state->syntax->span.offset >= reader->syntax->span.offset
                        : reader->owner == NULL;
    if (is_later) {
        WARN_AT(checker, span, "'%s' is read here before it is given its first value",
                state->variable->name);
        HELP(checker,
             "states start in source order, the world's first; reorder them, or use 'start'");
    }
}

const Expression *read_variable(Checker *checker, Symbol *symbol, const Expression *handle,
                                Span span)
{
    if (constant_rows(symbol) != NULL)
        ERROR_AT(checker, span, "'%s' holds strings, so it can only be given to 'grid'",
                 symbol->variable->name);
    if (!resolve(checker, symbol, span))
        return NULL;
    const Variable *variable = symbol->variable;
    if (variable->value != NULL)
        return BUILD(checker, CONSTANT, span, variable->type, .variable = variable,
                     .value = *variable->value);
    if (variable->kind == VARIABLE_CONSTANT)
        return BUILD(checker, VARIABLE, span, variable->type, .variable = variable,
                     .effects = EFFECT_USES_GRID);
    warn_of_early_read(checker, symbol, span);
    if (variable->kind == VARIABLE_WORLD_STATE)
        return BUILD(checker, VARIABLE, span, variable->type, .variable = variable,
                     .effects = EFFECT_READS_STATE);
    return BUILD(checker, AGENT_STATE, span, variable->type, .variable = variable,
                 .effects = EFFECT_READS_STATE, OPERANDS(handle));
}

const Expression *read_observation(Checker *checker, Symbol *symbol, const Expression *handle,
                                   Span span)
{
    if (handle == NULL || !resolve(checker, symbol, span))
        return NULL;
    const ModelObservation *observation = symbol->observation;
    checker->context.raw_bucket_reads += observation->buckets.kind != BUCKETS_NONE;
    checker->context.call_depth = MAX(checker->context.call_depth, symbol->call_depth);
    return BUILD(checker, OBSERVATION, span, observation->type, .observation = observation,
                 .effects = handle->kind == EXPRESSION_SELF ? EFFECT_READS_OBSERVATION
                                                            : EFFECT_READS_STATE,
                 OPERANDS(handle));
}

static const Expression *read_agent(Checker *checker, const Symbol *symbol, Span span)
{
    const char *name = symbol->syntax->name.text;
    if (symbol->scope->agent->is_lone)
        return build_integer(checker, span, symbol->type, 0);
    ERROR_AT(checker, span, "'%s' has several instances, and this does not say which", name);
    HELP(checker, "write '%s[i]', or loop with 'for other in %s { }'", name, name);
    return NULL;
}

static const Expression *read_symbol(Checker *checker, Symbol *symbol, const Syntax *syntax)
{
    Span span = syntax->span;
    if (symbol->kind == SYMBOL_AGENT)
        return read_agent(checker, symbol, span);
    const Expression *self = symbol->owner != NULL ? build_self(checker, span) : NULL;
    if (symbol->kind == SYMBOL_OBSERVATION)
        return read_observation(checker, symbol, self, span);
    symbol->variable->is_read |= syntax != checker->context.assigned_name;
    return read_variable(checker, symbol, self, span);
}

static const Expression *read_enum_member(Checker *checker, const Type *type, Word name, Span span)
{
    const Enumeration *enumeration = type->enumeration;
    const Entry *entry = names_require(checker, enumeration, name, enumeration->name, "member");
    return entry == NULL ? NULL : build_integer(checker, span, type, entry->number);
}

/* Whether the symbol could be the value of an enum that its place wants. */
static bool could_be(Checker *checker, Symbol *symbol, const Type *type, Span span)
{
    if (symbol->kind == SYMBOL_AGENT || symbol->stage == STAGE_RESOLVING ||
        constant_rows(symbol) != NULL)
        return false;
    if (!resolve(checker, symbol, span))
        return true;
    return type == (symbol->variable != NULL ? symbol->variable->type : symbol->observation->type);
}

static const Expression *report_unknown_value(Checker *checker, Word name)
{
    if (g_hash_table_contains(checker->members, name.text)) {
        ERROR_AT(checker, name.span, "several enums have a member '%s'", name.text);
        HELP(checker, "put the name of the enum and a '.' before it");
    } else if (is_instance_field(name.text)) {
        ERROR_AT(checker, name.span, "there is no '%s' outside an agent", name.text);
    } else {
        report_unknown(checker, name, VALUE_SYMBOLS);
    }
    return NULL;
}

const Expression *check_name(Checker *checker, const Syntax *syntax, const Type *hint)
{
    Word name = syntax->name;
    bool wants_enum = hint != NULL && hint->kind == TYPE_ENUM;
    bool is_member = wants_enum && names_find(checker, hint->enumeration, name.text) != NULL;
    const Local *local = lookup_local(checker, name.text);
    if (local != NULL && (!is_member || local->variable->type == hint)) {
        local->variable->is_read |= syntax != checker->context.assigned_name;
        return BUILD(checker, VARIABLE, name.span, local->variable->type,
                     .variable = local->variable, .effects = EFFECT_READS_LOCAL);
    }
    Symbol *symbol = local == NULL ? lookup_symbol(checker, name.text, VALUE_SYMBOLS) : NULL;
    if (symbol != NULL && (!is_member || could_be(checker, symbol, hint, name.span)))
        return read_symbol(checker, symbol, syntax);
    if (!is_member && is_builtin_value(checker, name.text))
        return read_builtin(checker, name);
    const Type *type = wants_enum ? hint : g_hash_table_lookup(checker->members, name.text);
    return type != NULL ? read_enum_member(checker, type, name, name.span)
                        : report_unknown_value(checker, name);
}

AgentScope *scope_of_handle(Checker *checker, const Expression *handle)
{
    if (handle == NULL)
        return NULL;
    if (handle->type->agent != NULL)
        return checker->agents->pdata[handle->type->agent->number];
    ERROR_AT(checker, handle->span, "expected an agent, but this is %s",
             a_type(checker, handle->type));
    return NULL;
}

static const Expression *read_field(Checker *checker, const Syntax *syntax,
                                    const Expression *handle)
{
    Word name = syntax->name;
    AgentScope *scope = scope_of_handle(checker, handle);
    if (scope == NULL)
        return NULL;
    const Entry *observed = names_find(checker, &scope->observations, name.text);
    const Entry *entry = names_find(checker, scope, name.text);
    bool is_own = handle->kind == EXPRESSION_SELF && checker->context.prefers_observations;
    if (observed != NULL && (entry == NULL || is_own))
        entry = observed;
    if (is_instance_field(name.text) &&
        (entry == NULL || entry->symbol == checker->context.symbol ||
         entry->symbol->kind == SYMBOL_FUNCTION))
        return read_instance_field(checker, name.text, handle, syntax->span);
    if (entry == NULL) {
        names_require(checker, scope, name, scope->agent->name, "field");
        return NULL;
    }
    if (entry->symbol->kind == SYMBOL_OBSERVATION)
        return read_observation(checker, entry->symbol, handle, syntax->span);
    if (entry->symbol->kind == SYMBOL_FUNCTION) {
        ERROR_AT(checker, name.span, "'%s' is a function, not a value", name.text);
        HELP(checker, "to call it, write '%s(...)'", name.text);
        return NULL;
    }
    entry->symbol->variable->is_read = true;
    return read_variable(checker, entry->symbol, handle, syntax->span);
}

static const Expression *read_item(Checker *checker, const Syntax *syntax, const Expression *whole)
{
    const char *name = syntax->name.text;
    const Type *type = whole->type;
    int32_t member = strcmp(name, "y") == 0;
    if (type->kind == TYPE_STRUCT) {
        const Entry *entry =
            names_require(checker, type->structure, syntax->name, type->structure->name, "field");
        if (entry == NULL)
            return NULL;
        member = entry->number;
    } else if (type->kind != TYPE_CELL || (member == 0 && strcmp(name, "x") != 0)) {
        ERROR_AT(checker, syntax->name.span, "%s has no field '%s'", a_type(checker, type), name);
        if (type->kind == TYPE_CELL)
            HELP(checker, "its fields are x and y");
        else if (type->kind == TYPE_ARRAY)
            HELP(checker, "an array's length is len(...), and its elements are [0], [1] and so on");
        return NULL;
    }
    return BUILD(checker, MEMBER, syntax->span, value_item_type(type, member), .member = member,
                 OPERANDS(whole));
}

/* The enum of `Mood.calm`. A variable that is also called Mood has no such field to hide. */
static const Type *qualifying_enum(const Checker *checker, const Syntax *syntax)
{
    const Syntax *qualifier = syntax->parts[0];
    if (qualifier->kind != SYNTAX_NAME)
        return NULL;
    const Symbol *symbol = lookup_symbol(checker, qualifier->name.text, 1U << SYMBOL_TYPE);
    if (symbol == NULL || symbol->syntax->kind != SYNTAX_ENUM)
        return NULL;
    bool has_member = names_find(checker, symbol->type->enumeration, syntax->name.text) != NULL;
    return has_member || named_type(checker, qualifier) != NULL ? symbol->type : NULL;
}

const Expression *check_member(Checker *checker, const Syntax *syntax)
{
    const Type *enumeration = qualifying_enum(checker, syntax);
    if (enumeration != NULL)
        return read_enum_member(checker, enumeration, syntax->name, syntax->span);
    const Expression *whole = check_expression(checker, syntax->parts[0], NULL);
    if (whole == NULL)
        return NULL;
    if (whole->type->kind == TYPE_AGENT)
        return read_field(checker, syntax, whole);
    if (bucketed_observation(checker, whole) != NULL)
        return check_bucket_test(checker, syntax, whole);
    if (whole->type->kind == TYPE_ENUM)
        return build_binary(
            checker, OPERATION_EQUAL, syntax->span, &bool_type, whole,
            read_enum_member(checker, whole->type, syntax->name, syntax->name.span));
    return read_item(checker, syntax, whole);
}

/* An int or an enum. A literal that is out of range is wrong whatever the params are. */
static const Expression *check_position(Checker *checker, const Syntax *syntax, int32_t length)
{
    const Expression *index = check_expression(checker, syntax, NULL);
    if (index != NULL && index->type->kind != TYPE_ENUM)
        index = coerce(checker, index, &int_type, NULL);
    if (index != NULL && syntax->kind == SYNTAX_INTEGER && index->value.integer >= length)
        WARN_AT(checker, syntax->span, "the index %d is out of range 0..%d", index->value.integer,
                length - 1);
    return index;
}

const Expression *check_index(Checker *checker, const Syntax *syntax)
{
    Symbol *agent = named_type(checker, syntax->parts[0]);
    if (agent != NULL && agent->kind == SYMBOL_AGENT) {
        if (!resolve(checker, agent, syntax->span))
            return NULL;
        const Expression *index =
            check_position(checker, syntax->parts[1], agent->scope->agent->instance_count);
        return BUILD(checker, INSTANCE, syntax->span, agent->type, OPERANDS(index));
    }
    const Expression *array = check_expression(checker, syntax->parts[0], NULL);
    if (array != NULL && array->type->kind != TYPE_ARRAY) {
        ERROR_AT(checker, array->span, "expected an array, but this is %s",
                 a_type(checker, array->type));
        if (array->type->kind == TYPE_GRID)
            HELP(checker, "read a grid with blocked(map, cell(x, y))");
        array = NULL;
    }
    const Expression *index =
        check_position(checker, syntax->parts[1], array != NULL ? array->type->length : INT32_MAX);
    if (array == NULL)
        return NULL;
    return BUILD(checker, ELEMENT, syntax->span, array->type->element, OPERANDS(array, index));
}
