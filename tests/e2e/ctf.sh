# Capture the flag: its interface, its reference policies, and the script of the thesis's chapter 6.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
spec=$EXAMPLES/ctf.btq

expect_json '.agents == [.agents[0]] and (.agents[0] | .name == "soldier" and .valid_states == 336 and
        .actions == ["fire", "seek_flag", "go_home", "seek_health", "seek_powerup", "idle"] and
        [.observations[] | .name + " " + .type] ==
            ["health int", "ammo int", "enemy float", "flag enum", "mate enum"])' \
    btqc inspect "$spec" --json

# Each row is a policy against `static`: its win rate, its score and its rival's, over 4,000 games of
# an independent program. A score's deviation is about 9; the margins are 3.5 standard errors.
games=120
while read -r policy win_rate score rival_score; do
    expect_json "(3.5 / ($games | sqrt)) as \$errors |
            (.win_rate - $win_rate | fabs) < \$errors * ($win_rate * (1 - $win_rate) | sqrt) and
            (.mean_score - $score | fabs) < \$errors * 9 and
            (.mean_rival_score - $rival_score | fabs) < \$errors * 9" \
        btqc eval "$spec" "$policy" --episodes $games --json
done <"$SOURCE_ROOT/tests/e2e/ctf_reference.txt"

# What is cached differs from thread to thread, and must not show.
play() { btqc eval "$spec" random --episodes 12 --json "$@" | jq 'del(.seconds)'; }
diff <(play -j 1) <(play -j 3) || fail "the threads changed the games"

export CFLAGS=-O0
expect_json '.max_score == 3 and .cut == 0 and .ties == 0' \
    btqc eval "$spec" static -D to_win=3 -D size=30 --episodes 20 --json

bash "$EXAMPLES/thesis.sh" --quick -o runs >chapter.txt
[ "$(grep -c '^6\.[2-8] ' chapter.txt)" = 16 ] || fail "rows are missing: $(cat chapter.txt)"
awk 'NR > 1 && $(NF - 6) + $(NF - 5) + $(NF - 4) != (/table/ ? 3 : 6) { exit 1 }' chapter.txt ||
    fail "games are missing: $(cat chapter.txt)"
! cmp -s runs/self-play-1/ctf.qtable runs/partial-1/ctf.qtable || fail "the rewards did not change"
