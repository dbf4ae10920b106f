/* One observation's values: their order, and the buckets that they fall in. */
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "btq_math.h"
#include "policy/interface.h"

static const uint32_t FLOAT_SIGN = UINT32_C(1) << 31;
static const int64_t INFINITY_RANK = 0x7F800000;

static double as_double(const Observation *observation, BtqValue value)
{
    return observation->type == TYPE_FLOAT ? (double)value.real : (double)value.integer;
}

BtqValue observation_sanitize(const Observation *observation, BtqValue raw)
{
    if (observation->type == TYPE_FLOAT)
        return isnan(raw.real) ? (BtqValue){.real = INFINITY} : raw;
    return (BtqValue){.integer = CLAMP(raw.integer, observation->low, observation->high)};
}

int32_t observation_bucket(const Observation *observation, BtqValue raw)
{
    BtqValue value = observation_sanitize(observation, raw);
    if (observation->edges == NULL)
        return (int32_t)((int64_t)value.integer - observation->low);
    double number = as_double(observation, value);
    int64_t first = 0;
    int64_t end = observation->bucket_count - 1;
    while (first < end) {
        int64_t middle = (first + end) / 2;
        if (observation->edges[middle] <= number)
            first = middle + 1;
        else
            end = middle;
    }
    return (int32_t)first;
}

int64_t observation_rank(const Observation *observation, BtqValue value)
{
    if (observation->type != TYPE_FLOAT)
        return value.integer;
    BtqFloatBits parts = {value.real};
    int64_t size = parts.bits & ~FLOAT_SIGN;
    return (parts.bits & FLOAT_SIGN) != 0 ? -size : size;
}

BtqValue observation_value(const Observation *observation, int64_t rank)
{
    if (observation->type != TYPE_FLOAT)
        return (BtqValue){.integer = (int32_t)rank};
    BtqFloatBits parts = {.bits = rank < 0 ? (uint32_t)-rank | FLOAT_SIGN : (uint32_t)rank};
    return (BtqValue){.real = parts.real};
}

Ranks observation_ranks(const Observation *observation)
{
    if (observation->type == TYPE_FLOAT)
        return (Ranks){-INFINITY_RANK, INFINITY_RANK};
    return (Ranks){observation->low, observation->high};
}

/* Where a bucket starts; one past the last bucket is one past the last value. */
static int64_t bucket_start(const Observation *observation, int64_t bucket)
{
    Ranks all = observation_ranks(observation);
    if (bucket <= 0)
        return all.first;
    if (bucket >= observation->bucket_count)
        return all.last + 1;
    if (observation->edges == NULL)
        return all.first + bucket;
    double edge = observation->edges[bucket - 1];
    if (observation->type == TYPE_FLOAT)
        return observation_rank(observation, (BtqValue){.real = (float)edge});
    return (int64_t)CLAMP(edge, (double)all.first, (double)all.last + 1);
}

Ranks observation_bucket_ranks(const Observation *observation, int32_t first, int32_t last)
{
    return (Ranks){bucket_start(observation, first),
                   bucket_start(observation, (int64_t)last + 1) - 1};
}

BtqValue observation_sample(const Observation *observation, int32_t bucket)
{
    Ranks ranks = observation_bucket_ranks(observation, bucket, bucket);
    if (bucket > 0 || observation->is_ranged || observation->edges == NULL)
        return observation_value(observation,
                                 MIN(ranks.first, observation_ranks(observation).last -
                                                      (observation->type == TYPE_FLOAT)));
    /* The first bucket has no least value worth showing. */
    if (ranks.last >= 0)
        return observation_value(observation, 0);
    return observation_value(observation, MAX(ranks.first, ranks.last));
}

const char *observation_bucket_name(const Observation *observation, int32_t bucket)
{
    if (observation->type == TYPE_ENUM)
        return observation->enumeration->members[bucket];
    if (observation->clause.kind == BUCKETS_NAMED)
        return observation->clause.named[bucket].name;
    return NULL;
}

bool observation_is_cut_alike(const Observation *observation, const Observation *other)
{
    Ranks ranks = observation_ranks(observation);
    Ranks other_ranks = observation_ranks(other);
    if (observation->type != other->type || observation->bucket_count != other->bucket_count ||
        ranks.first != other_ranks.first || ranks.last != other_ranks.last)
        return false;
    if (observation->edges == NULL && other->edges == NULL)
        return true;
    for (int64_t bucket = 1; bucket < observation->bucket_count; bucket++) {
        if (bucket_start(observation, bucket) != bucket_start(other, bucket))
            return false;
    }
    return true;
}

void observation_print_value(GString *out, const Observation *observation, BtqValue value)
{
    if (observation->type == TYPE_BOOL)
        g_string_append(out, value.integer != 0 ? "true" : "false");
    else if (observation->type == TYPE_ENUM)
        g_string_append(out, observation->enumeration->members[value.integer]);
    else if (observation->type == TYPE_FLOAT)
        g_string_append(out, number_float(value.real).text);
    else if (value.integer == INT32_MIN) /* whose digits alone are too many for an int */
        g_string_append(out, "(-2147483647 - 1)");
    else
        g_string_append_printf(out, "%d", value.integer);
}

void observation_print_type(GString *out, const Observation *observation)
{
    if (observation->type == TYPE_ENUM) {
        g_string_append(out, observation->enumeration->name);
    } else if (observation->type == TYPE_BOOL) {
        g_string_append(out, "bool");
    } else if (observation->type == TYPE_FLOAT) {
        g_string_append(out, "float");
    } else if (observation->is_ranged) {
        observation_print_value(out, observation, (BtqValue){.integer = observation->low});
        g_string_append(out, "..");
        observation_print_value(out, observation, (BtqValue){.integer = observation->high});
    } else {
        g_string_append(out, "int");
    }
}

bool observation_has_same_type(const Observation *observation, const Observation *other)
{
    if (observation->type != TYPE_ENUM || other->type != TYPE_ENUM)
        return observation->type == other->type;
    const Enumeration *own = observation->enumeration;
    bool is_same = own->member_count == other->enumeration->member_count;
    for (int32_t member = 0; is_same && member < own->member_count; member++)
        is_same = strcmp(own->members[member], other->enumeration->members[member]) == 0;
    return is_same;
}

void observation_describe_type(GString *out, const Observation *observation)
{
    observation_print_type(out, observation);
    if (observation->type != TYPE_ENUM)
        return;
    for (int32_t member = 0; member < observation->enumeration->member_count; member++)
        g_string_append_printf(out, "%s %s", member > 0 ? "," : " {",
                               observation->enumeration->members[member]);
    g_string_append(out, " }");
}
