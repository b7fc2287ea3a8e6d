"""`isaaclab-capture report`."""

import argparse
import socket
from collections.abc import Sequence
from contextlib import suppress

from isaaclab_capture.base.messages import inform, printable, warn
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.report.find import StoredRun, find_run
from isaaclab_capture.report.run import write_run_report
from isaaclab_capture.report.server import DEFAULT_PORT, HOST, open_server


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="isaaclab-capture report",
        description="Turn a run's episodes, frames, incidents and endings into a page that opens in a browser.",
        epilog="The last line of the output is the page's path or address.",
    )
    parser.add_argument(
        "run",
        nargs="?",
        default="logs",
        metavar="RUN",
        help="a run, or a folder of runs for its latest (default: logs)",
    )
    parser.add_argument("others", nargs="*", default=[], metavar="RUN", help="more runs, to compare on the same page")
    parser.add_argument("--output", metavar="DIR", help="the report's folder (default for one run: RUN/report)")
    parser.add_argument(
        "--serve", action="store_true", help=f"serve the page on {HOST}, and follow the run as it grows"
    )
    parser.add_argument("--port", type=int, metavar="N", help=f"for --serve (default: {DEFAULT_PORT}, or a free one)")
    return parser


def _check_flags(args: argparse.Namespace) -> None:
    if args.serve and args.output is not None:
        raise ConfigError(f"--serve writes nothing, so --output {args.output} has no use. Give only one of them.")
    if args.port is not None and not args.serve:
        raise ConfigError(f"--port {args.port} is for a served page. Add --serve.")
    if args.others and args.output is None and not args.serve:
        raise ConfigError("The page of several runs belongs in none of their folders. Add --output DIR.")


def _find(names: Sequence[str]) -> list[StoredRun]:
    runs: dict[str, StoredRun] = {}
    for name in names:
        run, later = find_run(name)
        if later is not None:
            inform(f"The latest run, {later.folder}, captured nothing. This is the latest one that did.")
        for other_name, other in runs.items():
            if other.folder == run.folder:
                raise ConfigError(f"{other_name} and {name} are both the run {run.folder}. Name each run once.")
        runs[name] = run
    return list(runs.values())


def _serve(runs: list[StoredRun], names: Sequence[str], port: int | None) -> None:
    with open_server(runs, port, lambda: [find_run(name)[0] for name in names]) as server, suppress(KeyboardInterrupt):
        forward = f"ssh -N -L {server.port}:{HOST}:{server.port} {socket.gethostname()}"
        inform(f"Serving {', '.join(str(run.folder) for run in runs)} until Ctrl-C.")
        inform(f"From another machine, first run there: {forward}")
        inform("Open this page in a browser:")
        print(server.address, flush=True)
        server.serve_forever()


def _write(runs: list[StoredRun], output: str | None) -> None:
    report = write_run_report(runs, output)
    for name, reason in (problem for capture in report.captures for problem in capture.unreadable):
        warn(f"{name} can't be shown in full: {reason}")
    frames = sum(capture.frames for capture in report.captures)
    incidents = sum(len(capture.incidents) for capture in report.captures)
    endings = sum(capture.count_endings() for capture in report.captures)
    inform(f"Endings: {endings:,}. Frames: {frames:,}. Incidents: {incidents:,}. Open this page in a browser:")
    print(printable(str(report.page)))


def main(argv: Sequence[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    _check_flags(args)
    runs = _find([args.run, *args.others])
    if args.serve:
        _serve(runs, [args.run, *args.others], args.port)
    else:
        _write(runs, args.output)
    return 0
