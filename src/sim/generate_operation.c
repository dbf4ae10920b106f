/* Operators and built-in functions. Bounds are carried through integer arithmetic, so an overflow
 * or range check is written only where it could fail. */
#include "sim/generator.h"

typedef enum {
    FORM_OTHER,
    FORM_INFIX,
    FORM_PREFIX,
    FORM_CALL,
    FORM_WITH_GAME,
    FORM_WITH_GRIDS,
    FORM_CHECKED,
    FORM_ROUNDING
} Form;

typedef struct {
    Form form;
    const char *text;
} Spelling;

/* For ints, these hold where the result is known to fit and a divisor to be positive. */
static Spelling spelling(Operation operation, bool is_float)
{
    static const Spelling spellings[][2] = {
        [OPERATION_NOT] = {{FORM_PREFIX, "!"}},
        [OPERATION_LESS] = {{FORM_INFIX, "<"}},
        [OPERATION_LESS_EQUAL] = {{FORM_INFIX, "<="}},
        [OPERATION_GREATER] = {{FORM_INFIX, ">"}},
        [OPERATION_GREATER_EQUAL] = {{FORM_INFIX, ">="}},
        [OPERATION_NOT_EQUAL] = {{FORM_INFIX, "!="}},
        [OPERATION_ADD] = {{FORM_INFIX, "+"}},
        [OPERATION_SUBTRACT] = {{FORM_INFIX, "-"}},
        [OPERATION_MULTIPLY] = {{FORM_INFIX, "*"}},
        [OPERATION_DIVIDE] = {{FORM_CHECKED, "btq_divide"}},
        [OPERATION_FLOOR_DIVIDE] = {{FORM_CALL, "btq_floor_divide_int"},
                                    {FORM_CHECKED, "btq_real_div"}},
        [OPERATION_MODULO] = {{FORM_CALL, "btq_modulo_int"}, {FORM_CHECKED, "btq_real_modulo"}},
        [OPERATION_NEGATE] = {{FORM_PREFIX, "-"}},
        [OPERATION_MIN] = {{FORM_CALL, "btq_min_int"}, {FORM_CALL, "btq_min_float"}},
        [OPERATION_MAX] = {{FORM_CALL, "btq_max_int"}, {FORM_CALL, "btq_max_float"}},
        [OPERATION_CLAMP] = {{FORM_CALL, "btq_clamp_int"}, {FORM_CALL, "btq_clamp_float"}},
        [OPERATION_ABS] = {{FORM_CALL, "abs"}, {FORM_CALL, "btq_abs_float"}},
        [OPERATION_SIGN] = {{FORM_CALL, "btq_sign_int"}, {FORM_CALL, "btq_sign_float"}},
        [OPERATION_FLOOR] = {{FORM_ROUNDING, "btq_floor"}},
        [OPERATION_CEIL] = {{FORM_ROUNDING, "btq_ceil"}},
        [OPERATION_ROUND] = {{FORM_ROUNDING, "btq_round"}},
        [OPERATION_TRUNCATE] = {{FORM_CHECKED, "btq_to_int"}},
        [OPERATION_SQRT] = {{FORM_CALL, "btq_sqrt"}},
        [OPERATION_POW] = {{FORM_CALL, "btq_pow"}},
        [OPERATION_EXP] = {{FORM_CALL, "btq_exp"}},
        [OPERATION_LOG] = {{FORM_CALL, "btq_log"}},
        [OPERATION_SIN] = {{FORM_CALL, "btq_sin"}},
        [OPERATION_COS] = {{FORM_CALL, "btq_cos"}},
        [OPERATION_ATAN2] = {{FORM_CALL, "btq_atan2"}},
        [OPERATION_CHANCE] = {{FORM_CHECKED, "btq_chance"}},
        [OPERATION_RANDOM] = {{FORM_CHECKED, "btq_random_int"}},
        [OPERATION_RANDOM_BELOW] = {{FORM_CHECKED, "btq_random_int_below"}},
        [OPERATION_UNIFORM] = {{FORM_WITH_GAME, "btq_uniform"}},
        [OPERATION_NORMAL] = {{FORM_WITH_GAME, "btq_normal"}},
        [OPERATION_GRID] = {{FORM_CHECKED, "btq_new_grid"}},
        [OPERATION_BLOCKED] = {{FORM_CALL, "btq_grid_blocked"}},
        [OPERATION_FREE_CELL] = {{FORM_CHECKED, "btq_free_cell"}},
        [OPERATION_REACHABLE] = {{FORM_WITH_GRIDS, "btq_grid_reachable"}},
        [OPERATION_PATH_LENGTH] = {{FORM_WITH_GRIDS, "btq_grid_path_length"}},
        [OPERATION_STEP_TOWARD] = {{FORM_WITH_GRIDS, "btq_grid_step_toward"}},
        [OPERATION_SEES] = {{FORM_WITH_GRIDS, "btq_grid_sees"}},
    };
    return spellings[operation][is_float && spellings[operation][1].text != NULL];
}

