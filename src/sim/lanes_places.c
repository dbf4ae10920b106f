/* Arrays and structs as rows of leaves. An index that differs by lane picks among the leaves that
 * it could mean, or, in a large constant, looks each lane up in a table. */
#include <string.h>

#include "sim/lanes.h"
#include "sim/world.h"

enum { MOST_LEAVES = 256, MOST_SHIFTS = 64, SMALLEST_TABLE = 9, LARGEST_TABLE = 1 << 16 };
enum { GATHER_COST = 20 };

static int32_t part_count(const Type *type)
{
    if (type->kind == TYPE_CELL)
        return 2;
    return type->kind == TYPE_ARRAY ? type->length : type->structure->member_count;
}

static const Type *part_type(const Type *type, int32_t part)
{
    if (type->kind == TYPE_CELL)
        return lanes_type(TYPE_INT);
    return type->kind == TYPE_ARRAY ? type->element : type->structure->members[part].type;
}

static int64_t leaves_before(const Type *type, int32_t part)
{
    if (type->kind == TYPE_ARRAY)
        return part * leaf_count(type->element);
    int64_t count = 0;
    for (int32_t index = 0; index < part; index++)
        count += leaf_count(part_type(type, index));
    return count;
}

int64_t leaf_count(const Type *type)
{
    return type_is_aggregate(type) ? leaves_before(type, part_count(type))
                                   : type->kind != TYPE_VOID;
}

/* Which part holds the leaf; `leaf` becomes its number within that part. */
static int32_t part_with(const Type *type, int32_t *leaf)
{
    int32_t part = 0;
    if (type->kind == TYPE_ARRAY)
        part = (int32_t)(*leaf / MAX(leaf_count(type->element), 1));
    while (type->kind != TYPE_ARRAY && leaves_before(type, part + 1) <= *leaf)
        part++;
    *leaf -= (int32_t)leaves_before(type, part);
    return part;
}

const Type *leaf_type(const Type *type, int32_t leaf, size_t *offset)
{
    while (type_is_aggregate(type)) {
        int32_t part = part_with(type, &leaf);
        if (offset != NULL)
            *offset += world_part_offset(type, part);
        type = part_type(type, part);
    }
    return type;
}

static Value leaf_value(const Type *type, Value value, int32_t leaf)
{
    while (type_is_aggregate(type)) {
        int32_t part = part_with(type, &leaf);
        value = value.items[part];
        type = part_type(type, part);
    }
    return value;
}

/* Each leaf starts at its default. There is always one to read, even of a value that has none. */
Leaves leaves_new(Lanes *lanes, const Type *type)
{
    int64_t count = leaf_count(type);
    if (count > MOST_LEAVES || type->holds_grid || lanes->is_refused)
        return leaves_of(lanes, lanes_refuse(lanes));
    Leaves leaves = {ARENA_ARRAY(lanes->arena, Code, (size_t)count + 1), (int32_t)count};
    leaves.leaves[count] = lanes_integer(lanes, 0);
    for (int32_t leaf = 0; leaf < count; leaf++) {
        const Type *own = leaf_type(type, leaf, NULL);
        Value zero = {.integer = own->kind == TYPE_FLOAT ? 0 : type_default_integer(own)};
        leaves.leaves[leaf] = lanes_literal(lanes, own, zero);
    }
    return leaves;
}

Leaves leaves_of(Lanes *lanes, Code code)
{
    return (Leaves){arena_copy(lanes->arena, &code, 1, sizeof code), 1};
}

LanePlace place_of(const Type *type, Leaves leaves)
{
    static const int32_t no_shift = 0;
    return (LanePlace){.whole = leaves, .type = type, .shifts = &no_shift, .shift_count = 1};
}

void lanes_bind(Lanes *lanes, const Variable *variable, LanePlace place)
{
    g_hash_table_insert(lanes->variables, (void *)variable,
                        arena_copy(lanes->arena, &place, 1, sizeof place));
}

/* The leaves' bits, as the lanes hold them. */
static const char *constant_table(Lanes *lanes, const Expression *constant, int32_t count)
{
    Generator *generator = lanes->generator;
    const char *name = g_hash_table_lookup(generator->lane_tables, constant->value.items);
    if (name != NULL)
        return name;
    name = generator_new_name(generator, constant->variable ? constant->variable->name : NULL,
                              "leaves");
    g_hash_table_insert(generator->lane_tables, (void *)constant->value.items, (void *)name);
    GString *text = generator->lanes.text;
    g_string_append_printf(text, "\n__attribute__((unused)) static const int32_t %s[] = {", name);
    for (int32_t leaf = 0; leaf < count; leaf++) {
        int32_t bits = leaf_value(constant->type, constant->value, leaf).integer;
        if (leaf_type(constant->type, leaf, NULL)->kind == TYPE_BOOL)
            bits = -bits;
        g_string_append_printf(text, "%s%s,", leaf % 8 == 0 ? "\n    " : " ",
                               generate_integer(generator, bits));
    }
    g_string_append(text, "\n};\n");
    return name;
}

static LanePlace constant_place(Lanes *lanes, const Expression *constant)
{
    const Type *type = constant->type;
    int64_t count = leaf_count(type);
    if (count >= SMALLEST_TABLE && count <= LARGEST_TABLE) {
        LanePlace place = place_of(type, (Leaves){NULL, (int32_t)count});
        place.table = constant_table(lanes, constant, (int32_t)count);
        return place;
    }
    Leaves leaves = leaves_new(lanes, type);
    for (int32_t leaf = 0; leaf < leaves.count && !lanes->is_refused; leaf++)
        leaves.leaves[leaf] = lanes_literal(lanes, leaf_type(type, leaf, NULL),
                                            leaf_value(type, constant->value, leaf));
    return place_of(type, leaves);
}

