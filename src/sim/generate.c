/* Puts the generated file together: what the runtime must know at compile time, the spec's tables,
 * and the sections that the other generate_*.c files wrote. */
#include "sim/generate.h"

#include <inttypes.h>

#include "btq_thread.h"
#include "sim/generator.h"

/* For the runtime and the C library. Inlining can repeat a local, hence the margin on those. */
#define BASE_STACK_BYTES ((size_t)8 << 20)
enum { LOCALS_MARGIN = 4 };

enum { LARGE_CODE_BYTES = 60000 };

/* The generator recurses along the longest chain of operators and calls. */
#define GENERATOR_STACK_BYTES ((size_t)1 << 30)

static int32_t team_slots(const Model *model, int32_t *slots)
{
    int32_t count = 0;
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        int32_t earlier = 0;
        while (model->seats[earlier].team != model->seats[seat].team)
            earlier++;
        slots[seat] = earlier < seat ? slots[earlier] : count++;
    }
    return count;
}

typedef struct {
    int32_t most_actions, most_observations;
    bool has_commits, has_requires, has_active, has_done, has_goal;
} Features;

static Features features_of(const Model *model)
{
    Features features = {.most_actions = 1, .most_observations = 1};
    for (int32_t number = 0; number < model->agent_count; number++) {
        const Agent *agent = model->agents[number];
        features.most_actions = MAX(features.most_actions, agent->action_count);
        features.most_observations = MAX(features.most_observations, agent->observation_count);
        features.has_active |= agent->active != NULL;
        features.has_goal |= agent->goal != NULL;
        features.has_done |= agent->done != NULL;
        for (int32_t action = 0; action < agent->action_count; action++) {
            features.has_commits |= agent->actions[action].commits;
            features.has_requires |= agent->actions[action].requirement != NULL;
        }
    }
    return features;
}

static void write_settings(Generator *generator, Writer *out, int32_t team_count)
{
    static const char *const objectives[] = {"BTQ_BY_RETURN", "BTQ_BY_SCORE", "BTQ_BY_WINS"};
    const Model *model = generator->model;
    Features features = features_of(model);
    BtqObjective objective = spec_objective(generator->spec);
    const struct {
        const char *name;
        int32_t value;
    } settings[] = {
        {"KIND_COUNT", model->agent_count},
        {"SEAT_COUNT", model->seat_count},
        {"TEAM_COUNT", team_count},
        {"MOST_ACTIONS", features.most_actions},
        {"MOST_OBSERVATIONS", features.most_observations},
        {"TICK_LIMIT", model->ticks},
        {"IS_SHUFFLED", model->is_shuffled},
        {"HAS_COMMITS", features.has_commits},
        {"HAS_REQUIRES", features.has_requires},
        {"HAS_ACTIVE", features.has_active},
        {"HAS_DONE", features.has_done},
        {"HAS_GOAL", features.has_goal},
        {"HAS_LOOPS", generator->has_loops},
        {"HAS_LANES", generator->has_lanes},
        {"HAS_SPEC_TESTS", generator->spec->trees->spec_test_count > 0},
        {"CAN_FAIL", generator->can_fail},
        {"HAS_GRIDS", generator->has_grids},
        {"READS_CLOCK", generator->reads_clock},
        {"LEARNS_FROM_SCORE", objective != BTQ_BY_RETURN && !generator->has_rewards},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(settings); index++)
        writer_line(out, "#define BTQ_%s %d", settings[index].name, settings[index].value);
    writer_line(out, "#define BTQ_OBJECTIVE %s", objectives[objective]);
    writer_line(out, "#define BTQ_LARGEST_REWARD %s",
                generate_float(generator, generator->largest_reward));
    writer_line(out, "#define BTQ_STACK_BYTES %zuU",
                BASE_STACK_BYTES + LOCALS_MARGIN * generator->stack_bytes);
}

