/* Playing and training a spec that calls the game's own code, in processes of their own. */
#ifndef BTQC_SIM_LINKED_H
#define BTQC_SIM_LINKED_H

#include "btq_trainer.h"
#include "sim/loaded.h"

/* These stand in for a simulator's own three. The game that they pass about is really a process,
 * which is kept from match to match so that the game loads what it needs only once. */
BtqGame *linked_create(const Simulator *simulator);
void linked_destroy(BtqGame *game);
BtqResult linked_play(BtqGame *game, const BtqMatch *matches, size_t count, BtqFault *fault);

/* As btq_train, but a run that faults leaves its last checkpoint, if it has one, in `file`. */
void linked_train(const Simulator *simulator, BtqTraining *training);

#endif
