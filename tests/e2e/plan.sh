# btqc plan: that its plans are cheapest, mean what play means, and fail clearly.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

plan() { btqc plan --json "$@"; }

# A random problem, against value iteration.
problem() { awk -v seed=4 -v facts=6 -v actions=6 "$@" -f "$SOURCE_ROOT/tests/bench/planning_problem.awk"; }
problem >random.btq
problem -v answers=1 | awk 'NR % 5 == 1' >answers
while read -r start cost; do
    expect_json ".cost == $cost and .found == ($cost != null)" plan random.btq --start "$start"
done <answers

# One cheap action meets several conditions; costs follow the state; free actions can loop.
cat >errands.btq <<'SPEC'
enum Mood { calm, cross }
struct Bag { coins: 0..9; at: cell; }
state toll = 0.5;
agent hero {
  state done: [3]bool;
  state bag: Bag;
  state mood: Mood;
  state lamp: bool;
  state steps: int;
  state cursed: bool;
  state step_size = 0;
  observe lamp;
  observe mood;
  never lamp and mood == cross;
  action flick requires mood == calm { lamp = not lamp; }
  action one cost 2 { done[0] = true; }
  action two cost 2 { done[1] = true; }
  action three cost 2 { done[2] = true; }
  action earn cost toll * (bag.at.x + 1) { if bag.coins < 9 { bag.coins += 1; } }
  action hire cost 1 {
    if bag.coins < 3 { return failure; }
    done = [true, true, true];
  }
  action wander cost 0.25 { steps += step_size; }
  goal done[0] and done[1] and done[2] and not cursed and (toll < 9 or lamp) and (toll < 10 or not lamp);
}
SPEC
expect_json '.cost == 2.5 and .actions == ["earn", "earn", "earn", "hire"]' plan errands.btq
expect_json '.cost == 6 and (.actions | length) == 3' plan errands.btq --start 'bag=Bag(0, cell(3, 1))'
expect_json '.actions == ["hire"]' plan errands.btq --start hero.bag.coins=3 --start mood=Mood.cross
expect_json '.found and .cost == 0 and .actions == []' plan errands.btq --start 'done=[1,true,TRUE]'
btqc plan errands.btq >said
expect_text 'A cheapest plan costs 2.5, in 4 steps' said
expect_text 'bag.coins=3' said

expect_json '(.found | not) and .unmet == ["not cursed"]' plan errands.btq --start cursed=true
btqc plan errands.btq --start toll=10 >said
expect_text "no plan: nothing achieves '" said
expect_text "toll < 10 or not lamp" said
expect_text "at once" said

expect_error 1 "limit of 500 states, and so far nothing achieves 'not cursed'" \
    plan errands.btq --start cursed=true,step_size=1 --max-states 500
expect_error 1 "'steps' has the most" plan errands.btq --start cursed=1,step_size=1 --max-states 9000
expect_error 1 'errands.btq:19:20: error: the cost is -1' plan errands.btq --start toll=-1
expect_error 1 'that comes after wander' plan errands.btq --start step_size=2000000000
expect_error 1 'this happened at the start' plan errands.btq --start lamp=true,mood=cross
expect_error 2 "did you mean 'cursed'" plan errands.btq --start cursd=true
expect_error 2 'from 0 to 9' plan errands.btq --start bag.coins=10
expect_error 2 'one of calm, cross' plan errands.btq --start mood=glad
expect_error 2 'takes 3 values' plan errands.btq --start done=true
expect_error 2 'NAME=VALUE' plan errands.btq --start lamp

# Grids, ticks, the clock, commitment and `end` are those of play.
cat >vault.btq <<'SPEC'
state map = grid([".#."]);
state heat: 0..20;
state bribe = 0;
tick { heat = min(heat + 1, 20); }
agent thief {
  state at = cell(0, 0);
  state dug: 0..3;
  action dig cost 2 commits {
    dug = min(dug + 1, 3);
    if dug < 3 { return running; }
    unblock(map, cell(1, 0));
  }
  action walk cost now < 4 ? 10 : 1 { at = step_toward(map, at, cell(2, 0)); }
  action wait cost heat > 6 ? 1 - bribe : 1 { }
  action quit { end; }
  goal at.x == 2;
}
episode { ticks = 12; }
SPEC
expect_json '.cost == 9 and (.actions | sort) == ["dig", "wait", "walk", "walk"]' plan vault.btq
expect_error 1 'the cost is -99' plan vault.btq --start bribe=100

refuse() {
    printf '%s\n' "$2" >bad.btq
    expect_error 1 "$1" plan bad.btq
}
refuse "bad.btq:1:39: error: 'roll' draws chance" \
    'agent a { state x: int; action roll { x = random(1..6); } goal x == 6; }'
refuse "'tick' draws chance" \
    'agent a { state x: bool; action rest { } tick { x = chance(0.5); } goal x; }'
refuse 'the cost is -2' 'agent a { state x: bool; action go cost -2 { x = true; } goal x; }'
refuse 'has no goal' 'agent a { action go { } }'
refuse 'acting alone' 'agent a[2] { state x: bool; action go { x = true; } goal x; }'
