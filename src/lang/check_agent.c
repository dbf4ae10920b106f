/* What an agent holds besides its symbols and trees: actions, the reward table, teams and the
 * conditions on its life. */
#include <string.h>

#include "lang/checker.h"

enum { EFFECTS_CHANGING = EFFECTS_IMPURE & ~EFFECT_DRAWS_CHANCE };

bool status_from_name(Checker *checker, Word name, Status *status)
{
    static const char *const names[] = {
        [STATUS_SUCCESS] = "success", [STATUS_FAILURE] = "failure", [STATUS_RUNNING] = "running"};
    Suggestion suggestion = {.written = name.text};
    for (size_t index = 0; index < G_N_ELEMENTS(names); index++) {
        *status = (Status)index;
        if (strcmp(name.text, names[index]) == 0)
            return true;
        suggestion_offer(&suggestion, names[index]);
    }
    ERROR_AT(checker, name.span, "expected 'success', 'failure' or 'running', but found '%s'",
             name.text);
    help_with_suggestion(checker, &suggestion);
    return false;
}

static const Expression *check_observed(Checker *checker, const Syntax *syntax, const Type *type)
{
    checker->context.prefers_observations = true;
    const Expression *value = check_as(checker, syntax, type, NULL);
    checker->context.prefers_observations = false;
    return value;
}

const Expression *check_condition(Checker *checker, const Syntax *syntax, const char *what)
{
    return require_pure(checker, check_observed(checker, syntax, &bool_type), what);
}

static Block check_body(Checker *checker, AgentScope *scope, const Syntax *block, bool is_action)
{
    Context outer = context_enter(checker, scope);
    checker->context.is_action = is_action;
    Block body = check_block(checker, block);
    checker->context = outer;
    return body;
}

void check_events(Checker *checker, AgentScope *scope, const Syntax *declarations, Block *start,
                  Block *tick)
{
    const Syntax *first_start = NULL;
    const Syntax *first_tick = NULL;
    for (const Syntax *syntax = declarations; syntax != NULL; syntax = syntax->next) {
        if (syntax->kind == SYNTAX_START && claim_once(checker, &first_start, syntax, "start"))
            *start = check_body(checker, scope, syntax->parts[0], false);
        if (syntax->kind == SYNTAX_TICK && claim_once(checker, &first_tick, syntax, "tick"))
            *tick = check_body(checker, scope, syntax->parts[0], false);
    }
}

static ModelAction check_action(Checker *checker, AgentScope *scope, const Syntax *syntax)
{
    ModelAction action = {syntax->name.text, syntax->doc, syntax->name.span,
                          .has_body = syntax->parts[0] != NULL};
    const Syntax *requirement = NULL;
    const Syntax *cost = NULL;
    FOR_EACH_ITEM (clause, syntax) {
        const Syntax *value = clause->parts[0];
        if (clause->kind == SYNTAX_REQUIRES &&
            claim_once(checker, &requirement, clause, "requires"))
            action.requirement = check_interface_condition(checker, value, "'requires'");
        if (clause->kind == SYNTAX_COST && claim_once(checker, &cost, clause, "cost"))
            action.cost = forbid_effects(checker, check_as(checker, value, &float_type, NULL),
                                         EFFECTS_CHANGING, "a cost");
        action.commits |= clause->kind == SYNTAX_COMMITS;
    }
    if (action.has_body)
        action.body = check_body(checker, scope, syntax->parts[0], true);
    return action;
}

static const bool *check_action_list(Checker *checker, const AgentScope *scope, const Syntax *list)
{
    bool *is_listed = ARENA_ARRAY(checker->arena, bool, MIN(scope->actions->len, ACTION_LIMIT));
    FOR_EACH_ITEM (item, list) {
        const Entry *entry =
            names_require(checker, &scope->actions, item->name, scope->agent->name, "action");
        if (entry != NULL && entry->number < ACTION_LIMIT)
            is_listed[entry->number] = true;
    }
    return is_listed;
}

static RewardRow check_reward_row(Checker *checker, const AgentScope *scope, const Syntax *syntax)
{
    RewardRow row = {.span = syntax->span};
    row.amount = forbid_effects(checker, check_observed(checker, syntax->parts[0], &float_type),
                                EFFECTS_CHANGING, "a row of the reward table");
    const Syntax *actions = NULL;
    const Syntax *status = NULL;
    const Syntax *condition = NULL;
    FOR_EACH_ITEM (clause, syntax) {
        if (clause->kind == SYNTAX_FOR_ACTIONS && claim_once(checker, &actions, clause, "for"))
            row.actions = check_action_list(checker, scope, clause);
        if (clause->kind == SYNTAX_ON && claim_once(checker, &status, clause, "on"))
            row.has_status = status_from_name(checker, clause->name, &row.status);
        if (clause->kind == SYNTAX_WHEN && claim_once(checker, &condition, clause, "when"))
            row.condition = check_condition(checker, clause->parts[0], "'when'");
    }
    return row;
}

