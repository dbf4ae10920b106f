# Capture the flag: the reference policies, the time of a game beside hand-written C, what a second
# core gives, and the thesis's experiment.
source "$SOURCE_ROOT/tests/bench/measure.bash"
spec=$EXAMPLES/ctf.btq
games=${GAMES:-4000}
${CC:-cc} -O2 "$SOURCE_ROOT/tests/bench/plain_ctf.c" -o plain-ctf
btqc eval "$spec" static --episodes 1 >/dev/null

figures() { jq -r '"\(100 * .wins / .episodes) \(.mean_score) \(.mean_rival_score)"' measured.out; }

echo "Against static, $games games on one core: win rate, score, static's score, and CPU ms a game"
printf '%-8s %17s   %23s   %23s %6s\n' '' reference btqc 'plain C' ratio
while read -r policy win_rate score rival_score; do
    measure "$BTQC" eval "$spec" "$policy" --episodes "$games" -j 1 --json
    ours="$(figures) $(calculate "1000 * $cpu / $games")" our_cpu=$cpu
    measure ./plain-ctf "$policy" "$games"
    printf '%-8s %4.1f%% %5.1f %5.1f   %4.1f%% %5.1f %5.1f %5.2f   %4.1f%% %5.1f %5.1f %5.2f %5.2fx\n' \
        "$policy" "$(calculate "100 * $win_rate")" "$score" "$rival_score" $ours $(figures) \
        "$(calculate "1000 * $cpu / $games")" "$(calculate "$cpu / $our_cpu")"
done <"$SOURCE_ROOT/tests/e2e/ctf_reference.txt"

best_of 3 "$BTQC" eval "$spec" static --episodes 1000 -j 1
one_core=$wall
cp measured.out one_core.out
best_of 3 "$BTQC" eval "$spec" static --episodes 1000 -j 2
cmp one_core.out measured.out
printf '\neval on two cores: %.2fx as fast as on one\n' "$(calculate "$one_core / $wall")"

cat >experiment <<'SCRIPT'
set -e
"$BTQC" train "$1" --profile thesis -o out
"$BTQC" eval "$1" out/ctf.qtable --episodes 30
"$BTQC" synthesize "$1" out/ctf.qtable --method prevalence -o out/ctf.bt
"$BTQC" eval "$1" out/ctf.bt --episodes 300
SCRIPT
empty_cache
measure bash experiment "$spec"
printf "30 training, 30 table and 300 tree games from a cold cache: %.1f s (%.1f s of CPU), %d MB\n" \
    "$wall" "$cpu" "$megabytes"
