/* Resolves a symbol on first need: a constant's value, a state's type, a function's body. A symbol
 * that is needed again while it is being resolved is part of a cycle. */
#include "base/numbers.h"
#include "lang/checker.h"

enum { SHOWN_CYCLE_LIMIT = 8 };

static bool resolve_struct(Checker *checker, Symbol *symbol)
{
    const Syntax *syntax = symbol->syntax;
    Member *members = ARENA_ARRAY(checker->arena, Member, syntax->item_count);
    Structure *structure = ARENA_NEW(checker->arena, Structure);
    *structure = (Structure){syntax->name.text, syntax->doc, syntax->name.span, members, 0};
    Type *type = ARENA_NEW(checker->arena, Type);
    *type = (Type){.kind = TYPE_STRUCT, .structure = structure};
    FOR_EACH_ITEM (field, syntax) {
        const Type *field_type = check_type(checker, field->parts[0]);
        Entry *entry = names_add(checker, structure, field->name);
        if (field_type == NULL || entry == NULL)
            continue;
        entry->number = structure->member_count++;
        members[entry->number] = (Member){field->name.text, field->doc, field_type, type->numbers};
        type->bytes += field_type->bytes;
        type->numbers += field_type->numbers;
        type->holds_grid |= field_type->holds_grid;
        type->nesting = MAX(type->nesting, field_type->nesting + 1);
    }
    if (syntax->item_count == 0)
        ERROR_AT(checker, syntax->name.span, "a struct needs at least one field");
    symbol->type = type;
    return syntax->item_count > 0 && structure->member_count == (int32_t)syntax->item_count &&
           check_type_size(checker, syntax->name.span, type);
}

static bool resolve_agent(Checker *checker, Symbol *symbol)
{
    const Syntax *count = symbol->syntax->parts[0];
    int32_t instances = 1;
    if (count != NULL &&
        !check_integer(checker, count, "the number of instances", 1, INT32_MAX, &instances))
        return false;
    if (instances > INSTANCE_LIMIT) {
        ERROR_AT(checker, count->span, "%s instances are past the limit of %s",
                 number_grouped((unsigned)instances).text, number_grouped(INSTANCE_LIMIT).text);
        return false;
    }
    symbol->scope->agent->instance_count = instances;
    return true;
}

/* A state with a type of its own does not wait for its value, which may well read the state. */
static bool resolve_variable(Checker *checker, Symbol *symbol)
{
    const Syntax *syntax = symbol->syntax;
    if (syntax->kind != SYNTAX_STATE)
        check_constant(checker, symbol);
    else if (syntax->parts[0] != NULL)
        symbol->variable->type = check_type(checker, syntax->parts[0]);
    else
        check_variable(checker, syntax, symbol->variable);
    return symbol->variable->type != NULL;
}

void check_state_initializer(Checker *checker, Symbol *symbol)
{
    const Syntax *syntax = symbol->syntax;
    Variable *state = symbol->variable;
    if (state->type == NULL || syntax->parts[0] == NULL || syntax->parts[1] == NULL)
        return;
    Context outer = context_enter(checker, symbol->owner);
    checker->context.symbol = symbol;
    state->initializer = check_as(checker, syntax->parts[1], state->type, state);
    /* It runs in every episode, so an error that is certain need not wait for one. */
    const Expression *value = state->initializer;
    if (value != NULL && value->kind == EXPRESSION_CONVERT &&
        value->operands[0]->kind == EXPRESSION_CONSTANT)
        evaluate_now(checker, value, NOBODY);
    checker->context = outer;
}

static const Type *check_signature_type(Checker *checker, const Function *function,
                                        const Syntax *syntax)
{
    const Type *type = check_type(checker, syntax);
    if (type == NULL || !function->is_extern || type->kind <= TYPE_ENUM)
        return type;
    ERROR_AT(checker, syntax->span, "an extern function cannot pass %s", a_type(checker, type));
    HELP(checker, "it takes and gives only bools, ints, floats and enums");
    return NULL;
}

static bool check_signature(Checker *checker, const Syntax *syntax, Function *function)
{
    const Variable **parameters = ARENA_ARRAY(checker->arena, const Variable *, syntax->item_count);
    g_autofree const Type **types = g_new(const Type *, syntax->item_count);
    function->parameters = parameters;
    function->result = syntax->parts[0] == NULL
                           ? &void_type
                           : check_signature_type(checker, function, syntax->parts[0]);
    bool is_sound = function->result != NULL;
    /* A parameter's name must not hide anything from the types of the others. */
    size_t count = 0;
    FOR_EACH_ITEM (field, syntax)
        types[count++] = check_signature_type(checker, function, field->parts[0]);
    FOR_EACH_ITEM (field, syntax) {
        Variable *parameter = variable_new(checker, field->name, VARIABLE_LOCAL);
        parameter->type = types[function->parameter_count];
        parameters[function->parameter_count++] = parameter;
        local_declare(checker, parameter);
        is_sound &= parameter->type != NULL;
    }
    return is_sound;
}

