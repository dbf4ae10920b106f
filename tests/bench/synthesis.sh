# What the synthesizer finds, scored on episodes that it never saw. SEEDS and TASKS narrow the run;
# all of it takes about half an hour on two cores, most of that for capture the flag.
source "$SOURCE_ROOT/tests/e2e/common.sh"

seeds=${SEEDS:-1 2 3 4 5}

# objective GAME EPISODES [FLAG...]: of the latest tree.
objective() {
    btqc eval "$EXAMPLES/$1.btq" "out/$1.bt" --episodes "$2" --seed 1000 --json "${@:3}" |
        jq '.objective * 10000 | round / 10000'
}

# task NAME GAME EPISODES BUILD_FLAGS EVAL_FLAGS...: a figure for each set of eval flags.
task() {
    local name=$1 game=$2 episodes=$3 flags=$4 seed start seconds figures variant
    [[ " ${TASKS:-$name} " == *" $name "* ]] || return 0
    for seed in $seeds; do
        start=$EPOCHREALTIME
        btqc build "$EXAMPLES/$game.btq" -o out --force --seed "$seed" --json $flags >built 2>/dev/null
        seconds=$(jq -n "${EPOCHREALTIME/,/.} - ${start/,/.} | . * 10 | round / 10")
        figures=
        for variant in "${@:5}"; do figures+=" $(objective "$game" "$episodes" $variant)"; done
        printf '%-14s %4s %8s %-14s%s\n' "$name" "$seed" "$seconds" "$(jq -r '[.trees[].size] | join("+")' built)" "$figures"
    done
}

# A million states: 10 x 10 x 10 x 10 x 10 x 10, under six rules of size 20.
million() {
    [[ " ${TASKS:-million} " == *" million "* ]] || return 0
    echo "agent unit { $(printf 'observe %s: 0..9; ' a b c d e f) $(printf 'action %s; ' w x y z) }" >million.btq
    awk 'BEGIN {
        print "a,b,c,d,e,f,action"
        for (i = 0; i < 1000000; i++) {
            a = i % 10; b = int(i / 10) % 10; c = int(i / 100) % 10
            d = int(i / 1000) % 10; e = int(i / 10000) % 10; f = int(i / 100000)
            action = a < 2 && b > 6 ? "w" : c == 3 && d < 5 && e > 1 ? "x" : f > 7 && a > 3 ? "y" : \
                b < 3 && e == 9 && d > 6 ? "w" : c > 5 && f < 4 ? "x" : d == 0 ? "y" : "z"
            print a "," b "," c "," d "," e "," f "," action
        }
    }' >million.csv
    local start=$EPOCHREALTIME
    (ulimit -v 2000000 && btqc synthesize million.btq million.csv -o million.bt --json >built)
    printf '%-14s %4s %8.1f %-14s %s\n' million 1 "$(jq -n "${EPOCHREALTIME/,/.} - ${start/,/.}")" \
        "$(jq '.trees[0].size' built)" "$(jq '.trade_off[-1].objective' built)"
}

printf '%-14s %4s %8s %-14s %s\n' task seed seconds size objective
task taxi taxi 1000000 '' ''
task frozen_lake frozen_lake 200000 '' ''
task cliff_walking cliff_walking 100 '' ''
task cart_pole cart_pole 10000 '' ''
task taxi_58 taxi 1000000 '--max-size 58' ''
task mountain_car_7 mountain_car 100000 '--max-size 7' ''
task cart_pole_5 cart_pole_auto 10000 '--max-size 5' ''
task boss_30 boss 20000 '--aim 0.3' ''
task boss_70 boss 20000 '--aim 0.7' ''
million
task ctf ctf 2000 '' '' '-D size=75' '-D size=150'
task ctf_no_camping ctf 2000 '-D camping=false' '-D camping=false'
task ctf_self_play ctf 2000 '--team 1=learn' ''
