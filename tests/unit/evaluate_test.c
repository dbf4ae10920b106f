/* The statistics of an evaluation, and the verdict on rewards that is drawn from them. */
#include <criterion/criterion.h>
#include <math.h>

#include "driver/rewards.h"

Test(evaluate, margins_match_the_table_of_students_t)
{
    const struct {
        int count;
        double t;
    } cases[] = {{2, 12.706}, {3, 4.303}, {4, 3.182}, {10, 2.262}, {31, 2.042}, {1001, 1.962}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        double count = cases[index].count;
        Statistic statistic = {0};
        /* The offset would ruin a sum of squares. */
        for (int value = 0; value < cases[index].count; value++)
            statistic_add(&statistic, 1e9 + value);
        double deviation = sqrt(count * (count + 1) / 12);
        cr_expect_float_eq(statistic_deviation(&statistic), deviation, 1e-6);
        cr_expect_float_eq(statistic_margin(&statistic) * sqrt(count) / deviation, cases[index].t,
                           0.01, "with %g values", count);
    }
}

/* Returns and scores are uniform, 1 wide, around the given means. */
static Evaluation sample(GRand *random, int episodes, double mean_return, double mean_score)
{
    Evaluation evaluation = {.objective = BTQ_BY_SCORE, .episodes = (uint64_t)episodes};
    for (int episode = 0; episode < episodes; episode++) {
        statistic_add(&evaluation.total_reward, mean_return + g_rand_double(random) - 0.5);
        statistic_add(&evaluation.score, mean_score + g_rand_double(random) - 0.5);
    }
    return evaluation;
}

static int count_alarms(int episodes, double return_gain, double score_gain)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int alarms = 0;
    for (int trial = 0; trial < 200; trial++) {
        Evaluation before = sample(random, episodes, 0, 0);
        Evaluation after = sample(random, episodes, return_gain, score_gain);
        alarms += rewards_mislead(&after, &before);
    }
    return alarms;
}

Test(evaluate, noise_raises_no_alarm_about_rewards)
{
    for (int episodes = 10; episodes <= 1000; episodes *= 10) {
        cr_expect_eq(count_alarms(episodes, 0, 0), 0);
        cr_expect_eq(count_alarms(episodes, 0.1, 0.1), 0);
        cr_expect_eq(count_alarms(episodes, 0.2, 0.1), 0);
        cr_expect_eq(count_alarms(episodes, 5, 0.5), 0);
    }
}

Test(evaluate, a_return_that_rises_alone_raises_the_alarm)
{
    cr_expect_eq(count_alarms(1000, 1, 0), 200);
    cr_expect_eq(count_alarms(20, 5, -1), 200);
}
