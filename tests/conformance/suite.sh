# Sourced, after e2e/common.sh, by each test that drives a target; see README.md.
CONFORMANCE=$SOURCE_ROOT/tests/conformance

# make_cases COUNT: writes cases.bt, script.txt and expected.txt here, and sets CASE_COUNT.
make_cases() {
    CASE_COUNT=${CONFORMANCE_TREES:-$1}
    "$(dirname "$BTQC")/conformance-cases" . "$CASE_COUNT" "${CONFORMANCE_SEED:-1}"
    seq -f 'CASE(case%g)' 0 $((CASE_COUNT - 1)) >agents.txt
}

# compile_cases FILE FLAG...
compile_cases() { btqc compile cases.bt --memory 512 -o "$@"; }

# expect_trace FILE: it is what the reference interpreter answered.
expect_trace() {
    cmp -s expected.txt "$1" && return
    local line
    line=$(diff expected.txt "$1" | sed -n '1s/[^0-9].*//p') || true
    fail "$1 differs at line $line, in $(head -n "$line" expected.txt | grep '^agent' | tail -n 1):
$(diff expected.txt "$1" | head -n 8)"
}

# expect_conformance NAME COMMAND...: the command reads the script and prints the right trace.
expect_conformance() {
    local name=$1
    shift
    "$@" <script.txt >"$name.trace" || fail "$name: the host failed"
    expect_trace "$name.trace"
}

# godot ARGUMENT...: runs Godot 3 here. It exits with 0 even when a script does not parse.
godot() {
    HOME=$SCRATCH XDG_DATA_HOME=$SCRATCH XDG_CONFIG_HOME=$SCRATCH timeout 300 godot3-server "$@" >godot.txt 2>&1 ||
        fail "Godot failed: $(head -n 20 godot.txt)"
    ! grep -q -E 'SCRIPT ERROR|Parse Error' godot.txt || fail "$(head -n 20 godot.txt)"
}
