/* Calls of the user's functions, and of types, which build or convert a value. */
#include "lang/checker.h"
#include "lang/values.h"

bool check_argument_count(Checker *checker, const Syntax *call, uint32_t least, uint32_t most)
{
    if (call->item_count >= least && call->item_count <= most)
        return true;
    const char *wanted = least == most ? arena_printf(checker->scratch, "%u", least)
                         : most == UINT32_MAX
                             ? arena_printf(checker->scratch, "at least %u", least)
                             : arena_printf(checker->scratch, "%u or %u", least, most);
    ERROR_AT(checker, call->span, "'%s' takes %s argument%s, not %u", call->parts[0]->name.text,
             wanted, most == 1 ? "" : "s", call->item_count);
    return false;
}

const Expression *check_construction(Checker *checker, const Syntax *call, const Type *type)
{
    uint32_t count = type->kind == TYPE_ENUM ? 1 : (uint32_t)value_item_count(type);
    if (!check_argument_count(checker, call, count, count))
        return NULL;
    if (type->kind == TYPE_ENUM)
        return build_conversion(checker, check_as(checker, call->items, &int_type, NULL), type,
                                NULL);
    g_autofree const Expression **items = g_new(const Expression *, count);
    int32_t index = 0;
    FOR_EACH_ITEM (argument, call) {
        items[index] = check_as(checker, argument, value_item_type(type, index), NULL);
        index++;
    }
    return BUILD(checker, AGGREGATE, call->span, type, .operands = items, .operand_count = index);
}

/* What the function reads as its own observations is, to a caller elsewhere, just state. */
static Effects effects_of_call(const Function *function, const Expression *handle)
{
    Effects effects = function->effects;
    if (handle != NULL && handle->kind != EXPRESSION_SELF && effects & EFFECT_READS_OBSERVATION)
        effects = (effects & ~(Effects)EFFECT_READS_OBSERVATION) | EFFECT_READS_STATE;
    return effects;
}

static const Expression *call_function(Checker *checker, const Syntax *call, Symbol *symbol,
                                       const Expression *handle)
{
    bool is_sound = resolve(checker, symbol, call->parts[0]->span);
    const Function *function = symbol->function;
    uint32_t wanted = symbol->syntax->item_count;
    if (!check_argument_count(checker, call, wanted, wanted) || function->parameters == NULL ||
        function->parameter_count != (int32_t)wanted)
        return NULL;
    g_autofree const Expression **operands = g_new(const Expression *, wanted + 1);
    int32_t count = 0;
    if (handle != NULL)
        operands[count++] = handle;
    const Variable *const *parameter = function->parameters;
    FOR_EACH_ITEM (argument, call) {
        operands[count++] = check_as(checker, argument, (*parameter)->type, *parameter);
        parameter++;
    }
    if (!is_sound)
        return NULL;
    Context *context = &checker->context;
    context->call_depth = MAX(context->call_depth, function->call_depth);
    context->raw_bucket_reads += function->reads_raw_buckets;
    return BUILD(checker, CALL, call->span, function->result, .function = function,
                 .effects = effects_of_call(function, handle), .operands = operands,
                 .operand_count = count);
}

static const Expression *call_on_instance(Checker *checker, const Syntax *call)
{
    const Syntax *callee = call->parts[0];
    const Expression *handle = check_expression(checker, callee->parts[0], NULL);
    if (handle != NULL && handle->type->agent == NULL) {
        ERROR_AT(checker, callee->name.span, "%s has no functions", a_type(checker, handle->type));
        HELP(checker, "pass it as an argument: '%s(x, ...)'", callee->name.text);
        return NULL;
    }
    const AgentScope *scope = scope_of_handle(checker, handle);
    if (scope == NULL)
        return NULL;
    const Entry *entry = names_find(checker, scope, callee->name.text);
    if (entry != NULL && entry->symbol->kind == SYMBOL_FUNCTION)
        return call_function(checker, call, entry->symbol, handle);
    ERROR_AT(checker, callee->name.span, "'%s' has no function '%s'", scope->agent->name,
             callee->name.text);
    Suggestion suggestion = {.written = callee->name.text};
    if (entry == NULL)
        names_offer(checker, scope, &suggestion);
    help_with_suggestion(checker, &suggestion);
    return NULL;
}

const Expression *check_call(Checker *checker, const Syntax *syntax)
{
    const Syntax *callee = syntax->parts[0];
    if (callee->kind == SYNTAX_MEMBER)
        return call_on_instance(checker, syntax);
    if (callee->kind != SYNTAX_NAME) {
        ERROR_AT(checker, callee->span, "this is not a function, so it cannot be called");
        HELP(checker, "to multiply, write '*'");
        return NULL;
    }
    Symbol *symbol = lookup_symbol(checker, callee->name.text, CALLABLE_SYMBOLS);
    if (symbol != NULL && symbol->kind == SYMBOL_FUNCTION)
        return call_function(checker, syntax, symbol,
                             symbol->owner != NULL ? build_self(checker, callee->span) : NULL);
    if (symbol != NULL)
        return resolve(checker, symbol, callee->span)
                   ? check_construction(checker, syntax, symbol->type)
                   : NULL;
    if (is_builtin_function(callee->name.text))
        return check_builtin(checker, syntax);
    report_unknown(checker, callee->name, CALLABLE_SYMBOLS);
    return NULL;
}
