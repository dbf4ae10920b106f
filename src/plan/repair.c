/* A draft's energy, in lines, is its bulk, a price on its excess cost, and a fine for each start
 * that it loses. The price follows the target, and a start's fine grows for as long as it stays
 * lost. The rows that the walks need most are on a sheet, which decides hundreds at once. */
#include "plan/repair.h"

#include <math.h>

#include "btq_math.h"
#include "synth/mutate.h"
#include "synth/sheet.h"

#include <stdlib.h>
static double P(const char *n, double d)
{
    const char *v = getenv(n);
    return v ? atof(v) : d;
}

enum { WHOLE_SHEET_ROWS = 4096, SHEET_ROWS = 8192, PERIOD_MOVES = 100 };

struct Chain {
    const Chart *chart;
    const Repertoire *repertoire;
    Walker *walker;
    BtqRandom random;
    Draft current, next, best;
    double price;

    /* Of the stretch: */
    const Stretch *stretch;
    DecisionTable *table; /* the sheet's */
    Sheet *sheet;
    uint32_t *rows; /* the chart's row for each of the sheet's */
    Bits *choosing; /* by block, then action: the rows in which the current draft takes it */
    Landing *landings;
    GArray *changes; /* of Change: how the walker's choices differ from the current draft's */
    bool is_on_sheet;
    double *excesses, *next_excesses; /* by start; infinite if it is lost */
    double *fines;
    GArray *lost;    /* the numbers of the starts that are */
    Merit merit;     /* of the current draft */
    double burden;   /* its energy but for its bulk */
    double first_temperature, last_temperature, least_fine, fine_rise, leeway;
};

typedef struct {
    uint32_t row;
    int16_t before;
} Change;

bool target_is_met(Target target, Merit merit)
{
    return merit.lost_count == 0 && (target.size_limit == 0 || merit.size <= target.size_limit);
}

bool target_prefers(Target target, Merit first, Merit second)
{
    if (first.lost_count != second.lost_count)
        return first.lost_count < second.lost_count;
    if (target.size_limit != 0 && MAX(first.size, second.size) > target.size_limit &&
        first.size != second.size)
        return first.size < second.size;
    double excess = fmax(first.excess, target.allowance);
    double rival = fmax(second.excess, target.allowance);
    if (excess != rival)
        return excess < rival;
    return first.bulk != second.bulk ? first.bulk < second.bulk : first.excess < second.excess;
}

Chain *chain_new(const Chart *chart, const Repertoire *repertoire, const Draft *start,
                 uint64_t seed)
{
    Chain *chain = g_new0(Chain, 1);
    chain->chart = chart;
    chain->repertoire = repertoire;
    chain->walker = walker_new(chart);
    chain->random = btq_random_start(seed, BTQ_STREAM_SEARCH, 2);
    chain->price = 200 / fmax(chart->mean_cost, 1e-9);
    chain->changes = g_array_new(false, false, sizeof(Change));
    chain->lost = g_array_new(false, false, sizeof(size_t));
    chain->first_temperature = P("T0", 0.6);
    chain->last_temperature = P("T1", 0.1);
    chain->least_fine = P("FINE", 0.2);
    chain->fine_rise = P("RISE", 0.05);
    chain->leeway = P("LEEWAY", 0.3);
    chain_restart(chain, start);
    return chain;
}

void chain_free(Chain *chain)
{
    walker_free(chain->walker);
    draft_clear(&chain->current);
    draft_clear(&chain->next);
    draft_clear(&chain->best);
    g_array_unref(chain->changes);
    g_array_unref(chain->lost);
    g_free(chain);
}

void chain_restart(Chain *chain, const Draft *draft)
{
    draft_copy(&chain->current, draft);
}

Walker *chain_walker(const Chain *chain)
{
    return chain->walker;
}

static size_t draw(Chain *chain, size_t count)
{
    return btq_random_below(&chain->random, count);
}

static void add_row(Chain *chain, uint32_t row)
{
    decision_table_add(chain->table, chain->chart->table, row, 1);
}

