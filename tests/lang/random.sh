# Random well-typed specs must pass the checker, give C that gcc and clang both build without a
# warning, and play the same under both. For a longer hunt: RANDOM_SEEDS="$(seq 100)".
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/common.sh"
command -v gcc >/dev/null && command -v clang >/dev/null || exit 77

# The generator is its own, because each awk has a different rand().
random_spec() {
    awk -v state="$1" '
        function pick(count) { state = (state * 16807) % 2147483647; return int(state / 7) % count }
        function expand(symbol, depth,    text, done, inner, rest) {
            do text = forms[symbol, pick(counts[symbol])]
            while (depth <= 0 && text ~ /<[a-z]+>/)
            gsub(/\$/, ++uses, text)
            while (match(text, /<[a-z]+>/)) {
                inner = substr(text, RSTART + 1, RLENGTH - 2)
                rest = substr(text, RSTART + RLENGTH)
                done = done substr(text, 1, RSTART - 1)
                done = done expand(inner, depth - 1)
                text = rest
            }
            return done text
        }
        /^[a-z]+:/ {
            symbol = substr($1, 1, length($1) - 1)
            latest = symbol SUBSEP counts[symbol]++
            forms[latest] = substr($0, length($1) + 2)
        }
        /^ / { forms[latest] = forms[latest] $0 "\n" }
        END { print expand("spec", 5) }' "$SOURCE_ROOT/tests/lang/random.grammar"
}

# play COMPILER FLAGS: what it gives, be that a result or a run-time error.
play() {
    CC=$1 CFLAGS="$2 -Wall -Wextra -Werror ${CFLAGS-}" btqc eval random.btq random --episodes 20 -j 1 --json \
        2>said | jq 'del(.seconds)' || true
    ! grep -q 'C compiler' said || fail "seed $seed under $1: $(cat said)"
    grep 'error:' said || true
}

results=0
for seed in ${RANDOM_SEEDS:-1 2}; do
    random_spec "$seed" >random.btq
    btqc check random.btq 2>said || fail "seed $seed: $(cat said)"
    play gcc -O1 >from_gcc
    play clang -O0 >from_clang
    diff from_gcc from_clang || fail "seed $seed plays differently"
    ! grep -q mean_return from_gcc || results=$((results + 1))
done
[ "$results" -gt 0 ] || fail "no spec played to its end: $(cat from_gcc)"
