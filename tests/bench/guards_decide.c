/* Times `decide` and `decide_many` beside the same tree as if and else, which is inlined in its
 * loop. Prints one row: nanoseconds a decision, the best of many passes, and the ratios. */
#include <stdio.h>
#include <string.h>

#include "guards_common.h"

enum { AGENTS = 200000, PASSES = 60 };

typedef struct {
    npc_inputs rows[AGENTS];
    int32_t hp[AGENTS], ammo[AGENTS], target[AGENTS], allies[AGENTS];
    float range[AGENTS], bearing[AGENTS];
    bool seen[AGENTS], covered[AGENTS];
    int32_t wanted[AGENTS], actions[AGENTS];
} Crowd;

static inline npc_action by_hand(const npc_inputs *in)
{
#include "by_hand.txt"
}

static void decide_by_hand(Crowd *crowd)
{
    for (size_t i = 0; i < AGENTS; i++)
        crowd->wanted[i] = by_hand(&crowd->rows[i]);
}

static void decide_each(Crowd *crowd)
{
    for (size_t i = 0; i < AGENTS; i++)
        crowd->actions[i] = npc_decide(&crowd->rows[i]);
}

static void decide_all(Crowd *crowd)
{
    npc_columns columns = {crowd->hp,     crowd->ammo,   crowd->range, crowd->bearing,
                           crowd->target, crowd->allies, crowd->seen,  crowd->covered};
    npc_decide_many(&columns, AGENTS, crowd->actions);
}

static double best_time(void (*pass)(Crowd *), Crowd *crowd)
{
    double best = 1e30;
    for (int i = 0; i < PASSES; i++) {
        double start = nanoseconds();
        pass(crowd);
        double time = (nanoseconds() - start) / AGENTS;
        best = time < best ? time : best;
    }
    return best;
}

static void fill(Crowd *crowd, bool is_unchanging)
{
    uint64_t dice = 1;
    for (size_t i = 0; i < AGENTS; i++) {
        npc_inputs in = crowd->rows[i] =
            is_unchanging && i > 0 ? crowd->rows[0] : random_inputs(&dice);
        crowd->hp[i] = in.hp;
        crowd->ammo[i] = in.ammo;
        crowd->range[i] = in.range;
        crowd->bearing[i] = in.bearing;
        crowd->target[i] = in.target;
        crowd->allies[i] = in.allies;
        crowd->seen[i] = in.seen;
        crowd->covered[i] = in.covered;
    }
}

int main(int count, char **arguments)
{
    static Crowd crowd;
    fill(&crowd, count > 2);
    double plain = best_time(decide_by_hand, &crowd);
    printf("%-34s %7.2f", arguments[1], plain);
    for (int form = 0; form < 2; form++) {
        memset(crowd.actions, -1, sizeof crowd.actions);
        double time = best_time(form == 0 ? decide_each : decide_all, &crowd);
        if (memcmp(crowd.actions, crowd.wanted, sizeof crowd.wanted) != 0) {
            puts(" the decisions differ");
            return 1;
        }
        printf(" %7.2f %6.1fx", time, plain / time);
    }
    puts("");
    return 0;
}
