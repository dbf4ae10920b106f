# The examples for C#, Godot and the web play a tree, and each language copes with awkward names.
source "$(dirname "$0")/common.sh"
source "$SOURCE_ROOT/tests/conformance/suite.sh"

cat >guard.bt <<'END'
agent guard {
  observe hp: 0..100 buckets { low < 33, hurt < 66, fine };
  observe armed: bool;
  observe threat: 0..60 buckets { none < 1, weak < 30, strong };
  action shoot requires armed and threat != none;
  action restock;
  action rest requires threat == none;
  action flee requires threat != none;
  tree main { selector { when hp == low => flee; shoot; when not armed => restock; rest; } }
}
END

btqc compile guard.bt -o GuardTree.cs --namespace Castle
mcs -warnaserror -out:game.exe "$EXAMPLES/csharp/Game.cs" GuardTree.cs
mono game.exe >played.txt
expect_text 'survived 100 of 100' played.txt
expect_text 'allocated 0 bytes' played.txt

cp -r "$EXAMPLES"/{godot,web} .
chmod -R u+w godot web
btqc compile guard.bt -o godot/guard.gd
godot --path godot --fixed-fps 60
expect_text 'The guard survived' godot.txt

cat >odd.bt <<'END'
/// <b>Bold</b> & "quoted" */ \
enum Status { null, if_, PI }
/// Ends in a backslash \
agent base[2] {
  observe class: Status;
  observe inputs: float buckets { self_ <= 0.0, new };
  observe _1: bool;
  /// </summary> # $1
  action pi; action switch; action pass;
  tree main { selector "a \"b\" \\ ${c} é" { when class == null and _1 => pi; switch; } }
  tree main[1] { when inputs == new => pass; }
}
agent empty { action wait; tree main { check true; } }
END
label='a "b" \ ${c} é'

btqc compile odd.bt -o Odd.cs --namespace my.class
cat >Use.cs <<'END'
using my.class_;
class Use {
    static void Main() {
        var inputs = new BaseTree.Inputs { Class = BaseTree.Status_.Null, Inputs_ = 1, _1 = true };
        System.Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        System.Console.WriteLine("{0} {1} {2} {3}", (int)BaseTree.Decide(inputs), (int)BaseTree.Decide1(inputs),
                                 (int)EmptyTree.Decide(new EmptyTree.Inputs()), BaseTree.LeafLabel(0));
    }
}
END
mcs -warnaserror -nowarn:1591 -doc:odd.xml Use.cs Odd.cs
mono Use.exe >said.txt
expect_text "0 2 -1 $label" said.txt

btqc compile odd.bt -o odd.gd
cat >use.gd <<'END'
extends SceneTree
const Trees = preload("res://odd.gd")
func _init() -> void:
	var tree: Object = Trees.BaseTree.new()
	var inputs: Dictionary = {"class": tree.CLASS_IS_NULL, "inputs": 1, "_1": true}
	tree.restore(parse_json(to_json(tree.save())))
	prints(tree.decide(inputs) - tree.Action.PI_, tree.decide_1(inputs), Trees.EmptyTree.new().decide({}), tree.leaf_label(0))
	quit()
END
touch project.godot
godot -s use.gd
expect_text "0 2 -1 $label" godot.txt

btqc compile odd.bt -o 'odd #1.wasm'
cat >use.mjs <<'END'
import assert from "node:assert";
import { load } from "./odd%20%231.mjs";
const { base, empty } = await load();
const inputs = { class: "null", inputs: 1, _1: true };
console.log(base.decide(inputs), base.decide1(inputs), empty.decide({}), base.leafLabel(0));
assert.throws(() => base.decide({ ...inputs, class: "nil" }), /'class' cannot be "nil"/);
assert.throws(() => base.tick(base.newMemory(), inputs, { run: () => assert.fail("ouch") }), /ouch/);
assert.equal(base.tick(base.newMemory(), inputs, { run: () => undefined }), 1);
const many = 100000;
const columns = { class: new Int32Array(many), inputs: new Float32Array(many), _1: new Uint8Array(many) };
assert.equal(base.decideMany(columns, many).at(-1), base.Action.SWITCH);
END
node use.mjs >said.txt
expect_text "0 2 -1 $label" said.txt

echo 'agent a { action go_home; action goHome; tree main { go_home; } }' >twins.bt
expect_error 1 "both are 'Action.GoHome' in C#" btqc compile twins.bt -o twins.cs
expect_error 2 'such as Game.AI' btqc compile guard.bt -o bad.cs --namespace 'two words'
echo 'export const mine = 1;' >mine.mjs
expect_error 1 'written or edited by hand' btqc compile guard.bt -o mine.wasm

btqc compile guard.bt -o web/guard.wasm
browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome) || {
    echo 'Without Chromium the web page is not tested.'
    exit 0
}
node -e '
const server = http.createServer((request, response) => {
  const file = `web/${path.basename(request.url)}`;
  response.setHeader("Content-Type", file.endsWith(".mjs") ? "text/javascript" : "text/html");
  response.end(fs.existsSync(file) ? fs.readFileSync(file) : "");
}).listen(0, "127.0.0.1", () => {
  const flags = ["--headless", ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    "--disable-gpu", "--user-data-dir=profile", "--dump-dom",
    "--virtual-time-budget=20000", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  child_process.execFile(process.argv[1], [...flags, `http://127.0.0.1:${server.address().port}/index.html`],
    { timeout: 120000 }, (_, page) => { console.log(page); process.exit(); });
});' "$browser" >page.html
expect_text 'Health is fine. The guard would shoot, by line 9.' page.html
