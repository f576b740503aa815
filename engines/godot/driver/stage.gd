extends RefCounted
## Finds and places the player, takes other things away, and builds the arena.

const Bodies := preload("bodies.gd")

var player: Node

var _tree: SceneTree
var _scene: Node
var _job: Dictionary
## Things are switched off rather than freed, so that scripts which refer to them still work.
var _stopped: Dictionary = {}
var _ghosts: Array[Node] = []
var _arena: Node


func _init(tree: SceneTree, scene: Node, job: Dictionary) -> void:
	_tree = tree
	_scene = scene
	_job = job
	if not job.node.is_empty():
		_find_player()
		tree.node_added.connect(_on_node_added)


func has_player() -> bool:
	return is_instance_valid(player) and player.is_inside_tree()


## Undoes whatever start-up code did to the stage.
func settle() -> void:
	if not has_player():
		player = null
		return
	_place()
	if _job.has("velocity"):
		Bodies.set_velocity(player, Bodies.vector(_job.velocity))
	keep_away()
	var viewport: Viewport = player.get_viewport()
	for camera: Node in [viewport.get_camera_2d(), viewport.get_camera_3d()]:
		if _stopped.has(camera):
			for own: Node in player.find_children("*", camera.get_class(), true, false):
				own.make_current()


func keep_away() -> void:
	for node: Variant in _ghosts:
		if is_instance_valid(node):
			_make_ghost(node)


func stop() -> void:
	if _tree.node_added.is_connected(_on_node_added):
		_tree.node_added.disconnect(_on_node_added)


func _find_player() -> void:
	var path := NodePath(_job.node)
	if path.is_absolute() and not _scene.is_inside_tree():
		return
	var found: Node = _scene.get_node_or_null(path)
	if found is Node2D or found is Node3D:
		player = found
		FeelbenchHooks.player = found


func _on_node_added(node: Node) -> void:
	if not is_instance_valid(_scene):
		return
	if not FeelbenchHooks.has_started and not is_instance_valid(player):
		_find_player()
	if node == player:
		if not FeelbenchHooks.has_started:
			_place()
	elif _stopped.has(node.get_parent()) or _is_unwanted(node):
		_take_away(node)
	if _job.has("arena") and _arena == null and has_player():
		_build_arena()


func _is_unwanted(node: Node) -> bool:
	var is_part: bool = is_instance_valid(player) and player.is_ancestor_of(node)
	if Bodies.is_body(node):
		# A player that is no body itself may be built of them.
		var is_own: bool = is_part and (not Bodies.is_body(player) or node is PhysicalBone2D)
		return (_job.alone or _job.has("arena")) and not is_own
	return _job.has("arena") and node != _arena and not is_part and Bodies.collides(node)


func _take_away(node: Node) -> void:
	var holds_player: bool = is_instance_valid(player) and node.is_ancestor_of(player)
	var is_object: bool = node is CollisionObject2D or node is CollisionObject3D
	if not holds_player and (is_object or _stopped.has(node.get_parent())):
		_stopped[node] = true
		node.process_mode = Node.PROCESS_MODE_DISABLED
	if Bodies.collides(node):
		_ghosts.append(node)
		_make_ghost(node)


func _make_ghost(node: Node) -> void:
	if node is TileMap:
		for layer: int in node.get_layers_count():
			node.set_layer_enabled(layer, false)
	elif node.is_class("TileMapLayer"):
		node.set("collision_enabled", false)
	elif node.get("collision_layer") != 0 or node.get("collision_mask") != 0:
		node.set("collision_layer", 0)
		node.set("collision_mask", 0)
	if _stopped.has(node):
		node.process_mode = Node.PROCESS_MODE_DISABLED


func _place() -> void:
	if not _job.has("origin"):
		return
	var origin: Vector3 = Bodies.vector(_job.origin)
	if Bodies.position_of(player) != origin:
		player.set("global_position", origin if player is Node3D else Vector2(origin.x, origin.y))


func _build_arena() -> void:
	_arena = StaticBody3D.new() if player is Node3D else StaticBody2D.new()
	_arena.set("collision_layer", int(_job.arena.layers))
	for solid: Dictionary in _job.arena.solids:
		_arena.add_child(
			_box(Bodies.vector(solid.centre), Bodies.vector(solid.size), solid.one_way)
		)
	var viewport: Viewport = player.get_viewport()
	if viewport == _tree.root:
		viewport.add_child(_arena)
	else:
		viewport.add_child.call_deferred(_arena)


func _box(centre: Vector3, size: Vector3, one_way: bool) -> Node:
	if player is Node3D:
		var box := CollisionShape3D.new()
		box.shape = BoxShape3D.new()
		box.shape.size = size
		box.position = centre
		return box
	var rectangle := CollisionShape2D.new()
	rectangle.shape = RectangleShape2D.new()
	rectangle.shape.size = Vector2(size.x, size.y)
	rectangle.position = Vector2(centre.x, centre.y)
	rectangle.one_way_collision = one_way
	return rectangle
