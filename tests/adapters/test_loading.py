import subprocess
import sys

import pytest

from isaaclab_capture import CaptureError, get_adapter
from isaaclab_capture.errors import ConfigError, MissingDependencyError

LIBRARIES = {"rsl_rl": "rsl_rl", "rl_games": "rl_games", "skrl": "skrl", "sb3": "stable_baselines3"}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a package with one adapter on the path, as pip would."""

    def install(name, source):
        (tmp_path / f"{name}_capture.py").write_text(source)
        info = tmp_path / f"{name}_capture-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}-capture\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[isaaclab_capture.adapters]\n{name} = {name}_capture\n")
        monkeypatch.syspath_prepend(tmp_path)

    return install


def test_only_the_chosen_library_is_imported():
    code = f"""
import sys, isaaclab_capture, isaaclab_capture_adapters
assert "torch" not in sys.modules
import isaaclab_capture_adapters.conformance
isaaclab_capture.get_adapter("skrl")
print(*sorted(set(sys.modules) & {set(LIBRARIES.values()) | {"pytest"}}))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["skrl"]


@pytest.mark.parametrize("name", LIBRARIES)
@pytest.mark.parametrize("load", [get_adapter, lambda name: __import__(f"isaaclab_capture_adapters.{name}")])
def test_a_missing_library_gives_the_install_command(name, load, monkeypatch):
    class Uninstalled:
        @staticmethod
        def find_spec(module, *_):
            if module == LIBRARIES[name]:
                raise ModuleNotFoundError(name=module)

    for module in list(sys.modules):
        if module.partition(".")[0] == LIBRARIES[name] or module == f"isaaclab_capture_adapters.{name}":
            monkeypatch.delitem(sys.modules, module)
    monkeypatch.setattr(sys, "meta_path", [Uninstalled, *sys.meta_path])
    with pytest.raises(MissingDependencyError, match=rf'pip install "isaaclab-capture\[{name.replace("_", "-")}\]"'):
        load(name)


@pytest.mark.parametrize(("typed", "meant"), [("rsl-rl", "rsl_rl"), ("rlgames", "rl_games"), ("SB3", "sb3")])
def test_a_mistyped_name_gives_the_near_one(typed, meant):
    with pytest.raises(ConfigError, match=f"Did you mean '{meant}'"):
        get_adapter(typed)


def test_an_outside_adapter_is_found(install):
    install("fifth", "def wrap(env, log_dir, args):\n    return [env]")
    assert get_adapter("fifth").wrap("env", None, None) == ["env"]


@pytest.mark.parametrize("source", ["import no_such_helper", "1 / 0", "def wrap(:"])
def test_a_broken_adapter_affects_no_other(install, source):
    install("broken", source)
    with pytest.raises(CaptureError, match=r"The broken adapter \(broken_capture\) failed to load"):
        get_adapter("broken")
    assert all(callable(get_adapter(name).wrap) for name in LIBRARIES)
