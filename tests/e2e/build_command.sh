# btqc build, and synthesize and compile, which are its parts: what they write, and what they keep.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cp "$SOURCE_ROOT"/tests/e2e/specs/{coin,mine}.btq .

btqc build coin.btq -o a/b >text 2>said
[ ! -s said ] || fail "a clean build said: $(cat said)"
for part in 'tree main {' 'size 3' '<- chosen' '  tree    10 ' '  table   10 ' '  random  '; do
    expect_text "$part" text
done
expect_json '.tree.mean_return == 10 and .table.mean_return == 10 and .trees[0].size == 3 and
             (.random.mean_return - 5 | fabs) < 0.1 and .steps > 0 and (.files | length) == 6 and
             [.trade_off[] | select(.chosen).size] == [3]' btqc build coin.btq -j 1 --json

# The parts, run one by one, give the same bytes.
btqc train coin.btq -o parts >/dev/null
btqc synthesize coin.btq parts/coin.qtable -o parts/coin.bt >/dev/null
btqc compile parts/coin.bt -o parts/coin.o >/dev/null
diff -r a/b out
diff -r -x '*.html' parts out

cat >host.c <<'END'
#include "coin.h"
int main(void)
{
    caller_inputs heads = {true}, tails = {false};
    return !(caller_decide(&heads) == CALLER_HEADS && caller_decide(&tails) == CALLER_TAILS);
}
END
${CC:-cc} -Iout host.c out/coin.o -o host
./host || fail 'the compiled guards decide wrongly'

# A change of line ends is no edit. Any other is, and is found before training starts.
{ printf '\xEF\xBB\xBF'; sed 's/$/\r/' parts/coin.bt; } >out/coin.bt
btqc build coin.btq >/dev/null
for edit in '$a // mine' '1i // mine' '1d' 's/shows_heads =>/true =>/'; do
    sed "$edit" parts/coin.bt >out/coin.bt
    cp out/coin.bt edited.bt
    expect_error 1 '--force' btqc build coin.btq --steps 1000000000000
    expect_error 1 '--force' btqc synthesize coin.btq out/coin.qtable
    expect_error 1 '--force' btqc compile parts/coin.bt -o out/coin.bt
    cmp out/coin.bt edited.bt
done
btqc build coin.btq --force >/dev/null
cmp out/coin.bt parts/coin.bt

# Not even --force replaces an input.
ln -s coin.btq link.bt
expect_error 1 'is an input' btqc synthesize coin.btq out/coin.qtable -o link.bt --force
expect_error 1 'is an input' btqc synthesize coin.btq out/coin.qtable -o out/coin.qtable --force
expect_error 1 'is an input' btqc compile out/coin.bt -o out/../out/coin.bt --force
expect_error 1 'expected a .qtable' btqc synthesize coin.btq out/coin.bt -o x.bt

expect_json '.trees[0].size == 1' btqc build coin.btq --max-size 2 --json
expect_json '.trees[0].size == 1' btqc build coin.btq --tolerance 6 --json
expect_json '.trees[0].size == 1' btqc build coin.btq --aim 5 --effort low --json
expect_json '.tree.mean_return == 10' btqc build coin.btq --method prevalence --json
expect_json '.tree.mean_return == 10 and .trade_off[-1].objective == 7' \
    btqc build coin.btq --across rounds=4,10 --json
expect_error 2 'only one team' btqc build coin.btq --against random --steps 1000000000000
expect_error 2 'prevalence' btqc build coin.btq --method prevalence --aim 1 --steps 1000000000000
expect_error 2 'cpu' btqc build coin.btq --emit c --cpu native --steps 1000000000000
expect_error 2 'nonsense' btqc build coin.btq --target nonsense --steps 1000000000000

# The kind follows the extension, and the name follows the input.
expect_json '.files == ["c/guards.c", "c/guards.h"]' btqc compile parts/coin.bt -o c/guards.c --json
${CC:-cc} -c c/guards.c -o c/guards.o
expect_json '.files == ["c/coin.c", "c/coin.h"]' btqc compile parts/coin.bt -o c --emit c --json

echo 'int my_own(void);' >c/mine.h
expect_error 1 "'c/mine.h' was written or edited by hand" btqc compile parts/coin.bt -o c/mine.o
expect_text my_own c/mine.h

# With only an interface, the tree agrees with the table.
printf 'shows_heads,action\ntrue,tails\nfalse,heads\n' >contrary.csv
sed '/tree main/,$d' parts/coin.bt | sed '$a }' >interface.btq
expect_json '.objective_name == "agreement" and (has("tree") | not)' \
    btqc synthesize interface.btq contrary.csv -o contrary.bt --json
expect_json '.mean_return == 0' btqc eval coin.btq contrary.bt --json

# The trainer that `compile` writes builds alone, and learns the same table.
btqc compile coin.btq -o trainer >/dev/null
${CC:-cc} trainer/*.c -lm -pthread -o trainer/run
trainer/run --steps 3000 --seed 4 -o alone >/dev/null
btqc train coin.btq --steps 3000 --seed 4 >/dev/null
cmp alone/coin.qtable out/coin.qtable

# After self-play, the lowest team is scored against the spec's own opponent.
sed 's/team 1 = busy/team 1 = lazy/' mine.btq >easy.btq
expect_json '.tree.win_rate == 1 and .tree.mean_rival_score == 0 and (.trees | length) == 4' \
    btqc build easy.btq --team 1=learn --effort low --json
sed 's/team 1 = busy;//' mine.btq >open.btq
expect_json '.tree.mean_rival_score > 39 and .random.win_rate < 0.01' \
    btqc build open.btq --effort low --json
expect_json '.tree.mean_score > 39' btqc build mine.btq --against lazy --against busy --json
