/* Play is dear and most random changes do nothing, so each child is first run on a sheet of the
 * states met so far. That strips its dead branches and gives a fingerprint of how it acts. */
#include "synth/breed.h"

#include <math.h>

#include "synth/mutate.h"
#include "synth/sheet.h"

enum {
    PROBE_ROWS = 1024,
    POLISH_ROWS = 4096,
    ATTEMPTS_PER_CHILD = 12,
    POLISH_MOVES_PER_LINE = 600
};

/* A change and its fingerprint cost about this many steps of play, for each line and block. */
static const double CHANGE_STEPS = 6;

/* What is known of the states in which one part decides. */
typedef struct {
    DecisionTable *known; /* every row met so far */
    Sheet *sheet;         /* of `known` */
    size_t sheet_source_rows;
    DecisionTable *recent; /* from the latest survey; may be empty */
    double *reach;         /* by row of `recent`: the running sum of its claim to be the focus */
} Ground;

struct Breeder {
    Contest *contest;
    const Problem *problem;
    Ground *grounds; /* by part */
    Draft scratch[2];
    GHashTable *tried; /* the conduct of children since the breeder last forgot */
};

static size_t draw(Breeder *breeder, size_t count)
{
    return btq_random_below(&breeder->contest->random, count);
}

static void learn_rows(Ground *ground, const DecisionTable *met)
{
    double total = 0;
    for (size_t row = 0; row < met->row_count; row++)
        total += met->weights[row];
    for (size_t row = 0; row < met->row_count; row++)
        decision_table_add(ground->known, met, row, (met->weights[row] + 1e-9) / (total + 1e-9));
    size_t growth = ground->known->row_count - ground->sheet_source_rows;
    if (ground->sheet != NULL && growth <= ground->sheet_source_rows / PROBE_ROWS * PROBE_ROWS / 4)
        return;
    sheet_free(ground->sheet);
    ground->sheet = sheet_new(ground->known, PROBE_ROWS);
    ground->sheet_source_rows = ground->known->row_count;
}

Breeder *breeder_new(Contest *contest)
{
    const Problem *problem = contest->problem;
    Breeder *breeder = g_new0(Breeder, 1);
    breeder->contest = contest;
    breeder->tried = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    breeder->problem = problem;
    breeder->grounds = g_new0(Ground, problem->part_count);
    for (size_t part = 0; part < problem->part_count; part++) {
        Ground *ground = &breeder->grounds[part];
        ground->known = decision_table_new(problem->parts[part].table->interface);
        ground->recent = decision_table_new(ground->known->interface);
        learn_rows(ground, problem->parts[part].table);
    }
    return breeder;
}

void breeder_free(Breeder *breeder)
{
    for (size_t part = 0; part < breeder->problem->part_count; part++) {
        Ground *ground = &breeder->grounds[part];
        sheet_free(ground->sheet);
        decision_table_free(ground->known);
        decision_table_free(ground->recent);
        g_free(ground->reach);
    }
    g_free(breeder->grounds);
    g_hash_table_unref(breeder->tried);
    draft_clear(&breeder->scratch[0]);
    draft_clear(&breeder->scratch[1]);
    g_free(breeder);
}

void breeder_watch(Breeder *breeder, const Candidate *candidate, double steps)
{
    g_autoptr(GPtrArray) met = contest_survey(breeder->contest, candidate->drafts, steps);
    for (size_t part = 0; part < breeder->problem->part_count; part++) {
        Ground *ground = &breeder->grounds[part];
        decision_table_free(ground->recent);
        ground->recent = g_steal_pointer(&met->pdata[part]);
        learn_rows(ground, ground->recent);
        /* By the square root, since a game often turns on a rare state. */
        ground->reach = g_renew(double, ground->reach, ground->recent->row_count + 1);
        double sum = 0;
        for (size_t row = 0; row < ground->recent->row_count; row++)
            ground->reach[row] = sum += sqrt(ground->recent->weights[row]);
    }
}

/* Gives the table that the row is of. */
static const DecisionTable *draw_row(Breeder *breeder, const Ground *ground, size_t *row)
{
    size_t count = ground->recent->row_count;
    if (count == 0 || draw(breeder, 5) == 0) {
        *row = ground->sheet->rows[draw(breeder, ground->sheet->row_count)];
        return ground->known;
    }
    double target = btq_random_fraction(&breeder->contest->random) * ground->reach[count - 1];
    *row = 0;
    for (size_t high = count - 1; *row < high;) {
        size_t middle = (*row + high) / 2;
        if (ground->reach[middle] < target)
            *row = middle + 1;
        else
            high = middle;
    }
    return ground->recent;
}

