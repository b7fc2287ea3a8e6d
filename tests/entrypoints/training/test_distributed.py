import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from isaaclab_capture.errors import ConfigError
from isaaclab_capture_entrypoints.training.ranks import Ranks
from tests.entrypoints.training.runs import CAPTURE, arguments, saved_iterations, toy, train
from tests.scripted import read_lines, read_pngs

DISTRIBUTED = ["rl_games", "rsl_rl", "skrl"]


@pytest.mark.parametrize("library", DISTRIBUTED)
def test_two_ranks_share_a_run_and_end_with_equal_weights(tmp_path, library):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node=2", "--local-addr=127.0.0.1"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    command = arguments(tmp_path, library, toy("Image"), "--distributed", "--seed", -1, "--video", *CAPTURE)
    subprocess.run(
        [*torchrun, *loopback, "-m", "tests.entrypoints.training.gloo_rank", tmp_path, *command],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"},
        check=True,
        timeout=300,
    )
    [run] = tmp_path.glob(f"{library}/*/*")
    first, second = (torch.load(tmp_path / f"rank_{rank}.pt", weights_only=True) for rank in (0, 1))
    assert first["parameters"]
    assert all(torch.equal(a, b) for a, b in zip(first["parameters"], second["parameters"], strict=True))

    seed = json.loads((run / "run.json").read_text())["metadata"]["arguments"]["seed"]
    assert [first["seed"], second["seed"]] == [seed, seed + 1]
    frames, other_frames = read_pngs(run / "sensor_frames"), read_pngs(run / "rank_1/sensor_frames")
    assert len(frames) == len(other_frames) == 9
    assert not any(np.array_equal(frames[name], other_frames[name]) for name in frames)
    assert {path.name for path in (run / "rank_1").iterdir()} == {"sensor_frames", "videos"}
    assert saved_iterations(run) == [2]
    assert read_lines(run / "progress.jsonl")[-1]["env_steps"] == 32


@pytest.mark.parametrize(
    ("library", "message"),
    [("sb3", "sb3 has no distributed mode"), *((name, "on the device cpu: it needs cuda") for name in DISTRIBUTED)],
)
def test_what_cannot_be_distributed_is_refused_before_any_rank_is_waited_for(
    tmp_path, capsys, monkeypatch, library, message
):
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert train(tmp_path, library, toy(), "--distributed", status=1) is None
    assert message in capsys.readouterr().err


def test_several_processes_need_the_flag(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    train(tmp_path, "sb3", toy(), status=1)
    assert "Add --distributed" in capsys.readouterr().err


def test_the_flag_needs_torchrun():
    with pytest.raises(ConfigError, match="torchrun --nproc_per_node"):
        Ranks(distributed=True).require_support("skrl", ("cuda",), torch.device("cuda", 0))


def test_ranks_cannot_share_a_gpu(monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "1")
    with pytest.raises(ConfigError, match="can't use cuda:0"):
        Ranks(distributed=True).require_support("skrl", ("cuda",), torch.device("cuda", 0))
