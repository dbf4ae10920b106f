/* What the files of the synthesize pipeline share. */
#ifndef BTQC_DRIVER_SYNTHESIZE_PUPIL_H
#define BTQC_DRIVER_SYNTHESIZE_PUPIL_H

#include "driver/synthesize.h"
#include "synth/frame.h"
#include "synth/problem.h"

/* One `tree main` to be written, for one seat or for all that share it. */
typedef struct {
    const Agent *agent;
    int32_t instance;      /* or EVERY_INSTANCE */
    const MaxQTable *maxq; /* null while edges are chosen, before there is a table */
    const Tree *written;   /* the spec's tree with holes; may be null */
    const Node *frame;
    size_t hole_count;
    size_t first_part; /* of its holes, among those of its side */
    size_t side;

    DecisionTable *advice; /* on the table's interface */
    uint16_t *choices;     /* that play the table */
    /* Its interface is the table's, but cut far more finely where btqc chooses the edges. */
    Repertoire repertoire;
    Draft *drafts;        /* the choice, by hole; they belong to the side's solutions */
    const double *shares; /* of the choice's decisions, by leaf */
} Pupil;

typedef struct {
    Arena *arena;
    const SynthesisRequest *request;
    const Model *model;
    Pupil *pupils;
    size_t pupil_count;
    Pupil **seated;    /* by seat; null for one that does not learn */
    size_t side_count; /* pupils that share a team are on one side, and are searched together */
    GPtrArray *notes;
    uint64_t next_episode; /* for watching play */
} School;

/* One way to seat a game. The judged seats are for the pupils of a side. */
typedef struct {
    const Matchup *matchup;
    const BtqPlayer *players;
} Scenario;

/* How a game's outcomes become a smooth signal. */
typedef struct {
    BtqObjective objective;
    double unit; /* about the least difference in score that means something */
    /* Where play has not moved the objective or the scores, rewards or survival are a guide. */
    bool is_flat;
    double usual_reward, reward_spread, usual_ticks;
} Scoring;

/* Where the pupils of one side play. Episodes take the scenarios in turn. */
typedef struct {
    School *school;
    size_t side;
    const Scenario *scenarios;
    size_t scenario_count;
    Scoring scoring;
    size_t part_count;
    bool is_uniform; /* the judge is given one draft, which every part plays */
    double episode_steps;

    const Scenario *watched; /* by the observer that is now listening */
    size_t next_scenario;
    double watched_episode_steps; /* the mean of the latest watch */
} Court;

/* synthesize_court.c */

/* By pupil, the players that follow the tables. */
BtqPlayer *court_table_players(Arena *arena, const School *school);

/* By pupil, the players that follow a side's drafts; only that side's are set. */
BtqPlayer *court_tree_players(Arena *arena, const School *school, size_t side, const Draft *drafts,
                              GError **error);

/* Plays trials whose players, by pupil, are given. */
bool court_play(const Court *court, const Trial *trials, const BtqPlayer *const *players,
                size_t count, double *steps, GError **error);

/* Plays fresh episodes for an observer until about `steps` are done. */
bool court_watch(Court *court, const BtqPlayer *players, const BtqObserver *observer, double steps,
                 GError **error);

/* The pupil that made a move, if the move is judged; otherwise null. Only while watching. */
Pupil *court_pupil_at(const Court *court, int32_t seat);

double court_signal(const Court *court, const BtqOutcome *outcome);
Judge court_judge(Court *court);

/* Gives a pupil's tables, by hole, the rows of `met` that come to each, with the advice's costs. */
void pupil_share_rows(const Pupil *pupil, const DecisionTable *met, DecisionTable *const *by_hole);

/* Sets the `shares` of the side's pupils from the play of their drafts. */
bool court_count_shares(Court *court, const Draft *drafts, GError **error);

/* synthesize_advice.c */

/* Studies the game: sets the court's scoring and pace, improves the advice of the side's pupils,
 * and sets their repertoires. `met` gets, by pupil, the rows that following the advice meets. */
bool advice_study(Court *court, DecisionTable **met, GError **error);

/* synthesize_edges.c */

/* Raw values seen in play, by observation; each an array of double. */
typedef struct {
    GArray *values[OBSERVATION_LIMIT];
    uint64_t offered;
} Sightings;

void sightings_add(Sightings *sightings, const Interface *interface, const BtqValue *inputs);
void sightings_clear(Sightings *sightings);

/* The interface with many more edges where they are btqc's to choose; itself if there are none. */
const Interface *edges_refine(Arena *arena, const Interface *interface, Sightings *sightings);

/* The interface with only the chosen edges that the drafts use. The drafts are changed to fit. */
const Interface *edges_keep_used(Arena *arena, const Interface *interface, Draft *const *drafts,
                                 size_t count);

/* synthesize_school.c */

/* Finds the pupils. Fails if a seat that learns has no table, or a hand-written tree cannot ship.
 */
bool school_open(School *school, Arena *arena, const SynthesisRequest *request, GError **error);
void school_close(School *school);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(School, school_close)

void school_note(School *school, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The file of the pupils' trees, given by pupil. `interfaces` is by agent. */
const TreeFile *school_file(const School *school, const Interface *const *interfaces,
                            const Node *const *roots);

/* The same from the pupils' drafts, with their shares if they have any. */
const TreeFile *school_write(const School *school);

/* synthesize_rounds.c */

/* Sets every pupil's drafts. Gives an array, by side, of arrays of Solution. */
GPtrArray *rounds_play(School *school, GError **error);

#endif
