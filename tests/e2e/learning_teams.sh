# Several learners: shared and separate tables, self-play, and what is carried between games.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O0

# The higher bid wins, and only instance 0 is paid for bidding low.
cat >auction.btq <<'END'
param handicap = 0;
agent bidder[2] {
  team index;
  state bid = 0;
  score bid - handicap * (1 - index);
  action low { bid = 1; reward index == 0 ? 5 : 0; }
  action high { bid = 2; reward 1; }
  tree timid { low; }
  tick { if index == 1 { end; } }
}
END
train() { btqc train auction.btq -o out "$@" >/dev/null; }
check() { expect_json "$1" cat out/auction.maxq.json; }
visits='[.tables[].rows[0].visits]'

train --episodes 400
check '.tables | length == 1 and (.[0] | has("instance") | not)'

train --episodes 400 --tables separate --team 1=timid
check '[.tables[].instance] == [0] and .tables[0].rows[0].action == "low"'

# In self-play the winner's table replaces the loser's: with the handicap, always team 1's.
train --episodes 400 --tables separate -D handicap=5
check '[.tables[].instance] == [0, 1] and .tables[0].rows == .tables[1].rows'
check '.tables[0].rows[0] | .action == "high" and .value == 1'

# Team 0 never wins, so it keeps only the games that set a record, or those that luck allows.
losing=(--episodes 1000 --team 1=timid -D handicap=5 --epsilon 1)
train "${losing[@]}" --transfer always
check "$visits[0] > 400"
train "${losing[@]}" --transfer winning
check "$visits[0] == 1"
train "${losing[@]}" --transfer winning --transfer-chance 0.33
check "$visits[0] > 110 and $visits[0] < 400"

# Without the handicap a high bid wins, and just those games are kept.
train --episodes 1000 --team 1=timid --epsilon 1 --transfer winning
check '.tables[0].rows[0].visits > 400 or .tables[0].rows[0].visits == 1'
expect_error 1 'has a player already' btqc train auction.btq -o out --team 0=timid --team 1=random

# Pretraining knows only the reward table, and skips what cannot occur.
cat >offline.btq <<'END'
agent a {
  state hp: 0..100 = 100;
  state armed: bool;
  observe hp buckets { low < 30, fine };
  observe armed;
  never hp == low and armed;
  action rest { }
  action hunt { }
  reward 2 for rest when hp == low;
  reward 1 for hunt;
  reward 50 for hunt on success;
}
END
btqc train offline.btq -o out --pretrain 2 --steps 1 --alpha 1 --gamma 0.5 >/dev/null
expect_json '.tables[0].rows | length == 3 and
    (.[0] | .state.hp == "low" and .action == "rest" and .value == 3) and
    (.[2] | .state.armed and .action == "hunt" and .value == 1.5)' cat out/offline.maxq.json
