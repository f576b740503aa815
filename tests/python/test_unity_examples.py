"""The example projects, through each command, and the C# that feelbench itself gives to users."""

import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

import feelbench as fb
from unity_projects import EXAMPLES, load, needs_dotnet, played

pytestmark = needs_dotnet

ROOT = Path(__file__).parents[2]
LEAD = "Vector2.ClampMagnitude(((Vector2)Input.mousePosition - middle) / middle.y, 1f) * lookAhead"
POINTER = "(Vector2)(Camera.main.ScreenToWorldPoint(Input.mousePosition) - target.position)"


def edited(example, folder, file="", old="", new=""):
    copy = shutil.copytree(EXAMPLES / example, folder / example)
    if file:
        text = (copy / "Assets" / file).read_text()
        assert old in text
        (copy / "Assets" / file).write_text(text.replace(old, new))
    return copy


def findings(cli, project):
    done = cli("audit", project, "--json")
    assert done.returncode in (0, 1), done.stderr
    return {each["kind"]: each for each in json.loads(done.stdout)["findings"]}


def test_the_translate_movers_profile_follows_from_its_script():
    figures = fb.profile(EXAMPLES / "unity_translate").figures
    assert figures["top_speed"] == approx(5, rel=1e-3)
    assert figures["time_to_top_speed"] == approx(1 / 3)
    assert figures["jump_height"] == approx(
        sum((6 - 9.81 * 0.02 * k) * 0.02 for k in range(1, 31)), abs=1e-3
    )
    assert (figures["air_jumps"], figures["coyote_time"]) == (0, 0)


def test_a_class_for_each_state_shows_as_the_actors_state():
    timeline = [
        {"at": 0.5, "move": [0, 1]},
        {"at": 1, "Jump": True},
        {"at": 1.3, "Jump": False, "move": [0, 0]},
    ]
    states = played(EXAMPLES / "unity_states", timeline, seconds=3)["hero.state"]
    assert list(states[[20, 50, 70, 179]]) == ["IdleState", "WalkState", "FlyState", "IdleState"]


def test_a_prefab_alone_stands_on_a_floor():
    trace = played(
        EXAMPLES / "unity_states", [{"at": 0, "Vertical": 1}], scene="Assets/Player.prefab"
    )
    assert trace["hero.grounded"][-1] == 1
    assert trace["hero.vel.z"][-1] == approx(4, rel=1e-3)


def test_the_shooters_camera_is_traced_and_leads_to_the_mouse():
    trace = played(
        EXAMPLES / "unity_shooter", [{"at": 0, "mouse": [0, 0.5], "Fire1": True}], seconds=3
    )
    assert trace["camera.pos"][-1] - trace["camera.pos"][0] == approx([0, 1.5], abs=1e-3)
    assert trace["hero.shots"][-1] == 1


@pytest.mark.parametrize("example", ["unity_states", "unity_shooter"])
def test_the_audit_raises_nothing_on_a_sound_example(cli, example):
    assert findings(cli, EXAMPLES / example) == {}


@pytest.mark.parametrize(
    ("lead", "symptom", "file"),
    [
        (f"{POINTER} / 2f", "runs off", "LookAheadCamera.cs"),
        (f"({POINTER}).normalized * lookAhead", "aim turns", "LookAheadCamera.cs"),
        ('(Vector2)target.Find("Gun").right * lookAhead', "aim turns", "Shooter.cs"),
    ],
)
def test_the_audit_finds_a_camera_that_feeds_back_on_the_mouse(cli, tmp_path, lead, symptom, file):
    found = findings(cli, edited("unity_shooter", tmp_path, "LookAheadCamera.cs", LEAD, lead))
    assert symptom in found["camera_feedback"]["message"]
    line = (
        Path(found["camera_feedback"]["file"])
        .read_text()
        .splitlines()[found["camera_feedback"]["line"] - 1]
    )
    assert found["camera_feedback"]["file"].endswith(file) and "ScreenToWorldPoint" in line


def test_a_lead_that_is_kept_inside_the_view_is_no_feedback(cli, tmp_path):
    limited = f"Vector2.ClampMagnitude({POINTER} / 3f, lookAhead)"
    assert (
        findings(cli, edited("unity_shooter", tmp_path, "LookAheadCamera.cs", LEAD, limited)) == {}
    )


