/* A quick stand-in for `make fuzz`: real specs with a few tokens moved, dropped or doubled. */
#include <criterion/criterion.h>
#include <glib.h>

#include "../fuzz/readers.h"

enum { MUTANT_COUNT = 150 };

static GStrv read_tokens(const char *path)
{
    const char *root = g_getenv("SOURCE_ROOT");
    cr_assert_not_null(root, "set SOURCE_ROOT to the top of the source tree");
    g_autofree char *full_path = g_build_filename(root, path, NULL);
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(full_path, &text, NULL, NULL), "cannot read %s", full_path);
    GPtrArray *tokens = g_ptr_array_new();
    for (const char *next = text; *next != '\0';) {
        size_t length = 1;
        while (g_ascii_isalnum(next[0]) && (g_ascii_isalnum(next[length]) || next[length] == '_'))
            length++;
        g_ptr_array_add(tokens, g_strndup(next, length));
        next += length;
    }
    g_ptr_array_add(tokens, NULL);
    return (GStrv)g_ptr_array_free(tokens, FALSE);
}

static GString *mutant_of(GRand *random, char **tokens)
{
    int count = (int)g_strv_length(tokens);
    GString *text = g_string_new(NULL);
    for (int index = 0; index < count; index++) {
        const char *token = tokens[index];
        /* About two changes a file; a word for a word is the likeliest to reach the checker. */
        int change = g_rand_int_range(random, 0, 2 * count);
        const char *other = tokens[g_rand_int_range(random, 0, count)];
        bool are_alike = g_ascii_isalnum(*token) && g_ascii_isalnum(*other);
        if (change == 0)
            continue;
        if (change == 1)
            g_string_append(text, other);
        g_string_append(text, change == 2 && *token == ' ' ? "\n"
                              : change < 20 && are_alike   ? other
                                                           : token);
    }
    return text;
}

static void try_mutants(const char *path, bool (*read)(const char *, size_t))
{
    g_auto(GStrv) tokens = read_tokens(path);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(path));
    int accepted = 0;
    for (int number = 0; number < MUTANT_COUNT; number++) {
        g_autoptr(GString) text = mutant_of(random, tokens);
        accepted += read(text->str, text->len);
    }
    cr_assert(accepted > 0 && accepted < MUTANT_COUNT, "%d mutants of %s passed", accepted, path);
}

Test(mutants, of_specs_are_checked_and_formatted_or_refused)
{
    try_mutants("tests/lang/run/code.btq", fuzz_spec);
    try_mutants("tests/lang/run/agents.btq", fuzz_spec);
    try_mutants("tests/lang/run/rewards.btq", fuzz_spec);
    try_mutants("tests/fuzz/nodes.bt", fuzz_spec);
}

Test(mutants, of_trees_are_read_back_or_refused)
{
    try_mutants("tests/fuzz/nodes.bt", fuzz_tree);
}
