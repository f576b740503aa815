"""Random GDScript expressions give the same values in the engine and in a twin."""

import os
import random
import re

import numpy as np

import feelbench as fb
from godot_projects import document, played, write_project

COUNT = 60
FRAMES = 40
# For each type: its leaves, and then its forms, in which a capital stands for an expression.
FORMS = {
    "F": (
        ["a", "b", "0.5", "-2.25", "3.0", "PI", "delta"],
        [
            *("(F + F)", "(F - I)", "(F * F)", "(F / (2.0 + absf(F)))", "(I / 4.0)", "(-F)"),
            *("(F if B else F)", "signf(F)", "minf(F, F)", "max(F, F)", "clampf(F, -1.0, 2.0)"),
            *("floorf(F)", "roundf(F)", "ceilf(F)", "sqrt(absf(F))", "pow(absf(F), 1.5)", "sin(F)"),
            *("atan2(F, 0.7)", "exp(-absf(F))", "fmod(F, 1.7)", "fposmod(F, 1.7)", "tanh(F)"),
            *("lerpf(F, F, 0.3)", "move_toward(F, F, 0.4)", "lerp_angle(F, F, 0.3)", "float(I)"),
            *("remap(F, -1, 3, 0, 10)", "smoothstep(-1.0, 2.0, F)", "ease(F, -2.5)", "float(B)"),
            *("wrapf(F, -1.1, 2.3)", "snappedf(F, 0.3)", "pingpong(F, 1.3)", "deg_to_rad(F)"),
            "cubic_interpolate(F, F, F, 1.0, 0.3)",
            "Tween.interpolate_value(F, 2.0, 0.3, 1.0, Tween.TRANS_BACK, Tween.EASE_IN_OUT)",
            *("V.x", "V.length()", "V.dot(V)", "V.cross(V)", "W.y", "W.distance_to(W)"),
        ],
    ),
    "I": (
        ["n", "3", "-7"],
        [
            *("(I + I)", "(I * 3)", "(I / 2)", "(I % 5)", "posmod(I, 4)", "int(F)", "roundi(F)"),
            *("(I & 6)", "(I | 3)", "(absi(I) >> 1)", "clampi(I, -2, 5)", "wrapi(I, -2, 3)"),
            *("signi(I)", "(I if B else I)", "int(B)", "floori(F)"),
        ],
    ),
    "B": (
        ["(n % 2 == 0)", "(a > 0)"],
        ["(F < F)", "(I == I)", "(B and B)", "(B or B)", "(not B)", "(I in [1, 2, 3])"],
    ),
    "V": (
        ["Vector2(a, b)", "Vector2(0.3, -1.2)"],
        [
            *("Vector2(F, I)", "(V + V)", "(V * F)", "(V * V)", "(V / 3)", "V.normalized()"),
            *("V.rotated(F)", "V.lerp(V, 0.3)", "V.move_toward(V, 0.6)", "V.limit_length(1.5)"),
            *("V.abs()", "V.orthogonal()", "V.slide(Vector2(0.6, 0.8))", "Vector2.from_angle(F)"),
            *("V.bounce(Vector2(0.6, 0.8))", "(Transform2D(F, V) * V)"),
        ],
    ),
    "W": (
        ["Vector3(b, 0.4, a)", "Vector3.FORWARD"],
        [
            *("Vector3(F, F, I)", "(W - W)", "(W * F)", "W.cross(W)", "W.limit_length(2)"),
            *("W.rotated(Vector3.UP, F)", "(Basis.from_euler(W) * W)", "W.move_toward(W, 0.5)"),
            "(Quaternion(Vector3.RIGHT, F) * W)",
        ],
    ),
}
SCRIPT = """
extends CharacterBody2D
var n := -9
{declarations}
func _physics_process(delta: float):
	n += 1
	var a := n * 0.377 + 0.013
	var b := 2.1 * sin(n * 1.3 + 0.2)
{assignments}
	move_and_slide()
"""


def expression(source, kind, depth):
    leaves, forms = FORMS[kind]
    if depth == 0:
        return source.choice(leaves)
    return re.sub(
        r"\b[FIBVW]\b",
        lambda found: expression(source, found[0], source.randrange(depth)),
        source.choice(forms),
    )


def test_random_expressions_agree_with_the_engine(tmp_path):
    source = random.Random(os.environ.get("FEELBENCH_FUZZ_SEED", "0"))
    texts = {f"r{index}": expression(source, "F", 4) for index in range(COUNT)}
    script = SCRIPT.format(
        declarations="\n".join(f"var {name} := 0.0" for name in texts),
        assignments="\n".join(f"\t{name} = {text}" for name, text in texts.items()),
    )
    measures = {f"last_{name}": f"final(hero.{name})" for name in texts}
    project = write_project(tmp_path, played("main", script))
    scenario = document(project, frames=FRAMES, measures=measures)

    twin = fb.import_game(scenario)
    assert twin.report["unsupported"] == []
    in_game = fb.load(scenario).run().trace
    in_twin = twin.scenario().run({"clock.frames": FRAMES}).trace
    for name, text in texts.items():
        expected = in_game[f"hero.{name}"]
        np.testing.assert_allclose(in_twin[f"hero.{name}"], expected, 1e-5, 1e-5, err_msg=text)
