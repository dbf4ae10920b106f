/* The learner's logic is the runtime's (btq_pupil.h). What is written here is the spec as data, and
 * functions with the agent's own names and types around that logic. */
#include "sim/host_learner.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "emit/c_header.h"
#include "sim/c_data.h"
#include "sim/generate.h"
#include "sim/plan.h"
#include "tree/bytecode.h"
#include "tree/print.h"

/* In each text `@` stands for the agent's name. */
static const struct {
    const char *doc, *prototype, *body;
} FUNCTIONS[] = {
    {"One Q-table, which any number of agents can share. NULL if memory is short. Only\n"
     "this, save and load allocate. A learner must be used by one thread at a time.",
     "@_learner *@_learner_create(uint64_t seed)",
     "return (@_learner *)btq_school_create(&subject, seed);"},
    {NULL, "void @_learner_destroy(@_learner *learner)",
     "btq_school_destroy((BtqSchool *)learner);"},
    {"Call it on each of the agent's turns. It learns from the last decision, and gives\n"
     "an available action, which is sometimes one to explore; or NO_ACTION if none is.",
     "@_action @_learner_choose(@_learner *learner, @_pupil *pupil, const @_inputs *in)",
     "BtqPupil own = unpacked(pupil);\n"
     "int32_t action = btq_school_choose((BtqSchool *)learner, &own, view_of(in));\n"
     "memcpy(pupil, &own, sizeof own);\nreturn (@_action)action;"},
    {"Adds to what the latest decision has earned. A reward that is not finite is\nrefused, with "
     "false.",
     "bool @_learner_reward(@_pupil *pupil, float reward)",
     "BtqPupil own = unpacked(pupil);\nbool is_taken = btq_pupil_reward(&own, reward);\n"
     "memcpy(pupil, &own, sizeof own);\nreturn is_taken;"},
    {"Ticks on which the agent makes no decision, as while an action commits. They\ndiscount what "
     "comes after.",
     "void @_learner_wait(const @_learner *learner, @_pupil *pupil, uint32_t ticks)",
     "BtqPupil own = unpacked(pupil);\nbtq_school_wait((const BtqSchool *)learner, &own, ticks);\n"
     "memcpy(pupil, &own, sizeof own);"},
    {"The agent's episode is really over: it died, or won. The pupil is ready for another.",
     "void @_learner_end(@_learner *learner, @_pupil *pupil)",
     "BtqPupil own = unpacked(pupil);\nbtq_school_finish((BtqSchool *)learner, &own, NULL);\n"
     "memcpy(pupil, &own, sizeof own);"},
    {"Likewise for one that is only cut short, as by a time limit; `in` is what it sees now.",
     "void @_learner_cut(@_learner *learner, @_pupil *pupil, const @_inputs *in)",
     "BtqPupil own = unpacked(pupil);\nBtqView last = view_of(in);\n"
     "btq_school_finish((BtqSchool *)learner, &own, &last);\nmemcpy(pupil, &own, sizeof own);"},
    {"The best action so far, with no exploring and no learning.",
     "@_action @_learner_best(const @_learner *learner, const @_inputs *in)",
     "return (@_action)btq_school_best((const BtqSchool *)learner, view_of(in));"},
    {"The decisions learned from.", "uint64_t @_learner_steps(const @_learner *learner)",
     "return ((const BtqSchool *)learner)->learner.lesson.done.steps;"},
    {"A .qtable, as `btqc synthesize` takes. Each gives NULL, or else words that finish\n"
     "\"the file ...\"; a failure changes nothing.",
     "const char *@_learner_save(const @_learner *learner, const char *path)",
     "return btq_school_save((const BtqSchool *)learner, path);"},
    {NULL, "const char *@_learner_load(@_learner *learner, const char *path)",
     "return btq_school_load((BtqSchool *)learner, path);"}};

