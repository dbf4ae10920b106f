/* Expressions, but for the built-in operations. A place's depth is 0 when finding it takes no work,
 * so that its text can be repeated. */
#include "sim/generator.h"

/* C compilers limit nesting; a spec may chain thousands of operators. */
enum { DEEPEST_TEXT = 24 };

const char *generate_self(const Agent *agent)
{
    return agent->instance_count == 1 ? "0" : "self";
}

static const char *agent_field(Routine *routine, const Agent *agent, const char *instance,
                               const Variable *state)
{
    Generator *generator = routine->generator;
    return arena_printf(generator->arena, "game->world.agents.%s[%s].%s",
                        generator_member_name(generator, agent->name), instance,
                        generator_member_name(generator, state->name));
}

const char *generate_state_place(Routine *routine, const Variable *state, const Agent *agent)
{
    Generator *generator = routine->generator;
    if (state->kind == VARIABLE_AGENT_STATE)
        return agent_field(routine, agent, generate_self(agent), state);
    return arena_printf(generator->arena, "game->%s.%s",
                        state->kind == VARIABLE_CONSTANT ? "constants" : "world",
                        generator_member_name(generator, state->name));
}

Code generate_handle(Routine *routine, Code handle, Span span)
{
    if (handle.low >= 0)
        return handle;
    Code checked = code_checked(routine, handle.type, "btq_somebody", &handle, 1, span);
    checked.low = 0;
    return checked;
}

static Code receiver(Routine *routine, const Expression *handle)
{
    return generate_handle(routine, generate_expression(routine, handle), handle->span);
}

static Code variable(Routine *routine, const Expression *expression)
{
    const Code *local = g_hash_table_lookup(routine->generator->variables, expression->variable);
    if (local != NULL)
        return *local;
    Code code =
        code_of(expression->type, generate_state_place(routine, expression->variable, NULL));
    code.is_place = true;
    return code;
}

static Code agent_state(Routine *routine, const Expression *expression)
{
    Code handle = receiver(routine, expression->operands[0]);
    Code code =
        code_from(routine, expression->type, &handle, 1, "%s",
                  agent_field(routine, handle.type->agent, handle.text, expression->variable));
    code.is_place = true;
    code.depth = handle.is_settled ? 0 : code.depth;
    return code;
}

static Code member(Routine *routine, const Expression *expression)
{
    Code whole = generate_expression(routine, expression->operands[0]);
    const char *name = expression->member == 0 ? "x" : "y";
    if (whole.type->kind == TYPE_STRUCT)
        name = generator_member_name(routine->generator,
                                     whole.type->structure->members[expression->member].name);
    Code code = code_from(routine, expression->type, &whole, 1, "%s.%s",
                          code_operand(routine, whole), name);
    code.is_place = whole.is_place;
    code.is_read_only = whole.is_read_only;
    code.depth = whole.depth;
    return code;
}

static Code checked_index(Routine *routine, Code index, int32_t length, Span span)
{
    if (index.low >= 0 && index.high < length)
        return index;
    Code operands[] = {index, code_of(index.type, generate_integer(routine->generator, length))};
    return code_checked(routine, index.type, "btq_index", operands, 2, span);
}

static Code element(Routine *routine, const Expression *expression)
{
    Code *operands = generate_operands(routine, expression->operands, 2, true);
    operands[1] = checked_index(routine, operands[1], operands[0].type->length,
                                expression->operands[1]->span);
    if (!operands[0].is_place || (operands[0].may_fail && operands[1].may_fail))
        operands[0] = code_settle_place(routine, operands[0]);
    Code code = code_from(routine, expression->type, operands, 2, "%s.at[%s]", operands[0].text,
                          operands[1].text);
    code.is_place = true;
    code.is_read_only = operands[0].is_read_only;
    code.depth = operands[1].is_settled ? operands[0].depth : code.depth;
    return code;
}

static Code self(const Expression *expression)
{
    Code code = code_of(expression->type, generate_self(expression->type->agent));
    code.low = 0;
    code.is_settled = true;
    return code;
}

