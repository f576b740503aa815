extends SceneTree
## Runs course.json, and writes result.json. godot.cpp starts it.


class Runner:
	extends CharacterBody2D

	var moves: PackedFloat64Array
	var jumps: Array
	var speed: float
	var gravity: float
	var jump_velocity: float
	var step: int = 0
	var path_length: float = 0.0
	var began: float = 0.0

	## Time on the processor, which other programs do not add to.
	func busy_seconds() -> float:
		var file: FileAccess = FileAccess.open("/proc/self/schedstat", FileAccess.READ)
		return float(file.get_line().split(" ")[0]) / 1e9

	func _physics_process(delta: float) -> void:
		if step == 0:
			began = busy_seconds()
		if step == moves.size():
			finish()
			return
		if not is_on_floor():
			velocity.y += gravity * delta
		elif jumps[step]:
			velocity.y = -jump_velocity
		velocity.x = moves[step] * speed
		var before: Vector2 = position
		move_and_slide()
		path_length += before.distance_to(position)
		step += 1

	func finish() -> void:
		var result: Dictionary = {"seconds": busy_seconds() - began, "path_length": path_length}
		FileAccess.open("res://result.json", FileAccess.WRITE).store_string(JSON.stringify(result))
		get_tree().quit()


func _initialize() -> void:
	var course: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://course.json"))
	var runner: Runner = Runner.new()
	runner.moves = course.moves
	runner.jumps = course.jumps
	runner.speed = course.speed
	runner.gravity = course.gravity
	runner.jump_velocity = course.jump_velocity
	for tile: Array in course.tiles:
		add_box(StaticBody2D.new(), Vector2(tile[0], tile[1]), Vector2(tile[2], tile[3]))
	add_box(runner, Vector2(course.start[0], course.start[1] - 14), Vector2(14, 28))


func add_box(body: PhysicsBody2D, centre: Vector2, size: Vector2) -> void:
	var box: RectangleShape2D = RectangleShape2D.new()
	box.size = size
	var shape: CollisionShape2D = CollisionShape2D.new()
	shape.shape = box
	body.position = centre
	body.add_child(shape)
	root.add_child(body)
