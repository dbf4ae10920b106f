/* The `spec_` functions that the runtime calls. Each takes a seat, and passes it to the code of
 * that seat's kind of agent. */
#include <inttypes.h>

#include "sim/generator.h"

typedef struct {
    const char *name;
    const char *result;
    const char *parameters; /* after the game and the seat */
    const char *arguments;
    const char *otherwise; /* the result for an agent without such code */
    const char *storage;   /* a macro of the runtime that says how eagerly it is inlined */
} HookShape;

static const HookShape *shape_of(Hook hook)
{
    static const HookShape shapes[HOOK_COUNT] = {
        [HOOK_OBSERVE] = {"observe", "void", "BtqView *view", ", view", NULL, "BTQ_TURN"},
        [HOOK_CHECK_NEVERS] = {"check_nevers", "void", "const BtqView *view", ", view", NULL,
                               "BTQ_TURN"},
        [HOOK_AVAILABLE] = {"available", "BtqActions", "const BtqView *view", ", view",
                            "(BtqActions){{0}}", "BTQ_STEP"},
        [HOOK_ACT] = {"act", "BtqStatus", "int32_t action, const BtqView *view", ", action, view",
                      "BTQ_FAILURE", "BTQ_STEP"},
        [HOOK_IS_ACTIVE] = {"is_active", "bool", "", "", "true", "BTQ_STEP"},
        [HOOK_IS_DONE] = {"is_done", "bool", "", "", "false", "BTQ_STEP"},
        [HOOK_IS_AT_GOAL] = {"is_at_goal", "bool", "", "", "false", "BTQ_STEP"},
        [HOOK_TICK_SEAT] = {"tick_seat", "void", "", "", NULL, "BTQ_STEP"},
        [HOOK_SCORE] = {"score", "float", "", "", "0", "BTQ_HELPER"},
        [HOOK_TEST] = {"test", "bool", "int32_t test", ", test", "false", "BTQ_HELPER"},
        [HOOK_IMAGINE] = {"imagine", "void", "BtqView *view", ", view", NULL, "BTQ_HELPER"},
        [HOOK_IS_POSSIBLE] = {"is_possible", "bool", "const BtqView *view", ", view", "true",
                              "BTQ_HELPER"},
        [HOOK_TABLE_REWARD] = {"table_reward", "float", "int32_t action, const BtqView *view",
                               ", action, view", "0", "BTQ_HELPER"},
    };
    return &shapes[hook];
}

static const char *hook_head(Generator *generator, const HookShape *shape, const char *name)
{
    return arena_printf(generator->arena, "%s %s %s", shape->storage, shape->result, name);
}

const char *hook_finish(Routine *routine, Hook hook)
{
    Generator *generator = routine->generator;
    const HookShape *shape = shape_of(hook);
    const char *name = generator_new_name(generator, routine->agent->name, shape->name);
    writer_gap(&generator->glue);
    routine_finish(routine, &generator->glue, hook_head(generator, shape, name), shape->parameters);
    return name;
}

static const char *generate_tests(Generator *generator, const Agent *agent)
{
    const TreeFile *trees = generator->spec->trees;
    if (trees->spec_test_count == 0)
        return NULL;
    Routine routine = routine_begin(generator, agent, "");
    writer_line(&routine.body, "switch (test) {");
    for (size_t test = 0; test < trees->spec_test_count; test++) {
        if (trees->spec_tests[test].agent == agent)
            writer_line(&routine.body, "case %zu: return %s(%s);", test,
                        generate_question(generator, agent, "condition",
                                          trees->spec_tests[test].expression),
                        routine_context(&routine, agent, "self"));
    }
    writer_line(&routine.body, "default: return false;");
    writer_line(&routine.body, "}");
    return hook_finish(&routine, HOOK_TEST);
}

typedef struct {
    const char *functions[HOOK_COUNT];
} AgentCode;

