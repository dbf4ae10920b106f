/* A first pass over the logs, which only looks at what each column holds. It settles on the type
 * that most of a column's fields have, and leaves it to the log reader to name any that does not
 * fit: one "n/a" must not turn a column of numbers into an enum. */
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "mine/history.h"
#include "mine/interfaces.h"
#include "mine/wordlist.h"
#include "policy/log.h"
#include "policy/names.h"

enum {
    MEMBER_LIMIT = 256,
    NAMED_AGENTS = 4,
    TRUTHS_TO_A_SLIP = 50,
    SURE_NUMBERS = 5000 /* after so many, no more are noted as members that the column might have */
};

typedef struct {
    const char *heading;
    const char *name;
    int place; /* in the file being read */
    size_t numbers, truths, words;
    bool has_fraction;
    Wordlist members;
} ColumnSurvey;

typedef struct {
    Arena *arena;
    const ReplaySource *source;
    GArray *columns; /* of ColumnSurvey */
    Wordlist actions;
    GPtrArray *kinds; /* the first few texts of `agent`, without their numbers */
    GString *filled;  /* a character for each column: whether the first row has something there */
    size_t row_count;
} LogSurvey;

static void column_clear(void *column)
{
    wordlist_clear(&((ColumnSurvey *)column)->members);
}

