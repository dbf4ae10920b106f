#include "sim/world.h"

#include <stdalign.h>

typedef struct {
    size_t bytes, alignment;
} Extent;

static size_t aligned(size_t offset, size_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

/* Adds a member to a struct, and gives its offset. */
static size_t add_member(Extent *whole, Extent member)
{
    size_t offset = aligned(whole->bytes, member.alignment);
    whole->bytes = offset + member.bytes;
    whole->alignment = MAX(whole->alignment, member.alignment);
    return offset;
}

/* The generator puts one byte in a struct that would be empty. */
static Extent closed(Extent whole)
{
    return (Extent){aligned(MAX(whole.bytes, 1), whole.alignment), whole.alignment};
}

static Extent extent_of(const Type *type)
{
    Extent extent = {0, 1};
    switch (type->kind) {
    case TYPE_BOOL:
        return (Extent){sizeof(bool), alignof(bool)};
    case TYPE_CELL:
        return (Extent){sizeof(BtqCell), alignof(BtqCell)};
    case TYPE_GRID:
        return (Extent){sizeof(void *), alignof(void *)};
    case TYPE_ARRAY:
        extent = extent_of(type->element);
        return (Extent){extent.bytes * (size_t)MAX(type->length, 1), extent.alignment};
    case TYPE_STRUCT:
        for (int32_t index = 0; index < type->structure->member_count; index++)
            add_member(&extent, extent_of(type->structure->members[index].type));
        return closed(extent);
    default:
        return (Extent){sizeof(int32_t), alignof(int32_t)};
    }
}

size_t world_part_offset(const Type *type, int32_t part)
{
    if (type->kind == TYPE_CELL)
        return (size_t)part * sizeof(int32_t);
    if (type->kind == TYPE_ARRAY)
        return (size_t)part * extent_of(type->element).bytes;
    Extent whole = {0, 1};
    size_t offset = 0;
    for (int32_t index = 0; index <= part; index++)
        offset = add_member(&whole, extent_of(type->structure->members[index].type));
    return offset;
}

/* Their offsets are from the start of their own struct. */
static Extent add_states(GArray *fields, const Variable *const *states, size_t count,
                         const Seat *seat)
{
    Extent whole = {0, 1};
    for (size_t index = 0; index < count; index++) {
        WorldField field = {states[index], seat,
                            add_member(&whole, extent_of(states[index]->type))};
        g_array_append_val(fields, field);
    }
    return whole;
}

static void shift_from(GArray *fields, guint first, size_t offset)
{
    for (guint index = first; index < fields->len; index++)
        g_array_index(fields, WorldField, index).offset += offset;
}

WorldLayout world_layout(Arena *arena, const Model *model)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(WorldField));
    Extent world = add_states(fields, model->states, model->state_count, NULL);
    Extent agents = {0, 1};
    for (const Seat *seat = model->seats; seat < model->seats + model->seat_count; seat++) {
        guint first = fields->len;
        Extent own = add_states(fields, seat->agent->states, seat->agent->state_count, seat);
        shift_from(fields, first, add_member(&agents, closed(own)));
    }
    shift_from(fields, (guint)model->state_count, add_member(&world, closed(agents)));
    return (WorldLayout){arena_copy(arena, fields->data, fields->len, sizeof(WorldField)),
                         fields->len, closed(world).bytes};
}

int32_t world_integer(const Type *type, const void *value)
{
    return type->kind == TYPE_BOOL ? *(const bool *)value : *(const int32_t *)value;
}

float world_float(const void *value)
{
    return *(const float *)value;
}

BtqCell world_cell(const void *value)
{
    return *(const BtqCell *)value;
}

const BtqGrid *world_grid(const void *value)
{
    return *(const BtqGrid *const *)value;
}
