/* The two functions that runtime/btq_lanes.h needs of a spec: what the lanes observe, and one tick.
 */
#include "sim/lanes.h"

#include "sim/world.h"

/* Past any of these the scalar code is quicker, or an episode would keep Ctrl-C waiting. */
enum { MOST_ACTIONS = 12, MOST_WORLD_LEAVES = 64, MOST_TICKS = 100000, MOST_COST = 1200 };

static bool has_free_action(const Agent *agent)
{
    for (int32_t index = 0; index < agent->action_count; index++) {
        if (agent->actions[index].requirement == NULL)
            return true;
    }
    return false;
}

/* One agent, who makes a decision on every tick. */
static bool suits_lanes(const Generator *generator, const WorldLayout *layout)
{
    const Model *model = generator->model;
    const Agent *agent = model->agents[0];
    if (model->seat_count != 1 || generator->has_grids || model->ticks > MOST_TICKS ||
        agent->active != NULL || agent->action_count > MOST_ACTIONS || !has_free_action(agent) ||
        !generator->spec->trees->behaviors[0].interface->has_states)
        return false;
    for (int32_t index = 0; index < agent->action_count; index++) {
        if (agent->actions[index].commits)
            return false;
    }
    /* The game's own code has one state, not one for each lane. */
    for (size_t index = 0; index < model->function_count; index++) {
        if (model->functions[index]->is_extern)
            return false;
    }
    int64_t leaves = 0;
    for (size_t index = 0; index < layout->field_count; index++)
        leaves += leaf_count(layout->fields[index].variable->type);
    return leaves <= MOST_WORLD_LEAVES;
}

static const char *leaf_text(Lanes *lanes, const Type *type, int32_t number)
{
    return lanes_define(lanes, type, 1, "%slanes->leaves[%d]",
                        type->kind == TYPE_FLOAT ? "(BtqFloats)" : "", number)
        .text;
}

/* Binds each state to its part of the leaves that it gives. */
static Leaves load_world(Lanes *lanes, const WorldLayout *layout)
{
    Leaves world = {ARENA_ARRAY(lanes->arena, Code, MOST_WORLD_LEAVES + 1), 0};
    for (size_t index = 0; index < layout->field_count; index++) {
        const Variable *state = layout->fields[index].variable;
        Leaves own = {world.leaves + world.count, (int32_t)leaf_count(state->type)};
        for (int32_t leaf = 0; leaf < own.count; leaf++, world.count++) {
            const Type *type = leaf_type(state->type, leaf, NULL);
            own.leaves[leaf] = code_of(type, leaf_text(lanes, type, world.count));
        }
        lanes_bind(lanes, state, place_of(state->type, own));
    }
    return world;
}

static void store_view(Lanes *lanes, const Agent *agent, Writer *ending)
{
    Code state = lanes_integer(lanes, 0);
    for (int32_t index = 0; index < agent->observation_count; index++) {
        const ModelObservation *observation = agent->observations[index];
        Code input = lanes_observation(lanes, observation);
        writer_line(ending, "view->inputs[%d] = (BtqInts)%s%s;", index, input.text,
                    observation->type->kind == TYPE_BOOL ? " & 1" : "");
        state = lanes_define(lanes, state.type, 2,
                             "btq_lanes_add(%s, btq_lanes_multiply(%s, btq_ints(%u)))", state.text,
                             lanes_bucket(lanes, observation, input).text,
                             generator_observation(lanes->generator, observation)->stride);
    }
    if (agent->observation_count == 0)
        writer_line(ending, "view->inputs[0] = btq_ints(0);");
    writer_line(ending, "view->state = %s;", state.text);
    for (size_t index = 0; index < agent->never_count; index++)
        lanes_fail_where(lanes, 0, "%s", lanes_scalar(lanes, agent->nevers[index]).text);
    for (int32_t index = 0; index < agent->action_count; index++) {
        const Expression *requirement = agent->actions[index].requirement;
        writer_line(ending, "view->available[%d] = %s;", index,
                    requirement != NULL ? lanes_scalar(lanes, requirement).text : ALL_LANES);
    }
    writer_line(ending, "return %s;", mask_code(lanes->failed).text);
}

