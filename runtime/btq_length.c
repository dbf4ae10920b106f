/* Training with no length given. Checkpoints come at growing intervals, and each plays against the
 * best so far; an attempt ends when it has gone several times as long as it took to make its last
 * gain. Lengths are in turns, never seconds, so the result is the same on every machine. */
#include <math.h>

#include "btq_contest.h"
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
    MOST_CEILING = 1000000000,
    /* Self-play has no fixed yardstick, so it just trains this many times the least length. */
    SELF_PLAY_FACTOR = 4,
    /* A contest's share of the turns so far, for each side. */
    CONTEST_DIVISOR = 12,
    /* After a first attempt longer than this, there is no second. */
    SECOND_ATTEMPT_TURNS = 60000000
};

/* The second attempt looks ten times as far ahead, and hopes the best of what it has not tried. */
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
    BtqContest contest = {
        .learners = &run->learners,
        .game = run->training->game,
        .seed = run->lesson.seed,
        .next_episode = run->course.contest_episodes,
        .turns = turns,
        .fault = &run->training->fault,
    };
    BtqResult result = btq_contest_run(&contest, challenger, holder);
    if (result != BTQ_FINISHED)
        return btq_training_end(result);
    if (contest.is_short_of_memory)
        return BTQ_TRAINING_SHORT_OF_MEMORY;
    run->course.contest_episodes = contest.next_episode;
    if (contest.has_played && contest.verdict != BTQ_WORSE) {
        run->has_objective = true;
        run->objective = contest.objective;
    }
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
    if (end == BTQ_TRAINED && course->kept != NULL && !run->learners.is_self_play)
        end = challenge(run, latest, course->kept, turns / CONTEST_DIVISOR, &verdict);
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

static BtqTrainingEnd make_attempt(BtqRun *run)
{
    BtqCourse *course = &run->course;
    if (course->attempt > 0 && run->training->plan->gamma == BTQ_NOT_GIVEN)
        run->lesson.gamma = FAR_GAMMA;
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

static bool deserves_second_attempt(const BtqRun *run)
{
    const BtqTrainingPlan *plan = run->training->plan;
    return run->course.attempt == 0 && run->course.done.turns < SECOND_ATTEMPT_TURNS &&
           run->training->simulator->objective != BTQ_BY_WINS && !plan->transfers_only_wins &&
           plan->pretrain == 0 && run->lesson.exploration == BTQ_EXPLORES_VARIOUSLY &&
           plan->alpha == BTQ_NOT_GIVEN && plan->gamma == BTQ_NOT_GIVEN;
}

static float hopeful_value(const BtqCourse *course)
{
    float highest = 0;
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
        if (!deserves_second_attempt(run))
            break;
        course->attempt++;
        course->first_value = hopeful_value(course);
        for (uint32_t table = 0; table < run->learners.table_count; table++)
            btq_table_clear(&run->learners.tables[table]);
        begin_attempt(course);
    }
    course->next_checkpoint = 0;
    return BTQ_TRAINED;
}
