/* Flattens the lowered form to instructions in one pass. Tests become jumps, so a bool is seldom
 * stored. No routine calls itself, so each local has a fixed place and there is no stack; a routine
 * is written after the first that calls it. A jump to a place not yet written joins a chain through
 * the targets of those before it. */
#include "tree/bytecode.h"

#include <math.h>
#include <string.h>

#include "tree/lower.h"

/* The latest target that waits for a place, or NO_JUMPS. */
typedef int32_t Jumps;
enum { NO_JUMPS = 0 };

/* A routine's scratch holds the way back, its result and then its locals. */
enum { WAY_BACK, RESULT, FIRST_LOCAL };

typedef struct Callee Callee;
struct Callee {
    Routine *routine;
    int32_t scratch;
    int32_t start; /* 0 until it is written */
    Jumps calls;
};

typedef struct {
    Arena *arena;
    int32_t *code;
    int32_t length, room;
    int32_t scratch_words;
    GPtrArray *callees; /* by a routine's `place`, less one; null until there is a call */
    const Callee *current;
    bool is_entry;
} Assembler;

/* Where control goes after a list of steps, and on a break. */
typedef struct {
    Jumps *breaks;
    const Step *after_break; /* the next step then run, if that is known */
} Exits;

static void put(Assembler *assembler, const int32_t *words, int32_t count)
{
    if (assembler->length + count > assembler->room) {
        assembler->room = 2 * (assembler->length + count) + 128;
        assembler->code = g_renew(int32_t, assembler->code, assembler->room);
    }
    memcpy(&assembler->code[assembler->length], words, (size_t)count * sizeof *words);
    assembler->length += count;
}

#define PUT(assembler, ...)                                                                        \
    put(assembler, (const int32_t[]){__VA_ARGS__},                                                 \
        (int32_t)(sizeof((const int32_t[]){__VA_ARGS__}) / sizeof(int32_t)))

/* Ends an instruction with a target that is not yet known. */
static void put_target(Assembler *assembler, Jumps *jumps)
{
    PUT(assembler, *jumps);
    *jumps = assembler->length - 1;
}

static void put_jump(Assembler *assembler, Jumps *jumps)
{
    PUT(assembler, BTQ_JUMP);
    put_target(assembler, jumps);
}

static void land(Assembler *assembler, Jumps jumps)
{
    while (jumps != NO_JUMPS) {
        Jumps earlier = assembler->code[jumps];
        assembler->code[jumps] = assembler->length;
        jumps = earlier;
    }
}

static int32_t place_in(BtqBank bank, int64_t index)
{
    return (int32_t)(index * 4 + bank);
}

static int32_t new_place(Assembler *assembler)
{
    return place_in(BTQ_BANK_SCRATCH, assembler->scratch_words++);
}

static int32_t place_of_local(const Callee *callee, int32_t local)
{
    return place_in(BTQ_BANK_SCRATCH, callee->scratch + FIRST_LOCAL + local);
}

static Callee *new_callee(Assembler *assembler, Routine *routine)
{
    Callee *callee = ARENA_NEW(assembler->arena, Callee);
    *callee = (Callee){.routine = routine, .scratch = assembler->scratch_words};
    assembler->scratch_words += FIRST_LOCAL + routine->local_count;
    return callee;
}

static Callee *find_callee(Assembler *assembler, Routine *routine)
{
    if (assembler->callees == NULL)
        assembler->callees = g_ptr_array_new();
    if (routine->place == 0) {
        g_ptr_array_add(assembler->callees, new_callee(assembler, routine));
        routine->place = (int32_t)assembler->callees->len;
    }
    return g_ptr_array_index(assembler->callees, routine->place - 1);
}

static void put_value(Assembler *assembler, const Term *term, int32_t to);

/* The place that holds the term's value, with any code that it takes to put it there. */
static int32_t place_of(Assembler *assembler, const Term *term)
{
    if (term->kind == TERM_INPUT)
        return place_in(BTQ_BANK_INPUTS, term->number);
    if (term->kind == TERM_LOCAL)
        return place_of_local(assembler->current, term->local->place);
    if (term->kind == TERM_SLOT)
        return place_in(BTQ_BANK_MEMORY, term->slot->word);
    int32_t place = new_place(assembler);
    put_value(assembler, term, place);
    return place;
}

