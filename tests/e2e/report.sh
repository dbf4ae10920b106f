# The HTML report: its file, and then the page at work in headless Chromium.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0
spec='<b>&maze.btq'
page='out/<b>&maze.html'
cp "$SOURCE_ROOT/tests/e2e/specs/maze.btq" "$spec"

btqc build "$spec" --steps 100000 --effort low --eval-episodes 50 --json >report
expect_json '.tree.episodes == 50 and .random.episodes == 50 and .tree.mean_return == 4' cat report
! grep -E '(src|href)="https?:|@import|url\(https?:' "$page" || fail 'the page needs the network'
btqc build "$spec" --steps 100000 --effort low --eval-episodes 50 -j 1 -o again >/dev/null
cmp "$page" "again/${page#out/}"

echo '<p>Mine</p>' >own.html
expect_error 1 '--force' btqc synthesize "$spec" out/*.qtable --report own.html
btqc build "$spec" --steps 100 --effort low --eval-episodes 1 --no-report -o bare >/dev/null
[ ! -e "bare/${page#out/}" ] || fail '--no-report wrote a report'

browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome) || {
    echo 'Without Chromium the page itself is not tested.'
    exit 77
}
btqc eval "$spec" fussy -D ticks=1 --episodes 1500 --trace played.csv >/dev/null
{
    sed '/^<\/body>/,$d' "$page"
    echo '<script>const PLAYED = ['
    awk -F, 'NR > 1 { printf "[%s,%s,%s,%s,\"%s\"],\n", $4, $5, $6, $7, $8 }' played.csv
    echo '];'
    cat "$SOURCE_ROOT/tests/e2e/report_checks.js"
    echo '</script>'
} >checked.html
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$SCRATCH/browser")
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
timeout 120 "$browser" "${flags[@]}" --dump-dom "file://$SCRATCH/checked.html" >shown.html 2>said ||
    fail "the browser failed: $(tail -n 5 said)"
verdict=$(grep -m 1 -o '<title>[^<]*' shown.html)
[ "$verdict" = '<title>verdict: all is well' ] || fail "$verdict"
