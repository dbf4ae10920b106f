/* btqc build: the main job. */
#include <string.h>

#include "cli/describe.h"
#include "cli/flag_readers.h"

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
    if (arguments->skips_report)
        request.trees.report_path = NULL;
    else if (arguments->report == NULL)
        request.trees.report_path = output_path(session, folder, spec, ".html");
    request.training.draws_curve = request.trees.report_path != NULL;
    g_auto(Training) training = {0};
    TreeResult result;
    if (!build_all(session, spec, &request, &training, &result, error))
        return false;
    describe_training(&training, report->text, report->json);
    g_string_append_c(report->text, '\n');
    describe_tree_result(session, &result, report);
    const char *files[] = {
        training.qtable_path,
        training.maxq_path,
        request.trees.path,
        export_header_path(session, &request.guards),
        export_module_path(session, &request.guards),
        strcmp(request.guards.path, request.trees.path) != 0 ? request.guards.path : NULL,
        request.trees.report_path};
    describe_files(files, G_N_ELEMENTS(files), report);
    return true;
}

static const Flag own_flags[] = {
    {"no-report", 0, NULL, "write no STEM.html", flag_read_switch,
     offsetof(Arguments, skips_report)},
    {0},
};
static const FlagGroup build_flags = {NULL, own_flags};

const Command command_build = {
    .name = "build",
    .operands = "SPEC",
    .summary = "train, find a tree, compile it and score it",
    .description =
        "Trains on the spec, finds a small tree that plays well, and compiles it. Writes\n"
        "STEM.qtable, STEM.maxq.json, STEM.bt, STEM.h, STEM.o and the report STEM.html\n"
        "into the folder of -o. A STEM.bt that was edited by hand is kept, unless you\n"
        "give --force.\n",
    .examples = "  btqc build guard.btq -o out\n"
                "  btqc build guard.btq -o out -D raid_chance=0.5 --max-size 5\n"
                "  btqc build ctf.btq -o out --team 1=learn\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, &report_flags,
                                         &build_flags, &spec_flags, &run_flags, &scoring_flags,
                                         &training_flags, &resume_flags, &log_flags,
                                         &synthesis_flags, &emit_flags, NULL},
    .heeds_interruption = true,
    .run = run,
};
