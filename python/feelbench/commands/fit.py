"""Find the parameters that reproduce a recording of a real game.

If the recording has input columns they drive the actor; if not, the scenario's input does.
"""

import argparse
from collections.abc import Sequence
from dataclasses import asdict

from feelbench.commands import SUCCESS, load_scenario, parse_assignments
from feelbench.commands import _searching as options
from feelbench.tuning.fitting import fit

EXAMPLE = (
    "feelbench fit scenarios/real_game/godot_jump.json scenarios/real_game/godot_jump.csv"
    " --actor model --scale 0.03125 --free gravity jump_velocity speed"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="SCENARIO")
    parser.add_argument("recording", metavar="RECORDING.csv")
    parser.add_argument("--actor", help="the one that was recorded, if there are several")
    parser.add_argument("--y-down", action="store_true", help="the game's y grows downwards")
    parser.add_argument("--scale", type=float, help="multiplies every recorded length")
    parser.add_argument(
        "--recording",
        dest="keys",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="any other key of a scenario's `recording`, such as flip_z=true",
    )
    options.add_search_options(parser)
    options.add_answer_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    conversion = {"y_down": arguments.y_down or None, "scale": arguments.scale}
    with options.shown_progress("fitting") as progress:
        found = fit(
            load_scenario(arguments.scenario, arguments.set),
            arguments.recording,
            options.parse_free(arguments.free),
            actor=arguments.actor,
            budget=arguments.budget,
            seed=arguments.seed,
            threads=arguments.threads,
            progress=progress,
            **conversion | parse_assignments(arguments.keys),
        )

    answer = {key: getattr(found, key) for key in ("params", "rms", "worst", "undetermined")}
    answer["game_changes"] = list(map(asdict, found.game_changes))

    def show(written: Sequence[str]) -> None:
        if arguments.json:
            options.print_json({**answer, "written": written})
        else:
            notes = dict.fromkeys(found.undetermined, "the recording does not determine this")
            options.print_values(found.params, found.game_changes, notes)
            print(f"\nremaining error: {found.rms:.4g} rms, {found.worst:.4g} at worst")

    options.deliver(found.write if arguments.write else None, show)
    return SUCCESS
