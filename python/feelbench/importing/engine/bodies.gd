# gdlint: disable=max-public-methods,class-definitions-order
## The variables with no value here are given one by level.py.

class Shape:
	func _is_ball() -> bool:
		return Twin.is_a(self, "CircleShape") or Twin.is_a(self, "SphereShape")

	func _is_round() -> bool:
		return _is_ball() or Twin.is_a(self, "CapsuleShape")

	func _has_sizes() -> bool:
		return _is_round() or _is_box() or Twin.is_a(self, "CylinderShape")

	func _is_box() -> bool:
		return Twin.is_a(self, "RectangleShape") or Twin.is_a(self, "BoxShape")

	func _size() -> Variant:
		if _is_box():
			return self.size
		var across: float = 2.0 * self.radius
		var along: float = across if _is_ball() else self.height
		return Vector2(across, along) if Twin.is_flat() else Vector3(across, along, across)


class CapsuleShape:
	var _radius := 0.0
	var _height := 0.0

	var radius: float:
		get:
			return _radius
		set(value):
			_radius = value
			_height = maxf(_height, 2.0 * value)
	var height: float:
		get:
			return _height
		set(value):
			_height = value
			_radius = minf(_radius, value / 2.0)


## A CollisionShape or a CollisionPolygon.
class Collision:
	var disabled := false
	var shape: Variant = null
	## The name of its trigger, or the tag of its solids.
	var _label: Variant
	## The bounds of its outline, in its own axes, as it starts.
	var _own_centre: Variant
	var _own_size: Variant
	var _is_symmetric: Variant
	## In the world's axes as it starts, from its body's origin.
	var _first_centre: Variant
	var _first_size: Variant
	var _first_columns: Variant
	## Whether feelbench's body has this kind of outline.
	var _fits_body: Variant
	## Whether the mover can stretch and turn it.
	var _can_pose: Variant
	var _was_on: Variant

	func _is_on() -> bool:
		return not disabled and not _freed

	func _is_ball() -> bool:
		return shape != null and shape._is_ball()

	func _is_round() -> bool:
		return shape != null and shape._is_round() and (_is_ball() or _first_columns.y.x == 0.0)

	func _has_changed() -> bool:
		var slack: float = Twin.fact("slack")
		var centre: Variant = (
			_centre()
			+ (get_parent()._shift() if not get_parent()._is_player else _own_centre * 0.0)
		)
		var has_moved: bool = centre.distance_to(_first_centre) > slack
		return has_moved or _size().distance_to(_first_size) > slack or _has_turned()

	func _centre() -> Variant:
		var at: Variant = transform.basis_xform(_own_centre) + position
		return get_parent().global_transform.basis_xform(at)

	func _size() -> Variant:
		if _is_ball():
			return shape._size() * _size_factor()
		var size: Variant = shape._size() if shape != null and shape._has_sizes() else _own_size
		return _along(_first_columns, size * _size_factor())

	func _along(columns: Variant, size: Variant) -> Variant:
		var flat: Variant = columns.x.abs() * size.x + columns.y.abs() * size.y
		return flat if Twin.is_flat() else flat + columns.z.abs() * size.z

	## Whether its outline has turned, which feelbench's bodies cannot.
	func _has_turned() -> bool:
		if _is_ball():
			return false
		var now: Variant = global_transform._columns()
		if not Twin.is_flat() and shape != null and shape._has_sizes() and not shape._is_box():
			return _parts(now.y, _first_columns.y)
		if not Twin.is_flat() and _parts(now.z, _first_columns.z):
			return true
		return _parts(now.x, _first_columns.x) or _parts(now.y, _first_columns.y)

	## The mover's four settings for its shape, which are 0 while the plain body serves.
	func _pose() -> Quaternion:
		var has_caps: bool = shape != null and shape._is_round()
		var factor: Vector2 = _size_factor()
		if _fits_body and not _has_turned() and not (has_caps and factor.x != factor.y):
			return Quaternion(0, 0, 0, 0)
		var now: Transform2D = global_transform
		if absf(now.x.dot(now.y)) > 0.0001:
			Twin.refuse("a collision shape that is skewed is not translated")
		var own: Vector2 = shape._size() if shape != null and shape._has_sizes() else _own_size
		var width: float = own.x * now.x.length()
		return Quaternion(
			width if _is_symmetric else width * signf(now.determinant()),
			own.y * now.y.length(),
			own.x * now.y.length() / 2.0 if has_caps else 0.0,
			rad_to_deg(atan2(now.y.x, now.y.y))
		)

	func _parts(now: Variant, first: Variant) -> bool:
		var along: float = now.normalized().dot(first)
		return (absf(along) if _is_symmetric else along) < 0.99999


