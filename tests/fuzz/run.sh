# What `make fuzz` runs, in the build folder: builds the library again with clang and the sanitizers,
# and gives each reader to libFuzzer for FUZZ_SECONDS (default 600). ONLY names some of the readers.
# The corpus stays in fuzz/ for the next run, and so does any input that fails.
set -euo pipefail
mkdir -p fuzz
cd fuzz

[ -f Makefile ] || "$SOURCE_ROOT/configure" --quiet CC=clang \
    CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
make -s fuzzer

# The first inputs are the examples, the language's tests and what btqc writes.
seed() {
    mkdir -p corpus/{spec,bt,json,xml,qtable,maxq,log}
    cp "$SOURCE_ROOT"/examples/*.btq "$SOURCE_ROOT"/tests/lang/{run,format}/*.btq corpus/spec
    for file in "$SOURCE_ROOT"/tests/lang/check/*.btq; do
        csplit -s -f "corpus/spec/$(basename "$file")" "$file" '/^.. ---/' '{*}'
    done
    "$BTQC" build "$SOURCE_ROOT/examples/guard.btq" -o seeds >/dev/null
    "$BTQC" eval "$SOURCE_ROOT/examples/guard.btq" random --episodes 1 --trace seeds/log.csv >/dev/null
    cp seeds/guard.bt "$SOURCE_ROOT/tests/fuzz/nodes.bt" corpus/bt
    "$BTQC" compile seeds/guard.bt --emit json -o corpus/json/guard.json >/dev/null
    grep -v 'random\|nearest\|abs(\|once\|cooldown' corpus/bt/nodes.bt >seeds/plain.bt
    "$BTQC" compile seeds/plain.bt --emit xml -o corpus/xml/nodes.xml >/dev/null
    head -c -8 seeds/guard.qtable >corpus/qtable/guard
    cp seeds/guard.maxq.json corpus/maxq
    printf 'hp;armed;threat;action;value\nlow;TRUE;7;flee;-1,5\n' >corpus/maxq/guard.csv
    head -n 12 seeds/log.csv >corpus/log/guard.csv
    sed -n 's/^"\([^"\\]*\)" .*/"\1"/p' "$SOURCE_ROOT/grammar/scanner.l" >words
}
[ -f words ] || seed

export G_SLICE=always-malloc FUZZ_FILE=$PWD/input
for reader in ${ONLY:-spec bt json xml qtable maxq log}; do
    FUZZ_READER=$reader ./fuzzer "corpus/$reader" -dict=words -max_len=8192 -timeout=120 \
        -max_total_time="${FUZZ_SECONDS:-600}" -artifact_prefix="$reader-" 2>"$reader.log" || {
        tail -n 60 "$reader.log"
        exit 1
    }
    echo "$reader: $(tail -n 1 "$reader.log")"
done
