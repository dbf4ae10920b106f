# btqc eval: its figures against worked answers, who sits where, and the log.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cp "$SOURCE_ROOT"/tests/e2e/specs/{coin,mine}.btq .

# Ten fair calls have mean 5 and deviation sqrt(2.5), so 10,000 episodes give 1.96 * 0.0158.
expect_json '.episodes == 10000 and .steps == 100000 and (.mean_return - 5 | fabs) < 0.07 and
             (.return_ci95 - 0.031 | fabs) < 0.001 and .seconds > 0 and
             (has("wins") or has("mean_score") | not)' btqc eval coin.btq random --json
expect_json '.episodes == 1 and .return_ci95 == 0' btqc eval coin.btq stubborn --episodes 1 --json

# The same bytes whatever the threads, across several batches.
figures() { btqc eval coin.btq random --episodes 600000 --json "$@" | jq -c 'del(.seconds)'; }
[ "$(figures -j 1)" = "$(figures -j 3)" ] || fail 'the figures depend on -j'
[ "$(figures --seed 2)" != "$(figures)" ] || fail 'the figures do not depend on the seed'

btqc eval coin.btq random --min 4.5 >/dev/null
expect_error 1 'below the minimum of 6' btqc eval coin.btq random --min 6
btqc eval coin.btq random --min 6 --json >report 2>/dev/null || true
expect_json '.episodes == 10000' cat report

# Every kind of policy. The tree file lists its actions in another order than the spec.
cat >right.bt <<'END'
agent caller {
  observe shows_heads: bool;
  action tails;
  action heads;
  tree main { selector { when shows_heads => heads; tails; } }
}
END
printf 'shows_heads,action\ntrue,heads\nfalse,tails\n' >right.csv
btqc train coin.btq -o . --steps 5000 >/dev/null
for policy in right.bt right.csv coin.qtable coin.maxq.json; do
    expect_json '.mean_return == 10 and .return_ci95 == 0' btqc eval coin.btq $policy --json
done
expect_error 1 "did you mean 'stubborn'" btqc eval coin.btq stuborn
expect_error 1 "cannot read 'absent.bt'" btqc eval coin.btq absent.bt
expect_error 1 "has no agent 'miner'" btqc eval mine.btq <(cat right.bt; echo 'agent b { }')
expect_error 1 'another spec' btqc eval mine.btq coin.qtable
sed 's/tree main/tree other/' right.bt >other.bt
expect_error 1 'no `tree main`' btqc eval coin.btq other.bt
expect_error 1 'the game supplies' btqc eval right.bt random
sed 's/tree stubborn { heads; }/tree main { learn; }/' coin.btq >hole.btq
expect_error 1 '`learn` hole' btqc eval hole.btq main
expect_error 1 '--team N=learn' btqc eval coin.btq random --team 0=stubborn

# Teams.
play() { btqc eval mine.btq "$@" --episodes 2000 --json; }
expect_json '.wins + .losses + .ties == 2000 and .ties > 50 and (.wins - .losses | fabs) < 200 and
             .win_rate == .wins / 2000 and (.mean_score - 40 | fabs) < 0.5 and
             (.score_sd - 4.47 | fabs) < 0.3 and .min_score < 32 and .max_score > 48' play busy
expect_json '.losses == 2000 and .mean_score == 0 and .mean_rival_score > 39' play lazy
expect_json '.ties == 2000 and .win_rate == 0' play lazy --team 1=learn
expect_json '.wins == 2000' play busy --team 1=busy --team 1=lazy
expect_json '.wins == 2000' play busy --team 0=lazy --team 1=learn

# What was made for team 0 sits in team 1's seats by rank: one digs and one leans.
cat >half.bt <<'END'
agent miner[4] {
  observe is_first: bool;
  action dig;
  action lean;
  tree main[0] { selector { when is_first => dig; lean; } }
  tree main[1] { selector { when is_first => dig; lean; } }
}
END
printf 'instance,is_first,action\n0,true,dig\n0,false,lean\n1,true,lean\n1,false,lean\n' >half.csv
for policy in half.bt half.csv; do
    expect_json '(.mean_rival_score - 20 | fabs) < 0.4' play lazy --team 1=$policy
done
head -n 3 half.csv >short.csv
expect_error 1 "no table for 'miner[1]'" play short.csv

# The log has a row for each step, and its rewards add up to the return.
btqc eval coin.btq random --episodes 30 --trace logs/coin.csv --json >report
[ "$(head -n 1 logs/coin.csv)" = episode,agent,time,shows_heads,action,reward,outcome ] ||
    fail 'the header of the log is wrong'
awk -F, 'NR > 1 {
        if ($1 != int((NR - 2) / 10) || $3 != (NR - 2) % 10 || $7 != ($3 == 9 ? "cut" : "")) exit 1
        if ($6 != (($4 == "true") == ($5 == "heads"))) exit 1
        total += $6
    } END { print "[" NR - 1 "," total "]" }' logs/coin.csv >sums || fail 'a row of the log is wrong'
expect_json "$(cat sums) == [.steps, (.mean_return * 30 | round)]" cat report
expect_json ".mean_return == $(jq .mean_return report)" \
    btqc eval coin.btq random --episodes 30 --json
expect_error 1 'is an input' btqc eval coin.btq right.csv --trace right.csv
[ ! -e /dev/full ] || expect_error 1 'cannot write' btqc eval coin.btq random --trace /dev/full

# A decision is one row, whether the tree falls through or the action goes on for several ticks.
cat >chore.btq <<'END'
enum Mood { calm, tired }
agent worker {
  state progress = 0;
  observe mood = progress > 0 ? Mood.tired : Mood.calm;
  observe share = progress / 4 buckets { none < 0.1, some };
  action refuse { reward -1; return failure; }
  action work commits { progress += 1; reward 2; if progress % 3 != 0 { return running; } }
  tick { if progress == 6 { end; } }
  tree plan { selector { refuse; work; } }
}
END
btqc eval chore.btq plan --episodes 1 --trace chore.csv >/dev/null
diff - chore.csv <<'END'
episode,agent,time,mood,share,action,reward,outcome
0,worker,0,calm,0.0,work,5.0,
0,worker,3,tired,0.75,work,5.0,end
END

# A run-time error leaves an earlier log as it was.
sed 's/state progress =/state progress: 0..4 =/' chore.btq >fault.btq
cp chore.csv before.csv
expect_error 1 'fault.btq:7:' btqc eval fault.btq plan --trace chore.csv
cmp chore.csv before.csv
[ "$(echo chore.csv*)" = chore.csv ] || fail 'a draft of the log was left behind'
