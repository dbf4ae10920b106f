/* The host of the conformance suite for the C interface; see README.md. Of the C library it needs
 * only `read` and `write`, so that it also runs where there is none.
 *
 * Every agent's types have the same layout, so the first's serve for all. */
#include "cases.h"

long read(int file, void *bytes, size_t count);
long write(int file, const void *bytes, size_t count);

enum { MOST_ROWS = 128, ANSWER_COUNT = 8, GUARD_COUNT = 10, BUCKET_COUNT = 5 };

typedef void (*Function)(void);
typedef bool Guard(const case0_inputs *);
typedef int32_t Bucketing(const case0_inputs *);

typedef struct {
    Function guards[GUARD_COUNT], buckets[BUCKET_COUNT];
    Function valid, decide, decide_many, tick, abort, leaf, seed, elapse;
    Function memory_size, leaf_count, leaf_line, leaf_action, leaf_label, action_name;
} Agent;

#define CASE(n)                                                                                    \
    {{(Function)n##_level_is_low, (Function)n##_level_is_middle, (Function)n##_level_is_high,      \
      (Function)n##_level_is_top, (Function)n##_mood_is_calm, (Function)n##_mood_is_wary,          \
      (Function)n##_mood_is_angry, (Function)n##_speed_is_slow, (Function)n##_speed_is_brisk,      \
      (Function)n##_speed_is_fast},                                                                \
     {(Function)n##_count_bucket, (Function)n##_level_bucket, (Function)n##_mood_bucket,           \
      (Function)n##_speed_bucket, (Function)n##_angle_bucket},                                     \
     (Function)n##_inputs_valid,                                                                   \
     (Function)n##_decide,                                                                         \
     (Function)n##_decide_many,                                                                    \
     (Function)n##_tick,                                                                           \
     (Function)n##_abort,                                                                          \
     (Function)n##_leaf,                                                                           \
     (Function)n##_seed,                                                                           \
     (Function)n##_elapse,                                                                         \
     (Function)n##_memory_size,                                                                    \
     (Function)n##_leaf_count,                                                                     \
     (Function)n##_leaf_line,                                                                      \
     (Function)n##_leaf_action,                                                                    \
     (Function)n##_leaf_label,                                                                     \
     (Function)n##_action_name},

static const Agent AGENTS[] = {
#include "agents.txt"
};

typedef struct {
    char bytes[1 << 16];
    size_t next, end;
} Buffer;

typedef struct {
    Buffer in, out;
    const Agent *agent;
    case0_memory memory;
    case0_inputs inputs;
    /* Each column starts one past its array's start, since a game need not align them. */
    bool flags[MOST_ROWS], alerts[MOST_ROWS];
    int32_t counts[MOST_ROWS], levels[MOST_ROWS], totals[MOST_ROWS], moods[MOST_ROWS];
    float speeds[MOST_ROWS], angles[MOST_ROWS];
    int32_t actions[MOST_ROWS];
    size_t row_count;
    int32_t answers[ANSWER_COUNT];
    int32_t answer_count;
} Host;

/* Zero at the end. */
static char get(Host *host)
{
    if (host->in.next == host->in.end) {
        long count = read(0, host->in.bytes, sizeof host->in.bytes);
        if (count <= 0)
            return 0;
        host->in.next = 0;
        host->in.end = (size_t)count;
    }
    return host->in.bytes[host->in.next++];
}

static int32_t get_number(Host *host)
{
    uint32_t size = 0;
    bool is_negative = false;
    for (char next = get(host); next > ' '; next = get(host)) {
        is_negative |= next == '-';
        size = next == '-' ? 0 : size * 10 + (uint32_t)(next - '0');
    }
    return (int32_t)(is_negative ? 0 - size : size);
}

static float get_float(Host *host)
{
    union {
        int32_t bits;
        float real;
    } value = {get_number(host)};
    return value.real;
}

static void flush(Host *host)
{
    for (long done = 0, count = 1; count > 0 && (size_t)done < host->out.end; done += count)
        count = write(1, host->out.bytes + done, host->out.end - (size_t)done);
    host->out.end = 0;
}

static void put(Host *host, const char *text)
{
    for (; *text != '\0'; text++) {
        if (host->out.end == sizeof host->out.bytes)
            flush(host);
        host->out.bytes[host->out.end++] = *text;
    }
}

static void put_digits(Host *host, int32_t number)
{
    if (number >= 10)
        put_digits(host, number / 10);
    const char digit[] = {(char)('0' + number % 10), '\0'};
    put(host, digit);
}

static void put_number(Host *host, int32_t number)
{
    put(host, number < 0 ? " -" : " ");
    put_digits(host, number < 0 ? -number : number);
}

static int32_t latest_leaf(const Host *host)
{
    return ((int32_t(*)(const case0_memory *))host->agent->leaf)(&host->memory);
}

static void load_inputs(Host *host, size_t row)
{
    case0_inputs *in = &host->inputs;
    in->flag = host->flags[row];
    in->count = host->counts[row];
    in->level = host->levels[row];
    in->total = host->totals[row];
    in->mood = host->moods[row];
    in->speed = host->speeds[row];
    in->angle = host->angles[row];
    in->alert = host->alerts[row];
}

static btq_status run(void *user, case0_action action)
{
    Host *host = user;
    put(host, " run");
    put_number(host, action);
    put_number(host, latest_leaf(host));
    load_inputs(host, 0);
    return (btq_status)host->answers[host->answer_count++ % ANSWER_COUNT];
}

static void halt(void *user, case0_action action)
{
    put(user, " halt");
    put_number(user, action);
}

static void turn_to_agent(Host *host)
{
    int32_t number = get_number(host);
    host->agent = &AGENTS[number];
    host->row_count = 0;
    put(host, "agent");
    put_number(host, number);
    put_number(host, ((int32_t(*)(void))host->agent->memory_size)());
    put_number(host, ((int32_t(*)(void))host->agent->leaf_count)());
    put(host, "\n");
}

static void clear(Host *host)
{
    for (size_t i = 0; i < sizeof host->memory.words / sizeof(uint32_t); i++)
        ((volatile uint32_t *)host->memory.words)[i] = 0;
}

static void seed(Host *host)
{
    ((void (*)(case0_memory *, uint32_t))host->agent->seed)(&host->memory,
                                                            (uint32_t)get_number(host));
}

static void elapse(Host *host)
{
    ((void (*)(case0_memory *, uint32_t))host->agent->elapse)(&host->memory,
                                                              (uint32_t)get_number(host));
}

static void read_inputs(Host *host)
{
    size_t row = ++host->row_count;
    host->flags[row] = get_number(host) != 0;
    host->counts[row] = get_number(host);
    host->levels[row] = get_number(host);
    host->totals[row] = get_number(host);
    host->moods[row] = get_number(host);
    host->speeds[row] = get_float(host);
    host->angles[row] = get_float(host);
    host->alerts[row] = get_number(host) != 0;
    load_inputs(host, row);
}

static void ask(Host *host)
{
    const Agent *agent = host->agent;
    put(host, "ask");
    put_number(host, ((case0_action(*)(const case0_inputs *))agent->decide)(&host->inputs));
    put_number(host, ((Guard *)agent->valid)(&host->inputs));
    for (int i = 0; i < BUCKET_COUNT; i++)
        put_number(host, ((Bucketing *)agent->buckets[i])(&host->inputs));
    put(host, " ");
    for (int i = 0; i < GUARD_COUNT; i++)
        put_digits(host, ((Guard *)agent->guards[i])(&host->inputs));
    put(host, "\n");
}

static void many(Host *host)
{
    const case0_columns columns = {host->flags + 1,  host->counts + 1, host->levels + 1,
                                   host->totals + 1, host->moods + 1,  host->speeds + 1,
                                   host->angles + 1, host->alerts + 1};
    const int32_t untouched = 99;
    host->actions[host->row_count + 1] = untouched;
    ((void (*)(const case0_columns *, size_t, int32_t *))host->agent->decide_many)(
        &columns, host->row_count, host->actions + 1);
    put(host, "many");
    for (size_t row = 1; row <= host->row_count; row++)
        put_number(host, host->actions[row]);
    put(host, host->actions[host->row_count + 1] == untouched ? "\n" : " and one too many\n");
}

static void tick(Host *host)
{
    const case0_host callbacks = {run, get_number(host) != 0 ? halt : NULL, host};
    for (int i = 0; i < ANSWER_COUNT; i++)
        host->answers[i] = get_number(host);
    host->answer_count = 0;
    put(host, "tick");
    btq_status status = ((btq_status(*)(case0_memory *, const case0_inputs *, const case0_host *))
                             host->agent->tick)(&host->memory, &host->inputs, &callbacks);
    load_inputs(host, host->row_count);
    put(host, " =");
    put_number(host, (int32_t)status);
    put_number(host, latest_leaf(host));
    put(host, "\n");
}

static void describe_leaf(Host *host)
{
    const Agent *agent = host->agent;
    int32_t leaf = latest_leaf(host);
    case0_action action = ((case0_action(*)(int32_t))agent->leaf_action)(leaf);
    put(host, "leaf");
    put_number(host, leaf);
    put_number(host, ((int32_t(*)(int32_t))agent->leaf_line)(leaf));
    put_number(host, action);
    put(host, " <");
    put(host, ((const char *(*)(case0_action))agent->action_name)(action));
    put(host, "> <");
    put(host, ((const char *(*)(int32_t))agent->leaf_label)(leaf));
    put(host, ">\n");
}

static void abort_tree(Host *host)
{
    const case0_host callbacks = {run, halt, host};
    put(host, "abort");
    ((void (*)(case0_memory *, const case0_host *))host->agent->abort)(&host->memory, &callbacks);
    put(host, "\n");
}

int main(void)
{
    /* Two letters tell the words apart. */
    static const struct {
        char word[3];
        void (*obey)(Host *);
    } commands[] = {{"ag", turn_to_agent}, {"cl", clear}, {"se", seed}, {"in", read_inputs},
                    {"as", ask},           {"ma", many},  {"ti", tick}, {"le", describe_leaf},
                    {"ab", abort_tree},    {"el", elapse}};
    static Host host;
    for (char first = get(&host); first != 0; first = get(&host)) {
        char second = get(&host);
        while (get(&host) > ' ')
            continue;
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
            if (commands[i].word[0] == first && commands[i].word[1] == second)
                commands[i].obey(&host);
        }
    }
    flush(&host);
    return 0;
}
