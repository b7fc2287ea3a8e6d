"""The folder of endings: `endings.jsonl`, the recordings, and a summary of what was left out."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from isaaclab_capture.base import waiting
from isaaclab_capture.base.files import final_name, writable_folder
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import Once, counted
from isaaclab_capture.base.sizes import BLOCK, format_size, taken_by_file
from isaaclab_capture.capture.budget import Budget
from isaaclab_capture.capture.endings.clips import RobotClips
from isaaclab_capture.capture.periods import EpisodeFiles
from isaaclab_capture.capture.progress import Progress
from isaaclab_capture.capture.resume import survey
from isaaclab_capture.data.episodes import Episode
from isaaclab_capture.rollout.clip import Clip
from isaaclab_capture.scene.playback import Playback
from isaaclab_capture.sinks.base import Ending
from isaaclab_capture.storage import drop_causes
from isaaclab_capture.storage.journal import Journal, encode_lines
from isaaclab_capture.storage.run_layout import ENDING_VERSION, ENDINGS_FILE, SUMMARY_FILE


class Kept(NamedTuple):
    episode: Episode
    candidates: int
    """It was chosen among this many envs."""
    clip: Clip


Chosen = Mapping[str, Kept]
"""One period's episodes, by rule."""

_RESERVE = 4 * BLOCK  # for the summary, of which two exist while it is replaced, and for a period's lines
_OUR_FILES = re.compile(rf"step_\d+_env_\d+\.(hdf5|mp4)|{re.escape(SUMMARY_FILE)}")


def _file_name(kept: Kept) -> str:
    return f"step_{kept.episode.global_step:08d}_env_{kept.episode.env:04d}.hdf5"


def _record(rule: str, kept: Kept) -> JsonObject:
    return {
        "version": ENDING_VERSION,
        "rule": rule,
        **kept.episode.record(),
        "candidates": kept.candidates,
        "recording": _file_name(kept),
    }