/* All the rows if they are few, and otherwise those that the current draft meets. */
static void lay_sheet(Chain *chain)
{
    const Chart *chart = chain->chart;
    chain->table = decision_table_new(chart->interface);
    chain->is_on_sheet = chart->table->row_count <= WHOLE_SHEET_ROWS;
    for (uint32_t row = 0; chain->is_on_sheet && row < chart->table->row_count; row++)
        add_row(chain, row);
    walker_use(chain->walker, &chain->current);
    for (size_t i = 0; !chain->is_on_sheet && i < chain->stretch->start_count; i++) {
        Edge edge = {chain->stretch->starts[i].state, 0};
        for (uint32_t steps = walker_follow(chain->walker, edge.end).steps;
             steps > 0 && edge_arrives(edge) && chain->table->row_count < SHEET_ROWS; steps--) {
            add_row(chain, chart->rows[edge_state(edge)]);
            walker_decide(chain->walker, edge_state(edge), &edge);
        }
    }
    chain->sheet = sheet_new(chain->table, SIZE_MAX);
    chain->rows = g_new(uint32_t, chain->sheet->row_count);
    for (size_t i = 0; i < chain->sheet->row_count; i++)
        chain->rows[i] = (uint32_t)decision_table_find(
            chart->table, decision_table_buckets(chain->table, chain->sheet->rows[i]));
    chain->choosing =
        g_new0(Bits, chain->sheet->block_count * ((size_t)chart->interface->action_count + 1));
}

static void lift_sheet(Chain *chain)
{
    for (size_t i = 0; i < chain->sheet->row_count; i++)
        chain->walker->choices[chain->rows[i]] = CHOICE_UNKNOWN;
    g_free(chain->rows);
    g_free(chain->choosing);
    sheet_free(chain->sheet);
    decision_table_free(chain->table);
}

static Bits *choosers(const Chain *chain, size_t block, int32_t action)
{
    return &chain->choosing[block * ((size_t)chain->chart->interface->action_count + 1) +
                            (size_t)(action + 1)];
}

static void change_rows(Chain *chain, size_t block, const Bits *rows, int32_t action)
{
    const Bits *before = choosers(chain, block, action);
    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        for (uint64_t bits = rows->words[word] & ~before->words[word]; bits != 0; bits &= bits - 1) {
            size_t row = block * BLOCK_ROWS + word * 64 + (size_t)__builtin_ctzll(bits);
            int16_t *choice = &chain->walker->choices[chain->rows[row]];
            Change change = {(uint32_t)row, *choice};
            g_array_append_val(chain->changes, change);
            *choice = (int16_t)action;
        }
    }
}

/* Gives the walker the draft and its choices, until they are kept or undone. */
static void propose(Chain *chain, const Draft *draft)
{
    chain->landings = g_renew(Landing, chain->landings, draft->count);
    for (size_t block = 0; block < chain->sheet->block_count; block++) {
        Bits unserved;
        int32_t count = sheet_run(chain->sheet, block, draft, NULL, chain->landings, &unserved);
        for (const Landing *landing = chain->landings; landing < chain->landings + count; landing++)
            change_rows(chain, block, &landing->rows, draft->lines[landing->line].action);
        change_rows(chain, block, &unserved, NO_ACTION);
    }
    chain->walker->work +=
        (double)(chain->sheet->block_count * (size_t)draft->count) + chain->changes->len * 0.5;
    walker_use(chain->walker, draft);
}

static void settle_changes(Chain *chain, bool are_kept)
{
    for (guint i = 0; i < chain->changes->len; i++) {
        Change change = g_array_index(chain->changes, Change, i);
        int16_t *choice = &chain->walker->choices[chain->rows[change.row]];
        size_t block = change.row / BLOCK_ROWS;
        size_t word = change.row % BLOCK_ROWS / 64;
        uint64_t bit = UINT64_C(1) << change.row % 64;
        if (!are_kept) {
            *choice = change.before;
            continue;
        }
        if (change.before != CHOICE_UNKNOWN)
            choosers(chain, block, change.before)->words[word] &= ~bit;
        choosers(chain, block, *choice)->words[word] |= bit;
    }
    g_array_set_size(chain->changes, 0);
}

