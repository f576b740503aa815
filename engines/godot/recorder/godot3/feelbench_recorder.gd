# Records a KinematicBody2D or KinematicBody for feelbench, in Godot 3. Add a Node with this script
# as a child of the body. Rows are in feelbench's axes: y up, and z forward.
extends Node

export(String) var path = "user://recording.csv"
# From the body's origin to its feet, in Godot's axes.
export(Vector3) var feet = Vector3.ZERO
# The body's variable that holds its velocity, and any that holds its state's name.
export(String) var velocity_variable = "velocity"
export(String) var state_variable = "state"
# The actions for left, right, down (or back) and up (or forward).
export(Array, String) var move_actions = ["ui_left", "ui_right", "ui_down", "ui_up"]
# feelbench's name for each button, and its action.
export(Dictionary) var buttons = {"jump": "ui_accept"}

var _file = File.new()
var _time = 0.0
onready var _body = get_parent()


func _ready():
	if _file.open(path, File.WRITE) != OK:
		push_error("cannot write " + path)
		set_physics_process(false)
		return
	var header = ["time", "x", "y", "z", "grounded", "on_wall", "on_ceiling"]
	if _body.get(velocity_variable) != null:
		header += ["vel.x", "vel.y", "vel.z"]
	if _body.get(state_variable) != null:
		header.append("state")
	header += ["input.move.x", "input.move.y"]
	for button in buttons:
		header.append("input." + button)
	_file.store_csv_line(PoolStringArray(header))
	_write_row()


# A child runs after its parent, so the body has moved by now.
func _physics_process(delta):
	_time += delta
	_write_row()


func _exit_tree():
	set_physics_process(false)
	_file.close()


func _write_row():
	var position = _body.global_position if _body is Node2D else _body.global_transform.origin
	var row = ["%.9f" % _time]
	row += _axes(position + (Vector2(feet.x, feet.y) if _body is Node2D else feet))
	row += [int(_body.is_on_floor()), int(_body.is_on_wall()), int(_body.is_on_ceiling())]
	if _body.get(velocity_variable) != null:
		row += _axes(_body.get(velocity_variable))
	if _body.get(state_variable) != null:
		row.append(_body.get(state_variable))
	for axis in [0, 2]:
		var less = Input.get_action_strength(move_actions[axis])
		row.append(Input.get_action_strength(move_actions[axis + 1]) - less)
	for button in buttons:
		row.append(int(Input.is_action_pressed(buttons[button])))
	var cells = PoolStringArray()
	for value in row:
		cells.append(str(value))
	_file.store_csv_line(cells)


func _axes(vector):
	var parts = [vector.x, -vector.y, 0] if vector is Vector2 else [vector.x, vector.y, -vector.z]
	return ["%.6f" % parts[0], "%.6f" % parts[1], "%.6f" % parts[2]]
