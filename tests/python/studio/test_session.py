import json
import re
import shutil

import pytest

import feelbench as fb
from feelbench.editing import text_files
from feelbench.studio.session import Session
from feelbench.studio.sliders import arranged
from feelbench.studio.targeting import meet


def saved(session):
    session.save()
    session.refresh()
    assert session.error is None
    return text_files.read(session.workspace.scenario)


def test_a_slider_changes_only_its_number_and_the_saved_run_is_the_ghost(session, hop):
    before = hop.read_text()
    session.set_parameters({"gravity": 40})
    session.refresh()
    # Velocity is updated first: the apex is v^2 / 2g - v dt / 2.
    assert session.run.measures["hero.jump_height"] == pytest.approx(5 - 1 / 6, abs=0.005)
    assert session.ghost.measures["hero.jump_height"] == pytest.approx(4 - 1 / 6, abs=0.005)
    assert saved(session) == before.replace('"value": 50', '"value": 40')
    assert session.ghost is None


def test_a_parameter_is_written_where_it_is_defined_if_that_is_in_the_folder(hop):
    beside, below = hop.with_name("beside.json"), hop.parent / "below" / "a.json"
    below.parent.mkdir()
    beside.write_text('{"extends": "hop.json"}')
    below.write_text('{"extends": "../hop.json"}')
    for file, gravity in ((beside, 30), (below, 20)):
        session = Session(str(file))
        session.set_parameters({"gravity": gravity})
        saved(session)
    assert beside.read_text() == '{"extends": "hop.json"}'
    assert fb.load(hop).params["gravity"].value == 30
    assert json.loads(below.read_text())["params"] == {"gravity": 20}


def test_targets_move_only_the_sliders_that_they_need_and_no_locked_one(session):
    tuning = meet(session.run, {"hero.top_speed": 9}, locked=[])
    assert tuning.params == {"speed": pytest.approx(9, rel=0.002)}
    with pytest.raises(fb.Error, match="No unlocked slider moves flight"):
        meet(session.run, {"flight": 0.5}, locked=["gravity"])


@pytest.fixture
def computed(hop):
    """Its gravity is 50, by a formula."""
    params = (
        '"rise": 4, "apex": 0.4, "twice": "2 * rise", "gravity": {"value": "twice / (apex * apex)"'
    )
    hop.write_text(hop.read_text().replace('"gravity": {"value": 50', params))
    return Session(str(hop))


@pytest.mark.parametrize(
    ("locked", "moved", "value"), [([], "rise", 2.56), (["rise"], "apex", 0.5)]
)
def test_the_slider_of_a_formula_moves_what_it_reads(computed, locked, moved, value):
    computed.locked = set(locked)
    computed.set_parameters({"gravity": 32})
    assert '"twice": "2 * rise", "gravity": {"value": "twice / (apex * apex)"' in saved(computed)
    assert computed.run.scenario.params[moved].value == pytest.approx(value)
    assert computed.run.scenario.params["gravity"].value == pytest.approx(32)
    computed.locked = {"rise", "apex"}
    with pytest.raises(fb.Error, match="no one unlocked slider brings that to 40"):
        computed.set_parameters({"gravity": 40})


def test_the_tuner_moves_what_a_formula_reads(computed):
    tuning = meet(computed.run, {"hero.jump_height": 3}, locked=["apex"])
    assert (tuning.met, list(tuning.params)) == (True, ["rise"])


def test_a_rename_reaches_the_scenarios_measures(session, hop):
    before = hop.read_text()
    session.edit_machine("rename", ["state", "air", "aloft"])
    assert saved(session) == before.replace('"air"', '"aloft"').replace("(air)", "(aloft)")


def test_a_state_moved_into_a_group_keeps_its_comments(session):
    session.edit_machine("group_states", [["air"]])
    assert saved(session).count('\n                // The launch.\n                "enter"') == 1


def test_a_nested_state_takes_the_comments_round_it(hop):
    noted = hop.read_text().replace('"air"}]},', '"air"}]}, // At rest.')
    hop.write_text(noted.replace('"idle": {', '// The first.\n          "idle": {'))
    session = Session(str(hop))
    session.edit_machine("group_states", [["idle"]])
    assert re.search(r'"group".*// The first.\s+"idle": [^\n]* // At rest.\n', saved(session), re.S)


def test_comments_pass_from_json_to_scxml_and_back(hop):
    hop.write_text(hop.read_text().replace('"air"}]},', '"air"}]}, // At rest -- for now.'))
    session = Session(str(hop))
    session.save_machine_as("hero.scxml")
    assert re.search(r'<!-- At rest - - for now. -->\s+<state id="idle"', session.source().text)
    assert re.search(r"<!-- The launch. -->\s+<onentry>", session.source().text)
    session.save_machine_as("hero.json")
    assert re.search(r'// The launch.\s+"enter"', session.source().text)


def test_an_invalid_edit_keeps_the_last_run_and_is_placed(session, hop):
    good, path = session.run, ["states", "idle", "transitions", 0, "if"]
    session.edit_machine("set_field", [path, "groundd"])
    session.refresh()
    assert session.run is good
    [problem] = session.problems()
    assert (problem["path"], problem["severity"]) == (path, "error")
    assert "did you mean 'grounded'" in problem["message"]
    session.save()
    assert Session(str(hop)).problems() == [problem]


