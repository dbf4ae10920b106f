# btqc mine --method motifs, on logs with motifs planted in random play.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# plant STEPS SLIPS COPIES: 60 episodes, each with COPIES of the steps among random letters. A step
# is a letter, `AB` for either, `AB~` for both in any order, or `A?` for one taken only when hp is
# low. SLIPS is the percentage of steps that are dropped, and likewise changed and followed by a
# stray. Where each copy starts goes to the file `starts`.
plant() {
    awk -v steps="$1" -v slips="$2" -v copies="$3" '
        function draw(count) { state = (state * 16807) % 2147483647; return state % count }
        function any() { return sprintf("%c", 65 + draw(20)) }
        function act(action) { printf "%d,%d,%s\n", episode, hp, action; row++; hp = draw(100) }
        function take(step,    first) {
            first = 1 + draw(2)
            if (step ~ /~/) { act(substr(step, first, 1)); act(substr(step, 3 - first, 1)) }
            else if (step ~ /\?/) { if (hp < 40) act(substr(step, 1, 1)) }
            else if (draw(100) < slips) act(any())
            else if (draw(100) >= slips) act(substr(step, 1 + draw(length(step)), 1))
            if (draw(100) < slips) act(any())
        }
        BEGIN {
            state = 7
            count = split(steps, step, " ")
            print "episode,hp,action"
            for (episode = 0; episode < 60; episode++)
                for (copy = row = 0; copy <= copies; copy++) {
                    for (i = 5 + draw(30); i > 0; i--) act(any())
                    if (copy == copies) break
                    printf "[%d,%d]\n", episode, row >"starts"
                    for (i = 1; i <= count; i++) take(step[i])
                }
        }'
}

mine() { btqc mine "$1" -o "${1%.csv}.bt" --method motifs --json "${@:2}"; }

# Gaps, and several sites to an episode.
plant 'Q B R A K E F S C M' 4 2 >gapped.csv
mine gapped.csv >gapped.json
expect_json '[.motifs[].motif] == ["Q B R A K E F S C M"] and .motifs[0].score > .motifs[0].threshold
    and .fidelity > 0.95 and .fidelity < 1 and .nodes <= .motifs[0].nodes' cat gapped.json
expect_json '.[0].motifs[0].sites as $sites | ($sites | length) <= 124 and (.[1:] | map(select(. as [$e, $at]
    | any($sites[]; .episode == $e and (.start - $at | fabs) <= 3))) | length) >= 114' \
    jq -s . gapped.json starts
expect_json ".trees[0].nodes == $(jq .nodes gapped.json)" btqc inspect gapped.bt --json
cp gapped.bt first.bt
expect_json '.fidelity == 1 and .nodes < .initial_nodes' mine gapped.csv --fidelity 1
mine gapped.csv -j 1 >/dev/null
cmp first.bt gapped.bt || fail "the same seed gave another tree"

# None in random play, whatever the seed.
plant '' 0 3 >random.csv
for seed in 1 2 3; do
    expect_json '.motifs == [] and .nodes == .initial_nodes and .fidelity == 1' mine random.csv --seed $seed
done

# Weights, ranges, a transposition and a guarded step.
plant 'Q B RT A KE~ F S? C M' 0 1 >varied.csv
expect_json '(.motifs[0].motif | test("^Q B \\((R\\|T|T\\|R)\\) A \\{(K, E|E, K)\\} F S\\? C M$"))
    and .motifs[0].steps[6].ranges.hp[1] < 40 and .fidelity == 1' mine varied.csv
expect_text 'parallel 2 {' varied.bt
mine varied.csv --report varied.html >/dev/null
expect_text 'motif_1 was played 60 times' varied.html
expect_text 'nearest {' varied.bt
grep -Eq 'succeed when hp <=? (3[5-9]|4[0-4]) => S;' varied.bt || fail "S is not guarded by hp"
[ "$(awk '/^ +[0-9]+: [RT];/ { sum += $1 } END { print sum }' varied.bt)" = 60 ] ||
    fail "the weights of R and T are not their counts"
btqc compile varied.bt -o varied.c >/dev/null
${CC:-cc} -fsyntax-only varied.c

# One step that moves around several.
plant 'Q B R A K E F S C M' 0 1 | awk -F, -v OFS=, '
    NR > 1 && $1 % 2 && $3 == "A" && last == "R" { held = 2; next }
    { print; last = $3 }
    held && !--held { $3 = "A"; print }' >moved.csv
expect_json '.motifs[0].motif | test("^Q B R \\{(A, K E|K E, A)\\} F S C M$")' mine moved.csv

# A motif that shows only to one who knows which actions are alike.
plant 'ABCD EFGH IJKL MNOP ABCD IJKL' 0 1 >alike.csv
echo action,other,similarity >similar.csv
for group in 'A B C D' 'E F G H' 'I J K L' 'M N O P'; do
    for action in $group; do for other in $group; do echo "$action,$other,1"; done; done
done >>similar.csv
expect_json '.motifs == []' mine alike.csv
expect_json '(.motifs[0].steps | length) == 6 and (.motifs[0].sites | length) >= 55' \
    mine alike.csv --similarity similar.csv
echo A,E,1.5 >>similar.csv
expect_error 1 'line 66' mine alike.csv --similarity similar.csv

# So many episodes still fit in the default memory.
awk 'BEGIN { print "episode,action"; for (i = 0; i < 4200; i++) print int(i / 6) ",a" i * i % 1009 % 5 }' \
    >many.csv
mine many.csv >/dev/null
btqc compile many.bt -o many.c >/dev/null
