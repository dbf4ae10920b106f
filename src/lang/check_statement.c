/* Statements and blocks. The context tracks whether the point being checked can be reached, which
 * is how a missing `return` is found. Each rule fills in its statement, and says whether it is
 * sound. */
#include "lang/checker.h"

static Effects effects_of(const Expression *expression)
{
    return expression != NULL ? expression->effects : 0;
}

bool check_variable(Checker *checker, const Syntax *syntax, Variable *variable)
{
    const Syntax *type = syntax->parts[0];
    const Syntax *value = syntax->parts[1];
    if (type == NULL && value == NULL) {
        ERROR_AT(checker, syntax->name.span, "'%s' needs a type or a value", syntax->name.text);
        return false;
    }
    if (type == NULL) {
        variable->initializer = check_expression(checker, value, NULL);
        variable->type = inferred_type(checker, value, variable->initializer);
        return variable->type != NULL;
    }
    variable->type = check_type(checker, type);
    if (value == NULL)
        return variable->type != NULL;
    variable->initializer = check_as(checker, value, variable->type, variable);
    return variable->initializer != NULL;
}

static bool check_declaration(Checker *checker, const Syntax *syntax, Statement *statement)
{
    /* The value comes first, so that `let hp = hp;` reads the outer one. */
    Variable *variable = variable_new(checker, syntax->name, VARIABLE_LOCAL);
    bool is_sound = check_variable(checker, syntax, variable);
    local_declare(checker, variable)->fixed_because =
        syntax->kind == SYNTAX_LET ? "it is fixed by 'let'; declare it with 'var'" : NULL;
    statement->kind = STATEMENT_DECLARE;
    statement->variable = variable;
    statement->effects = effects_of(variable->initializer);
    return is_sound;
}

/* The variable, or whatever else, that a place is a part of. */
static const Expression *root_of(const Expression *place)
{
    while (place->kind == EXPRESSION_MEMBER || place->kind == EXPRESSION_ELEMENT)
        place = place->operands[0];
    return place;
}

/* Marks the place as written. Gives null, or the reason why it cannot be. */
static const char *write_to(Checker *checker, const Expression *place, Effects *effects)
{
    const Expression *root = root_of(place);
    if (root->kind == EXPRESSION_OBSERVATION)
        return "an observation is worked out from state; assign to that state";
    if (root->kind == EXPRESSION_CONSTANT ||
        (root->kind == EXPRESSION_VARIABLE && root->variable->kind == VARIABLE_CONSTANT))
        return "it is a constant; what changes must be a 'state' or a 'var'";
    if (root->kind != EXPRESSION_VARIABLE && root->kind != EXPRESSION_AGENT_STATE)
        return "only a state or a variable can be, or a part of one";
    /* The checker made every variable, and only later stages must leave them be. */
    ((Variable *)root->variable)->is_written = true;
    if (root->variable->kind < VARIABLE_LOCAL) {
        *effects |= EFFECT_WRITES_STATE;
        return NULL;
    }
    const Local *local = g_hash_table_lookup(checker->visible, root->variable->name);
    while (local->variable != root->variable)
        local = local->hidden;
    return local->array != NULL ? write_to(checker, local->array, effects) : local->fixed_because;
}

const Expression *check_target(Checker *checker, const Syntax *syntax, Effects *effects)
{
    const Expression *target = check_expression(checker, syntax, NULL);
    if (target == NULL)
        return NULL;
    const char *obstacle = write_to(checker, target, effects);
    if (obstacle == NULL)
        return target;
    if (syntax->kind == SYNTAX_NAME)
        ERROR_AT(checker, syntax->span, "'%s' cannot be assigned", syntax->name.text);
    else
        ERROR_AT(checker, syntax->span, "this cannot be assigned");
    HELP(checker, "%s", obstacle);
    return NULL;
}

static const Expression *check_update(Checker *checker, const Syntax *syntax,
                                      const Expression *target)
{
    const Expression *change = check_expression(checker, syntax->parts[1], NULL);
    if (target == NULL)
        return NULL;
    if (syntax->operation == OPERATION_DIVIDE && target->type->kind == TYPE_INT) {
        ERROR_AT(checker, syntax->span, "'/=' gives a float, which an int cannot hold");
        HELP(checker, "for whole numbers, write 'x = x div n'");
        return NULL;
    }
    if (target->type->kind == TYPE_INT && require_number(checker, change))
        change = coerce(checker, change, &int_type, NULL);
    else if (target->type->kind == TYPE_INT)
        return NULL;
    const Expression *held = BUILD(checker, TARGET, target->span, target->type,
                                   .effects = target->effects & ~(Effects)EFFECTS_IMPURE);
    return check_arithmetic(checker, syntax->operation, syntax->span, held, change);
}

