extends RefCounted
## Starts the project's autoloads again for each run.
##
## Scripts reach an autoload through a global name that only the engine can bind. So the node that
## the engine made stays, and is emptied after a run and filled from a new instance before the next.

const READYING := "@feelbench autoloads start"
const READIED := "@feelbench autoloads end"

## The scene or script of each autoload's node, in the project's order.
var _sources: Dictionary = {}
## What each node is connected to with no script and no children.
var _own_connections: Dictionary = {}


func _init(root: Window) -> void:
	for node: Node in root.get_children():
		var source: String = ProjectSettings.get_setting("autoload/" + node.name)
		_sources[node] = source.trim_prefix("*")
		_strip(node)
		_own_connections[node] = _connections(node)
	# They go through the tree's own start while empty, so that only `make_ready` readies them.
	root.ready.connect(_leave.bind(root), CONNECT_DEFERRED | CONNECT_ONE_SHOT)


func nodes() -> Array:
	return _sources.keys()


## At a true start, every autoload and the scene enter the tree before the first is ready. Here a
## node's children are ready as soon as it enters, so one whose children need that enters late.
func enter(root: Window) -> void:
	for node: Node in _sources:
		_fill(node, load(_sources[node]))
	for node: Node in _sources:
		if not node.find_children("*", "", true, false).any(_has_start_up_code):
			root.add_child(node)


func make_ready(root: Window) -> void:
	print(READYING)
	var order: Array = nodes()
	for node: Node in order:
		if node.is_inside_tree():
			node.notification(Node.NOTIFICATION_READY)
			node.ready.emit()
		else:
			node.tree_entered.connect(
				root.move_child.bind(node, order.find(node)), CONNECT_ONE_SHOT
			)
			node.request_ready()
			root.add_child(node)
	print(READIED)


func empty() -> void:
	for node: Node in _sources:
		for link: Dictionary in _connections(node):
			if link not in _own_connections[node] and link.signal.is_connected(link.callable):
				link.signal.disconnect(link.callable)
		_strip(node)


func _leave(root: Window) -> void:
	for node: Node in _sources:
		root.remove_child(node)


static func _has_start_up_code(node: Node) -> bool:
	return node.get_script() != null and node.get_script().source_code.contains("ready")


static func _connections(node: Node) -> Array:
	var links: Array = node.get_incoming_connections()
	for described: Dictionary in node.get_signal_list():
		links.append_array(node.get_signal_connection_list(described.name))
	return links


static func _strip(node: Node) -> void:
	node.set_script(null)
	for child: Node in node.get_children():
		child.free()
	for meta: StringName in node.get_meta_list():
		node.remove_meta(meta)
	for group: String in node.get_groups():
		if not group.begins_with("_"):
			node.remove_from_group(group)
	node.set_process(false)
	node.set_physics_process(false)
	node.set_process_input(false)
	node.set_process_unhandled_input(false)
	node.set_process_unhandled_key_input(false)
	node.set_process_shortcut_input(false)


static func _fill(node: Node, source: Resource) -> void:
	if source is Script:
		var blank: Node = ClassDB.instantiate(node.get_class())
		_copy_properties(blank, node)
		blank.free()
		node.set_script(source)
		return
	var made: Node = (source as PackedScene).instantiate()
	node.set_script(made.get_script())
	node.scene_file_path = made.scene_file_path
	for group: StringName in made.get_groups():
		node.add_to_group(group)
	_move_children(made, node)
	_copy_properties(made, node)
	for link: Dictionary in _connections(made):
		if link.flags & CONNECT_PERSIST:
			_reconnect(link, made, node)
	made.free()


static func _copy_properties(from: Node, to: Node) -> void:
	for property: Dictionary in from.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and property.name != "script":
			var value: Variant = from.get(property.name)
			if not is_same(to.get(property.name), value):
				to.set(property.name, to if is_same(value, from) else value)


static func _move_children(from: Node, to: Node) -> void:
	var owned: Array[Node] = from.find_children("*").filter(
		func(node: Node) -> bool: return node.owner == from
	)
	for node: Node in owned:
		node.owner = null
	for child: Node in from.get_children():
		# The others were made by `_init`, which has run for `to` as well.
		if child in owned:
			from.remove_child(child)
			to.add_child(child)
	for node: Node in owned:
		node.owner = to
		for property: Dictionary in node.get_property_list():
			var is_variable: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE
			if is_variable and property.usage & PROPERTY_USAGE_STORAGE:
				if is_same(node.get(property.name), from):
					node.set(property.name, to)


static func _reconnect(link: Dictionary, from: Node, to: Node) -> void:
	var old: Variant = link.callable
	var sender: Object = to if link.signal.get_object() == from else link.signal.get_object()
	var call := Callable(to if old.get_object() == from else old.get_object(), old.get_method())
	var unbound: int = -old.get_bound_arguments_count()
	if Engine.get_version_info().hex >= 0x040400:
		unbound = old.get_unbound_arguments_count()
	call = call.bindv(old.get_bound_arguments())
	if unbound > 0:
		call = call.unbind(unbound)
	if not sender.is_connected(link.signal.get_name(), call):
		sender.connect(link.signal.get_name(), call, link.flags)
