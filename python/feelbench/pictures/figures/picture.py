"""The figure that every picture is drawn on, and the look that they share."""

import io
import os
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from feelbench import _core
from feelbench.errors import Error
from feelbench.pictures.colours import ROLES

WIDTH = 10.0
FAINT = "#718096"
GHOST: dict[str, Any] = {"color": ROLES["ghost"], "linestyle": "--", "linewidth": 1.1}

_FORMATS = ("png", "svg", "pdf")
_MOST_IN_LEGEND = 24
_STYLE = {
    # A user's "$" is a dollar sign, not the start of a formula.
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.formatter.useoffset": False,
    "xtick.color": "#4a5568",
    "ytick.color": "#4a5568",
    "grid.color": "#e8ebef",
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "savefig.dpi": 130,
    "svg.fonttype": "none",
    "svg.hashsalt": "feelbench",
}


def house_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(_STYLE)


def image_format(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _FORMATS:
        raise Error(f"{os.fspath(path)}: a picture's name must end in .png, .svg or .pdf")
    return suffix


class Picture(Figure):
    """A Matplotlib figure that shows itself in a notebook, and needs no window or browser."""

    @staticmethod
    def titled(title: str, height: float) -> "Picture":
        picture = Picture(figsize=(WIDTH, height + (0.35 if title else 0)), layout="constrained")
        if title:
            picture.suptitle(title, x=0.008, ha="left", fontsize=12, fontweight="bold")
        return picture

    def savefig(self, fname: str | os.PathLike[Any] | IO[Any], **options: Any) -> None:
        with house_style():
            super().savefig(fname, **options)

    def to_bytes(self, format: str = "png", dpi: float | None = None) -> bytes:
        """The same picture always gives the same bytes."""
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
        buffer = io.BytesIO()
        with warnings.catch_warnings():
            if format == "svg":
                # The viewer's fonts draw an SVG's text.
                warnings.filterwarnings("ignore", "Glyph .* missing from")
            self.savefig(buffer, format=format, dpi=dpi, metadata=undated)
        return buffer.getvalue()

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes .png, .svg or .pdf. Only `force` replaces a picture that is not a plot."""
        _core.check_may_replace(os.fspath(path), force)
        _core.write_file(os.fspath(path), self.to_bytes(image_format(path)))

    def show(self, warn: bool = True) -> None:
        """Opens it in the system's image viewer."""
        Image.open(io.BytesIO(self.to_bytes("png"))).show()

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png", dpi=96)


def swatch(colour: str, **style: Any) -> Line2D:
    return Line2D([], [], **{"color": colour, "linewidth": 2, **style})


def add_legend(axes: Axes, entries: Mapping[str, Artist], room: int = 130) -> None:
    """Above the axes and to the right, where it hides nothing. `room` is in letters."""
    if not entries:
        return
    labels: Sequence[str] = list(entries)[:_MOST_IN_LEGEND]
    widest = max(map(len, labels))
    axes.legend(
        [entries[label] for label in labels],
        labels,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=max(1, room // (widest + 7)),
        borderaxespad=0.1,
        handlelength=1.6,
        columnspacing=1.2,
    )
