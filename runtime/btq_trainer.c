#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "btq_run.h"

/* The n-th update of a value moves it by (MEMORY + 1) / (MEMORY + n): all the way at first, which
 * suits a game without chance, and ever less, which averages chance out. */
#define ALPHA_MEMORY 50.0F

enum {
    REPORT_TURNS = 1 << 22,
    FIRST_PAUSE = 1000,
    KEEP_TURNS_PER_VALUE = 8,
    /* A point of the learning curve is measured with this fraction of the turns so far. */
    PLOT_DIVISOR = 100,
    /* So many turns without one decision mean that there will never be one. */
    IDLE_TURNS = 20000000,
    /* Over which a given range of epsilon falls, when no length is given. */
    OPEN_DECAY_STEPS = 1000000
};

static bool has_length(const BtqTrainingPlan *plan)
{
    return plan->steps != BTQ_NO_LIMIT || plan->episodes != BTQ_NO_LIMIT;
}

BtqLesson btq_first_lesson(const BtqTrainingPlan *plan)
{
    BtqLesson lesson = {
        .seed = plan->seed,
        .alpha_span = ALPHA_MEMORY + 1,
        .alpha_delay = ALPHA_MEMORY,
        .gamma = plan->gamma == BTQ_NOT_GIVEN ? BTQ_DEFAULT_GAMMA : plan->gamma,
        .first_epsilon = plan->first_epsilon,
        .last_epsilon = plan->last_epsilon,
        .decay = {has_length(plan) ? plan->steps : OPEN_DECAY_STEPS, plan->episodes, 0},
    };
    if (plan->alpha != BTQ_NOT_GIVEN) {
        lesson.alpha_floor = plan->alpha;
        lesson.alpha_span = 0;
    }
    if (plan->uses_ucb)
        lesson.exploration = BTQ_EXPLORES_BY_UCB;
    else if (plan->first_epsilon != BTQ_NOT_GIVEN)
        lesson.exploration = BTQ_EXPLORES_BY_EPSILON;
    return lesson;
}

static bool is_long_enough(const BtqRun *run)
{
    const BtqTrainingPlan *plan = run->training->plan;
    return run->course.done.steps >= plan->steps || run->course.done.episodes >= plan->episodes;
}

/* Where tables are carried on by the result, the trainer must see each episode's end. */
static BtqResult learn_stretch(BtqRun *run, uint64_t turns)
{
    BtqTraining *training = run->training;
    BtqLesson *lesson = &run->lesson;
    uint64_t episode = run->course.done.episodes;
    lesson->done = run->course.done;
    lesson->reward_scale = run->course.reward_scale;
    lesson->first_value = run->course.first_value;
    lesson->limit.steps = training->plan->steps;
    lesson->limit.episodes = lesson->results != NULL ? episode + 1 : training->plan->episodes;
    lesson->limit.turns = turns;
    BtqResult result = training->simulator->learn(training->game, lesson, &training->fault);
    run->course.done = lesson->done;
    run->course.reward_scale = lesson->reward_scale;
    if (result == BTQ_FINISHED && lesson->results != NULL &&
        lesson->done.steps < lesson->limit.steps)
        btq_transfer_after_episode(&run->transfer, lesson->seed, episode);
    return result;
}

BtqTrainingEnd btq_run_contest(BtqRun *run, const BtqTableFile *challenger,
                               const BtqTableFile *holder, uint64_t turns, BtqContest *contest)
{
    *contest = (BtqContest){
        .learners = &run->learners,
        .game = run->training->game,
        .seed = run->lesson.seed,
        .next_episode = run->course.contest_episodes,
        .turns = turns,
        .fault = &run->training->fault,
    };
    BtqResult result = btq_contest_run(contest, challenger, holder);
    return contest->is_short_of_memory ? BTQ_TRAINING_SHORT_OF_MEMORY : btq_training_end(result);
}

static BtqTableFile *make_file(BtqRun *run, bool is_finished);

/* Often at first, since a real game may be slow, and never so often that copying outweighs
 * learning. */
