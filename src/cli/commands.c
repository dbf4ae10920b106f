/* The list of commands, and the help that is made from it. */
#include <string.h>

#include "base/suggest.h"
#include "cli/command.h"

enum { HELP_COLUMN = 27, HELP_WIDTH = 80 };

const Command *const *commands_all(void)
{
    static const Command *const commands[] = {
        &command_build,
        &command_check,
        &command_compile,
        &command_train,
        &command_synthesize,
        &command_eval,
        &command_inspect,
        &command_explain,
        &command_diff,
        &command_fmt,
        &command_init,
        &command_sweep,
        &command_plan,
        &command_distill,
        &command_mine,
        &command_generate,
        NULL,
    };
    return commands;
}

const Command *commands_find(const char *name, GError **error)
{
    Suggestion suggestion = {.written = name};
    const char *related = NULL;
    for (const Command *const *command = commands_all(); *command != NULL; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        suggestion_offer(&suggestion, (*command)->name);
        /* As "evaluate" and "synth" do. */
        if (g_str_has_prefix(name, (*command)->name) || g_str_has_prefix((*command)->name, name))
            related = (*command)->name;
    }
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        error_set(error, ERROR_USAGE, "a command comes before the file, as in 'btqc build %s'",
                  name);
    else if (suggestion.best != NULL || related != NULL)
        error_set(error, ERROR_USAGE, "unknown command '%s'; did you mean '%s'?", name,
                  suggestion.best != NULL ? suggestion.best : related);
    else
        error_set(error, ERROR_USAGE, "unknown command '%s'", name);
    return NULL;
}

static void add_entry(GString *out, const char *term, const char *meaning)
{
    if (strlen(term) + 4 > HELP_COLUMN)
        g_string_append_printf(out, "  %s\n%*s", term, HELP_COLUMN, "");
    else
        g_string_append_printf(out, "  %-*s", HELP_COLUMN - 2, term);
    for (const char *next = meaning; *next != '\0'; next++)
        g_string_append_printf(out, "%c%*s", *next, *next == '\n' ? HELP_COLUMN : 0, "");
    g_string_append_c(out, '\n');
}

/* Fills lines anew; an empty line parts paragraphs. */
static void add_prose(GString *out, const char *prose)
{
    size_t column = 0;
    while (*prose != '\0') {
        size_t length = strcspn(prose, " \n");
        if (column > 0) {
            bool fits = column + 1 + length <= HELP_WIDTH;
            g_string_append_c(out, fits ? ' ' : '\n');
            column = fits ? column + 1 : 0;
        }
        g_string_append_len(out, prose, (gssize)length);
        column += length;
        prose += length;
        if (g_str_has_prefix(prose, "\n\n")) {
            g_string_append(out, "\n\n");
            column = 0;
        }
        prose += strspn(prose, " \n");
    }
    g_string_append_c(out, '\n');
}

void help_overview(GString *out)
{
    g_string_append(out, "btqc learns small behavior trees, and compiles them "
                         "to native code.\n\nUsage: btqc COMMAND [OPTION]... FILE...\n\n"
                         "Commands:\n");
    for (const Command *const *command = commands_all(); *command != NULL; command++) {
        g_autofree char *term = g_strjoin(" ", (*command)->name, (*command)->operands, NULL);
        add_entry(out, term, (*command)->summary);
    }
    g_string_append(out, "\nOptions:\n");
    add_entry(out, "-h, --help", "show this; after a command, show its options");
    add_entry(out, "--version", "show the version");
    g_string_append(out, "\nExamples:\n"
                         "  btqc build guard.btq -o out\n"
                         "  btqc eval guard.btq out/guard.bt\n"
                         "  btqc compile out/guard.bt -o out/guard.c --emit c\n"
                         "\nExit status: 0 done, 1 bad input or failed check, 2 bad usage, "
                         "130 interrupted.\n");
}

static void add_flag(GString *out, const Flag *flag)
{
    g_autoptr(GString) term = g_string_new(NULL);
    if (flag->letter != '\0')
        g_string_append_printf(term, "-%c, ", flag->letter);
    g_string_append_printf(term, "--%s", flag->name);
    if (flag->value != NULL)
        g_string_append_printf(term, " %s", flag->value);
    add_entry(out, term->str, flag->help);
}

static void add_emit_kinds(GString *out)
{
    g_string_append(out, "\nKinds for --emit:\n");
    for (const EmitKind *kind = emit_kinds(); kind->name != NULL; kind++) {
        g_autofree char *term = g_strdup_printf("%s (%s)", kind->name, kind->extension);
        add_entry(out, term, kind->summary);
    }
}

void help_command(GString *out, const Command *command)
{
    g_string_append_printf(out, "Usage: btqc %s %s [OPTION]...\n\n", command->name,
                           command->operands);
    add_prose(out, command->description);
    for (const FlagGroup *const *group = command->groups; *group != NULL; group++) {
        if ((*group)->title != NULL)
            g_string_append_printf(out, "\n%s:\n", (*group)->title);
        for (const Flag *flag = (*group)->flags; flag->name != NULL; flag++)
            add_flag(out, flag);
        if (*group == &emit_flags)
            add_emit_kinds(out);
    }
    g_string_append_printf(out, "\nExamples:\n%s", command->examples);
}