static bool check_assignment(Checker *checker, const Syntax *syntax, Statement *statement)
{
    const Syntax *place = syntax->parts[0];
    checker->context.assigned_name = place->kind == SYNTAX_NAME ? place : NULL;
    const Expression *target = check_target(checker, place, &statement->effects);
    const Type *type = target != NULL ? target->type : NULL;
    const Variable *destination = target != NULL ? root_of(target)->variable : NULL;
    statement->kind = STATEMENT_ASSIGN;
    statement->target = target;
    statement->value =
        syntax->kind == SYNTAX_ASSIGN
            ? check_as(checker, syntax->parts[1], type, destination)
            : coerce(checker, check_update(checker, syntax, target), type, destination);
    const Expression *value = statement->value;
    if (value != NULL && value->kind == EXPRESSION_CONVERT && syntax->kind == SYNTAX_ASSIGN &&
        syntax->parts[1]->kind == SYNTAX_INTEGER)
        WARN_AT(checker, value->span, "the value %d is outside the range %d..%d",
                value->operands[0]->value.integer, type->low, type->high);
    return value != NULL;
}

static bool check_evaluation(Checker *checker, const Syntax *syntax, Statement *statement)
{
    const Syntax *call = syntax_ungroup(syntax->parts[0]);
    const Expression *value = check_any_expression(checker, call, NULL);
    statement->kind = STATEMENT_EVALUATE;
    statement->value = value;
    if (value == NULL)
        return false;
    if (call->kind != SYNTAX_CALL) {
        ERROR_AT(checker, call->span, "this value is not used");
        if (call->kind == SYNTAX_COMPARISON && call->operation == OPERATION_EQUAL)
            HELP(checker, "to assign, write '='");
        return false;
    }
    if (value->type != &void_type && !(value->effects & (EFFECTS_IMPURE | EFFECT_CALLS_EXTERN))) {
        WARN_AT(checker, call->span, "the result of this call is not used, and it changes nothing");
        HELP(checker, "assign it to something");
    }
    return true;
}

static bool check_branches(Checker *checker, const Syntax *syntax, Statement *statement)
{
    Context *context = &checker->context;
    bool is_if = syntax->kind == SYNTAX_IF;
    Branch *branches = ARENA_ARRAY(checker->arena, Branch, syntax->item_count);
    statement->kind = is_if ? STATEMENT_IF : STATEMENT_CHOOSE;
    statement->branches = branches;
    bool was_reachable = context->is_reachable;
    bool is_sound = syntax->item_count > 0;
    bool is_total = !is_if;
    bool falls_through = false;
    FOR_EACH_ITEM (item, syntax) {
        Branch *branch = &branches[statement->branch_count++];
        if (item->parts[0] != NULL) {
            branch->test =
                check_as(checker, item->parts[0], is_if ? &bool_type : &float_type, NULL);
            is_sound &= branch->test != NULL;
        }
        is_total |= item->parts[0] == NULL;
        context->is_reachable = was_reachable;
        branch->body = check_block(checker, item->parts[1]);
        falls_through |= context->is_reachable;
        statement->effects |= effects_of(branch->test) | branch->body.effects;
    }
    context->is_reachable = falls_through || (was_reachable && !is_total);
    if (!is_if)
        statement->effects |= EFFECT_DRAWS_CHANCE;
    if (syntax->item_count == 0)
        ERROR_AT(checker, syntax->span, "'choose' needs at least one branch");
    return is_sound;
}

static void check_loop_body(Checker *checker, const Syntax *syntax, Statement *statement)
{
    Context *context = &checker->context;
    bool was_reachable = context->is_reachable;
    bool was_in_loop = context->is_in_loop;
    bool had_break = context->has_break;
    context->is_in_loop = true;
    context->has_break = false;
    statement->body = check_block(checker, syntax->parts[1]);
    bool is_endless = syntax->kind == SYNTAX_WHILE && !context->has_break &&
                      syntax_ungroup(syntax->parts[0])->kind == SYNTAX_TRUE;
    context->is_reachable = was_reachable && !is_endless;
    context->is_in_loop = was_in_loop;
    context->has_break = had_break;
}

