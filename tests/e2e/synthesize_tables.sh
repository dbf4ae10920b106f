# Synthesis with no simulator: Max-Q tables from elsewhere, as JSON and CSV.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cat >sentry.btq <<'SPEC'
agent sentry {
  observe hp: 0..100 buckets { low < 33, hurt < 66, fine };
  observe armed: bool;
  observe range: float buckets { near < 2.5, far };
  action shoot requires armed;
  action flee;
  action patrol;
}
SPEC

{
    echo hp,armed,range,action
    for hp in low hurt fine; do for armed in true false; do for range in near far; do
        action=patrol
        [ $armed = false ] || action=shoot
        [ $hp/$range != low/near ] || action=flee
        echo $hp,$armed,$range,$action
    done; done; done
} >clean.csv

fit() { btqc synthesize sentry.btq "$1" -o "$2" --effort 0.05 --force "${@:3}"; }
plain() { sed 's|//.*||' "$1" | tr -d ' \n'; }

expect_json '.trees[0].size == 5 and .trade_off[-1].objective == 1' fit clean.csv clean.bt --json
expect_text 'when hp == low and range == near => flee;' clean.bt
expect_text '17% of decisions' clean.bt
btqc check clean.bt 2>warnings >/dev/null
[ ! -s warnings ] || fail "$(cat warnings)"

# The same table as a spreadsheet saves it, and with raw values.
{
    printf '\xEF\xBB\xBFSentry policy;;;\r\n\r\n'
    sed 's/,/;/g; s/near/1,5/; s/far/7,25/; s/^hurt/40/; s/$/\r/' clean.csv | tr a-z A-Z
} >sheet.csv
fit sheet.csv sheet.bt >/dev/null
[ "$(plain sheet.bt)" = "$(plain clean.bt)" ] || fail "a spreadsheet's CSV gives another tree"

# And as JSON with its keys in another order.
tail -n +2 clean.csv | jq -Rs '{tables: [{rows: [split("\n")[:-1][] | split(",") |
    {action: .[3], state: {range: .[2], armed: (.[1] == "true"), hp: .[0]}}], agent: "sentry"}],
    version: 1, format: "btqc-maxq"}' >table.json
fit table.json json.bt >/dev/null
[ "$(plain json.bt)" = "$(plain clean.bt)" ] || fail "JSON gives another tree"

expect_json '.trees[0].size <= 2 and .trade_off[-1].objective < 1' fit clean.csv small.bt --max-size 2 --json
expect_json '.trees[0].size == 2' fit clean.csv loose.bt --tolerance 0.2 --json
fit clean.csv thesis.bt --method prevalence >/dev/null
expect_text 'when armed => shoot;' thesis.bt

# Rows that disagree are settled by their number, and the designer is told.
{ cat clean.csv; echo 10,true,1,flee; echo 20,true,2,patrol; } >mixed.csv
expect_json '.trees[0].size == 5 and (.notes[0] | test("several actions"))' fit mixed.csv mixed.bt --json

# With `buckets auto`, the table's raw values show where the edges are.
sed 's/buckets { near < 2.5, far }/buckets auto/' sentry.btq >auto.btq
btqc synthesize auto.btq sheet.csv -o auto.bt --effort 0.05 >/dev/null
expect_text 'observe range: float buckets { low < 5.0, high };' auto.bt

refuse() {
    sed "$2" "$1" >"bad.${1#*.}"
    expect_error 1 "$3" fit "bad.${1#*.}" bad.bt
}
refuse clean.csv '3s/low/lwo/' "'hp' has no bucket 'lwo'; its buckets are low, hurt, fine"
refuse clean.csv '3s/low/101/' 'must be a whole number in 0..100'
refuse clean.csv '3s/shoot/shot/' "did you mean 'shoot'?"
refuse clean.csv '4s/flee/shoot/' "the 'requires' of 'shoot' rules it out"
refuse clean.csv '1s/armed/loaded/' "has no column for 'armed'"
refuse clean.csv '2,$d' 'has no rows'
refuse table.json 's/"hp"/"health"/' "bad.json:5: row 1: 'sentry' has no observation 'health'"
refuse table.json '6s/,$//' 'this is not valid JSON'
refuse table.json '$d' 'this is not valid JSON'
refuse table.json 's/"sentry"/"sentinel"/' "the spec has no agent 'sentinel'"
refuse table.json 's/"version": 1/"version": 2/' 'from a newer btqc'
refuse table.json 's/btqc-maxq/other/' 'is not a Max-Q table'
expect_error 1 '--aim needs a spec that btqc can play' fit clean.csv bad.bt --aim 3
[ ! -e bad.bt ] || fail 'a refused table left a tree'
