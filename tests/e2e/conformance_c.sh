# The C source answers random calls as the reference interpreter does, with no warning from gcc or
# clang as C99 or C++11, and with no library.
source "$(dirname "$0")/common.sh"
source "$SOURCE_ROOT/tests/conformance/suite.sh"

STRICT=(-Werror -Wall -Wextra -pedantic -Wconversion -Wsign-conversion -Wshadow -Wcast-qual
    -Wdouble-promotion -Wfloat-equal -Wundef -Wwrite-strings)

make_cases 16
compile_cases cases.c --emit c
# The trees must reach each way of deciding, split routines and packed memory.
for sign in by_state rules_allowed 'choice = ' _part_ ') << '; do
    expect_text "$sign" cases.c
done
cc -std=c99 -I. -c "$CONFORMANCE/host.c"

# conforms NAME COMPILER FLAG...
conforms() {
    local name=$1
    shift
    "$@" "${STRICT[@]}" -fno-stack-protector -c cases.c -o "$name.o"
    [ -z "$(nm -u "$name.o")" ] || fail "$name needs $(nm -u "$name.o")"
    cc host.o "$name.o" -o "$name"
    expect_conformance "$name" "./$name"
}

# GNU C fuses a product with a sum wherever the processor can.
conforms gcc gcc -std=gnu99 -O2 -march=native
conforms clang clang -std=c99 -O0 -Wmissing-prototypes -Wunreachable-code \
    -fsanitize=undefined,float-cast-overflow -fsanitize-trap=all
gcc -std=c99 "${STRICT[@]}" -Wmissing-prototypes -fsyntax-only cases.c
for compiler in g++ clang++; do
    $compiler -x c++ -std=c++11 "${STRICT[@]}" -fsyntax-only cases.c
done
