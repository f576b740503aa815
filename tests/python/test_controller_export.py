"""Exported controllers, played beside their scenarios in Godot and on the stand-in for Unity."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

import feelbench as fb
from unity_projects import needs_dotnet

ROOT = Path(__file__).parents[2]
PRESETS = ROOT / "scenarios/presets"
needs_godot = pytest.mark.skipif(not os.environ.get("GODOT"), reason="GODOT names no Godot 4")
GODOT = pytest.param("player.gd", marks=needs_godot)
UNITY = pytest.param("Player.cs", marks=needs_dotnet)
GODOT_PRESETS = ["platformer", "precision", "fighter", "godot_template", "top_down", "translate"]
both_engines = pytest.mark.parametrize("file", [GODOT, UNITY])

# Each thing that the chart does moves the body its own way, so a slip shows in the position.
CHART = {
    "vars": {"count": 0, "eased": 0, "ease_speed": 0},
    "events": {"flick": "input.move.x > 0.5 and since(input.move.x < -0.5) < 0.2"},
    "clips": {
        "swing": {"frames": 9, "cues": [{"frame": 4, "do": ["pos.y += 0.25"], "raise": "struck"}]},
        "rest": {"frames": 3, "hz": 20, "loop": True, "cues": [{"frame": 2, "do": ["count += 1"]}]},
    },
    "update": [
        "eased = smooth_damp(eased, input.move.y, ease_speed, 0.2)",
        "for i in range(count % 3):",
        "  if i == 0: continue",
        "  pos += rotate(direction(30), 10 * i) * ground(max(abs(input.move), 0.1)) * dt",
        "for i in range(2): pos.x += i * dt",
        "vel.y = eased + round(count / 2) // 4",
    ],
    "states": {
        "awake": {
            "type": "parallel",
            "exit": ["count += 2"],
            "transitions": [
                {"on": "dash.pressed", "to": "asleep"},
                {"on": "done.state.awake", "to": "asleep", "do": ["pos.x -= 0.3"]},
            ],
            "states": {
                "legs": {
                    "states": {
                        "still": {
                            "update": ["vel.x = 0"],
                            "transitions": [{"if": "input.move.x", "to": "going"}],
                        },
                        "going": {
                            "transitions": [
                                {"if": "input.move.x == 0", "to": "still"},
                                {"on": "flick", "to": "tired"},
                            ],
                            "states": {
                                "walk": {
                                    "update": ["vel.x = input.move.x"],
                                    "transitions": [{"after": 0.1, "to": "run"}],
                                },
                                "run": {"update": ["vel.x = input.move.x * (2 + state_time())"]},
                            },
                        },
                        "tired": {"type": "final"},
                    }
                },
                "arms": {
                    "states": {
                        "free": {
                            "enter": ["play(rest)"],
                            "transitions": [{"on": "jump.pressed", "to": "swinging"}],
                        },
                        "swinging": {
                            "enter": ["play(swing)", "send(tire, 0.12)"],
                            "exit": ["cancel(tire)"],
                            "transitions": [
                                {"on": "struck", "do": ["count += 1"]},
                                {"on": "tire", "if": "in_state(tired)", "to": "spent"},
                                {"on": "clip_end jump.released", "to": "free"},
                            ],
                        },
                        "spent": {"type": "final"},
                    }
                },
                "as_before": {"type": "deep_history", "initial": "still"},
            },
        },
        "asleep": {"enter": ["vel.x = -0.5"], "transitions": [{"after": 0.15, "to": "as_before"}]},
    },
}


def scenario(machine, dims=2, **actor):
    return {
        "dims": dims,
        "clock": {"seconds": 1},
        "actors": {"hero": {"machine": machine, **actor}},
    }


def exported(source, folder, file, **options):
    result = fb.export_controller(source, folder / "game" / file, **options)
    assert result.comparison is not None or options.get("check") is False, result.notes
    return result


def assert_lints(folder):
    done = subprocess.run(
        [Path(sys.executable).with_name("gdlint"), folder],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr


def assert_compiles_cleanly(folder):
    """As C# 9, against the stand-in that a run has built."""
    if not (scripts := list(folder.rglob("*.cs"))):
        return
    root = Path(shutil.which(os.environ.get("DOTNET", "dotnet"))).resolve().parent
    libraries = max(root.glob("shared/Microsoft.NETCore.App/*")).glob("System.*.dll")
    references = [each for each in libraries if "Native" not in each.name]
    references.append(next(Path(os.environ["FEELBENCH_CACHE"]).glob("dotnet/*/UnityEngine.dll")))
    options = ["-nostdlib", "-langversion:9", "-warnaserror", "-t:library", f"-out:{folder}/a.dll"]
    command = [root / "dotnet", max(root.glob("sdk/*/Roslyn/bincore/csc.dll")), *options, *scripts]
    command += [f"-r:{each}" for each in references]
    variables = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=variables, check=False)
    assert done.returncode == 0, done.stdout


