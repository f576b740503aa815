"""What a picture of a run is asked to show."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import SubFigure

from feelbench.model.run import Run
from feelbench.pictures.take import Take, Thing


@dataclass(frozen=True)
class Request:
    run: Run
    take: Take
    earlier_run: Run | None
    ghost: Take | None
    """The take of `earlier_run`, which is drawn dashed and grey."""
    channels: list[str] | None
    view: str | None
    names: list[str]
    """The actors, replicas and cameras to show; all if empty."""

    @property
    def takes(self) -> list[Take]:
        return [self.take, self.ghost] if self.ghost else [self.take]

    def chosen(self, things: list[Thing]) -> list[Thing]:
        return [thing for thing in things if thing.name in self.names] or things


@dataclass(frozen=True)
class Panel:
    """A strip of a picture, of the full width."""

    height: float
    draw: Callable[[SubFigure], None]
