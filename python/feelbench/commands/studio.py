"""Tune, watch and play a scenario, and edit its state machines, in a browser.

The page is served to this computer only, at an address with a token that is new at each launch.
Files are written only in the scenario's folder, and in its game's. SCENARIO may be a game's folder.
"""

import argparse

from feelbench.commands import SUCCESS, add_game_options, parse_assignments
from feelbench.errors import require

EXAMPLE = "feelbench studio scenarios/combat/knock_out.json"


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not '{text}'")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="SCENARIO")
    parser.add_argument(
        "--port", type=_port, default=0, metavar="N", help="where to listen; by default a free port"
    )
    add_game_options(parser)
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def execute(arguments: argparse.Namespace) -> int:
    from feelbench.studio.session import Session

    session = Session(arguments.scenario, parse_assignments(arguments.set or []))
    require("nicegui", "the studio")
    from feelbench.studio.server import serve

    serve(session, arguments.port, open_browser=not arguments.no_browser)
    return SUCCESS
