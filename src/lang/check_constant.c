/* Purity, values that must be known at compile time, and the params that -D overrides. */
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "lang/checker.h"
#include "lang/values.h"

enum {
    EFFECTS_NOT_CONSTANT = EFFECTS_IMPURE | EFFECT_READS_LOCAL | EFFECT_READS_OBSERVATION |
                           EFFECT_READS_STATE | EFFECT_CALLS_EXTERN,
    CONSTANT_BYTE_LIMIT = 64 << 20
};

const Expression *find_effect(const Expression *value, Effects effects)
{
    for (int32_t index = 0; index < value->operand_count; index++) {
        const Expression *operand = value->operands[index];
        if (operand->effects & effects && operand->kind != EXPRESSION_SELF) {
            value = operand;
            index = -1;
        }
    }
    return value;
}

const Expression *forbid_effects(Checker *checker, const Expression *value, Effects forbidden,
                                 const char *what)
{
    static const struct {
        Effect effect;
        const char *verb;
    } verbs[] = {{EFFECT_DRAWS_CHANCE, "draw chance"},
                 {EFFECT_WRITES_STATE, "write state"},
                 {EFFECT_REWARDS, "give a reward"},
                 {EFFECT_ENDS, "end the episode"},
                 {EFFECT_CALLS_EXTERN, "call an extern function"},
                 {EFFECT_READS_STATE, "read the state of the game"},
                 {EFFECT_READS_OBSERVATION, "read an observation"},
                 {EFFECT_READS_LOCAL, "read a variable"},
                 {EFFECT_USES_GRID, "use a grid"}};
    for (size_t index = 0; value != NULL && index < G_N_ELEMENTS(verbs); index++) {
        Effect effect = verbs[index].effect;
        if (!(value->effects & forbidden & effect))
            continue;
        const Expression *culprit = find_effect(value, effect);
        ERROR_AT(checker, culprit->span, "%s cannot %s", what, verbs[index].verb);
        if (culprit->kind == EXPRESSION_CALL && !culprit->function->is_extern)
            HELP(checker, "'%s' does, itself or through a function that it calls",
                 culprit->function->name);
        else if (effect == EFFECT_DRAWS_CHANCE)
            HELP(checker, "draw it in 'start', 'tick' or an action, and keep it in a state");
        else if (forbidden & EFFECT_READS_LOCAL)
            HELP(checker, "it must be a constant, made of numbers, params and consts");
        return NULL;
    }
    return value;
}

const Expression *require_pure(Checker *checker, const Expression *value, const char *what)
{
    return forbid_effects(checker, value, EFFECTS_IMPURE, what);
}

static bool contains(Span outer, Span inner)
{
    return inner.offset >= outer.offset && inner.offset <= outer.offset + outer.length;
}

const Expression *evaluate_now(Checker *checker, const Expression *value, int32_t self)
{
    if (value == NULL || value->kind == EXPRESSION_CONSTANT)
        return value;
    Value known;
    EvaluationFailure failure;
    if (evaluator_run(checker->evaluator, value, self, &known, &failure))
        return build_constant(checker, value->span, value->type, known);
    ERROR_AT(checker, failure.span, "%s", failure.message);
    if (!contains(value->span, failure.span))
        HELP(checker, "this is run for the constant on line %u",
             source_line(checker->diagnostics->source, value->span.offset));
    return NULL;
}

const Expression *require_constant(Checker *checker, const Expression *value, const char *what)
{
    return evaluate_now(
        checker, forbid_effects(checker, value, EFFECTS_NOT_CONSTANT | EFFECT_USES_GRID, what),
        NOBODY);
}

bool check_integer(Checker *checker, const Syntax *syntax, const char *what, int32_t least,
                   int32_t most, int32_t *integer)
{
    const Expression *value =
        require_constant(checker, check_as(checker, syntax, &int_type, NULL), what);
    if (value == NULL)
        return false;
    *integer = value->value.integer;
    if (*integer < least)
        ERROR_AT(checker, syntax->span, "%s must be at least %d, not %d", what, least, *integer);
    else if (*integer > most)
        ERROR_AT(checker, syntax->span, "%s must be at most %s, not %s", what,
                 number_grouped((unsigned)most).text, number_grouped((unsigned)*integer).text);
    return *integer >= least && *integer <= most;
}

bool check_number(Checker *checker, const Syntax *syntax, const Type *type, const char *what,
                  double *number)
{
    const Expression *value = check_expression(checker, syntax, type);
    if (value != NULL && (type == &float_type || value->type->kind != TYPE_INT))
        value = coerce(checker, value, &float_type, NULL);
    value = require_constant(checker, value, what);
    if (value == NULL)
        return false;
    *number = value->type == &float_type ? (double)value->value.real : (double)value->value.integer;
    if (!isfinite(*number))
        ERROR_AT(checker, syntax->span, "%s must be a finite number", what);
    return isfinite(*number);
}

static const char *describe_param_type(Checker *checker, const Type *type)
{
    if (type->kind == TYPE_BOOL)
        return "true or false";
    if (type->is_ranged)
        return arena_printf(checker->scratch, "an int in %d..%d", type->low, type->high);
    return a_type(checker, type);
}

