/* btqc init: a starter spec, and a host program for it. */
#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "cli/describe.h"

/* The spec, then the host. */
extern const EmbeddedFile embedded_starter[];

static const char *fill_in(Arena *arena, const char *template, const char *stem, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(template, "@name@", -1);
    g_autofree char *named = g_strjoinv(name, parts);
    g_auto(GStrv) more_parts = g_strsplit(named, "@stem@", -1);
    g_autofree char *text = g_strjoinv(stem, more_parts);
    return arena_printf(arena, "%s", text);
}

/* The stem as a name of the language, unless it is a reserved word or a name that the spec uses. */
static const char *agent_name(Arena *arena, const char *stem)
{
    char *name = g_strcanon(arena_printf(arena, "%s", stem),
                            G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '_');
    const char *text = fill_in(arena, embedded_starter[0].text, stem, name);
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(arena, stem, text, strlen(text)));
    g_autoptr(GError) cause = NULL;
    bool serves = g_ascii_isalpha(*name) && strstr(name, "__") == NULL &&
                  model_check(arena, diagnostics, NULL, &cause) != NULL &&
                  diagnostics->warning_count == 0;
    return serves ? name : "hero";
}

static const char *shell_word(Arena *arena, const char *word)
{
    const char *path = *word == '-' ? arena_printf(arena, "./%s", word) : word;
    g_autofree char *quoted = g_shell_quote(path);
    bool is_plain = path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./")] == '\0';
    return is_plain ? path : arena_printf(arena, "%s", quoted);
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    Arena *arena = session->arena;
    const char *given = arguments->operands[0];
    int length = (int)(strlen(given) - (file_has_extension(given, ".btq") ? strlen(".btq") : 0));
    const char *base = arena_printf(arena, "%s%s%.*s", arguments->output ? arguments->output : "",
                                    arguments->output ? "/" : "", length, given);
    const char *stem = strrchr(base, '/') != NULL ? strrchr(base, '/') + 1 : base;
    if (*stem == '\0' || *stem == '.' || strpbrk(stem, "\"\\\r\n") != NULL)
        return error_set(error, ERROR_USAGE, "'%s' cannot name the files; try one like 'goblin'",
                         given);
    const char *paths[] = {arena_printf(arena, "%s.btq", base),
                           arena_printf(arena, "%s_host.c", base)};
    for (size_t index = 0; index < G_N_ELEMENTS(paths); index++) {
        if (!arguments->force && g_file_test(paths[index], G_FILE_TEST_EXISTS))
            return error_set(error, ERROR_INPUT,
                             "'%s' exists already; choose another name, or replace it with --force",
                             paths[index]);
    }
    const char *name = agent_name(arena, stem);
    for (size_t index = 0; index < G_N_ELEMENTS(paths); index++) {
        const char *text = fill_in(arena, embedded_starter[index].text, stem, name);
        if (!file_write(paths[index], text, strlen(text), error))
            return false;
    }
    describe_files(paths, G_N_ELEMENTS(paths), report);
    g_string_append_printf(report->text,
                           "Next:\n  btqc build %s -o out\n  cc -Iout %s %s -o out/host\n"
                           "  out/host\n",
                           shell_word(arena, paths[0]), shell_word(arena, paths[1]),
                           shell_word(arena, arena_printf(arena, "out/%s.o", stem)));
    return true;
}

const Command command_init = {
    .name = "init",
    .operands = "NAME",
    .summary = "write a starter spec and a host program",
    .description = "Writes NAME.btq, a small commented game to change into your own, and\n"
                   "NAME_host.c, which calls its compiled tree. They go here, or into the folder\n"
                   "of -o.\n",
    .examples = "  btqc init goblin\n",
    .groups = (const FlagGroup *const[]){&common_flags, &output_flags, &force_flags, NULL},
    .run = run,
};
