import ast
import json
import math
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import feelbench as fb
from feelbench import _core
from feelbench.errors import require


def test_measures_follow_the_formulas(hopper):
    run = fb.load(hopper).run()

    assert run.frames == 100
    assert run.measures["far"] == pytest.approx(4 * 2)
    # Semi-implicit Euler: v^2 / 2g, less half a step at the launch speed.
    assert run.measures["high"] == pytest.approx(10**2 / (2 * 50) - 10 / 50 / 2)
    assert run.measures["never"] is None
    assert run.units["hero.top_speed"] == "m/s"
    assert run.passed


def test_a_run_equals_the_programs(hopper, hopper_file, cli):
    printed = json.loads(cli("run", hopper_file, "--set", "gravity=30", "--json").stdout)

    for source in (hopper, hopper_file, str(hopper_file)):
        run = fb.load(source).run(params={"gravity": 30})
        assert (run.hash, run.measures) == (printed["hash"], printed["measures"])


def test_params_change_one_run_and_with_params_all(hopper):
    scenario = fb.load(hopper)
    changed = scenario.with_params({"speed": np.float32(2), "clock.seconds": np.int64(1)})

    failed = scenario.run({"speed": 5}).expect[0]

    assert (failed.passed, failed.detail) == (False, "far is 10")
    assert scenario.run().measures["far"] == pytest.approx(8)
    assert changed.run().measures["far"] == pytest.approx(2)
    assert changed.to_dict()["params"]["speed"]["value"] == 2


def test_parameters_have_bounds_and_the_place_that_defines_them(hopper_file):
    child = hopper_file.with_name("child.json")
    child.write_text('{"extends": "hopper.json",\n "params": {"speed": 7}}')

    params = fb.load(child).params

    speed = params["speed"]
    assert (speed.value, speed.min, speed.max, speed.unit) == (7, 1, 10, "m/s")
    assert (speed.file, speed.line, speed.column) == (str(child), 2, 22)
    assert (params["gravity"].file, params["gravity"].max) == (str(hopper_file), math.inf)


def test_a_pickle_carries_the_scenarios_files(hopper_file):
    folder = hopper_file.parent
    scenario = fb.load({"extends": "hopper.json"}, folder=folder).with_params({"speed": 3})
    run = fb.load(hopper_file).run({"speed": 3})
    pickled = pickle.dumps((scenario, run))
    hopper_file.unlink()

    scenario_again, run_again = pickle.loads(pickled)

    assert scenario_again.run().hash == run_again.hash == run.hash


def test_a_loaded_dict_may_be_changed_afterwards(hopper):
    scenario = fb.load(hopper)
    hopper["params"]["gravity"] = 1

    assert pickle.loads(pickle.dumps(scenario)).params["gravity"].value == 50


def test_texts_stand_in_for_files(hopper_file):
    edited = hopper_file.read_text().replace('"gravity": 50', '"gravity": 9')

    assert fb.load(hopper_file, texts={str(hopper_file): edited}).params["gravity"].value == 9


def test_an_error_has_the_programs_message(hopper_file, cli):
    hopper_file.write_text(hopper_file.read_text().replace('"position"', '"positon"'))

    with pytest.raises(fb.Error, match="did you mean 'position'") as caught:
        fb.load(hopper_file)

    assert cli("run", hopper_file).stderr == f"error: {caught.value}\n"


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"sped": 1}, "did you mean 'speed'"),
        ({"speed": 11}, "from 1 to 10"),
        ({"speed": math.nan}, "'speed' must be a finite number"),
        ({"speed": {1, 2}}, "'speed' holds a set"),
    ],
)
def test_bad_values_are_refused(hopper, params, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.load(hopper).run(params)


def test_a_dict_that_holds_itself_is_refused(hopper):
    hopper["world"] = hopper

    with pytest.raises(fb.Error, match="nesting is deeper"):
        fb.load(hopper)


def test_an_unknown_measure_is_a_key_error_with_the_nearest_name(hopper):
    with pytest.raises(KeyError, match="did you mean 'high'"):
        fb.load(hopper).run().measures["hihg"]


def test_an_unread_input_draws_a_warning(hopper):
    hopper["actors"]["hero"]["input"].append({"at": 1, "dash": True})

    with pytest.warns(fb.ScenarioWarning, match="never reads the input 'dash'"):
        fb.load(hopper)


def test_a_missing_extra_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)

    with pytest.raises(ImportError, match=r"a table needs pandas.*pip install.*feelbench\[all\]"):
        require("pandas", "a table")


def test_the_stub_declares_what_the_native_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    stub = ast.parse(Path(fb.__file__).with_name("_core.pyi").read_text())
    declared = {node.name: node for node in stub.body if hasattr(node, "name")}

    assert public(declared) == public(dir(_core))
    for name, node in declared.items():
        if isinstance(node, ast.ClassDef):
            members = (each.name if hasattr(each, "name") else each.target.id for each in node.body)
            assert public(members) == public(dir(getattr(_core, name)))


def test_importing_the_package_needs_no_extra():
    code = "import feelbench, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"pandas", "matplotlib", "scipy", "pyarrow", "ipywidgets"} & set(loaded)


@pytest.mark.parametrize(
    "call",
    [
        lambda scenario: scenario.run(),
        lambda scenario: scenario.run_batch([{}] * 4),
        lambda scenario: fb.Simulation(scenario).step(10**9),
    ],
)
def test_ctrl_c_from_another_thread_stops_a_long_call(hopper, call):
    """That thread can run only because the call has released the GIL."""
    scenario = fb.load(hopper | {"clock": {"hz": 50, "frames": 10**9}})
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    started = time.process_time()

    with pytest.raises(KeyboardInterrupt):
        timer.start()
        call(scenario)

    assert time.process_time() - started < 5, "it ran to the end"
