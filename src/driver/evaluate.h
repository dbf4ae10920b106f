/* Measuring how well a line-up plays. Episodes are played in batches and added up in order, so the
 * figures do not depend on the threads, and memory does not grow with the episodes. */
#ifndef BTQC_DRIVER_EVALUATE_H
#define BTQC_DRIVER_EVALUATE_H

#include "driver/game.h"

/* Of one figure, over episodes. */
typedef struct {
    uint64_t count;
    double mean;
    double squares; /* the sum of squared distances from the mean */
    double least, greatest;
} Statistic;

void statistic_add(Statistic *statistic, double value);
double statistic_deviation(const Statistic *statistic);

/* Half the width of the mean's 95% interval; 0 with fewer than two values. */
double statistic_margin(const Statistic *statistic);

typedef struct {
    const BtqPlayer *players;
    uint64_t episodes;           /* 0: a round number that takes about `turn_budget` turns */
    uint64_t turn_budget;        /* of all seats together */
    const BtqObserver *observer; /* may be null */
} EvaluationPlan;

typedef struct {
    BtqObjective objective;
    uint64_t episodes;
    uint64_t steps;
    uint64_t turns; /* ticks times seats: a measure of the work */
    uint64_t cut_count;
    uint64_t wins, losses, ties;
    Statistic total_reward, score, rival_score;
    double seconds;
} Evaluation;

/* The game must be started. */
bool evaluate(const Session *session, const Game *game, const EvaluationPlan *plan,
              Evaluation *evaluation, GError **error);

/* The `episodes` of a plan that only samples play: 0, unless the user asked for very few. */
uint64_t evaluation_sample_size(const Session *session);

/* The mean return, the mean score or the win rate, and half the width of its 95% interval. */
double evaluation_objective(const Evaluation *evaluation);
double evaluation_margin(const Evaluation *evaluation);

/* "return", "score" or "win rate". */
const char *objective_name(BtqObjective objective);

/* Of those names, and "agreement". */
bool objective_is_rate(const char *name);

#endif
