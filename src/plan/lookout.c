#include "plan/lookout.h"

#include <math.h>
#include <string.h>

#include "synth/sheet.h"

/* A chart with few rows is on the sheet whole. Its runs overlap so much that to follow them all is
 * quicker than to keep track of them. */
enum { WHOLE_ROWS = 2048, ROW_LIMIT = 8192 };

/* In the walker's units, for each row. */
static const double LAYING_WORK = 40;

typedef struct {
    uint32_t place; /* on the sheet */
    int16_t before;
} Change;

struct Lookout {
    Walker *walker;
    const Chart *chart;
    const Start *starts;
    size_t start_count;
    size_t words; /* of a set of starts */
    bool is_whole;
    DecisionTable *table; /* the sheet's */
    Sheet *sheet;
    uint32_t *rows;     /* the chart's row at each place */
    Bits *choosing;     /* by block, then action: where the kept draft takes it */
    uint64_t *passers;  /* by place: the starts whose runs pass it, or once did */
    uint64_t *strays;   /* the starts whose runs leave the sheet */
    uint64_t *affected; /* by the proposal */
    double wasted;      /* work that strays have cost */
    Landing *landings;
    Change *changes;
    size_t change_count;
};

static void add_rows(Lookout *lookout)
{
    const Chart *chart = lookout->chart;
    DecisionTable *table = lookout->table;
    for (size_t row = 0; lookout->is_whole && row < chart->table->row_count; row++)
        decision_table_add(table, chart->table, row, 1);
    for (size_t i = 0; !lookout->is_whole && i < lookout->start_count; i++) {
        Edge edge = {lookout->starts[i].state, 0};
        for (uint32_t steps = chart_patience(chart, edge.end);
             steps > 0 && chart_goes_on(chart, edge) && table->row_count < ROW_LIMIT; steps--) {
            decision_table_add(table, chart->table, chart->rows[edge_state(edge)], 1);
            walker_decide(lookout->walker, edge_state(edge), &edge);
        }
    }
}

static void track(Lookout *lookout, size_t start)
{
    const Chart *chart = lookout->chart;
    Walker *walker = lookout->walker;
    uint64_t bit = UINT64_C(1) << start % 64;
    Edge edge = {lookout->starts[start].state, 0};
    Fate fate = walker_follow(walker, edge.end);
    uint32_t steps = isinf(fate.cost) ? chart_patience(chart, edge.end) : fate.steps;
    for (; steps > 0 && chart_goes_on(chart, edge); steps--) {
        uint32_t row = chart->rows[edge_state(edge)];
        if (walker->choices[row] < 0)
            break;
        lookout->passers[walker->places[row] * lookout->words + start / 64] |= bit;
        edge = graph_edges(chart->graph, edge_state(edge))[walker->choices[row]];
        walker->work++;
    }
    bool is_tracked = steps == 0 && !isinf(fate.cost);
    lookout->strays[start / 64] = (lookout->strays[start / 64] & ~bit) | (is_tracked ? 0 : bit);
}

Lookout *lookout_new(Walker *walker, const Draft *draft, const Start *starts, size_t start_count)
{
    const Chart *chart = walker->chart;
    Lookout *lookout = g_new(Lookout, 1);
    *lookout = (Lookout){.walker = walker,
                         .chart = chart,
                         .starts = starts,
                         .start_count = start_count,
                         .words = start_count / 64 + 1,
                         .is_whole = chart->table->row_count <= WHOLE_ROWS,
                         .table = decision_table_new(chart->interface)};
    walker_use(walker, draft);
    add_rows(lookout);
    Sheet *sheet = lookout->sheet = sheet_new(lookout->table, SIZE_MAX);
    lookout->rows = g_new(uint32_t, sheet->row_count);
    for (uint32_t place = 0; place < sheet->row_count; place++) {
        const int32_t *buckets = decision_table_buckets(lookout->table, sheet->rows[place]);
        lookout->rows[place] = (uint32_t)decision_table_find(chart->table, buckets);
        walker->places[lookout->rows[place]] = (uint16_t)place;
    }
    lookout->choosing = g_new0(Bits, sheet->block_count * (chart->graph->action_count + 1));
    lookout->changes = g_new(Change, sheet->row_count);
    lookout->passers = g_new0(uint64_t, (sheet->row_count + 2) * lookout->words);
    lookout->strays = lookout->passers + sheet->row_count * lookout->words;
    lookout->affected = lookout->strays + lookout->words;
    memset(lookout->strays, UINT8_MAX, lookout->words * sizeof(uint64_t));
    lookout_propose(lookout, draft);
    lookout_settle(lookout, true);
    lookout->wasted = 0;
    walker->work += LAYING_WORK * (double)sheet->row_count;
    return lookout;
}