static void write_cast(Generator *generator, Writer *out, const int32_t *slots)
{
    const Model *model = generator->model;
    writer_gap(out);
    writer_line(out, "/* Name, interface hash, states, actions. */");
    writer_open(out, "static const BtqKind spec_kinds[] = {");
    for (int32_t number = 0; number < model->agent_count; number++) {
        const Interface *interface = generator->spec->trees->behaviors[number].interface;
        writer_line(out, "{%s, UINT64_C(0x%016" PRIX64 "), %u, %d},",
                    generator_quote(generator, interface->name), interface_hash(interface),
                    interface->has_states ? (uint32_t)interface->state_count : 0,
                    interface->action_count);
    }
    writer_close(out, "};");
    writer_gap(out);
    writer_line(out, "/* Kind, index, team, and the team's place among the teams. */");
    writer_open(out, "static const BtqSeat spec_seats[] = {");
    for (int32_t seat = 0; seat < model->seat_count; seat++)
        writer_line(out, "{%d, %d, %s, %d},", model->seats[seat].agent->number,
                    model->seats[seat].index, generate_integer(generator, model->seats[seat].team),
                    slots[seat]);
    writer_close(out, "};");
}

static void write_places(const Generator *generator, Writer *out)
{
    writer_gap(out);
    writer_line(out, "/* What the last argument of each check points to: line, offset, length. */");
    writer_open(out, "static const BtqPlace spec_places[] = {");
    for (guint index = 0; index < generator->places->len; index++) {
        Span span = g_array_index(generator->places, Span, index);
        writer_line(out, "{%u, %u, %u},", source_line(generator->model->source, span.offset),
                    span.offset, span.length);
    }
    writer_close(out, "};");
}

static void append_section(Writer *out, Writer *section)
{
    g_autofree char *text = writer_finish(section);
    writer_gap(out);
    g_string_append(out->text, text);
    writer_gap(out);
}

static void return_to_own_lines(Generator *generator, Writer *out, const char *file_name)
{
    size_t next_line = 2;
    for (size_t index = 0; index < out->text->len; index++)
        next_line += out->text->str[index] == '\n';
    writer_line(out, "#line %zu %s", next_line, generator_quote(generator, file_name));
}

static char *assemble(Generator *generator, const char *spec_name, const char *file_name)
{
    int32_t *slots = ARENA_ARRAY(generator->arena, int32_t, (size_t)generator->model->seat_count);
    Writer out = writer_new("    ");
    writer_c_comment(&out, arena_printf(generator->arena,
                                        "The simulator of %s, written by btqc. Change the spec, "
                                        "not this file.",
                                        spec_name));
    if (generator->is_large || generator->code.text->len > LARGE_CODE_BYTES)
        writer_line(&out, "#define BTQ_IS_LARGE");
    writer_line(&out, "#include \"btq_prelude.h\"");
    writer_gap(&out);
    write_settings(generator, &out, team_slots(generator->model, slots));
    write_cast(generator, &out, slots);
    append_section(&out, &generator->types);
    writer_line(&out, "#include \"btq_game.h\"");
    append_section(&out, &generator->data);
    append_section(&out, &generator->code);
    return_to_own_lines(generator, &out, file_name);
    append_section(&out, &generator->glue);
    append_section(&out, &generator->lanes);
    write_places(generator, &out);
    writer_gap(&out);
    writer_line(&out, "#include \"btq_simulator.h\"");
    return writer_finish(&out);
}

typedef struct {
    const Spec *spec;
    const char *file_name;
    char *text;
} Job;

static void generate(void *user)
{
    Job *job = user;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) arrays = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) lane_tables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) place_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) callees = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autofree char *spec_name = g_filename_display_basename(job->spec->model->source->path);
    Generator generator = {
        .arena = arena,
        .spec = job->spec,
        .model = job->spec->model,
        .types = writer_new("    "),
        .data = writer_new("    "),
        .code = writer_new("    "),
        .glue = writer_new("    "),
        .lanes = writer_new("    "),
        .lane_tables = lane_tables,
        .place_numbers = place_numbers,
        .taken = taken,
        .names = names,
        .arrays = arrays,
        .callees = callees,
        .variables = variables,
        .places = places,
    };
    generator.quoted_path = generator_quote(&generator, spec_name);
    /* Place 0 is for errors that have none. */
    generator_place(&generator, (Span){0, 0});
    generate_hooks(&generator);
    generate_plan(&generator);
    generate_world(&generator);
    generate_lanes(&generator);
    job->text = assemble(&generator, spec_name, job->file_name);
}

char *generate_simulator(const Spec *spec, const char *file_name, GError **error)
{
    Job job = {spec, file_name, NULL};
    size_t stack_bytes = BASE_STACK_BYTES + (size_t)spec->model->source->length * 2048;
    if (!btq_thread_run(MIN(stack_bytes, GENERATOR_STACK_BYTES), generate, &job))
        error_set(error, ERROR_INPUT, "there is not enough memory to generate the simulator");
    return job.text;
}
