# gdlint: disable=max-public-methods

class Input:
	const IS_SINGLETON := true

	var mouse_mode: int = Twin.fact("mouse_mode")

	func get_mouse_mode() -> int:
		return mouse_mode

	func set_mouse_mode(mode: int) -> void:
		mouse_mode = mode

	func get_action_strength(action: String, _exact := false) -> float:
		return Twin.input("input.{}", "action", action)

	func get_action_raw_strength(action: String, _exact := false) -> float:
		return get_action_strength(action)

	func is_action_pressed(action: String, _exact := false) -> bool:
		return get_action_strength(action) != 0.0

	func is_action_just_pressed(action: String, _exact := false) -> bool:
		return Twin.input("pressed({})", "action", action)

	func is_action_just_released(action: String, _exact := false) -> bool:
		return Twin.input("released({})", "action", action)

	func get_axis(negative: String, positive: String) -> float:
		return Twin.op("float32", get_action_strength(positive) - get_action_strength(negative))

	func get_vector(
		left: String, right: String, up: String, down: String, deadzone := -1.0
	) -> Vector2:
		var vector := Vector2(get_axis(left, right), get_axis(up, down))
		var across := InputMap.action_get_deadzone(left) + InputMap.action_get_deadzone(right)
		var along := InputMap.action_get_deadzone(up) + InputMap.action_get_deadzone(down)
		var dead := deadzone if deadzone >= 0.0 else (across + along) / 4.0
		var span: float = vector.length()
		if span <= dead:
			return Vector2.ZERO
		if span > 1.0:
			return vector / span
		return vector * (inverse_lerp(dead, 1.0, span) / span)

	func is_key_pressed(key: int) -> bool:
		return Twin.input("input.{}", "key", key) != 0.0

	func is_physical_key_pressed(key: int) -> bool:
		return is_key_pressed(key)

	func is_key_label_pressed(key: int) -> bool:
		return is_key_pressed(key)

	func is_mouse_button_pressed(button: int) -> bool:
		return Twin.input("input.{}", "mouse_button", button) != 0.0

	func is_joy_button_pressed(device: int, button: int) -> bool:
		return device == 0 and Twin.input("input.{}", "joy_button", button) != 0.0

	func get_joy_axis(device: int, axis: int) -> float:
		return Twin.input("input.{}", "joy_axis", axis) if device == 0 else 0.0

	func get_connected_joypads() -> Array:
		return []

	func action_press(_action: Variant, _strength := 1.0) -> void:
		Twin.refuse("input that a script makes is not translated")

	func action_release(action: Variant) -> void:
		action_press(action)

	func parse_input_event(event: Variant) -> void:
		action_press(event)

	func _motion() -> Vector2:
		return Twin.input("input.{}", "mouse_motion", "")


class InputMap:
	const IS_SINGLETON := true

	func has_action(action: String) -> bool:
		return Twin.action(action, "exists")

	func action_get_deadzone(action: String) -> float:
		return Twin.action(action, "deadzone")


## An action's event has the action's name. That of a key or a button has none.
class InputEvent:
	var action: Variant
	var strength: Variant
	var device := 0
	var echo := false
	var shift_pressed := false
	var ctrl_pressed := false
	var alt_pressed := false
	var double_click := false

	var pressed: bool:
		get:
			return strength != 0.0
	var keycode: int:
		get:
			return _code
	var physical_keycode: int:
		get:
			return _code
	var button_index: int:
		get:
			return _code
	var _code: Variant

	func _renew() -> void:
		pass

	func is_action(name: String, _exact := false) -> bool:
		return action == name

	func is_action_type() -> bool:
		return not Twin.is_a(self, "InputEventMouseMotion")

	func is_action_pressed(name: String, _echo := false, _exact := false) -> bool:
		return action == name and pressed

	func is_action_released(name: String, _exact := false) -> bool:
		return action == name and not pressed

	func get_action_strength(name: String, _exact := false) -> float:
		return strength if action == name else 0.0

	func is_pressed() -> bool:
		return pressed

	func is_released() -> bool:
		return not pressed

	func is_echo() -> bool:
		return false


class InputEventMouseMotion:
	var screen_relative: Vector2:
		get:
			return Input._motion()
	var relative: Vector2:
		get:
			return Input._motion() / Twin.fact("stretch")


class Engine:
	const IS_SINGLETON := true

	var time_scale: float = Twin.fact("time_scale")
	var physics_ticks_per_second: int:
		get:
			return Twin.fact("hz")
		set(value):
			if value != Twin.fact("hz"):
				Twin.refuse("a change of the physics rate is not translated")
	var _in_physics := false
	## As it was when the frame began.
	var _frame_scale: float = Twin.fact("time_scale")

	func is_editor_hint() -> bool:
		return false

	func is_in_physics_frame() -> bool:
		return _in_physics

	func get_time_scale() -> float:
		return time_scale

	func set_time_scale(scale: float) -> void:
		time_scale = scale

	func get_physics_ticks_per_second() -> int:
		return physics_ticks_per_second

	func get_frames_per_second() -> float:
		return 1.0 / Twin.native("dt")

	func get_physics_frames() -> int:
		return roundi(Twin.native("time") * physics_ticks_per_second)

	func get_process_frames() -> int:
		return maxi(Twin.native("frame") - 1, 0)

	func get_frames_drawn() -> int:
		return get_process_frames()

	func _delta() -> float:
		return Twin.native("dt") * _frame_scale


class Time:
	const IS_SINGLETON := true

	## As the driver's hooks count it.
	func get_ticks_usec() -> int:
		return 2000000 + roundi(Twin.native("time") * 1e6)

	func get_ticks_msec() -> int:
		return floori(get_ticks_usec() / 1e3)

	func get_unix_time_from_system() -> float:
		return 1700000000.0 + Twin.native("time")


class OS:
	const IS_SINGLETON := true

	func get_name() -> String:
		return Twin.fact("system")

	func is_debug_build() -> bool:
		return true

	func has_feature(tag: String) -> bool:
		return tag in Twin.fact("features")


class DisplayServer:
	const IS_SINGLETON := true

	func mouse_get_mode() -> int:
		return Input.mouse_mode

	func mouse_set_mode(mode: int) -> void:
		Input.mouse_mode = mode

	func is_touchscreen_available() -> bool:
		return false


class ProjectSettings:
	const IS_SINGLETON := true

	func get_setting(name: String, otherwise: Variant = null) -> Variant:
		var found: Variant = Twin.setting(name)
		return otherwise if found == null else found

	func get(name: String) -> Variant:
		return get_setting(name)
