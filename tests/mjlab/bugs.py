"""Bugs to plant in the cartpole. Each edits its configuration, and strikes at `STEP`: in `ENV`, or else in all."""

import torch
from mjlab.envs import mdp
from mjlab.managers import EventTermCfg, ObservationTermCfg, RewardTermCfg, TerminationTermCfg

ENV = 5
STEP = 45


def _strikes(env):
    """(N,) flags."""
    return (torch.arange(env.num_envs) == ENV) & (env.common_step_counter == STEP)


def _distance(env):
    """To a goal that the cart is exactly at when the bug strikes."""
    return torch.where(_strikes(env), 0, 1 + env.scene["cartpole"].data.joint_pos[:, 0].abs())


def nan_reward(cfg):
    cfg.rewards["clearance"] = RewardTermCfg(func=lambda env: torch.sqrt(_distance(env) - 0.5), weight=0.5)


def inf_reward(cfg):
    cfg.rewards["closeness"] = RewardTermCfg(func=lambda env: 1 / _distance(env), weight=0.5)


def huge_reward(cfg):
    cfg.rewards["closeness"] = RewardTermCfg(func=lambda env: 1 / (_distance(env) + 1e-9), weight=0.5)


def growing_reward(cfg):
    """A penalty whose curriculum has no upper end."""

    def effort(env):
        return env.action_manager.action[:, 0].square() * 2.0 ** max(env.common_step_counter - STEP, 0)

    cfg.rewards["effort"] = RewardTermCfg(func=effort, weight=-0.1)


def nan_observation(cfg):
    def goal(env):
        distance = _distance(env)
        return torch.stack([distance, distance.sin() / distance], dim=1)

    cfg.observations["actor"].terms["goal"] = ObservationTermCfg(func=goal)


def inf_action_scale(cfg):
    """A schedule that divides by the steps that it has left. The motor's own limits keep the physics finite."""

    def set_scale(env, env_ids):
        steps_left = torch.tensor(STEP - 1.0 - env.common_step_counter)
        env.action_manager.get_term("effort")._scale = 1 + 1 / steps_left.abs()

    cfg.events["set_scale"] = EventTermCfg(func=set_scale, mode="step")


def _push(env, env_ids, torque):
    is_pushed = (torch.arange(env.num_envs) == ENV) & (env.common_step_counter == STEP - 1)
    env.sim.data.qfrc_applied[:, 1] = torch.where(is_pushed, torque, 0.0)


def finite_blow_up(cfg):
    """A push that is far too hard. The pole has fallen a step later, so the reset hides its speed."""
    cfg.events["push"] = EventTermCfg(func=_push, mode="step", params={"torque": 1e6})


def nan_blow_up(cfg):
    """One that makes the state NaN, which ends the episode."""
    cfg.events["push"] = EventTermCfg(func=_push, mode="step", params={"torque": 3e38})
    cfg.terminations["nan_state"] = TerminationTermCfg(func=mdp.nan_detection)


DIVERGING_LEARNER = ["--agent.algorithm.learning-rate=1e12", "--agent.algorithm.schedule=fixed"]
"""Flags of mjlab's trainer, for a healthy task."""
