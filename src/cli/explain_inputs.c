#include "cli/explain_inputs.h"

#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/flag_readers.h"
#include "policy/maxq_rows.h"
#include "report/explain.h"
#include "report/outline.h"
#include "tree/bind.h"
#include "tree/bytecode.h"

static char *name_of(const char *word)
{
    return g_strndup(word, strcspn(word, "="));
}

static int count_known_names(const Interface *interface, const char *const *words)
{
    int count = 0;
    for (; *words != NULL; words++) {
        g_autofree char *name = name_of(*words);
        count += interface_find_observation(interface, name) >= 0;
    }
    return count;
}

static bool is_named(Arena *arena, const Behavior *behavior, const Tree *tree, const char *wanted)
{
    const char *agent = behavior->interface->name;
    if (g_str_has_prefix(wanted, agent) && wanted[strlen(agent)] == '.')
        wanted += strlen(agent) + 1;
    return strcmp(wanted, tree->name) == 0 ||
           strcmp(wanted, instance_name(arena, tree->name, tree->instance)) == 0;
}

/* Among trees of that name, the first whose agent knows the most of the words. */
static bool choose_tree(Arena *arena, const TreeFile *file, const char *wanted,
                        const char *const *words, Question *question, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    int most_known = -1;
    for (const Behavior *behavior = file->behaviors;
         behavior < file->behaviors + file->behavior_count; behavior++) {
        int known = count_known_names(behavior->interface, words);
        for (size_t index = 0; index < behavior->tree_count; index++) {
            const Tree *tree = behavior->trees[index];
            g_string_append_printf(names, "%s%s.%s", names->len > 0 ? ", " : "",
                                   behavior->interface->name,
                                   instance_name(arena, tree->name, tree->instance));
            if (known > most_known && is_named(arena, behavior, tree, wanted)) {
                *question = (Question){.interface = behavior->interface, .tree = tree};
                most_known = known;
            }
        }
    }
    if (names->len == 0)
        return error_set(error, ERROR_INPUT, "the file has no tree; 'btqc build' makes one");
    return most_known >= 0 ||
           error_set(error, ERROR_INPUT, "there is no tree '%s'; choose with --tree from %.500s",
                     wanted, names->str);
}

/* As in the game, a number outside its range counts as the nearest one inside. */
static bool read_value(const Observation *observation, const char *text, BtqValue *value,
                       GError **error)
{
    int32_t bucket = maxq_find_bucket(observation, text);
    if (observation->type == TYPE_BOOL && g_ascii_strcasecmp(text, "true") == 0)
        bucket = 1;
    if (observation->type == TYPE_BOOL && g_ascii_strcasecmp(text, "false") == 0)
        bucket = 0;
    if (bucket >= 0) {
        *value = bucket_example(observation, bucket);
        return true;
    }
    double number = NAN;
    bool is_nan = observation->type == TYPE_FLOAT && g_ascii_strcasecmp(text, "nan") == 0;
    if (!is_nan && !flag_parse_real(text, &number)) {
        if (observation_bucket_name(observation, 0) != NULL)
            return maxq_refuse_bucket(observation, text, error);
        return error_set(error, ERROR_INPUT, "'%s' takes %s, not '%s'", observation->name,
                         observation->type == TYPE_BOOL ? "true or false" : "a number", text);
    }
    if (observation->type == TYPE_INT && number == floor(number))
        number = CLAMP(number, observation->low, observation->high);
    if (!maxq_input_from_number(observation, number, value, error))
        return false;
    *value = observation_sanitize(observation, *value);
    return true;
}

static bool refuse_name(const Interface *interface, const char *name, GError **error)
{
    Suggestion suggestion = {.written = name};
    for (int32_t number = 0; number < interface->observation_count; number++)
        suggestion_offer(&suggestion, interface->observations[number].name);
    if (suggestion.best == NULL)
        return error_set(error, ERROR_INPUT, "'%s' has no observation '%s'", interface->name, name);
    return error_set(error, ERROR_INPUT, "'%s' has no observation '%s'; did you mean '%s'?",
                     interface->name, name, suggestion.best);
}

static bool read_word(Question *question, const char *word, GError **error)
{
    g_autofree char *name = name_of(word);
    if (word[strlen(name)] != '=')
        return error_set(error, ERROR_USAGE, "expected NAME=VALUE, not '%s'", word);
    int32_t number = interface_find_observation(question->interface, name);
    if (number < 0)
        return refuse_name(question->interface, name, error);
    question->given |= observation_bit(number);
    return read_value(&question->interface->observations[number], word + strlen(name) + 1,
                      &question->inputs[number], error);
}

static bool check_given(const Question *question, GError **error)
{
    const Interface *interface = question->interface;
    uint64_t missing = tree_observations(interface, question->tree->root) & ~question->given;
    g_autoptr(GString) examples = g_string_new(NULL);
    for (int32_t number = 0; number < interface->observation_count; number++) {
        if ((missing & observation_bit(number)) == 0)
            continue;
        g_string_append_printf(examples, " %s=", interface->observations[number].name);
        observation_print_value(examples, &interface->observations[number],
                                question->inputs[number]);
    }
    return missing == 0 ||
           error_set(error, ERROR_USAGE, "the tree needs more observations; add, for example:%s",
                     examples->str);
}

bool question_read(const Session *session, const TreeFile *file, const char *tree_name,
                   const char *const *words, Question *question, GError **error)
{
    if (!choose_tree(session->arena, file, tree_name != NULL ? tree_name : "main", words, question,
                     error))
        return false;
    const Interface *interface = question->interface;
    /* Lowering the tree holds it to the limits that the interpreter needs. */
    if (!tree_check_ships(file, question->tree, error) ||
        bytecode_from_tree(session->arena, interface, question->tree->root, error) == NULL)
        return false;
    for (int32_t number = 0; number < interface->observation_count; number++)
        question->inputs[number] = observation_sample(&interface->observations[number], 0);
    for (; *words != NULL; words++) {
        if (!read_word(question, *words, error))
            return false;
    }
    if (!check_given(question, error))
        return false;
    bool gives_all = __builtin_popcountll(question->given) == interface->observation_count;
    if (gives_all && !interface_is_valid(interface, question->inputs))
        session_warn(session, "a `never` of '%s' rules these observations out", interface->name);
    return true;
}
