"""What users write stays text in every output, and untidy files are read rightly or refused."""

import csv
import json
import os
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

ODD = '=1+1,"</script><img/src=x>]]>&amp;$x$*/\\'


@pytest.fixture
def odd_file(tmp_path):
    """A scenario with that text wherever text can stand."""
    machine = {"states": {ODD: {"transitions": [{"if": f"time > 9 # {ODD}\n{ODD}", "to": ODD}]}}}
    scenario = {
        "description": ODD,
        "dims": 2,
        "clock": {"frames": 2},
        "params": {"speed": {"value": 1, "unit": ODD, "description": f"one\nint two;\r{ODD}"}},
        "actors": {"hero": {"machine": machine}},
        "measures": {ODD: "speed"},
        "expect": [f"speed < 0 # {ODD}\x01\uffff"],
    }
    path = tmp_path / "odd.json"
    path.write_text(json.dumps(scenario))
    return path


def test_a_spreadsheet_runs_no_cell_of_a_trace_or_a_sweep(cli, odd_file, tmp_path):
    cli("run", odd_file, "--out", tmp_path / "trace.csv")
    rows = csv.DictReader((tmp_path / "trace.csv").read_text().splitlines())
    assert {row["hero.state"] for row in rows} == {"'" + ODD}
    table = cli("sweep", odd_file, "--vary", "speed=2,3").stdout
    assert [row["'" + ODD] for row in csv.DictReader(table.splitlines())] == ["2", "3"]


def test_such_a_golden_trace_reads_back(cli, odd_file):
    cli("check", odd_file, "--update")
    assert json.loads(cli("check", odd_file, "--json").stdout)["scenarios"][0]["difference"] is None


def test_junit_is_well_formed_whatever_it_quotes(cli, odd_file, tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.json")).write_text("{")
    cli("check", tmp_path, "--junit", tmp_path / "report.xml", errors="replace")
    report = ElementTree.parse(tmp_path / "report.xml")
    assert ODD in report.find(".//failure").text
    assert "caf?.json" in report.find(".//error").text


def test_diagrams_quote_names_and_guards(cli, odd_file, tmp_path):
    for name in ("a.dot", "a.mmd"):
        assert cli("machine", odd_file, "--out", tmp_path / name).returncode == 0
    assert "img" not in re.sub(r'"(\\.|[^"\\\n])*"', "", (tmp_path / "a.dot").read_text())
    mermaid = (tmp_path / "a.mmd").read_text()
    assert "<" not in mermaid
    assert ODD in re.sub(r"#(\d+);", lambda code: chr(int(code[1])), mermaid)


@pytest.mark.parametrize(("format", "comment"), [("godot", "#"), ("csharp", "//"), ("cpp", "//")])
def test_exported_source_keeps_descriptions_in_comments(cli, odd_file, format, comment):
    lines = cli("export", odd_file, "--format", format).stdout.splitlines()
    (quoting,) = [line for line in lines if "two" in line or "img" in line]
    assert quoting.strip().startswith(comment)
    assert not quoting.endswith("\\")


def test_a_report_shows_markup_as_text(cli, odd_file, tmp_path):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes).get("src")))

        def handle_data(self, data):
            texts.append(data)

    tags, texts = [], []
    assert cli("report", odd_file, "--out", tmp_path / "a.html").returncode == 0
    Page().feed((tmp_path / "a.html").read_text())
    assert ("img", "x") not in tags
    assert tags.count(("script", None)) == 2
    assert ODD in texts


RECORDED = b'{"dims": 2, "actors": {"hero": {"recording": "a.csv"}}}'
CHARTED = b'{"clock": {"frames": 1}, "actors": {"hero": {"machine": "a.scxml"}}}'


def scripted(line):
    return json.dumps({"clock": {"frames": 1}, "expect": [line], "actors": {"hero": {}}}).encode()


@pytest.mark.parametrize(
    ("scenario", "other", "cause"),
    [
        (RECORDED, b"time,x\n0,0\n#DIV/0!,1\n0.2,2\n", "a.csv:3: '#DIV/0!'"),
        (RECORDED, b'time,x,state\n0,0,a\n0.1,1,"b\n0.2,2,c\n', "a.csv:3: a quote is never closed"),
        (RECORDED, b"time,x,state\n0,0,a\n0.1,1,saut\xe9\n", "a.csv:3: the column 'state' is not"),
        (RECORDED, "time,x\n0,0\n".encode("utf-16"), "save it as UTF-8"),
        (RECORDED, b"time,x,events\n0,0,a\n0.1,1,\xe9\n", "a.csv:3: the column 'events' is not"),
        (RECORDED, b"\n", "a.csv: the file is empty"),
        (CHARTED, b'<scxml>\n<state id="saut\xe9"/></scxml>', "a.scxml:2: this is not UTF-8"),
        (CHARTED, b"<scxml/>\n<state/>", "a.scxml:2: invalid XML: <state> follows the end"),
        (scripted("1 <\u00a02"), b"", "no-break space"),
        (scripted("1 \x00"), b"", "found '?'"),
        (scripted("\u22121 < 2"), b"", "typographic dash"),
        ("{\u201cdims\u201d: 2}".encode(), b"", "a.json:1:2: invalid JSON: this is a curly quote"),
        (b"{'dims': 2}", b"", "double quotes"),
        (b"```json\n{}\n```", b"", "Markdown fence"),
        (b'{"seed": NaN}', b"", "finite"),
    ],
)
def test_an_untidy_file_is_refused_with_its_cause(cli, tmp_path, scenario, other, cause):
    for name, text in [("a.json", scenario), ("a.csv", other), ("a.scxml", other)]:
        (tmp_path / name).write_bytes(text)
    done = cli("run", "a.json", cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_xml_is_read_in_the_encoding_that_it_declares(cli, tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><scxml><state id="sauté"/></scxml>'
    (tmp_path / "a.scxml").write_text(text, encoding="latin-1")
    done = cli("machine", tmp_path / "a.scxml", "--json")
    assert json.loads(done.stdout)["configurations"] == [["sauté"]]


def test_a_trace_with_a_column_twice_is_refused(cli, tmp_path):
    (tmp_path / "a.csv").write_text("time,time\n0,1e-9\n")
    done = cli("diff", "a.csv", "a.csv", cwd=tmp_path)
    assert (done.returncode, "two columns are named 'time'" in done.stderr) == (2, True)


def test_a_name_that_is_not_utf_8_is_refused_by_a_python_command(cli):
    done = cli("plot", "caf\udce9.json")

    assert (done.returncode, "is not UTF-8" in done.stderr) == (2, True)
