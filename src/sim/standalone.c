/* Training as a program of its own: the simulator, the plan as C data, and a copy of the runtime.
 */
#include <inttypes.h>

#include "base/files.h"
#include "sim/c_data.h"
#include "sim/generate.h"
#include "sim/plan.h"

/* Fixed names, which replace those of another spec and no file of the user's. */
#define SIMULATOR_FILE "btq_spec.c"
#define PLAN_FILE "btq_spec_plan.c"

static void write_opponent(Writer *out, const Spec *spec, const BtqPlayer *player, int32_t seat)
{
    writer_gap(out);
    g_autofree char *name =
        g_strdup_printf("%s_%d", player->kind == BTQ_PLAYS_TABLE ? "choices" : "tree", seat);
    const Interface *interface =
        spec->trees->behaviors[spec->model->seats[seat].agent->number].interface;
    if (player->kind == BTQ_PLAYS_TABLE)
        c_data_choices(out, name, player->choices, (size_t)interface->state_count);
    else if (player->kind == BTQ_PLAYS_TREE)
        c_data_program(out, name, player->program);
}

/* Seats that play alike share the data of the first of them. */
static int32_t first_alike(const BtqPlayer *players, int32_t seat)
{
    int32_t first = 0;
    while (players[first].kind != players[seat].kind ||
           players[first].program != players[seat].program ||
           players[first].choices != players[seat].choices)
        first++;
    return first;
}

static void write_players(Writer *out, const Spec *spec, const BtqPlayer *players)
{
    for (int32_t seat = 0; seat < spec->model->seat_count; seat++) {
        if (first_alike(players, seat) == seat)
            write_opponent(out, spec, &players[seat], seat);
    }
    writer_gap(out);
    writer_open(out, "static const BtqPlayer players[] = {");
    for (int32_t seat = 0; seat < spec->model->seat_count; seat++) {
        int32_t first = first_alike(players, seat);
        if (players[seat].kind == BTQ_PLAYS_TABLE)
            writer_line(out, "{.kind = BTQ_PLAYS_TABLE, .choices = choices_%d},", first);
        else if (players[seat].kind == BTQ_PLAYS_TREE)
            writer_line(out, "{.kind = BTQ_PLAYS_TREE, .program = &tree_%d},", first);
        else
            writer_line(out, "{.kind = %s},",
                        players[seat].kind == BTQ_LEARNS ? "BTQ_LEARNS" : "BTQ_PLAYS_RANDOM");
    }
    writer_close(out, "};");
}

static void write_count(Writer *out, const char *name, uint64_t count)
{
    if (count == BTQ_NO_LIMIT)
        writer_line(out, ".%s = BTQ_NO_LIMIT,", name);
    else
        writer_line(out, ".%s = UINT64_C(%" PRIu64 "),", name, count);
}

static void write_rate(Writer *out, const char *name, float rate)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (rate == BTQ_NOT_GIVEN)
        writer_line(out, ".%s = BTQ_NOT_GIVEN,", name);
    else
        writer_line(out, ".%s = %sF,", name, g_ascii_formatd(digits, sizeof digits, "%.9e", rate));
}

static void write_flag(Writer *out, const char *name, bool is_set)
{
    writer_line(out, ".%s = %s,", name, is_set ? "true" : "false");
}

static char *plan_source(const Spec *spec, const BtqTrainingPlan *plan)
{
    g_autofree char *spec_name = g_path_get_basename(spec->model->source->path);
    g_autofree char *stem = file_stem(spec_name);
    g_autofree char *table_name = g_strconcat(stem, ".qtable", NULL);
    Writer out = writer_new("    ");
    writer_c_comment(&out, "Who learns, against whom, and with what settings. Written by btqc.");
    writer_line(&out, "#include \"btq_trainer.h\"");
    c_data_text(&out, "const char btq_spec_name[]", spec_name);
    c_data_text(&out, "const char btq_table_name[]", table_name);
    c_data_text(&out, "static const char interface_source[]", plan->interface_source);
    write_players(&out, spec, plan->players);
    writer_gap(&out);
    writer_open(&out, "const BtqTrainingPlan btq_plan = {");
    writer_line(&out, ".players = players,");
    writer_line(&out, ".interface_source = interface_source,");
    write_count(&out, "seed", plan->seed);
    write_count(&out, "steps", plan->steps);
    write_count(&out, "episodes", plan->episodes);
    write_rate(&out, "alpha", plan->alpha);
    write_rate(&out, "gamma", plan->gamma);
    write_rate(&out, "first_epsilon", plan->first_epsilon);
    write_rate(&out, "last_epsilon", plan->last_epsilon);
    write_flag(&out, "uses_ucb", plan->uses_ucb);
    write_flag(&out, "has_separate_tables", plan->has_separate_tables);
    write_count(&out, "pretrain", plan->pretrain);
    write_flag(&out, "transfers_only_wins", plan->transfers_only_wins);
    write_rate(&out, "transfer_chance", plan->transfer_chance);
    writer_close(&out, "};");
    return writer_finish(&out);
}

bool training_write_program(const Spec *spec, const TrainingPlan *plan, const char *folder,
                            GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    BtqTrainingPlan runtime_plan;
    if (!spec_check_playable(spec, error) ||
        !plan_for_runtime(arena, spec, plan, &runtime_plan, error))
        return false;
    g_autofree char *simulator = generate_simulator(spec, SIMULATOR_FILE, error);
    g_autofree char *settings = plan_source(spec, &runtime_plan);
    if (simulator == NULL || !c_data_write_file(folder, SIMULATOR_FILE, simulator, error) ||
        !c_data_write_file(folder, PLAN_FILE, settings, error))
        return false;
    for (const EmbeddedFile *file = embedded_runtime; file->name != NULL; file++) {
        if (!c_data_write_file(folder, file->name, file->text, error))
            return false;
    }
    return true;
}
