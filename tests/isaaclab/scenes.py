"""Additions to Isaac Lab's cartpole: every kind of sensor, a task that reads them slowly, and two agents."""

import random

import isaaclab.sim as sim
import numpy as np
import torch
from isaaclab.assets import AssetBaseCfg
from isaaclab.envs import DirectMARLEnv, DirectMARLEnvCfg
from isaaclab.sensors import Camera, ImuCfg, MultiMeshRayCasterCameraCfg, RayCasterCameraCfg, RayCasterCfg, patterns
from isaaclab.utils import replace
from isaaclab.utils.buffers import CircularBuffer
from isaaclab_contrib.sensors.tacsl_sensor import GelSightRenderCfg, VisuoTactileSensorCfg
from isaaclab_tasks.core.cartpole.cartpole_direct_env import CartpoleEnv
from PIL import Image

from tests.isaaclab.live import task_config

SIZE = 32
POLE = "{ENV_REGEX_NS}/Robot/pole"


def camera(cfg, name, data_types=("rgb",), **changes):
    """Add a small copy of the task's camera to the scene."""
    changes = {"prim_path": f"{{ENV_REGEX_NS}}/{name}", "width": SIZE, "height": SIZE, **changes}
    setattr(cfg.scene, name, replace(cfg.scene.tiled_camera, data_types=list(data_types), **changes))


def add_ray_casters(cfg):
    """A floor, and on the swinging pole a scanner and two cameras that see it and the sky."""
    floor = sim.MeshCuboidCfg(size=(200, 200, 0.1))
    cfg.scene.floor = AssetBaseCfg(prim_path="/World/floor", spawn=floor)
    grid = patterns.GridPatternCfg(resolution=0.5, size=(1, 1))
    cfg.scene.scanner = RayCasterCfg(prim_path=POLE, mesh_prim_paths=["/World/floor"], pattern_cfg=grid)
    for name, kind in {"ray_camera": RayCasterCameraCfg, "multi_mesh_camera": MultiMeshRayCasterCameraCfg}.items():
        sensor = kind(
            prim_path=POLE,
            mesh_prim_paths=["/World/floor"],
            offset=kind.OffsetCfg(convention="world"),
            pattern_cfg=patterns.PinholeCameraPatternCfg(width=SIZE, height=SIZE),
            data_types=["distance_to_image_plane", "distance_to_camera", "normals"],
            max_distance=30,
        )
        setattr(cfg.scene, name, sensor)


def add_imu(cfg):
    cfg.scene.imu = ImuCfg(prim_path=POLE)


def add_tactile(cfg, folder):
    """A visuo-tactile sensor with a made-up calibration. Its gel is the cartpole itself, seen from afar."""
    (folder / "gel").mkdir(exist_ok=True)
    Image.new("RGB", (SIZE, SIZE), (90, 120, 150)).save(folder / "gel" / "bg.bmp")
    gradients = np.zeros((3, 120, 120, 6))
    gradients[..., 5] = np.linspace(0, 1, 120)[:, None] * np.array([150, -60, 40])[:, None, None]
    np.savez(folder / "gel" / "polycalib.npz", **dict(zip(("grad_r", "grad_g", "grad_b"), gradients, strict=True)))
    camera(cfg, "gel", ["distance_to_image_plane"])
    cfg.scene.tactile = VisuoTactileSensorCfg(
        prim_path="{ENV_REGEX_NS}/gel",
        render_cfg=GelSightRenderCfg(
            base_data_path=str(folder),
            sensor_data_dir_name="gel",
            background_path="bg.bmp",
            image_height=SIZE,
            image_width=SIZE,
            mm_per_pixel=1,
        ),
        enable_force_field=False,
        tactile_array_size=(2, 2),
        tactile_margin=0,
        camera_cfg=replace(cfg.scene.gel, spawn=None),
    )


class NoisyCamera(Camera):
    """A user's own camera: it draws from every random generator, counts its updates, and lags by one of them."""

    def _initialize_impl(self):
        super()._initialize_impl()
        self.generator = np.random.default_rng(0)
        self.history = CircularBuffer(2, self._num_envs, self._device)
        self.updates = 0

    def _update_buffers_impl(self, env_mask):
        super()._update_buffers_impl(env_mask)
        self.updates += 1
        depth = self._data.output["depth"].torch
        noise = torch.rand_like(depth) + np.random.rand() + random.random() + self.generator.random()
        self.history.append(depth + noise / self.updates)
        depth.copy_(self.history.buffer[:, 0])


def images(sensor):
    """Read a camera as a task would."""
    data = sensor.data
    if hasattr(data, "output"):
        return {kind: values.torch for kind, values in data.output.items()}
    return {"tactile_rgb_image": data.tactile_rgb_image, "tactile_depth_image": data.tactile_depth_image}


class SlowReader(CartpoleEnv):
    """Reads the sensors in `reads` at every fourth step. In between, its observation is their own buffers."""

    reads = ()

    def _get_observations(self):
        if self.common_step_counter % 4 == 0:
            self.seen = {}
            for name in self.reads:
                sensor = self.scene.sensors[name]
                if name == "imu":
                    self.seen[name] = sensor.data.lin_acc_b.torch
                elif name == "scanner":
                    self.seen[name] = sensor.data.ray_hits_w.torch
                else:
                    self.seen |= {f"{name}/{kind}": values for kind, values in images(sensor).items()}
        return {**super()._get_observations(), **self.seen}


def two_agents_config():
    cartpole, _ = task_config()
    return DirectMARLEnvCfg(
        decimation=cartpole.decimation,
        episode_length_s=1,
        sim=cartpole.sim,
        scene=cartpole.scene,
        possible_agents=["cart", "pole"],
        action_spaces={"cart": 1, "pole": 1},
        observation_spaces={"cart": 2, "pole": 2},
        state_space=-1,
    )


class TwoAgents(DirectMARLEnv):
    """One agent pushes the cart, and the other turns the pole. An episode has 6 steps."""

    def _pre_physics_step(self, actions):
        self.efforts = 50 * torch.cat([actions["cart"], actions["pole"]], dim=1)

    def _apply_action(self):
        self.scene["cartpole"].set_joint_effort_target_index(target=self.efforts)

    def _get_observations(self):
        data = self.scene["cartpole"].data
        return {"cart": data.joint_pos.torch.clone(), "pole": data.joint_vel.torch.clone()}

    def _get_rewards(self):
        return {"cart": torch.full((self.num_envs,), 1.0), "pole": torch.full((self.num_envs,), 0.25)}

    def _get_dones(self):
        out_of_time = self.episode_length_buf >= 6
        agents = self.cfg.possible_agents
        return dict.fromkeys(agents, torch.zeros_like(out_of_time)), dict.fromkeys(agents, out_of_time)
