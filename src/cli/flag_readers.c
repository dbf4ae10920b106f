#include "cli/flag_readers.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

static const uint64_t EPISODE_LIMIT = UINT64_C(1000000000000);
static const double EFFORT_LIMIT = 1000;

bool flag_refuse(const Flag *flag, const char *text, const char *wanted, GError **error)
{
    if (flag->letter != '\0')
        return error_set(error, ERROR_USAGE, "-%c takes %s, not '%s'", flag->letter, wanted, text);
    return error_set(error, ERROR_USAGE, "--%s takes %s, not '%s'", flag->name, wanted, text);
}

/* Digits may be grouped as in the language: 1_000_000. */
static char *without_underscores(const char *text)
{
    g_auto(GStrv) groups = g_strsplit(text, "_", -1);
    return g_strjoinv("", groups);
}

bool flag_parse_real(const char *text, double *value)
{
    g_autofree char *plain = without_underscores(text);
    char *end = NULL;
    *value = g_ascii_strtod(plain, &end);
    return plain[strspn(plain, "+-.0123456789eE")] == '\0' && end != plain && *end == '\0' &&
           isfinite(*value);
}

/* Also takes 1e6, as far as a double is exact. */
static bool parse_whole(const char *text, uint64_t least, uint64_t most, uint64_t *value)
{
    g_autofree char *plain = without_underscores(text);
    guint64 whole = 0;
    if (!g_ascii_string_to_unsigned(plain, 10, 0, G_MAXUINT64, &whole, NULL)) {
        double real = 0;
        if (strpbrk(text, "eE") == NULL || !flag_parse_real(text, &real) || real != floor(real) ||
            real < 0 || real > 0x1p53)
            return false;
        whole = (guint64)real;
    }
    *value = whole;
    return whole >= least && whole <= most;
}

bool flag_read_whole(const Flag *flag, const char *text, uint64_t least, uint64_t most,
                     uint64_t *value, GError **error)
{
    g_autofree char *wanted = g_strdup_printf(
        "a whole number from %s to %s", number_grouped(least).text, number_grouped(most).text);
    return parse_whole(text, least, most, value) || flag_refuse(flag, text, wanted, error);
}

bool flag_read_real(const Flag *flag, const char *text, double *value, GError **error)
{
    return flag_parse_real(text, value) || flag_refuse(flag, text, "a number such as 0.5", error);
}

static void *field(const Flag *flag, Arguments *arguments)
{
    return (char *)arguments + flag->place;
}

bool flag_read_switch(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    (void)text;
    (void)error;
    *(bool *)field(flag, arguments) = true;
    return true;
}

bool flag_read_text(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    *(const char **)field(flag, arguments) = text;
    return *text != '\0' || flag_refuse(flag, text, flag->value, error);
}

bool flag_read_list(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    const char *const **list = field(flag, arguments);
    size_t count = g_strv_length((char **)*list);
    const char **longer = ARENA_ARRAY(arguments->session.arena, const char *, count + 2);
    memcpy(longer, *list, count * sizeof *longer);
    longer[count] = text;
    *list = longer;
    return *text != '\0' || flag_refuse(flag, text, flag->value, error);
}

bool flag_read_assignment(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    const char *sign = strchr(text, '=');
    if (sign == NULL || sign == text || sign[1] == '\0')
        return flag_refuse(flag, text, flag->value, error);
    return flag_read_list(flag, text, arguments, error);
}

bool flag_read_setting(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return settings_parse(&arguments->session.settings, (Setting)flag->place, text, &cause) ||
           error_set(error, ERROR_USAGE, "%s", cause->message);
}

bool flag_read_seed(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    return flag_read_whole(flag, text, 0, UINT64_MAX, &arguments->session.seed, error);
}

bool flag_read_jobs(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    uint64_t count = 0;
    bool is_read = flag_read_whole(flag, text, 1, THREAD_LIMIT, &count, error);
    arguments->session.simulator.thread_count = (int)count;
    return is_read;
}

bool flag_read_link(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    session_add_input(&arguments->session, text);
    return flag_read_list(flag, text, arguments, error);
}

bool flag_read_team(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    size_t sign = strcspn(text, "=");
    g_autofree char *digits = g_strndup(text, sign);
    uint64_t team = 0;
    if (text[sign] == '\0' || text[sign + 1] == '\0' || !parse_whole(digits, 0, INT32_MAX, &team))
        return flag_refuse(flag, text, "a team's number and its player, as in 1=random", error);
    TrainingSettings *settings = &arguments->session.settings;
    TeamSetting setting = {.team = (int32_t)team, .player = text + sign + 1};
    TrainingSettings over = {.team_count = 1};
    over.teams = arena_copy(arguments->session.arena, &setting, 1, sizeof setting);
    *settings = settings_overlay(arguments->session.arena, settings, &over);
    return true;
}

bool flag_read_method(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    bool is_smallest = strcmp(text, "smallest") == 0;
    arguments->method = is_smallest ? SYNTHESIS_SMALLEST : SYNTHESIS_PREVALENCE;
    return is_smallest || strcmp(text, "prevalence") == 0 ||
           flag_refuse(flag, text, "smallest or prevalence", error);
}

bool flag_read_link_timeout(const Flag *flag, const char *text, Arguments *arguments,
                            GError **error)
{
    double *seconds = &arguments->session.simulator.hang_seconds;
    return (flag_parse_real(text, seconds) && *seconds > 0) ||
           flag_refuse(flag, text, "a number of seconds above 0", error);
}

bool flag_read_tolerance(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    SynthesisGoal *goal = &arguments->goal;
    goal->has_tolerance = true;
    return (flag_parse_real(text, &goal->tolerance) && goal->tolerance >= 0) ||
           flag_refuse(flag, text, "a number from 0 up, in the objective's units", error);
}

bool flag_read_max_size(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    uint64_t size = 0;
    bool is_read = flag_read_whole(flag, text, 1, INT32_MAX, &size, error);
    arguments->goal.max_size = size;
    return is_read;
}

bool flag_read_aim(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    arguments->goal.has_aim = true;
    return flag_read_real(flag, text, &arguments->goal.aim, error);
}

bool flag_read_effort(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    const char *number = strcmp(text, "low") == 0      ? "0.25"
                         : strcmp(text, "normal") == 0 ? "1"
                         : strcmp(text, "high") == 0   ? "4"
                                                       : text;
    double *effort = &arguments->goal.effort;
    return (flag_parse_real(number, effort) && *effort > 0 && *effort <= EFFORT_LIMIT) ||
           flag_refuse(flag, text, "low, normal, high, or a multiplier above 0 and up to 1,000",
                       error);
}

bool flag_read_emit(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    (void)flag;
    arguments->emit_kind = emit_find_kind(text, error);
    return arguments->emit_kind != NULL;
}

bool flag_read_memory(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    uint64_t bytes = 0;
    bool is_read = flag_read_whole(flag, text, 1, MEMORY_BYTE_LIMIT, &bytes, error);
    arguments->emit_options.memory_bytes = (uint32_t)bytes;
    return is_read;
}

bool flag_read_episodes(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    return flag_read_whole(flag, text, 1, EPISODE_LIMIT, field(flag, arguments), error);
}

bool flag_read_minimum(const Flag *flag, const char *text, Arguments *arguments, GError **error)
{
    arguments->has_minimum = true;
    return flag_read_real(flag, text, &arguments->minimum, error);
}
