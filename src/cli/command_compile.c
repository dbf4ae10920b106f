/* btqc compile: a spec to the C of its trainer, or a tree to guards. */
#include "cli/describe.h"

static bool has_emit_options(const EmitOptions *options)
{
    return options->target != NULL || options->cpu != NULL || options->memory_bytes > 0 ||
           options->namespace_name != NULL;
}

static bool compile_spec(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    if (has_emit_options(&arguments->emit_options))
        return error_set(error, ERROR_USAGE,
                         "--target, --cpu, --memory and --namespace are for a tree; to compile the "
                         "`tree main` of a spec, give --emit too");
    TrainRequest request = arguments_train_request(arguments);
    g_auto(Game) game = {0};
    if (!game_open(session, arguments->operands[0], &game, error) ||
        !train_write_program(session, &game, &request, error))
        return false;
    if (spec_check_playable(&game.spec, NULL))
        g_string_append_printf(report->text,
                               "Wrote the C of the simulator and its learner into %s. To build it "
                               "there:\n  cc -O2 *.c -lm -pthread\n",
                               request.folder);
    else
        g_string_append_printf(
            report->text,
            "Wrote the C of a learner for the game to call into %s. Include its\n"
            "AGENT_learner.h, and build the .c files there with the game's, and -lm.\n",
            request.folder);
    json_add_text(report->json, "folder", request.folder);
    return true;
}

static bool compile_trees(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    const EmitKind *kind = arguments->emit_kind;
    if (kind == NULL)
        kind = emit_kind_for_path(arguments_file(arguments, emit_kinds()->extension));
    Export export = {kind, arguments->emit_options, arguments_file(arguments, kind->extension),
                     arguments->force};
    const TreeFile *trees = load_trees(session, arguments->operands[0], session->defines, error);
    if (trees == NULL || !export_claim(session, &export, error) ||
        !export_write(session, &export, trees, error))
        return false;
    const char *files[] = {export.path, export_header_path(session, &export),
                           export_module_path(session, &export)};
    /* The output may be standard output itself. */
    if (g_file_test(export.path, G_FILE_TEST_IS_REGULAR))
        describe_files(files, G_N_ELEMENTS(files), report);
    return true;
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    if (arguments->emit_kind == NULL && file_kind(arguments->operands[0]) == FILE_SPEC)
        return compile_spec(arguments, report, error);
    return compile_trees(arguments, report, error);
}

const Command command_compile = {
    .name = "compile",
    .operands = "FILE",
    .summary = "turn a tree into code, or a spec into its trainer's C",
    .description =
        "Of a tree (.bt, or JSON or XML to import): writes the file of -o, and for C and\n"
        "native code a header beside it. With --emit, a spec's own trees serve too.\n\n"
        "Of a spec: writes into the folder of -o the C of a program that trains as\n"
        "`btqc train` would. The options for running and training are for this. If the\n"
        "game supplies the observations or actions, it is a learner for the game to call.\n",
    .examples = "  btqc compile out/guard.bt -o out/guard.o --cpu native\n"
                "  btqc compile out/guard.bt -o out/guard.c --emit c\n"
                "  btqc compile guard.btq -o trainer && cc -O2 trainer/*.c -lm -pthread\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, &spec_flags,
                                         &emit_flags, &run_flags, &training_flags, NULL},
    .run = run,
};
