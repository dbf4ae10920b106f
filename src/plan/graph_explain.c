/* Why a search found no goal: which of the goal's conditions no state meets, or else the fewest
 * that no state meets together. */
#include "base/numbers.h"
#include "plan/graph.h"

/* The sets of conditions that the states meet, as uint64_t. */
static GArray *find_masks(const Graph *graph)
{
    GArray *masks = g_array_new(false, false, sizeof(uint64_t));
    for (uint32_t state = 0; state < graph->count; state++) {
        uint64_t mask = domain_goal_parts(graph->domain, graph_key(graph, state));
        if (state == 0 || mask != g_array_index(masks, uint64_t, masks->len - 1))
            g_array_append_val(masks, mask);
    }
    return masks;
}

static bool is_met(const GArray *masks, uint64_t wanted)
{
    for (guint i = 0; i < masks->len; i++) {
        if ((g_array_index(masks, uint64_t, i) & wanted) == wanted)
            return true;
    }
    return false;
}

static char *source_words(const Source *source, Span span)
{
    g_autofree char *text = g_strndup(source->text + span.offset, span.length);
    g_autoptr(GRegex) space = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(space, text, -1, 0, " ", 0, NULL);
}

char *graph_explain(const Graph *graph, GPtrArray *named)
{
    GoalParts goal = goal_parts(graph->domain->agent->goal);
    g_autoptr(GArray) masks = find_masks(graph);
    uint64_t blamed = 0;
    for (int32_t part = 0; part < goal.count; part++)
        blamed |= (uint64_t)!is_met(masks, UINT64_C(1) << part) << part;
    bool is_clash = blamed == 0;
    if (is_clash)
        blamed = UINT64_MAX >> (64 - goal.count);
    for (int32_t part = 0; is_clash && part < goal.count; part++) {
        uint64_t fewer = blamed & ~(UINT64_C(1) << part);
        blamed = is_met(masks, fewer) ? blamed : fewer;
    }
    GString *out = g_string_new("nothing achieves ");
    for (uint64_t rest = blamed; rest != 0; rest &= rest - 1) {
        g_autofree char *words = source_words(graph->domain->spec->model->source,
                                              goal.parts[__builtin_ctzll(rest)]->span);
        const char *last_joint = is_clash ? " and " : " or ";
        if (rest != blamed)
            g_string_append(out, (rest & (rest - 1)) != 0 ? ", " : last_joint);
        g_string_append_printf(out, "'%s'", words);
        if (named != NULL)
            g_ptr_array_add(named, g_steal_pointer(&words));
    }
    g_string_append(out, is_clash ? " at once" : "");
    return g_string_free(out, false);
}

/* The name of the fact that has drifted over the most values; null if none has gone far. */
static const char *widest_fact(const Graph *graph)
{
    enum { SAMPLES = 1000, FAR = 20 };
    const Facts *facts = &graph->domain->facts;
    const char *widest = NULL;
    guint most = FAR;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (const Fact *fact = facts->list; fact < facts->list + facts->count; fact++) {
        g_hash_table_remove_all(values);
        for (size_t state = 0; state < graph->count; state += graph->count / SAMPLES + 1)
            g_hash_table_add(values,
                             GINT_TO_POINTER(fact_read(fact, graph_key(graph, (uint32_t)state))));
        if (g_hash_table_size(values) > most) {
            most = g_hash_table_size(values);
            widest = fact->name;
        }
    }
    return widest;
}

bool graph_refuse(const Graph *graph, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (graph->count > graph->state_limit)
        g_string_printf(text, "the search passed its limit of %s states",
                        number_grouped(graph->state_limit).text);
    else
        g_string_printf(text, "the search passed its limit of %zu MB, at %s states",
                        graph->byte_limit >> 20, number_grouped(graph->count).text);
    uint32_t state = 0;
    while (state < graph->count && key_standing(graph_key(graph, state)) != BTQ_AT_GOAL)
        state++;
    if (state == graph->count) {
        g_autofree char *reason = graph_explain(graph, NULL);
        g_string_append_printf(text, ", and so far %s", reason);
    }
    const char *widest = widest_fact(graph);
    g_string_append(text, "; raise --max-states, or give the state fewer values");
    if (widest != NULL)
        g_string_append_printf(text, " ('%s' has the most)", widest);
    return error_set(error, ERROR_INPUT, "%s", text->str);
}
