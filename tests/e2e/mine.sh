# btqc mine: the default method, and how logs are read.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

guard=$EXAMPLES/guard.btq
play=$EXAMPLES/guard_play.csv
known=$SOURCE_ROOT/tests/e2e/specs/known_guard.bt
export CFLAGS=-O0

# A known tree's play gives back a tree that acts the same, with or without the spec.
btqc eval "$guard" "$known" --episodes 40 --seed 5 --trace other.csv >/dev/null
expect_json '.size <= 7 and .test_accuracy == 1 and .history == 0 and .initial_nodes == 13 + .rows' \
    btqc mine "$play" --spec "$guard" -o with_spec.bt --test other.csv --json
expect_json '.size <= 10 and .test_accuracy == 1 and .baselines.most_frequent < .baselines["2_gram"]' \
    btqc mine other.csv -o alone.bt --test "$play" --report alone.html --json
expect_text '4-gram' alone.html
expect_text 'observe time: int;' alone.bt
for tree in with_spec alone; do
    btqc eval "$guard" $tree.bt --episodes 40 --seed 5 --trace again.csv >/dev/null
    cmp other.csv again.csv || fail "$tree.bt does not play as the known tree does"
done
btqc compile alone.bt -o alone.o >/dev/null
expect_json '.size <= 3 and .accuracy > 0.7' btqc mine "$play" -o small.bt --max-size 3 --effort low --json

# rules SEED NOISE: floats, words, and an action that follows from the one before.
rules() {
    awk -v state="$1" -v noise="$2" '
        function draw(count) { state = (state * 16807) % 2147483647; return state % count }
        BEGIN {
            print "episode,Player Speed,ground,luck,action"
            split("ice,mud,dry road", grounds, ",")
            split("brake,Turn Left,end,honk", actions, ",")
            for (row = 0; row < 3000; row++) {
                if (row % 30 == 0) action = 0
                speed = draw(2000) / 1000
                ground = 1 + draw(3)
                action = action == 1 ? 4 : speed >= 1.37 ? 1 : ground == 2 ? 2 : 3
                if (draw(100) < noise) action = 1 + draw(4)
                printf "%d,%.3f,%s,%d,%s\n", row / 30, speed, grounds[ground], draw(100), actions[action]
            }
        }'
}
# From here on the trees are simple, and a short search finds them.
btqc() { if [[ $1 == mine && $* != *motifs* ]]; then "$BTQC" "$@" --effort 0.1; else "$BTQC" "$@"; fi; }
rules 1 15 >noisy.csv
rules 2 0 >clean.csv
expect_json '.size == 7 and .history == 1 and .test_accuracy > 0.995' \
    btqc mine noisy.csv -o noisy.bt --test clean.csv -j 2 --json
expect_text 'enum Previous { brake, end_, honk, Turn_Left, nothing }' noisy.bt
expect_text 'enum Ground { dry_road, ice, mud }' noisy.bt
btqc mine noisy.csv -o one_thread.bt -j 1 >/dev/null
cmp noisy.bt one_thread.bt || fail "the number of threads changed the tree"
expect_json '.history == 0 and .accuracy < 0.8' btqc mine clean.csv -o x.bt --history 0 --max-size 5 --json

# A spec may have an enum's members in another order than the alphabet's.
cat >door.btq <<'SPEC'
enum Caller { thief, friend, beggar }
agent door {
  state caller: Caller;
  observe caller;
  action open { reward caller == friend ? 1 : -1; }
  action bar { }
  tick { caller = Caller(random(0..2)); }
  tree kind { selector { when caller == thief => bar; open; } }
}
episode { ticks = 20; }
SPEC
btqc eval door.btq kind --episodes 5 --trace door.csv >/dev/null
btqc mine door.csv -o door.bt >/dev/null
btqc eval door.btq door.bt --episodes 5 --trace again.csv >/dev/null
cmp door.csv again.csv || fail "door.bt does not play as the known tree does"

# All but a range is still one test.
awk 'BEGIN { print "episode,x,action"
    for (i = 0; i < 600; i++) print int(i / 20) "," (x = i * 7 % 50) "," (x >= 10 && x < 15 ? "a" : "b") }' >band.csv
expect_json '.size == 3 and .accuracy == 1' btqc mine band.csv -o band.bt --max-size 3 --json

