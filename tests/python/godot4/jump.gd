extends SceneTree
## A body on a floor jumps once by the exported constants, with the recorder as its child.

const Feel = preload("res://feel.gd")

var frame = 0


class Player:
	extends CharacterBody2D
	var state = "idle"

	func _physics_process(delta):
		if Input.is_action_pressed("ui_accept") and is_on_floor():
			velocity.y = Feel.JUMP_VELOCITY
		velocity.y += Feel.GRAVITY * delta
		velocity.x = Input.get_action_strength("ui_right") * Feel.SPEED
		move_and_slide()
		state = "run" if is_on_floor() else "air"


func _initialize():
	root.add_child(with_box(StaticBody2D.new(), Vector2(0, 16), Vector2(10000, 32)))
	var player = with_box(Player.new(), Vector2(0, -26), Vector2(24, 50))
	var recorder = load("res://feelbench_recorder.gd").new()
	recorder.path = "res://recording.csv"
	recorder.feet = Vector3(0, 25, 0)
	player.add_child(recorder)
	root.add_child(player)


func _physics_process(_delta):
	frame += 1
	if frame == 10:
		Input.action_press("ui_right")
	if frame == 30:
		Input.action_press("ui_accept")
	if frame == 35:
		Input.action_release("ui_accept")
	return frame == 120


func with_box(body, position, size):
	var box = CollisionShape2D.new()
	box.shape = RectangleShape2D.new()
	box.shape.size = size
	body.add_child(box)
	body.position = position
	return body
