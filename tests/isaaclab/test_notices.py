"""A direct env's terms from its sums, and the limits of its motors and of the trainer."""

import torch
from isaaclab_rl.rsl_rl import RslRlVecEnvWrapper
from isaaclab_tasks.core.cartpole.cartpole_direct_env import CartpoleEnv

from isaaclab_capture import wrap_sensor_capture
from tests.isaaclab.live import live_env, without_ground
from tests.monitor.real_envs import health


class Summing(CartpoleEnv):
    """It keeps sums and commands as the ANYmal task does, whose assets are on a server."""

    def __init__(self, cfg):
        super().__init__(cfg)
        self._commands = torch.linspace(-1, 2, self.num_envs)[:, None]
        self._episode_sums = {name: torch.zeros(self.num_envs) for name in ("task", "twice")}

    def _get_rewards(self):
        task = super()._get_rewards()
        self.paid = {"task": task, "twice": 2 * task}
        for name, term in self.paid.items():
            self._episode_sums[name] += term
        return 3 * task

    def _reset_idx(self, env_ids):
        super()._reset_idx(env_ids)
        for sums in self._episode_sums.values():
            sums[env_ids] = 0


def weaken(cfg):
    without_ground(cfg)
    cfg.episode_length_s = 0.3
    cfg.scene.cartpole.actuators["cart_actuator"].joint_effort_limit = 1.0


def test_a_direct_env_names_its_terms_and_its_limits(tmp_path, caplog):
    with live_env("Isaac-Cartpole-Direct", edit=weaken, make=Summing) as inner:
        captured = wrap_sensor_capture(inner, tmp_path, {"capture_anomalies": "warn"})
        env, resets = RslRlVecEnvWrapper(captured, clip_actions=0.1), 0
        for _ in range(100):
            resets += int(env.step(torch.randn(4, 1))[2].sum())
            terms = captured.capture_session._rollout.reader.latest_terms
            torch.testing.assert_close(dict(terms.reward), inner.paid, rtol=0, atol=0)
        captured.capture_session.close()
    assert resets > 8
    report = health(tmp_path)
    notices = {(notice["kind"], notice["field"]): notice["message"] for notice in report["notices"]}
    assert notices.keys() == {("copies", "reward"), ("saturated", "action"), ("saturated", "motors")}
    assert "`slider_to_cart`" in notices["saturated", "motors"]
    assert report["commands"]["command/commands"]["max"] == [2]
    assert "isaaclab-capture" not in caplog.text
