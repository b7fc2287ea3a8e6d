"""Isaac Lab's own four trainers, unedited. They run inside this process, because each start is dear."""

import json
import signal
import sys

import gymnasium as gym
import h5py
import isaaclab_tasks  # noqa: F401
import pytest
import torch
from stable_baselines3.common.callbacks import CheckpointCallback

from isaaclab_capture_entrypoints.cli import main
from tests.isaaclab import scenes
from tests.isaaclab.live import DIRECT, MANAGER, ON_CPU
from tests.scripted import read_events, read_lines, read_pngs, read_summary

STEPS = 16
TWO_AGENTS = "Isaac-Cartpole-Two-Agents"
WATCHED = "Isaac-Cartpole-Watched"
SHORT = {
    "rsl_rl": ["agent.device=cpu", f"agent.num_steps_per_env={STEPS}", "agent.algorithm.num_mini_batches=1"],
    "skrl": [f"agent.agent.rollouts={STEPS}", "agent.agent.mini_batches=1"],
    "sb3": [],
    "rl_games": [
        f"agent.params.config.{setting}"
        for setting in ("device=cpu", "device_name=cpu", f"horizon_length={STEPS}", "minibatch_size=64")
    ],
}


def sb3_agent():
    return {"seed": 0, "policy": "MlpPolicy", "n_steps": STEPS, "batch_size": 64, "n_epochs": 1, "device": "cpu"}


def watched_cartpole():
    """The manager-based camera task, with a policy that sees only joints: the Warp front end has no image terms."""
    from isaaclab_tasks.core.cartpole.cartpole_manager_camera_env_cfg import CartpoleCameraEnvCfg

    return type(CartpoleCameraEnvCfg().rgb)()


@pytest.fixture(scope="module", autouse=True)
def more_tasks():
    state, direct, manager = (gym.spec(task).kwargs for task in ("Isaac-Cartpole", DIRECT, MANAGER))
    manager["skrl_cfg_entry_point"] = direct["skrl_cfg_entry_point"]
    manager["sb3_cfg_entry_point"] = direct["sb3_cfg_entry_point"] = sb3_agent
    gym.register(WATCHED, "isaaclab.envs:ManagerBasedRLEnv", kwargs={**state, "env_cfg_entry_point": watched_cartpole})
    agents = {
        "env_cfg_entry_point": scenes.two_agents_config,
        "rsl_rl_cfg_entry_point": state["rsl_rl_cfg_entry_point"],
        "skrl_ippo_cfg_entry_point": "isaaclab_tasks.core.pendulum.agents:skrl_marl_ippo_cfg.yaml",
    }
    gym.register(TWO_AGENTS, scenes.TwoAgents, disable_env_checker=True, kwargs=agents)


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Run one iteration in a new folder, and return the run's."""
    interrupt = signal.getsignal(signal.SIGINT)

    def run(library, task, *more, presets=ON_CPU):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        monkeypatch.chdir(folder)
        argv = ["train", "--rl_library", library, "--task", task, "--num_envs", "4", "--max_iterations", "1"]
        argv += ["--device", "cpu", *more, *presets, *SHORT[library]]
        monkeypatch.setattr(sys, "argv", ["isaaclab-capture", *argv])
        with torch.compiler.set_stance("force_eager"):  # RL-Games would compile for a minute
            assert main(argv) == 0
        return next(folder.rglob("run.json")).parent

    yield run
    signal.signal(signal.SIGINT, interrupt)


def frames_of(run):
    return run / "sensor_frames" / "train"


@pytest.mark.parametrize("task", [DIRECT, MANAGER])
@pytest.mark.parametrize("library", SHORT)
def test_each_library_writes_every_step_through_our_capture(train, capsys, library, task):
    run = train(library, task, "--capture_env_sensors", "4", "--capture_env_sensors_format", "file,tensorboard")
    folder, output = frames_of(run), capsys.readouterr().out
    pictures, events = read_pngs(folder / "tiled_camera" / "rgb"), read_events(folder)
    assert [line["global_step"] for line in read_lines(folder / "index.jsonl")] == list(range(STEPS + 1))
    assert next(iter(pictures)) == "episode_00001_step_00000000.png"
    assert {pixels.shape for pixels in pictures.values()} == {(198, 198, 3)}
    assert len({pixels.tobytes() for pixels in pictures.values()}) > STEPS / 2
    assert read_summary(folder)["frames_written"] == len(events) == 2 * len(pictures) == 2 * (STEPS + 1)
    assert output.count("in place of Isaac Lab's own capture") == output.count(f"Frames: {len(events)} ") == 1


