extends Node
## Records a CharacterBody2D or CharacterBody3D for feelbench, in Godot 4.
##
## Add a Node with this script as a child of the body. Rows have y up and z forward.

const CHANNELS = "time,x,y,z,vel.x,vel.y,vel.z,grounded,on_wall,on_ceiling"

@export var path := "user://recording.csv"
## From the body's origin to its feet, in Godot's axes.
@export var feet := Vector3.ZERO
## The body's variable that holds its state's name, if it has one.
@export var state_variable := "state"
## The actions for left, right, down (or back) and up (or forward).
@export var move_actions: Array[String] = ["ui_left", "ui_right", "ui_down", "ui_up"]
## feelbench's name for each button, and its action.
@export var buttons := {"jump": "ui_accept"}

var _file: FileAccess
var _time := 0.0
@onready var _body = get_parent()


func _ready() -> void:
	_file = FileAccess.open(path, FileAccess.WRITE)
	if _file == null:
		push_error("cannot write " + path)
		set_physics_process(false)
		return
	var names := (CHANNELS + ",input.move.x,input.move.y").split(",")
	for button in buttons:
		names.append("input." + button)
	if state_variable in _body:
		names.append("state")
	_file.store_csv_line(names)
	_record(_time)


# Children are processed after their parent, so move_and_slide has run.
func _physics_process(delta: float) -> void:
	_time += delta
	_record(_time)


func _exit_tree() -> void:
	if _file != null:
		_file.flush()


func _record(time: float) -> void:
	var sole := _in_space(_body.global_position) + feet
	var flip := Vector3(1, -1, 1) if _body is Node2D else Vector3(1, 1, -1)
	var cells := PackedStringArray(["%.9f" % time])
	for vector in [sole * flip, _in_space(_body.velocity) * flip]:
		for axis in 3:
			cells.append("%.6f" % vector[axis])
	for touching in [_body.is_on_floor(), _body.is_on_wall(), _body.is_on_ceiling()]:
		cells.append(str(touching))
	cells.append(str(Input.get_axis(move_actions[0], move_actions[1])))
	cells.append(str(Input.get_axis(move_actions[2], move_actions[3])))
	for action in buttons.values():
		cells.append(str(Input.is_action_pressed(action)))
	if state_variable in _body:
		cells.append(str(_body.get(state_variable)))
	_file.store_csv_line(cells)


func _in_space(vector) -> Vector3:
	return Vector3(vector.x, vector.y, 0) if vector is Vector2 else vector
