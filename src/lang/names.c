/* Every name of a file in one hash table, keyed by owner and spelling; the scopes of local
 * variables; and the errors for names that are unknown or declared twice. */
#include <string.h>

#include "lang/checker.h"

enum { LISTED_NAME_LIMIT = 12 };

static guint entry_hash(const void *pointer)
{
    const Entry *entry = pointer;
    return g_str_hash(entry->name.text) + g_direct_hash(entry->owner) * 2654435761U;
}

static gboolean entry_equal(const void *first, const void *second)
{
    const Entry *left = first;
    const Entry *right = second;
    return left->owner == right->owner && strcmp(left->name.text, right->name.text) == 0;
}

GHashTable *names_new(void)
{
    return g_hash_table_new(entry_hash, entry_equal);
}

Entry *names_find(const Checker *checker, const void *owner, const char *name)
{
    return g_hash_table_lookup(checker->names, &(Entry){.owner = owner, .name.text = name});
}

static uint32_t line_of(const Checker *checker, Span span)
{
    return source_line(checker->model->source, span.offset);
}

static void report_duplicate(Checker *checker, Word name, Span other)
{
    bool is_later = name.span.offset > other.offset;
    ERROR_AT(checker, is_later ? name.span : other, "'%s' is already declared", name.text);
    HELP(checker, "the first is on line %u", line_of(checker, is_later ? other : name.span));
}

Entry *names_add(Checker *checker, const void *owner, Word name)
{
    const Entry *other = names_find(checker, owner, name.text);
    if (other != NULL) {
        report_duplicate(checker, name, other->name.span);
        return NULL;
    }
    Entry *entry = ARENA_NEW(checker->scratch, Entry);
    *entry = (Entry){.owner = owner, .name = name};
    g_hash_table_add(checker->names, entry);
    g_ptr_array_add(checker->entries, entry);
    return entry;
}

bool claim_once(Checker *checker, const Syntax **first, const Syntax *syntax, const char *what)
{
    if (*first == NULL) {
        *first = syntax;
        return true;
    }
    ERROR_AT(checker, syntax->span, "there can be only one '%s' here", what);
    HELP(checker, "the first is on line %u", line_of(checker, (*first)->span));
    return false;
}

/* Help looks through every name, so it is found only for errors that will be shown. */
static guint searchable_entries(const Checker *checker)
{
    return checker->diagnostics->error_count > DIAGNOSTIC_LIMIT ? 0 : checker->entries->len;
}

static void offer_kinds(const Checker *checker, const void *owner, unsigned kinds,
                        Suggestion *suggestion)
{
    for (guint index = 0; index < searchable_entries(checker); index++) {
        const Entry *entry = checker->entries->pdata[index];
        if (entry->owner == owner && (entry->symbol == NULL || kinds & 1U << entry->symbol->kind))
            suggestion_offer(suggestion, entry->name.text);
    }
}

void names_offer(const Checker *checker, const void *owner, Suggestion *suggestion)
{
    offer_kinds(checker, owner, ALL_SYMBOLS, suggestion);
}

void help_with_suggestion(Checker *checker, const Suggestion *suggestion)
{
    if (suggestion->best != NULL)
        HELP(checker, "did you mean '%s'?", suggestion->best);
}

static GString *list_names(const Checker *checker, const void *owner)
{
    GString *list = g_string_new(NULL);
    size_t count = 0;
    for (guint index = 0; index < searchable_entries(checker); index++) {
        const Entry *entry = checker->entries->pdata[index];
        if (entry->owner != owner)
            continue;
        if (++count > LISTED_NAME_LIMIT)
            return g_string_append(list, ", ...");
        g_string_append_printf(list, "%s%s", count > 1 ? ", " : "", entry->name.text);
    }
    return list;
}

