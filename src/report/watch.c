#include "report/watch.h"

#include <string.h>

#include "base/numbers.h"
#include "report/outline.h"

static const char SEAT_MARKS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

struct Watch {
    const Recording *replay;
    const char **names; /* by seat, like the next two */
    int32_t *positions;
    Outline *outlines;
    BtqCell corner; /* past every cell of the replay: the size of a world with no map */
};

/* A picture of `width` by `height` marks, each for `scale` by `scale` cells. */
typedef struct {
    char *marks;
    int32_t width, height, scale;
} Picture;

static void stretch(BtqCell *corner, BtqCell cell)
{
    corner->x = MAX(corner->x, MIN(cell.x, BTQ_GRID_SIDE_LIMIT) + 1);
    corner->y = MAX(corner->y, MIN(cell.y, BTQ_GRID_SIDE_LIMIT) + 1);
}

static BtqCell find_corner(const Recording *replay)
{
    BtqCell corner = {0, 0};
    for (size_t field = 0; field < replay->field_count; field++) {
        if (replay->fields[field].type->kind != TYPE_CELL)
            continue;
        for (size_t frame = 0; frame < replay->frame_count; frame++)
            stretch(&corner, replay->frames[frame].values[field].cell);
    }
    for (size_t index = 0; index < replay->landmark_count && corner.x > 0; index++)
        stretch(&corner, replay->landmarks[index].cell);
    return corner;
}

Watch *watch_new(Arena *arena, const Recording *replay)
{
    const Model *model = replay->spec->model;
    Watch *watch = ARENA_NEW(arena, Watch);
    *watch = (Watch){replay, ARENA_ARRAY(arena, const char *, model->seat_count),
                     ARENA_ARRAY(arena, int32_t, model->seat_count),
                     ARENA_ARRAY(arena, Outline, model->seat_count), find_corner(replay)};
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        const Tree *tree = replay->trees[seat].tree;
        watch->names[seat] = seat_name(arena, &model->seats[seat]);
        watch->positions[seat] = recording_position_field(replay, seat);
        if (seat > 0 && tree == replay->trees[seat - 1].tree)
            watch->outlines[seat] = watch->outlines[seat - 1];
        else if (tree != NULL)
            watch->outlines[seat] = outline_of(arena, tree->root);
    }
    return watch;
}

static char seat_mark(int32_t seat)
{
    return seat < (int32_t)strlen(SEAT_MARKS) ? SEAT_MARKS[seat] : '@';
}

static void put_mark(const Picture *picture, BtqCell cell, char mark)
{
    int32_t x = cell.x / picture->scale;
    int32_t y = cell.y / picture->scale;
    if (cell.x >= 0 && cell.y >= 0 && x < picture->width && y < picture->height)
        picture->marks[y * picture->width + x] = mark;
}

/* In a shrunken map, a colon stands for a place that is partly blocked. */
static char ground_mark(const RecordedMap *map, BtqCell first, int32_t scale)
{
    int32_t blocked = 0;
    int32_t count = 0;
    for (int32_t y = first.y; map != NULL && y < MIN(first.y + scale, map->height); y++) {
        for (int32_t x = first.x; x < MIN(first.x + scale, map->width); x++, count++)
            blocked += map->blocked[y * map->width + x];
    }
    return blocked * 2 > count ? '#' : blocked * 4 > count ? ':' : '.';
}

static void draw_marks(const Picture *picture, const Watch *watch, const RecordedFrame *frame)
{
    const Recording *replay = watch->replay;
    for (size_t index = 0; index < replay->landmark_count; index++)
        put_mark(picture, replay->landmarks[index].cell, '+');
    for (size_t field = 0; field < replay->field_count; field++) {
        if (replay->fields[field].type->kind == TYPE_CELL)
            put_mark(picture, frame->values[field].cell, '*');
    }
    for (int32_t seat = replay->spec->model->seat_count; seat-- > 0;) {
        if (watch->positions[seat] >= 0)
            put_mark(picture, frame->values[watch->positions[seat]].cell, seat_mark(seat));
    }
}

static void print_map(GString *out, const Watch *watch, const RecordedFrame *frame, int columns,
                      int rows)
{
    const RecordedMap *map = recording_map(watch->replay, frame);
    BtqCell size = map != NULL ? (BtqCell){map->width, map->height} : watch->corner;
    if (size.x == 0 || size.y == 0)
        return;
    /* A mark and a space are about as wide as a line is high. */
    int32_t scale = MAX((size.x - 1) / MAX(columns / 2, 1), (size.y - 1) / MAX(rows, 1)) + 1;
    Picture picture = {NULL, (size.x - 1) / scale + 1, (size.y - 1) / scale + 1, scale};
    g_autofree char *marks = picture.marks = g_malloc((size_t)picture.width * picture.height);
    for (int32_t place = 0; place < picture.width * picture.height; place++)
        marks[place] = ground_mark(
            map, (BtqCell){place % picture.width * scale, place / picture.width * scale}, scale);
    draw_marks(&picture, watch, frame);
    for (int32_t place = 0; place < picture.width * picture.height; place++) {
        g_string_append_c(out, marks[place]);
        g_string_append_c(out, (place + 1) % picture.width == 0 ? '\n' : ' ');
    }
    if (scale > 1)
        g_string_append_printf(out, "(each mark is %d by %d cells)\n", scale, scale);
}

