/* Finding a value's bucket among many: the number of edges at or below it. With few edges the
 * generated code just adds up the comparisons. */
#ifndef BTQ_BUCKETS_H
#define BTQ_BUCKETS_H

BTQ_HELPER int32_t btq_search_bucket(double value, const double *edges, int32_t edge_count)
{
    int32_t below = 0;
    for (int32_t span = edge_count; span > 1; span -= span / 2)
        below += value >= edges[below + span / 2 - 1] ? span / 2 : 0;
    return below + (value >= edges[below]);
}

/* Arithmetic guesses, and the exact edges decide. The guess is nearly always right, so the
 * processor runs ahead on it. `bounds` is the edges between -infinity and a NaN. */
BTQ_INLINE int32_t btq_even_bucket(float value, const float *bounds, int32_t bucket_count,
                                   float low, float scale)
{
    float position = btq_max_float(0, (value - low) * scale);
    int32_t bucket = (int32_t)btq_min_float(position, (float)(bucket_count - 1));
    while (BTQ_RARELY(value >= bounds[bucket + 1]))
        bucket++;
    while (BTQ_RARELY(value < bounds[bucket]))
        bucket--;
    return bucket;
}

#endif