static void put_range_test(Assembler *assembler, int32_t place, int32_t low, int32_t high,
                           bool wanted, Jumps *jumps)
{
    PUT(assembler, wanted ? BTQ_JUMP_WITHIN : BTQ_JUMP_OUTSIDE, place, low,
        (int32_t)((uint32_t)high - (uint32_t)low));
    put_target(assembler, jumps);
}

static bool is_edge_test(const Term *test)
{
    return (test->kind == TERM_LESS || test->kind == TERM_LESS_EQUAL) &&
           test->operands[0]->type == TYPE_FLOAT && test->operands[1]->kind == TERM_CONSTANT &&
           isfinite(test->operands[1]->value.real);
}

/* Jumps if the test comes out as `wanted`, and otherwise goes on. */
static void put_test(Assembler *assembler, const Term *test, bool wanted, Jumps *jumps)
{
    if (test->kind == TERM_NOT) {
        put_test(assembler, test->operands[0], !wanted, jumps);
    } else if (test->kind == TERM_AND || test->kind == TERM_OR) {
        bool decider = test->kind == TERM_OR;
        Jumps past = NO_JUMPS;
        for (int32_t i = 0; i + 1 < test->operand_count; i++)
            put_test(assembler, test->operands[i], decider, decider == wanted ? jumps : &past);
        put_test(assembler, test->operands[test->operand_count - 1], wanted, jumps);
        land(assembler, past);
    } else if (test->kind == TERM_WITHIN) {
        put_range_test(assembler, place_of(assembler, test->operands[0]), test->low, test->high,
                       wanted, jumps);
    } else if (is_edge_test(test)) {
        BtqValue edge = test->operands[1]->value;
        if (test->kind == TERM_LESS_EQUAL)
            edge.real = nextafterf(edge.real, INFINITY);
        int32_t place = place_of(assembler, test->operands[0]);
        PUT(assembler, wanted ? BTQ_JUMP_BELOW : BTQ_JUMP_NOT_BELOW, place, edge.integer);
        put_target(assembler, jumps);
    } else {
        put_range_test(assembler, place_of(assembler, test), 0, 0, !wanted, jumps);
    }
}

static void put_choice(Assembler *assembler, const Term *test, const Term *yes, const Term *no,
                       int32_t to)
{
    Jumps otherwise = NO_JUMPS;
    Jumps done = NO_JUMPS;
    put_test(assembler, test, false, &otherwise);
    put_value(assembler, yes, to);
    put_jump(assembler, &done);
    land(assembler, otherwise);
    put_value(assembler, no, to);
    land(assembler, done);
}

/* Gives the place of the result. */
static int32_t put_call(Assembler *assembler, const Term *call)
{
    Callee *callee = find_callee(assembler, call->routine);
    /* An argument may call the same routine, so none is stored until all are known. */
    int32_t *places = ARENA_ARRAY(assembler->arena, int32_t, call->operand_count);
    for (int32_t i = 0; i < call->operand_count; i++)
        places[i] = place_of(assembler, call->operands[i]);
    for (int32_t i = 0; i < call->operand_count; i++)
        PUT(assembler, BTQ_MOVE, place_of_local(callee, i), places[i], places[i]);
    PUT(assembler, BTQ_CALL, place_in(BTQ_BANK_SCRATCH, callee->scratch + WAY_BACK));
    if (callee->start != 0)
        PUT(assembler, callee->start);
    else
        put_target(assembler, &callee->calls);
    return place_in(BTQ_BANK_SCRATCH, callee->scratch + RESULT);
}

static void put_look_up(Assembler *assembler, const Term *term, int32_t to)
{
    int32_t index = place_of(assembler, term->operands[0]);
    Jumps past = NO_JUMPS;
    put_jump(assembler, &past);
    int32_t table = assembler->length;
    put(assembler, term->table->values, (int32_t)term->table->count);
    land(assembler, past);
    PUT(assembler, BTQ_LOOK_UP, to, index, table);
}

