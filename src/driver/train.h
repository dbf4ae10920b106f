/* From a game to its tables, or to a program that will learn them. */
#ifndef BTQC_DRIVER_TRAIN_H
#define BTQC_DRIVER_TRAIN_H

#include "driver/logs.h"
#include "sim/training.h"
#include "synth/goal.h"

typedef struct {
    const char *folder;
    bool resumes;       /* from the .qtable that is there */
    SynthesisGoal goal; /* by which the edges of `buckets auto` are chosen */
    bool draws_curve;
} TrainRequest;

typedef struct {
    Tables tables;
    GArray *curve; /* of CurvePoint; null unless it was asked for */
    const char *qtable_path;
    const char *maxq_path;
    double seconds;
    uint64_t states_visited;
    double valid_states; /* like `states_visited`, over all tables */
    Coverage coverage;   /* all zero unless it learned from logs */
} Training;

void training_clear(Training *training);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Training, training_clear)

/* Starts the game, trains, and writes both tables. After Ctrl-C they are written too, and the error
 * says how to go on. Where the session has logs it learns from those, and the game is not started.
 */
bool train_game(const Session *session, Game *game, const TrainRequest *request, Training *training,
                GError **error);

/* Writes into the request's folder the C of a program that trains as train_game would; or,
 * for a spec that only the host game can play, of a learner for that to call. */
bool train_write_program(const Session *session, Game *game, const TrainRequest *request,
                         GError **error);

#endif
