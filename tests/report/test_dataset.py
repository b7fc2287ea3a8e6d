"""`check-buffer --report DIR`."""

import re
import subprocess
import sys

import h5py
import numpy as np
import pytest

from isaaclab_capture.report import dataset
from isaaclab_capture_entrypoints.cli import main
from tests.datasets.files import LFS_POINTER, d4rl_tree, vectors, write
from tests.report.runs import make_dataset, picture, read_data, shown_text

REWARDS = [0.0] * 6 + [-10.0, 0.0, 0.0, 2.5]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, rewards=REWARDS):
        if rewards is not None:
            make_dataset("a.hdf5", rewards)
        assert main(["check-buffer", "--files", "a.hdf5", "--no_output", "--report", "page", *arguments]) == 0
        return tmp_path / "page" / "index.html"

    return call


def sample_frames(page):
    """For each abnormal sample, the first pixel of each of its frames."""
    articles = re.findall(r'<article.*?id="sample-(\d+)"(.*?)</article>', page.read_text(), re.DOTALL)
    return {int(n): [picture(page, src)[0, 0] for src in re.findall(r'src="(.*?)"', body)] for n, body in articles}


def test_the_page_has_the_rewards_the_findings_and_the_frames(check, capsys):
    page = check()
    assert capsys.readouterr().out.splitlines()[-1] == f"[Save] The report is {page}"
    text = shown_text(page)
    assert "2 abnormal 20.00% of the samples" in text
    assert "-10 to -8.75 1 abnormal" in text
    assert "-1.25 to 0 0 to 1.25 8 1.25 to 2.5 1 abnormal" in text
    assert re.search(r"blank state .* sample #2", text)
    reds = {sample: [pixel[0] for pixel in pixels] for sample, pixels in sample_frames(page).items()}
    assert reds == {6: [4, 5, 6, 7, 8], 9: [7, 8, 9]}


def test_bgr_images_are_turned_round(check):
    assert [pixel[2] for pixel in sample_frames(check("--bgr"))[9]] == [7, 8, 9]


def test_of_too_many_samples_the_most_extreme_are_shown(check, monkeypatch):
    monkeypatch.setattr(dataset, "MOST_SAMPLES", 2)
    page = check(rewards=[1.0, -7.0, 2.0, np.nan, 3.0])
    assert list(sample_frames(page)) == [1, 3]
    assert "These are the 2 most extreme of 5" in shown_text(page)
    assert "Not finite, and so not drawn: 1 reward" in shown_text(page)


@pytest.mark.parametrize(
    ("rewards", "threshold", "words"),
    [
        ([0.0] * 3, "0.1", "No reward is abnormal"),
        ([np.nan] * 3, "0.1", "3 abnormal"),
        ([-1.7e308, 0.0, 1.7e308], "0.1", "2 abnormal"),
        ([*np.linspace(1, 2, 40), 900.0], "auto", "count as usual"),
    ],
)
def test_unusual_rewards_still_give_a_page(check, rewards, threshold, words):
    assert words in shown_text(check("--threshold", threshold, rewards=rewards))


def test_a_file_with_no_rewards_is_not_called_clean(check):
    with h5py.File("a.hdf5", "w") as file:
        file.update({"data/demo_0/actions": np.eye(4), "data/demo_0/obs/<b>joints": np.eye(4)})
    text = shown_text(check(rewards=None))
    assert "N/A abnormal no rewards to check" in text
    assert not any(words in text for words in ("No reward is abnormal", "Return", "Other findings", "threshold"))
    assert "&lt;b&gt;joints" in text


def test_a_second_check_replaces_the_report_and_keeps_other_outputs(check, tmp_path):
    check("--json", "page/result.json")
    page = check(rewards=[0.0, 0.0])
    assert not list(page.parent.rglob("*.png"))
    assert (tmp_path / "page/result.json").is_file()


def test_someone_elses_folder_is_refused_before_the_check(tmp_path, capsys):
    path = make_dataset(tmp_path / "a.hdf5", REWARDS)
    assert main(["check-buffer", "--files", str(path), "--no_output", "--report", str(tmp_path)]) == 1
    output = capsys.readouterr()
    assert "holds files that are not a report" in output.err
    assert (output.out, list(tmp_path.iterdir())) == ("", [path])


def test_a_preset_can_ask_for_it_and_torch_is_not_imported(tmp_path):
    make_dataset(tmp_path / "a.hdf5", REWARDS)
    (tmp_path / "presets.yaml").write_text("daily: {files: a.hdf5, no_output: true, report: page}")
    script = "import sys; from isaaclab_capture_entrypoints.cli import main; main(); print('torch' in sys.modules)"
    command = [sys.executable, "-c", script, "check-buffer", "--config", "presets.yaml"]
    assert subprocess.run(command, capture_output=True, text=True, cwd=tmp_path).stdout.endswith("False\n")
    assert list(sample_frames(tmp_path / "page/index.html")) == [6, 9]


def recording_of(page, key):
    return read_data(page, re.search(rf'id="{key}".*?data-recording="(.*?)"', page.read_text(), re.DOTALL)[1])


def test_a_long_finding_is_shown_by_its_two_ends_and_within_its_episode(check):
    tree = d4rl_tree(200, episode=100)
    tree["observations"][103:150, 2] = np.nan
    write("a.hdf5", tree)
    recording = recording_of(check(rewards=None), "finding-1")
    assert [row["step"] for row in recording["rows"]] == [*range(100, 111), *range(146, 156)]
    assert (recording["marked"], recording["lastMarked"], recording["offenders"][0][0]) == (103, 149, "state[2]")


def test_a_discontinuity_plots_both_sides_of_the_element_that_differs(check):
    tree = d4rl_tree(next_observations=vectors(30, start=1))
    tree["next_observations"][14, 1] = 2
    write("a.hdf5", tree)
    assert recording_of(check(rewards=None), "finding-1")["plotted"][:2] == ["next_state[1]", "state[1]"]


def test_a_second_check_keeps_a_users_files_among_its_own(check):
    folder = check().parent
    (ours,) = (folder / "cache").iterdir()
    theirs = [folder / name for name in ("assets/mine.js", "assets/mine.css", "cache/mine/a.png", "data/mine.js")]
    for path in [*theirs, ours / "notes.txt"]:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    check()
    assert all(path.exists() for path in theirs)
    assert [path.name for path in ours.iterdir()] == ["notes.txt"]


def test_what_a_message_has_between_backticks_is_shown_as_code(check):
    with open("a.hdf5", "wb") as file:
        file.write(LFS_POINTER)
    assert main(["check-buffer", "--files", "a.hdf5", "--no_output", "--report", "page"]) == 1
    with open("page/index.html") as page:
        assert "Run <code>git lfs pull</code> in" in page.read()
