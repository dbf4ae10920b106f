/* A spec compiled to native code and loaded, ready to play episodes. */
#ifndef BTQC_SIM_SIMULATOR_H
#define BTQC_SIM_SIMULATOR_H

#include "base/progress.h"
#include "btq_abi.h"
#include "tree/tree.h"

/* A checked spec. The simulator buckets by the interfaces in `trees`. */
typedef struct {
    const Model *model;
    const TreeFile *trees;
} Spec;

typedef struct {
    int thread_count;
    const char *const *link_files; /* ends with a null; may be null */
    const Progress *progress;      /* may be null; must outlive the simulator */
    double hang_seconds; /* that one tick of linked code may take; 0: DEFAULT_HANG_SECONDS */
} SimulatorOptions;

enum { DEFAULT_HANG_SECONDS = 10 };

typedef struct Simulator Simulator;

/* What policies are compared by. */
BtqObjective spec_objective(const Spec *spec);

/* Fails, naming the place, if the host game supplies some observation or action. */
bool spec_check_playable(const Spec *spec, GError **error);

/* Generates C and builds it with the user's compiler, unless the cache has it. What the spec points
 * to must outlive the simulator. */
Simulator *simulator_load(const Spec *spec, const SimulatorOptions *options, GError **error);
void simulator_free(Simulator *simulator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulator, simulator_free)

/* Plays the matches on all threads. The outcomes do not depend on the number of threads, and of
 * several run-time errors the earliest is reported, as an ERROR_DIAGNOSED. A match with an observer
 * is played in order on one thread. */
bool simulator_play(Simulator *simulator, const BtqMatch *matches, size_t count, GError **error);

/* Where in the source a place that an observer hears of is. */
Span simulator_place(const Simulator *simulator, uint32_t place);

#endif
