/* The first pass: gives every declaration a symbol and puts its name in scope, without looking at
 * any type or value. */
#include "lang/checker.h"

static Symbol *symbol_new(Checker *checker, SymbolKind kind, const Syntax *syntax,
                          AgentScope *owner)
{
    Symbol *symbol = ARENA_NEW(checker->scratch, Symbol);
    *symbol = (Symbol){.kind = kind, .syntax = syntax, .owner = owner};
    g_ptr_array_add(checker->symbols, symbol);
    return symbol;
}

static bool give_name(Checker *checker, const void *owner, Symbol *symbol)
{
    Entry *entry = names_add(checker, owner, symbol->syntax->name);
    if (entry != NULL)
        entry->symbol = symbol;
    return entry != NULL;
}

static Symbol *declare(Checker *checker, SymbolKind kind, const Syntax *syntax, AgentScope *owner)
{
    Symbol *symbol = symbol_new(checker, kind, syntax, owner);
    give_name(checker, owner != NULL ? (const void *)owner : checker, symbol);
    return symbol;
}

static void add_numbered(Checker *checker, const void *owner, Word name, int32_t number)
{
    Entry *entry = names_add(checker, owner, name);
    if (entry != NULL)
        entry->number = number;
}

static void number_items(Checker *checker, const void *owner, const Syntax *parent)
{
    int32_t number = 0;
    FOR_EACH_ITEM (item, parent)
        add_numbered(checker, owner, item->name, number++);
}

static void declare_variable(Checker *checker, const Syntax *syntax, AgentScope *owner)
{
    VariableKind kind = syntax->kind != SYNTAX_STATE ? VARIABLE_CONSTANT
                        : owner != NULL              ? VARIABLE_AGENT_STATE
                                                     : VARIABLE_WORLD_STATE;
    Variable *variable = variable_new(checker, syntax->name, kind);
    variable->doc = syntax->doc;
    variable->is_param = syntax->kind == SYNTAX_PARAM;
    declare(checker, SYMBOL_VARIABLE, syntax, owner)->variable = variable;
}

static void declare_function(Checker *checker, const Syntax *syntax, AgentScope *owner)
{
    Function *function = ARENA_NEW(checker->arena, Function);
    *function = (Function){.name = syntax->name.text,
                           .doc = syntax->doc,
                           .span = syntax->name.span,
                           .agent = owner != NULL ? owner->agent : NULL,
                           .is_extern = syntax->kind == SYNTAX_EXTERN};
    declare(checker, SYMBOL_FUNCTION, syntax, owner)->function = function;
}

static void declare_enum(Checker *checker, const Syntax *syntax)
{
    const char **members = ARENA_ARRAY(checker->arena, const char *, syntax->item_count);
    Enumeration *enumeration = ARENA_NEW(checker->arena, Enumeration);
    *enumeration = (Enumeration){syntax->name.text, syntax->doc, syntax->name.span, members, 0};
    Type *type = ARENA_NEW(checker->arena, Type);
    *type = (Type){.kind = TYPE_ENUM,
                   .high = (int32_t)syntax->item_count - 1,
                   .enumeration = enumeration,
                   .bytes = int_type.bytes,
                   .numbers = 1};
    FOR_EACH_ITEM (item, syntax) {
        members[enumeration->member_count++] = item->name.text;
        bool is_shared = g_hash_table_contains(checker->members, item->name.text);
        g_hash_table_insert(checker->members, (char *)item->name.text, is_shared ? NULL : type);
    }
    number_items(checker, enumeration, syntax);
    Symbol *symbol = declare(checker, SYMBOL_TYPE, syntax, NULL);
    symbol->type = type;
    symbol->stage = STAGE_RESOLVED;
}

static void report_count_limit(Checker *checker, const Syntax *syntax, const AgentScope *scope,
                               const char *noun, int limit)
{
    ERROR_AT(checker, syntax->name.span, "'%s' is past the limit of %d %s", scope->agent->name,
             limit, noun);
    HELP(checker, "merge or drop some of its %s", noun);
}

static Symbol *find_state(const Checker *checker, const AgentScope *scope, const char *name)
{
    const Entry *entry = names_find(checker, scope, name);
    if (entry == NULL)
        entry = names_find(checker, checker, name);
    return entry != NULL && entry->symbol->syntax->kind == SYNTAX_STATE ? entry->symbol : NULL;
}

static void declare_observation(Checker *checker, const Syntax *syntax, AgentScope *scope)
{
    Symbol *symbol = symbol_new(checker, SYMBOL_OBSERVATION, syntax, scope);
    symbol->observation = ARENA_NEW(checker->arena, ModelObservation);
    *symbol->observation = (ModelObservation){.name = syntax->name.text,
                                              .doc = syntax->doc,
                                              .span = syntax->name.span,
                                              .agent = scope->agent,
                                              .number = (int32_t)scope->observations->len};
    if (scope->observations->len == OBSERVATION_LIMIT)
        report_count_limit(checker, syntax, scope, "observations", OBSERVATION_LIMIT);
    g_ptr_array_add(scope->observations, symbol);
    if (syntax->parts[2] != NULL)
        number_items(checker, symbol->observation, syntax->parts[2]);
    if (!give_name(checker, &scope->observations, symbol))
        return;
    symbol->observed_state = find_state(checker, scope, syntax->name.text);
    if (symbol->observed_state == NULL) {
        give_name(checker, scope, symbol);
    } else if (syntax->parts[1] != NULL) {
        ERROR_AT(checker, syntax->name.span,
                 "'%s' is already a state, and an observation with a value needs a new name",
                 syntax->name.text);
        HELP(checker, "rename it, or drop the value to observe the state itself");
    }
}