/* The next three give the type of the loop's variable. */
static const Type *check_loop_range(Checker *checker, const Syntax *range, Statement *statement)
{
    const Expression *first = check_expression(checker, range->parts[0], NULL);
    const Type *type = first != NULL && first->type->kind == TYPE_ENUM ? first->type : &int_type;
    statement->kind = STATEMENT_FOR_RANGE;
    statement->value = coerce(checker, first, type, NULL);
    statement->limit = check_as(checker, range->parts[1], type, NULL);
    statement->includes_limit = range->kind == SYNTAX_RANGE;
    return statement->value != NULL && statement->limit != NULL ? type : NULL;
}

static const Type *check_loop_type(Checker *checker, Symbol *symbol, Span span,
                                   Statement *statement)
{
    if (symbol->kind == SYMBOL_AGENT) {
        statement->kind = STATEMENT_FOR_AGENT;
        return resolve(checker, symbol, span) ? symbol->type : NULL;
    }
    statement->kind = STATEMENT_FOR_RANGE;
    statement->value = build_integer(checker, span, symbol->type, 0);
    statement->limit = build_integer(checker, span, symbol->type, symbol->type->high);
    statement->includes_limit = true;
    return symbol->type;
}

static const Type *check_loop_array(Checker *checker, const Syntax *syntax, Statement *statement)
{
    const Expression *array = check_expression(checker, syntax, NULL);
    statement->kind = STATEMENT_FOR_ARRAY;
    if (array == NULL || inferred_type(checker, syntax, array) == NULL)
        return NULL;
    if (array->type->kind != TYPE_ARRAY) {
        ERROR_AT(checker, syntax->span, "cannot loop over %s", a_type(checker, array->type));
        HELP(checker, "loop over a range such as 0..<n, an array, an enum or an agent");
        return NULL;
    }
    statement->value = array;
    return array->type->element;
}

static bool check_for(Checker *checker, const Syntax *syntax, Statement *statement)
{
    const Syntax *source = syntax_ungroup(syntax->parts[0]);
    Symbol *named = named_type(checker, source);
    const Type *type = NULL;
    if (syntax_is_range(source))
        type = check_loop_range(checker, source, statement);
    else if (named != NULL && named->syntax->kind != SYNTAX_STRUCT)
        type = check_loop_type(checker, named, source->span, statement);
    else
        type = check_loop_array(checker, source, statement);
    bool is_element = statement->kind == STATEMENT_FOR_ARRAY;
    Variable *variable =
        variable_new(checker, syntax->name, is_element ? VARIABLE_ELEMENT : VARIABLE_LOCAL);
    variable->type = type;
    statement->variable = variable;
    guint outer_block = scope_open(checker);
    Local *local = local_declare(checker, variable);
    local->fixed_because = "the loop sets it; copy it to a 'var', or use 'while'";
    local->array = is_element ? statement->value : NULL;
    check_loop_body(checker, syntax, statement);
    scope_close(checker, outer_block);
    return type != NULL;
}

static bool check_jump(Checker *checker, const Syntax *syntax, Statement *statement)
{
    Context *context = &checker->context;
    bool is_break = syntax->kind == SYNTAX_BREAK;
    statement->kind = is_break ? STATEMENT_BREAK : STATEMENT_CONTINUE;
    context->has_break |= is_break;
    context->is_reachable = false;
    if (!context->is_in_loop)
        ERROR_AT(checker, syntax->span, "'%s' must be inside a loop",
                 is_break ? "break" : "continue");
    return context->is_in_loop;
}

/* `return a ? success : running;` becomes an `if`. */
static bool check_status(Checker *checker, const Syntax *syntax, Statement *statement)
{
    syntax = syntax_ungroup(syntax);
    statement->kind = STATEMENT_RETURN;
    if (syntax->kind == SYNTAX_NAME)
        return status_from_name(checker, syntax->name, &statement->status);
    if (syntax->kind != SYNTAX_CONDITIONAL) {
        ERROR_AT(checker, syntax->span, "an action returns 'success', 'failure' or 'running'");
        return false;
    }
    Branch *branches = ARENA_ARRAY(checker->arena, Branch, 2);
    branches[0].test = check_as(checker, syntax->parts[0], &bool_type, NULL);
    bool is_sound = branches[0].test != NULL;
    *statement = (Statement){STATEMENT_IF, statement->span, effects_of(branches[0].test),
                             .branches = branches, .branch_count = 2};
    for (size_t side = 0; side < 2; side++) {
        Statement *inner = ARENA_NEW(checker->arena, Statement);
        inner->span = statement->span;
        is_sound &= check_status(checker, syntax->parts[1 + side], inner);
        branches[side].body =
            (Block){arena_copy(checker->arena, &inner, 1, sizeof(void *)), 1, inner->effects};
        statement->effects |= inner->effects;
    }
    return is_sound;
}

