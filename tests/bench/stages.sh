# Where `build` spends its time on each example, in seconds of CPU. Each stage is run as its own
# command, less what that shares with the stages before. GAMES_TO_BUILD picks other examples.
source "$SOURCE_ROOT/tests/bench/measure.bash"

# stage BASE COMMAND...: adds the command's time, less BASE, to the row.
stage() {
    local base=$1
    shift
    measure "$BTQC" "$@"
    printf ' %8.2f' "$(calculate "$cpu > $base ? $cpu - $base : 0")"
}

printf '%-15s' ''
printf ' %8s' check 'C code' train search guards score
printf '   %s\n' 'whole build, cold: CPU, wall, MB'
for game in ${GAMES_TO_BUILD:-guard taxi frozen_lake cliff_walking cart_pole cart_pole_auto \
    mountain_car boss party ctf}; do
    spec=$EXAMPLES/$game.btq
    printf '%-15s' "$game"
    empty_cache
    stage 0 check "$spec"
    stage "$cpu" train "$spec" -o "$game" --steps 1 --eval-episodes 1
    measure "$BTQC" eval "$spec" "$game/$game.qtable" --episodes 1
    start_up=$cpu
    stage "$start_up" train "$spec" -o "$game" --eval-episodes 1
    stage "$start_up" synthesize "$spec" "$game/$game.qtable" -o "$game" --eval-episodes 1
    stage 0 compile "$game/$game.bt" -o "$game/$game.o"
    stage "$start_up" synthesize "$spec" "$game/$game.qtable" -o "$game" --method prevalence
    empty_cache
    measure "$BTQC" build "$spec" -o "$game"
    printf '   %22.2f %5.2f %3d\n' "$cpu" "$wall" "$megabytes"
done
