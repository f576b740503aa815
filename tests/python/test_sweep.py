import json
import os
import signal
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import feelbench as fb

GRID = {"speed": "1:10:10", "gravity": range(30, 90, 2)}


def test_a_row_holds_what_that_run_gives(hopper):
    table = fb.sweep(hopper, {"speed": np.array([2, 4, 50]), "clock.hz": [25, 50]})
    assert table["speed"].tolist() == [2, 2, 4, 4, 50, 50]
    assert table["far"][:4] == pytest.approx([4, 4, 8, 8])
    assert table[2]["high"] == fb.load(hopper).run({"clock.hz": 25}).measures["high"]
    assert table["passed"].tolist() == [False, False, True, True, False, False]
    assert np.isnan(table["never"]).all()
    assert [bool(error) for error in table["error"]] == [False] * 4 + [True] * 2
    assert list(table.to_pandas()) == table.columns


def test_a_table_can_be_drawn(hopper, tmp_path):
    fb.plot_sweep(fb.sweep(hopper, GRID), "speed", "gravity", "high").save(tmp_path / "map.svg")
    assert "gravity" in (tmp_path / "map.svg").read_text()


def test_tuples_are_ranges_to_sample_and_none_is_the_bounds(hopper):
    table = fb.sweep(hopper, {"gravity": (40, 60), "speed": None}, samples=20, seeds=2)
    assert sorted(np.floor(table["gravity"][::2])) == list(range(40, 60))
    assert table["speed"].min() >= 1 and table["speed"].max() > 9.5
    assert table["seed"][:4].tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("vary", "cause"),
    [({"sped": [1]}, "did you mean 'speed'"), ({"speed": 3}, "a list"), ({"speed": []}, "empty")],
)
def test_bad_values_are_refused(hopper, vary, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.sweep(hopper, vary)


def test_the_command_and_the_function_write_one_table(cli, hopper_file, tmp_path):
    table = fb.sweep(hopper_file, {"speed": [2, 50]}, out=tmp_path / "a.csv")
    done = cli("sweep", hopper_file, "--vary", "speed=2,50", "--out", tmp_path / "b.csv", "--json")
    assert done.returncode == 0
    assert "1 of 2 runs failed" in done.stderr
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
    rows = json.loads(done.stdout)
    assert [row["far"] for row in rows] == [table["far"][0], None]
    assert rows[1]["error"] == table["error"][1]


def test_a_refused_sweep_leaves_the_old_table(cli, hopper_file, tmp_path):
    out = tmp_path / "table.csv"
    out.write_text("precious")
    assert cli("sweep", hopper_file, "--vary", "sped=1,2", "--out", out).returncode == 2
    assert out.read_text() == "precious"


def test_an_interrupted_sweep_keeps_its_rows_and_resumes(hopper, tmp_path):
    def interrupt(done, total):
        if done >= total / 3:
            signal.raise_signal(signal.SIGINT)

    out = tmp_path / "table.csv"
    with pytest.raises(fb.SweepInterrupted) as stopped:
        fb.sweep(hopper, GRID, out=out, progress=interrupt)
    assert 100 <= len(stopped.value.table) == len(out.read_text().splitlines()) - 1 < 300
    assert fb.sweep(hopper, GRID, out=out, resume=True) == fb.sweep(hopper, GRID)


def test_ctrl_c_stops_the_command_and_resume_completes_it(program, cli, hopper_file, tmp_path):
    out = tmp_path / "table.csv"
    words = ["sweep", hopper_file, "--vary", "gravity=30:90:20000", "--measure", "high"]
    with subprocess.Popen([program, *words, "--out", out], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (out.exists() and out.stat().st_size > 100):
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        assert b"--resume" in process.stderr.read()
    assert process.returncode == 130
    assert cli(*words, "--out", out, "--resume").returncode == 0
    assert out.read_text() == cli(*words).stdout


@pytest.fixture
def travelling(hopper, tmp_path):
    """A scenario whose level and machine files are gone once it is loaded."""
    folder = tmp_path / "game"
    folder.mkdir()
    (folder / "hero.json").write_text(json.dumps(hopper["actors"]["hero"]["machine"]))
    (folder / "level.map").write_text("type octile\nheight 1\nwidth 2\nmap\n.@\n")
    hopper["actors"]["hero"]["machine"] = "hero.json"
    scenario = fb.load({**hopper, "world": {"level": "level.map"}}, folder=folder)
    for path in list(folder.iterdir()):
        path.unlink()
    return scenario


@pytest.mark.parametrize(
    "make", [ThreadPoolExecutor, lambda count: ProcessPoolExecutor(count, get_context("spawn"))]
)
def test_an_executor_gives_the_local_table(travelling, make):
    with make(2) as executor:
        assert fb.sweep(travelling, GRID, executor=executor) == fb.sweep(travelling, GRID)


def test_dask_gives_the_local_table_though_a_worker_is_killed(travelling):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, distributed.Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_a_worker(done, total):
            if victims:
                os.kill(victims.pop(), signal.SIGKILL)

        table = fb.sweep(travelling, GRID, executor=client, progress=kill_a_worker)
    assert not victims
    assert table == fb.sweep(travelling, GRID)
