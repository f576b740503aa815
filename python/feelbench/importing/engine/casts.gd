# gdlint: disable=max-public-methods,class-definitions-order

## What RayCast and ShapeCast share. They see the level's solids, and not the player.
class Cast:
	var enabled := true
	var target_position: Variant
	var collision_mask: int = 1
	var collide_with_bodies := true
	var collide_with_areas := false
	var exclude_parent := true
	var _colliding := false
	var _point: Variant = Vector2.ZERO if Twin.is_flat() else Vector3.ZERO
	var _normal: Variant = Vector2.ZERO if Twin.is_flat() else Vector3.ZERO
	var _solid := 0
	var _fraction := 1.0
	var _sees_player: bool = Twin.sees_player(self)

	func set_collision_mask_value(number: int, value: bool) -> void:
		var bit := 1 << (number - 1)
		collision_mask = collision_mask | bit if value else collision_mask & ~bit

	func add_exception(other: Variant) -> void:
		if other != Twin.object("player"):
			_colliding = Twin.gap("add_exception() is not translated")

	func is_colliding() -> bool:
		return enabled and _colliding

	func get_collision_point(_index := 0) -> Variant:
		return _point

	func get_collision_normal(_index := 0) -> Variant:
		return _normal

	func get_collider(_index := 0) -> Variant:
		return Twin.collider(_solid) if _colliding else null

	func _ticks(is_physics: bool) -> bool:
		return is_physics and enabled

	func _tick(_delta: float) -> void:
		_do_cast()

	func _do_cast() -> void:
		var from: Variant = global_position
		var line: Variant = global_transform.basis_xform(target_position)
		var reach: Variant = line.abs() + _girth()
		if collide_with_areas and Area._any_near(from + line / 2.0, reach, collision_mask):
			_colliding = Twin.gap("a cast that meets Areas is not translated")
		elif _sees_player:
			_colliding = Twin.gap("a cast that can meet the player is not translated")
		elif collide_with_bodies:
			var met: Variant = _sweep(from._turned(), line._turned())
			_colliding = met.hit
			_fraction = maxf(met.distance, 0.0) / line.length() if line else 0.0
			if met.hit:
				_point = met.point._turned()
				_normal = met.normal._turned()
				_solid = met.solid


class RayCast:
	var hit_from_inside := false

	func force_raycast_update() -> void:
		_do_cast()

	func _sweep(from: Variant, line: Variant) -> Variant:
		return PhysicsDirectSpaceState._ray(from, line, collision_mask, hit_from_inside)

	func _girth() -> Variant:
		return target_position * 0.0


class ShapeCast:
	var shape: Variant
	var margin := 0.0

	func force_shapecast_update() -> void:
		_do_cast()

	func get_collision_count() -> int:
		return int(is_colliding())

	func get_closest_collision_safe_fraction() -> float:
		return _fraction

	func get_closest_collision_unsafe_fraction() -> float:
		return _fraction

	func _girth() -> Variant:
		return shape._size() * _size_factor()

	func _sweep(from: Variant, line: Variant) -> Variant:
		var size: Variant = shape._size() * _size_factor()
		var radius: float = size.x / 2.0 + margin
		var height: float = size.y + 2.0 * margin
		if shape._is_box():
			var inside: Variant = Twin.cast("overlap_box", from, size, collision_mask)
			return inside if inside.hit else Twin.cast("box_cast", from, size, line, collision_mask)
		if not shape._is_round():
			return Twin.gap("a cast of this shape is not translated")
		var inside: Variant = Twin.cast("overlap_capsule", from, radius, height, collision_mask)
		if inside.hit:
			return inside
		return Twin.cast("capsule_cast", from, radius, height, line, collision_mask)


