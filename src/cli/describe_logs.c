/* What logs cover, and where a spec disagrees with them. */
#include "cli/describe.h"
#include "policy/condition.h"

enum { DISAGREEMENTS_SHOWN = 10 };

void describe_coverage(const Training *training, GString *text, cJSON *json)
{
    const Coverage *coverage = &training->coverage;
    double supported = (double)coverage->supported / (double)coverage->available;
    double well_supported = (double)coverage->well_supported / (double)coverage->available;
    g_string_append_printf(
        text,
        "Coverage: in those states the logs tried %.1f%% of the available actions, and\n"
        "%.1f%% at least %d times. An action that was not tried is never preferred.\n",
        100 * supported, 100 * well_supported, WELL_SUPPORTED_ROWS);
    cJSON *item = cJSON_AddObjectToObject(json, "coverage");
    json_add_number(item, "states", (double)training->states_visited / training->valid_states);
    json_add_number(item, "actions", supported);
    json_add_number(item, "well_tried_actions", well_supported);
}

static void add_bucket_test(GString *out, const Interface *interface, int32_t observation,
                            int32_t bucket)
{
    g_autoptr(Arena) arena = arena_new();
    condition_print(out, condition_buckets(arena, observation, &(BucketRange){bucket, bucket}, 1),
                    interface);
}

static NumberText figure_text(double figure, bool is_share)
{
    NumberText text;
    g_snprintf(text.text, sizeof text.text, is_share ? "%.1f%%" : "%.3g",
               is_share ? 100 * figure : figure);
    return text;
}

static void add_figures(GString *out, cJSON *item, const double *figures, bool is_share,
                        uint64_t rows)
{
    g_string_append_printf(
        out, ": %s in the log, %s in the spec (%s)\n", figure_text(figures[0], is_share).text,
        figure_text(figures[1], is_share).text, count_text((double)rows, "row").text);
    json_add_number(item, "log", figures[0]);
    json_add_number(item, "spec", figures[1]);
    json_add_count(item, "rows", rows);
}

static void describe_disagreement(GString *out, cJSON *item, const Interface *interface,
                                  const Disagreement *found)
{
    const char *action = interface->actions[found->action].name;
    const char *aspect = found->aspect == ASPECT_REWARD ? "reward" : "end";
    const char *measure = found->aspect == ASPECT_REWARD ? "the reward" : "the episode ends";
    if (found->aspect >= 0) {
        aspect = interface->observations[found->aspect].name;
        g_string_append_printf(out, "\nAfter %s, the buckets that %s moves", action, aspect);
    } else {
        g_string_append_printf(out, "\nAfter %s, %s", action, measure);
    }
    json_add_text(item, "agent", interface->name);
    json_add_text(item, "action", action);
    json_add_text(item, "what", aspect);
    add_figures(out, item, found->overall, found->aspect == ASPECT_END, found->rows);
    g_autoptr(GString) state = g_string_new(interface->observation_count > 0 ? "" : "true");
    for (int32_t number = 0; number < interface->observation_count; number++)
        add_bucket_test(g_string_append(state, number > 0 ? " and " : ""), interface, number,
                        interface_state_bucket(interface, found->state, number));
    g_autoptr(GString) event = g_string_new(found->aspect >= 0 ? "next " : measure);
    if (found->aspect >= 0)
        add_bucket_test(event, interface, found->aspect, found->bucket);
    g_string_append_printf(out, "  most plainly when %s\n  %s", state->str, event->str);
    cJSON *plainest = cJSON_AddObjectToObject(item, "plainest");
    json_add_text(plainest, "when", state->str);
    json_add_text(plainest, "what", event->str);
    add_figures(out, plainest, found->there, found->aspect != ASPECT_REWARD, found->rows_there);
}

static void describe_agreement(GString *out, cJSON *item, const LogCheck *check)
{
    double compared = (double)check->compared / (double)check->rows;
    g_string_append_printf(out,
                           "%s%s: %s in %s. Making the same choices, the spec met the state and "
                           "action\nof %.1f%% of them.\n",
                           out->len > 0 ? "\n" : "", check->interface->name,
                           count_text((double)check->rows, "row").text,
                           count_text((double)check->episodes, "episode").text, 100 * compared);
    json_add_text(item, "name", check->interface->name);
    json_add_number(item, "compared", compared);
    g_string_append(out, "  rows an episode");
    add_figures(out, cJSON_AddObjectToObject(item, "length"), check->mean_lengths, false,
                check->rows);
    if (check->has_rewards) {
        g_string_append(out, "  mean return");
        add_figures(out, cJSON_AddObjectToObject(item, "mean_return"), check->mean_returns, false,
                    check->rows);
    }
}

void describe_log_checks(const GArray *checks, Report *report)
{
    cJSON *agents = cJSON_AddArrayToObject(report->json, "agents");
    cJSON *disagreements = cJSON_AddArrayToObject(report->json, "disagreements");
    g_autoptr(GString) unshown = g_string_new(NULL);
    bool agrees = true;
    for (guint number = 0; number < checks->len; number++) {
        const LogCheck *check = &g_array_index(checks, LogCheck, number);
        describe_agreement(report->text, json_append_object(agents), check);
        for (size_t place = 0; place < check->disagreement_count; place++)
            describe_disagreement(place < DISAGREEMENTS_SHOWN ? report->text : unshown,
                                  json_append_object(disagreements), check->interface,
                                  &check->disagreements[place]);
        bool is_covered = check->compared * 2 > check->rows;
        if (check->disagreement_count > DISAGREEMENTS_SHOWN)
            g_string_append_printf(report->text, "\n--json lists %zu more.\n",
                                   check->disagreement_count - DISAGREEMENTS_SHOWN);
        if (!is_covered)
            g_string_append(
                report->text,
                "\nMost of the log lies where the spec did not go, so it could not be compared.\n");
        else if (check->disagreement_count == 0)
            g_string_append(report->text,
                            "No action's effect differs by more than chance explains.\n");
        agrees &= is_covered && check->disagreement_count == 0;
    }
    cJSON_AddBoolToObject(report->json, "agrees", agrees);
}
