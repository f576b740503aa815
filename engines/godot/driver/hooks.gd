class_name FeelbenchHooks
extends Object
## What the copy's scripts call in place of the wall clock, of entropy and of a window.

## A game's first frame comes a while after its process starts, and timestamps of 0 rely on that.
const START_USEC := 2_000_000
const START_UNIX_TIME := 1_700_000_000.0

static var mouse_mode: Input.MouseMode = Input.MOUSE_MODE_VISIBLE
static var frame: int = 0
## Whether the first row has been taken.
static var has_started: bool = false
static var player: Node
## For each way to lose a run, the file and line that last asked for it.
static var places: Dictionary = {}
## Those that the game has made. The engine has no list of them.
static var timers: Array[SceneTreeTimer] = []

static var _threads: Array[Thread] = []
static var _hz: float = 60.0
static var _first_physics_frame: int = 0
static var _seeds := RandomNumberGenerator.new()


static func restart(run_seed: int, hz: float) -> void:
	mouse_mode = Input.MOUSE_MODE_VISIBLE
	frame = 0
	has_started = false
	player = null
	places = {}
	_hz = hz
	_first_physics_frame = Engine.get_physics_frames()
	_seeds.seed = run_seed
	reseed()


static func note(cause: String, file: String, line: int) -> void:
	if cause == "freed":
		if places.has(cause) or not _player_is_doomed():
			return
	elif cause == "removed" and (not is_instance_valid(player) or player.is_inside_tree()):
		return
	places[cause] = [file, line]


static func keep(timer: SceneTreeTimer) -> SceneTreeTimer:
	timers.append(timer)
	return timer


static func thread() -> Thread:
	_threads.append(Thread.new())
	return _threads[-1]


## Whether the game has started a thread that it has not waited for.
static func leaves_threads() -> bool:
	return _threads.any(func(made: Thread) -> bool: return made.is_started())


static func next_seed() -> int:
	return _seeds.randi()


static func reseed() -> void:
	seed(next_seed())


static func generator() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	made.seed = next_seed()
	return made


static func get_ticks_usec() -> int:
	return START_USEC + roundi(frame * 1e6 / _hz)


static func get_ticks_msec() -> int:
	return floori(get_ticks_usec() / 1e3)


static func get_unix_time_from_system() -> float:
	return START_UNIX_TIME + frame / _hz


static func get_process_frames() -> int:
	return maxi(frame - 1, 0)


static func get_physics_frames() -> int:
	return Engine.get_physics_frames() - _first_physics_frame


static func get_frames_per_second() -> float:
	return _hz


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: int) -> void:
	mouse_mode = mode as Input.MouseMode


static func _player_is_doomed() -> bool:
	if not is_instance_valid(player):
		return has_started
	var node: Node = player
	while node != null and not node.is_queued_for_deletion():
		node = node.get_parent()
	return node != null
