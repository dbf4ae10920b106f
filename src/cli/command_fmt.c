/* btqc fmt: lays specs and trees out in the standard way. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/command.h"
#include "cli/flag_readers.h"
#include "lang/format.h"

/* A file keeps the byte-order mark and the line ends that its editor gave it. */
static char *saved_like(const char *text, const char *original)
{
    const char *mark = "\xEF\xBB\xBF";
    const char *line_end = strchr(original, '\n');
    bool has_returns = line_end != NULL && line_end > original && line_end[-1] == '\r';
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *joined = g_strjoinv(has_returns ? "\r\n" : "\n", lines);
    return g_strconcat(g_str_has_prefix(original, mark) ? mark : "", joined, NULL);
}

/* A link stays a link, and the file keeps its permissions. */
static bool replace(const char *path, const char *text, GError **error)
{
    g_autofree char *target = realpath(path, NULL);
    struct stat status;
    if (target == NULL || stat(target, &status) != 0 || access(target, W_OK) != 0)
        return error_set(error, ERROR_INPUT, "cannot write '%s': %s", path, g_strerror(errno));
    if (!file_write(target, text, strlen(text), error))
        return false;
    (void)chmod(target, status.st_mode & 0777);
    return true;
}

static bool format_file(const char *path, bool writes, bool *differs, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    size_t length = 0;
    g_autofree char *original = file_read(path, SOURCE_BYTE_LIMIT, &length, error);
    if (original == NULL)
        return false;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(source_new(arena, path, original, length));
    g_autofree char *formatted = format_source(diagnostics, error);
    if (formatted == NULL)
        return false;
    g_autofree char *saved = saved_like(formatted, original);
    *differs = strcmp(saved, original) != 0;
    return !*differs || !writes || replace(path, saved, error);
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    cJSON *changed = cJSON_AddArrayToObject(report->json, "changed");
    g_autoptr(GString) problems = g_string_new(NULL);
    size_t count = 0;
    for (const char *const *path = arguments->operands; *path != NULL; path++) {
        g_autoptr(GError) problem = NULL;
        bool differs = false;
        if (!format_file(*path, !arguments->only_checks, &differs, &problem)) {
            g_string_append_printf(problems,
                                   problem->code == ERROR_DIAGNOSED ? "%s" : "btqc: error: %s\n",
                                   problem->message);
        } else if (differs) {
            json_append_text(changed, *path);
            g_string_append_printf(report->text, "%s\n", *path);
            count++;
        }
    }
    if (problems->len > 0)
        return error_set(error, ERROR_DIAGNOSED, "%s", problems->str);
    return count == 0 || !arguments->only_checks ||
           error_set(error, ERROR_INPUT, "%zu %s not formatted; run 'btqc fmt' on %s", count,
                     count == 1 ? "file is" : "files are", count == 1 ? "it" : "them");
}

static const Flag flags[] = {
    {"check", 0, NULL, "change nothing, and fail if a file would change", flag_read_switch,
     offsetof(Arguments, only_checks)},
    {0},
};

const Command command_fmt = {
    .name = "fmt",
    .operands = "FILE...",
    .summary = "format specs and trees in place",
    .description =
        "Sets the indentation and spacing of .btq and .bt files, and lists those that change.\n"
        "Comments stay. A file with a syntax error is left as it is.\n",
    .examples = "  btqc fmt guard.btq\n"
                "  btqc fmt --check *.btq *.bt\n",
    .groups = (const FlagGroup *const[]){&common_flags, &(const FlagGroup){NULL, flags}, NULL},
    .run = run,
};