static Focus draw_focus(Breeder *breeder, size_t part, const Draft *donor)
{
    size_t row = 0;
    const DecisionTable *table = draw_row(breeder, &breeder->grounds[part], &row);
    Focus focus = {decision_table_buckets(table, row), decision_table_costs(table, row), 0, NULL,
                   donor};
    /* The table's advice is taken only now and then, for it may be poor. */
    float dearest = draw(breeder, 3) == 0 ? 0 : G_MAXFLOAT;
    int32_t action_count = table->interface->action_count;
    focus.action = (int32_t)draw(breeder, (size_t)action_count);
    for (int32_t tries = 1; tries < action_count && focus.costs[focus.action] > dearest; tries++)
        focus.action = (focus.action + 1) % action_count;
    table = draw_row(breeder, &breeder->grounds[part], &row);
    focus.contrast = decision_table_buckets(table, row);
    return focus;
}

/* Changes `scratch[0]`, which may also be left as it is. */
static void change(Breeder *breeder, size_t part, const Draft *donor)
{
    Draft *scratch = breeder->scratch;
    Focus focus = draw_focus(breeder, part, donor);
    if (draft_mutate(&scratch[1], &scratch[0], breeder->problem->parts[part].repertoire, &focus,
                     &breeder->contest->random) &&
        sheet_can_run(&scratch[1])) {
        Draft changed = scratch[1];
        scratch[1] = scratch[0];
        scratch[0] = changed;
    }
}

/* Trims `scratch[0]` and gives its fingerprint. */
static uint64_t trim(Breeder *breeder, size_t part, const Sheet *sheet)
{
    Draft *draft = &breeder->scratch[0];
    if (!sheet_can_run(draft) || sheet->row_count == 0)
        return draft_hash(draft);
    breeder->contest->steps += CHANGE_STEPS * (draft->count + 4) * (double)sheet->block_count;
    return btq_mix(part + sheet_trim(sheet, draft, breeder->problem->parts[part].repertoire));
}

static uint64_t fingerprint(Breeder *breeder, size_t part, const Draft *draft)
{
    draft_copy(&breeder->scratch[0], draft);
    return trim(breeder, part, breeder->grounds[part].sheet);
}

/* How one candidate of a field acts: the sum of its parts' fingerprints. */
typedef struct {
    uint64_t conduct;
    double bulk;
} Mark;

/* Whether no one acts alike, or only larger ones; if so the mark is added. */
static bool claim(GArray *marks, Mark mark)
{
    for (guint i = 0; i < marks->len; i++) {
        const Mark *other = &g_array_index(marks, Mark, i);
        if (other->conduct == mark.conduct && other->bulk <= mark.bulk + 1e-9)
            return false;
    }
    g_array_append_val(marks, mark);
    return true;
}

void breeder_forget(Breeder *breeder)
{
    g_hash_table_remove_all(breeder->tried);
}

/* One that was raced before may have been unlucky, but is less likely to gain than a new one. */
static bool is_worth_racing(Breeder *breeder, Mark mark)
{
    uint64_t *key = g_new(uint64_t, 1);
    *key = mark.conduct + (uint64_t)mark.bulk;
    return g_hash_table_add(breeder->tried, key) || draw(breeder, 8) == 0;
}

/* A teammate's draft, or another candidate's for the same part. */
static const Draft *draw_donor(Breeder *breeder, const Candidate *other, size_t part)
{
    const Part *parts = breeder->problem->parts;
    size_t source = draw(breeder, breeder->problem->part_count);
    return &other->drafts[parts[source].table->interface == parts[part].table->interface ? source
                                                                                         : part];
}

/* Leaves a variation on one part of the parent in `scratch[0]`. */
static void vary(Breeder *breeder, const Candidate *parent, const Candidate *other, size_t part)
{
    const Draft *donor = draw_donor(breeder, other, part);
    bool is_crossed = parent->part_count > 1 && draw(breeder, 12) == 0;
    draft_copy(&breeder->scratch[0], is_crossed ? donor : &parent->drafts[part]);
    draft_tidy(&breeder->scratch[0], breeder->problem->parts[part].repertoire);
    if (is_crossed || breeder->grounds[part].sheet->row_count == 0)
        return;
    do
        change(breeder, part, donor);
    while (draw(breeder, 5) < 2);
}

