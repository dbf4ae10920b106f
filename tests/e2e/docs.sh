# Runs every example in the README and in docs/ (or in the pages given as arguments). Each page gets
# a folder of its own, with `btqc` on the PATH and a link to `examples`, and its fenced blocks run in
# order. The words after the opening fence say how:
#
#   btq             a whole spec or tree file, which must pass `btqc check`
#   btq error       one that must fail it
#   LANG file=NAME  saved as NAME for the blocks that follow; a btq block is checked too
#   LANG from=PATH  an excerpt: its lines are in PATH, in this order
#   sh              commands, which must succeed
#   console         each `$ command` must succeed (`$ command  # fails` must not), and print the
#                   lines under it, in this order
#   sh manual, text not run: installing, benchmarks, diagrams, syntax, and a tree that a search found
#
# When lines are compared, `...` stands for any text, spacing is free, and in a console block any
# number stands for any number. A block of any other kind is an error.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

mkdir bin
ln -s "$BTQC" bin/btqc
export PATH=$SCRATCH/bin:$PATH

# expect_lines WANTED FILE NUMBER: NUMBER is `any` if figures may differ.
expect_lines() {
    awk -v numbers="$3" '
        function plain(line) {
            if (numbers == "any") gsub(/-?[0-9]+([.,][0-9]+)*/, "0", line)
            gsub(/[ \t]+/, "", line)
            return line
        }
        function matches(line, pattern,    count, pieces, i, at) {
            count = split(pattern, pieces, /\.\.\./)
            if (count == 1) return line == pattern
            for (i = 1; i <= count; i++) {
                if (pieces[i] == "") continue
                if (!(at = index(line, pieces[i]))) return 0
                line = substr(line, at + length(pieces[i]))
            }
            return 1
        }
        FILENAME == ARGV[1] { if (plain($0) !~ /^(\.\.\.)?$/) wanted[++total] = $0; next }
        found < total && matches(plain($0), plain(wanted[found + 1])) { found++ }
        END { if (found < total) { print "missing: " wanted[found + 1]; exit 1 } }
    ' "$1" "$2" >&2 || fail "$place: lines differ from: $(head -c 3000 "$2")"
}

run_shown_command() {
    local status=0
    [ -n "$1" ] || return 0
    bash -o pipefail -c "$1" </dev/null >"$SCRATCH/said" 2>&1 || status=$?
    if [[ $1 == *'# fails' ]]; then [ $status != 0 ]; else [ $status = 0 ]; fi ||
        fail "$place: $1: exit status $status: $(cat "$SCRATCH/said")"
    expect_lines "$SCRATCH/wanted" "$SCRATCH/said" any
}

run_console() {
    local line command=
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            run_shown_command "$command"
            command=${line#'$ '}
            : >"$SCRATCH/wanted"
        else
            printf '%s\n' "$line" >>"$SCRATCH/wanted"
        fi
    done <"$1"
    run_shown_command "$command"
}

run_block() {
    local language=$1 option=$2 block=$SCRATCH/block.btq
    case "$language $option" in
    'text ' | 'sh manual') ;;
    'btq ') btqc check "$block" >/dev/null || fail "$place: does not check" ;;
    'btq error') expect_error 1 error btqc check "$block" ;;
    *' file='*)
        cp "$block" "${option#file=}"
        [ "$language" != btq ] || btqc check "${option#file=}" >/dev/null ||
            fail "$place: does not check"
        ;;
    *' from='*) expect_lines "$block" "${option#from=}" exact ;;
    'sh ') bash -eo pipefail "$block" </dev/null >/dev/null || fail "$place: failed" ;;
    'console ') run_console "$block" ;;
    *) fail "$place: no way to test a '$language $option' block" ;;
    esac
}

run_page() {
    local page=$1 line number=0 language option place=
    cd "$(mktemp -d "$SCRATCH/page.XXXXXX")"
    ln -s "$EXAMPLES" examples
    while IFS= read -r line <&3; do
        number=$((number + 1))
        if [[ $line != '```'* ]]; then
            [ -z "$place" ] || printf '%s\n' "$line" >>"$SCRATCH/block.btq"
        elif [ -z "$place" ]; then
            read -r language option <<<"${line#'```'}"
            place=$page:$number
            : >"$SCRATCH/block.btq"
        else
            run_block "$language" "$option"
            place=
        fi
    done 3<"$SOURCE_ROOT/$page"
    echo "ok $page"
}

[ $# -gt 0 ] || set -- README.md $(cd "$SOURCE_ROOT" && find docs -name '*.md' | sort)
for page; do
    run_page "$page"
done
