/* Where plans start. A spec's random starts are listed exactly, by running its start once for each
 * way that the dice could fall; where those ways are too many, or endless, they are sampled. */
#include <math.h>

#include "btq_random.h"
#include "plan/chart.h"

enum { LISTED_LIMIT = 1 << 21, SAMPLE_LIMIT = 50000 };

const char *starts_name(StartsKind kind)
{
    static const char *const NAMES[] = {"default", "spec", "reachable", "all"};
    return NAMES[kind];
}

static bool add_start(Graph *graph, double weight, GArray *weights, GError **error)
{
    uint32_t state = NO_STATE;
    if (progress_is_interrupted(graph->domain->progress))
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    if (!graph_add_start(graph, &state, error))
        return false;
    g_array_set_size(weights, (guint)graph->count);
    if (state != NO_STATE)
        g_array_index(weights, double, state) += weight;
    return true;
}

/* Counts like an odometer; false once it has gone round. */
static bool next_script(BtqScript *script)
{
    for (int32_t draw = script->length; draw-- > 0;) {
        if (script->picks[draw] + UINT64_C(1) < script->counts[draw]) {
            script->picks[draw]++;
            return true;
        }
        script->picks[draw] = 0;
    }
    return false;
}

/* A dry run, so that a list that proves too long leaves nothing in the graph. */
static bool can_list(Domain *domain, size_t limit, bool *is_short, GError **error)
{
    BtqScript script = {0};
    *is_short = false;
    for (size_t count = 0; count < limit && !progress_is_interrupted(domain->progress); count++) {
        if (!domain_start(domain, 0, &script, error))
            return false;
        double ways = 1;
        for (int32_t draw = 0; draw < script.length; draw++)
            ways *= (double)script.counts[draw];
        if (!script.is_whole || ways > 16.0 * (double)limit)
            break;
        *is_short = !next_script(&script);
        if (*is_short)
            break;
    }
    return true;
}

bool starts_from_spec(Graph *graph, size_t limit, GArray *weights, bool *is_sample, GError **error)
{
    Domain *domain = graph->domain;
    bool is_listed = false;
    if (!can_list(domain, MIN(limit, LISTED_LIMIT), &is_listed, error))
        return false;
    *is_sample = !is_listed;
    BtqScript script = {0};
    for (uint64_t episode = 0; !graph_is_full(graph); episode++) {
        if (!domain_start(domain, BTQ_SEARCH_EPISODES + episode, is_listed ? &script : NULL,
                          error) ||
            !add_start(graph, is_listed ? fmax(script.probability, 1e-200) : 1, weights, error))
            return false;
        if (is_listed ? !next_script(&script) : episode + 1 == MIN(limit, SAMPLE_LIMIT))
            break;
    }
    return true;
}

/* An array that nothing writes is a map or a price list, and stays as it is. */
static bool is_varied(const Fact *fact)
{
    return fact_is_bounded(fact) &&
           (fact->variable->is_written || fact->variable->type == fact->type);
}

static uint64_t value_count(const Fact *fact)
{
    return is_varied(fact) ? (uint64_t)((int64_t)fact->high - fact->low + 1) : 1;
}

double starts_count_combinations(const Domain *domain)
{
    double count = 1;
    for (size_t i = 0; i < domain->facts.count; i++)
        count *= (double)value_count(&domain->facts.list[i]);
    return count;
}

bool starts_from_combinations(Graph *graph, GArray *weights, bool *is_sample, GError **error)
{
    Domain *domain = graph->domain;
    const Facts *facts = &domain->facts;
    double count = starts_count_combinations(domain);
    *is_sample = count > LISTED_LIMIT;
    BtqRandom random = btq_random_start(domain->seed, BTQ_STREAM_SEARCH, 0);
    if (!domain_start(domain, 0, NULL, error))
        return false;
    uint64_t end = *is_sample ? SAMPLE_LIMIT : (uint64_t)count;
    for (uint64_t number = 0; number < end && !graph_is_full(graph); number++) {
        uint64_t digits = number;
        for (const Fact *fact = facts->list; fact < facts->list + facts->count; fact++) {
            uint64_t base = value_count(fact);
            uint64_t digit = *is_sample ? btq_random_below(&random, base) : digits % base;
            digits /= base;
            if (is_varied(fact))
                fact_write(fact, (int32_t)(fact->low + (int64_t)digit), domain->world);
        }
        if (!add_start(graph, 1, weights, error))
            return false;
    }
    return true;
}
