/* A whole training run. `btqc train` and the stand-alone program both come here, which is why they
 * write the same bytes. */
#ifndef BTQ_TRAINER_H
#define BTQ_TRAINER_H

#include "btq_table.h"

#define BTQ_NO_LIMIT UINT64_MAX
#define BTQ_NOT_GIVEN (-1.0F)
#define BTQ_DEFAULT_GAMMA 0.99F

typedef struct {
    const BtqPlayer *players; /* by seat; a learner's table is left null */
    const char *interface_source;
    uint64_t seed;
    uint64_t steps, episodes; /* with no limit on either, training finds its own length */
    float alpha, gamma;
    float first_epsilon, last_epsilon;
    bool uses_ucb;
    bool has_separate_tables;
    uint32_t pretrain;
    bool transfers_only_wins;
    float transfer_chance;
} BtqTrainingPlan;

typedef enum {
    BTQ_TRAINED,
    BTQ_TRAINING_INTERRUPTED,
    BTQ_TRAINING_FAULTED,
    BTQ_TRAINING_SHORT_OF_MEMORY,
    BTQ_TRAINING_NEVER_DECIDES,
    BTQ_TRAINING_CANNOT_RESUME
} BtqTrainingEnd;

typedef struct {
    const BtqSimulator *simulator;
    BtqGame *game;
    const BtqTrainingPlan *plan;
    const BtqTableFile *resumed; /* may be null */
    /* Called now and then, if not null. `objective` is null until a checkpoint has been played. */
    void (*report)(void *user, const BtqCounts *done, const double *objective);
    /* If not null, hears how the greedy policy plays as the run goes on: where training finds its
     * own length, the best so far. It makes no difference to the tables. */
    void (*plot)(void *user, uint64_t steps, double objective);
    /* If not null, is shown now and then the file that an interruption would have left. */
    void (*keep)(void *user, const BtqTableFile *file);
    void *user;

    BtqTrainingEnd end;
    BtqTableFile *file; /* the caller's to free; null unless trained or interrupted */
    BtqFault fault;
} BtqTraining;

/* The rates and the exploration that a run starts with. */
BtqLesson btq_first_lesson(const BtqTrainingPlan *plan);

/* Takes a BtqTraining, so that it can be a thread's work. */
void btq_train(void *training);

/* One sentence on a run that gave no file. */
const char *btq_training_problem(const BtqTraining *training);

/* What the stand-alone program carries out. */
extern const BtqTrainingPlan btq_plan;
extern const char btq_spec_name[];
extern const char btq_table_name[];

#endif
