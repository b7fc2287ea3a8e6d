"""Where everything lies in the folder of a run (docs/formats.md)."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.errors import ConfigError

RUN_FILE = "run.json"
REPORT_FOLDER = "report"
FRAMES_FOLDER = "sensor_frames"
INCIDENTS_FOLDER = "incidents"
ENDINGS_FOLDER = "endings"
SCENES_FOLDER = "scenes"
TRAINING_CAPTURE = "train"
PLAY_CAPTURE = "play"
INDEX_FILE = "index.jsonl"
SUMMARY_FILE = "summary.json"
INCIDENTS_FILE = "incidents.jsonl"
HEALTH_FILE = "health.json"
HEALTH_VERSION = 1
EPISODES_FILE = "episodes.jsonl"
PERIODS_FILE = "periods.jsonl"
ENDINGS_FILE = "endings.jsonl"
INCIDENT_VERSION = 1
ENDING_VERSION = 1
EPISODE_VERSION = 1  # of the lines of episodes and of periods
_LONGEST_NAME = 200  # bytes; most file systems allow 255, and a prefix and a number are added

RANK_PATTERN = re.compile(r"rank_(\d+)")
CLIP_SUFFIX = ".mp4"
WANDB_CLIP_SUFFIX = ".wandb.mp4"
STEM_PATTERN = re.compile(r"episode_(\d+)_step_(\d+)")
TAG_PATTERN = re.compile(r"(.*)/episode_(\d+)", re.DOTALL)


def stem(episode: int, step: int) -> str:
    """The name of a frame's or a window's file, without its suffix."""
    return f"episode_{episode:05d}_step_{step:08d}"


def tag(stream: str, episode: int) -> str:
    """A frame's tag in TensorBoard."""
    return f"{stream}/episode_{episode:05d}"


def rank_dir(log_dir: StrPath) -> str:
    """Where this process writes: ranks above 0 get `rank_<n>`, unless `log_dir` is that folder already."""
    rank = os.environ.get("RANK", "0")
    if not rank.isdecimal() or int(rank) == 0 or Path(log_dir).name == f"rank_{int(rank)}":
        return os.fspath(log_dir)
    return os.path.join(log_dir, f"rank_{int(rank)}")


def check_name(name: object) -> None:
    """A capture's name becomes the name of folders, as it is."""
    if not isinstance(name, str) or not name.strip():
        cause = "is no text, or is empty"
    elif "/" in name or "\\" in name or name.startswith("."):
        cause = "has a slash or starts with a dot, and would lead to another folder or hide it"
    elif not name.isprintable():
        cause = "has a character that can't be printed"
    elif len(name.encode()) > _LONGEST_NAME:
        cause = f"is over {_LONGEST_NAME} bytes long"
    else:
        return
    raise ConfigError(f"The capture's name {name!r} {cause}. Give a plain folder name, such as name='eval'.")


def numbered(folder: Path, number: int) -> Path:
    """Where the `number`th of the captures goes that want `folder` at the same time, counted from 1."""
    return folder if number == 1 else folder.with_name(f"{folder.name}_{number}")


@dataclass(frozen=True)
class CaptureFolders:
    """The folders of one capture. Any may be absent."""

    frames: str
    incidents: str
    endings: str

    @classmethod
    def under(cls, rank_folder: StrPath, name: str = TRAINING_CAPTURE) -> "CaptureFolders":
        """As the flags lay them out in a run."""
        suffix = "" if name == TRAINING_CAPTURE else f"_{name}"
        return cls(
            frames=os.path.join(rank_folder, FRAMES_FOLDER, name),
            incidents=os.path.join(rank_folder, INCIDENTS_FOLDER + suffix),
            endings=os.path.join(rank_folder, ENDINGS_FOLDER + suffix),
        )

    @classmethod
    def at(cls, output_dir: StrPath) -> "CaptureFolders":
        """As `CaptureEnvSensors` lays them out in the folder that it is given."""
        return cls(
            frames=os.fspath(output_dir),
            incidents=os.path.join(output_dir, INCIDENTS_FOLDER),
            endings=os.path.join(output_dir, ENDINGS_FOLDER),
        )
