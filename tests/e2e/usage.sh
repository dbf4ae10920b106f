# The command line itself: help, mistakes in it, and awkward paths.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0
cp "$SOURCE_ROOT"/tests/e2e/specs/{coin,mine}.btq .

[[ $(btqc --version) =~ ^btqc\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail 'the version is malformed'
btqc --help >overview
[ "$(wc -L <overview)" -le 80 ] || fail 'the overview is too wide'
cat "$SOURCE_ROOT"/docs/*.md >manual
for command in $(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' overview | xargs); do
    btqc "$command" --help >help
    expect_text "btqc $command " <(sed '1,/^Examples:/d' help)
    btqc help "$command" | cmp - help
    [ "$(wc -L <help)" -le 80 ] || fail "the help of $command is too wide"
    # The manual has every flag.
    for flag in $(grep -oE '^  (-., )?--[a-z-]+' help | grep -oE -- '--[a-z-]+'); do
        grep -qF -- "\`$flag" manual || fail "the manual lacks $command $flag"
    done
    expect_error 2 'is missing' btqc "$command"
    done
expect_error 2 "unexpected 'c'" btqc eval a b c

expect_error 2 'Usage: btqc' btqc
expect_error 2 "did you mean 'train'" btqc trian coin.btq
expect_error 2 "did you mean 'eval'" btqc evaluate coin.btq
expect_error 2 "btqc build coin.btq" btqc coin.btq
expect_error 2 "did you mean '--episodes'" btqc eval coin.btq random --episdes 3
expect_error 2 "did you mean '--seed'" btqc eval coin.btq random -seed 3
expect_error 2 "'train' takes no --max-size" btqc train coin.btq --max-size 3
expect_error 2 '--seed needs N' btqc train coin.btq --seed
expect_error 2 '--json takes no value' btqc check coin.btq --json=yes
for bad in '' 0 -1 1.5 0x10 3x ' 3' 1,000 99999999999999999999; do
    expect_error 2 "--episodes takes a whole number" btqc eval coin.btq random --episodes "$bad"
done
for bad in nan inf 1e999 0x1 0,5 ''; do
    expect_error 2 "--min takes a number" btqc eval coin.btq random --min "$bad"
done
expect_error 2 '-j takes' btqc train coin.btq -j 0
expect_error 2 'alpha' btqc train coin.btq --alpha 7
expect_error 2 'steps' btqc train coin.btq --steps many
expect_error 2 '--tolerance takes' btqc build coin.btq --tolerance -1
expect_error 2 'smallest or prevalence' btqc build coin.btq --method best
expect_error 2 'NAME=VALUE' btqc check coin.btq -D rounds
expect_error 2 'as in 1=random' btqc train mine.btq --team random
expect_error 2 'is in team 5' btqc train mine.btq --team 5=random
expect_error 2 "no profile 'breif'; it has brief" btqc train coin.btq --profile breif
expect_error 2 'obj' btqc compile coin.btq --emit exe
expect_error 1 "cannot read 'absent.btq'" btqc build absent.btq
[ ! -e out ] || fail 'a refused command left a folder behind'

# Numbers are decimal, and values may be joined to their flags.
expect_json '.episodes == 10' btqc eval coin.btq random --episodes 010 --json
expect_json '.episodes == 1000' btqc eval --json coin.btq --episodes=1e3 random -j1
expect_json '.ticks == 3' btqc inspect -Drounds=3 coin.btq --json

cp coin.btq "./-it's a cöin.btq"
expect_error 2 "write './-it" btqc check "-it's a cöin.btq"
btqc build -o '-new "folder"/deep' -- "-it's a cöin.btq" >/dev/null
for extension in qtable maxq.json bt h o; do
    [ -s "./-new \"folder\"/deep/-it's a cöin.$extension" ] || fail "no .$extension at an odd path"
done

[ ! -e /dev/full ] || expect_error 1 'cannot write' bash -c '"$BTQC" inspect coin.btq >/dev/full'
