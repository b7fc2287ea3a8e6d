"""Very short real trainings, in this process, and readers for what they leave."""

import zipfile
from pathlib import Path

import torch
import yaml

from isaaclab_capture_entrypoints import cli

LIBRARIES = ["rl_games", "rsl_rl", "sb3", "skrl"]
ROLLOUT = 4
STATE, CAMERA = "Capture-Cartpole-State", "Capture-Cartpole-Camera"
CAPTURE = ["--capture_env_sensors", "2", "--capture_env_sensors_format", "file"]


def toy(name=""):
    return f"tests.entrypoints.training.toy_tasks:Toy{name}-v0"


def short_settings(library, rollout=ROLLOUT, learning_rate=1e-3):
    return {
        "rl_games": {
            "params": {"config": {"horizon_length": rollout, "mini_epochs": 1, "learning_rate": learning_rate}}
        },
        "rsl_rl": {
            "num_steps_per_env": rollout,
            "algorithm": {"num_learning_epochs": 1, "learning_rate": learning_rate},
        },
        "sb3": {"n_steps": rollout, "n_epochs": 1, "learning_rate": learning_rate},
        "skrl": {"agent": {"rollouts": rollout, "learning_epochs": 1, "learning_rate": learning_rate}},
    }.get(library, {})


def arguments(root, library, task, *more, iterations=2, settings=None):
    """A command line for rollouts of 4 steps in 2 envs; later flags win over these."""
    root.mkdir(parents=True, exist_ok=True)
    agent = root / "agent.yaml"
    agent.write_text(yaml.safe_dump(short_settings(library) | (settings or {})))
    common = ["--agent", agent, "--log_dir", root, "--num_envs", 2, "--device", "cpu"]
    if iterations is not None:
        common += ["--max_iterations", iterations]
    return ["train", *map(str, ["--rl_library", library, "--task", task, *common, *more])]


def train(root, library, task, *more, status=0, **options):
    """Train, and return the folder of the latest run under `root`, if there is one."""
    assert cli.main(arguments(root, library, task, *more, **options)) == status
    return max(root.glob(f"{library}/*/*"), default=None)


def checkpoints(run):
    return sorted((run / "checkpoints").iterdir())


def saved_iterations(run):
    return [int(path.stem.removeprefix("iteration_")) for path in checkpoints(run)]


def tensors(checkpoint):
    """Every tensor of a checkpoint, the optimizer's too, by its path."""
    if Path(checkpoint).suffix == ".zip":
        with zipfile.ZipFile(checkpoint) as archive:
            names = [name for name in archive.namelist() if name.endswith(".pth")]
            state = {name: torch.load(archive.open(name), weights_only=True) for name in names}
    else:
        state = torch.load(checkpoint, weights_only=True)

    def walk(value, path):
        if isinstance(value, torch.Tensor):
            yield path, value
        elif isinstance(value, dict):
            for key, part in value.items():
                yield from walk(part, f"{path}/{key}")

    found = dict(walk(state, ""))
    assert found
    return found


def same_tensors(first, second):
    first, second = tensors(first), tensors(second)
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)
