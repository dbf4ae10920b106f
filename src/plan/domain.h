/* A planning domain: a spec's simulator, driven one action at a time between packed states. A key
 * holds the facts, how the agent stands there, and the clock if the spec reads it. */
#ifndef BTQC_PLAN_DOMAIN_H
#define BTQC_PLAN_DOMAIN_H

#include "plan/facts.h"
#include "sim/stepping.h"

typedef struct {
    const Spec *spec;
    const Agent *agent;
    const Interface *interface;
    const Progress *progress;
    uint64_t seed;
    Facts facts;
    size_t key_words;

    Simulator *simulator;
    const BtqStepper *stepper;
    BtqGame *game;
    void *world; /* that the next step starts from */
    int32_t now;
    BtqStep step;   /* the latest */
    BtqFault fault; /* likewise */
} Domain;

/* Fails, naming the place, unless one agent acts, it has a goal, and only the start has chance. */
bool spec_check_plannable(const Spec *spec, GError **error);

bool domain_has_random_start(const Domain *domain);
bool domain_has_costs(const Domain *domain);

/* Does the work on a thread that can run the simulator. The domain lasts until it returns. */
typedef bool DomainWork(Domain *domain, void *user, GError **error);
bool domain_run(const Spec *spec, const SimulatorOptions *options, uint64_t seed, DomainWork *work,
                void *user, GError **error);

/* Each sets `world`: to the start of an episode, where `script` may be null, or to a state. */
bool domain_start(Domain *domain, uint64_t episode, BtqScript *script, GError **error);
void domain_enter(Domain *domain, const uint32_t *key);

/* Plays an action from `world`, or with NO_ACTION only goes on to a decision. Fills in `step`, and
 * `key` unless it is null. False after a run-time error, which is then in `fault`. */
bool domain_step(Domain *domain, int32_t action, uint32_t *key);

/* Always false: reports `fault`, with a line on how it came about. */
bool domain_fail(const Domain *domain, const char *circumstance, GError **error);

/* Bit N is set if part N of the goal holds in the state. */
uint64_t domain_goal_parts(Domain *domain, const uint32_t *key);

static inline BtqStanding key_standing(const uint32_t *key)
{
    return (BtqStanding)(key[0] & ((1U << KEY_SPARE_BITS) - 1));
}

#endif
