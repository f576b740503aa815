"""Write an actor's whole controller, as GDScript for Godot 4 or as C# for Unity.

Where the engine is at hand, the result is played beside the scenario. The status is 1 if they part.
"""

import argparse
import dataclasses
import json
import sys

from feelbench.commands import FAILED, SUCCESS, load_scenario
from feelbench.exporting.controller import Controller, export_controller
from feelbench.exporting.trial import RUNS, SECONDS

EXAMPLE = "feelbench export scenarios/presets/platformer.json --controller --out game/player.gd"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="SCENARIO")
    parser.add_argument(
        "--controller", action="store_true", required=True, help="not only its values"
    )
    parser.add_argument("--out", "-o", required=True, help="a .gd or .cs file")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a parameter, or the setting at a dotted path",
    )
    parser.add_argument("--actor", help="which, if there are several")
    parser.add_argument("--scale", type=float, help="the engine's units in one of the scenario's")
    parser.add_argument("--no-check", action="store_true", help="do not play the result")
    parser.add_argument("--force", action="store_true", help="replace files that were edited")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def _print_report(result: Controller) -> None:
    print(*(f"Wrote {each}" for each in result.files), sep="\n")
    for note in result.notes:
        print(f"note: {note}", file=sys.stderr)
    if found := result.comparison:
        where = "in Godot" if result.engine == "Godot" else "on the stand-in for Unity"
        camera = (
            ""
            if found.camera is None
            else f", and the camera within {found.camera:.2g} {found.unit}"
        )
        print(
            f"In {RUNS} runs of {SECONDS} s {where}, it stayed within "
            f"{found.body:.2g} {found.unit} of the scenario{camera}."
        )
        if not found.agrees:
            print(
                f"That is over {found.tolerance:g} {found.unit}: compare the two with "
                "`feelbench profile`."
            )


def execute(arguments: argparse.Namespace) -> int:
    result = export_controller(
        load_scenario(arguments.scenario, arguments.set),
        arguments.out,
        actor=arguments.actor,
        scale=arguments.scale,
        check=not arguments.no_check,
        force=arguments.force,
    )
    if arguments.json:
        print(json.dumps(dataclasses.asdict(result), indent=2))
    else:
        _print_report(result)
    return FAILED if result.comparison and not result.comparison.agrees else SUCCESS
