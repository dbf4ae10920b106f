#include "report/recording.h"

#include <string.h>

#include "sim/world.h"

enum {
    FIELDS_OF_A_STATE = 48,
    FIELD_LIMIT = 1000,
    LANDMARK_LIMIT = 200,
    VALUE_LIMIT = 1 << 22, /* over all frames */
    VALUES_OF_A_MOVE = 8,
    MAP_CELL_LIMIT = 1 << 25 /* over all maps */
};

typedef struct {
    Arena *arena;
    Recording *replay;
    GArray *fields, *maps, *landmarks, *frames, *moves;
    GHashTable *map_places; /* from a grid's fingerprint to its place in `maps`, plus one */
    size_t map_cells;
    size_t *latest_moves; /* by seat: a place in `moves`, plus one */
    bool is_full;
} Recorder;

static int32_t part_count(const Type *type)
{
    return type->kind == TYPE_ARRAY    ? type->length
           : type->kind == TYPE_STRUCT ? type->structure->member_count
                                       : 0;
}

static const Type *part_type(const Type *type, int32_t part)
{
    return type->kind == TYPE_ARRAY ? type->element : type->structure->members[part].type;
}

static const char *part_name(Arena *arena, const char *name, const Type *type, int32_t part)
{
    return type->kind == TYPE_ARRAY
               ? arena_printf(arena, "%s[%d]", name, part)
               : arena_printf(arena, "%s.%s", name, type->structure->members[part].name);
}

/* False once there are `limit` fields and another is wanted. */
static bool add_fields(Recorder *recorder, RecordedField field, guint limit)
{
    const Type *type = field.type;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT) {
        if (recorder->fields->len == limit)
            return false;
        g_array_append_val(recorder->fields, field);
    }
    for (int32_t part = 0; part < part_count(type); part++) {
        RecordedField inner = {part_name(recorder->arena, field.name, type, part),
                               part_type(type, part), field.seat,
                               field.offset + world_part_offset(type, part)};
        if (!add_fields(recorder, inner, limit))
            return false;
    }
    return true;
}

static void list_fields(Recorder *recorder, const Model *model)
{
    WorldLayout layout = world_layout(recorder->arena, model);
    for (const WorldField *state = layout.fields; state < layout.fields + layout.field_count;
         state++) {
        RecordedField field = {state->variable->name, state->variable->type,
                               state->seat != NULL ? (int32_t)(state->seat - model->seats) : -1,
                               state->offset};
        guint limit = MIN(recorder->fields->len + FIELDS_OF_A_STATE, FIELD_LIMIT);
        recorder->replay->omits_fields |= !add_fields(recorder, field, limit);
    }
}

static void add_landmarks(Recorder *recorder, const char *name, const Type *type,
                          const Value *value)
{
    if (type->kind == TYPE_CELL) {
        Landmark landmark = {name, {value->items[0].integer, value->items[1].integer}};
        g_array_append_val(recorder->landmarks, landmark);
    }
    if (!type_has_items(type_innermost(type)))
        return;
    for (int32_t part = 0; part < MIN(part_count(type), LANDMARK_LIMIT); part++) {
        if (recorder->landmarks->len < LANDMARK_LIMIT)
            add_landmarks(recorder, part_name(recorder->arena, name, type, part),
                          part_type(type, part), &value->items[part]);
    }
}

static uint8_t *add_map(Recorder *recorder, int32_t width, int32_t height)
{
    uint8_t *blocked = ARENA_ARRAY(recorder->arena, uint8_t, (size_t)width * (size_t)height);
    RecordedMap map = {width, height, blocked};
    g_array_append_val(recorder->maps, map);
    recorder->map_cells += (size_t)width * (size_t)height;
    return blocked;
}

static void add_written_map(Recorder *recorder, const char *const *rows)
{
    int32_t height = (int32_t)g_strv_length((char **)rows);
    int32_t width = height > 0 ? (int32_t)strlen(rows[0]) : 0;
    recorder->replay->constant_map = (int32_t)recorder->maps->len;
    uint8_t *blocked = add_map(recorder, width, height);
    for (int32_t cell = 0; cell < width * height; cell++)
        blocked[cell] = rows[cell / width][cell % width] == '#';
}

static void list_constants(Recorder *recorder, const Model *model)
{
    for (size_t index = 0; index < model->constant_count; index++) {
        const Variable *constant = model->constants[index];
        if (constant->value != NULL)
            add_landmarks(recorder, constant->name, constant->type, constant->value);
        else if (constant->initializer->kind == EXPRESSION_GRID_ROWS && recorder->maps->len == 0)
            add_written_map(recorder, constant->initializer->rows);
    }
}

static int32_t place_of_grid(Recorder *recorder, const BtqGrid *grid)
{
    if (grid == NULL)
        return -1;
    int32_t known = GPOINTER_TO_INT(g_hash_table_lookup(recorder->map_places, &grid->fingerprint));
    if (known > 0)
        return known - 1;
    uint8_t *blocked = add_map(recorder, grid->width, grid->height);
    for (int32_t cell = 0; cell < grid->width * grid->height; cell++)
        blocked[cell] = btq_grid_blocked(grid, (BtqCell){cell % grid->width, cell / grid->width});
    g_hash_table_insert(recorder->map_places,
                        arena_copy(recorder->arena, &grid->fingerprint, 1, sizeof(uint64_t)),
                        GUINT_TO_POINTER(recorder->maps->len));
    return (int32_t)recorder->maps->len - 1;
}

