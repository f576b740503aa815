extends SubViewport
## One 2D case. Godot's y points down, so every vector is mirrored on its way in and out.

var _body := CharacterBody2D.new()
var _params: Dictionary
var _side: Vector2
var _to_feet: Vector2
var _platforms: Array[Dictionary] = []


func _init(case: Dictionary) -> void:
	var hero: Dictionary = case.actors.hero
	_params = case.params
	_side = _vector(hero.vars.side)
	for solid: Dictionary in case.world.solids:
		_add_solid(solid)
	var collider := CollisionShape2D.new()
	if hero.body.has("box"):
		collider.shape = RectangleShape2D.new()
		collider.shape.size = _vector(hero.body.box).abs()
	else:
		collider.shape = CapsuleShape2D.new()
		collider.shape.radius = hero.body.capsule.radius
		collider.shape.height = hero.body.capsule.height
	_to_feet = Vector2.DOWN * collider.shape.get_rect().size.y / 2
	_body.add_child(collider)
	_body.position = _vector(hero.position) - _to_feet
	for key: String in hero.mover:
		var value: Variant = hero.mover[key]
		_body.set(key, _vector(value) if value is Array else value)
	_body.floor_max_angle = deg_to_rad(hero.mover.get("floor_max_angle", 45))
	add_child(_body)


func step(move: Array, jumps: bool, dt: float) -> void:
	var up := _body.up_direction
	var rise := _body.velocity.dot(up)
	var wish: Vector2 = _side * move[0] * _params.speed
	var run := (_body.velocity - up * rise).move_toward(wish, _params.acceleration * dt)
	if not _body.is_on_floor():
		rise -= _params.gravity * dt
	elif jumps:
		rise = _params.jump_velocity
	_body.velocity = run + up * rise
	_body.move_and_slide()


func move_platforms(time: float) -> void:
	for platform in _platforms:
		platform.body.position = platform.velocity * time


func row() -> Array:
	var feet := _body.position + _to_feet
	return [feet.x, -feet.y, 0, _body.velocity.x, -_body.velocity.y, 0, int(_body.is_on_floor())]


func _add_solid(solid: Dictionary) -> void:
	var collider := CollisionShape2D.new()
	if solid.has("box"):
		collider.shape = RectangleShape2D.new()
		collider.shape.size = (_vector(solid.box.max) - _vector(solid.box.min)).abs()
		collider.position = (_vector(solid.box.max) + _vector(solid.box.min)) / 2
	else:
		collider.shape = ConvexPolygonShape2D.new()
		var outline := Geometry2D.convex_hull(PackedVector2Array(solid.convex.map(_vector)))
		collider.shape.points = outline.slice(0, -1)
	collider.one_way_collision = solid.get("one_way", false)
	var body := AnimatableBody2D.new() if solid.has("velocity") else StaticBody2D.new()
	if solid.has("velocity"):
		body.sync_to_physics = false
		_platforms.append({"body": body, "velocity": _vector(solid.velocity)})
	body.add_child(collider)
	add_child(body)


func _vector(parts: Array) -> Vector2:
	return Vector2(parts[0], -parts[1])
