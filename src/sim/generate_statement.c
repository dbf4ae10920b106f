/* Statements. */
#include <math.h>

#include "sim/generator.h"

/* A longer `else if` chain would nest too deeply for a C compiler. */
enum { LONGEST_CHAIN = 64 };

/* The rounds of a short loop each get their own branches to predict. Its length is in bytes. */
enum { MOST_UNROLLED_ROUNDS = 4, LONGEST_UNROLLED_LOOP = 600 };

static void bind_local(Routine *routine, const Variable *variable, Code code)
{
    Generator *generator = routine->generator;
    g_hash_table_insert(generator->variables, (void *)variable,
                        arena_copy(generator->arena, &code, 1, sizeof code));
    if (!variable->is_read)
        writer_line(&routine->body, "(void)%s;", code.text);
}

/* One that is never written again keeps what is known of its first value. */
static Code local(const Variable *variable, const char *name, Code first)
{
    Code code = code_of(variable->type, name);
    code.is_place = true;
    if (!variable->is_written) {
        code.low = first.low;
        code.high = first.high;
        code.is_settled = true;
    }
    return code;
}

static void declare(Routine *routine, const Variable *variable)
{
    Generator *generator = routine->generator;
    const Type *type = variable->type;
    Code first = code_of(type, type_is_aggregate(type) ? "{0}" : generate_zero(generator, type));
    if (variable->initializer != NULL)
        first = code_copy(routine, generate_expression(routine, variable->initializer));
    const char *name = routine_new_name(routine, variable->name);
    generator->stack_bytes += type->bytes;
    const char *gap = variable->is_written ? NULL : code_gap(routine, first);
    if (gap != NULL) {
        writer_line(&routine->body, "BtqGap %s = %s;", name, gap);
        name = arena_printf(generator->arena, "%s" GAP_LENGTH, name);
    } else {
        writer_line(&routine->body, "%s = %s;", generate_declarator(generator, type, name),
                    first.text);
    }
    if (variable->initializer == NULL)
        generate_default(routine, name, type);
    bind_local(routine, variable, local(variable, name, first));
}

void generate_store(Routine *routine, const char *place, Code value)
{
    value = code_copy(routine, value);
    routine->changes_grids |= value.type->holds_grid;
    if (value.type->kind == TYPE_GRID) {
        value = code_settle(routine, value);
        writer_line(&routine->body, "btq_grid_release(game->grids, %s);", place);
    }
    writer_line(&routine->body, "%s = %s;", place, value.text);
}

static void assign(Routine *routine, const Statement *statement)
{
    Code target = generate_expression(routine, statement->target);
    bool is_plain = statement->value->kind == EXPRESSION_CONSTANT && !target.type->holds_grid;
    if (!is_plain)
        target = code_settle_place(routine, target);
    routine->target = code_of(target.type, target.text);
    routine->target.effects = EFFECT_READS_STATE;
    generate_store(routine, target.text, generate_expression(routine, statement->value));
}

static void continue_chain(Routine *routine, const char *test)
{
    if (test == NULL)
        writer_close(&routine->body, "} else {");
    else
        writer_close(&routine->body, "} else if (%s) {", test);
    routine->body.depth++;
}

/* `tests` may end with a null, for `else`. */
static void write_chain(Routine *routine, const Statement *statement, const char *const *tests)
{
    writer_open(&routine->body, "if (%s) {", tests[0]);
    for (size_t index = 0; index < statement->branch_count; index++) {
        if (index > 0)
            continue_chain(routine, tests[index]);
        generate_block(routine, &statement->branches[index].body);
    }
    writer_close(&routine->body, "}");
}

static void write_flat_chain(Routine *routine, const Statement *statement, const char *const *tests,
                             const char *const *preparations)
{
    const char *label = routine_temporary(routine);
    for (size_t index = 0; index < statement->branch_count; index++) {
        if (preparations[index] != NULL)
            g_string_append(routine->body.text, preparations[index]);
        writer_open(&routine->body, "if (%s) {", tests[index] != NULL ? tests[index] : "true");
        generate_block(routine, &statement->branches[index].body);
        writer_line(&routine->body, "goto after_%s;", label);
        writer_close(&routine->body, "}");
    }
    writer_line(&routine->body, "after_%s:;", label);
}

