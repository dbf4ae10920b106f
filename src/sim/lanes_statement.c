/* Statements in lanes. Each narrows `mask` to the lanes that go on to the next. */
#include <math.h>

#include "sim/lanes.h"

enum { MOST_ITERATIONS = 32, LARGEST_WHOLE_REWARD = 1 << 13, MOST_WHOLE_REWARDS = 1 << 10 };

/* Small whole numbers add up exactly in a float, in any order. */
static bool is_small_and_whole(const Expression *source)
{
    if (source->kind == EXPRESSION_CONDITIONAL)
        return is_small_and_whole(source->operands[1]) && is_small_and_whole(source->operands[2]);
    if (source->kind == EXPRESSION_WIDEN)
        return is_small_and_whole(source->operands[0]);
    if (source->kind != EXPRESSION_CONSTANT)
        return false;
    float value =
        source->type->kind == TYPE_FLOAT ? source->value.real : (float)source->value.integer;
    return fabsf(value) <= LARGEST_WHOLE_REWARD && floorf(value) == value;
}

void lanes_reward(Lanes *lanes, Mask mask, Code amount, const Expression *source)
{
    if (mask == NULL)
        return;
    if (!is_small_and_whole(source) || lanes->rewards->len > MOST_WHOLE_REWARDS) {
        Mask running = lanes->mask;
        lanes->mask = mask;
        lanes_fail_where(lanes, 3, "~btq_lanes_is_finite(%s)", amount.text);
        lanes->mask = running;
        lanes->has_whole_rewards = false;
    }
    Code earned =
        lanes_define(lanes, amount.type, 1, "(BtqFloats)(%s & (BtqInts)%s)", mask, amount.text);
    g_array_append_val(lanes->rewards, earned);
}

static void reward(Lanes *lanes, const Statement *statement)
{
    Code amount = lanes_scalar(lanes, statement->value);
    if (statement->kind == STATEMENT_REWARD_TEAM)
        lanes_fail_where(lanes, 1, "%s != %s", lanes_scalar(lanes, statement->target).text,
                         lanes_integer(lanes, lanes->generator->model->seats[0].team).text);
    else if (statement->target != NULL)
        lanes_check_handle(lanes, statement->target);
    lanes_reward(lanes, lanes->mask, amount, statement->value);
}

static void assign(Lanes *lanes, const Statement *statement)
{
    LanePlace place = lanes_place(lanes, statement->target);
    lanes->target = place_read(lanes, place);
    place_write(lanes, place, lanes_evaluate(lanes, statement->value));
}

/* The lanes that take each branch of a `choose`, but for those that took an earlier one. */
static Mask *choice_masks(Lanes *lanes, const Statement *statement)
{
    const Type *real = lanes_type(TYPE_FLOAT);
    size_t count = statement->branch_count;
    Code *sums = ARENA_ARRAY(lanes->arena, Code, count);
    for (size_t index = 0; index < count; index++) {
        Code weight = lanes_scalar(lanes, statement->branches[index].test);
        lanes_fail_where(lanes, 1, "~(%s >= 0)", weight.text);
        sums[index] =
            index == 0 ? weight
                       : lanes_define(lanes, real, 1, "%s + %s", sums[index - 1].text, weight.text);
    }
    const char *total = sums[count - 1].text;
    lanes_fail_where(lanes, 3, "(%s == 0) | ~btq_lanes_is_finite(%s)", total, total);
    Code point =
        lanes_define(lanes, real, 4, "btq_lanes_fraction(%s) * %s", lanes_roll(lanes).text, total);
    Mask *masks = ARENA_ARRAY(lanes->arena, Mask, count);
    for (size_t index = 0; index + 1 < count; index++)
        masks[index] =
            lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "%s < %s", point.text, sums[index].text)
                .text;
    masks[count - 1] = ALL_LANES;
    return masks;
}

static void branch(Lanes *lanes, const Statement *statement)
{
    Mask entered = lanes->mask;
    const Mask *choices =
        statement->kind == STATEMENT_CHOOSE ? choice_masks(lanes, statement) : NULL;
    bool is_whole = lanes->mask == entered;
    Mask finished = NULL;
    for (size_t index = 0; index < statement->branch_count && lanes->mask != NULL; index++) {
        const Expression *test = statement->branches[index].test;
        Mask undecided = lanes->mask;
        Mask holds = choices != NULL ? choices[index] : ALL_LANES;
        if (choices == NULL && test != NULL)
            holds = mask_of(lanes_scalar(lanes, test));
        is_whole &= lanes->mask == undecided;
        Mask rest = mask_without(lanes, lanes->mask, holds);
        Mask taken = lanes->mask = mask_and(lanes, lanes->mask, holds);
        lanes_run(lanes, &statement->branches[index].body);
        is_whole &= lanes->mask == taken;
        finished = mask_or(lanes, finished, lanes->mask);
        lanes->mask = rest;
    }
    lanes->mask = is_whole ? entered : mask_or(lanes, finished, lanes->mask);
}