static Code instance(Routine *routine, const Expression *expression)
{
    Code code =
        checked_index(routine, generate_expression(routine, expression->operands[0]),
                      expression->type->agent->instance_count, expression->operands[0]->span);
    code.type = expression->type;
    code.low = 0;
    code.high = expression->type->agent->instance_count - 1;
    code.is_place = false;
    return code;
}

const char *generate_view_input(Generator *generator, const ModelObservation *observation)
{
    return arena_printf(generator->arena, "view->inputs[%d].%s", observation->number,
                        observation->type->kind == TYPE_FLOAT ? "real" : "integer");
}

static const char *call_context(Routine *routine, const Callee *callee, Code handle)
{
    const Agent *agent = handle.type->agent;
    routine->calls += callee->calls + 1;
    routine->changes_grids |= callee->changes_grids;
    if (agent->instance_count == 1 && handle.depth > 0)
        code_discard(routine, handle);
    return routine_context(routine, agent, handle.text);
}

static Code observation(Routine *routine, const Expression *expression)
{
    Generator *generator = routine->generator;
    const ModelObservation *observed = expression->observation;
    bool is_own = expression->operands[0]->kind == EXPRESSION_SELF;
    const char *input = generate_view_input(generator, observed);
    if (is_own && routine->view == VIEW_ALWAYS)
        return code_of(expression->type, input);
    Code handle = receiver(routine, expression->operands[0]);
    const Callee *callee = generate_observation(generator, observed);
    Code code = code_from(routine, expression->type, &handle, 1, "%s(%s)", callee->name,
                          call_context(routine, callee, handle));
    if (is_own && routine->view == VIEW_IF_FRESH)
        code.text = arena_printf(generator->arena, "(view ? %s : %s)", input, code.text);
    code.may_fail = true;
    return code;
}

static Code aggregate(Routine *routine, const Expression *expression)
{
    int32_t count = expression->operand_count;
    Code *parts = generate_operands(routine, expression->operands, count, false);
    for (int32_t index = 0; index < count; index++)
        parts[index] = code_copy(routine, parts[index]);
    bool is_array = expression->type->kind == TYPE_ARRAY;
    routine->generator->stack_bytes += expression->type->bytes;
    return code_from(routine, expression->type, parts, count, "(%s){%s%s%s}",
                     generate_type(routine->generator, expression->type), is_array ? "{" : "",
                     count == 0 ? "0" : code_list(routine, parts, count), is_array ? "}" : "");
}

static Code grid_rows(Routine *routine, const Expression *expression)
{
    Generator *generator = routine->generator;
    const char *name = generator_new_name(generator, NULL, "rows");
    writer_gap(&generator->data);
    writer_open(&generator->data, "static const char *const %s[] = {", name);
    for (const char *const *row = expression->rows; *row != NULL; row++)
        writer_line(&generator->data, "%s,", generator_quote(generator, *row));
    writer_line(&generator->data, "NULL");
    writer_close(&generator->data, "};");
    Code operands[] = {code_of(expression->type, name),
                       generate_expression(routine, expression->operands[0])};
    return code_checked(routine, expression->type, "btq_drawn_grid", operands, 2, expression->span);
}

static Code argument(Routine *routine, const Function *function, const Callee *callee,
                     const Variable *parameter, Code value)
{
    if (callee->changes_grids || parameter->is_written)
        value = code_copy(routine, value);
    if (!parameter_is_borrowed(function, parameter))
        return value;
    if (!value.is_place)
        value = code_settle_place(routine, value);
    value.text = arena_printf(routine->generator->arena, "&%s", value.text);
    return value;
}

/* The game's code knows nothing of ranges. */
static Code extern_result(Routine *routine, const Expression *expression, Code call)
{
    const Type *type = expression->type;
    if (type->kind != TYPE_INT && type->kind != TYPE_ENUM)
        return call;
    call.low = INT32_MIN;
    call.high = INT32_MAX;
    const char *what =
        arena_printf(routine->generator->arena, "the result of '%s'", expression->function->name);
    return generate_conversion(routine, call, type, what, expression->span);
}