class CollisionObject:
	var collision_layer: int = 1
	var collision_mask: int = 1
	var _shapes: Array = []
	var _first_place: Variant
	var _first_layer: Variant

	func _with_bit(bits: int, number: int, is_set: bool) -> int:
		return bits | (1 << (number - 1)) if is_set else bits & ~(1 << (number - 1))

	func set_collision_layer_value(number: int, value: bool) -> void:
		collision_layer = _with_bit(collision_layer, number, value)

	func get_collision_layer_value(number: int) -> bool:
		return collision_layer & (1 << (number - 1)) != 0

	func set_collision_mask_value(number: int, value: bool) -> void:
		collision_mask = _with_bit(collision_mask, number, value)

	func get_collision_mask_value(number: int) -> bool:
		return collision_mask & (1 << (number - 1)) != 0

	## How far a script has moved it.
	func _shift() -> Variant:
		return _first_place * 0.0 if _has_route else global_position - _first_place

	## For a part of the level.
	func _do_switch_solids() -> void:
		var is_on: bool = can_process() and collision_layer != 0
		if is_on and collision_layer != _first_layer:
			if collision_layer & Twin.object("player").collision_mask == 0:
				is_on = false
			elif _first_layer & Twin.object("player").collision_mask == 0:
				Twin.refuse("a change of this solid's layers is not translated")
		for shape: Variant in _shapes:
			Twin.configure("body.ignores." + shape._label, not (is_on and shape._is_on()), 0.5)
			if not _has_route and is_on and shape._is_on() and shape._has_changed():
				Twin.refuse("a solid that moves in answer to the player is not translated")


class PhysicsBody:
	## How many shapes feelbench's body has.
	var _shape_count: Variant
	var _is_one_shape: Variant
	## From `pos` to where the body has its feet, in feelbench's axes.
	var _body_offset: Variant
	var _body_size: Variant

	func get_gravity() -> Variant:
		if Twin.fact("areas_change_gravity"):
			return Twin.gap("an Area that changes gravity is not translated")
		# The server works it out in its first step.
		if Twin.native("time") < 1.5 * Twin.native("dt") and Engine._in_physics:
			return _to_feet * 0.0
		if Twin.is_flat():
			var down: Vector2 = Twin.setting("physics/2d/default_gravity_vector")
			return down * Twin.setting("physics/2d/default_gravity")
		var down: Vector3 = Twin.setting("physics/3d/default_gravity_vector")
		return down * Twin.setting("physics/3d/default_gravity")

	## Gives feelbench's body the size of the shape that is on, and returns how far it has shifted.
	func _do_fit_body() -> Variant:
		var offset: Variant = _to_feet * 0.0
		var size: Variant = _body_size
		var pose := Quaternion(0, 0, 0, 0)
		var count := 0
		for shape: Variant in _shapes:
			if shape._is_on():
				count += 1
				if shape._can_pose:
					pose = shape._pose()
				elif shape._has_turned():
					Twin.refuse("a collision shape that turns is not translated")
				if _is_one_shape:
					size = shape._size()
					if Twin.fact("body_is_round"):
						size.y = maxf(size.y, size.x)
					offset = _offset_of(shape, size)
				elif shape._has_changed() or not shape._was_on:
					Twin.refuse("a change in a body of several shapes is not translated")
		if _shapes.size() > 1 and count > 0 and count != _shape_count:
			Twin.refuse("a change in the number of the body's shapes is not translated")
		Twin.configure("body.collides", count > 0, 0.5)
		Twin.configure("body.collision_mask", collision_mask, 0.5)
		if _is_one_shape:
			_resize_body(size)
		if _is_one_shape and Twin.is_flat():
			Twin.configure("mover.shape_width", pose.x, 0.00001)
			Twin.configure("mover.shape_height", pose.y, 0.00001)
			Twin.configure("mover.cap_height", pose.z, 0.00001)
			Twin.configure("mover.shape_angle", pose.w, 0.00001)
		if Twin.is_fixed(offset) and offset.length() < Twin.fact("slack"):
			return offset * 0.0
		return offset

	func _offset_of(shape: Variant, size: Variant) -> Variant:
		if not (shape._fits_body or shape._can_pose):
			Twin.refuse("a change to another kind of collision shape is not translated")
		var feet: Variant = shape._centre()._turned()
		feet.y -= size.y / 2.0
		return feet - _body_offset - _to_feet

	func _resize_body(size: Variant) -> void:
		if Twin.fact("body_is_round"):
			Twin.configure("body.radius", size.x / 2.0, Twin.fact("slack"))
			Twin.configure("body.height", size.y, Twin.fact("slack"))
		else:
			Twin.configure("body.size", size, Twin.fact("slack"))

	func _shift_body(offset: Variant) -> void:
		if not Twin.is_fixed(offset) or offset:
			Twin.run("place", Twin.native("pos") + offset)

	func _collide(from: Variant, motion: Variant, goes: bool) -> Variant:
		if not _is_player:
			return Twin.gap("the moves of another body are not translated")
		var home: Variant = Twin.native("pos")
		var offset: Variant = _do_fit_body()
		_shift_body(offset if from == null else offset + (from - global_position)._turned())
		var start: Variant = Twin.native("pos")
		var met: Variant = Twin.cast("move_and_collide", motion._turned())
		var travel: Variant = (Twin.native("pos") - start)._turned()
		if goes:
			_shift_body(-offset)
		else:
			Twin.run("place", home)
		return _collision(met, travel, motion - travel) if met.hit else null

	func _collision(met: Variant, travel: Variant, remainder: Variant) -> Variant:
		var kind := "KinematicCollision2D" if Twin.is_flat() else "KinematicCollision3D"
		return Twin.new(kind, met, travel, remainder)

	func move_and_collide(motion: Variant, only_tests := false, _margin := 0.0) -> Variant:
		return _collide(null, motion, not only_tests)

	func test_move(from: Variant, motion: Variant, into: Variant = null, _margin := 0.0) -> bool:
		var met: Variant = _collide(from.origin, motion, false)
		if into != null and met != null:
			into._renew(met._cast, met._travel, met._remainder)
		return met != null


