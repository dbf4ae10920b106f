/* btqc generate: the man page and shell completions, made from the same tables as --help. */
#include "config.h"

#include <string.h>

#include "cli/command.h"

typedef void FlagWriter(GString *out, const Command *command, const Flag *flag);

static void write_flags(GString *out, const Command *command, FlagWriter *write)
{
    for (const FlagGroup *const *group = command->groups; *group != NULL; group++) {
        for (const Flag *flag = (*group)->flags; flag->name != NULL; flag++)
            write(out, command, flag);
    }
}

/* The words that a flag takes, with spaces between; empty if it takes a file or any text. */
static char *flag_words(const Flag *flag)
{
    static const char *const words[][2] = {{"method", "smallest prevalence evolve motifs"},
                                           {"effort", "low normal high"},
                                           {"exploration", "epsilon ucb"},
                                           {"tables", "shared separate"},
                                           {"transfer", "always winning"},
                                           {"cpu", "native"}};
    GString *list = g_string_new(NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(words); index++) {
        if (strcmp(flag->name, words[index][0]) != 0)
            continue;
        /* Commands differ in their methods, and each one's help names its own. */
        g_auto(GStrv) all = g_strsplit(words[index][1], " ", -1);
        for (char **word = all; *word != NULL; word++) {
            if (strstr(flag->help, *word) != NULL)
                g_string_append_printf(list, "%s ", *word);
        }
    }
    for (const EmitKind *kind = emit_kinds(); kind->name != NULL; kind++) {
        if (strcmp(flag->name, "emit") == 0)
            g_string_append_printf(list, "%s ", kind->name);
    }
    return g_strchomp(g_string_free(list, FALSE));
}

/* On one line, with a backslash before each of `specials`, and no quotes to trouble a shell. */
static void append_phrase(GString *out, const char *text, const char *specials)
{
    for (; *text != '\0'; text++) {
        if (strchr(specials, *text) != NULL)
            g_string_append_c(out, '\\');
        if (*text != '\'' && *text != '`')
            g_string_append_c(out, *text == '\n' ? ' ' : *text);
    }
}

static void write_bash_name(GString *out, const Command *command, const Flag *flag)
{
    (void)command;
    g_string_append_printf(out, " --%s", flag->name);
}

static void write_bash_words(GString *out, const Command *command, const Flag *flag)
{
    g_autofree char *words = flag_words(flag);
    if (*words != '\0')
        g_string_append_printf(out, "    '%s --%s '*) words='%s' ;;\n", command->name, flag->name,
                               words);
}

static void write_bash(GString *out)
{
    g_string_append(out, "_btqc() {\n    local words=\n"
                         "    case \"${COMP_WORDS[1]} $3 $2\" in\n");
    for (const Command *const *command = commands_all(); *command != NULL; command++) {
        write_flags(out, *command, write_bash_words);
        g_string_append_printf(out, "    '%s '*' -'*) words='", (*command)->name);
        write_flags(out, *command, write_bash_name);
        g_string_append(out, "' ;;\n");
    }
    g_string_append(out, "    esac\n    [ \"$COMP_CWORD\" != 1 ] || words='--help --version");
    for (const Command *const *command = commands_all(); *command != NULL; command++)
        g_string_append_printf(out, " %s", (*command)->name);
    g_string_append(out, "'\n    COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\n"
                         "complete -o default -F _btqc btqc\n");
}

static void write_zsh_flag(GString *out, const Command *command, const Flag *flag)
{
    (void)command;
    g_autofree char *words = flag_words(flag);
    if (flag->letter != '\0')
        g_string_append_printf(out, " \\\n    '*'{-%c,--%s}'[", flag->letter, flag->name);
    else
        g_string_append_printf(out, " \\\n    '*--%s[", flag->name);
    append_phrase(out, flag->help, "[]:\\");
    g_string_append_c(out, ']');
    if (flag->value != NULL)
        g_string_append_printf(out, *words != '\0' ? ":value:(%s)" : ":value:_files%s", words);
    g_string_append_c(out, '\'');
}

static void write_zsh(GString *out)
{
    g_string_append(out, "#compdef btqc\nif (( CURRENT == 2 )); then\n  local -a names=(");
    for (const Command *const *command = commands_all(); *command != NULL; command++) {
        g_string_append_printf(out, "\n    '%s:", (*command)->name);
        append_phrase(out, (*command)->summary, "");
        g_string_append_c(out, '\'');
    }
    g_string_append(out, ")\n  _describe command names\n  return\nfi\n"
                         "shift words\n(( CURRENT-- ))\ncase $words[1] in\n");
    for (const Command *const *command = commands_all(); *command != NULL; command++) {
        g_string_append_printf(out, "  %s) _arguments '*:file:_files'", (*command)->name);
        write_flags(out, *command, write_zsh_flag);
        g_string_append(out, " ;;\n");
    }
    g_string_append(out, "esac\n");
}