static void print_value(GString *out, const Type *type, RecordedValue value)
{
    int32_t integer = value.number.integer;
    if (type->kind == TYPE_CELL)
        g_string_append_printf(out, "(%d,%d)", value.cell.x, value.cell.y);
    else if (type->kind == TYPE_FLOAT)
        g_string_append_printf(out, "%.4g", (double)value.number.real);
    else if (type->kind == TYPE_BOOL)
        g_string_append(out, integer != 0 ? "true" : "false");
    else if (type->kind == TYPE_ENUM)
        g_string_append(out, type->enumeration->members[integer]);
    else if (type->kind == TYPE_AGENT && integer == NOBODY)
        g_string_append(out, "nobody");
    else if (type->kind == TYPE_AGENT)
        g_string_append_printf(out, "%s[%d]", type->agent->name, integer);
    else
        g_string_append_printf(out, "%d", integer);
}

/* Goes on from a heading that is already in `out`, and wraps. */
static void print_state(GString *out, const Recording *replay, const RecordedFrame *frame,
                        int32_t seat, int columns)
{
    const char *line_end = strrchr(out->str, '\n');
    size_t line_start = line_end != NULL ? (size_t)(line_end + 1 - out->str) : 0;
    for (size_t index = 0; index < replay->field_count; index++) {
        const RecordedField *field = &replay->fields[index];
        if (field->seat != seat || field->type->kind == TYPE_GRID)
            continue;
        size_t start = out->len;
        g_string_append_printf(out, " %s=", field->name);
        print_value(out, field->type, frame->values[index]);
        if (out->len - line_start >= (size_t)columns) {
            g_string_insert(out, (gssize)start, "\n   ");
            line_start = start + 1;
        }
    }
    g_string_append_c(out, '\n');
}

static void print_move(GString *out, const Watch *watch, const RecordedMove *move)
{
    static const char *const statuses[] = {
        [BTQ_SUCCESS] = "", [BTQ_FAILURE] = ", failed", [BTQ_RUNNING] = ", running"};
    const Agent *agent = watch->replay->spec->model->seats[move->seat].agent;
    if (move->action < 0) {
        g_string_append(out, "  -> passes\n");
        return;
    }
    g_string_append_printf(out, "  -> %s%s", agent->actions[move->action].name,
                           statuses[move->status]);
    if (move->reward != 0)
        g_string_append_printf(out, ", reward %+g", move->reward);
    const Outline *outline = &watch->outlines[move->seat];
    g_autoptr(GString) branch = g_string_new(NULL);
    if (move->leaf >= 0 && move->leaf < outline->leaf_count)
        outline_print_branch(branch, outline, move->leaf,
                             watch->replay->trees[move->seat].interface);
    if (branch->len > 0)
        g_string_append_printf(out, "  [%s]", branch->str);
    g_string_append_c(out, '\n');
}

void watch_print_frame(GString *out, const Watch *watch, size_t number, int columns, int rows)
{
    const Recording *replay = watch->replay;
    const RecordedFrame *frame = &replay->frames[number];
    bool is_last = number + 1 == replay->frame_count;
    g_string_append_printf(out, "== tick %zu%s\n", number,
                           !is_last           ? ""
                           : replay->is_whole ? ", the end"
                                              : ", the last that was recorded");
    print_map(out, watch, frame, columns, rows);
    for (size_t field = 0; field < replay->field_count && replay->fields[field].seat < 0; field++) {
        if (replay->fields[field].type->kind != TYPE_GRID) {
            print_state(g_string_append(out, "world:"), replay, frame, -1, columns);
            break;
        }
    }
    for (int32_t seat = 0; seat < replay->spec->model->seat_count; seat++) {
        if (watch->positions[seat] >= 0)
            g_string_append_printf(out, "%c ", seat_mark(seat));
        g_string_append_printf(out, "%s:", watch->names[seat]);
        print_state(out, replay, frame, seat, columns);
        for (size_t move = frame->first_move; move < frame->first_move + frame->move_count;
             move++) {
            if (replay->moves[move].seat == seat)
                print_move(out, watch, &replay->moves[move]);
        }
    }
}
