# Specs that call the game's own code.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0
cc=${CC:-cc}

# Its state and its random numbers are global, and the C library has a `step` of its own.
cat >game.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int position, games;
void reset(int seed) { srand(seed); position = rand() % 5; games++; }
int where(void) { return position; }
float step(int way)
{
    const char *trouble = games > 400 && getenv("TROUBLE") ? getenv("TROUBLE") : "";
    if (strcmp(trouble, "crash") == 0) abort();
    if (strcmp(trouble, "exit") == 0) _Exit(3);
    if (strcmp(trouble, "talk") == 0 && games == 401) puts("hello");
    while (strcmp(trouble, "hang") == 0) pause();
    position = rand() % 4 == 0 ? rand() % 5 : (position + way + 5) % 5;
    return position == 2;
}
END
cat >game.btq <<'END'
extern fn reset(seed: int);
extern fn where() -> 0..4;
extern fn step(way: int) -> float;
start { reset(random(1..1000000)); }
agent walker {
  observe x: 0..4 = where();
  action left { reward step(-1); }
  action right { reward step(1); }
  action stay { reward step(0); }
}
episode { ticks = 20; }
END

for jobs in 1 3; do
    btqc build game.btq --link game.c --steps 50000 --effort 0.05 -j $jobs -o "j$jobs" >"said$jobs"
    btqc eval game.btq --link game.c "j$jobs/game.bt" --episodes 500 -j $jobs --trace "j$jobs/play.csv" >/dev/null
done
for file in game.qtable game.bt play.csv; do cmp "j1/$file" "j3/$file" || fail "$file depends on -j"; done
[ "$(wc -l <j1/play.csv)" = 10001 ] || fail "the trace does not have a row for each decision"
expect_json '.mean_return > 13' btqc eval game.btq --link game.c j1/game.bt --json
expect_json '.agrees' btqc check game.btq --link game.c --log j1/play.csv --json
TROUBLE=talk expect_json '.episodes == 500' btqc eval game.btq --link game.c random --episodes 500 -j 1 --json 2>said
expect_text hello said

# An object, an archive and a shared library give the same table as the source.
$cc -fPIC -c game.c
ar rc libgame.a game.o
mkdir lib
$cc -shared -Wl,-soname,libgame.so game.o -o lib/libgame.so 2>/dev/null || $cc -shared game.o -o lib/libgame.so
files="game.o libgame.a"
# AddressSanitizer does not let a library's names come before the C library's.
grep -q __asan_init "$BTQC" || files+=" lib/libgame.so"
for file in $files; do
    btqc train game.btq --link "$file" --steps 50000 -o other >/dev/null
    cmp j1/game.qtable other/game.qtable || fail "$file trains differently"
done

for trouble in "crash:the game's code crashed" "exit:exited with status 3" "hang:the game's code hangs"; do
    rm -rf broken
    run=(game.btq --link game.c --link-timeout 1 --seed 7)
    TROUBLE=${trouble%%:*} expect_error 1 "${trouble#*:}" btqc eval "${run[@]}" random -j 1 --episodes 999
    TROUBLE=${trouble%%:*} btqc train "${run[@]}" --steps 50000 -o broken 2>said && fail "training went on"
    expect_text "${trouble#*:}" said
    expect_text "reward step(" said
    expect_text "tick 0 of training episode 400, with seed 7" said
    expect_text "the last checkpoint" said
done
btqc train "${run[@]}" --steps 50000 -o broken --resume >/dev/null
btqc train "${run[@]}" --steps 50000 -o whole >/dev/null
cmp broken/game.qtable whole/game.qtable || fail "the run from the checkpoint differs from an unbroken one"

sed 's/int where/int elsewhere/' game.c >lacking.c
expect_error 1 "where" btqc train game.btq --link lacking.c -o other
sed 's/float step/float stride/' game.c >lacking.c
expect_error 1 "step" btqc train game.btq --link lacking.c -o other
