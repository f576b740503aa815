extends RefCounted
## One run of a scene, from its loading to its last row.

const FeelbenchAnatomy := preload("anatomy.gd")
const Autoloads := preload("autoloads.gd")
const FeelbenchControls := preload("controls.gd")
const Holders := preload("holders.gd")
const Rows := preload("rows.gd")
const FeelbenchStage := preload("stage.gd")
const FeelbenchSurvey := preload("survey.gd")

## In seconds: a countdown or a title card, behind which a level starts paused.
const LONGEST_OPENING := 10

var frame: int = 0
var rows := Rows.new()

var _tree: SceneTree
var _job: Dictionary
var _autoloads: Autoloads
var _scene: Node
var _stage: FeelbenchStage
var _controls: FeelbenchControls
var _survey: FeelbenchSurvey
var _anatomy: FeelbenchAnatomy
var _lost: Dictionary
## The frames before the first row, while the game had yet to make its player or to unpause.
var _waited: int = 0


func _init(tree: SceneTree, job: Dictionary, autoloads: Autoloads) -> void:
	_tree = tree
	_job = job
	_autoloads = autoloads
	_controls = FeelbenchControls.new(tree, job.input)
	_controls.centre_pointer()


## Starts the autoloads and the scene, in the order in which the engine would.
func begin() -> void:
	FeelbenchHooks.restart(int(_job.seed), _job.hz)
	_autoloads.enter(_tree.root)
	var packed := load(_job.scene) as PackedScene
	if packed == null or not packed.can_instantiate():
		lose("scene")
		return
	_scene = packed.instantiate()
	_stage = FeelbenchStage.new(_tree, _scene, _job)
	# The child that was added last enters the tree last, before any of the scene is ready.
	var herald := Node.new()
	herald.tree_entered.connect(_autoloads.make_ready.bind(_tree.root))
	_scene.add_child(herald, false, Node.INTERNAL_MODE_BACK)
	_scene.tree_entered.connect(_tree.set_current_scene.bind(_scene), CONNECT_ONE_SHOT)
	_tree.root.add_child(_scene)
	herald.free()
	_start_or_wait()


func end_frame() -> void:
	if not FeelbenchHooks.has_started:
		_waited += 1
		_start_or_wait()
		return
	frame += 1
	FeelbenchHooks.frame += 1
	if not _scene_goes_on():
		return
	if _survey != null:
		_survey.end_frame(frame)
	if _anatomy != null and not _anatomy.end_frame(frame):
		_job.frames = frame
	if _job.node.is_empty():
		_controls.send(frame)
	elif not is_instance_valid(_stage.player):
		lose("freed")
	elif not _stage.player.is_inside_tree():
		lose("removed")
	else:
		_take_row()


func is_over() -> bool:
	return (FeelbenchHooks.has_started and frame >= _job.frames) or not _lost.is_empty()


## Ends the run without its rows.
func lose(cause: String) -> void:
	_lost = {"cause": cause, "frame": frame, "place": FeelbenchHooks.places.get(cause)}


func stop() -> void:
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
		"anatomy": _anatomy.report if _anatomy != null else {},
	}


func _start_or_wait() -> void:
	FeelbenchHooks.frame = _waited + 1
	var has_scene: bool = is_instance_valid(_scene) and _tree.current_scene == _scene
	if has_scene and not _stage.has_player() and _waited < _job.wait:
		return
	if has_scene and _tree.paused and _waited < LONGEST_OPENING * _job.hz:
		return
	FeelbenchHooks.has_started = true
	_stage.settle()
	var holders: Dictionary = {}
	if _stage.player != null:
		holders = Holders.find(_stage.player, _autoloads.nodes())
	if _job.survey and has_scene:
		_survey = FeelbenchSurvey.new(_scene, _stage.player, holders)
	if has_scene and _stage.player == null and not _job.node.is_empty():
		lose("node")
	elif _scene_goes_on() and _job.node.is_empty():
		_controls.send(0)
	elif _lost.is_empty():
		if _job.has("anatomy"):
			_anatomy = FeelbenchAnatomy.new(_stage.player, holders, _autoloads.nodes(), _job)
		rows.follow(_stage.player, holders, _job)
		_take_row()


func _scene_goes_on() -> bool:
	if not is_instance_valid(_scene) or _tree.current_scene != _scene:
		var asked: Dictionary = FeelbenchHooks.places
		lose("freed" if asked.has("freed") and not asked.has("changed") else "changed")
	elif _tree.paused:
		lose("paused")
	return _lost.is_empty()


func _take_row() -> void:
	rows.take()
	_stage.keep_away()
	if not is_over():
		_controls.send(frame)
