"""The layouts that keep a group per sample: buffer exports and frame episodes."""

from collections.abc import Callable, Iterator
from urllib.parse import unquote

import h5py
import numpy as np

from isaaclab_capture.data.arrays import HostArray, is_numeric
from isaaclab_capture.datasets.columns import decode_image, is_encoded
from isaaclab_capture.datasets.damage import check_sample_size
from isaaclab_capture.datasets.export import FORMAT, FORMAT_VERSION
from isaaclab_capture.datasets.formats.hdf5.file import Hdf5File, attribute, gaps, names_in, numbered, subgroup
from isaaclab_capture.datasets.formats.hdf5.tables import RecognisedLayout, check_version
from isaaclab_capture.datasets.formats.hdf5.values import WholeReader, boxed
from isaaclab_capture.datasets.tracks import REWARD, Block, FieldPath, Track, is_action

Fields = dict[FieldPath, HostArray]
_IMAGE, _EXTRA, _STATE, _NEXT = ("image",), ("reward_extra",), ("state",), ("next_state",)
_PROBED_FRAMES = 3  # from the start, beside the last one, so that a damaged frame does not decide the layout


def _is_done(fields: Fields) -> bool:
    flags = (fields.get((name,)) for name in ("done", "terminated", "truncated"))
    return any(flag is not None and is_numeric(flag) and flag.any() for flag in flags)


class SampleGroups:
    """Reads each of some groups as one sample."""

    def __init__(
        self,
        hdf5: Hdf5File,
        entries: list[tuple[int, str]],
        rename: Callable[[FieldPath], FieldPath],
        numbered: bool = True,
    ) -> None:
        self._hdf5, self._rename = hdf5, rename
        self._names = [name for _, name in entries]
        self._gaps = gaps(entries) if numbered else {}
        self._reader = WholeReader()

    def track(self, length: int) -> list[Track]:
        return [Track(length, lambda: self._blocks, self._names.__getitem__, startup=True)]

    def _read(self, i: int) -> tuple[Fields, bool]:
        """A group's fields, (1, ...) each, and whether it is known to start an episode."""
        hdf5 = self._hdf5
        if i in self._gaps:
            hdf5.flag("gap", self._names[i], self._gaps[i], i)
        group = hdf5.child(hdf5.file, self._names[i], i)
        if isinstance(group, h5py.Dataset):
            hdf5.flag("missing", self._names[i], "is a dataset, where a group of fields is expected", i)
        if not isinstance(group, h5py.Group):
            return {}, True
        leaves = hdf5.walk(group, i)
        check_sample_size(
            self._names[i], sum(leaf.nbytes for leaf in leaves.values() if isinstance(leaf, h5py.Dataset))
        )
        fields = {
            self._rename(path): self._reader.read(leaf) if isinstance(leaf, h5py.Dataset) else boxed({})
            for path, leaf in leaves.items()
        }
        return fields, i in self._gaps or "episode_start" in group.attrs

    def _blocks(self, start: int, stop: int) -> Iterator[Block]:
        ended = True
        for i in range(start, stop):
            fields, starts = self._read(i)
            yield Block(i, np.array([not (ended or starts)]), fields)
            ended = _is_done(fields)


class _FrameEpisode(SampleGroups):
    """A sample is one frame, with the following frame's image as its `next_state`."""

    def count(self) -> int:
        """The number of samples. A last frame with no action or reward only shows where the one before led."""
        last = subgroup(self._hdf5.file, self._names[-1])
        acts = last is not None and any(is_action((name,)) or name.startswith("reward") for name in names_in(last))
        return len(self._names) - (not acts)

    def _read(self, i: int) -> tuple[Fields, bool]:
        fields, starts = super()._read(i)
        if _STATE in fields and is_encoded(fields[_STATE][0]):
            picture = decode_image(fields.pop(_STATE)[0], self._names[i])
            if picture is None:
                self._hdf5.flag("corrupt", "image", "the compressed image can't be decoded", i)
            else:
                fields[_STATE] = picture[None]
        extra, reward = fields.get(_EXTRA), fields.get(REWARD, np.zeros(1, dtype=bool))
        if extra is not None and is_numeric(extra) and is_numeric(reward):
            if reward.shape == extra.shape or 1 in (reward.size, extra.size):
                with np.errstate(all="ignore"):
                    fields[REWARD] = reward + fields.pop(_EXTRA)
            else:
                self._hdf5.flag("shape", "reward_extra", f"is {extra.shape[1:]}, and can't be added to the reward", i)
        return fields, starts

    def _blocks(self, start: int, stop: int) -> Iterator[Block]:
        if start == stop:
            return
        length = self.count()
        following, ended = self._read(start)[0], True
        for i in range(start, stop):
            block = Block(i, np.array([not ended]), following, derived={_NEXT})
            following, jumps = self._read(i + 1) if i + 1 < len(self._names) else ({}, True)
            ended = jumps or _is_done(block.fields)
            last = i + 1 == length
            if _STATE in following and (not ended or (last and not jumps)):
                block.fields[_NEXT] = following[_STATE]
            if last:
                block.extras += [(0, _NEXT if key == _STATE else key, values) for key, values in following.items()]
            yield block


def _unescape(key: FieldPath) -> FieldPath:
    return tuple("" if name == "%" else unquote(name, errors="surrogatepass") for name in key)


def _image_as_state(key: FieldPath) -> FieldPath:
    return _STATE if key == _IMAGE else ("stored_state", *key[1:]) if key[0] == "state" else key


def read_frames(hdf5: Hdf5File) -> RecognisedLayout | None:
    entries = numbered(hdf5.file, "frame")
    ours = attribute(hdf5.file, "format") == FORMAT
    declared = attribute(hdf5.file, "num_frames")
    if not (entries or ours or declared == 0):
        return None
    if ours:
        check_version(hdf5, FORMAT_VERSION)
    if declared not in (None, len(entries)):
        message = f"this attribute is {declared}, but the file has {len(entries):,} frames"
        hdf5.flag_overall("length", "num_frames", message)
    groups = (subgroup(hdf5.file, name) for _, name in entries[:_PROBED_FRAMES] + entries[-1:])
    held = {name for group in groups if group is not None for name in names_in(group)}
    if ours or "image" not in held or held & {"state", "next_state"}:
        whole = attribute(hdf5.file, "selection") is None
        return RecognisedLayout(
            "buffer export", SampleGroups(hdf5, entries, _unescape if ours else tuple, whole).track(len(entries))
        )
    hdf5.note("Frame i is taken as state and frame i+1 as next_state, and reward_extra is added to reward.")
    episode = _FrameEpisode(hdf5, entries, _image_as_state)
    return RecognisedLayout("frame episodes", episode.track(episode.count()))
