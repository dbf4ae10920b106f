/* What a file of tables holds, read without its spec. */
#ifndef BTQC_DRIVER_SURVEY_H
#define BTQC_DRIVER_SURVEY_H

#include "driver/load.h"

typedef struct {
    const char *action;
    uint64_t rows; /* in which it is the best */
} ActionShare;

typedef struct {
    const char *agent; /* empty where a CSV file names none */
    int32_t instance;  /* or EVERY_INSTANCE */
    uint64_t rows;
    double visits;        /* 0 where the file does not tell */
    ActionShare *actions; /* as they are first met */
    int32_t action_count;
} TableSurvey;

typedef struct {
    const TableSurvey *tables;
    size_t table_count;
    /* The rest is known only of a .qtable; otherwise `interfaces` is null. */
    const TreeFile *interfaces;
    uint64_t seed, steps, episodes;
} Survey;

/* `error` must not be null. */
bool survey_read(const Session *session, const char *path, Survey *survey, GError **error);

#endif
