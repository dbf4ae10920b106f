/* The interpreter of lowered trees. Most of a tick is fused tests and jumps; arithmetic, which few
 * trees have, is kept out of the main loop. */
#include "btq_program.h"

#include <string.h>

#include "btq_math.h"

/* A program with memory keeps its seed in the second word. One without uses the two for halting. */
enum { BTQ_SEED_WORD = 1, BTQ_RUNNING_LEAF_WORD = 0, BTQ_RUNNING_ACTION_WORD = 1 };

typedef struct {
    const void *banks[3];
    uint32_t *memory;
    uint32_t *scratch;
} BtqMachine;

void btq_program_start(const BtqProgram *program, uint32_t *memory, uint32_t seed)
{
    memset(memory, 0, program->memory_words * sizeof *memory);
    memory[BTQ_SEED_WORD] = seed;
}

/* A place is also an offset in bytes, once its bank is taken off. */
static inline BtqValue btq_load(const BtqMachine *machine, int32_t place)
{
    BtqValue value;
    memcpy(&value, (const char *)machine->banks[place & 3] + (place & ~3), sizeof value);
    return value;
}

static inline void btq_store(const BtqMachine *machine, int32_t place, int32_t bits)
{
    uint32_t *bank = (place & 3) == BTQ_BANK_MEMORY ? machine->memory : machine->scratch;
    bank[place >> 2] = (uint32_t)bits;
}

static int32_t btq_bits_of(float real)
{
    BtqValue value;
    value.real = real;
    return value.integer;
}

static int32_t btq_calculate(int32_t instruction, BtqValue a, BtqValue b)
{
    uint32_t left = (uint32_t)a.integer;
    uint32_t right = (uint32_t)b.integer;
    switch (instruction) {
    case BTQ_EQUAL:
        return left == right;
    case BTQ_LESS:
        return a.integer < b.integer;
    case BTQ_LESS_EQUAL:
        return a.integer <= b.integer;
    case BTQ_ADD:
        return (int32_t)(left + right);
    case BTQ_SUBTRACT:
        return (int32_t)(left - right);
    case BTQ_MULTIPLY:
        return (int32_t)(left * right);
    case BTQ_DIVIDE:
        return a.integer / b.integer;
    case BTQ_BIT_AND:
        return (int32_t)(left & right);
    case BTQ_BIT_XOR:
        return (int32_t)(left ^ right);
    case BTQ_SHIFT_RIGHT:
        return (int32_t)(left >> right);
    case BTQ_TO_FLOAT:
        return btq_bits_of((float)a.integer);
    case BTQ_FLOAT_EQUAL:
        return a.real == b.real;
    case BTQ_FLOAT_LESS:
        return a.real < b.real;
    case BTQ_FLOAT_LESS_EQUAL:
        return a.real <= b.real;
    case BTQ_FLOAT_ADD:
        return btq_bits_of(a.real + b.real);
    case BTQ_FLOAT_SUBTRACT:
        return btq_bits_of(a.real - b.real);
    case BTQ_FLOAT_MULTIPLY:
        return btq_bits_of(a.real * b.real);
    case BTQ_FLOAT_DIVIDE:
        return btq_bits_of(a.real / b.real);
    case BTQ_FLOAT_FLOOR_DIVIDE:
        return btq_bits_of(btq_floor_divide_float(a.real, b.real));
    case BTQ_FLOAT_SQUARE_ROOT:
        return btq_bits_of(btq_sqrt(a.real));
    case BTQ_FLOAT_TO_INT:
        return (int32_t)a.real;
    default:
        return a.integer;
    }
}

static inline bool btq_is_within(const BtqMachine *machine, const int32_t *next)
{
    return (uint32_t)btq_load(machine, next[1]).integer - (uint32_t)next[2] <= (uint32_t)next[3];
}

static inline bool btq_is_below(const BtqMachine *machine, const int32_t *next)
{
    BtqValue edge = {next[2]};
    return btq_load(machine, next[1]).real < edge.real;
}

