"""The report of Isaac Lab's manager-based camera cartpole, as Chromium shows it."""

import html
import re
import shutil
import subprocess

import pytest
import torch
from isaaclab.managers import RewardTermCfg

from isaaclab_capture import wrap_sensor_capture
from tests.isaaclab.live import MANAGER, live_env
from tests.report.runs import report
from tests.scripted import read_lines

ENVS, CULPRIT, ONSET, STEPS = 4, 2, 70, 120
FLAGS = {
    "capture_env_sensors": 4,
    "capture_anomalies": "warn",
    "capture_endings": "worst",
    "capture_endings_every": 60,
}


def closeness(env):
    distance = 1 + env.scene["robot"].data.joint_pos.torch[:, 0].abs()
    distance[CULPRIT] *= env.common_step_counter != ONSET
    return 1 / distance


def plant(cfg):
    cfg.rewards.closeness = RewardTermCfg(func=closeness, weight=1e-2)
    cfg.episode_length_s = 0.6


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    generator = torch.Generator().manual_seed(0)
    with live_env(MANAGER, ENVS, edit=plant) as task:
        env = wrap_sensor_capture(task, folder, FLAGS)
        env.reset(seed=1)
        for _ in range(STEPS):
            env.step(torch.randn((ENVS, 1), generator=generator) * 0.3)
        env.capture_session.close()
    return folder


def shown(run, view):
    """The page's markup once its scripts have run. This suite has no Playwright, so it asks Chromium itself."""
    chromium = shutil.which("chromium")
    assert chromium, "There is no chromium on the PATH. Install it, as with `apt-get install chromium`."
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    flags += ["--virtual-time-budget=5000", "--window-size=1366,768", f"--user-data-dir={run.parent / 'browser'}"]
    address = f"{report(run).page.as_uri()}#{view}"
    markup = subprocess.run([chromium, *flags, address], capture_output=True, text=True, timeout=120).stdout
    assert '<body aria-busy="false">' in markup
    assert re.search(r'<p class="message"[^>]* hidden', markup)
    return re.sub(r"<script.*?</script>|<wbr>", "", markup, flags=re.DOTALL)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def lanes(markup):
    return re.findall(r'<div class="label"><h3>(.*?)</h3><p><b[^>]*>(.*?)</b>', markup)


def test_the_overview_names_the_term_and_what_ends_episodes(run):
    text = words(shown(run, "overview"))
    episodes = sum(period["episodes"] for period in read_lines(run / "sensor_frames/train/periods.jsonl"))
    assert f"nonfinite in reward term closeness at step {ONSET}" in text
    assert f"{episodes} episodes ended" in text
    assert re.search(r"time_out \d+%", text)


def test_the_incident_plots_its_term_beside_the_others_the_applied_action_and_the_joints(run):
    plotted = lanes(shown(run, "incidents"))
    assert plotted[0] == ("reward term closeness", "inf")
    names = " ".join(name for name, _ in plotted)
    assert all(name in names for name in ("reward term pole_pos", "applied action joint_effort", "cart_to_pole"))


def test_the_frames_are_there_at_the_incidents_step(run):
    markup = shown(run, f"frames?env={CULPRIT}&at={ONSET}")
    assert f"training step {ONSET} nonfinite in reward term closeness" in words(markup)
    assert set(re.findall(r'<p class="notice">(.*?)</p>', markup)) == {""}
    assert all(int(width) > 100 for width in re.findall(r'<canvas width="(\d+)"', markup))


def test_an_ending_plays_to_what_ended_it(run):
    ending = read_lines(run / "endings/endings.jsonl")[0]
    markup = shown(run, f"endings?rule=worst&end={ending['global_step']}&step={ending['length']}")
    assert re.search(rf"{ending['ended_by']} 1\b", words(markup))
