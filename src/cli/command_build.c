/* btqc build: the main job. */
#include <string.h>

#include "cli/describe.h"

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    const char *spec = arguments->operands[0];
    const char *folder = arguments_folder(arguments);
    const EmitKind *kind = arguments->emit_kind != NULL ? arguments->emit_kind : emit_kinds();
    BuildRequest request = {
        .training = arguments_train_request(arguments),
        .trees = arguments_tree_request(arguments, output_path(session, folder, spec, ".bt")),
        .guards = {kind, arguments->emit_options,
                   output_path(session, folder, spec, kind->extension), arguments->force},
    };
    g_auto(Training) training = {0};
    TreeResult result;
    if (!build_all(session, spec, &request, &training, &result, error))
        return false;
    describe_training(&training, report->text, report->json);
    g_string_append_c(report->text, '\n');
    describe_tree_result(session, &result, report);
    const char *files[] = {
        training.qtable_path, training.maxq_path, request.trees.path,
        export_header_path(session, &request.guards),
        strcmp(request.guards.path, request.trees.path) != 0 ? request.guards.path : NULL};
    describe_files(files, G_N_ELEMENTS(files), report);
    return true;
}

const Command command_build = {
    .name = "build",
    .operands = "SPEC",
    .summary = "train, find a tree, compile it and score it",
    .description =
        "Trains on the spec, finds a small tree that plays well, and compiles it. Writes\n"
        "STEM.qtable, STEM.maxq.json, STEM.bt, STEM.h and STEM.o into the folder of -o.\n"
        "A STEM.bt that was edited by hand is kept, unless you give --force.\n",
    .examples = "  btqc build guard.btq -o out\n"
                "  btqc build guard.btq -o out -D raid_chance=0.5 --max-size 5\n"
                "  btqc build ctf.btq -o out --team 1=learn\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, &spec_flags,
                                         &run_flags, &training_flags, &resume_flags,
                                         &synthesis_flags, &emit_flags, NULL},
    .heeds_interruption = true,
    .run = run,
};