class CharacterBody:
	var velocity: Variant
	var up_direction: Variant
	var motion_mode: int = 0
	var floor_max_angle := 0.0
	var floor_snap_length := 0.0
	var floor_stop_on_slope := true
	var floor_constant_speed := false
	var floor_block_on_wall := true
	var slide_on_ceiling := true
	var wall_min_slide_angle := 0.0
	var platform_on_leave: int = 0
	var safe_margin := 0.0
	var max_slides: int = 0
	var _floor_normal: Variant = Vector2.ZERO if Twin.is_flat() else Vector3.ZERO
	var _wall_normal: Variant = Vector2.ZERO if Twin.is_flat() else Vector3.ZERO
	var _last_travel: Variant = Vector2.ZERO if Twin.is_flat() else Vector3.ZERO
	var _real_velocity: Variant = Vector2.ZERO if Twin.is_flat() else Vector3.ZERO
	## In 2D, its scale at the last two moves.
	var _last_scale := Vector2.ZERO
	var _older_scale := Vector2.ZERO

	func _load() -> void:
		velocity = Twin.native("vel")._turned()

	func _save() -> void:
		Twin.assign("vel", velocity._turned())

	func _contact(name: String) -> bool:
		return _is_player and Twin.native(name)

	func is_on_floor() -> bool:
		return _contact("grounded")

	func is_on_wall() -> bool:
		return _contact("on_wall")

	func is_on_ceiling() -> bool:
		return _contact("on_ceiling")

	func is_on_floor_only() -> bool:
		return is_on_floor() and not is_on_wall() and not is_on_ceiling()

	func is_on_wall_only() -> bool:
		return is_on_wall() and not is_on_floor() and not is_on_ceiling()

	func is_on_ceiling_only() -> bool:
		return is_on_ceiling() and not is_on_floor() and not is_on_wall()

	func get_floor_normal() -> Variant:
		return _floor_normal

	func get_wall_normal() -> Variant:
		return _wall_normal

	func get_floor_angle(up: Variant = null) -> float:
		return acos(_floor_normal.dot(_floor_normal.UP if up == null else up))

	func get_position_delta() -> Variant:
		return _last_travel

	func get_real_velocity() -> Variant:
		return _real_velocity

	func get_platform_velocity() -> Variant:
		if Twin.fact("solids_move"):
			return Twin.gap("get_platform_velocity() is not translated")
		return _to_feet * 0.0

	func get_slide_collision_count() -> int:
		return Twin.run("slide_count") if _is_player else 0

	func get_slide_collision(index: int) -> Variant:
		var met: Variant = Twin.cast("slide_collision", index)
		return _collision(met, null, null) if met.hit else null

	func get_last_slide_collision() -> Variant:
		return get_slide_collision(get_slide_collision_count() - 1)

	func move_and_slide() -> bool:
		return _is_player and _do_move_and_slide()

	func _do_move_and_slide() -> bool:
		_tune_mover()
		if Twin.is_flat() and not Twin.is_fixed(_size_factor()):
			_lag_behind_scale()
		var start: Variant = Twin.native("pos")
		var offset: Variant = _do_fit_body()
		var pace: float = Engine._frame_scale
		_shift_body(offset)
		Twin.assign("vel", velocity._turned() * pace)
		var has_met: bool = Twin.run("move_and_slide")
		if pace != 0.0:
			velocity = Twin.native("vel")._turned() / pace
		if Twin.fact("solids_move") and not Twin.is_flat() and (is_on_ceiling() or is_on_wall()):
			if Twin.run("test_move", _to_feet * 0.0):
				Twin.refuse(Twin.fact("crushing"))
		_shift_body(-offset)
		_note_normals()
		_last_travel = (Twin.native("pos") - start)._turned()
		_real_velocity = _last_travel / Engine._delta()
		return has_met

	## Godot keeps the normal of the last floor and of the last wall.
	func _note_normals() -> void:
		if is_on_floor():
			_floor_normal = Twin.native("floor_normal")._turned()
		if is_on_wall():
			_wall_normal = Twin.native("wall_normal")._turned()

	func _lag_behind_scale() -> void:
		var share := (_older_scale / _last_scale).minf(1.0) if _older_scale else Vector2.ONE
		Twin.configure("mover.noticed_width", share.x, 0.00001)
		Twin.configure("mover.noticed_height", share.y, 0.00001)
		var trail := Vector2.ZERO
		if share != Vector2.ONE:
			trail = -_last_travel._turned() * _size_factor() / _last_scale
		Twin.configure("mover.trail_x", trail.x, 0.00001)
		Twin.configure("mover.trail_y", trail.y, 0.00001)
		_older_scale = _last_scale
		_last_scale = _size_factor()

	func _tune_mover() -> void:
		const SLACK := 0.00001
		Twin.configure("mover.up_direction", up_direction._turned(), SLACK)
		Twin.configure("mover.motion_mode", motion_mode, SLACK)
		Twin.configure("mover.floor_max_angle", rad_to_deg(floor_max_angle), SLACK)
		Twin.configure("mover.floor_snap_length", floor_snap_length, SLACK)
		Twin.configure("mover.floor_stop_on_slope", floor_stop_on_slope, SLACK)
		Twin.configure("mover.floor_constant_speed", floor_constant_speed, SLACK)
		Twin.configure("mover.floor_block_on_wall", floor_block_on_wall, SLACK)
		Twin.configure("mover.slide_on_ceiling", slide_on_ceiling, SLACK)
		Twin.configure("mover.wall_min_slide_angle", rad_to_deg(wall_min_slide_angle), SLACK)
		Twin.configure("mover.platform_on_leave", platform_on_leave, SLACK)
		Twin.configure("mover.safe_margin", safe_margin, SLACK)
		Twin.configure("mover.max_slides", max_slides, SLACK)

	func apply_floor_snap() -> void:
		if not _is_player or is_on_floor():
			return
		var met: Variant = _collide(
			null, -up_direction * maxf(floor_snap_length, safe_margin), false
		)
		if met != null and met.get_angle(up_direction) <= floor_max_angle + 0.01:
			_floor_normal = met.get_normal()
			Twin.assign("grounded", true)
			if met._travel.length() > safe_margin:
				_shift_body(met._travel.project(up_direction)._turned())


