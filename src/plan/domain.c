#include "plan/domain.h"

#include <string.h>

#include "sim/loaded.h"

/* The innermost statement that draws chance, of a block that does. */
static Span find_chance(const Block *block)
{
    const Statement *const *statement = block->statements;
    while (((*statement)->effects & EFFECT_DRAWS_CHANCE) == 0)
        statement++;
    const Statement *found = *statement;
    for (size_t i = 0; found->kind == STATEMENT_IF && i < found->branch_count; i++) {
        const Branch *branch = &found->branches[i];
        if (branch->test != NULL && (branch->test->effects & EFFECT_DRAWS_CHANCE) != 0)
            return branch->test->span;
        if ((branch->body.effects & EFFECT_DRAWS_CHANCE) != 0)
            return find_chance(&branch->body);
    }
    return (found->body.effects & EFFECT_DRAWS_CHANCE) != 0 ? find_chance(&found->body)
                                                            : found->span;
}

static void refuse_chance(Diagnostics *diagnostics, Span span, const char *where)
{
    diagnostics_error(diagnostics, span,
                      "'%s' draws chance, and a plan needs to know what each step will do", where);
    diagnostics_help(diagnostics,
                     "only the start may be random; 'btqc build' learns games of chance");
}

static void check_block(Diagnostics *diagnostics, const Block *block, const char *name)
{
    if ((block->effects & EFFECT_DRAWS_CHANCE) != 0)
        refuse_chance(diagnostics, find_chance(block), name);
}

static void check_action(Diagnostics *diagnostics, const ModelAction *action)
{
    const Expression *cost = action->cost;
    check_block(diagnostics, &action->body, action->name);
    if (cost != NULL && (cost->effects & EFFECT_DRAWS_CHANCE) != 0)
        refuse_chance(diagnostics, cost->span, action->name);
    if (cost != NULL && cost->kind == EXPRESSION_CONSTANT && cost->value.real < 0)
        diagnostics_error(diagnostics, cost->span,
                          "the cost is %g, and a plan needs costs that are not negative",
                          (double)cost->value.real);
}

static void check_agent(Diagnostics *diagnostics, const Agent *agent, const Agent *planner)
{
    check_block(diagnostics, &agent->tick, "tick");
    if (agent == planner ? agent->instance_count > 1 : agent->action_count > 0 || agent->goal) {
        diagnostics_error(diagnostics, agent->span, "a plan is for one agent acting alone, but %s",
                          agent == planner ? "there are several of these"
                                           : "this one has actions or a goal too");
        diagnostics_help(diagnostics, "what the others do can go in a 'tick' block");
    } else if (agent == planner && agent->action_count == 0) {
        diagnostics_error(diagnostics, agent->span, "'%s' has no action to plan with", agent->name);
    }
    for (int32_t action = 0; agent == planner && action < agent->action_count; action++)
        check_action(diagnostics, &agent->actions[action]);
}

bool spec_check_plannable(const Spec *spec, GError **error)
{
    const Model *model = spec->model;
    const Seat *seat = model_goal_seat(model);
    if (seat == NULL)
        return error_set(error, ERROR_INPUT,
                         "%s has no goal to plan for; give its agent one, as in 'goal gold >= 10;'",
                         model->source->path);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(model->source);
    check_block(diagnostics, &model->tick, "tick");
    for (int32_t number = 0; number < model->agent_count; number++)
        check_agent(diagnostics, model->agents[number], seat->agent);
    return diagnostics_pass(diagnostics, error);
}

bool domain_has_random_start(const Domain *domain)
{
    const Model *model = domain->spec->model;
    Effects effects = model->start.effects;
    for (int32_t number = 0; number < model->agent_count; number++)
        effects |= model->agents[number]->start.effects;
    for (size_t i = 0; i < domain->facts.count; i++) {
        const Expression *initializer = domain->facts.list[i].variable->initializer;
        effects |= initializer != NULL ? initializer->effects : 0;
    }
    return (effects & EFFECT_DRAWS_CHANCE) != 0;
}

bool domain_has_costs(const Domain *domain)
{
    for (int32_t action = 0; action < domain->agent->action_count; action++) {
        if (domain->agent->actions[action].cost != NULL)
            return true;
    }
    return false;
}

typedef struct {
    Domain *domain;
    DomainWork *work;
    void *user;
    GError **error;
    bool is_done;
} Job;

static void run_job(BtqGame *game, void *user)
{
    Job *job = user;
    job->domain->game = game;
    job->is_done = job->work(job->domain, job->user, job->error);
}

bool domain_run(const Spec *spec, const SimulatorOptions *options, uint64_t seed, DomainWork *work,
                void *user, GError **error)
{
    if (!spec_check_plannable(spec, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    Domain domain = {.spec = spec, .progress = options->progress, .seed = seed};
    domain.agent = model_goal_seat(spec->model)->agent;
    domain.interface = spec->trees->behaviors[domain.agent->number].interface;
    if (!facts_open(&domain.facts, arena, spec->model, domain.agent, error))
        return false;
    Job job = {&domain, work, user, error, false};
    g_autoptr(Simulator) simulator = simulator_load(spec, options, error);
    if (simulator != NULL) {
        domain.simulator = simulator;
        domain.stepper = simulator_stepper(simulator);
        domain.key_words = domain.facts.key_words + domain.stepper->reads_clock;
        domain.world = arena_allocate(arena, 1, domain.facts.world_bytes);
        simulator_lend_game(simulator, run_job, &job, error);
    }
    facts_clear(&domain.facts);
    return job.is_done;
}

bool domain_start(Domain *domain, uint64_t episode, BtqScript *script, GError **error)
{
    if (domain->stepper->start(domain->game, domain->seed, episode, script, &domain->step,
                               &domain->fault) != BTQ_FINISHED)
        return script != NULL ? domain_fail(domain, "this happened in one of the starts", error)
                              : simulator_fail(domain->simulator, &domain->fault, error);
    /* By way of a key, so that `world` holds lasting grids and no stray padding. */
    g_autofree uint32_t *key = g_new0(uint32_t, domain->key_words);
    facts_pack(&domain->facts, domain->step.after, key);
    domain_enter(domain, key);
    return true;
}

void domain_enter(Domain *domain, const uint32_t *key)
{
    facts_unpack(&domain->facts, key, domain->world);
    domain->now = domain->stepper->reads_clock ? (int32_t)key[domain->key_words - 1] : 0;
}

bool domain_step(Domain *domain, int32_t action, uint32_t *key)
{
    BtqStep *step = &domain->step;
    step->before = domain->world;
    step->now = domain->now;
    step->action = action;
    if (domain->stepper->step(domain->game, step, &domain->fault) != BTQ_FINISHED)
        return false;
    if (key == NULL)
        return true;
    facts_pack(&domain->facts, step->after, key);
    key[0] |= step->standing;
    if (domain->stepper->reads_clock)
        key[domain->key_words - 1] = (uint32_t)step->now;
    return true;
}

bool domain_fail(const Domain *domain, const char *circumstance, GError **error)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(domain->spec->model->source);
    diagnostics_error(diagnostics, simulator_place(domain->simulator, domain->fault.place), "%s",
                      domain->fault.message);
    diagnostics_help(diagnostics, "%s", circumstance);
    return diagnostics_pass(diagnostics, error);
}

uint64_t domain_goal_parts(Domain *domain, const uint32_t *key)
{
    domain_enter(domain, key);
    BtqStep step = {.before = domain->world, .now = domain->now};
    return domain->stepper->goal_parts(domain->game, &step);
}
