# btqc distill: that what it says of a tree is so when the tree is played, by either method.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

distill() { btqc distill --json -o tree.bt "$@"; }
paintball=$EXAMPLES/paintball.btq

# expect_play SPEC: in play the tree always arrives, at the mean cost that `result` has.
expect_play() {
    expect_json ".cut == 0 and (.mean_return + $(jq .mean_cost result) | fabs) <= 2 * .return_ci95" \
        btqc eval "$1" tree.bt --json --episodes 4000
}

distill "$paintball" --report page.html >result
expect_text 'Checked for all 24 starts' page.html
expect_json '.checked == "all" and .starts == 24 and .reached == 24 and .excess == 0 and .size <= 6' \
    cat result
expect_play "$paintball"
expect_error 1 'the smallest found that does has size' distill "$paintball" --max-size 1

# A random problem, against value iteration.
problem() { awk -v seed=4 -v facts=6 -v actions=6 "$@" -f "$SOURCE_ROOT/tests/bench/planning_problem.awk"; }
problem >random.btq
problem -v answers=1 | cut -d ' ' -f 2 | jq -s 'map(values) | {count: length, mean: (add / length)}' >best
distill random.btq --tolerance 0 --effort low -j 1 >result
expect_json "$(cat best) as \$best | .solvable == \$best.count and .reached == .solvable and
    (.optimal_cost - \$best.mean | fabs) < 1e-6 and .excess < 1e-9" cat result
cp tree.bt first.bt
distill random.btq --tolerance 0 --effort low -j 3 >/dev/null
cmp tree.bt first.bt || fail 'the tree depends on -j'

# The paper's method finds the paper's sequences.
distill "$paintball" --method evolve --sequences 5 --report page.html >result
expect_text 'Damerau-Levenshtein' page.html
expect_json '.distance <= 1.25 and .distance < .random_distance and .coverage > 0.99 and
    ([.sequences[].actions | join(" ")] | index("restock shoot") and index("base opponent_base")) and
    ([.history[].distance] | length == 11 and . == (sort | reverse))' cat result
jq -e '.reached < 24' result >/dev/null || expect_play "$paintball"
btqc compile tree.bt -o tree.c --emit c >/dev/null
expect_json '.size <= 3' distill "$paintball" --method evolve --max-size 3 --population 20
btqc train "$paintball" -o . --steps 50000 >/dev/null
expect_json '.distance < .random_distance / 2' distill "$paintball" --method evolve \
    --teacher paintball.qtable --population 40 --simulations 40 --horizon 6

# Endless numbers, a failing action, `buckets auto`, and starts that cannot be listed.
cat >shop.btq <<'SPEC'
agent smith {
  state gold: int = round(uniform(0, 12));
  state ore: 0..2;
  state sword: bool;
  observe gold buckets auto;
  action work cost 1 { gold += 1; }
  action buy cost 3 {
    if gold < 5 or ore == 2 { return failure; }
    gold -= 5;
    ore += 1;
  }
  action forge {
    if ore < 2 { return failure; }
    sword = true;
  }
  goal sword;
}
SPEC
distill shop.btq --max-states 2000 >result
expect_json '.checked == "sample" and .starts == 13 and .reached == 13 and .excess < 0.01' cat result
expect_play shop.btq
expect_error 1 'passed its limit of 5 states' distill shop.btq --max-states 5

# The tree may cut a number that has no buckets.
cat >vault.btq <<'SPEC'
agent thief {
  state cash = 10 * random(0..40);
  state out: bool;
  observe cash;
  action grab cost 1 { cash = min(cash + 100, 900); }
  action leave cost 1 { out = true; end; }
  goal out and cash >= 420;
}
SPEC
distill vault.btq >result
expect_json '.starts == 41 and .reached == 41 and .excess == 0 and .size == 3' cat result
expect_text 'observe cash: int;' tree.bt
expect_play vault.btq

# A fixed start is widened, past states that break the spec; a blind agent is told what it lacks.
cat >door.btq <<'SPEC'
agent porter {
  state key: bool;
  state open: bool;
  state trips: 0..1;
  state left = true;
  observe key;
  observe open;
  never open and not key;
  action fetch requires not key { key = true; trips += 1; }
  action turn_left requires key { if left { open = true; } else { end; } }
  action turn_right requires key { if left { end; } else { open = true; } }
  goal open;
}
SPEC
expect_error 1 "where left=" distill door.btq --starts all
btqc distill door.btq -o tree.bt >said 2>warned
expect_text "serves only the spec's own start" warned
expect_text 'mean number of steps is 2,' said
expect_json '.starts_kind == "reachable" and .starts == 2' distill door.btq --starts reachable
sed -i.old 's/observe key;/observe key; observe left;/' door.btq
expect_json '.starts_kind == "all" and .starts == 16 and .solvable == 14 and .reached == 14' \
    distill door.btq

echo '// mine' >>tree.bt
expect_error 1 'edited by hand' distill door.btq
expect_error 2 'is a setting of --method evolve' distill door.btq --population 5
expect_error 2 'a share from 0 to 1' distill door.btq --method evolve --mutation 15
