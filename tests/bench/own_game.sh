# Learning from a real game: the three ways on examples/diver, the cost of linking, and a long log.
source "$SOURCE_ROOT/tests/e2e/common.sh"
diver=$EXAMPLES/diver
twin=$SOURCE_ROOT/tests/bench/diver.btq
linked=("$diver/linked.btq" --link "$diver/diver.c")

btqc build "${linked[@]}" -o linked >/dev/null
btqc compile "$diver/interface.btq" -o learner >/dev/null
${CC:-cc} -O2 -Ilearner learner/*.c "$diver/diver.c" "$diver/train_inside.c" -lm -o train_inside
./train_inside inside.qtable
btqc synthesize "$diver/interface.btq" inside.qtable -o inside.bt >/dev/null
${CC:-cc} -O2 "$diver/diver.c" "$diver/record.c" -o record
./record >play.csv
btqc build "$diver/interface.btq" --log play.csv -o logs >/dev/null
for tree in linked/linked.bt inside.bt logs/interface.bt; do
    printf '%-18s size %3d, return %.1f\n' "$tree" "$(btqc inspect "$tree" --json | jq '.trees[0].size')" \
        "$(btqc eval "${linked[@]}" "$tree" --episodes 20000 --json | jq .mean_return)"
done

for seed in 1 2 3 4 5; do
    btqc eval "$EXAMPLES/taxi.btq" random --episodes 3000 --seed "$seed" --trace taxi.csv >/dev/null
    btqc build "$EXAMPLES/taxi.btq" --log taxi.csv -o taxi >/dev/null
    printf 'Taxi from 3,000 random episodes, seed %d: %.3f\n' "$seed" \
        "$(btqc eval "$EXAMPLES/taxi.btq" taxi/taxi.bt --episodes 200000 --json | jq .mean_return)"
done

# The least CPU time of three runs, after one that fills the cache.
cpu_seconds() {
    local TIMEFORMAT='%U %S'
    "$@" >/dev/null
    for _ in 1 2 3; do { time "$@" >/dev/null; } 2>&1; done | awk '{ print $1 + $2 }' | sort -n | head -1
}

# A spec with an extern function plays one episode at a time, as a linked game must.
{ echo 'extern fn unused();' && cat "$twin"; } >one_at_a_time.btq
train=(btqc train --steps 50000000 -o speed)
own=$(cpu_seconds "${train[@]}" "${linked[@]}")
single=$(cpu_seconds "${train[@]}" one_at_a_time.btq)
lanes=$(cpu_seconds "${train[@]}" "$twin")
awk -v own="$own" -v single="$single" -v lanes="$lanes" 'BEGIN {
    printf "linked training: %.0f M steps/s; %.2fx the .btq twin one episode at a time, %.2fx in lanes\n",
        50 / own, single / own, lanes / own }'

# Nearly every row is a step that no other row makes, which is the worst case for memory.
echo 'agent a { observe x: 0..99; observe y: 0..99; observe z: float buckets 10 in 0..1; observe b: bool;
      action left; action right; action wait; }' >wide.btq
awk 'BEGIN {
    print "episode,x,y,z,b,action,reward,outcome"
    split("left right wait", actions)
    for (row = 0; row < 10000000; row++)
        printf "%d,%d,%d,%.3f,%d,%s,%d,%s\n", row / 20, rand() * 100, rand() * 100, rand(), rand() * 2,
            actions[1 + int(rand() * 3)], rand() * 5, row % 20 == 19 ? "end" : ""
}' >wide.csv
{ cat play.csv && for _ in $(seq 11); do tail -n +2 play.csv; done; } >long.csv
for pair in "$diver/interface.btq:long.csv" wide.btq:wide.csv; do
    env time -f '%U %S %M' -o usage "$BTQC" train "${pair%:*}" --log "${pair##*:}" -o big --json >said
    awk -v log_name="${pair##*:}" -v rows="$(jq .steps said)" '{
        printf "%s: %d rows read and learned at %.1f M a second, in %d MB\n", log_name, rows, rows / ($1 + $2) / 1e6, $3 / 1024 }' usage
done
# A bad last row stops the run just before learning.
echo 'x,1,1,1,1,bad,1,' >>wide.csv
env time -f '%U %S' -o usage "$BTQC" train wide.btq --log wide.csv -o big 2>/dev/null || true
tail -n 1 usage | awk '{ printf "wide.csv: read at %.1f M rows a second\n", 10 / ($1 + $2) }'