def test_the_audit_finds_a_flickering_is_grounded(cli, tmp_path):
    found = findings(
        cli, edited("unity_states", tmp_path, "HeroState.cs", "GroundPush = 2f", "GroundPush = 0f")
    )
    assert {"grounded_flicker", "state_flapping"} <= set(found)


def test_the_audit_finds_a_press_that_is_read_in_fixed_update(cli, tmp_path):
    found = findings(
        cli, edited("unity_translate", tmp_path, "Mover.cs", "void Update", "void FixedUpdate")
    )
    assert found["lost_input"]["size"] == approx(100 / 6)
    assert (
        "GetButtonDown"
        in Path(found["lost_input"]["file"])
        .read_text()
        .splitlines()[found["lost_input"]["line"] - 1]
    )


def test_tune_chooses_a_value_and_writes_it_into_the_scene(cli, tmp_path):
    project = edited("unity_translate", tmp_path)
    done = cli("tune", project, "--target", "hero.profile.jump_height=2.5", "--write")
    assert done.returncode == 0, done.stderr
    assert fb.profile(project).figures["jump_height"] == approx(2.5, rel=0.01)
    assert "Main.unity" in done.stdout and "jumpImpulse" in done.stdout


def test_init_guards_the_feel_of_a_project(cli, tmp_path):
    project = edited("unity_states", tmp_path)
    assert cli("init", project).returncode == 0
    assert cli("check", project / "feel").returncode == 0
    stats = project / "Assets/Stats.asset"
    stats.write_text(stats.read_text().replace("walkSpeed: 4", "walkSpeed: 4.2"))
    assert cli("check", project / "feel").returncode == 1


def test_the_recorder_writes_what_the_run_itself_traces(tmp_path):
    recording = tmp_path / "recording.csv"
    attach = f'gameObject.AddComponent<FeelbenchRecorder>().file = @"{recording}";'
    # A run ends with no OnDestroy, so the recorder is taken off before that.
    attach += " Destroy(GetComponent<FeelbenchRecorder>(), 2f); currentState = new FlyState();"
    project = edited("unity_states", tmp_path, "Hero.cs", "currentState = new FlyState();", attach)
    shutil.copy(ROOT / "engines/unity/recorder/FeelbenchRecorder.cs", project / "Assets")
    timeline = [{"at": 0.2, "Horizontal": 1}, {"at": 0.6, "Jump": True}, {"at": 0.9, "Jump": False}]
    live = load(project, timeline, seconds=2.5).run().trace
    recorded = fb.load({"actors": {"hero": {"recording": str(recording)}}}).run().trace
    for name in ("hero.pos", "hero.grounded"):
        assert recorded[name][:110] == approx(live[name][:110], abs=1e-5)
    assert list(recorded["hero.input.jump"][:110]) == list(live["hero.input.Jump"][:110])

    take = str(recording)
    check = {
        "game": {"unity": str(EXAMPLES / "unity_states")},
        "actors": {"real": {"recording": take}, "hero": {"node": "Player", "recorded_input": take}},
        "clock": {"hz": 60},
        "measures": {"gap": "highest(distance(hero.pos, real.pos))"},
    }
    assert fb.load(check).run().measures["gap"] < 1e-4


def test_exported_values_compile_and_keep_their_values(cli, tmp_path):
    reads = "exported = Tuning.Gravity; currentState = new FlyState(); }"
    reads += " private float exported; private void Unused() {"
    project = edited("unity_states", tmp_path, "Hero.cs", "currentState = new FlyState();", reads)
    done = cli(
        "export",
        ROOT / "scenarios/jump.json",
        "--set",
        "gravity=31.5",
        "--name",
        "Tuning",
        "--out",
        project / "Assets/Tuning.cs",
    )
    assert done.returncode == 0, done.stderr
    assert played(project)["hero.exported"][0] == 31.5


def test_a_speed_with_an_extra_delta_time_is_given_by_the_fixed_step(cli, tmp_path):
    eased = "Vector2.MoveTowards(body.velocity, stick * speed, acceleration * Time.fixedDeltaTime)"
    project = edited("unity_shooter", tmp_path, "Shooter.cs", eased, "stick * 150 * Time.deltaTime")
    scene = project / "Assets/Main.unity"
    scene.write_text(scene.read_text().replace("m_Interpolate: 1", "m_Interpolate: 0"))
    found = findings(cli, project)["extra_dt"]
    assert found["size"] == approx(150 / 50, rel=1e-3)
    assert "with 50 steps a second" in found["message"]
