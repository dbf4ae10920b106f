# Sourced by benchmarks that time whole commands. It needs GNU time.
source "$SOURCE_ROOT/tests/e2e/common.sh"

# measure COMMAND...: sets `wall` and `cpu` in seconds, and `megabytes`, the peak of the largest
# process. What the command printed is left in measured.out.
measure() {
    local TIMEFORMAT='%3R %3U %3S' user system
    { time env time -f %M -o measured.memory "$@" >measured.out 2>measured.err; } 2>measured.time ||
        fail "$*: $(head -c 2000 measured.err)"
    read -r wall user system <measured.time
    cpu=$(calculate "$user + $system")
    megabytes=$(($(tail -n 1 measured.memory) / 1024))
}

# best_of N COMMAND...: like measure, with the least of each time.
best_of() {
    local count=$1 least_wall=1e9 least_cpu=1e9
    shift
    for ((; count > 0; count--)); do
        measure "$@"
        least_wall=$(calculate "$wall < $least_wall ? $wall : $least_wall")
        least_cpu=$(calculate "$cpu < $least_cpu ? $cpu : $least_cpu")
    done
    wall=$least_wall cpu=$least_cpu
}

calculate() { awk "BEGIN { print ($1) }"; }

empty_cache() { rm -rf "$XDG_CACHE_HOME"; }