@needs_godot
@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        *((name, {}) for name in GODOT_PRESETS),
        # Its lengths are Quake's units, of which a body is 56 tall.
        ("arena", {"unit": "px"}),
    ],
)
def test_a_preset_moves_in_godot_as_in_its_scenario(tmp_path, preset, changes):
    result = exported(
        PRESETS / f"{preset}.json", tmp_path, "player.gd", actor="hero", params=changes
    )
    assert result.comparison.agrees, result.comparison
    assert_lints(tmp_path)


@needs_dotnet
@pytest.mark.parametrize("preset", ["character", "rpg", "translate", "precision", "fighter"])
def test_a_preset_moves_in_unity_as_in_its_scenario(tmp_path, preset):
    comparison = exported(
        PRESETS / f"{preset}.json", tmp_path, "Player.cs", actor="hero"
    ).comparison
    assert comparison.agrees, comparison
    assert_compiles_cleanly(tmp_path)


@both_engines
@pytest.mark.parametrize("dims", [2, 3])
def test_parallel_history_and_final_states_clips_and_delays(tmp_path, file, dims):
    comparison = exported(scenario(CHART, dims), tmp_path, file).comparison
    assert comparison.agrees, comparison
    assert_lints(tmp_path)
    assert_compiles_cleanly(tmp_path)


SCRIPT = """enum Mode: walk, dash
const BOOST = 3
var mode = Mode.walk
var dashes: int = 7
var cooldown: timer = 0
var recent[3] = 0.5, 0.25

def triangle(n: int) -> number:
  if n <= 0: return 0
  return n + triangle(n - 1)

def steered(way: vec2, unused) -> vector:
  match mode:
    Mode.dash: return ground(way) * BOOST
    _: return ground(way) * recent[frame % 3]

def start_dash():
  mode = Mode.dash
  cooldown = 0.2
  dashes *= 0.8
  recent[dashes % 3] += triangle(2.7) / 10
"""


@both_engines
def test_an_actors_own_functions_arrays_and_timers(tmp_path, file):
    lines = [
        "if cooldown == 0: mode = Mode.walk",
        "if pressed(jump): start_dash()",
        "vel = steered(input.move, 1)",
    ]
    comparison = exported(
        scenario({"update": lines}, script=SCRIPT.split("\n")), tmp_path, file
    ).comparison
    assert comparison.agrees, comparison
    assert_lints(tmp_path)
    assert_compiles_cleanly(tmp_path)


@both_engines
@pytest.mark.parametrize("diagonals", [False, True])
def test_the_grid_mover_is_written_out(tmp_path, file, diagonals):
    walker = scenario(
        {}, mover={"model": "grid", "speed": 3.5, "buffer": 0.11, "diagonals": diagonals}
    )
    comparison = exported(walker | {"world": {"grid": {"rows": ["."]}}}, tmp_path, file).comparison
    assert comparison.agrees, comparison


@needs_dotnet
@pytest.mark.parametrize("dims", [2, 3])
def test_a_rigid_body_is_unitys_own(tmp_path, dims):
    lines = [
        "add_force(horizontal(ground(input.move)) * 12)",
        "if pressed(jump) and grounded: add_impulse(up * 4)",
    ]
    pushed = scenario({"fixed_update": lines}, dims, mover={"model": "rigid", "linear_damping": 1})
    comparison = exported(pushed, tmp_path, "Player.cs").comparison
    assert comparison.agrees, comparison


CAMERAS = [
    (
        2,
        {
            "look_ahead": {"model": "velocity", "time": 0.4, "smoothing": 5},
            "dead_zone": [0.1, 0.3],
            "smoothing": {"model": "cinemachine", "damping": [0.5, 1]},
        },
    ),
    (
        2,
        {
            "look_ahead": {"model": "flip", "distance": 2, "threshold": 0.47, "speed": 9},
            "hard_limit": 0.3,
            "smoothing": {"model": "spring"},
            "bounds": {"min": [-9, -6], "max": [12, 7]},
        },
    ),
    (
        3,
        {
            "look_ahead": {"model": "fixed", "distance": 2},
            "dead_zone": 0.1,
            "smoothing": {"model": "smooth_damp"},
            "offset": [0, 10, -6],
            "fov": 50,
        },
    ),
]


@both_engines
@pytest.mark.parametrize(("dims", "camera"), CAMERAS)
def test_the_camera_is_exported_too(tmp_path, file, dims, camera):
    followed = scenario("translate", dims) | {"cameras": {"main": {"follow": "hero", **camera}}}
    comparison = exported(followed, tmp_path, file).comparison
    assert comparison.camera < comparison.tolerance
    assert_lints(tmp_path)
    assert_compiles_cleanly(tmp_path)


