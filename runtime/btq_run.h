/* The inside of a training run, shared by the trainer and by its search for a good length. */
#ifndef BTQ_RUN_H
#define BTQ_RUN_H

#include "btq_contest.h"
#include "btq_course.h"
#include "btq_trainer.h"
#include "btq_transfer.h"

typedef struct {
    BtqTraining *training;
    BtqLearners learners;
    BtqTransfer transfer;
    BtqLesson lesson;
    BtqCourse course;
    uint64_t next_keep; /* in turns */
    bool has_objective;
    double objective; /* of the latest checkpoint that was played */
} BtqRun;

/* Learns until the run has taken this many turns in all, or the plan's length is reached. */
BtqTrainingEnd btq_run_learn(BtqRun *run, uint64_t turns);

/* Plays `challenger` against `holder` on fresh episodes, with this many turns for each. */
BtqTrainingEnd btq_run_contest(BtqRun *run, const BtqTableFile *challenger,
                               const BtqTableFile *holder, uint64_t turns, BtqContest *contest);

/* Trains until the tables play no better, and leaves the best in the course's `champion`. */
BtqTrainingEnd btq_run_find_length(BtqRun *run);

static inline BtqTrainingEnd btq_training_end(BtqResult result)
{
    if (result == BTQ_FINISHED)
        return BTQ_TRAINED;
    return result == BTQ_FAULTED ? BTQ_TRAINING_FAULTED : BTQ_TRAINING_INTERRUPTED;
}

#endif
