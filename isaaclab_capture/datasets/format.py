"""`DatasetFormat`: what a reader of datasets must give, and how it reports faults."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from isaaclab_capture.checks.window import Field
from isaaclab_capture.data.arrays import Integers, Mask
from isaaclab_capture.datasets.tracks import FieldPath, Track
from isaaclab_capture.errors import CaptureError

UNCHECKED = "unchecked"
"""The kind of notice that takes an episode off the list to keep, since some of it could not be checked."""


class DatasetError(CaptureError):
    """A file can't be read as samples."""


class NotReadError(DatasetError):
    """A file is not of a kind that is read. If a search of a folder came upon it, that is only a notice."""


class Problem(NamedTuple):
    """A fault that a reader met. Without an offset in the track, it belongs to the track as a whole."""

    kind: str
    field: str
    message: str
    offset: int | None
    cause: str | None = None
    is_notice: bool = False


@dataclass(frozen=True, kw_only=True)
class RecordedRollout:
    """A dataset's samples as they were recorded: T rows of N envs side by side, each a reset or a step."""

    run: Hashable
    """Equal for the files that one run of the same envs wrote one after another."""
    env_ids: tuple[int, ...]
    global_steps: Integers
    """(T,)."""
    is_step: Mask
    """(T,)."""
    episode_starts: Integers
    """(T,N): the global step at which each env's episode began."""
    samples: Integers
    """(T,N): the sample that a fault in each place belongs to, counted from the dataset's first."""
    paths: Mapping[str, FieldPath]
    """By the name of a field: where a sample has it. For an observation, that is its place under `state`."""
    row_bytes: int
    read: Callable[[int, int], list[Field]]
    """The fields of the rows from `start` up to `stop`. They must stay as they are."""


class DatasetFormat(ABC):
    """A reader of one kind of dataset. An instance is one open dataset.

    Only `recognises` and `read_tracks` must be written; see docs/writing-a-dataset-format.md. For a dataset that can't
    be read, raise `DatasetError` with the cause and the remedy. The path is put before its message.

    Args:
        path: The dataset's file or folder.
        fields: The user's `--fields`: the stored name for each role.
    """

    priority: ClassVar[int] = 0
    """Of those that recognise a path, the highest gets it. The built-in ones are below 0."""
    description: ClassVar[str] = ""
    """What it reads, such as ".csv files", for a user who names a folder without any dataset."""
    is_read: ClassVar[bool] = True
    """False for one that recognises datasets only to refuse them."""
    kinds: ClassVar[tuple[str, ...]] = ()
    """The kinds of findings that only this format reports, so that a user can ignore them."""

    def __init__(self, path: Path, fields: Mapping[str, str]) -> None:
        self.path = path
        self.fields = fields
        self.layout = type(self).__name__
        """What the output calls the way in which this dataset is stored."""
        self.notes: dict[str, None] = {}
        self.problems: list[Problem] = []
        """What `flag` has reported. The caller empties the list after each track."""
        self.overall_problems: list[Problem] = []
        self.element_names: dict[str, tuple[str, ...]] = {}
        """By the name of a field: what the elements of its vector are called, such as joints."""
        self.period: float | None = None
        """Seconds from one step to the next, if the dataset states them."""
        self.enough_pixels: int | None = None
        """If set when a track is opened, video may be decoded with its longer side reduced to about this."""
        self._opened = ExitStack()

    @classmethod
    @abstractmethod
    def recognises(cls, path: Path) -> bool:
        """Whether a file or a folder is one dataset of this format. It is asked of every path in a searched folder."""

    @classmethod
    def might_read(cls, path: Path) -> bool:
        """Whether to try a file that the user has named, and that no format recognises."""
        return False

    @classmethod
    def holds_video(cls, path: Path) -> bool:
        """Whether a dataset that it recognises has compressed video, which is huge once it is decoded."""
        return False

    @abstractmethod
    def read_tracks(self) -> list[Track]:
        """List the dataset's tracks. It is called once, and should read only enough to count their samples.

        Returns:
            The tracks in order, as a rule one for each episode. They are opened and read later.
        """

    def rollout(self) -> RecordedRollout | None:
        """The same samples side by side, if several envs were recorded at once. The checks then compare the envs."""
        return None

    def check_whole(self) -> None:
        """Compare totals and the like. A check calls it once it has read every track in order."""

    def close(self) -> None:
        """Release what was opened, also after a failure."""
        self._opened.close()

    def note(self, text: str) -> None:
        """Say how the dataset is read, or that something is unusual but healthy. Each text is shown once."""
        self.notes[text] = None

    def flag(
        self,
        kind: str,
        field: str,
        message: str,
        offset: int | None = None,
        *,
        cause: str | None = None,
        is_notice: bool = False,
    ) -> None:
        """Report a fault in the track that is being read.

        Args:
            kind: Such as `corrupt` or `missing`. `unchecked` takes the episode off the list to keep.
            field: The name of the field that has the fault.
            message: What follows the field's name, such as "has 9 rows".
            offset: The sample's position in the track, or None for the whole track.
            cause: Faults of one kind become one finding if this is equal or, without it, their field and message.
            is_notice: It may be meant, and so fails no check.
        """
        self.problems.append(Problem(kind, field, message, offset, cause, is_notice or kind == UNCHECKED))

    def flag_overall(self, kind: str, field: str, message: str, *, cause: str | None = None) -> None:
        """Report a fault of the whole dataset, such as a wrong total. The arguments are those of `flag`."""
        self.overall_problems.append(Problem(kind, field, message, None, cause, kind == UNCHECKED))
