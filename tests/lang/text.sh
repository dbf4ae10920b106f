# Files as editors save them, params from the command line, and `btqc fmt`.
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/common.sh"

cat >params.btq <<'END'
enum Mood { calm, alert }
param count: 1..9 = 2;
param rate = 0.5;
param is_hard = false;
param mood = Mood.calm;
param steps = 3;
param home = cell(0, 0);
const twice = 2 * count;
agent a {
  action go {
    reward twice + rate + 100 * int(is_hard) + 1000 * int(mood) + 10000 * home.y;
    end;
  }
}
END

printf '\xEF\xBB\xBF' | cat - params.btq | sed 's/$/\r/' >windows.btq
tr '\n' '\r' <params.btq >old_mac.btq
for file in windows.btq old_mac.btq; do
    expect_json '.agents[0].actions == ["go"]' btqc inspect $file --json
done
iconv -t UTF-16 params.btq >marked.btq
iconv -t UTF-16BE params.btq >unmarked.btq
printf '// caf\xE9\nagent a { }' >latin.btq
printf 'agent a { }\n\0' >binary.btq
: >empty.btq
expect_error 1 'UTF-16' btqc check marked.btq
expect_error 1 'UTF-16' btqc check unmarked.btq
expect_error 1 'latin.btq:1:7: error: the byte 0xE9 is not valid UTF-8' btqc check latin.btq
expect_error 1 'binary.btq:2:1: error: this file holds a NUL byte' btqc check binary.btq
expect_error 1 'declares no agent' btqc check empty.btq

CFLAGS="${CFLAGS-} -O0" expect_json '.mean_return == 21109' btqc eval params.btq random --json \
    --episodes 1 -D count=9 -D count=5 -D rate=-1 -D is_hard=true -D mood=alert -D 'home=cell(1, 2)'
expect_error 2 "no param 'cuont'; did you mean 'count'?" btqc check params.btq -D cuont=1
expect_error 2 "declare that const with 'param'" btqc check params.btq -D twice=1
expect_error 2 "'count' must be an int in 1..9, not '10'" btqc check params.btq -D count=10
expect_error 2 "declare it with ': float'" btqc check params.btq -D steps=0.5
expect_error 2 "must be true or false, not 'yes'" btqc check params.btq -D is_hard=yes
expect_error 2 "did you mean 'alert'?" btqc check params.btq -D mood=alrt
expect_error 2 "must be a float" btqc check params.btq -D 'rate=1; const x = 2'

formats=$SOURCE_ROOT/tests/lang/format
install -m 640 "$formats/untidy.btq" mine.btq
ln -s mine.btq link.btq
expect_error 1 '1 file is not formatted' btqc fmt --check mine.btq params.btq
cmp mine.btq "$formats/untidy.btq"
expect_json '.changed == ["link.btq"]' btqc fmt link.btq params.btq --json
diff -u "$formats/tidy.btq" mine.btq
[ "$(stat -c %a mine.btq)" = 640 ] || fail 'the permissions were lost'
[ -L link.btq ] || fail 'the link was replaced'
btqc fmt --check mine.btq windows.btq "$EXAMPLES"/*.btq

echo 'agent a { action go { if a && b { } } }' >wrong.btq
sed 's/^ *//' windows.btq >flat.btq
cp wrong.btq before.btq
expect_error 1 "write 'and'" btqc fmt wrong.btq flat.btq
cmp wrong.btq before.btq
cmp flat.btq windows.btq

# The editor grammar knows every word that the scanner does.
jq -r '.patterns[].match // empty' "$SOURCE_ROOT/grammar/vscode/btq.tmLanguage.json" |
    sed 's/\\b/ /g' >patterns
for word in $(sed -n 's/^"\([a-z]*\)" .*/\1/p' "$SOURCE_ROOT/grammar/scanner.l"); do
    grep -qw "$word" patterns || fail "the editor grammar lacks '$word'"
done
