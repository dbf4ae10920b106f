/* A command takes its parsed arguments, calls the libraries, and describes the result twice: as
 * text and as JSON. main.c prints one of the two. A new command is a file that defines a Command,
 * and a row in commands.c. */
#ifndef BTQC_CLI_COMMAND_H
#define BTQC_CLI_COMMAND_H

#include "base/json.h"
#include "cli/flags.h"

typedef struct {
    GString *text;
    cJSON *json; /* an object */
} Report;

typedef struct {
    const char *name;
    const char *operands; /* a word for each: "SPEC POLICY", "TREE [NAME=VALUE]..." */
    const char *summary;
    const char *description;        /* paragraphs, which --help fills anew */
    const char *examples;           /* whole lines */
    const FlagGroup *const *groups; /* ends with a null */
    bool heeds_interruption;        /* it stops by itself on Ctrl-C */
    /* If not null, it reads every flag in place of the flag's own reader. */
    bool (*read_flag)(const Flag *flag, const char *text, Arguments *arguments, GError **error);
    /* What is in the report is printed even on failure. */
    bool (*run)(const Arguments *arguments, Report *report, GError **error);
} Command;

extern const Command command_build;
extern const Command command_check;
extern const Command command_compile;
extern const Command command_train;
extern const Command command_synthesize;
extern const Command command_eval;
extern const Command command_inspect;
extern const Command command_explain;
extern const Command command_diff;
extern const Command command_fmt;
extern const Command command_init;
extern const Command command_sweep;
extern const Command command_plan;
extern const Command command_distill;
extern const Command command_mine;
extern const Command command_generate;

/* In the order of --help; ends with a null. */
const Command *const *commands_all(void);
const Command *commands_find(const char *name, GError **error);

/* `words` starts with the command's name. The arguments are cleared by the caller, also on
 * failure. */
bool command_parse(const Command *command, int word_count, char **words, Arguments *arguments,
                   GError **error);

void help_overview(GString *out);
void help_command(GString *out, const Command *command);

#endif