static Mask takes(Lanes *lanes, int32_t action)
{
    return lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "action == %d", action).text;
}

typedef struct {
    Mask mask;
    Code amount;
} JudgedRow;

static JudgedRow judge_row(Lanes *lanes, const Agent *agent, const RewardRow *row)
{
    Mask running = lanes->mask;
    Mask listed = row->actions == NULL ? ALL_LANES : NULL;
    for (int32_t action = 0; row->actions != NULL && action < agent->action_count; action++)
        listed = row->actions[action] ? mask_or(lanes, listed, takes(lanes, action)) : listed;
    lanes->mask = mask_and(lanes, running, listed);
    if (row->condition != NULL)
        lanes->mask = mask_and(lanes, lanes->mask, mask_of(lanes_scalar(lanes, row->condition)));
    if ((row->amount->effects & (EFFECTS_IMPURE)) != 0)
        lanes_refuse(lanes);
    JudgedRow judged = {lanes->mask, lanes_scalar(lanes, row->amount)};
    lanes->mask = running;
    return judged;
}

/* In the order of the scalar code, since the sum of a return depends on it. */
static void pay_rows(Lanes *lanes, const Agent *agent, const JudgedRow *rows, bool for_all)
{
    for (size_t index = 0; index < agent->reward_row_count; index++) {
        const RewardRow *row = &agent->reward_rows[index];
        Mask mask = rows[index].mask;
        if (row->has_status && row->status == STATUS_SUCCESS)
            mask = mask_without(
                lanes, mask,
                mask_or(lanes, lanes->by_status[STATUS_FAILURE], lanes->by_status[STATUS_RUNNING]));
        else if (row->has_status)
            mask = mask_and(lanes, mask, lanes->by_status[row->status]);
        if ((row->actions == NULL) == for_all)
            lanes_reward(lanes, mask, rows[index].amount, row->amount);
    }
}

/* The call, if the action is only a call with constant arguments. */
static const Expression *lone_call(const ModelAction *action)
{
    if (action->body.count != 1 || action->body.statements[0]->kind != STATEMENT_EVALUATE)
        return NULL;
    const Expression *call = action->body.statements[0]->value;
    for (int32_t index = 0; index < call->operand_count; index++) {
        const Expression *operand = call->operands[index];
        bool is_plain = operand->kind == EXPRESSION_CONSTANT && operand->type->kind != TYPE_AGENT;
        if (!is_plain && operand->kind != EXPRESSION_SELF)
            return NULL;
    }
    return call->kind == EXPRESSION_CALL ? call : NULL;
}

/* Actions such as `push(-1)` and `push(1)` run as one, with the argument chosen by lane. */
static void run_calls_together(Lanes *lanes, const Agent *agent, int32_t first, bool *is_done)
{
    const Function *function = lone_call(&agent->actions[first])->function;
    Leaves *arguments = ARENA_ARRAY(lanes->arena, Leaves, (size_t)function->parameter_count);
    Mask acting = lanes->mask;
    Mask together = NULL;
    for (int32_t action = first; action < agent->action_count; action++) {
        const Expression *call = lone_call(&agent->actions[action]);
        if (call == NULL || call->function != function)
            continue;
        is_done[action] = true;
        lanes->mask = takes(lanes, action);
        together = mask_or(lanes, together, lanes->mask);
        for (int32_t index = 0; index < function->parameter_count; index++) {
            Leaves value = lanes_evaluate(lanes, call->operands[index + (function->agent != NULL)]);
            if (action == first)
                arguments[index] = value;
            else
                place_write(lanes, place_of(function->parameters[index]->type, arguments[index]),
                            value);
        }
    }
    lanes->mask = mask_and(lanes, acting, together);
    lanes_call(lanes, function, arguments);
}

