extends RefCounted
## Every collision shape, as the physics server has it, and how the level moves by itself.

## The server finds no more than 2,048 shapes in one query.
const CROWDED := 1000
const FAR := 1.0e6
const FAR_3D := 8000.0
const SMALLEST_REGION := 8.0
## A query finds only those triangles of a mesh that face its centre.
const VIEWPOINTS := [Vector3.ZERO, Vector3(900, 1700, 1300), Vector3(-1300, -900, -1700)]

## Each has its `owner`, `place` and `shapes`, and the `path` of its later places.
var colliders: Array[Dictionary] = []
## The shapes of the player's own body and areas, by the id of each.
var own_shapes: Dictionary = {}
var has_moved: bool = false

var _flat: bool
var _server: Object
var _space: Object
var _player: Node
var _ids: Dictionary
var _known: Dictionary = {}
## The owners of the bodies that the first physics step meets.
var _early: Dictionary = {}
## Each is [the node or the body's RID, its entry in `colliders`, its last place].
var _watched: Array[Array] = []


func _init(player: Node, ids: Dictionary) -> void:
	_player = player
	_ids = ids
	_flat = player is Node2D
	_server = Engine.get_singleton("PhysicsServer2D" if _flat else "PhysicsServer3D")
	var kind: String = "CollisionObject2D" if _flat else "CollisionObject3D"
	for node: Node in player.get_tree().root.find_children("*", kind, true, false):
		_known[node.get_rid()] = true
		if _world_of(node) == _world_of(player) and ids.has(node.get_instance_id()):
			_add_node(node)
	_search_all(_note_early)


## Tile maps, grid maps, CSG and bodies that were made since, which only a query can find.
func find_the_rest() -> void:
	_search_all(_add_body)


func watch(frame: int) -> void:
	for watched: Array in _watched:
		var node: Variant = watched[0]
		if not is_instance_valid(node) or not node.is_inside_tree():
			continue
		var place: Variant = node.global_transform
		if node.is_class("AnimatableBody2D" if _flat else "AnimatableBody3D"):
			place = _server.body_get_state(node.get_rid(), 0)
		if place != watched[2]:
			watched[2] = place
			watched[1].path.append([frame] + _numbers_of(place))
			has_moved = has_moved or watched[1].matters


func _world_of(node: Node) -> Resource:
	return node.get_world_2d() if _flat else node.get_world_3d()


func _numbers_of(place: Variant) -> Array:
	if _flat:
		return [place.x.x, place.x.y, place.y.x, place.y.y, place.origin.x, place.origin.y]
	var numbers: Array = []
	for column: Vector3 in [place.basis.x, place.basis.y, place.basis.z, place.origin]:
		numbers += [column.x, column.y, column.z]
	return numbers


func _add_node(node: Node) -> void:
	var shapes: Array = []
	for id: int in node.get_shape_owners():
		var holder: Object = node.shape_owner_get_owner(id)
		for index: int in node.shape_owner_get_shape_count(id):
			var rid: RID = node.shape_owner_get_shape(id, index).get_rid()
			var shape: Dictionary = _describe_shape(rid, node.shape_owner_get_transform(id))
			shape.node = _ids.get(holder.get_instance_id()) if holder != null else null
			shape.disabled = node.is_shape_owner_disabled(id)
			if _flat and node.is_shape_owner_one_way_collision_enabled(id):
				shape.one_way = node.get_shape_owner_one_way_collision_margin(id)
			shapes.append(shape)
	var collider: Dictionary = {
		"owner": _ids[node.get_instance_id()],
		"place": _numbers_of(node.global_transform),
		"layers": node.collision_layer,
		"shapes": shapes,
		"path": [],
		"matters": node.collision_layer != 0 or node.collision_mask != 0,
	}
	if node == _player or _player.is_ancestor_of(node):
		own_shapes[collider.owner] = collider
	else:
		colliders.append(collider)
		_watched.append([node, collider, node.global_transform])


func _describe_shape(shape: RID, place: Variant) -> Dictionary:
	var data: Variant = _server.shape_get_data(shape)
	var described: Dictionary = {"type": _server.shape_get_type(shape), "place": _numbers_of(place)}
	if not data is Dictionary:
		data = {"data": data}
	for key: String in data:
		described[key] = _plain(data[key])
	return described


## Lists of numbers are packed, since a level can have millions.
static func _plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_PACKED_VECTOR2_ARRAY, TYPE_PACKED_VECTOR3_ARRAY, TYPE_PACKED_FLOAT32_ARRAY:
			return Marshalls.raw_to_base64(value.to_byte_array()) if value.size() else ""
		TYPE_VECTOR2:
			return [value.x, value.y]
		TYPE_VECTOR3:
			return [value.x, value.y, value.z]
		TYPE_RECT2:
			return [value.position.x, value.position.y, value.size.x, value.size.y]
		TYPE_PLANE:
			return [value.x, value.y, value.z, value.d]
		TYPE_ARRAY:
			return value.map(_plain)
	return value if typeof(value) <= TYPE_FLOAT else null


