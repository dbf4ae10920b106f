# WebAssembly under Node, C# under Mono and GDScript under Godot answer random calls as the reference
# interpreter does.
source "$(dirname "$0")/common.sh"
source "$SOURCE_ROOT/tests/conformance/suite.sh"

make_cases 16
cp "$CONFORMANCE"/host.{mjs,gd} .

compile_cases cases.wasm
expect_conformance wasm node host.mjs

compile_cases Cases.cs --emit csharp --namespace Suite.Cases
for ((i = 0; i < CASE_COUNT; i++)); do
    sed "s/@/$i/g" "$CONFORMANCE/Case.cs.in" >"Case$i.cs"
done
mcs -langversion:4 -warn:4 -warnaserror -checked -out:host.exe "$CONFORMANCE/Host.cs" Case*.cs
expect_conformance csharp mono host.exe

compile_cases cases.gd --emit gdscript
touch project.godot
godot -s host.gd
expect_trace gdscript.trace
