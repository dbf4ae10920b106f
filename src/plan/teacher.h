/* A teacher: the actions that some way of deciding takes from each of many starts, and a stage on
 * which a tree can be played from the same starts. */
#ifndef BTQC_PLAN_TEACHER_H
#define BTQC_PLAN_TEACHER_H

#include "plan/walk.h"

typedef struct Teacher Teacher;
struct Teacher {
    const Interface *interface;
    GPtrArray *solutions; /* of GByteArray, one for each start; the starts are in random order */
    double *weights;
    /* Plays from the first `count` starts, for at most `limit` actions, and replaces the contents
     * of as many `strings`. A null program plays at random. */
    bool (*perform)(const Teacher *teacher, const BtqProgram *program, size_t count, uint32_t limit,
                    GPtrArray *strings, GError **error);

    const Chart *chart; /* of the planner */
    Simulator *simulator;
    const BtqPlayer *players; /* with a table in `seat` */
    int32_t seat, seat_count;
    uint64_t seed;
};

/* An array that owns `count` empty strings. */
GPtrArray *strings_new(size_t count);

/* Each knows at most `start_limit` starts. */
void teacher_from_chart(Teacher *teacher, const Chart *chart, size_t start_limit);

/* The teacher has its interface, and the fields from `simulator` on. */
bool teacher_from_play(Teacher *teacher, size_t start_limit, uint32_t horizon, GError **error);

void teacher_clear(Teacher *teacher);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Teacher, teacher_clear)

/* Any tree, from all the chart's starts. */
Audit chart_audit_program(const Chart *chart, const BtqProgram *program);

#endif