def test_the_weights_are_the_same_with_capture_and_checks_as_with_neither(train, capsys):
    plain = train("rsl_rl", DIRECT)
    assert "[isaaclab-capture]" not in capsys.readouterr().out
    assert not frames_of(plain).exists()
    captured = train("rsl_rl", DIRECT, "--capture_env_sensors", "4", "--capture_anomalies", "warn")
    weights = [torch.load(run / "model_0.pt", weights_only=True)["actor_state_dict"] for run in (plain, captured)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def test_the_anomaly_flag_works_without_frames(train, capsys):
    run = train("rsl_rl", DIRECT, "--capture_anomalies", "stop")
    assert "in place of Isaac Lab's own capture" in capsys.readouterr().out
    assert not frames_of(run).exists()


def test_an_env_id_that_is_out_of_range_ends_the_run_with_the_remedy(train):
    with pytest.raises(SystemExit, match=r"\[ERROR\] Env id 4 is out of range.*--capture_env_sensors_ids"):
        train("rsl_rl", DIRECT, "--capture_env_sensors_ids", "4")


def test_the_warp_front_end_is_captured(train):
    run = train("rsl_rl", WATCHED, "--frontend", "warp", "--capture_env_sensors", "4")
    pictures = [pixels for (tag, _), pixels in read_events(frames_of(run)).items() if "/rgb/" in tag]
    assert len({pixels.tobytes() for pixels in pictures}) == STEPS + 1


@pytest.mark.parametrize(("library", "more"), [("skrl", ["--algorithm", "IPPO"]), ("rsl_rl", [])])
def test_several_agents_share_one_episode_and_add_their_rewards(train, library, more):
    flags = ["--capture_env_sensors", "2", "--capture_env_sensors_format", "file,hdf5"]
    steady = ["agent.init_at_random_ep_len=false"] if library == "rsl_rl" else []
    folder = frames_of(train(library, TWO_AGENTS, *more, *flags, presets=steady))
    lines = read_lines(folder / "index.jsonl")
    assert [(line["episode"], line["step"]) for line in lines] == [(1 + i // 6, i % 6) for i in range(STEPS + 1)]
    assert {view["reward"] for line in lines[1:] for view in line["views"]} == {1.25}
    assert (read_summary(folder)["errors"], len(read_pngs(folder))) == (0, 2 * (STEPS + 1))


@pytest.mark.parametrize("library", SHORT)
def test_a_crash_in_the_learner_leaves_an_incident_and_passes_on(train, library, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.optim.Adam, "step", lambda *_: torch.normal(torch.zeros(1), -torch.ones(1)))
    with pytest.raises(RuntimeError, match=r"std >= 0\.0"):
        train(library, WATCHED, "--capture_anomalies", "warn")
    (log,) = tmp_path.rglob("incidents.jsonl")
    (incident,) = read_lines(log)
    assert (incident["kind"], incident["step"]) == ("crash", STEPS)
    assert "finite and ordinary, so look at the learner" in incident["message"]
    with h5py.File(log.parent / incident["recording"]) as file:
        assert "pole_pos" in file["terms/reward"]


SAVING_OFTEN = {
    "rsl_rl": ["agent.save_interval=1"],
    "skrl": [f"agent.agent.experiment.checkpoint_interval={STEPS}"],
    "rl_games": ["agent.params.config.save_frequency=1", "env.episode_length_s=0.1"],
    "sb3": [f"agent.n_steps={STEPS}", "agent.batch_size=64", "agent.n_epochs=1", "agent.device=cpu"],
}


@pytest.mark.parametrize("library", SAVING_OFTEN)
def test_a_crash_names_a_checkpoint_that_resumes(train, library, tmp_path, monkeypatch):
    step = torch.optim.Adam.step

    def fail_once_saved(optimiser):
        is_saved = any(tmp_path.rglob("*.pt*")) or any(tmp_path.rglob("*.zip"))
        return torch.normal(torch.zeros(1), -torch.ones(1)) if is_saved else step(optimiser)

    with monkeypatch.context() as patched, pytest.raises(RuntimeError, match=r"std >= 0\.0"):  # noqa: PT012
        patched.setattr(torch.optim.Adam, "step", fail_once_saved)
        # SB3's trainer has no setting for this. A file from after the last step would not count as before the crash.
        patched.setattr(CheckpointCallback, "save_freq", property(lambda _: 12, lambda *_: None), raising=False)
        train(library, WATCHED, "--capture_auto", "--max_iterations", "4", presets=ON_CPU + SAVING_OFTEN[library])
    (incident,) = read_lines(next(tmp_path.rglob("incidents.jsonl")))
    run = train(library, WATCHED, "--capture_auto", "--checkpoint", incident["checkpoint"], "--max_iterations", "3")
    assert main(["status", str(run)]) == 0


@pytest.mark.parametrize(("task", "has_frames"), [(DIRECT, True), (MANAGER, True), (WATCHED, False)])
def test_the_one_switch_saves_frames_only_of_a_camera_that_the_task_reads(train, task, has_frames):
    run = train("rsl_rl", task, "--capture_auto")
    assert frames_of(run).exists() == has_frames
    assert (run / "endings").exists()


def test_the_warp_front_end_has_its_terms_and_its_state_checked(train, caplog):
    run = train("rsl_rl", WATCHED, "--frontend", "warp", "--capture_anomalies", "warn")
    fields = json.loads((run / "incidents" / "health.json").read_text())["fields"]
    assert {"reward/pole_pos", "action/joint_effort", "state/robot/joint_position"} <= fields.keys()
    assert "isaaclab-capture" not in caplog.text
