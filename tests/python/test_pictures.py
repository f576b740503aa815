import os
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.text import Text

import feelbench as fb
from feelbench.commands import main
from feelbench.pictures.drawing import RunDrawing


def texts(picture):
    return {text.get_text() for text in picture.findobj(Text)}


def drawn(picture, x, y):
    """The lines that go through exactly these points."""
    lines = (line for axes in picture.axes for line in axes.lines)
    return [line for line in lines if np.array_equal(line.get_xydata(), np.column_stack([x, y]))]


def test_a_path_is_coloured_by_state(hopper):
    run = fb.load(hopper).run()

    picture = run.plot("path")

    (path,) = picture.findobj(LineCollection)
    ground, air, ground_again = map(tuple, path.get_colors())
    assert ground == ground_again != air
    np.testing.assert_array_equal(path.get_segments()[1], run.trace["hero.pos"][25:45])
    assert {"ground", "air", "x (m)"} <= texts(picture)


def test_a_recorded_actor_is_coloured_by_whether_it_is_on_the_ground(tmp_path):
    (tmp_path / "hop.csv").write_text("time,x,y,grounded\n0,0,0,1\n1,1,1,0\n2,2,0,1\n")
    scenario = fb.load({"dims": 2, "actors": {"hero": {"recording": "hop.csv"}}}, folder=tmp_path)

    assert {"on the ground", "in the air"} <= texts(fb.plot(scenario, "path"))


def test_channels_have_a_state_strip_and_event_marks(hopper):
    run = fb.load(hopper).run()

    picture = run.plot("channels", channels="hero.vel.y")

    assert drawn(picture, run.trace["time"], run.trace["hero.vel.y"])
    assert {"air", "jump.pressed"} <= texts(picture)
    marks = [line for line in picture.axes[0].lines if line.get_marker() == "v"]
    assert [list(line.get_xdata()) for line in marks] == [[0.52]]


def test_an_earlier_run_is_dashed_behind(hopper):
    before, after = fb.load(hopper).run(), fb.load(hopper).run({"launch": 15})

    picture = after.plot(before=before)

    for x in ("hero.pos.x", "time"):
        (line,) = drawn(picture, before.trace[x], before.trace["hero.pos.y"])
        assert line.get_linestyle() == "--"


def test_time_keeps_a_part_of_the_run(hopper):
    run = fb.load(hopper).run()

    picture = run.plot("channels", time=(0.5, 1))

    assert drawn(picture, run.trace["time"][25:51], run.trace["hero.pos.y"][25:51])


def test_a_camera_picture_shows_shots_and_the_target_on_screen(scenarios):
    run = fb.load(scenarios / "look_ahead.json").run()

    picture = run.plot("camera", show="free")

    assert drawn(picture, run.trace["time"], run.trace["free.screen.x"])
    assert "free at 4.00 s" in texts(picture)
    assert "clamped" not in texts(picture)


def test_replicas_are_drawn_against_the_truth(scenarios):
    run = fb.load(scenarios / "remote_player.json").run()

    picture = run.plot("replicas")

    for channel in ("hero.pos.x", "raw.pos.x", "eased.error"):
        assert drawn(picture, run.trace["time"], run.trace[channel])


def test_a_grid_is_drawn_under_its_path_with_row_0_on_top(scenarios):
    (axes,) = fb.plot(scenarios / "grid_walk.json", "grid").axes

    (image,) = axes.images
    to_world = image.get_transform() - axes.transData
    assert to_world.transform([(1.5, 2.5)]).tolist() == [pytest.approx([1.5, 1.5])]
    assert (image.get_array()[0, 0] != image.get_array()[1, 1]).any()


def test_a_level_with_slopes_has_its_grid_drawn_under_them(scenarios):
    (axes,) = fb.plot(scenarios / "levels" / "cave.json", "grid").axes

    (image,) = axes.images
    assert len(np.unique(image.get_array().reshape(-1, 4), axis=0)) == 1


def test_a_very_long_run_is_thinned_and_keeps_its_end(hopper):
    drawing = RunDrawing(fb.load(hopper).run({"clock.seconds": 400.02}))

    assert (drawing.every, len(drawing.time), drawing.time[-1]) == (2, 10_002, 400.02)


def test_a_heat_map_averages_repeats_and_leaves_gaps():
    table = {
        "model": ["b", "b", "a", "a", "a"],
        "rate": [1, 2, 1, 2, 2],
        "lag": [5, None, 1, 2, 4],
    }

    axes = fb.plot_sweep(table, "rate", "model", "lag").axes[0]

    assert axes.images[0].get_array().tolist() == [[1, 3], [5, None]]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["a", "b"]


def test_a_variable_may_have_the_name_of_a_text_channel(hopper):
    hopper["actors"]["hero"]["vars"] = {"state": 1, "events": 2, "hitboxes": 3}

    assert {"hero", "hero.pos.y\n(m)"} <= texts(fb.plot(hopper))


def test_users_text_stays_text_and_the_bytes_repeat(hopper):
    title = r"<b>$\nothing^$</b>"

    svg = fb.plot(hopper, "path", title=title).to_bytes("svg")

    assert title in ElementTree.fromstring(svg).itertext()
    assert fb.plot(hopper, "path", title=title).to_bytes("svg") == svg


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "pth"}, "did you mean 'path'"),
        ({"kind": "camera"}, "has no camera"),
        ({"kind": "replicas"}, "has no replica"),
        ({"kind": "grid"}, "has no grid"),
        ({"view": "front"}, "no 2D view 'front'"),
        ({"show": "hreo"}, "did you mean 'hero'"),
        ({"channels": "hero.vell.x"}, "did you mean 'hero.vel.x'"),
        ({"time": (5, 6)}, "no row from 5 to 6 s"),
    ],
)
def test_a_picture_that_cannot_be_drawn_says_why(hopper, options, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.plot(hopper, **options)


def test_the_program_hands_plot_to_python_and_needs_no_display(hopper_file, cli, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}

    done = cli("plot", hopper_file, "--kind", "path", "--out", tmp_path / "a.png", env=environment)

    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_draws_traces_and_sweeps(hopper, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fb.load(hopper).run().trace.save("trace.csv")
    (tmp_path / "sweep.csv").write_text("a,b,high\n1,1,0.25\n1,2,\n2,1,3\n2,2,4\n")

    assert main(["plot", "trace.csv", "--channel", "hero.pos.y", "--out", "a.svg"]) == 0
    assert (
        main(["plot", "sweep.csv", "--x", "a", "--y", "b", "--measure", "high", "--out", "b.svg"])
        == 0
    )

    assert {"hero.pos.y", "air"} <= set(ElementTree.parse("a.svg").getroot().itertext())
    assert {"0.25", "null"} <= set(ElementTree.parse("b.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--out kept.gif", "must end in .png, .svg or .pdf"),
        ("--out kept.png --set sped=1", "did you mean 'speed'"),
        ("--out absent/a.svg --kind path", "cannot write absent/a.svg"),
        ("--out kept.png --x speed", "to draw a sweep"),
    ],
)
def test_bad_usage_ends_with_status_2_and_keeps_files(
    hopper_file, monkeypatch, capsys, words, cause
):
    monkeypatch.chdir(hopper_file.parent)
    kept = hopper_file.with_name("kept.png")
    kept.write_text("old")

    assert main(["plot", hopper_file.name, *words.split()]) == 2

    assert cause in capsys.readouterr().err
    assert kept.read_text() == "old"
