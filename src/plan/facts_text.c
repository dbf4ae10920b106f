/* Facts as a user writes and reads them: NAME=VALUE. */
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "base/suggest.h"
#include "btq_program.h"
#include "plan/facts.h"

enum { DESCRIBED_LIMIT = 40 };

static void print_value(GString *out, const Type *type, int32_t value)
{
    if (type->kind == TYPE_BOOL)
        g_string_append(out, value != 0 ? "true" : "false");
    else if (type->kind == TYPE_ENUM)
        g_string_append(out, type->enumeration->members[value]);
    else if (type->kind == TYPE_FLOAT)
        g_string_append(out, number_float((BtqValue){.integer = value}.real).text);
    else if (type->kind == TYPE_AGENT && value == NOBODY)
        g_string_append(out, "nobody");
    else
        g_string_append_printf(out, "%d", value);
}

char *facts_describe(const Facts *facts, const uint32_t *key, const uint32_t *other)
{
    GString *out = g_string_new(NULL);
    size_t count = 0;
    for (const Fact *fact = facts->list; fact < facts->list + facts->count; fact++) {
        int32_t value = fact_read(fact, key);
        bool is_grid = fact->type->kind == TYPE_GRID;
        if ((other == NULL ? is_grid : value == fact_read(fact, other)) ||
            ++count > DESCRIBED_LIMIT)
            continue;
        g_string_append_printf(out, "%s%s%s", count > 1 ? ", " : "", fact->name,
                               is_grid ? " changes" : "=");
        if (!is_grid)
            print_value(out, fact->type, value);
    }
    if (count > DESCRIBED_LIMIT)
        g_string_append_printf(out, " and %zu more", count - DESCRIBED_LIMIT);
    return g_string_free(out, false);
}

static bool parse_member(const Enumeration *enumeration, const char *text, int32_t *value)
{
    size_t length = strlen(enumeration->name);
    if (strncmp(text, enumeration->name, length) == 0 && text[length] == '.')
        text += length + 1;
    for (*value = 0; *value < enumeration->member_count; ++*value) {
        if (strcmp(enumeration->members[*value], text) == 0)
            return true;
    }
    return false;
}

static bool parse_integer(char *text, int32_t low, int32_t high, int32_t *value)
{
    g_auto(GStrv) groups = g_strsplit(text, "_", -1);
    g_autofree char *digits = g_strjoinv("", groups);
    gint64 wide = 0;
    bool is_read = g_ascii_string_to_signed(digits, 10, low, high, &wide, NULL);
    *value = (int32_t)wide;
    return is_read;
}

static bool parse_value(const Type *type, char *text, int32_t *value)
{
    char *end = NULL;
    BtqValue number;
    switch (type->kind) {
    case TYPE_BOOL:
        *value = g_ascii_strcasecmp(text, "true") == 0;
        return *value || g_ascii_strcasecmp(text, "false") == 0 || parse_integer(text, 0, 1, value);
    case TYPE_ENUM:
        return parse_member(type->enumeration, text, value);
    case TYPE_FLOAT:
        number.real = (float)g_ascii_strtod(text, &end);
        *value = number.integer;
        return end != text && *end == '\0' && isfinite(number.real);
    case TYPE_AGENT:
        *value = NOBODY;
        return strcmp(text, "nobody") == 0 ||
               parse_integer(text, 0, type->agent->instance_count - 1, value);
    case TYPE_INT:
        return parse_integer(text, type->low, type->high, value);
    default:
        return false;
    }
}

static char *describe_values(const Type *type)
{
    GString *out = g_string_new(NULL);
    if (type->kind == TYPE_BOOL)
        g_string_append(out, "true or false");
    else if (type->kind == TYPE_FLOAT)
        g_string_append(out, "a number");
    else if (type->kind == TYPE_AGENT)
        g_string_append_printf(out, "nobody or an index below %d", type->agent->instance_count);
    else if (type->kind == TYPE_INT && type->is_ranged)
        g_string_append_printf(out, "a whole number from %d to %d", type->low, type->high);
    else if (type->kind == TYPE_INT)
        g_string_append(out, "a whole number");
    for (int32_t i = 0; type->kind == TYPE_ENUM && i < type->enumeration->member_count; i++)
        g_string_append_printf(out, "%s%s", i > 0 ? ", " : "one of ",
                               type->enumeration->members[i]);
    return g_string_free(out, false);
}