void lookout_free(Lookout *lookout)
{
    for (size_t place = 0; place < lookout->sheet->row_count; place++)
        lookout->walker->choices[lookout->rows[place]] = CHOICE_UNKNOWN;
    g_free(lookout->rows);
    g_free(lookout->choosing);
    g_free(lookout->passers);
    g_free(lookout->landings);
    g_free(lookout->changes);
    sheet_free(lookout->sheet);
    decision_table_free(lookout->table);
    g_free(lookout);
}

/* The action may be NO_ACTION. */
static Bits *choosers(const Lookout *lookout, size_t block, int32_t action)
{
    return &lookout->choosing[block * (lookout->chart->graph->action_count + 1) +
                              (size_t)(action + 1)];
}

static void change_rows(Lookout *lookout, size_t block, const Bits *rows, int32_t action)
{
    const Bits *before = choosers(lookout, block, action);
    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        for (uint64_t bits = rows->words[word] & ~before->words[word]; bits != 0;
             bits &= bits - 1) {
            size_t place = block * BLOCK_ROWS + word * 64 + (size_t)__builtin_ctzll(bits);
            int16_t *choice = &lookout->walker->choices[lookout->rows[place]];
            lookout->changes[lookout->change_count++] = (Change){(uint32_t)place, *choice};
            *choice = (int16_t)action;
        }
    }
}

static const uint64_t *find_affected(Lookout *lookout)
{
    size_t words = lookout->words;
    /* What comes after a failure is not on the sheet. */
    if (lookout->is_whole || lookout->chart->has_failures)
        return lookout->change_count > 0 || lookout->chart->has_failures
                   ? memset(lookout->affected, UINT8_MAX, words * sizeof(uint64_t))
                   : NULL;
    for (size_t word = 0; word < words; word++) {
        lookout->affected[word] = lookout->strays[word];
        lookout->wasted += 8 * __builtin_popcountll(lookout->strays[word]);
    }
    for (size_t i = 0; i < lookout->change_count; i++) {
        for (size_t word = 0; word < words; word++)
            lookout->affected[word] |= lookout->passers[lookout->changes[i].place * words + word];
    }
    return lookout->affected;
}

const uint64_t *lookout_propose(Lookout *lookout, const Draft *draft)
{
    const Sheet *sheet = lookout->sheet;
    Landing *landings = lookout->landings = g_renew(Landing, lookout->landings, draft->count);
    for (size_t block = 0; block < sheet->block_count; block++) {
        Bits unserved;
        int32_t count = sheet_run(sheet, block, draft, NULL, landings, &unserved);
        for (int32_t i = 0; i < count; i++)
            change_rows(lookout, block, &landings[i].rows, draft->lines[landings[i].line].action);
        change_rows(lookout, block, &unserved, NO_ACTION);
    }
    lookout->walker->work +=
        (double)(sheet->block_count * (size_t)draft->count) + (double)lookout->change_count / 2;
    walker_use(lookout->walker, draft);
    return find_affected(lookout);
}

void lookout_settle(Lookout *lookout, bool is_kept)
{
    for (size_t i = 0; i < lookout->change_count; i++) {
        Change change = lookout->changes[i];
        int16_t *choice = &lookout->walker->choices[lookout->rows[change.place]];
        size_t block = change.place / BLOCK_ROWS;
        size_t word = change.place % BLOCK_ROWS / 64;
        uint64_t bit = UINT64_C(1) << change.place % 64;
        if (!is_kept) {
            *choice = change.before;
            continue;
        }
        if (change.before != CHOICE_UNKNOWN)
            choosers(lookout, block, change.before)->words[word] &= ~bit;
        choosers(lookout, block, *choice)->words[word] |= bit;
    }
    lookout->change_count = 0;
    for (size_t start = 0; is_kept && !lookout->is_whole && start < lookout->start_count; start++) {
        if ((lookout->affected[start / 64] >> start % 64 & 1) != 0)
            track(lookout, start);
    }
}

bool lookout_is_stale(const Lookout *lookout)
{
    return lookout->wasted > LAYING_WORK * (double)lookout->sheet->row_count;
}

uint32_t lookout_row(const Lookout *lookout, uint64_t bits)
{
    return lookout->rows[bits % lookout->sheet->row_count];
}