# The accuracy that is reported is that of the compiled tree, fed by a game.
btqc compile noisy.bt -o noisy.c --emit c >/dev/null
cat >host.c <<'C'
#include <stdio.h>
#include "noisy.h"
int main(void)
{
    noisy_inputs in = {0};
    int action, right = 0;
    for (int row = 0; scanf("%f %d %d %d", &in.Player_Speed, &in.ground, &in.luck, &action) == 4; row++) {
        in.previous_1 = row % 30 == 0 ? 4 : in.previous_1;
        right += (int)noisy_decide(&in) == action;
        in.previous_1 = action;
    }
    printf("%d\n", right);
}
C
${CC:-cc} host.c noisy.c -o host
right=$(sed '1d; s/dry road/0/; s/ice/1/; s/mud/2/; s/brake/0/; s/end/1/; s/honk/2/; s/Turn Left/3/' \
    noisy.csv | cut -d, -f2- | tr , ' ' | ./host)
expect_json "(.accuracy * 3000 | round) == $right" btqc mine noisy.csv -o noisy.bt --max-size 7 --json

# A log as a spreadsheet saves it, or with its episodes' rows in turn, gives the same tree.
mkdir saved mixed
{ printf '\xEF\xBB\xBFSession 12\r\n\r\n'; sed 's/,/;/g; s/\./,/; s/$/\r/' clean.csv; } >saved/clean.csv
{ head -n 1 clean.csv; awk 'NR > 1 { print (NR - 2) % 30, $0 }' clean.csv | sort -s -n -k 1,1 |
    cut -d ' ' -f 2-; } >mixed/clean.csv
for folder in . saved mixed; do
    btqc mine $folder/clean.csv -o $folder/clean.bt --history 0 --max-size 5 >/dev/null
done
cmp clean.bt saved/clean.bt && cmp clean.bt mixed/clean.bt || fail "the log's form changed the tree"

# The least logs, and names that the language or the miner has a use for.
printf 'episode,action\n1,wait\n' >one.csv
printf 'episode,action,Previous\n' >odd.csv
for episode in 1 2 3 4 5 6; do
    for _ in 1 2 3 4; do printf "$episode,%s,x\n" nothing main motif_1 攻击 防御 + -; done
done >>odd.csv
for method in smallest motifs; do
    expect_json '.nodes == 1' btqc mine one.csv -o one.bt --method $method --json
    expect_json '(.accuracy // .fidelity) == 1' btqc mine odd.csv -o odd.bt --method $method --json
    btqc compile odd.bt -o odd.c >/dev/null
done
printf 'episode,action\n1,wait\n1,dance\n' >new.csv
expect_json '.test_accuracy == 0.5' btqc mine one.csv -o one.bt --test new.csv --json
expect_json '.episodes == 2 and .rows == 3' btqc mine one.csv new.csv -o both.bt --json

printf 'episode,agent,hp,mana,action\n1,knight[0],5,,hit\n1,mage,5,9,cast\n1,knight[1],4,,hit\n' >two.csv
expect_error 1 "'knight' and 'mage' observe different things; choose one with --agent" btqc mine two.csv
expect_json '.rows == 2 and .episodes == 2' btqc mine two.csv --agent knight -o knight.bt --json
expect_text 'agent knight {' knight.bt
expect_error 1 "has no row whose agent is 'rogue'" btqc mine two.csv --agent rogue

printf 'episode,hp,action\n1,5,hit\n1,n/a,hit\n1,7,run\n' >gap.csv
expect_error 1 "line 3, column 2 ('hp')" btqc mine gap.csv
printf 'episode,agent,action\n1,Guard,hit\n1,guard,run\n' >case.csv
expect_json '.episodes == 1' btqc mine case.csv --json
printf 'episode,agent,action\n1,guard,hit\nTotal,,\n' >total.csv
expect_error 1 'the row has no action' btqc mine total.csv
printf 'episode,action\n1,go+\n1,go*\n' >clash.csv
expect_error 1 "'go+' and 'go*' would both be named" btqc mine clash.csv
printf 'episode,action\n' >empty.csv
expect_error 1 'has a header but no rows' btqc mine empty.csv
expect_error 1 "there is no column for 'hp'" btqc mine one.csv --spec "$guard"
expect_error 1 'would be overwritten' btqc mine one.csv -o one.csv
echo '// mine' >>one.bt
expect_error 1 'edited by hand' btqc mine one.csv -o one.bt
expect_error 2 'smallest or motifs' btqc mine one.csv --method glam2
expect_error 2 'takes no --max-size' btqc mine one.csv --method motifs --max-size 9
expect_error 2 'are for --method motifs' btqc mine one.csv --fidelity 1
