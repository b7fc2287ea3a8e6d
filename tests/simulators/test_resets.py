import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.scripted import ScriptedEnv, flags, read_lines


class ResetsSome(ScriptedEnv):
    def reset(self, env_ids=None, *, seed=None, options=None):
        return self.observe(), {}


@pytest.mark.parametrize(
    ("args", "kwargs", "episodes"),
    [
        ((), {"env_ids": [9]}, [1, 1, 1]),
        ((), {"env_ids": [2, 9]}, [1, 1, 2]),
        ((), {"env_ids": []}, [1, 1, 1]),
        ((), {"env_ids": torch.tensor([0], dtype=torch.int32)}, [2, 1, 1]),
        ((), {"env_ids": slice(1, None)}, [1, 2, 2]),
        ((), {"env_ids": None}, [2, 2, 2]),
        (([1],), {}, [1, 2, 1]),
        ((), {"options": {"env_idx": np.array([1])}}, [1, 2, 1]),
        ((), {"options": {"env_idx": torch.arange(10) == 2}}, [1, 1, 2]),
        ((), {"env_ids": None, "options": {"env_ids": [1]}}, [1, 2, 1]),
        ((), {"options": {"level": 3}}, [2, 2, 2]),
    ],
)
def test_a_reset_starts_an_episode_only_in_the_envs_that_it_names(tmp_path, frames, args, kwargs, episodes):
    env = wrap_sensor_capture(ResetsSome(10), tmp_path, flags(3))
    env.reset()
    env.step(None)
    env.reset(*args, **kwargs)
    env.step(None)
    env.close()
    last = read_lines(frames / "index.jsonl")[-1]
    assert [view["episode"] for view in last["views"]] == episodes
    assert last["episode"] == episodes[0]
