/* btqc eval: how well a policy plays. */
#include "cli/describe.h"
#include "cli/watch.h"
#include "driver/trace.h"

/* Of all seats together, where the number of episodes is left to us. A log takes a row a turn. */
enum { TURN_BUDGET = 50000000, TRACE_TURN_BUDGET = 500000 };

static void add_statistic(GString *text, const char *name, const Statistic *statistic)
{
    g_string_append_printf(text, "  %-13s%-22s deviation %.4g, from %.6g to %.6g\n", name,
                           estimate_text(statistic->mean, statistic_margin(statistic), false).text,
                           statistic_deviation(statistic), statistic->least, statistic->greatest);
}

static void describe_play(const Game *game, const Evaluation *evaluation, GString *text)
{
    g_string_append_printf(text, "Played %s",
                           count_text((double)evaluation->episodes, "episode").text);
    if (evaluation->objective == BTQ_BY_WINS)
        g_string_append_printf(text, " as team %d",
                               seating_lowest_team(game->spec.model, game->players));
    g_string_append_printf(text, " in %s; %s reached the time limit.\n",
                           count_text((double)evaluation->steps, "step").text,
                           number_grouped(evaluation->cut_count).text);
    if (evaluation->objective == BTQ_BY_WINS)
        g_string_append_printf(
            text, "  %-13s%-22s wins %s, losses %s, ties %s\n", "win rate",
            estimate_text(evaluation_objective(evaluation), evaluation_margin(evaluation), true)
                .text,
            number_grouped(evaluation->wins).text, number_grouped(evaluation->losses).text,
            number_grouped(evaluation->ties).text);
    if (evaluation->objective != BTQ_BY_RETURN)
        add_statistic(text, "mean score", &evaluation->score);
    if (evaluation->objective == BTQ_BY_WINS)
        add_statistic(text, "rival score", &evaluation->rival_score);
    add_statistic(text, "mean return", &evaluation->total_reward);
}

static bool play(const Arguments *arguments, Game *game, GString *text, Evaluation *evaluation,
                 GError **error)
{
    const Session *session = &arguments->session;
    Policy policy;
    if (!game_open(session, arguments->operands[0], game, error) ||
        !policy_open(session, &game->spec, arguments->operands[1], &policy, error))
        return false;
    EvaluationPlan plan = {.episodes = arguments->episodes, .turn_budget = TURN_BUDGET};
    plan.players = seating_fill(session, &game->spec, game->players, &policy, &policy, error);
    if (plan.players == NULL || !game_start(session, game, error))
        return false;
    if (arguments->watches) {
        plan.episodes = MAX(plan.episodes, 1);
        if (!watch_episode(session, game, plan.players, text, error))
            return false;
    }
    if (arguments->trace == NULL)
        return evaluate(session, game, &plan, evaluation, error);
    plan.turn_budget = TRACE_TURN_BUDGET;
    return evaluate_with_trace(session, game, &plan, arguments->trace, evaluation, error);
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    g_auto(Game) game = {0};
    Evaluation evaluation;
    if (arguments->watches && arguments->wants_json)
        return error_set(error, ERROR_USAGE,
                         "--watch has no JSON form; --trace records play as data");
    if (!play(arguments, &game, report->text, &evaluation, error))
        return false;
    describe_play(&game, &evaluation, report->text);
    const char *name = objective_name(evaluation.objective);
    json_add_text(report->json, "objective_name", name);
    describe_evaluation(&evaluation, report->json);
    if (arguments->trace != NULL)
        describe_files(&arguments->trace, 1, report);
    double objective = evaluation_objective(&evaluation);
    if (arguments->has_minimum && objective < arguments->minimum)
        return error_set(error, ERROR_INPUT, "the %s is %.9g, below the minimum of %.9g", name,
                         objective, arguments->minimum);
    return true;
}

const Command command_eval = {
    .name = "eval",
    .operands = "SPEC POLICY",
    .summary = "measure how well a tree or table plays",
    .description = "Plays POLICY for the teams that would learn. It is a tree file, a table, the\n"
                   "name of a tree in the spec, or random. Where teams compete, results are seen\n"
                   "from the lowest team that it plays. Each +/- is a 95% confidence interval.\n",
    .examples = "  btqc eval guard.btq out/guard.bt --episodes 10000 --min 100\n"
                "  btqc eval guard.btq random --trace play.csv\n"
                "  btqc eval ctf.btq new.bt --team 1=old.bt\n",
    .groups = (const FlagGroup *const[]){&common_flags, &spec_flags, &eval_flags, &run_flags, NULL},
    .heeds_interruption = true,
    .run = run,
};
