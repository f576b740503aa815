"""Translate a Godot game into a scenario that runs with no engine, and prove it.

The twin has the game's level, inputs and parameters. Seeded input is played in both, and the status
is 1 unless they agree.
"""

import argparse
import json

from feelbench import _core
from feelbench.commands import FAILED, SUCCESS, add_set_option, load_scenario
from feelbench.importing.twins import import_game

EXAMPLE = "feelbench import examples/godot --out twin.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="SCENARIO", help="a scenario with `game`, or a game's folder")
    parser.add_argument("--out", "-o", required=True, help="the twin's file")
    parser.add_argument("--force", action="store_true", help="replace a file even if it is no twin")
    add_set_option(parser)
    parser.add_argument("--quiet", action="store_true", help="print no report")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def execute(arguments: argparse.Namespace) -> int:
    twin = import_game(load_scenario(arguments.scenario, arguments.set))
    twin.save(arguments.out)
    if not arguments.quiet:
        print(json.dumps(twin.report, indent=2))
    return SUCCESS if twin.faithful else FAILED
