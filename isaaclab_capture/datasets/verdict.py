"""A check's result in a few sentences, for the terminal and the page alike."""

import numpy as np

from isaaclab_capture.base.messages import counted
from isaaclab_capture.datasets.result import CheckResult, Episode


def episodes_to_drop(result: CheckResult) -> list[Episode]:
    """Those that have data come first, since a partial download may lack thousands."""
    return sorted((episode for episode in result.episodes if episode.drop), key=lambda episode: not episode.samples)


def verdict(result: CheckResult) -> str:
    if not result.total:
        return "nothing could be read, so nothing was checked."
    counts = {
        "read error": len(result.errors),
        "finding": len(result.findings),
        "abnormal reward": len(result.abnormal),
    }
    found = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    sentences = [f"{found}." if found else "no fault was found."]
    if dropped := episodes_to_drop(result):
        sentences.append(f"Drop or mend {len(dropped):,} of {counted(len(result.episodes), 'episode')}.")
    if result.notices:
        sentences.append(f"Worth a look: {counted(len(result.notices), 'notice')}.")
    return " ".join(sentences)


def describe_episodes(result: CheckResult) -> str:
    """Their count, lengths and success rate."""
    lengths = [episode.samples for episode in result.episodes if episode.samples]
    text = f"{len(lengths):,}"
    if lengths and min(lengths) == max(lengths):
        text += f", of {counted(lengths[0], 'sample')}"
    elif lengths:
        text += f", of {min(lengths):,} to {max(lengths):,} samples (median {np.median(lengths):,.0f})"
    if empty := len(result.episodes) - len(lengths):
        text += f", and {empty:,} without any"
    outcomes = [episode.success for episode in result.episodes if episode.success is not None]
    if not outcomes:
        return f"{text}. Success is not recorded."
    return f"{text}. Success: {sum(outcomes):,} of {len(outcomes):,} ({np.mean(outcomes):.0%})."


def has_success_rewards(result: CheckResult) -> bool:
    """Whether the abnormal rewards look like marks of success: one positive value, which other steps don't get."""
    rewards = result.abnormal_rewards
    return 0 < len(rewards) < result.rewards and bool(0 < rewards.min() == rewards.max() < np.inf)
