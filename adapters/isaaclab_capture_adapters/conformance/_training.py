"""Checks of what the library and the env get from each other, and of the tags that the library logs."""

import random
from argparse import Namespace
from typing import Any

import numpy as np
import torch

from isaaclab_capture.report.learner_events import ScalarReader, declared_tags
from isaaclab_capture_adapters.conformance._driver import Driver
from isaaclab_capture_adapters.conformance._envs import NUM_ACTIONS, NUM_ENVS, BatchedEnv, ending, picture
from isaaclab_capture_adapters.conformance._trial import Trial, require, snapshot


def env_has_the_librarys_type(trial: Trial) -> None:
    for args in (Namespace(), trial.args()):
        env = trial.started(BatchedEnv(), args)
        require(isinstance(env, trial.driver.env_type), f"{type(env)} is no {trial.driver.env_type}")


def capture_off_does_nothing(trial: Trial) -> None:
    env = trial.started(BatchedEnv(), Namespace())
    trial.step(env)
    require(trial.driver.wrap(env, trial.folder, Namespace()) is env, "a native env did not come back untouched")
    require(not any(trial.folder.glob("*")), "files were written with capture off")


def capture_leaves_training_unchanged(trial: Trial) -> None:
    def train(args: Namespace) -> dict[str, Any]:
        random.seed(0)
        np.random.seed(0)
        torch.manual_seed(0)
        env = trial.wrap(BatchedEnv(), args)
        observation, trajectory = snapshot(trial.driver.start(env)), []
        weights = torch.zeros(4, NUM_ACTIONS)
        for _ in range(9):
            seen, noise = torch.from_numpy(observation).float(), torch.randn(NUM_ENVS, NUM_ACTIONS)
            step = trial.driver.step(env, (seen @ weights + noise).tanh())
            weights += 0.01 * seen.T @ (noise * torch.from_numpy(snapshot(step.reward)).reshape(-1, 1))
            trajectory.append([snapshot(part).tobytes() for part in step[:4]])
            observation = snapshot(step.observation)
        env.close()
        draws = random.random(), np.random.random(), torch.rand(()).item()
        return {"trajectory": trajectory, "final weights": weights.tolist(), "random state": draws}

    off, on = train(Namespace()), train(Namespace(**vars(trial.args()), capture_anomalies="warn"))
    changed = [name for name in off if off[name] != on[name]]
    require(not changed, f"capture changed the {' and the '.join(changed)}")


def observations_outlive_the_next_step(trial: Trial) -> None:
    for pixels in (False, True):
        env = trial.within(f"pixels_{pixels}").wrap(BatchedEnv(pixels=pixels))
        observation = trial.driver.start(env)
        for _ in range(2):
            before = snapshot(observation)
            following = trial.step(env).observation
            require(np.array_equal(snapshot(observation), before), "a step overwrote the observation before it")
            observation = following


def reward_writes_stay_out_of_the_env(trial: Trial) -> None:
    base = BatchedEnv()
    reward = trial.step(trial.started(base)).reward
    before = base.reward.clone()
    reward += 100
    require(torch.equal(base.reward, before), "the library's reward is the env's own buffer")


def actions_are_not_changed_in_place(trial: Trial) -> None:
    base = BatchedEnv()
    actions = torch.linspace(-0.75, 0.5, NUM_ENVS * NUM_ACTIONS).reshape(NUM_ENVS, NUM_ACTIONS)
    before = actions.clone()
    trial.driver.step(trial.started(base), actions)
    require(torch.equal(actions, before), "the library's actions were written to")
    require(torch.allclose(base.actions_seen[0], before), f"the env got {base.actions_seen[0]} for {before}")


def nan_clean_up_spares_the_env(trial: Trial) -> None:
    base = BatchedEnv()
    depth = base.outputs["depth"] = torch.ones(*base.rgb.shape[:3], 1)
    depth[:, 0], depth[:, 1] = torch.nan, torch.inf
    before = snapshot(depth)
    env = trial.started(base)
    trial.step(env)
    env.close()
    require(any(trial.folder.rglob("depth/*.png")), "the depth image was not captured")
    require(np.array_equal(snapshot(depth), before, equal_nan=True), "the env's depth buffer was written to")


def reading_observations_advances_nothing(trial: Trial) -> None:
    base = BatchedEnv()
    env = trial.started(base)
    for _ in range(2):
        trial.driver.observe(env)
        trial.step(env)
        trial.driver.observe(env)
    env.close()
    require((base.resets, len(base.actions_seen)) == (1, 2), "the env was reset or stepped more often than asked")
    trial.expect_frames([(1, 0), (1, 1), (1, 2)])


