/* The constructors of terms and steps, with the folding that lower_build.h promises. */
#include "tree/lower_build.h"

Term *term_new(Arena *arena, TermKind kind, TypeKind type, const Term *const *operands,
               int32_t count)
{
    Term *term = arena_allocate(arena, 1, sizeof(Term) + (size_t)count * sizeof(Term *));
    const Term **list = (const Term **)(term + 1);
    for (int32_t i = 0; i < count; i++)
        list[i] = operands[i];
    term->kind = kind;
    term->type = type;
    term->operands = list;
    term->operand_count = count;
    return term;
}

const Term *term_bool(bool value)
{
    static const Term constants[] = {{.type = TYPE_BOOL, .value = {0}},
                                     {.type = TYPE_BOOL, .value = {1}}};
    return &constants[value];
}

const Term *term_meaning(Arena *arena, Meaning meaning, int32_t value)
{
    Term *term = term_new(arena, TERM_CONSTANT, TYPE_INT, NULL, 0);
    term->meaning = meaning;
    term->value.integer = value;
    return term;
}

const Term *term_int(Arena *arena, int32_t value)
{
    static const Term zero = {.type = TYPE_INT};
    return value == 0 ? &zero : term_meaning(arena, MEANS_NUMBER, value);
}

const Term *term_float(Arena *arena, float value)
{
    Term *term = term_new(arena, TERM_CONSTANT, TYPE_FLOAT, NULL, 0);
    term->value.real = value;
    return term;
}

const Term *term_input(Arena *arena, const Interface *interface, int32_t observation)
{
    TypeKind type = interface->observations[observation].type;
    Term *term = term_new(arena, TERM_INPUT, type == TYPE_ENUM ? TYPE_INT : type, NULL, 0);
    term->number = observation;
    return term;
}

const Term *term_local(Arena *arena, Local *local)
{
    Term *term = term_new(arena, TERM_LOCAL, local->type, NULL, 0);
    term->local = local;
    return term;
}

const Term *term_slot(Arena *arena, const Slot *slot)
{
    if (slot == NULL)
        return term_int(arena, 0);
    Term *term = term_new(arena, TERM_SLOT, TYPE_INT, NULL, 0);
    term->slot = slot;
    return term;
}

Table *table_new(Arena *arena, const char *name, TypeKind type, const int32_t *values, size_t count)
{
    Table *table = ARENA_NEW(arena, Table);
    *table = (Table){.name = name, .type = type, .values = values, .count = count};
    return table;
}

const Term *term_entry(Arena *arena, Table *table, const Term *index)
{
    if (index->kind == TERM_CONSTANT) {
        Term *entry = term_new(arena, TERM_CONSTANT, table->type, NULL, 0);
        entry->value.integer = table->values[index->value.integer];
        return entry;
    }
    Term *term = term_new(arena, TERM_TABLE, table->type, &index, 1);
    term->table = table;
    return term;
}

const Term *term_table(Arena *arena, const char *name, const int32_t *values, size_t count,
                       const Term *index)
{
    return term_entry(arena, table_new(arena, name, TYPE_INT, values, count), index);
}

const Term *term_call(Arena *arena, Routine *routine, const Term *const *arguments)
{
    Term *term = term_new(arena, TERM_CALL, routine->type, arguments, routine->parameter_count);
    term->routine = routine;
    return term;
}

const Term *term_within(Arena *arena, const Term *value, int32_t low, int32_t high)
{
    if (value->kind == TERM_CONSTANT)
        return term_bool(value->value.integer >= low && value->value.integer <= high);
    if (low > high || (low == INT32_MIN && high == INT32_MAX))
        return term_bool(low <= high);
    Term *term = term_new(arena, TERM_WITHIN, TYPE_BOOL, &value, 1);
    term->low = low;
    term->high = high;
    return term;
}

const Term *term_is(Arena *arena, const Term *value, int32_t wanted)
{
    return term_within(arena, value, wanted, wanted);
}

const Term *term_not(Arena *arena, const Term *operand)
{
    if (operand->kind == TERM_CONSTANT)
        return term_bool(operand->value.integer == 0);
    if (operand->kind == TERM_NOT)
        return operand->operands[0];
    if (operand->kind == TERM_WITHIN && operand->low == INT32_MIN)
        return term_within(arena, operand->operands[0], operand->high + 1, INT32_MAX);
    if (operand->kind == TERM_WITHIN && operand->high == INT32_MAX)
        return term_within(arena, operand->operands[0], INT32_MIN, operand->low - 1);
    return term_new(arena, TERM_NOT, TYPE_BOOL, &operand, 1);
}

/* Of terms that read only inputs. */
static bool is_same(const Term *left, const Term *right)
{
    if (left->kind != right->kind || left->operand_count != right->operand_count ||
        (left->kind > TERM_INPUT && left->kind < TERM_WITHIN))
        return false;
    for (int32_t i = 0; i < left->operand_count; i++) {
        if (!is_same(left->operands[i], right->operands[i]))
            return false;
    }
    return left->low == right->low && left->high == right->high;
}

