# gdlint: disable=max-public-methods,class-definitions-order

class Node:
	signal ready
	signal tree_entered

	var process_mode: int = 0
	var _processing := true
	var _physics_processing := true
	var _takes_input := true
	var _takes_unhandled_input := true
	var _takes_unhandled_key_input := true
	var _in_tree := false
	var _freed := false
	## Whether it is the player, or holds it.
	var _holds_player := false
	var _is_player := false

	func can_process() -> bool:
		return _in_tree and not _freed and _is_enabled()

	func _is_enabled() -> bool:
		if process_mode == PROCESS_MODE_INHERIT and get_parent() != null:
			return get_parent()._is_enabled()
		return process_mode != PROCESS_MODE_DISABLED and process_mode != PROCESS_MODE_WHEN_PAUSED

	func is_inside_tree() -> bool:
		return _in_tree and not _freed

	func is_node_ready() -> bool:
		return true

	func is_queued_for_deletion() -> bool:
		return _freed

	func is_multiplayer_authority() -> bool:
		return true

	func get_multiplayer_authority() -> int:
		return 1

	func set_process(enable: bool) -> void:
		_processing = enable

	func is_processing() -> bool:
		return _processing

	func set_physics_process(enable: bool) -> void:
		_physics_processing = enable

	func is_physics_processing() -> bool:
		return _physics_processing

	func set_process_input(enable: bool) -> void:
		_takes_input = enable

	func set_process_unhandled_input(enable: bool) -> void:
		_takes_unhandled_input = enable

	func set_process_unhandled_key_input(enable: bool) -> void:
		_takes_unhandled_key_input = enable

	func get_physics_process_delta_time() -> float:
		return Engine.time_scale / Engine.physics_ticks_per_second

	func get_process_delta_time() -> float:
		return Engine._delta()

	func create_tween() -> Tween:
		return Twin.new("Tween", self)

	func add_child(child: Variant, _readable := false, _internal := 0) -> void:
		if Twin.is_a(child, "Timer"):
			child._enter()
		elif Twin.is_a(child, "Node"):
			child._in_tree = true

	func remove_child(child: Variant) -> void:
		if Twin.is_a(child, "Node"):
			child._leave()

	func reparent(_parent: Variant, _keeps_place := true) -> void:
		if _holds_player:
			Twin.game_over("takes the player out of the scene")
		elif Twin.is_a(self, "Spatial"):
			self._position = Twin.gap("reparent() is not translated")

	func _leave() -> void:
		if _holds_player:
			Twin.game_over("takes the player out of the scene")
		else:
			_in_tree = false
			for child: Node in get_children():
				child._leave()

	func queue_free() -> void:
		if _holds_player:
			Twin.game_over("frees the player")
		else:
			_freed = true
			for child: Node in get_children():
				child.queue_free()

	func free() -> void:
		queue_free()

	## Whether the engine has work of its own for it in this kind of step.
	func _ticks(_is_physics: bool) -> bool:
		return false


class SceneTree:
	signal physics_frame
	signal process_frame

	var current_scene: Node:
		get:
			return Twin.object("scene")
	var root: Node:
		get:
			return Twin.object("root")
	var paused: bool:
		get:
			return false
		set(value):
			if value:
				Twin.game_over("pauses")

	func set_pause(value: bool) -> void:
		paused = value

	func create_tween() -> Tween:
		return Twin.new("Tween", root)

	func create_timer(
		seconds: float, _always := true, in_physics := false, ignores_scale := false
	) -> SceneTreeTimer:
		return Twin.new("SceneTreeTimer", seconds, in_physics, ignores_scale)

	func quit(_status := 0) -> void:
		Twin.game_over("quits")

	func reload_current_scene() -> int:
		Twin.game_over("changes or reloads its scene")
		return OK

	func change_scene_to_file(_path: Variant) -> int:
		return reload_current_scene()

	func change_scene_to_packed(_scene: Variant) -> int:
		return reload_current_scene()

	func change_scene_to_node(_scene: Variant) -> int:
		return reload_current_scene()


class Viewport:
	var _is_handled := false

	func set_input_as_handled() -> void:
		Twin.object("root")._is_handled = true

	func is_input_handled() -> bool:
		return Twin.object("root")._is_handled

	func get_visible_rect() -> Rect2:
		return Twin.fact("view")

	func get_camera_2d() -> Variant:
		return Twin.fact("camera_2d")

	func get_camera_3d() -> Variant:
		return Twin.fact("camera_3d")


