"""Images from the simulator's cameras, and the globs that choose among them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.data.arrays import Array, is_numeric
from isaaclab_capture.data.describe import describe_sensor
from isaaclab_capture.data.fields import FieldSpec, Labels, Role
from isaaclab_capture.data.trees import as_array
from isaaclab_capture.data.views import Views
from isaaclab_capture.simulators.base import SensorReading, Simulator, UnreadableSensor


class Image(NamedTuple):
    """One output for all envs. `values` is the env's own buffer: read it at once, and never write to it."""

    spec: FieldSpec
    values: Array
    """(N, *spec.shape)."""
    labels: Mapping[str, Labels] | None = None
    """The camera's segmentation labels, by data type."""
    env_ids: tuple[int, ...] | None = None
    """Set if `values` is a copy that holds only these envs."""


# Told the name of an output that can't be used, and why.
Skip = Callable[[str, str], None]


def unshowable(shape: tuple[int, ...]) -> str | None:
    """Why a camera's batch of this shape is no image, if it is none."""
    if len(shape) not in (3, 4) or 0 in shape:
        return f"its shape {shape} is neither (envs, height, width) nor (envs, height, width, channels)"
    return None


class Include:
    """Globs over `<sensor>/<data_type>`; a bare sensor name takes all its outputs. No globs take everything."""

    def __init__(self, globs: Sequence[str] = ()) -> None:
        self._globs = tuple(globs)
        self._verdicts: dict[tuple[str, str], bool] = {}
        self.unmatched = list(globs)
        self.unread: list[str] = []
        """Sensors that were left out by their name alone."""

    @property
    def seen(self) -> list[str]:
        return [f"{sensor}/{data_type}" for sensor, data_type in self._verdicts]

    def may_take(self, sensor: str) -> bool:
        """Whether any output of `sensor` could match; if not, it needn't be read."""
        for glob in self._globs:
            before_star, star, _ = glob.partition("*")
            head = glob.rpartition("/")[0] or before_star + star
            if sensor == glob or fnmatchcase(sensor, head) or fnmatchcase(sensor, glob):
                return True
        if self._globs and sensor not in self.unread:
            self.unread.append(sensor)
        return not self._globs

    def takes(self, sensor: str, data_type: str) -> bool:
        verdict = self._verdicts.get((sensor, data_type))
        if verdict is None:
            name = f"{sensor}/{data_type}"
            hits = [glob for glob in self._globs if glob in (sensor, name) or fnmatchcase(name, glob)]
            self.unmatched = [glob for glob in self.unmatched if glob not in hits]
            verdict = self._verdicts[sensor, data_type] = bool(hits) or not self._globs
        return verdict


class SceneSource:
    """Reads the sensors that have images. One that has none is not asked again, and one that fails costs no other.

    A sensor is read once until `forget` is called. With `env_ids`, an image may hold only those envs.
    """

    def __init__(
        self, simulator: Simulator | None, include: Include, skip: Skip, env_ids: Sequence[int] | None = None
    ) -> None:
        self.env_ids = env_ids
        self._simulator = simulator
        self._include = include
        self._skip = skip
        self._is_wanted: dict[str, bool] = {}
        self._specs: dict[tuple[str, str], tuple[object, FieldSpec]] = {}
        self._images: dict[str, list[Image]] = {}
        self.waiting: set[str] = set()
        """Cameras that had no picture to give when they were read."""

    def read(self, *, refresh: bool = True, without: Collection[str] = ()) -> list[Image]:
        """The current images. With `refresh=False`, a sensor that would have to render for them is left out too."""
        simulator = self._simulator
        if simulator is None:
            return []
        images: list[Image] = []
        for name in self._wanted_sensors(simulator):
            try:
                if (
                    name not in without
                    and name not in self._images
                    and (refresh or not simulator.needs_rendering(name))
                ):
                    self._images[name] = []
                    self._images[name] = self._read_sensor(simulator, name)
            except UnreadableSensor as reason:
                self.waiting.add(name)
                self._skip(name, str(reason))
            except Exception as error:
                reraise_if_from_handler(error)
                self._skip(name, f"reading it raised {type(error).__name__}: {error}")
            images += self._images.get(name, ())
        return images

    def forget(self) -> None:
        """Let go of the images, which the env's next call outdates."""
        self._images = {}

    def unrendered(self) -> set[str]:
        """The sensors that would have to render if they were read now."""
        simulator = self._simulator
        if simulator is None:
            return set()
        return set(filter(simulator.needs_rendering, self._wanted_sensors(simulator)))

    def _wanted_sensors(self, simulator: Simulator) -> list[str]:
        try:
            names = simulator.sensor_names()
        except Exception as error:
            reraise_if_from_handler(error)
            self._skip("the sensors", f"listing them raised {type(error).__name__}: {error}")
            return []
        wanted = []
        for name in names:
            if name not in self._is_wanted:
                self._is_wanted[name] = self._include.may_take(name)
            if self._is_wanted[name]:
                wanted.append(name)
        return wanted

    def _read_sensor(self, simulator: Simulator, name: str) -> list[Image]:
        wanted = partial(self._include.takes, name)
        if self.env_ids is None:
            reading = simulator.read_sensor(name, wanted)
        else:
            reading = simulator._read_views(name, wanted, self.env_ids)
        if reading is None:
            self._is_wanted[name] = False
            return []
        chosen = list(filter(wanted, reading.outputs))
        images = []
        for data_type in chosen:
            output = reading.outputs[data_type]
            if output is not None and (image := self._image(name, data_type, output, reading)):
                images.append(image)
        if reading.outputs and not chosen:
            self._is_wanted[name] = False
        elif not images and all(reading.outputs[data_type] is None for data_type in chosen):
            self.waiting.add(name)
        return images

    def _image(self, name: str, data_type: str, output: object, reading: SensorReading) -> Image | None:
        if isinstance(output, Views):
            values, env_ids = output.values, output.env_ids
        else:
            values, env_ids = as_array(output), None
        form = values.shape, values.dtype
        known_form, spec = self._specs.get((name, data_type), (None, None))
        if spec is None or form != known_form:
            problem = unshowable(tuple(values.shape))
            if not is_numeric(values):
                problem = f"it is a {type(output).__name__} that holds no real numbers"
            if problem:
                self._skip(f"{name}/{data_type}", problem)
                return None
            spec = describe_sensor(name, data_type, tuple(values.shape[1:]), values.dtype)
            self._specs[name, data_type] = form, spec
        return Image(spec, values, reading.labels, env_ids)

    def poses(self, specs: Iterable[FieldSpec]) -> dict[str, Array]:
        """(N,P) for each camera behind `specs` whose pose is known. A lone camera's is of no use, and is left out."""
        names = dict.fromkeys(spec.sensor for spec in specs if spec.role is Role.SENSOR)
        cameras = [name for name in names if name in self._is_wanted]
        if self._simulator is None or len(cameras) < 2:
            return {}
        poses = {}
        for name in cameras:
            try:
                if (pose := self._simulator.camera_pose(name)) is not None:
                    poses[name] = as_array(pose)
            except Exception as error:
                reraise_if_from_handler(error)
                self._skip(f"the pose of {name}", f"reading it raised {type(error).__name__}: {error}")
        return poses

    def why_empty(self) -> str:
        if self._simulator is None:
            return "no registered simulator recognises the env, and it has no `scene.sensors`"
        if self.waiting:
            return f"the outputs of {', '.join(sorted(self.waiting))} are all None"
        return self._simulator.why_no_images()