/* A lost start is also charged a mean plan, or to lose a dear one would be a saving. */
static double burden_of(const Chain *chain, size_t start, double excess)
{
    double price = chain->price * chain->stretch->starts[start].weight;
    return isinf(excess) ? chain->fines[start] + price * chain->chart->mean_cost : price * excess;
}

/* Whether the proposal adds at most `room` to the burden. It gives up once the starts that are
 * left could make up for the others only by a large share of all that they now bear. */
static bool proposal_fits(Chain *chain, double room)
{
    const Stretch *stretch = chain->stretch;
    double rise = 0;
    double refundable = chain->burden;
    for (size_t i = 0; i < stretch->start_count; i++) {
        uint32_t state = stretch->starts[i].state;
        double excess =
            walker_follow(chain->walker, state).cost - chain->chart->remaining[state].cost;
        double before = burden_of(chain, i, chain->excesses[i]);
        chain->next_excesses[i] = excess;
        rise += burden_of(chain, i, excess) - before;
        refundable -= before;
        if (rise - room > chain->leeway * refundable && isfinite(room))
            return false;
    }
    return rise <= room;
}

static void total_up(Chain *chain)
{
    const Stretch *stretch = chain->stretch;
    g_array_set_size(chain->lost, 0);
    chain->burden = 0;
    chain->merit.excess = 0;
    for (size_t i = 0; i < stretch->start_count; i++) {
        chain->burden += burden_of(chain, i, chain->excesses[i]);
        if (isinf(chain->excesses[i]))
            g_array_append_val(chain->lost, i);
        else
            chain->merit.excess += stretch->starts[i].weight * chain->excesses[i];
    }
    chain->merit.lost_count = chain->lost->len;
    chain->walker->work += (double)stretch->start_count / 8;
}

static void measure(const Chain *chain, const Draft *draft, Merit *merit)
{
    merit->size = draft_size(draft);
    merit->bulk = (double)merit->size + draft_clutter(draft, chain->chart->interface);
}

static void adopt_excesses(Chain *chain)
{
    double *before = chain->excesses;
    chain->excesses = chain->next_excesses;
    chain->next_excesses = before;
    total_up(chain);
}

/* A start that is lost, or the dearest of a few. */
static size_t draw_start(Chain *chain)
{
    if (chain->lost->len > 0 && draw(chain, 2) == 0)
        return g_array_index(chain->lost, size_t, draw(chain, chain->lost->len));
    size_t start = draw(chain, chain->stretch->start_count);
    for (size_t rivals = draw(chain, 4); rivals > 0; rivals--) {
        size_t rival = draw(chain, chain->stretch->start_count);
        if (burden_of(chain, rival, chain->excesses[rival]) >
            burden_of(chain, start, chain->excesses[start]))
            start = rival;
    }
    return start;
}

/* One of the states on the current draft's way from a start, mostly where it makes a mistake. */
static uint32_t draw_state(Chain *chain)
{
    const Chart *chart = chain->chart;
    uint32_t state = chain->stretch->starts[draw_start(chain)].state;
    uint32_t picked = state;
    double total = 0;
    walker_use(chain->walker, &chain->current);
    for (uint32_t steps = 2 * chart->remaining[state].steps + 4; steps > 0; steps--) {
        Edge edge;
        int32_t line = walker_decide(chain->walker, state, &edge);
        bool is_wrong =
            line == NO_LINE || chart_regret(chart, state, chain->current.lines[line].action) > 0;
        double weight = is_wrong ? 1 : 0.05;
        total += weight;
        picked = btq_random_fraction(&chain->random) * total < weight ? state : picked;
        chain->walker->work += 4;
        if (!edge_arrives(edge) || chart->remaining[edge_state(edge)].steps == 0)
            break;
        state = edge_state(edge);
    }
    return picked;
}

static Focus draw_focus(Chain *chain)
{
    const Chart *chart = chain->chart;
    uint32_t state = draw_state(chain);
    size_t action_count = (size_t)chart->interface->action_count;
    double tolerated = draw(chain, 4) == 0 ? G_MAXDOUBLE : 0;
    size_t action = draw(chain, action_count);
    for (size_t tries = 1;
         tries < action_count && chart_regret(chart, state, (int32_t)action) > tolerated; tries++)
        action = (action + 1) % action_count;
    uint32_t contrast = chain->rows[draw(chain, chain->sheet->row_count)];
    return (Focus){decision_table_buckets(chart->table, chart->rows[state]),
                   decision_table_costs(chart->table, chart->rows[state]), (int32_t)action,
                   decision_table_buckets(chart->table, contrast), &chain->current};
}

