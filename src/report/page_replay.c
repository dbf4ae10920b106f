/* The replay for the page. A frame holds only what changed, and frames stop at a budget of bytes.
 */
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "report/outline.h"
#include "report/page_parts.h"

enum { REPLAY_BYTES = 1000000 };

typedef struct {
    const Recording *replay;
    GString *frames;
    size_t map_count; /* that the frames so far need */
    size_t map_bytes;
} Encoder;

static const char *type_word(const Type *type)
{
    static const char *const words[] = {
        [TYPE_BOOL] = "bool",   [TYPE_INT] = "int",   [TYPE_FLOAT] = "float", [TYPE_ENUM] = "enum",
        [TYPE_AGENT] = "agent", [TYPE_CELL] = "cell", [TYPE_GRID] = "grid"};
    return words[type->kind];
}

static void add_fields(cJSON *list, const Recording *replay)
{
    for (const RecordedField *field = replay->fields; field < replay->fields + replay->field_count;
         field++) {
        cJSON *json = json_append_object(list);
        const Type *type = field->type;
        json_add_text(json, "name", field->name);
        json_add_text(json, "type", type_word(type));
        json_add_number(json, "seat", field->seat);
        if (type->kind == TYPE_AGENT)
            json_add_text(json, "agent", type->agent->name);
        if (type->kind == TYPE_ENUM)
            cJSON_AddItemToObject(json, "members",
                                  cJSON_CreateStringArray(type->enumeration->members,
                                                          type->enumeration->member_count));
    }
}

static void add_seats(Arena *arena, cJSON *list, const Page *page)
{
    const Recording *replay = page->replay;
    const Model *model = replay->spec->model;
    for (int32_t number = 0; number < model->seat_count; number++) {
        const Seat *seat = &model->seats[number];
        cJSON *json = json_append_object(list);
        json_add_text(json, "name", seat_name(arena, seat));
        json_add_number(json, "team", seat->team);
        json_add_number(json, "kind", seat->agent->number);
        json_add_number(json, "position", recording_position_field(replay, number));
        for (size_t tree = 0; tree < page->tree_count; tree++) {
            if (page->trees[tree].tree == replay->trees[number].tree)
                json_add_count(json, "tree", tree);
        }
    }
}

static void add_action_names(cJSON *list, const Model *model)
{
    for (int32_t number = 0; number < model->agent_count; number++) {
        cJSON *names = cJSON_CreateArray();
        for (int32_t action = 0; action < model->agents[number]->action_count; action++)
            json_append_text(names, model->agents[number]->actions[action].name);
        cJSON_AddItemToArray(list, names);
    }
}

static void append_number(GString *out, bool is_float, BtqValue value)
{
    if (!is_float)
        g_string_append_printf(out, "%d,", value.integer);
    else
        g_string_append_printf(out, "%s,",
                               isfinite(value.real) ? number_float(value.real).text : "null");
}

static void close_list(GString *out)
{
    if (out->str[out->len - 1] == ',')
        g_string_truncate(out, out->len - 1);
    g_string_append(out, "],");
}

static void need_maps(Encoder *encoder, int32_t place)
{
    for (; (int64_t)encoder->map_count <= place; encoder->map_count++) {
        const RecordedMap *map = &encoder->replay->maps[encoder->map_count];
        encoder->map_bytes += (size_t)map->width * (size_t)map->height / 6;
    }
}

static void append_changes(Encoder *encoder, const RecordedFrame *frame)
{
    const Recording *replay = encoder->replay;
    GString *out = g_string_append_c(encoder->frames, '[');
    for (size_t field = 0; field < replay->field_count; field++) {
        RecordedValue value = frame->values[field];
        TypeKind kind = replay->fields[field].type->kind;
        if (frame > replay->frames && value.cell.x == frame[-1].values[field].cell.x &&
            value.cell.y == frame[-1].values[field].cell.y)
            continue;
        g_string_append_printf(out, "%zu,", field);
        if (kind == TYPE_CELL)
            g_string_append_printf(out, "[%d,%d],", value.cell.x, value.cell.y);
        else
            append_number(out, kind == TYPE_FLOAT, value.number);
        if (kind == TYPE_GRID)
            need_maps(encoder, value.number.integer);
    }
    close_list(out);
}

static void append_move(GString *out, const Model *model, const RecordedMove *move)
{
    const Agent *agent = model->seats[move->seat].agent;
    g_string_append_printf(out, "[%d,%d,%d,%d,%.6g,", move->seat, move->action, move->leaf,
                           (int)move->status, move->reward);
    for (int32_t number = 0; number < agent->observation_count; number++)
        append_number(out, agent->observations[number]->type->kind == TYPE_FLOAT,
                      move->inputs[number]);
    close_list(out);
}

static void append_frame(Encoder *encoder, const RecordedFrame *frame)
{
    g_string_append_c(encoder->frames, '[');
    append_changes(encoder, frame);
    for (size_t move = 0; move < frame->move_count; move++)
        append_move(encoder->frames, encoder->replay->spec->model,
                    &encoder->replay->moves[frame->first_move + move]);
    close_list(encoder->frames);
}

static void add_map(cJSON *json, const RecordedMap *map)
{
    size_t cell_count = (size_t)map->width * (size_t)map->height;
    g_autofree guchar *bits = g_malloc0(cell_count / 8 + 1);
    for (size_t cell = 0; cell < cell_count; cell++)
        bits[cell / 8] |= (guchar)(map->blocked[cell] << cell % 8);
    g_autofree char *text = g_base64_encode(bits, cell_count / 8 + 1);
    json_add_number(json, "width", map->width);
    json_add_number(json, "height", map->height);
    json_add_text(json, "bits", text);
}

void page_add_replay(Arena *arena, const Page *page, cJSON *data)
{
    const Recording *replay = page->replay;
    cJSON *json = cJSON_AddObjectToObject(data, "replay");
    add_fields(cJSON_AddArrayToObject(json, "fields"), replay);
    add_seats(arena, cJSON_AddArrayToObject(json, "seats"), page);
    add_action_names(cJSON_AddArrayToObject(json, "actions"), replay->spec->model);
    cJSON *landmarks = cJSON_AddArrayToObject(json, "landmarks");
    for (size_t index = 0; index < replay->landmark_count; index++) {
        cJSON *item = json_append_object(landmarks);
        json_add_text(item, "name", replay->landmarks[index].name);
        json_add_number(item, "x", replay->landmarks[index].cell.x);
        json_add_number(item, "y", replay->landmarks[index].cell.y);
    }
    g_autoptr(GString) frames = g_string_new("[");
    Encoder encoder = {replay, frames, 0, 0};
    need_maps(&encoder, replay->constant_map);
    size_t count = 0;
    do
        append_frame(&encoder, &replay->frames[count++]);
    while (count < replay->frame_count && frames->len + encoder.map_bytes < REPLAY_BYTES);
    close_list(frames);
    cJSON_AddRawToObject(json, "frames", g_string_truncate(frames, frames->len - 1)->str);
    cJSON *maps = cJSON_AddArrayToObject(json, "maps");
    for (size_t map = 0; map < encoder.map_count; map++)
        add_map(json_append_object(maps), &replay->maps[map]);
    json_add_number(json, "constantMap", replay->constant_map);
    cJSON_AddBoolToObject(json, "isWhole", replay->is_whole && count == replay->frame_count);
    cJSON_AddBoolToObject(json, "omitsFields", replay->omits_fields);
}
