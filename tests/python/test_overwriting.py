"""Output replaces earlier output, and somebody's own file only when forced to."""

import pytest

import feelbench as fb

SCENARIO = '{"clock": {"frames": 1}, "actors": {"hero": {}}}\n'
RECORDING = "frame,time,x,y\n0,0,0,0\n1,0.1,1,0\n"
CHART = '<scxml xmlns="http://www.w3.org/2005/07/scxml"><state id="a"/></scxml>\n'
JUMP = "hopper.json"
CASES = [
    (["export", JUMP, "--out"], "Player.cs", "class Player {}\n"),
    (["export", JUMP, "--out"], "other.json", SCENARIO),
    (["run", JUMP, "--out"], "take.csv", RECORDING),
    (["run", JUMP, "--out"], "take.jsonl", '{"time": 0, "x": 1}\n'),
    (["sweep", JUMP, "--vary", "speed=1,2", "--out"], "take.csv", RECORDING),
    (["machine", "platformer", "--out"], "hero.scxml", CHART),
    (["machine", "platformer", "--out"], "hero.json", '{"states": {"a": {}}}'),
    (["machine", "platformer", "--out"], "README.md", "# My game\n"),
    (["schema", "--out"], "level.json", '{"layers": []}\n'),
    (["reach", JUMP, "--goal", "hero.pos.x > 0", "--out"], "other.json", SCENARIO),
    (["check", JUMP, "--update", "--junit"], "hero.xml", CHART),
    (["plot", JUMP, "--kind", "channels", "--out"], "sprite.svg", "<svg></svg>\n"),
    (["report", JUMP, "--out"], "index.html", "<title>My game</title>\n"),
]


@pytest.mark.parametrize(("words", "name", "text"), CASES, ids=[f"{c[0][0]} {c[1]}" for c in CASES])
def test_a_command_spares_a_file_that_is_not_its_own(cli, hopper_file, tmp_path, words, name, text):
    file = tmp_path / name
    file.write_text(text)
    refused = cli(*words, name, cwd=tmp_path)
    assert (refused.returncode, "--force" in refused.stderr) == (2, True), refused.stderr
    assert file.read_text() == text

    assert cli(*words, name, "--force", cwd=tmp_path).returncode == 0
    assert file.read_text() != text
    again = cli(*words, name, cwd=tmp_path)
    assert again.returncode == 0, again.stderr


def test_a_link_is_judged_by_the_file_that_it_leads_to(cli, hopper_file, tmp_path):
    (tmp_path / "player.gd").write_text("extends Node\n")
    (tmp_path / "trace.csv").symlink_to("player.gd")
    assert cli("run", hopper_file, "--out", tmp_path / "trace.csv").returncode == 2


def test_python_spares_them_too(hopper_file, tmp_path):
    run = fb.load(hopper_file).run()
    savers = {
        "take.csv": (RECORDING, run.record().save),
        "table.csv": (RECORDING, lambda out, **how: fb.sweep(hopper_file, seeds=1, out=out, **how)),
        "feel.gd": ("extends Node\n", lambda out, **how: fb.export(hopper_file, out, **how)),
        "other.json": (SCENARIO, fb.reach(hopper_file, "hero.pos.x > 0").save),
        "sprite.png": ("\x89PNG\r\n", fb.plot(run, "channels").save),
    }
    for name, (text, save) in savers.items():
        file = tmp_path / name
        file.write_bytes(text.encode("latin-1"))
        with pytest.raises(fb.Error, match="force=True"):
            save(file)
        assert file.read_bytes() == text.encode("latin-1")
        save(file, force=True)
        save(file)
