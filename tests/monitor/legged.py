"""A scripted env with the attributes and the order of work of legged_gym, whose simulator can't be installed here."""

from types import SimpleNamespace

import torch
from tensordict import TensorDict

from isaaclab_capture_adapters import rsl_rl

SCALES = {"tracking": 1.0, "torques": -2e-4, "action_rate": -0.01, "termination": -2.0}


class LeggedEnv:
    """`paid` has the true terms of the latest step. `spoil(env, name, term)` may change one before it is added."""

    num_envs, num_actions, num_obs, num_privileged_obs = 8, 3, 12, 14
    dt, max_episode_length, device = 0.02, 20, "cpu"

    def __init__(self, spoil=lambda env, name, term: None, send_timeouts=True):
        count = self.num_envs
        self.cfg = SimpleNamespace(
            env=SimpleNamespace(send_timeouts=send_timeouts), normalization=SimpleNamespace(clip_actions=100.0)
        )
        self.spoil, self.steps, self.random = spoil, 0, torch.Generator().manual_seed(0)
        self.dof_names = ["hip", "thigh", "calf"]
        self.default_dof_pos, self.torque_limits = torch.tensor([[0.0, 0.75, -1.5]]), torch.tensor([20.0, 30, 40])
        self.root_states, self.commands = torch.zeros(count, 13), torch.zeros(count, 3)
        self.dof_pos, self.dof_vel = torch.zeros(count, 3, 2).unbind(2)
        self.actions, self.last_actions, self.torques = torch.zeros(3, count, 3).unbind()
        self.rew_buf, self.episode_length_buf = torch.zeros(count), torch.zeros(count, dtype=torch.long)
        self.time_out_buf, self.extras = torch.zeros(count, dtype=torch.bool), {}
        self.reward_scales = {name: scale * self.dt for name, scale in SCALES.items()}
        self.episode_sums = {name: torch.zeros(count) for name in SCALES}
        self.reset_idx(torch.arange(count))
        self.observe()

    def noise(self, *shape):
        return torch.rand(shape, generator=self.random) * 2 - 1

    def move(self, actions):
        self.steps += 1
        self.last_actions, self.actions = self.actions, actions.clamp(-100, 100)
        pull = 20 * (0.25 * self.actions + self.default_dof_pos - self.dof_pos)
        self.torques = pull.clamp(-self.torque_limits, self.torque_limits)
        self.dof_vel[:] = 0.5 * self.torques
        self.dof_pos += self.dt * self.dof_vel
        self.root_states[:, 7:9] += 0.3 * (self.commands[:, :2] - self.root_states[:, 7:9]) + self.noise(8, 2) / 2
        self.episode_length_buf += 1
        self.time_out_buf = self.episode_length_buf > self.max_episode_length
        self.reset_buf = self.time_out_buf | (self.noise(self.num_envs) > 0.96)

    def pay(self):
        raw = {
            "tracking": torch.exp(-4 * (self.commands[:, :2] - self.root_states[:, 7:9]).square().sum(1)),
            "torques": self.torques.square().sum(1),
            "action_rate": (self.actions - self.last_actions).square().sum(1),
            "termination": self.reset_buf & ~self.time_out_buf,
        }
        self.paid, self.rew_buf[:] = {}, 0
        for name, values in raw.items():
            term = self.paid[name] = values * self.reward_scales[name]
            self.spoil(self, name, term)
            if name == "termination":
                self.rew_buf.clamp_(min=0)
            self.rew_buf += term
            self.add(name, term)

    def add(self, name, term):
        self.episode_sums[name] += term

    def reset_idx(self, ids):
        if len(ids):
            self.dof_pos[ids] = self.default_dof_pos + 0.2 * self.noise(len(ids), 3)
            self.commands[ids] = self.noise(len(ids), 3)
            self.root_states[ids] = self.dof_vel[ids] = self.episode_length_buf[ids] = 0
            self.extras["episode"] = {f"rew_{name}": sums[ids].mean() for name, sums in self.episode_sums.items()}
            for name in self.episode_sums:
                self.episode_sums[name][ids] = 0
            if self.cfg.env.send_timeouts:
                self.extras["time_outs"] = self.time_out_buf

    def observe(self):
        self.obs_buf = torch.cat([self.commands, self.dof_pos, self.dof_vel, self.actions], dim=1)
        self.privileged_obs_buf = torch.cat([self.obs_buf, self.root_states[:, 7:9]], dim=1)

    def advance(self, actions):
        self.move(actions)
        self.pay()
        self.ended_at = self.dof_pos.clone()
        self.reset_idx(self.reset_buf.nonzero().flatten())
        self.observe()

    def step(self, actions):
        self.advance(actions)
        self.result = self.obs_buf, self.privileged_obs_buf, self.rew_buf, self.reset_buf, self.extras
        return self.result

    def reset(self):
        self.reset_idx(torch.arange(self.num_envs))
        return self.step(torch.zeros(self.num_envs, self.num_actions))[:2]

    def get_observations(self):
        return self.obs_buf

    def get_privileged_observations(self):
        return self.privileged_obs_buf


class FourValues(LeggedEnv):
    """As the forks for today's RSL-RL."""

    def step(self, actions):
        self.advance(actions)
        self.result = self.get_observations(), self.rew_buf, self.reset_buf, self.extras
        return self.result

    def get_observations(self):
        return TensorDict({"policy": self.obs_buf, "critic": self.privileged_obs_buf}, batch_size=[self.num_envs])


class ResetsFirst(LeggedEnv):
    """As Genesis's earlier example, which pays after it has reset, and has no privileged observation."""

    def step(self, actions):
        self.move(actions)
        self.ended_at = self.dof_pos.clone()
        self.reset_idx(self.reset_buf.nonzero().flatten())
        self.pay()
        self.observe()
        self.result = self.obs_buf, None, self.rew_buf, self.reset_buf, self.extras
        return self.result

    def get_privileged_observations(self):
        return None


class Rebinding(LeggedEnv):
    """It stores new sums, and returns more for a runner of its own."""

    def add(self, name, term):
        self.episode_sums[name] = self.episode_sums[name] + term

    def step(self, actions):
        self.result = *super().step(actions), self.reset_buf.nonzero()
        return self.result


def wrapped(env, folder, **flags):
    return rsl_rl.wrap(env, folder, {"capture_anomalies": "warn", **flags})
