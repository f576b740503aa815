import json

import pytest

import feelbench as fb

DRAWN_AT_144 = {
    "dims": 2,
    "clock": {"hz": 144, "fixed_hz": 60, "seconds": 1},
    "actors": {"hero": {"velocity": [5, 0]}},
}
# A press on frame k acts in row k + 1, so frames 29 to 35 succeed.
PARRY = {
    "clock": {"hz": 60, "seconds": 1},
    "params": {"closes": 36},
    "actors": {
        "hero": {
            "machine": {"update": ["facing = 90 * input.parry"]},
            "input": [{"frame": 31, "parry": True}],
        }
    },
}
PARRIED = "pressed(parry) and 30 <= frame <= closes"


def saved(folder, scenario):
    path = folder / "scenario.json"
    path.write_text(json.dumps(scenario))
    return path


def test_audit_names_a_flaw_and_is_quiet_once_it_is_mended():
    (finding,) = fb.audit(DRAWN_AT_144)
    assert (finding.kind, finding.subject) == ("judder", "hero")
    assert finding.size == pytest.approx(84 / 144)
    assert fb.audit(DRAWN_AT_144, {"clock.interpolate": True}).passed


def test_the_command_gives_status_1_and_the_same_findings(cli, tmp_path):
    path = saved(tmp_path, DRAWN_AT_144)
    done = cli("audit", path, "--json")
    assert done.returncode == 1
    findings = [fb.Finding(**finding) for finding in json.loads(done.stdout)["findings"]]
    assert findings == fb.audit(path).findings
    assert "84 frames in 144" in cli("audit", path).stdout


def test_an_accepted_kind_gives_status_0_and_shows_its_reason(cli, tmp_path):
    path = saved(tmp_path, DRAWN_AT_144 | {"audit": {"accept": {"judder": "It is a retro look."}}})
    done = cli("audit", path)
    assert done.returncode == 0
    assert "It is a retro look." in done.stdout
    assert [finding.reason for finding in fb.audit(path).accepted] == ["It is a retro look."]


def test_advice_fails_nothing_and_names_its_line(cli, tmp_path):
    line = "vel = normalize(input.move) * 5"
    path = tmp_path / "tilt.json"
    hero = {"machine": {"update": ["facing = 0", line]}}
    text = json.dumps({"dims": 2, "clock": {"seconds": 1}, "actors": {"hero": hero}}, indent=1)
    path.write_text(text)
    report = fb.audit(path)
    (advice,) = report.advice
    assert report.passed
    assert (advice.kind, advice.file) == ("lost_analogue", str(path))
    assert line in text.splitlines()[advice.line - 1]

    done = cli("audit", path)
    assert done.returncode == 0
    assert f"tilt.json:{advice.line}: " in done.stdout
    assert json.loads(cli("audit", path, "--json").stdout)["advice"][0]["kind"] == "lost_analogue"
    assert not fb.audit(path, {"audit.trials": False}).advice


def test_window_counts_the_frames_on_each_side():
    found = fb.window(PARRY, "parry", PARRIED)
    assert (found.early, found.late, found.frames, found.success_rate) == (2, 4, 7, None)
    assert fb.window(PARRY, "parry", PARRIED, params={"closes": 40}).late == 8
    with pytest.raises(fb.Error, match="did you mean 'parry'"):
        fb.window(PARRY, "pary", PARRIED)


def test_the_window_command_fails_only_if_no_frame_succeeds(cli, tmp_path):
    words = ("window", saved(tmp_path, PARRY), "--press", "parry", "--goal", PARRIED, "--json")
    done = cli(*words)
    assert done.returncode == 0
    assert json.loads(done.stdout)["windows"]["window"]["frames"] == 7
    assert cli(*words, "--set", "closes=0").returncode == 1
    assert cli(*words[:4]).returncode == 2


def test_a_declared_window_is_measured_in_every_run_of_a_batch():
    scenario = fb.load(PARRY | {"windows": {"guard": {"press": "parry", "goal": PARRIED}}})
    batch = scenario.run_batch([{"closes": closes} for closes in (32, 36, 40)])
    assert list(batch.measures["guard.frames"]) == [3, 7, 11]


def test_the_tuner_widens_a_window_until_nine_players_in_ten_succeed():
    guard = {"press": "parry", "goal": PARRIED, "timing_error": 0.05, "aim": "middle"}
    scenario = PARRY | {
        "params": {"closes": {"value": 32, "min": 30, "max": 50}},
        "windows": {"guard": guard},
    }
    best = fb.tune(scenario, {"guard.success_rate": (0.89, 0.92)}, ["closes"])
    # A deviation is 3 frames, so 9 frames catch 86.6% of players, 10 90.4% and 11 93.3%.
    assert best.met
    assert int(best.params["closes"]) - 29 == 10
