"""The notices on tasks with planted bugs, which must each be named, and on healthy ones, which must get none.

python -m benchmarks.notices scripted
python -m benchmarks.notices recorded --recordings FOLDER    (as `benchmarks.zoo.robots` records them)
MUJOCO_GL=disable tests/with-simulator mjlab python -m benchmarks.notices mjlab [--only NAME]
tests/with-simulator isaaclab python -m benchmarks.notices isaaclab [--only NAME]
"""

import argparse
import contextlib
import io
import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.storage.index import read_index

WARN = {"capture_anomalies": "warn"}
Named = set[tuple[str, str | None]]
"""The kind and the term of each notice."""
Case = tuple[str, Named, Callable[[Path], object]]
"""A name, what is planted, and what runs it in a folder. That may return the findings, or leave them there."""


def scripted(options: argparse.Namespace) -> Iterator[Case]:
    from tests.monitor.task_bugs import BUGS, HEALTHY
    from tests.monitor.walker import walk

    for name, (expected, steps, make) in (BUGS | HEALTHY).items():
        for seed in range(3):
            yield f"{name}, seed {seed}", expected, partial(walk, make(seed), steps=steps)


def recorded(options: argparse.Namespace) -> Iterator[Case]:
    from benchmarks.zoo.robots import watch

    for path in sorted(options.recordings.glob("*.npz")):
        yield path.stem, set(), lambda folder, path=path: watch(dict(np.load(path)))


# ---- mjlab, with bugs in its configs. Each function edits those of the env and the agent, and returns what it planted.


def go1_terms(cfg, agent) -> Named:
    from mjlab.envs import mdp
    from mjlab.managers import RewardTermCfg

    def until_step_120(env):
        return mdp.joint_vel_l2(env) * (env.common_step_counter < 120)

    cfg.episode_length_s = 1
    cfg.terminations["time_out"].time_out = False
    cfg.rewards["smoothness"] = RewardTermCfg(func=mdp.action_rate_l2, weight=-0.02)
    cfg.rewards["tilt"] = RewardTermCfg(func=lambda env: -mdp.flat_orientation_l2(env), weight=-1.0)
    cfg.rewards["energy"] = RewardTermCfg(func=until_step_120, weight=-1e-4)
    cfg.observations["critic"].terms["joint_vel"].func = mdp.joint_pos_rel
    planted = {("timeout_as_failure", "time_out"), ("copies", "smoothness"), ("copies", "joint_vel")}
    return planted | {("wrong_sign", "tilt"), ("stalled", "energy")}


def _seeded_by_env(event):
    """A reset that draws each env's start from a seed that is always the same."""

    def reset(env, env_ids, **params):
        for env_id in range(env.num_envs) if env_ids is None else env_ids.tolist():
            with torch.random.fork_rng():
                torch.manual_seed(env_id)
                event(env, torch.tensor([env_id]), **params)

    return reset


def go1_starts(cfg, agent) -> Named:
    from mjlab.managers import TerminationTermCfg

    cfg.episode_length_s, agent.clip_actions = 0.6, 0.2
    cfg.events["reset_base"].func = _seeded_by_env(cfg.events["reset_base"].func)
    cfg.terminations["too_low"] = TerminationTermCfg(func=lambda env: torch.arange(env.num_envs) < 2)
    return {("same_starts", None), ("short_episodes", "too_low"), ("saturated", "joint_pos")}


def go1_penalty(cfg, agent) -> Named:
    cfg.decimation, cfg.sim.mujoco.timestep = 2, 0.01
    cfg.rewards["action_rate_l2"].weight = -10.0
    return {("dominant", "action_rate_l2"), ("ending_pays", None)}


def yam_terms(cfg, agent) -> Named:
    from copy import deepcopy

    cfg.episode_length_s = 0.6
    cfg.terminations["time_out"].time_out = False
    cfg.rewards["lift_precise"] = deepcopy(cfg.rewards["lift"])
    terms = cfg.observations["critic"].terms
    terms["cube_to_goal"] = deepcopy(terms["ee_to_cube"])
    return {("timeout_as_failure", "time_out"), ("copies", "lift_precise"), ("copies", "cube_to_goal")}


def yam_motors(cfg, agent) -> Named:
    cfg.actions["joint_pos"].scale = 20.0
    del cfg.terminations["ee_ground_collision"]
    return {("saturated", None)}


