"""The sources that the user chose, read as one."""

from collections.abc import Iterator, Sequence

from isaaclab_capture.base.messages import warn
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.sources.image import Image, Skip, Source
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.observation import ObservationSource, observation_specs
from isaaclab_capture.sources.render import RenderSource
from isaaclab_capture.sources.scene import SceneSource
from isaaclab_capture.sources.target import Target


class ChosenSources:
    """Settles `auto` on the first source that has images, and explains what the first read didn't find."""

    def __init__(
        self, config: CaptureConfig, target: Target, env_ids: Sequence[int], skip: Skip, *, explains: bool = True
    ) -> None:
        self._include = Include(config.include)
        self._simulator = target.simulator
        self.scene = SceneSource(target.simulator, self._include, skip, env_ids)
        self.observation = ObservationSource(self._include, observation_specs(config.layout), batched=target.batched)
        self._render = RenderSource(target.render, env_ids, self._include, skip)
        sources: dict[str, Source] = {"scene": self.scene, "observation": self.observation, "render": self._render}
        self._undecided = config.source == ("auto",)
        self._sources = sources if self._undecided else {name: sources[name] for name in config.source}
        self._explained = not explains

    def choose_envs(self, env_ids: Sequence[int]) -> None:
        self.scene.env_ids = self._render.env_ids = env_ids

    def read(self, observation: Tree) -> Iterator[Image]:
        empty = {}
        for name, source in self._sources.items():
            empty[name] = source
            for image in source.read(observation):
                empty.pop(name, None)
                yield image
            if self._undecided and name not in empty:
                self._sources, self._undecided, empty = {name: source}, False, {}
                break
            if self._undecided and self.scene.waiting:
                break
        if not self._explained:
            self._explained = True
            self._explain(empty)

    def _explain(self, empty: dict[str, Source]) -> None:
        include = self._include
        nothing = bool(empty) and (self._undecided or len(empty) == len(self._sources))
        if include.unmatched and (include.seen or include.unread):
            existing = [f"{sensor}/*" for sensor in include.unread]
            if nothing:  # Nothing is saved, so a single look at what was left out is worth its cost.
                everything = SceneSource(self._simulator, Include(), lambda name, reason: None)
                existing = [image.spec.name for image in everything.read()]
            warn(
                f"--capture_env_sensors_include {','.join(include.unmatched)} matches nothing. The chosen sources "
                f"have: {', '.join(dict.fromkeys(include.seen + existing)) or 'no images'}."
            )
        elif empty:
            reasons = "; ".join(f"{name}: {source.why_empty()}" for name, source in empty.items())
            warn(f"Capture is on, but found no images{'' if nothing else ' in some sources'}. {reasons}.")
