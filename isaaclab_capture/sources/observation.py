"""The fields of an observation, and the images among them: what the policy is really fed."""

from collections.abc import Callable, Iterator, Mapping

from isaaclab_capture.base.messages import inform
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.axes import Axes
from isaaclab_capture.data.describe import describe
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Role
from isaaclab_capture.data.trees import BARE_KEY, Tree, leaves
from isaaclab_capture.sources.image import Image
from isaaclab_capture.sources.include import Include

_FRAMES_SHOWN_AS = {None: "", 1: ", as grey frames side by side", 3: ", as RGB frames side by side", 4: ", as RGBA"}


class LeafSpecs:
    """Describes each leaf of a tree once, and again only if its shape or dtype changes."""

    def __init__(self, describe_leaf: Callable[[str, Array], FieldSpec]) -> None:
        self._describe_leaf = describe_leaf
        self._latest: dict[str, tuple[object, FieldSpec]] = {}

    def of(self, key: str, batch: Array) -> FieldSpec:
        form = batch.shape, batch.dtype
        known = self._latest.get(key)
        if known is None or known[0] != form:
            known = self._latest[key] = form, self._describe_leaf(key, batch)
        return known[1]

    def seen(self) -> list[FieldSpec]:
        return [spec for _, spec in self._latest.values()]


def observation_specs(
    axes: Mapping[str | None, Axes] | None, named: Callable[[FieldSpec], FieldSpec] = lambda spec: spec
) -> LeafSpecs:
    """`axes` are the user's, by key; those under None are for all other images. `named` adds the task's terms."""
    by_key = axes or {}

    def describe_leaf(key: str, batch: Array) -> FieldSpec:
        key = key or BARE_KEY
        given = by_key.get(key, by_key.get(None))
        smallest_side = 1 if key in by_key else None  # one that the user names is an image at any size
        return named(describe(f"{OBSERVATION}/{key}", Role.OBSERVATION, batch, axes=given, smallest_side=smallest_side))

    return LeafSpecs(describe_leaf)


class ObservationSource:
    """Finds images in nested observations. An env without a batch axis is `batched=False`."""

    def __init__(self, include: Include, specs: LeafSpecs, *, batched: bool) -> None:
        self.announces = True
        """Whether a guess at an image's axes is printed."""
        self._include = include
        self._specs = specs
        self._batched = batched
        self._announced: set[FieldSpec] = set()

    def fields(self, observation: Tree) -> Iterator[tuple[FieldSpec, Array]]:
        """Every leaf, as the env's own (N,...) buffer."""
        for key, leaf in leaves(observation):
            batch = leaf if self._batched and leaf.ndim else leaf[None]
            yield self._specs.of(key, batch), batch

    def read(self, observation: Tree) -> Iterator[Image]:
        # All at once: a leaf that had to be converted would else be freed, and the next pass for the same pixels.
        for spec, batch in list(self.fields(observation)):
            if spec.axes_are_guessed and self.announces and spec not in self._announced:
                self._announced.add(spec)
                _announce_guess(spec)
            if spec.is_image and self._include.takes(OBSERVATION, spec.key):
                yield Image(spec, batch)

    def why_empty(self) -> str:
        shapes = ", ".join(f"{spec.key} {spec.shape}" for spec in self._specs.seen()) or "no arrays"
        return f"no chosen observation has the shape of an image ({shapes})"


def _announce_guess(spec: FieldSpec) -> None:
    assert spec.axes is not None
    order = "first" if spec.axes.channels_first else "last"
    inform(
        f"Assuming that {spec.name}, of shape {spec.shape}, has channels {order}"
        f"{_FRAMES_SHOWN_AS[spec.axes.channels_per_frame]}. To override: --capture_env_sensors_layout {spec.key}=hwc "
        f"or {spec.key}=chw, with :1, :3 or :4 after it for the channels of one frame."
    )
