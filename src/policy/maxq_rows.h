/* What the JSON and CSV readers of Max-Q tables share: rows are gathered as they are written, and
 * become tables once the whole file is known. Messages from here name no place; the readers add it.
 */
#ifndef BTQC_POLICY_MAXQ_ROWS_H
#define BTQC_POLICY_MAXQ_ROWS_H

#include "policy/maxq.h"

typedef struct {
    const Interface *interface;
    int32_t instance;
    GArray *inputs; /* of BtqValue: by row, then observation */
    GArray *rows;   /* of MaxQRow, with no states yet */
} GatheredRows;

typedef struct {
    Arena *arena;
    const char *path;
    const Interface *const *interfaces;
    size_t interface_count;
    GPtrArray *tables; /* of GatheredRows */
} MaxQReader;

bool maxq_read_json(MaxQReader *reader, const char *text, size_t length, GError **error);
bool maxq_read_csv(MaxQReader *reader, GError **error);

const Interface *maxq_reader_agent(const MaxQReader *reader, const char *name, GError **error);

/* The rows so far of that agent and instance. A NaN stands for all instances. */
GatheredRows *maxq_reader_table(MaxQReader *reader, const Interface *interface, double instance,
                                GError **error);

/* -1 unless the observation has a bucket of that name, in any letter case. */
int32_t maxq_find_bucket(const Observation *observation, const char *name);

/* Always false: says that `name` is not one of the observation's buckets. */
bool maxq_refuse_bucket(const Observation *observation, const char *name, GError **error);

bool maxq_input_from_number(const Observation *observation, double number, BtqValue *input,
                            GError **error);

/* `value` and `visits` are NaN where the file has none. */
bool maxq_add_row(GatheredRows *table, const BtqValue *inputs, const char *action, double value,
                  double visits, GError **error);

#endif
