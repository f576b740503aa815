"""`run`, `check`, `diff` and `schema`, as a user calls them."""

import csv
import json
from xml.etree import ElementTree

import jsonschema
import pytest


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def blessed(cli, hopper_file):
    assert cli("check", hopper_file, "--update").returncode == 0
    return hopper_file


def test_run_reports_through_its_status(cli, hopper_file):
    passed = cli("run", hopper_file, "--json")
    failed = cli("run", hopper_file, "--set", "speed=5")
    refused = cli("run", hopper_file, "--set", "speed=11")

    result = json.loads(passed.stdout)
    assert (passed.returncode, result["frames"], result["measures"]["never"]) == (0, 100, None)
    assert result["expect"] == [{"text": "near(far, 8, 1e-9)", "passed": True}]
    assert failed.returncode == 1
    assert "far is 10" in failed.stdout
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "from 1 to 10" in refused.stderr


def test_a_usage_error_reads_like_any_other(cli, hopper_file):
    done = cli("run", hopper_file, "--jsno")

    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")
    assert "--jsno" in done.stderr


def test_csv_and_json_lines_hold_the_same_trace(cli, hopper_file, tmp_path):
    for name in ("a.csv", "a.jsonl"):
        cli("run", hopper_file, "--out", tmp_path / name)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    lines = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]

    assert [int(row["frame"]) for row in rows] == list(range(101))
    assert [float(row["hero.pos.y"]) for row in rows] == [line["hero.pos.y"] for line in lines]
    assert cli("diff", tmp_path / "a.csv", tmp_path / "a.jsonl").returncode == 0


def test_diff_finds_the_frame_of_the_jump(cli, hopper_file, tmp_path):
    cli("run", hopper_file, "--out", tmp_path / "a.csv")
    cli("run", hopper_file, "--out", tmp_path / "b.csv", "--set", "launch=10.001")
    done = cli("diff", tmp_path / "a.csv", tmp_path / "b.csv", "--json")

    assert done.returncode == 1
    assert json.loads(done.stdout)["first_frame"] == 26
    assert "hero.pos.y" in json.loads(done.stdout)["channels"]


def test_a_failing_run_keeps_the_earlier_trace(cli, hopper_file, tmp_path):
    trace = tmp_path / "a.csv"
    trace.write_text("earlier")
    edit(hopper_file, "vel.y = launch", "vel.y = launch / 0")

    assert cli("run", hopper_file, "--out", trace).returncode == 2
    assert trace.read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "hopper.json"}


def test_a_missing_golden_trace_fails_unless_none_is_wanted(cli, hopper_file):
    assert cli("check", hopper_file).returncode == 1
    edit(hopper_file, '"dims"', '"golden": false, "dims"')
    assert cli("check", hopper_file).returncode == 0


def test_a_change_is_named_with_its_frame_values_and_measures(cli, blessed, tmp_path):
    assert cli("check", tmp_path).returncode == 0
    edit(blessed, '"launch": 10', '"launch": 12')
    done = cli("check", tmp_path, "--junit", tmp_path / "report.xml")

    assert done.returncode == 1
    for fact in ("frame 26", "hero.vel.y: 9 -> 11", "measures that moved", "  high: 0."):
        assert fact in done.stdout
    assert "frame 26" in ElementTree.parse(tmp_path / "report.xml").find(".//failure").text


def test_a_tolerance_accepts_a_small_change(cli, blessed):
    edit(blessed, '"launch": 10', '"launch": 9.9999999')

    assert cli("check", blessed).returncode == 1
    assert cli("check", blessed, "--tolerance", "1e-6").returncode == 0


def test_only_the_golden_files_columns_are_compared(cli, blessed):
    golden = blessed.with_suffix(".golden.csv")
    lines = [",".join(line.split(",")[:3]) for line in golden.read_text().splitlines()]
    golden.write_text("\r\n".join(lines))
    assert cli("check", blessed).returncode == 0
    golden.write_text("\n".join(lines[:50]))
    assert cli("check", blessed).returncode == 1


def test_a_folder_skips_partial_files_but_not_broken_ones(cli, blessed, tmp_path):
    (tmp_path / "tuning.json").write_text('{"clock": {"hz": 30}, "params": {"speed": 1}}')
    (tmp_path / "machine.json").write_text('{"initial": "a", "states": {"a": {}}}')
    done = cli("check", tmp_path)
    assert done.returncode == 0
    assert "1 passed, 2 skipped" in done.stdout

    (tmp_path / "typo.json").write_text('{"clock": {"secnods": 1}, "actors": {}}')
    done = cli("check", tmp_path)
    assert done.returncode == 2
    assert "did you mean 'seconds'?" in done.stderr
    assert "1 passed" in done.stdout


