/* How far a training run has come: all that it needs, beside its plan, to go on after an
 * interruption exactly as it would have. */
#ifndef BTQ_COURSE_H
#define BTQ_COURSE_H

#include "btq_table.h"

typedef struct {
    BtqCounts done;
    float reward_scale;
    double high_score;

    /* The rest is for a run that finds its own length. It makes attempts, each from empty tables,
     * and these counts are turns. */
    uint32_t attempt;
    float first_value;
    uint64_t attempt_start;
    uint64_t next_checkpoint; /* since the attempt began, as is the next */
    uint64_t last_gain;
    uint64_t met_values;
    uint64_t contest_episodes;
    BtqTableFile *kept;     /* the attempt's best checkpoint, or null */
    BtqTableFile *champion; /* the best of the earlier attempts, or null */
} BtqCourse;

void btq_course_close(BtqCourse *course);

/* Sets the file's resume bytes. `working` is the tables being trained, or null if the file itself
 * holds them. False if memory is short. */
bool btq_course_save(const BtqCourse *course, const BtqTableFile *working, BtqTableFile *file);

/* False if the bytes are unsound. */
bool btq_course_load(BtqCourse *course, BtqTableFile **working, const BtqTableFile *file);

#endif
