"""MuJoCo Warp's batched physics and renderer behind torch tensors, and a camera sensor like Isaac Lab's."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import torch

from isaaclab_capture.base.messages import inform
from isaaclab_capture.base.plugins import explaining_missing_extras

with explaining_missing_extras("A built-in task"):
    import mujoco
    import mujoco_warp
    import warp

_SKY = (0.78, 0.87, 0.96, 1.0)


@functools.cache
def _start_warp() -> None:
    inform("Loading MuJoCo Warp. The first run on a machine compiles its kernels, which takes about half a minute.")
    if warp.config.log_level == warp.LOG_INFO:
        warp.config.log_level = warp.LOG_WARNING  # The default prints a line for each of some 40 kernels.
    warp.init()


def _load_model(scene: str) -> Any:
    _start_warp()
    return mujoco.MjModel.from_xml_string((files(__package__) / scene).read_text(encoding="utf-8"))


def _put_worlds(model: Any, count: int) -> tuple[Any, Any]:
    return mujoco_warp.put_model(model), mujoco_warp.make_data(model, nworld=count, nconmax=0, njmax=0)


class Physics:
    """`count` copies of a scene without contacts.

    `position` and `velocity` (N,J) and `control` (N,U) are float32 views of the simulator's own memory:
    writing to them sets its state, and `step()` overwrites the first two.
    """

    def __init__(self, scene: str, count: int, device: torch.device) -> None:
        self.model = model = _load_model(scene)
        self.timestep = float(model.opt.timestep)
        with warp.ScopedDevice(str(device)):
            self._model, self._data = _put_worlds(model, count)
            mujoco_warp.step(self._model, self._data)  # Compiles, which can't be recorded.
            # Replaying a recorded step skips the Python around some 50 launches, which is nearly all of its time.
            with warp.ScopedCapture() as recording:
                mujoco_warp.step(self._model, self._data)
        self._graph = recording.graph
        self.position: torch.Tensor = warp.to_torch(self._data.qpos)
        self.velocity: torch.Tensor = warp.to_torch(self._data.qvel)
        self.control: torch.Tensor = warp.to_torch(self._data.ctrl)

    def step(self) -> None:
        warp.capture_launch(self._graph)


class Renderer:
    """Draws `count` copies of a scene from its camera. It has its own worlds, so it can't disturb the physics.

    `draw()` overwrites `rgb` (N,H,W,3) uint8, `depth` (N,H,W,1) float32 metres along the optical axis,
    and `segmentation` (N,H,W,1) int32, an index into `labels`. In the sky the last two are 0.
    """

    # The first read may come under inference mode, whose tensors could not be overwritten outside it.
    @torch.inference_mode(False)
    def __init__(
        self, scene: str, count: int, height: int, width: int, device: torch.device, *, shadows: bool = False
    ) -> None:
        model = _load_model(scene)
        if height > width:  # MuJoCo fixes the vertical angle, so a tall image would lose the scene's sides.
            half_angle = math.atan(math.tan(math.radians(model.cam_fovy[0]) / 2) * height / width)
            model.cam_fovy[0] = 2 * math.degrees(half_angle)
        self.labels: list[str] = ["sky", *(model.geom(index).name for index in range(model.ngeom))]
        self._device = str(device)
        with warp.ScopedDevice(self._device):
            self._model, self._data = _put_worlds(model, count)
            self._context = mujoco_warp.create_render_context(
                model,
                nworld=count,
                cam_res=(width, height),
                render_rgb=True,
                render_depth=True,
                render_seg=True,
                use_shadows=shadows,
                background_color=_SKY,
                enable_specular=False,
                enable_emission=False,
            )
        shape = (count, height, width)
        self._position = warp.to_torch(self._data.qpos)
        self._bgra = warp.to_torch(self._context.rgb_data).view(torch.uint8).view(*shape, 4)
        self._geom_ids = warp.to_torch(self._context.seg_data).view(*shape, 2)[..., :1]
        self.rgb = torch.empty((*shape, 3), dtype=torch.uint8, device=device)
        self.depth: torch.Tensor = warp.to_torch(self._context.depth_data).view(*shape, 1)
        self.segmentation = torch.empty((*shape, 1), dtype=torch.int32, device=device)

    def draw(self, position: torch.Tensor) -> None:
        """Render the joint positions (N,J)."""
        self._position.copy_(position)
        with warp.ScopedDevice(self._device):
            mujoco_warp.kinematics(self._model, self._data)
            mujoco_warp.camlight(self._model, self._data)
            mujoco_warp.refit_bvh(self._model, self._data, self._context)
            mujoco_warp.render(self._model, self._data, self._context)
        for channel in range(3):
            self.rgb[..., channel] = self._bgra[..., 2 - channel]
        torch.add(self._geom_ids, 1, out=self.segmentation)


@dataclass(frozen=True)
class CameraData:
    """`output` holds the camera's own (N,H,W,C) buffers, which the next render overwrites."""

    output: dict[str, torch.Tensor]
    info: dict[str, Any]


class LazyCamera:
    """Renders the joint positions in `pose`, but only when it is read. `retouch` may change each new image."""

    def __init__(
        self,
        make_renderer: Callable[[], Renderer],
        pose: torch.Tensor,
        retouch: Callable[[dict[str, torch.Tensor]], None],
    ) -> None:
        self.pose = pose
        self._make_renderer = make_renderer
        self._retouch = retouch
        self._renderer: Renderer | None = None
        self._data_dirty = True  # Isaac Lab's name for "a read would have to render".

    def show(self, pose: torch.Tensor) -> None:
        """Take over `pose` (N,J), to be rendered at the next read."""
        self.pose = pose
        self._data_dirty = True

    @property
    def data(self) -> CameraData:
        if self._renderer is None:  # Made late: with thousands of envs the buffers are large.
            self._renderer = self._make_renderer()
            self._data = _describe(self._renderer)
        if self._data_dirty:
            self._renderer.draw(self.pose)
            self._retouch(self._data.output)
            self._data_dirty = False
        return self._data


def _describe(renderer: Renderer) -> CameraData:
    labels = {str(index): {"class": name} for index, name in enumerate(renderer.labels)}
    return CameraData(
        output={"rgb": renderer.rgb, "depth": renderer.depth, "semantic_segmentation": renderer.segmentation},
        info={"rgb": None, "depth": None, "semantic_segmentation": {"idToLabels": labels}},
    )
