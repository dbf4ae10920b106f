# The boss fight and the party learn what they are there to show.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export CFLAGS=-O1

# Random play and the best play lie on either side of any difficulty that a designer would ask for.
expect_json '.random.win_rate < 0.25 and .tree.win_rate > 0.85' \
    btqc build "$EXAMPLES/boss.btq" -o out --effort low --json
expect_text slam out/boss.bt

expect_json '.tree.mean_score > 4 * .random.mean_score and
        ([.trees[].agent] | unique) == ["cleric", "knight"]' \
    btqc build "$EXAMPLES/party.btq" -o out --steps 500000 --effort low --json
expect_text taunt out/party.bt
expect_text heal_knight out/party.bt
