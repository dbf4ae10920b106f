// Times `tick` beside the same tree as games usually build one: an object for each node of each
// agent, ticked through virtual calls. Both run the same actions, and must run them in the same
// order. The tree is that of guards.sh; with STEPS defined, the one that needs memory.
#include <cstdio>
#include <memory>
#include <vector>

#include "guards_common.h"

namespace
{

enum { AGENTS = 10000, FRAMES = 32, PASSES = 15 };

struct Game {
    uint32_t history = 0;
    uint32_t frame = 0;
    const npc_inputs *in = nullptr;
};

// Moves take time; the rest succeed at once.
btq_status run(void *user, npc_action action)
{
    Game &game = *static_cast<Game *>(user);
    game.history = game.history * 31 + action;
    const uint32_t moves = 1 << NPC_FLEE | 1 << NPC_CHASE | 1 << NPC_PATROL;
    return static_cast<btq_status>((moves >> action & 1) * BTQ_RUNNING);
}

void halt(void *user, npc_action action)
{
    static_cast<Game *>(user)->history += action + 1;
}

struct Node {
    virtual ~Node() = default;
    virtual btq_status tick(Game &game) = 0;
    virtual void stop(Game &)
    {
    }
};
using Children = std::vector<std::unique_ptr<Node>>;

// The running action is kept with the agent, so that it can be halted before the next one starts.
struct Agent {
    std::unique_ptr<Node> root;
    Node *running = nullptr;
};

struct Action : Node {
    Action(Agent &agent, npc_action action) : agent(agent), action(action)
    {
    }
    btq_status tick(Game &game) override
    {
        if (agent.running != nullptr && agent.running != this)
            agent.running->stop(game);
        btq_status status = run(&game, action);
        agent.running = status == BTQ_RUNNING ? this : nullptr;
        return status;
    }
    void stop(Game &game) override
    {
        if (agent.running != this)
            return;
        halt(&game, action);
        agent.running = nullptr;
    }
    Agent &agent;
    npc_action action;
};

template <typename Test> struct Condition : Node {
    explicit Condition(Test test) : test(test)
    {
    }
    btq_status tick(Game &game) override
    {
        return test(*game.in) ? BTQ_SUCCESS : BTQ_FAILURE;
    }
    Test test;
};

// A selector, a reactive sequence, or a sequence that takes one step a tick.
template <btq_status GOES_ON, bool STEPS_ON> struct Composite : Node {
    btq_status tick(Game &game) override
    {
        size_t next = STEPS_ON && running < children.size() ? running : 0;
        btq_status status = children[next]->tick(game);
        while (status == GOES_ON && ++next < children.size())
            status = STEPS_ON ? BTQ_RUNNING : children[next]->tick(game);
        if (running < children.size() && running != next)
            children[running]->stop(game);
        running = status == BTQ_RUNNING ? next : SIZE_MAX;
        return status;
    }
    void stop(Game &game) override
    {
        if (running < children.size())
            children[running]->stop(game);
        running = SIZE_MAX;
    }
    Children children;
    size_t running = SIZE_MAX;
};
using Selector = Composite<BTQ_FAILURE, false>;
using Guard = Composite<BTQ_SUCCESS, false>;
using Sequence = Composite<BTQ_SUCCESS, true>;

struct Cooldown : Node {
    Cooldown(uint32_t ticks, Node *child) : ticks(ticks), child(child)
    {
    }
    btq_status tick(Game &game) override
    {
        if (game.frame < ready)
            return BTQ_FAILURE;
        btq_status status = child->tick(game);
        if (status == BTQ_SUCCESS)
            ready = game.frame + ticks + 1;
        return status;
    }
    void stop(Game &game) override
    {
        child->stop(game);
    }
    uint32_t ticks, ready = 0;
    std::unique_ptr<Node> child;
};

template <typename Kind> Node *composite(std::initializer_list<Node *> children)
{
    Kind *node = new Kind;
    for (Node *child : children)
        node->children.emplace_back(child);
    return node;
}

template <typename Test> Node *when(Test test, Node *child)
{
    return composite<Guard>({new Condition<Test>(test), child});
}

#define WHEN(test, child) when([](const npc_inputs &in) { return test; }, child)

Node *build(Agent &agent)
{
    auto act = [&](npc_action action) { return new Action(agent, action); };
#ifdef STEPS
    Node *heal = new Cooldown(5, act(NPC_HEAL));
    Node *shoot = composite<Sequence>({act(NPC_SHOOT), act(NPC_RELOAD)});
#else
    Node *heal = act(NPC_HEAL);
    Node *shoot = act(NPC_SHOOT);
#endif
    return composite<Selector>(
        {WHEN(in.hp < 33 && in.seen, act(NPC_FLEE)), WHEN(in.hp < 66 && in.covered, heal),
         WHEN(in.seen && in.range < 0.25F, act(NPC_STRIKE)), WHEN(in.seen && in.ammo > 2, shoot),
         WHEN(in.ammo < 5, act(NPC_RELOAD)),
         WHEN(in.target >= NPC_TARGET_IS_KNIGHT, act(NPC_CHASE)), act(NPC_PATROL)});
}

// The best nanoseconds a tick. Inputs are new in each frame, or else each agent keeps its own.
template <typename Tick>
double best_time(Game &game, const std::vector<npc_inputs> &inputs, bool is_steady, Tick tick)
{
    double best = 1e30;
    for (int pass = 0; pass < PASSES; pass++) {
        double start = nanoseconds();
        for (size_t frame = 0; frame < FRAMES; frame++, game.frame++) {
            const npc_inputs *rows = &inputs[is_steady ? 0 : frame * AGENTS];
            for (size_t i = 0; i < AGENTS; i++)
                tick(i, &rows[i]);
        }
        double time = (nanoseconds() - start) / (FRAMES * AGENTS);
        best = time < best ? time : best;
    }
    return best;
}

} // namespace

int main(int count, char **arguments)
{
    uint64_t dice = 1;
    std::vector<npc_inputs> inputs(FRAMES * AGENTS);
    for (npc_inputs &in : inputs)
        in = random_inputs(&dice);
    std::vector<Agent> agents(AGENTS);
    for (Agent &agent : agents)
        agent.root.reset(build(agent));
    std::vector<npc_memory> memories(AGENTS);

    Game classic;
    Game compiled;
    const npc_host host = {run, halt, &compiled};
    double plain = best_time(classic, inputs, count > 2, [&](size_t i, const npc_inputs *in) {
        classic.in = in;
        agents[i].root->tick(classic);
    });
    double ours = best_time(compiled, inputs, count > 2, [&](size_t i, const npc_inputs *in) {
        npc_tick(&memories[i], in, &host);
    });
    std::printf("%-34s %7.2f %7.2f %6.1fx%s\n", arguments[1], plain, ours, plain / ours,
                classic.history == compiled.history ? "" : " the actions differ");
    return classic.history != compiled.history;
}