static Code leave_if_ended(Routine *routine, Code call)
{
    if (call.type->kind == TYPE_VOID) {
        code_discard(routine, call);
        call.is_settled = true;
    } else {
        call = code_settle(routine, call);
        call.is_place = false;
    }
    writer_open(&routine->body, "if (game->has_ended) {");
    writer_line(&routine->body, "%s", routine->leaving);
    writer_close(&routine->body, "}");
    return call;
}

static Code call(Routine *routine, const Expression *expression)
{
    const Function *function = expression->function;
    const Callee *callee = generate_function(routine->generator, function);
    int32_t count = expression->operand_count;
    int32_t first = function->agent != NULL;
    Code *operands = generate_operands(routine, expression->operands, count, false);
    const char *context = function->is_extern ? "" : "game";
    if (function->agent != NULL) {
        operands[0] = generate_handle(routine, operands[0], expression->operands[0]->span);
        context = call_context(routine, callee, operands[0]);
    } else {
        routine->calls += callee->calls + 1;
        routine->changes_grids |= callee->changes_grids;
    }
    for (int32_t index = first; index < count; index++)
        operands[index] = argument(routine, function, callee, function->parameters[index - first],
                                   operands[index]);
    for (int32_t index = 0; function->is_extern && index < count; index++) {
        if ((operands[index].effects & EFFECT_CALLS_EXTERN) != 0)
            operands[index] = code_settle(routine, operands[index]);
    }
    Code code = code_from(routine, expression->type, operands, count, "%s(%s%s%s)", callee->name,
                          context, *context != '\0' && count > first ? ", " : "",
                          code_list(routine, operands + first, count - first));
    /* If the game's code crashes or hangs, this says where it was called from. */
    if (function->is_extern)
        code.text = arena_printf(routine->generator->arena, "(game->fault.place = %u, %s)",
                                 generator_place(routine->generator, expression->span), code.text);
    code.may_fail = true;
    code.effects |= expression->effects;
    if (function->is_extern)
        return extern_result(routine, expression, code);
    return (function->effects & EFFECT_ENDS) != 0 ? leave_if_ended(routine, code) : code;
}

static void assign_arm(Routine *routine, const char *name, const char *statements, Code value)
{
    g_string_append(routine->body.text, statements);
    writer_line(&routine->body, "%s = %s;", name, value.text);
}

static Code conditional(Routine *routine, const Expression *expression)
{
    const char *statements[2];
    Code operands[3] = {generate_expression(routine, expression->operands[0])};
    for (int arm = 0; arm < 2; arm++)
        operands[arm + 1] =
            generate_apart(routine, expression->operands[arm + 1], 1, &statements[arm]);
    Code code = code_from(routine, expression->type, operands, 3, "%s ? %s : %s",
                          code_operand(routine, operands[0]), code_operand(routine, operands[1]),
                          code_operand(routine, operands[2]));
    code.is_compound = true;
    code.low = MIN(operands[1].low, operands[2].low);
    code.high = MAX(operands[1].high, operands[2].high);
    if (*statements[0] == '\0' && *statements[1] == '\0')
        return expression->type->holds_grid ? code_settle(routine, code) : code;
    code.text = routine_temporary(routine);
    code.is_compound = false;
    code.is_settled = code.is_place = true;
    routine->generator->stack_bytes += expression->type->bytes;
    writer_line(&routine->body, "%s;",
                generate_declarator(routine->generator, code.type, code.text));
    writer_open(&routine->body, "if (%s) {", operands[0].text);
    assign_arm(routine, code.text, statements[0], operands[1]);
    writer_close(&routine->body, "} else {");
    routine->body.depth++;
    assign_arm(routine, code.text, statements[1], operands[2]);
    writer_close(&routine->body, "}");
    return code;
}

