"""One HTML page about a run, or two compared, that needs no other file and no network."""

import base64
import hashlib
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import Template

from feelbench import _core
from feelbench.errors import require
from feelbench.model.run import Run
from feelbench.model.scenario import Source
from feelbench.pictures.colours import THEME
from feelbench.pictures.plotting import as_run, plot, title_of
from feelbench.pictures.web import WEB_FOLDER, inline_module


def report(
    run: Run | Source,
    out: str | os.PathLike[str] | None = None,
    *,
    before: Run | Source | None = None,
    channels: str | Sequence[str] | None = None,
    force: bool = False,
) -> str:
    """A page with measures, expectations, pictures and a replay; written to `out` if given.

    With `before`, the page compares that run with this one. `channels` are as for `plot`.
    `force` replaces a page that feelbench did not write.
    """
    require("matplotlib", "a report")
    _core.check_may_replace(os.fspath(out or ""), force)
    run = as_run(run)
    earlier = None if before is None else as_run(before)
    runs = [earlier, run] if earlier else [run]
    pictures = _pictures(run, earlier, channels)
    script = inline_module("report.js")
    page = Template((WEB_FOLDER / "report.html").read_text(encoding="utf-8")).substitute(
        title=escape("  →  ".join(map(title_of, runs))),
        summaries="".join(map(_summary, runs, _labels(runs))),
        tables=expectations_table(runs) + measures_table(runs) + _parameters_table(runs),
        pictures=pictures,
        # Inside a script element, only "<" can end the text early.
        data=_replay_data(run, earlier).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=_core.__version__,
    )
    if out is not None:
        _core.write_file(os.fspath(out), page)
    return page


def _replay_data(run: Run, earlier: Run | None) -> str:
    after, before = (
        each.draw(each.drawing_stride, rounded=True) if each else "null" for each in (run, earlier)
    )
    return f'{{"run":{after},"before":{before},"theme":{json.dumps(THEME)}}}'


def _labels(runs: Sequence[Run]) -> list[str]:
    return ["before", "after"] if len(runs) == 2 else [""]


def _summary(run: Run, label: str) -> str:
    failed = sum(not expectation.passed for expectation in run.expect)
    verdict = f"{failed} of {len(run.expect)} expectations fail" if failed else "expectations hold"
    badge = f'<span class="badge {"fail" if failed else "pass"}">{verdict}</span>'
    facts = f"{run.frames} frames at {run.scene['hz']:g} Hz · hash {run.hash}"
    warnings = "".join(f'<p class="fail">{escape(text)}</p>' for text in run.scenario.warnings)
    return (
        f"<div><p>{escape(run.scene['description'])}</p>"
        f'<p class="faint">{label and f"<b>{label}:</b>"} {badge if run.expect else ""}'
        f" {facts}</p>{warnings}</div>"
    )


def _table(title: str, header: Sequence[str], rows: Iterable[str]) -> str:
    body = "".join(rows)
    cells = "".join(f"<th>{name}</th>" for name in header)
    return f"<section><h2>{title}</h2><table><tr>{cells}</tr>{body}</table></section>" * bool(body)


def expectations_table(runs: Sequence[Run]) -> str:
    """As HTML, with a column for each run; empty if there are no expectations."""
    results = [{expectation.text: expectation for expectation in run.expect} for run in runs]

    def row(text: str) -> str:
        found = [result.get(text) for result in results]
        words = ["" if each is None else "pass" if each.passed else "fail" for each in found]
        details = "".join(
            f'<div class="fail">{label and label + ": "}{escape(each.detail)}</div>'
            for label, each in zip(_labels(runs), found, strict=True)
            if each and each.detail
        )
        verdicts = "".join(f'<td class="{word}">{word}</td>' for word in words)
        return f"<tr><td><code>{escape(text)}</code>{details}</td>{verdicts}</tr>"

    texts = dict.fromkeys(text for result in reversed(results) for text in result)
    return _table("Expectations", ["", *_labels(runs)], map(row, texts))


def measures_table(runs: Sequence[Run]) -> str:
    """As HTML, with a column for each run. Built-in measures that never happened are left out."""
    units = {name: unit for run in runs for name, unit in run.units.items()}
    return _values_table("Measures", runs, [run.measures for run in runs], units)


def _parameters_table(runs: Sequence[Run]) -> str:
    params = [run.scenario.with_params(run.params).params for run in runs]
    units = {name: each[name].unit for each in params for name in each}
    values = [{name: each[name].value for name in each} for each in params]
    return _values_table("Parameters", runs, values, units)


def _values_table(
    title: str,
    runs: Sequence[Run],
    columns: Sequence[Mapping[str, float | None]],
    units: Mapping[str, str],
) -> str:
    rows = []
    for name in dict.fromkeys(name for column in reversed(columns) for name in column):
        values = [column.get(name) for column in columns]
        if "." in name and all(value is None for value in values):
            continue
        texts = [
            "" if name not in column else "null" if value is None else f"{value + 0:.6g}"
            for column, value in zip(columns, values, strict=True)
        ]
        change = _change(*values) if len(values) == 2 else None
        cells = "".join(f"<td>{text}</td>" for text in [*texts, change] if text is not None)
        unit = f'<span class="faint">{escape(units.get(name, ""))}</span>'
        rows.append(f'<tr class="{"changed" if change else ""}"><td>{escape(name)} {unit}</td>')
        rows.append(f"{cells}</tr>")
    return _table(title, ["", *_labels(runs), *["change"] * (len(runs) - 1)], rows)


def _change(old: float | None, new: float | None) -> str:
    if old is None or new is None:
        return "" if old is new else "new" if old is None else "gone"
    if math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-12):
        return ""
    return f"{new - old:+.4g}" + (f" ({(new - old) / abs(old):+.1%})" if abs(old) > 1e-9 else "")


def _pictures(run: Run, earlier: Run | None, channels: str | Sequence[str] | None) -> str:
    scene = run.scene
    kinds = {
        "grid" if "grid" in scene else "path": "Path",
        "channels": "Channels over time",
        **({"camera": "Cameras"} if scene.get("cameras") else {}),
        **({"replicas": "True and replicated motion"} if scene.get("replicas") else {}),
    }
    sections = []
    for kind, heading in kinds.items():
        image = plot(run, kind, before=earlier, channels=channels, title="").to_bytes("svg")
        source = f"data:image/svg+xml;base64,{base64.b64encode(image).decode()}"
        sections.append(
            f'<section><h2>{heading}</h2><img alt="{heading}" src="{source}"></section>'
        )
    return "\n".join(sections)
