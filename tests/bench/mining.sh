# Mining: node reduction, fidelity, time, memory and accuracy, and the time to the first motif beside
# that of GLAM2, which the paper used. LOG and TEST_LOG name plain CSV logs to use in place of the
# generated ones: make bench ONLY=mining LOG=/path/train.csv TEST_LOG=/path/test.csv
source "$SOURCE_ROOT/tests/e2e/common.sh"

# generate EPISODES SEED: an opening, and then routines and single actions, all with slips.
generate() {
    awk -v episodes="$1" -v state="$2" '
        function draw(count) { state = (state * 16807) % 2147483647; return state % count }
        function any() { return draw(1 + draw(40)) }
        function act(action) { printf "%d,%d,a%d,%d\n", episode, step++, action, gold += draw(9) }
        function play(routine, steps,    i, slip) {
            for (i = 0; i < steps; i++) {
                if ((slip = draw(40)) == 0) act(any())
                if (slip != 1) act(slip == 2 ? any() : (routine * 7 + i * i * (routine + 3)) % 37)
            }
        }
        BEGIN {
            print "episode,time,action,gold"
            for (episode = 0; episode < episodes; episode++) {
                step = gold = 0
                for (play(0, 20); step < 130;)
                    if (draw(6) == 0) { routine = 1 + draw(12); play(routine, 4 + routine % 6) }
                    else act(any())
            }
        }'
}

# best_seconds COMMAND...: the least processor time of three runs, or of as many as `runs` says.
best_seconds() {
    local TIMEFORMAT='%U %S'
    for _ in $(seq "${runs:-3}"); do { time "$@" >said 2>/dev/null; } 2>&1; done |
        awk 'NR == 1 || $1 + $2 < best { best = $1 + $2 } END { print best }'
}

log=${LOG:-log.csv}
test_log=${TEST_LOG:-test.csv}
[ -n "${LOG:-}" ] || generate 480 1 >log.csv
[ -n "${TEST_LOG:-}" ] || generate 120 2 >test.csv

seconds=$(best_seconds btqc mine "$log" -o motifs.bt --method motifs --json)
jq -r --arg seconds "$seconds" '"motifs: \(.motifs | length) found; \(.initial_nodes) nodes to " +
    "\(.nodes), \(.initial_nodes / .nodes * 100 | round / 100)x, at fidelity " +
    "\(.fidelity * 1000 | round / 10)% and precision \(.precision * 1000 | round / 10)%, " +
    "in \($seconds) s"' said
if [ -x /usr/bin/time ]; then
    /usr/bin/time -f 'motifs: %M KB at most' "$BTQC" mine "$log" -o motifs.bt --method motifs \
        2>&1 >/dev/null
fi

first=$(best_seconds btqc mine "$log" -o first.bt --method motifs --rounds 1 --json)
jq -r '"first motif: \(.motifs[0].motif)"' said
# The rest of the run writes the tree and reads it back, which GLAM2 has no part to match.
found=$(jq --argjson whole "$first" '$whole * .motifs[0].seconds / .seconds' said)
if command -v glam2 >/dev/null; then
    # GLAM2 reads a character for each action, so it can take 80 at most.
    awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        $column["episode"] != episode || NR == 2 {
            printf "%s>%s\n", (NR > 2 ? "\n" : ""), episode = $column["episode"] >"sequences.fa"
        }
        !($column["action"] in letter) {
            code = count < 62 ? 64 + count : count - 26
            print letter[$column["action"]] = sprintf("%c", code) >"alphabet"
            count++
        }
        { printf "%s", letter[$column["action"]] >"sequences.fa" }
        END { print "" >"sequences.fa"; print "?" >"alphabet" }' "$log"
    theirs=$(best_seconds glam2 -r 1 -n 10000 alphabet sequences.fa)
    grep -q '^Score' said || fail "glam2 found nothing"
    awk -v found="$found" -v whole="$first" -v theirs="$theirs" 'BEGIN {
        printf "glam2 -r 1 -n 10000: %.2f s; first motif: %.2f s, %.1fx; ", theirs, found, theirs / found
        printf "with the tree written: %.2f s, %.1fx\n", whole, theirs / whole }'
else
    echo "first motif: $first s (install glam2 to compare)"
fi

generate 120 3 >short.csv
generate 1200 3 >long.csv
for method in motifs smallest; do
    short=$(best_seconds btqc mine short.csv -o short.bt --method $method)
    long=$(runs=1 best_seconds btqc mine long.csv -o long.bt --method $method)
    awk -v method=$method -v short="$short" -v long="$long" 'BEGIN {
        printf "%s: ten times the log takes %.1f times as long (%.2f s, %.2f s)\n",
            method, long / short, short, long }'
done

btqc mine "$log" -o smallest.bt --max-size 255 --test "$test_log" --json |
    jq -r 'def percent: "\(. * 1000 | round / 10)%";
        "smallest: size \(.size), test accuracy \(.test_accuracy | percent), in " +
        "\(.seconds * 10 | round / 10) s; most frequent \(.baselines.most_frequent | percent), " +
        "4-gram \(.baselines["4_gram"] | percent)"'
