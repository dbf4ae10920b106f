/* The inside of a loaded simulator, for the files of this folder. */
#ifndef BTQC_SIM_LOADED_H
#define BTQC_SIM_LOADED_H

#include "sim/simulator.h"
#include "sim/workers.h"

struct Simulator {
    Spec spec;
    void *library;
    const BtqSimulator *code;
    const Progress *progress;
    Workers *workers;
    size_t thread_count;
    bool is_linked; /* it calls the game's own code, so its games are in other processes */
    double hang_seconds;
};

/* Always false: the run-time error, with its source line, episode and seed. */
bool simulator_fail(const Simulator *simulator, const BtqFault *fault, GError **error);

#endif
