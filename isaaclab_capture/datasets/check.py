"""The check: one streaming pass over the files, which also feeds the export."""

import math
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from typing import Any

import numpy as np
from tqdm import tqdm

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import printable
from isaaclab_capture.checks import detectors
from isaaclab_capture.checks.detectors import Array, Mask
from isaaclab_capture.datasets.export import Export
from isaaclab_capture.datasets.fetch import SampleReader
from isaaclab_capture.datasets.hdf5.layouts import read_layout
from isaaclab_capture.datasets.hdf5.layouts.named import check_fields
from isaaclab_capture.datasets.hdf5.source import DatasetError, Source, reading
from isaaclab_capture.datasets.paths import check_output, expand
from isaaclab_capture.datasets.result import CheckResult, FileResult, Finding
from isaaclab_capture.datasets.rules import Findings, ValueRules
from isaaclab_capture.datasets.sequence import SequenceRules
from isaaclab_capture.datasets.settings import DEFAULT_THRESHOLD, Threshold, parse_threshold
from isaaclab_capture.datasets.stats import histogram
from isaaclab_capture.datasets.tracks import Block, Track, field_name, is_numeric

Log = Callable[[str], None]
_SLOW_EXPORT = 50_000


def progress_bar(tag: str, total: int, *, shown: bool, items: Iterable[int] | None = None) -> "tqdm[Any]":
    """Drawn on a terminal only, and gone when it is done."""
    return tqdm(items, desc=tag, total=total, unit=" samples", leave=False, disable=None if shown else True)


def _rewards(block: Block, threshold: Threshold) -> tuple[Array, Mask, Mask]:
    """(n,) each: the reward, whether there is one, and whether a fixed threshold flags it.

    Of a reward with several elements, such as one per agent, the largest in size counts, and NaN before all.
    """
    rewards, (known, flagged) = np.zeros(len(block)), np.zeros((2, len(block)), dtype=bool)
    for key, values in block.fields.items():
        if key[0] == "reward" and is_numeric(values) and values.size:
            parts, present = values.reshape(len(block), -1), block.has(key)
            with np.errstate(over="ignore", invalid="ignore"):  # a long double, or a signalling NaN
                exact = parts.astype(np.float64)
            largest = exact[np.arange(len(block)), np.abs(exact).argmax(axis=1)]
            rewards = np.where(present & (np.isnan(largest) | (np.abs(largest) > np.abs(rewards))), largest, rewards)
            known |= present
            if threshold != "auto":
                flagged |= detectors.beyond_threshold(parts, threshold).any(axis=1) & present
    return rewards, known, flagged