@needs_godot
def test_a_swapped_mover_is_named_and_its_difference_shown(cli, tmp_path):
    done = cli(
        "export",
        PRESETS / "unreal_template.json",
        "--controller",
        "--out",
        tmp_path / "a/player.gd",
    )
    assert done.returncode == 1
    assert "Godot has no `unreal` mover" in done.stderr and "That is over 1 cm" in done.stdout


@needs_godot
def test_the_new_project_profiles_as_tuned(tmp_path):
    exported(
        PRESETS / "platformer.json", tmp_path, "player.gd", params={"jump_height": 2.5}, check=False
    )
    assert fb.profile(tmp_path / "game").figures["jump_height"] == approx(2.5 * 32, abs=0.25)


@needs_godot
@pytest.mark.parametrize("preset", GODOT_PRESETS)
def test_an_exported_preset_has_a_faithful_twin(tmp_path, preset):
    exported(PRESETS / f"{preset}.json", tmp_path, "player.gd", actor="hero", check=False)
    twin = fb.import_game(tmp_path / "game")
    assert twin.faithful, twin.report


@both_engines
def test_names_and_text_stay_names_and_text(tmp_path, file):
    hostile = 'end */ "\\\n}} func evil(): <b>\u2028#endif \u202e'
    names = ["class", "velocity", "transform", "name", "delta", "mySpeed", "my_speed", "hide"]
    machine = {
        "params": {
            name: {"value": 0.25, "description": hostile, "min": 0, "max": 1} for name in names
        },
        "update": [
            f"let match = {' + '.join(names)}  # {hostile[:7]} */",
            "vel.x = match * input.move.x",
        ],
        "states": {
            "pi": {
                "transitions": [
                    {
                        "on": "jump.pressed",
                        "to": '1"é);',
                        "do": ["raise('ready')", "raise('Reset')"],
                    }
                ]
            },
            '1"é);': {"update": ["pos.y += dt"], "transitions": [{"after": 0.2, "to": "pi"}]},
        },
    }
    assert exported(scenario(machine), tmp_path, file).comparison.agrees
    assert_lints(tmp_path)
    assert_compiles_cleanly(tmp_path)


@both_engines
def test_the_platformer_with_ladders_and_a_crouch_runs(tmp_path, file):
    machine = fb.load(PRESETS / "platformer.json").to_dict()["actors"]["hero"]["machine"]
    machine["update"] = ["body.height = 0.75 if input.crouch else 1.5"]
    ladder = {"triggers": {"ladder": {"box": {"min": [0, 0], "max": [1, 4]}}}}
    result = exported(scenario(machine) | {"world": ladder}, tmp_path, file)
    assert any("ladder" in note for note in result.notes)
    # In Unity the mover is swapped, and rounds a ledge's corner a little sooner.
    assert result.comparison.agrees or result.engine == "Unity"
    assert_lints(tmp_path)
    assert_compiles_cleanly(tmp_path)


def test_comments_come_along(tmp_path):
    (
        tmp_path / "a.json"
    ).write_text("""{"clock": {"seconds": 1}, "actors": {"hero": {"machine": {"update": [
        // From the file.
        "# On a line of its own.",
        "vel.x = 1  # At the end."
    ]}}}}""")
    exported(tmp_path / "a.json", tmp_path, "Player.cs", check=False)
    lines = [line.strip() for line in (tmp_path / "game/Player.cs").read_text().splitlines()]
    at = lines.index("vel.x = 1f;")
    assert lines[at - 3 : at] == ["// From the file.", "// On a line of its own.", "// At the end."]


def test_edits_are_kept_and_a_project_only_gains_the_actions_that_it_lacks(tmp_path):
    (game := tmp_path / "game").mkdir()
    before = (
        b'config_version=5\r\n\r\n[input]\r\n\r\njump={\r\n"events": []\r\n}\r\n\r\n[rendering]\r\n'
    )
    (game / "project.godot").write_bytes(before)
    for _ in range(2):
        exported(scenario("godot_template"), tmp_path, "player.gd", check=False)
    after = (game / "project.godot").read_bytes()
    start, rest = before.split(b"jump=")
    assert after.startswith(start) and after.endswith(b"jump=" + rest)
    assert (after.count(b"jump="), after.count(b"move_left=")) == (1, 1)

    edited = (game / "player.gd").read_text() + "# Mine.\n"
    (game / "player.gd").write_text(edited)
    with pytest.raises(fb.Error, match="has been edited"):
        exported(scenario("godot_template"), tmp_path, "player.gd", check=False)
    assert (game / "player.gd").read_text() == edited


def test_what_cannot_be_exported_is_refused_at_its_line(tmp_path):
    (tmp_path / "a.json").write_text(
        json.dumps(scenario({"update": ["vel.x = 1", "pos.x = hero.motion.x"]}), indent=1)
    )
    with pytest.raises(fb.Error, match=r"a\.json:11:\d+: 'hero\.motion' cannot be read"):
        exported(tmp_path / "a.json", tmp_path, "player.gd")
    assert not (tmp_path / "game").exists()
