"""`isaaclab-capture report`."""

import argparse
from collections.abc import Sequence

from isaaclab_capture.base.messages import inform, printable, warn
from isaaclab_capture.report.find import find_run
from isaaclab_capture.report.run import write_run_report


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="isaaclab-capture report",
        description="Turn a run's frames and incidents into a page that opens in a browser, with no server.",
        epilog="The last line of the output is the page's path. Run it again to catch up with a live run.",
    )
    parser.add_argument(
        "run",
        nargs="?",
        default="logs",
        metavar="RUN",
        help="a run, or a folder of runs for its latest (default: logs)",
    )
    parser.add_argument("--output", metavar="DIR", help="the report's folder (default: RUN/report)")
    return parser


def main(argv: Sequence[str]) -> int:
    args = _parser().parse_args(argv)
    run, later = find_run(args.run)
    if later is not None:
        inform(f"The latest run, {later.folder}, captured nothing. This is the latest one that did.")
    report = write_run_report(run, args.output)
    for name, reason in (problem for rank in report.ranks for problem in rank.unreadable):
        warn(f"{name} can't be shown in full: {reason}")
    frames = sum(rank.frames for rank in report.ranks)
    incidents = sum(len(rank.incidents) for rank in report.ranks)
    inform(f"Frames: {frames:,}. Incidents: {incidents:,}. Open this page in a browser:")
    print(printable(str(report.page)))
    return 0
