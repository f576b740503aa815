extends RefCounted
## Describes objects and all that they refer to, as JSON. Arrays and dictionaries count as objects.
##
## Of the engine's own properties, methods and constants it gives those that `words` name.

const Holders := preload("holders.gd")

const LONGEST_LIST := 256
## Nothing in these bears on motion, and some are costly to read.
const OPAQUE: Array[String] = [
	"Texture",
	"Image",
	"Mesh",
	"MeshLibrary",
	"Material",
	"Shader",
	"Font",
	"Theme",
	"TileSet",
	"AudioStream",
	"PackedScene",
	"Environment",
	"World2D",
	"World3D",
	"MultiplayerAPI",
	"Skin",
]
## Methods whose results are given as properties, since the engine keeps that state to itself.
const HIDDEN := {
	"Node":
	{
		"_processing": "is_processing",
		"_physics_processing": "is_physics_processing",
		"_takes_input": "is_processing_input",
		"_takes_unhandled_input": "is_processing_unhandled_input",
		"_takes_unhandled_key_input": "is_processing_unhandled_key_input",
		"_in_tree": "is_inside_tree",
		"_freed": "is_queued_for_deletion",
	},
	"AnimationPlayer": {"_playing": "is_playing"},
	"AnimatedSprite2D": {"_playing": "is_playing"},
	"AnimatedSprite3D": {"_playing": "is_playing"},
	"RayCast2D": {"_colliding": "is_colliding"},
	"RayCast3D": {"_colliding": "is_colliding"},
}

var objects: Array[Dictionary] = []
var classes: Dictionary = {}
## By instance id.
var ids: Dictionary = {}

var _words: Dictionary = {}
var _waiting: Array[Object] = []
var _containers: Dictionary = {}
var _signals: Dictionary = {}
var _properties: Dictionary = {}


func _init(words: Array) -> void:
	for word: String in words:
		_words[word] = true
	for word: String in words:
		if ClassDB.class_exists(word):
			_add_class(word)


func id_of(object: Object) -> int:
	if not ids.has(object.get_instance_id()):
		ids[object.get_instance_id()] = objects.size()
		objects.append({})
		_waiting.append(object)
	return ids[object.get_instance_id()]


func finish() -> void:
	while not _waiting.is_empty():
		var object: Object = _waiting.pop_back()
		_describe(object, objects[id_of(object)])
		if _waiting.is_empty():
			_add_connections()


## Null, a flag or a text stands for itself. All else is a list that starts with its type.
func encode(value: Variant) -> Variant:
	var type: int = typeof(value)
	var encoded: Variant = ["unknown"]
	if type in [TYPE_NIL, TYPE_BOOL]:
		encoded = value
	elif type in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]:
		encoded = str(value)
	elif type == TYPE_OBJECT:
		encoded = ["object", id_of(value)] if is_instance_valid(value) else null
	elif type == TYPE_CALLABLE:
		encoded = _encode_callable(value)
	elif type == TYPE_SIGNAL and is_instance_valid(value.get_object()):
		encoded = ["signal", id_of(value.get_object()), value.get_name()]
	elif type >= TYPE_DICTIONARY and value.size() <= LONGEST_LIST:
		encoded = ["object", _id_of_container(value)]
	elif not _numbers_in(value).is_empty():
		var spelled := func(part: float) -> Variant: return part if is_finite(part) else str(part)
		encoded = [type_string(type)] + _numbers_in(value).map(spelled)
	return encoded


static func _numbers_in(value: Variant) -> Array:
	var parts: Array = []
	match typeof(value):
		TYPE_INT, TYPE_FLOAT:
			return [value]
		TYPE_VECTOR2, TYPE_VECTOR2I:
			parts = [value.x, value.y]
		TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_BASIS:
			parts = [value.x, value.y, value.z]
		TYPE_QUATERNION:
			parts = [value.x, value.y, value.z, value.w]
		TYPE_RECT2:
			parts = [value.position, value.size]
		TYPE_TRANSFORM2D:
			parts = [value.x, value.y, value.origin]
		TYPE_TRANSFORM3D:
			parts = [value.basis, value.origin]
	var numbers: Array = []
	for part: Variant in parts:
		numbers += _numbers_in(part)
	return numbers


