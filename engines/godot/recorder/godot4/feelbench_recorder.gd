extends Node
## Records a CharacterBody2D or CharacterBody3D for feelbench, in Godot 4.
##
## Add a Node with this script as a child of the body. Rows have y up and z forward.

const CHANNELS: String = "time,x,y,z,vel.x,vel.y,vel.z,grounded,on_wall,on_ceiling"

@export var path: String = "user://recording.csv"
## From the body's origin to its feet, in Godot's axes.
@export var feet: Vector3 = Vector3.ZERO
## The body's variable that holds its state's name, if it has one.
@export var state_variable: String = "state"
## The actions for left, right, down (or back) and up (or forward).
@export var move_actions: Array[String] = ["ui_left", "ui_right", "ui_down", "ui_up"]
## feelbench's name for each button, and its action.
@export var buttons: Dictionary = {"jump": "ui_accept"}

var _file: FileAccess
var _time: float = 0.0

@onready var _body: Node = get_parent()


func _ready() -> void:
	_file = FileAccess.open(path, FileAccess.WRITE)
	if _file == null:
		push_error("cannot write " + path)
		set_physics_process(false)
		return
	var names: PackedStringArray = (CHANNELS + ",input.move.x,input.move.y").split(",")
	for button: String in buttons:
		names.append("input." + button)
	if state_variable in _body:
		names.append("state")
	_file.store_csv_line(names)
	_write_row()


# Children are processed after their parent, so move_and_slide has run.
func _physics_process(delta: float) -> void:
	_time += delta
	_write_row()


func _write_row() -> void:
	var sole: Vector3 = _vector_of("global_position") + feet
	var flip: Vector3 = Vector3(1, -1, 1) if _body is Node2D else Vector3(1, 1, -1)
	var cells: PackedStringArray = ["%.9f" % _time]
	for vector: Vector3 in [sole * flip, _vector_of("velocity") * flip]:
		for axis: int in 3:
			cells.append("%.6f" % vector[axis])
	for contact: String in ["is_on_floor", "is_on_wall", "is_on_ceiling"]:
		cells.append(str(_body.call(contact)))
	cells.append(str(Input.get_axis(move_actions[0], move_actions[1])))
	cells.append(str(Input.get_axis(move_actions[2], move_actions[3])))
	for action: String in buttons.values():
		# A tap that is over before the tick shows only as just pressed.
		cells.append(str(Input.is_action_pressed(action) or Input.is_action_just_pressed(action)))
	if state_variable in _body:
		cells.append(str(_body.get(state_variable)))
	_file.store_csv_line(cells)
	# The editor's stop button kills the game, and what is still buffered is lost.
	_file.flush()


func _vector_of(property: String) -> Vector3:
	if _body is Node2D:
		var flat: Vector2 = _body.get(property)
		return Vector3(flat.x, flat.y, 0)
	return _body.get(property)
