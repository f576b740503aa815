extends RefCounted
## Sends a job's input to the game, as the events that devices would make.

var _tree: SceneTree
## Each is [frame, kind, action or code, x, y], in the order of their frames.
var _changes: Array
var _sent: int = 0
var _held: Dictionary = {}
var _pointer := Vector2.ZERO
var _motion := Vector2.ZERO
## Without a window, Godot 4.2 neither flushes input nor hands events to nodes.
var _delivers: bool = Engine.get_version_info().hex >= 0x040300
var _undelivered: Array[InputEvent] = []


func _init(tree: SceneTree, changes: Array) -> void:
	_tree = tree
	_changes = changes
	if not _delivers:
		tree.physics_frame.connect(_deliver)
		tree.process_frame.connect(_deliver)


## The engine flushes these as the next frame begins. Flushed now, a press would be old by then.
func send(frame: int) -> void:
	var pointed: bool = false
	while _sent < _changes.size() and _changes[_sent][0] <= frame:
		var change: Array = _changes[_sent]
		_sent += 1
		if change[1] == "mouse":
			_pointer = Vector2(change[3], -change[4])
			pointed = true
		elif change[1] == "mouse_motion":
			_motion = Vector2(change[3], change[4])
		else:
			_held[[change[1], change[2]]] = change[3]
			_post(_press(change[1], change[2], change[3]))
	if pointed or _motion != Vector2.ZERO:
		_post(_move_mouse())


func stop() -> void:
	for control: Array in _held:
		if _held[control] != 0:
			Input.parse_input_event(_press(control[0], control[1], 0.0))
	Input.flush_buffered_events()
	# The game may have pressed actions itself.
	for action: StringName in InputMap.get_actions():
		if Input.is_action_pressed(action):
			Input.action_release(action)


## Puts the pointer in the middle of the view, while there is no game to see it move.
func centre_pointer() -> void:
	Input.parse_input_event(_move_mouse())
	Input.flush_buffered_events()


func _post(event: InputEvent) -> void:
	var accumulated: bool = Input.use_accumulated_input
	Input.use_accumulated_input = true
	Input.parse_input_event(event)
	Input.use_accumulated_input = accumulated
	if not _delivers:
		_undelivered.append(event)


func _deliver() -> void:
	Input.flush_buffered_events()
	while not _undelivered.is_empty():
		_tree.root.push_input(_undelivered.pop_front())


func _pointer_in_window() -> Vector2:
	var view: Vector2 = _tree.root.get_visible_rect().size
	return _tree.root.get_final_transform() * ((_pointer + Vector2.ONE) / 2 * view)


func _move_mouse() -> InputEvent:
	var event := InputEventMouseMotion.new()
	event.position = _pointer_in_window()
	event.global_position = event.position
	event.relative = _motion
	event.button_mask = Input.get_mouse_button_mask()
	if "screen_relative" in event:
		event.set("screen_relative", _motion)
	return event


func _press(kind: String, control: Variant, strength: float) -> InputEvent:
	var event: InputEvent
	match kind:
		"action":
			event = InputEventAction.new()
			event.action = control
			event.strength = strength
		"key":
			event = InputEventKey.new()
			event.keycode = int(control)
			event.physical_keycode = int(control)
			event.key_label = int(control)
		"mouse_button":
			event = InputEventMouseButton.new()
			event.button_index = int(control)
			event.position = _pointer_in_window()
			event.global_position = event.position
		"joy_button":
			event = InputEventJoypadButton.new()
			event.button_index = int(control)
		"joy_axis":
			event = InputEventJoypadMotion.new()
			event.axis = int(control)
			event.axis_value = strength
			return event
	event.set("pressed", strength != 0)
	return event
