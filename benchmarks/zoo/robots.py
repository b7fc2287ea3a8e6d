"""mjlab's robots, recorded once with their terms and state, and played back through the real pipeline."""

import contextlib
import importlib
import io
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.data.trees import leaves
from isaaclab_capture.session import CaptureSession
from isaaclab_capture.simulators import Names, Simulator, Term, Terms
from isaaclab_capture.simulators.registry import find_simulator
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.storage.index import read_index
from isaaclab_capture.storage.run_layout import CaptureFolders

GO1 = "Mjlab-Velocity-Flat-Unitree-Go1"


@dataclass(frozen=True)
class Robot:
    task: str
    num_envs: int
    steps: int
    exploration: float | None = None
    """The spread of the noise on a walking policy's actions. None trains the stock agent from scratch."""
    held_out: bool = False


ROBOTS = {
    "Go1, walking": Robot(GO1, 32, 1000, exploration=0),
    "Go1, exploring": Robot(GO1, 32, 1500, exploration=0.3),
    "Go1, falling": Robot(GO1, 32, 800, exploration=2),
    "G1, learning": Robot("Mjlab-Velocity-Flat-Unitree-G1", 32, 1200),
    "Yam with its camera, learning": Robot("Mjlab-Lift-Cube-Yam-Rgb", 16, 1200),
    "Go1 on rough terrain, learning": Robot("Mjlab-Velocity-Rough-Unitree-Go1", 16, 1200, held_out=True),
    "Yam, learning": Robot("Mjlab-Lift-Cube-Yam", 32, 1200, held_out=True),
}

Arrays = dict[str, np.ndarray]
"""(T,N,...) by path, such as `observation/actor`, `reward_terms/upright` or `state/qvel`, and `names` as JSON."""


def module_at(path: Path):
    sys.path.append(str(path.parent))
    return importlib.import_module(path.stem)


@contextlib.contextmanager
def recording(env) -> Iterator[Arrays]:
    """The dict is filled at the end, with every step that `env` has made meanwhile."""
    simulator, step, rows, arrays = find_simulator(env), env.step, defaultdict(list), {}

    def add(group: str, tree) -> None:
        for key, values in leaves(tree):
            rows[f"{group}/{key}".rstrip("/")].append(to_host(values).copy())

    def recorded_step(action):
        add("action", action)
        states = []

        def note_state() -> None:
            states.append({path: to_host(values).copy() for path, values in simulator.state().items()})

        with simulator.stepping(note_state):
            result = step(action)
        note_state()
        terms = simulator.terms()
        groups = dict(zip(("observation", "reward", "terminated", "truncated"), result, strict=False))
        groups |= {"reward_terms": terms.reward, "termination_terms": terms.termination, "applied": terms.action}
        for group, tree in (groups | {"state": states[0], "state_after": states[-1]}).items():
            add(group, tree)
        return result

    env.step = recorded_step
    yield arrays
    del env.step
    arrays.update({path: np.stack(values) for path, values in rows.items()})
    arrays["names"] = np.array(json.dumps(asdict(simulator.names()) | {"weight": dict(simulator.terms().weight)}))


def record(robot: Robot, walking_policy: Path) -> Arrays:
    """`walking_policy` is a module whose `walk(env, steps, exploration)` drives Go1."""
    import mjlab.tasks  # noqa: F401
    from mjlab.envs import ManagerBasedRlEnv
    from mjlab.rl import MjlabOnPolicyRunner, RslRlVecEnvWrapper
    from mjlab.tasks.registry import load_env_cfg, load_rl_cfg

    config, agent = load_env_cfg(robot.task), load_rl_cfg(robot.task)
    config.scene.num_envs, config.seed = robot.num_envs, 0
    env = ManagerBasedRlEnv(config, device="cpu")
    torch.manual_seed(0)
    with recording(env) as arrays:
        if robot.exploration is not None:
            module_at(walking_policy).walk(env, robot.steps, robot.exploration)
        else:
            runner = MjlabOnPolicyRunner(RslRlVecEnvWrapper(env, agent.clip_actions), asdict(agent), None, "cpu")
            runner.learn(robot.steps // agent.num_steps_per_env, init_at_random_ep_len=True)
    return arrays


def cached(folder: Path, name: str, walking_policy: Path) -> Arrays:
    path = folder / f"{name}.npz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.redirect_stdout(io.StringIO()):
            arrays = record(ROBOTS[name], walking_policy)
        np.savez(path, **arrays)
    with np.load(path) as file:
        return dict(file)


def under(arrays: Arrays, group: str) -> Arrays:
    return {path.removeprefix(f"{group}/"): values for path, values in arrays.items() if path.startswith(f"{group}/")}


class Playback(Simulator):
    """Its env is the arrays of a recording."""

    autoreset = "same_step"

    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays, arrays)
        self.row, self.state_group = 0, "state_after"
        self._names = json.loads(str(arrays["names"]))

    @classmethod
    def recognises(cls, env) -> bool:
        return False

    @property
    def num_envs(self) -> int:
        return self.env["reward"].shape[1]

    def now(self, group: str) -> Arrays:
        return {key: values[self.row] for key, values in under(self.env, group).items()}

    def terms(self) -> Terms:
        parts = {"reward": "reward_terms", "termination": "termination_terms", "action": "applied"}
        return Terms(**{kind: self.now(group) for kind, group in parts.items()}, weight=self._names["weight"])

    def state(self) -> Arrays:
        return self.now(self.state_group)

    def names(self) -> Names:
        def terms(stored: list) -> list[Term]:
            return [Term(name, tuple(shape), tuple(labels)) for name, shape, labels, *_ in stored]

        observation = {key: terms(stored) for key, stored in self._names["observation"].items()}
        return Names(observation=observation, action=terms(self._names["action"]), state=self._names["state"])


def watch(arrays: Arrays, steps: int | None = None, after: Callable[[CaptureSession], None] | None = None) -> dict:
    """The `incidents` and the `notices` of a recording's first `steps`."""
    simulator = Playback(arrays)
    target = Target(
        env=simulator,
        num_envs=simulator.num_envs,
        autoreset="same_step",
        batched=True,
        render=None,
        simulator=simulator,
    )
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        session = CaptureSession(target, CaptureConfig(anomalies="warn"), CaptureFolders.under(folder))
        session.on_reset(simulator.now("observation"))
        for simulator.row in range(1, min(steps or np.inf, len(arrays["reward"]))):
            session.run_step(arrays["action"][simulator.row], lambda: None)
            reward, terminated, truncated = (
                arrays[key][simulator.row] for key in ("reward", "terminated", "truncated")
            )
            if (terminated | truncated).any():
                simulator.state_group = "state"
                session._rollout.add_state_before_reset()
                simulator.state_group = "state_after"
            session.on_step(simulator.now("observation"), reward, terminated, truncated)
        if after:
            after(session)
        session.close()
        log, health = Path(folder, "incidents/incidents.jsonl"), Path(folder, "incidents/health.json")
        incidents = list(read_index(log)) if log.exists() else []
        return {"incidents": incidents, "notices": json.loads(health.read_text())["notices"]}
