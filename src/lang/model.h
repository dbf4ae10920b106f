/* The checked model of a .btq or .bt file: all that later stages know of the source. Lists are in
 * source order unless they say otherwise. */
#ifndef BTQC_LANG_MODEL_H
#define BTQC_LANG_MODEL_H

#include "base/diagnostics.h"
#include "lang/code.h"
#include "lang/settings.h"

enum { OBSERVATION_LIMIT = 64, ACTION_LIMIT = 256, INSTANCE_LIMIT = 1024, NESTING_LIMIT = 256 };

/* In place of an instance's index: all instances of the agent. */
enum { EVERY_INSTANCE = -1 };

typedef enum {
    BUCKETS_NONE, /* a bool, an enum or a ranged int has a bucket per value; other numbers, one */
    BUCKETS_NAMED,
    BUCKETS_EVEN,
    BUCKETS_AUTO
} BucketsKind;

typedef struct {
    const char *name;
    double edge;        /* an exact int or float; unused in the last bucket */
    bool includes_edge; /* written with <= */
} NamedBucket;

/* A `buckets` clause as written. The interface (policy/interface.h) gives it its meaning. */
typedef struct {
    BucketsKind kind;
    int32_t count;            /* of named or even buckets */
    const NamedBucket *named; /* the edges rise */
    double low, high;         /* of even buckets; exact ints or floats */
} BucketsClause;

struct ModelObservation {
    const char *name;
    const char *doc;
    Span span;
    const Agent *agent;
    int32_t number;
    const Type *type;        /* bool, int, float or enum */
    const Expression *value; /* already converted to `type`; null if the host supplies it */
    BucketsClause buckets;
};

typedef struct {
    const char *name;
    const char *doc;
    Span span;
    const Expression *requirement; /* may be null */
    const Expression *cost;        /* a float, worked out before the body; may be null */
    bool commits;
    bool has_body;
    Block body;
} ModelAction;

typedef struct {
    Span span;
    const Expression *amount;    /* a float; like `condition`, worked out before the action */
    const Expression *condition; /* may be null */
    const bool *actions;         /* by action number; null for all */
    bool has_status;
    Status status;
} RewardRow;

typedef enum {
    NODE_ACTION,
    NODE_SUBTREE,
    NODE_CHECK,
    NODE_WHEN,
    NODE_SELECTOR,
    NODE_SEQUENCE,
    NODE_STICKY_SELECTOR,
    NODE_REACTIVE_SEQUENCE,
    NODE_PARALLEL,
    NODE_RANDOM,
    NODE_NEAREST,
    NODE_INVERT,
    NODE_SUCCEED,
    NODE_REPEAT,
    NODE_RETRY,
    NODE_ONCE,
    NODE_COOLDOWN,
    NODE_TIMEOUT,
    NODE_LEARN
} NodeKind;

/* One `hp = 40` of a `near(...)`. */
typedef struct {
    int32_t observation;
    double value;
} NearValue;

typedef struct {
    const NearValue *values;
    int32_t count;
} NearPoint;

typedef struct ModelNode ModelNode;
struct ModelNode {
    NodeKind kind;
    Span span;
    const char *label; /* may be null */
    int32_t number;    /* an action's, a subtree's place in `trees`, or the N of the node */
    const Expression *condition;
    const ModelNode *const *children;
    size_t child_count;
    const float *weights;    /* of `random`, one per child */
    const NearPoint *points; /* of `nearest`, one per child */
};

typedef struct {
    const char *name;
    const char *doc;
    Span span;
    int32_t instance; /* the N of `tree main[N]`, or EVERY_INSTANCE */
    const ModelNode *root;
} ModelTree;

struct Agent {
    const char *name;
    const char *doc;
    Span span;
    int32_t number;
    bool is_lone; /* declared without [N] */
    int32_t instance_count;
    int32_t first_seat;
    const Variable *const *states;
    size_t state_count;
    const ModelObservation *const *observations;
    int32_t observation_count;
    const ModelAction *actions;
    int32_t action_count;
    const RewardRow *reward_rows;
    size_t reward_row_count;
    const Expression *const *nevers;
    size_t never_count;
    const ModelTree *trees;
    size_t tree_count;
    Block start;
    Block tick;
    const Expression *active; /* each of these four may be null */
    const Expression *done;
    const Expression *score; /* a float */
    const Expression *goal;
};

/* One instance of one agent. Seats are numbered by agent, then by index: the fixed turn order. */
typedef struct {
    const Agent *agent;
    int32_t index;
    int32_t team;
} Seat;

typedef struct {
    const char *name;
    TrainingSettings settings;
} Profile;

typedef struct {
    const Source *source;
    const Enumeration *const *enumerations;
    size_t enumeration_count;
    const Variable *const *constants; /* with the params; each after those that it needs */
    size_t constant_count;
    const Variable *const *states;
    size_t state_count;
    const Function *const *functions; /* the agents' too */
    size_t function_count;
    const Agent *const *agents;
    int32_t agent_count;
    const Seat *seats;
    int32_t seat_count;
    Block start;
    Block tick;
    int32_t ticks;
    bool is_shuffled;
    TrainingSettings settings;
    const Profile *profiles;
    size_t profile_count;
} Model;

/* Parses and checks the source of `diagnostics`. `defines` holds "NAME=VALUE" for params and ends
 * with a null; it may be null. Gives null and sets `error` on any error. Warnings stay in
 * `diagnostics`. */
const Model *model_check(Arena *arena, Diagnostics *diagnostics, const char *const *defines,
                         GError **error);

#endif
