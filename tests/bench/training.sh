# Training speed on one core, beside hand-written C at -O2 with the same games and settings. The two
# take turns, and each keeps its best of five runs.
source "$SOURCE_ROOT/tests/e2e/common.sh"

steps=20000000
${CC:-cc} -O2 "$SOURCE_ROOT/tests/bench/plain_learners.c" -lm -o plain-learners

best_rate() { jq -s 'map(.steps / .seconds / 1e6) | max' "$1"; }

printf '%-10s %22s %22s %6s\n' game 'btqc, M steps/s' 'plain C, M steps/s' ratio
for game in taxi cart_pole; do
    for _ in 1 2 3 4 5; do
        btqc train "$EXAMPLES/$game.btq" -o out -j 1 --json --steps $steps \
            --alpha 0.1 --gamma 0.99 --epsilon 0.1 --exploration epsilon >>"$game.generated"
        ./plain-learners $game $steps >>"$game.plain"
    done
    awk -v game=$game -v ours="$(best_rate $game.generated)" -v plain="$(best_rate $game.plain)" \
        'BEGIN { printf "%-10s %22.1f %22.1f %5.2fx\n", game, ours, plain, ours / plain }'
done
