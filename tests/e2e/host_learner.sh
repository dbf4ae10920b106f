# The learner that a game calls.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
strict=(-std=c99 -Wall -Wextra -pedantic -Werror)

cat >bot.btq <<'END'
agent bot {
  observe heat: float buckets { cold < 0.1, hot };
  observe default: -1..1;
  action work requires heat == cold;
  action rest requires default >= 0;
  tree main { selector { work; rest; } }
}
agent blind { action hum; }
train { gamma = 0.5; alpha = 1; epsilon = 1; }
END
btqc compile bot.btq -o learner >/dev/null
btqc compile bot.btq -o tree/bot.c --emit c >/dev/null

cat >host.c <<'END'
#include "bot_learner.h"
#include "blind_learner.h"
#include "bot.h"
#include <assert.h>
#include <math.h>
#include <string.h>
int main(void)
{
    bot_learner *learner = bot_learner_create(1);
    bot_pupil first = {{0}}, second = {{0}};
    bot_inputs only_work = {0.09F, -7}, only_rest = {NAN, 0}, nothing = {0.1F, -1}, later = {5, 1};
    assert(bot_learner_choose(learner, &first, &nothing) == BOT_NO_ACTION);
    /* Two agents at once. The first earns 10 and ends. */
    assert(bot_learner_choose(learner, &first, &only_work) == BOT_WORK);
    assert(bot_learner_choose(learner, &second, &only_rest) == BOT_REST);
    assert(bot_learner_reward(&first, 10) && !bot_learner_reward(&first, INFINITY));
    bot_learner_end(learner, &first);
    /* The second earns 1 and is cut short where the first began: 1 + 10 / 2. */
    bot_learner_reward(&second, 1);
    bot_learner_cut(learner, &second, &only_work);
    /* Two more ticks pass: 10 / 8. */
    bot_learner_choose(learner, &second, &later);
    bot_learner_wait(learner, &second, 2);
    bot_learner_cut(learner, &second, &only_work);
    assert(bot_learner_save(learner, "bot.qtable") == NULL);
    assert(bot_learner_save(learner, "no/such/folder") != NULL);
    bot_learner_destroy(learner);

    learner = bot_learner_create(1);
    assert(bot_learner_load(learner, "bot.btq") != NULL && bot_learner_load(learner, ".") != NULL);
    assert(bot_learner_load(learner, "bot.qtable") == NULL && bot_learner_steps(learner) == 3);
    assert(bot_learner_best(learner, &only_work) == bot_decide(&only_work));
    assert(bot_learner_save(learner, "again.qtable") == NULL);
    bot_learner_destroy(learner);
    blind_learner *other = blind_learner_create(1);
    assert(strstr(blind_learner_load(other, "bot.qtable"), "no table for this agent") != NULL);
    blind_learner_destroy(other);
    return 0;
}
END
${CC:-cc} "${strict[@]}" -Ilearner -Itree host.c learner/*.c tree/bot.c -lm -o host
./host
cmp bot.qtable again.qtable || fail "a table changed on being loaded and saved"
cat >values.c <<'END'
#include <stdio.h>
#include "btq_qtable.h"
int main(void)
{
    unsigned char bytes[4096];
    const char *problem;
    BtqTableFile *file = btq_table_file_decode(bytes, fread(bytes, 1, sizeof bytes, stdin), &problem);
    for (uint32_t place = 0; place < file->tables->row_count * 2; place++)
        printf("%g ", file->tables->values[place]);
    return 0;
}
END
${CC:-cc} -Ilearner values.c learner/btq_qtable.c -lm -o values
[ "$(./values <bot.qtable)" = "10 0 0 6 0 1.25 " ] || fail "the values are $(./values <bot.qtable)"
printf '#include "bot.h"\n#include "bot_learner.h"\n' | ${CXX:-c++} -xc++ -fsyntax-only -Ilearner -Itree -

echo 'agent a { observe x: float buckets auto; action go; }' >auto.btq
expect_error 1 "cannot choose edges" btqc compile auto.btq -o auto

# The example, trained inside the game and from its log, judged in the linked game.
diver=$EXAMPLES/diver
btqc compile "$diver/interface.btq" -o diver >/dev/null
${CC:-cc} -O1 "${strict[@]}" -Idiver diver/*.c "$diver/diver.c" "$diver/train_inside.c" -lm -o train_inside
./train_inside inside.qtable
${CC:-cc} -O1 "${strict[@]}" "$diver/diver.c" "$diver/record.c" -o record
./record | btqc train "$diver/interface.btq" --log /dev/stdin -o logs >/dev/null
for table in inside.qtable logs/interface.qtable; do
    CFLAGS=-O0 expect_json '.mean_return > 465' \
        btqc eval "$diver/linked.btq" --link "$diver/diver.c" "$table" --episodes 2000 --json
done
