# The example games play with a learned tree, and the C++ one takes up another while it runs.
source "$(dirname "$0")/common.sh"

btqc build "$EXAMPLES/guard.btq" -o out >/dev/null
cc -std=c99 -Wall -Wextra -Werror -Iout "$EXAMPLES/c-game/game.c" out/guard.o -o game
./game >played.txt
read -r survived beaten < <(sed -n 's/.*survived \([0-9]*\) .* beat \([0-9]*\) .*/\1 \2/p' played.txt)
((survived >= 90 && beaten >= 2000)) || fail "the learned guard plays badly: $(cat played.txt)"
# Each turn shown names the line of the tree that holds its action.
sed -n 's/.*: \(.*\), by line \(.*\)/\1 \2/p' played.txt | while read -r action line; do
    sed -n "${line}p" out/guard.bt | grep -q "$action;" || fail "line $line has no $action"
done

c++ -std=c++11 -Wall -Wextra -Werror -Iout "$EXAMPLES/hot-reload/game.cpp" -ldl -o reloading
{ sed '/tree main/,$d' out/guard.bt && echo 'tree main { selector { flee; rest; } } }'; } >coward.bt
btqc compile coward.bt -o live/guard.so
coproc ./reloading live/guard.so

# night PATTERN...: plays one, and the game says these lines.
night() {
    echo >&"${COPROC[1]}"
    for pattern; do
        read -r -t 30 said <&"${COPROC[0]}"
        [[ $said == $pattern ]] || fail "the game said '$said', not '$pattern'"
    done
}
night 'Loaded *' 'Night 1: the guard lived, having beaten 0 *'
night 'Night 2: * beaten 0 *'
cp live/guard.h before.h
btqc compile out/guard.bt -o live/guard.so
cmp before.h live/guard.h || fail "the header depends on the tree"
night 'Loaded *' 'Night 3: * beaten [1-9]*'