Entry *names_require(Checker *checker, const void *owner, Word name, const char *owner_name,
                     const char *noun)
{
    Entry *entry = names_find(checker, owner, name.text);
    if (entry != NULL)
        return entry;
    ERROR_AT(checker, name.span, "'%s' has no %s '%s'", owner_name, noun, name.text);
    Suggestion suggestion = {.written = name.text};
    names_offer(checker, owner, &suggestion);
    g_autoptr(GString) list = list_names(checker, owner);
    if (suggestion.best != NULL)
        HELP(checker, "did you mean '%s'? Its %ss are %s", suggestion.best, noun, list->str);
    else if (list->len > 0)
        HELP(checker, "its %ss are %s", noun, list->str);
    return NULL;
}

static Symbol *find_symbol(const Checker *checker, const void *owner, const char *name,
                           unsigned kinds)
{
    const Entry *entry = names_find(checker, owner, name);
    return entry != NULL && kinds & 1U << entry->symbol->kind ? entry->symbol : NULL;
}

Symbol *lookup_symbol(const Checker *checker, const char *name, unsigned kinds)
{
    const Context *context = &checker->context;
    Symbol *symbol = NULL;
    if (context->agent != NULL && context->prefers_observations)
        symbol = find_symbol(checker, &context->agent->observations, name, kinds);
    if (context->agent != NULL && symbol == NULL)
        symbol = find_symbol(checker, context->agent, name, kinds);
    if (symbol != NULL && symbol != context->symbol)
        return symbol;
    /* In its own value a name means what it hides, as in `state size = size;`. */
    Symbol *outer = find_symbol(checker, checker, name, kinds);
    if (symbol != NULL && symbol->kind == SYMBOL_FUNCTION)
        return symbol;
    return outer != NULL || is_builtin_value(checker, name) ? outer : symbol;
}

Local *lookup_local(const Checker *checker, const char *name)
{
    Local *local = g_hash_table_lookup(checker->visible, name);
    return local != NULL && local->position >= checker->context.first_local ? local : NULL;
}

Variable *variable_new(Checker *checker, Word name, VariableKind kind)
{
    Variable *variable = ARENA_NEW(checker->arena, Variable);
    *variable = (Variable){
        .kind = kind, .number = checker->variable_count++, .name = name.text, .span = name.span};
    return variable;
}

Local *local_declare(Checker *checker, Variable *variable)
{
    Local *local = ARENA_NEW(checker->scratch, Local);
    *local = (Local){.variable = variable,
                     .hidden = g_hash_table_lookup(checker->visible, variable->name),
                     .position = checker->locals->len};
    if (local->hidden != NULL && local->hidden->position >= checker->context.first_local_of_block)
        report_duplicate(checker, (Word){variable->name, variable->span},
                         local->hidden->variable->span);
    g_ptr_array_add(checker->locals, local);
    g_hash_table_insert(checker->visible, (char *)variable->name, local);
    return local;
}

guint scope_open(Checker *checker)
{
    guint outer_block = checker->context.first_local_of_block;
    checker->context.first_local_of_block = checker->locals->len;
    return outer_block;
}

void scope_close(Checker *checker, guint outer_block)
{
    while (checker->locals->len > checker->context.first_local_of_block) {
        const Local *local = g_ptr_array_steal_index(checker->locals, checker->locals->len - 1);
        g_hash_table_insert(checker->visible, (char *)local->variable->name, local->hidden);
    }
    checker->context.first_local_of_block = outer_block;
}

Context context_enter(Checker *checker, AgentScope *agent)
{
    Context outer = checker->context;
    checker->context = (Context){.agent = agent,
                                 .first_local = checker->locals->len,
                                 .first_local_of_block = checker->locals->len,
                                 .is_reachable = true};
    return outer;
}

static const char *symbol_noun(const Symbol *symbol)
{
    static const char *const nouns[] = {[SYMBOL_VARIABLE] = "a variable",
                                        [SYMBOL_OBSERVATION] = "an observation",
                                        [SYMBOL_FUNCTION] = "a function",
                                        [SYMBOL_TYPE] = "a type",
                                        [SYMBOL_AGENT] = "an agent"};
    return nouns[symbol->kind];
}

