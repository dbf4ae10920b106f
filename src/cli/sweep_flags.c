#include "cli/sweep_flags.h"

#include <inttypes.h>
#include <string.h>

#include "cli/flag_readers.h"

static const Flag own[] = {
    {"seeds", 0, "LIST", "the seeds for each point, as in 1..20 or 1,5,9", flag_read_seed, 0},
    {"resume", 0, NULL, "changes nothing: finished builds are always kept", flag_read_switch,
     offsetof(Arguments, resumes)},
    {0},
};
const FlagGroup sweep_flags = {NULL, own};

static bool is_among(const Flag *flag, const FlagGroup *group)
{
    for (const Flag *member = group->flags; member->name != NULL; member++) {
        if (member == flag)
            return true;
    }
    return false;
}

static bool parse_range(const char *item, gint64 *first, gint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(item, "..", -1);
    return g_strv_length(ends) == 2 &&
           g_ascii_string_to_signed(ends[0], 10, G_MININT64 / 2, G_MAXINT64 / 2, first, NULL) &&
           g_ascii_string_to_signed(ends[1], 10, G_MININT64 / 2, G_MAXINT64 / 2, last, NULL);
}

static bool add_item(Arena *arena, const Flag *flag, char *item, GPtrArray *values, GError **error)
{
    gint64 first = 0;
    gint64 last = 0;
    /* For epsilon, 1..0 is one value. */
    if (g_str_equal(flag->name, "epsilon") || !parse_range(item, &first, &last)) {
        g_ptr_array_add(values, item);
        return true;
    }
    if (last < first)
        return error_set(error, ERROR_USAGE, "the range %s is empty; put the lower end first",
                         item);
    for (; first <= last && values->len <= SWEEP_JOB_LIMIT; first++)
        g_ptr_array_add(values, arena_printf(arena, "%" PRId64, (int64_t)first));
    return true;
}

/* A comma inside brackets, as in cell(1, 2), belongs to its value. */
static bool split_list(Arena *arena, const Flag *flag, const char *list, GPtrArray *values,
                       GError **error)
{
    const char *start = list;
    int depth = 0;
    for (const char *next = list;; next++) {
        if (*next != '\0' && (*next != ',' || depth > 0)) {
            depth += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
            continue;
        }
        char *item = g_strstrip(arena_string(arena, start, (size_t)(next - start)));
        if (!add_item(arena, flag, item, values, error))
            return false;
        if (*next == '\0')
            return true;
        start = next + 1;
    }
}

static bool check_values(const Flag *flag, const SweepAxis *axis, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t index = 0; index < axis->count; index++) {
        g_auto(Arguments) trial;
        arguments_init(&trial);
        g_autofree char *text = g_strconcat(axis->prefix, axis->values[index], NULL);
        if (!flag->read(flag, text, &trial, error))
            return false;
        if (!g_hash_table_add(seen, (char *)axis->values[index]))
            return error_set(error, ERROR_USAGE, "--%s lists %s twice", flag->name, text);
    }
    return true;
}

/* In `-D damage=1,2` and `--team 1=a,b` the values follow the sign. */
static bool read_axis(Arena *arena, const Flag *flag, const char *text, SweepAxis *axis,
                      GError **error)
{
    bool is_define = is_among(flag, &spec_flags);
    const char *sign = is_define || flag->read == flag_read_team ? strchr(text, '=') : NULL;
    const char *list = sign != NULL ? sign + 1 : text;
    axis->prefix = arena_string(arena, text, (size_t)(list - text));
    axis->name = sign == NULL ? g_strdelimit(arena_printf(arena, "%s", flag->name), "-", '_')
                              : arena_printf(arena, "%s%.*s", is_define ? "" : "team_",
                                             (int)(sign - text), text);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    if (!split_list(arena, flag, list, values, error))
        return false;
    axis->values = arena_copy(arena, values->pdata, values->len, sizeof *axis->values);
    axis->count = values->len;
    return check_values(flag, axis, error);
}

static bool adopt_seeds(const Flag *flag, const SweepAxis *axis, Arguments *arguments,
                        GError **error)
{
    uint64_t *seeds = ARENA_ARRAY(arguments->session.arena, uint64_t, axis->count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t index = 0; index < axis->count; index++) {
        (void)flag->read(flag, axis->values[index], arguments, NULL);
        seeds[index] = arguments->session.seed;
        if (!g_hash_table_add(seen, &seeds[index]))
            return error_set(error, ERROR_USAGE, "--%s lists %" PRIu64 " twice", flag->name,
                             seeds[index]);
    }
    arguments->sweep.seeds = seeds;
    arguments->sweep.seed_count = axis->count;
    return true;
}

static bool add_axis(Arguments *arguments, const SweepAxis *axis, GError **error)
{
    SweepPlan *plan = &arguments->sweep;
    SweepAxis *axes = ARENA_ARRAY(arguments->session.arena, SweepAxis, plan->axis_count + 1);
    for (size_t index = 0; index < plan->axis_count; index++) {
        axes[index] = plan->axes[index];
        if (axis->name != NULL && g_strcmp0(axes[index].name, axis->name) == 0 &&
            g_str_equal(axes[index].flag, axis->flag))
            return error_set(error, ERROR_USAGE,
                             "%s is given twice; list its values together, with commas",
                             axis->name);
    }
    axes[plan->axis_count++] = *axis;
    plan->axes = axes;
    return true;
}

bool sweep_read_flag(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    Arena *arena = arguments->session.arena;
    bool is_jobs = flag->read == flag_read_jobs;
    if (is_jobs || is_among(flag, &common_flags) || is_among(flag, &output_flags) ||
        is_among(flag, &force_flags) || g_str_equal(flag->name, "resume")) {
        bool is_read = flag->read(flag, text, arguments, error);
        if (is_jobs)
            arguments->sweep.thread_count = arguments->session.simulator.thread_count;
        return is_read;
    }
    SweepAxis axis = {.flag = arena_printf(arena, "--%s", flag->name), .prefix = "", .count = 1};
    /* These pile up within one build, or name files, so they are passed on as they are. */
    if (flag->value == NULL || flag->read == flag_read_link || flag->read == flag_read_list ||
        g_str_equal(flag->name, "across") || is_among(flag, &emit_flags)) {
        axis.values = arena_copy(arena, &text, 1, sizeof text);
        return flag->read(flag, text, arguments, error) && add_axis(arguments, &axis, error);
    }
    if (!read_axis(arena, flag, text, &axis, error))
        return false;
    return flag->read == flag_read_seed ? adopt_seeds(flag, &axis, arguments, error)
                                        : add_axis(arguments, &axis, error);
}
