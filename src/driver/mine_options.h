/* What a designer can ask of `btqc mine`. */
#ifndef BTQC_DRIVER_MINE_OPTIONS_H
#define BTQC_DRIVER_MINE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { MINING_SMALLEST, MINING_MOTIFS } MiningMethod;

/* All zero, with no `tests` in the list, asks for the defaults. */
typedef struct {
    MiningMethod method;
    const char *const *tests; /* logs to score the tree on; ends with a null */
    const char *spec;         /* the file whose interface to use; null to infer one */
    const char *agent;        /* null for every row */
    bool has_history;
    int32_t history;        /* how many earlier actions the tree may test */
    const char *similarity; /* a CSV of how alike actions are; may be null */
    bool has_fidelity;
    double fidelity; /* the least that merging may leave */
    size_t rounds;   /* the most motifs to merge; 0 for no limit */
} MiningOptions;

#endif
