extends SceneTree
## Plays one job after another in a copy of a project, which feelbench starts with `--script`.
##
## When it is ready for a job, it prints `DONE` and the folder of saved games. A line on standard
## input means that `job.json` is in the folder named after `--`. The answer goes to `result.json`
## and `rows.bin` there, and is announced by another `DONE`.

const FeelbenchPlay := preload("play.gd")
const FeelbenchReset := preload("reset.gd")
const Starter := preload("starter.gd")

const BEAT := "@feelbench frame"
const DONE := "@feelbench done"
const BEAT_MSEC := 200

var _folder: String = OS.get_cmdline_user_args()[0]
var _reset: FeelbenchReset
var _job: Dictionary
var _play: FeelbenchPlay
var _last_beat: int = 0


func _initialize() -> void:
	_reset = FeelbenchReset.new(self)


func _process(_delta: float) -> bool:
	_watch_for_frame_end.call_deferred()
	return false


## Timers run after every node, and what they defer runs after the tweens too.
func _watch_for_frame_end() -> void:
	create_timer(0.0, true, false, true).timeout.connect(_end_frame, CONNECT_DEFERRED)


func _finalize() -> void:
	if _play != null:
		_play.lose("quit")
		_answer(false)


func _end_frame() -> void:
	if _play != null:
		_play.end_frame()
		_report()
	elif _job.is_empty():
		_take_job()
	elif (Engine.get_process_frames() + 1) % int(_job.period) == 0:
		# The frames between two jobs let the engine forget the last one's input and bodies.
		_reset.new_worlds()
		_play = FeelbenchPlay.new(self, _job, _reset.autoloads)
		root.add_child(Starter.new(_begin))


func _begin() -> void:
	_play.begin()
	_last_beat = -BEAT_MSEC
	_report()


func _take_job() -> void:
	print(DONE, " ", OS.get_user_data_dir())
	if OS.read_string_from_stdin().strip_edges().is_empty():
		quit()
		return
	_job = JSON.parse_string(FileAccess.get_file_as_string(_folder.path_join("job.json")))
	_reset.forget_files(_job.files, _job.assets)
	_reset.restore_engine(_job.settings)
	Engine.physics_ticks_per_second = int(_job.physics_hz)


func _report() -> void:
	if _play.is_over():
		# A game's scripts may fail as they are taken apart, which says nothing about the run.
		var ended: FeelbenchPlay = _play
		ended.rows.stop()
		var is_unruly: bool = _job.unruly.any(ResourceLoader.has_cached)
		_answer(not is_unruly and not FeelbenchHooks.leaves_threads())
		ended.stop()
		_reset.clear_tree()
	elif Time.get_ticks_msec() - _last_beat >= BEAT_MSEC:
		_last_beat = Time.get_ticks_msec()
		print(BEAT, " ", _play.frame)


func _answer(is_clean: bool) -> void:
	var result: Dictionary = _play.result()
	result.is_clean = is_clean
	result.memory = OS.get_static_memory_usage()
	_store("rows.bin", _play.rows.values.to_byte_array())
	_store("result.json", JSON.stringify(result, "", false, true).to_utf8_buffer())
	_play = null
	_job = {}
	print(DONE)


func _store(file: String, bytes: PackedByteArray) -> void:
	FileAccess.open(_folder.path_join(file), FileAccess.WRITE).store_buffer(bytes)
