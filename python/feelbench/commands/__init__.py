"""The commands written in Python, and what they share.

Each public module here is the command of its name. Its docstring is the help, and it defines
`EXAMPLE`, `add_arguments(parser)` and `execute(arguments)`, which returns the exit status. The
build copies each docstring's first line into the native program's `--help`.
"""

import argparse
import functools
import importlib
import json
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from feelbench import _core
from feelbench.errors import Error, ScenarioWarning
from feelbench.model.run import Run
from feelbench.model.scenario import Scenario, load
from feelbench.model.showcase import showcase

SUCCESS = 0
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def add_set_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a parameter, or the setting at a dotted path",
    )
    add_game_options(parser)


def add_game_options(parser: argparse.ArgumentParser) -> None:
    """They add to `set`."""
    for key, meaning in [
        ("scene", "the game's scene to play, if not its main one"),
        ("node", "the player's path in that scene, if it is not obvious"),
    ]:
        parser.add_argument(
            f"--{key}",
            dest="set",
            action="append",
            type=functools.partial(_game_assignment, key),
            metavar="PATH",
            help=meaning,
        )


def _game_assignment(key: str, path: str) -> str:
    return f"game.{key}={json.dumps(path)}"


def parse_assignments(assignments: Sequence[str]) -> dict[str, Any]:
    """Reads each NAME=VALUE as the native program reads `--set`."""
    return dict(map(_core.parse_override, assignments))


def _take_game_choices(values: dict[str, Any]) -> dict[str, Any]:
    """Loading plays a game, so these are needed first: its main scene may have no player."""
    return {name: values.pop(name) for name in list(values) if name.startswith("game.")}


def load_scenario(path: str, assignments: Sequence[str] = ()) -> Scenario:
    values = parse_assignments(assignments)
    scenario = load(path, params=_take_game_choices(values))
    for message, _ in _core.idle_changes(scenario._spec, values):
        warnings.warn(message, ScenarioWarning, stacklevel=2)
    return scenario.with_params(values) if values else scenario


def add_comparison_options(parser: argparse.ArgumentParser, out_help: str) -> None:
    """For a command that shows one run, or two compared."""
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("other", nargs="?", metavar="AFTER", help="a second one, to compare")
    parser.add_argument("--out", "-o", help=out_help)
    parser.add_argument(
        "--force", action="store_true", help="replace a file even if feelbench did not write it"
    )
    add_set_option(parser)
    parser.add_argument(
        "--after",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="compare with a run that has this changed",
    )
    parser.add_argument(
        "--channel", action="append", metavar="PATTERN", help="a channel to draw over time"
    )
    parser.add_argument("--json", action="store_true", help="print the file's name as JSON")


def compared_runs(arguments: argparse.Namespace) -> tuple[Run, Run | None]:
    """The run that those options ask for, and any earlier one to compare it with."""
    values = parse_assignments(arguments.set)
    choices = _take_game_choices(values)
    changes = values | parse_assignments(arguments.after)

    def shown(path: str) -> Scenario:
        loaded = load(path, params=choices)
        return loaded if any(".input" in name for name in changes) else showcase(loaded)

    scenario = shown(arguments.file)
    other = shown(arguments.other) if arguments.other else scenario
    for message, _ in _core.idle_changes(other._spec, changes):
        warnings.warn(message, ScenarioWarning, stacklevel=2)
    first = scenario.run(values)
    if not (arguments.other or arguments.after):
        return first, None
    return other.run(changes), first


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="feelbench", description="The commands written in Python."
    )
    parser.add_argument("--version", action="version", version=_core.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    for name in [chosen] if chosen in (*names, "export") else names:
        # Only `export --controller` comes here, and the native program has the rest of it.
        module = importlib.import_module(f"{__name__}.{name.replace('export', '_controller')}")
        command = commands.add_parser(
            name,
            help=(module.__doc__ or "").partition("\n")[0],
            description=module.__doc__,
            epilog=f"Example: {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.set_defaults(execute=module.execute)
        module.add_arguments(command)
    return parser


def _check_encoding(words: Sequence[str]) -> None:
    for word in words:
        try:
            word.encode()
        except UnicodeEncodeError:
            raise Error(f"the argument {word!a} is not UTF-8") from None


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {message}", file=sys.stderr)


def _drop_unwritable_output() -> None:
    """Or Python would try it again as it exits, and change the status."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(words: Sequence[str]) -> int:
    """Runs one command, and gives its exit status."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            _check_encoding(words)
            arguments = _parser(words[0] if words else "").parse_args(words)
            status: int = arguments.execute(arguments)
            sys.stdout.flush()
            return status
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        _drop_unwritable_output()
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
    except KeyboardInterrupt:
        return INTERRUPTED
    return BAD_INPUT
