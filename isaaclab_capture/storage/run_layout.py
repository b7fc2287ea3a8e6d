"""Where everything lies in the folder of a run (docs/formats.md)."""

import re

INDEX_FILE = "index.jsonl"
SUMMARY_FILE = "summary.json"
INCIDENTS_FILE = "incidents.jsonl"
INCIDENT_VERSION = 1
STEM_PATTERN = re.compile(r"episode_(\d+)_step_(\d+)")
TAG_PATTERN = re.compile(r"(.*)/episode_(\d+)", re.DOTALL)


def stem(episode: int, step: int) -> str:
    return f"episode_{episode:05d}_step_{step:08d}"


def tag(stream: str, episode: int) -> str:
    return f"{stream}/episode_{episode:05d}"