static void write_named(Writer *out, const Interface *interface, const char *text,
                        const char *ending)
{
    g_auto(GStrv) pieces = g_strsplit(text, "@", -1);
    g_autofree char *named = g_strjoinv(interface->name, pieces);
    g_auto(GStrv) lines = g_strsplit(named, "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        writer_line(out, "%s%s", *line, line[1] == NULL ? ending : "");
}

static char *header_text(Arena *arena, const Interface *interface)
{
    Writer out = writer_new("    ");
    write_named(
        &out, interface,
        "/* The Q-learner of `@`, for a game to call. Written by btqc. */\n"
        "#ifndef BTQ_LEARNER_@_H\n#define BTQ_LEARNER_@_H\n\n"
        "#include <stdbool.h>\n#include <stdint.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif",
        "");
    c_write_types(&out, arena, interface);
    write_named(&out, interface,
                "\ntypedef struct @_learner @_learner;\n\n"
                "/* One for each agent in the game: all zero to start. */\n"
                "typedef struct @_pupil {\n    uint64_t words[8];\n} @_pupil;",
                "");
    for (size_t number = 0; number < G_N_ELEMENTS(FUNCTIONS); number++) {
        if (FUNCTIONS[number].doc != NULL)
            writer_gap(&out);
        writer_c_comment(&out, FUNCTIONS[number].doc);
        write_named(&out, interface, FUNCTIONS[number].prototype, ";");
    }
    writer_line(&out, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif");
    return writer_finish(&out);
}

static void write_senses(Writer *out, const Interface *interface)
{
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        if (observation->edges == NULL)
            continue;
        writer_gap(out);
        writer_open(out, "static const double edges_%d[] = {", number);
        for (int64_t edge = 0; edge + 1 < observation->bucket_count; edge++)
            writer_line(out, "%s,",
                        observation->edges[edge] > FLT_MAX
                            ? "INFINITY"
                            : number_double(observation->edges[edge]).text);
        /* Nothing is at or above it, and the list is never empty. */
        writer_line(out, "NAN,");
        writer_close(out, "};");
    }
    writer_gap(out);
    writer_open(out, "static const BtqSense senses[BTQ_MOST_OBSERVATIONS] = {");
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        g_autofree char *edges =
            observation->edges != NULL ? g_strdup_printf("edges_%d", number) : g_strdup("NULL");
        writer_line(out, "{%s, %d, %d, %s, %" PRId64 ", %u}, /* %s */",
                    observation->type == TYPE_FLOAT ? "true" : "false", observation->low,
                    observation->high, edges,
                    observation->edges != NULL ? observation->bucket_count : 0, observation->stride,
                    observation->name);
    }
    if (interface->observation_count == 0)
        writer_line(out, "{false, 0, 0, NULL, 0, 0},");
    writer_close(out, "};");
}

static void write_subject(Writer *out, const Interface *interface, const BtqLesson *lesson)
{
    g_autofree char *source = tree_file_print(
        &(TreeFile){.behaviors = &(Behavior){.interface = interface}, .behavior_count = 1});
    c_data_text(out, "static const char interface_source[]", source);
    writer_gap(out);
    writer_open(out, "static const BtqSubject subject = {");
    writer_line(out, ".kind = {.name = \"%s\", .interface_hash = UINT64_C(%" PRIu64 "),",
                interface->name, interface_hash(interface));
    writer_line(out, "         .state_count = %.0f, .action_count = %d},", interface->state_count,
                interface->action_count);
    writer_line(out, ".interface_source = interface_source,");
    writer_line(out, ".senses = senses,");
    writer_line(out, ".sense_count = %d,", interface->observation_count);
    writer_line(out, ".offer = &offer,");
    writer_open(out, ".lesson = {");
    const struct {
        const char *name;
        float value;
    } rates[] = {{"alpha_floor", lesson->alpha_floor},     {"alpha_span", lesson->alpha_span},
                 {"alpha_delay", lesson->alpha_delay},     {"gamma", lesson->gamma},
                 {"first_epsilon", lesson->first_epsilon}, {"last_epsilon", lesson->last_epsilon}};
    static const char *const explorations[] = {[BTQ_EXPLORES_VARIOUSLY] = "VARIOUSLY",
                                               [BTQ_EXPLORES_BY_EPSILON] = "BY_EPSILON",
                                               [BTQ_EXPLORES_BY_UCB] = "BY_UCB"};
    for (size_t number = 0; number < G_N_ELEMENTS(rates); number++)
        writer_line(out, ".%s = %sF,", rates[number].name, number_float(rates[number].value).text);
    writer_line(out, ".exploration = BTQ_EXPLORES_%s,", explorations[lesson->exploration]);
    writer_line(out, ".decay = {UINT64_C(%" PRIu64 "), UINT64_C(%" PRIu64 "), 0},",
                lesson->decay.steps, lesson->decay.episodes);
    writer_close(out, "},");
    writer_close(out, "};");
}

