extends RefCounted
## Describes a game as it starts: its bodies, its actions, the player, and the player's values.

const Bodies := preload("bodies.gd")
const Holders := preload("holders.gd")

const PAIRS: Array[int] = [TYPE_VECTOR2, TYPE_VECTOR2I]
const TRIPLES: Array[int] = [TYPE_VECTOR3, TYPE_VECTOR3I]
## The engine's own properties that bear on how a player or its camera moves.
const BUILT_IN := {
	"Timer": ["wait_time"],
	"Camera2D": ["position_smoothing_speed"],
	"CharacterBody2D": ["floor_max_angle", "floor_snap_length"],
	"CharacterBody3D": ["floor_max_angle", "floor_snap_length"],
	"RigidBody2D": ["mass", "gravity_scale", "linear_damp", "angular_damp"],
	"RigidBody3D": ["mass", "gravity_scale", "linear_damp", "angular_damp"],
}

var report: Dictionary = {"bodies": {}, "holders": [], "actions": [], "snapshots": []}

var _player: Node
var _holders: Dictionary
var _bodies: Dictionary = {}


func _init(scene: Node, player: Node, holders: Dictionary) -> void:
	_player = player
	_holders = holders
	for node: Node in scene.get_parent().find_children("*", "", true, false):
		var is_scripted: bool = node.get_script() != null and (node is Node2D or node is Node3D)
		if Bodies.is_body(node) or (is_scripted and (node == scene or scene.is_ancestor_of(node))):
			var path: String = scene.get_path_to(node)
			_bodies[path] = node
			report.bodies[path] = {"is_body": Bodies.is_body(node), "scripts": _scripts_in(node)}
	report.actions = InputMap.get_actions()
	if player == null:
		return
	var bounds: AABB = Bodies.bounds_of(player)
	report.dims = 3 if player is Node3D else 2
	report.corner = describe(bounds.position).value
	report.size = describe(bounds.size).value
	report.has_weight = Bodies.is_rigid(player) and player.gravity_scale != 0 and _has_gravity()
	report.mask = player.get("collision_mask")
	for name: String in holders:
		report.holders.append(_describe_holder(name, holders[name]))
	_take_snapshot()


func end_frame(frame: int) -> void:
	for path: String in _bodies:
		if is_instance_valid(_bodies[path]) and _bodies[path].is_inside_tree():
			report.bodies[path].end = str(_bodies[path].global_position)
	if frame == 1 and is_instance_valid(_player) and _player.is_inside_tree():
		report.floor_layers = Bodies.layers_below(_player)
		_take_snapshot()


## A type's name and its numbers; JSON alone cannot tell 1 from 1.0, and has no infinity.
static func describe(value: Variant) -> Dictionary:
	var type: int = typeof(value)
	var parts: Array = []
	if type >= TYPE_BOOL and type <= TYPE_FLOAT:
		parts = [float(value)]
	elif type in PAIRS:
		parts = [value.x, value.y]
	elif type in TRIPLES:
		parts = [value.x, value.y, value.z]
	var finite := func(part: float) -> Variant: return part if is_finite(part) else null
	return {"type": type_string(type), "value": parts.map(finite)}


static func _has_gravity() -> bool:
	return ProjectSettings.get_setting("physics/2d/default_gravity") != 0


static func _scripts_in(top: Node) -> Array:
	var paths: Dictionary = {}
	for node: Node in [top] + top.find_children("*", "", true, false):
		for script: Script in Holders.scripts_of(node):
			paths[script.resource_path] = true
	return paths.keys()


static func _values_of(holder: Object) -> Dictionary:
	var values: Dictionary = {}
	for property: String in BUILT_IN.get(holder.get_class(), []) + Holders.variables_of(holder):
		values[property] = holder.get(property)
	for script: Script in Holders.scripts_of(holder):
		values.merge(script.get_script_constant_map())
		for property: Dictionary in script.get_property_list():
			if property.usage & Holders.VARIABLE:
				values[property.name] = script.get(property.name)
	return values


func _describe_holder(name: String, holder: Object) -> Dictionary:
	var described: Dictionary = {"name": name, "scripts": [], "scenes": [], "values": {}}
	described.built_in = BUILT_IN.get(holder.get_class(), [])
	described.resource = holder.resource_path if holder is Resource else ""
	described.is_class = holder is Script
	for script: Script in Holders.scripts_of(holder):
		described.scripts.append(script.resource_path)
	# Each scene that can set its properties, the outermost first, and its path there.
	var above: Node = holder as Node
	while above != null:
		if not above.scene_file_path.is_empty():
			described.scenes.push_front([above.scene_file_path, above.get_path_to(holder)])
		above = above.owner
	var values: Dictionary = _values_of(holder)
	for member: String in values:
		described.values[member] = describe(values[member])
	return described


## Every value as text, so that two starts can be compared.
func _take_snapshot() -> void:
	var ids := RegEx.create_from_string("#-?\\d+|@\\d+|RID\\(\\d+\\)")
	var snapshot: Dictionary = {"": str(_player.global_transform, Bodies.velocity_of(_player))}
	for name: String in _holders:
		if is_instance_valid(_holders[name]):
			var values: Dictionary = _values_of(_holders[name])
			for member: String in values:
				snapshot[name + "." + member] = ids.sub(str(values[member]), "", true).md5_text()
	report.snapshots.append(snapshot)
