extends Object
## Reads bodies of every kind alike. Vectors are in Godot's axes, with a z of 0 in 2D.

## A rigid body stands on what it would meet within this many pixels, or hundredths of a metre.
const FLOOR_GAP := 1.0
const LEAST_FLOOR_NORMAL := 0.7


static func vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])


static func widen(value: Variant) -> Vector3:
	return value if value is Vector3 else Vector3(value.x, value.y, 0.0)


static func is_character(node: Node) -> bool:
	return node is CharacterBody2D or node is CharacterBody3D


static func is_rigid(node: Node) -> bool:
	return node is RigidBody2D or node is RigidBody3D


static func is_body(node: Node) -> bool:
	return is_character(node) or is_rigid(node)


static func collides(node: Node) -> bool:
	if node is CollisionObject2D or node is CollisionObject3D or node is CSGShape3D:
		return true
	return node is GridMap or node is TileMap or node.is_class("TileMapLayer")


static func position_of(node: Node) -> Vector3:
	return widen(node.get("global_position"))


static func velocity_of(node: Node) -> Vector3:
	if not is_body(node):
		return Vector3.ZERO
	return widen(node.get("velocity" if is_character(node) else "linear_velocity"))


static func set_velocity(node: Node, velocity: Vector3) -> void:
	var value: Variant = velocity if node is Node3D else Vector2(velocity.x, velocity.y)
	node.set("velocity" if is_character(node) else "linear_velocity", value)


## For a body that keeps no contacts of its own.
static func touches_floor(node: Node) -> bool:
	if node is PhysicsBody2D:
		var hit := KinematicCollision2D.new()
		var met: bool = node.test_move(node.global_transform, Vector2.DOWN * FLOOR_GAP, hit)
		return met and -hit.get_normal().y > LEAST_FLOOR_NORMAL
	if node is PhysicsBody3D:
		var hit := KinematicCollision3D.new()
		var met: bool = node.test_move(node.global_transform, Vector3.DOWN * FLOOR_GAP / 100, hit)
		return met and hit.get_normal().y > LEAST_FLOOR_NORMAL
	return false


## Around its enabled shapes, in the world. With none, it is the node's own position.
static func bounds_of(node: Node) -> AABB:
	var boxes: Array[AABB] = []
	if node is CollisionObject2D or node is CollisionObject3D:
		for id: int in node.get_shape_owners():
			if node.is_shape_owner_disabled(id):
				continue
			var place: Variant = node.global_transform * node.shape_owner_get_transform(id)
			for index: int in node.shape_owner_get_shape_count(id):
				boxes.append(_bounds_of_shape(node.shape_owner_get_shape(id, index), place))
	var bounds: AABB = AABB(position_of(node), Vector3.ZERO) if boxes.is_empty() else boxes[0]
	for box: AABB in boxes:
		bounds = bounds.merge(box)
	return bounds


## The physics layers of the level's collision that is below the body, or 0 if there is none.
static func layers_below(node: Node) -> int:
	if not (node is PhysicsBody2D or node is PhysicsBody3D):
		return 0
	if node is PhysicsBody2D:
		var flat := KinematicCollision2D.new()
		if not node.test_move(node.global_transform, Vector2.DOWN * 2000, flat):
			return 0
		return PhysicsServer2D.body_get_collision_layer(flat.get_collider_rid())
	var hit := KinematicCollision3D.new()
	if not node.test_move(node.global_transform, Vector3.DOWN * 50, hit):
		return 0
	return PhysicsServer3D.body_get_collision_layer(hit.get_collider_rid())


static func _bounds_of_shape(shape: Resource, place: Variant) -> AABB:
	if shape is Shape3D:
		return place * shape.get_debug_mesh().get_aabb()
	var rect: Rect2 = shape.get_rect()
	if shape is SeparationRayShape2D:
		rect = Rect2(0.0, 0.0, 0.0, shape.length)
	rect = place * rect
	return AABB(widen(rect.position), widen(rect.size))
