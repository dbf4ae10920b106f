# The host of the conformance suite for GDScript; see README.md. Godot 3 runs it beside cases.gd. It
# reads script.txt and writes gdscript.trace, since the engine has its own use for the terminal.
extends SceneTree

const NAMES: Array = ["flag", "count", "level", "total", "mood", "speed", "angle", "alert"]
const GUARDS: Array = [
	"level_is_low", "level_is_middle", "level_is_high", "level_is_top", "mood_is_calm",
	"mood_is_wary", "mood_is_angry", "speed_is_slow", "speed_is_brisk", "speed_is_fast",
]

var cases: GDScript = load("res://cases.gd")
var tree: Object = null
var rows: Array = []
var inputs: Dictionary = {}
var said: Array = []
var answers: Array = []
var turn: int = 0
var hears_halts: bool = true


func run_action(action: int) -> int:
	said += ["run", action, tree.leaf()]
	for name in NAMES:
		inputs[name] = rows[0][name]
	turn += 1
	return answers[1 + (turn - 1) % 8]


func halt_action(action: int) -> void:
	if hears_halts:
		said += ["halt", action]


func read_inputs(numbers: Array) -> void:
	var bytes: StreamPeerBuffer = StreamPeerBuffer.new()
	bytes.put_32(numbers[5])
	bytes.put_32(numbers[6])
	bytes.seek(0)
	numbers[5] = bytes.get_float()
	numbers[6] = bytes.get_float()
	for i in range(NAMES.size()):
		inputs[NAMES[i]] = numbers[i]
	rows.append(inputs.duplicate())


func ask() -> void:
	said += [tree.decide(inputs), int(tree.inputs_valid(inputs))]
	for name in ["count", "level", "mood", "speed", "angle"]:
		said.append(tree.call(name + "_bucket", inputs))
	var guards: String = ""
	for name in GUARDS:
		guards += "1" if tree.call(name, inputs) else "0"
	said.append(guards)


func many() -> void:
	var columns: Dictionary = {}
	for name in NAMES:
		columns[name] = []
		for row in rows:
			columns[name].append(row[name])
	said += tree.decide_many(columns, rows.size())


func obey(word: String, numbers: Array) -> void:
	hears_halts = word != "tick" or numbers[0] != 0
	match word:
		"agent":
			var words: Array = tree.save() if tree != null else []
			tree = cases.get("Case%dTree" % numbers[0]).new()
			tree.restore(words)
			rows = []
			said += [numbers[0], tree.memory_size(), tree.leaf_count()]
		"clear":
			tree.restore([])
		"seed":
			tree.set_seed(numbers[0] & 4294967295)
		"elapse":
			tree.elapse(numbers[0] & 4294967295)
		"inputs":
			read_inputs(numbers)
		"ask":
			ask()
		"many":
			many()
		"abort":
			tree.abort(self)
		"leaf":
			var leaf: int = tree.leaf()
			said += [leaf, tree.leaf_line(leaf), tree.leaf_action(leaf)]
			said += ["<" + tree.action_name(tree.leaf_action(leaf)) + ">", "<" + tree.leaf_label(leaf) + ">"]
		"tick":
			answers = numbers
			turn = 0
			var status: int = tree.tick(inputs, self)
			said += ["=", status, tree.leaf()]


func _init() -> void:
	quit()
	var calls: File = File.new()
	var trace: File = File.new()
	if calls.open("res://script.txt", File.READ) != OK or trace.open("res://gdscript.trace", File.WRITE) != OK:
		return
	for line in calls.get_as_text().split("\n", false):
		var words: Array = Array(line.split(" "))
		var word: String = words.pop_front()
		var numbers: Array = []
		for number in words:
			numbers.append(int(number))
		said = [word]
		obey(word, numbers)
		if not word in ["clear", "seed", "inputs", "elapse"]:
			trace.store_line(PoolStringArray(said).join(" "))
	trace.close()
