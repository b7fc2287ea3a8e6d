"""Built-in tasks on MuJoCo Warp. Importing this registers their Gymnasium ids, and loads no simulator."""

import gymnasium as gym

_SEES_PIXELS = {"Capture-Cartpole-Camera": True, "Capture-Cartpole-State": False}

BUILT_IN_TASKS = tuple(_SEES_PIXELS)

for _task, _pixels in _SEES_PIXELS.items():
    # Gymnasium's checking wrappers expect a single env, and would hide `num_envs`.
    gym.register(
        _task,
        f"{__name__}.cartpole:CartpoleEnv",
        kwargs={"pixels": _pixels},
        disable_env_checker=True,
        order_enforce=False,
    )
