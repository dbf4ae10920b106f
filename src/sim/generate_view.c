/* What an agent sees on its turn, and what follows from that alone. */
#include "sim/generator.h"

static const Interface *interface_of(const Generator *generator, const Agent *agent)
{
    return generator->spec->trees->behaviors[agent->number].interface;
}

static Routine begin_with_view(Generator *generator, const Agent *agent)
{
    Routine routine = routine_begin(generator, agent, "");
    routine.view = VIEW_ALWAYS;
    return routine;
}

static void add_to_state(Routine *routine, const ModelObservation *observation)
{
    Generator *generator = routine->generator;
    const Observation *cut = generator_observation(generator, observation);
    if (cut->bucket_count == 1)
        return;
    Code input = code_of(observation->type, generate_view_input(generator, observation));
    Code bucket = generate_bucket(routine, observation, input);
    writer_line(&routine->body, "view->state += %uU * (uint32_t)%s;", cut->stride,
                code_operand(routine, bucket));
}

const char *generate_observe(Generator *generator, const Agent *agent)
{
    Routine routine = routine_begin(generator, agent, "");
    for (int32_t index = 0; index < agent->observation_count; index++) {
        const ModelObservation *observation = agent->observations[index];
        writer_line(&routine.body, "%s = %s(%s);", generate_view_input(generator, observation),
                    generate_observation(generator, observation)->name,
                    routine_context(&routine, agent, "self"));
    }
    if (agent->observation_count == 0)
        writer_line(&routine.body, "view->inputs[0].integer = 0;");
    writer_line(&routine.body, "view->state = 0;");
    for (int32_t index = 0; index < agent->observation_count; index++) {
        if (interface_of(generator, agent)->has_states)
            add_to_state(&routine, agent->observations[index]);
    }
    return hook_finish(&routine, HOOK_OBSERVE);
}

const char *generate_imagine(Generator *generator, const Agent *agent)
{
    if (!interface_of(generator, agent)->has_states)
        return NULL;
    Routine routine = routine_begin(generator, agent, "");
    for (int32_t index = 0; index < agent->observation_count; index++) {
        const ModelObservation *observation = agent->observations[index];
        const Observation *cut = generator_observation(generator, observation);
        const char *bucket = arena_printf(generator->arena, "view->state / %u %% %u", cut->stride,
                                          (uint32_t)cut->bucket_count);
        writer_line(&routine.body, "%s = %s;", generate_view_input(generator, observation),
                    generate_bucket_sample(generator, observation, bucket));
    }
    return hook_finish(&routine, HOOK_IMAGINE);
}

static void describe_input(Generator *generator, const ModelObservation *observation,
                           GString *format, GString *arguments)
{
    const char *input = generate_view_input(generator, observation);
    const Type *type = observation->type;
    const char *conversion = type->kind == TYPE_INT ? "%d" : "%s";
    g_string_append_printf(format, "%s = %s", observation->name,
                           type->kind == TYPE_FLOAT ? "%g" : conversion);
    if (type->kind == TYPE_BOOL) {
        g_string_append_printf(arguments, ", %s ? \"true\" : \"false\"", input);
    } else if (type->kind == TYPE_ENUM) {
        g_string_append(arguments, ", (const char *[]){");
        for (int32_t member = 0; member < type->enumeration->member_count; member++)
            g_string_append_printf(arguments, "%s%s", member > 0 ? ", " : "",
                                   generator_quote(generator, type->enumeration->members[member]));
        g_string_append_printf(arguments, "}[%s]", input);
    } else {
        g_string_append_printf(arguments, ", %s%s", type->kind == TYPE_FLOAT ? "(double)" : "",
                               input);
    }
}

static void refuse_never(Routine *routine, size_t never)
{
    Generator *generator = routine->generator;
    const Agent *agent = routine->agent;
    uint64_t read = condition_observations(interface_of(generator, agent)->nevers[never]);
    g_autoptr(GString) format = g_string_new("this should never hold, but it does");
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (int32_t index = 0; index < agent->observation_count; index++) {
        if ((read >> index & 1) == 0)
            continue;
        g_string_append(format, arguments->len == 0 ? ": " : ", ");
        describe_input(generator, agent->observations[index], format, arguments);
    }
    writer_line(&routine->body, "btq_fail(game, %u, %s%s);",
                generator_place(generator, agent->nevers[never]->span),
                generator_quote(generator, format->str), arguments->str);
}

static const char *test_nevers(Generator *generator, const Agent *agent, Hook hook)
{
    if (agent->never_count == 0)
        return NULL;
    Routine routine = begin_with_view(generator, agent);
    for (size_t never = 0; never < agent->never_count; never++) {
        writer_open(&routine.body, "if (%s) {",
                    generate_expression(&routine, agent->nevers[never]).text);
        if (hook == HOOK_CHECK_NEVERS)
            refuse_never(&routine, never);
        else
            writer_line(&routine.body, "return false;");
        writer_close(&routine.body, "}");
    }
    if (hook == HOOK_IS_POSSIBLE)
        writer_line(&routine.body, "return true;");
    return hook_finish(&routine, hook);
}

const char *generate_check_nevers(Generator *generator, const Agent *agent)
{
    return test_nevers(generator, agent, HOOK_CHECK_NEVERS);
}

const char *generate_is_possible(Generator *generator, const Agent *agent)
{
    return test_nevers(generator, agent, HOOK_IS_POSSIBLE);
}

const char *generate_available(Generator *generator, const Agent *agent)
{
    Routine routine = begin_with_view(generator, agent);
    writer_line(&routine.body, "BtqActions available = {{0}};");
    for (int32_t index = 0; index < agent->action_count; index++) {
        const ModelAction *action = &agent->actions[index];
        const Expression *requirement = action->requirement;
        writer_line(&routine.body, "btq_actions_put(&available, %d /* %s */, %s);", index,
                    action->name,
                    requirement == NULL ? "true" : generate_expression(&routine, requirement).text);
    }
    writer_line(&routine.body, "return available;");
    return hook_finish(&routine, HOOK_AVAILABLE);
}
