# Inputs of any size for commands.sh. Each function takes the size, and writes its files here.

# wide.btq: an agent with this many functions, all in use.
functions() {
    awk -v count="$1" 'BEGIN {
        print "state gold: int;"
        for (i = 0; i < count; i++)
            printf "fn rule_%d(a: int) -> int { if a %% %d == 0 { return a div 2; } return min(a + %d, 999); }\n",
                i, i % 7 + 2, i % 13
        print "agent trader {\n  observe rich = gold > 500;"
        for (action = 0; action < 10; action++) {
            printf "  action trade_%d {\n", action
            for (i = action; i < count; i += 10) printf "    gold = rule_%d(gold);\n", i
            print "    reward gold;\n  }"
        }
        print "}\nepisode { ticks = 10; }"
    }' >wide.btq
}

# maze.btq and host.btq, its bare interface: a walk over this many states, and maze.csv, a table.
states() {
    cat >maze.btq <<SPEC
agent walker {
  state x: 0..99 = random(0..99);
  state y: 0..$(($1 / 100 - 1)) = random(0..$(($1 / 100 - 1)));
  observe x;
  observe y;
  action west { x = max(x - 1, 0); }
  action north { y = max(y - 1, 0); }
  action jump { x = x div 2; y = y div 2; reward -5; }
  reward -1;
  tick { if x + y == 0 { end; } }
}
episode { ticks = 100; }
SPEC
    printf 'agent walker { observe x: 0..99; observe y: 0..%d; action west; action north; action jump; }\n' \
        $(($1 / 100 - 1)) >host.btq
    awk -v count="$1" 'BEGIN {
        print "x,y,action"
        for (i = 0; i < count; i++) {
            x = i % 100; y = int(i / 100)
            print x "," y "," (x > 60 ? "jump" : 10000 * y > x * count ? "north" : "west")
        }
    }' >maze.csv
}

table() {
    states "$1"
    btqc train maze.btq --steps $((20 * $1)) --eval-episodes 1 -o . >/dev/null
}

# crowd.btq: this many agents, for the same number of turns each.
agents() {
    cat >crowd.btq <<SPEC
agent boid[$1] {
  state at: 0..99 = random(0..99);
  observe ahead = boid[(index + 1) % $1].at > at;
  action forward { at = min(at + 1, 99); reward ahead ? 1 : 0; }
  action back { at = max(at - 1, 0); reward ahead ? 0 : 1; }
}
episode { ticks = 100; order = shuffled; }
SPEC
}

# hunt.btq: a chase on a map of this many cells.
cells() {
    cat >hunt.btq <<SPEC
const side = round(sqrt($1));
state map = grid(side, side, 8);
state prey = cell(0, 0);
start {
  for rock in 0..<side * side div 10 { block(map, free_cell(map)); }
  prey = free_cell(map);
}
agent hunter {
  state at = free_cell(map);
  observe in_sight = sees(map, at, prey);
  action chase { at = step_toward(map, at, prey); }
}
tick {
  let next = cell(prey.x + random(-1..1), prey.y + random(-1..1));
  if hunter.at == prey { reward 1; prey = free_cell(map); } else if not blocked(map, next) { prey = next; }
}
SPEC
}

# tree_of NODES SEED: groups of ten rules under a guard.
tree_of() {
    awk -v nodes="$1" -v state="$2" '
        function draw(count) { state = (state * 16807) % 2147483647; return state % count }
        function test() { return sprintf("sense_%d %s %d", draw(4), draw(2) ? "<" : ">=", 1 + draw(30)) }
        BEGIN {
            print "agent drone {"
            for (i = 0; i < 4; i++) printf "  observe sense_%d: 0..31;\n", i
            for (i = 0; i < 16; i++) printf "  action act_%d;\n", i
            print "  tree main { selector {"
            for (group = 0; group < nodes / 22; group++) {
                printf "    when sense_0 == %d and sense_1 == %d => selector {\n", group % 32, int(group / 32) % 32
                for (i = 0; i < 10; i++) printf "      when %s and %s => act_%d;\n", test(), test(), draw(16)
                print "    }"
            }
            print "    act_0;\n  } }\n}"
        }'
}

# big.bt and other.bt, of this many nodes, and the first as JSON and XML.
nodes() {
    tree_of "$1" 1 >big.bt
    tree_of "$1" 2 >other.bt
    btqc compile big.bt -o big.json >/dev/null 2>&1
    btqc compile big.bt -o big.xml >/dev/null 2>&1
}

# play.csv: about this many decisions of guard at random.
rows() { btqc eval "$EXAMPLES/guard.btq" random --episodes $(($1 / 80)) --trace play.csv >/dev/null; }

# errand.btq: a goal with this many states before it.
plan_states() {
    cat >errand.btq <<SPEC
agent smith {
  state ore: 0..99;
  state gold: 0..$(($1 / 100 - 1));
  observe ore;
  observe gold;
  action mine requires ore < 99 cost 2 { ore += 1; }
  action sell requires ore > 2 cost 1 { ore -= 3; gold = min(gold + 2, $(($1 / 100 - 1))); }
  action beg cost 5 { gold = min(gold + 1, $(($1 / 100 - 1))); }
  goal gold == $(($1 / 100 - 1)) and ore == 99;
}
SPEC
}

# For a size that is only a flag's value.
steps() { :; }
episodes() { :; }
seeds() { :; }