void breeder_add_children(Breeder *breeder, GPtrArray *field, size_t count, Bounds bounds)
{
    size_t parent_count = field->len;
    size_t part_count = breeder->problem->part_count;
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Mark));
    g_autofree uint64_t *prints = g_new(uint64_t, parent_count * part_count);
    for (size_t i = 0; i < parent_count; i++) {
        const Candidate *parent = field->pdata[i];
        Mark mark = {0, parent->bulk};
        for (size_t part = 0; part < part_count; part++)
            mark.conduct += prints[i * part_count + part] =
                fingerprint(breeder, part, &parent->drafts[part]);
        g_array_append_val(marks, mark);
    }
    for (size_t attempt = 0;
         attempt < count * ATTEMPTS_PER_CHILD && field->len < parent_count + count; attempt++) {
        size_t chosen = draw(breeder, 1 + draw(breeder, parent_count + 2));
        chosen = MIN(chosen, parent_count - 1);
        const Candidate *parent = field->pdata[chosen];
        size_t part = draw(breeder, part_count);
        vary(breeder, parent, field->pdata[draw(breeder, parent_count)], part);
        uint64_t conduct = g_array_index(marks, Mark, chosen).conduct -
                           prints[chosen * part_count + part] +
                           trim(breeder, part, breeder->grounds[part].sheet);
        g_autoptr(Candidate) child =
            candidate_with(breeder->contest, parent, part, &breeder->scratch[0]);
        Mark mark = {conduct, child->bulk};
        if (bounds_admit(bounds, child) && is_worth_racing(breeder, mark) && claim(marks, mark))
            g_ptr_array_add(field, g_steal_pointer(&child));
    }
}

static void add_pruning(Breeder *breeder, const Candidate *parent, size_t part, int32_t line,
                        bool keeps_branch, GPtrArray *prunings)
{
    Draft *draft = &breeder->scratch[0];
    draft_copy(draft, &parent->drafts[part]);
    int32_t end = draft->lines[line].end;
    draft_indent(draft, line + 1, end, -1);
    draft_remove(draft, line, keeps_branch ? line + 1 : end);
    draft_tidy(draft, breeder->problem->parts[part].repertoire);
    trim(breeder, part, breeder->grounds[part].sheet);
    g_autoptr(Candidate) child = candidate_with(breeder->contest, parent, part, draft);
    if (child->size < parent->size && child->largest_tree <= parent->largest_tree)
        candidates_add(prunings, child);
}

GPtrArray *breeder_prunings(Breeder *breeder, const Candidate *parent, size_t limit)
{
    GPtrArray *prunings = candidates_new();
    for (size_t part = 0; part < parent->part_count; part++) {
        const Draft *draft = &parent->drafts[part];
        for (int32_t line = 0; line < draft->count; line++) {
            if (draw(breeder, 3 * parent->size / 2 + 1) >= limit)
                continue;
            add_pruning(breeder, parent, part, line, false, prunings);
            if (!line_is_action(&draft->lines[line]))
                add_pruning(breeder, parent, part, line, true, prunings);
        }
    }
    return prunings;
}

/* A walk through the drafts that act alike on the sheet, which never gets harder to read. */
static void polish_draft(Breeder *breeder, size_t part, const Sheet *sheet, Draft *draft)
{
    const Interface *interface = sheet->table->interface;
    Draft *trial = &breeder->scratch[0];
    draft_copy(trial, draft);
    uint64_t conduct = trim(breeder, part, sheet);
    draft_copy(draft, trial);
    g_auto(Draft) current = {0};
    draft_copy(&current, draft);
    double bulk = draft_bulk(draft, interface);
    int32_t moves = (int32_t)(POLISH_MOVES_PER_LINE * draft->count /
                              (1 + (double)draft->count * draft->count / 400));
    for (int32_t move = 0; move < moves; move++) {
        draft_copy(trial, &current);
        for (int32_t step = 0; step <= move % 2; step++)
            change(breeder, part, &current);
        if (draft_bulk(trial, interface) > bulk + 1e-9 || trim(breeder, part, sheet) != conduct)
            continue;
        draft_copy(&current, trial);
        if (draft_bulk(trial, interface) < bulk - 1e-9) {
            bulk = draft_bulk(trial, interface);
            draft_copy(draft, trial);
        }
    }
}

Candidate *breeder_polish(Breeder *breeder, Candidate *parent, double steps)
{
    breeder_watch(breeder, parent, steps);
    Candidate *result = candidate_share(parent);
    for (size_t part = 0; part < parent->part_count; part++) {
        g_autoptr(Sheet) sheet = sheet_new(breeder->grounds[part].recent, POLISH_ROWS);
        if (sheet->row_count == 0)
            continue;
        g_auto(Draft) draft = {0};
        draft_copy(&draft, &parent->drafts[part]);
        polish_draft(breeder, part, sheet, &draft);
        g_autoptr(Candidate) before = result;
        result = candidate_with(breeder->contest, before, part, &draft);
    }
    return result;
}