/* A branch of `choose` is tested by its number. */
static void branch(Routine *routine, const Statement *statement, const char *chosen)
{
    Arena *arena = routine->generator->arena;
    size_t count = statement->branch_count;
    const char **tests = ARENA_ARRAY(arena, const char *, count);
    const char **preparations = ARENA_ARRAY(arena, const char *, count);
    bool is_flat = count > LONGEST_CHAIN;
    for (size_t index = 0; index < count; index++) {
        const Expression *test = statement->branches[index].test;
        if (chosen != NULL && (index == 0 || index + 1 < count)) {
            tests[index] = arena_printf(arena, "%s == %zu", chosen, index);
        } else if (chosen == NULL && index == 0) {
            tests[index] = generate_expression(routine, test).text;
        } else if (chosen == NULL && test != NULL) {
            tests[index] = generate_apart(routine, test, 0, &preparations[index]).text;
            is_flat |= *preparations[index] != '\0';
        }
    }
    if (is_flat)
        write_flat_chain(routine, statement, tests, preparations);
    else
        write_chain(routine, statement, tests);
}

static void choose(Routine *routine, const Statement *statement)
{
    Generator *generator = routine->generator;
    int32_t count = (int32_t)statement->branch_count;
    const Expression **weights = ARENA_ARRAY(generator->arena, const Expression *, (size_t)count);
    for (int32_t index = 0; index < count; index++)
        weights[index] = statement->branches[index].test;
    const char *list = code_list(routine, generate_operands(routine, weights, count, false), count);
    const char *chosen = routine_temporary(routine);
    writer_line(&routine->body, "int32_t %s = btq_choose(game, (const float[]){%s}, %d, %u);",
                chosen, list, count, generator_place(generator, statement->span));
    branch(routine, statement, chosen);
}

static void finish_loop(Routine *routine, const Statement *statement)
{
    routine->generator->has_loops = true;
    writer_line(&routine->body, "btq_iterate(game, %u);",
                generator_place(routine->generator, statement->span));
    generate_block(routine, &statement->body);
    writer_close(&routine->body, "}");
}

static void while_loop(Routine *routine, const Statement *statement)
{
    const char *preparation = NULL;
    Code test = generate_apart(routine, statement->value, 1, &preparation);
    writer_open(&routine->body, "while (%s) {", *preparation == '\0' ? test.text : "true");
    if (*preparation != '\0') {
        g_string_append(routine->body.text, preparation);
        writer_open(&routine->body, "if (!%s) {", code_operand(routine, test));
        writer_line(&routine->body, "break;");
        writer_close(&routine->body, "}");
    }
    finish_loop(routine, statement);
}

/* Whether it has no loop, and no way out but its end. */
static bool is_straight(const Block *block)
{
    for (size_t index = 0; index < block->count; index++) {
        const Statement *statement = block->statements[index];
        StatementKind kind = statement->kind;
        if (kind != STATEMENT_DECLARE && kind != STATEMENT_ASSIGN && kind != STATEMENT_IF)
            return false;
        for (size_t branch = 0; branch < statement->branch_count; branch++) {
            if (!is_straight(&statement->branches[branch].body))
                return false;
        }
        if (!is_straight(&statement->body))
            return false;
    }
    return true;
}

static void counted_loop(Routine *routine, const Statement *statement, Code first, Code limit,
                         bool includes_limit)
{
    const Variable *variable = statement->variable;
    const char *name = routine_new_name(routine, variable->name);
    bool needs_counter = variable->is_written || (includes_limit && limit.high == INT32_MAX);
    const char *counter = needs_counter ? routine_temporary(routine) : name;
    if (first.low == first.high && limit.low == limit.high &&
        limit.high + includes_limit - first.low <= MOST_UNROLLED_ROUNDS &&
        statement->span.length <= LONGEST_UNROLLED_LOOP && is_straight(&statement->body))
        writer_line(&routine->body, "BTQ_UNROLL");
    writer_open(&routine->body, "for (%s %s = %s; %s %s %s; %s++) {",
                needs_counter ? "int64_t" : "int32_t", counter, first.text, counter,
                includes_limit ? "<=" : "<", limit.text, counter);
    if (needs_counter)
        writer_line(&routine->body, "int32_t %s = (int32_t)%s;", name, counter);
    first.high = MAX(first.low, limit.high - !includes_limit);
    bind_local(routine, variable, local(variable, name, first));
    finish_loop(routine, statement);
}

static void range_loop(Routine *routine, const Statement *statement)
{
    Code first = code_settle(routine, generate_expression(routine, statement->value));
    Code limit = code_settle(routine, generate_expression(routine, statement->limit));
    counted_loop(routine, statement, first, limit, statement->includes_limit);
}

static void agent_loop(Routine *routine, const Statement *statement)
{
    int32_t count = statement->variable->type->agent->instance_count;
    Code first = {.text = "0"};
    Code limit = {.text = generate_integer(routine->generator, count), .low = count, .high = count};
    counted_loop(routine, statement, first, limit, false);
}

