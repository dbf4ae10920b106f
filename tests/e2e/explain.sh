# btqc explain, eval --watch, init, color, the man page and completion.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

cat >guard.bt <<'END'
enum Mood { calm, alert }
agent guard {
  observe hp: 0..100 buckets { low < 33, hurt < 66, fine };
  observe armed: bool;
  observe threat: 0..60 buckets { none < 1, weak < 30, strong };
  observe mood: Mood;
  never hp == low and mood == calm;
  action shoot requires armed and threat != none;
  action restock;
  action rest;
  action flee;
  tree main {
    selector {
      when hp == low and threat == strong => flee;
      shoot;
      when hp <= hurt => rest;
      restock;
    }
  }
  tree idle { check armed; }
}
END
btqc explain guard.bt hp=40 armed=false threat=strong >text
diff - text <<'END'
Tree main of guard picks rest.

  selector
    when hp == low and threat == strong  false: hp is 40 (hurt)
    shoot                           fails: it requires armed and threat != none, but armed is false
    when hp <= hurt                 true: hp is 40 (hurt)
      rest                          <- runs

If rest fails, it tries restock.

The smallest changes that pick another action:
  hp=32 (low)                       flee
  hp=66 (fine)                      restock
  armed=true                        shoot
END
# A calm guard is never low on health, so fleeing takes two changes.
expect_json '.action == "rest" and .attempts == ["rest", "restock"] and .changes_are_exact and
             .path[1].line == 14 and .changes[-1] == {inputs: {hp: 32, mood: "alert"}, action: "flee"}' \
    btqc explain guard.bt hp=40 armed=false threat=50 mood=calm --json
expect_json '.action == "restock"' btqc explain guard.bt hp=9999 armed=FALSE threat=-5 --json
expect_json '.action == null and .changes == []' btqc explain guard.bt armed=1 --tree guard.idle --json
expect_error 0 'rules these observations out' btqc explain guard.bt hp=1 armed=1 threat=0 mood=calm
expect_error 2 'armed=false threat=0' btqc explain guard.bt hp=3
expect_error 2 'NAME=VALUE' btqc explain guard.bt hp
expect_error 1 "did you mean 'threat'" btqc explain guard.bt thraet=3
expect_error 1 'strong' btqc explain guard.bt threat=storng
expect_error 1 'true or false' btqc explain guard.bt armed=maybe
expect_error 1 'hp' btqc explain guard.bt hp=2.5 armed=true threat=0
expect_error 1 'guard.main, guard.idle' btqc explain guard.bt --tree patrol

echo 'agent a { observe x: float; observe y: float; action near; action far;
      tree main { selector { when x * x + y * y < 25.0 => near; far; } } }' >round.bt
expect_json '(.changes_are_exact | not) and .changes[0].action == "far" and
             (.changes[0].inputs.y - (25 - 2.9 * 2.9 | sqrt) | fabs) < 1e-5' btqc explain round.bt x=2.9 y=4 --json

cat >walk.btq <<'END'
const map = grid(["..#", "..."]);
const door = cell(2, 1);
agent walker {
  state at = cell(0, 0);
  observe is_late = now > 0;
  action walk { at = step_toward(map, at, door); reward -1; if at == door { end; } }
  tree main { selector "Get out" { when is_late => walk; walk; } }
}
END
btqc eval walk.btq main --watch >text
diff - <(head -n 11 text) <<'END'
== tick 0
0 . #
. . +
0 walker: at=(0,0)
  -> walk, reward -1  [Get out]

== tick 1
. 0 #
. . +
0 walker: at=(1,0)
  -> walk, reward -1  [Get out > when is_late]
END
expect_text '== tick 3, the end' text
expect_text 'Played 1 episode' text
expect_error 2 'no JSON form' btqc eval walk.btq main --watch --json

echo 'agent {' >bad.btq
ESCAPE=$'\033[1;31m'
at_terminal() { TERM=xterm script -qec "$1" screen >/dev/null || true; }
if command -v script >/dev/null; then
    printf '  bq' | at_terminal '"$BTQC" eval walk.btq main --watch'
    [ "$(grep -ao '\[[0-9]/3\]' screen | tr -d '\n')" = '[0/3][1/3][2/3][1/3]' ] ||
        fail "the keys did not step: $(cat screen)"
    at_terminal 'NO_COLOR= "$BTQC" check bad.btq' </dev/null
    expect_text "${ESCAPE}error:" screen
    at_terminal 'NO_COLOR=1 CLICOLOR_FORCE=1 "$BTQC" check bad.btq' </dev/null
    expect_text ': error: ' screen
fi
expect_error 1 ': error: ' btqc check bad.btq
expect_error 1 "not '?[2J'" btqc explain guard.bt armed=$'\033[2J'
expect_error 1 "${ESCAPE}error:" env NO_COLOR= CLICOLOR_FORCE=1 "$BTQC" check bad.btq

# What init prints to do next works as it stands, whatever the name.
mkdir bin
ln -s "$BTQC" bin/btqc
btqc init "cave troll" | sed -n 's/^  //p' >next.sh
PATH=$PWD/bin:$PATH bash -e next.sh >played
expect_text 'health 100      , all calm: gather' played
expect_text 'health  15 (low), foe near: flee' played
expect_text 'agent cave_troll {' 'cave troll.btq'
expect_error 1 'exists already' btqc init 'cave troll.btq'
expect_error 2 'cannot name' btqc init 'a"b'
for name in for int danger 3d; do
    btqc init $name -o names >/dev/null
    [ -z "$(btqc check names/$name.btq 2>&1)" ] || fail "init $name gives a spec with faults"
    btqc fmt --check names/$name.btq
done

eval "$(btqc generate bash)"
completions() {
    COMP_WORDS=("$@")
    COMP_CWORD=$(($# - 1))
    _btqc btqc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
}
[ "$(completions btqc sy)" = synthesize ] || fail 'a command is not completed'
[ "$(completions btqc eval a.btq --tr)" = --trace ] || fail 'a flag is not completed'
[ "$(completions btqc compile --emit ll)" = llvm ] || fail 'a kind is not completed'
[ "$(completions btqc build --method '')" = 'smallest prevalence' ] || fail 'a method is not completed'
[ -z "$(completions btqc build gu)" ] || fail 'files are not left to the shell'
for shell in zsh fish; do
    btqc generate $shell >script.$shell
    expect_text max-size script.$shell
    ! command -v $shell >/dev/null || $shell -n script.$shell
done
btqc generate man >btqc.1
expect_text '.SS btqc explain TREE' btqc.1
! command -v groff >/dev/null || [ -z "$(groff -man -ww -z btqc.1 2>&1)" ] || fail 'groff complains'
