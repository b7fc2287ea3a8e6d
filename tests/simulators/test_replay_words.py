"""What a replay says of values that are not finite."""

import numpy as np
import pytest

from isaaclab_capture.replaying import Replay


@pytest.mark.parametrize(
    ("own", "recorded", "error", "said"),
    [
        (2, np.inf, 0, "The fault did not come back: at step 8 the reward was inf, and is now 2. Where both"),
        (np.nan, 2, 0, "The replay differs: at step 8 the reward was 2, and is now nan."),
        (2, 2, np.inf, "at step 8, `qvel` is finite in only one of the two runs."),
        (np.nan, np.nan, 0, "env 3. The state is the same, and the rewards are the same."),
    ],
)
def test_a_fault_that_only_one_run_has_is_named_with_its_step(own, recorded, error, said):
    arrays = {"steps": [7, 8], "rewards": [1, own], "recorded_rewards": [1, recorded], "errors": [0, error]}
    message = str(Replay(env_id=3, furthest="qvel", **{name: np.array(values) for name, values in arrays.items()}))
    assert said in message
    assert "up to inf" not in message
