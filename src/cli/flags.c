#include "cli/flags.h"

#include "cli/flag_readers.h"

#define AT(member) offsetof(Arguments, member)

static const char DEFAULT_FOLDER[] = "out";

static const Flag common[] = {
    {"json", 0, NULL, "print one JSON object in place of the text", flag_read_switch,
     AT(wants_json)},
    {"help", 'h', NULL, "show this", flag_read_switch, AT(wants_help)},
    {0},
};
const FlagGroup common_flags = {"Options", common};

static const Flag output[] = {
    {"output", 'o', "PATH", "where to write (default: in the folder out)", flag_read_text,
     AT(output)},
    {0},
};
const FlagGroup output_flags = {NULL, output};

static const Flag force[] = {
    {"force", 0, NULL, "replace a file that was written or edited by hand", flag_read_switch,
     AT(force)},
    {0},
};
const FlagGroup force_flags = {NULL, force};

static const Flag report[] = {
    {"report", 0, "FILE.html", "write a page that shows the tree and how it does", flag_read_text,
     AT(report)},
    {0},
};
const FlagGroup report_flags = {NULL, report};

static const Flag spec[] = {
    {"define", 'D', "NAME=VALUE", "set a param of the spec; repeatable", flag_read_assignment,
     AT(session.defines)},
    {0},
};
const FlagGroup spec_flags = {NULL, spec};

static const Flag run[] = {
    {"seed", 0, "N", "the same seed gives the same result (default 1)", flag_read_seed, 0},
    {"jobs", 'j', "N", "how many threads (default: all cores)", flag_read_jobs, 0},
    {"team", 0, "N=PLAYER",
     "who plays team N: a tree of the spec, a tree file,\na table, random or learn; repeatable",
     flag_read_team, 0},
    {"profile", 0, "NAME", "lay the spec's `train NAME` over its `train`", flag_read_text,
     AT(session.profile)},
    {"link", 0, "FILE",
     "C source, an object or a library with the spec's\nextern functions; "
     "repeatable",
     flag_read_link, AT(session.simulator.link_files)},
    {"link-timeout", 0, "S", "a tick of linked code that takes S seconds has\nhung (default 10)",
     flag_read_link_timeout, 0},
    {0},
};
const FlagGroup run_flags = {"Running the game", run};

static const Flag training[] = {
    {"steps", 0, "N", "train for exactly N decisions", flag_read_setting, SETTING_STEPS},
    {"episodes", 0, "N", "train for exactly N episodes", flag_read_setting, SETTING_EPISODES},
    {"alpha", 0, "X", "the learning rate", flag_read_setting, SETTING_ALPHA},
    {"gamma", 0, "X", "the discount for each tick", flag_read_setting, SETTING_GAMMA},
    {"epsilon", 0, "X[..Y]", "how often to explore; 1.0..0.05 decays", flag_read_setting,
     SETTING_EPSILON},
    {"exploration", 0, "KIND", "epsilon or ucb", flag_read_setting, SETTING_EXPLORATION},
    {"tables", 0, "KIND", "shared by a kind's learners, or separate", flag_read_setting,
     SETTING_TABLES},
    {"pretrain", 0, "N", "offline passes over the reward table", flag_read_setting,
     SETTING_PRETRAIN},
    {"transfer", 0, "KIND", "carry tables on always, or only after winning", flag_read_setting,
     SETTING_TRANSFER},
    {"transfer-chance", 0, "X", "the chance that they are then carried on", flag_read_setting,
     SETTING_TRANSFER_CHANCE},
    {0},
};
const FlagGroup training_flags = {"Training (what is not set, btqc chooses)", training};

static const Flag resume[] = {
    {"resume", 0, NULL, "go on from the .qtable in the output folder", flag_read_switch,
     AT(resumes)},
    {0},
};
const FlagGroup resume_flags = {NULL, resume};

static const Flag scoring[] = {
    {"eval-episodes", 0, "N", "how many episodes the closing comparison plays", flag_read_episodes,
     AT(session.compared_episodes)},
    {0},
};
const FlagGroup scoring_flags = {NULL, scoring};

static const Flag logs[] = {
    {"log", 0, "LOG.csv", "play recorded in the real game; repeatable", flag_read_list,
     AT(session.logs)},
    {0},
};
const FlagGroup log_flags = {NULL, logs};

