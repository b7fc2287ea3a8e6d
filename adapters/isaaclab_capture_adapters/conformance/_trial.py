"""What a check works with: a driver, a kind of input, and a folder."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture_adapters.conformance._driver import Driver, Transition
from isaaclab_capture_adapters.conformance._envs import NUM_ACTIONS, NUM_ENVS, picture

INPUTS = ("gymnasium", "native")


def require(condition: Any, message: str) -> None:
    """`assert`, but also under `python -O`."""
    if not condition:
        raise AssertionError(message)


def snapshot(value: Any) -> HostArray:
    return np.array(value.detach().cpu().numpy() if isinstance(value, torch.Tensor) else value)


def episodes(*lengths: int) -> list[tuple[int, int]]:
    """(episode, step) of each frame, for episodes of so many frames."""
    return [(episode, step) for episode, length in enumerate(lengths, 1) for step in range(length)]


class Trial:
    def __init__(self, driver: Driver, given: str, folder: Path) -> None:
        self.driver, self.given, self.folder = driver, given, folder
        self._wrapped: list[Any] = []

    def args(self, view: int = 0, **flags: Any) -> Namespace:
        """Capture one env as PNG files. `flags` are the endings of `--capture_env_sensors_*`."""
        flags = {"ids": str(view), "format": "file", **flags}
        return Namespace(**{f"capture_env_sensors_{name}": value for name, value in flags.items()})

    def wrap(self, env: Any, args: Namespace | None = None) -> Any:
        """The native input is what the adapter makes of a Gymnasium env with capture off."""
        if self.given == "native":
            env = self.driver.wrap(env, self.folder, Namespace())
        self._wrapped.append(self.driver.wrap(env, self.folder, self.args() if args is None else args))
        return self._wrapped[-1]

    def started(self, env: Any, args: Namespace | None = None) -> Any:
        wrapped = self.wrap(env, args)
        self.driver.start(wrapped)
        return wrapped

    def step(self, env: Any, count: int = 1, num_envs: int = NUM_ENVS) -> Transition:
        return [self.driver.step(env, torch.full((num_envs, NUM_ACTIONS), 0.25)) for _ in range(count)][-1]

    def within(self, name: str) -> "Trial":
        """The same trial in a folder of its own."""
        trial = Trial(self.driver, self.given, self.folder / name)
        trial._wrapped = self._wrapped
        return trial

    def expect_frames(self, expected: list[tuple[int, int]], stream: str = "camera/rgb", view: int = 0) -> None:
        """Exactly these (episode, step) are on disk, each with the picture that the env showed then."""
        paths = sorted(self.folder.glob(f"sensor_frames/train/{stream}/*.png"))
        names = [f"episode_{episode:05d}_step_{step:08d}" for episode, step in expected]
        found = [path.stem for path in paths]
        require(
            found == names,
            f"the files of {self.folder.name}/{stream} are wrong: missing {sorted(set(names) - set(found))}, "
            f"unexpected {sorted(set(found) - set(names))}, {len(found)} in all",
        )
        for path, (episode, step) in zip(paths, expected, strict=True):
            with Image.open(path) as image:
                same = np.array_equal(np.asarray(image), picture(view, episode, step))
            require(same, f"{stream}/{path.name} is not the picture that env {view} showed at that step")

    def expect_closed(self) -> None:
        """PNG files may be there by luck, but the open HDF5 window gets its name only when capture is closed."""
        require(any(self.folder.glob("sensor_frames/train/[!.]*.hdf5")), "the capture was left open")

    def close(self) -> None:
        """Stop the writers that a check left running. Whether `close()` works is another check's to say."""
        for env in self._wrapped:
            with suppress(Exception):
                env.close()


Check = Callable[[Trial], None]
