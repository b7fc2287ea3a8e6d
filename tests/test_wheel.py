"""The package as users get it: a wheel built from the sdist, used outside the checkout."""

import os
import subprocess
import sys

from tests.scripted import read_pngs

# The development install would otherwise stand in for any file that the wheel lacks.
USE = """
import sys
sys.path[:] = [path for path in sys.path if not path.startswith(sys.argv[1]) or "site-packages" in path]
import isaaclab_capture
from isaaclab_capture_entrypoints.cli import main
assert isaaclab_capture.__file__.startswith(sys.argv[2])
train = "train --rl_library skrl --task Capture-Cartpole-State --num_envs 4 --max_iterations 1 --device cpu"
assert main([*train.split(), "--capture_env_sensors", "2", "--capture_env_sensors_format", "file,hdf5"]) == 0
assert main(["report", "logs"]) == 0
assert main(["check-buffer", "--files", "logs/*/*/*/sensor_frames/train/*.hdf5", "--report", "dataset"]) == 0
"""


def test_the_wheel_trains_reports_and_checks(tmp_path, pytestconfig):
    def python(*arguments, **options):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True, **options)

    site = tmp_path / "site"
    python("-m", "build", "--no-isolation", "--outdir", tmp_path, pytestconfig.rootpath)
    python("-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", site, *tmp_path.glob("*.whl"))
    packages = {"isaaclab_capture", "isaaclab_capture_adapters", "isaaclab_capture_entrypoints"}
    assert {path.name for path in site.iterdir() if path.name != "bin" and "dist-info" not in path.name} == packages
    assert {path.parent.name for path in site.glob("*/py.typed")} == packages

    python("-c", USE, pytestconfig.rootpath, site, env={**os.environ, "PYTHONPATH": str(site)})
    (run,) = tmp_path.glob("logs/skrl/*/*")
    assert len(read_pngs(run / "sensor_frames/train/camera/rgb")) == 33
    assert (run / "report/index.html").is_file()
    assert (tmp_path / "dataset/index.html").is_file()