class CanvasItem:
	var visible := true

	func show() -> void:
		visible = true

	func hide() -> void:
		visible = false

	func get_viewport_rect() -> Rect2:
		return Twin.fact("view")


## What Node2D and Node3D share. The player's place is feelbench's `pos`.
class Spatial:
	var top_level := false
	var _position: Variant
	## From the player's origin to its feet, in feelbench's axes.
	var _to_feet: Variant
	## Whether its solids or triggers follow a recorded route.
	var _has_route := false

	var position: Variant:
		get:
			if _is_player:
				return _to_parent(global_position)
			return _position
		set(value):
			if _is_player:
				global_position = _from_parent(value)
			else:
				_position = value
	var global_position: Variant:
		get:
			if _is_player:
				return (Twin.native("pos") - _to_feet)._turned()
			return _from_parent(_position)
		set(value):
			if _is_player:
				Twin.assign("pos", value._turned() + _to_feet)
			else:
				_position = _to_parent(value)
	var global_transform: Variant:
		get:
			var own: Variant = _placed_at(_to_feet * 0.0 if _is_player else _position)
			var made: Variant = own if _above() == null else _above().global_transform * own
			return made._moved_to(global_position) if _is_player else made
		set(value):
			_turn_to(
				value if _above() == null else _above().global_transform.affine_inverse() * value
			)
			global_position = value.origin

	func _above() -> Variant:
		return null if top_level else Twin.spatial_parent(self)

	func _from_parent(point: Variant) -> Variant:
		return point if _above() == null else _above().global_transform * point

	func _to_parent(point: Variant) -> Variant:
		return point if _above() == null else _above().to_local(point)

	## Without the signs, and as if nothing above it were turned.
	func _size_factor() -> Variant:
		return scale.abs() if _above() == null else scale.abs() * _above()._size_factor()

	func to_global(point: Variant) -> Variant:
		return global_transform * point

	func to_local(point: Variant) -> Variant:
		var placed: Variant = global_transform
		return placed.affine_inverse().basis_xform(point - placed.origin)

	func global_translate(offset: Variant) -> void:
		global_position += offset

	func get_world_2d() -> Variant:
		return PhysicsDirectSpaceState

	func get_world_3d() -> Variant:
		return PhysicsDirectSpaceState

	func _follow_start(player: Variant) -> void:
		_position += player.global_position - player._first_place

	## For a tile map, a grid map or CSG.
	func _do_stay_put() -> void:
		var has_moved: bool = (
			not _has_route and _position != Twin.first(self, "position", _position)
		)
		if has_moved or _freed or not _in_tree:
			Twin.refuse("moving or freeing this part of the level is not translated")

	func force_update_transform() -> void:
		pass


class Node2D:
	var _rotation := 0.0
	var _scale := Vector2.ONE

	var rotation: float:
		get:
			return _rotation
		set(value):
			_rotation = Twin.op("float32", value)
	var rotation_degrees: float:
		get:
			return Twin.op("float32", rad_to_deg(_rotation))
		set(value):
			rotation = deg_to_rad(value)
	var global_rotation: float:
		get:
			return global_transform.get_rotation()
		set(value):
			rotation = value if _above() == null else value - _above().global_rotation
	var global_rotation_degrees: float:
		get:
			return rad_to_deg(global_rotation)
		set(value):
			global_rotation = deg_to_rad(value)
	var scale: Vector2:
		get:
			return _scale
		set(value):
			_scale = Vector2(_not_zero(value.x), _not_zero(value.y))
	var global_scale: Vector2:
		get:
			return global_transform.get_scale()
		set(value):
			scale = value if _above() == null else value / _above().global_scale
	var transform: Transform2D:
		get:
			return _placed_at(position)
		set(value):
			_turn_to(value)
			position = value.origin

	func _placed_at(point: Vector2) -> Transform2D:
		var turned := Transform2D(_rotation, point)
		return Transform2D(turned.x * _scale.x, turned.y * _scale.y, point)

	func _not_zero(factor: float) -> float:
		return 0.00001 if is_zero_approx(factor) else factor

	func _turn_to(placed: Transform2D) -> void:
		rotation = placed.get_rotation()
		_scale = placed.get_scale()

	func translate(offset: Vector2) -> void:
		position += offset

	func rotate(radians: float) -> void:
		rotation += radians

	func apply_scale(factor: Vector2) -> void:
		scale *= factor

	func move_local_x(distance: float, scaled := false) -> void:
		position += (transform.x if scaled else transform.x.normalized()) * distance

	func move_local_y(distance: float, scaled := false) -> void:
		position += (transform.y if scaled else transform.y.normalized()) * distance

	func get_angle_to(point: Vector2) -> float:
		return (to_local(point) * scale).angle()

	func look_at(point: Vector2) -> void:
		rotate(get_angle_to(point))


