# Objects and libraries for systems that we cannot run have the right format and symbols, and link
# with no library.
source "$(dirname "$0")/common.sh"

cat >probe.bt <<'END'
agent probe {
  observe x: float; observe y: float; observe n: int; observe on: bool;
  action go; action stay;
  tree main {
    selector {
      when on and sqrt(x * x + y * y) < 3.0 => repeat 3 go;
      when floor(x) % n == round(y) or x div y > x % 2.5 => stay;
    }
  }
}
END

# expect_object TRIPLE FORMAT PREFIX
expect_object() {
    btqc compile probe.bt -o "$1.o" --target "$1"
    llvm-objdump -h "$1.o" >"$1.txt"
    expect_text "file format $2" "$1.txt"
    llvm-nm "$1.o" >"$1.txt"
    for name in decide decide_many tick abort leaf_label memory_size; do
        expect_text " T $3probe_$name" "$1.txt"
    done
    ! grep ' U ' "$1.txt" || fail "the object for $1 needs a library"
}
expect_object x86_64-linux-gnu elf64-x86-64 ''
expect_object aarch64-linux-android elf64-littleaarch64 ''
expect_object x86_64-pc-windows-msvc coff-x86-64 ''
expect_object x86_64-w64-mingw32 coff-x86-64 ''
expect_object aarch64-pc-windows-msvc coff-arm64 ''
expect_object x86_64-apple-darwin 'mach-o 64-bit x86-64' _
expect_object arm64-apple-macos 'mach-o arm64' _

btqc compile probe.bt -o probe.dll --target x86_64-pc-windows-msvc
llvm-readobj --coff-exports probe.dll >exports.txt
expect_text 'Name: probe_tick' exports.txt
btqc compile probe.bt -o libprobe.dylib --target arm64-apple-macos
llvm-nm libprobe.dylib >exports.txt
expect_text 'T _probe_tick' exports.txt
btqc compile probe.bt -o libprobe.so --target aarch64-linux-gnu
llvm-nm -D libprobe.so >exports.txt
expect_text 'T probe_tick' exports.txt

btqc compile probe.bt -o probe.ll
expect_text '@probe_decide_many(' probe.ll

# The module needs no imports.
btqc compile probe.bt -o probe.wasm
node -e '
const { exports } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync("probe.wasm")));
const at = exports.__heap_base.value;
exports.memory.grow(1);
new Float32Array(exports.memory.buffer, at, 2).set([1, 2]);
new Uint8Array(exports.memory.buffer)[at + 12] = 1;
assert.equal(exports.probe_decide(at), 0);
new Float32Array(exports.memory.buffer, at, 2).set([9, 2]);
assert.equal(exports.probe_decide(at), 1);'

btqc compile probe.bt -o again.o --target x86_64-linux-gnu
cmp again.o x86_64-linux-gnu.o || fail "the same tree gave different bytes"
btqc compile probe.bt -o haswell.o --cpu haswell --target x86_64-linux-gnu
expect_error 2 "no processor 'pentagon'" btqc compile probe.bt -o bad.o --cpu pentagon
expect_error 2 "target 'toaster'" btqc compile probe.bt -o bad.o --target toaster
expect_error 2 "this machine's processor" btqc compile probe.bt -o bad.o --cpu native --target wasm32
