/* Q-tables at rest: a row for each state that was met, and the bytes of a .qtable file. */
#ifndef BTQ_QTABLE_H
#define BTQ_QTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *agent;
    int32_t instance; /* -1: shared by the agent's learners */
    uint64_t interface_hash;
    uint32_t state_count;
    int32_t action_count;
    uint32_t row_count;
    uint32_t *states; /* rising */
    float *values;    /* by row, then action */
    uint32_t *visits; /* likewise; 0 for an action never tried, whose value means nothing */
} BtqStoredTable;

typedef struct {
    char *interface_source; /* the agents that learned, as a .bt file without trees */
    uint64_t seed;
    uint64_t steps;
    uint64_t episodes;
    BtqStoredTable *tables;
    uint32_t table_count;
    /* What an interrupted run needs in order to go on; only the trainer reads it. */
    unsigned char *resume_bytes;
    size_t resume_length;
} BtqTableFile;

void btq_table_file_free(BtqTableFile *file);

/* Allocates room for rows, and leaves `row_count` at zero; false if memory is short. */
bool btq_stored_table_reserve(BtqStoredTable *table, uint32_t row_count);

/* A copy with a zero after it, for a file to own; null if memory is short. */
char *btq_copy_text(const void *bytes, size_t length);

/* Whether two values differ by no more than rounding. */
bool btq_values_tie(float first, float second);

/* The first of the tried actions that tie for the best value, or -1 if none was tried. */
int32_t btq_best_action(const float *values, const uint32_t *visits, int32_t action_count);

/* Null if memory is short. The caller frees the bytes with free(). */
unsigned char *btq_table_file_encode(const BtqTableFile *file, size_t *length);

/* On failure gives null, and `problem` finishes the sentence "the file ...". */
BtqTableFile *btq_table_file_decode(const unsigned char *bytes, size_t length,
                                    const char **problem);

#endif