class EndingStore:
    """Making one fails at once if the folder can't be written. After that, only the writer's thread touches the disk.

    `limit` is the folder's part of the disk budget, or 0 for no limit. `announce` is told of each saved ending once.
    """

    def __init__(self, folder: Path, limit: int, announce: Callable[[Ending], None]) -> None:
        self.folder = folder
        with writable_folder(folder):
            for path in folder.glob(".*"):
                if _OUR_FILES.fullmatch(final_name(path.name) or ""):  # what a kill left unfinished
                    path.unlink(missing_ok=True)
            (folder / ENDINGS_FILE).touch()
            self._journal = Journal(folder / ENDINGS_FILE)
            earlier = survey(folder)
            self.episode_files = EpisodeFiles(folder, earlier.summary, self._free_space)
        self.progress = Progress(folder, earlier, self._counts)
        self.never_queued: Counter[str] = Counter()
        """Endings that were lost before they got here, by cause. The training thread adds to it."""
        self._announce = announce
        self._budget = Budget(limit)
        self._files_usage = earlier.disk_usage
        self._written: int = earlier.summary.get("endings_written", 0)
        self._dropped: Counter[str] = Counter(earlier.summary.get("dropped_by_cause", {}))
        self._clips_left_out: int = earlier.summary.get("clips_left_out", 0)
        self._scene_usage = 0
        self._unannounced: list[tuple[Ending, Playback | None]] = []
        self._warnings = Once()
        # Of the open period.
        self._files: dict[str, int] = {}  # with the room that each takes
        self._announced: set[Ending] = set()
        self._draft_written = 0
        self._draft_dropped: Counter[str] = Counter()
        self._budget.window_ended(0, self._used(), earlier.global_step)
        self._lost_earlier = self._dropped.total()
        with writable_folder(folder):
            self.progress.save()

    def _used(self) -> int:
        lines = self._journal.added_usage + self.episode_files.added_usage
        return self._files_usage + sum(self._files.values()) + self._scene_usage + lines + _RESERVE

    def _free_space(self) -> float:
        return self._budget.limit - self._used()

    def write(self, chosen: Chosen, global_step: int, *, is_draft: bool) -> None:
        """Make `chosen` the endings of the period that is open at `global_step`, in place of an earlier draft's.

        It keeps none of their frames. `announce_new` must follow.
        """
        self._draft_written, self._draft_dropped = 0, Counter()
        saved = {}
        for rule, kept in chosen.items():
            if cause := self._save(kept, global_step):
                self._draft_dropped[cause] += 1
            else:
                saved[rule] = kept
        try:
            self._list(saved, is_draft=is_draft)
        except OSError as error:
            self._draft_dropped[drop_causes.WRITE_ERROR] += len(saved)
            self.failed(error)
            saved = {}
        try:
            self._remove_all_but(saved)
            self._note_new(saved)
        finally:
            if not is_draft:
                self._end_period(global_step)
        self.progress.save()

    def _save(self, kept: Kept, global_step: int) -> str | None:
        """Why the recording is not on disk, or None once it is."""
        path = self.folder / _file_name(kept)
        if path.name in self._files:  # for another rule, or in a draft
            return None
        if waiting.must_drop_backlog():
            return drop_causes.INTERRUPTED
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if global_step >= self._budget.next_step and kept.clip.save(path, free_space=self._free_space()):
                self._files[path.name] = taken_by_file(path)
                self._scene_usage = kept.clip.scene.disk_usage if kept.clip.scene else 0
                return None
        except Exception as error:
            self.failed(error)
            return drop_causes.WRITE_ERROR
        self._warnings.warn(
            drop_causes.OVER_BUDGET,
            f"At step {global_step} the endings' {format_size(self._budget.limit)} of the disk budget run short, so "
            f"some are left out; {self.folder / SUMMARY_FILE} counts them. Raise --capture_env_sensors_max_size or "
            "--capture_endings_every.",
        )
        return drop_causes.OVER_BUDGET

    def _list(self, saved: Chosen, *, is_draft: bool) -> None:
        lines = encode_lines(_record(rule, kept) for rule, kept in saved.items())
        self._journal.write(lines, is_draft=is_draft)
        self._draft_written = len(saved)

    def _remove_all_but(self, saved: Chosen) -> None:
        for name in self._files.keys() - set(map(_file_name, saved.values())):
            (self.folder / name).unlink(missing_ok=True)
            (self.folder / name).with_suffix(".mp4").unlink(missing_ok=True)
            del self._files[name]

    def _note_new(self, saved: Chosen) -> None:
        for rule, kept in saved.items():
            episode = kept.episode
            ending = Ending(
                rule=rule,
                env=episode.env,
                global_step=episode.global_step,
                length=episode.length,
                episode_return=episode.episode_return,
                ended_by=episode.ended_by,
                recording=self.folder / _file_name(kept),
            )
            if ending not in self._announced:
                self._announced.add(ending)
                self._unannounced.append((ending, None))
                if kept.clip.scene is not None:
                    with kept.clip.scene.tolerating():
                        self._unannounced[-1] = ending, kept.clip.playback(0, -1)

    def announce_new(self, clips: RobotClips, must_stop: Callable[[], bool]) -> None:
        """Tell the sinks of what `write` has saved, each after its robot is painted, unless that `must_stop`."""
        news, self._unannounced = self._unannounced, []
        has_time, left_out = clips.has_time(), self._clips_left_out
        for ending, playback in news:
            if playback is not None and clips.is_wanted:
                is_whole = has_time and not must_stop() and self._add_clip(clips, ending, playback, must_stop)
                self._clips_left_out += not is_whole
            video = ending.recording.with_suffix(".mp4")
            self._announce(replace(ending, robot_video=video) if playback and video.exists() else ending)
        if self._clips_left_out > left_out:
            self.progress.save()

    def _add_clip(self, clips: RobotClips, ending: Ending, playback: Playback, must_stop: Callable[[], bool]) -> bool:
        before = clips.disk_usage
        try:
            return clips.add(ending, playback, self._free_space(), must_stop)
        except Exception as error:
            self._warnings.warn("clip", f"An ending lacks its clip: {type(error).__name__}: {error}")
            return False
        finally:
            self._files_usage += clips.disk_usage - before

    def _end_period(self, global_step: int) -> None:
        cost = sum(self._files.values())
        self._files_usage += cost
        self._written += self._draft_written
        self._dropped += self._draft_dropped
        self._files, self._announced = {}, set()
        self._draft_written, self._draft_dropped = 0, Counter()
        if cost:
            self._budget.window_ended(cost, self._used(), global_step)

    def failed(self, error: Exception) -> None:
        self._warnings.warn(
            (type(error), getattr(error, "errno", None)),
            f"Endings can't be saved in {self.folder} just now: {type(error).__name__}: {error}. Training goes on, "
            "and summary.json there counts what is lost.",
        )

    def _counts(self) -> JsonObject:
        """Any thread may ask."""
        dropped = Counter(dict(self._dropped)) + Counter(dict(self._draft_dropped)) + Counter(dict(self.never_queued))
        return {
            "endings_written": self._written + self._draft_written,
            "endings_dropped": dropped.total(),
            "dropped_by_cause": dict(dropped),
            **({"clips_left_out": self._clips_left_out} if self._clips_left_out else {}),
            **self.episode_files.losses(),
        }

    def warn_of_losses(self) -> None:
        """At the end, since the summary may lie on the disk that is full."""
        if lost := self._counts()["endings_dropped"] - self._lost_earlier:
            self._warnings.warn("lost", f"{counted(lost, 'ending')} of this run could not be saved in {self.folder}.")

    def describe(self) -> str:
        summary = self._counts()
        line = f"Endings: {summary['endings_written']} in {self.folder}"
        if summary["endings_dropped"]:
            line += f"; {summary['endings_dropped']} are left out, and summary.json there says why"
        return line
