# Runs course.json, and writes result.json. godot3.cpp starts it.
extends SceneTree


class Runner extends KinematicBody2D:
	var course
	var step = 0
	var velocity = Vector2()
	var path_length = 0.0
	var began = 0.0

	# Time on the processor, which other programs do not add to.
	func busy_seconds():
		var file = File.new()
		file.open("/proc/self/schedstat", File.READ)
		return float(file.get_line().split(" ")[0]) / 1e9

	func _physics_process(delta):
		if step == 0:
			began = busy_seconds()
		if step == course.moves.size():
			finish()
			return
		if not is_on_floor():
			velocity.y += course.gravity * delta
		elif course.jumps[step]:
			velocity.y = -course.jump_velocity
		velocity.x = course.moves[step] * course.speed
		var before = position
		var snap = Vector2.DOWN if velocity.y >= 0 else Vector2.ZERO
		velocity = move_and_slide_with_snap(velocity, snap, Vector2.UP)
		path_length += before.distance_to(position)
		step += 1

	func finish():
		var result = {"seconds": busy_seconds() - began, "path_length": path_length}
		var file = File.new()
		file.open("res://result.json", File.WRITE)
		file.store_string(to_json(result))
		file.close()
		get_tree().quit()


func add_box(body, centre, size):
	var shape = CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.extents = size / 2
	body.position = centre
	body.add_child(shape)
	root.add_child(body)


func _initialize():
	var file = File.new()
	file.open("res://course.json", File.READ)
	var runner = Runner.new()
	runner.course = parse_json(file.get_as_text())
	for tile in runner.course.tiles:
		add_box(StaticBody2D.new(), Vector2(tile[0], tile[1]), Vector2(tile[2], tile[3]))
	add_box(runner, Vector2(runner.course.start[0], runner.course.start[1] - 14), Vector2(14, 28))
