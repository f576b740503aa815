"""What the commands `tune`, `fit` and `sensitivity` share."""

import argparse
import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from feelbench.commands import add_set_option
from feelbench.editing.game_edits import GameChange
from feelbench.tuning.targets import parse_number


def add_search_options(parser: argparse.ArgumentParser, *, needs_free: bool = True) -> None:
    parser.add_argument(
        "--free",
        nargs="+",
        action="extend",
        required=needs_free,
        metavar="NAME[=LOW:HIGH]",
        help="a parameter or setting that may change, within its own bounds or these",
    )
    add_set_option(parser)
    parser.add_argument("--seed", type=_count, default=0, help="of the search; by default 0")
    parser.add_argument("--threads", type=int, help="by default, one for each core")
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_answer_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget", type=_count, help="the most runs to try; by default 40000, or 300 of a game"
    )
    parser.add_argument(
        "--write",
        action="store_true",
        help="put each value, and each --set, into the file that defines it",
    )


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, but found '{text}'")
    return int(text)


def parse_free(words: Sequence[str]) -> dict[str, tuple[float, float] | None]:
    free: dict[str, tuple[float, float] | None] = {}
    for word in (part.strip() for each in words for part in each.split(",")):
        name, given, ends = word.partition("=")
        low, _, high = ends.partition(":")
        free[name] = (parse_number(low, word), parse_number(high, word)) if given else None
    return free


@contextlib.contextmanager
def shown_progress(work: str) -> Iterator[Callable[[int], None]]:
    """Tells standard error of a search that turns out to be long: on one changing line of a
    terminal, and now and then in a log.
    """
    start, live = time.monotonic(), sys.stderr.isatty()
    due, shown = 1.0 if live else 5.0, False

    def show(tried: int) -> None:
        nonlocal due, shown
        if (spent := time.monotonic() - start) < due:
            return
        due, shown = spent + (0.1 if live else 10), True
        line = f"{work}: {tried} sets of values tried in {spent:.0f} s"
        print(f"\r{line}" if live else f"{line}\n", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if live and shown:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


def brief(value: float | None) -> str:
    return "null" if value is None else f"{value:.6g}"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_values(
    values: Mapping[str, float], changes: Sequence[GameChange], notes: Mapping[str, str] = {}
) -> None:
    """A game's come with what they were, and the file and line where they take effect."""
    rows = {name: [name, f"{value:.9g}", notes.get(name, ""), ""] for name, value in values.items()}
    for change in changes:
        # The user may have called it by a longer name.
        name = next(
            (name for name in values if f".{name}".endswith(f".{change.name}")), change.name
        )
        old = " ".join(change.old.split())
        lost_type = ", an int" if change.was_int and change.value % 1 else ""
        rows[name] = [name, change.new, f"was {old}{lost_type}", f"{change.file}:{change.line}"]
    print_table(list(rows.values()))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def deliver(write: Callable[[], list[str]] | None, show: Callable[[Sequence[str]], None]) -> None:
    """Writes an answer if asked to. It is shown even if that fails, so no search is lost."""
    written: list[str] = []
    try:
        if write:
            written = write()
    finally:
        show(written)
    if write:
        print(f"Wrote {', '.join(written) or 'nothing'}", file=sys.stderr)
