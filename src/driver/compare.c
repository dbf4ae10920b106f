#include "driver/compare.h"

enum { CLOSE_LOOK_TURNS = 8000000, QUICK_LOOK_TURNS = 2000000 };

const BtqPlayer *comparison_line_up(const Session *session, const Game *game,
                                    const Comparison *comparison, const Policy *policy,
                                    GError **error)
{
    return seating_fill(session, &game->spec, comparison->open_seats, policy, &comparison->rivals,
                        error);
}

typedef struct {
    const Session *session;
    const Game *game;
    const Comparison *comparison;
} Contest;

/* Leaves the line-up in `plan`. */
static bool play_policy(const Contest *contest, const Policy *policy, EvaluationPlan *plan,
                        Evaluation *evaluation, GError **error)
{
    plan->players =
        comparison_line_up(contest->session, contest->game, contest->comparison, policy, error);
    return plan->players != NULL &&
           evaluate(contest->session, contest->game, plan, evaluation, error);
}

bool compare_policies(const Session *session, Game *game, const MaxQFile *tables,
                      const TreeFile *trees, Comparison *comparison, GError **error)
{
    Policy tree = {.name = "the tree file", .trees = trees};
    Policy table = {.name = "the table file", .tables = tables};
    Policy random = {.name = "random"};
    Contest contest = {session, game, comparison};
    *comparison = (Comparison){.rivals = trees != NULL ? tree : table};
    comparison->open_seats =
        seating_script_rivals(session, &game->spec, game->players, &game->own_settings, error);
    if (comparison->open_seats == NULL)
        return false;
    uint64_t episodes = session->compared_episodes;
    EvaluationPlan tree_plan = {.episodes = episodes, .turn_budget = CLOSE_LOOK_TURNS};
    if (trees != NULL && !play_policy(&contest, &tree, &tree_plan, &comparison->tree, error))
        return false;
    EvaluationPlan table_plan = {.episodes = MAX(episodes, comparison->tree.episodes),
                                 .turn_budget = QUICK_LOOK_TURNS};
    EvaluationPlan random_plan = {.episodes = episodes, .turn_budget = QUICK_LOOK_TURNS};
    if (!play_policy(&contest, &table, &table_plan, &comparison->table, error) ||
        !play_policy(&contest, &random, &random_plan, &comparison->random, error))
        return false;
    comparison->rewards_mislead = rewards_mislead(&comparison->table, &comparison->random);
    return !comparison->rewards_mislead ||
           rewards_measure(session, game, table_plan.players, &comparison->earnings, error);
}
