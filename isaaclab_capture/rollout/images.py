"""Reading the images of a row, each source once: the simulator's cameras, the observations, and `render()`."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from isaaclab_capture.base.messages import inform, warn
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import is_numeric, to_host
from isaaclab_capture.data.describe import describe, describe_sensor
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Role
from isaaclab_capture.data.trees import Tree, as_array
from isaaclab_capture.rollout.reader import Leaves
from isaaclab_capture.rollout.ring import Batch
from isaaclab_capture.simulators.cameras import Image, Include, SceneSource, Skip, unshowable
from isaaclab_capture.simulators.layers import layers
from isaaclab_capture.simulators.stated import as_gymnasium_space, own_attribute
from isaaclab_capture.simulators.target import Target

_FRAMES_SHOWN_AS = {None: "", 1: ", as grey frames side by side", 3: ", as RGB frames side by side", 4: ", as RGBA"}
_SOURCES = ("scene", "observation", "render")


class _RenderedByTheTask(SceneSource):
    """The cameras that cost no render."""

    seen: frozenset[str] = frozenset()

    def read(self, *, refresh: bool = True, without: Collection[str] = ()) -> list[Image]:
        images = super().read(refresh=False, without=without)
        self.seen = self.seen.union([image.spec.sensor for image in images])
        return images

    def unrendered(self) -> set[str]:
        return set()


def _boxes(name: str, space: object) -> Iterator[tuple[str, gym.spaces.Box]]:
    space = as_gymnasium_space(space)
    if isinstance(space, gym.spaces.Box):
        yield name, space
    elif isinstance(space, gym.spaces.Dict | gym.spaces.Tuple):
        for key, part in space.spaces.items() if isinstance(space, gym.spaces.Dict) else enumerate(space.spaces):
            yield from _boxes(f"{name}/{key}", part)


def reads_a_camera(target: Target) -> bool:
    """Whether the task has rendered a camera itself, or states a picture among its observations."""
    if _RenderedByTheTask(target.simulator, Include(), lambda name, reason: None).read():
        return True
    names = ("single_observation_space", "observation_space")
    stated = ((name, own_attribute(layer, name)) for layer in layers(target.env) for name in names)
    stated_as, space = next((each for each in stated if each[1] is not None), ("", None))
    for name, box in _boxes(OBSERVATION, space):
        is_batch = target.batched and stated_as == names[1] and box.shape[:1] == (target.num_envs,)
        if describe(name, Role.OBSERVATION, np.zeros((1, *box.shape[is_batch:]), box.dtype)).is_picture:
            return True
    return False


class ImageReader:
    """Between `start_row` and `end_row`, whoever asks first causes the read, and the others get the same arrays."""

    def __init__(self, target: Target, config: CaptureConfig, observations: Leaves, skip: Skip) -> None:
        captured = config.env_ids(target.num_envs)
        is_for_frames_alone = not config.endings and config.anomalies == "off"
        self.include = Include(config.include)
        source = SceneSource if config.may_render else _RenderedByTheTask
        self.scene = source(target.simulator, self.include, skip, captured if is_for_frames_alone else None)
        self.rendered_envs: Sequence[int] = captured or (0,)
        """Those that `render()` is asked for, in ascending order if endings need them too."""
        self._target = target
        self._leaves = observations
        self._skip = skip
        self._is_undecided = config.source == ("auto",)
        self._sources = config.source
        if self._is_undecided:
            self._sources = _SOURCES if config.may_render else _SOURCES[:-1]
        # Endings need no images, so they are missed only if the user has named some.
        self._must_explain = config.saves_frames or bool(config.include)
        self._announced: set[FieldSpec] = set()
        self._observation: Tree = None
        self._observed: list[Batch] | None = None
        self._chosen: list[Image] | None = None

    def start_row(self, observation: Tree) -> None:
        self._observation = observation

    def end_row(self) -> None:
        """Let go of the env's buffers."""
        self._observation = self._observed = self._chosen = None
        self.scene.forget()

    def observed(self) -> list[Batch]:
        """Every array of the observation, as the policy gets it."""
        if self._observed is None:
            self._observed = self._leaves.read(self._observation)
        return self._observed

    def chosen(self) -> list[Image]:
        """Those of the sources that the user chose. `auto` settles on the first that has any."""
        if self._chosen is not None:
            return self._chosen
        readers: dict[str, Callable[[], list[Image]]] = {
            "scene": self.scene.read,
            "observation": self._observed_images,
            "render": self._rendered,
        }
        self._chosen = []
        empty: list[str] = []
        for source in self._sources:
            images = readers[source]()
            self._chosen += images
            if images and self._is_undecided:
                self._sources, self._is_undecided, empty = (source,), False, []
                break
            empty += [] if images else [source]
            if self._is_undecided and self.scene.waiting:
                break
        if self._must_explain:
            self._must_explain = False
            self._explain(empty)
        return self._chosen

    def costs_a_render(self) -> bool:
        """Whether `chosen` would have anything rendered that the task has not."""
        return ("render" in self._sources and self._target.render is not None) or bool(self.unrendered())

    def unrendered(self) -> set[str]:
        """The chosen cameras that the task has not rendered in this row."""
        return self.scene.unrendered() if "scene" in self._sources else set()

    def never_rendered(self) -> list[str]:
        """The cameras that nobody has read, where capture may not render."""
        if not isinstance(self.scene, _RenderedByTheTask):
            return []
        return sorted(SceneSource.unrendered(self.scene) - self.scene.seen)

    def _observed_images(self) -> list[Image]:
        images = []
        for _, spec, _, (values,) in self.observed():
            if spec.axes_are_guessed and spec not in self._announced:
                self._announced.add(spec)
                _announce_guess(spec)
            if spec.is_image and self.include.takes(OBSERVATION, spec.key):
                images.append(Image(spec, values))
        return images

    def _rendered(self) -> list[Image]:
        if self._target.render is None or not self.include.takes("render", "rgb"):
            return []
        try:
            rendered: Any = self._target.render()
            if not (isinstance(rendered, Sequence) or getattr(rendered, "ndim", 0) == 4):
                rendered = [rendered]
            # A single frame stands for all envs.
            frames = [rendered[env] for env in self.rendered_envs] if len(rendered) > 1 else [rendered[0]]
            views = [as_array(frame) for frame in frames if frame is not None]
        except Exception as error:
            reraise_if_from_handler(error)
            self._skip("render/rgb", f"render() raised {type(error).__name__}: {error}")
            return []
        if len(views) < len(frames) or not is_numeric(views[0]):
            return []
        if problem := unshowable((len(views), *views[0].shape)):
            self._skip("render/rgb", problem)
            return []
        values = to_host(views[0])[None] if len(views) == 1 else np.stack(list(map(to_host, views)))
        spec = describe_sensor("render", "rgb", values.shape[1:], values.dtype)
        return [Image(spec, values, env_ids=tuple(self.rendered_envs[: len(views)]))]

    def _explain(self, empty: list[str]) -> None:
        include = self.include
        nothing = bool(empty) and (self._is_undecided or len(empty) == len(self._sources))
        if include.unmatched and (include.seen or include.unread):
            existing = [f"{sensor}/*" for sensor in include.unread]
            if nothing:  # Nothing is saved, so a single look at what was left out is worth its cost.
                everything = SceneSource(self._target.simulator, Include(), lambda name, reason: None)
                existing = [image.spec.name for image in everything.read()]
            warn(
                f"--capture_env_sensors_include {','.join(include.unmatched)} matches nothing. The chosen sources "
                f"have: {', '.join(dict.fromkeys(include.seen + existing)) or 'no images'}."
            )
        elif empty:
            reasons = "; ".join(f"{source}: {self._why_empty(source)}" for source in empty)
            warn(f"Capture is on, but found no images{'' if nothing else ' in some sources'}. {reasons}.")

    def _why_empty(self, source: str) -> str:
        if source == "scene":
            return self.scene.why_empty()
        if source == "render":
            return "render() gives no image, for which it needs render_mode='rgb_array'"
        shapes = ", ".join(f"{spec.key} {spec.shape}" for spec in self._leaves.specs.values()) or "no arrays"
        return f"no chosen observation has the shape of an image ({shapes})"


def _announce_guess(spec: FieldSpec) -> None:
    assert spec.axes is not None
    order = "first" if spec.axes.channels_first else "last"
    inform(
        f"Assuming that {spec.name}, of shape {spec.shape}, has channels {order}"
        f"{_FRAMES_SHOWN_AS[spec.axes.channels_per_frame]}. To override: --capture_env_sensors_layout {spec.key}=hwc "
        f"or {spec.key}=chw, with :1, :3 or :4 after it for the channels of one frame."
    )