static bool check_return(Checker *checker, const Syntax *syntax, Statement *statement)
{
    const Function *function = checker->context.function;
    const Type *result = function != NULL ? function->result : &void_type;
    const Syntax *value = syntax->parts[0];
    statement->kind = STATEMENT_RETURN;
    checker->context.is_reachable = false;
    if (checker->context.is_action)
        return value == NULL || check_status(checker, value, statement);
    if (result == NULL || (value == NULL && result == &void_type))
        return result != NULL;
    if (value == NULL) {
        ERROR_AT(checker, syntax->span, "'%s' must return %s", function->name,
                 a_type(checker, result));
    } else if (function == NULL) {
        ERROR_AT(checker, value->span, "'start' and 'tick' cannot return a value");
    } else if (result == &void_type) {
        ERROR_AT(checker, value->span, "'%s' gives no value, so it cannot return one",
                 function->name);
        HELP(checker, "to give one, add '-> TYPE' after its parameters");
    } else {
        statement->value = check_as(checker, value, result, NULL);
    }
    return statement->value != NULL;
}

static bool check_reward(Checker *checker, const Syntax *syntax, Statement *statement)
{
    const Syntax *receiver = syntax->parts[1];
    statement->kind = syntax->kind == SYNTAX_REWARD ? STATEMENT_REWARD : STATEMENT_REWARD_TEAM;
    statement->effects = EFFECT_REWARDS;
    statement->value = check_as(checker, syntax->parts[0], &float_type, NULL);
    if (receiver == NULL) {
        if (checker->context.agent != NULL)
            statement->target = build_self(checker, syntax->span);
        return statement->value != NULL;
    }
    if (syntax->kind == SYNTAX_REWARD_TEAM) {
        statement->target = check_as(checker, receiver, &int_type, NULL);
        return statement->value != NULL && statement->target != NULL;
    }
    statement->target = check_expression(checker, receiver, NULL);
    return scope_of_handle(checker, statement->target) != NULL && statement->value != NULL;
}

static bool check_statement(Checker *checker, const Syntax *syntax, Statement *statement)
{
    switch (syntax->kind) {
    case SYNTAX_LET:
    case SYNTAX_VAR:
        return check_declaration(checker, syntax, statement);
    case SYNTAX_ASSIGN:
    case SYNTAX_UPDATE:
        return check_assignment(checker, syntax, statement);
    case SYNTAX_EVALUATE:
        return check_evaluation(checker, syntax, statement);
    case SYNTAX_IF:
    case SYNTAX_CHOOSE:
        return check_branches(checker, syntax, statement);
    case SYNTAX_WHILE:
        statement->kind = STATEMENT_WHILE;
        statement->value = check_as(checker, syntax->parts[0], &bool_type, NULL);
        check_loop_body(checker, syntax, statement);
        return statement->value != NULL;
    case SYNTAX_FOR:
        return check_for(checker, syntax, statement);
    case SYNTAX_BREAK:
    case SYNTAX_CONTINUE:
        return check_jump(checker, syntax, statement);
    case SYNTAX_RETURN:
        return check_return(checker, syntax, statement);
    case SYNTAX_END:
        statement->kind = STATEMENT_END;
        statement->effects = EFFECT_ENDS;
        checker->context.is_reachable = false;
        return true;
    default:
        return check_reward(checker, syntax, statement);
    }
}

Block check_block(Checker *checker, const Syntax *syntax)
{
    const Statement **statements =
        ARENA_ARRAY(checker->arena, const Statement *, syntax->item_count);
    Block block = {.statements = statements};
    guint outer_block = scope_open(checker);
    checker->depth++;
    FOR_EACH_ITEM (item, syntax) {
        Statement *statement = ARENA_NEW(checker->arena, Statement);
        statement->span = item->span;
        if (!check_statement(checker, item, statement)) {
            checker->context.has_errors = true;
            continue;
        }
        statement->effects |= effects_of(statement->target) | effects_of(statement->value) |
                              effects_of(statement->limit) | statement->body.effects;
        block.effects |= statement->effects;
        statements[block.count++] = statement;
    }
    checker->depth--;
    scope_close(checker, outer_block);
    return block;
}
