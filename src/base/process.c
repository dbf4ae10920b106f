#include "base/process.h"

#include <sys/wait.h>

enum { LONGEST_COMPLAINT = 4000 };

bool process_add_words(GPtrArray *arguments, const char *variable, const char *fallback,
                       GError **error)
{
    g_autofree char *setting = g_strdup(g_getenv(variable));
    const char *text = setting != NULL && *g_strstrip(setting) != '\0' ? setting : fallback;
    if (*text == '\0')
        return true;
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, &cause))
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", variable, cause->message);
    for (char **word = words; *word != NULL; word++)
        g_ptr_array_add(arguments, g_strdup(*word));
    return true;
}

bool process_run(const GPtrArray *arguments, const char *folder, const char *role, char **output,
                 GError **error)
{
    g_autofree char **words = g_new0(char *, arguments->len + 1);
    for (guint index = 0; index < arguments->len; index++)
        words[index] = g_ptr_array_index(arguments, index);
    g_autofree char *printed = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed, &complaint,
                      &status, &cause))
        return error_set(error, ERROR_INPUT, "cannot run %s '%s': %s", role, words[0],
                         cause->message);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    if (status != 0)
        return error_set(error, ERROR_INPUT, "%s '%s' failed%s%.*s", role, words[0],
                         *g_strchomp(complaint) != '\0' ? ":\n" : "", LONGEST_COMPLAINT, complaint);
    if (output != NULL)
        *output = g_steal_pointer(&printed);
    return true;
}
