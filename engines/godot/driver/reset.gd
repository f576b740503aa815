extends RefCounted
## Puts a running engine back as it was before any game had run in it.

const Autoloads := preload("autoloads.gd")

var autoloads: Autoloads

var _tree: SceneTree
var _first_values: Dictionary = {}
## Imported textures, sounds and models, which are slow to load and which scripts leave alone.
var _assets: Dictionary = {}
var _forgotten: int = 0
var _bus_count: int = AudioServer.bus_count
var _buses: AudioBusLayout = AudioServer.generate_bus_layout()


func _init(tree: SceneTree) -> void:
	_tree = tree
	autoloads = Autoloads.new(tree.root)
	for object: Object in [ProjectSettings, Engine, Input, tree, tree.root]:
		_first_values[object] = _plain_values(object)


func clear_tree() -> void:
	for path: String in _assets:
		if _assets[path] == null and ResourceLoader.has_cached(path):
			_assets[path] = load(path)
	var root: Window = _tree.root
	while root.get_child_count() > 0:
		var child: Node = root.get_child(-1)
		root.remove_child(child)
		if not autoloads.nodes().has(child):
			child.free()
	autoloads.empty()
	for tween: Tween in _tree.get_processed_tweens():
		tween.kill()
	for sender: Object in _first_values.keys() + FeelbenchHooks.timers:
		_disconnect_scripts(sender)
	FeelbenchHooks.timers.clear()
	if AudioServer.bus_count != _bus_count:
		AudioServer.set_bus_layout(_buses)


## Makes the next `load` of each path read its file again. A script that loses its path leaves
## the compiler's cache too, so its successor has new constants and static variables.
func forget_files(files: Array, assets: Array) -> void:
	for path: String in assets:
		if not _assets.has(path):
			_assets[path] = null
	var cached: Array[Resource] = []
	for path: String in files:
		if ResourceLoader.has_cached(path):
			cached.append(load(path))
	for resource: Resource in cached:
		_forgotten += 1
		resource.resource_path = "res://.feelbench/forgotten/%d.gd" % _forgotten


func restore_engine(settings: Dictionary) -> void:
	for object: Object in _first_values:
		for meta: StringName in object.get_meta_list():
			object.remove_meta(meta)
		var values: Dictionary = _first_values[object]
		for property: String in values:
			if not is_same(object.get(property), values[property]):
				object.set(property, values[property])
	for setting: String in settings:
		ProjectSettings.set_setting(setting, settings[setting])
	InputMap.load_from_project_settings()
	# Without a screen the window has no size of its own.
	var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
	var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
	_tree.root.size = Vector2i(width, height)


## A used physics space finds contacts in an order that depends on its past.
func new_worlds() -> void:
	_tree.root.world_2d = World2D.new()
	_tree.root.world_3d = World3D.new()
	_tree.root.canvas_transform = Transform2D.IDENTITY


## A lambda, a static function or an `await` can outlive the node that connected it.
static func _disconnect_scripts(sender: Object) -> void:
	for described: Dictionary in sender.get_signal_list():
		for link: Dictionary in sender.get_signal_connection_list(described.name):
			var to: Object = link.callable.get_object()
			var is_code: bool = to == null or to is Script or to.is_class("GDScriptFunctionState")
			if is_code or to.get_script() != null or sender is SceneTreeTimer:
				sender.disconnect(described.name, link.callable)


static func _plain_values(object: Object) -> Dictionary:
	var values: Dictionary = {}
	for property: Dictionary in object.get_property_list():
		if property.type != TYPE_NIL and property.type < TYPE_RID:
			values[property.name] = object.get(property.name)
	return values