def _act_at_random(env, steps: int) -> None:
    """As a new policy does, through RSL-RL's wrapper."""
    torch.manual_seed(0)
    for _ in range(steps):
        env.step(torch.randn(env.num_envs, env.num_actions))
    env.close()


def mjlab(options: argparse.Namespace) -> Iterator[Case]:
    import mjlab.tasks  # noqa: F401
    from mjlab.envs import ManagerBasedRlEnv
    from mjlab.rl import RslRlVecEnvWrapper
    from mjlab.tasks.registry import list_tasks, load_env_cfg, load_rl_cfg

    def case(name: str, task: str, plant: Callable[..., Named], steps: int) -> Case:
        cfg, agent = load_env_cfg(task), load_rl_cfg(task)
        cfg.scene.num_envs, cfg.seed = 8, 0

        def run(folder: Path) -> None:
            env = wrap_sensor_capture(ManagerBasedRlEnv(cfg, device="cpu"), folder, WARN)
            _act_at_random(RslRlVecEnvWrapper(env, agent.clip_actions), steps)

        return name, plant(cfg, agent), run

    go1, yam = "Mjlab-Velocity-Flat-Unitree-Go1", "Mjlab-Lift-Cube-Yam"
    for task, plant, steps in (
        (go1, go1_terms, 420),
        (go1, go1_starts, 130),
        (yam, yam_terms, 130),
        (yam, yam_motors, 130),
        (go1, go1_penalty, 2050),
    ):
        yield case(f"planted: {plant.__name__}", task, plant, steps)
    for task in list_tasks():
        if "Tracking" not in task:  # which needs a motion that mjlab doesn't come with
            yield case(f"stock: {task}", task, lambda cfg, agent: set(), 200)


def isaaclab(options: argparse.Namespace) -> Iterator[Case]:
    """Only its cartpoles have local assets. Those without a camera are trained by their stock agents."""
    from tests.isaaclab import live

    def run(task: str, folder: Path) -> None:
        from importlib.metadata import version

        from isaaclab_rl.rsl_rl import RslRlVecEnvWrapper, handle_deprecated_rsl_rl_cfg
        from rsl_rl.runners import OnPolicyRunner

        agent = handle_deprecated_rsl_rl_cfg(live.task_config(task)[1], version("rsl-rl-lib"))
        with live.live_env(task, num_envs=8 if "Camera" in task else 64, edit=live.without_ground) as inner:
            env = RslRlVecEnvWrapper(wrap_sensor_capture(inner, folder, WARN), agent.clip_actions)
            if "Camera" in task:
                _act_at_random(env, 300)
            else:
                OnPolicyRunner(env, agent.to_dict(), None, "cpu").learn(agent.max_iterations, True)
                env.close()

    with tempfile.TemporaryDirectory() as assets:
        live.use_local_assets(assets)
        for task in ("Isaac-Cartpole", "Isaac-Cartpole-Direct", live.MANAGER, live.DIRECT):
            yield f"stock: {task}", set(), partial(run, task)


def findings(run: Callable[[Path], object]) -> dict:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        if isinstance(found := run(Path(folder)), dict):
            return found
        health, log = Path(folder, "incidents/health.json"), Path(folder, "incidents/incidents.jsonl")
        return json.loads(health.read_text()) | {"incidents": list(read_index(log)) if log.exists() else []}


def main() -> None:
    suites = {suite.__name__: suite for suite in (scripted, recorded, mjlab, isaaclab)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", choices=suites)
    parser.add_argument("--only", default="", help="run the cases whose names contain this")
    parser.add_argument("--recordings", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print every notice, and the ranges of commands")
    options = parser.parse_args()
    torch.set_num_threads(1)
    planted = named = healthy = quiet = 0
    for name, expected, run in suites[options.suite](options):
        if options.only not in name:
            continue
        found = findings(run)
        given = {(notice["kind"], notice["term"]) for notice in found["notices"]}
        planted, named = planted + len(expected), named + len(expected & given)
        healthy, quiet = healthy + (not expected), quiet + (not (expected or given or found["incidents"]))
        print(f"{name}: {len(expected & given)} of {len(expected)} named, {len(given - expected)} others", flush=True)
        for each in (*found["notices"], *found["incidents"]):
            if options.verbose or (each["kind"], each.get("term")) not in expected:
                print(f"    {each['kind']}: {each['message']}")
        if options.verbose:
            print(f"    commands: {found.get('commands')}")
    print(f"{named} of {planted} planted bugs named; {quiet} of {healthy} healthy runs without a notice or an incident")


if __name__ == "__main__":
    main()
