# The learner's rules, each on a game small enough to work out by hand.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

# check FILTER: jq's FILTER is true of the latest Max-Q table, where row(N) is the state `s == N`.
check() {
    expect_json "def row(n): .tables[0].rows[] | select(.state.s == n);
                 def near(x): (. - x | fabs) < 0.001; $1" cat "$table"
}

# learn SPEC FILTER FLAGS...
learn() {
    table=out/$1.maxq.json
    btqc train "$1.btq" -o out "${@:3}" >/dev/null
    check "$2"
}

# Each start state is a game of its own, and the next state is ten more.
cat >rules.btq <<'END'
agent a {
  state s: 0..19 = random(0..6);
  state left = 0;
  observe s;
  never s == 9;

  action first requires s != 13 and s != 5 {
    if s == 0 { reward 1; }                       // only ever cut short
    if s == 1 { reward 1; end; }
    if s == 2 { reward -1; end; }
    if s == 3 { s = 13; }
    if s == 4 { reward 0.3; end; }
    if s == 6 { reward 1; s = 16; }
  }
  action second requires s in {2, 4, 13} {
    if s == 2 { reward -3; }
    if s == 4 { reward 0.30000004; }
    if s == 13 { reward -5; }
    end;
  }
  action slow requires s == 5 cost 0.5 commits {
    left += 1;
    if left < 3 { return running; }
    reward 10;
    end;
  }
  done when s == 16;
}
episode { ticks = 3; }
END
exact=(--steps 50000 --alpha 1 --gamma 0.9 --epsilon 0.5)
learn rules 'row(0).value | near(10)' "${exact[@]}" # a time limit is no end
check 'row(1).value | near(1)'
check 'row(2) | .action == "first" and (.value | near(-1))' # the best may be negative
check 'row(3).value | near(-4.5)'                           # no value from an unavailable action
check 'row(4).action == "first"'                            # rounding alone is a tie
check 'row(5).value | near(-0.5 - 0.45 + 0.81 * 9.5)'       # one transition, discounted by tick
check 'row(6).value | near(1)'                              # done has no future
check '[.tables[0].rows[].state.s] == [0, 1, 2, 3, 4, 5, 6, 13]'

# Equal values are picked evenly, even with no exploration.
cat >ties.btq <<'END'
agent a {
  state s: 0..0;
  observe s;
  action x { end; }
  action y { end; }
  action z { end; }
  reward 1 for x, y;
}
END
learn ties 'row(0) | .action == "x" and .value == 1' --steps 2000 --alpha 1 --epsilon 0 --pretrain 1 --gamma 0
# The row of the .qtable follows the interface, the counts, and the table's name and shape.
length=$(od -An -tu4 -j 12 -N 4 out/ties.qtable)
read -r -d '' _ x _ y _ z < <(od -An -v -tu4 -j $((20 + length + 28 + 9 + 24 + 4)) -N 24 out/ties.qtable) || true
((x > 800 && y > 800 && z == 1)) || fail "visits were $x, $y and $z"

# UCB tries everything, and settles on the best.
learn ties 'row(0) | .action == "x" and .visits >= 900' --steps 2000 --exploration ucb

# The ends of even buckets, and a state that training never met.
cat >edges.btq <<'END'
param x = 1.0;
agent a {
  observe unit = x buckets 4 in 0.0..1.0;
  observe wide = -2.42 buckets 12 in -2.4..2.4;
  state far: 0..1 = random(0..1);
  observe far;
  action barred requires far == 0 { reward 1; end; }
  action open { reward 2; end; }
}
END
btqc train edges.btq -o out --steps 1 --epsilon 0 >/dev/null
expect_json '.tables[0].rows[0].state | .unit >= 0.75 and .wide < -2' cat out/edges.maxq.json
expect_json '.mean_return >= 1' btqc eval edges.btq out/edges.qtable --json

# With a score and no rewards it learns from the score, even one that cannot be read at first.
cat >miner.btq <<'END'
agent miner {
  state at: 0..4;
  state loaded: bool;
  state gold = 0;
  observe at;
  observe loaded;
  action left { at = max(at - 1, 0); if at == 0 and loaded { loaded = false; gold += 1; } }
  action right { at = min(at + 1, 4); loaded = loaded or at == 4; }
  score gold * now div now;
}
episode { ticks = 80; }
END
btqc train miner.btq -o out --steps 100000 >/dev/null
expect_json '.mean_score == 10' btqc eval miner.btq out/miner.qtable --episodes 3 --json

# Lengths are exact.
expect_json '.steps == 12345' btqc train miner.btq -o out --steps 12345 --json
expect_json '.episodes == 7 and .steps == 560' btqc train miner.btq -o out --episodes 7 --json

cat >idle.btq <<'END'
agent a { active when false; action x { } }
END
expect_error 1 'no learner ever gets to decide' btqc train idle.btq -o out --steps 10
