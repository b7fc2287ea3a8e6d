"""Checks of what reaches the disk."""

import json
import os
from argparse import Namespace
from unittest import mock

import torch
from gymnasium.vector import AutoresetMode
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

from isaaclab_capture.errors import AnomalyError
from isaaclab_capture_adapters.conformance._envs import NUM_ACTIONS, NUM_ENVS, BatchedEnv, SingleEnv, vector_env
from isaaclab_capture_adapters.conformance._trial import Trial, episodes, require


def _tensorboard_steps(trial: Trial) -> dict[str, list[int]]:
    """The steps of each tag, in the order in which TensorBoard reads them."""
    steps: dict[str, list[int]] = {}
    for path in sorted(trial.folder.glob("sensor_frames/train/*tfevents*")):
        for event in LegacyEventFileLoader(str(path)).Load():
            for value in event.summary.value:
                steps.setdefault(value.tag, []).append(event.step)
    return steps


def queued_frames_are_snapshots(trial: Trial) -> None:
    base = BatchedEnv()
    env = trial.started(base)
    for _ in range(7):
        base.rgb.zero_()
        trial.step(env)
    base.rgb.zero_()
    env.close()
    trial.expect_frames(episodes(3, 3, 2))


def first_frame_is_captured_once(trial: Trial) -> None:
    env = trial.started(BatchedEnv(), trial.args(format="file,tensorboard"))
    trial.step(env)
    env.close()
    trial.expect_frames(episodes(2))
    steps = _tensorboard_steps(trial)
    require(steps == {"camera/rgb/episode_00001": [0, 1]}, f"TensorBoard got {steps}")


def only_real_resets_start_episodes(trial: Trial) -> None:
    """An adapter may make a later reset do nothing, as skrl's own wrappers do. The frames must agree with it."""
    base = BatchedEnv()
    env = trial.within("asked").started(base)
    trial.step(env)
    trial.driver.reset(env)
    trial.step(env)
    env.close()
    require(base.resets <= 2, f"two resets of the adapter were {base.resets} of the env")
    trial.within("asked").expect_frames(episodes(2, 2) if base.resets == 2 else episodes(3))

    # Some training loops reset a lone env when it is done, although it has done so itself.
    env = trial.within("lone").started(BatchedEnv(num_envs=1))
    trial.step(env, 4, num_envs=1)
    env.close()
    trial.within("lone").expect_frames(episodes(3, 2))


def partial_resets_touch_only_their_envs(trial: Trial) -> None:
    base = vector_env(AutoresetMode.DISABLED)
    env = trial.started(base, trial.args(view=2))
    trial.step(env, 4)
    env.close()
    counts = list(base.get_attr("episode"))
    require(counts == [2, 2, 1], f"the envs are in episodes {counts}, not [2, 2, 1]")
    trial.expect_frames(episodes(5), "observation/*", view=2)


def autoresets_put_frames_in_the_right_episode(trial: Trial) -> None:
    for mode in (None, *AutoresetMode):
        part = trial.within(mode.name if mode else "single")
        first = SingleEnv() if mode is None else (base := vector_env(mode)).envs[0]
        env = part.started(first if mode is None else base)
        part.step(env, 5, num_envs=1 if mode is None else NUM_ENVS)
        env.close()
        steps = first.get_wrapper_attr("steps")
        # The last frame is gone before anyone sees it if the reset is in the same step, as in most native envs.
        hidden = mode == AutoresetMode.SAME_STEP or (trial.given == "native" and steps == 2)
        part.expect_frames(episodes(3 if hidden else 4, steps + 1), "observation/*")


def every_source_gives_the_scripted_frames(trial: Trial) -> None:
    """The pixels and names are fixed, so adapters that pass this agree with each other."""
    env = trial.started(BatchedEnv(pixels=True), trial.args(view=1, source="scene,observation,render"))
    trial.step(env, 5)
    env.close()
    for stream in ("camera/rgb", "observation/policy", "render/rgb"):
        trial.expect_frames(episodes(4, 2), stream, view=1)


def anomalies_are_reported(trial: Trial) -> None:
    for field in ("action", "observation/policy"):
        base, part = BatchedEnv(), trial.within(field[:6])
        env = part.started(base, Namespace(capture_anomalies="stop"))
        part.step(env)
        base.noise = 1.0 if field == "action" else torch.nan
        try:
            trial.driver.step(env, torch.full((NUM_ENVS, NUM_ACTIONS), torch.nan if field == "action" else 0.0))
        except AnomalyError:
            env.close()
        else:
            require(False, f"a NaN in {field} did not stop training")
        lines = (part.folder / "incidents/incidents.jsonl").read_text(encoding="utf-8").splitlines()
        fields = [json.loads(line)["field"] for line in lines]
        require(field in fields, f"a NaN in {field} was reported in {fields}")


def close_flushes_and_can_be_repeated(trial: Trial) -> None:
    base = BatchedEnv()
    env = trial.started(base, trial.args(format="file,hdf5"))
    trial.step(env, 2)
    env.close()
    trial.expect_frames(episodes(3))
    trial.expect_closed()
    require(base.closes == 1, "close() did not reach the env")
    env.close()


def ranks_overwrite_nothing(trial: Trial) -> None:
    for rank in (0, 1):
        with mock.patch.dict(os.environ, RANK=str(rank)):
            env = trial.started(BatchedEnv(), trial.args(view=rank))
            trial.step(env)
            env.close()
    trial.expect_frames(episodes(2))
    trial.within("rank_1").expect_frames(episodes(2), view=1)


def resumed_runs_overwrite_and_rewind_nothing(trial: Trial) -> None:
    def run(view: int) -> dict[object, bytes]:
        env = trial.started(BatchedEnv(), trial.args(view=view, format="file,tensorboard"))
        trial.step(env, 2)
        env.close()
        return {path: path.read_bytes() for path in trial.folder.rglob("*.png")}

    first, second = run(0), run(1)
    require(first.items() <= second.items() and len(second) == 6, "the second run overwrote frames of the first")
    for tag, steps in _tensorboard_steps(trial).items():
        require(steps == sorted(set(steps)), f"the steps of {tag} go back: {steps}")


def wrapping_twice_captures_once(trial: Trial) -> None:
    env = trial.driver.wrap(trial.wrap(BatchedEnv()), trial.folder / "again", trial.args())
    trial.driver.start(env)
    trial.step(env, 2)
    env.close()
    trial.expect_frames(episodes(3))
    require(not any(trial.folder.glob("again/**/*.png")), "the second wrapper captured too")


CHECKS = (
    queued_frames_are_snapshots,
    first_frame_is_captured_once,
    only_real_resets_start_episodes,
    partial_resets_touch_only_their_envs,
    autoresets_put_frames_in_the_right_episode,
    every_source_gives_the_scripted_frames,
    anomalies_are_reported,
    close_flushes_and_can_be_repeated,
    ranks_overwrite_nothing,
    resumed_runs_overwrite_and_rewind_nothing,
    wrapping_twice_captures_once,
)