class SpringArm3D:
	## Around what it casts for a camera.
	const NEAR_PLANE := Vector3(0.2, 0.2, 0.2)

	var spring_length := 1.0
	var collision_mask: int = 1
	var margin := 0.01
	var shape: Variant = null
	var _length := 0.0

	func get_hit_length() -> float:
		return _length

	func _ticks(is_physics: bool) -> bool:
		return is_physics

	func _tick(_delta: float) -> void:
		var from: Vector3 = global_position._turned()
		var line: Vector3 = (global_basis.z.normalized() * spring_length)._turned()
		var girth: Vector3 = NEAR_PLANE if shape == null else shape._size()
		_length = spring_length
		if Twin.cast("box_cast", from, girth, line, collision_mask).hit:
			_length = Twin.gap("a SpringArm3D that meets a solid is not translated")
		for child: Node in get_children():
			if Twin.is_a(child, "Node3D"):
				child._position = Vector3(0, 0, _length)


class PhysicsRayQueryParameters:
	var from: Variant
	var to: Variant
	var collision_mask: int = -1
	var exclude: Variant = null
	var collide_with_areas := false
	var collide_with_bodies := true
	var hit_from_inside := false

	static func create(
		start: Variant, end: Variant, mask := -1, left_out: Variant = null
	) -> Variant:
		var kind := (
			"PhysicsRayQueryParameters2D" if Twin.is_flat() else "PhysicsRayQueryParameters3D"
		)
		var made: Variant = Twin.new(kind)
		made.from = start
		made.to = end
		made.collision_mask = mask
		made.exclude = left_out
		return made


class PhysicsDirectSpaceState:
	const IS_SINGLETON := true

	var direct_space_state: Variant:
		get:
			return self
	var space: Variant:
		get:
			return self

	func get_space() -> Variant:
		return self

	func get_direct_space_state() -> Variant:
		return self

	func _ray(from: Variant, line: Variant, mask: int, from_inside: bool) -> Variant:
		if from_inside:
			var inside: Variant = Twin.cast("overlap_circle", from, 0.000001, mask)
			if inside.hit:
				inside.point = from
				inside.normal *= 0.0
				return inside
		return Twin.cast("line_cast", from, line, mask)

	func intersect_ray(query: Variant) -> Variant:
		var middle: Variant = (query.from + query.to) / 2.0
		var reach: Variant = (query.to - query.from).abs()
		if query.collide_with_areas and Area._any_near(middle, reach, query.collision_mask):
			return Twin.gap("a cast that meets Areas is not translated")
		var line: Variant = (query.to - query.from)._turned()
		var met: Variant = _ray(
			query.from._turned(), line, query.collision_mask, query.hit_from_inside
		)
		if not met.hit or not query.collide_with_bodies:
			return {}
		var collider: Variant = Twin.collider(met.solid)
		return {
			"position": met.point._turned(), "normal": met.normal._turned(), "collider": collider
		}


class PhysicsServer:
	static func space_get_direct_state(space: Variant) -> Variant:
		return space

	static func body_test_motion(body: Variant, asked: Variant, result: Variant = null) -> bool:
		if asked.recovery_as_collision:
			return Twin.gap("recovery_as_collision is not translated")
		var met: Variant = body._collide(asked.from.origin, asked.motion, false)
		if result != null:
			result._met = met
			result._motion = asked.motion
		return met != null


class PhysicsTestMotionParameters:
	var from: Variant
	var motion: Variant
	var recovery_as_collision := false


class PhysicsTestMotionResult:
	var _met: Variant = null
	var _motion: Variant

	func get_travel() -> Variant:
		return _motion if _met == null else _met.get_travel()

	func get_remainder() -> Variant:
		return _motion * 0.0 if _met == null else _met.get_remainder()

	func get_collision_count() -> int:
		return int(_met != null)

	func get_collision_normal(_index := 0) -> Variant:
		return _motion * 0.0 if _met == null else _met.get_normal()

	func get_collision_point(_index := 0) -> Variant:
		return _motion * 0.0 if _met == null else _met.get_position()

	func get_collider(_index := 0) -> Variant:
		return null if _met == null else _met.get_collider()
