"""The movers that an engine lacks, as script lines, which are then exported like any others."""

from __future__ import annotations

from typing import Any

from feelbench.exporting.engine import Subject
from feelbench.exporting.source import Source, source_of_lines

CONTACTS = ("grounded", "on_wall", "on_ceiling", "floor_normal", "wall_normal")

_PIXEL_ROUTINES = {
    "move_level": [
        "let pixels = round(dot(remainder, axis) / pixel_size)",
        "remainder -= axis * (pixels * pixel_size)",
        "let stride = axis * (sign(pixels) * pixel_size)",
        "for pixel in range(abs(pixels)):",
        "  let rise = 0",
        "  while rise <= (step_height if was_on_floor else 0):",
        "    if rise > 0 and test_move(up * (rise * pixel_size)): rise = step_height + 1; break",
        "    pos.y += rise * pixel_size",
        "    let is_clear = not test_move(stride)",
        "    pos.y -= rise * pixel_size",
        "    if is_clear: break",
        "    rise += 1",
        "  if rise > (step_height if was_on_floor else 0):",
        "    remainder -= axis * dot(remainder, axis)",
        "    vel -= axis * dot(vel, axis)",
        "    return",
        "  pos += stride + up * (rise * pixel_size)",
    ],
    "round_corner": [
        "# It slips past the corner of a ceiling, but never against its heading.",
        "for side in range(2):",
        "  let stride = axis * (pixel_size * (2 * side - 1))",
        "  if dot(wanted, stride) < 0: continue",
        "  for pixel in range(1, corner_correction + 1):",
        "    if test_move(stride * pixel): break",
        "    pos += stride * pixel",
        "    if not test_move(up * pixel_size): pos.y += pixel_size; has_slipped = true; return",
        "    pos -= stride * pixel",
    ],
    "move_upright": [
        "let pixels = round(remainder.y / pixel_size)",
        "remainder.y -= pixels * pixel_size",
        "for pixel in range(abs(pixels)):",
        "  if not test_move(up * (sign(pixels) * pixel_size)):",
        "    pos.y += sign(pixels) * pixel_size",
        "    continue",
        "  remainder.y = 0",
        "  has_slipped = false",
        "  if pixels > 0: axis = direction(0); round_corner()",
        "  if dims == 3 and pixels > 0 and not has_slipped: axis = direction(90); round_corner()",
        "  if not has_slipped: vel.y = 0; own_on_ceiling = pixels > 0",
        "  return",
    ],
    "feel_wall": [
        "let ahead = axis * sign(dot(wanted, axis))",
        "if length(ahead) > 0 and test_move(ahead * pixel_size):",
        "  own_on_wall = true",
        "  own_wall_normal = -ahead",
    ],
}
_PIXEL = [
    "# It moves by whole pixels, and keeps the fraction for the next step.",
    "wanted = vel",
    "was_on_floor = own_grounded",
    "own_on_wall = false; own_on_ceiling = false; own_wall_normal = vel * 0",
    "remainder += vel * dt",
    "axis = direction(0); move_level(); feel_wall()",
    "if dims == 3: axis = direction(90); move_level(); feel_wall()",
    "move_upright()",
    "own_grounded = wanted.y <= 0 and test_move(up * -pixel_size)",
    "own_floor_normal = up * own_grounded",
]

_GRID_ROUTINES = {
    "notice_press": [
        "let lean = abs(input.move) * (sqrt(2) - 1 if diagonals else 1)",
        "let way = sign(input.move) * (length(input.move) > dead_zone)",
        "if abs(input.move.x) < lean.y: way.x = 0",
        "if abs(input.move.y) < lean.x: way.y = 0",
        "# Going back to the present direction must not replace a tap of another.",
        "let resumes = length(held) > 0 and abs(wrap_angle(facing - angle(way))) < 1",
        "if way != held and length(way) > 0 and length(stride) > 0 and buffer > 0 and not resumes:",
        "  buffered = way; buffer_left = buffer",
        "held = way",
    ],
    "begin_step": [
        "let way = buffered if length(buffered) > 0 else held",
        "let across = ground(vec(way.x, 0)) * cell_size",
        "let along = ground(vec(0, way.y)) * cell_size",
        "let walls = test_move(across) + test_move(along) if way.x * way.y != 0 else 0",
        "if way.x * way.y != 0 and not diagonals:",
        "  # Of two keys it takes the one that is clear, else keeps its facing, else goes across.",
        (
            "  let goes_along = test_move(across) if walls == 1 else "
            "abs(wrap_angle(facing - angle(along))) < 1"
        ),
        "  way = vec(0, way.y) if goes_along else vec(way.x, 0)",
        "  walls = 0",
        "if length(way) > 0 and abs(wrap_angle(facing - angle(way))) >= 1:",
        "  facing = angle(way); turn_left = turn_time",
        "let turning = min(turn_left, time_left)",
        "turn_left -= turning; time_left -= turning",
        "if length(way) == 0 or time_left <= 1e-6: time_left = 0; return",
        "buffered = vec(0, 0)",
        "cell_start = pos",
        "pos += ground(way) * (0.75 * cell_size)",
        "let is_taken = walls > corners or test_move(ground(way) * (0.25 * cell_size))",
        "pos = cell_start",
        (
            "if is_taken or way.x * way.y == 0 and test_move(ground(way) * "
            "cell_size): time_left = 0; return"
        ),
        "stride = ground(way) * cell_size",
    ],
    "continue_step": [
        "let rate = step_speed * (sprint if input.sprint else 1) * cell_size / length(stride)",
        "let arrives = progress + rate * time_left >= 1 - 1e-5",
        "let used = min(time_left, (1 - progress) / rate) if arrives else time_left",
        "progress = 1 if arrives else progress + rate * used",
        "time_left -= used; buffer_left -= used",
        "if buffer_left < -1e-6: buffered = vec(0, 0)",
        "pos = cell_start + stride * progress",
        "if arrives: stride = stride * 0; progress = 0",
    ],
}
_GRID = [
    "# It steps from cell to cell. Time that is left on arrival goes into the next step.",
    "let before = pos",
    "notice_press()",
    "time_left = dt",
    "while time_left > 1e-6:",
    "  if length(stride) > 0: continue_step()",
    "  else: begin_step()",
    "vel = (pos - before) / dt",
]