class KinematicCollision:
	var _cast: Variant
	var _travel: Variant
	var _remainder: Variant

	func _renew(cast: Variant = null, travel: Variant = null, remainder: Variant = null) -> void:
		if cast != null:
			_cast = cast
			_travel = travel
			_remainder = remainder

	func get_normal(_index := 0) -> Variant:
		return _cast.normal._turned()

	func get_position(_index := 0) -> Variant:
		return _cast.point._turned()

	func get_collider(_index := 0) -> Variant:
		return Twin.collider(_cast.solid)

	func get_travel() -> Variant:
		return _known(_travel)

	func get_remainder() -> Variant:
		return _known(_remainder)

	func _known(motion: Variant) -> Variant:
		return Twin.gap("the travel of one slide is not translated") if motion == null else motion

	func get_collision_count() -> int:
		return 1

	func get_angle(first: Variant = null, second: Variant = null) -> float:
		var up: Variant = first if Twin.kind(first).begins_with("Vector") else second
		return acos(get_normal().dot(get_normal().UP if up == null else up))


class Area:
	signal area_entered
	signal area_exited
	signal body_entered
	signal body_exited

	var monitoring := true
	var monitorable := true
	## Each `Overlap` that it watches for.
	var _overlaps: Array = []
	## Whether it moves in a way that its trigger only bounds.
	var _is_vague := false

	## Whether one of the level's, on those layers, meets a box.
	static func _any_near(centre: Variant, size: Variant, mask: int) -> bool:
		var found := false
		for area: Variant in Twin.areas():
			if area.collision_layer & mask and area.can_process():
				var at: Variant = (centre - area._shift())._turned()
				for part: Variant in area._shapes:
					found = found or Twin.run("shape_meets", part._label, at, size, false)
		return found

	func _listed(areas: bool) -> Array:
		var found: Array = []
		for overlap: Variant in _overlaps:
			if Twin.is_a(overlap.other, "Area") == areas and overlap.is_reported:
				found.append(overlap.other)
		return found

	func _has(areas: bool, wanted: Variant) -> bool:
		var found := false
		for overlap: Variant in _overlaps:
			if (
				Twin.is_a(overlap.other, "Area") == areas
				and (wanted == null or wanted == overlap.other)
			):
				found = found or overlap.is_reported
		return found

	func get_overlapping_bodies() -> Array:
		return _listed(false)

	func get_overlapping_areas() -> Array:
		return _listed(true)

	func has_overlapping_bodies() -> bool:
		return _has(false, null)

	func has_overlapping_areas() -> bool:
		return _has(true, null)

	func overlaps_body(body: Variant) -> bool:
		return _has(false, body)

	func overlaps_area(area: Variant) -> bool:
		return _has(true, area)