static BtqStatus btq_execute(const int32_t *code, uint32_t *memory, uint32_t *scratch,
                             const BtqValue *inputs, const BtqProgramHost *host)
{
    const BtqMachine machine = {{inputs, scratch, memory}, memory, scratch};
    for (const int32_t *next = code;;) {
        switch (next[0]) {
        case BTQ_FINISH:
            return (BtqStatus)btq_load(&machine, next[1]).integer;
        case BTQ_JUMP:
            next = code + next[1];
            break;
        case BTQ_JUMP_WITHIN:
            next = btq_is_within(&machine, next) ? code + next[4] : next + 5;
            break;
        case BTQ_JUMP_OUTSIDE:
            next = btq_is_within(&machine, next) ? next + 5 : code + next[4];
            break;
        case BTQ_JUMP_BELOW:
            next = btq_is_below(&machine, next) ? code + next[3] : next + 4;
            break;
        case BTQ_JUMP_NOT_BELOW:
            next = btq_is_below(&machine, next) ? next + 4 : code + next[3];
            break;
        case BTQ_RUN:
        case BTQ_RUN_OR_FINISH: {
            BtqStatus status = host->run(host->user, next[2], next[3]);
            if (next[0] == BTQ_RUN_OR_FINISH && status != BTQ_FAILURE)
                return status;
            btq_store(&machine, next[1], (int32_t)status);
            next += 4;
            break;
        }
        case BTQ_HALT:
            if (host->halt != NULL)
                host->halt(host->user, btq_load(&machine, next[1]).integer);
            next += 2;
            break;
        case BTQ_TEST:
            btq_store(&machine, next[1], host->test(host->user, next[2]));
            next += 3;
            break;
        case BTQ_CALL:
            btq_store(&machine, next[1], (int32_t)(next + 3 - code));
            next = code + next[2];
            break;
        case BTQ_RETURN:
            next = code + btq_load(&machine, next[1]).integer;
            break;
        case BTQ_SET:
            btq_store(&machine, next[1], next[2]);
            next += 3;
            break;
        case BTQ_LOOK_UP:
            btq_store(&machine, next[1], code[next[3] + btq_load(&machine, next[2]).integer]);
            next += 4;
            break;
        default:
            btq_store(
                &machine, next[1],
                btq_calculate(next[0], btq_load(&machine, next[2]), btq_load(&machine, next[3])));
            next += 4;
        }
    }
}

/* A memoryless program keeps no record of what is running, so one is kept beside it for a host that
 * wants to hear of halts. */
typedef struct {
    const BtqProgramHost *host;
    uint32_t *memory;
} BtqWatcher;

static void btq_halt_unless_at(const BtqWatcher *watcher, int32_t leaf)
{
    uint32_t running = watcher->memory[BTQ_RUNNING_LEAF_WORD];
    watcher->memory[BTQ_RUNNING_LEAF_WORD] = 0;
    if (running != 0 && running != (uint32_t)(leaf + 1))
        watcher->host->halt(watcher->host->user, (int32_t)watcher->memory[BTQ_RUNNING_ACTION_WORD]);
}

static BtqStatus btq_watched_run(void *user, int32_t action, int32_t leaf)
{
    const BtqWatcher *watcher = user;
    btq_halt_unless_at(watcher, leaf);
    BtqStatus status = watcher->host->run(watcher->host->user, action, leaf);
    watcher->memory[BTQ_RUNNING_LEAF_WORD] = status == BTQ_RUNNING ? (uint32_t)leaf + 1 : 0;
    watcher->memory[BTQ_RUNNING_ACTION_WORD] = (uint32_t)action;
    return status;
}

static bool btq_watched_test(void *user, int32_t spec_test)
{
    const BtqProgramHost *host = ((const BtqWatcher *)user)->host;
    return host->test(host->user, spec_test);
}

BtqStatus btq_program_tick(const BtqProgram *program, uint32_t *memory, uint32_t *scratch,
                           const BtqValue *inputs, const BtqProgramHost *host)
{
    if (host->halt == NULL || !program->is_memoryless)
        return btq_execute(program->code, memory, scratch, inputs, host);
    BtqWatcher watcher = {host, memory};
    const BtqProgramHost watched = {btq_watched_run, NULL, btq_watched_test, &watcher};
    BtqStatus status = btq_execute(program->code, memory, scratch, inputs, &watched);
    if (status != BTQ_RUNNING)
        btq_halt_unless_at(&watcher, -1);
    return status;
}
