"""One streaming pass over the datasets, which feeds the checks, the rules of stored data, and the export."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from isaaclab_capture.base.messages import counted, printable
from isaaclab_capture.data.ignored import Ignored
from isaaclab_capture.datasets.driver import Checks, Note, RolloutRun, SampleRun
from isaaclab_capture.datasets.episodes.copies import report_copies
from isaaclab_capture.datasets.episodes.rules import EpisodeRules
from isaaclab_capture.datasets.episodes.table import EpisodeTable
from isaaclab_capture.datasets.export import Export
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.format import (
    UNCHECKED,
    DatasetError,
    DatasetFormat,
    NotReadError,
    Problem,
    RecordedRollout,
)
from isaaclab_capture.datasets.opening import Formats, reading
from isaaclab_capture.datasets.paths import Input
from isaaclab_capture.datasets.result import CheckResult, FileResult, Finding
from isaaclab_capture.datasets.sample_rules import ContinuityRule, FormRules, RewardRule, find_order
from isaaclab_capture.datasets.tracks import Block, FieldSpecs, Track, field_name

Log = Callable[[str], None]
Rule = Callable[[Block, int], None]
"""Takes a block, and the number of its first sample."""

_ENOUGH_PIXELS = 128  # along the longer side of a video. The checks would thin a larger one to that
_SLOW_EXPORT_SAMPLES = 50_000  # take some ten seconds or more


def progress_bar(tag: str, total: int, *, shown: bool, items: Iterable[int] | None = None) -> "tqdm[Any]":
    """Drawn on a terminal only, and gone when it is done."""
    return tqdm(items, desc=tag, total=total, unit=" samples", leave=False, disable=None if shown else True)


def _add_note(file: FileResult, text: str) -> None:
    if text not in file.notes:
        file.notes.append(text)


class Scan:
    """Fills `result`. Only a failure to read is blamed on a file: one of the export's passes on."""

    def __init__(
        self, result: CheckResult, formats: Formats, ignored: Ignored, export: Export | None, log: Log | None
    ) -> None:
        self._result = result
        self._formats = formats
        self._export = export
        self._log = log
        self._installed = Checks()
        self._findings = Findings(result.index, ignored)
        self._forms = FormRules(self._findings)
        self._rewards = RewardRule(result.threshold)
        self._episode_rules = EpisodeRules(self._findings)
        self._table = EpisodeTable(result.index)
        self._passed_over: list[tuple[FileResult, str]] = []
        self._errors: Counter[str] = Counter()
        self._rollout_run: RolloutRun | None = None
        self._samples = 0

    def say(self, text: str) -> None:
        if self._log is not None:
            self._log(printable(text))

    def note_later(self, sample: int, text: str) -> None:
        """Add a note to the file of `sample`, whose other notes have been said already."""
        file = next(file for file in self._result.files if sample < file.first_sample + file.samples)
        if text not in file.notes:
            file.notes.append(text)
            self.say(f"[Save] {file.path}: {text}")

    def _say_error(self, file: FileResult) -> None:
        """Print a file's error, unless one was printed that differs only in its file and its numbers."""
        assert file.error is not None
        words = re.sub(r"[0-9,]+", "", file.error.removeprefix(file.path))
        self._errors[words] += 1
        if self._errors[words] == 1:
            self.say(f"[ERROR] {file.error}")

    def check_file(self, given: Input) -> None:
        path = given.path
        file = FileResult(path, first_sample=self._samples)
        self._result.files.append(file)
        try:
            self._check_dataset(file)
        except DatasetError as error:
            file.error = f"{error} Its first {file.samples:,} samples were checked." if file.samples else str(error)
            if isinstance(error, NotReadError) and given.named != path:
                self._passed_over.append((self._result.files.pop(), given.named))
                return
        if file.samples and not file.rewards:
            file.notes.append("This file has no rewards, so the reward rule does not apply to it.")
        elif file.rewards < file.samples:
            file.notes.append(f"{file.samples - file.rewards:,} of its {file.samples:,} samples have no reward.")
        for note in file.notes:
            self.say(f"[Load]   {note}")
        if file.error:
            self._say_error(file)

    def _check_dataset(self, file: FileResult) -> None:
        with ExitStack() as opened:
            dataset, tracks = opened.enter_context(self._formats.open(file.path, self._result.named_fields))
            with reading(file.path):
                rollout = dataset.rollout()
            opened.callback(lambda: file.notes.extend(dataset.notes))
            file.layout = dataset.layout
            total = sum(track.length for track in tracks)
            self.say(f"[Load] {file.path}: {total:,} samples, {file.layout} layout")
            if self._export is not None and total > _SLOW_EXPORT_SAMPLES:
                self.say("[Save] A group for each of so many samples is slow to write. --no_output only checks.")

            if self._export is None:
                dataset.enough_pixels = _ENOUGH_PIXELS
            opened.callback(self._take_overall_problems, dataset, file.path)
            opened.callback(self._forms.end_file)
            rules: list[Rule] = [self._forms.check, ContinuityRule(self._findings).check]
            run = None
            if rollout is None:
                specs = FieldSpecs(dataset.element_names)
                is_lossy = dataset.holds_video(dataset.path)
                run = SampleRun(
                    self._installed,
                    self._findings,
                    dataset.note,
                    specs,
                    may_warm_up=tracks[0].startup,
                    is_lossy=is_lossy,
                )
                opened.callback(run.finish)
                self._episode_rules.begin_file(specs, dataset.period)
                rules.append(run.check)
            self._check_tracks(file, dataset, tracks, rules, run)
            try:
                with reading(file.path):
                    dataset.check_whole()
                    if rollout is not None and total:
                        self._check_rollout(rollout, file.first_sample, partial(_add_note, file))
            except DatasetError:
                dataset.flag_overall(UNCHECKED, "file", "could not be read to its end")
                raise

    def _check_tracks(
        self, file: FileResult, dataset: DatasetFormat, tracks: list[Track], rules: list[Rule], run: SampleRun | None
    ) -> None:
        remaining = iter(tracks)
        with progress_bar("[Check]", sum(track.length for track in tracks), shown=self._log is not None) as bar:
            for track in remaining:
                first = self._samples
                try:
                    for block, is_shuffled in self._blocks(track, dataset, file.path):
                        of_episodes: list[Rule] = [] if is_shuffled else [partial(self._table.add, track)]
                        if run is not None:
                            run.is_in_order = not is_shuffled
                            of_episodes += [] if is_shuffled else [self._episode_rules.check]
                        self._check_block(block, file, rules + of_episodes)
                        bar.update(len(block))
                except DatasetError:
                    if self._samples > first:
                        dataset.flag(UNCHECKED, "episode", "could not be read to its end", self._samples - first)
                    for unread in remaining:
                        self._table.begin_track(unread, file.path, self._samples)
                    raise
                finally:
                    self._take_problems(dataset, track, file.path, first)

    def _blocks(self, track: Track, dataset: DatasetFormat, path: str) -> Iterator[tuple[Block, bool]]:
        """A track's blocks, each with whether its samples are shuffled transitions, which belong to no episode."""
        first, index = self._samples, self._result.index
        self._table.begin_track(track, path, first)
        with reading(path):
            blocks, is_shuffled = track.open()(0, track.length), False
            if track.episode is None:
                is_shuffled, blocks = find_order(blocks)
            if is_shuffled:
                dataset.note("The rows are in no order of time, so each is checked as a transition on its own.")
            index.add_track(first, path, "" if is_shuffled else track.episode, track.where)
            for block in blocks:
                if is_shuffled:
                    block = replace(block, follows=np.zeros(len(block), bool))
                else:
                    index.episode_starts.extend((first + block.offset + np.flatnonzero(~block.follows)).tolist())
                yield block, is_shuffled

    def _take_problems(self, dataset: DatasetFormat, track: Track, path: str, first: int) -> None:
        for problem in dataset.problems:
            kind, field, message, offset = problem[:4]
            if self._samples > first:
                finding = self._findings.placed(kind, field, min(first + (offset or 0), self._samples - 1), 1, message)
            else:
                finding = Finding(kind, path, track.episode or "", track.episode or "", None, 0, field, message)
            self._take(finding, problem)
        dataset.problems.clear()

    def _take_overall_problems(self, dataset: DatasetFormat, path: str) -> None:
        for problem in dataset.overall_problems:
            self._take(Finding.overall(problem.kind, path, problem.field, problem.message), problem)

    def _take(self, finding: Finding, problem: Problem) -> None:
        finding.cause = problem.cause and (finding.file, problem.cause)
        self._findings.add(finding, is_certain=not problem.is_notice)

    def _check_block(self, block: Block, file: FileResult, rules: list[Rule]) -> None:
        first = self._samples
        self._samples += len(block)
        file.samples += len(block)
        file.rewards += self._rewards.add(block)
        for rule in rules:
            rule(block, first)
        if self._export is not None:
            note = partial(_add_note, file)
            for row, follows in enumerate(block.follows.tolist()):
                self._export.add(first + row, block.sample(row), {} if follows else {"episode_start": 1}, note)

    def _check_rollout(self, rollout: RecordedRollout, first_sample: int, note: Note) -> None:
        if self._rollout_run is None or not self._rollout_run.goes_on_in(rollout):
            self._end_rollout_run()
            self._rollout_run = RolloutRun(self._installed, self._findings, note, rollout)
        self._rollout_run.note = note
        self._rollout_run.check(rollout, first_sample)

    def _end_rollout_run(self) -> None:
        if self._rollout_run is not None:
            self._rollout_run.finish()
            self._rollout_run = None

    def _name_passed_over(self) -> None:
        """Report the files that are no dataset: as errors if what the user named has none, and else as notices."""
        read = {
            above
            for file in self._result.files
            for above in (Path(file.path).absolute(), *Path(file.path).absolute().parents)
        }
        for file, named in self._passed_over:
            assert file.error is not None
            if Path(named).absolute() in read:
                reason = file.error.removeprefix(f"{file.path}: ").splitlines()[0].partition(" It holds")[0]
                self._findings.add(Finding.overall("unread", file.path, "file", reason), is_certain=False)
                self.say(f"[Load] {file.path} is passed over: {reason}")
            else:
                file.first_sample = self._samples
                self._result.files.append(file)
                self._say_error(file)
        if unsaid := self._errors.total() - len(self._errors):
            self.say(f"[ERROR] The same holds for {counted(unsaid, 'more file')}. --json FILE lists them all.")

    def finish(self) -> None:
        result = self._result
        self._end_rollout_run()
        self._episode_rules.finish()
        self._name_passed_over()
        self._forms.finish()
        self._rewards.finish(result)
        self._table.report_failures(self._findings)
        if self._episode_rules.copies:  # which of them to keep depends on their other faults
            self._table.assign_findings(self._findings.in_order(), self._findings.notices_in_order())
            report_copies(self._episode_rules.copies, self._findings, self._table.advice_at)
        result.findings = self._findings.in_order()
        result.notices = self._findings.notices_in_order()
        self._table.assign_findings(result.findings, result.notices)
        result.episodes = self._table.episodes
        result.fields = [stats.result(field_name(key)) for key, stats in sorted(self._forms.stats.items())]
