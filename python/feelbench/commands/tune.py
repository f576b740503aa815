"""Find the parameters that give the measures you want.

A target is MEASURE=VALUE, MEASURE=LOW:HIGH (either end may be left out), MEASURE=min or
MEASURE=max. With several scenarios it holds in each that has the measure; STEM:MEASURE names one.
With no --free, the parameters that move the targets are found, and as few as will do are changed.
With --seeds, a target holds for the mean over them, or for a percentile, as in p95(MEASURE)=:0.5.
The status is 1 if the targets cannot all be met.
"""

import argparse
from collections.abc import Sequence
from dataclasses import asdict

from feelbench.commands import FAILED, SUCCESS, load_scenario
from feelbench.commands import _searching as options
from feelbench.errors import Error
from feelbench.tuning.targets import Tolerance, Wish, parse_number, parse_wish
from feelbench.tuning.tuner import Tuning, tune

EXAMPLE = (
    "feelbench tune scenarios/jump.json --target hero.jump_height=3 hero.time_to_apex=0.35"
    " --free gravity jump_velocity"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenarios", nargs="+", metavar="SCENARIO")
    parser.add_argument(
        "--target",
        nargs="+",
        action="extend",
        required=True,
        metavar="MEASURE=VALUE",
        help="what a measure should be",
    )
    parser.add_argument(
        "--tolerance",
        action="append",
        default=[],
        metavar="SHARE|MEASURE=AMOUNT",
        help="how near is near enough; by default 0.002 of a value, and a frame for a time",
    )
    parser.add_argument(
        "--seeds", type=int, default=0, help="run each set of values with this many seeds"
    )
    parser.add_argument(
        "--front",
        action="store_true",
        help="give the trade-off between the targets that are min or max",
    )
    options.add_search_options(parser, needs_free=False)
    options.add_answer_options(parser)


def _parse_target(word: str) -> tuple[str, Wish]:
    name, _, wish = (part.strip() for part in word.partition("="))
    if not (name and wish):
        raise Error(f"expected MEASURE=VALUE, but found '{word}'")
    return name, parse_wish(wish, word)


def _parse_tolerance(words: list[str]) -> Tolerance:
    parts = [word.rpartition("=") for word in words]
    amounts = {name: parse_number(amount, "--tolerance") for name, _, amount in parts}
    if "" in amounts and len(amounts) > 1:
        raise Error("give --tolerance as one share, or as MEASURE=AMOUNT, but not both ways")
    return amounts.get("", amounts)


def _print_tuning(tuning: Tuning) -> None:
    if tuning.front:
        points = ([options.brief(value) for value in row.values()] for row in tuning.front.rows())
        options.print_table([tuning.front.columns, *points])
        print("\nThe most even compromise:")
    options.print_values(tuning.params, tuning.game_changes)
    print()
    rows = [("measure", "target", "result", "")]
    for target, value in zip(tuning.targets, tuning.results, strict=True):
        verdict = "met" if target.is_met(value) else "MISSED"
        rows.append((target.label, target.wish, options.brief(value), verdict))
    options.print_table(rows)
    if not tuning.met:
        print("\nThe targets cannot all be met; these values come closest.")
    for conflict in tuning.conflicts:
        print(f"- {conflict}")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.front and arguments.write:
        raise Error("a front is many answers; choose one, and tune to it with --write")
    with options.shown_progress("tuning") as progress:
        tuning = tune(
            [load_scenario(path, arguments.set) for path in arguments.scenarios],
            dict(map(_parse_target, arguments.target)),
            options.parse_free(arguments.free) if arguments.free else None,
            tolerance=_parse_tolerance(arguments.tolerance),
            budget=arguments.budget,
            seed=arguments.seed,
            threads=arguments.threads,
            progress=progress,
            seeds=arguments.seeds,
            front=arguments.front,
        )

    answer = {key: getattr(tuning, key) for key in ("params", "measures", "met", "conflicts")}
    answer["game_changes"] = list(map(asdict, tuning.game_changes))
    if tuning.front is not None:
        answer["front"] = list(tuning.front.rows())

    def show(written: Sequence[str]) -> None:
        if arguments.json:
            options.print_json({**answer, "written": written})
        else:
            _print_tuning(tuning)

    options.deliver((tuning.write if tuning.met else list) if arguments.write else None, show)
    return SUCCESS if tuning.met else FAILED
