# btqc train: its flags, Ctrl-C, the progress line, and the warning about rewards.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cp "$SOURCE_ROOT"/tests/e2e/specs/{coin,mine}.btq .

btqc train coin.btq --steps 5000 >text 2>said
expect_text 'Trained for 5,000 steps in 500 episodes, and met 2 of 2 states.' text
[ -s out/coin.qtable ] && [ -s out/coin.maxq.json ] || fail 'the tables are not in out/'
[ ! -s said ] || fail "progress went to a file: $(cat said)"

# Flags lie over the profile, which lies over the spec.
expect_json '.episodes == 7 and .steps == 70 and .states_visited == 2 and .seconds >= 0' \
    btqc train coin.btq --profile brief --json
expect_json '.steps == 30' btqc train coin.btq --profile brief --steps 30 --json

# Each setting reaches the learner.
table() { btqc train mine.btq --episodes 20 "$@" >/dev/null 2>&1 && cksum <out/mine.qtable; }
plain=$(table)
[ "$plain" = "$(table -j 1)" ] || fail 'the table depends on -j'
for flags in '--seed 2' '--alpha 0.9' '--gamma 0.5' '--epsilon 0.9..0.8' '--exploration ucb' \
    '--tables shared' '--pretrain 3' '--transfer winning' '--team 1=learn'; do
    changed=$(table $flags) || fail "$flags was refused"
    [ "$changed" != "$plain" ] || fail "$flags changes nothing"
done

[ "$(table --transfer winning --transfer-chance 0)" != "$(table --transfer winning --transfer_chance 1)" ] ||
    fail '--transfer-chance changes nothing'

expect_error 1 "cannot write in the folder 'coin.btq/sub'" btqc train coin.btq -o coin.btq/sub
expect_error 1 'is an input' btqc train mine.btq --team 1=out/mine.qtable
expect_error 1 'no-such-compiler' env CC=no-such-compiler "$BTQC" train coin.btq

# Ctrl-C saves. The program catches it from before it makes the folder.
"$BTQC" train coin.btq -o stopped --steps 1000000000000 2>said &
while [ ! -d stopped ]; do sleep 0.05; done
sleep 1.5
kill -INT $!
status=0
wait $! || status=$?
[ $status = 130 ] || fail "exit status $status after Ctrl-C: $(cat said)"
expect_text '--resume' said
steps=$(btqc inspect stopped/coin.qtable --json | jq .steps)
expect_json ".steps == $((steps + 1000))" \
    btqc train coin.btq -o stopped --resume --steps $((steps + 1000)) --json
expect_error 0 'starts afresh' btqc train coin.btq -o fresh --resume --steps 100
cp out/mine.qtable out/coin.qtable
expect_error 1 'another spec' btqc train coin.btq --resume

if command -v script >/dev/null; then
    TERM=xterm script -qec '"$BTQC" train coin.btq --steps 3000000' screen </dev/null >/dev/null
    expect_text $'\r\033[KTrained for' screen
fi

# Leaning pays more than digging, so the learner leans, and loses as random play does.
btqc train mine.btq -D leaning_pay=2.0 --json >report 2>said
expect_text 'the rewards mislead' said
expect_text 'line 12: reward leaning_pay for lean' said
expect_json '.misleading_rewards | .rewards[0].line == 12 and .rewards[0].amount == 80 and
             .actions[0] == {name: "lean", amount: 80, times: 40}' cat report
for seed in 1 2 3; do
    expect_json 'has("misleading_rewards") | not' btqc train mine.btq --seed $seed --json
    expect_json 'has("misleading_rewards") | not' btqc train mine.btq --seed $seed --steps 1 --json
done
