"""The names in a steps file: the layout of raw captures and of recordings (docs/formats.md)."""

import numpy as np

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.moment import Moment

FORMAT = "isaaclab-capture-steps"
FORMAT_VERSION = 1

ENV_IDS = "env_ids"
GLOBAL_STEP = "global_step"
IS_STEP = "is_step"
HAS_RESULT = "has_result"
EPISODE = "episode"
STEP = "step"
REWARD = "reward"
TERMINATED = "terminated"
TRUNCATED = "truncated"
# Groups, though a bare action is a dataset.
ACTION = "action"
OBSERVATION = "observation"
POSE = "pose"
FRAMES = "frames"
PRESENT = "present"
TERMS = "terms"
STATE = "state"
STATE_AFTER_RESET = "state_after_reset"
NAMES = "names"
BODIES = "bodies"
BODY_POSITION = f"{BODIES}/position"
BODY_QUATERNION = f"{BODIES}/quaternion"
VARIED_SHAPES = f"{BODIES}/varied_shapes"
SCENE = "scene"  # the attribute that names the file of their shapes
# The kinds of term, which are groups in `TERMS`.
TERMINATION = "termination"
ACTION_TERMS = f"{TERMS}/{ACTION}"
REWARD_TERMS = f"{TERMS}/{REWARD}"
TERMINATION_TERMS = f"{TERMS}/{TERMINATION}"


def columns_of(moment: Moment) -> dict[str, HostArray]:
    """The counts, the reward and the flags of a row, under the names of their datasets."""
    rewards = np.zeros(len(moment.env_ids)) if moment.rewards is None else moment.rewards
    return {
        GLOBAL_STEP: np.asarray(moment.global_step, np.int64),
        IS_STEP: np.asarray(moment.rewards is not None),
        EPISODE: moment.episodes,
        STEP: moment.steps,
        REWARD: rewards.astype(np.float64),
        TERMINATED: moment.terminated,
        TRUNCATED: moment.truncated,
    }
