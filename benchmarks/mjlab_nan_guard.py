"""What mjlab's own guards and `--capture_anomalies` each tell of the same planted bugs.

    MUJOCO_GL=disable tests/with-simulator mjlab python -m benchmarks.mjlab_nan_guard

Each bug is trained twice under mjlab's trainer, from one seed: with its NaN guard and `nan_policy="warn"` for every
group of observations, and with `--capture_anomalies warn`. mjlab's side is what it prints, and ours the first incident.
"""

import contextlib
import io
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from tests.mjlab import bugs
from tests.mjlab.live import register, run_folder, train
from tests.monitor.robots import incidents

ITERATIONS = 4
PLANTED = (
    bugs.nan_reward,
    bugs.inf_reward,
    bugs.huge_reward,
    bugs.growing_reward,
    bugs.nan_observation,
    bugs.inf_action_scale,
    bugs.finite_blow_up,
    bugs.nan_blow_up,
)
THEIR_PREFIXES = ("[NanGuard]", "[ObservationManager]")


def warning_of_observations(cfg) -> None:
    for group in cfg.observations.values():
        group.nan_policy = "warn"


def run(task: str, log_dir: Path, flags: Sequence[str]) -> tuple[list[str], str]:
    """The lines that training printed, and how it ended."""
    printed = io.StringIO()
    ending = "ran to its end"
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            train(task, log_dir, *flags, iterations=ITERATIONS)
        except (RuntimeError, ValueError) as error:
            ending = f"raised {type(error).__name__}: {error}"
    return printed.getvalue().splitlines(), ending


def compare(name: str, edits: Sequence[Callable], flags: Sequence[str] = ()) -> None:
    print(f"\n## {name}")
    with tempfile.TemporaryDirectory() as folder:
        theirs, ours = Path(folder, "theirs"), Path(folder, "ours")
        guard = ["--enable-nan-guard=True", f"--env.sim.nan-guard.output-dir={theirs}"]
        lines, ending = run(
            register(f"Mjlab-{name}-guarded", *edits, warning_of_observations), theirs, [*flags, *guard]
        )
        told = [line for line in lines if line.startswith(THEIR_PREFIXES)]
        print(f"mjlab: {len(list(theirs.glob('nan_dump_2*')))} dumps; training {ending}")
        print("".join(f"    {line}\n" for line in told[:2]), end="")

        _, ending = run(register(f"Mjlab-{name}", *edits), ours, [*flags, "--capture_anomalies=warn"])
        found = incidents(run_folder(ours))
        print(f"isaaclab-capture: {len(found)} incidents; training {ending}")
        print("".join(f"    {incident['kind']}: {incident['message']}\n" for incident in found[:1]), end="")


def main() -> None:
    compare("healthy", [])
    for bug in PLANTED:
        compare(bug.__name__, [bug])
    compare("diverging_learner", [], bugs.DIVERGING_LEARNER)


if __name__ == "__main__":
    main()
