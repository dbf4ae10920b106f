/* btqc check: diagnostics only. */
#include "cli/describe.h"
#include "driver/check.h"
#include "driver/survey.h"

static void describe_diagnostics(const Diagnostics *diagnostics, cJSON *list)
{
    for (guint index = 0; index < diagnostics->items->len; index++) {
        const Diagnostic *diagnostic = diagnostics->items->pdata[index];
        cJSON *item = json_append_object(list);
        json_add_text(item, "severity",
                      diagnostic->severity == SEVERITY_ERROR ? "error" : "warning");
        json_add_text(item, "file", diagnostics->source->path);
        json_add_count(item, "line", diagnostic->line);
        json_add_count(item, "column", diagnostic->column);
        json_add_text(item, "message", diagnostic->message);
        if (diagnostic->help != NULL)
            json_add_text(item, "help", diagnostic->help);
    }
}

static bool check_file(const Session *session, const char *path, cJSON *list, GError **error)
{
    if (file_kind_is_table(file_kind(path)))
        return survey_read(session, path, &(Survey){0}, error);
    const Source *source = source_read(session->arena, path, error);
    if (source == NULL)
        return false;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(source);
    bool passes = check_source(session, diagnostics, error);
    describe_diagnostics(diagnostics, list);
    return passes;
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    cJSON *list = cJSON_AddArrayToObject(report->json, "diagnostics");
    bool passes = check_file(&arguments->session, arguments->operands[0], list, error);
    if (passes && session_has_logs(&arguments->session)) {
        g_autoptr(GArray) checks = logs_check(&arguments->session, arguments->operands[0], error);
        passes = checks != NULL;
        if (passes)
            describe_log_checks(checks, report);
    }
    cJSON_AddBoolToObject(report->json, "ok", passes);
    return passes;
}

const Command command_check = {
    .name = "check",
    .operands = "FILE",
    .summary = "show the errors and warnings of a spec or tree",
    .description =
        "Checks a spec, a tree or a table, and says nothing if all is well. In a tree it\n"
        "also finds dead branches, and observations for which no action is picked.\n"
        "With --log, it plays the spec, and shows where that disagrees most with the log.\n",
    .examples = "  btqc check guard.btq\n"
                "  btqc check out/guard.bt --json\n",
    .groups = (const FlagGroup *const[]){&common_flags, &spec_flags, &log_flags, &run_flags, NULL},
    .run = run,
};
