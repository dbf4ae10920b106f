#include "driver/evaluate.h"

#include <math.h>

#include "base/numbers.h"

enum {
    /* Played first, to learn how long an episode is. */
    PILOT_EPISODES = 10,
    MOST_CHOSEN_EPISODES = 10000,
    /* A batch is long enough that threads seldom wait for its last episode. */
    BATCH_TURNS = 40000000,
    BATCH_EPISODE_LIMIT = 1 << 18
};

static const double NORMAL_95 = 1.959964;

void statistic_add(Statistic *statistic, double value)
{
    if (statistic->count++ == 0)
        statistic->least = statistic->greatest = value;
    statistic->least = MIN(statistic->least, value);
    statistic->greatest = MAX(statistic->greatest, value);
    double distance = value - statistic->mean;
    statistic->mean += distance / (double)statistic->count;
    statistic->squares += distance * (value - statistic->mean);
}

double statistic_deviation(const Statistic *statistic)
{
    return statistic->count < 2 ? 0 : sqrt(statistic->squares / (double)(statistic->count - 1));
}

/* Student's t for a 95% interval: exact for one degree of freedom, then by its series in 1/n. */
static double student_95(uint64_t degrees)
{
    double x = 1 / (double)degrees;
    return degrees == 1 ? 12.706 : NORMAL_95 + x * (2.3723 + x * (2.8225 + x * (2.5558 + x * 2.1)));
}

double statistic_margin(const Statistic *statistic)
{
    if (statistic->count < 2)
        return 0;
    return student_95(statistic->count - 1) * statistic_deviation(statistic) /
           sqrt((double)statistic->count);
}

double evaluation_objective(const Evaluation *evaluation)
{
    if (evaluation->objective == BTQ_BY_WINS)
        return (double)evaluation->wins / (double)evaluation->episodes;
    return evaluation->objective == BTQ_BY_SCORE ? evaluation->score.mean
                                                 : evaluation->total_reward.mean;
}

double evaluation_margin(const Evaluation *evaluation)
{
    if (evaluation->objective != BTQ_BY_WINS)
        return statistic_margin(evaluation->objective == BTQ_BY_SCORE ? &evaluation->score
                                                                      : &evaluation->total_reward);
    /* Agresti and Coull's interval, which does not shrink to nothing when every game is won. */
    double games = (double)evaluation->episodes + 4;
    double rate = ((double)evaluation->wins + 2) / games;
    return NORMAL_95 * sqrt(rate * (1 - rate) / games);
}

const char *objective_name(BtqObjective objective)
{
    return objective == BTQ_BY_WINS ? "win rate" : objective == BTQ_BY_SCORE ? "score" : "return";
}

bool objective_is_rate(const char *name)
{
    return g_str_equal(name, "win rate") || g_str_equal(name, "agreement");
}

static void add_outcome(Evaluation *evaluation, const BtqOutcome *outcome, int32_t seat_count)
{
    evaluation->episodes++;
    evaluation->steps += outcome->steps;
    evaluation->turns += (uint64_t)MAX(outcome->ticks, 1) * (uint64_t)seat_count;
    evaluation->cut_count += outcome->was_cut;
    statistic_add(&evaluation->total_reward, outcome->total_reward);
    statistic_add(&evaluation->score, outcome->score);
    if (evaluation->objective != BTQ_BY_WINS)
        return;
    statistic_add(&evaluation->rival_score, outcome->rival_score);
    if (outcome->objective > 0)
        evaluation->wins++;
    else if (outcome->score < outcome->rival_score)
        evaluation->losses++;
    else
        evaluation->ties++;
}

static bool play_batch(const Session *session, const Game *game, const EvaluationPlan *plan,
                       uint64_t count, Evaluation *evaluation, GError **error)
{
    g_autofree BtqOutcome *outcomes = g_new0(BtqOutcome, count);
    BtqMatch match = {.players = plan->players,
                      .seed = session->seed,
                      .first_episode = BTQ_EVALUATION_EPISODES + evaluation->episodes,
                      .episode_count = (uint32_t)count,
                      .outcomes = outcomes,
                      .observer = plan->observer};
    if (!simulator_play(game->simulator, &match, 1, error))
        return false;
    for (uint64_t episode = 0; episode < count; episode++)
        add_outcome(evaluation, &outcomes[episode], game->spec.model->seat_count);
    return true;
}

static uint64_t episodes_within(const Evaluation *evaluation, uint64_t turns)
{
    return turns / (evaluation->turns / evaluation->episodes);
}

/* The greatest of 10, 20, 50, 100 and so on that fits the budget. */
static uint64_t choose_episodes(const Evaluation *pilot, uint64_t turn_budget)
{
    uint64_t most = MIN(episodes_within(pilot, turn_budget), MOST_CHOSEN_EPISODES);
    uint64_t power = PILOT_EPISODES;
    while (power * 10 <= most)
        power *= 10;
    return power * (power * 5 <= most ? 5 : power * 2 <= most ? 2 : 1);
}

uint64_t evaluation_sample_size(const Session *session)
{
    return session->compared_episodes < PILOT_EPISODES ? session->compared_episodes : 0;
}

static void show_progress(const Session *session, uint64_t played, uint64_t total)
{
    g_autofree char *line = g_strdup_printf(
        "playing: %s of %s episodes", number_grouped(played).text, number_grouped(total).text);
    progress_show(session->simulator.progress, line);
}

bool evaluate(const Session *session, const Game *game, const EvaluationPlan *plan,
              Evaluation *evaluation, GError **error)
{
    *evaluation = (Evaluation){.objective = spec_objective(&game->spec)};
    gint64 start = g_get_monotonic_time();
    uint64_t pilot = plan->episodes > 0 ? MIN(plan->episodes, PILOT_EPISODES) : PILOT_EPISODES;
    if (!play_batch(session, game, plan, pilot, evaluation, error))
        return false;
    uint64_t total =
        plan->episodes > 0 ? plan->episodes : choose_episodes(evaluation, plan->turn_budget);
    while (evaluation->episodes < total) {
        if (progress_is_interrupted(session->simulator.progress))
            return error_set(error, ERROR_INTERRUPTED, "interrupted");
        show_progress(session, evaluation->episodes, total);
        uint64_t batch = MAX(episodes_within(evaluation, BATCH_TURNS), PILOT_EPISODES);
        batch = MIN(batch * (uint64_t)session->simulator.thread_count, BATCH_EPISODE_LIMIT);
        if (!play_batch(session, game, plan, MIN(batch, total - evaluation->episodes), evaluation,
                        error))
            return false;
    }
    evaluation->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return true;
}
