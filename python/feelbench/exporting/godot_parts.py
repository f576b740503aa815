"""Functions that an exported GDScript may need. See `Engine` for the words after a dollar sign."""

# A line is wrapped when its words have been filled in.
# ruff: noqa: E501

PARTS = {
    "is blocked": """
## Whether a solid would stop the body from moving by that much.
func _is_blocked(by: $Vector) -> bool:
	var from_here := global_transform
	from_here.origin = $pos$to_engine
	return test_move(from_here, by$to_engine, null, safe_margin)
""",
    "cast ray": """
func _cast_ray(ray_start: $Vector, by: $Vector) -> Dictionary:
	var ray_end := ray_start + by
	var query := PhysicsRayQueryParameters$D.create(ray_start$to_engine, ray_end$to_engine, collision_mask, [get_rid()])
	var found := get_world_$d().direct_space_state.intersect_ray(query)
	if not found.is_empty():
		ray_end = found.position$from_engine
	return {"hit": not found.is_empty(), "distance": ray_start.distance_to(ray_end), "normal": found.get("normal", $Vector.ZERO), "point": ray_end}
""",
    "overlaps": """
## Whether the body, moved by that much, would overlap an Area or a solid in that group.
func _overlaps(group: StringName, by: $Vector) -> bool:
	var query := PhysicsShapeQueryParameters$D.new()
	query.shape = $collider.shape
	query.transform = $collider.global_transform.translated(by$to_engine)
	query.collide_with_areas = true
	for found: Dictionary in get_world_$d().direct_space_state.intersect_shape(query):
		if found.collider.is_in_group(group):
			return true
	return false
""",
    "touches": """
## Whether the last move met a solid in that group.
func _touches(group: StringName) -> bool:
	for slide_index: int in get_slide_collision_count():
		if get_slide_collision(slide_index).get_collider().is_in_group(group):
			return true
	return false
""",
    "aim, 2": """
func _aim() -> Vector2:
	return get_global_mouse_position()$from_engine
""",
    "aim, 3": """
## Where the mouse points, at the height of the body's feet.
func _aim() -> Vector3:
	var viewer := get_viewport().get_camera_3d()
	if viewer == null:
		return $pos
	var pointer := get_viewport().get_mouse_position()
	var found: Variant = Plane(Vector3.UP, $pos$to_engine).intersects_ray(viewer.project_ray_origin(pointer), viewer.project_ray_normal(pointer))
	return $pos if found == null else found$from_engine
""",
    "resize": """
## The feet stay where they are.
func _resize(new_height: float) -> void:
	$collider.shape.$height = (new_height - $inset)$to_engine
	$collider.position.y = ${up}new_height / 2.0$to_engine
""",
    "send delayed": """
func _send_delayed(later: Event, wait_for: float, send_id: String) -> void:
	var entry := {"event": later, "left": maxf(wait_for, 0.0) - $lateness, "id": send_id}
	var entry_index := $delayed.size()
	while entry_index > 0 and $delayed[entry_index - 1].left > entry.left:
		entry_index -= 1
	$delayed.insert(entry_index, entry)
""",
    "cancel delayed": """
func _cancel_delayed(send_id: String) -> void:
	for entry: Dictionary in $delayed.duplicate():
		if entry.id == send_id:
			$delayed.erase(entry)
""",
    "age delayed": """
func _age_delayed() -> void:
	for entry: Dictionary in $delayed:
		entry.left -= $dt
""",
    "send due": """
## A delay that starts in a late event's handler counts from when that was due.
func _send_due() -> void:
	while not $delayed.is_empty() and $delayed[0].left <= $slack:
		var entry: Dictionary = $delayed.pop_front()
		$lateness = -entry.left
		$send(entry.event)
	$lateness = 0.0
""",
}
