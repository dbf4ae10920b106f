/* One episode, recorded tick by tick, for the report and for `eval --watch`. The world is flattened
 * to fields that each hold one number, cell or grid. */
#ifndef BTQC_REPORT_RECORDING_H
#define BTQC_REPORT_RECORDING_H

#include "btq_grid.h"
#include "sim/simulator.h"

typedef struct {
    const char *name; /* "pickups[2].at" */
    const Type *type; /* a bool, int, float, enum, handle, cell or grid */
    int32_t seat;     /* -1 for the world's own */
    size_t offset;
} RecordedField;

typedef union {
    BtqValue number; /* of a grid: its place in the replay's `maps`, or -1 */
    BtqCell cell;
} RecordedValue;

typedef struct {
    int32_t width, height;
    const uint8_t *blocked; /* by rows */
} RecordedMap;

/* A cell that a constant names. */
typedef struct {
    const char *name;
    BtqCell cell;
} Landmark;

typedef struct {
    int32_t seat;
    int32_t action; /* -1: it passed */
    int32_t leaf;   /* -1 unless a tree chose */
    BtqStatus status;
    double reward; /* all that the seat earned until its next move */
    const BtqValue *inputs;
} RecordedMove;

/* The world before a tick, and the moves of that tick. The last frame has no moves. */
typedef struct {
    const RecordedValue *values; /* by field */
    size_t first_move, move_count;
} RecordedFrame;

/* The tree that plays a seat, as it was written; all null for any other player. */
typedef struct {
    const Tree *tree;
    const Interface *interface;
} SeatTree;

typedef struct {
    const Spec *spec;
    const SeatTree *trees; /* by seat; the caller's to fill in */
    const RecordedField *fields;
    size_t field_count;
    bool omits_fields; /* the world has more than a person could read */
    const RecordedMap *maps;
    size_t map_count;
    int32_t constant_map; /* that of a constant, for a world with no grid of its own; or -1 */
    const Landmark *landmarks;
    size_t landmark_count;
    const RecordedFrame *frames;
    size_t frame_count;
    const RecordedMove *moves;
    bool is_whole; /* false if the episode went on past what was recorded */
    BtqOutcome outcome;
} Recording;

/* Plays the match's first episode, for at most its `tick_limit`, and fewer in a very large world.
 */
bool recording_make(Arena *arena, Simulator *simulator, const Spec *spec, BtqMatch match,
                    Recording *replay, GError **error);

/* The map on which a frame's cells lie: the world's first grid. Null if there is none. */
const RecordedMap *recording_map(const Recording *replay, const RecordedFrame *frame);

/* The field that says where a seat stands: its first cell. -1 if it has none. */
int32_t recording_position_field(const Recording *replay, int32_t seat);

#endif