func _query(region: AABB, left_out: Array[RID]) -> Array:
	var query: Object
	var centre: Vector3 = region.get_center()
	if _flat:
		query = PhysicsShapeQueryParameters2D.new()
		query.shape = RectangleShape2D.new()
		query.shape.size = Vector2(region.size.x, region.size.y)
		query.transform = Transform2D(0.0, Vector2(centre.x, centre.y))
	else:
		query = PhysicsShapeQueryParameters3D.new()
		query.shape = BoxShape3D.new()
		query.shape.size = region.size
		query.transform = Transform3D(Basis.IDENTITY, centre)
	query.exclude = left_out
	return _space.intersect_shape(query, CROWDED)


func _search_all(visit: Callable) -> void:
	_space = _world_of(_player).direct_space_state
	var far: float = FAR if _flat else FAR_3D
	for centre: Vector3 in [Vector3.ZERO] if _flat else VIEWPOINTS:
		_search(AABB(centre - Vector3.ONE * far, Vector3.ONE * 2 * far), visit)


func _note_early(_body: RID, owner: Object) -> void:
	_early[owner] = true


func _search(region: AABB, visit: Callable) -> void:
	var found: Array[RID] = []
	var hits: Array = _query(region, found)
	var is_jolt: bool = not _flat and "Jolt" in _space.get_class()
	if hits.size() == CROWDED and region.size.x > SMALLEST_REGION and not is_jolt:
		var half: Vector3 = region.size / 2
		for corner: int in 4 if _flat else 8:
			var offset := Vector3(corner & 1, (corner >> 1) & 1, corner >> 2)
			_search(AABB(region.position + half * offset, half), visit)
		return
	while not hits.is_empty():
		for hit: Dictionary in hits:
			if not found.has(hit.rid):
				found.append(hit.rid)
				visit.call(hit.rid, hit.collider)
		hits = _query(region, found) if hits.size() == CROWDED else []


func _add_body(body: RID, owner: Object) -> void:
	if _known.has(body):
		return
	_known[body] = true
	var place: Variant = _server.body_get_state(body, 0)
	var collider: Dictionary = {
		"owner": _ids.get(owner.get_instance_id()) if owner != null else null,
		"place": _numbers_of(place),
		"layers": _server.body_get_collision_layer(body),
		"shapes": [],
		"path": [],
		"matters": true,
		"is_late": not _early.has(owner),
		"mode": _server.body_get_mode(body),
		"conveys": not _server.body_get_state(body, 1).is_zero_approx(),
	}
	for index: int in _server.body_get_shape_count(body):
		var own: Variant = _server.body_get_shape_transform(body, index)
		var rid: RID = _server.body_get_shape(body, index)
		var shape: Dictionary = _describe_shape(rid, own)
		if _flat:
			_note_one_way(shape, owner, body, place * own, _server.shape_get_data(rid))
		collider.shapes.append(shape)
	colliders.append(collider)
	if owner is Node and (owner is Node2D or owner is Node3D):
		var base: Dictionary = {"path": collider.path, "matters": true}
		collider.base = _numbers_of(owner.global_transform)
		_watched.append([owner, base, owner.global_transform])


## The server does not say which shapes are one-way, so the tile at the shape's middle is asked.
func _note_one_way(
	shape: Dictionary, map: Object, body: RID, place: Transform2D, points: Variant
) -> void:
	var is_layer: bool = map != null and map.is_class("TileMapLayer")
	if not (is_layer or map is TileMap) or not points is PackedVector2Array or points.is_empty():
		return
	var middle := Vector2.ZERO
	for point: Vector2 in points:
		middle += place * point / points.size()
	var cell: Vector2i = map.local_to_map(map.to_local(middle))
	var layer: int = 0 if is_layer else map.get_layer_for_body_rid(body)
	var tile: TileData = (
		map.get_cell_tile_data(cell) if is_layer else map.get_cell_tile_data(layer, cell)
	)
	var inside: Vector2 = map.to_local(middle) - map.map_to_local(cell)
	var tiles: TileSet = map.tile_set
	for physics: int in tiles.get_physics_layers_count() if tile != null else 0:
		if (
			tiles.get_physics_layer_collision_layer(physics)
			!= _server.body_get_collision_layer(body)
		):
			continue
		var count: int = tile.get_collision_polygons_count(physics)
		for index: int in count:
			var outline: PackedVector2Array = tile.get_collision_polygon_points(physics, index)
			var is_it: bool = count == 1 or Geometry2D.is_point_in_polygon(inside, outline)
			if is_it and tile.is_collision_polygon_one_way(physics, index):
				shape.one_way = tile.get_collision_polygon_one_way_margin(physics, index)