static void put_arithmetic(Assembler *assembler, const Term *term, int32_t to)
{
    /* For ints or bools, and for floats. */
    static const BtqInstruction instructions[][2] = {
        [TERM_EQUAL] = {BTQ_EQUAL, BTQ_FLOAT_EQUAL},
        [TERM_LESS] = {BTQ_LESS, BTQ_FLOAT_LESS},
        [TERM_LESS_EQUAL] = {BTQ_LESS_EQUAL, BTQ_FLOAT_LESS_EQUAL},
        [TERM_ADD] = {BTQ_ADD, BTQ_FLOAT_ADD},
        [TERM_SUBTRACT] = {BTQ_SUBTRACT, BTQ_FLOAT_SUBTRACT},
        [TERM_MULTIPLY] = {BTQ_MULTIPLY, BTQ_FLOAT_MULTIPLY},
        [TERM_DIVIDE] = {BTQ_DIVIDE, BTQ_FLOAT_DIVIDE},
        [TERM_FLOOR_DIVIDE] = {[1] = BTQ_FLOAT_FLOOR_DIVIDE},
        [TERM_BIT_AND] = {BTQ_BIT_AND},
        [TERM_BIT_XOR] = {BTQ_BIT_XOR},
        [TERM_SHIFT_RIGHT] = {BTQ_SHIFT_RIGHT},
        [TERM_SQUARE_ROOT] = {[1] = BTQ_FLOAT_SQUARE_ROOT},
        [TERM_TO_FLOAT] = {BTQ_TO_FLOAT},
        [TERM_TO_INT] = {BTQ_MOVE, BTQ_FLOAT_TO_INT},
    };
    int32_t left = place_of(assembler, term->operands[0]);
    int32_t right = term->operand_count > 1 ? place_of(assembler, term->operands[1]) : left;
    PUT(assembler, instructions[term->kind][term->operands[0]->type == TYPE_FLOAT], to, left,
        right);
}

static void put_run(Assembler *assembler, BtqInstruction instruction, const Term *run, int32_t to)
{
    PUT(assembler, instruction, to, run->operands[0]->value.integer,
        run->operands[1]->value.integer);
}

static void put_value(Assembler *assembler, const Term *term, int32_t to)
{
    switch (term->kind) {
    case TERM_CONSTANT:
        PUT(assembler, BTQ_SET, to, term->value.integer);
        break;
    case TERM_INPUT:
    case TERM_LOCAL:
    case TERM_SLOT:
    case TERM_CALL: {
        int32_t from =
            term->kind == TERM_CALL ? put_call(assembler, term) : place_of(assembler, term);
        PUT(assembler, BTQ_MOVE, to, from, from);
        break;
    }
    case TERM_TABLE:
        put_look_up(assembler, term, to);
        break;
    case TERM_RUN:
        put_run(assembler, BTQ_RUN, term, to);
        break;
    case TERM_SPEC_TEST:
        PUT(assembler, BTQ_TEST, to, term->number);
        break;
    case TERM_WITHIN:
    case TERM_NOT:
    case TERM_AND:
    case TERM_OR:
        put_choice(assembler, term, term_bool(true), term_bool(false), to);
        break;
    case TERM_CHOOSE:
        put_choice(assembler, term->operands[0], term->operands[1], term->operands[2], to);
        break;
    default:
        put_arithmetic(assembler, term, to);
    }
}

static void put_return(Assembler *assembler, const Term *value)
{
    if (assembler->is_entry) {
        int32_t status = place_of(assembler, value);
        PUT(assembler, BTQ_FINISH, status);
        return;
    }
    int32_t scratch = assembler->current->scratch;
    if (value != NULL)
        put_value(assembler, value, place_in(BTQ_BANK_SCRATCH, scratch + RESULT));
    PUT(assembler, BTQ_RETURN, place_in(BTQ_BANK_SCRATCH, scratch + WAY_BACK));
}

static bool only_breaks(const Step *step)
{
    return step != NULL && step->kind == STEP_IF && step->otherwise.first == NULL &&
           step->body.first != NULL && step->body.first->kind == STEP_BREAK;
}

/* Whether this is the way that most ticks end: status = run; if (status != failure) break; and
 * then return status. */
static bool runs_and_finishes(const Assembler *assembler, const Step *step, Exits exits)
{
    if (!assembler->is_entry || step->term->kind != TERM_RUN || !only_breaks(step->next) ||
        exits.after_break == NULL || exits.after_break->kind != STEP_RETURN)
        return false;
    const Term *test = step->next->term;
    return test->kind == TERM_NOT && test->operands[0]->meaning == MEANS_STATUS &&
           test->operands[0]->low == BTQ_FAILURE;
}