@pytest.fixture(params=['"vel.y = 20 / speed * speed"', '"hz": "10 * speed"'])
def fragile(request, hop):
    """A speed of 0 fails: in the run, or as the scenario is loaded."""
    old = '"hz": 60' if "hz" in request.param else '"vel.y = 20"'
    hop.write_text(hop.read_text().replace(old, request.param))
    return Session(str(hop))


def test_sliders_show_a_value_that_fails(fragile):
    fragile.set_parameters({"speed": 0, "gravity": 40})
    fragile.refresh()
    assert fragile.error
    assert fragile.parameter_values() == {"speed": 0, "gravity": 40}


def test_a_saved_value_that_fails_is_reopened_and_can_be_mended(fragile, hop):
    fragile.set_parameters({"speed": 0})
    fragile.save()
    again = Session(str(hop))
    assert again.error
    again.set_parameters({"speed": 6})
    saved(again)


def test_a_saved_play_that_lacks_a_windows_press_is_reopened(scenarios, tmp_path):
    session = Session(file := shutil.copy(scenarios / "timing/gap.json", tmp_path))
    session.start_playing().advance([{"move": [1, 0]}] * 10)
    session.stop_playing(keep_input=True, keep_sliders=False)
    session.save()
    assert "leap" in Session(file).error


def test_a_saved_text_that_is_not_json_is_reopened_until_something_else_edits_it(session, hop):
    session.workspace.edit({str(hop): "{,"})
    session.save()
    again = Session(str(hop))
    assert ("hop.json:1:2" in again.error, again.actors) == (True, [])
    hop.write_text("{, ")
    with pytest.raises(fb.Error):
        Session(str(hop))


def test_editing_a_preset_makes_a_copy_for_all_who_share_it(scenarios, tmp_path):
    session = Session(shutil.copy(scenarios / "combat/knock_out.json", tmp_path))
    before = session.run.measures
    session.edit_machine("rename", ["state", "knocked_out", "out"])
    text = saved(session)
    assert text.count('"machine": "knock_out_fighter.json"') == 2
    assert "// Speeds are in units" in (tmp_path / "knock_out_fighter.json").read_text()
    assert session.run.measures == before


def test_a_machine_saved_as_scxml_and_back_runs_the_same(session, hop):
    before = session.run.hash
    for name in ("hero.scxml", "hero.json"):
        session.save_machine_as(name)
        assert fb.load(hop).run().hash == before
        assert f'"machine": "{name}"' in hop.read_text()
    assert session.machine_choices()[:2] == ["hero.json", "hero.scxml"]
    for name in ("hop.json", "../out.json", "hero.txt"):
        with pytest.raises(fb.Error):
            session.save_machine_as(name)


@pytest.fixture
def scxml(scenarios, tmp_path):
    shutil.copy(scenarios / "combat/hero.scxml", tmp_path)
    return Session(shutil.copy(scenarios / "combat/action_platformer.json", tmp_path))


def test_edits_to_scxml_change_only_what_they_touch(scxml):
    scxml.actor = "hero"
    before = scxml.source().text
    scxml.edit_machine("rename", ["state", "fall", "drop"])
    scxml.edit_machine("add_transition", [["hurt"], {"on": "a", "if": "health < 1", "to": "dead"}])
    last = '    <transition fb:after="stun" target="drop"/>\n'
    added = '    <transition event="a" cond="health &lt; 1" target="dead" />\n'
    assert scxml.source().text == before.replace('"fall"', '"drop"').replace(last, last + added)


@pytest.mark.parametrize("elsewhere", ["", "<!-- From another editor. -->"])
def test_save_as_leaves_the_original_machine_alone(scxml, tmp_path, elsewhere):
    scxml.actor, original = "hero", tmp_path / "hero.scxml"
    scxml.edit_machine("rename", ["state", "fall", "drop"])
    original.write_text(before := original.read_text() + elsewhere)
    scxml.save_machine_as("other.scxml")
    assert original.read_text() == before
    assert 'id="drop"' in (tmp_path / "other.scxml").read_text()
    assert not scxml.workspace.unsaved


@pytest.mark.parametrize("typo", ["<transiton ", "<transition <"])
def test_a_typo_in_scxml_is_opened_at_its_actor(scxml, tmp_path, typo):
    chart = tmp_path / "hero.scxml"
    chart.write_text(chart.read_text().replace("<transition ", typo, 1))
    again = Session(scxml.workspace.scenario)
    assert ("hero.scxml:" in again.error, again.actor) == (True, "hero")


def test_save_as_leaves_the_machine_of_an_extended_file_alone_and_working(hop):
    before, own = hop.read_text(), hop.with_name("own.json")
    own.write_text('{"extends": "hop.json"}')
    session = Session(str(own))
    session.edit_machine("rename", ["state", "air", "aloft"])
    with pytest.raises(fb.Error, match="would keep the old machine"):
        session.save_machine_as("hero.json")
    session.workspace.undo()
    session.edit_machine("rename", ["state", "idle", "rest"])
    session.save_machine_as("hero.json")
    assert hop.read_text() == before
    assert fb.load(own).run().trace["hero.state"][-1] == "rest"


