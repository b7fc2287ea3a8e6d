"""`duplicate`: two envs whose states differ, or two cameras that stand apart, show the same changing pictures."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.looks import Looks, PictureHistory
from isaaclab_capture.checks.window import Window
from isaaclab_capture.checks.witness import Witness
from isaaclab_capture.data.arrays import Floats, Integers, Mask, to_host
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, name_envs

_LOOKS = 4  # in a row; envs that happen to start alike have parted by then
_FEWEST_CHANGES = 2  # among those looks, since backgrounds are often alike
_SAME_POSE = 1e-4  # in metres, and in a quaternion's parts


class _Look(NamedTuple):
    """One of the spaced looks at a stream. Arrays are (N,), but `values` is the witness's (N,D)."""

    step: int
    fingerprints: Integers
    empty: Mask
    episode_starts: Integers
    values: Floats


class _RecentLooks:
    def __init__(self) -> None:
        self.looks: deque[_Look] = deque(maxlen=_LOOKS)

    def add(self, looks: Looks, position: int) -> None:
        values = looks.witness.values[position]
        if self.looks and self.looks[-1].values.shape != values.shape:
            self.looks.clear()
        step = int(looks.steps[position])
        look = _Look(step, looks.fingerprints[position], looks.empty[position], looks.episode_starts[position], values)
        self.looks.append(look)

    def changing_pictures(self) -> tuple[Integers, Mask]:
        """The (N,looks) fingerprints, and (N,) the envs whose pictures change enough to be told apart."""
        hashes = np.stack([look.fingerprints for look in self.looks], axis=1)
        changes = np.count_nonzero(np.diff(hashes, axis=1), axis=1)
        was_empty = np.any([look.empty for look in self.looks], axis=0)
        return hashes, (changes >= _FEWEST_CHANGES) & ~was_empty & (len(self.looks) == _LOOKS)

    def finding(self, spec: FieldSpec, envs: list[int], message: str, detail: str = "") -> Finding:
        first, last = self.looks[0].step, self.looks[-1].step
        return Finding("duplicate", spec, envs, first, message, last_step=last, detail=detail)


class DuplicateCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._recent: dict[FieldSpec, _RecentLooks] = defaultdict(_RecentLooks)

    def check(self, window: Window) -> Iterator[Finding]:
        by_row: defaultdict[int, list[tuple[Looks, int]]] = defaultdict(list)
        for looks in self._history.looks(window):
            for position in looks.spaced if looks.spec.shows_the_scene else ():
                by_row[int(looks.rows[position])].append((looks, position))
        for row, streams in sorted(by_row.items()):
            for looks, position in streams:
                self._recent[looks.spec].add(looks, position)
                yield from self._between_envs(looks.spec, looks.witness)
            cameras = [looks.spec for looks, _ in streams if looks.spec.role is Role.SENSOR]
            for one, other in itertools.combinations(cameras, 2):
                if one.key == other.key:
                    yield from self._between_cameras(one, other, window, row)

    def _between_envs(self, spec: FieldSpec, witness: Witness) -> Iterator[Finding]:
        recent = self._recent[spec]
        latest = recent.looks[-1].fingerprints.tolist()
        if len(set(latest)) == len(latest):
            return
        hashes, is_changing = recent.changing_pictures()
        _, first_of_group, groups = np.unique(hashes, axis=0, return_index=True, return_inverse=True)
        twins = first_of_group[groups.reshape(-1)]
        copies = np.flatnonzero((twins != np.arange(len(twins))) & is_changing)
        if not len(copies):
            return
        originals = twins[copies]
        apart = np.any(
            [witness.clearly_differ(look.values[copies], look.values[originals]) for look in recent.looks], 0
        )
        if witness.is_reward:  # which may never vary, whereas episodes that began at other times are other states
            apart |= np.all([look.episode_starts[copies] != look.episode_starts[originals] for look in recent.looks], 0)
        if not apart.any():
            return
        pairs = np.stack([copies[apart], originals[apart]], axis=1)
        envs = list(dict.fromkeys(pairs.ravel().tolist()))
        copied, original = (name_envs({self.context.env_ids[env] for env in side}) for side in pairs.T.tolist())
        detail = f"The pixels of {copied} are those of {original}."
        yield recent.finding(spec, envs, "is the same although the states differ", detail)

    def _between_cameras(self, one: FieldSpec, other: FieldSpec, window: Window, row: int) -> Iterator[Finding]:
        if not (self._recent[one].looks[-1].fingerprints == self._recent[other].looks[-1].fingerprints).any():
            return
        hashes, is_changing = self._recent[one].changing_pictures()
        other_hashes, _ = self._recent[other].changing_pictures()
        if hashes.shape != other_hashes.shape:
            return
        same = (hashes == other_hashes).all(axis=1) & is_changing
        if same.any() and not _stand_alike(one, other, window, row):
            envs = np.flatnonzero(same).tolist()
            yield self._recent[other].finding(other, envs, f"has the pixels of {one.name}")


def _stand_alike(one: FieldSpec, other: FieldSpec, window: Window, row: int) -> bool:
    """Whether two cameras are known to have one pose, and so rightly see the same."""
    poses = {field.spec.sensor: field.at(row) for field in window.numbers(Role.POSE)}
    first, second = poses.get(one.sensor), poses.get(other.sensor)
    if first is None or second is None or first.shape != second.shape:
        return False
    return np.allclose(to_host(first), to_host(second), atol=_SAME_POSE, equal_nan=True)
