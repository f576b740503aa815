"""Draw a run as a PNG or SVG picture.

FILE is a scenario; a trace (.csv, .jsonl, .parquet), of which channels are drawn; a map that
`reach` wrote; what `profile --json` printed; or, with --x, a sweep's table. Given two, the first is
drawn dashed behind the second.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from feelbench import _core
from feelbench.commands import SUCCESS, add_comparison_options, compared_runs, parse_assignments
from feelbench.errors import Error
from feelbench.model.trace import FORMATS, read_trace
from feelbench.pictures.plotting import KINDS, plot, plot_trace
from feelbench.pictures.sweep_plots import plot_sweep

EXAMPLE = "feelbench plot scenarios/jump.json --after gravity=30 --out jump.png"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_comparison_options(parser, "a .png, .svg or .pdf file; by default NAME.png")
    parser.add_argument("--kind", choices=KINDS, default="overview", help="by default overview")
    parser.add_argument("--view", help="side, top, front or isometric")
    parser.add_argument(
        "--show", action="append", default=[], metavar="NAME", help="an actor, replica or camera"
    )
    parser.add_argument(
        "--time", type=_span, metavar="FROM:TO", help="a part of the run, in seconds"
    )
    sweep = parser.add_argument_group("for a sweep's table")
    sweep.add_argument("--x", metavar="COLUMN", help="the varied value to put across")
    sweep.add_argument("--y", metavar="COLUMN", help="the one to put upwards, for a heat map")
    sweep.add_argument("--measure", action="append", default=[], metavar="COLUMN", help="to draw")
    sweep.add_argument(
        "--where", action="append", default=[], metavar="NAME=VALUE", help="draw only these runs"
    )
    sweep.add_argument(
        "--pool", action="append", default=[], metavar="NAME", help="average over a varied value"
    )


def _span(text: str) -> tuple[float, float]:
    try:
        start, end = map(float, text.split(":"))
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected FROM:TO in seconds, but found '{text}'"
        ) from None
    return start, end


def _saved(path: str, *keys: str) -> dict[str, Any] | None:
    """What another command wrote, which is known by its keys."""
    if Path(path).is_dir():
        return None
    document = _core.parse_file(_core.read_text(path), path)
    return document if isinstance(document, dict) and document.keys() >= set(keys) else None


def execute(arguments: argparse.Namespace) -> int:
    from feelbench.pictures.figures.ground import ground_picture
    from feelbench.pictures.figures.picture import image_format
    from feelbench.pictures.figures.profile import profile_picture

    first, last = arguments.file, arguments.other or arguments.file
    out = arguments.out or f"{Path(last).stem}.png"
    image_format(out)
    _core.check_may_replace(out, arguments.force)
    is_table = Path(first).suffix.lower() in FORMATS
    if is_table and (arguments.set or arguments.after or arguments.view or arguments.show):
        raise Error(f"--set, --after, --view and --show need a scenario, which {first} is not")
    if arguments.x or arguments.y or arguments.measure or arguments.where or arguments.pool:
        if not (is_table and arguments.measure) or arguments.other:
            raise Error("to draw a sweep, give its one table, --x and --measure, and perhaps --y")
        picture = plot_sweep(
            first,
            arguments.x,
            arguments.y,
            arguments.measure,
            where=parse_assignments(arguments.where),
            pool=arguments.pool,
        )
    elif is_table:
        if arguments.kind not in ("overview", "channels"):
            raise Error(f"a trace has no level; for --kind {arguments.kind}, give its scenario")
        try:
            earlier = read_trace(first) if arguments.other else None
            trace = read_trace(last)
        except Error as error:
            raise Error(f"{error}\nto draw a sweep's table, give --x and --measure") from None
        trace = trace.between(*arguments.time) if arguments.time else trace
        picture = plot_trace(trace, arguments.channel, before=earlier, title=Path(last).name)
    elif saved := _saved(first, "controls", "curves", "body_height"):
        if arguments.other or arguments.set or arguments.after:
            raise Error(f"{first} is a finished profile; `profile` makes one for other values")
        picture = profile_picture(saved)
    elif saved := _saved(first, "title", "map"):
        if "drawings" not in saved:
            raise Error(
                f"{first}: this map holds no drawing of its level; `reach --out` makes it again"
            )
        if arguments.other or arguments.set or arguments.after:
            raise Error(f"{first} is a finished map; `reach` makes one for other values")
        picture = ground_picture(saved, arguments.view)
    else:
        run, before = compared_runs(arguments)
        picture = plot(
            run,
            arguments.kind,
            before=before,
            channels=arguments.channel,
            view=arguments.view,
            show=arguments.show,
            time=arguments.time,
        )
    picture.save(out, force=arguments.force)
    print(json.dumps({"out": out}) if arguments.json else out)
    return SUCCESS