/* The one declaration of that kind, as a pure value; null if there is none. */
static const Expression *check_fact(Checker *checker, const AgentScope *scope, SyntaxKind kind,
                                    const char *keyword, const Type *type)
{
    const Syntax *fact = NULL;
    FOR_EACH_ITEM (item, scope->symbol->syntax) {
        if (item->kind == kind)
            claim_once(checker, &fact, item, keyword);
    }
    if (fact == NULL)
        return NULL;
    return require_pure(checker, check_as(checker, fact->parts[0], type, NULL),
                        arena_printf(checker->scratch, "'%s'", keyword));
}

static bool find_team(Checker *checker, const Expression *rule, int32_t instance, int32_t *team)
{
    const Expression *value = evaluate_now(checker, rule, instance);
    if (value == NULL) {
        HELP(checker, "a team must follow from 'index' and constants alone");
        return false;
    }
    *team = value->value.integer;
    if (*team >= 0 && *team < INSTANCE_LIMIT)
        return true;
    ERROR_AT(checker, rule->span, "a team's number is from 0 to %d, but instance %d gets %d",
             INSTANCE_LIMIT - 1, instance, *team);
    return false;
}

const int32_t *check_teams(Checker *checker, AgentScope *scope)
{
    if (scope->teams != NULL)
        return scope->teams;
    int32_t count = scope->agent->instance_count;
    int32_t *teams = ARENA_ARRAY(checker->scratch, int32_t, (size_t)count);
    scope->teams = teams;
    Context outer = context_enter(checker, scope);
    const Expression *rule = check_fact(checker, scope, SYNTAX_TEAM, "team", &int_type);
    for (int32_t instance = 0; rule != NULL && instance < count; instance++) {
        if (!find_team(checker, rule, instance, &teams[instance]))
            break;
    }
    checker->context = outer;
    return teams;
}

static size_t count_items(const Syntax *parent, SyntaxKind kind)
{
    size_t count = 0;
    FOR_EACH_ITEM (item, parent)
        count += item->kind == kind;
    return count;
}

static void check_lists(Checker *checker, AgentScope *scope)
{
    const Syntax *syntax = scope->symbol->syntax;
    Agent *agent = scope->agent;
    Arena *arena = checker->arena;
    ModelAction *actions = ARENA_ARRAY(arena, ModelAction, scope->actions->len);
    RewardRow *rows = ARENA_ARRAY(arena, RewardRow, count_items(syntax, SYNTAX_ROW));
    const Expression **nevers =
        ARENA_ARRAY(arena, const Expression *, count_items(syntax, SYNTAX_NEVER));
    FOR_EACH_ITEM (item, syntax) {
        if (item->kind == SYNTAX_ACTION)
            actions[agent->action_count++] = check_action(checker, scope, item);
        else if (item->kind == SYNTAX_ROW)
            rows[agent->reward_row_count++] = check_reward_row(checker, scope, item);
        else if (item->kind == SYNTAX_NEVER)
            nevers[agent->never_count++] =
                check_interface_condition(checker, item->parts[0], "'never'");
    }
    agent->actions = actions;
    agent->reward_rows = rows;
    agent->nevers = nevers;
}

static void list_symbols(Checker *checker, const AgentScope *scope)
{
    Agent *agent = scope->agent;
    const ModelObservation **observations =
        ARENA_ARRAY(checker->arena, const ModelObservation *, scope->observations->len);
    for (guint index = 0; index < scope->observations->len; index++)
        observations[index] = ((const Symbol *)scope->observations->pdata[index])->observation;
    agent->observations = observations;
    agent->observation_count = (int32_t)scope->observations->len;
    const Variable **states = ARENA_ARRAY(checker->arena, const Variable *,
                                          count_items(scope->symbol->syntax, SYNTAX_STATE));
    FOR_EACH_ITEM (item, scope->symbol->syntax) {
        if (item->kind == SYNTAX_STATE)
            states[agent->state_count++] =
                names_find(checker, scope, item->name.text)->symbol->variable;
    }
    agent->states = states;
}

void check_agent(Checker *checker, AgentScope *scope)
{
    Agent *agent = scope->agent;
    Context outer = context_enter(checker, scope);
    list_symbols(checker, scope);
    check_lists(checker, scope);
    check_events(checker, scope, scope->symbol->syntax->items, &agent->start, &agent->tick);
    agent->active = check_fact(checker, scope, SYNTAX_ACTIVE, "active when", &bool_type);
    agent->done = check_fact(checker, scope, SYNTAX_DONE, "done when", &bool_type);
    agent->score = check_fact(checker, scope, SYNTAX_SCORE, "score", &float_type);
    agent->goal = check_fact(checker, scope, SYNTAX_GOAL, "goal", &bool_type);
    check_trees(checker, scope);
    checker->context = outer;
}
