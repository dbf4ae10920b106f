# Runs `btqc check` on each case in check/*.btq; a line `// ---` starts a new case. A comment
# `// error: TEXT` or `// warning: TEXT` expects that on its own line, and may go on with
# `| help: TEXT`. Any other error or warning fails the case, so cascades are caught.
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/common.sh"

# compare CASE SAID STATUS
compare() {
    awk -v status="$3" '
        FNR == NR {
            if (!match($0, /\/\/ (error|warning): /)) next
            split(substr($0, RSTART + 3), parts, / \| help: /)
            wanted[FNR] = parts[1]
            help[FNR] = parts[2]
            if (parts[1] ~ /^error/) wanted_status = 1
            next
        }
        match($0, /^case\.btq:[0-9]+:[0-9]+: /) {
            said = substr($0, RLENGTH + 1)
            split($0, place, ":")
            line = place[2]
            if (line in wanted && index(said, wanted[line]) == 1) delete wanted[line]
            else { print "unexpected: " $0; failed = 1 }
        }
        /^help: / && index($0, help[line]) { help[line] = "" }
        END {
            for (line in wanted) { print "line " line " lacks " wanted[line]; failed = 1 }
            for (line in help)
                if (help[line] != "") { print "line " line " lacks help: " help[line]; failed = 1 }
            if (status != wanted_status + 0) { print "exit status " status; failed = 1 }
            exit failed
        }' "$1" "$2"
}

failures=0
for file in "$SOURCE_ROOT"/tests/lang/check/*.btq; do
    for number in $(seq 0 "$(grep -c '^// ---' "$file")"); do
        # The other cases become empty lines, which keeps the line numbers.
        awk -v wanted="$number" '/^\/\/ ---/ { n++ } { print n == wanted ? $0 : "" }' "$file" >case.btq
        status=0
        btqc check case.btq >/dev/null 2>said || status=$?
        compare case.btq said "$status" && continue
        echo "in $file, which gave:"
        cat said
        failures=$((failures + 1))
    done
done
[ "$failures" = 0 ] || fail "$failures cases"
