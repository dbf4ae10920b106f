#include "cli/color.h"

#include "cli/terminal.h"

/* The first group of each pattern is painted. */
static const struct {
    const char *pattern;
    const char *style;
} RULES[] = {
    {"^(?:btqc|\\S.*?:\\d+:\\d+): \\K(error:)", "1;31"},
    {"^(?:btqc|\\S.*?:\\d+:\\d+): \\K(warning:)", "1;35"},
    {"^(help:)", "1;36"},
    {"^ +\\| +\\K(\\^~*)$", "1;32"},
    {"^(?: .*?[;{] )?\\K(// .*)$", "2"},
    {"^ +\\K(when|check|selector|sequence)\\b(?=.*[;{])", "36"},
    {"(<- .*)$", "1;32"},
    {"^(== .*|[A-Z][^:\\n]{3,40}:)$", "1"},
};

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value != NULL && *value != '\0';
}

static bool wants_color(FILE *stream)
{
    bool is_forced = is_set("CLICOLOR_FORCE") && !g_str_equal(g_getenv("CLICOLOR_FORCE"), "0");
    return !is_set("NO_COLOR") && (is_forced || terminal_is_capable(fileno(stream)));
}

bool color_write(const char *text, FILE *stream)
{
    g_autofree char *painted = g_strdup(text);
    /* A message may quote a file, which must not be able to drive the terminal. */
    g_strdelimit(painted, "\033\r\b\a", '?');
    bool is_painted = wants_color(stream) && *text != '{';
    for (size_t rule = 0; is_painted && rule < G_N_ELEMENTS(RULES); rule++) {
        g_autoptr(GRegex) regex =
            g_regex_new(RULES[rule].pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autofree char *paint = g_strdup_printf("\033[%sm\\1\033[0m", RULES[rule].style);
        char *next = g_regex_replace(regex, painted, -1, 0, paint, 0, NULL);
        if (next != NULL) {
            g_free(painted);
            painted = next;
        }
    }
    return fputs(painted, stream) != EOF;
}