static Bounds product_bounds(Code left, Code right)
{
    int64_t corners[] = {left.low * right.low, left.low * right.high, left.high * right.low,
                         left.high * right.high};
    Bounds bounds = {corners[0], corners[0]};
    for (size_t index = 1; index < G_N_ELEMENTS(corners); index++)
        bounds = (Bounds){MIN(bounds.low, corners[index]), MAX(bounds.high, corners[index])};
    return bounds;
}

static Bounds division_bounds(Operation operation, Code left, Code right)
{
    if (right.low <= 0)
        return (Bounds){INT64_MIN, INT64_MAX};
    if (operation == OPERATION_MODULO)
        return (Bounds){0, right.high - 1};
    return (Bounds){MIN(left.low, 0), MAX(left.high, 0) / right.low};
}

Bounds operation_bounds(Operation operation, const Code *operands, const Type *type)
{
    Code left = operands[0];
    Code right = operands[1];
    switch (operation) {
    case OPERATION_ADD:
        return (Bounds){left.low + right.low, left.high + right.high};
    case OPERATION_SUBTRACT:
        return (Bounds){left.low - right.high, left.high - right.low};
    case OPERATION_MULTIPLY:
        return product_bounds(left, right);
    case OPERATION_FLOOR_DIVIDE:
    case OPERATION_MODULO:
        return division_bounds(operation, left, right);
    case OPERATION_NEGATE:
        return (Bounds){-left.high, -left.low};
    case OPERATION_ABS:
        return (Bounds){0, MAX(-left.low, left.high)};
    case OPERATION_SIGN:
        return (Bounds){-1, 1};
    case OPERATION_MIN:
        return (Bounds){MIN(left.low, right.low), MIN(left.high, right.high)};
    case OPERATION_MAX:
        return (Bounds){MAX(left.low, right.low), MAX(left.high, right.high)};
    case OPERATION_CLAMP:
        return (Bounds){MIN(MAX(left.low, right.low), operands[2].low),
                        MIN(MAX(left.high, right.high), operands[2].high)};
    case OPERATION_RANDOM:
        return (Bounds){left.low, MAX(left.low, right.high)};
    case OPERATION_RANDOM_BELOW:
        return (Bounds){left.low, MAX(left.low, right.high - 1)};
    default:
        return (Bounds){type->low, type->high};
    }
}

static const char *checked_arithmetic(Operation operation)
{
    static const char *const names[] = {
        [OPERATION_ADD] = "btq_add",           [OPERATION_SUBTRACT] = "btq_subtract",
        [OPERATION_MULTIPLY] = "btq_multiply", [OPERATION_FLOOR_DIVIDE] = "btq_div",
        [OPERATION_MODULO] = "btq_modulo",     [OPERATION_NEGATE] = "btq_negate",
        [OPERATION_ABS] = "btq_abs",
    };
    return names[operation];
}

static Code spelled(Routine *routine, const Expression *expression, Spelling how,
                    const Code *operands)
{
    const Type *type = expression->type;
    int32_t count = expression->operand_count;
    if (how.form == FORM_CHECKED)
        return code_checked(routine, type, how.text, operands, count, expression->span);
    if (how.form == FORM_ROUNDING) {
        Code whole =
            code_from(routine, operands[0].type, operands, 1, "%s(%s)", how.text, operands[0].text);
        return code_checked(routine, type, "btq_to_int", &whole, 1, expression->span);
    }
    if (how.form != FORM_INFIX && how.form != FORM_PREFIX) {
        const char *context = how.form == FORM_WITH_GAME ? "game, " : "";
        return code_from(routine, type, operands, count, "%s(%s%s)", how.text,
                         how.form == FORM_WITH_GRIDS ? "game->grids, " : context,
                         code_list(routine, operands, count));
    }
    const char *first = code_operand(routine, operands[0]);
    Code code = how.form == FORM_PREFIX
                    ? code_from(routine, type, operands, 1, "%s%s", how.text, first)
                    : code_from(routine, type, operands, 2, "%s %s %s", first, how.text,
                                code_operand(routine, operands[1]));
    code.is_compound = true;
    return code;
}

