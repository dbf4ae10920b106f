/* btqc train: from a spec to its tables. */
#include "cli/describe.h"

/* Rewards can mislead only where something else is the objective. */
static bool look_at_rewards(const Session *session, Game *game, const Training *training,
                            Report *report, GError **error)
{
    if (spec_objective(&game->spec) == BTQ_BY_RETURN || game->simulator == NULL)
        return true;
    Comparison comparison;
    if (!compare_policies(session, game, training->tables.maxq, NULL, &comparison, error))
        return false;
    describe_rewards(session, &comparison, report->json);
    return true;
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    TrainRequest request = arguments_train_request(arguments);
    g_auto(Game) game = {0};
    g_auto(Training) training = {0};
    if (!game_open(session, arguments->operands[0], &game, error) ||
        !train_game(session, &game, &request, &training, error))
        return false;
    describe_training(&training, report->text, report->json);
    const char *files[] = {training.qtable_path, training.maxq_path};
    describe_files(files, G_N_ELEMENTS(files), report);
    return look_at_rewards(session, &game, &training, report, error);
}

const Command command_train = {
    .name = "train",
    .operands = "SPEC",
    .summary = "learn a Q-table",
    .description =
        "Trains on the spec, and writes STEM.qtable and STEM.maxq.json into the folder\n"
        "of -o. With no length given, it stops when it no longer improves and keeps its\n"
        "best table. Ctrl-C saves, and --resume goes on. With --log, it learns from\n"
        "recorded play alone.\n",
    .examples = "  btqc train guard.btq -o out\n"
                "  btqc train guard.btq -o out --steps 1000000 --epsilon 1.0..0.05\n"
                "  btqc train ctf.btq -o out --profile thesis\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &spec_flags, &run_flags,
                                         &scoring_flags, &training_flags, &resume_flags, &log_flags,
                                         NULL},
    .heeds_interruption = true,
    .run = run,
};
