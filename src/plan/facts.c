/* Lists a world's facts, and packs and unpacks them. A grid is packed as the number of a copy that
 * belongs to no epoch, which the game therefore copies again before any change. */
#include "plan/facts.h"

#include <string.h>

#include "base/numbers.h"
#include "btq_grid_search.h"
#include "sim/world.h"

static const Type COORDINATE = {.kind = TYPE_INT, .low = INT32_MIN, .high = INT32_MAX};

typedef struct {
    Arena *arena;
    GArray *list;
    const Variable *variable;
    uint32_t word, shift;
} Census;

bool fact_is_bounded(const Fact *fact)
{
    TypeKind kind = fact->type->kind;
    return kind == TYPE_BOOL || kind == TYPE_ENUM || (kind == TYPE_INT && fact->type->is_ranged);
}

static void add_fact(Census *census, const char *name, const Type *type, size_t offset)
{
    Fact fact = {name, census->variable, type, offset, 0, 0, 0, 0, UINT32_MAX};
    uint32_t bits = 32;
    if (fact_is_bounded(&fact)) {
        fact.low = type->low;
        fact.high = type->high;
        bits = g_bit_storage((uint32_t)type->high - (uint32_t)type->low);
        fact.mask = UINT32_MAX >> (32 - bits);
    }
    if (census->shift + bits > 32) {
        census->word++;
        census->shift = 0;
    }
    fact.word = census->word;
    fact.shift = census->shift;
    census->shift += bits;
    g_array_append_val(census->list, fact);
}

static void add_facts(Census *census, const char *name, const Type *type, size_t offset)
{
    Arena *arena = census->arena;
    if (type->kind == TYPE_ARRAY) {
        for (int32_t i = 0; i < type->length && census->list->len <= FACT_LIMIT; i++)
            add_facts(census, arena_printf(arena, "%s[%d]", name, i), type->element,
                      offset + world_part_offset(type, i));
    } else if (type->kind == TYPE_STRUCT) {
        const Member *members = type->structure->members;
        for (int32_t i = 0; i < type->structure->member_count && census->list->len <= FACT_LIMIT;
             i++)
            add_facts(census, arena_printf(arena, "%s.%s", name, members[i].name), members[i].type,
                      offset + world_part_offset(type, i));
    } else if (type->kind == TYPE_CELL) {
        for (int32_t i = 0; i < 2; i++)
            add_fact(census, arena_printf(arena, "%s.%c", name, "xy"[i]), &COORDINATE,
                     offset + world_part_offset(type, i));
    } else {
        add_fact(census, name, type, offset);
    }
}

static bool is_world_state(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->state_count; i++) {
        if (strcmp(model->states[i]->name, name) == 0)
            return true;
    }
    return false;
}

static const char *field_name(Arena *arena, const Model *model, const Agent *agent,
                              const WorldField *field)
{
    const char *name = field->variable->name;
    const Seat *seat = field->seat;
    if (seat == NULL || (seat->agent == agent && !is_world_state(model, name)))
        return name;
    if (seat->agent->is_lone)
        return arena_printf(arena, "%s.%s", seat->agent->name, name);
    return arena_printf(arena, "%s[%d].%s", seat->agent->name, seat->index, name);
}

static guint hash_grid(const void *pointer)
{
    return (guint)((const BtqGrid *)pointer)->fingerprint;
}

static gboolean are_same_grid(const void *first, const void *second)
{
    const BtqGrid *left = first;
    const BtqGrid *right = second;
    return left == right || (left->width == right->width && left->height == right->height &&
                             left->neighbours == right->neighbours &&
                             memcmp(left->cells, right->cells, btq_grid_area(left)) == 0);
}

bool facts_open(Facts *facts, Arena *arena, const Model *model, const Agent *agent, GError **error)
{
    WorldLayout layout = world_layout(arena, model);
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Fact));
    Census census = {arena, list, NULL, 0, KEY_SPARE_BITS};
    for (size_t i = 0; i < layout.field_count && list->len <= FACT_LIMIT; i++) {
        const WorldField *field = &layout.fields[i];
        census.variable = field->variable;
        add_facts(&census, field_name(arena, model, agent, field), field->variable->type,
                  field->offset);
    }
    if (list->len > FACT_LIMIT)
        return error_set(error, ERROR_INPUT,
                         "the state passes the planner's limit of %s values; shrink '%s', or make "
                         "it a const",
                         number_grouped(FACT_LIMIT).text, census.variable->name);
    *facts = (Facts){
        .list = arena_copy(arena, list->data, list->len, sizeof(Fact)),
        .count = list->len,
        .world_bytes = layout.bytes,
        .key_words = census.word + 1,
        .agent = agent->name,
        .grids = g_ptr_array_new_with_free_func(g_free),
        .places = g_hash_table_new(hash_grid, are_same_grid),
    };
    g_ptr_array_add(facts->grids, NULL);
    return true;
}

void facts_clear(Facts *facts)
{
    g_clear_pointer(&facts->places, g_hash_table_unref);
    g_clear_pointer(&facts->grids, g_ptr_array_unref);
}

static uint32_t number_grid(Facts *facts, const BtqGrid *grid)
{
    uint32_t number = grid == NULL ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(facts->places, grid));
    if (grid == NULL || number != 0)
        return number;
    size_t bytes = sizeof *grid + btq_grid_area(grid);
    BtqGrid *copy = memcpy(g_malloc(bytes), grid, bytes);
    copy->epoch = UINT64_MAX;
    copy->next = NULL;
    facts->grid_bytes += bytes;
    g_hash_table_insert(facts->places, copy, GUINT_TO_POINTER(facts->grids->len));
    g_ptr_array_add(facts->grids, copy);
    return facts->grids->len - 1;
}

void facts_pack(Facts *facts, const void *world, uint32_t *key)
{
    memset(key, 0, facts->key_words * sizeof *key);
    for (const Fact *fact = facts->list; fact < facts->list + facts->count; fact++) {
        const uint8_t *place = (const uint8_t *)world + fact->offset;
        uint32_t value = *place;
        if (fact->type->kind == TYPE_GRID)
            value = number_grid(facts, world_grid(place));
        else if (fact->type->kind != TYPE_BOOL)
            memcpy(&value, place, sizeof value);
        key[fact->word] |= (value - (uint32_t)fact->low) << fact->shift;
    }
}

void fact_write(const Fact *fact, int32_t value, void *world)
{
    uint8_t *place = (uint8_t *)world + fact->offset;
    if (fact->type->kind == TYPE_BOOL)
        *place = (uint8_t)value;
    else
        memcpy(place, &value, sizeof value);
}

void facts_unpack(const Facts *facts, const uint32_t *key, void *world)
{
    for (const Fact *fact = facts->list; fact < facts->list + facts->count; fact++) {
        int32_t value = fact_read(fact, key);
        if (fact->type->kind == TYPE_GRID)
            memcpy((char *)world + fact->offset, &facts->grids->pdata[value], sizeof(void *));
        else
            fact_write(fact, value, world);
    }
}
