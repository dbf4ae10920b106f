/* Running one action, with its cost and the rows of the reward table that it earns. */
#include "sim/generator.h"

enum { ANY_ACTION = -1 };

/* A row as it stands before the action. `matches` is null where it always does. */
typedef struct {
    const RewardRow *row;
    const char *matches;
    Code amount;
} JudgedRow;

static Code self_handle(Routine *routine)
{
    Type *type = ARENA_NEW(routine->generator->arena, Type);
    *type = (Type){.kind = TYPE_AGENT, .agent = routine->agent};
    return code_of(type, generate_self(routine->agent));
}

static JudgedRow judge_row(Routine *routine, const RewardRow *row)
{
    JudgedRow judged = {.row = row};
    generator_note_reward(routine->generator, row->amount);
    if (row->condition != NULL)
        judged.matches = code_settle(routine, generate_expression(routine, row->condition)).text;
    if (row->condition == NULL || row->amount->kind == EXPRESSION_CONSTANT) {
        judged.amount = code_settle(routine, generate_expression(routine, row->amount));
        return judged;
    }
    judged.amount = code_of(row->amount->type, routine_temporary(routine));
    writer_line(&routine->body, "float %s = 0;", judged.amount.text);
    writer_open(&routine->body, "if (%s) {", judged.matches);
    generate_store(routine, judged.amount.text, generate_expression(routine, row->amount));
    writer_close(&routine->body, "}");
    return judged;
}

static bool row_is_for(const RewardRow *row, int32_t action)
{
    if (action == ANY_ACTION)
        return row->actions == NULL;
    return row->actions != NULL && row->actions[action];
}

static GArray *judge_rows(Routine *routine, int32_t action)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(JudgedRow));
    for (size_t index = 0; index < routine->agent->reward_row_count; index++) {
        if (row_is_for(&routine->agent->reward_rows[index], action)) {
            JudgedRow judged = judge_row(routine, &routine->agent->reward_rows[index]);
            g_array_append_val(rows, judged);
        }
    }
    return rows;
}

static void pay_rows(Routine *routine, const GArray *rows)
{
    for (guint index = 0; index < rows->len; index++) {
        const JudgedRow *judged = &g_array_index(rows, JudgedRow, index);
        const RewardRow *row = judged->row;
        g_autoptr(GString) test = g_string_new(judged->matches);
        if (row->has_status)
            g_string_append_printf(test, "%sstatus == %s", test->len > 0 ? " && " : "",
                                   generate_status(row->status));
        if (test->len > 0)
            writer_open(&routine->body, "if (%s) {", test->str);
        generate_reward(routine, self_handle(routine), judged->amount, row->span);
        if (test->len > 0)
            writer_close(&routine->body, "}");
    }
}

static void write_case(Routine *routine, int32_t number)
{
    const ModelAction *action = &routine->agent->actions[number];
    writer_open(&routine->body, "case %d: {", number);
    g_autoptr(GArray) rows = judge_rows(routine, number);
    if (action->cost != NULL) {
        Code cost = generate_expression(routine, action->cost);
        cost.text = arena_printf(routine->generator->arena, "-%s", code_operand(routine, cost));
        generate_reward(routine, self_handle(routine), cost, action->cost->span);
    }
    writer_line(&routine->body, "status = %s(%s);",
                generate_action(routine->generator, routine->agent, action),
                routine_context(routine, routine->agent, "self"));
    pay_rows(routine, rows);
    writer_line(&routine->body, "break;");
    writer_close(&routine->body, "}");
}