static void keep_checkpoint(BtqRun *run)
{
    const BtqTraining *training = run->training;
    const BtqCounts *done = &run->course.done;
    BtqTableFile *file = done->steps > 0 ? make_file(run, false) : NULL;
    if (file != NULL)
        training->keep(training->user, file);
    btq_table_file_free(file);
    if (training->report != NULL)
        training->report(training->user, done, run->has_objective ? &run->objective : NULL);
    uint64_t gap = done->turns / 4 < REPORT_TURNS ? done->turns / 4 : REPORT_TURNS;
    uint64_t cost = KEEP_TURNS_PER_VALUE * btq_learners_met_values(&run->learners);
    run->next_keep = done->turns + (gap > cost ? gap : cost) + 1;
}

BtqTrainingEnd btq_run_learn(BtqRun *run, uint64_t turns)
{
    const BtqTraining *training = run->training;
    const BtqCounts *done = &run->course.done;
    while (!is_long_enough(run) && done->turns < turns) {
        uint64_t next_report = (done->turns / REPORT_TURNS + 1) * REPORT_TURNS;
        uint64_t pause = next_report < turns ? next_report : turns;
        if (training->keep != NULL && done->turns >= run->next_keep)
            keep_checkpoint(run);
        if (training->keep != NULL && run->next_keep < pause)
            pause = run->next_keep;
        BtqResult result = learn_stretch(run, pause);
        if (result != BTQ_FINISHED)
            return btq_training_end(result);
        if (done->steps == 0 && done->turns > IDLE_TURNS)
            return BTQ_TRAINING_NEVER_DECIDES;
        if (training->report != NULL && done->turns >= next_report)
            training->report(training->user, done, run->has_objective ? &run->objective : NULL);
    }
    return BTQ_TRAINED;
}

static BtqTrainingEnd plot(BtqRun *run)
{
    BtqTableFile *latest = btq_learners_store(&run->learners);
    if (latest == NULL)
        return BTQ_TRAINING_SHORT_OF_MEMORY;
    BtqContest contest;
    BtqTrainingEnd end =
        btq_run_contest(run, latest, NULL, run->course.done.turns / PLOT_DIVISOR + 1, &contest);
    btq_table_file_free(latest);
    if (end == BTQ_TRAINED)
        run->training->plot(run->training->user, run->course.done.steps, contest.objective);
    return end;
}

/* It pauses at the same points whether or not anyone plots them. */
static BtqTrainingEnd learn_given_length(BtqRun *run)
{
    BtqTrainingEnd end = BTQ_TRAINED;
    for (uint64_t pause = FIRST_PAUSE; end == BTQ_TRAINED && !is_long_enough(run);
         pause += pause / 2) {
        if (run->course.done.turns >= pause)
            continue;
        end = btq_run_learn(run, pause);
        if (end == BTQ_TRAINED && run->training->plot != NULL)
            end = plot(run);
    }
    return end;
}

static BtqTrainingEnd pretrain(BtqRun *run)
{
    BtqTraining *training = run->training;
    for (uint32_t table = 0; table < run->learners.table_count; table++) {
        BtqResult result = training->simulator->pretrain(
            training->game, &run->lesson, run->learners.first_seats[table],
            training->plan->pretrain, &training->fault);
        if (result != BTQ_FINISHED) {
            /* Going on would pretrain again. */
            for (uint32_t spoiled = 0; spoiled <= table; spoiled++)
                btq_table_clear(&run->learners.tables[spoiled]);
            return btq_training_end(result);
        }
    }
    return BTQ_TRAINED;
}

static bool matches(const BtqRun *run, const BtqTableFile *file)
{
    return file == NULL || btq_learners_match(&run->learners, file);
}

static BtqTrainingEnd resume(BtqRun *run, const BtqTableFile *file)
{
    BtqTableFile *working = NULL;
    bool fits = btq_course_load(&run->course, &working, file) && matches(run, file) &&
                matches(run, working) && matches(run, run->course.kept) &&
                matches(run, run->course.champion);
    if (fits)
        btq_learners_load(&run->learners, working != NULL ? working : file);
    btq_table_file_free(working);
    run->transfer.high_score = run->course.high_score;
    if (has_length(run->training->plan))
        btq_course_close(&run->course);
    return fits ? BTQ_TRAINED : BTQ_TRAINING_CANNOT_RESUME;
}

