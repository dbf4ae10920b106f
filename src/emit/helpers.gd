# What every tree has in common.
class Compiled:
	enum Status { SUCCESS, FAILURE, RUNNING }

	var _memory: Array = []

	## The tree's state as an array of ints, to keep in a saved game.
	func save() -> Array:
		return _memory.duplicate()

	## Takes up what save() gave. Under a tree that did not write it, it starts afresh.
	func restore(words: Array) -> void:
		for i in range(_memory.size()):
			_memory[i] = _wrap(int(words[i])) if i < words.size() else 0

	func _allocate(word_count: int) -> void:
		_memory.resize(word_count)
		restore([])

	func _run(host: Object, action: int) -> int:
		var answer = host.call("run_action", action)
		return answer if typeof(answer) == TYPE_INT else Status.FAILURE

	func _halt(host: Object, action: int) -> void:
		if host.has_method("halt_action"):
			host.call("halt_action", action)

	# GDScript's numbers have 64 bits, and a tree's have 32.
	func _wrap(value: int) -> int:
		return ((value + 2147483648) & 4294967295) - 2147483648

	func _whole(value) -> int:
		return -2147483648 if value < -2147483648 else (int(value) if value < 2147483647 else 2147483647)

	# A Color holds binary32 even where the engine is built with doubles.
	func _single(value: float) -> float:
		return Color(value, 0, 0).r

	# Godot 3 takes a division by zero for an error.
	func _divide(a: float, b: float) -> float:
		if b != 0.0:
			return a / b
		return a * (INF if atan2(b, -1.0) > 0.0 else -INF)

	func _floor_quotient(a: float, b: float) -> float:
		var quotient: float = floor(_divide(a, b))
		return 0.0 if quotient == 0.0 else _single(quotient)