class _Pass:
    """The state of a check while it runs."""

    def __init__(self, result: CheckResult, export: Export | None, log: Log | None) -> None:
        self._result, self._export, self._log = result, export, log
        self._findings = Findings(result.index)
        self._values = ValueRules(self._findings)
        # All that is kept for each sample: ten bytes.
        self._rewards, self._known, self._flagged = array("d"), bytearray(), bytearray()

    def say(self, text: str) -> None:
        if self._log is not None:
            self._log(printable(text))

    def check_file(self, path: str) -> None:
        file = FileResult(path, first_sample=len(self._known))
        self._result.files.append(file)
        sequence = SequenceRules(self._findings)
        try:
            with closing(self._blocks(file)) as blocks:
                for block, source in blocks:
                    self._check_block(block, file, source, sequence)
        except DatasetError as error:
            file.error = f"{error} Its first {file.samples:,} samples were checked." if file.samples else str(error)
        sequence.finish()
        self._findings.end_track(len(self._known), 0, startup=False)
        if file.samples and not file.rewards:
            file.notes.append("This file has no rewards, so the reward rule does not apply to it.")
        elif file.rewards < file.samples:
            file.notes.append(f"{file.samples - file.rewards:,} of its {file.samples:,} samples have no reward.")
        for note in file.notes:
            self.say(f"[Load]   {note}")
        if file.error:
            self.say(f"[ERROR] {file.error}")

    def _blocks(self, file: FileResult) -> Generator[tuple[Block, Source], None, None]:
        """A generator, so that only failures to read are blamed on the file."""
        with reading(file.path), closing(Source(file.path)) as source:
            file.layout, tracks = read_layout(source, self._result.named_fields)
            total = sum(track.length for track in tracks)
            self.say(f"[Load] {file.path}: {total:,} samples, {file.layout} layout")
            if self._export is not None and total > _SLOW_EXPORT:
                self.say("[Save] A group for each of so many samples is slow to write. --no_output only checks.")
            with progress_bar("[Check]", total, shown=self._log is not None) as bar:
                try:
                    for track in tracks:
                        for block in self._track_blocks(track, file, source):
                            yield block, source
                            bar.update(len(block))
                finally:
                    file.notes += source.notes

    def _track_blocks(self, track: Track, file: FileResult, source: Source) -> Iterator[Block]:
        first = len(self._known)
        self._result.index.add_track(first, file.path, track.episode, track.where)
        for block in track.open()(0, track.length):
            self._result.index.episode_starts.extend((first + block.offset + np.flatnonzero(~block.follows)).tolist())
            yield block
        for kind, name, message, offset in source.problems:
            if track.length:
                self._findings.add(kind, name, first + min(offset or 0, track.length - 1), 1, message)
            else:
                episode = track.episode or ""
                self._findings.items.append(Finding(kind, file.path, episode, episode, None, 0, name, message))
        source.problems.clear()
        if self._findings.end_track(first, track.length, track.startup):
            source.note("The first images are blank, which is taken as the renderer warming up.")

    def _check_block(self, block: Block, file: FileResult, source: Source, sequence: SequenceRules) -> None:
        first = len(self._known)
        self._values.check(block, first, source.note)
        sequence.check(block, first)
        rewards, known, flagged = _rewards(block, self._result.threshold)
        self._rewards.frombytes(rewards.tobytes())
        self._known += known.tobytes()
        self._flagged += flagged.tobytes()
        file.samples += len(block)
        file.rewards += int(known.sum())
        if self._export is not None:
            for i, follows in enumerate(block.follows.tolist()):
                self._export.add(first + i, block.row(i), {} if follows else {"episode_start": 1})

    def finish(self) -> None:
        result = self._result
        self._values.finish()
        result.findings = sorted(self._findings.items, key=lambda f: math.inf if f.sample is None else f.sample)
        result.fields = [tally.result(field_name(key)) for key, tally in sorted(self._values.tallies.items())]
        rewards, known, flagged = np.array(self._rewards), np.array(self._known, bool), np.array(self._flagged, bool)
        if result.threshold == "auto" and known.any():
            result.bounds = detectors.robust_bounds(rewards[known])
            flagged[known] = detectors.robust_outliers(rewards[known])
        result.abnormal, result.abnormal_rewards = np.flatnonzero(flagged).astype(np.int64), rewards[flagged]
        result.histogram = histogram(rewards[known])


def _export_abnormal(result: CheckResult, export: Export, shown: bool) -> None:
    with closing(SampleReader(result)) as reader:
        for sample in progress_bar("[Save]", len(result.abnormal), shown=shown, items=result.abnormal.tolist()):
            place = result.locate(sample)
            origin = printable(f"{place.file}: {place.where}")
            export.add(sample, reader.row(sample), {"original_index": sample, "origin": origin, "episode_start": 1})


def check_buffer(
    files: StrPath | Iterable[StrPath],
    *,
    threshold: Threshold = DEFAULT_THRESHOLD,
    output: StrPath | None = None,
    only_abnormal: bool = False,
    overwrite: bool = False,
    fields: Mapping[str, str] | None = None,
    log: Log | None = None,
) -> CheckResult:
    """Check HDF5 files, folders or patterns, and export the samples to `output` if it is given.

    A file that can't be read raises nothing: it is in the result's `errors`. An export with no sample is not kept.
    `log`, such as `print`, gets the tagged progress lines, and switches progress bars on.
    """
    result = CheckResult(parse_threshold(threshold), dict(fields or {}))
    check_fields(result.named_fields)
    if not (paths := expand(files)):
        raise ConfigError("There are no files to check. Name at least one file, folder or pattern.")
    with ExitStack() as stack:
        export = None
        if output is not None:
            output = check_output(output, overwrite=overwrite, inputs=paths)
            export = stack.enter_context(closing(Export(output, replace=overwrite)))
        run = _Pass(result, None if only_abnormal else export, log)
        for path in paths:
            run.check_file(path)
        run.finish()
        if result.total:
            run.say(f"[Check] Went through {result.total:,} samples, with the threshold {result.threshold}")
        if export is not None and only_abnormal:
            _export_abnormal(result, export, shown=log is not None)
        if export is not None and export.count:
            export.publish([file.path for file in result.files if file.samples], only_abnormal=only_abnormal)
            result.output = export.path
            run.say(f"[Save] Wrote {export.count:,} of {result.total:,} samples")
    return result
