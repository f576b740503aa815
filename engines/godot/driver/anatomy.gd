extends RefCounted
## All that a twin is made from: the objects as start-up leaves them, and then the level.

const Heap := preload("heap.gd")
const FeelbenchLevel := preload("level.gd")

## Tile maps and CSG make their shapes in the first frames.
const SETTLING_FRAMES := 3
## A level in which nothing has moved for this many seconds is taken to stand still.
const QUIET_SECONDS := 8

var report: Dictionary

var _player: Node
var _level: FeelbenchLevel
var _hz: int


func _init(player: Node, holders: Dictionary, autoloads: Array, job: Dictionary) -> void:
	_player = player
	_hz = int(job.hz)
	var tree: SceneTree = player.get_tree()
	var heap := Heap.new(job.anatomy.words)
	report = {
		"objects": heap.objects,
		"classes": heap.classes,
		"root": heap.id_of(tree.root),
		"tree": heap.id_of(tree),
		"scene": heap.id_of(tree.current_scene),
		"player": heap.id_of(player),
		"holders": {},
		"globals": {},
		"resources": {},
		"settings": {},
		"actions": {},
		"files": (job.files + job.assets).filter(ResourceLoader.has_cached),
		"mouse_mode": heap.encode(FeelbenchHooks.mouse_mode),
		"camera_2d": heap.encode(player.get_viewport().get_camera_2d()),
		"camera_3d": heap.encode(player.get_viewport().get_camera_3d()),
		"system": OS.get_name(),
		"features": heap.encode(job.anatomy.words.filter(OS.has_feature)),
		"hz": heap.encode(Engine.physics_ticks_per_second),
		"time_scale": heap.encode(Engine.time_scale),
		"view": heap.encode(tree.root.get_visible_rect()),
		"stretch": heap.encode(tree.root.get_final_transform().get_scale()),
		"engine_3d": ProjectSettings.get_setting("physics/3d/physics_engine"),
	}
	var camera: Camera2D = player.get_viewport().get_camera_2d()
	if camera != null:
		report.camera_place = [camera.global_position.x, camera.global_position.y]
	for name: String in holders:
		report.holders[name] = heap.id_of(holders[name])
	for autoload: Node in autoloads:
		report.globals[autoload.name] = heap.id_of(autoload)
	for described: Dictionary in ProjectSettings.get_global_class_list():
		if ResourceLoader.has_cached(described.path):
			report.globals[described["class"]] = heap.id_of(load(described.path))
	for path: String in report.files:
		if path.get_extension() in ["gd", "tres"]:
			report.resources[path] = heap.id_of(load(path))
	for word: String in job.anatomy.words:
		if word.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(word)):
			var path: String = ResourceUID.get_id_path(ResourceUID.text_to_id(word))
			if report.resources.has(path):
				report.resources[word] = report.resources[path]
		elif "/" in word and ProjectSettings.has_setting(word):
			report.settings[word] = heap.encode(ProjectSettings.get_setting(word))
	for action: StringName in InputMap.get_actions():
		report.actions[action] = _describe_action(action)
	heap.finish()
	_level = FeelbenchLevel.new(player, heap.ids)
	report.level = _level.colliders
	report.own_shapes = _level.own_shapes
	# What moves from now on does so by itself.
	player.process_mode = Node.PROCESS_MODE_DISABLED


## Whether there is more to watch.
func end_frame(frame: int) -> bool:
	report.watched = frame
	if frame == SETTLING_FRAMES and is_instance_valid(_player):
		_level.find_the_rest()
	_level.watch(frame)
	return _level.has_moved or frame < QUIET_SECONDS * _hz


static func _describe_action(action: StringName) -> Dictionary:
	var bound: Array = []
	for event: InputEvent in InputMap.action_get_events(action):
		if event is InputEventKey:
			bound.append(["key", event.keycode if event.keycode else event.physical_keycode])
		elif event is InputEventMouseButton:
			bound.append(["mouse_button", event.button_index])
		elif event is InputEventJoypadButton:
			bound.append(["joy_button", event.button_index])
	return {"deadzone": InputMap.action_get_deadzone(action), "bound": bound}
