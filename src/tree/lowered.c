/* Linking: one walk from an entry point finds what a printer must write and what each routine
 * needs, so that generated code has no unused function, parameter or variable. */
#include "tree/lowered.h"

Unit *unit_new(Arena *arena)
{
    Unit *unit = g_new0(Unit, 1);
    *unit = (Unit){.arena = arena, .routines = g_ptr_array_new(), .tables = g_ptr_array_new()};
    return unit;
}

void unit_free(Unit *unit)
{
    if (unit == NULL)
        return;
    g_ptr_array_unref(unit->routines);
    g_ptr_array_unref(unit->tables);
    g_free(unit);
}

static void mark_term_reads(const Term *term)
{
    if (term->kind == TERM_LOCAL)
        term->local->is_read = true;
    for (int32_t i = 0; i < term->operand_count; i++)
        mark_term_reads(term->operands[i]);
}

static void mark_reads(const Steps *steps)
{
    for (const Step *step = steps->first; step != NULL; step = step->next) {
        if (step->term != NULL)
            mark_term_reads(step->term);
        mark_reads(&step->body);
        mark_reads(&step->otherwise);
    }
}

static bool has_effect(const Term *term)
{
    return term->kind == TERM_RUN || term->kind == TERM_CALL;
}

static bool is_empty(const Step *step)
{
    return step->kind == STEP_IF && step->body.first == NULL && step->otherwise.first == NULL;
}

/* True if it dropped a step, which may have been the last to read some other local. */
static bool drop_unread(Steps *steps)
{
    bool has_dropped = false;
    steps->last = NULL;
    for (Step **link = &steps->first; *link != NULL;) {
        Step *step = *link;
        has_dropped |= drop_unread(&step->body);
        has_dropped |= drop_unread(&step->otherwise);
        bool is_unread = step->kind == STEP_SET_LOCAL && !step->local->is_read;
        if (is_unread && has_effect(step->term)) {
            step->kind = STEP_DO;
        } else if (is_unread || is_empty(step)) {
            *link = step->next;
            has_dropped = true;
            continue;
        }
        steps->last = step;
        link = &step->next;
    }
    return has_dropped;
}

static void keep_read_locals(Routine *routine)
{
    do {
        for (Local *local = routine->locals; local != NULL; local = local->next)
            local->is_read = false;
        mark_reads(&routine->body);
    } while (drop_unread(&routine->body));

    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    routine->local_count = 0;
    for (Local **link = &routine->locals; *link != NULL;) {
        Local *local = *link;
        if (!local->is_read && local->place >= routine->parameter_count) {
            *link = local->next;
            continue;
        }
        const Local *earlier = g_hash_table_lookup(counts, local->name);
        local->number = earlier == NULL ? 0 : MAX(earlier->number, 1) + 1;
        g_hash_table_insert(counts, (gpointer)local->name, local);
        local->place = routine->local_count++;
        link = &local->next;
    }
}

static void link_table(Unit *unit, Table *table)
{
    if (table->is_linked)
        return;
    table->is_linked = true;
    table->place = (int32_t)unit->tables->len;
    table->name = arena_printf(unit->arena, "%s_%d", table->name, table->place + 1);
    for (size_t i = 0; i < table->count; i++) {
        table->low = MIN(table->low, table->values[i]);
        table->high = MAX(table->high, table->values[i]);
    }
    g_ptr_array_add(unit->tables, table);
}

unsigned table_bits(const Table *table)
{
    if (table->type == TYPE_FLOAT || table->low < INT16_MIN || table->high > INT16_MAX)
        return 32;
    return table->low < INT8_MIN || table->high > INT8_MAX ? 16 : 8;
}

static void link_term(Unit *unit, Routine *routine, const Term *term)
{
    unit->term_count++;
    switch (term->kind) {
    case TERM_INPUT:
        routine->uses |= USES_INPUTS;
        routine->inputs_read |= UINT64_C(1) << term->number;
        break;
    case TERM_SLOT:
        routine->uses |= USES_MEMORY;
        break;
    case TERM_RUN:
    case TERM_SPEC_TEST:
        routine->uses |= USES_HOST;
        break;
    case TERM_TABLE:
        link_table(unit, term->table);
        break;
    case TERM_CALL:
        unit_link(unit, term->routine);
        routine->uses |= term->routine->uses;
        routine->inputs_read |= term->routine->inputs_read;
        break;
    default:
        break;
    }
    for (int32_t i = 0; i < term->operand_count; i++)
        link_term(unit, routine, term->operands[i]);
}

static void link_steps(Unit *unit, Routine *routine, const Steps *steps)
{
    for (const Step *step = steps->first; step != NULL; step = step->next) {

        if (step->kind == STEP_SET_SLOT)
            routine->uses |= USES_MEMORY | CHANGES_MEMORY;
        else if (step->kind == STEP_HALT)
            routine->uses |= USES_HOST;
        else if (step->kind == STEP_IF || step->kind == STEP_ONCE || step->kind == STEP_LOOP)
            routine->uses |= USES_BRANCHES;
        if (step->term != NULL)
            link_term(unit, routine, step->term);
        link_steps(unit, routine, &step->body);
        link_steps(unit, routine, &step->otherwise);
    }
}

void unit_link(Unit *unit, Routine *entry)
{
    if (entry->is_linked)
        return;
    entry->is_linked = true;
    keep_read_locals(entry);
    link_steps(unit, entry, &entry->body);
    entry->place = (int32_t)unit->routines->len;
    entry->name = arena_printf(unit->arena, "%s_%d", entry->name, entry->place + 1);
    g_ptr_array_add(unit->routines, entry);
}