static void widen_shifts(Lanes *lanes, LanePlace *place, Code index, int32_t stride)
{
    int64_t count = (index.high - index.low + 1) * place->shift_count;
    if (count > MOST_SHIFTS) {
        lanes_refuse(lanes);
        return;
    }
    int32_t *shifts = ARENA_ARRAY(lanes->arena, int32_t, (size_t)count);
    for (int32_t number = 0; number < count; number++)
        shifts[number] = place->shifts[number % place->shift_count] +
                         (int32_t)(index.low + number / place->shift_count) * stride;
    place->shifts = shifts;
    place->shift_count = (int32_t)count;
}

LanePlace place_element(Lanes *lanes, LanePlace array, Code index)
{
    if (lanes->is_refused)
        return array;
    int32_t last = array.type->length - 1;
    if (index.low < 0 || index.high > last)
        lanes_fail_where(lanes, 2, "(BtqBits)%s > %dU", index.text, last);
    index.low = CLAMP(index.low, 0, last);
    index.high = CLAMP(index.high, 0, last);
    LanePlace place = array;
    place.type = array.type->element;
    int32_t stride = (int32_t)leaf_count(place.type);
    if (index.low == index.high) {
        place.first += (int32_t)index.low * stride;
        return place;
    }
    const Type *integer = lanes_type(TYPE_INT);
    place.shift = stride == 1
                      ? index.text
                      : lanes_define(lanes, integer, 1, "btq_lanes_multiply(%s, btq_ints(%d))",
                                     index.text, stride)
                            .text;
    if (array.shift != NULL)
        place.shift =
            lanes_define(lanes, integer, 1, "btq_lanes_add(%s, %s)", array.shift, place.shift).text;
    if (place.table == NULL)
        widen_shifts(lanes, &place, index, stride);
    return place;
}

static LanePlace variable_place(Lanes *lanes, const Expression *expression)
{
    /* The one agent's state is reached through `self`, or a handle that must be the same. */
    if (expression->kind == EXPRESSION_AGENT_STATE)
        lanes_check_handle(lanes, expression->operands[0]);
    const LanePlace *place = g_hash_table_lookup(lanes->variables, expression->variable);
    return place != NULL ? *place
                         : place_of(expression->type, leaves_of(lanes, lanes_refuse(lanes)));
}

LanePlace lanes_place(Lanes *lanes, const Expression *expression)
{
    LanePlace place;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        return constant_place(lanes, expression);
    case EXPRESSION_VARIABLE:
    case EXPRESSION_AGENT_STATE:
        return variable_place(lanes, expression);
    case EXPRESSION_MEMBER:
        place = lanes_place(lanes, expression->operands[0]);
        place.first += (int32_t)leaves_before(expression->operands[0]->type, expression->member);
        place.type = expression->type;
        return place;
    case EXPRESSION_ELEMENT:
        place = lanes_place(lanes, expression->operands[0]);
        return place_element(lanes, place, lanes_scalar(lanes, expression->operands[1]));
    default:
        return place_of(expression->type, lanes_evaluate(lanes, expression));
    }
}

static Mask shifted_by(Lanes *lanes, LanePlace place, int32_t number)
{
    if (place.shift == NULL)
        return ALL_LANES;
    return lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "%s == %d", place.shift,
                        place.shifts[number])
        .text;
}

static Code read_leaf(Lanes *lanes, LanePlace place, int32_t leaf, const Type *type)
{
    int32_t first = place.first + leaf;
    const char *cast = type->kind == TYPE_FLOAT ? "(BtqFloats)" : "";
    if (place.table != NULL && place.shift == NULL)
        return lanes_define(lanes, type, 0, "%sbtq_ints(%s[%d])", cast, place.table, first);
    if (place.table != NULL)
        return lanes_define(lanes, type, GATHER_COST, "%sbtq_lanes_gather(%s + %d, %d, %s)", cast,
                            place.table, first, place.whole.count - first, place.shift);
    Code value = place.whole.leaves[first + place.shifts[0]];
    for (int32_t number = 1; number < place.shift_count; number++)
        value = lanes_pick(lanes, shifted_by(lanes, place, number),
                           place.whole.leaves[first + place.shifts[number]], value);
    return value;
}

Leaves place_read(Lanes *lanes, LanePlace place)
{
    Leaves value = leaves_new(lanes, place.type);
    for (int32_t leaf = 0; leaf < value.count && !lanes->is_refused; leaf++)
        value.leaves[leaf] = read_leaf(lanes, place, leaf, leaf_type(place.type, leaf, NULL));
    return value;
}

void place_write(Lanes *lanes, LanePlace place, Leaves value)
{
    for (int32_t number = 0; number < place.shift_count && !lanes->is_refused; number++) {
        Mask mask = mask_and(lanes, lanes->mask, shifted_by(lanes, place, number));
        Code *leaves = place.whole.leaves + place.first + place.shifts[number];
        for (int32_t leaf = 0; leaf < value.count; leaf++)
            leaves[leaf] = lanes_pick(lanes, mask, value.leaves[leaf], leaves[leaf]);
    }
}
