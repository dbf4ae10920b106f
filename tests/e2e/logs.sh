# Learning from logs, and checking a spec against them.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

cat >bot.btq <<'END'
enum Place { home, far_away }
agent bot[2] {
  observe place: Place;
  observe heat: float buckets { cold < 0.5, hot };
  action walk;
  action rest requires heat == hot;
  action gamble;
}
train { gamma = 0.5; }
END

# learns FILTER: of the rows of the Max-Q table that play.csv gives.
learns() {
    btqc train bot.btq --log play.csv -o out "${@:2}" >said 2>warnings || fail "$(cat warnings)"
    expect_json "[.tables[].rows[] | [.state.place, .state.heat, .action, .value]] | $1" cat out/bot.maxq.json
}

# Two agents' rows interleave. Every tried action loses, and the untried one must still not be preferred.
cat >clean.csv <<'END'
episode,agent,time,place,heat,action,reward,outcome
1,bot[0],0,home,0.25,walk,-1,
1,bot[1],0,far_away,0.75,rest,-9,end
1,bot[0],1,far_away,0.75,walk,-4.5,end
END
wanted='. == [["home", "cold", "walk", -3.25], ["far_away", "hot", "walk", -4.5]]'
cp clean.csv play.csv
learns "$wanted"
expect_json '.steps == 3 and .episodes == 2 and .states_visited == 2 and .coverage.actions == 0.6' \
    btqc train bot.btq --log play.csv -o out --json
learns '. == [["home", "cold", "walk", -3.25], ["far_away", "hot", "walk", -4.5], ["far_away", "hot", "rest", -9]]' --tables separate

printf '\xEF\xBB\xBFPlaytest 3\r\n\r\nEpisode;Agent;Time;Place;Heat;Action;Reward;Outcome\r\n%s\r\n;;;\r\n%s\r\n%s\r\n' \
    'a;Bot 0;100;HOME;0,25;Walk;-1;' 'a;Bot 1;100;Far away;0,75;REST;-9;End' 'a;Bot 0;116;far-away;0,75;walk;-4,5;END' >play.csv
learns "$wanted"
# With no outcomes, an episode's last row is its end.
cut -d, -f1-7 clean.csv >play.csv
learns "$wanted"
# A cut is no end: it does not make a costly action look final, and so cheap.
{ cat clean.csv && echo '2,bot[0],0,home,0,gamble,-2,cut'; } >play.csv
learns "$wanted"
{ cat clean.csv && echo '2,bot[0],0,home,0,rest,50,end'; } >play.csv
learns "$wanted"
expect_text "the first 'rest' on line 5" warnings
{ cat clean.csv && echo '2,bot[0],0,home,0,gamble,-2,'; } >play.csv
learns "$wanted"
expect_text "stop with no outcome" warnings
# One lucky try does not beat an action that is known to be nearly as good.
awk 'BEGIN { print "episode,place,heat,action,reward,outcome\n0,home,0,gamble,6,end"
             for (n = 1; n <= 100; n++) print n ",home,0,walk," n % 2 * 10 ",end" }' >play.csv
learns '.[0][2] == "walk"'

# refuses TEXT EDIT
refuses() {
    sed "$2" clean.csv >bad.csv
    expect_error 1 "$1" btqc train bot.btq --log bad.csv -o out
}
refuses "line 3, column 6 ('action'): 'bot' has no action 'rset'; did you mean 'rest'?" 's/rest/rset/'
refuses "line 2, column 5 ('heat')" 's/0.25/n\/a/'
refuses "line 2, column 4 ('place')" 's/home/attic/'
refuses "line 3, column 7 ('reward')" 's/-9/nan/'
refuses "line 3, column 8 ('outcome')" 's/-9,end/-9,over/'
refuses "line 4, column 3 ('time'): the time goes back" 's/,1,far/,-1,far/'
refuses "no column for 'heat'" 's/heat/warmth/'
refuses "no column 'episode'" 's/episode/game/'
refuses "no column 'reward'" 's/reward/points/'
refuses "has no rows" '2,$d'
expect_error 2 "no use with --log" btqc train bot.btq --log clean.csv --steps 5 -o out

# Edges come from the log's values.
echo 'agent a { observe x: float buckets auto; action low; action high; }' >auto.btq
awk 'BEGIN { print "episode,x,action,reward,outcome"
             for (n = 0; n < 4000; n++) print n "," n % 1000 / 10 "," (n < 2000 ? "low" : "high") "," ((n % 1000 < 500) == (n < 2000)) ",end" }' >auto.csv
btqc build auto.btq --log auto.csv -o auto --emit c >/dev/null
expect_json '.trees[0].size == 3' btqc inspect auto/auto.bt --json

btqc eval "$EXAMPLES/taxi.btq" random --episodes 3000 --trace taxi.csv >/dev/null
btqc train "$EXAMPLES/taxi.btq" --log taxi.csv -o taxi >/dev/null
expect_json '.mean_return > 7.85' btqc eval "$EXAMPLES/taxi.btq" taxi/taxi.qtable --episodes 50000 --json

guard=$EXAMPLES/guard.btq
btqc eval "$guard" random --episodes 1000 --seed 9 --trace guard.csv >/dev/null
expect_json '.agrees and .disagreements == []' btqc check "$guard" --log guard.csv --json
awk -F, -v OFS=, '$(NF - 2) == "flee" { $(NF - 1) -= 3 } 1' guard.csv >dearer.csv
expect_json '[.disagreements[] | [.action, .what, (.spec - .log | round)]] == [["flee", "reward", 3]]' \
    btqc check "$guard" --log dearer.csv --json
expect_json '.agrees == false and .disagreements[0].what == "threat"' \
    btqc check "$guard" -D raid_chance=0.5 --log guard.csv --json
expect_error 1 "cannot play this spec" btqc check bot.btq --log clean.csv