/* Says what the name is, where it is something that cannot be reached like this. */
static bool help_with_owner(Checker *checker, const Entry *entry)
{
    const char *name = entry->name.text;
    for (guint index = 0; index < checker->agents->len; index++) {
        const AgentScope *scope = checker->agents->pdata[index];
        const char *agent = scope->agent->name;
        if (entry->owner == scope) {
            HELP(checker, "it belongs to the agent '%s'; write '%s%s.%s'", agent, agent,
                 scope->agent->is_lone ? "" : "[i]", name);
            return true;
        }
        if (entry->owner == &scope->actions) {
            HELP(checker,
                 "'%s' is an action, which only a policy can run; shared code goes in a "
                 "function",
                 name);
            return true;
        }
        for (guint number = 0; number < scope->observations->len; number++) {
            const Symbol *symbol = scope->observations->pdata[number];
            if (entry->owner == symbol->observation) {
                HELP(checker, "'%s' is a bucket, so it can only be compared with '%s'", name,
                     symbol->observation->name);
                return true;
            }
        }
    }
    return false;
}

static void help_with_unknown(Checker *checker, const char *name, unsigned kinds)
{
    static const char *const values[] = {"true", "false", "nobody", "self", "pi", "now"};
    static const char *const types[] = {"bool", "int", "float", "cell", "grid"};
    for (guint index = 0; kinds != TYPE_SYMBOLS && index < searchable_entries(checker); index++) {
        const Entry *entry = checker->entries->pdata[index];
        if (strcmp(entry->name.text, name) == 0 && help_with_owner(checker, entry))
            return;
    }
    Suggestion suggestion = {.written = name};
    if (kinds == VALUE_SYMBOLS && searchable_entries(checker) > 0) {
        for (guint index = checker->context.first_local; index < checker->locals->len; index++)
            suggestion_offer(&suggestion, ((Local *)checker->locals->pdata[index])->variable->name);
    }
    offer_kinds(checker, checker->context.agent, kinds, &suggestion);
    offer_kinds(checker, checker, kinds, &suggestion);
    for (size_t index = 0; kinds == VALUE_SYMBOLS && index < G_N_ELEMENTS(values); index++)
        suggestion_offer(&suggestion, values[index]);
    for (size_t index = 0; kinds == TYPE_SYMBOLS && index < G_N_ELEMENTS(types); index++)
        suggestion_offer(&suggestion, types[index]);
    if (kinds == CALLABLE_SYMBOLS)
        offer_builtin_functions(&suggestion);
    if (kinds == TYPE_SYMBOLS)
        HELP(checker, "the built-in types are bool, int, float, cell, grid, LO..HI and [N]T");
    help_with_suggestion(checker, &suggestion);
}

void report_unknown(Checker *checker, Word name, unsigned kinds)
{
    const char *wanted = kinds == TYPE_SYMBOLS       ? "type"
                         : kinds == CALLABLE_SYMBOLS ? "function"
                                                     : "value";
    const Symbol *symbol = lookup_symbol(checker, name.text, ALL_SYMBOLS);
    const char *noun = symbol != NULL ? symbol_noun(symbol) : NULL;
    if (lookup_local(checker, name.text) != NULL)
        noun = "a variable";
    if (noun == NULL && kinds == VALUE_SYMBOLS && is_builtin_function(name.text))
        noun = "a function";
    if (noun != NULL) {
        ERROR_AT(checker, name.span, "'%s' is %s, not a %s", name.text, noun, wanted);
        if (kinds == VALUE_SYMBOLS && (symbol == NULL || symbol->kind == SYMBOL_FUNCTION))
            HELP(checker, "to call it, write '%s(...)'", name.text);
        return;
    }
    ERROR_AT(checker, name.span, "unknown %s '%s'", kinds == VALUE_SYMBOLS ? "name" : wanted,
             name.text);
    help_with_unknown(checker, name.text, kinds);
}