static void iterate(Lanes *lanes, const Statement *statement, LanePlace variable, Mask takes_part)
{
    Mask entered = lanes->mask;
    Mask taken = lanes->mask = mask_and(lanes, entered, takes_part);
    lanes->frame->continued = NULL;
    lanes_bind(lanes, statement->variable, variable);
    lanes_run(lanes, &statement->body);
    if (lanes->mask == taken)
        lanes->mask = entered;
    else
        lanes->mask = mask_or(lanes, mask_or(lanes, lanes->mask, lanes->frame->continued),
                              mask_without(lanes, entered, takes_part));
}

/* Goes through every number that some lane could reach. */
static void range_loop(Lanes *lanes, const Statement *statement)
{
    const Type *boolean = lanes_type(TYPE_BOOL);
    Code first = lanes_scalar(lanes, statement->value);
    Code limit = lanes_scalar(lanes, statement->limit);
    int64_t end = limit.high + statement->includes_limit;
    if (end - first.low > MOST_ITERATIONS)
        lanes_refuse(lanes);
    for (int64_t number = first.low; number < end && !lanes->is_refused; number++) {
        Code counter = lanes_integer(lanes, number);
        Mask takes_part = ALL_LANES;
        if (number < first.high)
            takes_part = lanes_define(lanes, boolean, 1, "%s <= %s", first.text, counter.text).text;
        if (number >= limit.low + statement->includes_limit)
            takes_part = mask_and(lanes, takes_part,
                                  lanes_define(lanes, boolean, 1, "%s %s %s", counter.text,
                                               statement->includes_limit ? "<=" : "<", limit.text)
                                      .text);
        counter.type = statement->variable->type;
        iterate(lanes, statement, place_of(counter.type, leaves_of(lanes, counter)), takes_part);
    }
}

static void array_loop(Lanes *lanes, const Statement *statement)
{
    LanePlace array = lanes_place(lanes, statement->value);
    if (statement->value->type->length > MOST_ITERATIONS)
        lanes_refuse(lanes);
    for (int32_t index = 0; index < statement->value->type->length && !lanes->is_refused; index++)
        iterate(lanes, statement, place_element(lanes, array, lanes_integer(lanes, index)),
                ALL_LANES);
}

static void loop(Lanes *lanes, const Statement *statement)
{
    Frame *frame = lanes->frame;
    Mask broken = frame->broken;
    Mask continued = frame->continued;
    frame->broken = NULL;
    if (statement->kind == STATEMENT_FOR_RANGE)
        range_loop(lanes, statement);
    else if (statement->kind == STATEMENT_FOR_ARRAY)
        array_loop(lanes, statement);
    else
        lanes_refuse(lanes);
    lanes->mask = mask_or(lanes, lanes->mask, frame->broken);
    frame->broken = broken;
    frame->continued = continued;
}

static void divert(Lanes *lanes, Mask *into)
{
    *into = mask_or(lanes, *into, lanes->mask);
    lanes->mask = NULL;
}

static void leave(Lanes *lanes, const Statement *statement)
{
    Frame *frame = lanes->frame;
    if (frame->is_action) {
        Mask *same_status = &lanes->by_status[statement->status];
        *same_status = mask_or(lanes, *same_status, lanes->mask);
    } else if (statement->value != NULL) {
        Leaves value = lanes_evaluate(lanes, statement->value);
        if (frame->result.leaves == NULL)
            frame->result = value;
        else
            place_write(lanes, place_of(statement->value->type, frame->result), value);
    }
    divert(lanes, &frame->returned);
}

static void run_statement(Lanes *lanes, const Statement *statement)
{
    const Variable *variable = statement->variable;
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        lanes_bind(lanes, variable,
                   place_of(variable->type, variable->initializer != NULL
                                                ? lanes_evaluate(lanes, variable->initializer)
                                                : leaves_new(lanes, variable->type)));
        break;
    case STATEMENT_ASSIGN:
        assign(lanes, statement);
        break;
    case STATEMENT_EVALUATE:
        lanes_evaluate(lanes, statement->value);
        break;
    case STATEMENT_IF:
    case STATEMENT_CHOOSE:
        branch(lanes, statement);
        break;
    case STATEMENT_BREAK:
        divert(lanes, &lanes->frame->broken);
        break;
    case STATEMENT_CONTINUE:
        divert(lanes, &lanes->frame->continued);
        break;
    case STATEMENT_RETURN:
        leave(lanes, statement);
        break;
    case STATEMENT_END:
        divert(lanes, &lanes->ended);
        break;
    case STATEMENT_REWARD:
    case STATEMENT_REWARD_TEAM:
        reward(lanes, statement);
        break;
    default:
        loop(lanes, statement);
        break;
    }
}

void lanes_run(Lanes *lanes, const Block *block)
{
    for (size_t index = 0; index < block->count && lanes->mask != NULL && lanes_spend(lanes);
         index++)
        run_statement(lanes, block->statements[index]);
}

void lanes_run_frame(Lanes *lanes, const Block *block, Frame *frame)
{
    Frame *outer = lanes->frame;
    Mask entered = lanes->mask;
    lanes->frame = frame;
    lanes_run(lanes, block);
    lanes->frame = outer;
    lanes->mask =
        (block->effects & EFFECT_ENDS) != 0 ? mask_without(lanes, entered, lanes->ended) : entered;
}
