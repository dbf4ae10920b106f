/* Checks a whole file, pass by pass, and gathers the result into a model. */
#include "base/numbers.h"
#include "lang/checker.h"

static void agent_scope_clear(void *pointer)
{
    AgentScope *scope = pointer;
    g_ptr_array_unref(scope->observations);
    g_ptr_array_unref(scope->actions);
    g_ptr_array_unref(scope->trees);
}

static Checker checker_new(Arena *arena, Arena *scratch, Diagnostics *diagnostics)
{
    Model *model = ARENA_NEW(arena, Model);
    model->source = diagnostics->source;
    return (Checker){.arena = arena,
                     .scratch = scratch,
                     .diagnostics = diagnostics,
                     .file_diagnostics = diagnostics,
                     .evaluator = evaluator_new(arena),
                     .model = model,
                     .names = names_new(),
                     .entries = g_ptr_array_new(),
                     .symbols = g_ptr_array_new(),
                     .agents = g_ptr_array_new_with_free_func(agent_scope_clear),
                     .members = g_hash_table_new(g_str_hash, g_str_equal),
                     .types = types_new(),
                     .visible = g_hash_table_new(g_str_hash, g_str_equal),
                     .locals = g_ptr_array_new(),
                     .constants = g_ptr_array_new()};
}

static void checker_clear(Checker *checker)
{
    evaluator_free(checker->evaluator);
    g_hash_table_unref(checker->names);
    g_ptr_array_unref(checker->entries);
    g_ptr_array_unref(checker->symbols);
    g_ptr_array_unref(checker->agents);
    g_hash_table_unref(checker->members);
    g_hash_table_unref(checker->types);
    g_hash_table_unref(checker->visible);
    g_ptr_array_unref(checker->locals);
    g_ptr_array_unref(checker->constants);
}

static void resolve_symbols(Checker *checker)
{
    for (guint index = 0; index < checker->symbols->len; index++) {
        Symbol *symbol = checker->symbols->pdata[index];
        resolve(checker, symbol, symbol->syntax->name.span);
        if (symbol->syntax->kind == SYNTAX_STATE)
            check_state_initializer(checker, symbol);
    }
}

static void seat_agents(Checker *checker)
{
    Model *model = checker->model;
    const Agent **agents = ARENA_ARRAY(checker->arena, const Agent *, checker->agents->len);
    g_autoptr(GArray) seats = g_array_new(FALSE, FALSE, sizeof(Seat));
    for (guint number = 0; number < checker->agents->len; number++) {
        AgentScope *scope = checker->agents->pdata[number];
        Agent *agent = scope->agent;
        agents[number] = agent;
        if (seats->len > INSTANCE_LIMIT || !resolve(checker, scope->symbol, agent->span))
            continue;
        const int32_t *teams = check_teams(checker, scope);
        agent->first_seat = (int32_t)seats->len;
        for (int32_t index = 0; index < agent->instance_count; index++)
            g_array_append_vals(seats, &(Seat){agent, index, teams[index]}, 1);
        if (seats->len > INSTANCE_LIMIT)
            ERROR_AT(checker, agent->span,
                     "with '%s', the agents are past the limit of %s instances", agent->name,
                     number_grouped(INSTANCE_LIMIT).text);
    }
    model->agents = agents;
    model->agent_count = (int32_t)checker->agents->len;
    model->seats = arena_copy(checker->arena, seats->data, seats->len, sizeof(Seat));
    model->seat_count = (int32_t)seats->len;
}

static void check_state_size(Checker *checker)
{
    const Variable *largest = NULL;
    size_t largest_bytes = 0;
    size_t total = 0;
    for (guint index = 0; index < checker->symbols->len; index++) {
        const Symbol *symbol = checker->symbols->pdata[index];
        if (symbol->syntax->kind != SYNTAX_STATE || symbol->variable->type == NULL)
            continue;
        size_t copies = symbol->owner != NULL ? (size_t)symbol->owner->agent->instance_count : 1;
        size_t bytes = symbol->variable->type->bytes * copies;
        total += bytes;
        if (bytes > largest_bytes) {
            largest = symbol->variable;
            largest_bytes = bytes;
        }
    }
    if (total > STATE_BYTE_LIMIT) {
        ERROR_AT(checker, largest->span, "the world state takes %s bytes, past the limit of 16 MB",
                 number_grouped(total).text);
        HELP(checker, "shrink '%s', which takes %s", largest->name,
             number_grouped(largest_bytes).text);
    }
}

static void list_declarations(Checker *checker)
{
    Model *model = checker->model;
    Arena *arena = checker->arena;
    guint most = checker->symbols->len;
    const Enumeration **enumerations = ARENA_ARRAY(arena, const Enumeration *, most);
    const Variable **states = ARENA_ARRAY(arena, const Variable *, most);
    const Function **functions = ARENA_ARRAY(arena, const Function *, most);
    for (guint index = 0; index < most; index++) {
        const Symbol *symbol = checker->symbols->pdata[index];
        if (symbol->syntax->kind == SYNTAX_ENUM)
            enumerations[model->enumeration_count++] = symbol->type->enumeration;
        else if (symbol->syntax->kind == SYNTAX_STATE && symbol->owner == NULL)
            states[model->state_count++] = symbol->variable;
        else if (symbol->kind == SYMBOL_FUNCTION)
            functions[model->function_count++] = symbol->function;
    }
    model->enumerations = enumerations;
    model->states = states;
    model->functions = functions;
    model->constant_count = checker->constants->len;
    model->constants =
        arena_copy(arena, checker->constants->pdata, model->constant_count, sizeof(void *));
}

static void check_file(Checker *checker, const SyntaxFile *file, const char *const *defines)
{
    Model *model = checker->model;
    declare_all(checker, file->declarations);
    match_defines(checker, defines);
    resolve_symbols(checker);
    seat_agents(checker);
    check_events(checker, NULL, file->declarations, &model->start, &model->tick);
    for (guint index = 0; index < checker->agents->len; index++)
        check_agent(checker, checker->agents->pdata[index]);
    check_settings(checker, file->declarations);
    check_state_size(checker);
    list_declarations(checker);
    if (model->agent_count == 0 && checker->diagnostics->error_count == 0) {
        ERROR_AT(checker, ((Span){0, 0}), "this file declares no agent");
        HELP(checker, "add one, as in 'agent hero { action wait { } }'");
    }
}

const Model *model_check(Arena *arena, Diagnostics *diagnostics, const char *const *defines,
                         GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    const SyntaxFile *file = syntax_parse(scratch, arena, diagnostics, NULL);
    Checker checker = checker_new(arena, scratch, diagnostics);
    if (file != NULL)
        check_file(&checker, file, defines);
    checker_clear(&checker);
    if (checker.define_error != NULL) {
        g_propagate_error(error, checker.define_error);
        return NULL;
    }
    return diagnostics_pass(diagnostics, error) ? checker.model : NULL;
}
