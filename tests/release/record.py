"""Records what the installed release offers and stores: `python -m tests.release.record FOLDER`."""

import json
import os
import re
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
WATCH = (
    "--capture_endings worst,best --capture_endings_length 4 --capture_endings_every 40 "
    "--capture_env_sensors_include observation/* --capture_anomalies warn --inject_fault spike,env=1,step=70"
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
    for key, described in names.items():
        if key.partition(":")[2] in surface.INTERNAL_CONSTRUCTORS:  # of these, only what the manual shows is promised
            described["members"] = {k: v for k, v in described["members"].items() if k in surface.shown_members()}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in {**names, **surface.all_flags()}.items()]
    Path("surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_plugins():
    """The example of each page on writing a plugin, as a module, and the entry points that name them."""
    Path("plugins").mkdir()
    entry_points = []
    for page in ("check", "dataset-format", "simulator", "sink"):
        text = surface.PAGE.with_name(f"writing-a-{page}.md").read_text()
        code, table = (re.search(rf"```{kind}\n(.*?)```", text, re.DOTALL)[1] for kind in ("python", "toml"))
        module = f"released_{page.replace('-', '_')}"
        Path("plugins", f"{module}.py").write_text(code)
        entry_points.append(table.replace("project.entry-points.", "").replace('"', "").replace("my_package", module))
    Path("plugins/entry_points.txt").write_text("\n".join(entry_points))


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
    train("skrl", f"--run_timestamp watched --log_dir watched --max_iterations 20 {WATCH}")
    for checkpoint in Path("watched").rglob("*.pt"):
        checkpoint.unlink()
    for scalars in Path().rglob("events.out.tfevents.*"):  # the libraries' own, which name the host
        if scalars.parent.name not in ("train", "incidents"):
            scalars.unlink()
    run = f"runs/skrl/{STATE}/captured"
    check = f"--files {run}/sensor_frames/train --output export.hdf5 --json check.json"
    assert main(["check-buffer", *check.split()]) == 0
    for reported in (run, "watched"):
        assert main(["report", reported]) == 0
    for asset in Path().glob("**/report/assets/*"):  # copies of the package's own files
        asset.unlink()
    Path("presets.yaml").write_text(PRESETS)


if __name__ == "__main__":
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])
    record_surface()
    record_plugins()
    record_files()
