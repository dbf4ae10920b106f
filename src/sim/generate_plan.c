/* What btq_stepper.h asks of a spec with a goal: each action's cost apart from its rewards, and
 * each part of the goal by itself. */
#include "sim/generator.h"
#include "sim/stepping.h"

static const char *ask(Routine *routine, const Agent *agent, const char *name,
                       const Expression *expression)
{
    return arena_printf(routine->generator->arena, "%s(%s)",
                        generate_question(routine->generator, agent, name, expression),
                        routine_context(routine, agent, "0"));
}

static void finish_switch(Routine *routine, const char *head, const char *parameters)
{
    writer_line(&routine->body, "default: return 0;");
    writer_line(&routine->body, "}");
    writer_gap(&routine->generator->glue);
    routine_finish(routine, &routine->generator->glue, head, parameters);
}

static void write_costs(Generator *generator, const Agent *agent)
{
    Routine routine = routine_begin(generator, NULL, "");
    writer_line(&routine.body, "switch (action) {");
    for (int32_t action = 0; action < agent->action_count; action++) {
        const Expression *cost = agent->actions[action].cost;
        if (cost != NULL)
            writer_line(&routine.body, "case %d: *place = %u; return %s;", action,
                        generator_place(generator, cost->span), ask(&routine, agent, "cost", cost));
    }
    finish_switch(&routine, "BTQ_HELPER float spec_cost", "int32_t action, uint32_t *place");
}

static void write_goal_parts(Generator *generator, const Agent *agent, const GoalParts *goal)
{
    Routine routine = routine_begin(generator, NULL, "");
    writer_line(&routine.body, "switch (part) {");
    for (int32_t part = 0; part < goal->count; part++)
        writer_line(&routine.body, "case %d: return %s;", part,
                    ask(&routine, agent, "goal_part", goal->parts[part]));
    finish_switch(&routine, "BTQ_HELPER bool spec_goal_part", "int32_t part");
}

void generate_plan(Generator *generator)
{
    const Seat *seat = model_goal_seat(generator->model);
    if (seat == NULL)
        return;
    GoalParts goal = goal_parts(seat->agent->goal);
    write_costs(generator, seat->agent);
    write_goal_parts(generator, seat->agent, &goal);
    writer_gap(&generator->glue);
    writer_line(&generator->glue, "#define BTQ_GOAL_SEAT %d", seat->agent->first_seat);
    writer_line(&generator->glue, "#define BTQ_GOAL_PART_COUNT %d", goal.count);
}
