"""An mjlab that is built otherwise costs one warning and some names, and never the training."""

import inspect
import textwrap

import pytest
from mjlab.managers import RewardManager, TerminationManager, reward_manager
from mjlab.managers.manager_base import ManagerBase
from mjlab.managers.recorder_manager import NullRecorderManager

from isaaclab_capture import wrap_sensor_capture
from tests.mjlab import bugs
from tests.mjlab.live import make_env, play, without_auto_reset
from tests.monitor.robots import incidents

CHECK = "self._check_term_shape(name, value)"


def compute_with(monkeypatch, statement):
    """Have the reward manager run `statement` in place of its check of a term."""
    source = textwrap.dedent(inspect.getsource(RewardManager.compute))
    assert CHECK in source
    names = dict(vars(reward_manager))
    exec(source.replace(CHECK, statement), names)
    monkeypatch.setattr(RewardManager, "compute", names["compute"])


def check_is_gone(monkeypatch):
    compute_with(monkeypatch, "pass")
    monkeypatch.setattr(TerminationManager, "_check_term_shape", ManagerBase._check_term_shape, raising=False)
    monkeypatch.delattr(ManagerBase, "_check_term_shape")


def check_is_not_called(monkeypatch):
    compute_with(monkeypatch, "pass")


def check_takes_a_shape(monkeypatch):
    compute_with(monkeypatch, "self._check_term_shape(value.shape)")
    monkeypatch.setattr(RewardManager, "_check_term_shape", lambda self, shape: None, raising=False)


def own_warnings(caplog):
    return [message for message in caplog.messages if "[isaaclab-capture]" in message and "Incident" not in message]


@pytest.mark.parametrize("change", [check_is_gone, check_is_not_called, check_takes_a_shape])
def test_rewards_go_unnamed(tmp_path, caplog, monkeypatch, change):
    env = make_env(bugs.huge_reward)
    change(monkeypatch)
    play(wrap_sensor_capture(env, tmp_path, {"capture_anomalies": "warn"}), bugs.STEP)

    (warning,) = own_warnings(caplog)
    assert "without the names of reward terms" in warning
    (incident,) = incidents(tmp_path)
    assert (incident["kind"], incident["field"], incident["term"]) == ("spike", "reward", None)


def test_the_state_is_left_out_if_resets_cant_be_seen(tmp_path, caplog, monkeypatch):
    monkeypatch.delattr(NullRecorderManager, "record_pre_reset")
    monkeypatch.setattr(bugs, "STEP", 3)
    env = make_env(bugs.inf_reward, without_auto_reset)  # so that mjlab itself never misses the method
    play(wrap_sensor_capture(env, tmp_path, {"capture_anomalies": "warn"}), bugs.STEP)

    (warning,) = own_warnings(caplog)
    assert "without the simulator's state" in warning
    assert [incident["term"] for incident in incidents(tmp_path)] == ["closeness"]
