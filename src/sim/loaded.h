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
};

/* Always false: the run-time error, with its source line, episode and seed. */
bool simulator_fail(const Simulator *simulator, const BtqFault *fault, GError **error);

#endif
