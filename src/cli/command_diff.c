/* btqc diff: where two files of trees act differently. */
#include <string.h>

#include "cli/command.h"
#include "driver/load.h"
#include "policy/region.h"
#include "tree/diff.h"

static void print_difference(GString *out, const Difference *difference, const char *const *paths)
{
    g_string_append_c(out, '\n');
    for (size_t number = 0; number < difference->case_count; number++) {
        if (strcmp(difference->cases[number], "true") == 0)
            g_string_append(out, "  always\n");
        else
            g_string_append_printf(out, "  %s %s\n", number > 0 ? "  or" : "when",
                                   difference->cases[number]);
    }
    if (difference->has_more_cases)
        g_string_append(out, difference->case_count > 0 ? "    or in further cases\n"
                                                        : "  in some cases\n");
    if (difference->example == NULL)
        g_string_append(out, "  if that can happen, which is not proved\n");
    if (difference->after != NULL)
        g_string_append_printf(out, "  once %s has failed\n", difference->after);
    int width = (int)MAX(strlen(paths[0]), strlen(paths[1]));
    for (int side = 0; side < 2; side++)
        g_string_append_printf(out, "      %s:%*s %s\n", paths[side],
                               width - (int)strlen(paths[side]), "", difference->steps[side]);
}

static void print_comparison(GString *out, const TreeComparison *comparison,
                             const char *const *paths)
{
    g_string_append_printf(out, "%s%s, tree main", out->len > 0 ? "\n" : "", comparison->agent);
    if (comparison->instance != EVERY_INSTANCE)
        g_string_append_printf(out, "[%d]", comparison->instance);
    if (comparison->total == 0)
        g_string_append(out, ": no difference\n");
    else
        g_string_append_printf(out, ": %zu difference%s\n", comparison->total,
                               comparison->total == 1 ? "" : "s");
    for (size_t number = 0; number < comparison->count; number++)
        print_difference(out, &comparison->differences[number], paths);
    if (comparison->total > comparison->count)
        g_string_append_printf(out, "\n  and %zu more\n", comparison->total - comparison->count);
}

static void describe_difference(cJSON *item, const TreeComparison *comparison,
                                const Difference *difference)
{
    json_add_text(item, "agent", comparison->agent);
    if (comparison->instance != EVERY_INSTANCE)
        json_add_count(item, "instance", (uint64_t)comparison->instance);
    cJSON *cases = cJSON_AddArrayToObject(item, "when");
    for (size_t number = 0; number < difference->case_count; number++)
        json_append_text(cases, difference->cases[number]);
    cJSON_AddBoolToObject(item, "more_cases", difference->has_more_cases);
    if (difference->after != NULL)
        json_add_text(item, "after", difference->after);
    json_add_text(item, "a", difference->steps[0]);
    json_add_text(item, "b", difference->steps[1]);
    if (difference->example != NULL) {
        g_autoptr(GString) example = g_string_new(NULL);
        inputs_print(example, comparison->interface, difference->example);
        json_add_text(item, "example", example->str);
    }
}

static void describe(const FileComparison *result, const char *const *paths, Report *report)
{
    cJSON_AddBoolToObject(report->json, "same", result->is_same);
    cJSON *differences = cJSON_AddArrayToObject(report->json, "differences");
    cJSON *notes = cJSON_AddArrayToObject(report->json, "notes");
    size_t total = 0;
    for (size_t tree = 0; tree < result->count; tree++) {
        const TreeComparison *comparison = &result->comparisons[tree];
        total += comparison->total;
        print_comparison(report->text, comparison, paths);
        for (size_t number = 0; number < comparison->count; number++)
            describe_difference(json_append_object(differences), comparison,
                                &comparison->differences[number]);
    }
    json_add_count(report->json, "total", total);
    for (size_t number = 0; number < result->note_count; number++) {
        g_string_append_printf(report->text, "%snote: %s\n", number == 0 ? "\n" : "",
                               result->notes[number]);
        json_append_text(notes, result->notes[number]);
    }
}

static bool run(const Arguments *arguments, Report *report, GError **error)
{
    const Session *session = &arguments->session;
    const TreeFile *files[2];
    for (int side = 0; side < 2; side++) {
        files[side] = load_trees(session, arguments->operands[side], NULL, error);
        if (files[side] == NULL)
            return false;
    }
    const FileComparison *result =
        tree_files_compare(session->arena, files, arguments->operands, error);
    if (result != NULL)
        describe(result, arguments->operands, report);
    return result != NULL;
}

const Command command_diff = {
    .name = "diff",
    .operands = "A B",
    .summary = "show where two trees act differently",
    .description = "Compares the main trees of two files over all inputs, and says under which\n"
                   "conditions they try different actions, at first or after one has failed. The\n"
                   "exit status is 0 whether or not they differ; --json says which, as \"same\".\n",
    .examples = "  btqc diff shipped/guard.bt out/guard.bt\n",
    .groups = (const FlagGroup *const[]){&common_flags, NULL},
    .run = run,
};