def time_outs_reach_the_library(trial: Trial) -> None:
    """An episode that terminates on its last allowed step is done, and is no time-out: nothing follows it."""
    env = trial.started(BatchedEnv())
    for count in range(1, 6):
        step = trial.step(env)
        terminated, truncated = np.array([ending(index, count) for index in range(NUM_ENVS)]).T
        for name, expected in (("done", terminated | truncated), ("time_out", truncated & ~terminated)):
            got = snapshot(getattr(step, name)).reshape(-1).astype(bool)
            require(np.array_equal(got, expected), f"{name} is {got} at step {count}, not {expected}")


def stale_final_observations_are_ignored(trial: Trial) -> None:
    env = trial.started(BatchedEnv(pixels=True), trial.args(view=2, source="observation"))
    for count in range(1, 7):
        step = trial.step(env)
        done = np.flatnonzero(snapshot(step.done)).tolist()
        if step.final_observation is not None:
            require(list(step.final_observation) == done, f"at step {count}, final observations are not of envs {done}")
            for index, final in step.final_observation.items():
                pixels = snapshot(trial.driver.to_pixels(env, final[None]))[0].round()
                expected = picture(index, count // (3 + index), 3 + index)
                require(np.array_equal(pixels, expected), f"env {index} has a wrong final observation at step {count}")
    env.close()
    trial.expect_frames([*((1, count) for count in range(5)), (2, 0), (2, 1)], "observation/policy", view=2)


def shapes_and_dtypes_are_the_librarys(trial: Trial) -> None:
    """Most of this is the driver's to say: its `step` raises if the library would refuse the result."""
    base = BatchedEnv()
    step = trial.step(trial.started(base))
    require(np.array_equal(snapshot(step.observation), base.vector.numpy()), "the observation is not the env's")
    require(np.array_equal(snapshot(step.reward).reshape(-1), base.reward.numpy()), "the reward is not the env's")
    for name in ("observation", "reward"):
        require(snapshot(getattr(step, name)).dtype == np.float32, f"the {name} is not float32")


def images_arrive_in_the_librarys_layout(trial: Trial) -> None:
    base = BatchedEnv(pixels=True)
    env = trial.started(base)
    pixels = snapshot(trial.driver.to_pixels(env, trial.step(env).observation)).round()
    require(np.array_equal(pixels, base.rgb.numpy()), "the image has other axes or another scale than the library's")


def attribute_writes_reach_the_env(trial: Trial) -> None:
    base = BatchedEnv()
    trial.driver.set_attribute(trial.started(base), "difficulty", 7)
    require(base.difficulty == 7, "a wrapper kept the attribute for itself")


def hooks_reach_the_env(trial: Trial) -> None:
    base = BatchedEnv()
    answer = trial.driver.call_hook(trial.started(base), "raise_difficulty", 2)
    require((answer, base.difficulty) == (2, 2), "the env's method was not called exactly once")


def infinite_action_bounds_give_no_nan(trial: Trial) -> None:
    for bound in (np.inf, float(np.finfo(np.float32).max)):
        base = BatchedEnv(bound=bound)
        trial.step(trial.within(str(bound)).started(base))
        require(base.actions_seen[0].isfinite().all(), f"with bounds of {bound}, the env got {base.actions_seen[0]}")


def reset_works_after_inference_mode(trial: Trial) -> None:
    env = trial.started(BatchedEnv())
    with torch.inference_mode():
        trial.step(env, 2)
    trial.driver.reset(env)
    trial.step(env)


CHECKS = (
    env_has_the_librarys_type,
    capture_off_does_nothing,
    capture_leaves_training_unchanged,
    observations_outlive_the_next_step,
    reward_writes_stay_out_of_the_env,
    actions_are_not_changed_in_place,
    nan_clean_up_spares_the_env,
    reading_observations_advances_nothing,
    time_outs_reach_the_library,
    stale_final_observations_are_ignored,
    shapes_and_dtypes_are_the_librarys,
    images_arrive_in_the_librarys_layout,
    attribute_writes_reach_the_env,
    hooks_reach_the_env,
    infinite_action_bounds_give_no_nan,
    reset_works_after_inference_mode,
)


def learner_tags_are_the_librarys(trial: Trial) -> None:
    """Tags and events are both read as the report reads them."""
    module = str(trial.driver.adapter_module)
    try:
        declared = declared_tags(module)
    except ValueError as error:
        raise AssertionError(str(error)) from error
    require(declared, f"{module} declares no LEARNER_TAGS")
    if type(trial.driver).train_briefly is Driver.train_briefly:
        return
    trial.driver.train_briefly(trial.wrap(BatchedEnv()), trial.folder)
    reader = ScalarReader([tag for tags in declared.values() for tag in tags])
    reader.read(ScalarReader.files_in(trial.folder))
    for quantity, tags in declared.items():
        require(any(reader.scalars[tag] for tag in tags), f"the library wrote none of the {quantity} tags {tags}")
