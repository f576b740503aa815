"""Exported source compiles, whatever the user's names and text."""

import json
import os
import subprocess

import pytest

import feelbench as fb

# Prints each name in capitals that a constant could clash with.
LIST_NAMES = """extends SceneTree
func _init():
	var names = Array(ClassDB.get_class_list()) + Array(Engine.get_singleton_list())
	names += Array(ClassDB.class_get_integer_constant_list("RefCounted"))
	for type in TYPE_MAX:
		names.append(type_string(type))
	for name in names:
		if name == name.to_upper():
			print("name ", name)
	quit()
"""
COUNT_CONSTANTS = """extends SceneTree
func _init():
	print("count ", load("res://feel.gd").get_script_constant_map().size())
	quit()
"""
ODD_NAMES = ["pi", "ok", "key_a", "tau", "tau_value", "größe", "turn°", "_1", "_"]
ODD_TEXT = 'one\rtwo \u202e"three" */ \\'


def write_scenario(folder, names):
    params = {name: {"value": 1e-7, "description": ODD_TEXT} for name in names}
    path = folder / "odd.json"
    path.write_text(json.dumps({"clock": {"frames": 1}, "params": params, "actors": {"hero": {}}}))
    return path


def run_in_godot(project, script):
    godot = os.environ.get("GODOT") or pytest.skip("GODOT does not name a Godot 4")
    (project / "project.godot").write_text("config_version=5\n")
    (project / "main.gd").write_text(script)
    done = subprocess.run(
        [godot, "--headless", "--path", project, "--script", "main.gd"],
        env={**os.environ, "HOME": str(project)},
        capture_output=True,
        text=True,
        timeout=60,
        check=True,
    )
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return done.stdout.splitlines()


def test_godot_compiles_parameters_named_as_its_own_classes_and_constants(tmp_path):
    lines = run_in_godot(tmp_path, LIST_NAMES)
    names = {line.split()[1].lower() for line in lines if line.startswith("name ")}
    assert {"jsonrpc", "connect_deferred"} <= names
    names.update(ODD_NAMES)
    fb.export(write_scenario(tmp_path, names), tmp_path / "feel.gd")
    assert f"count {len(names)}" in run_in_godot(tmp_path, COUNT_CONSTANTS)


def test_a_header_compiles_with_a_keyword_for_its_name(cli, tmp_path):
    header = tmp_path / "feel.hpp"
    done = cli("export", write_scenario(tmp_path, ODD_NAMES), "--name", "class", "--out", header)
    assert done.returncode == 0
    source = tmp_path / "use.cpp"
    source.write_text('#include "feel.hpp"\nstatic_assert(classValues::kPi == 1e-7);\n')
    subprocess.run(["c++", "-std=c++17", "-Wall", "-Werror", "-fsyntax-only", source], check=True)