static Code arithmetic(Routine *routine, const Expression *expression, const Code *operands)
{
    Operation operation = expression->operation;
    bool is_float = operands[0].type->kind == TYPE_FLOAT;
    Spelling how = spelling(operation, is_float);
    if (operation == OPERATION_DIVIDE && expression->operands[1]->kind == EXPRESSION_CONSTANT &&
        expression->operands[1]->value.real != 0)
        how = (Spelling){FORM_INFIX, "/"};
    if (is_float || expression->type->kind != TYPE_INT)
        return spelled(routine, expression, how, operands);
    Bounds bounds = operation_bounds(operation, operands, expression->type);
    if (bounds.low < INT32_MIN || bounds.high > INT32_MAX)
        how = (Spelling){FORM_CHECKED, checked_arithmetic(operation)};
    Code code = spelled(routine, expression, how, operands);
    code.low = CLAMP(bounds.low, INT32_MIN, INT32_MAX);
    code.high = CLAMP(bounds.high, INT32_MIN, INT32_MAX);
    return code;
}

static Code short_circuit(Routine *routine, const Expression *expression)
{
    bool is_and = expression->operation == OPERATION_AND;
    const char *statements = NULL;
    Code operands[2] = {generate_expression(routine, expression->operands[0])};
    operands[1] = generate_apart(routine, expression->operands[1], 1, &statements);
    Code code =
        spelled(routine, expression, (Spelling){FORM_INFIX, is_and ? "&&" : "||"}, operands);
    if (*statements == '\0')
        return code;
    code.text = routine_temporary(routine);
    code.is_compound = false;
    code.is_settled = true;
    code.depth = 0;
    writer_line(&routine->body, "bool %s = %s;", code.text, operands[0].text);
    writer_open(&routine->body, "if (%s%s) {", is_and ? "" : "!", code.text);
    g_string_append(routine->body.text, statements);
    writer_line(&routine->body, "%s = %s;", code.text, operands[1].text);
    writer_close(&routine->body, "}");
    return code;
}

static Code inequality(Routine *routine, const Expression *expression, const Code *operands)
{
    if (!type_is_aggregate(operands[0].type))
        return arithmetic(routine, expression, operands);
    Code equality = generate_equality(routine, operands[0], operands[1]);
    Code code = code_from(routine, expression->type, &equality, 1, "!%s", equality.text);
    code.is_compound = true;
    return code;
}

static Code team_of(Routine *routine, const Type *type, Code handle)
{
    const Agent *agent = handle.type->agent;
    const Seat *seats = &routine->generator->model->seats[agent->first_seat];
    Code code = code_from(routine, type, &handle, 1, "spec_seats[%d + %s].team", agent->first_seat,
                          code_operand(routine, handle));
    code.low = code.high = seats[0].team;
    for (int32_t index = 1; index < agent->instance_count; index++) {
        code.low = MIN(code.low, seats[index].team);
        code.high = MAX(code.high, seats[index].team);
    }
    return code;
}

static Code of_handle(Routine *routine, const Expression *expression, Code handle)
{
    Code code = generate_handle(routine, handle, expression->operands[0]->span);
    if (expression->operation == OPERATION_TEAM)
        return team_of(routine, expression->type, code);
    code.type = expression->type;
    code.is_place = false;
    return code;
}

static Code grid_change(Routine *routine, const Expression *expression, const Code *operands)
{
    routine->changes_grids = true;
    Code arguments[] = {
        operands[0], operands[1],
        code_of(expression->type, expression->operation == OPERATION_BLOCK ? "true" : "false")};
    arguments[0].text = arena_printf(routine->generator->arena, "&%s", operands[0].text);
    return code_checked(routine, expression->type, "btq_set_blocked", arguments, 3,
                        expression->span);
}

Code generate_operation(Routine *routine, const Expression *expression)
{
    Operation operation = expression->operation;
    if (operation == OPERATION_AND || operation == OPERATION_OR)
        return short_circuit(routine, expression);
    if (operation == OPERATION_NOW) {
        Code now = code_of(expression->type, "game->now");
        routine->generator->reads_clock = true;
        now.low = 0;
        now.high = routine->generator->model->ticks;
        return now;
    }
    bool changes_grid = operation == OPERATION_BLOCK || operation == OPERATION_UNBLOCK;
    Code *operands =
        generate_operands(routine, expression->operands, expression->operand_count, changes_grid);
    if (changes_grid)
        return grid_change(routine, expression, operands);
    if (operation_compares(operation))
        operands[0] = code_unlike(routine, operands[0], operands[1]);
    Code test;
    if (generate_range_test(routine, expression, operands, &test))
        return test;
    switch (operation) {
    case OPERATION_DISTANCE:
        return code_from(routine, expression->type, operands, 2, "btq_cell_gap(%s)" GAP_LENGTH,
                         code_list(routine, operands, 2));
    case OPERATION_EQUAL:
        return generate_equality(routine, operands[0], operands[1]);
    case OPERATION_NOT_EQUAL:
        return inequality(routine, expression, operands);
    case OPERATION_INDEX:
    case OPERATION_TEAM:
        return of_handle(routine, expression, operands[0]);
    default:
        return arithmetic(routine, expression, operands);
    }
}
