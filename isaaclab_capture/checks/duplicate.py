"""`duplicate`: two envs that differ, or two streams of different cameras, show the same changing pictures."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews, look_alike
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import HostArray, Integers, Mask, to_host
from isaaclab_capture.data.describe import has_word
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, Severity, name_envs

_PROJECTIONS = 8  # of a sketch, that stand for it among thousands
_NEIGHBOURS = 16  # in the order of one of them. Exact copies are adjacent, and noisy ones near
_SAME_POSE = 1e-4  # in metres, and in a quaternion's parts
# A key with one of these says whom a picture is for, not which camera it is from.
_CONSUMER_WORDS = frozenset({"policy", "actor", "critic", "teacher", "student", "privileged", "state", "goal"})


class _Sample(NamedTuple):
    row: int
    step: int
    starts: Integers
    is_shown: Mask
    still_since: Integers
    projections: HostArray
    """(N,8): random projections of each env's sketch."""


@cache
def _directions(size: int) -> HostArray:
    generator = np.random.default_rng(0)  # its own: training's random numbers must stay untouched
    return np.asarray(generator.choice([-1, 1], (size, _PROJECTIONS)) / np.sqrt(size), np.float32)


def _nearest(points: HostArray) -> tuple[Integers, HostArray]:
    """(N,D) with N of 2 or more, to each one's nearest other and the (N,) largest gap of a coordinate to it."""
    order = np.argsort(points.sum(axis=1), kind="stable")
    count, ordered = len(points), points[order]
    width = min(_NEIGHBOURS, count - 1)
    places = np.arange(count)[:, None]
    neighbours = np.clip(places - _NEIGHBOURS // 2, 0, count - 1 - width) + np.arange(width)
    neighbours += neighbours >= places
    gaps = ordered[neighbours] - ordered[:, None]
    twins = np.empty(count, np.int64)
    twins[order] = order[neighbours[places[:, 0], np.einsum("nkd,nkd->nk", gaps, gaps).argmin(axis=1)]]
    return twins, np.abs(points[twins] - points).max(axis=1)


def _keeps_changing(samples: list[_Sample]) -> Mask:
    """(N,): it was shown throughout, and has changed at least twice. Backgrounds are often alike."""
    changes = sum(later.still_since > earlier.row for earlier, later in itertools.pairwise(samples))
    return np.asarray(np.all([each.is_shown for each in samples], axis=0) & (changes >= 2))


def _share_pixels(
    one: StreamViews, envs: Integers, other: StreamViews, others: Integers, samples: list[_Sample]
) -> Mask:
    """(M,): whether pairs of envs have the same pixels at `samples`, and in the frames between the last two."""
    same = np.ones(len(envs), bool)
    spread = one.statistics.spread.max(axis=0)
    between = [row for row in one.rows.tolist() if samples[-2].row < row < samples[-1].row]
    for row in [*(each.row for each in reversed(samples)), *between]:
        if row in one.thumbnails and row in other.thumbnails and same.any():
            ours, theirs = one.thumbnails[row], other.thumbnails[row]
            same[same] = look_alike(ours, envs[same], theirs, others[same], spread[envs[same]])
    return same


def _should_differ(one: FieldSpec, other: FieldSpec) -> bool:
    """Whether the names of two streams say that they come from different cameras."""
    if one.role is not other.role or (one.shape, one.dtype) != (other.shape, other.dtype):
        return False
    if one.role is Role.SENSOR:
        return one.key == other.key
    last_parts = [spec.key.rpartition("/")[2] for spec in (one, other)]
    names_a_camera = all(part and not has_word(part, _CONSUMER_WORDS) for part in last_parts)
    groups = {spec.key.partition("/")[0] for spec in (one, other)}
    is_shared_by_groups = last_parts[0] == last_parts[1] and any(has_word(group, _CONSUMER_WORDS) for group in groups)
    is_same_moment = one.name.partition("/")[0] == other.name.partition("/")[0]
    return names_a_camera and is_same_moment and not is_shared_by_groups


def _have_same_pose(one: FieldSpec, other: FieldSpec, window: Window, row: int) -> bool:
    """Whether two cameras are known to have one pose, and so rightly see the same."""
    poses = {field.spec.sensor: field.at(row) for field in window.numbers(Role.POSE)}
    first, second = poses.get(one.sensor), poses.get(other.sensor)
    if first is None or second is None or first.shape != second.shape:
        return False
    return np.allclose(to_host(first), to_host(second), atol=_SAME_POSE, equal_nan=True)


class DuplicateCheck(Check):
    """Compares each stream's last four spaced samples: by their sketches, and where those agree, by pixels."""

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._samples: dict[FieldSpec, deque[_Sample]] = defaultdict(
            lambda: deque(maxlen=THRESHOLDS.lasting_samples + 1)
        )

    def check(self, window: Window) -> Iterator[Finding]:
        streams = self._pictures.of_scene(window)
        pairs = [pair for pair in itertools.combinations(streams, 2) if _should_differ(pair[0].spec, pair[1].spec)]
        has_envs = len(self.context.env_ids) > 1
        due = [(int(views.field.rows[position]), views, position) for views in streams for position in views.spaced]
        for row, group in itertools.groupby(
            sorted(due if has_envs or pairs else [], key=lambda each: each[0]), lambda each: each[0]
        ):
            taken = []
            for _, views, position in group:
                self._take(views, position)
                taken.append(views)
                if has_envs:
                    yield from self._between_envs(views, row)
            for one, other in pairs:
                if one in taken and other in taken:
                    yield from self._between_streams(one, other, window, row)

    def _take(self, views: StreamViews, position: int) -> None:
        sketches, frame = views.statistics.sketches[position], views.samples.start + position
        flat = sketches.reshape(len(sketches), -1)
        facts = views.starts[frame], ~views.empty[position], views.still_since[position].copy()
        sample = _Sample(int(views.rows[frame]), int(views.steps[frame]), *facts, flat @ _directions(flat.shape[1]))
        self._samples[views.spec].append(sample)

    def _latest(self, views: StreamViews) -> tuple[list[_Sample], HostArray]:
        samples = list(self._samples[views.spec])[-THRESHOLDS.lasting_samples :]
        return samples, np.concatenate([each.projections for each in samples], axis=1)

    def _between_envs(self, views: StreamViews, row: int) -> Iterator[Finding]:
        samples, points = self._latest(views)
        tolerance = THRESHOLDS.faint * views.white
        if (
            views.spec.role is Role.SENSOR
            and len(views.rows) == 1
            and (_nearest(samples[-1].projections)[1] <= tolerance).any()
        ):
            self.context.doubt(views.spec)
        if len(samples) < THRESHOLDS.lasting_samples:
            return
        twins, gaps = _nearest(points)
        envs = np.flatnonzero((gaps <= tolerance) & _keeps_changing(samples))
        if len(envs):
            envs = envs[self._differ(views, row, envs, twins[envs], tolerance)]
            envs = envs[_share_pixels(views, envs, views, twins[envs], samples)]
        if not len(envs):
            return
        pairs = np.sort(np.stack([envs, twins[envs]], axis=1), axis=1)[:, ::-1]
        later, earlier = set(pairs[:, 0].tolist()), set(pairs[:, 1].tolist())
        copied, original = (name_envs(self.context.env_ids[env] for env in side) for side in (later, earlier - later))
        yield Finding(
            "duplicate",
            views.spec,
            list(dict.fromkeys(pairs.ravel().tolist())),
            samples[0].step,
            "is the same although the envs differ",
            last_step=samples[-1].step,
            detail=f"The pixels of {copied} are those of {original}.",
            severity=Severity.CERTAIN if self._pictures.motion.has_state else Severity.DOUBTFUL,
            probation=0,
        )

    def _differ(self, views: StreamViews, row: int, envs: Integers, twins: Integers, tolerance: float) -> Mask:
        """(M,): whether two envs should look different, by their resets, their states, or actions and rewards."""
        motion, (samples, _) = self._pictures.motion, self._latest(views)
        before, first, last = self._samples[views.spec][0], samples[0], samples[-1]
        was_reset = last.starts != first.starts
        differ = (was_reset[envs] | was_reset[twins]) & (last.starts[envs] != last.starts[twins])
        if motion.has_state:
            distances = np.abs(motion.states[row, envs] - motion.states[row, twins])
            return np.asarray(differ | motion.is_far(distances, has_moved_in_view=True))
        # A game may open with a scene that no action changes, so actions count once the two had parted, or later.
        had_parted = np.abs(before.projections[envs] - before.projections[twins]).max(axis=1) > tolerance
        had_parted &= before.starts[envs] == last.starts[envs]
        span = first.row, last.row
        have_tried = motion.has_tried_most(envs, *span) & motion.has_tried_most(twins, *span)
        is_under_way = had_parted | (
            have_tried & (first.step - last.starts[envs] > THRESHOLDS.frozen_rows_without_state)
        )
        differ |= is_under_way & motion.act_apart(envs, twins, *span)
        return np.asarray(differ | motion.earn_apart(envs, twins, *span))

    def _between_streams(self, one: StreamViews, other: StreamViews, window: Window, row: int) -> Iterator[Finding]:
        (samples, ours), (_, theirs) = self._latest(one), self._latest(other)
        if ours.shape != theirs.shape:
            return
        is_near = np.abs(ours - theirs) <= THRESHOLDS.faint * one.white
        if is_near[:, -_PROJECTIONS:].all(axis=1).any():
            self.context.doubt(one.spec)
            self.context.doubt(other.spec)
        if len(samples) < THRESHOLDS.lasting_samples:
            return
        envs = np.flatnonzero(is_near.all(axis=1) & _keeps_changing(samples))
        if not len(envs) or _have_same_pose(one.spec, other.spec, window, row):
            return
        if copies := envs[_share_pixels(one, envs, other, envs, samples)].tolist():
            message = f"has the pixels of {one.spec.name}"
            yield Finding("duplicate", other.spec, copies, samples[0].step, message, last_step=samples[-1].step)