/* A -D value is any constant expression, so it goes through the parser as a file of its own. */
static const Expression *check_definition(Checker *checker, const Symbol *symbol)
{
    const Variable *param = symbol->variable;
    g_autofree char *text = g_strdup_printf("const value = %s\n;", symbol->definition);
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(checker->scratch, "-D", text, strlen(text)));
    const SyntaxFile *file = syntax_parse(checker->scratch, checker->arena, diagnostics, NULL);
    const Expression *value = NULL;
    bool is_parsed = file != NULL && file->declarations->next == NULL;
    if (is_parsed) {
        checker->diagnostics = diagnostics;
        value = check_as(checker, file->declarations->parts[1], param->type, param);
        value = require_constant(checker, value, "a param");
        checker->diagnostics = checker->file_diagnostics;
    }
    if (value != NULL && diagnostics->error_count == 0)
        return build_constant(checker, param->span, param->type, value->value);
    if (checker->define_error != NULL || (is_parsed && diagnostics->error_count == 0))
        return NULL;
    const char *advice = "";
    if (param->type == &int_type && strchr(symbol->definition, '.') != NULL)
        advice = "; to let it take fractions, declare it with ': float'";
    else if (param->type->kind == TYPE_ENUM && is_parsed && diagnostics->latest != NULL &&
             diagnostics->latest->help != NULL)
        advice = arena_printf(checker->scratch, "; %s", diagnostics->latest->help);
    error_set(&checker->define_error, ERROR_USAGE, "the param '%s' must be %s, not '%s'%s",
              param->name, describe_param_type(checker, param->type), symbol->definition, advice);
    return NULL;
}

static Value default_value(Checker *checker, const Type *type)
{
    g_autofree Number *numbers = g_new(Number, type->numbers);
    numbers_set_default(type, numbers);
    return value_from_numbers(checker->arena, type, numbers);
}

static bool fits_among_constants(Checker *checker, const Variable *constant)
{
    bool had_room = checker->constant_bytes <= CONSTANT_BYTE_LIMIT;
    checker->constant_bytes += constant->type->bytes;
    if (had_room && checker->constant_bytes > CONSTANT_BYTE_LIMIT)
        ERROR_AT(checker, constant->span, "with '%s', the constants are past the limit of 64 MB",
                 constant->name);
    return checker->constant_bytes <= CONSTANT_BYTE_LIMIT;
}

static bool find_constant_value(Checker *checker, Symbol *symbol)
{
    Variable *constant = symbol->variable;
    const char *what = constant->is_param ? "a param" : "a constant";
    const Expression *value = constant->initializer;
    if (value != NULL && forbid_effects(checker, value, EFFECTS_NOT_CONSTANT, what) == NULL)
        return false;
    if (symbol->definition != NULL)
        value = check_definition(checker, symbol);
    else if (value == NULL ? constant->type->holds_grid : (value->effects & EFFECT_USES_GRID) != 0)
        return true;
    else if (value == NULL)
        value = build_constant(checker, constant->span, constant->type,
                               default_value(checker, constant->type));
    constant->initializer = evaluate_now(checker, value, NOBODY);
    if (constant->initializer != NULL)
        constant->value = &constant->initializer->value;
    return constant->value != NULL;
}

const Syntax *constant_rows(const Symbol *symbol)
{
    if (symbol == NULL || symbol->syntax->kind != SYNTAX_CONST || symbol->syntax->parts[0] != NULL)
        return NULL;
    const Syntax *value = symbol->syntax->parts[1];
    bool is_list = value != NULL && value->kind == SYNTAX_ARRAY && value->items != NULL;
    return is_list && value->items->kind == SYNTAX_STRING ? value : NULL;
}

void check_constant(Checker *checker, Symbol *symbol)
{
    Variable *constant = symbol->variable;
    if (constant_rows(symbol) == NULL && check_variable(checker, symbol->syntax, constant) &&
        fits_among_constants(checker, constant) && find_constant_value(checker, symbol))
        g_ptr_array_add(checker->constants, constant);
    else
        constant->type = NULL;
}

static void refuse_unknown_param(Checker *checker, const char *name, const Entry *entry)
{
    Suggestion suggestion = {.written = name};
    g_autoptr(GString) params = g_string_new(NULL);
    for (guint index = 0; index < checker->symbols->len; index++) {
        const Syntax *syntax = ((const Symbol *)checker->symbols->pdata[index])->syntax;
        if (syntax->kind == SYNTAX_PARAM) {
            suggestion_offer(&suggestion, syntax->name.text);
            g_string_append_printf(params, "%s%s", params->len > 0 ? ", " : "", syntax->name.text);
        }
    }
    const char *advice = "it has none";
    if (entry != NULL && entry->symbol->syntax->kind == SYNTAX_CONST)
        advice = "declare that const with 'param' to let -D set it";
    else if (suggestion.best != NULL)
        advice = arena_printf(checker->scratch, "did you mean '%s'?", suggestion.best);
    else if (params->len > 0)
        advice = arena_printf(checker->scratch, "its params are %s", params->str);
    error_set(&checker->define_error, ERROR_USAGE, "%s has no param '%s'; %s",
              checker->model->source->path, name, advice);
}

void match_defines(Checker *checker, const char *const *defines)
{
    for (; defines != NULL && *defines != NULL && checker->define_error == NULL; defines++) {
        const char *equals = strchr(*defines, '=');
        if (equals == NULL) {
            error_set(&checker->define_error, ERROR_USAGE, "-D takes NAME=VALUE, not '%s'",
                      *defines);
            return;
        }
        g_autofree char *name = g_strstrip(g_strndup(*defines, (size_t)(equals - *defines)));
        const Entry *entry = names_find(checker, checker, name);
        if (entry != NULL && entry->symbol->syntax->kind == SYNTAX_PARAM)
            entry->symbol->definition = equals + 1;
        else
            refuse_unknown_param(checker, name, entry);
    }
}
