"""`wrap_sensor_capture` round mjlab's env."""

import numpy as np
import pytest
import torch
from mjlab.rl import RslRlVecEnvWrapper

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.display.standard import combined_ids
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.simulators.registry import find_simulator
from isaaclab_capture.simulators.stated import action_bounds, episode_limit
from tests.mjlab import bugs
from tests.mjlab.live import EPISODE_STEPS, NUM_ENVS, make_env, play, random_actions, with_camera, without_auto_reset
from tests.monitor.robots import incidents
from tests.scripted import flags, read_lines, read_pngs
from tests.stories import EpisodeBook, logged_episodes, read_datasets, read_endings
from tests.test_docs import run_example


@pytest.mark.parametrize("edits", [(), (without_auto_reset,)], ids=["auto_reset", "by_hand"])
def test_episodes_are_those_that_the_loop_sees(tmp_path, frames, edits):
    env = wrap_sensor_capture(make_env(*edits), tmp_path, flags(NUM_ENVS))
    book = EpisodeBook(NUM_ENVS)
    env.reset()
    for step, action in enumerate(random_actions(env, 70)):
        _, reward, terminated, truncated, _ = env.step(action)
        done = terminated | truncated
        book.add(reward, done)
        if done.any() and not env.cfg.auto_reset:
            env.reset(env_ids=done.nonzero()[:, 0])
        if step == 5:
            env.reset(env_ids=torch.tensor([1, 6]))
            book.restart([1, 6])
    env.close()

    assert len(book.finished) > NUM_ENVS
    assert logged_episodes(frames) == book.finished
    causes = {line["ended_by"] for line in read_lines(frames / "episodes.jsonl")}
    assert causes >= {"pole_fell", "time_out"}


def test_a_reset_with_options_touches_every_env():
    env = make_env()
    play(env, 2)
    arguments = {"options": {"env_ids": torch.tensor([1])}}
    env.reset(**arguments)
    assert not env.episode_length_buf.any()
    assert find_simulator(env).reset_mask(arguments) is None


def test_a_termination_term_is_a_rule_for_endings(tmp_path):
    play(wrap_sensor_capture(make_env(), tmp_path, {"capture_endings": "pole_fell"}), 40)
    (ending,) = read_endings(tmp_path / "endings")
    assert ending["data"]["terms/termination/pole_fell"][-2:, 0].tolist() == [False, True]


def test_a_cameras_images_are_saved_as_they_were(tmp_path, frames):
    env = wrap_sensor_capture(make_env(with_camera), tmp_path, flags(2, format="hdf5,file"))
    seen = {"rgb": [], "depth": [], "segmentation": []}
    for action in [None, *random_actions(env, 8).abs()]:
        env.reset() if action is None else env.step(action)
        for data_type, images in seen.items():
            images.append(getattr(env.scene["front"].data, data_type)[:2].clone())
    env.close()

    (path,) = frames.glob("*.hdf5")
    saved = read_datasets(path)
    for data_type, images in seen.items():
        assert not torch.equal(images[0], images[-1])
        np.testing.assert_array_equal(saved[f"frames/front/{data_type}"], torch.stack(images))
        assert len(read_pngs(frames / "front" / data_type)) == len(images)


def test_segments_are_labelled_with_their_geoms():
    env = make_env(with_camera)
    env.reset()
    reading = find_simulator(env).read_sensor("front", lambda data_type: True)
    ids = np.unique(combined_ids(reading.outputs["segmentation"].numpy()))
    assert {reading.labels["segmentation"][i] for i in ids.tolist()} >= {"background", "cartpole/cart"}


def test_a_task_without_a_camera_is_told_how_to_add_one(tmp_path, caplog):
    play(wrap_sensor_capture(make_env(), tmp_path, flags()), 1)
    assert "add a CameraSensorCfg" in caplog.text


def test_the_limit_and_the_clipping_of_actions_are_known():
    env = make_env()
    RslRlVecEnvWrapper(env, clip_actions=2.0)
    assert episode_limit(env) == EPISODE_STEPS
    assert [bound.tolist() for bound in action_bounds(env)] == [[-2], [2]]


def test_the_manuals_example_is_captured(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = run_example("docs/mjlab.md")["env"]
    env.step(torch.full((1, 1), torch.nan))
    env.close()
    assert incidents(tmp_path / "logs/cartpole")[0]["field"] == "action"


def test_the_guard_and_the_checks_work_together(tmp_path):
    def guarded(cfg):
        cfg.sim.nan_guard.enabled, cfg.sim.nan_guard.output_dir = True, str(tmp_path)

    play(wrap_sensor_capture(make_env(bugs.nan_blow_up, guarded), tmp_path, {"capture_anomalies": "warn"}), bugs.STEP)
    assert (tmp_path / "nan_dump_latest.npz").exists()
    assert [incident["field"] for incident in incidents(tmp_path)] == ["state"]


def test_rsl_rls_wrapper_is_pointed_to_the_adapter(tmp_path):
    with pytest.raises(ConfigError, match="adapter"):
        wrap_sensor_capture(RslRlVecEnvWrapper(make_env()), tmp_path, flags())