def test_every_kind_of_edit_fits_into_scxml(scxml):
    scxml.actor = "hero"
    hurt = ["states", "hurt"]
    for operation, *values in [
        ("add_state", "hurt", [10, 20]),
        ("delete_states", ["state"]),
        ("group_states", ["jump", "fall"]),
        ("duplicate_states", ["standing"]),
        ("move_states", ["firing"], ""),
        ("make_initial", "run"),
        ("reorder_transition", "hurt", 2, 0),
        ("set_field", [*hurt, "enter"], ["raise(ouch)", "health -= 1"]),
        ("set_field", [*hurt, "exit"], None),
        ("set_field", [*hurt, "transitions", 0, "do"], ["health += 1"]),
        ("set_field", ["states", "dead", "type"], None),
        ("set_field", ["clips", "fire", "frames"], 14),
        ("rename", "clip", "fire", "bang"),
        ("delete_states", ["run_2"]),
    ]:
        scxml.edit_machine(operation, values)
    saved(scxml)
    text = scxml.source().text
    assert "<!-- The hero of action_platformer.json." in text
    assert '\n      <state id="fall"><transition event="landed" target="idle"/></state>' in text


def test_what_is_played_replays_exactly_with_its_slider_moves(session, hop):
    performance = session.start_playing()
    performance.advance([{"move": [1, 0]}] * 10 + [{"jump": True}] + [{"jump": False}] * 5)
    session.set_parameters({"gravity": 25})
    performance.advance([{"move": [-1, 0]}] * 200)
    seen = performance.simulation["hero.pos"]
    session.stop_playing(keep_input=True, keep_sliders=False)
    assert '"clock": {"hz": 60, "frames": 216}' in saved(session)
    trace = fb.load(hop).run().trace
    assert tuple(trace["hero.pos"][-1]) == seen
    assert trace["hero.vel.x"][1] == 6
    assert seen[0] == pytest.approx(6 * (16 - 200) / 60)
    assert trace["hero.pos.y"].max() > 6


def test_saving_in_play_writes_the_sliders_and_what_is_kept_still_replays(session, hop):
    performance = session.start_playing()
    performance.advance([{"move": [1, 0]}] * 30)
    session.set_parameters({"speed": 3})
    assert session.unsaved_names == "speed"
    saved(session)
    assert (fb.load(hop).params["speed"].value, session.unsaved_names) == (3, "")
    performance.advance([{}] * 30)
    seen = performance.simulation["hero.pos.x"]
    session.stop_playing(keep_input=True, keep_sliders=False)
    saved(session)
    assert fb.load(hop).run().trace["hero.pos.x"][-1] == seen == pytest.approx(3)


@pytest.fixture
def pair(tmp_path):
    """Two actors that go at `run`, which is computed from a `walk` that one of them overrides."""
    machine = {"params": {"drift": 0}, "update": ["vel.x = run + drift * input.move.x"]}
    actors = {"a": {"machine": machine, "params": {"walk": 5}}, "b": {"machine": machine}}
    document = {"clock": {"frames": 2}, "params": {"walk": 1, "run": "2 * walk"}, "actors": actors}
    (tmp_path / "pair.json").write_text(json.dumps(document))
    return Session(str(tmp_path / "pair.json"))


def test_what_is_computed_for_one_actor_has_a_slider_beside_its_source(pair):
    assert arranged(pair.run.scenario) == ["walk", "run", "a.params.walk", "a.params.run", "drift"]


@pytest.mark.parametrize(
    ("slider", "speeds"), [("walk", [10, 6]), ("a.params.walk", [6, 2]), ("a.params.run", [3, 2])]
)
def test_a_slider_moves_the_same_actors_in_play_as_at_rest(pair, slider, speeds):
    performance = pair.start_playing()
    assert performance.actor == "a"
    pair.set_parameters({slider: 3})
    performance.advance([{}] * 2)
    assert [performance.simulation[f"{actor}.vel.x"] for actor in "ab"] == speeds

    pair.stop_playing(keep_input=False, keep_sliders=True)
    pair.refresh()
    assert [pair.run.trace[f"{actor}.vel.x"][-1] for actor in "ab"] == speeds


def test_play_takes_the_place_of_recorded_input(hop):
    rows = "".join(f"{frame},{frame % 2},0\n" for frame in range(121))
    (hop.parent / "take.csv").write_text(f"frame,input.move.x,input.move.y\n{rows}")
    hop.write_text(hop.read_text().replace('"input":', '"recorded_input": "take.csv", "input":'))
    session = Session(str(hop))

    session.start_playing().advance([{"move": [-1, 0]}] * 60)
    seen = session.performance.simulation["hero.pos.x"]
    session.stop_playing(keep_input=True, keep_sliders=False)
    saved(session)

    assert fb.load(hop).run().trace["hero.pos.x"][-1] == seen == pytest.approx(-6)