static RecordedValue read_field(Recorder *recorder, const Type *type, const void *address)
{
    RecordedValue value = {.cell = {0, 0}};
    if (type->kind == TYPE_CELL)
        value.cell = world_cell(address);
    else if (type->kind == TYPE_GRID)
        value.number.integer = place_of_grid(recorder, world_grid(address));
    else if (type->kind == TYPE_FLOAT)
        value.number.real = world_float(address);
    else
        value.number.integer = world_integer(type, address);
    return value;
}

static void hear_world(void *user, int32_t ticks, const void *world)
{
    (void)ticks;
    Recorder *recorder = user;
    if (recorder->is_full)
        return;
    RecordedValue *values = ARENA_ARRAY(recorder->arena, RecordedValue, recorder->fields->len);
    for (guint index = 0; index < recorder->fields->len; index++) {
        const RecordedField *field = &g_array_index(recorder->fields, RecordedField, index);
        values[index] = read_field(recorder, field->type, (const char *)world + field->offset);
    }
    RecordedFrame frame = {values, recorder->moves->len, 0};
    g_array_append_val(recorder->frames, frame);
    recorder->is_full = recorder->map_cells > MAP_CELL_LIMIT;
}

static void hear_action(void *user, const BtqMove *heard)
{
    Recorder *recorder = user;
    if (recorder->is_full || recorder->frames->len == 0)
        return;
    const Agent *agent = recorder->replay->spec->model->seats[heard->seat].agent;
    RecordedMove move = {.seat = heard->seat, .action = heard->action, .leaf = heard->leaf};
    move.inputs = arena_copy(recorder->arena, heard->inputs, (size_t)agent->observation_count,
                             sizeof(BtqValue));
    recorder->latest_moves[heard->seat] = g_array_append_val(recorder->moves, move)->len;
    g_array_index(recorder->frames, RecordedFrame, recorder->frames->len - 1).move_count++;
}

static RecordedMove *latest_move(const Recorder *recorder, int32_t seat)
{
    size_t place = recorder->latest_moves[seat];
    return place == 0 || recorder->is_full
               ? NULL
               : &g_array_index(recorder->moves, RecordedMove, place - 1);
}

static void hear_status(void *user, const BtqMove *heard, BtqStatus status)
{
    RecordedMove *move = latest_move(user, heard->seat);
    if (move != NULL)
        move->status = status;
}

static void hear_reward(void *user, int32_t seat, uint32_t place, double amount)
{
    (void)place;
    RecordedMove *move = latest_move(user, seat);
    if (move != NULL)
        move->reward += amount;
}

static void *keep(Arena *arena, GArray *array, size_t *count)
{
    *count = array->len;
    void *items = arena_copy(arena, array->data, array->len, g_array_get_element_size(array));
    g_array_unref(array);
    return items;
}

bool recording_make(Arena *arena, Simulator *simulator, const Spec *spec, BtqMatch match,
                    Recording *replay, GError **error)
{
    const Model *model = spec->model;
    *replay = (Recording){.spec = spec, .constant_map = -1};
    g_autoptr(GHashTable) map_places = g_hash_table_new(g_int64_hash, g_int64_equal);
    Recorder recorder = {.arena = arena,
                         .replay = replay,
                         .fields = g_array_new(FALSE, FALSE, sizeof(RecordedField)),
                         .maps = g_array_new(FALSE, FALSE, sizeof(RecordedMap)),
                         .landmarks = g_array_new(FALSE, FALSE, sizeof(Landmark)),
                         .frames = g_array_new(FALSE, FALSE, sizeof(RecordedFrame)),
                         .moves = g_array_new(FALSE, FALSE, sizeof(RecordedMove)),
                         .map_places = map_places,
                         .latest_moves = ARENA_ARRAY(arena, size_t, model->seat_count)};
    list_fields(&recorder, model);
    list_constants(&recorder, model);
    int32_t room =
        VALUE_LIMIT / ((int32_t)recorder.fields->len + model->seat_count * VALUES_OF_A_MOVE);
    match.tick_limit = MIN(MIN(match.tick_limit, room), model->ticks);
    match.episode_count = 1;
    match.outcomes = &replay->outcome;
    match.observer = &(BtqObserver){.before_action = hear_action,
                                    .after_action = hear_status,
                                    .reward = hear_reward,
                                    .world_changed = hear_world,
                                    .user = &recorder};
    bool is_played = simulator_play(simulator, &match, 1, error);
    replay->is_whole =
        !recorder.is_full && (!replay->outcome.was_cut || match.tick_limit == model->ticks);
    replay->fields = keep(arena, recorder.fields, &replay->field_count);
    replay->maps = keep(arena, recorder.maps, &replay->map_count);
    replay->landmarks = keep(arena, recorder.landmarks, &replay->landmark_count);
    replay->frames = keep(arena, recorder.frames, &replay->frame_count);
    replay->moves = keep(arena, recorder.moves, &(size_t){0});
    return is_played;
}

const RecordedMap *recording_map(const Recording *replay, const RecordedFrame *frame)
{
    for (size_t field = 0; field < replay->field_count; field++) {
        if (replay->fields[field].type->kind == TYPE_GRID &&
            frame->values[field].number.integer >= 0)
            return &replay->maps[frame->values[field].number.integer];
    }
    return replay->constant_map >= 0 ? &replay->maps[replay->constant_map] : NULL;
}

int32_t recording_position_field(const Recording *replay, int32_t seat)
{
    for (size_t field = 0; field < replay->field_count; field++) {
        if (replay->fields[field].seat == seat && replay->fields[field].type->kind == TYPE_CELL)
            return (int32_t)field;
    }
    return -1;
}
