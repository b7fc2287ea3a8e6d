"""Whether an episode's table agrees with the metadata: its columns, its length, and its numbering."""

import math
from collections.abc import Mapping

import numpy as np

from isaaclab_capture.data.arrays import HostArray, is_numeric
from isaaclab_capture.datasets.episodes.clocks import OFF_RATE
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.lerobot.catalogue import Entry
from isaaclab_capture.datasets.lerobot.info import INFO_FILE, Info
from isaaclab_capture.datasets.tracks import field_name


def check_table(
    dataset: DatasetFormat, info: Info, entry: Entry, columns: Mapping[str, HostArray], tasks: set[int]
) -> None:
    """`columns` are those that hold no pictures, (T,...) each."""
    for name, values in columns.items():
        feature = info.features.get(name)
        if feature is not None and is_numeric(values) and math.prod(values.shape[1:]) != math.prod(feature.shape):
            message = f"is {values.shape[1:]} in {entry.table}, but {INFO_FILE} has the shape {feature.shape}"
            dataset.flag("shape", field_name(feature.key), message)
    scalars = {name: values for name, values in columns.items() if values.ndim == 1 and is_numeric(values)}
    _check_numbering(dataset, entry, scalars)
    if tasks and "task_index" in scalars and (unknown := set(scalars["task_index"].tolist()) - tasks):
        dataset.flag("index", "task_index", f"is {min(unknown)}, which is not among the dataset's tasks")
    if "timestamp" in scalars:
        _check_drift(dataset, info, scalars["timestamp"])


def _check_numbering(dataset: DatasetFormat, entry: Entry, scalars: Mapping[str, HostArray]) -> None:
    for name, values in scalars.items():
        steps = np.arange(len(values))
        if name == "episode_index":
            expected = np.full(len(values), entry.number)
        elif name == "frame_index":
            expected = steps
        elif name == "index":
            expected = steps + (values[0] if entry.indices is None else entry.indices.start)
        else:
            continue
        for row in np.flatnonzero(values != expected)[:1].tolist():
            dataset.flag("index", name, f"is {values[row]} in {entry.table}, where {expected[row]} belongs", row)
    if entry.indices is not None and entry.length is not None and len(entry.indices) != entry.length:
        message = f"spans {len(entry.indices):,} rows in meta/episodes, but the length there is {entry.length:,}"
        dataset.flag("index", "dataset_to_index", message)


def _check_drift(dataset: DatasetFormat, info: Info, times: HostArray) -> None:
    """A single step that is off is found in every format. Here small errors, or a wrong start, add up."""
    errors = times.astype(np.float64) * info.fps - np.arange(len(times))
    if (np.abs(np.diff(errors)) >= OFF_RATE).any():
        return
    for row in np.flatnonzero(np.abs(errors) >= OFF_RATE)[:1].tolist():
        message = f"is {times[row]:.4f}, but at {info.fps:g} frames a second this step is at {row / info.fps:.4f}"
        dataset.flag("time", "timestamp", message, row)
