# The gate of ../guard.btq as a Godot scene: one night, a turn for each physics frame. Copy this
# folder, compile a tree into the copy, and open it in Godot:
#
#   btqc build examples/guard.btq -o out
#   cp -r examples/godot gate && btqc compile out/guard.bt -o gate/guard.gd --emit gdscript
extends Label

const Trees = preload("res://guard.gd")
const TURNS: int = 200

var tree: Trees.GuardTree = Trees.GuardTree.new()
var dice: RandomNumberGenerator = RandomNumberGenerator.new()
var hp: int = 100
var arrows: int = 5
var raider: int = 0
var beaten: int = 0
var turn: int = 0


func _ready() -> void:
	dice.seed = 1


func _physics_process(_delta: float) -> void:
	tree.tick({"hp": hp, "armed": arrows > 0, "threat": raider}, self)
	if raider > 0:
		hp -= dice.randi_range(5, 20)
	elif dice.randf() < 0.3:
		raider = dice.randi_range(20, 60)
	turn += 1
	text = "Turn %d, hp %d, raider %d: %s" % [turn, hp, raider, tree.action_name(tree.leaf_action(tree.leaf()))]
	if hp <= 0 or turn == TURNS:
		print("The guard %s and beat %d raiders." % ["survived" if hp > 0 else "fell", beaten])
		get_tree().quit()


# The tree calls this for each action that it tries.
func run_action(action: int) -> int:
	if action == tree.Action.SHOOT:
		arrows -= 1
		raider = int(max(raider - dice.randi_range(10, 30), 0))
		beaten += int(raider == 0)
	elif action == tree.Action.RESTOCK:
		arrows = 5
	elif action == tree.Action.REST:
		hp = int(min(hp + 20, 100))
	elif action == tree.Action.FLEE:
		raider = 0
	return tree.Status.SUCCESS
