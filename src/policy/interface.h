/* An agent as a policy sees it: observations, buckets, actions and what they require. This is the
 * one definition of bucketing and of the state index. */
#ifndef BTQC_POLICY_INTERFACE_H
#define BTQC_POLICY_INTERFACE_H

#include "btq_program.h"
#include "lang/model.h"

typedef struct Condition Condition;

/* Buckets as digits, with the first observation the most significant. */
typedef uint32_t StateIndex;

enum { TABLE_VALUE_LIMIT = 1 << 28, TABLE_STATE_WARNING = 1 << 20, NO_ACTION = -1 };
enum { EVEN_BUCKET_LIMIT = 1 << 20 };

typedef struct {
    const char *name;
    const char *doc;
    TypeKind type; /* bool, int, float or enum */
    const Enumeration *enumeration;
    bool is_ranged;
    int32_t low, high; /* the bounds of anything but a float */
    /* How a .bt file writes the buckets. Chosen `auto` buckets become named ones. */
    BucketsClause clause;
    bool has_chosen_edges; /* the spec said `buckets auto` */
    /* 1 for a number that is not cut: it has no buckets and no range, or `auto` is still open. */
    int64_t bucket_count;
    /* The least value of each bucket after the first, as an exact int or float. A value's bucket is
     * the number of edges at or below it. Null where each value is a bucket: `value - low`. */
    const double *edges;
    StateIndex stride; /* meaningful only if the interface `has_states` */
} Observation;

typedef struct {
    const char *name;
    const char *doc;
    const Condition *requirement; /* null: always available */
    bool commits;
} Action;

typedef struct {
    const char *name;
    const char *doc;
    bool is_lone;
    int32_t instance_count;
    const Observation *observations;
    int32_t observation_count;
    const Action *actions;
    int32_t action_count;
    const Condition *const *nevers;
    size_t never_count;
    double state_count; /* the product of the bucket counts, which can pass any integer */
    bool has_states;    /* a table would be within TABLE_VALUE_LIMIT, so a StateIndex serves */
} Interface;

/* Null, with diagnostics, if the agent's buckets or conditions make no interface. */
const Interface *interface_from_agent(Arena *arena, const Agent *agent, Diagnostics *diagnostics);

/* For an interface put together by hand: fills in the bucket counts, edges, strides and state count
 * from the observations' types and clauses. */
void interface_complete(Arena *arena, Interface *interface);

/* A copy in which a `buckets auto` observation has these rising edges, and names for its buckets.
 */
const Interface *interface_with_edges(Arena *arena, const Interface *interface, int32_t observation,
                                      const double *edges, int32_t edge_count);

/* Reports what keeps the agent from having a Q-table, and warns of a very large one. */
void interface_check_learnable(const Interface *interface, const Agent *agent,
                               Diagnostics *diagnostics);

/* Of what a table's numbers depend on: names, types, edges and actions, but not comments. */
uint64_t interface_hash(const Interface *interface);

/* -1 if there is none of that name. */
int32_t interface_find_observation(const Interface *interface, const char *name);
int32_t interface_find_action(const Interface *interface, const char *name);

/* An input as every tree sees it: the nearest value in range, and +infinity for a NaN. */
BtqValue observation_sanitize(const Observation *observation, BtqValue raw);
int32_t observation_bucket(const Observation *observation, BtqValue raw);

/* Some finite value of the bucket. */
BtqValue observation_sample(const Observation *observation, int32_t bucket);

/* The name of a named bucket or of an enum's member; null for other buckets. */
const char *observation_bucket_name(const Observation *observation, int32_t bucket);

/* The values of an observation in rising order, so that ints and floats can be cut up alike. An int
 * is its own rank; neighbouring floats have neighbouring ranks, and both zeros have rank 0. */
typedef struct {
    int64_t first, last; /* empty if `first > last` */
} Ranks;

int64_t observation_rank(const Observation *observation, BtqValue value);
BtqValue observation_value(const Observation *observation, int64_t rank);
Ranks observation_ranks(const Observation *observation);
Ranks observation_bucket_ranks(const Observation *observation, int32_t first, int32_t last);

/* Whether its type, range and edges are those of the other, whatever the names. */
bool observation_is_cut_alike(const Observation *observation, const Observation *other);

/* Whether a raw value means the same to both: the ranges may differ, but not an enum's members. */
bool observation_has_same_type(const Observation *observation, const Observation *other);

/* For a message: the type, with an enum's members. */
void observation_describe_type(GString *out, const Observation *observation);

/* As a .bt file writes it: "bool", "0..100", an enum's name. */
void observation_print_type(GString *out, const Observation *observation);

/* A raw value, as a literal: "true", "-3", "0.5", or an enum's bare member. */
void observation_print_value(GString *out, const Observation *observation, BtqValue value);

StateIndex interface_state(const Interface *interface, const BtqValue *inputs);
int32_t interface_state_bucket(const Interface *interface, StateIndex state, int32_t observation);

/* Fills `inputs` with a sample of each of the state's buckets. */
void interface_state_inputs(const Interface *interface, StateIndex state, BtqValue *inputs);

bool interface_is_available(const Interface *interface, const BtqValue *inputs, int32_t action);

/* Bit N is set if a `requires` or a `never` reads observation N. */
uint64_t interface_rule_observations(const Interface *interface);

/* Whether no `never` rules these inputs out. */
bool interface_is_valid(const Interface *interface, const BtqValue *inputs);

/* Exact, unless a `never` ties together too many values to work through; then it may be too high.
 */
double interface_count_valid_states(const Interface *interface);

#endif
