# Sourced by every end-to-end test: a scratch folder, a private build cache and a few assertions.
set -euo pipefail

: "${BTQC:?set BTQC to the btqc under test}"
: "${SOURCE_ROOT:?set SOURCE_ROOT to the top of the source tree}"
EXAMPLES=$SOURCE_ROOT/examples

SCRATCH=$(mktemp -d)
trap 'chmod -R u+w "$SCRATCH"; rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH"
export XDG_CACHE_HOME=$SCRATCH/cache

btqc() { "$BTQC" "$@"; }

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# expect_json FILTER COMMAND...: the command succeeds, and jq's FILTER is true of its output.
expect_json() {
    local filter=$1 output
    shift
    output=$("$@") || fail "$* failed"
    [ -n "$output" ] && jq -e "$filter" >/dev/null <<<"$output" ||
        fail "$*: not true that $filter in $output"
}

# expect_error STATUS TEXT COMMAND...: the command exits with STATUS and says TEXT on standard error.
expect_error() {
    local wanted=$1 text=$2 status=0 said
    shift 2
    said=$("$@" 2>&1 >/dev/null) || status=$?
    [ "$status" = "$wanted" ] || fail "$*: exit status $status, not $wanted: $said"
    grep -qF -- "$text" <<<"$said" || fail "$*: no '$text' in: $said"
}

# expect_text TEXT FILE
expect_text() { grep -qF -- "$1" "$2" || fail "no '$1' in $2: $(head -c 2000 "$2")"; }