static void array_loop(Routine *routine, const Statement *statement)
{
    Code array = code_settle_place(routine, generate_expression(routine, statement->value));
    const char *index = routine_temporary(routine);
    writer_open(&routine->body, "for (int32_t %s = 0; %s < %d; %s++) {", index, index,
                array.type->length, index);
    Code element = code_of(statement->variable->type,
                           arena_printf(routine->generator->arena, "%s.at[%s]", array.text, index));
    element.is_place = true;
    element.is_read_only = array.is_read_only;
    element.effects = EFFECT_READS_STATE;
    bind_local(routine, statement->variable, element);
    finish_loop(routine, statement);
}

const char *generate_status(Status status)
{
    static const char *const statuses[] = {[STATUS_SUCCESS] = "BTQ_SUCCESS",
                                           [STATUS_FAILURE] = "BTQ_FAILURE",
                                           [STATUS_RUNNING] = "BTQ_RUNNING"};
    return statuses[status];
}

static void leave(Routine *routine, const Statement *statement)
{
    if (routine->is_action)
        writer_line(&routine->body, "return %s;", generate_status(statement->status));
    else if (statement->value == NULL)
        writer_line(&routine->body, "return;");
    else
        writer_line(&routine->body, "return %s;",
                    code_copy(routine, generate_expression(routine, statement->value)).text);
}

void generator_note_reward(Generator *generator, const Expression *amount)
{
    if (amount->kind == EXPRESSION_CONSTANT) {
        float value =
            amount->type->kind == TYPE_FLOAT ? amount->value.real : (float)amount->value.integer;
        if (isfinite(value))
            generator->largest_reward = MAX(generator->largest_reward, value);
    } else if (amount->kind == EXPRESSION_WIDEN) {
        generator_note_reward(generator, amount->operands[0]);
    } else if (amount->kind == EXPRESSION_CONDITIONAL) {
        generator_note_reward(generator, amount->operands[1]);
        generator_note_reward(generator, amount->operands[2]);
    }
}

void generate_reward(Routine *routine, Code handle, Code amount, Span span)
{
    Generator *generator = routine->generator;
    int32_t first_seat = handle.type->agent->first_seat;
    const char *seat = first_seat == 0 ? handle.text
                                       : arena_printf(generator->arena, "%d + %s", first_seat,
                                                      code_operand(routine, handle));
    generator->has_rewards = true;
    writer_line(&routine->body, "btq_reward(game, %s, %s, %u);", seat, amount.text,
                generator_place(generator, span));
}

static void reward(Routine *routine, const Statement *statement)
{
    Generator *generator = routine->generator;
    const Expression *parts[] = {statement->value, statement->target};
    Code *operands = generate_operands(routine, parts, statement->target != NULL ? 2 : 1, false);
    generator->has_rewards = true;
    generator_note_reward(generator, statement->value);
    if (statement->kind == STATEMENT_REWARD_TEAM)
        writer_line(&routine->body, "btq_reward_team(game, %s, %s, %u);", operands[1].text,
                    operands[0].text, generator_place(generator, statement->span));
    else if (statement->target == NULL)
        writer_line(&routine->body, "btq_reward_everyone(game, %s, %u);", operands[0].text,
                    generator_place(generator, statement->span));
    else
        generate_reward(routine, generate_handle(routine, operands[1], statement->target->span),
                        operands[0], statement->span);
}

static void generate_statement(Routine *routine, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        declare(routine, statement->variable);
        break;
    case STATEMENT_ASSIGN:
        assign(routine, statement);
        break;
    case STATEMENT_EVALUATE:
        code_discard(routine, generate_expression(routine, statement->value));
        break;
    case STATEMENT_IF:
        branch(routine, statement, NULL);
        break;
    case STATEMENT_CHOOSE:
        choose(routine, statement);
        break;
    case STATEMENT_WHILE:
        while_loop(routine, statement);
        break;
    case STATEMENT_FOR_RANGE:
        range_loop(routine, statement);
        break;
    case STATEMENT_FOR_ARRAY:
        array_loop(routine, statement);
        break;
    case STATEMENT_FOR_AGENT:
        agent_loop(routine, statement);
        break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        writer_line(&routine->body, "%s;",
                    statement->kind == STATEMENT_BREAK ? "break" : "continue");
        break;
    case STATEMENT_RETURN:
        leave(routine, statement);
        break;
    case STATEMENT_END:
        writer_line(&routine->body, "game->has_ended = true;");
        writer_line(&routine->body, "%s", routine->leaving);
        break;
    case STATEMENT_REWARD:
    case STATEMENT_REWARD_TEAM:
        reward(routine, statement);
        break;
    }
}

void generate_block(Routine *routine, const Block *block)
{
    for (size_t index = 0; index < block->count; index++) {
        routine_mark_line(routine, block->statements[index]->span);
        generate_statement(routine, block->statements[index]);
    }
}
