# Every kind that goes through LLVM answers random calls as the reference interpreter does.
source "$(dirname "$0")/common.sh"
source "$SOURCE_ROOT/tests/conformance/suite.sh"

make_cases 16
compile_cases cases.o
cc -std=c99 -I. -c "$CONFORMANCE/host.c"
cc host.o cases.o -o with_object
expect_conformance object ./with_object
[ -z "$(nm -u cases.o)" ] || fail "the object needs $(nm -u cases.o)"
! nm cases.o | grep -i ' [bcdg] ' || fail "the object has writable data"

compile_cases libcases.so --emit shared --cpu native
cc host.o ./libcases.so -o with_library
expect_conformance library ./with_library

compile_cases arm.o --target aarch64-linux-gnu
clang --target=aarch64-linux-gnu -ffreestanding -nostdlib -static -fuse-ld=lld -I. \
    "$CONFORMANCE/host.c" "$CONFORMANCE/bare_aarch64.s" arm.o -o on_arm
expect_conformance arm qemu-aarch64 ./on_arm
