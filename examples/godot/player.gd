extends CharacterBody2D
## Runs and jumps. A jump is shorter if the button is let go, and may be a little early or late.

enum State { IDLE, RUN, JUMP, FALL }

const JUMP_VELOCITY = -420.0
const GRAVITY = 1200.0
const MAX_FALL_SPEED = 600.0

@export var speed: float = 160.0
@export var acceleration: float = 1200.0
@export var friction: float = 1800.0
## The share of its rising speed that a jump keeps when the button is let go.
@export var jump_cut: float = 0.5
@export var coyote_time: float = 0.1
@export var jump_buffer: float = 0.1

var state: State = State.IDLE
var coyote_left: float = 0.0
var buffer_left: float = 0.0


func _physics_process(delta: float) -> void:
	var direction: float = Input.get_axis("move_left", "move_right")
	var rate: float = acceleration if direction != 0 else friction
	velocity.x = move_toward(velocity.x, direction * speed, rate * delta)
	velocity.y = minf(velocity.y + GRAVITY * delta, MAX_FALL_SPEED)
	_jump(delta)
	move_and_slide()
	if is_on_floor():
		state = State.RUN if velocity.x != 0 else State.IDLE
	else:
		state = State.JUMP if velocity.y < 0 else State.FALL


func _jump(delta: float) -> void:
	coyote_left = coyote_time if is_on_floor() else coyote_left - delta
	buffer_left = jump_buffer if Input.is_action_just_pressed("jump") else buffer_left - delta
	if coyote_left > 0 and buffer_left > 0:
		velocity.y = JUMP_VELOCITY
		coyote_left = 0.0
		buffer_left = 0.0
	if Input.is_action_just_released("jump") and velocity.y < 0:
		velocity.y *= jump_cut