const char *generate_act(Generator *generator, const Agent *agent)
{
    if (agent->action_count == 0)
        return NULL;
    Routine routine = routine_begin(generator, agent, "return BTQ_SUCCESS;");
    routine.view = VIEW_IF_FRESH;
    writer_line(&routine.body, "BtqStatus status = BTQ_FAILURE;");
    g_autoptr(GArray) rows = judge_rows(&routine, ANY_ACTION);
    writer_line(&routine.body, "switch (action) {");
    for (int32_t action = 0; action < agent->action_count; action++)
        write_case(&routine, action);
    writer_line(&routine.body, "}");
    pay_rows(&routine, rows);
    writer_line(&routine.body, "return status;");
    return hook_finish(&routine, HOOK_ACT);
}

/* Pretraining plays no game, so it can use only the rows that observations alone decide. */
static bool row_is_offline(const RewardRow *row)
{
    Effects effects = row->amount->effects | (row->condition != NULL ? row->condition->effects : 0);
    return !row->has_status && (effects & ~(Effects)EFFECT_READS_OBSERVATION) == 0;
}

static void add_offline_row(Routine *routine, const RewardRow *row)
{
    g_autoptr(GString) test = g_string_new(NULL);
    for (int32_t action = 0; row->actions && action < routine->agent->action_count; action++) {
        if (row->actions[action])
            g_string_append_printf(test, "%saction == %d", test->len > 0 ? " || " : "", action);
    }
    writer_open(&routine->body, "if (%s) {", test->len > 0 ? test->str : "true");
    JudgedRow judged = judge_row(routine, row);
    if (judged.matches != NULL)
        writer_line(&routine->body, "total += %s ? %s : 0;", judged.matches, judged.amount.text);
    else
        writer_line(&routine->body, "total += %s;", judged.amount.text);
    writer_close(&routine->body, "}");
}

const char *generate_table_reward(Generator *generator, const Agent *agent)
{
    bool has_rows = false;
    for (size_t index = 0; index < agent->reward_row_count; index++)
        has_rows |= row_is_offline(&agent->reward_rows[index]);
    if (!has_rows)
        return NULL;
    Routine routine = routine_begin(generator, agent, "");
    routine.view = VIEW_ALWAYS;
    writer_line(&routine.body, "float total = 0;");
    for (size_t index = 0; index < agent->reward_row_count; index++) {
        if (row_is_offline(&agent->reward_rows[index]))
            add_offline_row(&routine, &agent->reward_rows[index]);
    }
    writer_line(&routine.body, "return total;");
    return hook_finish(&routine, HOOK_TABLE_REWARD);
}

static bool changes_game(Effects effects)
{
    return (effects & (EFFECT_WRITES_STATE | EFFECT_CALLS_EXTERN)) != 0;
}

/* Gives whether the game may have changed on a path that goes on past the block. */
static bool follow_changes(const Block *block, bool has_changed, bool *fails_after_change)
{
    for (size_t index = 0; index < block->count; index++) {
        const Statement *statement = block->statements[index];
        if (statement->kind == STATEMENT_RETURN) {
            *fails_after_change |= has_changed && statement->status == STATUS_FAILURE;
            return false;
        }
        if (statement->branch_count == 0) {
            has_changed |= changes_game(statement->effects);
            follow_changes(&statement->body, has_changed, fails_after_change);
            continue;
        }
        for (size_t branch = 0; branch < statement->branch_count; branch++) {
            const Expression *test = statement->branches[branch].test;
            has_changed |= test != NULL && changes_game(test->effects);
        }
        bool had_changed = has_changed;
        for (size_t branch = 0; branch < statement->branch_count; branch++)
            has_changed |=
                follow_changes(&statement->branches[branch].body, had_changed, fails_after_change);
    }
    return has_changed;
}

bool action_fails_cleanly(const Agent *agent, const ModelAction *action)
{
    bool has_changed = action->cost != NULL && changes_game(action->cost->effects);
    for (size_t index = 0; index < agent->reward_row_count; index++)
        has_changed |= (agent->reward_rows[index].amount->effects & EFFECT_WRITES_STATE) != 0;
    bool fails_after_change = false;
    follow_changes(&action->body, has_changed, &fails_after_change);
    return !fails_after_change;
}
