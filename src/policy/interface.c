/* Gives `buckets` clauses their edges, and numbers the states that the buckets make. */
#include "policy/interface.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "policy/condition.h"

static double named_edge(const Observation *observation, const NamedBucket *bucket)
{
    if (observation->type != TYPE_FLOAT)
        return bucket->includes_edge ? floor(bucket->edge) + 1 : ceil(bucket->edge);
    float edge = (float)bucket->edge;
    return bucket->includes_edge ? nextafterf(edge, INFINITY) : edge;
}

/* The decimal that the user wrote, which binary32 only comes near. */
static double as_written(double bound)
{
    return bound == floor(bound) ? bound : g_ascii_strtod(number_float((float)bound).text, NULL);
}

static void cut_evenly(const Observation *observation, double *edges)
{
    double low = as_written(observation->clause.low);
    double high = as_written(observation->clause.high);
    int32_t count = observation->clause.count;
    double noise = 1e-14 * fmax(fabs(low), fabs(high));
    for (int32_t cut = 1; cut < count; cut++) {
        double edge = (low * (count - cut) + high * cut) / count;
        if (fabs(edge - round(edge)) <= noise)
            edge = round(edge);
        /* Adding zero clears the sign of a negative zero. */
        edges[cut - 1] = (observation->type == TYPE_FLOAT ? (float)edge : ceil(edge)) + 0.0;
    }
}

static void set_bounds(Observation *observation)
{
    if (observation->type == TYPE_BOOL || observation->type == TYPE_ENUM) {
        observation->low = 0;
        observation->high =
            observation->type == TYPE_BOOL ? 1 : observation->enumeration->member_count - 1;
    } else if (observation->type == TYPE_INT && !observation->is_ranged) {
        observation->low = INT32_MIN;
        observation->high = INT32_MAX;
    }
}

static bool is_unbounded(const Observation *observation)
{
    return observation->type == TYPE_FLOAT ||
           (observation->type == TYPE_INT && !observation->is_ranged);
}

static void cut_into_buckets(Arena *arena, Observation *observation)
{
    const BucketsClause *clause = &observation->clause;
    if (clause->kind == BUCKETS_NONE && !is_unbounded(observation)) {
        observation->bucket_count = (int64_t)observation->high - observation->low + 1;
        observation->edges = NULL;
        return;
    }
    bool is_cut = clause->kind == BUCKETS_NAMED || clause->kind == BUCKETS_EVEN;
    observation->bucket_count = is_cut ? clause->count : 1;
    double *edges = ARENA_ARRAY(arena, double, (size_t)observation->bucket_count - 1);
    if (clause->kind == BUCKETS_EVEN)
        cut_evenly(observation, edges);
    for (int32_t bucket = 0; clause->kind == BUCKETS_NAMED && bucket < clause->count - 1; bucket++)
        edges[bucket] = named_edge(observation, &clause->named[bucket]);
    observation->edges = edges;
}

static Observation *copy_observations(Arena *arena, Interface *interface)
{
    Observation *observations = arena_copy(
        arena, interface->observations, (size_t)interface->observation_count, sizeof(Observation));
    interface->observations = observations;
    return observations;
}

void interface_complete(Arena *arena, Interface *interface)
{
    Observation *observations = copy_observations(arena, interface);
    interface->state_count = 1;
    for (int32_t number = interface->observation_count - 1; number >= 0; number--) {
        Observation *observation = &observations[number];
        set_bounds(observation);
        cut_into_buckets(arena, observation);
        observation->stride = (StateIndex)fmin(interface->state_count, TABLE_VALUE_LIMIT);
        interface->state_count *= (double)observation->bucket_count;
    }
    interface->has_states =
        interface->state_count * MAX(interface->action_count, 1) <= TABLE_VALUE_LIMIT;
}

static const char *chosen_bucket_name(Arena *arena, int32_t bucket, int32_t count)
{
    static const char *const names[][5] = {{"any"},
                                           {"low", "high"},
                                           {"low", "medium", "high"},
                                           {"lowest", "low", "high", "highest"},
                                           {"lowest", "low", "medium", "high", "highest"}};
    if (count <= (int32_t)G_N_ELEMENTS(names))
        return names[count - 1][bucket];
    return arena_printf(arena, "level_%d", bucket + 1);
}

