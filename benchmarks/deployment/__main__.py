"""Mistakes found and named, and false alarms: `python -m benchmarks.deployment ROBOT [--seeds 3 --correct 200]`.

`hexapod` and `ant` need nothing else. `go1` and `go1_playback` need `--policy FILE`, a module whose `policy` walks in
mjlab's flat Go1 task, and their first call, which records the reference, needs mjlab:

    MUJOCO_GL=disable tests/with-simulator mjlab python -m benchmarks.deployment go1 --policy FILE

Seeds from 10,000 on are held out: nothing was tuned on them.
"""

import argparse
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.deployment import hexapod, robots
from benchmarks.deployment.loop import Conditions, Loop, Robot
from benchmarks.deployment.mistakes import is_named, mistakes
from isaaclab_capture.deployment.diagnosis import Checker, Diagnosis
from isaaclab_capture.deployment.log import Log
from isaaclab_capture.deployment.reference import find_reference, read_reference


def prepare(name: str, cache: Path, policy: Path | None) -> tuple[Robot, Checker]:
    run = cache / name
    is_new = not (run / "incidents").exists()
    if name == "hexapod":
        robot = hexapod.hexapod()
        if is_new:
            hexapod.record(run)
    elif name == "ant":
        robot = robots.ant(run)
        if is_new:
            robots.record_ant(run)
    else:
        if is_new:
            robots.record_go1(run, policy, is_playback=name == "go1_playback")
        robot = robots.go1(run, policy)
    width = len(Loop(robot, Conditions()).observe())
    return robot, Checker(read_reference(find_reference(run), width))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("robot", choices=["go1", "go1_playback", "ant", "hexapod"])
    parser.add_argument("--policy", type=Path)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "isaaclab-capture-deployment"))
    parser.add_argument("--first_seed", type=int, default=10_000)
    parser.add_argument("--seeds", type=int, default=2, help="logs of each mistake")
    parser.add_argument("--correct", type=int, default=100, help="correct logs")
    parser.add_argument("--standing", type=int, default=0, help="correct logs with a command of 0")
    parser.add_argument("--only", default="", help="the mistakes with this in their name")
    parser.add_argument("--steps", type=int, default=300)
    args = parser.parse_args()
    if args.robot.startswith("go1") and args.policy is None:
        parser.error("the Go1 needs --policy")
    robot, checker = prepare(args.robot, args.cache, args.policy)
    seconds = []

    def check(loop: Loop) -> Diagnosis:
        log = Log(*(values.astype(float) for values in loop.run(args.steps).values()))
        began = time.process_time()
        result = checker.check(log)
        seconds.append(time.process_time() - began)
        return result

    def show(label: str, loop: Loop, result: Diagnosis) -> None:
        causes = [f"{cause.kind} {'+'.join(cause.terms)}" for cause in result.causes]
        print(f"  {label}, seed {loop.conditions.seed}{', fallen' * int(loop.has_fallen)}: {result.verdict} {causes}")

    for label, count in (("correct", args.correct), ("standing", args.standing)):
        verdicts, falls = Counter(), 0
        for seed in range(args.first_seed, args.first_seed + count):
            conditions = Conditions.random(robot, seed)
            loop = Loop(robot, conditions if label == "correct" else replace(conditions, command=(0, 0, 0)))
            result = check(loop)
            verdicts[result.verdict] += 1
            falls += loop.has_fallen
            if result.causes:
                show(label, loop, result)
        print(f"{count} {label} logs, of which {falls} fall: {dict(verdicts)}")
    totals = Counter()
    for seed in range(args.first_seed, args.first_seed + args.seeds):
        for number, mistake in enumerate(mistakes(robot, seed).values()):
            if args.only not in mistake.name:
                continue
            loop = Loop(robot, Conditions.random(robot, 1000 * (seed + 1) + number), mistake.code)
            result = check(loop)
            named = [is_named(robot, mistake, cause) for cause in result.causes]
            extra = sum(not cause.is_alternative for cause in result.causes) > 1
            totals.update(planted=1, found=bool(named), first=any(named[:1]), listed=any(named), with_another=extra)
            if not any(named[:1]) or extra:
                show(mistake.name, loop, result)
    print(f"Mistakes: {dict(totals)}. The slowest log took {max(seconds):.1f} s of CPU, and all {sum(seconds):.0f} s.")


if __name__ == "__main__":
    main()
