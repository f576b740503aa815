extends RefCounted
## One run of a scene, from its loading to its last row.

const Autoloads := preload("autoloads.gd")
const Controls := preload("controls.gd")
const Holders := preload("holders.gd")
const Rows := preload("rows.gd")
const Stage := preload("stage.gd")
const Survey := preload("survey.gd")

var frame: int = 0
var rows := Rows.new()

var _tree: SceneTree
var _job: Dictionary
var _autoloads: Autoloads
var _scene: Node
var _stage: Stage
var _controls: Controls
var _survey: Survey
var _lost: Dictionary


func _init(tree: SceneTree, job: Dictionary, autoloads: Autoloads) -> void:
	_tree = tree
	_job = job
	_autoloads = autoloads
	_controls = Controls.new(tree, job.input)


## Starts the autoloads and the scene, in the order in which the engine would.
func begin() -> void:
	_controls.centre_pointer()
	FeelbenchHooks.restart(int(_job.seed), _job.hz)
	_autoloads.enter(_tree.root)
	var packed := load(_job.scene) as PackedScene
	if packed == null or not packed.can_instantiate():
		lose("scene")
		return
	_scene = packed.instantiate()
	_stage = Stage.new(_tree, _scene, _job)
	# The first child is ready first: after all have entered the tree, and before the scene's own.
	var herald := Node.new()
	herald.ready.connect(_autoloads.make_ready)
	_scene.add_child(herald, false, Node.INTERNAL_MODE_FRONT)
	_scene.tree_entered.connect(_tree.set_current_scene.bind(_scene), CONNECT_ONE_SHOT)
	_tree.root.add_child(_scene)
	herald.free()


func take_first_row() -> void:
	if not _lost.is_empty() or not _scene_goes_on():
		return
	_stage.settle()
	var holders: Dictionary = {}
	if _stage.player != null:
		holders = Holders.find(_stage.player, _autoloads.nodes())
	if _job.survey:
		_survey = Survey.new(_scene, _stage.player, holders)
	if _job.node.is_empty():
		_controls.send(0)
	elif _stage.player == null:
		lose("node")
	else:
		rows.follow(_stage.player, holders, _job)
		_take_row()


func end_frame() -> void:
	frame += 1
	if not _scene_goes_on():
		return
	if _survey != null:
		_survey.end_frame(frame)
	if _job.node.is_empty():
		_controls.send(frame)
	elif not is_instance_valid(_stage.player):
		lose("freed")
	elif not _stage.player.is_inside_tree():
		lose("removed")
	else:
		_take_row()


func is_over() -> bool:
	return frame >= _job.frames or not _lost.is_empty()


## Ends the run without its rows.
func lose(cause: String) -> void:
	_lost = {"cause": cause, "frame": frame, "place": FeelbenchHooks.places.get(cause)}


func stop() -> void:
	rows.stop()
	_controls.stop()
	if _stage != null:
		_stage.stop()


func result() -> Dictionary:
	return {
		"lost": _lost,
		"texts": rows.texts.keys(),
		"started": rows.started,
		"ended": rows.ended,
		"survey": _survey.report if _survey != null else {},
	}


func _scene_goes_on() -> bool:
	if not is_instance_valid(_scene) or _tree.current_scene != _scene:
		lose("changed")
	elif _tree.paused:
		lose("paused")
	return _lost.is_empty()


func _take_row() -> void:
	rows.take()
	_stage.keep_away()
	FeelbenchHooks.frame = frame + 1
	if not is_over():
		_controls.send(frame)