static const Flag synthesis[] = {
    {"method", 0, "NAME", "smallest (default), or prevalence", flag_read_method, 0},
    {"tolerance", 0, "X",
     "the smallest tree within X of the best, in the\nobjective's units (default: 0.5% of the "
     "best)",
     flag_read_tolerance, 0},
    {"max-size", 0, "N", "the best tree of at most N tests and actions", flag_read_max_size, 0},
    {"aim", 0, "X", "a tree whose objective is near X; a rate is 0 to 1", flag_read_aim, 0},
    {"effort", 0, "X", "how long to search: low, normal, high or a multiplier", flag_read_effort,
     0},
    {"against", 0, "PLAYER", "an opponent that the tree must handle; repeatable", flag_read_list,
     AT(variety.opponents)},
    {"across", 0, "NAME=A,B,...", "values of a param that it must handle; repeatable",
     flag_read_assignment, AT(variety.params)},
    {0},
};
const FlagGroup synthesis_flags = {"Choosing the tree", synthesis};

static const Flag emit[] = {
    {"emit", 0, "KIND", "what to write (default: by the extension, or obj)", flag_read_emit, 0},
    {"target", 0, "TRIPLE", "the machine to compile for (default: this one)", flag_read_text,
     AT(emit_options.target)},
    {"cpu", 0, "NAME", "the processor; native is this one (default: any)", flag_read_text,
     AT(emit_options.cpu)},
    {"memory", 0, "BYTES", "the size of one agent's memory (default 64)", flag_read_memory, 0},
    {"namespace", 0, "NAME", "for the languages that have them", flag_read_text,
     AT(emit_options.namespace_name)},
    {0},
};
const FlagGroup emit_flags = {"Compiling the tree", emit};

static const Flag eval[] = {
    {"episodes", 0, "N", "how many to play (default: up to 10,000, by length)", flag_read_episodes,
     AT(episodes)},
    {"min", 0, "X", "fail if the objective is below X; a rate is 0 to 1", flag_read_minimum, 0},
    {"trace", 0, "LOG.csv", "record each decision", flag_read_text, AT(trace)},
    {"watch", 0, NULL, "show one episode, tick by tick", flag_read_switch, AT(watches)},
    {0},
};
const FlagGroup eval_flags = {NULL, eval};

void arguments_init(Arguments *arguments)
{
    static const char *const none[] = {NULL};
    *arguments = (Arguments){.variety = {none, none},
                             .start = none,
                             .mining.tests = none,
                             .distill.evolution = evolve_defaults()};
    arguments->session = (Session){
        .arena = arena_new(),
        .defines = none,
        .logs = none,
        .seed = 1,
        .simulator = {.thread_count = (int)MIN(g_get_num_processors(), THREAD_LIMIT),
                      .link_files = none},
        .inputs = g_ptr_array_new(),
    };
}

void arguments_clear(Arguments *arguments)
{
    g_clear_pointer(&arguments->session.inputs, g_ptr_array_unref);
    g_clear_pointer(&arguments->session.arena, arena_free);
}

const char *arguments_folder(const Arguments *arguments)
{
    return arguments->output != NULL ? arguments->output : DEFAULT_FOLDER;
}

const char *arguments_file(const Arguments *arguments, const char *extension)
{
    const char *path = arguments->output;
    if (path != NULL && !g_str_has_suffix(path, "/") && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return path;
    return output_path(&arguments->session, arguments_folder(arguments), arguments->operands[0],
                       extension);
}

static SynthesisGoal complete_goal(const Arguments *arguments)
{
    SynthesisGoal goal = arguments->goal;
    goal.seed = arguments->session.seed;
    goal.thread_count = arguments->session.simulator.thread_count;
    goal.progress = arguments->session.simulator.progress;
    return goal;
}

TrainRequest arguments_train_request(const Arguments *arguments)
{
    return (TrainRequest){.folder = arguments_folder(arguments),
                          .resumes = arguments->resumes,
                          .goal = complete_goal(arguments)};
}

TreeRequest arguments_tree_request(const Arguments *arguments, const char *path)
{
    return (TreeRequest){path,
                         arguments->force,
                         arguments->method,
                         complete_goal(arguments),
                         arguments->variety,
                         arguments->report};
}
