# Records a KinematicBody2D or KinematicBody for feelbench, in Godot 3. Add a Node with this script
# as a child of the body. Rows are in feelbench's axes: y up, and z forward.
extends Node

export(String) var path: String = "user://recording.csv"
# From the body's origin to its feet, in Godot's axes.
export(Vector3) var feet: Vector3 = Vector3.ZERO
# The body's variable that holds its velocity, and any that holds its state's name.
export(String) var velocity_variable: String = "velocity"
export(String) var state_variable: String = "state"
# The actions for left, right, down (or back) and up (or forward).
export(Array, String) var move_actions: Array = ["ui_left", "ui_right", "ui_down", "ui_up"]
# feelbench's name for each button, and its action.
export(Dictionary) var buttons: Dictionary = {"jump": "ui_accept"}

var _file: File = File.new()
var _time: float = 0.0
# The actions pressed since the last row.
var _tapped: Array = []

onready var _body: Node = get_parent()


func _ready() -> void:
	if _file.open(path, File.WRITE) != OK:
		push_error("cannot write " + path)
		set_physics_process(false)
		return
	var header: Array = ["time", "x", "y", "z", "grounded", "on_wall", "on_ceiling"]
	if velocity_variable in _body:
		header += ["vel.x", "vel.y", "vel.z"]
	if state_variable in _body:
		header.append("state")
	header += ["input.move.x", "input.move.y"]
	for button in buttons:
		header.append("input." + button)
	_file.store_csv_line(PoolStringArray(header))
	_write_row()


# Input itself forgets a press that is released before the next tick.
func _input(event: InputEvent) -> void:
	for action in buttons.values():
		if event.is_action_pressed(action):
			_tapped.append(action)


# A child runs after its parent, so the body has moved by now.
func _physics_process(delta: float) -> void:
	_time += delta
	_write_row()


func _exit_tree() -> void:
	set_physics_process(false)
	_file.close()


func _write_row() -> void:
	var row: Array = ["%.9f" % _time]
	row += _axes(_in_space(_body.global_transform.origin) + feet)
	row += [int(_body.is_on_floor()), int(_body.is_on_wall()), int(_body.is_on_ceiling())]
	if velocity_variable in _body:
		row += _axes(_in_space(_body.get(velocity_variable)))
	if state_variable in _body:
		row.append(_body.get(state_variable))
	for axis in [0, 2]:
		var less: float = Input.get_action_strength(move_actions[axis])
		row.append(Input.get_action_strength(move_actions[axis + 1]) - less)
	for action in buttons.values():
		row.append(int(Input.is_action_pressed(action) or action in _tapped))
	_tapped.clear()
	var cells: PoolStringArray = PoolStringArray()
	for value in row:
		cells.append(str(value))
	_file.store_csv_line(cells)
	# The editor's stop button kills the game, and what is still buffered is lost. From Godot 3.3 on.
	if _file.has_method("flush"):
		_file.call("flush")


# Takes a Vector2 or a Vector3. Godot 3 has no type for either of two.
func _in_space(vector) -> Vector3:
	return Vector3(vector.x, vector.y, 0) if vector is Vector2 else vector


func _axes(vector: Vector3) -> Array:
	var flipped: Vector3 = vector * (Vector3(1, -1, 1) if _body is Node2D else Vector3(1, 1, -1))
	return ["%.6f" % flipped.x, "%.6f" % flipped.y, "%.6f" % flipped.z]