/* That a subject is, or is not, from `low` to `high`. */
typedef struct {
    const Term *subject;
    int64_t low, high;
    bool is_inside;
} Claim;

static Claim claim_of(const Term *test, bool holds)
{
    if (test->kind == TERM_NOT)
        return claim_of(test->operands[0], !holds);
    if (test->kind != TERM_WITHIN)
        return (Claim){test, holds, holds, true};
    if (!holds && test->low == INT32_MIN)
        return (Claim){test->operands[0], (int64_t)test->high + 1, INT32_MAX, true};
    if (!holds && test->high == INT32_MAX)
        return (Claim){test->operands[0], INT32_MIN, (int64_t)test->low - 1, true};
    return (Claim){test->operands[0], test->low, test->high, holds};
}

/* C compilers warn of such neighbours, as they do of a comparison of a thing with itself. */
static bool is_contradiction(Claim first, Claim second)
{
    if (!first.is_inside)
        return second.is_inside && is_contradiction(second, first);
    bool excludes = second.is_inside ? first.high < second.low || second.high < first.low
                                     : second.low <= first.low && first.high <= second.high;
    return excludes && is_same(first.subject, second.subject);
}

const Term *term_join(Arena *arena, TermKind kind, const Term *const *operands, int32_t count)
{
    bool decider = kind == TERM_OR;
    const Term *open = term_bool(!decider);
    int32_t open_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (term_is_always(operands[i], decider))
            return operands[i];
        if (operands[i]->kind != TERM_CONSTANT) {
            if (is_contradiction(claim_of(open, !decider), claim_of(operands[i], !decider)))
                return term_bool(decider);
            open = operands[i];
            open_count++;
        }
    }
    if (open_count <= 1)
        return open;
    Term *term = term_new(arena, kind, TYPE_BOOL, operands, count);
    const Term **list = (const Term **)term->operands;
    term->operand_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (operands[i]->kind != TERM_CONSTANT)
            list[term->operand_count++] = operands[i];
    }
    return term;
}

const Term *term_and(Arena *arena, const Term *left, const Term *right)
{
    return term_join(arena, TERM_AND, (const Term *[]){left, right}, 2);
}

const Term *term_or(Arena *arena, const Term *left, const Term *right)
{
    return term_join(arena, TERM_OR, (const Term *[]){left, right}, 2);
}

const Term *term_choose(Arena *arena, const Term *test, const Term *yes, const Term *no)
{
    if (test->kind == TERM_CONSTANT)
        return test->value.integer != 0 ? yes : no;
    if (test->kind == TERM_NOT)
        return term_choose(arena, test->operands[0], no, yes);
    return term_new(arena, TERM_CHOOSE, yes->type, (const Term *[]){test, yes, no}, 3);
}

/* A comparison of an int with a constant takes one form, so that every stage meets only that. */
static const Term *compare_with_constant(Arena *arena, TermKind kind, const Term *left,
                                         const Term *right)
{
    bool is_right = right->kind == TERM_CONSTANT;
    int64_t bound = (is_right ? right : left)->value.integer;
    int64_t low = kind == TERM_EQUAL || !is_right ? bound + (kind == TERM_LESS) : INT32_MIN;
    int64_t high = kind == TERM_EQUAL || is_right ? bound - (kind == TERM_LESS) : INT32_MAX;
    if (low > high)
        return term_bool(false);
    return term_within(arena, is_right ? left : right, (int32_t)low, (int32_t)high);
}

const Term *term_binary(Arena *arena, TermKind kind, const Term *left, const Term *right)
{
    bool is_comparison = kind <= TERM_LESS_EQUAL;
    if (is_comparison && (left->type != TYPE_FLOAT || kind == TERM_LESS) && is_same(left, right))
        return term_bool(kind != TERM_LESS);
    if (left->type == TYPE_INT) {
        if (is_comparison && (left->kind == TERM_CONSTANT || right->kind == TERM_CONSTANT))
            return compare_with_constant(arena, kind, left, right);
        if (kind == TERM_ADD && term_is_always(left, 0))
            return right;
        if (((kind == TERM_ADD || kind == TERM_SUBTRACT) && term_is_always(right, 0)) ||
            (kind == TERM_MULTIPLY && term_is_always(right, 1)))
            return left;
    }
    return term_new(arena, kind, is_comparison ? TYPE_BOOL : left->type,
                    (const Term *[]){left, right}, 2);
}

const Term *term_wrapping(Arena *arena, TermKind kind, const Term *left, const Term *right)
{
    const Term *term = term_binary(arena, kind, left, right);
    if (term != left && term != right && term->kind >= TERM_ADD && term->kind <= TERM_MULTIPLY)
        ((Term *)term)->may_wrap = term->type == TYPE_INT;
    return term;
}

