import re

import pytest


def test_the_examples_on_the_python_page_run(scenarios, tmp_path, monkeypatch):
    page = (scenarios.parent / "docs" / "python.md").read_text(encoding="utf-8")
    (tmp_path / "scenarios").symlink_to(scenarios)
    monkeypatch.chdir(tmp_path)
    names = {}

    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)

    assert names["rows"]["frame"][[0, -1]].tolist() == [30, 90]
    assert (tmp_path / "jump.png").exists()


@pytest.mark.parametrize("page", ["own-models.md", "learning.md"])
def test_the_examples_on_other_pages_run(page, scenarios, monkeypatch):
    text = (scenarios.parent / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert any("assert" in block for block in blocks)
    monkeypatch.chdir(scenarios.parent)
    exec("\n".join(blocks), {})
