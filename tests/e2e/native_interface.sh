# The generated C interface as a game meets it: names, headers side by side, memory, and errors.
source "$(dirname "$0")/common.sh"

cat >squad.bt <<'END'
/// How a soldier feels. */ #error not a comment \
enum Mood { calm, alert }
/// One of four.
agent soldier[4] {
  /// Named like keywords of C++ and C.
  observe class: Mood;
  observe register: 0..100 buckets { low < 33, default };
  /// Walks to the flag.
  action move;
  action delete;
  action aim commits;
  tree main { sequence "Go \"on\"" { move; aim; delete; } }
  tree main[1] { selector { when class == alert => cooldown 2 delete; move; } }
}
END
echo 'agent door { action open; tree main { open; } }' >door.bt
cat >game.c <<'END'
#include <assert.h>
#include <string.h>
#include "squad.h"
#include "door.h"
#include "squad.h"

static int halts;
static btq_status answer;
static btq_status run(void *user, soldier_action action)
{
    *(soldier_action *)user = action;
    return answer;
}
static void halt(void *user, soldier_action action)
{
    (void)user;
    halts += action == SOLDIER_AIM;
}

int main(void)
{
    soldier_action ran = SOLDIER_NO_ACTION;
    const soldier_host host = {run, halt, &ran};
    soldier_inputs in = {SOLDIER_CLASS_IS_ALERT, 500};
    soldier_memory memory = {{0}};
    door_inputs nothing = {0};
    assert(door_decide(&nothing) == DOOR_OPEN && DOOR_ACTION_COUNT == 1);
    assert(in.class_ == 1 && in.register_ == 500 && !soldier_inputs_valid(&in));
    assert(soldier_register_is_default(&in) && soldier_class_is_alert(&in));
    assert(strcmp(soldier_register_bucket_name(soldier_register_bucket(&in)), "default") == 0);
    assert(strcmp(soldier_action_name(SOLDIER_DELETE), "delete") == 0);
    assert(*soldier_action_name(SOLDIER_NO_ACTION) == 0 && *soldier_leaf_label(3) == 0);
    assert(soldier_decide(&in) == SOLDIER_MOVE && soldier_1_decide(&in) == SOLDIER_DELETE);
    assert(sizeof memory == 64 && soldier_memory_size() == 64 && soldier_leaf(&memory) == -1);

    assert(soldier_tick(&memory, &in, &host) == BTQ_RUNNING && ran == SOLDIER_MOVE);
    answer = BTQ_RUNNING;
    soldier_memory saved = memory;
    assert(soldier_tick(&memory, &in, &host) == BTQ_RUNNING && ran == SOLDIER_AIM);
    assert(soldier_leaf(&memory) == 1 && soldier_leaf_line(1) == 12);
    assert(strcmp(soldier_leaf_label(1), "Go \"on\"") == 0);
    soldier_abort(&memory, &host);
    soldier_abort(&memory, &host);
    assert(halts == 1);
    soldier_tick(&memory, &in, &host);
    assert(ran == SOLDIER_MOVE);
    soldier_tick(&saved, &in, &host);
    assert(ran == SOLDIER_AIM);

    /* Another tree's memory is not resumed, and not halted as if it were this one's. */
    answer = BTQ_SUCCESS;
    assert(soldier_1_leaf(&saved) == -1);
    assert(soldier_1_tick(&saved, &in, &host) == BTQ_SUCCESS && ran == SOLDIER_DELETE && halts == 1);
    soldier_1_tick(&saved, &in, &host);
    assert(ran == SOLDIER_MOVE);
    soldier_1_elapse(&saved, 1);
    soldier_1_tick(&saved, &in, &host);
    assert(ran == SOLDIER_DELETE);

    /* A damaged save under the right stamp does no harm. */
    for (unsigned fill = 0; fill < 256; fill++) {
        memset(&memory.words[1], (int)fill, sizeof memory - 4);
        soldier_abort(&memory, &host);
        memset(&memory.words[1], (int)fill, sizeof memory - 4);
        assert(soldier_tick(&memory, &in, &host) <= BTQ_RUNNING);
    }
    return 0;
}
END

WARNINGS=(-Wall -Wextra -pedantic -Werror)
for name in squad door; do
    btqc compile $name.bt -o $name.o
    btqc compile $name.bt -o source/$name.c
    cmp $name.h source/$name.h || fail "the object and the source have different headers"
done
expect_text '/* Walks to the flag. */' squad.h
cc -std=c99 "${WARNINGS[@]}" game.c squad.o door.o -o from_objects && ./from_objects
cat source/squad.c source/door.c game.c >unity.cpp
c++ -std=c++11 "${WARNINGS[@]}" -fsanitize=bounds -fsanitize-undefined-trap-on-error unity.cpp -o unity
./unity

# The stamp ignores comments, labels and layout, so that a save outlives them.
{ printf '// A note.\n\n' && sed 's/Go /Run /' squad.bt; } >noted.bt
btqc compile noted.bt -o noted.c
cmp <(grep 'stamp' noted.c) <(grep 'stamp' source/squad.c) || fail "a comment changed the stamp"

# repeated COUNT NODE
repeated() {
    echo 'agent a { observe x: 0..999; action p; action q; tree main { selector {'
    seq -f "when x == %g => $2" "$1"
    echo '} } }'
}
repeated 300 'timeout 90 repeat 5 sequence { p; random { 1: p; 1: q; } }' >shares.bt
btqc compile shares.bt -o shares.c
repeated 200 'cooldown 1000 p;' >hungry.bt
expect_error 1 'needs 280 bytes of memory and has 64; compile it with --memory 280' \
    btqc compile hungry.bt -o hungry.o
[ ! -e hungry.o ] && [ ! -e hungry.h ] || fail "a failed compile left files"
btqc compile hungry.bt -o hungry.o --memory 280
expect_text 'words[70]' hungry.h

# refused TEXT SOURCE
refused() {
    echo "$2" >bad.bt
    expect_error 1 "$1" btqc compile bad.bt -o bad.o
}
refused "both are 'A_FIRE'" 'agent a { action fire; action Fire; tree main { fire; } }'
refused "both are 'A_NO_ACTION'" 'agent a { action no_action; tree main { no_action; } }'
refused "both are 'new_'" 'agent a { observe new: bool; observe new_: bool; action p; tree main { p; } }'
refused "both are 'a_1_decide'" \
    'agent a[2] { action p; tree main[1] { p; } } agent a_1 { action p; tree main { p; } }'
refused "has a 'tree main'" 'agent a { action p; tree other { p; } }'
expect_error 2 'where the header goes' btqc compile door.bt -o door.h
expect_error 2 '--cpu does not apply' btqc compile door.bt -o door.c --cpu native
