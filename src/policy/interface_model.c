/* Draws an interface from a checked agent, and reports on it in terms of the source. */

#include "base/numbers.h"
#include "policy/condition.h"

enum { WIDEST_SHOWN = 3 };

static Observation observation_from_model(const ModelObservation *written)
{
    return (Observation){.name = written->name,
                         .doc = written->doc,
                         .type = written->type->kind,
                         .enumeration = written->type->enumeration,
                         .is_ranged = written->type->is_ranged,
                         .low = written->type->low,
                         .high = written->type->high,
                         .clause = written->buckets,
                         .has_chosen_edges = written->buckets.kind == BUCKETS_AUTO};
}

static bool read_observations(Arena *arena, Interface *interface, const Agent *agent,
                              Diagnostics *diagnostics)
{
    Observation *observations = ARENA_ARRAY(arena, Observation, (size_t)agent->observation_count);
    interface->observations = observations;
    interface->observation_count = agent->observation_count;
    for (int32_t number = 0; number < agent->observation_count; number++) {
        const ModelObservation *written = agent->observations[number];
        observations[number] = observation_from_model(written);
        if (written->buckets.kind == BUCKETS_EVEN && written->buckets.count > EVEN_BUCKET_LIMIT) {
            diagnostics_error(diagnostics, written->span,
                              "'%s' has more buckets than the limit of %s", written->name,
                              number_grouped(EVEN_BUCKET_LIMIT).text);
            return false;
        }
    }
    return true;
}

static void warn_of_empty_bucket(const Observation *observation, Span span,
                                 Diagnostics *diagnostics)
{
    for (int32_t bucket = 0; observation->edges != NULL && bucket < observation->bucket_count;
         bucket++) {
        Ranks ranks = observation_bucket_ranks(observation, bucket, bucket);
        if (ranks.first <= ranks.last)
            continue;
        const char *name = observation_bucket_name(observation, bucket);
        if (name != NULL)
            diagnostics_warning(diagnostics, span, "no value of '%s' falls in its bucket '%s'",
                                observation->name, name);
        else
            diagnostics_warning(diagnostics, span, "some of the buckets of '%s' hold no value",
                                observation->name);
        return;
    }
}

/* A learner sees only buckets, so they must be enough to decide what it may do. */
static const Condition *read_rule(Arena *arena, const Interface *interface, const Agent *agent,
                                  const Expression *expression, Diagnostics *diagnostics)
{
    const Condition *rule =
        condition_from_expression(arena, interface, agent, expression, NULL, diagnostics);
    if (rule != NULL && !condition_is_discrete(rule, interface)) {
        diagnostics_error(diagnostics, expression->span,
                          "this condition needs a number's exact value, not just its bucket");
        diagnostics_help(diagnostics, "give the number named buckets and compare it with those "
                                      "names, or observe the condition itself as a bool");
    }
    return rule;
}

const Interface *interface_from_agent(Arena *arena, const Agent *agent, Diagnostics *diagnostics)
{
    size_t earlier_errors = diagnostics->error_count;
    Action *actions = ARENA_ARRAY(arena, Action, (size_t)agent->action_count);
    const Condition **nevers = ARENA_ARRAY(arena, const Condition *, agent->never_count);
    Interface *interface = ARENA_NEW(arena, Interface);
    *interface = (Interface){.name = agent->name,
                             .doc = agent->doc,
                             .is_lone = agent->is_lone,
                             .instance_count = agent->instance_count,
                             .actions = actions,
                             .action_count = agent->action_count,
                             .nevers = nevers,
                             .never_count = agent->never_count};
    if (!read_observations(arena, interface, agent, diagnostics))
        return NULL;
    interface_complete(arena, interface);
    for (int32_t number = 0; number < agent->observation_count; number++)
        warn_of_empty_bucket(&interface->observations[number], agent->observations[number]->span,
                             diagnostics);
    for (int32_t number = 0; number < agent->action_count; number++) {
        const ModelAction *written = &agent->actions[number];
        actions[number] =
            (Action){.name = written->name, .doc = written->doc, .commits = written->commits};
        if (written->requirement != NULL)
            actions[number].requirement =
                read_rule(arena, interface, agent, written->requirement, diagnostics);
    }
    for (size_t number = 0; number < agent->never_count; number++)
        nevers[number] = read_rule(arena, interface, agent, agent->nevers[number], diagnostics);
    return diagnostics->error_count == earlier_errors ? interface : NULL;
}

static void name_widest_observations(const Interface *interface, Diagnostics *diagnostics)
{
    g_autoptr(GString) list = g_string_new(NULL);
    bool is_named[OBSERVATION_LIMIT] = {false};
    const Observation *observations = interface->observations;
    for (int32_t shown = 0; shown < MIN(WIDEST_SHOWN, interface->observation_count); shown++) {
        int32_t widest = -1;
        for (int32_t number = 0; number < interface->observation_count; number++) {
            if (!is_named[number] && (widest < 0 || observations[number].bucket_count >
                                                        observations[widest].bucket_count))
                widest = number;
        }
        is_named[widest] = true;
        g_string_append_printf(
            list, "%s'%s' (%s)", shown > 0 ? ", " : "", observations[widest].name,
            number_grouped((unsigned long long)observations[widest].bucket_count).text);
    }
    diagnostics_help(diagnostics,
                     "observe less, or use fewer buckets; the widest observations are %s",
                     list->str);
}

static NumberText count_text(double count)
{
    if (count < 1e15)
        return number_grouped((unsigned long long)count);
    NumberText text;
    g_ascii_formatd(text.text, sizeof text.text, "%.2g", count);
    return text;
}

void interface_check_learnable(const Interface *interface, const Agent *agent,
                               Diagnostics *diagnostics)
{
    if (interface->action_count == 0)
        diagnostics_error(diagnostics, agent->span, "'%s' has no actions to learn", agent->name);
    for (int32_t number = 0; number < interface->observation_count; number++) {
        const Observation *observation = &interface->observations[number];
        if (observation->clause.kind != BUCKETS_NONE || observation->edges == NULL)
            continue;
        diagnostics_error(diagnostics, agent->observations[number]->span,
                          "'%s' needs buckets before '%s' can learn from it", observation->name,
                          agent->name);
        diagnostics_help(diagnostics, "add 'buckets auto' or 'buckets { low < 10, high }'%s",
                         observation->type == TYPE_INT ? ", or give it a range such as 0..9" : "");
    }
    if (!interface->has_states) {
        diagnostics_error(diagnostics, agent->span,
                          "the Q-table of '%s' would hold %s values, past the limit of 2^28 (%s)",
                          agent->name,
                          count_text(interface->state_count * interface->action_count).text,
                          number_grouped(TABLE_VALUE_LIMIT).text);
        name_widest_observations(interface, diagnostics);
    } else if (interface->state_count > TABLE_STATE_WARNING) {
        diagnostics_warning(diagnostics, agent->span, "'%s' has %s states, and will learn slowly",
                            agent->name, count_text(interface->state_count).text);
        name_widest_observations(interface, diagnostics);
    }
}
