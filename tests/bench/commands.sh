# Every command on a small input and on one ten times the size: seconds of CPU, the C compiler's
# included, and peak memory. A growth well above 10 is a fault. CASES picks rows by a pattern.
source "$SOURCE_ROOT/tests/bench/measure.bash"
source "$SOURCE_ROOT/tests/bench/commands_inputs.bash"
cp "$EXAMPLES/guard.btq" .

# row SIZE INPUT WORD...: runs btqc with the words, where @ stands for the size.
row() {
    local size=$1 input=$2 small_cpu
    shift 2
    [[ "$* $input" =~ ${CASES:-.} ]] || return 0
    printf '%-62s %8s %-11s' "$*" "$size" "$input"
    for size in "$size" $((10 * size)); do
        small_cpu=${cpu:-}
        rm -rf out
        "$input" "$size"
        empty_cache
        measure "$BTQC" "${@//@/$size}"
        printf ' %7.2f %5d' "$cpu" "$megabytes"
    done
    printf ' %6.1fx\n' "$(calculate "$cpu / $small_cpu")"
}

printf '%-62s %-20s %7s %5s %7s %5s %7s\n' command 'small input' s MB '10x: s' MB growth
row 5000 functions check wide.btq
row 5000 functions inspect wide.btq
row 5000 functions fmt wide.btq
row 5000 functions compile wide.btq
row 300 functions train wide.btq --steps 1000
row 10000000 steps train guard.btq --steps @
row 100000 states train maze.btq --steps @0
row 100 agents train crowd.btq --episodes 100
row 100000 table inspect maze.qtable
row 10000 table synthesize maze.btq maze.qtable
row 100000 table synthesize maze.btq maze.qtable --method prevalence
row 100000 states synthesize host.btq maze.csv
row 1000 states build maze.btq
row 100000 episodes eval guard.btq random --episodes @
row 5000 episodes eval guard.btq random --episodes @ --trace out/play.csv
row 100000 table eval maze.btq maze.qtable
row 100000 cells eval hunt.btq random --episodes 10
row 2000 nodes check big.bt
row 2000 nodes diff big.bt other.bt
row 2000 nodes explain big.bt sense_0=1 sense_1=2 sense_2=3 sense_3=4
row 2000 nodes fmt big.bt
for kind in $(btqc compile --help | awk '$2 ~ /^\(\.[a-z]+\)$/ { print $1 }'); do
    row "$([ "$kind" = svg ] && echo 200 || echo 2000)" nodes compile big.bt --emit "$kind"
done
row 2000 nodes compile big.json --emit bt
row 2000 nodes compile big.xml --emit bt
row 100000 plan_states plan errand.btq
row 10000 plan_states distill errand.btq
row 20000 rows mine play.csv
row 5000 rows mine play.csv --method motifs
row 2 seeds sweep guard.btq --seeds 1..@
