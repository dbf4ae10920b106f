/* A command's words, read by getopt_long from the command's own table of flags. */
#include <getopt.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/command.h"
#include "cli/flag_readers.h"

/* What getopt_long gives for an operand, and for the first flag that has no letter. */
enum { OPERAND = 1, FIRST_LONG_CODE = 256 };

typedef struct {
    const Command *command;
    GPtrArray *flags; /* of Flag: one for each of `options` */
    GArray *options;  /* of struct option */
    GString *letters;
} Grammar;

static void add_spelling(Grammar *grammar, const Flag *flag, const char *name, int code)
{
    struct option option = {name, flag->value != NULL ? required_argument : no_argument, NULL,
                            code};
    g_array_append_val(grammar->options, option);
    g_ptr_array_add(grammar->flags, (Flag *)flag);
}

static void add_flag(Arena *arena, Grammar *grammar, const Flag *flag)
{
    int code = flag->letter != '\0' ? flag->letter : FIRST_LONG_CODE + (int)grammar->flags->len;
    if (flag->letter != '\0')
        g_string_append_printf(grammar->letters, "%c%s", flag->letter, flag->value ? ":" : "");
    add_spelling(grammar, flag, flag->name, code);
    /* A setting is written with an underscore in a spec. */
    if (strchr(flag->name, '-') != NULL)
        add_spelling(grammar, flag, g_strdelimit(arena_printf(arena, "%s", flag->name), "-", '_'),
                     code);
}

static const Flag *find_flag(const Grammar *grammar, int code)
{
    for (guint index = 0; index < grammar->flags->len; index++) {
        if (g_array_index(grammar->options, struct option, index).val == code)
            return grammar->flags->pdata[index];
    }
    return NULL;
}

static bool command_has_flag(const Command *command, const char *name)
{
    for (const FlagGroup *const *group = command->groups; *group != NULL; group++) {
        for (const Flag *flag = (*group)->flags; flag->name != NULL; flag++) {
            if (strcmp(flag->name, name) == 0)
                return true;
        }
    }
    return false;
}

static bool refuse_long_flag(const Grammar *grammar, const char *word, GError **error)
{
    const char *start = word + strspn(word, "-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    for (const Command *const *other = commands_all(); *other != NULL; other++) {
        if (command_has_flag(*other, name))
            return error_set(error, ERROR_USAGE, "'%s' takes no --%s; '%s' does",
                             grammar->command->name, name, (*other)->name);
    }
    Suggestion suggestion = {.written = name};
    for (guint index = 0; index < grammar->flags->len; index++)
        suggestion_offer(&suggestion, ((const Flag *)grammar->flags->pdata[index])->name);
    if (suggestion.best == NULL)
        return error_set(error, ERROR_USAGE, "unknown option '--%s'", name);
    return error_set(error, ERROR_USAGE, "unknown option '--%s'; did you mean '--%s'?", name,
                     suggestion.best);
}

/* `code` is getopt_long's complaint about `word`. */
static bool refuse_word(const Grammar *grammar, int code, const char *word, GError **error)
{
    const Flag *flag = find_flag(grammar, optopt);
    if (code == ':')
        return error_set(error, ERROR_USAGE, "%s needs %s after it", word, flag->value);
    if (flag != NULL)
        return error_set(error, ERROR_USAGE, "--%s takes no value", flag->name);
    if (g_str_has_prefix(word, "--"))
        return refuse_long_flag(grammar, word, error);
    if (command_has_flag(grammar->command, word + 1))
        return error_set(error, ERROR_USAGE, "unknown option '%s'; did you mean '-%s'?", word,
                         word);
    if (g_file_test(word, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_USAGE, "unknown option '%s'; for the file, write './%s'",
                         word, word);
    return error_set(error, ERROR_USAGE, "unknown option '%s'", word);
}

static bool read_words(const Grammar *grammar, int word_count, char **words, Arguments *arguments,
                       GError **error)
{
    const char **operand = arguments->operands;
    FlagReader *own_reader = grammar->command->read_flag;
    for (;;) {
        const char *word = words[optind];
        int code = getopt_long(word_count, words, grammar->letters->str,
                               &g_array_index(grammar->options, struct option, 0), NULL);
        if (code == -1)
            break;
        const Flag *flag = find_flag(grammar, code);
        if (code == OPERAND)
            *operand++ = optarg;
        else if (flag == NULL)
            return refuse_word(grammar, code, word, error);
        else if (!(own_reader != NULL ? own_reader : flag->read)(flag, optarg, arguments, error))
            return false;
    }
    while (optind < word_count)
        *operand++ = words[optind++];
    return true;
}

static bool check_operands(const Command *command, const char **operands, GError **error)
{
    g_auto(GStrv) wanted = g_strsplit(command->operands, " ", -1);
    guint wanted_count = g_strv_length(wanted);
    guint count = g_strv_length((char **)operands);
    if (count < wanted_count && wanted[count][0] != '[')
        return error_set(error, ERROR_USAGE, "%s is missing; the usage is 'btqc %s %s'",
                         wanted[count], command->name, command->operands);
    if (count > wanted_count && !g_str_has_suffix(command->operands, "..."))
        return error_set(error, ERROR_USAGE, "unexpected '%s'; the usage is 'btqc %s %s'",
                         operands[wanted_count], command->name, command->operands);
    return true;
}

bool command_parse(const Command *command, int word_count, char **words, Arguments *arguments,
                   GError **error)
{
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GArray) options = g_array_new(TRUE, FALSE, sizeof(struct option));
    /* Operands come back in their order, and complaints are left to us. */
    g_autoptr(GString) letters = g_string_new("-:");
    Grammar grammar = {command, flags, options, letters};
    for (const FlagGroup *const *group = command->groups; *group != NULL; group++) {
        for (const Flag *flag = (*group)->flags; flag->name != NULL; flag++)
            add_flag(arguments->session.arena, &grammar, flag);
    }
    arguments->operands = ARENA_ARRAY(arguments->session.arena, const char *, word_count);
    return read_words(&grammar, word_count, words, arguments, error) &&
           (arguments->wants_help || check_operands(command, arguments->operands, error));
}
