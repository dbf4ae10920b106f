/* The world: its state as a C struct, how an episode starts, and the world's own tick. */
#include "sim/generator.h"

static void write_fields(Generator *generator, Writer *out, const Variable *const *states,
                         size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const Variable *state = states[index];
        if (state->value != NULL && state->kind == VARIABLE_CONSTANT)
            continue;
        writer_c_comment(out, state->doc);
        writer_line(out, "%s;",
                    generate_declarator(generator, state->type,
                                        generator_member_name(generator, state->name)));
    }
}

static void write_agent_fields(Generator *generator, Writer *out, const Agent *agent)
{
    writer_c_comment(out, agent->doc);
    writer_open(out, "struct {");
    write_fields(generator, out, agent->states, agent->state_count);
    if (agent->state_count == 0)
        writer_line(out, "char nothing;");
    writer_close(out, "} %s[%d];", generator_member_name(generator, agent->name),
                 agent->instance_count);
}

/* Written apart and then appended, since a field's type may have to be defined first. */
static void write_structs(Generator *generator)
{
    const Model *model = generator->model;
    Writer out = writer_new("    ");
    writer_open(&out, "typedef struct {");
    write_fields(generator, &out, model->states, model->state_count);
    writer_open(&out, "struct {");
    for (int32_t number = 0; number < model->agent_count; number++)
        write_agent_fields(generator, &out, model->agents[number]);
    writer_close(&out, "} agents;");
    writer_close(&out, "} World;");
    if (generator->has_grids) {
        writer_gap(&out);
        writer_open(&out, "typedef struct {");
        writer_line(&out, "bool are_made;");
        write_fields(generator, &out, model->constants, model->constant_count);
        writer_close(&out, "} GridConstants;");
    }
    g_autofree char *text = writer_finish(&out);
    writer_gap(&generator->types);
    g_string_append(generator->types.text, text);
}

typedef enum { STAGE_DEFAULTS, STAGE_INITIALIZERS, STAGE_START } Stage;

static void set_states(Routine *routine, Stage stage, const Variable *const *states, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const Variable *state = states[index];
        const char *place = generate_state_place(routine, state, routine->agent);
        if (stage == STAGE_DEFAULTS)
            generate_default(routine, place, state->type);
        else if (state->initializer != NULL)
            generate_store(routine, place, generate_expression(routine, state->initializer));
    }
}

static void call_start(Routine *routine, const Block *start)
{
    const char *name = generate_procedure(routine->generator, routine->agent, "start", start);
    if (name == NULL)
        return;
    writer_line(&routine->body, "%s(%s);", name, routine_context(routine, routine->agent, "self"));
    if ((start->effects & EFFECT_ENDS) != 0) {
        writer_open(&routine->body, "if (game->has_ended) {");
        writer_line(&routine->body, "return;");
        writer_close(&routine->body, "}");
    }
}

static void run_agent_stage(Routine *routine, Stage stage, const Agent *agent)
{
    routine->agent = agent;
    Writer *body = &routine->body;
    size_t before = body->text->len;
    if (agent->instance_count > 1)
        writer_open(body, "for (int32_t self = 0; self < %d; self++) {", agent->instance_count);
    size_t opened = body->text->len;
    if (stage == STAGE_START)
        call_start(routine, &agent->start);
    else
        set_states(routine, stage, agent->states, agent->state_count);
    bool is_empty = body->text->len == opened;
    if (agent->instance_count > 1)
        writer_close(body, "}");
    if (is_empty)
        g_string_truncate(body->text, before);
    routine->agent = NULL;
}

/* Every state holds its default before any initializer runs, since one may read another. */
static void write_start(Generator *generator)
{
    const Model *model = generator->model;
    Routine routine = routine_begin(generator, NULL, "return;");
    writer_line(&routine.body, "memset(&game->world, 0, sizeof game->world);");
    for (Stage stage = STAGE_DEFAULTS; stage <= STAGE_START; stage++) {
        if (stage == STAGE_START)
            call_start(&routine, &model->start);
        else
            set_states(&routine, stage, model->states, model->state_count);
        for (int32_t number = 0; number < model->agent_count; number++)
            run_agent_stage(&routine, stage, model->agents[number]);
    }
    writer_gap(&generator->glue);
    routine_finish(&routine, &generator->glue, "BTQ_HELPER void spec_start", "");
}

static void write_world_tick(Generator *generator)
{
    const char *name = generate_procedure(generator, NULL, "tick", &generator->model->tick);
    Routine routine = routine_begin(generator, NULL, "return;");
    if (name != NULL)
        writer_line(&routine.body, "%s(game);", name);
    writer_gap(&generator->glue);
    routine_finish(&routine, &generator->glue, "BTQ_STEP void spec_tick_world", "");
}

static void write_constants(Generator *generator)
{
    const Model *model = generator->model;
    Routine routine = routine_begin(generator, NULL, "return;");
    for (size_t index = 0; index < model->constant_count; index++) {
        if (model->constants[index]->value == NULL) {
            generator->has_grids = true;
            set_states(&routine, STAGE_INITIALIZERS, &model->constants[index], 1);
        }
    }
    writer_gap(&generator->glue);
    routine_finish(&routine, &generator->glue, "BTQ_HELPER void spec_make_constants", "");
}

void generate_world(Generator *generator)
{
    write_constants(generator);
    write_start(generator);
    write_world_tick(generator);
    write_structs(generator);
}