const Interface *interface_with_edges(Arena *arena, const Interface *interface, int32_t observation,
                                      const double *edges, int32_t edge_count)
{
    Interface *copy = arena_copy(arena, interface, 1, sizeof *interface);
    Observation *chosen = &copy_observations(arena, copy)[observation];
    int32_t count = edge_count + 1;
    NamedBucket *named = ARENA_ARRAY(arena, NamedBucket, (size_t)count);
    for (int32_t bucket = 0; bucket < count; bucket++)
        named[bucket].name = chosen_bucket_name(arena, bucket, count);
    for (int32_t bucket = 0; bucket < edge_count; bucket++)
        named[bucket].edge = named_edge(chosen, &(NamedBucket){.edge = edges[bucket]});
    chosen->clause = (BucketsClause){.kind = BUCKETS_NAMED, .count = count, .named = named};
    chosen->has_chosen_edges = true;
    interface_complete(arena, copy);
    return copy;
}

/* FNV-1a, fed a byte at a time so that it does not depend on the processor's byte order. */
static uint64_t hash_number(uint64_t hash, int64_t number)
{
    for (int shift = 0; shift < 64; shift += 8)
        hash = (hash ^ (((uint64_t)number >> shift) & 0xFF)) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t hash_name(uint64_t hash, const char *name)
{
    for (const char *next = name; next != NULL && *next != '\0'; next++)
        hash = hash_number(hash, (unsigned char)*next);
    return hash_number(hash, 0);
}

static uint64_t hash_observation(uint64_t hash, const Observation *observation)
{
    hash = hash_name(hash, observation->name);
    hash = hash_number(hash, observation->type);
    hash = hash_number(hash, observation_ranks(observation).first);
    hash = hash_number(hash, observation_ranks(observation).last);
    hash = hash_number(hash, observation->bucket_count);
    if (observation->edges == NULL && observation->type != TYPE_ENUM)
        return hash;
    for (int32_t bucket = 0; bucket < observation->bucket_count; bucket++) {
        hash = hash_name(hash, observation_bucket_name(observation, bucket));
        hash = hash_number(hash, observation_bucket_ranks(observation, bucket, bucket).first);
    }
    return hash;
}

uint64_t interface_hash(const Interface *interface)
{
    uint64_t hash = hash_name(UINT64_C(0xCBF29CE484222325), interface->name);
    hash = hash_number(hash, interface->observation_count);
    for (int32_t number = 0; number < interface->observation_count; number++)
        hash = hash_observation(hash, &interface->observations[number]);
    for (int32_t number = 0; number < interface->action_count; number++)
        hash = hash_name(hash, interface->actions[number].name);
    return hash;
}

int32_t interface_find_observation(const Interface *interface, const char *name)
{
    for (int32_t number = 0; number < interface->observation_count; number++) {
        if (strcmp(interface->observations[number].name, name) == 0)
            return number;
    }
    return -1;
}

int32_t interface_find_action(const Interface *interface, const char *name)
{
    for (int32_t number = 0; number < interface->action_count; number++) {
        if (strcmp(interface->actions[number].name, name) == 0)
            return number;
    }
    return -1;
}

StateIndex interface_state(const Interface *interface, const BtqValue *inputs)
{
    StateIndex state = 0;
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        state += (StateIndex)observation_bucket(observation, inputs[number]) * observation->stride;
    }
    return state;
}

int32_t interface_state_bucket(const Interface *interface, StateIndex state, int32_t observation)
{
    const Observation *digit = &interface->observations[observation];
    return (int32_t)(state / digit->stride % (StateIndex)digit->bucket_count);
}

void interface_state_inputs(const Interface *interface, StateIndex state, BtqValue *inputs)
{
    for (int32_t number = 0; number < interface->observation_count; number++)
        inputs[number] = observation_sample(&interface->observations[number],
                                            interface_state_bucket(interface, state, number));
}

bool interface_is_available(const Interface *interface, const BtqValue *inputs, int32_t action)
{
    const Condition *requirement = interface->actions[action].requirement;
    return requirement == NULL || condition_holds(requirement, interface, inputs);
}

bool interface_is_valid(const Interface *interface, const BtqValue *inputs)
{
    for (size_t number = 0; number < interface->never_count; number++) {
        if (condition_holds(interface->nevers[number], interface, inputs))
            return false;
    }
    return true;
}

uint64_t interface_rule_observations(const Interface *interface)
{
    uint64_t read = 0;
    for (int32_t action = 0; action < interface->action_count; action++) {
        if (interface->actions[action].requirement != NULL)
            read |= condition_observations(interface->actions[action].requirement);
    }
    for (size_t i = 0; i < interface->never_count; i++)
        read |= condition_observations(interface->nevers[i]);
    return read;
}
