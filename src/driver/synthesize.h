/* The pipeline from tables to trees: it joins the synthesizer (src/synth) to the simulator. */
#ifndef BTQC_DRIVER_SYNTHESIZE_H
#define BTQC_DRIVER_SYNTHESIZE_H

#include "policy/maxq.h"
#include "sim/simulator.h"
#include "synth/goal.h"

typedef enum { SYNTHESIS_SMALLEST, SYNTHESIS_PREVALENCE } SynthesisMethod;

/* One game in which trees are judged. Given several (other opponents, other values of a param),
 * the trees are made to do best on average. All have the same seats and interfaces. */
typedef struct {
    const char *name; /* as in "against rusher" or "size=75"; may be null if it is the only one */
    Simulator *simulator;
    /* One per seat, with BTQ_LEARNS (and no table) in the seats that the trees are for.
     * `is_judged` is not read. */
    const BtqPlayer *players;
} Matchup;

typedef struct {
    const Spec *spec; /* with the table's edges for `buckets auto`: see synthesize_adopt_edges */
    const MaxQFile *maxq;
    const BtqTableFile *qtable; /* that `maxq` was made from; null if there is only `maxq` */
    const Matchup *matchups;
    size_t matchup_count; /* 0 where the spec cannot be played */
    SynthesisMethod method;
    SynthesisGoal goal;
} SynthesisRequest;

/* A tree that might have been chosen. */
typedef struct {
    TradeOff trade_off;
    const TreeFile *trees;
} SynthesisOption;

typedef struct {
    const TreeFile *trees; /* the agents that learned, ready for tree_file_print */
    /* By rising size; none for `prevalence`. Where several teams learn, these are the first's. */
    const SynthesisOption *options;
    size_t option_count;
    const char *objective_name; /* "return", "score", "win rate" or "agreement" */
    const char *const *notes;   /* whole sentences for the designer */
    size_t note_count;
} Synthesis;

/* Refuses a goal that cannot be met, before any work. Reads no table, and only counts matchups. */
bool synthesize_check_goal(const SynthesisRequest *request, GError **error);

bool synthesize(Arena *arena, const SynthesisRequest *request, Synthesis *result, GError **error);

/* Whether some observation says `buckets auto` and has no edges yet. */
bool synthesize_has_open_buckets(const TreeFile *trees);

/* Before training: the spec's `trees` with edges, found by play, for every open observation. The
 * matchup's simulator was loaded from `spec`; load another from the result. */
const TreeFile *synthesize_choose_edges(Arena *arena, const Spec *spec, const Matchup *matchup,
                                        const SynthesisGoal *goal, GError **error);

/* After training: `trees` with the edges that `recorded`, an interface from a table, has for the
 * open observations of the agent of its name. */
const TreeFile *synthesize_adopt_edges(Arena *arena, const TreeFile *trees,
                                       const Interface *recorded);

#endif