class Node3D:
	var visible := true
	var _rotation := Vector3.ZERO
	var _scale := Vector3.ONE
	var _basis := Basis.IDENTITY

	var rotation: Vector3:
		get:
			return _rotation
		set(value):
			_rotation = value
			_basis = Basis.from_euler(value)._stretched(_scale)
	var rotation_degrees: Vector3:
		get:
			return _rotation * (180.0 / PI)
		set(value):
			rotation = value * (PI / 180.0)
	var scale: Vector3:
		get:
			return _scale
		set(value):
			_scale = value
			_basis = Basis.from_euler(_rotation)._stretched(value)
	var basis: Basis:
		get:
			return _basis
		set(value):
			_scale = value.get_scale()
			_spin_to(value)
	var quaternion: Quaternion:
		get:
			return _basis.get_rotation_quaternion()
		set(value):
			_spin_to(Basis(value)._stretched(_scale))
	var transform: Transform3D:
		get:
			return Transform3D(_basis, position)
		set(value):
			_turn_to(value)
			position = value.origin
	var global_basis: Basis:
		get:
			return global_transform.basis
		set(value):
			basis = value if _above() == null else _above().global_basis.inverse() * value
	var global_rotation: Vector3:
		get:
			return global_basis.orthonormalized().get_euler()
		set(value):
			_spin_globally(Basis.from_euler(value)._stretched(_size_factor()))
	var global_rotation_degrees: Vector3:
		get:
			return global_rotation * (180.0 / PI)
		set(value):
			global_rotation = value * (PI / 180.0)

	func _placed_at(point: Vector3) -> Transform3D:
		return Transform3D(_basis, point)

	func _turn_to(placed: Transform3D) -> void:
		basis = placed.basis

	## For a basis of the same scale.
	func _spin_to(value: Basis) -> void:
		_basis = value
		_rotation = value._stretched(Vector3.ONE / _scale).get_euler()

	func _spin_globally(value: Basis) -> void:
		_spin_to(value if _above() == null else _above().global_basis.inverse() * value)

	func show() -> void:
		visible = true

	func hide() -> void:
		visible = false

	func get_parent_node_3d() -> Variant:
		return _above()

	func get_global_transform_interpolated() -> Transform3D:
		return global_transform

	func rotate(axis: Vector3, radians: float) -> void:
		_spin_to(_basis.rotated(axis, radians))

	func rotate_x(radians: float) -> void:
		rotate(Vector3.RIGHT, radians)

	func rotate_y(radians: float) -> void:
		rotate(Vector3.UP, radians)

	func rotate_z(radians: float) -> void:
		rotate(Vector3.BACK, radians)

	func rotate_object_local(axis: Vector3, radians: float) -> void:
		_spin_to(_basis * Basis(axis, radians))

	func global_rotate(axis: Vector3, radians: float) -> void:
		_spin_globally(global_basis.rotated(axis, radians))

	func orthonormalize() -> void:
		_scale = Vector3.ONE
		_basis = _basis.orthonormalized()

	func translate(offset: Vector3) -> void:
		position += _basis * offset

	func translate_object_local(offset: Vector3) -> void:
		translate(offset)

	func look_at(target: Vector3, up := Vector3.UP, use_model_front := false) -> void:
		var way: Vector3 = target - global_position
		if not way.is_zero_approx():
			var looking := Basis.looking_at(way, up, use_model_front)
			_spin_globally(looking._stretched(_size_factor()))
			# The engine sets the scale again, and so makes the basis anew from its angles.
			rotation = _rotation

	func look_at_from_position(
		from: Vector3, target: Vector3, up := Vector3.UP, use_model_front := false
	) -> void:
		global_position = from
		look_at(target, up, use_model_front)


class Camera3D:
	func get_camera_transform() -> Transform3D:
		return global_transform.orthonormalized()


class RemoteTransform:
	var remote_path := ""
	var use_global_coordinates := true
	var update_position := true
	var update_rotation := true

	func _follow() -> void:
		var target: Variant = get_node_or_null(remote_path) if remote_path != "" else null
		if not Twin.is_a(target, "Spatial"):
			return
		if update_position and use_global_coordinates:
			target.global_position = global_position
		elif update_position:
			target.position = position
		if update_rotation and use_global_coordinates:
			target.global_rotation = global_rotation
		elif update_rotation:
			target.rotation = rotation