func _encode_callable(callable: Callable) -> Variant:
	if not callable.is_valid() or not is_instance_valid(callable.get_object()):
		return null
	var target: Object = callable.get_object()
	if not target.has_method(callable.get_method()):
		return ["lambda", id_of(target)]
	var unbound: int = maxi(-callable.get_bound_arguments_count(), 0)
	if Engine.get_version_info().hex >= 0x040400:
		unbound = (callable as Variant).get_unbound_arguments_count()
	var bound: Array = callable.get_bound_arguments().map(encode)
	return ["method", id_of(target), callable.get_method(), bound, unbound]


func _id_of_container(container: Variant) -> int:
	var alike: Array = _containers.get(container.size(), [])
	_containers[container.size()] = alike
	for known: Array in alike.slice(-LONGEST_LIST):
		if is_same(known[0], container):
			return known[1]
	var id: int = objects.size()
	alike.append([container, id])
	var described: Dictionary = {"class": "Dictionary" if container is Dictionary else "Array"}
	objects.append(described)
	if container is Dictionary:
		described["keys"] = container.keys().map(encode)
		described.items = container.values().map(encode)
	else:
		described.items = Array(container).map(encode)
	return id


func _add_class(name: String) -> void:
	if name.is_empty() or classes.has(name):
		return
	var described: Dictionary = {"parent": ClassDB.get_parent_class(name), "constants": {}}
	classes[name] = described
	_add_class(described.parent)
	described.methods = _wanted(ClassDB.class_get_method_list(name, true))
	described.signals = ClassDB.class_get_signal_list(name, true).map(_name_in)
	described.properties = _wanted(ClassDB.class_get_property_list(name, true))
	_properties[name] = _properties.get(described.parent, []) + described.properties
	for constant: String in ClassDB.class_get_integer_constant_list(name, true):
		if _words.has(constant):
			described.constants[constant] = ClassDB.class_get_integer_constant(name, constant)


static func _name_in(member: Dictionary) -> String:
	return member.name


func _wanted(members: Array) -> Array:
	var groups: int = PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
	var is_wanted := func(member: Dictionary) -> bool:
		return _words.has(member.name) and not member.get("usage", 0) & groups
	return members.filter(is_wanted).map(_name_in)


func _describe(object: Object, described: Dictionary) -> void:
	described["class"] = object.get_class()
	_add_class(object.get_class())
	var values: Dictionary = {}
	described["values"] = values
	if OPAQUE.any(object.is_class):
		return
	if object is Script:
		_describe_script(object, described)
	else:
		for property: String in _properties[object.get_class()]:
			if _is_readable(object, property):
				values[property] = encode(object.get(property))
	for holder: String in HIDDEN:
		for property: String in HIDDEN[holder] if object.is_class(holder) else []:
			values[property] = encode(object.call(HIDDEN[holder][property]))
	if object.get_script() != null:
		described["script"] = id_of(object.get_script())
		described.variables = {}
		for variable: String in Holders.variables_of(object):
			if not _has_getter(object.get_script(), variable):
				described.variables[variable] = encode(object.get(variable))
			else:
				described.variables[variable] = encode(inst_to_dict(object).get(variable))
	if object is Node:
		_describe_node(object, described)
	values.merge(_extras_of(object), true)
	for connection: Dictionary in object.get_incoming_connections():
		if not "::" in connection.callable.get_method():
			_signals[connection["signal"]] = true


## A getter is the game's own code, which may fail or change things if it is called now.
static func _has_getter(script: Script, variable: String) -> bool:
	if "::" in script.resource_path or script.resource_path.is_empty():
		return false
	for method: Dictionary in script.get_script_method_list():
		if method.name == "@%s_getter" % variable:
			return true
	return false


static func _is_readable(object: Object, property: String) -> bool:
	if property.begins_with("global_") or property in ["script", "multiplayer", "owner"]:
		return false
	return not property.begins_with("current_animation_") or object.assigned_animation != ""


func _describe_script(script: Script, described: Dictionary) -> void:
	described.path = script.resource_path
	described.native = script.get_instance_base_type()
	_add_class(described.native)
	if "::" in script.resource_path:
		described.source = script.source_code
	if script.get_base_script() != null:
		described.base = id_of(script.get_base_script())
	described.constants = {}
	var constants: Dictionary = script.get_script_constant_map()
	for constant: String in constants:
		described.constants[constant] = encode(constants[constant])
	for property: Dictionary in script.get_property_list():
		if property.usage & Holders.VARIABLE:
			described.constants[property.name] = encode(script.get(property.name))


