# The commands that read a file and run nothing.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0
cp "$SOURCE_ROOT"/tests/e2e/specs/{coin,mine}.btq .

for spec in "$EXAMPLES"/*.btq; do
    [ -z "$(btqc check "$spec" 2>&1 || echo failed)" ] || fail "check has a complaint about $spec"
done
expect_json '.ok and .diagnostics == []' btqc check coin.btq --json

sed 's/if shows_heads/if shows_haeds/' coin.btq >typo.btq
expect_error 1 'typo.btq:8:21: error' btqc check typo.btq
btqc check typo.btq --json >report 2>/dev/null && fail 'a bad spec passed'
expect_json '(.ok | not) and (.diagnostics[0] | .line == 8 and .column == 21 and
             .severity == "error" and (.help | contains("shows_heads")))' cat report
for command in inspect train build compile; do
    expect_error 1 'typo.btq:8:21: error' btqc $command typo.btq
done

# Only an agent that would learn needs buckets.
cat >uncut.btq <<'END'
agent a { state x = 0.5; observe x; action go { reward 1; } tree plain { go; } }
END
expect_error 1 'buckets' btqc check uncut.btq
expect_error 1 'buckets' btqc train uncut.btq
expect_json '.mean_return == 1000' btqc eval uncut.btq plain --episodes 2 --json
echo 'train { team 0 = plain; }' >>uncut.btq
btqc check uncut.btq

cat >dead.bt <<'END'
agent a {
  observe armed: bool;
  action shoot;
  action hide;
  tree main { selector { when armed => shoot; when armed and not armed => hide; } }
}
END
expect_json '.ok and (.diagnostics | length >= 2 and all(.severity == "warning"))' \
    btqc check dead.bt --json 2>/dev/null

expect_json '.agents == [.agents[0]] and (.agents[0] | .name == "guard" and .states == 18 and
             .valid_states == 18 and .actions == ["shoot", "restock", "rest", "flee"] and
             [.observations[] | .name + ":" + .type] == ["hp:int", "armed:bool", "threat:int"])' \
    btqc inspect "$EXAMPLES/guard.btq" --json
expect_json '.agents[0].valid_states == 336' btqc inspect "$EXAMPLES/ctf.btq" --json
expect_json '.trees[0] | .agent == "a" and .name == "main" and .nodes == 5 and .depth == 3' \
    btqc inspect dead.bt --json
btqc inspect mine.btq >text
expect_text 'agent miner[4]: 2 states' text
expect_text 'objective: win rate' text

# A table needs no spec.
btqc train coin.btq -o . --steps 5000 --seed 18446744073709551615 >/dev/null
mv coin.btq elsewhere.btq
best='.tables[0] | .rows == 2 and .best_actions == {heads: 1, tails: 1}'
expect_json ".steps == 5000 and .agents[0].actions == [\"heads\", \"tails\"] and ($best)" \
    btqc inspect coin.qtable --json
btqc inspect coin.qtable --json >report
expect_text '"seed":18446744073709551615' report
expect_json "$best and .visits == 5000" btqc inspect coin.maxq.json --json
printf 'Shows_Heads;Action\r\nTRUE;heads\r\nFALSE;tails\r\n' >calls.csv
expect_json "$best" btqc inspect calls.csv --json
cp coin.qtable nameless
expect_json '.steps == 5000' btqc inspect nameless --json
head -c 100 coin.qtable >cut.qtable
expect_error 1 'cut.qtable' btqc inspect cut.qtable
expect_error 1 'cut.qtable' btqc check cut.qtable
head -c 100 coin.maxq.json >cut.json
expect_error 1 'cut.json' btqc inspect cut.json
expect_error 1 'looks like a table' btqc train coin.qtable