static void pay_costs(Lanes *lanes, const Agent *agent)
{
    Mask acting = lanes->mask;
    for (int32_t action = 0; action < agent->action_count; action++) {
        const Expression *cost = agent->actions[action].cost;
        if (cost == NULL)
            continue;
        if ((cost->effects & EFFECT_ENDS) != 0)
            lanes_refuse(lanes);
        lanes->mask = mask_and(lanes, acting, takes(lanes, action));
        Code amount = lanes_scalar(lanes, cost);
        lanes_reward(lanes, lanes->mask, lanes_define(lanes, amount.type, 1, "-%s", amount.text),
                     cost);
    }
    lanes->mask = acting;
}

static void act(Lanes *lanes, const Agent *agent)
{
    Mask acting = lanes->mask =
        lanes_define(lanes, lanes_type(TYPE_BOOL), 2, "is_live & (action >= 0)").text;
    JudgedRow *rows = ARENA_ARRAY(lanes->arena, JudgedRow, agent->reward_row_count);
    for (size_t index = 0; index < agent->reward_row_count; index++)
        rows[index] = judge_row(lanes, agent, &agent->reward_rows[index]);
    pay_costs(lanes, agent);
    bool is_done[MOST_ACTIONS] = {false};
    for (int32_t action = 0; action < agent->action_count; action++) {
        lanes->mask = acting;
        if (is_done[action])
            continue;
        if (lone_call(&agent->actions[action]) != NULL) {
            run_calls_together(lanes, agent, action, is_done);
            continue;
        }
        lanes->mask = mask_and(lanes, acting, takes(lanes, action));
        lanes_run_frame(lanes, &agent->actions[action].body, &(Frame){.is_action = true});
    }
    pay_rows(lanes, agent, rows, false);
    pay_rows(lanes, agent, rows, true);
}

static void end_where(Lanes *lanes, const Expression *condition)
{
    lanes->mask = mask_without(lanes, "is_live", lanes->ended);
    if (condition == NULL)
        return;
    Mask holds = mask_and(lanes, lanes->mask, mask_of(lanes_scalar(lanes, condition)));
    lanes->ended = mask_or(lanes, lanes->ended, holds);
    lanes->mask = mask_without(lanes, lanes->mask, holds);
}

static void store_rewards(Lanes *lanes, Writer *ending)
{
    Code sum = code_of(lanes_type(TYPE_FLOAT), "btq_floats(0)");
    for (guint index = 0; index < lanes->rewards->len; index++) {
        Code reward = g_array_index(lanes->rewards, Code, index);
        sum = index == 0 ? reward
                         : lanes_define(lanes, sum.type, 1, "%s + %s", sum.text, reward.text);
    }
    writer_line(ending, "lanes->reward = %s;", sum.text);
    writer_open(ending, "if (keeps_return) {");
    if (lanes->has_whole_rewards)
        writer_line(ending, "btq_lanes_earn(lanes, %s);", sum.text);
    for (guint index = 0; index < lanes->rewards->len && !lanes->has_whole_rewards; index++)
        writer_line(ending, "btq_lanes_earn(lanes, %s);",
                    g_array_index(lanes->rewards, Code, index).text);
    writer_close(ending, "}");
}

static void store_tick(Lanes *lanes, const Agent *agent, Leaves world, Writer *ending)
{
    Code *before = arena_copy(lanes->arena, world.leaves, (size_t)world.count, sizeof(Code));
    act(lanes, agent);
    end_where(lanes, agent->goal);
    lanes_run_frame(lanes, &agent->tick, &(Frame){0});
    lanes_run_frame(lanes, &lanes->generator->model->tick, &(Frame){0});
    Mask finished = lanes->mask;
    lanes->now.text =
        lanes_define(lanes, lanes->now.type, 1, "lanes->now - %s", mask_code(finished).text).text;
    end_where(lanes, agent->done);
    end_where(lanes, agent->goal);
    writer_line(ending, "uint32_t failed = btq_lanes_bits(%s);", mask_code(lanes->failed).text);
    writer_open(ending, "if (BTQ_RARELY(failed != 0)) {");
    writer_line(ending, "return failed;");
    writer_close(ending, "}");
    for (int32_t leaf = 0; leaf < world.count; leaf++) {
        if (world.leaves[leaf].text != before[leaf].text)
            writer_line(ending, "lanes->leaves[%d] = (BtqInts)%s;", leaf, world.leaves[leaf].text);
    }
    if (g_strcmp0(lanes->counter, "lanes->counter") != 0)
        writer_line(ending, "lanes->counter = %s;", lanes->counter);
    writer_line(ending, "lanes->now = %s;", lanes->now.text);
    writer_line(ending, "lanes->has_ended = %s;", mask_code(lanes->ended).text);
    writer_line(ending, "lanes->is_between_ticks = %s;", mask_code(finished).text);
    store_rewards(lanes, ending);
    writer_line(ending, "(void)action;");
    writer_line(ending, "(void)is_live;");
    writer_line(ending, "return 0;");
}