func _describe_node(node: Node, described: Dictionary) -> void:
	described.name = node.name
	described.children = node.get_children().map(id_of)
	described.groups = node.get_groups()
	described.is_unique = node.unique_name_in_owner
	described.scene = node.scene_file_path
	described.meta = {}
	for key: StringName in node.get_meta_list():
		described.meta[key] = encode(node.get_meta(key))
	if node.owner != null:
		described.owner = id_of(node.owner)


func _extras_of(object: Object) -> Dictionary:
	var extras: Dictionary = {}
	if object is AnimationPlayer or object is AnimationTree:
		extras._animations = {}
		var base: Node = object.get_node_or_null(object.root_node)
		for name: String in object.get_animation_list():
			extras._animations[name] = _describe_animation(object.get_animation(name), base)
			if object is AnimationPlayer:
				extras._animations[name].next = object.animation_get_next(name)
	elif object is SpriteFrames:
		extras._animations = {}
		for name: String in object.get_animation_names():
			var durations: Array[float] = []
			for frame: int in object.get_frame_count(name):
				durations.append(object.get_frame_duration(name, frame))
			extras._animations[name] = {
				"speed": object.get_animation_speed(name),
				"loops": object.get_animation_loop(name),
				"durations": durations,
			}
	elif object is Curve:
		extras._points = []
		for index: int in object.point_count:
			var at: Vector2 = object.get_point_position(index)
			var left: float = object.get_point_left_tangent(index)
			extras._points.append([at.x, at.y, left, object.get_point_right_tangent(index)])
	if object.has_method("get_playing_speed") and object.get_playing_speed() != 0:
		extras._custom_speed = object.get_playing_speed() / object.speed_scale
	for name: String in extras:
		extras[name] = encode(extras[name])
	return extras


func _describe_animation(animation: Animation, base: Node) -> Dictionary:
	var tracks: Array = []
	for track: int in animation.get_track_count() if base != null else 0:
		var path: NodePath = animation.track_get_path(track)
		var target: Node = base.get_node_or_null(NodePath(path.get_concatenated_names()))
		if target != null and animation.track_is_enabled(track) and not target is Skeleton3D:
			var described: Dictionary = _describe_track(animation, track)
			described.target = target
			if not described["keys"].is_empty():
				tracks.append(described)
	return {"length": animation.length, "loop_mode": animation.loop_mode, "tracks": tracks}


func _describe_track(animation: Animation, track: int) -> Dictionary:
	const PLACING := {
		Animation.TYPE_POSITION_3D: "position",
		Animation.TYPE_ROTATION_3D: "quaternion",
		Animation.TYPE_SCALE_3D: "scale",
	}
	var type: int = animation.track_get_type(track)
	var path: NodePath = animation.track_get_path(track)
	var property: String = path.get_concatenated_subnames() if path.get_subname_count() else ""
	property = PLACING.get(type, property)
	var described: Dictionary = {"property": property, "keys": [], "kind": "other"}
	if type == Animation.TYPE_METHOD:
		described.kind = "calls"
	elif not _words.has(property.get_slice(":", 0)):
		return described
	elif type == Animation.TYPE_VALUE and animation.value_track_get_update_mode(track) == 1:
		described.kind = "steps"
	elif type == Animation.TYPE_BEZIER:
		described.kind = "bezier"
	elif type == Animation.TYPE_VALUE or type in PLACING:
		described.kind = ["holds", "blends", "cubic", "other", "other"][
			animation.track_get_interpolation_type(track)
		]
	described.wraps = (
		type != Animation.TYPE_BEZIER and animation.track_get_interpolation_loop_wrap(track)
	)
	for key: int in mini(animation.track_get_key_count(track), LONGEST_LIST + 1):
		var value: Variant = animation.track_get_key_value(track, key)
		var time: float = animation.track_get_key_time(track, key)
		described["keys"].append([time, value, animation.track_get_key_transition(track, key)])
	return described


func _add_connections() -> void:
	for source: Signal in _signals:
		if not _signals[source] or not is_instance_valid(source.get_object()):
			continue
		_signals[source] = false
		var described: Dictionary = objects[id_of(source.get_object())]
		described.connections = described.get("connections", [])
		for connection: Dictionary in source.get_connections():
			if not "::" in connection.callable.get_method():
				var callable: Variant = encode(connection.callable)
				described.connections.append([source.get_name(), callable, connection.flags])
