"""One streaming pass over the datasets, which feeds the checks, the rules of stored data, and the export."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

import numpy as np

from isaaclab_capture.base.messages import printable
from isaaclab_capture.checks.runner import InstalledChecks
from isaaclab_capture.data.ignored import Ignored
from isaaclab_capture.datasets.continuity import ContinuityRule
from isaaclab_capture.datasets.episodes.base import Traits
from isaaclab_capture.datasets.episodes.rules import EpisodeRules
from isaaclab_capture.datasets.episodes.table import EpisodeTable
from isaaclab_capture.datasets.export import Export
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat, NotReadError, Rollout
from isaaclab_capture.datasets.forms import FormRules
from isaaclab_capture.datasets.opening import Formats, reading
from isaaclab_capture.datasets.progress import progress_bar
from isaaclab_capture.datasets.result import CheckResult, FileResult, Finding
from isaaclab_capture.datasets.rewards import RewardRule
from isaaclab_capture.datasets.runs import Note, RolloutRun, SampleRun
from isaaclab_capture.datasets.specs import FieldSpecs
from isaaclab_capture.datasets.tracks import Block, Track, field_name

Log = Callable[[str], None]

_SLOW_EXPORT_SAMPLES = 50_000  # take some ten seconds or more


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
        self._installed = InstalledChecks()
        self._findings = Findings(result.index, ignored)
        self._forms = FormRules(self._findings)
        self._rewards = RewardRule(result.threshold)
        self._episode_rules = EpisodeRules(self._findings)
        self._table = EpisodeTable(result.index)
        self._passed_over: list[FileResult] = []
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

    def check_file(self, path: str, *, is_named: bool) -> None:
        """`is_named` says that the user asked for this very file, and not for a folder that holds it."""
        file = FileResult(path, first_sample=self._samples)
        self._result.files.append(file)
        try:
            self._check_dataset(file)
        except DatasetError as error:
            file.error = f"{error} Its first {file.samples:,} samples were checked." if file.samples else str(error)
            if isinstance(error, NotReadError) and not is_named:
                self._passed_over.append(self._result.files.pop())
                return
        if file.samples and not file.rewards:
            file.notes.append("This file has no rewards, so the reward rule does not apply to it.")
        elif file.rewards < file.samples:
            file.notes.append(f"{file.samples - file.rewards:,} of its {file.samples:,} samples have no reward.")
        for note in file.notes:
            self.say(f"[Load]   {note}")
        if file.error:
            self.say(f"[ERROR] {file.error}")

    def _check_dataset(self, file: FileResult) -> None:
        with ExitStack() as opened:
            with reading(file.path):
                dataset, tracks = opened.enter_context(self._formats.open(file.path, self._result.named_fields))
                rollout = dataset.rollout()
            opened.callback(lambda: file.notes.extend(dataset.notes))
            file.layout = dataset.layout
            total = sum(track.length for track in tracks)
            self.say(f"[Load] {file.path}: {total:,} samples, {file.layout} layout")
            if self._export is not None and total > _SLOW_EXPORT_SAMPLES:
                self.say("[Save] A group for each of so many samples is slow to write. --no_output only checks.")

            opened.callback(self._take_overall_problems, dataset, file.path)
            opened.callback(self._forms.end_file)
            is_video = dataset.holds_video(dataset.path)
            rules: list[Callable[[Block, int], None]] = [
                partial(self._forms.check, is_video=is_video),
                ContinuityRule(self._findings).check,
                self._table.add,
            ]
            if rollout is None:
                specs = FieldSpecs(dataset.element_names)
                run = SampleRun(
                    self._installed,
                    self._findings,
                    dataset.note,
                    specs,
                    may_warm_up=tracks[0].startup,
                    is_lossy=is_video,
                )
                opened.callback(run.finish)
                self._episode_rules.begin_file(Traits(specs, dataset.period))
                rules += [run.check, self._episode_rules.check]
            with progress_bar("[Check]", total, shown=self._log is not None) as bar:
                for track in tracks:
                    for block in self._blocks(track, dataset, file.path):
                        self._check_block(block, file, rules)
                        bar.update(len(block))
            with reading(file.path):
                dataset.check_whole()
                if rollout is not None and total:
                    self._check_rollout(rollout, file.first_sample, partial(_add_note, file))

    def _take_overall_problems(self, dataset: DatasetFormat, path: str) -> None:
        for kind, field, message, _ in dataset.overall_problems:
            self._findings.add(Finding.overall(kind, path, field, message))

    def _blocks(self, track: Track, dataset: DatasetFormat, path: str) -> Iterator[Block]:
        first, index = self._samples, self._result.index
        index.add_track(first, path, track.episode, track.where)
        self._table.begin_track(track, path, first)
        with reading(path):
            for block in track.open()(0, track.length):
                index.episode_starts.extend((first + block.offset + np.flatnonzero(~block.follows)).tolist())
                yield block
        for kind, field, message, offset in dataset.problems:
            if track.length:
                sample = first + min(offset or 0, track.length - 1)
                self._findings.add(self._findings.placed(kind, field, sample, 1, message))
            else:
                episode = track.episode or ""
                self._findings.add(Finding(kind, path, episode, episode, None, 0, field, message))
        dataset.problems.clear()

    def _check_block(self, block: Block, file: FileResult, rules: list[Callable[[Block, int], None]]) -> None:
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

    def _check_rollout(self, rollout: Rollout, first_sample: int, note: Note) -> None:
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
        """Files that are not read are errors only if there are no others, as a folder may hold all sorts of things."""
        has_others = bool(self._result.files)
        for file in self._passed_over:
            assert file.error is not None
            if has_others:
                reason = file.error.removeprefix(f"{file.path}: ").splitlines()[0].removesuffix(" It holds:")
                self._findings.notices.append(Finding.overall("unread", file.path, "file", reason))
                self.say(f"[Load] {file.path} is passed over: {reason}")
            else:
                self._result.files.append(file)
                self.say(f"[ERROR] {file.error}")

    def finish(self) -> None:
        result = self._result
        self._end_rollout_run()
        self._episode_rules.finish()
        self._name_passed_over()
        self._forms.finish()
        self._rewards.finish(result)
        self._findings.notices += self._table.failures()
        result.findings = self._findings.in_order()
        result.notices = self._findings.notices_in_order()
        self._table.blame(result.findings)
        result.episodes = self._table.episodes
        result.fields = [stats.result(field_name(key)) for key, stats in sorted(self._forms.stats.items())]