const Term *term_unary(Arena *arena, TermKind kind, const Term *operand)
{
    return term_new(arena, kind, kind == TERM_TO_INT ? TYPE_INT : TYPE_FLOAT, &operand, 1);
}

Cursor build_routine(Arena *arena, const char *name, TypeKind type)
{
    Routine *routine = ARENA_NEW(arena, Routine);
    routine->name = name;
    routine->type = type;
    return (Cursor){.arena = arena, .routine = routine, .steps = &routine->body};
}

const Term *build_local(Cursor at, const char *name, TypeKind type)
{
    Routine *routine = at.routine;
    Local *local = ARENA_NEW(at.arena, Local);
    *local = (Local){.name = name, .type = type, .place = routine->local_count++};
    *(routine->last_local == NULL ? &routine->locals : &routine->last_local->next) = local;
    routine->last_local = local;
    return term_local(at.arena, local);
}

const Term *build_parameter(Cursor at, const char *name, TypeKind type)
{
    at.routine->parameter_count++;
    return build_local(at, name, type);
}

/* In a closed list the step is made but not added. */
static Step *add_step(Cursor at, StepKind kind, const Term *term)
{
    Step *step = ARENA_NEW(at.arena, Step);
    step->kind = kind;
    step->term = term;
    if (at.steps->is_closed) {
        step->body.is_closed = step->otherwise.is_closed = true;
        return step;
    }
    *(at.steps->last == NULL ? &at.steps->first : &at.steps->last->next) = step;
    at.steps->last = step;
    return step;
}

void build_set(Cursor at, const Term *local, const Term *value)
{
    add_step(at, STEP_SET_LOCAL, value)->local = local->local;
}

const Term *build_variable(Cursor at, const char *name, const Term *value)
{
    const Term *local = build_local(at, name, value->type);
    build_set(at, local, value);
    return local;
}

const Term *build_let(Cursor at, const char *name, const Term *value)
{
    return value->kind == TERM_CONSTANT ? value : build_variable(at, name, value);
}

void build_store(Cursor at, const Slot *slot, const Term *value)
{
    if (slot != NULL)
        add_step(at, STEP_SET_SLOT, value)->slot = slot;
}

void build_call(Cursor at, Routine *routine)
{
    if (routine != NULL)
        add_step(at, STEP_DO, term_call(at.arena, routine, NULL));
}

void build_halt(Cursor at, const Term *action)
{
    add_step(at, STEP_HALT, action);
}

void build_break(Cursor at)
{
    if (!at.steps->is_closed)
        *at.is_broken = true;
    add_step(at, STEP_BREAK, NULL);
    at.steps->is_closed = true;
}

void build_return(Cursor at, const Term *value)
{
    add_step(at, STEP_RETURN, value);
    at.steps->is_closed = true;
}

void build_comment(Cursor at, const char *text)
{
    if (text != NULL)
        add_step(at, STEP_COMMENT, NULL)->text = text;
}

static Cursor moved(Cursor at, Steps *steps)
{
    at.steps = steps;
    return at;
}

static Cursor nowhere(Cursor at)
{
    Steps *steps = ARENA_NEW(at.arena, Steps);
    steps->is_closed = true;
    return moved(at, steps);
}

Cursor build_if(Cursor at, const Term *test)
{
    if (test->kind == TERM_CONSTANT)
        return test->value.integer != 0 ? at : nowhere(at);
    return moved(at, &add_step(at, STEP_IF, test)->body);
}

Branches build_if_else(Cursor at, const Term *test)
{
    if (test->kind == TERM_CONSTANT)
        return test->value.integer != 0 ? (Branches){at, nowhere(at)} : (Branches){nowhere(at), at};
    Step *step = add_step(at, STEP_IF, test);
    return (Branches){moved(at, &step->body), moved(at, &step->otherwise)};
}

void build_join(Cursor at, Branches branches)
{
    if (branches.yes.steps->is_closed && branches.no.steps->is_closed)
        at.steps->is_closed = true;
}

Cursor build_begin(Cursor at, StepKind kind)
{
    at.exit = add_step(at, kind, NULL);
    at.is_broken = ARENA_NEW(at.arena, bool);
    return moved(at, &at.exit->body);
}

/* A STEP_ONCE that nothing breaks is only its body. */
static void unwrap(Cursor at, Step *once)
{
    Steps body = once->body;
    if (body.first == NULL) {
        once->kind = STEP_IF;
        once->term = term_bool(false);
        return;
    }
    *once = *body.first;
    at.steps->last = body.last == body.first ? once : body.last;
}

void build_end(Cursor at, Cursor body)
{
    if (*body.is_broken || at.steps->is_closed)
        return;
    at.steps->is_closed = body.exit->kind == STEP_LOOP || body.steps->is_closed;
    if (body.exit->kind == STEP_ONCE)
        unwrap(at, body.exit);
}
