import pytest

from feelbench.studio.machine_edits import MachineEditor
from feelbench.studio.renaming import Renaming
from feelbench.studio.workspace import RefusedError

MACHINE = {
    "initial": "ground",
    "clips": {"run": {"cues": [{"frame": 1, "raise": "step"}]}},
    "routines": {"run": ["play(run)"]},
    "layout": {"run": [1, 2]},
    "states": {
        "ground": {
            "initial": {"to": "run"},
            "transitions": [{"on": "done.state.run step", "if": "In('run')", "to": "air"}],
            "states": {
                "run": {"description": "in_state(run)", "enter": ["run()", "raise(step)"]},
                "runner": {"transitions": [{"on": "hit", "to": "run"}, {"on": "x", "to": "run"}]},
            },
        },
        "air": {"update": ["run = state_time(run) + foe.in_state(run) + hero.in_state( run )"]},
    },
}


def renamed(*pairs):
    text = repr(MACHINE)
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def editor():
    return MachineEditor(MACHINE, ["hero"])


def inner(editor):
    return editor.machine["states"]["ground"]["states"]


def test_renaming_a_state_reaches_every_reference_and_nothing_else(editor):
    editor.rename("state", "run", "jog")
    assert repr(editor.machine) == renamed(
        ("'run': [1, 2]", "'jog': [1, 2]"),
        ("'to': 'run'", "'to': 'jog'"),
        ("state.run", "state.jog"),
        ("In('run')", "In('jog')"),
        ("'run': {'description'", "'jog': {'description'"),
        ("state_time(run)", "state_time(jog)"),
        ("( run )", "( jog )"),
    )


@pytest.mark.parametrize(
    ("kind", "old", "changes"),
    [
        ("clip", "run", [("'run': {'cues'", "'jog': {'cues'"), ("play(run)", "play(jog)")]),
        ("routine", "run", [("'run': ['play", "'jog': ['play"), ("run()", "jog()")]),
        ("event", "step", [("step", "jog")]),
    ],
)
def test_each_kind_of_name_is_renamed_apart(editor, kind, old, changes):
    editor.rename(kind, old, "jog")
    assert repr(editor.machine) == renamed(*changes)


def test_a_rename_follows_longer_events_and_named_actors_but_not_comments():
    lines = ["if größe: raise(hit.hard); raise(hitch)  # raise(hit)", "  else: send('hit')"]
    machine = {"update": lines, "transitions": [{"on": "hit.hard hitch"}]}
    assert Renaming("event", {"hit": "blow"}).in_machine(machine) == {
        "update": [
            "if größe: raise(blow.hard); raise(hitch)  # raise(hit)",
            "  else: send('blow')",
        ],
        "transitions": [{"on": "blow.hard hitch"}],
    }
    scenario = {"expect": ["count(in_state(hero.run)) > count(in_state(foe.run))"]}
    assert Renaming("state", {"run": "jog"}, ["hero"]).in_scenario(scenario) == {
        "expect": ["count(in_state(hero.jog)) > count(in_state(foe.run))"]
    }


def test_an_unusual_name_is_quoted_in_scripts_and_a_bad_one_is_refused(editor):
    editor.rename("state", "run", "run-2")
    assert "state_time('run-2')" in editor.machine["states"]["air"]["update"][0]
    for name in ("air", "two words", ""):
        with pytest.raises(RefusedError):
            editor.rename("state", "runner", name)


def test_a_duplicate_leads_within_itself_and_out_as_before(editor):
    assert editor.duplicate_states(["ground", "run"]) == ["ground_2"]
    assert list(editor.machine["states"]) == ["ground", "ground_2", "air"]
    twin = editor.machine["states"]["ground_2"]
    assert twin["states"]["runner_2"]["transitions"][0]["to"] == twin["initial"]["to"] == "run_2"
    assert twin["transitions"][0]["to"] == "air"


def test_deleting_a_state_takes_what_led_to_it(editor):
    editor.delete_states(["run"])
    assert inner(editor) == {"runner": {}}
    assert "initial" not in editor.machine["states"]["ground"]
    assert "layout" not in editor.machine


def test_one_transition_is_added_to_and_retargeted_in_many_states(editor):
    editor.add_transition(["run", "air"], {"on": "hit", "to": "run"})
    editor.retarget(["run", "runner"], "run", "air", "hit")
    targets = [t["to"] for state in inner(editor).values() for t in state["transitions"]]
    assert targets == ["air", "air", "run"]
    assert editor.machine["states"]["air"]["transitions"] == [{"on": "hit", "to": "run"}]


def test_grouping_keeps_the_initial_state_and_a_state_cannot_hold_itself(editor):
    assert editor.group_states(["run", "runner"]) == ["group"]
    assert list(inner(editor)["group"]["states"]) == ["run", "runner"]
    assert editor.machine["states"]["ground"]["initial"] == {"to": "run"}
    with pytest.raises(RefusedError, match="inside itself"):
        editor.move_states(["ground"], "run")
