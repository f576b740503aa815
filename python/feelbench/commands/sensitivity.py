"""Show which parameters move which measure.

Each figure is the share of the measure's variance that the parameter takes part in.
"""

import argparse

from feelbench.commands import SUCCESS, load_scenario
from feelbench.commands import _searching as options
from feelbench.tuning.sobol import sensitivity

EXAMPLE = "feelbench sensitivity scenarios/jump.json --measure hero.jump_height"

_LEAST_SHOWN = 0.01


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="SCENARIO")
    parser.add_argument("--measure", nargs="+", action="extend", help="by default, all of them")
    parser.add_argument(
        "--spread", type=float, default=0.25, help="the share by which values vary; by default 0.25"
    )
    parser.add_argument("--samples", type=int, help="by default 512, or 32 for a game")
    options.add_search_options(parser, needs_free=False)


def execute(arguments: argparse.Namespace) -> int:
    with options.shown_progress("sampling") as progress:
        table = sensitivity(
            load_scenario(arguments.scenario, arguments.set),
            options.parse_free(arguments.free) if arguments.free else None,
            arguments.measure,
            spread=arguments.spread,
            samples=arguments.samples,
            seed=arguments.seed,
            threads=arguments.threads,
            progress=progress,
        )
    if arguments.json:
        options.print_json({"indices": table.fillna(0).to_dict("records")})
        return SUCCESS
    rows = [("measure", "varies by", "moved by")]
    for name, group in table[table.total >= _LEAST_SHOWN].groupby("measure"):
        causes = (f"{row.parameter} {min(row.total, 1):.0%}" for row in group.itertuples())
        rows.append((name, f"{group.spread.max():.3g}", ", ".join(causes)))
    options.print_table(rows)
    return SUCCESS
