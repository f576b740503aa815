extends SceneTree
## A body runs, and jumps at a tap that is over within a tick. Then the game is killed.

var _tick: int = 0


class Player:
	extends CharacterBody2D

	func _physics_process(delta: float) -> void:
		velocity.y += 1800 * delta
		if Input.is_action_just_pressed("ui_accept"):
			velocity.y = -600
		velocity.x = Input.get_axis("ui_left", "ui_right") * 300
		move_and_slide()


func _initialize() -> void:
	root.add_child(_with_box(StaticBody2D.new(), Vector2(0, 16), Vector2(10000, 32)))
	var player: Node2D = _with_box(Player.new(), Vector2(0, -26), Vector2(24, 50))
	var recorder: Node = load("res://feelbench_recorder.gd").new()
	recorder.path = "res://recording.csv"
	recorder.feet = Vector3(0, 25, 0)
	player.add_child(recorder)
	root.add_child(player)


func _process(_delta: float) -> bool:
	_tick += 1
	if _tick == 10:
		Input.action_press("ui_right")
	if _tick == 30:
		Input.action_press("ui_accept")
		Input.action_release("ui_accept")
	if _tick == 90:
		OS.kill(OS.get_process_id())
	return false


func _with_box(body: Node2D, position: Vector2, size: Vector2) -> Node2D:
	var box: CollisionShape2D = CollisionShape2D.new()
	box.shape = RectangleShape2D.new()
	box.shape.size = size
	body.add_child(box)
	body.position = position
	return body