/* Gives its cost, or more than the most allowed if it was refused. */
static int write_function(Generator *generator, const WorldLayout *layout, bool is_tick,
                          Writer *out)
{
    Lanes lanes = lanes_begin(generator);
    Leaves world = load_world(&lanes, layout);
    Writer ending = writer_new("    ");
    ending.depth = 1;
    writer_gap(out);
    if (is_tick) {
        writer_line(out,
                    "/* Gives the lanes that meet a run-time error, and then changes nothing. */");
        writer_line(out, "BTQ_APART uint32_t spec_lanes_tick(BtqLanes *lanes, BtqInts action, "
                         "BtqInts is_live, bool keeps_return)");
        store_tick(&lanes, generator->model->agents[0], world, &ending);
        generator->can_fail = lanes.by_status[STATUS_FAILURE] != NULL;
    } else {
        writer_line(
            out, "BTQ_INLINE BtqInts spec_lanes_observe(const BtqLanes *lanes, BtqLaneView *view)");
        writer_line(&ending, "(void)lanes;");
        store_view(&lanes, generator->model->agents[0], &ending);
    }
    writer_open(out, "{");
    g_autofree char *text = writer_finish(&ending);
    int cost = lanes_finish(&lanes, out, text);
    writer_close(out, "}");
    return lanes.is_refused ? MOST_COST + 1 : cost;
}

static int32_t write_leaves(const WorldLayout *layout, Writer *out)
{
    int32_t count = 0;
    writer_gap(out);
    writer_open(out, "static const BtqLeaf spec_leaves[] = {");
    for (size_t index = 0; index < layout->field_count; index++) {
        const Variable *state = layout->fields[index].variable;
        for (int32_t leaf = 0; leaf < leaf_count(state->type); leaf++, count++) {
            size_t offset = layout->fields[index].offset;
            bool is_bool = leaf_type(state->type, leaf, &offset)->kind == TYPE_BOOL;
            writer_line(out, "{%zu, %s}, /* %d: %s */", offset, is_bool ? "true" : "false", count,
                        state->name);
        }
    }
    writer_line(out, "{0, false}");
    writer_close(out, "};");
    return count;
}

void generate_lanes(Generator *generator)
{
    WorldLayout layout = world_layout(generator->arena, generator->model);
    generator->can_fail = true;
    if (!suits_lanes(generator, &layout))
        return;
    Writer out = writer_new("    ");
    int32_t leaves = write_leaves(&layout, &out);
    int cost = write_function(generator, &layout, false, &out) +
               write_function(generator, &layout, true, &out);
    g_autofree char *text = writer_finish(&out);
    generator->has_lanes = cost <= MOST_COST;
    if (!generator->has_lanes) {
        generator->can_fail = true;
        g_string_truncate(generator->lanes.text, 0);
        return;
    }
    g_string_prepend(generator->lanes.text,
                     arena_printf(generator->arena,
                                  "/* The same game for many episodes at once, in about %d vector "
                                  "instructions a tick. */\n"
                                  "#define BTQ_LEAF_COUNT %d\n#include \"btq_lanes.h\"\n\n",
                                  cost, leaves));
    g_string_append(generator->lanes.text, text);
}
