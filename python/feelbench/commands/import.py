"""Translate a Godot game into a scenario that runs with no engine, and prove it.

The twin has the game's level, inputs and parameters. Seeded input is played in both, and the status
is 1 unless they agree.
"""

import argparse
import json
from collections import Counter

from feelbench.commands import FAILED, SUCCESS, add_set_option, load_scenario
from feelbench.importing.twins import Twin, check_may_replace, import_game

EXAMPLE = "feelbench import examples/godot --out twin.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="SCENARIO", help="a game's folder, or its scenario")
    parser.add_argument("--out", "-o", required=True, help="the twin's file")
    parser.add_argument("--force", action="store_true", help="replace a file that was edited")
    add_set_option(parser)
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--quiet", action="store_true", help="print no report")
    shown.add_argument("--json", action="store_true", help="print the whole report, as JSON")


def _print_report(twin: Twin, out: str) -> None:
    report = twin.report
    if dropped := Counter(each["file"] for each in report["dropped"]):
        print("Dropped (--json has each line):")
        for file, count in dropped.items():
            print(f"  {file}: {count} {'part' if count == 1 else 'parts'}")
    if report["unsupported"]:
        print("Not translated, so a run that gets there ends with an error:")
        for each in report["unsupported"]:
            print(f"  {each['file']}:{each['line']}: {each['message']}")
    if twin.faithful:
        worst = f"{report['worst']:.2g} {report['unit']}"
        proof = f"{report['trials']} runs, {report['frames']} frames"
        print(f"Wrote {out}. It is faithful: within {worst} of the engine in {proof}.")
    else:
        print(f"Wrote {out}. It is NOT faithful: {twin.document['twin']['fault']}")


def execute(arguments: argparse.Namespace) -> int:
    check_may_replace(arguments.out, arguments.force)
    twin = import_game(load_scenario(arguments.scenario, arguments.set))
    twin.save(arguments.out, force=arguments.force)
    if arguments.json:
        print(json.dumps(twin.report, indent=2))
    elif not arguments.quiet:
        _print_report(twin, arguments.out)
    return SUCCESS if twin.faithful else FAILED
