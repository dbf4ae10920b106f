/* The state of a running game, found by the model's names and types. An observer is handed the
 * world as the bytes of the generated struct; this knows how C lays that struct out. */
#ifndef BTQC_SIM_WORLD_H
#define BTQC_SIM_WORLD_H

#include "btq_grid.h"
#include "lang/model.h"

/* One `state` of the world, or of one instance. */
typedef struct {
    const Variable *variable;
    const Seat *seat; /* null for the world's own */
    size_t offset;
} WorldField;

typedef struct {
    const WorldField *fields; /* the world's, then each seat's */
    size_t field_count;
    size_t bytes;
} WorldLayout;

WorldLayout world_layout(Arena *arena, const Model *model);

/* Of element `part` of an array, member `part` of a struct, or a cell's x (0) or y (1). */
size_t world_part_offset(const Type *type, int32_t part);

/* Each reads a value at its address. A bool, an enum or a handle is an integer. */
int32_t world_integer(const Type *type, const void *value);
float world_float(const void *value);
BtqCell world_cell(const void *value);
const BtqGrid *world_grid(const void *value); /* null if it has no cells */

#endif