/* A membership test reads its subject more than once, and all its operands whatever the result. */
static Code *membership_operands(Routine *routine, const Expression *expression)
{
    int32_t count = expression->operand_count;
    Code *operands = generate_operands(routine, expression->operands, count, false);
    for (int32_t index = 0; index < count; index++) {
        Code operand = operands[index];
        if (index == 0 ? operand.depth > 0 || !operand.is_place
                       : operand.may_fail || (operand.effects & EFFECTS_IMPURE) != 0)
            operands[index] = code_settle(routine, operand);
    }
    return operands;
}

static Code in_set(Routine *routine, const Expression *expression)
{
    Code *operands = membership_operands(routine, expression);
    g_autoptr(GString) text = g_string_new(NULL);
    if (expression->operand_count == 1) {
        code_discard(routine, operands[0]);
        g_string_append(text, "false");
    }
    for (int32_t index = 1; index < expression->operand_count; index++)
        g_string_append_printf(text, "%s%s", index > 1 ? " || " : "",
                               generate_equality(routine, operands[0], operands[index]).text);
    Code code =
        code_from(routine, expression->type, operands, expression->operand_count, "%s", text->str);
    code.is_compound = true;
    return code;
}

static Code in_range(Routine *routine, const Expression *expression)
{
    Code *operands = membership_operands(routine, expression);
    operands[0] = code_unlike(routine, code_unlike(routine, operands[0], operands[1]), operands[2]);
    Code code = code_from(routine, expression->type, operands, 3, "%s >= %s && %s %s %s",
                          operands[0].text, code_operand(routine, operands[1]), operands[0].text,
                          expression->kind == EXPRESSION_IN_RANGE ? "<=" : "<",
                          code_operand(routine, operands[2]));
    code.is_compound = true;
    return code;
}

static Code conversion(Routine *routine, const Expression *expression)
{
    Arena *arena = routine->generator->arena;
    const char *what = "the value";
    if (expression->variable != NULL)
        what = arena_printf(arena, "'%s'", expression->variable->name);
    else if (expression->observation != NULL)
        what = arena_printf(arena, "'%s'", expression->observation->name);
    return generate_conversion(routine, generate_expression(routine, expression->operands[0]),
                               expression->type, what, expression->span);
}

static Code by_kind(Routine *routine, const Expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        return generate_constant(routine, expression);
    case EXPRESSION_VARIABLE:
        return variable(routine, expression);
    case EXPRESSION_AGENT_STATE:
        return agent_state(routine, expression);
    case EXPRESSION_MEMBER:
        return member(routine, expression);
    case EXPRESSION_ELEMENT:
        return element(routine, expression);
    case EXPRESSION_TARGET:
        return routine->target;
    case EXPRESSION_SELF:
        return self(expression);
    case EXPRESSION_INSTANCE:
        return instance(routine, expression);
    case EXPRESSION_OBSERVATION:
        return observation(routine, expression);
    case EXPRESSION_BUCKET:
        return generate_bucket(routine, expression->operands[0]->observation,
                               generate_expression(routine, expression->operands[0]));
    case EXPRESSION_AGGREGATE:
        return aggregate(routine, expression);
    case EXPRESSION_GRID_ROWS:
        return grid_rows(routine, expression);
    case EXPRESSION_CALL:
        return call(routine, expression);
    case EXPRESSION_OPERATION:
        return generate_operation(routine, expression);
    case EXPRESSION_CONDITIONAL:
        return conditional(routine, expression);
    case EXPRESSION_IN_SET:
        return in_set(routine, expression);
    case EXPRESSION_IN_RANGE:
    case EXPRESSION_IN_RANGE_BELOW:
        return in_range(routine, expression);
    case EXPRESSION_WIDEN:
    case EXPRESSION_CONVERT:
        return conversion(routine, expression);
    }
    g_assert_not_reached();
}

Code generate_expression(Routine *routine, const Expression *expression)
{
    Code code = by_kind(routine, expression);
    code.effects |= expression->effects;
    routine->generator->has_grids |= expression->type->holds_grid;
    if (code.depth <= DEEPEST_TEXT || code.type->kind == TYPE_VOID)
        return code;
    return code.is_place ? code_settle_place(routine, code) : code_settle(routine, code);
}
