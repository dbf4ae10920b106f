#include "cli/plan_flags.h"

#include <string.h>

#include "cli/flag_readers.h"

#define AT(member) offsetof(Arguments, member)
#define SETTING(member) AT(distill.evolution.member)

enum { COUNT_LIMIT = 1000000, NGRAM_LENGTH_LIMIT = 8 };

static bool read_state_limit(const Flag *flag, const char *text, Arguments *arguments,
                             GError **error)
{
    return flag_read_whole(flag, text, 1, GRAPH_STATE_LIMIT, &arguments->distill.state_limit,
                           error);
}

static bool read_method(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    arguments->distill.evolves = strcmp(text, "evolve") == 0;
    return arguments->distill.evolves || strcmp(text, "smallest") == 0 ||
           flag_refuse(flag, text, "smallest or evolve", error);
}

static bool read_starts(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    for (StartsKind kind = STARTS_SPEC; kind <= STARTS_ALL; kind++) {
        arguments->distill.starts = kind;
        if (strcmp(text, starts_name(kind)) == 0)
            return true;
    }
    return flag_refuse(flag, text, "spec, reachable or all", error);
}

static void *claim_setting(const Flag *flag, Arguments *arguments)
{
    arguments->evolve_flag = flag->name;
    return (char *)arguments + flag->place;
}

static bool read_teacher(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    claim_setting(flag, arguments);
    return flag_read_text(flag, text, arguments, error);
}

static bool read_count(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    uint64_t least = flag->place == SETTING(generations) ? 0 : 1;
    uint64_t most = flag->place == SETTING(horizon)        ? HORIZON_LIMIT
                    : flag->place == SETTING(ngram_length) ? NGRAM_LENGTH_LIMIT
                                                           : COUNT_LIMIT;
    return flag_read_whole(flag, text, least, most, claim_setting(flag, arguments), error);
}

static bool read_rate(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    double *rate = claim_setting(flag, arguments);
    return (flag_read_real(flag, text, rate, NULL) && *rate >= 0 && *rate <= 1) ||
           flag_refuse(flag, text, "a share from 0 to 1, such as 0.15", error);
}

static const Flag start[] = {
    {"start", 0, "NAME=VALUE,...", "set states after the spec's own start; repeatable",
     flag_read_list, AT(start)},
    {0},
};
const FlagGroup start_flags = {NULL, start};

static const Flag search[] = {
    {"max-states", 0, "N", "how many states the planner may meet (default:\n5,000,000, or 1.5 GB)",
     read_state_limit, 0},
    {0},
};
const FlagGroup search_flags = {NULL, search};

static const Flag distill[] = {
    {"method", 0, "NAME", "smallest (default), or evolve", read_method, 0},
    {"starts", 0, "KIND",
     "spec, reachable or all (default: the spec's if they\nare random, or else the widest that "
     "fit)",
     read_starts, 0},
    {"max-size", 0, "N", "the best tree of at most N tests and actions", flag_read_max_size, 0},
    {"tolerance", 0, "X",
     "the smallest tree whose mean cost is within X of\nthe planner's (default: 0.5% of that)",
     flag_read_tolerance, 0},
    {"effort", 0, "X", "how long to search: low, normal, high or a multiplier", flag_read_effort,
     0},
    {0},
};
const FlagGroup distill_flags = {"Choosing the tree", distill};

static const Flag evolve_settings[] = {
    {"teacher", 0, "POLICY", "copy a table or a tree, in place of the planner", read_teacher,
     AT(distill.teacher)},
    {"simulations", 0, "N", "how many starts to learn from (default 200)", read_count,
     SETTING(simulations)},
    {"ngram", 0, "N", "the length of a characteristic sequence (default 2)", read_count,
     SETTING(ngram_length)},
    {"sequences", 0, "N", "how many of them to keep (default 25)", read_count,
     SETTING(ngram_count)},
    {"population", 0, "N", "trees in a generation (default 300)", read_count, SETTING(population)},
    {"generations", 0, "N", "after the greedy first one (default 10)", read_count,
     SETTING(generations)},
    {"crossover", 0, "X", "the share of children that are crossed (default 0.5)", read_rate,
     SETTING(crossover_rate)},
    {"mutation", 0, "X", "the share that are mutated (default 0.15)", read_rate,
     SETTING(mutation_rate)},
    {"conditions", 0, "X", "the share of mutations that add or remove a\ncondition (default 0.35)",
     read_rate, SETTING(condition_rate)},
    {"elitism", 0, "X", "the share of the best that live on (default 0.02)", read_rate,
     SETTING(elite_share)},
    {"horizon", 0, "N", "the most actions of a run to compare (default 24)", read_count,
     SETTING(horizon)},
    {0},
};
const FlagGroup evolve_flags = {"With --method evolve", evolve_settings};

bool arguments_distill_request(const Arguments *arguments, DistillRequest *request, GError **error)
{
    TreeRequest tree = arguments_tree_request(arguments, arguments_file(arguments, ".bt"));
    *request = arguments->distill;
    request->path = tree.path;
    request->report_path = tree.report_path;
    request->force = tree.force;
    request->goal = tree.goal;
    if (!request->evolves && arguments->evolve_flag != NULL)
        return error_set(
            error, ERROR_USAGE, "--%s is a setting of --method evolve%s", arguments->evolve_flag,
            request->teacher != NULL ? "; 'btqc synthesize' finds the smallest tree for a table"
                                     : "");
    if (request->evolves && (tree.goal.has_tolerance || tree.goal.effort > 0))
        return error_set(error, ERROR_USAGE,
                         "--method evolve takes no --tolerance or --effort; --generations makes it "
                         "search longer");
    if (request->teacher != NULL && (request->starts != STARTS_DEFAULT || request->state_limit > 0))
        return error_set(error, ERROR_USAGE,
                         "--teacher plays the spec's own episodes, so it takes no --starts or "
                         "--max-states");
    return true;
}