def test_every_shipped_scenario_fits_the_schema(cli, scenarios, hopper):
    from feelbench._core import parse_file

    schema = json.loads(cli("schema").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    documents = [parse_file(path.read_text(), path.name) for path in scenarios.rglob("*.json")]
    whole = [document for document in documents if {"actors", "extends"} & set(document)]

    assert len(whole) > 6
    for document in whole:
        validator.validate(document)
    assert not validator.is_valid({**hopper, "clock": {"hz": -1}})
    assert not validator.is_valid({**hopper, "clok": {}})


def test_the_settings_page_is_up_to_date(cli, scenarios):
    from runpy import run_path

    page = run_path(scenarios.parent / "tools" / "settings_page.py")["page"]
    written = (scenarios.parent / "docs" / "settings.md").read_text(encoding="utf-8")

    assert written == page(json.loads(cli("schema").stdout)), "run ./dev docs"


def test_the_tables_of_measures_are_up_to_date(cli, scenarios):
    from runpy import run_path

    page = run_path(scenarios.parent / "tools" / "measures_page.py")["page"]
    written = (scenarios.parent / "docs" / "measures.md").read_text(encoding="utf-8")

    assert written == page(json.loads(cli("schema").stdout), written), "run ./dev docs"


def test_stored_measures_catch_what_a_thinned_trace_misses(cli, hopper_file):
    edit(hopper_file, '"dims"', '"trace": {"channels": ["hero.pos.x"], "every": 50}, "dims"')
    assert cli("check", hopper_file, "--update").returncode == 0
    edit(hopper_file, '"launch": 10', '"launch": 20')
    done = cli("check", hopper_file)
    assert (done.returncode, "  high: 0." in done.stdout) == (1, True)

    edit(hopper_file, '"launch": 20', '"launch": 10')
    edit(hopper_file, '"high"', '"top"')
    assert "(missing)" in cli("check", hopper_file).stdout
    hopper_file.with_suffix(".golden.measures").unlink()
    assert cli("check", hopper_file).returncode == 1


@pytest.mark.parametrize(
    "broken",
    [
        '"expect": ["far > 9", ',
        '"reach": [{"goal": "hero.pos.x < -99", "budget": 50}], "expect": [',
    ],
)
def test_a_failing_scenario_keeps_its_golden_files(cli, blessed, tmp_path, broken):
    edit(blessed, '"launch": 10', '"launch": 12')
    edit(blessed, '"expect": [', broken)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    assert cli("check", blessed, "--update").returncode == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_golden_files_are_replaced_together(cli, blessed):
    trace = blessed.with_suffix(".golden.csv").read_text()
    blessed.with_suffix(".golden.measures").chmod(0o400)
    edit(blessed, '"launch": 10', '"launch": 12')

    assert cli("check", blessed, "--update").returncode == 2
    assert blessed.with_suffix(".golden.csv").read_text() == trace


def test_a_golden_file_without_its_scenario_fails(cli, blessed, tmp_path):
    (tmp_path / "gone.golden.csv").write_text("frame\n0\n")
    done = cli("check", tmp_path)
    assert (done.returncode, "1 passed, 1 failed" in done.stdout) == (1, True)


def test_linked_folders_are_checked_once_and_broken_links_fail(cli, blessed, tmp_path):
    outer = tmp_path / ".outer"
    outer.mkdir()
    for name in ("one", "two"):
        (outer / name).symlink_to(tmp_path)
    (tmp_path / "circle").symlink_to(outer)
    assert cli("check", outer).stdout.endswith("\n1 passed\n")
    (outer / "lost").symlink_to("nowhere")
    assert cli("check", outer).returncode == 2


@pytest.mark.parametrize("key", ["expect", "reach"])
def test_checks_that_no_scenario_inherits_are_not_skipped(cli, blessed, tmp_path, key):
    (tmp_path / "rules.json").write_text(json.dumps({key: ["true"]}))
    assert cli("check", tmp_path).returncode == 2
    edit(blessed, '"dims"', '"extends": "rules.json", "dims"')
    assert cli("check", tmp_path).returncode == 0
