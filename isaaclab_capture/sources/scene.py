"""Images from `scene.sensors`."""

from collections.abc import Iterator, Mapping
from typing import Any

import torch

from isaaclab_capture.data.arrays import as_array, is_numeric
from isaaclab_capture.simulators.isaaclab.sensor import is_paced_by_task, is_stale, last_data, outputs_of, renders_ahead
from isaaclab_capture.simulators.isaaclab.sensor_state import is_lazy, restored
from isaaclab_capture.sources.image import Image, Skip, unshowable
from isaaclab_capture.sources.include import Include


def _labels(data: Any, data_type: Any) -> Mapping[Any, Any] | None:
    info = getattr(data, "info", None)
    if isinstance(info, list) and info:  # Isaac Lab 2's `Camera` keeps one per env
        info = info[0]
    entry = info.get(data_type) if isinstance(info, dict) else None
    labels = entry.get("idToLabels") if isinstance(entry, dict) else None
    return labels if isinstance(labels, Mapping) else None


def _detached(image: Image) -> Image:
    values = image.values
    return image._replace(values=values.clone() if isinstance(values, torch.Tensor) else values.copy())


class SceneSource:
    """Each sensor that has images. None is read in vain twice, and the task can't tell that any was read."""

    def __init__(self, scene: Any, include: Include, skip: Skip) -> None:
        self._scene = scene
        self._include = include
        self._skip = skip
        self._wanted: dict[Any, bool] = {}
        self.waiting: set[str] = set()
        """Cameras that had no picture to give when last read."""

    def read(self, observation: Any = None, *, refresh: bool = True) -> Iterator[Image]:
        """The current images. With `refresh=False`, a sensor that would have to render for them is left out."""
        if self._scene is None:
            return
        for key, sensor in self._scene.sensors.items():
            if key not in self._wanted:
                self._wanted[key] = self._include.may_take(str(key))
            if self._wanted[key]:
                try:
                    images = self._read_sensor(key, sensor, refresh)
                except Exception as error:
                    self._skip(str(key), f"reading it raised {type(error).__name__}: {error}")
                else:
                    yield from images

    def _read_sensor(self, key: Any, sensor: Any, refresh: bool) -> list[Image]:
        if not getattr(sensor, "is_initialized", True):
            return []
        stale = is_stale(sensor)
        if stale and not refresh:
            return []
        if not stale or not is_lazy(sensor):
            return self._images(key, getattr(sensor, "data", False))
        if (data := last_data(sensor)) is not None:
            # Its old images tell whether it is a camera that is wanted, before anything is updated.
            old = self._images(key, data)
            if not self._wanted[key] or is_paced_by_task(sensor):
                return old
        if renders_ahead(sensor):
            self.waiting.add(str(key))
            self._skip(
                str(key),
                "with async_rendering an extra frame would change the task's next one, so it is saved only at "
                "steps where the task reads it. Switch async_rendering off to have them all",
            )
            return []
        with restored(sensor):
            return [_detached(image) for image in self._images(key, sensor.data)]

    def _images(self, key: Any, data: Any) -> list[Image]:
        name, outputs = str(key), {} if data is None else outputs_of(data)
        if outputs is None:
            self._wanted[key] = False
            return []
        chosen = [(kind, value) for kind, value in outputs.items() if self._include.takes(name, str(kind))]
        self._wanted[key] = bool(chosen) or not outputs
        if self._wanted[key] and all(value is None for _, value in chosen):
            self.waiting.add(name)
        images = []
        for kind, value in chosen:
            if value is None:
                continue
            values = as_array(value)
            if not is_numeric(values):
                self._skip(f"{name}/{kind}", f"it is a {type(value).__name__} that holds no real numbers")
            elif problem := unshowable(tuple(values.shape)):
                self._skip(f"{name}/{kind}", problem)
            else:
                images.append(Image(name, str(kind), values, labels=_labels(data, kind)))
        return images

    def why_empty(self) -> str:
        if self._scene is None:
            return "the env has no `unwrapped.scene.sensors`"
        if self.waiting:
            return f"the outputs of {', '.join(sorted(self.waiting))} are all None"
        names = ", ".join(map(str, self._scene.sensors)) or "none"
        return f"no chosen sensor has images in a dict `data.output` (sensors: {names}); add a camera to the scene"
