/* Flags, in groups that commands share, and the arguments that they fill in. One table serves both
 * the parser and --help. */
#ifndef BTQC_CLI_FLAGS_H
#define BTQC_CLI_FLAGS_H

#include "driver/build.h"
#include "driver/distill.h"
#include "driver/mine_options.h"
#include "driver/sweep.h"

enum { THREAD_LIMIT = 1024 };

/* The lists end with a null, and their strings are the command line's own. */
typedef struct {
    char *const *command_line; /* from the program's name on */
    const char **operands;
    Session session;
    const char *output; /* null if -o was not given */
    bool wants_help;
    bool wants_json;
    const char *report; /* null if --report was not given */
    bool skips_report;
    const char *tree_name; /* likewise --tree */
    bool force;
    bool resumes;
    bool only_checks;

    SynthesisMethod method;
    SynthesisGoal goal;
    Variety variety;
    MiningOptions mining;
    SweepPlan sweep; /* its axes, and its seeds and threads where they are given */

    const char *const *start; /* of a plan */
    DistillRequest distill;   /* but for its file and its goal */
    const char *evolve_flag;  /* the last that was given, if any */

    const EmitKind *emit_kind; /* null if --emit was not given */
    EmitOptions emit_options;

    uint64_t episodes; /* to play; 0 if not given */
    const char *trace;
    bool watches;
    bool has_minimum;
    double minimum;
} Arguments;

void arguments_init(Arguments *arguments);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

typedef struct Flag Flag;
struct Flag {
    const char *name;
    char letter;       /* zero if it has no short form */
    const char *value; /* its word in --help; null if it takes none */
    const char *help;
    bool (*read)(const Flag *flag, const char *text, Arguments *arguments, GError **error);
    size_t place; /* for `read`: a field's offset in Arguments, or a Setting */
};

typedef struct {
    const char *title; /* null: it goes on from the group before */
    const Flag *flags; /* a null name ends them */
} FlagGroup;

extern const FlagGroup common_flags, output_flags, force_flags, spec_flags, run_flags,
    training_flags, resume_flags, log_flags, synthesis_flags, emit_flags, eval_flags, report_flags,
    scoring_flags;

/* The folder of -o, or the default. */
const char *arguments_folder(const Arguments *arguments);

/* The file of -o; if that is a folder or was not given, the first operand's stem in the folder. */
const char *arguments_file(const Arguments *arguments, const char *extension);

TrainRequest arguments_train_request(const Arguments *arguments);
TreeRequest arguments_tree_request(const Arguments *arguments, const char *path);

#endif
