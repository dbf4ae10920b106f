# Synthesis by play, on small games whose best trees are known.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

quick=(--effort 0.1 --force)
plain() { sed -n '/tree main/,$p' "$1" | sed 's|//.*||' | tr -s ' \n' ' '; }
expect_clean() {
    btqc check "$1" 2>warnings >/dev/null
    [ ! -s warnings ] || fail "$(cat warnings)"
}

# Ties make the tree small, and it keeps the table's return.
btqc train "$EXAMPLES/taxi.btq" -o . >/dev/null
expect_json '.trees[0].size <= 58 and (.trade_off | map(.size) | . == sort and length > 1)' \
    btqc synthesize "$EXAMPLES/taxi.btq" taxi.qtable -o taxi.bt --max-size 58 --effort 0.3 --json
best=$(btqc eval "$EXAMPLES/taxi.btq" taxi.qtable --episodes 5000 --json | jq .mean_return)
expect_json ".mean_return >= $best" btqc eval "$EXAMPLES/taxi.btq" taxi.bt --episodes 5000 --json
expect_clean taxi.bt

# A Max-Q table serves too, and the threads change nothing.
for threads in 1 3; do
    btqc synthesize "$EXAMPLES/taxi.btq" taxi.maxq.json -o j$threads/taxi.bt -j $threads "${quick[@]}" >/dev/null
done
cmp j1/taxi.bt j3/taxi.bt
expect_json ".mean_return >= $best - 0.04" btqc eval "$EXAMPLES/taxi.btq" j1/taxi.bt --episodes 5000 --json

# One decision a tick: sell above a price that nobody has named, unless the hand-written part says no.
cat >trader.btq <<'SPEC'
param fair = 40.0;
agent trader {
  state price = uniform(0, 100);
  state is_closed = chance(0.2);
  observe price buckets auto;
  observe is_closed;
  action sell { reward price - fair; }
  action hold { }
  action sleep { reward -1; }
  tick { price = uniform(0, 100); is_closed = chance(0.2); }
  tree rest { sleep; }
  /// Written by hand.
  tree main { selector "Day" { when is_closed => rest; learn; } }
}
episode { ticks = 20; }
SPEC
btqc train trader.btq -o . >/dev/null
expect_text '"edges": {"price":[' trader.maxq.json
btqc synthesize trader.btq trader.qtable -o trader.bt "${quick[@]}" >/dev/null
grep -Eq 'observe price: float buckets \{ low < (3[7-9]|4[0-3])\.0, high \};' trader.bt || fail "$(cat trader.bt)"
[[ $(plain trader.bt) == *'selector "Day" { when is_closed => rest; selector { when price == '*'tree rest { sleep; }'* ]] ||
    fail "$(cat trader.bt)"
expect_text '/// Written by hand.' trader.bt
expect_clean trader.bt
btqc eval trader.btq trader.bt --episodes 5000 --min 278 >/dev/null
expect_error 1 '--max-size 2 is too small' btqc synthesize trader.btq trader.qtable -o no.bt --max-size 2
expect_json '.trees[0].size == 3' btqc synthesize trader.btq trader.qtable -o loose.bt --tolerance 200 --json "${quick[@]}"

# Across two fair prices the best edge is midway.
expect_json '.notes | length == 2' \
    btqc synthesize trader.btq trader.qtable -o across.bt --across fair=40,80 --json "${quick[@]}"
grep -Eq 'low < (5[6-9]|6[0-4])\.0, high' across.bt || fail "$(cat across.bt)"

sed 's/when is_closed => rest/when now > 5 => rest/' trader.btq >secret.btq
expect_error 1 'a tree that ships cannot use this' btqc synthesize secret.btq trader.qtable -o no.bt

# The rewards pay for waiting, and only a pair with different jobs can win.
cat >relay.btq <<'SPEC'
agent runner[4] {
  team index div 2;
  state stamina: 0..3 = 3;
  state is_guarding: bool;
  state points: int;
  observe stamina;
  score points;
  action wait { reward 1; stamina = min(stamina + 1, 3); is_guarding = false; }
  action guard { is_guarding = true; }
  action raid {
    if stamina == 0 { return failure; }
    stamina -= 1;
    is_guarding = false;
    let first = 2 - 2 * team;
    if chance(runner[first].is_guarding or runner[first + 1].is_guarding ? 0.15 : 0.9) { points += 1; }
  }
  tree rush { selector { raid; wait; } }
}
episode { ticks = 60; order = shuffled; }
train { team 1 = rush; tables = separate; steps = 20000; }
SPEC
btqc train relay.btq -o . >/dev/null 2>&1
expect_json '.table.win_rate < 0.1 and .tree.win_rate > 0.97 and ([.trees[].size] | sort) == [1, 2]' \
    btqc synthesize relay.btq relay.qtable -o relay.bt --json "${quick[@]}"
expect_text 'tree main[1]' relay.bt

# Self-play writes all four trees, and they beat an opponent that they never met.
expect_error 1 'the table has nothing for runner[2]' btqc synthesize relay.btq relay.qtable -o no.bt --team 1=learn
btqc train relay.btq -o self --team 1=learn >/dev/null 2>&1
expect_json '.trees | length == 4' btqc synthesize relay.btq self/relay.qtable -o self.bt --team 1=learn --json "${quick[@]}"
btqc eval relay.btq self.bt --episodes 1000 --min 0.8 >/dev/null

btqc train "$EXAMPLES/boss.btq" -o . --steps 300000 >/dev/null
btqc synthesize "$EXAMPLES/boss.btq" boss.qtable -o easy.bt --aim 0.3 --effort 0.3 >/dev/null
expect_json '.win_rate > 0.27 and .win_rate < 0.33' btqc eval "$EXAMPLES/boss.btq" easy.bt --episodes 20000 --json
expect_error 2 'from 0 to 1' btqc synthesize "$EXAMPLES/boss.btq" boss.qtable -o no.bt --aim 30
expect_json '.notes[0] | test("No tree was found with a return near 900")' \
    btqc synthesize trader.btq trader.qtable -o far.bt --aim 900 --json "${quick[@]}"