static BtqTrainingEnd carry_out(BtqRun *run)
{
    const BtqTraining *training = run->training;
    const BtqTrainingPlan *plan = training->plan;
    if (!btq_learners_open(&run->learners, training->simulator, plan->players,
                           plan->has_separate_tables) ||
        !btq_transfer_open(&run->transfer, &run->learners, plan->transfers_only_wins,
                           plan->transfer_chance))
        return BTQ_TRAINING_SHORT_OF_MEMORY;
    run->lesson = btq_first_lesson(plan);
    run->lesson.players = run->learners.players;
    run->lesson.results = run->transfer.results;
    BtqTrainingEnd end = BTQ_TRAINED;
    if (training->resumed != NULL)
        end = resume(run, training->resumed);
    if (end == BTQ_TRAINED && plan->pretrain > 0 && btq_learners_met_values(&run->learners) == 0)
        end = pretrain(run);
    if (end != BTQ_TRAINED)
        return end;
    btq_transfer_keep(&run->transfer);
    return has_length(plan) ? learn_given_length(run) : btq_run_find_length(run);
}

static BtqTableFile *copy_file(const BtqTableFile *file)
{
    size_t length = 0;
    const char *problem = NULL;
    unsigned char *bytes = btq_table_file_encode(file, &length);
    BtqTableFile *copy = bytes == NULL ? NULL : btq_table_file_decode(bytes, length, &problem);
    free(bytes);
    if (copy != NULL) {
        free(copy->resume_bytes);
        copy->resume_bytes = NULL;
    }
    return copy;
}

/* The file's own tables are always the best known, so an interrupted run's can be used as well. */
static BtqTableFile *make_file(BtqRun *run, bool is_finished)
{
    BtqCourse *course = &run->course;
    BtqTableFile *best = course->champion != NULL ? course->champion : course->kept;
    BtqTableFile *working = NULL;
    BtqTableFile *file = NULL;
    if (best == NULL) {
        file = btq_learners_store(&run->learners);
    } else if (is_finished) {
        file = course->champion;
        course->champion = NULL;
    } else {
        working = btq_learners_store(&run->learners);
        file = working == NULL ? NULL : copy_file(best);
    }
    if (file == NULL) {
        btq_table_file_free(working);
        return NULL;
    }
    const BtqTrainingPlan *plan = run->training->plan;
    free(file->resume_bytes);
    free(file->interface_source);
    file->interface_source = btq_copy_text(plan->interface_source, strlen(plan->interface_source));
    file->seed = plan->seed;
    course->high_score = run->transfer.high_score;
    bool is_whole = btq_course_save(course, working, file) && file->interface_source != NULL;
    btq_table_file_free(working);
    if (is_whole)
        return file;
    btq_table_file_free(file);
    return NULL;
}

void btq_train(void *training)
{
    BtqRun run = {.training = training, .course = {.high_score = -INFINITY}};
    BtqTrainingEnd end = carry_out(&run);
    if (end == BTQ_TRAINED && !has_length(run.training->plan) && run.course.done.steps == 0)
        end = BTQ_TRAINING_NEVER_DECIDES;
    run.training->file = NULL;
    if (end == BTQ_TRAINED || end == BTQ_TRAINING_INTERRUPTED) {
        run.training->file = make_file(&run, end == BTQ_TRAINED);
        if (run.training->file == NULL)
            end = BTQ_TRAINING_SHORT_OF_MEMORY;
    }
    run.training->end = end;
    btq_course_close(&run.course);
    btq_transfer_close(&run.transfer);
    btq_learners_close(&run.learners);
}

const char *btq_training_problem(const BtqTraining *training)
{
    switch (training->end) {
    case BTQ_TRAINING_FAULTED:
        return training->fault.message;
    case BTQ_TRAINING_NEVER_DECIDES:
        return "no learner ever gets to decide: each is inactive, done or without an available "
               "action on every turn, or the episode ends first";
    case BTQ_TRAINING_CANNOT_RESUME:
        return "its tables are not the ones that this run trains: the agents that learn, their "
               "observations or actions, or the setting 'tables' has changed";
    default:
        return "there is not enough memory for the Q-tables";
    }
}
