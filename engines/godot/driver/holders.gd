extends Object
## Finds the holders of the player's values: its nodes, the autoloads, and what they refer to.

const DEEPEST := 3
const LONGEST_LIST := 32
const VARIABLE := PROPERTY_USAGE_SCRIPT_VARIABLE


## Objects by dotted name, the player first. The same game gives the same names in every run.
static func find(player: Node, autoloads: Array) -> Dictionary:
	var names: Dictionary = {}
	for top: Node in [player] + autoloads:
		_add_nodes(top, top.name, names)
	for node: Node in names.keys():
		_add_parts(node, names, DEEPEST)
	var holders: Dictionary = {}
	for holder: Object in names:
		var name: String = names[holder]
		while holders.has(name):
			name += "_"
		holders[name] = holder
	return holders


## Its script, and those that that one extends.
static func scripts_of(holder: Object) -> Array[Script]:
	var scripts: Array[Script] = []
	var script: Script = holder if holder is Script else holder.get_script()
	while script != null:
		scripts.append(script)
		script = script.get_base_script()
	return scripts


static func variables_of(holder: Object) -> Array[String]:
	var variables: Array[String] = []
	var owner: Script = holder.get_script()
	if owner != null:
		for property: Dictionary in owner.get_script_property_list():
			if property.usage & VARIABLE:
				variables.append(property.name)
	return variables


static func _add_nodes(node: Node, name: String, names: Dictionary) -> void:
	var matters: bool = node.get_script() != null or node is Timer or node is Camera2D
	if matters or names.is_empty():
		names[node] = name
	for child: Node in node.get_children():
		# The engine numbers nameless nodes, differently in each run.
		var own: String = child.name
		if own.begins_with("@"):
			own = "%s%d" % [child.get_class(), child.get_index()]
		_add_nodes(child, name + "." + own, names)


static func _add_parts(holder: Object, names: Dictionary, depth: int) -> void:
	for variable: String in variables_of(holder):
		_add_value(holder.get(variable), names[holder] + "." + variable, names, depth)
	for script: Script in scripts_of(holder):
		var constants: Dictionary = script.get_script_constant_map()
		for constant: String in constants:
			_add_value(constants[constant], names[holder] + "." + constant, names, depth)
		for described: Dictionary in ProjectSettings.get_global_class_list():
			if script.source_code.contains(described["class"] + "."):
				_add_value(load(described.path), described["class"], names, depth)


static func _add_value(value: Variant, name: String, names: Dictionary, depth: int) -> void:
	if depth == 0:
		return
	if typeof(value) == TYPE_ARRAY and value.size() <= LONGEST_LIST:
		for index: int in value.size():
			_add_value(value[index], "%s.%d" % [name, index], names, depth - 1)
	elif typeof(value) == TYPE_DICTIONARY and value.size() <= LONGEST_LIST:
		for key: Variant in value:
			if typeof(key) != TYPE_OBJECT:
				_add_value(value[key], "%s.%s" % [name, key], names, depth - 1)
	elif is_instance_valid(value) and not names.has(value):
		var is_loose: bool = not value is Node or not value.is_inside_tree()
		if value is Script or (is_loose and value.get_script() != null):
			names[value] = name
			_add_parts(value, names, depth - 1)