static bool is_observed(const char *name)
{
    static const char *const own[] = {"episode", "agent", "action", "reward", "outcome", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return !g_strv_contains(own, lower) && !history_is_name(name);
}

static ColumnSurvey *find_survey(const LogSurvey *survey, const char *name)
{
    for (guint i = 0; i < survey->columns->len; i++) {
        ColumnSurvey *column = &g_array_index(survey->columns, ColumnSurvey, i);
        if (g_ascii_strcasecmp(column->name, name) == 0)
            return column;
    }
    return NULL;
}

static bool place_columns(LogSurvey *survey, const CsvReader *csv, GError **error)
{
    for (guint i = 0; i < survey->columns->len; i++)
        g_array_index(survey->columns, ColumnSurvey, i).place = CSV_NO_COLUMN;
    for (int place = 0; place < csv_reader_column_count(csv); place++) {
        const char *heading = csv_reader_column_name(csv, place);
        const char *name =
            place == csv_reader_find(csv, "time") ? "time" : name_from_text(survey->arena, heading);
        if (*heading == '\0' || !is_observed(heading))
            continue;
        ColumnSurvey *known = find_survey(survey, name);
        if (known != NULL && known->place != CSV_NO_COLUMN)
            return csv_reader_fail(csv, CSV_NO_COLUMN, error,
                                   "the columns '%s' and '%s' would have the same name; rename one",
                                   known->heading, heading);
        if (known != NULL) {
            known->place = place;
            continue;
        }
        ColumnSurvey column = {.heading = arena_string(survey->arena, heading, strlen(heading)),
                               .name = name,
                               .place = place,
                               .members = wordlist_new(survey->arena)};
        g_array_append_val(survey->columns, column);
    }
    return true;
}

/* Grouped digits, a unit or a currency's sign make a number that the reader will refuse. */
static bool looks_like_number(const char *text)
{
    return strpbrk(text, "0123456789") != NULL &&
           text[strspn(text, "0123456789+-.,'eE %$")] == '\0' && !g_ascii_isalpha(*text) &&
           (strchr(text + 1, '-') == NULL || strpbrk(text, "eE") != NULL);
}

static bool is_short_integer(const char *text)
{
    size_t length = 0;
    while (g_ascii_isdigit(text[length]))
        length++;
    return text[length] == '\0' && length < 10;
}

static bool survey_field(ColumnSurvey *column, CsvReader *csv, GError **error)
{
    const char *text = csv_reader_text(csv, column->place);
    if (*text == '\0')
        return true;
    if (column->numbers > SURE_NUMBERS && is_short_integer(text)) {
        column->numbers++;
        return true;
    }
    double value = 0;
    bool truth = false;
    if (looks_like_number(text)) {
        column->numbers++;
        column->has_fraction |=
            strpbrk(text, ".,eE") != NULL ||
            (csv_reader_number(csv, column->place, &value, NULL) && fabs(value) > INT32_MAX);
        /* It may yet be a member, as "2" is beside "boss". */
        if (wordlist_count(&column->members) <= MEMBER_LIMIT)
            wordlist_add(&column->members, csv, column->place, NULL);
        return true;
    }
    if (csv_reader_boolean(csv, column->place, &truth, NULL))
        column->truths++;
    else
        column->words++;
    return wordlist_count(&column->members) > MEMBER_LIMIT ||
           wordlist_add(&column->members, csv, column->place, error);
}

/* Different players of one game are pooled, but not characters that observe different things. */
static bool survey_agent(LogSurvey *survey, const CsvReader *csv, const char *agent, GError **error)
{
    size_t length = strlen(agent);
    while (length > 0 && strchr("0123456789[] _-#", agent[length - 1]) != NULL)
        length--;
    for (guint i = 0; i < survey->kinds->len; i++) {
        const char *kind = survey->kinds->pdata[i];
        if (g_ascii_strncasecmp(kind, agent, length) == 0 && strlen(kind) == length)
            return true;
    }
    if (survey->kinds->len > NAMED_AGENTS)
        return true;
    g_ptr_array_add(survey->kinds, arena_string(survey->arena, agent, length));
    g_autoptr(GString) filled = g_string_new(NULL);
    for (guint i = 0; i < survey->columns->len; i++) {
        int place = g_array_index(survey->columns, ColumnSurvey, i).place;
        g_string_append_c(filled, *csv_reader_text(csv, place) != '\0' ? 'x' : ' ');
    }
    if (survey->kinds->len == 1)
        g_string_assign(survey->filled, filled->str);
    return g_string_equal(filled, survey->filled) ||
           csv_reader_fail(csv, CSV_NO_COLUMN, error,
                           "'%s' and '%s' observe different things; choose one with --agent",
                           (char *)survey->kinds->pdata[0],
                           (char *)survey->kinds->pdata[survey->kinds->len - 1]);
}

static bool survey_row(LogSurvey *survey, CsvReader *csv, int action, GError **error)
{
    for (guint i = 0; i < survey->columns->len; i++) {
        if (!survey_field(&g_array_index(survey->columns, ColumnSurvey, i), csv, error))
            return false;
    }
    return wordlist_add(&survey->actions, csv, action, error) &&
           (wordlist_count(&survey->actions) <= ACTION_LIMIT ||
            csv_reader_fail(csv, action, error,
                            "that makes more than the limit of %d different actions; move targets "
                            "and amounts out of their names",
                            ACTION_LIMIT));
}

static bool survey_file(LogSurvey *survey, const char *path, GError **error)
{
    g_autoptr(CsvReader) csv = csv_reader_open(path, "action", error);
    if (csv == NULL || !place_columns(survey, csv, error))
        return false;
    int action = csv_reader_find(csv, "action");
    int agents = csv_reader_find(csv, "agent");
    const char *selected = survey->source->agent;
    while (csv_reader_next(csv, error)) {
        const char *agent = csv_reader_text(csv, agents);
        if (selected != NULL && agents != CSV_NO_COLUMN && !log_agent_is(agent, selected))
            continue;
        /* A row that is no decision at all is for the reader to name. */
        survey->row_count++;
        if (*csv_reader_text(csv, action) == '\0')
            continue;
        if ((*agent != '\0' && !survey_agent(survey, csv, agent, error)) ||
            !survey_row(survey, csv, action, error))
            return false;
    }
    return *error == NULL;
}

static const char *choose_name(const LogSurvey *survey, GPtrArray *warnings)
{
    const GPtrArray *kinds = survey->kinds;
    if (kinds->len == 1 && *(char *)kinds->pdata[0] != '\0')
        return name_from_text(survey->arena, kinds->pdata[0]);
    if (kinds->len > 1)
        g_ptr_array_add(
            warnings, arena_printf(survey->arena,
                                   "the play of '%s'%s'%s'%s goes into one tree; --agent picks one",
                                   (char *)kinds->pdata[0], kinds->len > 2 ? ", " : " and ",
                                   (char *)kinds->pdata[1], kinds->len > 2 ? " and others" : ""));
    g_autofree char *stem = file_stem(survey->source->paths[0]);
    return name_from_text(survey->arena,
                          survey->source->agent != NULL ? survey->source->agent : stem);
}

static const Enumeration *enumerate(const ColumnSurvey *column, const Interface *interface)
{
    Arena *arena = column->members.arena;
    const char *name = arena_printf(arena, "%c%s%s", g_ascii_toupper(*column->name),
                                    column->name + 1, g_ascii_islower(*column->name) ? "" : "Kind");
    Enumeration enumeration = {.name = interface_free_name(arena, interface, name),
                               .members = wordlist_names(&column->members),
                               .member_count = wordlist_count(&column->members)};
    return arena_copy(arena, &enumeration, 1, sizeof enumeration);
}

static TypeKind column_type(const ColumnSurvey *column)
{
    if (column->numbers > column->words + column->truths)
        return column->has_fraction ? TYPE_FLOAT : TYPE_INT;
    return column->words * TRUTHS_TO_A_SLIP < column->truths ? TYPE_BOOL : TYPE_ENUM;
}

static bool add_observations(const LogSurvey *survey, Interface *interface, GPtrArray *warnings,
                             GError **error)
{
    Observation *observations = ARENA_ARRAY(survey->arena, Observation, OBSERVATION_LIMIT);
    const ColumnSurvey *sources[OBSERVATION_LIMIT] = {0};
    interface->observations = observations;
    for (guint i = 0; i < survey->columns->len; i++) {
        const ColumnSurvey *column = &g_array_index(survey->columns, ColumnSurvey, i);
        TypeKind type = column_type(column);
        if (column->numbers + column->truths + column->words == 0)
            continue;
        if (type == TYPE_ENUM && wordlist_count(&column->members) > MEMBER_LIMIT) {
            g_ptr_array_add(warnings, arena_printf(survey->arena,
                                                   "the column '%s' has more than %d different "
                                                   "words, and is left out",
                                                   column->heading, MEMBER_LIMIT));
            continue;
        }
        if (interface->observation_count == OBSERVATION_LIMIT)
            return error_set(error, ERROR_INPUT,
                             "%s has more than the limit of %d observations; drop some columns, or "
                             "name those that matter in a --spec",
                             survey->source->paths[0], OBSERVATION_LIMIT);
        sources[interface->observation_count] = column;
        observations[interface->observation_count++] =
            (Observation){.name = column->name, .type = type};
    }
    for (int32_t number = 0; number < interface->observation_count; number++) {
        if (observations[number].type == TYPE_ENUM)
            observations[number].enumeration = enumerate(sources[number], interface);
    }
    return true;
}

static const Interface *conclude(const LogSurvey *survey, GPtrArray *warnings, GError **error)
{
    Arena *arena = survey->arena;
    int32_t action_count = wordlist_count(&survey->actions);
    const char **names = wordlist_names(&survey->actions);
    Action *actions = ARENA_ARRAY(arena, Action, (size_t)action_count);
    for (int32_t action = 0; action < action_count; action++)
        actions[action].name = names[action];
    Interface *interface = ARENA_NEW(arena, Interface);
    *interface = (Interface){.name = choose_name(survey, warnings),
                             .is_lone = true,
                             .instance_count = 1,
                             .actions = actions,
                             .action_count = action_count};
    if (!add_observations(survey, interface, warnings, error))
        return NULL;
    interface_complete(arena, interface);
    return interface;
}

const Interface *interface_infer(Arena *arena, const ReplaySource *source, GPtrArray *warnings,
                                 GError **error)
{
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(ColumnSurvey));
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    g_autoptr(GString) filled = g_string_new(NULL);
    g_array_set_clear_func(columns, column_clear);
    LogSurvey survey = {arena, source, columns, wordlist_new(arena), kinds, filled, 0};
    bool is_read = true;
    for (const char *const *path = source->paths; is_read && *path != NULL; path++)
        is_read = survey_file(&survey, *path, error);
    is_read = is_read && (survey.row_count > 0 || replay_source_refuse_empty(source, error));
    const Interface *interface = is_read ? conclude(&survey, warnings, error) : NULL;
    wordlist_clear(&survey.actions);
    return interface;
}
