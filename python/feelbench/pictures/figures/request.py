"""What a picture of a run is asked to show."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import SubFigure

from feelbench.pictures.drawing import RunDrawing, Trajectory


@dataclass(frozen=True)
class Request:
    drawing: RunDrawing
    ghost: RunDrawing | None
    """An earlier run, which is drawn dashed and grey."""
    channels: list[str] | None
    view: str | None
    names: list[str]
    """The actors, replicas and cameras to show; all if empty."""

    @property
    def drawings(self) -> list[RunDrawing]:
        return [self.drawing, self.ghost] if self.ghost else [self.drawing]

    def chosen(self, candidates: list[Trajectory]) -> list[Trajectory]:
        return [each for each in candidates if each.name in self.names] or candidates


@dataclass(frozen=True)
class Panel:
    """A strip of a picture, of the full width."""

    height: float
    draw: Callable[[SubFigure], None]