static AgentCode generate_agent(Generator *generator, const Agent *agent)
{
    AgentCode code = {{NULL}};
    code.functions[HOOK_OBSERVE] = generate_observe(generator, agent);
    code.functions[HOOK_CHECK_NEVERS] = generate_check_nevers(generator, agent);
    code.functions[HOOK_AVAILABLE] = generate_available(generator, agent);
    code.functions[HOOK_ACT] = generate_act(generator, agent);
    code.functions[HOOK_IS_ACTIVE] = generate_question(generator, agent, "active", agent->active);
    code.functions[HOOK_IS_DONE] = generate_question(generator, agent, "done", agent->done);
    code.functions[HOOK_IS_AT_GOAL] = generate_question(generator, agent, "goal", agent->goal);
    code.functions[HOOK_TICK_SEAT] = generate_procedure(generator, agent, "tick", &agent->tick);
    code.functions[HOOK_SCORE] = generate_question(generator, agent, "score", agent->score);
    code.functions[HOOK_TEST] = generate_tests(generator, agent);
    code.functions[HOOK_TABLE_REWARD] = generate_table_reward(generator, agent);
    if (code.functions[HOOK_TABLE_REWARD] != NULL) {
        code.functions[HOOK_IMAGINE] = generate_imagine(generator, agent);
        code.functions[HOOK_IS_POSSIBLE] = generate_is_possible(generator, agent);
    }
    return code;
}

static void write_dispatch(Generator *generator, Hook hook, const AgentCode *codes)
{
    const Model *model = generator->model;
    const HookShape *shape = shape_of(hook);
    Routine routine = routine_begin(generator, NULL, "");
    bool is_answered = false;
    for (int32_t number = 0; number < model->agent_count; number++) {
        const Agent *agent = model->agents[number];
        if (codes[number].functions[hook] == NULL)
            continue;
        is_answered = model->agent_count == 1;
        if (!is_answered)
            writer_open(&routine.body, "if (spec_seats[seat].kind == %d) {", number);
        const char *instance = agent->first_seat == 0
                                   ? "seat"
                                   : arena_printf(generator->arena, "seat - %d", agent->first_seat);
        writer_line(&routine.body, "%s%s(%s%s);", shape->otherwise != NULL ? "return " : "",
                    codes[number].functions[hook], routine_context(&routine, agent, instance),
                    shape->arguments);
        if (!is_answered && shape->otherwise == NULL)
            writer_line(&routine.body, "return;");
        if (!is_answered)
            writer_close(&routine.body, "}");
    }
    if (!is_answered && hook == HOOK_OBSERVE)
        writer_line(&routine.body, "__builtin_unreachable();");
    if (!is_answered && shape->otherwise != NULL)
        writer_line(&routine.body, "return %s;", shape->otherwise);
    writer_gap(&generator->glue);
    routine_finish(
        &routine, &generator->glue,
        hook_head(generator, shape, arena_printf(generator->arena, "spec_%s", shape->name)),
        arena_printf(generator->arena, "int32_t seat%s%s", *shape->parameters != '\0' ? ", " : "",
                     shape->parameters));
}

static const char *action_set(Generator *generator, const Agent *agent, bool of_committing)
{
    uint64_t words[ACTION_LIMIT / 64] = {0};
    for (int32_t index = 0; index < agent->action_count; index++) {
        const ModelAction *action = &agent->actions[index];
        bool is_in = of_committing ? action->commits : action_fails_cleanly(agent, action);
        words[index / 64] |= (uint64_t)is_in << (index % 64);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (int32_t word = 0; word == 0 || word * 64 < agent->action_count; word++)
        g_string_append_printf(text, "%s0x%" PRIX64 "U", word > 0 ? ", " : "", words[word]);
    return arena_printf(generator->arena, "{{%s}}", text->str);
}

static void write_traits(Generator *generator, const AgentCode *codes)
{
    writer_gap(&generator->glue);
    writer_open(&generator->glue, "static const BtqTraits spec_traits[] = {");
    for (int32_t number = 0; number < generator->model->agent_count; number++) {
        const Agent *agent = generator->model->agents[number];
        writer_line(&generator->glue, "{.committing = %s, .failing_cleanly = %s,",
                    action_set(generator, agent, true), action_set(generator, agent, false));
        writer_line(&generator->glue, " .has_score = %s, .can_pretrain = %s},",
                    agent->score != NULL ? "true" : "false",
                    codes[number].functions[HOOK_IMAGINE] != NULL ? "true" : "false");
    }
    writer_close(&generator->glue, "};");
}

void generate_hooks(Generator *generator)
{
    const Model *model = generator->model;
    AgentCode *codes = ARENA_ARRAY(generator->arena, AgentCode, (size_t)model->agent_count);
    for (int32_t number = 0; number < model->agent_count; number++)
        codes[number] = generate_agent(generator, model->agents[number]);
    for (Hook hook = 0; hook < HOOK_COUNT; hook++)
        write_dispatch(generator, hook, codes);
    write_traits(generator, codes);
}
