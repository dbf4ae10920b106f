# Compiled trees beside hand-written code at -O2, and the time that a very large tree takes to compile.
source "$SOURCE_ROOT/tests/e2e/common.sh"
BENCH=$SOURCE_ROOT/tests/bench
FLAGS=(-O2 -D_XOPEN_SOURCE=700 -I. -I"$BENCH")

# six_rules HEAL SHOOT
six_rules() {
    cat "$BENCH/guards_interface.txt" - >npc.bt <<END
  tree main {
    selector {
      when hp == low and seen => flee;
      when hp <= hurt and covered => $1
      when seen and range == close => strike;
      when seen and ammo > 2 => $2
      when ammo < 5 => reload;
      when target >= knight => chase;
      patrol;
    }
  }
}
END
}

# made_up SHAPE SIZE TESTS
made_up() {
    local tree=(awk -f "$BENCH/guards_trees.awk" -v shape="$1" -v size="$2" -v tests="$3" -v)
    { cat "$BENCH/guards_interface.txt" && "${tree[@]}" language=bt; } >npc.bt
    "${tree[@]}" language=c >by_hand.txt
}

# time_decide TITLE FILE FLAG...
time_decide() {
    btqc compile npc.bt -o "${@:2}" >/dev/null
    ${CC:-cc} "${FLAGS[@]}" "$BENCH/guards_decide.c" "$2" -o decide
    ./decide "$1"
}

printf '%-34s %7s %15s %15s\n' 'ns a decision, 200,000 agents' if/else decide decide_many
six_rules 'heal;' 'shoot;'
cat >by_hand.txt <<'END'
if (in->hp < 33 && in->seen) return NPC_FLEE;
if (in->hp < 66 && in->covered) return NPC_HEAL;
if (in->seen && in->range < 0.25f) return NPC_STRIKE;
if (in->seen && in->ammo > 2) return NPC_SHOOT;
if (in->ammo < 5) return NPC_RELOAD;
if (in->target >= NPC_TARGET_IS_KNIGHT) return NPC_CHASE;
return NPC_PATROL;
END
time_decide 'six rules' npc.o --cpu native
./decide '  the same inputs for all' unchanging
time_decide '  for any processor' npc.o
time_decide '  as C source' npc.c
for tree in 'list 20 any' 'list 200 any' 'list 20 floats' 'list 20 sets' 'nest 4 any' 'nest 8 any' \
    'nest 8 floats' 'nest 12 any'; do
    read -r shape size tests <<<"$tree"
    made_up "$shape" "$size" "$tests"
    [ "$shape" = list ] && title="$size rules" || title="depth $size"
    time_decide "$title, $tests" npc.o --cpu native
done

# time_tick TITLE FLAG...
time_tick() {
    btqc compile npc.bt -o npc.o >/dev/null
    ${CXX:-c++} "${FLAGS[@]}" "${@:2}" "$BENCH/guards_tick.cpp" npc.o -o tick
    ./tick "$1"
    ./tick '  each agent keeps its inputs' steady
}

printf '\n%-34s %7s %15s\n' 'ns a tick, 10,000 agents' virtual tick
six_rules 'heal;' 'shoot;'
time_tick 'six rules'
six_rules 'cooldown 5 heal;' 'sequence { shoot; reload; }'
time_tick 'with a cooldown and a sequence' -DSTEPS

echo
for tree in 'list 25000 any' 'nest 14 any'; do
    made_up $tree
    TIMEFORMAT="$(btqc inspect npc.bt --json | jq '.trees[0].nodes') nodes (${tree%% *}) compile in %U s"
    time btqc compile npc.bt -o npc.o >/dev/null
done
