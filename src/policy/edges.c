/* An edge may go anywhere within a window around its quantile, and takes the roundest number there:
 * a designer can read `speed < 0.5`, and cannot read `speed < 0.4873`. */
#include "policy/edges.h"

#include <math.h>

bool observation_is_open(const Observation *observation)
{
    return observation->clause.kind == BUCKETS_AUTO;
}

double observation_number(const Observation *observation, BtqValue raw)
{
    return observation->type == TYPE_FLOAT ? (double)raw.real : (double)raw.integer;
}

/* Read from text, which rounds correctly on every machine, as pow() need not. */
static double decimal(double digits, int exponent)
{
    char text[64];
    g_snprintf(text, sizeof text, "%.0fe%d", digits, exponent);
    return g_ascii_strtod(text, NULL);
}

double edge_between(const Observation *observation, double low, double high)
{
    if (low < 0 && high >= 0)
        return 0;
    bool is_float = observation->type == TYPE_FLOAT;
    double middle = low / 2 + high / 2;
    int power_of_two = 0;
    (void)frexp(fmax(fabs(low), fabs(high)), &power_of_two);
    int first = power_of_two * 3 / 10 + 1;
    for (int exponent = first; exponent >= (is_float ? first - 10 : 0); exponent--) {
        for (int unit = 5; unit >= 1; unit -= 4) {
            double edge = decimal(round(middle / decimal(unit, exponent)) * unit, exponent);
            edge = is_float ? (double)(float)edge : edge;
            if (edge > low && edge <= high)
                return edge;
        }
    }
    return high;
}

static int compare_numbers(const void *first, const void *second)
{
    double left = *(const double *)first;
    double right = *(const double *)second;
    return (left > right) - (left < right);
}

void edges_sort(GArray *edges)
{
    g_array_sort(edges, compare_numbers);
    guint kept = 0;
    for (guint i = 0; i < edges->len; i++) {
        double edge = g_array_index(edges, double, i);
        if (kept == 0 || edge != g_array_index(edges, double, kept - 1))
            g_array_index(edges, double, kept++) = edge;
    }
    g_array_set_size(edges, kept);
}

static void add_edge(const Observation *observation, double low, double high, GArray *edges)
{
    if (low < high && isfinite(low) && isfinite(high)) {
        double edge = edge_between(observation, low, high);
        g_array_append_val(edges, edge);
    }
}

void edges_from_values(const Observation *observation, GArray *values, int32_t limit, GArray *edges)
{
    g_array_sort(values, compare_numbers);
    const double *sorted = (const double *)(const void *)values->data;
    size_t count = values->len;
    size_t gaps = 0;
    for (size_t i = 1; i < count; i++)
        gaps += sorted[i - 1] < sorted[i];
    if (gaps <= (size_t)limit) {
        for (size_t i = 1; i < count; i++)
            add_edge(observation, sorted[i - 1], sorted[i], edges);
    } else {
        size_t halves = 2 * ((size_t)limit + 1);
        for (size_t edge = 1; edge <= (size_t)limit; edge++)
            add_edge(observation, sorted[(2 * edge - 1) * count / halves],
                     sorted[(2 * edge + 1) * count / halves], edges);
    }
    edges_sort(edges);
}

int32_t edges_affordable(const Interface *interface, int32_t open_count, double value_limit,
                         int32_t limit)
{
    for (; limit > 0; limit--) {
        double values = interface->state_count * interface->action_count;
        for (int32_t i = 0; i < open_count; i++)
            values *= limit + 1;
        if (values <= value_limit)
            break;
    }
    return limit;
}

const Interface *interface_with_edge_array(Arena *arena, const Interface *interface,
                                           int32_t observation, const GArray *edges)
{
    return interface_with_edges(arena, interface, observation,
                                (const double *)(const void *)edges->data, (int32_t)edges->len);
}
