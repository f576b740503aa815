"""What is wrong with a scenario's feel, and how forgiving its timing is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from feelbench import _core
from feelbench.model.scenario import Source, Values, load


@dataclass(frozen=True)
class Finding:
    """One flaw of one actor, camera or replica."""

    kind: str
    frame: int
    """The first that shows it, on the scenario's own clock."""
    time: float
    subject: str
    variation: str
    """The run that shows it: "as written", "at 144 Hz" and so on."""
    size: float
    unit: str
    message: str
    """What happens, followed by `fix` and the line."""
    fix: str
    reason: str = ""
    """Why it is accepted, if the scenario says."""
    file: str | None = None
    """With `line`, the statement or setting to change; None if none is known."""
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.kind}, from frame {self.frame}: {self.message}"


@dataclass(frozen=True)
class Audit:
    """What `audit` gives. Iterating over it gives the findings that are not accepted."""

    findings: list[Finding]
    accepted: list[Finding]
    variations: list[str]
    notes: list[str]
    """What could not be tried."""
    advice: list[Finding] = field(default_factory=list)
    """What some games want on purpose, or only a trial shows. It fails nothing."""

    @property
    def passed(self) -> bool:
        return not self.findings

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def __str__(self) -> str:
        lines = [*map(str, self.findings)] or ["no findings"]
        return "\n".join(lines + [f"advice {each}" for each in self.advice])


@dataclass(frozen=True)
class Window:
    """The frames on which a press succeeds. Where none does, its size is 0 and its ends None."""

    frames: int
    seconds: float
    early: int | None
    """How many frames earlier the press could come; likewise `late`."""
    late: int | None
    opens: float | None
    """The time of the earliest press that succeeds; likewise `closes`."""
    closes: float | None
    coyote_time: float | None
    """How long it stays open after the actor leaves the ground."""
    jump_buffer: float | None
    """How long before a landing it opens."""
    success_rate: float | None
    """None without a timing error."""


def _spec_of(scenario: Source, params: Values | None) -> _core.Spec:
    return load(scenario)._spec.with_values(dict(params or {}))


def audit(scenario: Source, params: Values | None = None) -> Audit:
    """Runs a scenario as written, in variations and in trials, and names what is wrong with it."""
    report = _core.audit(_spec_of(scenario, params))
    return Audit(
        [Finding(**finding) for finding in report["findings"]],
        [Finding(**finding) for finding in report["accepted"]],
        report["variations"],
        report["notes"],
        [Finding(**finding) for finding in report["advice"]],
    )


def window(
    scenario: Source,
    press: str,
    goal: str,
    *,
    params: Values | None = None,
    actor: str | None = None,
    nth: int | None = None,
    range: float | None = None,
    timing_error: float | None = None,
    aim: Literal["press", "middle"] | None = None,
) -> Window:
    """Moves one press of the timeline, and finds the frames on which `goal` is still reached.

    The keywords are those of an entry of `windows`. A window that the scenario declares needs no
    call: its results are among every run's measures.
    """
    asked = {"press": press, "goal": goal, "actor": actor, "nth": nth, "range": range}
    asked |= {"timing_error": timing_error, "aim": aim}
    return Window(**_core.timing_windows(_spec_of(scenario, params), asked)["window"])
