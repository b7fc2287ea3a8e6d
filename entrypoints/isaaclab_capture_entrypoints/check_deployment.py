"""`isaaclab-capture check-deployment`."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from isaaclab_capture.base.files import make_parent, write_json, writing
from isaaclab_capture.base.messages import counted, printable
from isaaclab_capture.deployment.diagnosis import Checker, Diagnosis
from isaaclab_capture.deployment.log import ACTION, OBSERVATION, TIME, read_log
from isaaclab_capture.deployment.page import write_page
from isaaclab_capture.deployment.reference import Reference, find_reference, read_reference
from isaaclab_capture.errors import ConfigError

_EXIT_STATUS = {"fits": 0, "mismatch": 1, "unknown": 3}
_ROLES = {OBSERVATION: OBSERVATION, ACTION: ACTION, TIME: TIME, "obs": OBSERVATION, "state": OBSERVATION}


def _role_and_name(text: str) -> tuple[str, str]:
    role, _, name = text.partition("=")
    if role not in _ROLES or not name:
        raise argparse.ArgumentTypeError(f"{text!r} is not observation=NAME, action=NAME or time=NAME")
    return _ROLES[role], name


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="isaaclab-capture check-deployment",
        description="Compare a log from a robot or another simulator with what the policy saw in training.",
        epilog="The exit status is 0 if it fits, 1 if it doesn't or can't be read, and 3 if that can't be told.",
    )
    parser.add_argument("run", metavar="RUN", help="a run with the checks on, a folder of runs, or a reference.hdf5")
    parser.add_argument("log", metavar="LOG", help="an npz or CSV file with each step's observation and raw action")
    parser.add_argument(
        "--fields",
        nargs="+",
        action="extend",
        default=[],
        type=_role_and_name,
        metavar="ROLE=NAME",
        help="the arrays, or the columns without their numbers, that hold the observation, action and time",
    )
    parser.add_argument("--group", metavar="NAME", help="the policy's observation (default: the one of that width)")
    parser.add_argument("--json", metavar="FILE", help="write the verdict and its causes")
    parser.add_argument(
        "--report",
        nargs="?",
        const="deployment_report",
        metavar="DIR",
        help="write a page with each term in training and in the log (default: deployment_report)",
    )
    return parser


def _describe(diagnosis: Diagnosis, reference: Reference, log_name: str) -> str:
    start = f", from row {diagnosis.first_row:,}" if diagnosis.first_row else ""
    path = reference.path.relative_to(Path.cwd()) if reference.path.is_relative_to(Path.cwd()) else reference.path
    lines = [
        f"Log: {counted(len(diagnosis.logged), 'step')} of {log_name}{start}",
        f"Reference: {counted(len(reference.age), 'step')} of `{reference.group}` in {path}",
        "",
        f"{diagnosis.verdict.upper()}: {diagnosis.summary}",
        *(f"  {'or ' * cause.is_alternative}{cause.kind}: {cause.message}" for cause in diagnosis.causes),
        "",
        "Not checked:",
        *(f"  {text}" for text in diagnosis.unchecked),
    ]
    return printable("\n".join(lines))


def main(argv: Sequence[str]) -> int:
    args = _parser().parse_args(argv)
    path = find_reference(args.run)
    log = read_log(args.log, dict(args.fields))
    if args.json and os.path.exists(args.json) and any(os.path.samefile(args.json, each) for each in (args.log, path)):
        raise ConfigError(f"--json {args.json} would overwrite what is being checked. Name another file.")
    reference = read_reference(path, log.observation.shape[1], args.group)
    if log.action.shape[1] != reference.action.shape[1]:
        raise ConfigError(
            f"The log's action has {log.action.shape[1]} values, and training's has {reference.action.shape[1]}. "
            "Log the policy's raw answer, before it is scaled or reordered for the motors."
        )
    checker = Checker(reference)
    diagnosis = checker.check(log)
    print(_describe(diagnosis, reference, args.log))
    if args.json:
        with writing(args.json):
            make_parent(args.json)
            write_json(args.json, diagnosis.record())
    if args.report:
        print(printable(f"\nOpen this page in a browser:\n{write_page(args.report, checker, diagnosis, args.log)}"))
    return _EXIT_STATUS[diagnosis.verdict]
