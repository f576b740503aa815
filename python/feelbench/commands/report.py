"""Write one HTML page with measures, plots and a replay.

The page works offline. Given two scenarios, or --after, it compares them. A failed expectation
is shown on the page, and does not change the exit status.
"""

import argparse
import json
from pathlib import Path

from feelbench.commands import SUCCESS, add_comparison_options, compared_runs
from feelbench.errors import Error
from feelbench.pictures.reporting import report

EXAMPLE = "feelbench report scenarios/jump.json --after gravity=30 --out jump.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_comparison_options(parser, "the page; by default NAME.html")


def execute(arguments: argparse.Namespace) -> int:
    out = arguments.out or f"{Path(arguments.other or arguments.file).stem}.html"
    if Path(out).suffix.lower() not in (".html", ".htm", ""):
        raise Error(f"{out}: a report's name must end in .html")
    run, before = compared_runs(arguments)
    report(run, out, before=before, channels=arguments.channel, force=arguments.force)
    print(json.dumps({"out": out}) if arguments.json else out)
    return SUCCESS
