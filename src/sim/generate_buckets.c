/* From a raw value to its bucket and back, by the edges that the interface gives. */
#include <math.h>

#include "base/numbers.h"
#include "sim/generator.h"

/* Up to this many edges, adding up comparisons is quickest. */
enum { FEW_EDGES = 6 };

const Observation *generator_observation(const Generator *generator,
                                         const ModelObservation *observation)
{
    const Behavior *behavior = &generator->spec->trees->behaviors[observation->agent->number];
    return &behavior->interface->observations[observation->number];
}

const char *generate_edge(Generator *generator, const Observation *observation, int64_t edge)
{
    double value = observation->edges[edge];
    if (observation->type == TYPE_FLOAT)
        return generate_float(generator, (float)value);
    return generate_integer(generator, (int64_t)value);
}

/* Even buckets can be guessed by arithmetic, unless that would overflow. */
static float even_scale(const Observation *observation)
{
    double width = observation->clause.high - observation->clause.low;
    bool is_even = observation->clause.kind == BUCKETS_EVEN && observation->type == TYPE_FLOAT;
    float scale = is_even ? (float)((double)observation->bucket_count / width) : 0;
    return isnormal(scale) ? scale : 0;
}

static void write_edges(Generator *generator, const Observation *observation, const char *name)
{
    bool is_even = even_scale(observation) != 0;
    Writer *out = &generator->data;
    writer_gap(out);
    writer_open(out, "static const %s %s[] = {", is_even ? "float" : "double", name);
    if (is_even)
        writer_line(out, "-INFINITY,");
    for (int64_t edge = 0; edge < observation->bucket_count - 1; edge++)
        writer_line(out, "%s,", generate_edge(generator, observation, edge));
    if (is_even)
        writer_line(out, "NAN,");
    writer_close(out, "};");
}

static const char *edge_table(Generator *generator, const Observation *observation)
{
    const char *name = g_hash_table_lookup(generator->names, observation);
    if (name == NULL) {
        name = generator_name(generator, observation,
                              arena_printf(generator->arena, "%s_edges", observation->name));
        write_edges(generator, observation, name);
    }
    return name;
}

static const char *comparison_sum(Routine *routine, const Observation *observation, Code value)
{
    if (observation->bucket_count > 2 && value.depth > 0)
        value = code_settle(routine, value);
    g_autoptr(GString) sum = g_string_new(NULL);
    for (int64_t edge = 0; edge < observation->bucket_count - 1; edge++)
        g_string_append_printf(sum, "%s(%s >= %s)", edge > 0 ? " + " : "(int32_t)",
                               code_operand(routine, value),
                               generate_edge(routine->generator, observation, edge));
    return arena_string(routine->generator->arena, sum->str, sum->len);
}

static const char *bucket_text(Routine *routine, const Observation *observation, Code value)
{
    Generator *generator = routine->generator;
    int64_t edge_count = observation->bucket_count - 1;
    if (edge_count == 0) {
        code_discard(routine, value);
        return "0";
    }
    if (observation->edges == NULL)
        return observation->low == 0 ? value.text
                                     : arena_printf(generator->arena, "(int32_t)(%s - (int64_t)%s)",
                                                    code_operand(routine, value),
                                                    generate_integer(generator, observation->low));
    if (edge_count <= FEW_EDGES)
        return comparison_sum(routine, observation, value);
    const char *edges = edge_table(generator, observation);
    if (even_scale(observation) == 0)
        return arena_printf(generator->arena, "btq_search_bucket(%s, %s, %d)", value.text, edges,
                            (int)edge_count);
    return arena_printf(generator->arena, "btq_even_bucket(%s, %s, %d, %s, %s)", value.text, edges,
                        (int)observation->bucket_count,
                        generate_float(generator, (float)observation->clause.low),
                        generate_float(generator, even_scale(observation)));
}

Code generate_bucket(Routine *routine, const ModelObservation *observation, Code value)
{
    static const Type integer = {.kind = TYPE_INT, .low = INT32_MIN, .high = INT32_MAX, .bytes = 4};
    const Observation *cut = generator_observation(routine->generator, observation);
    Code code = code_from(routine, &integer, &value, 1, "%s", bucket_text(routine, cut, value));
    code.is_compound =
        value.is_compound || (cut->edges != NULL && cut->bucket_count <= FEW_EDGES + 1);
    return code;
}

const char *generate_bucket_sample(Generator *generator, const ModelObservation *observation,
                                   const char *number)
{
    const Observation *cut = generator_observation(generator, observation);
    bool is_float = cut->type == TYPE_FLOAT;
    if (cut->edges == NULL && cut->bucket_count > 1)
        return arena_printf(generator->arena, "(int32_t)(%s) + %s", number,
                            generate_integer(generator, cut->low));
    const char *name = generator_new_name(generator, observation->name, "samples");
    writer_gap(&generator->data);
    writer_open(&generator->data, "static const %s %s[] = {", is_float ? "float" : "int32_t", name);
    for (int32_t bucket = 0; bucket < cut->bucket_count; bucket++) {
        BtqValue sample = observation_sample(cut, bucket);
        writer_line(&generator->data, "%s,",
                    is_float ? generate_float(generator, sample.real)
                             : generate_integer(generator, sample.integer));
    }
    writer_close(&generator->data, "};");
    return arena_printf(generator->arena, "%s[%s]", name, number);
}
