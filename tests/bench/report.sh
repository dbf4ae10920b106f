# What the report adds to a build from a cold cache: the least CPU time of several runs with it and
# without, the C compiler's included.
source "$SOURCE_ROOT/tests/e2e/common.sh"

cpu_seconds() {
    local TIMEFORMAT='%U %S'
    rm -rf cache
    { time btqc build "$@" >/dev/null 2>&1; } 2>&1 | awk '{ print $1 + $2 }'
}

printf '%-8s %12s %12s %8s %10s\n' game 'without, s' 'with, s' added 'page, KB'
for pair in ${GAMES:-guard:7 taxi:5 ctf:1}; do
    game=${pair%:*}
    for _ in $(seq "${pair#*:}"); do
        cpu_seconds "$EXAMPLES/$game.btq" --no-report >>"$game.without"
        cpu_seconds "$EXAMPLES/$game.btq" >>"$game.with"
    done
    awk -v game="$game" -v without="$(sort -g "$game.without" | head -n 1)" \
        -v with="$(sort -g "$game.with" | head -n 1)" -v bytes="$(wc -c <"out/$game.html")" 'BEGIN {
        printf "%-8s %12.2f %12.2f %7.1f%% %10d\n", game, without, with, 100 * (with / without - 1), bytes / 1000
    }'
done
