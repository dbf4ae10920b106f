/* The line of vector operations, and masks. */
#include <string.h>

#include "sim/lanes.h"

/* Expansion can be exponential, so it is abandoned after this many steps. */
enum { EFFORT_LIMIT = 20000 };

typedef struct {
    const char *text;
    bool is_float;
    int cost;
    bool is_used;
} LaneOperation;

const Type *lanes_type(TypeKind kind)
{
    static const Type types[] = {
        [TYPE_BOOL] = {.kind = TYPE_BOOL, .high = 1, .bytes = 1},
        [TYPE_INT] = {.kind = TYPE_INT, .low = INT32_MIN, .high = INT32_MAX, .bytes = 4},
        [TYPE_FLOAT] = {.kind = TYPE_FLOAT, .bytes = 4},
    };
    return &types[kind];
}

Lanes lanes_begin(Generator *generator)
{
    Lanes lanes = {
        .generator = generator,
        .arena = generator->arena,
        .operations = g_ptr_array_new(),
        .known = g_hash_table_new(g_str_hash, g_str_equal),
        .variables = g_hash_table_new(NULL, NULL),
        .rewards = g_array_new(FALSE, FALSE, sizeof(Code)),
        .mask = ALL_LANES,
        .counter = "lanes->counter",
        .now = code_of(lanes_type(TYPE_INT), "lanes->now"),
        .has_whole_rewards = true,
    };
    lanes.now.low = 0;
    lanes.now.high = generator->model->ticks;
    return lanes;
}

/* Values are named v1, v2 and so on. */
static void mark_used(const Lanes *lanes, const char *text)
{
    for (const char *next = strchr(text, 'v'); next != NULL; next = strchr(next + 1, 'v')) {
        bool starts_word = next == text || !(g_ascii_isalnum(next[-1]) || next[-1] == '_');
        if (starts_word && g_ascii_isdigit(next[1])) {
            guint64 number = g_ascii_strtoull(next + 1, NULL, 10);
            ((LaneOperation *)g_ptr_array_index(lanes->operations, number - 1))->is_used = true;
        }
    }
}

int lanes_finish(Lanes *lanes, Writer *out, const char *ending)
{
    int cost = 0;
    mark_used(lanes, ending);
    for (guint number = lanes->operations->len; number > 0; number--) {
        const LaneOperation *operation = g_ptr_array_index(lanes->operations, number - 1);
        if (operation->is_used)
            mark_used(lanes, operation->text);
    }
    for (guint number = 1; number <= lanes->operations->len; number++) {
        const LaneOperation *operation = g_ptr_array_index(lanes->operations, number - 1);
        if (!operation->is_used)
            continue;
        writer_line(out, "%s v%u = %s;", operation->is_float ? "BtqFloats" : "BtqInts", number,
                    operation->text);
        cost += operation->cost;
    }
    g_string_append(out->text, ending);
    g_ptr_array_unref(lanes->operations);
    g_hash_table_unref(lanes->known);
    g_hash_table_unref(lanes->variables);
    g_array_unref(lanes->rewards);
    return cost;
}

G_GNUC_PRINTF(4, 0)
static Code define(Lanes *lanes, const Type *type, int cost, const char *format, va_list arguments)
{
    if (!lanes_spend(lanes))
        return lanes_refuse(lanes);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    char *name = g_hash_table_lookup(lanes->known, text);
    if (name == NULL) {
        LaneOperation *operation = ARENA_NEW(lanes->arena, LaneOperation);
        operation->text = arena_string(lanes->arena, text, strlen(text));
        operation->is_float = type->kind == TYPE_FLOAT;
        operation->cost = cost;
        g_ptr_array_add(lanes->operations, operation);
        name = arena_printf(lanes->arena, "v%u", lanes->operations->len);
        g_hash_table_insert(lanes->known, (void *)operation->text, name);
    }
    return code_of(type, name);
}

Code lanes_define(Lanes *lanes, const Type *type, int cost, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Code code = define(lanes, type, cost, format, arguments);
    va_end(arguments);
    return code;
}

void lanes_fail_where(Lanes *lanes, int cost, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Code holds = define(lanes, lanes_type(TYPE_BOOL), cost, format, arguments);
    va_end(arguments);
    lanes->failed = mask_or(lanes, lanes->failed, mask_and(lanes, lanes->mask, holds.text));
}

Code lanes_literal(Lanes *lanes, const Type *type, Value value)
{
    Generator *generator = lanes->generator;
    if (type->kind == TYPE_BOOL)
        return mask_code(value.integer ? ALL_LANES : NULL);
    bool is_float = type->kind == TYPE_FLOAT;
    Code code = code_of(type, arena_printf(lanes->arena, "btq_%s(%s)", is_float ? "floats" : "ints",
                                           is_float ? generate_float(generator, value.real)
                                                    : generate_integer(generator, value.integer)));
    if (!is_float)
        code.low = code.high = value.integer;
    return code;
}

Code lanes_integer(Lanes *lanes, int64_t value)
{
    return lanes_literal(lanes, lanes_type(TYPE_INT), (Value){.integer = (int32_t)value});
}

Code lanes_refuse(Lanes *lanes)
{
    lanes->is_refused = true;
    return lanes_integer(lanes, 0);
}

bool lanes_spend(Lanes *lanes)
{
    lanes->is_refused |= ++lanes->effort > EFFORT_LIMIT;
    return !lanes->is_refused;
}

Mask mask_of(Code condition)
{
    if (condition.low == condition.high)
        return condition.low != 0 ? ALL_LANES : NULL;
    return condition.text;
}

static bool is_all(Mask mask)
{
    return g_strcmp0(mask, ALL_LANES) == 0;
}

Code mask_code(Mask mask)
{
    Code code = code_of(lanes_type(TYPE_BOOL), mask != NULL ? mask : "btq_ints(0)");
    if (mask == NULL || is_all(mask))
        code.low = code.high = mask != NULL;
    return code;
}

Mask mask_and(Lanes *lanes, Mask first, Mask second)
{
    if (first == NULL || second == NULL)
        return NULL;
    if (is_all(first) || is_all(second) || strcmp(first, second) == 0)
        return is_all(first) ? second : first;
    return lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "%s & %s", first, second).text;
}

Mask mask_or(Lanes *lanes, Mask first, Mask second)
{
    if (first == NULL || second == NULL || strcmp(first, second) == 0)
        return first == NULL ? second : first;
    if (is_all(first) || is_all(second))
        return ALL_LANES;
    return lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "%s | %s", first, second).text;
}

Mask mask_without(Lanes *lanes, Mask first, Mask second)
{
    if (first == NULL || second == NULL)
        return first;
    if (is_all(second) || strcmp(first, second) == 0)
        return NULL;
    if (is_all(first))
        return lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "~%s", second).text;
    return lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "%s & ~%s", first, second).text;
}

Code lanes_pick(Lanes *lanes, Mask mask, Code chosen, Code other)
{
    if (mask == NULL)
        return other;
    if (is_all(mask))
        return chosen;
    Code code = other;
    if (strcmp(chosen.text, other.text) != 0)
        code = lanes_define(lanes, other.type, 1, "btq_pick_%s(%s, %s, %s)",
                            other.type->kind == TYPE_FLOAT ? "floats" : "ints", mask, chosen.text,
                            other.text);
    code.low = MIN(chosen.low, other.low);
    code.high = MAX(chosen.high, other.high);
    return code;
}
