# How good and how quick the distilled trees are, beside Schwab and Hlavacs's method, and that
# method's figures. The problems are random ones of the paper's size. Times are CPU seconds.
source "$SOURCE_ROOT/tests/e2e/common.sh"
RUNS=${RUNS:-30}
TIMEFORMAT=%U

# problem SEED SIZE
problem() {
    awk -v seed="$1" -v facts="$2" -v actions="$2" "${@:3}" \
        -f "$SOURCE_ROOT/tests/bench/planning_problem.awk"
}

distill() { btqc distill --json -o tree.bt "$@"; }

# row NAME SPEC [OPTION]...
row() {
    local seconds
    btqc plan "$2" --max-states 1 >/dev/null 2>&1 || true # builds the simulator
    if ! seconds=$({ time distill "${@:2}" >result; } 2>&1); then
        grep -o 'no tree within.*' <<<"$seconds" | sed "s/^/$1: /"
        return
    fi
    jq -r '[.states, .size, .reached, .solvable,
        if .reached > 0 then .excess * 1e4 | round / 100 else "-" end] | @tsv' result |
        xargs printf "%-34s %9d states  size %4d  arrives %7d of %7d  %7s%% dearer  ${seconds}s\n" "$1"
}

compare() {
    row "$1, evolve" "$2" --method evolve
    row "$1, at evolve's size" "$2" --max-size "$(jq .size result)"
    row "$1, default" "$2"
}

compare paintball "$EXAMPLES/paintball.btq"
compare survival "$EXAMPLES/survival.btq"
for seed in 1 5; do
    problem $seed 10 >"random$seed.btq"
    compare "random $seed" "random$seed.btq"
    row "random $seed, --max-size 30" "random$seed.btq" --max-size 30
    optimum=$(problem $seed 10 -v answers=1 | cut -d ' ' -f 2 | jq -s 'map(values) | add / length')
    expect_json "(.optimal_cost - $optimum | fabs) < 1e-6" cat result
done
problem 1 20 >large.btq
row 'random, 20 facts' large.btq

# runs SPEC [OPTION]...: the results of RUNS seeds, as one list.
runs() {
    for seed in $(seq "$RUNS"); do distill "$@" --method evolve --seed "$seed"; done | jq -s .
}
SPREAD='def round3: . * 1000 | round / 1000;
    def spread: "mean \(add / length | round3), from \(min | round3) to \(max | round3)";'

echo "Figure 3: the distance on paintball, with 5 bigrams"
runs "$EXAMPLES/paintball.btq" --sequences 5 | jq -r "$SPREAD"'"  " + (map(.distance) | spread)'

echo "Figure 4: the mean squared error of the bigrams' shares, by simulations"
bigrams=(random5.btq --sequences 100 --generations 0 --population 1)
distill "${bigrams[@]}" --method evolve --simulations 1024 >whole
for count in 10 51 102 205 512 922; do
    runs "${bigrams[@]}" --simulations $count | jq -r --slurpfile whole whole --arg count $count '
        def shares: [.sequences[] | {key: (.actions | join(" ")), value: .share}] | from_entries;
        ($whole[0] | shares) as $exact |
        [.[] | shares as $seen | $exact | to_entries[] | .value - ($seen[.key] // 0) | . * .] |
        "  \($count): \(add / length * 1e7 | round / 10)e-6"'
done

echo "Figure 5: what the most common bigrams cover"
jq -r '[.sequences[].share] as $shares | (5, 10, 14, ($shares | length)) |
    "  \(.): \($shares[:.] | add * 100 | round)%"' whole

echo "Figure 6: the best distance by generation"
runs random5.btq --generations 20 | jq -r "$SPREAD"'
    ((0, 1, 3, 5, 7, 10, 20) as $at | "  \($at): " + (map(.history[$at].distance) | spread)),
    "  random play: " + (map(.random_distance) | spread)'
