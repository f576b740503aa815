"""Follows the README and the tutorial as a reader would, and checks the manual's links."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def squeezed(text):
    return " ".join(text.split())


def run_command_line(line, program, folder):
    if " && " in line:
        return "".join(run_command_line(part, program, folder) for part in line.split(" && "))
    words = shlex.split(line, comments=True)
    # `./dev` is what runs these tests.
    if words[0] == "./dev":
        return ""
    if words[:2] == ["cp", "-r"]:
        shutil.copytree(ROOT / words[2], folder / words[3])
        return ""
    assert words[0] == "feelbench"
    done = subprocess.run([program, *words[1:]], cwd=folder, capture_output=True, text=True)
    assert done.returncode == (1 if line.endswith("# status 1") else 0), line + done.stderr
    return done.stdout


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_commands_and_snippets_work(page, program, tmp_path):
    shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios")
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.M | re.S)
    assert len(blocks) >= 3
    output = ""
    for language, name, body in blocks:
        if name:
            (tmp_path / name).write_text(body)
        elif language == "sh":
            output = "".join(
                run_command_line(line, program, tmp_path) for line in body.splitlines()
            )
        elif language == "text":
            for line in body.splitlines():
                assert squeezed(line) in squeezed(output)
        elif language == "python":
            subprocess.run([sys.executable, "-c", body], cwd=tmp_path, check=True)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    linked, broken = set(), []
    for page in pages:
        text = page.read_text(encoding="utf-8")
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text):
            target = Path(os.path.normpath(page.parent / path)) if path else page
            linked.add(target)
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {path}#{anchor}")

    assert broken == []
    assert set(pages[1:]) <= linked
