"""`isaaclab-capture status`."""

import argparse
import json
import sys
from collections.abc import Sequence

from isaaclab_capture.base.messages import printable
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.report.find import find_run
from isaaclab_capture.status import OK, PROBLEM, UNKNOWN, Facts, describe, judge

_EXIT_STATUS = {OK: 0, PROBLEM: 1, UNKNOWN: 3}


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="isaaclab-capture status",
        description="Say how a run is, over all its ranks. Nothing is written.",
        epilog="The exit status is 0 if it is well, 1 if it has a problem, and 3 if that is not known.",
    )
    parser.add_argument(
        "run",
        nargs="?",
        default="logs",
        metavar="RUN",
        help="a run, or a folder of runs for its latest (default: logs)",
    )
    parser.add_argument("--json", action="store_true", help="print the whole verdict as JSON")
    args = parser.parse_args(argv)
    try:
        captured, later = find_run(args.run)
    except ConfigError as error:  # no run is no problem of a run, so its exit status is not 1
        print(f"[ERROR] {printable(str(error))}", file=sys.stderr)
        if args.json:
            print(json.dumps(judge([]) | {"run": None, "unchecked": [str(error)]}))
        return _EXIT_STATUS[UNKNOWN]
    if later is not None:
        print(
            printable(f"The latest run, {later.folder}, captured nothing. This is the latest one that did."),
            file=sys.stderr,
        )
    status = judge([Facts.read(each.rank, each.name, *each.folders) for each in captured.captures])
    status["run"] = str(captured.folder)
    print(json.dumps(status) if args.json else printable(f"{describe(status)}\n  The run is in {captured.folder}"))
    return _EXIT_STATUS[status["verdict"]]