static void write_fish_flag(GString *out, const Command *command, const Flag *flag)
{
    g_autofree char *words = flag_words(flag);
    g_string_append_printf(out, "complete -c btqc -n '__fish_seen_subcommand_from %s' -l %s",
                           command->name, flag->name);
    if (flag->letter != '\0')
        g_string_append_printf(out, " -s %c", flag->letter);
    if (flag->value != NULL)
        g_string_append_printf(out, *words != '\0' ? " -x -a '%s'" : " -r%s", words);
    append_phrase(g_string_append(out, " -d '"), flag->help, "\\");
    g_string_append(out, "'\n");
}

static void write_fish(GString *out)
{
    for (const Command *const *command = commands_all(); *command != NULL; command++) {
        g_string_append_printf(out, "complete -c btqc -n __fish_use_subcommand -f -a %s -d '",
                               (*command)->name);
        append_phrase(out, (*command)->summary, "\\");
        g_string_append(out, "'\n");
        write_flags(out, *command, write_fish_flag);
    }
}

/* Text that roff takes as it stands. */
static void append_roff(GString *out, const char *text)
{
    for (; *text != '\0'; text++) {
        if (out->str[out->len - 1] == '\n' && (*text == '.' || *text == '\''))
            g_string_append(out, "\\&");
        if (*text == '\\' || *text == '-')
            g_string_append(out, *text == '-' ? "\\-" : "\\e");
        else
            g_string_append_c(out, *text);
    }
}

static void write_man_flag(GString *out, const Command *command, const Flag *flag)
{
    (void)command;
    g_string_append(out, ".TP\n\\fB");
    if (flag->letter != '\0')
        g_string_append_printf(out, "\\-%c, ", flag->letter);
    append_roff(g_string_append(out, "\\-\\-"), flag->name);
    if (flag->value != NULL)
        append_roff(g_string_append(out, " \\fI"), flag->value);
    append_roff(g_string_append(out, "\\fR\n"), flag->help);
    g_string_append_c(out, '\n');
}

static void write_man(GString *out)
{
    g_string_append(out,
                    ".TH BTQC 1 \"\" \"" PACKAGE_STRING "\"\n"
                    ".SH NAME\nbtqc \\- learn behavior trees, and compile them to native code\n"
                    ".SH SYNOPSIS\n.B btqc\n\\fICOMMAND\\fR [\\fIOPTION\\fR]... \\fIFILE\\fR...\n"
                    ".SH COMMANDS\n");
    for (const Command *const *command = commands_all(); *command != NULL; command++) {
        g_string_append_printf(out, ".SS btqc %s %s\n", (*command)->name, (*command)->operands);
        append_roff(out, (*command)->description);
        write_flags(out, *command, write_man_flag);
        append_roff(g_string_append(out, ".PP\n.EX\n"), (*command)->examples);
        g_string_append(out, ".EE\n");
    }
    g_string_append(out,
                    ".SH EXIT STATUS\n"
                    "0 done, 1 bad input or a failed check, 2 bad usage, 130 interrupted.\n"
                    ".SH ENVIRONMENT\n"
                    ".TP\n.B CC, CFLAGS\nThe C compiler for simulators, and more flags for it.\n"
                    ".TP\n.B XDG_CACHE_HOME\nWhere compiled simulators are kept.\n"
                    ".TP\n.B NO_COLOR, CLICOLOR_FORCE\nNo color, or color even off a terminal.\n"
                    ".SH SEE ALSO\nThe manual and the examples, in share/doc/btqc.\n");
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    static const struct {
        const char *name;
        void (*write)(GString *out);
    } kinds[] = {
        {"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t index = 0; index < G_N_ELEMENTS(kinds); index++) {
        if (strcmp(arguments->operands[0], kinds[index].name) == 0) {
            kinds[index].write(report->text);
            json_add_text(report->json, "text", report->text->str);
            return true;
        }
    }
    return error_set(error, ERROR_USAGE, "KIND is man, bash, zsh or fish, not '%s'",
                     arguments->operands[0]);
}

const Command command_generate = {
    .name = "generate",
    .operands = "KIND",
    .summary = "print the man page, or completion for a shell",
    .description =
        "KIND is man, bash, zsh or fish. `make install` puts all four in their places.\n",
    .examples = "  source <(btqc generate bash)\n"
                "  btqc generate man | man -l -\n",
    .groups = (const FlagGroup *const[]){&common_flags, NULL},
    .run = run,
};