static void declare_action(Checker *checker, const Syntax *syntax, AgentScope *scope)
{
    if (scope->actions->len == ACTION_LIMIT)
        report_count_limit(checker, syntax, scope, "actions", ACTION_LIMIT);
    add_numbered(checker, &scope->actions, syntax->name, (int32_t)scope->actions->len);
    g_ptr_array_add(scope->actions, (void *)syntax);
}

static void report_misplaced(Checker *checker, const Syntax *syntax, const char *place)
{
    const char *text = checker->model->source->text + syntax->span.offset;
    Span keyword = {syntax->span.offset, 0};
    while (g_ascii_isalpha(text[keyword.length]))
        keyword.length++;
    ERROR_AT(checker, keyword, "'%.*s' belongs %s", (int)keyword.length, text, place);
}

static void declare_at_top(Checker *checker, const Syntax *syntax);

static void declare_in_agent(Checker *checker, const Syntax *syntax, AgentScope *scope)
{
    switch (syntax->kind) {
    case SYNTAX_STATE:
        declare_variable(checker, syntax, scope);
        break;
    case SYNTAX_FUNCTION:
        declare_function(checker, syntax, scope);
        break;
    case SYNTAX_ACTION:
        declare_action(checker, syntax, scope);
        break;
    case SYNTAX_TREE:
        g_ptr_array_add(scope->trees, (void *)syntax);
        break;
    case SYNTAX_PARAM:
    case SYNTAX_CONST:
    case SYNTAX_ENUM:
    case SYNTAX_STRUCT:
    case SYNTAX_EXTERN:
    case SYNTAX_AGENT:
    case SYNTAX_EPISODE:
    case SYNTAX_TRAIN:
        report_misplaced(checker, syntax, "at the top level, outside any agent");
        if (syntax->kind != SYNTAX_AGENT)
            declare_at_top(checker, syntax);
        break;
    default:
        break;
    }
}

static void declare_agent(Checker *checker, const Syntax *syntax)
{
    Agent *agent = ARENA_NEW(checker->arena, Agent);
    *agent = (Agent){.name = syntax->name.text,
                     .doc = syntax->doc,
                     .span = syntax->name.span,
                     .number = (int32_t)checker->agents->len,
                     .is_lone = syntax->parts[0] == NULL,
                     .instance_count = 1};
    Type *handle = arena_copy(checker->arena, &nobody_type, 1, sizeof(Type));
    handle->agent = agent;
    AgentScope *scope = ARENA_NEW(checker->scratch, AgentScope);
    *scope = (AgentScope){.agent = agent,
                          .symbol = declare(checker, SYMBOL_AGENT, syntax, NULL),
                          .observations = g_ptr_array_new(),
                          .actions = g_ptr_array_new(),
                          .trees = g_ptr_array_new()};
    scope->symbol->type = handle;
    scope->symbol->scope = scope;
    g_ptr_array_add(checker->agents, scope);
    FOR_EACH_ITEM (item, syntax)
        declare_in_agent(checker, item, scope);
}

static void declare_at_top(Checker *checker, const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_PARAM:
    case SYNTAX_CONST:
    case SYNTAX_STATE:
        declare_variable(checker, syntax, NULL);
        break;
    case SYNTAX_FUNCTION:
    case SYNTAX_EXTERN:
        declare_function(checker, syntax, NULL);
        break;
    case SYNTAX_ENUM:
        declare_enum(checker, syntax);
        break;
    case SYNTAX_STRUCT:
        declare(checker, SYMBOL_TYPE, syntax, NULL);
        break;
    case SYNTAX_AGENT:
        declare_agent(checker, syntax);
        break;
    case SYNTAX_START:
    case SYNTAX_TICK:
    case SYNTAX_EPISODE:
    case SYNTAX_TRAIN:
        break;
    default:
        report_misplaced(checker, syntax, "inside an agent");
    }
}

void declare_all(Checker *checker, const Syntax *declarations)
{
    for (const Syntax *syntax = declarations; syntax != NULL; syntax = syntax->next)
        declare_at_top(checker, syntax);
    /* What an observation's name means depends on the states, wherever they are declared. */
    for (guint index = 0; index < checker->agents->len; index++) {
        AgentScope *scope = checker->agents->pdata[index];
        FOR_EACH_ITEM (item, scope->symbol->syntax) {
            if (item->kind == SYNTAX_OBSERVE)
                declare_observation(checker, item, scope);
        }
    }
}