static void put_steps(Assembler *assembler, const Steps *steps, Exits exits, const Step *after);

static void put_if(Assembler *assembler, const Step *step, Exits exits, const Step *after)
{
    if (only_breaks(step)) {
        put_test(assembler, step->term, true, exits.breaks);
        return;
    }
    Jumps otherwise = NO_JUMPS;
    Jumps done = NO_JUMPS;
    put_test(assembler, step->term, false, &otherwise);
    put_steps(assembler, &step->body, exits, after);
    if (step->otherwise.first != NULL && !step->body.is_closed)
        put_jump(assembler, &done);
    land(assembler, otherwise);
    put_steps(assembler, &step->otherwise, exits, after);
    land(assembler, done);
}

static void put_block(Assembler *assembler, const Step *step, const Step *after)
{
    Jumps breaks = NO_JUMPS;
    int32_t start = assembler->length;
    bool loops = step->kind == STEP_LOOP;
    put_steps(assembler, &step->body, (Exits){&breaks, after}, loops ? NULL : after);
    if (loops)
        PUT(assembler, BTQ_JUMP, start);
    land(assembler, breaks);
}

/* `after` is the step that follows the last, if that is known. */
static void put_steps(Assembler *assembler, const Steps *steps, Exits exits, const Step *after)
{
    for (const Step *step = steps->first; step != NULL; step = step->next) {
        const Step *following = step->next != NULL ? step->next : after;
        switch (step->kind) {
        case STEP_SET_LOCAL: {
            int32_t to = place_of_local(assembler->current, step->local->place);
            if (runs_and_finishes(assembler, step, exits)) {
                put_run(assembler, BTQ_RUN_OR_FINISH, step->term, to);
                step = step->next;
            } else {
                put_value(assembler, step->term, to);
            }
            break;
        }
        case STEP_SET_SLOT:
            put_value(assembler, step->term, place_in(BTQ_BANK_MEMORY, step->slot->word));
            break;
        case STEP_DO:
            put_call(assembler, step->term);
            break;
        case STEP_HALT: {
            int32_t action = place_of(assembler, step->term);
            PUT(assembler, BTQ_HALT, action);
            break;
        }
        case STEP_IF:
            put_if(assembler, step, exits, following);
            break;
        case STEP_ONCE:
        case STEP_LOOP:
            put_block(assembler, step, following);
            break;
        case STEP_BREAK:
            put_jump(assembler, exits.breaks);
            break;
        case STEP_RETURN:
            put_return(assembler, step->term);
            break;
        case STEP_COMMENT:
            break;
        }
    }
}

static void put_routine(Assembler *assembler, Callee *callee)
{
    assembler->current = callee;
    callee->start = assembler->length;
    land(assembler, callee->calls);
    put_steps(assembler, &callee->routine->body, (Exits){0}, NULL);
    if (!callee->routine->body.is_closed)
        put_return(assembler, NULL);
}

const BtqProgram *bytecode_from_tree(Arena *arena, const Interface *interface, const Node *root,
                                     GError **error)
{
    g_autoptr(Arena) workspace = arena_new();
    Vocabulary vocabulary = {.arena = workspace, .interface = interface};
    const Outline *outline = lower_outline(&vocabulary, root, false, error);
    if (outline == NULL)
        return NULL;
    BtqProgram *program = ARENA_NEW(arena, BtqProgram);
    Routine *tick = lower_for_simulator(outline, &program->memory_words);

    Assembler assembler = {.arena = workspace, .is_entry = true};
    put_routine(&assembler, new_callee(&assembler, tick));
    assembler.is_entry = false;
    for (guint i = 0; assembler.callees != NULL && i < assembler.callees->len; i++)
        put_routine(&assembler, g_ptr_array_index(assembler.callees, i));

    program->code = arena_copy(arena, assembler.code, (size_t)assembler.length, sizeof(int32_t));
    program->length = (uint32_t)assembler.length;
    program->scratch_words = (uint32_t)assembler.scratch_words;
    program->follows_state = outline->follows_state;
    program->is_memoryless = !outline->needs_memory;
    g_free(assembler.code);
    g_clear_pointer(&assembler.callees, g_ptr_array_unref);
    return program;
}