## An area and something that may come into it. One is the player's, and the other the level's.
class Overlap:
	var area: Variant
	var other: Variant
	var own: Variant
	var far: Variant
	## The name of the far one's solids, if it is no area.
	var solids: Variant
	## The server moves a body only after it has looked for overlaps, and so finds them a step late.
	var is_pending := false
	var is_found := false
	var is_reported := false

	func _is_watched() -> bool:
		if not (area.monitoring and area.can_process() and other.can_process()):
			return false
		if Twin.is_a(other, "Area") and not other.monitorable:
			return false
		return (
			not Twin.is_a(other, "CollisionObject") or area.collision_mask & other.collision_layer
		)

	func _do_sense() -> void:
		var is_watched := _is_watched()
		var touches: bool = is_watched and _touches()
		is_found = is_watched and is_pending if Twin.is_a(own, "PhysicsBody") else touches
		is_pending = touches

	func _touches() -> bool:
		var touches := false
		for shape: Variant in own._shapes:
			if shape._is_on():
				touches = touches or _shape_touches(shape)
		return touches

	func _shape_touches(shape: Variant) -> bool:
		var centre: Variant = own.global_position + shape._centre()
		if solids != null:
			return Twin.run(
				"shape_meets", solids, centre._turned(), shape._size(), shape._is_round()
			)
		var touches := false
		for part: Variant in far._shapes:
			if part._is_on() and not touches:
				var at: Variant = (centre - far._shift())._turned()
				touches = Twin.run("shape_meets", part._label, at, shape._size(), shape._is_round())
		if touches and far._is_vague:
			return Twin.gap(
				"an Area that turns, or whose motion does not repeat, is not translated"
			)
		return touches

	func _do_report() -> void:
		if is_found == is_reported:
			return
		is_reported = is_found
		var kind := "area" if Twin.is_a(other, "Area") else "body"
		if is_found:
			area.emit_signal(kind + "_entered", other)
		else:
			area.emit_signal(kind + "_exited", other)
