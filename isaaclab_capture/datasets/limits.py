"""How large a dataset may say that it is. A damaged header must not cost all memory, or hours."""

from isaaclab_capture.datasets.format import DatasetError

MAX_SAMPLE_BYTES = 256 * 2**20  # some thirty 4K frames
MAX_SAMPLES = 100_000_000  # of one file; the check keeps some 30 bytes for each
MAX_EPISODES = 2_000_000  # that a dataset may declare; each one that is missing is a finding
MAX_METADATA_BYTES = 64 * 2**20  # of one JSON file, or one line of JSON
MAX_FIELDS = 10_000
MAX_DEPTH = 32


def check_sample_size(name: str, size: int) -> None:
    if size > MAX_SAMPLE_BYTES:
        raise DatasetError(
            f"{name} declares {size / 2**20:,.0f} MiB for one sample, past the limit of {MAX_SAMPLE_BYTES >> 20} MiB. "
            "Check that the first axis counts the steps, and that the file is not damaged."
        )


def check_episode_count(declarer: str, count: int) -> None:
    if count > MAX_EPISODES:
        raise DatasetError(f"{declarer} declares {count:,} episodes, past the limit of {MAX_EPISODES:,}. Split it.")
