/* Training runs, in this process or as a program of their own. */
#ifndef BTQC_SIM_TRAINING_H
#define BTQC_SIM_TRAINING_H

#include "policy/qtable.h"
#include "sim/simulator.h"

/* The objective of the greedy policy; where training finds its own length, of the best so far. */
typedef struct {
    uint64_t steps;
    double value;
} CurvePoint;

typedef struct {
    TrainingSettings settings; /* its `teams` are not read: `players` says who plays */
    uint64_t seed;
    const BtqPlayer
        *players; /* one per seat: BTQ_LEARNS with no table, random, a tree or a table */
    const BtqTableFile *resumed; /* null to start afresh */
    const char *resumed_path;
    GArray *curve; /* if not null, gains a CurvePoint now and then */
} TrainingPlan;

typedef struct {
    BtqTableFile *file; /* the caller's to free */
    bool was_interrupted;
    bool chose_length; /* the plan gave no steps or episodes, so the best checkpoint was kept */
    double seconds;
    uint64_t states_visited; /* over all tables */
} TrainingResult;

/* An interruption is no error: the result then holds a file from which training can go on.
 * After a fault in a linked game it may hold one as well: the last checkpoint. */
bool training_run(Simulator *simulator, const TrainingPlan *plan, TrainingResult *result,
                  GError **error);

/* Writes the C files of a program that carries out the plan and needs only libm and threads. */
bool training_write_program(const Spec *spec, const TrainingPlan *plan, const char *folder,
                            GError **error);

#endif
