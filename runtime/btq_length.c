/* Training with no length given. Checkpoints come at growing intervals, and each plays against the
 * best so far; an attempt ends when it has gone several times as long as it took to make its last
 * gain. Lengths are in turns, never seconds, so the result is the same on every machine. */
#include <math.h>

#include "btq_run.h"

enum {
    FIRST_CHECKPOINT = 50000,
    PATIENCE = 3,
    /* An attempt's least and greatest lengths grow with the number of values that it has met. */
    LEAST_PER_VALUE = 500,
    LEAST_FLOOR = 2000000,
    LEAST_CEILING = 50000000,
    MOST_PER_VALUE = 10000,
    MOST_FLOOR = 30000000,
    MOST_CEILING = 400000000,
    /* Self-play has no fixed yardstick, so it just trains this many times the least length. */
    SELF_PLAY_FACTOR = 4,
    /* A contest's share of the turns so far, for each side. */
    CONTEST_DIVISOR = 12,
    /* No further attempt begins after this. */
    LAST_ATTEMPT_TURNS = 25000000,
    LONG_EPISODE_TICKS = 200
};

/* The first attempt is plain. The second hopes the best of whatever it has not tried, which draws
 * it past small rewards to distant ones. The third, for long episodes, also looks further ahead.
 * Hope has to be unlearned, so the later ones keep their rate up for longer. */
typedef enum { PLAIN_ATTEMPT, HOPEFUL_ATTEMPT, FAR_ATTEMPT } Attempt;
#define HOPEFUL_MEMORY 1000.0F
#define FAR_GAMMA 0.999F

