#!/usr/bin/env bash
# Reruns chapter 6 of Dworzanski's thesis on ctf.btq, with the thesis's settings and its way of
# making a tree, and prints a row for each of its results. Every game counted is against `static`.
#
# Usage: thesis.sh [--quick] [-o DIR] [SEED...]
#
# Each seed (default 1) is one run of the whole chapter, and the rows add them up. --quick plays a
# few short games, only to show that every step works. -o keeps the tables, trees and logs. Needs jq.
set -euo pipefail

btqc=${BTQC:-btqc}
spec=$(dirname -- "${BASH_SOURCE[0]}")/ctf.btq
ticks=10000 training_games=30 table_games=30 tree_games=300
folder= seeds=()

while [ $# -gt 0 ]; do
    if [ "$1" = --quick ]; then
        ticks=600 training_games=3 table_games=3 tree_games=6
    elif [ "$1" = -o ] && [ $# -gt 1 ]; then
        folder=$2
        shift
    elif [[ $1 =~ ^[0-9]+$ ]]; then
        seeds+=("$1")
    else
        echo "usage: $0 [--quick] [-o DIR] [SEED...]" >&2
        exit 2
    fi
    shift
done
[ ${#seeds[@]} -gt 0 ] || seeds=(1)
if [ -z "$folder" ]; then
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
fi

print_row() { printf '%-30s %6s %6s %6s %8s %10s %6s %7s\n' "$@"; }

# play LABEL RUN FILE GAMES [FLAG...]: prints how FILE of each seed's RUN does.
play() {
    local label=$1 run=$2 file=$3 games=$4 seed row
    shift 4
    row=$(for seed in "${seeds[@]}"; do
        "$btqc" eval "$spec" "$folder/$run-$seed/$file" --episodes "$games" --seed "$seed" \
            --json "$@" || exit
    done | jq -sr '
        def total(key): map(key) | add;
        def mean(key): total(key) / length;
        def rounded(scale): . * scale | round / scale;
        [total(.wins), total(.losses), total(.ties),
         (mean(.win_rate), (map(.win_rate) | max) | rounded(100)),
         (mean(.mean_score), mean(.mean_rival_score) | rounded(10))] | join(" ")')
    print_row "$label" $row
}

# logged LOG COMMAND...: runs btqc, and shows what it said only if it fails.
logged() {
    local log=$1
    shift
    "$btqc" "$@" --eval-episodes "$table_games" >"$log" 2>&1 || { cat "$log" >&2; exit 1; }
}

# experiment LABEL RUN PARTIAL [FLAG...]: trains, makes the trees, and plays the table and the trees.
experiment() {
    local label=$1 run=$2 seed out
    local rules=(-D "ticks=$ticks" -D "partial_rewards=$3")
    shift 3
    for seed in "${seeds[@]}"; do
        out=$folder/$run-$seed
        mkdir -p "$out"
        logged "$out/train.log" train "$spec" "${rules[@]}" --seed "$seed" -o "$out" \
            --profile thesis --episodes "$training_games" "$@"
        logged "$out/synthesize.log" synthesize "$spec" "$out/ctf.qtable" "${rules[@]}" \
            --seed "$seed" -o "$out/ctf.bt" --method prevalence
    done
    play "$label: table" "$run" ctf.qtable "$table_games" "${rules[@]}"
    play "$label: tree" "$run" ctf.bt "$tree_games" "${rules[@]}"
}

print_row '' wins losses ties success 'best seed' score static
experiment '6.2 against static' static false
experiment '6.3 self-play' self-play false --team 1=learn
for size in 75 150; do
    play "6.4 map of $size" static ctf.bt "$tree_games" -D "ticks=$ticks" -D "size=$size"
done
for limit in $((ticks / 2)) $((ticks * 2)); do
    play "6.5 $limit ticks" static ctf.bt "$tree_games" -D "ticks=$limit"
done
for points in 25 50; do
    play "6.6 first to $points" static ctf.bt "$tree_games" -D "ticks=$ticks" -D "to_win=$points"
done
experiment '6.7 greedy' greedy false --transfer winning
experiment '6.7 epsilon-greedy' epsilon-greedy false --transfer winning --transfer-chance 0.33
experiment '6.8 partial rewards' partial true --team 1=learn --pretrain 0
