"""Each fault is compared with a healthy twin: env 2 goes wrong at step 5, and nothing else differs."""

import functools

import pytest
import torch

from isaaclab_capture.errors import ConfigError
from isaaclab_capture_entrypoints.tasks.faults import InjectedFault, parse_fault
from tests.entrypoints.tasks.test_cartpole import CAMERA, STATE, camera, make

ENV, ROW, STEPS = 2, 4, 30


@functools.cache
def record(task, fault=None):
    """Each field as (steps, envs, ...); row 4 is step 5."""
    env = make(task, height=32, width=32, inject_fault=fault and f"{fault},env={ENV},step={ROW + 1}")
    rows = []
    for _ in range(STEPS):
        observation, reward, done, _, _ = env.step(torch.ones(4, 1))
        images = {name: value.clone() for name, value in camera(env).data.output.items()}
        rows.append({"observation": observation["policy"], "reward": reward, "done": done, **images})
    return {name: torch.stack([row[name] for row in rows]) for name in rows[0]}


def differences(task, fault):
    """By field, the [row, env] pairs that are not as in the healthy twin."""
    faulty, healthy = record(task, fault), record(task)
    changed = {name: (faulty[name] != healthy[name]).reshape(STEPS, 4, -1).any(dim=2) for name in healthy}
    return {name: where.nonzero().tolist() for name, where in changed.items() if where.any()}


@pytest.mark.parametrize("field", ["reward", "observation"])
@pytest.mark.parametrize(("kind", "value"), [("nonfinite", float("nan")), ("spike", 1e6)])
def test_a_bad_number_appears_once(kind, value, field):
    fault = f"{kind},field={field}"
    assert differences(STATE, fault) == {field: [[ROW, ENV]]}
    assert record(STATE, fault)[field][ROW, ENV].flatten()[0].item() == pytest.approx(value, nan_ok=True)


@pytest.mark.parametrize("fault", ["blank", "frozen", "duplicate", "outlier", "stale_reset"])
def test_an_image_fault_reaches_the_policy_and_leaves_the_physics_and_other_envs_alone(fault):
    changed = differences(CAMERA, fault)
    assert torch.equal(record(CAMERA, fault)["observation"], record(CAMERA, fault)["rgb"])
    assert changed["rgb"]
    assert not changed.keys() & {"reward", "done"}
    assert all(row >= ROW and env == ENV for pairs in changed.values() for row, env in pairs)


def test_blank_is_black():
    assert not record(CAMERA, "blank")["rgb"][ROW:, ENV].any()


def test_frozen_keeps_the_last_good_image():
    assert (record(CAMERA, "frozen")["rgb"][ROW:, ENV] == record(CAMERA)["rgb"][ROW - 1, ENV]).all()


def test_frozen_is_the_same_for_a_camera_that_is_first_read_later():
    env = make(height=32, width=32, inject_fault=f"frozen,env={ENV},step={ROW + 1}")
    for _ in range(STEPS):
        env.step(torch.ones(4, 1))
    assert torch.equal(camera(env).data.output["rgb"], record(CAMERA, "frozen")["rgb"][-1])


def test_duplicate_shows_the_neighbours_view():
    assert torch.equal(record(CAMERA, "duplicate")["rgb"][ROW:, ENV], record(CAMERA)["rgb"][ROW:, ENV - 1])


def test_outlier_is_the_true_view_in_a_third_of_the_light():
    assert torch.equal(record(CAMERA, "outlier")["rgb"][ROW:, ENV], record(CAMERA)["rgb"][ROW:, ENV] // 3)


def test_stale_reset_shows_the_old_episode_in_the_first_frame_of_a_new_one():
    resets = record(CAMERA)["done"][:, ENV].nonzero().flatten().tolist()
    assert resets
    assert differences(CAMERA, "stale_reset")["rgb"] == [[row, ENV] for row in resets]


def test_nonfinite_depth_lasts_and_fills_the_view():
    assert differences(CAMERA, "nonfinite,field=depth").keys() == {"depth"}
    depth = record(CAMERA, "nonfinite,field=depth")["depth"]
    assert depth[ROW:, ENV].isnan().all()
    assert depth.isnan().sum() == depth[ROW:, ENV].numel()


def test_the_default_is_the_last_env_at_step_200():
    assert parse_fault("spike", 16, pixels=True) == InjectedFault("spike", "reward", 15, 200)


def test_case_spaces_and_a_trailing_comma_do_not_matter():
    assert parse_fault(" Blank, STEP = 7 , env=3,", 16, pixels=True) == InjectedFault("blank", "camera", 3, 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frozn", "Did you mean 'frozen'"),
        ("", "Choose from: blank"),
        ("blank,3", "env=N, step=N and field=NAME"),
        ("blank,env=0,env=1", "each once at most"),
        ("blank,env=two", "whole numbers"),
        ("blank,env=2", "from 0 to 1"),
        ("blank,step=0", "count from 1"),
        ("spike,field=depth", "one of: reward, observation"),
        ("nonfinite,field=observation", "Use Capture-Cartpole-State"),
        ("outlier", "at least 4 envs"),
    ],
)
def test_a_fault_that_cannot_be_injected_says_why(text, message):
    with pytest.raises(ConfigError, match=message):
        parse_fault(text, 2, pixels=True)
