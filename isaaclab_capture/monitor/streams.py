"""Watching all image streams: which checks suit each, and what the flight recorder keeps of it."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, is_float, nearby, to_host
from isaaclab_capture.data.words import DEPTH_WORDS, ID_WORDS, has_word
from isaaclab_capture.monitor.finding import Finding
from isaaclab_capture.monitor.looks import fingerprints, take_look
from isaaclab_capture.monitor.ring import LOOK_FRAMES, STEP_FRAMES, FrameRing, Row
from isaaclab_capture.monitor.stale import StaleResets
from isaaclab_capture.monitor.state import State
from isaaclab_capture.monitor.views import ViewChecks
from isaaclab_capture.sources.image import Image
from isaaclab_capture.sources.observation import SENSOR as OBSERVATION

# These are rightly constant, still or alike for long: nothing labelled in view, nothing moving, nothing touched.
_PASSIVE = ID_WORDS | {"mask", "motion", "normal", "albedo", "tactile"}
_GEOMETRY = frozenset({"blank", "frozen", "duplicate"})

Key = tuple[str, str]


def _kinds(data_type: str) -> frozenset[str]:
    if has_word(data_type, _PASSIVE):
        return frozenset()
    return _GEOMETRY if has_word(data_type, DEPTH_WORDS) else _GEOMETRY | {"outlier"}


def _views(image: Image) -> Array:
    """A view of an image batch as (N,H,W,C); of frames stacked on an axis of their own, the last."""
    assert not isinstance(image.values, list)
    values = nearby(image.values)
    if values.ndim == 3:
        return values[..., None]
    values = values[:, -1] if values.ndim == 5 else values
    if not image.arrangement.channels_first:
        return values
    return values.permute(0, 2, 3, 1) if isinstance(values, torch.Tensor) else values.transpose(0, 2, 3, 1)


class _Watched:
    def __init__(self, key: Key, like: Array, leads: bool, allowance: int) -> None:
        self.form = like.shape, like.dtype
        self.leads = leads
        self.is_copy = False
        """An observation that repeats a camera's output needs no checks or frames of its own."""
        self.ring = FrameRing(like, leads, allowance)
        self.views = ViewChecks(*key, _kinds(key[1]), self.ring)
        self.stale = StaleResets(*key, self.ring) if leads and self.views.kinds else None


class StreamChecks:
    """Every stream gets a look now and then. Each sensor's leading stream is also kept at every step."""

    def __init__(self, num_envs: int, scene: Any) -> None:
        self.watched: dict[Key, _Watched] = {}
        self._num_envs = num_envs
        self._scene = scene
        self._known: set[Key] = set()

    def plan(self, images: Iterator[Image], allowance: int) -> None:
        """Share `allowance` bytes among the streams, and start their history afresh."""
        self.watched = {}
        likes = {(image.sensor, image.data_type): _views(image) for image in images}
        self._known = set(likes)
        likes = {
            (sensor, data_type): like
            for (sensor, data_type), like in likes.items()
            if len(like) == self._num_envs and not (data_type == "rgba" and (sensor, "rgb") in likes)
        }
        # Scene before observation and colour before the rest: the first to show a fault names it.
        ordered = sorted(likes, key=lambda key: (key[0] == OBSERVATION, -len(_kinds(key[1])), key[1] != "rgb"))
        leaders = {key if key[0] == OBSERVATION else key[0]: key for key in reversed(ordered)}.values()
        needs = {key: likes[key].nbytes * (LOOK_FRAMES + (key in leaders) * STEP_FRAMES) for key in ordered}
        for key, need in needs.items():
            self.watched[key] = _Watched(key, likes[key], key in leaders, allowance * need // sum(needs.values()))

    def keep(self, images: list[Image], row: Row) -> None:
        for image in images:
            watched = self.watched.get((image.sensor, image.data_type))
            if watched and watched.leads and not watched.is_copy:
                views = _views(image)
                if (views.shape, views.dtype) == watched.form:
                    watched.ring.store(row.number, views, look=False)

    def look(self, images: Iterator[Image], row: Row, state: State | None) -> list[Finding] | None:
        """Check all streams; None if they have changed, and need a new `plan`."""
        findings: dict[Key, list[Finding]] = {}
        camera_prints: set[bytes] = set()
        changed = False
        for image in images:
            key, views = (image.sensor, image.data_type), _views(image)
            watched = self.watched.get(key)
            if key not in self._known or (watched and (views.shape, views.dtype) != watched.form):
                changed = True
            elif watched and state:
                watched.ring.store(row.number, views, look=True)
                if not watched.views.kinds and not is_float(views):
                    continue
                prints = fingerprints(views)
                watched.is_copy = key[0] == OBSERVATION and prints.tobytes() in camera_prints
                if watched.is_copy:
                    watched.views.looks.clear()
                    continue
                if key[0] != OBSERVATION and watched.leads:
                    camera_prints.add(prints.tobytes())
                previous = watched.views.looks[-1] if watched.views.looks else None
                look = take_look(views, prints, row.global_step, state, previous)
                findings[key] = list(watched.views.check(look))
        in_order = [finding for key in self.watched for finding in findings.get(key, ())]
        return None if changed else [*in_order, *self._duplicate_cameras()]

    def stale_resets(self, rows: Sequence[Row]) -> Iterator[Finding]:
        for watched in self.watched.values():
            if watched.stale and not watched.is_copy:
                yield from watched.stale.check(rows)

    def _duplicate_cameras(self) -> Iterator[Finding]:
        cameras = [(key, w.views) for key, w in self.watched.items() if key[0] != OBSERVATION and w.views.kinds]
        for (key, one), (other_key, other) in itertools.combinations(cameras, 2):
            if key[1] != other_key[1] or (a := one.moving_prints()) is None or (b := other.moving_prints()) is None:
                continue
            same = (a == b).all(axis=1) & a.any(axis=1)
            if same.any() and not self._share_pose(key[0], other_key[0]):
                env_ids = np.flatnonzero(same).tolist()
                yield other.finding("duplicate", env_ids, other.first_odd_look, f"has the pixels of {one.field}")

    def _share_pose(self, *names: str) -> bool:
        """Whether two cameras are known to stand alike, and so rightly see the same."""
        sensors = [sensor for key, sensor in self._scene.sensors.items() if str(key) in names]
        # Isaac Lab's `data` would update the sensor.
        datas = [sensor._data if hasattr(sensor, "_data") else sensor.data for sensor in sensors]
        pairs = [[getattr(data, name, None) for data in datas] for name in ("pos_w", "quat_w_world")]
        known = [(to_host(a), to_host(b)) for a, b in pairs if a is not None and b is not None]
        return bool(known) and all(np.allclose(a, b, atol=1e-4, equal_nan=True) for a, b in known)
