"""The manual agrees with the product. The libraries' and Isaac Lab's examples run beside those adapters' tests."""

import argparse
import re
from pathlib import Path

import pytest

from isaaclab_capture import add_capture_args, wrap_sensor_capture
from isaaclab_capture_entrypoints.cli import main
from tests.scripted import ScriptedEnv, flags, read_pngs, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def run_example(page, **names):
    exec(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[0], names)
    return names


def test_the_flag_reference_is_the_parsers():
    parser = argparse.ArgumentParser()
    add_capture_args(parser)
    defaults = {name: "" if value is None else str(value) for name, value in vars(parser.parse_args([])).items()}
    assert dict(re.findall(r"^\| `--(\w+)` \| ?`?(\w*)`? \|", (ROOT / "docs/flags.md").read_text(), re.M)) == defaults


@pytest.mark.parametrize(
    ("command", "pages"),
    [
        ("train", ["training", "flags"]),
        ("check-buffer", ["buffer-check"]),
        ("report", ["report"]),
        ("status", ["status"]),
        ("check-deployment", ["deployment"]),
    ],
)
def test_every_flag_of_a_command_is_documented(capsys, command, pages):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    offered = set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.M))
    documented = set(re.findall(r"--[\w-]+", "".join((ROOT / f"docs/{page}.md").read_text() for page in pages)))
    assert offered
    assert offered <= documented


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page():
    assert all(page.relative_to(ROOT).as_posix() in PAGES[0].read_text() for page in PAGES[1:])


def test_the_readmes_two_calls_capture(tmp_path, frames):
    names = run_example(
        "README.md", parser=argparse.ArgumentParser(), env=ScriptedEnv(), log_dir=tmp_path, args=flags()
    )
    run(names["env"], 1)
    assert len(read_pngs(frames)) == 2


def test_the_endings_example_reads_the_frames_that_are_present(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(wrap_sensor_capture(ScriptedEnv(1, [3]), "logs/example", {"capture_endings": "worst"}), 3)
    assert run_example("docs/formats.md")["frames"][:, 0, 0, 2].tolist() == [0, 1, 2]


def test_the_capture_example_saves_rendered_frames(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    run_example("docs/capture.md")
    assert len(read_pngs(tmp_path / "logs/example/sensor_frames/train/render/rgb")) == 6