/* An exponential draw, by our own logarithm, which is the same on every machine. */
static double draw_slack(Chain *chain)
{
    return -btq_log((float)(1 - btq_random_fraction(&chain->random)));
}

static bool try_move(Chain *chain, const Focus *focus, double temperature)
{
    chain->walker->work += 10 + chain->current.count;
    if (!draft_mutate(&chain->next, &chain->current, chain->repertoire, focus, &chain->random) ||
        !sheet_can_run(&chain->next))
        return false;
    Merit merit = chain->merit;
    measure(chain, &chain->next, &merit);
    double room = temperature * draw_slack(chain) - (merit.bulk - chain->merit.bulk);
    if (room < -chain->burden)
        return false;
    propose(chain, &chain->next);
    bool is_same = chain->changes->len == 0 && chain->is_on_sheet && !chain->chart->has_failures;
    bool is_taken = is_same ? room >= 0 : proposal_fits(chain, room);
    settle_changes(chain, is_taken);
    if (!is_taken)
        return false;
    Draft previous = chain->current;
    chain->current = chain->next;
    chain->next = previous;
    chain->merit = merit;
    if (!is_same)
        adopt_excesses(chain);
    return true;
}

static void adjust_prices(Chain *chain)
{
    Target target = chain->stretch->target;
    bool is_too_large = target.size_limit != 0 && chain->merit.size > target.size_limit;
    bool is_raised = !is_too_large && chain->merit.excess > target.allowance;
    double unit = 1 / fmax(chain->chart->mean_cost, 1e-9);
    chain->price = CLAMP(chain->price * (is_raised ? 1.02 : 0.98), unit, 1e7 * unit);
    for (size_t i = 0; i < chain->stretch->start_count; i++) {
        double *fine = &chain->fines[i];
        *fine += isinf(chain->excesses[i]) ? chain->fine_rise : (chain->least_fine - *fine) / 200;
    }
    total_up(chain);
}

static void begin_stretch(Chain *chain, const Stretch *stretch)
{
    chain->stretch = stretch;
    chain->excesses = g_new0(double, stretch->start_count);
    chain->next_excesses = g_new(double, stretch->start_count);
    chain->fines = g_new(double, stretch->start_count);
    for (size_t i = 0; i < stretch->start_count; i++)
        chain->fines[i] = stretch->starts[i].weight > 0 ? chain->least_fine : 2;
    lay_sheet(chain);
    propose(chain, &chain->current);
    proposal_fits(chain, INFINITY);
    settle_changes(chain, true);
    measure(chain, &chain->current, &chain->merit);
    adopt_excesses(chain);
    draft_copy(&chain->best, &chain->current);
}

static void end_stretch(Chain *chain)
{
    lift_sheet(chain);
    g_free(chain->excesses);
    g_free(chain->next_excesses);
    g_free(chain->fines);
    g_clear_pointer(&chain->landings, g_free);
}

const Draft *chain_run(Chain *chain, const Stretch *stretch)
{
    begin_stretch(chain, stretch);
    Merit best = chain->merit;
    Walker *walker = chain->walker;
    walker->work = 0;
    Focus focus = {0};
    for (uint64_t move = 0;
         walker->work < stretch->work && !progress_is_interrupted(stretch->progress); move++) {
        double share = stretch->first_share +
                       (stretch->last_share - stretch->first_share) * walker->work / stretch->work;
        double temperature =
            chain->first_temperature + (chain->last_temperature - chain->first_temperature) * share;
        if (move % 2 == 0)
            focus = draw_focus(chain);
        if (try_move(chain, &focus, temperature) &&
            target_prefers(stretch->target, chain->merit, best)) {
            best = chain->merit;
            draft_copy(&chain->best, &chain->current);
        }
        if (move % PERIOD_MOVES == 0)
            adjust_prices(chain);
    }
    end_stretch(chain);
    return &chain->best;
}
