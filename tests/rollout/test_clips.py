"""What endings and incidents keep of an env that names its parts oddly, or shows them late, and on a full disk."""

import math
from types import SimpleNamespace

import gymnasium as gym
import h5py
import pytest
import torch

import isaaclab_capture_entrypoints.tasks  # noqa: F401
from isaaclab_capture import replay, wrap_sensor_capture
from isaaclab_capture.monitor import incident_files
from isaaclab_capture.rollout.clip import Clip
from tests.monitor.robots import incidents
from tests.scripted import ScriptedEnv, read_lines, run
from tests.stories import read_datasets, read_endings

BEST = {"capture_endings": "best"}
WARN = {"capture_anomalies": "warn"}


class Edited(ScriptedEnv):
    """`edit` gets the env, and the observation, reward and info of each step to change in place."""

    def __init__(self, edit, *arguments):
        super().__init__(*arguments, sensors={})
        self.edit = edit

    def step(self, action):
        observation, reward, terminated, truncated, info = super().step(action)
        self.edit(self, observation, reward, info)
        return observation, reward, terminated, truncated, info


def test_parts_that_come_late_cost_no_others(tmp_path):
    def edit(env, observation, reward, info):
        info["reward_alive"] = reward.clone()
        if env.steps == 60:
            info["reward_success"] = torch.full((1,), 5.0)
            reward += 5
        if env.steps >= 55:
            observation["goal"] = torch.ones(1, 2)

    env = wrap_sensor_capture(Edited(edit, 1, [60]), tmp_path, BEST | {"capture_endings_length": 20})
    env.reset()
    for step in range(1, 61):
        env.step(torch.full((1, 1), float(step)))
    env.close()
    data = read_endings(tmp_path / "endings")[0]["data"]
    terms = {
        path.rpartition("/")[2].removeprefix("reward_"): data[path][:, 0].tolist() for path in data if "terms/" in path
    }
    assert terms == {"alive": [step / 2 for step in range(41, 61)], "success": [0] * 19 + [5]}
    assert data["action"][:, 0, 0].tolist() == list(range(41, 61))
    assert data["observation/policy"][:-1, 0, 0].tolist() == list(range(41, 60))
    assert data["present/observation/goal"].tolist() == [55 <= step < 60 for step in range(41, 61)]


@pytest.mark.parametrize("names", [["track", "track/yaw"], ["track/yaw", "track"], [".", "a//b", "", "a\0b", "_"]])
def test_terms_of_any_name_are_kept(tmp_path, names):
    def edit(env, observation, reward, info):
        reward[:] = math.nan if env.steps == 5 else 1

    inner = Edited(edit, 2, [8, 8])
    inner.step_dt = 1
    inner.reward_manager = SimpleNamespace(
        active_terms=names,
        _step_reward=torch.arange(len(names)).float().repeat(2, 1),
        get_term_cfg=lambda name: SimpleNamespace(weight=names.index(name) + 0.5),
    )
    run(wrap_sensor_capture(inner, tmp_path, WARN | {"capture_endings": "worst"}), 10)
    (ending,), (incident,) = read_lines(tmp_path / "endings/endings.jsonl"), incidents(tmp_path)
    for path in (tmp_path / "endings" / ending["recording"], tmp_path / "incidents" / incident["recording"]):
        terms = {name: values for name, values in read_datasets(path).items() if name.startswith("terms/reward/")}
        with h5py.File(path) as file:
            kept = {file[at].attrs.get("name", at.removeprefix("terms/reward/")): terms[at][-1, 0] for at in terms}
        assert kept == {name.replace("\0", " "): index for index, name in enumerate(names)}
    (line,) = read_lines(tmp_path / "endings/periods.jsonl")
    assert {name: term["weight"] for name, term in line["terms"].items()} == {n: i + 0.5 for i, n in enumerate(names)}


def test_an_ending_has_the_state_and_its_names_and_replays(tmp_path):
    def task():
        return gym.make("Capture-Cartpole-State", num_envs=2, device="cpu")

    env = wrap_sensor_capture(
        task(), tmp_path, {"capture_endings": "pole_fell", "capture_env_sensors_source": "observation"}
    )
    env.reset(seed=0)
    for _ in range(60):
        env.step(torch.ones(2, 1))
    env.close()
    (line,) = read_endings(tmp_path / "endings")
    assert line["data"]["names/state/joint_position"].tolist() == [b"cart", b"pole"]
    assert line["data"]["names/observation/policy"][1] == b"joint_position[pole]"
    assert abs(line["data"]["state/joint_position"][-1, 0, 1]) > 0.5  # from before the reset
    result = replay(task(), tmp_path / "endings" / line["recording"])
    assert (result.steps[-1], result.max_error) == (line["global_step"], pytest.approx(0, abs=1e-5))


def test_an_action_that_is_wider_than_its_space_is_kept(tmp_path, caplog):
    env = wrap_sensor_capture(Edited(lambda env, _, reward, __: reward[7:8].fill_(math.nan), 4096), tmp_path, WARN)
    env.reset()
    for _ in range(5):
        env.step(torch.ones(4096, 30))
    env.close()
    assert read_datasets(tmp_path / "incidents" / incidents(tmp_path)[0]["recording"])["action"].shape[2] == 30
    assert "too large" not in caplog.text


def test_a_fault_that_spreads_env_by_env_is_written_a_few_times(tmp_path, monkeypatch):
    sizes, write = [], incident_files.write_bytes
    monkeypatch.setattr(
        incident_files, "write_bytes", lambda path, data, **how: sizes.append(len(data)) or write(path, data, **how)
    )
    inner = Edited(lambda env, _, reward, __: reward[env.steps - 1].fill_(math.nan), 1500)
    run(wrap_sensor_capture(inner, tmp_path, WARN), 1500)
    (incident,) = incidents(tmp_path)
    assert incident["env_ids"] == list(range(1500))
    assert sum(sizes) < 8 * sum(path.stat().st_size for path in (tmp_path / "incidents").glob("incident*.[jp]*"))


def test_what_a_full_disk_has_cost_is_printed_at_the_end(tmp_path, monkeypatch, caplog):
    def full(*given, **named):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Clip, "save", full)
    inner = Edited(lambda env, _, reward, __: reward[0].fill_(math.nan if env.steps == 9 else 1), 2, [4, 4])
    run(wrap_sensor_capture(inner, tmp_path, WARN | BEST | {"capture_endings_every": 4}), 20)
    assert "5 endings of this run could not be saved" in caplog.text
    assert "1 incident of this run could not be saved" in caplog.text
