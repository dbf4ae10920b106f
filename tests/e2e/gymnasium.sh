# The Gymnasium examples are the games that they claim to be. Each is played at random. For the three
# on a grid the log gives every transition, from which the best return is worked out exactly and set
# beside Gymnasium's. For the others each logged step is checked against the equations of motion.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# play_at_random GAME EPISODES: writes GAME.csv.
play_at_random() { btqc eval "$EXAMPLES/$1.btq" random --episodes "$2" --trace "$1.csv" >/dev/null; }

# Opens each awk program: `value("row")` reads a column by its name.
by_name='
    function value(name) { return $(column[name]) }
    { sub(/\r$/, "") }
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }'

# expect_best_return GAME OBSERVATIONS RETURN: over 100 ticks, with every chance a number of thirds.
expect_best_return() {
    local found
    found=$(awk -F, -v observations="$2" "$by_name"'
        function note(next_state) { seen[move, reward, next_state]++; tried[move]++ }
        BEGIN { count = split(observations, names, " ") }
        {
            state = ""
            for (i = 1; i <= count; i++) state = state " " value(names[i])
            if (goes_on) note(state); else starts[state] = 1
            move = state SUBSEP value("action")
            reward = value("reward")
            goes_on = value("outcome") == ""
            if (value("outcome") == "end") note("end")
        }
        END {
            for (tick = 0; tick < 100; tick++) {
                split("", worth)
                for (transition in seen) {
                    split(transition, part, SUBSEP)
                    move = part[1] SUBSEP part[2]
                    chance = int(3 * seen[transition] / tried[move] + 0.5) / 3
                    worth[move] += chance * (part[3] + best[part[4]])
                }
                split("", best)
                for (move in worth) {
                    split(move, part, SUBSEP)
                    if (!(part[1] in best) || worth[move] > best[part[1]]) best[part[1]] = worth[move]
                }
            }
            for (state in starts) { total += best[state]; start_count++ }
            printf "%.6f", total / start_count
        }' "$1.csv")
    [ "$found" = "$3" ] || fail "the best return of $1 is $found, not $3"
}

# expect_motion GAME PROGRAM: PROGRAM predicts each row's `next_value`s, and whether it `is_end`.
expect_motion() {
    awk -F, "$by_name"'
        function abs(x) { return x < 0 ? -x : x }
        function clamp(x, low, high) { return x < low ? low : x > high ? high : x }
        function wrong(what) { print "line " NR ": wrong " what; exit 1 }
        goes_on { for (name in next_value) if (abs(value(name) - next_value[name]) > 1e-6) wrong(name) }
        { '"$2"' }
        is_end != (value("outcome") == "end") { wrong("outcome") }
        { goes_on = value("outcome") == ""; ends += is_end }
        END { exit ends == 0 }' "$1.csv" || fail "$1 does not follow its equations"
}

play_at_random taxi 3000
expect_best_return taxi 'row col passenger destination' 7.930000

play_at_random cliff_walking 200
expect_best_return cliff_walking 'row col' -13.000000

# A policy that cannot see the clock gets 0.740165.
play_at_random frozen_lake 20000
expect_best_return frozen_lake 'row col' 0.744190

play_at_random cart_pole 200
expect_motion cart_pole '
    angle = value("angle"); spin = value("spin")
    drive = ((value("action") == "right" ? 10 : -10) + 0.05 * spin ^ 2 * sin(angle)) / 1.1
    turn = (9.8 * sin(angle) - cos(angle) * drive) / (0.5 * (4 / 3 - 0.1 * cos(angle) ^ 2 / 1.1))
    next_value["position"] = value("position") + 0.02 * value("velocity")
    next_value["velocity"] = value("velocity") + 0.02 * (drive - 0.05 * turn * cos(angle) / 1.1)
    next_value["angle"] = angle + 0.02 * spin
    next_value["spin"] = spin + 0.02 * turn
    is_end = abs(next_value["position"]) > 2.4 || abs(next_value["angle"]) > 0.2094395'

# Random play never climbs the hill, but pushing the way the car rolls does.
cat >rock.bt <<'BT'
agent car {
  observe position: float buckets 20 in -1.2..0.6;
  observe velocity: float buckets 20 in -0.07..0.07;
  action left;
  action coast;
  action right;
  tree main { selector { when velocity < 0 => left; when velocity < 0.001 => coast; right; } }
}
BT
btqc eval "$EXAMPLES/mountain_car.btq" rock.bt --episodes 50 --trace mountain_car.csv >/dev/null
expect_motion mountain_car '
    throttle = (value("action") == "right") - (value("action") == "left")
    velocity = value("velocity") + 0.001 * throttle - 0.0025 * cos(3 * value("position"))
    velocity = clamp(velocity, -0.07, 0.07)
    position = clamp(value("position") + velocity, -1.2, 0.6)
    next_value["position"] = position
    next_value["velocity"] = position == -1.2 && velocity < 0 ? 0 : velocity
    is_end = position >= 0.5 && velocity >= 0'

# The two CartPoles differ only in their buckets.
without_buckets() { sed -e '/^\/\//d' -e 's/ buckets .*//' "$EXAMPLES/$1.btq"; }
diff <(without_buckets cart_pole) <(without_buckets cart_pole_auto) || fail "the CartPoles differ"