static void write_functions(Writer *out, Arena *arena, const Interface *interface)
{
    write_named(out, interface,
                "\ntypedef char a_pupil_fits[sizeof(BtqPupil) <= sizeof(@_pupil) ? 1 : -1];\n\n"
                "static BtqPupil unpacked(const @_pupil *pupil)\n{\n    BtqPupil own;\n"
                "    memcpy(&own, pupil, sizeof own);\n    return own;\n}\n\n"
                "static BtqView view_of(const @_inputs *in)\n{\n    BtqView view = {{{0}}, 0};",
                "");
    for (int32_t number = 0; number < interface->observation_count; number++)
        writer_line(out, "    view.inputs[%d].%s = in->%s;", number,
                    interface->observations[number].type == TYPE_FLOAT ? "real" : "integer",
                    c_field(arena, &interface->observations[number]));
    writer_line(out, "%s    return view;\n}",
                interface->observation_count == 0 ? "    (void)in;\n" : "");
    for (size_t number = 0; number < G_N_ELEMENTS(FUNCTIONS); number++) {
        writer_gap(out);
        write_named(out, interface, FUNCTIONS[number].prototype, "");
        writer_open(out, "{");
        write_named(out, interface, FUNCTIONS[number].body, "");
        writer_close(out, "}");
    }
}

static char *source_text(Arena *arena, const Interface *interface, const BtqLesson *lesson,
                         GError **error)
{
    const Node **actions = ARENA_ARRAY(arena, const Node *, interface->action_count);
    for (int32_t action = 0; action < interface->action_count; action++)
        actions[action] = node_action(arena, action);
    const BtqProgram *offer = bytecode_from_tree(
        arena, interface,
        node_composite(arena, NODE_SELECTOR, actions, (size_t)interface->action_count), error);
    if (offer == NULL)
        return NULL;
    Writer out = writer_new("    ");
    write_named(&out, interface,
                "/* The Q-learner of `@`. Written by btqc. */\n#include \"@_learner.h\"\n", "");
    writer_line(&out, "#define BTQ_MOST_ACTIONS %d", interface->action_count);
    writer_line(&out, "#define BTQ_MOST_OBSERVATIONS %d", MAX(interface->observation_count, 1));
    writer_line(&out, "#define BTQ_PROGRAM_WORDS %u",
                MAX(offer->memory_words, offer->scratch_words) + 1);
    writer_line(&out, "#include \"btq_pupil.h\"");
    write_senses(&out, interface);
    writer_gap(&out);
    c_data_program(&out, "offer", offer);
    write_subject(&out, interface, lesson);
    write_functions(&out, arena, interface);
    return writer_finish(&out);
}

/* Writes a file of the runtime, those that it includes, and the sources of those that are headers.
 */
static bool write_runtime(const char *folder, const char *name, GHashTable *written, GError **error)
{
    const EmbeddedFile *file = embedded_runtime;
    while (file->name != NULL && strcmp(file->name, name) != 0)
        file++;
    if (file->name == NULL || !g_hash_table_add(written, (void *)file->name))
        return true;
    g_autofree char *source = g_strdup_printf("%.*sc", (int)strlen(name) - 1, name);
    bool is_written = c_data_write_file(folder, name, file->text, error) &&
                      write_runtime(folder, source, written, error);
    static const char mark[] = "#include \"";
    for (const char *next = file->text; is_written && (next = strstr(next, mark)) != NULL;) {
        next += strlen(mark);
        g_autofree char *included = g_strndup(next, strcspn(next, "\""));
        is_written = write_runtime(folder, included, written, error);
    }
    return is_written;
}

static bool write_learner(Arena *arena, const Interface *interface, const BtqLesson *lesson,
                          const char *folder, GError **error)
{
    ModuleAgent agent = {.interface = interface};
    if (!c_check_names(arena, &(Module){.agents = &agent, .agent_count = 1}, error))
        return false;
    g_autofree char *header = header_text(arena, interface);
    g_autofree char *source = source_text(arena, interface, lesson, error);
    return source != NULL &&
           c_data_write_file(folder, arena_printf(arena, "%s_learner.h", interface->name), header,
                             error) &&
           c_data_write_file(folder, arena_printf(arena, "%s_learner.c", interface->name), source,
                             error);
}

bool host_learners_write(const Spec *spec, const TrainingPlan *plan, const char *folder,
                         GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    BtqTrainingPlan runtime_plan;
    if (!plan_for_runtime(arena, spec, plan, &runtime_plan, error))
        return false;
    BtqLesson lesson = btq_first_lesson(&runtime_plan);
    const Agent *latest = NULL;
    for (int32_t seat = 0; seat < spec->model->seat_count; seat++) {
        const Agent *agent = spec->model->seats[seat].agent;
        if (agent == latest || plan->players[seat].kind != BTQ_LEARNS)
            continue;
        latest = agent;
        if (!write_learner(arena, spec->trees->behaviors[agent->number].interface, &lesson, folder,
                           error))
            return false;
    }
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    return write_runtime(folder, "btq_pupil.h", written, error);
}
