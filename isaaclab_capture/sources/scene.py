"""Images from `scene.sensors`."""

from collections.abc import Iterator, Mapping
from typing import Any

from isaaclab_capture.arrays import as_array, is_numeric
from isaaclab_capture.sources.image import Image, Skip, unshowable
from isaaclab_capture.sources.include import Include


def _labels(data: Any, data_type: Any) -> Mapping[Any, Any] | None:
    info = getattr(data, "info", None)
    if isinstance(info, list) and info:  # Isaac Lab 2's `Camera` keeps one per env
        info = info[0]
    entry = info.get(data_type) if isinstance(info, dict) else None
    labels = entry.get("idToLabels") if isinstance(entry, dict) else None
    return labels if isinstance(labels, Mapping) else None


class SceneSource:
    """Each sensor whose `data.output` is a dict. Reading a sensor can be costly, so none is read in vain twice."""

    def __init__(self, scene: Any, include: Include, skip: Skip) -> None:
        self._scene = scene
        self._include = include
        self._skip = skip
        self._wanted: dict[Any, bool] = {}
        self.waiting: set[str] = set()
        """Cameras whose outputs were all None when last read."""

    def read(self, observation: Any = None) -> Iterator[Image]:
        if self._scene is None:
            return
        for key, sensor in self._scene.sensors.items():
            if key not in self._wanted:
                self._wanted[key] = self._include.may_take(str(key))
            if self._wanted[key]:
                try:
                    yield from self._read_sensor(key, sensor)
                except Exception as error:
                    self._skip(str(key), f"reading it raised {type(error).__name__}: {error}")

    def _read_sensor(self, key: Any, sensor: Any) -> Iterator[Image]:
        name = str(key)
        data = getattr(sensor, "data", None)
        outputs = getattr(data, "output", False)
        if outputs is None or outputs == {}:
            self.waiting.add(name)
            return
        if not isinstance(outputs, dict):
            self._wanted[key] = False
            return
        chosen = [(kind, value) for kind, value in outputs.items() if self._include.takes(name, str(kind))]
        self._wanted[key] = bool(chosen)
        if chosen and all(value is None for _, value in chosen):
            self.waiting.add(name)
        for kind, value in chosen:
            if value is None:
                continue
            values = as_array(value)
            if not is_numeric(values):
                self._skip(f"{name}/{kind}", f"it is a {type(value).__name__} that holds no real numbers")
            elif problem := unshowable(tuple(values.shape)):
                self._skip(f"{name}/{kind}", problem)
            else:
                yield Image(name, str(kind), values, labels=_labels(data, kind))

    def why_empty(self) -> str:
        if self._scene is None:
            return "the env has no `unwrapped.scene.sensors`"
        if self.waiting:
            return f"the outputs of {', '.join(sorted(self.waiting))} are all None"
        names = ", ".join(map(str, self._scene.sensors)) or "none"
        return f"no chosen sensor has images in a dict `data.output` (sensors: {names}); add a camera to the scene"
