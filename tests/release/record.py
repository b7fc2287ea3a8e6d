"""Records what the installed release offers and stores: `python -m tests.release.record FOLDER`."""

import json
import os
import sys
from pathlib import Path

import yaml

from isaaclab_capture_entrypoints.cli import main
from tests.entrypoints.training.runs import LIBRARIES, STATE, short_settings
from tests.release import surface

TINY_NETWORKS = {
    "rl_games": {"params": {"network": {"mlp": {"units": [4]}}}},
    "rsl_rl": {"actor": {"hidden_dims": [4]}, "critic": {"hidden_dims": [4]}},
    "sb3": {"policy_kwargs": {"net_arch": [4]}},
    "skrl": {"models": {"layers": [4]}},
}
CAPTURE = (
    "--capture_env_sensors 2 --capture_env_sensors_length 3 --capture_env_sensors_include camera/rgb "
    "--capture_env_sensors_format tensorboard,file,video,hdf5 "
    "--capture_anomalies warn --inject_fault nonfinite,env=1,step=8"
)
PRESETS = """\
nightly:
  files: [export.hdf5]
  threshold: 0.5
  max-lines: 5
  no_output: true
  strict: true
custom:
  fields: {state: obs, reward: rew}
  bgr: true
"""


def record_surface():
    listed = surface.public_names()
    names = {f"{module}:{name}": surface.describe_name(module, name) for module in listed for name in listed[module]}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in {**names, **surface.all_flags()}.items()]
    Path("surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def train(library, flags="", status=0):
    settings = short_settings(library)
    for key, value in TINY_NETWORKS[library].items():
        settings[key] = {**settings.get(key, {}), **value}
    Path("agent.yaml").write_text(yaml.safe_dump(settings))
    common = f"--task {STATE} --num_envs 2 --max_iterations 2 --device cpu --agent agent.yaml --log_dir runs"
    assert main(["train", "--rl_library", library, *common.split(), *flags.split()]) == status
    os.remove("agent.yaml")


def record_files():
    for library in LIBRARIES:
        train(library, "--run_timestamp trained")
    train("skrl", f"--run_timestamp captured {CAPTURE}", status=1)  # the NaN ends it
    for scalars in Path("runs").rglob("events.out.tfevents.*"):  # the libraries' own, which name the host
        if scalars.parent.name not in ("train", "incidents"):
            scalars.unlink()
    run = f"runs/skrl/{STATE}/captured"
    check = f"--files {run}/sensor_frames/train --output export.hdf5 --json check.json"
    assert main(["check-buffer", *check.split()]) == 0
    assert main(["report", run]) == 0
    for asset in Path(run, "report", "assets").iterdir():  # copies of the package's own files
        asset.unlink()
    Path("presets.yaml").write_text(PRESETS)


if __name__ == "__main__":
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    record_surface()
    record_files()