_RIGID = [
    "vel += impulse / mass + (force / mass - up * body_gravity) * dt",
    "vel = vel / (1 + linear_damping * dt) if dims == 2 else vel * max(1 - linear_damping * dt, 0)",
    "force = force * 0; impulse = impulse * 0",
]
_RIGID_FRICTION = [
    "if own_grounded and vel.y < 0:",
    "  vel = move_toward(horizontal(vel), vel * 0, -vel.y * floor_friction) + vertical(vel)",
]

_UNREAL = [
    "let push = clamp_length(horizontal(movement_input), 1)",
    "movement_input = movement_input * 0",
    "if not wants_jump: has_jumped = false; hold_left = 0",
    "if wants_jump and own_grounded and not has_jumped:",
    "  vel.y = jump_z_velocity; has_jumped = true; hold_left = jump_max_hold_time",
    "elif hold_left > 0:",
    "  vel.y = max(vel.y, jump_z_velocity)",
    "hold_left = max(hold_left - dt, 0)",
    "if hold_left == 0: wants_jump = false",
    "let walks = own_grounded and vel.y <= 0",
    "let pace = horizontal(vel)",
    "let grip = ground_friction if walks else falling_lateral_friction",
    "let top_speed = max(max_walk_speed * length(push), min_analog_walk_speed)",
    "if length(push) == 0:",
    "  let braking = braking_deceleration_walking if walks else braking_deceleration_falling",
    (
        "  pace = move_toward(pace, pace * 0, (grip * braking_friction_factor * "
        "length(pace) + braking) * dt)"
    ),
    "else:",
    (
        "  let boost = air_control_boost_multiplier if length(pace) < "
        "air_control_boost_velocity_threshold else 1"
    ),
    "  pace -= (pace - normalize(push) * length(pace)) * min(grip * dt, 1)",
    "  pace += push * (max_acceleration * (1 if walks else min(air_control * boost, 1)) * dt)",
    "  pace = clamp_length(pace, top_speed)",
    "# Half of gravity comes before the move, and the other half before the next.",
    "let pull = 0 if walks else body_gravity * dt * (0.5 if own_grounded else 1)",
    "vel = pace + up * (vel.y - pull)",
]
_UNREAL_SETTINGS = """jump_z_velocity jump_max_hold_time ground_friction falling_lateral_friction
max_walk_speed min_analog_walk_speed braking_deceleration_walking braking_deceleration_falling
braking_friction_factor air_control air_control_boost_multiplier
air_control_boost_velocity_threshold max_acceleration"""


def mover_source(subject: Subject, is_engines: bool) -> Source | None:
    """Its `update` goes before the engine's own move, if there is one."""
    zero = [0] * subject.dims
    variables: dict[str, Any] = {
        f"own_{name}": zero if "normal" in name else 0 for name in CONTACTS
    }
    routines = {}

    def own(*names: str) -> dict[str, float]:
        return {name: subject.setting(name) for name in names}

    if subject.mover == "pixel":
        lines, routines = _PIXEL, _PIXEL_ROUTINES
        settings = own("corner_correction", "step_height") | {
            "pixel_size": subject.setting("pixel_size", 1)
        }
        variables |= dict.fromkeys(("remainder", "wanted", "axis"), zero) | {
            "was_on_floor": 0,
            "has_slipped": 0,
        }
    elif subject.mover == "grid":
        lines, routines = _GRID, _GRID_ROUTINES
        settings = own("sprint", "turn_time", "buffer") | {
            "dead_zone": subject.setting("dead_zone", 0.2)
        }
        settings["diagonals"] = float(subject.written_mover.get("diagonals", False))
        settings["corners"] = ("never", "one_wall", "always").index(
            subject.written_mover.get("corners", "never")
        )
        settings |= {"step_speed": subject.setting("speed"), "cell_size": subject.cell_size}
        variables |= {"held": [0, 0], "buffered": [0, 0], "stride": zero, "cell_start": zero}
        variables |= dict.fromkeys(("buffer_left", "turn_left", "time_left", "progress"), 0)
    elif subject.mover == "rigid":
        lines = _RIGID if is_engines else _RIGID + _RIGID_FRICTION
        friction = subject.setting("friction")
        settings = own("mass", "linear_damping") | {"body_gravity": subject.gravity}
        settings["floor_friction"] = (
            (0.4 * friction) ** 0.5 if subject.dims == 2 else 0.6 + friction
        )
        variables |= {"force": zero, "impulse": zero}
    elif subject.mover == "unreal":
        lines = _UNREAL
        settings = own(*_UNREAL_SETTINGS.split()) | {"body_gravity": subject.gravity}
        variables |= {"movement_input": zero, "wants_jump": 0, "has_jumped": 0, "hold_left": 0}
    else:
        return None
    machine = {"params": settings, "vars": variables, "routines": routines, "update": lines}
    return source_of_lines(subject.dims, machine)
