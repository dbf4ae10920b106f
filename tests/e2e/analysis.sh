# `btqc check` on trees, and `btqc diff`.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# guard FILE TREE [EDGE]
guard() {
    cat >"$1" <<END
agent guard {
  observe hp: 0..100 buckets { low < ${3:-33}, hurt < 66, fine };
  observe armed: bool;
  observe x: float;
  observe y: float;
  never armed and hp == hurt;
  action shoot requires armed;
  action rest;
  action flee;
  tree main {
    $2
  }
}
END
}

# warns TEXT TREE
warns() {
    guard tree.bt "$2"
    expect_error 0 "$1" btqc check tree.bt
}

is_clean() {
    guard tree.bt "$1"
    expect_json '.diagnostics == []' btqc check tree.bt --json
}

warns "tree.bt:11:34: warning: dead branch: its condition is always false here" \
    'selector { when hp == low => when hp > 50 => flee; rest; }'
warns "its condition is never true" 'selector { when x * 2 > 1 and x < 0.5 => flee; rest; }'
warns "its condition is never true" 'selector { when x < y and x >= y => flee; rest; }'
warns "that 'never' rules out" 'selector { when armed and hp == hurt => flee; rest; }'
warns "'shoot' requires 'armed', which is always false here" 'selector { when not armed => shoot; rest; }'
warns "the branches before it never all fail" 'selector { succeed rest; flee; }'
warns "picks no action when hp != low and not armed" 'selector { when hp == low => flee; shoot; }'
warns "for example at hp=33 armed=false" 'selector { when hp == low => flee; shoot; }'
warns "picks no action when x > 0.5" 'when x <= 0.5 => rest;'
warns "picks no action" 'selector { when x < y => flee; when x > y + 3 => rest; }'
# An action may fail, and inputs may change between the steps of a sequence.
is_clean 'selector { rest; when hp == low => flee; }'
is_clean 'selector { sequence { check armed; rest; when not armed => flee; } rest; }'
is_clean 'selector { when x < y => flee; when y <= x => rest; }'
is_clean 'selector { when x + 1 < y => flee; when x + 1 >= y => rest; }'

guard old.bt 'selector { when hp == low => flee; shoot; rest; }'
guard new.bt 'selector { when hp > 32 => selector { shoot; rest; } when hp < 33 => selector { flee; shoot; rest; } }'
expect_json '.same and .differences == []' btqc diff old.bt new.bt --json

guard new.bt 'selector { when hp == low => flee; shoot; rest; }' 20
expect_json '.same == false and [.differences[] | [.when, .a, .b]] ==
    [[["hp in 20..32 and not armed"], "flee", "rest"], [["hp in 20..32 and armed"], "flee", "shoot"]]' \
    btqc diff old.bt new.bt --json

guard new.bt 'selector { when hp == low => flee; shoot; when not armed => rest; }'
btqc diff old.bt new.bt >said
expect_text "when armed" said
expect_text "once shoot has failed" said
expect_text "new.bt: no action" said

guard old.bt 'cooldown 3 rest;'
guard new.bt 'cooldown 5 rest;'
expect_json '.differences[0] | .a == "cooldown 3 rest" and .b == "cooldown 5 rest"' btqc diff old.bt new.bt --json
expect_json '.same' btqc diff old.bt old.bt --json
guard old.bt 'when armed => sequence { rest; flee; }'
guard new.bt 'sequence { check armed; rest; flee; }'
expect_json '.same == false and (.notes[0] | test("memory"))' btqc diff old.bt new.bt --json

sed 's/armed: bool/armed: 0..1/; s/armed and/armed == 1 and/; s/requires armed//; s/check armed;//' new.bt >retyped.bt
expect_error 1 "'armed' is bool in old.bt, but 0..1 in retyped.bt" btqc diff old.bt retyped.bt

# Sixty observations, and subtrees that would be a trillion nodes if they were written out.
wide() {
    echo "agent wide { action a; action b; tree main { t0; }"
    for n in $(seq 0 59); do echo "observe o$n: 0..999;"; done
    for n in $(seq 0 39); do
        echo "tree t$n { selector { when o$n < 500 => t$((n + 1)); when o$((n + 1)) > 7 => t$((n + 1)); } }"
    done
    echo "tree t40 { selector { when o59 < $1 => a; b; } } }"
}
wide 10 >old.bt
wide 20 >new.bt
expect_error 0 "picks no action" btqc check old.bt
expect_json '.differences[0] | .a == "b" and .b == "a" and (.when[0] | test("o59 in 10..19"))' \
    btqc diff old.bt new.bt --json