static uint64_t within(uint64_t value, uint64_t low, uint64_t high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

static uint64_t attempt_turns(const BtqCourse *course)
{
    return course->done.turns - course->attempt_start;
}

static uint64_t least_turns(const BtqRun *run)
{
    uint64_t values = btq_learners_met_values(&run->learners);
    return within(values * LEAST_PER_VALUE, LEAST_FLOOR, LEAST_CEILING);
}

static bool attempt_is_over(const BtqRun *run)
{
    const BtqCourse *course = &run->course;
    uint64_t turns = attempt_turns(course);
    if (course->kept == NULL)
        return false;
    if (run->learners.is_self_play)
        return turns >= SELF_PLAY_FACTOR * least_turns(run);
    uint64_t values = btq_learners_met_values(&run->learners);
    return turns >= within(values * MOST_PER_VALUE, MOST_FLOOR, MOST_CEILING) ||
           (turns >= least_turns(run) && turns >= PATIENCE * course->last_gain);
}

/* The challenger takes the holder's place unless it plays worse: among equals, the later has had
 * longer to settle. On an interruption nothing has changed. */
static BtqTrainingEnd challenge(BtqRun *run, const BtqTableFile *challenger,
                                const BtqTableFile *holder, uint64_t turns, BtqVerdict *verdict)
{
    BtqContest contest;
    BtqTrainingEnd end =
        btq_run_contest(run, challenger, holder, holder != NULL ? turns : turns / 8 + 1, &contest);
    if (end != BTQ_TRAINED)
        return end;
    if (holder == NULL)
        contest.verdict = BTQ_BETTER;
    run->course.contest_episodes = contest.next_episode;
    bool is_best = run->course.champion == NULL
                       ? contest.verdict != BTQ_WORSE
                       : holder == run->course.champion && contest.verdict == BTQ_BETTER;
    if (contest.has_played && is_best) {
        run->has_objective = true;
        run->objective = contest.objective;
    }
    if (run->has_objective && run->training->plot != NULL)
        run->training->plot(run->training->user, run->course.done.steps, run->objective);
    *verdict = contest.verdict;
    return BTQ_TRAINED;
}

static BtqTrainingEnd checkpoint(BtqRun *run)
{
    BtqCourse *course = &run->course;
    uint64_t turns = attempt_turns(course);
    BtqTableFile *latest = btq_learners_store(&run->learners);
    BtqTrainingEnd end = latest == NULL ? BTQ_TRAINING_SHORT_OF_MEMORY : BTQ_TRAINED;
    BtqVerdict verdict = BTQ_BETTER;
    if (end == BTQ_TRAINED)
        end = challenge(run, latest, run->learners.is_self_play ? NULL : course->kept,
                        turns / CONTEST_DIVISOR, &verdict);
    if (end != BTQ_TRAINED) {
        btq_table_file_free(latest);
        return end;
    }
    btq_table_file_free(verdict == BTQ_WORSE ? latest : course->kept);
    if (verdict != BTQ_WORSE)
        course->kept = latest;
    /* While much is still being discovered, a reward may lie just ahead. */
    uint64_t met_values = btq_learners_met_values(&run->learners);
    if (verdict == BTQ_BETTER || met_values > course->met_values + course->met_values / 10)
        course->last_gain = turns;
    course->met_values = met_values;
    course->next_checkpoint = turns + turns / 3;
    return BTQ_TRAINED;
}

static bool leaves_rates_open(const BtqRun *run)
{
    const BtqTrainingPlan *plan = run->training->plan;
    return plan->alpha == BTQ_NOT_GIVEN && plan->gamma == BTQ_NOT_GIVEN && plan->pretrain == 0 &&
           !plan->transfers_only_wins && run->lesson.exploration == BTQ_EXPLORES_VARIOUSLY;
}

static BtqTrainingEnd make_attempt(BtqRun *run)
{
    BtqCourse *course = &run->course;
    if (course->attempt >= HOPEFUL_ATTEMPT && leaves_rates_open(run)) {
        run->lesson.alpha_span = HOPEFUL_MEMORY + 1;
        run->lesson.alpha_delay = HOPEFUL_MEMORY;
        if (course->attempt == FAR_ATTEMPT)
            run->lesson.gamma = FAR_GAMMA;
    }
    while (!attempt_is_over(run)) {
        BtqTrainingEnd end = btq_run_learn(run, course->attempt_start + course->next_checkpoint);
        if (end == BTQ_TRAINED)
            end = checkpoint(run);
        if (end != BTQ_TRAINED)
            return end;
    }
    return BTQ_TRAINED;
}

/* A later attempt must be clearly better to replace an earlier one. */
static BtqTrainingEnd crown(BtqRun *run)
{
    BtqCourse *course = &run->course;
    BtqVerdict verdict = BTQ_BETTER;
    if (course->champion != NULL) {
        BtqTrainingEnd end = challenge(run, course->kept, course->champion,
                                       course->done.turns / CONTEST_DIVISOR, &verdict);
        if (end != BTQ_TRAINED)
            return end;
    }
    btq_table_file_free(verdict == BTQ_BETTER ? course->champion : course->kept);
    if (verdict == BTQ_BETTER)
        course->champion = course->kept;
    course->kept = NULL;
    return BTQ_TRAINED;
}

static bool deserves_another_attempt(const BtqRun *run)
{
    const BtqCourse *course = &run->course;
    const BtqSimulator *simulator = run->training->simulator;
    if (course->attempt == FAR_ATTEMPT || course->done.turns >= LAST_ATTEMPT_TURNS ||
        simulator->objective == BTQ_BY_WINS || !leaves_rates_open(run))
        return false;
    return course->attempt == PLAIN_ATTEMPT || simulator->tick_limit > LONG_EPISODE_TICKS;
}

static float hopeful_value(const BtqRun *run)
{
    const BtqCourse *course = &run->course;
    float highest = run->training->simulator->largest_reward;
    for (uint32_t index = 0; index < course->champion->table_count; index++) {
        const BtqStoredTable *table = &course->champion->tables[index];
        for (size_t value = 0; value < table->row_count * (size_t)table->action_count; value++)
            highest = table->values[value] > highest ? table->values[value] : highest;
    }
    return highest > 0 ? highest : course->reward_scale == 0;
}

static void begin_attempt(BtqCourse *course)
{
    course->attempt_start = course->done.turns;
    course->next_checkpoint = FIRST_CHECKPOINT;
    course->last_gain = 0;
    course->met_values = 0;
}

BtqTrainingEnd btq_run_find_length(BtqRun *run)
{
    BtqCourse *course = &run->course;
    /* Tables from a finished run are the ones to beat. */
    if (course->next_checkpoint == 0) {
        begin_attempt(course);
        if (course->done.steps > 0)
            course->kept = btq_learners_store(&run->learners);
    }
    for (;;) {
        BtqTrainingEnd end = make_attempt(run);
        if (end == BTQ_TRAINED)
            end = crown(run);
        if (end != BTQ_TRAINED)
            return end;
        if (!deserves_another_attempt(run))
            break;
        course->attempt++;
        course->first_value = hopeful_value(run);
        for (uint32_t table = 0; table < run->learners.table_count; table++)
            btq_table_clear(&run->learners.tables[table]);
        begin_attempt(course);
    }
    course->next_checkpoint = 0;
    return BTQ_TRAINED;
}
