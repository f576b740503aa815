extends RefCounted
## Takes a row: position, velocity, three contacts, the camera, and then the watched variables.

const Bodies := preload("bodies.gd")
const Survey := preload("survey.gd")

const CAMERA_COLUMNS := 12

var values := PackedFloat64Array()
## A text is stored as its place among these keys.
var texts: Dictionary = {}
## The values that the job's `checks` have in the first row and in the last.
var started: Array = []
var ended: Array = []

var _player: Node
var _slides: bool
## Each is [object, variable, columns], where 0 columns stands for one of text.
var _watches: Array[Array] = []
var _checks: Array[Array] = []


func follow(player: Node, holders: Dictionary, job: Dictionary) -> void:
	_player = player
	_slides = job.slides and Bodies.is_character(player)
	for watch: Array in job.watches:
		_watches.append([holders.get(watch[0]), StringName(watch[1]), int(watch[2])])
	for check: Array in job.checks:
		_checks.append([holders.get(check[0]), check[1]])
	started = _checked_values()


func stop() -> void:
	ended = _checked_values()


func take() -> void:
	_add(Bodies.position_of(_player))
	_add(Bodies.velocity_of(_player))
	if _slides:
		_add(Vector3(_player.is_on_floor(), _player.is_on_wall(), _player.is_on_ceiling()))
	else:
		_add(Vector3(Bodies.touches_floor(_player), 0.0, 0.0))
	_add_camera(_player.get_viewport())
	for watch: Array in _watches:
		_add_variable(_value_of(watch), watch[2])


func _checked_values() -> Array:
	return _checks.map(_value_of).map(Survey.describe)


static func _value_of(watch: Array) -> Variant:
	return watch[0].get(watch[1]) if is_instance_valid(watch[0]) else null


func _add(vector: Vector3) -> void:
	values.append(vector.x)
	values.append(vector.y)
	values.append(vector.z)


## The eye, its right and up, then half the view's size and whether that is at a depth of 1.
func _add_camera(viewport: Viewport) -> void:
	var size: Vector2 = viewport.get_visible_rect().size
	if _player is Node2D and viewport.get_camera_2d() != null:
		var to_world: Transform2D = viewport.canvas_transform.affine_inverse()
		_add(Bodies.widen(to_world * (size / 2)))
		_add(Bodies.widen(to_world.x.normalized()))
		_add(Bodies.widen(-to_world.y.normalized()))
		_add(Bodies.widen(size / 2 * to_world.get_scale().abs()))
	elif _player is Node3D and viewport.get_camera_3d() != null:
		var camera: Camera3D = viewport.get_camera_3d()
		var place: Transform3D = camera.get_camera_transform()
		var perspective: bool = camera.projection == Camera3D.PROJECTION_PERSPECTIVE
		var half: float = tan(deg_to_rad(camera.fov / 2)) if perspective else camera.size / 2
		size *= half / (size.y if camera.keep_aspect == Camera3D.KEEP_HEIGHT else size.x)
		_add(place.origin)
		_add(place.basis.x)
		_add(place.basis.y)
		_add(Vector3(size.x, size.y, perspective))
	else:
		for column: int in CAMERA_COLUMNS:
			values.append(NAN)


func _add_variable(value: Variant, columns: int) -> void:
	var type: int = typeof(value)
	if columns == 0:
		var text: String = _name_of(value)
		if not texts.has(text):
			texts[text] = texts.size()
		values.append(texts[text])
	elif columns == 1:
		values.append(float(value) if type >= TYPE_BOOL and type <= TYPE_FLOAT else NAN)
	else:
		var fits: bool = type in (Survey.PAIRS if columns == 2 else Survey.TRIPLES)
		for axis: int in columns:
			values.append(value[axis] if fits else NAN)


static func _name_of(value: Variant) -> String:
	if value is Callable:
		return value.get_method()
	if typeof(value) != TYPE_OBJECT:
		return "" if value == null else str(value)
	if not is_instance_valid(value):
		return ""
	if value is Node and not value.name.is_empty() and not value.name.begins_with("@"):
		return value.name
	var script: Script = value.get_script()
	return script.resource_path.get_file().get_basename() if script != null else value.get_class()
