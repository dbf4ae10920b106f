# Building simulators: the cache, the C compiler, the stand-alone trainer, and equal bytes.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cat >"my game.btq" <<'END'
/// A comment that ends badly */ \
agent swing[2] {
  team index;
  state errno = uniform(-1, 1);
  state static: 0..3;
  observe errno buckets 9 in -1.0..1.0;
  observe static;
  action double { errno = sin(errno * 1.7 + normal(0, 0.3)) * 0.9 + 0.01; reward errno * errno; }
  action NULL { static = random(0..3); choose { 1: { reward 0.2; } 3: { } } }
  tree both { random { 1: double; 2: sequence { NULL; double; } } }
}
episode { ticks = 20; order = shuffled; }
train { team 1 = both; }
END
table="my game.qtable"
train() { btqc train "my game.btq" -o "$@" >/dev/null; }
same() { cmp "$1/$table" "$2/$table" || fail "$1 and $2 differ"; }

train first --steps 20000
train second --steps 20000 --seed 2
! cmp -s "first/$table" "second/$table" || fail "the seed made no difference"

# One library serves both runs, and a damaged one is rebuilt.
libraries=(cache/btqc/*)
[ ${#libraries[@]} = 1 ] || fail "the cache holds ${libraries[*]}"
[ "$(stat -c %a cache/btqc)" = 700 ] || fail "the cache is not private"
truncate -s 3000 "${libraries[0]}"
train again --steps 20000
same first again

# Another compiler and processor, and no cache to write to.
CC=clang CFLAGS='-O1 -march=native' XDG_CACHE_HOME=/dev/null train clang --steps 20000
same first clang

# The program on its own.
btqc compile "my game.btq" -o c >/dev/null
strict=(-std=c99 -Wall -Wextra -Wpedantic -Wshadow -Werror)
cc "${strict[@]}" -D_POSIX_C_SOURCE=200809L c/*.c -lm -pthread -o trainer
for compiler in cc clang; do $compiler "${strict[@]}" -Wconversion -fsyntax-only c/btq_spec.c; done
./trainer --steps 20000 --seed 2 -o alone/deeper >/dev/null
same second alone/deeper
expect_error 2 '--steps N' ./trainer --steps many

# Going on from a table gives what one longer run gives.
train whole --episodes 600
train parts --episodes 250
train parts --episodes 600 --resume
same whole parts

# So does going on after Ctrl-C, where training finds its own length.
train unbroken
for delay in 0.1 0.15 0.2; do
    status=0
    timeout --preserve-status -s INT "$delay" "$BTQC" train "my game.btq" -o broken \
        $([ -e "broken/$table" ] && echo --resume) >/dev/null 2>&1 || status=$?
    [ "$status" = 130 ] || break
done
[ "$status" = 0 ] || train broken $([ -e "broken/$table" ] && echo --resume)
same unbroken broken

# Damaged and foreign tables.
head -c 300 "first/$table" >cut.qtable
expect_error 1 'cut short or corrupt' btqc eval "my game.btq" cut.qtable
cp "first/$table" newer.qtable
printf '\11' | dd of=newer.qtable bs=1 seek=8 conv=notrunc status=none
expect_error 1 'newer btqc' btqc eval "my game.btq" newer.qtable
sed -i 's/buckets 9/buckets 8/' "my game.btq"
CFLAGS=-O0 expect_error 1 "$table" train first --steps 30000 --resume

# The C compiler.
CC=no-such-compiler expect_error 1 "cannot find the C compiler 'no-such-compiler'" train out
CC=false expect_error 1 'the C compiler' train out
CC=true expect_error 1 'built nothing' train out
CFLAGS=--no-such-flag expect_error 1 'no-such-flag' train out

# An expression at the limit on operators, which an optimizing compiler would take minutes over.
printf 'agent a { state x = 1; action go { reward x%s; end; } }' "$(printf ' + x%.0s' {1..9000})" >sum.btq
expect_json '.mean_return == 9001' btqc eval sum.btq random --episodes 1 --json