static bool assign_fact(const Fact *fact, char *text, void *world, GError **error)
{
    int32_t value = 0;
    if (fact->type->kind == TYPE_GRID)
        return error_set(error, ERROR_USAGE, "--start cannot set the grid '%s'", fact->name);
    if (!parse_value(fact->type, text, &value)) {
        g_autofree char *wanted = describe_values(fact->type);
        return error_set(error, ERROR_USAGE, "in --start, '%s' takes %s, not '%s'", fact->name,
                         wanted, text);
    }
    fact_write(fact, value, world);
    return true;
}

static bool is_within(const Fact *fact, const char *name)
{
    return g_str_has_prefix(fact->name, name) && strchr(".[", fact->name[strlen(name)]) != NULL;
}

/* The facts of one array, struct or cell lie together. */
static size_t find_facts(const Facts *facts, const char *name, const Fact **first)
{
    size_t count = 0;
    for (const Fact *fact = facts->list; fact < facts->list + facts->count; fact++) {
        if (is_within(fact, name) && count++ == 0)
            *first = fact;
    }
    size_t length = strlen(facts->agent);
    if (count == 0 && g_str_has_prefix(name, facts->agent) && name[length] == '.')
        return find_facts(facts, name + length + 1, first);
    return count;
}

static bool refuse_name(const Facts *facts, const char *name, GError **error)
{
    Suggestion suggestion = {.written = name};
    for (const Fact *fact = facts->list; fact < facts->list + facts->count; fact++) {
        suggestion_offer(&suggestion, fact->name);
        suggestion_offer(&suggestion, fact->variable->name);
    }
    if (suggestion.best == NULL || strcmp(suggestion.best, name) == 0)
        return error_set(error, ERROR_USAGE, "--start sets states, and the spec has no state '%s'",
                         name);
    return error_set(error, ERROR_USAGE, "the spec has no state '%s'; did you mean '%s'?", name,
                     suggestion.best);
}

/* The single values in "3", "[1, 2]" or "Door(cell(1, 2), true)". */
static GPtrArray *split_values(const char *text)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    for (text += strspn(text, " []),"); *text != '\0'; text += strspn(text, " [](),")) {
        size_t length = MAX(strcspn(text, " [](),"), 1);
        if (text[length] != '(')
            g_ptr_array_add(values, g_strndup(text, length));
        text += length;
    }
    return values;
}

static bool assign_one(const Facts *facts, char *assignment, void *world, GError **error)
{
    char *sign = strchr(assignment, '=');
    if (sign == NULL || sign == assignment)
        return error_set(error, ERROR_USAGE, "--start takes NAME=VALUE, not '%s'", assignment);
    *sign = '\0';
    const Fact *first = NULL;
    size_t count = find_facts(facts, g_strstrip(assignment), &first);
    if (count == 0)
        return refuse_name(facts, assignment, error);
    g_autoptr(GPtrArray) values = split_values(sign + 1);
    if (values->len != count)
        return error_set(error, ERROR_USAGE, "in --start, '%s' takes %zu value%s, not %u",
                         assignment, count, count == 1 ? "" : "s", values->len);
    for (size_t i = 0; i < count; i++) {
        if (!assign_fact(first + i, values->pdata[i], world, error))
            return false;
    }
    return true;
}

/* Up to the next comma outside brackets. */
static size_t assignment_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] != '\0' && (text[length] != ',' || depth > 0); length++)
        depth += (strchr("([", text[length]) != NULL) - (strchr(")]", text[length]) != NULL);
    return length;
}

bool facts_assign(const Facts *facts, const char *text, void *world, GError **error)
{
    for (text += strspn(text, ", "); *text != '\0'; text += strspn(text, ", ")) {
        size_t length = assignment_length(text);
        g_autofree char *assignment = g_strndup(text, length);
        if (!assign_one(facts, assignment, world, error))
            return false;
        text += length;
    }
    return true;
}
