"""Outside packages, for the tests of the entry-point groups."""

import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
PYPROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{name}"
version = "1.0"

[tool.hatch.build.targets.wheel]
only-include = ["{name}.py"]

"""


def install_example(page, folder):
    """Build the package that a docs page describes, and install it with pip. Returns the folder to put on the path."""
    text = (DOCS / page).read_text()
    code, entry_points = (re.search(rf"```{kind}\n(.*?)```", text, re.DOTALL)[1] for kind in ("python", "toml"))
    name = Path(page).stem.replace("-", "_")  # each its own, since all are imported into one process
    (folder / f"{name}.py").write_text(code)
    (folder / "pyproject.toml").write_text(PYPROJECT.format(name=name) + entry_points.replace("my_package", name))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", folder], check=True)
    return folder / "site"


def register(monkeypatch, folder, group, **entries):
    """Make classes, or `module:name` texts, the entry points of an installed package."""
    info = folder / "site" / "outside-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: outside\nVersion: 1.0\n")
    lines = [f"[isaaclab_capture.{group}]"]
    for name, entry in entries.items():
        lines.append(f"{name} = {entry if isinstance(entry, str) else f'{entry.__module__}:{entry.__name__}'}")
    (info / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(info.parent)
