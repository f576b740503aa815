extends SubViewport
## One 3D case.

var _body := CharacterBody3D.new()
var _params: Dictionary
var _side: Vector3
var _ahead: Vector3
var _to_feet: Vector3
var _platforms: Array[Dictionary] = []


func _init(case: Dictionary) -> void:
	own_world_3d = true
	var hero: Dictionary = case.actors.hero
	_params = case.params
	_side = _vector(hero.vars.side)
	_ahead = _vector(hero.vars.ahead)
	for solid: Dictionary in case.world.solids:
		_add_solid(solid)
	var collider := CollisionShape3D.new()
	if hero.body.has("box"):
		collider.shape = BoxShape3D.new()
		collider.shape.size = _vector(hero.body.box)
		_to_feet = Vector3.DOWN * hero.body.box[1] / 2
	else:
		collider.shape = CapsuleShape3D.new()
		collider.shape.radius = hero.body.capsule.radius
		collider.shape.height = hero.body.capsule.height
		_to_feet = Vector3.DOWN * hero.body.capsule.height / 2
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
	var wish: Vector3 = (_side * move[0] + _ahead * move[1]) * _params.speed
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
	var vel := _body.velocity
	return [feet.x, feet.y, feet.z, vel.x, vel.y, vel.z, int(_body.is_on_floor())]


func _add_solid(solid: Dictionary) -> void:
	var collider := CollisionShape3D.new()
	if solid.has("box"):
		collider.shape = BoxShape3D.new()
		collider.shape.size = _vector(solid.box.max) - _vector(solid.box.min)
		collider.position = (_vector(solid.box.max) + _vector(solid.box.min)) / 2
	elif solid.has("mesh"):
		var faces := PackedVector3Array()
		for triangle: Array in solid.mesh.triangles:
			# Godot's front faces wind the other way.
			for corner: int in [0, 2, 1]:
				faces.append(_vector(solid.mesh.vertices[triangle[corner]]))
		collider.shape = ConcavePolygonShape3D.new()
		collider.shape.set_faces(faces)
	else:
		var hull := ConvexPolygonShape3D.new()
		hull.points = PackedVector3Array(solid.convex.map(_vector))
		collider.shape = hull
	var body := AnimatableBody3D.new() if solid.has("velocity") else StaticBody3D.new()
	if solid.has("velocity"):
		body.sync_to_physics = false
		_platforms.append({"body": body, "velocity": _vector(solid.velocity)})
	body.add_child(collider)
	add_child(body)


func _vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])
