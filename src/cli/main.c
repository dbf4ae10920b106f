/* Finds the command, runs it, prints its report, and turns an error into the exit status. */
#include "config.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/color.h"
#include "cli/command.h"
#include "cli/terminal.h"

enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2, EXIT_INTERRUPTED = 130 };

static int show_error(const GError *error, const Command *command)
{
    g_autofree char *line = g_strdup_printf(
        "btqc: %s%s\n", error->code == ERROR_INTERRUPTED ? "" : "error: ", error->message);
    color_write(error->code == ERROR_DIAGNOSED ? error->message : line, stderr);
    if (error->code == ERROR_USAGE)
        fprintf(stderr, "Try 'btqc %s%s--help'.\n", command != NULL ? command->name : "",
                command != NULL ? " " : "");
    return error->code == ERROR_USAGE         ? EXIT_BAD_USAGE
           : error->code == ERROR_INTERRUPTED ? EXIT_INTERRUPTED
                                              : EXIT_BAD_INPUT;
}

/* Leaves in `out` whichever form of the report was asked for. */
static bool run_command(const Command *command, int word_count, char **words, GString *out,
                        GError **error)
{
    g_auto(Arguments) arguments;
    arguments_init(&arguments);
    arguments.command_line = words - 1;
    if (!command_parse(command, word_count, words, &arguments, error))
        return false;
    if (arguments.wants_help) {
        help_command(out, command);
        return true;
    }
    Terminal terminal;
    terminal_attach(&terminal, &arguments.session);
    if (command->heeds_interruption)
        terminal_catch_interruption(&terminal);
    g_autoptr(cJSON) json = cJSON_CreateObject();
    bool is_done = command->run(&arguments, &(Report){out, json}, error);
    terminal_clear_line(&terminal);
    if (arguments.wants_json && (is_done || json->child != NULL)) {
        char *text = cJSON_PrintUnformatted(json);
        g_string_printf(out, "%s\n", text);
        cJSON_free(text);
    }
    return is_done;
}

static bool is_one_of(const char *word, const char *first, const char *second, const char *third)
{
    return strcmp(word, first) == 0 || strcmp(word, second) == 0 || strcmp(word, third) == 0;
}

/* `words` are those after the program's name; there is at least one. */
static bool dispatch(int word_count, char **words, const Command **command, GString *out,
                     GError **error)
{
    bool wants_help = is_one_of(words[0], "--help", "-h", "help");
    if (is_one_of(words[0], "--version", "-V", "version")) {
        g_string_append(out, PACKAGE_STRING "\n");
    } else if (wants_help && word_count == 1) {
        help_overview(out);
    } else if (words[0][0] == '-' && !wants_help) {
        return error_set(error, ERROR_USAGE, "expected a command before '%s'", words[0]);
    } else {
        *command = commands_find(words[wants_help ? 1 : 0], error);
        if (*command == NULL)
            return false;
        if (!wants_help)
            return run_command(*command, word_count, words, out, error);
        help_command(out, *command);
    }
    return true;
}

int main(int word_count, char **words)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (word_count < 2) {
        help_overview(out);
        fputs(out->str, stderr);
        return EXIT_BAD_USAGE;
    }
    const Command *command = NULL;
    g_autoptr(GError) error = NULL;
    bool is_done = dispatch(word_count - 1, words + 1, &command, out, &error);
    if ((!color_write(out->str, stdout) || fflush(stdout) == EOF) && is_done)
        is_done = error_set(&error, ERROR_INPUT, "cannot write the result: %s", g_strerror(errno));
    return is_done ? EXIT_DONE : show_error(error, command);
}
