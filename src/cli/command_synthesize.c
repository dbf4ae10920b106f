/* btqc synthesize: from a table to a tree file. */
#include "cli/describe.h"

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    TreeRequest request = arguments_tree_request(arguments, arguments_file(arguments, ".bt"));
    TreeResult result;
    if (!build_trees_from_file(session, arguments->operands[0], arguments->operands[1], &request,
                               &result, error))
        return false;
    describe_tree_result(session, &result, report);
    const char *files[] = {request.path, request.report_path};
    describe_files(files, G_N_ELEMENTS(files), report);
    return true;
}

const Command command_synthesize = {
    .name = "synthesize",
    .operands = "SPEC TABLE",
    .summary = "find a small tree that plays as well as a table",
    .description =
        "Writes a tree to the .bt file of -o. TABLE is a .qtable, or a Max-Q table as\n"
        "JSON or CSV. Trees are judged by play; if the spec is only an interface, by how\n"
        "well they agree with the table.\n",
    .examples = "  btqc synthesize guard.btq out/guard.qtable -o out/guard.bt\n"
                "  btqc synthesize guard.btq out/guard.qtable -o small.bt --max-size 5\n"
                "  btqc synthesize boss.btq out/boss.qtable -o easy.bt --aim 0.3\n",
    .groups =
        (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, &report_flags,
                                   &spec_flags, &synthesis_flags, &run_flags, &scoring_flags, NULL},
    .heeds_interruption = true,
    .run = run,
};
