"""Rendered camera frames for the benchmarks, and an env that replays them at no cost of its own.

`python -m benchmarks.frames FOLDER` renders them from the built-in task. They are stored, because Isaac Lab's
environment pins a MuJoCo Warp that renders far more slowly.
"""

import sys
import time
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import torch

from benchmarks.pictures import rtx_stills, with_noise

PICTURES = ("flat", "noisy", "rtx")
SIZES = [(4, 120), (16, 128), (16, 256)]
STEPS = 12


def render(count: int, side: int) -> dict[str, np.ndarray]:
    """`rgba` and `depth` of `STEPS` steps under random actions, each (STEPS, count, side, side, C)."""
    import isaaclab_capture_entrypoints.tasks  # noqa: F401

    env = gym.make("Capture-Cartpole-State", num_envs=count, height=side, width=side, device="cpu").unwrapped
    env.reset(seed=0)
    generator = torch.Generator().manual_seed(0)
    rgba, depth = [], []
    for _ in range(STEPS):
        env.step(torch.rand((count, 1), generator=generator) * 2 - 1)
        output = env.scene.sensors["camera"].data.output
        rgba.append(torch.nn.functional.pad(output["rgb"], (0, 1), value=255).numpy())
        depth.append(output["depth"].numpy().copy())
    return {"rgba": np.stack(rgba), "depth": np.stack(depth)}


def normals_of(depth: np.ndarray) -> np.ndarray:
    """Unit normals of the surface that (..., H, W, 1) depth shows, and zero in the sky. MuJoCo Warp renders none."""
    side = depth.shape[-2]
    axis = (np.arange(side, dtype=np.float32) + 0.5) / side - 0.5
    points = depth * np.stack(np.broadcast_arrays(axis[None], axis[:, None], np.float32(1)), axis=-1)
    normals = np.cross(np.gradient(points, axis=-3), np.gradient(points, axis=-2))
    normals /= np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-20)
    return normals.round(2) * (depth > 0)  # A renderer's flat faces have none of the noise of differencing.


def load(folder: Path, count: int, side: int, device: str = "cpu", pictures: str = "flat") -> dict[str, torch.Tensor]:
    """The `flat` renders in `folder`, those made `noisy`, or `rtx` stills, which need Isaac Lab and no folder."""
    if pictures == "rtx":
        frames = rtx_stills(count, side)
    else:
        frames = dict(np.load(folder / f"{count}x{side}.npz"))
        frames["normals"] = normals_of(frames["depth"]).astype(np.float32)
    if pictures == "noisy":
        frames = with_noise(frames)
    return {name: torch.from_numpy(values).to(device) for name, values in frames.items()}


class Replay(gym.Env):
    """Overwrites its camera's buffers in place as Isaac Lab does, with `rgb` a strided view of `rgba`.

    Each step then lasts `pause` seconds more, which stand for the simulator and the policy. `own_time` is the time
    spent in `step()`, and `own_cpu` the CPU time.
    """

    def __init__(self, frames: dict[str, torch.Tensor], pause: float = 0.0, num_envs: int | None = None) -> None:
        self._frames, self._pause, self._steps = frames, pause, 0
        self._shown = frames["rgba"].shape[1]
        self.num_envs = num_envs or self._shown
        self._buffers = {name: clip.new_zeros((self.num_envs, *clip.shape[2:])) for name, clip in frames.items()}
        output = {"rgb": self._buffers["rgba"][..., :3], **{k: v for k, v in self._buffers.items() if k != "rgba"}}
        self.scene = SimpleNamespace(sensors={"camera": SimpleNamespace(data=SimpleNamespace(output=output))})
        self._reward = torch.ones(self.num_envs, device=frames["rgba"].device)
        self._done = torch.zeros_like(self._reward, dtype=torch.bool)
        self.own_time = self.own_cpu = 0.0

    def reset(self, *, seed=None, options=None):
        return self.step(None)[0], {}

    def step(self, action):
        start, cpu = time.perf_counter(), time.thread_time()
        if self._pause:
            time.sleep(self._pause)
        self._steps += 1
        for name, clip in self._frames.items():
            self._buffers[name][: self._shown] = clip[self._steps % len(clip)]
        if self._reward.is_cuda:
            torch.cuda.synchronize()
        self.own_time += time.perf_counter() - start
        self.own_cpu += time.thread_time() - cpu
        return {}, self._reward, self._done, self._done, {}


if __name__ == "__main__":
    destination = Path(sys.argv[1])
    destination.mkdir(parents=True, exist_ok=True)
    for size in SIZES:
        np.savez_compressed(destination / "{}x{}.npz".format(*size), **render(*size))
