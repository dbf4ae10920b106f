# Plays the specs in run/ to hold the simulator to the language reference. They check themselves:
# `holds = int(TEST);` stops the run at that line if the test is false, since `holds` is a 1..1.
# Comments ask for runs, which share one compiled simulator:
#
#   // eval ARGUMENTS => FILTER     jq's FILTER is true of `btqc eval SPEC ARGUMENTS --json`
#   tree NAME ... // fails: TEXT    playing that tree stops with TEXT, at the line above
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/common.sh"
export CFLAGS="${CFLAGS-} -O0"

for spec in "$SOURCE_ROOT"/tests/lang/run/*.btq; do
    runs=0
    while IFS= read -r run; do
        read -ra arguments <<<"${run%% => *}"
        expect_json "${run#* => }" btqc eval "$spec" "${arguments[@]}" -j 1 --json
        runs=$((runs + 1))
    done < <(sed -n 's|^ *// eval ||p' "$spec")
    while read -r line tree text; do
        status=0
        btqc eval "$spec" "$tree" --episodes 1 --seed 77 -j 1 >/dev/null 2>said || status=$?
        [ "$status" = 1 ] || fail "$tree: exit status $status: $(cat said)"
        for wanted in "$text" "$(basename "$spec"):$((line - 1)):" episode "seed 77"; do
            expect_text "$wanted" said
        done
        runs=$((runs + 1))
    done < <(grep -n '// fails: ' "$spec" | sed -E 's|^([0-9]+): *tree (\w+).*// fails: |\1 \2 |')
    [ "$runs" -gt 0 ] || fail "$spec asks for no run"
done