static void warn_of_lost_writes(Checker *checker, const Function *function)
{
    for (int32_t index = 0; index < function->parameter_count; index++) {
        const Variable *parameter = function->parameters[index];
        const Type *type = parameter->type;
        if (function->result == &void_type && parameter->is_written &&
            (type_has_items(type) || type->holds_grid) && !(function->effects & EFFECTS_IMPURE)) {
            WARN_AT(checker, parameter->span,
                    "'%s' is a copy, so the caller will not see it change", parameter->name);
            HELP(checker, "return the new value, or write to the state itself");
        }
    }
}

static bool check_function_body(Checker *checker, const Syntax *syntax, Function *function)
{
    Context *context = &checker->context;
    context->function = function;
    function->body = check_block(checker, syntax);
    function->effects = function->body.effects & ~(Effects)EFFECT_READS_LOCAL;
    function->reads_raw_buckets = context->raw_bucket_reads > 0;
    function->call_depth = context->call_depth + 1;
    if (context->is_reachable && function->result != NULL && function->result != &void_type) {
        ERROR_AT(checker, ((Span){syntax->span.offset + syntax->span.length - 1, 1}),
                 "'%s' can reach its end without returning %s", function->name,
                 a_type(checker, function->result));
        HELP(checker, "add a 'return' here");
        return false;
    }
    if (function->call_depth > CALL_DEPTH_LIMIT) {
        ERROR_AT(checker, function->span, "'%s' is past the limit of %s nested calls",
                 function->name, number_grouped(CALL_DEPTH_LIMIT).text);
        return false;
    }
    return !context->has_errors;
}

static bool resolve_function(Checker *checker, Symbol *symbol)
{
    Function *function = symbol->function;
    guint outer_block = scope_open(checker);
    bool is_sound = check_signature(checker, symbol->syntax, function);
    if (function->is_extern)
        function->effects = EFFECT_CALLS_EXTERN;
    else
        is_sound &= check_function_body(checker, symbol->syntax->parts[1], function);
    scope_close(checker, outer_block);
    if (is_sound)
        warn_of_lost_writes(checker, function);
    return is_sound;
}

static void report_cycle(Checker *checker, const Symbol *symbol, Span use)
{
    const char *name = symbol->syntax->name.text;
    g_autoptr(GString) path = g_string_new(name);
    size_t count = 0;
    for (const Symbol *link = checker->context.symbol; link != NULL && link != symbol;
         link = link->needed_by) {
        if (++count > SHOWN_CYCLE_LIMIT) {
            g_string_prepend(path, "... -> ");
            break;
        }
        g_string_prepend(g_string_prepend(path, " -> "), link->syntax->name.text);
    }
    if (symbol->kind == SYMBOL_FUNCTION)
        ERROR_AT(checker, use, "'%s' calls itself, and there is no recursion", name);
    else if (symbol->kind == SYMBOL_TYPE)
        ERROR_AT(checker, use, "'%s' contains itself", name);
    else
        ERROR_AT(checker, use, "'%s' depends on itself", name);
    if (count > 0)
        HELP(checker, "the cycle is %s -> %s", name, path->str);
}

static bool resolve_kind(Checker *checker, Symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_VARIABLE:
        return resolve_variable(checker, symbol);
    case SYMBOL_OBSERVATION:
        return check_observation(checker, symbol);
    case SYMBOL_FUNCTION:
        return resolve_function(checker, symbol);
    case SYMBOL_TYPE:
        return resolve_struct(checker, symbol);
    default:
        return resolve_agent(checker, symbol);
    }
}

static bool may_wait_for(Checker *checker, Symbol *symbol, Span use)
{
    if (checker->depth <= WAITING_DEPTH_LIMIT)
        return true;
    if (!checker->is_too_deep) {
        ERROR_AT(checker, use,
                 "this chain of declarations that need later ones is past the limit of %s levels",
                 number_grouped(WAITING_DEPTH_LIMIT).text);
        HELP(checker, "move '%s' above the declarations that use it", symbol->syntax->name.text);
    }
    checker->is_too_deep = true;
    return false;
}

bool resolve(Checker *checker, Symbol *symbol, Span use)
{
    if (symbol->stage == STAGE_RESOLVING)
        report_cycle(checker, symbol, use);
    if (symbol->stage != STAGE_DECLARED || !may_wait_for(checker, symbol, use))
        return symbol->stage == STAGE_RESOLVED;
    Diagnostics *diagnostics = checker->diagnostics;
    Context outer = context_enter(checker, symbol->owner);
    checker->context.symbol = symbol;
    checker->diagnostics = checker->file_diagnostics;
    symbol->needed_by = outer.symbol;
    symbol->stage = STAGE_RESOLVING;
    checker->depth++;
    symbol->stage = resolve_kind(checker, symbol) ? STAGE_RESOLVED : STAGE_FAILED;
    checker->depth--;
    checker->diagnostics = diagnostics;
    checker->context = outer;
    return symbol->stage == STAGE_RESOLVED;
}
