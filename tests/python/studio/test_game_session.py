"""The studio on a real game."""

import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

from feelbench.studio.session import Session
from feelbench.studio.sliders import arranged
from feelbench.studio.targeting import meet

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def script(tmp_path):
    shutil.copy(EXAMPLES / "godot_gap.json", tmp_path)
    return shutil.copytree(EXAMPLES / "godot", tmp_path / "godot") / "player.gd"


def height(session):
    session.poll()
    session.refresh()
    assert session.error is None
    return session.run.measures["hero.jump_height"]


def rise(speed, gravity):
    return approx(speed**2 / (2 * gravity) + speed / 120, abs=0.3)


def test_a_slider_plays_the_game_and_only_save_writes_it(script):
    before = script.read_text()
    session = Session(str(script.parent))
    sliders = arranged(session.run.scenario)
    assert sliders.index("JUMP_VELOCITY") < sliders.index("floor_max_angle")
    assert "coyote_left" not in sliders
    session.set_parameters({"JUMP_VELOCITY": -500})
    assert height(session) == rise(500, 1200)
    assert session.ghost.measures["hero.jump_height"] == rise(420, 1200)
    assert (session.workspace.unsaved_names, script.read_text()) == ("JUMP_VELOCITY", before)

    session.workspace.save()
    session.save_game()
    assert script.read_text() == before.replace("-420.0", "-500.0")
    assert height(session) == rise(500, 1200)
    assert not session.workspace.unsaved
    session.workspace.undo()
    assert height(session) == rise(420, 1200)
    assert session.workspace.unsaved


def test_no_edit_in_the_page_starts_another_game(script, hop, monkeypatch):
    session = Session(str(hop))
    monkeypatch.setenv("FEELBENCH_CACHE", str(cache := hop.parent / "cache"))
    session.workspace.edit({str(hop): json.dumps({"game": {"godot": str(script.parent)}})})
    session.workspace.save()
    session.poll()
    session.refresh()
    assert "only the game that it was started with" in session.error
    assert not cache.exists()


def test_an_edit_in_the_games_editor_joins_the_sliders(script):
    session = Session(str(script.parents[1] / "godot_gap.json"))
    tried = []
    assert meet(session.run, {"hero.top_speed": 200}, ["acceleration"], tried.append).met
    assert 0 < tried[-1] < 40
    session.set_parameters({"JUMP_VELOCITY": -440})
    edited = script.read_text().replace("GRAVITY = 1200.0", "GRAVITY = 1150.00")
    script.write_text(edited)
    assert height(session) == rise(440, 1150)
    session.save_game()
    assert script.read_text() == edited.replace("-420.0", "-440.0")


def test_a_game_is_driven_on_its_twin_and_plays_the_input_that_is_kept(script):
    steps = [{"move": [1, 0], "jump": False}] * 20 + [{"move": [1, 0], "jump": True}] * 10
    in_folder = Session(str(script.parent)).start_playing()
    assert {"move", "jump"} <= {each["name"] for each in in_folder.inputs}
    in_folder.advance(steps)

    session = Session(str(script.parents[1] / "godot_gap.json"))
    played = session.start_playing()
    played.advance(steps)
    session.stop_playing(keep_input=True, keep_sliders=False)
    session.refresh()

    assert session.error is None
    end = session.run.trace["hero.pos"][-1]
    assert end[1] > 40
    for performance in (in_folder, played):
        assert list(performance.simulation["hero.pos"]) == approx(list(end), abs=0.25)
