"""False alarms and faults found, on real envs: `python -m benchmarks.zoo {robots,walker,record,healthy,faults}`."""

import argparse
import itertools
import json
import logging
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.zoo.envs import ZOO, Entry
from benchmarks.zoo.policies import POLICIES
from benchmarks.zoo.traces import Trace, cached_trace

_PICTURE_GROUPS = ("Pictures, from pixels alone", "Pictures, with a state")


def _traces(args: argparse.Namespace) -> Iterator[tuple[str, Entry, str, Trace]]:
    for name, entry in ZOO.items():
        if args.env in name and args.set in ("both", "held_out" if entry.held_out else "tuned_on"):
            for policy in args.policies:
                yield name, entry, policy, cached_trace(args.traces, name, entry, policy)


def robots(args: argparse.Namespace) -> None:
    """The first call records them, in mjlab's environment and with --walking_policy."""
    from benchmarks.zoo.robot_faults import FAULTS, trial
    from benchmarks.zoo.robots import ROBOTS, cached, watch

    logging.disable(logging.WARNING)
    planted, found = Counter(), Counter()
    for number, (name, robot) in enumerate(ROBOTS.items()):
        if args.env not in name or args.set not in ("both", "held_out" if robot.held_out else "tuned_on"):
            continue
        arrays = cached(args.traces, name, args.walking_policy)
        seen = watch(arrays)
        messages = [each["message"] for each in (*seen["incidents"], *seen["notices"])]
        print(
            f"{name}: {len(messages)} incidents and notices in {arrays['reward'].size:,} env steps",
            *messages,
            sep="\n  ",
        )
        for (place, fault), turn in itertools.product(enumerate(FAULTS), range(args.trials)):
            is_found, incidents = trial(arrays, fault, seed=1000 * number + 10 * place + turn)
            planted[fault] += 1
            found[fault] += is_found
            if not is_found:
                print(f"  Missed: {fault}", *(each["message"] for each in incidents), sep="\n    ", flush=True)
    for fault, count in (*planted.items(), ("All", planted.total())):
        print(f"| {fault} | {found.get(fault, found.total())} of {count} |")


def walker(args: argparse.Namespace) -> None:
    from tests.monitor.walker import Biped, walk

    with tempfile.TemporaryDirectory() as folder:
        incidents = walk(Biped(), Path(folder), 10**6 // Biped.num_envs)
        notices = json.loads(Path(folder, "incidents", "health.json").read_text())["notices"]
    print(f"{len(incidents)} incidents and {len(notices)} notices in a million env steps")


def record(args: argparse.Namespace) -> None:
    for name, _, policy, trace in _traces(args):
        print(f"{name}, {policy}: {trace.steps} steps of {trace.num_envs} envs", flush=True)


def healthy(args: argparse.Namespace) -> None:
    from benchmarks.zoo.faults import offers
    from benchmarks.zoo.replay import watch

    steps, alarms = Counter(), Counter()
    for name, entry, policy, trace in _traces(args):
        for noise in (False, True) if "photo" in offers(trace) else (False,):
            group = "held out" if entry.held_out else "tuned on", "replayed" if noise or entry.same_as else "distinct"
            steps[group] += trace.steps * trace.num_envs
            for incident in watch(trace, entry.stacked_by, noise=noise):
                alarms[group] += 1
                print(f"{name}, {policy}, {noise=}: {incident['kind']}: {incident['message']}", flush=True)
    for group, count in steps.items():
        print(f"{', '.join(group)}: {alarms[group]} false alarms in {count:,} env steps")


def faults(args: argparse.Namespace) -> None:
    from benchmarks.zoo.faults import FAULTS, offers
    from benchmarks.zoo.trials import trial

    chosen = [fault for fault in FAULTS if args.fault in fault]
    planted, found = Counter(), Counter()
    for name, entry, policy, trace in _traces(args):
        for fault, in_all, noise in itertools.product(chosen, (False, True), (False, True)):
            outcome = trial(trace, entry, fault, in_all=in_all, noise=noise)
            if outcome is None:
                continue
            case = f"{fault} | {name}, {policy}, {in_all=}, {noise=}"
            group = _PICTURE_GROUPS["state" in offers(trace)] if FAULTS[fault].needs in ("picture", "photo") else ""
            for row in (fault, group, "All", f"All, under a {policy} policy"):
                planted[row, entry.held_out] += 1
                found[row, entry.held_out] += outcome.found
            if not outcome.found:
                print(f"Missed: {case}", flush=True)
            for incident in outcome.others:
                print(f"False alarm: {case}: {incident['message']}", flush=True)
    print("| Fault | Tuned on | Held out |")
    for row in (*chosen, *_PICTURE_GROUPS, "All", *(f"All, under a {policy} policy" for policy in args.policies)):
        cells = (f"{found[row, held_out]} of {planted[row, held_out]}" for held_out in (False, True))
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parts = {"robots": robots, "walker": walker, "record": record, "healthy": healthy, "faults": faults}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--traces", type=Path, default=Path("logs/zoo"), help="where recordings are kept (14 GB)")
    parser.add_argument("--set", choices=["both", "tuned_on", "held_out"], default="both")
    parser.add_argument("--env", default="", help="only envs with this in their name")
    parser.add_argument("--fault", default="", help="only faults with this in their name")
    parser.add_argument("--policies", nargs="+", choices=POLICIES, default=list(POLICIES))
    parser.add_argument("--walking_policy", type=Path, help="a module whose walk(env, steps, exploration) drives Go1")
    parser.add_argument("--trials", type=int, default=3, help="of each fault, in each robot")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
