extends SceneTree
## Plays the cases in one JSON file, and writes their paths to another. Cases of one rate are played
## side by side, each in a world of its own.

const Case2D := preload("case_2d.gd")
const Case3D := preload("case_3d.gd")
const MOST_AT_ONCE := 25


func _initialize() -> void:
	var files := OS.get_cmdline_user_args()
	var cases: Array = JSON.parse_string(FileAccess.get_file_as_string(files[0]))
	await process_frame
	var by_rate: Dictionary[int, Array] = {}
	for case: Dictionary in cases:
		case.rows = []
		by_rate.get_or_add(int(case.clock.hz), []).append(case)
	for hz in by_rate:
		Engine.physics_ticks_per_second = hz
		for first in range(0, by_rate[hz].size(), MOST_AT_ONCE):
			await _play(by_rate[hz].slice(first, first + MOST_AT_ONCE))
	var paths := cases.map(func(case: Dictionary) -> Array: return case.rows)
	FileAccess.open(files[1], FileAccess.WRITE).store_string(JSON.stringify(paths))
	quit()


func _play(cases: Array) -> void:
	var worlds: Array[SubViewport] = []
	var frames := 0
	for case: Dictionary in cases:
		var world: SubViewport = Case2D.new(case) if case.dims == 2 else Case3D.new(case)
		root.add_child(world)
		worlds.append(world)
		case.rows.append(world.row())
		case.held = {"move": [0, 0], "jump": false}
		frames = maxi(frames, case.clock.frames)
	# A new rate takes hold with the next drawn frame.
	await process_frame
	await process_frame
	for frame in frames:
		await physics_frame
		for i in cases.size():
			if frame < cases[i].clock.frames:
				_step(cases[i], worlds[i], frame)
	for world in worlds:
		world.queue_free()


func _step(case: Dictionary, world: SubViewport, frame: int) -> void:
	var held: Dictionary = case.held
	var was_held: bool = held.jump
	for entry: Dictionary in case.actors.hero.input:
		if entry.frame == frame:
			held.merge(entry, true)
	var dt: float = 1.0 / case.clock.hz
	world.step(held.move, held.jump and not was_held, dt)
	case.rows.append(world.row())
	world.move_platforms((frame + 1) * dt)
