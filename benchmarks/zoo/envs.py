"""The envs of the zoo. Each is made as a batch that has Gymnasium's calls."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial

import gymnasium as gym
import numpy as np
from gymnasium import wrappers

import isaaclab_capture_entrypoints.tasks  # noqa: F401

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("MUJOCO_GL", "osmesa")


@dataclass(frozen=True)
class Entry:
    make: Callable[[int], AbstractContextManager]
    """From a number of envs."""
    steps: int
    """Under each policy."""
    num_envs: int = 8
    stacked_by: str | None = None
    """`gymnasium` or `sb3`: the library whose wrapper stacks four frames, above any fault."""
    same_as: str | None = None
    """The entry whose recording this one plays."""
    held_out: bool = False
    """No threshold was fitted to it."""


def copies(make_one: Callable[..., gym.Env], *arguments: object, **options: object) -> Callable:
    return lambda count: closing(gym.vector.SyncVectorEnv([partial(make_one, *arguments, **options)] * count))


# Each library is imported where it is needed, since Isaac Lab's environment has none of them.
def raw_atari(game: str, **options: object) -> gym.Env:
    import ale_py

    ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)
    return gym.make(f"ALE/{game}-v5", **options)


def atari(game: str) -> gym.Env:
    return wrappers.AtariPreprocessing(raw_atari(game, frameskip=1))


def symbolic_grid(name: str) -> gym.Env:
    return wrappers.FilterObservation(gym.make(f"minigrid:MiniGrid-{name}-v0"), ["image", "direction"])


def drawn_grid(name: str, *, whole: bool) -> gym.Env:
    from minigrid import wrappers as grid_wrappers

    draw = grid_wrappers.RGBImgObsWrapper if whole else grid_wrappers.RGBImgPartialObsWrapper
    return grid_wrappers.ImgObsWrapper(draw(gym.make(f"MiniGrid-{name}-v0")))


class _FreeRendererOnClose(gym.Wrapper):
    """Gymnasium leaves that to the garbage collector, which deletes the buffers of whichever env renders by then.

    That env's pictures are black from there on.
    """

    def close(self) -> None:
        viewer = self.unwrapped.mujoco_renderer.viewer
        viewer.make_context_current()
        viewer.con.free()
        super().close()


def mujoco_pixels(name: str, *, with_state: bool) -> gym.Env:
    env = gym.make(name, render_mode="rgb_array", width=64, height=64)
    env.unwrapped.model.light_castshadow[:] = 0  # shadows take most of a software renderer's time
    return wrappers.AddRenderObservation(_FreeRendererOnClose(env), render_only=not with_state)


def drawn(name: str) -> gym.Env:
    env = wrappers.AddRenderObservation(gym.make(name, render_mode="rgb_array"))
    return wrappers.ResizeObservation(env, (84, 84))


def car_racing() -> gym.Env:
    return gym.make("CarRacing-v3", max_episode_steps=200)


def doom(scenario: str) -> gym.Env:
    """Its last frame of an episode is black."""
    import vizdoom
    from vizdoom import gymnasium_wrapper  # noqa: F401

    env = gym.make(f"Vizdoom{scenario}-v1", frame_skip=4, screen_resolution=vizdoom.ScreenResolution.RES_160X120)
    return wrappers.TransformObservation(env, lambda seen: seen["screen"], env.observation_space["screen"])


class Crafter(gym.Env):
    """Night falls in it, and the view darkens while the agent sleeps."""

    observation_space = gym.spaces.Box(0, 255, (64, 64, 3), np.uint8)
    action_space = gym.spaces.Discrete(17)

    def reset(self, *, seed=None, options=None):
        import crafter

        if seed is not None:
            self._game = crafter.Env(seed=seed)
        return self._game.reset(), {}

    def step(self, action):
        picture, reward, is_over, _ = self._game.step(action)
        return picture, reward, is_over, False, {}


def our_cartpole(task: str) -> Callable:
    return lambda count: closing(gym.make(f"Capture-Cartpole-{task}", num_envs=count, device="cpu"))


@cache
def _assets_folder() -> tempfile.TemporaryDirectory:
    """One for the process, since Isaac Lab reads its path only once."""
    return tempfile.TemporaryDirectory()


@contextmanager
def isaac_labs_cartpole(count: int) -> Iterator[gym.Env]:
    from tests.isaaclab.live import live_env, use_local_assets

    use_local_assets(_assets_folder().name)
    with live_env(num_envs=count) as env:
        env.unwrapped.single_action_space = gym.spaces.Box(-1, 1, (1,), np.float32)  # its own has no bounds
        yield env


def _stacked(game: str, steps: int) -> Entry:
    return Entry(copies(atari, game), steps, stacked_by="gymnasium")


def _through_sb3(game: str, steps: int) -> Entry:
    return Entry(copies(atari, game), steps, stacked_by="sb3", same_as=f"{game}, stacked")


_TUNED_ON = {
    "Pong, raw": Entry(copies(raw_atari, "Pong"), 1000),
    "Pong, stacked": _stacked("Pong", 2500),
    "Pong, through SB3": _through_sb3("Pong", 2500),
    "Seaquest, stacked": _stacked("Seaquest", 1500),
    "MsPacman, stacked": _stacked("MsPacman", 1500),
    "Enduro, stacked": replace(_stacked("Enduro", 3000), num_envs=4),
    "MiniGrid Empty-5x5, symbolic": Entry(copies(symbolic_grid, "Empty-5x5"), 4000),
    "MiniGrid Empty-16x16, symbolic": Entry(copies(symbolic_grid, "Empty-16x16"), 4000),
    "MiniGrid Empty-Random-6x6, RGB": Entry(copies(drawn_grid, "Empty-Random-6x6", whole=True), 2000),
    "CarRacing": Entry(copies(car_racing), 1200, num_envs=4),
    "HalfCheetah, pixels": Entry(copies(mujoco_pixels, "HalfCheetah-v5", with_state=False), 600, num_envs=4),
    "InvertedPendulum, pixels and state": Entry(
        copies(mujoco_pixels, "InvertedPendulum-v5", with_state=True), 600, num_envs=4
    ),
    "Hopper, state": Entry(copies(gym.make, "Hopper-v5"), 3000),
    "Ant, state": Entry(copies(gym.make, "Ant-v5"), 2000),
    "Pusher, state": Entry(copies(gym.make, "Pusher-v5"), 3000),
    "MountainCarContinuous": Entry(copies(gym.make, "MountainCarContinuous-v0"), 4000),
    "Our cartpole, pixels": Entry(our_cartpole("Camera"), 1500),
    "Our cartpole, state": Entry(our_cartpole("State"), 3000),
    "Breakout, raw": Entry(copies(raw_atari, "Breakout"), 1000),
    "Breakout, stacked": _stacked("Breakout", 2500),
    "Breakout, through SB3": _through_sb3("Breakout", 2500),
    "SpaceInvaders, stacked": _stacked("SpaceInvaders", 1500),
    "Qbert, stacked": _stacked("Qbert", 1500),
    "MiniGrid DoorKey-6x6, symbolic": Entry(copies(symbolic_grid, "DoorKey-6x6"), 4000),
    "MiniGrid FourRooms, RGB": Entry(copies(drawn_grid, "FourRooms", whole=False), 2000),
    "LunarLander, state": Entry(copies(gym.make, "LunarLander-v3"), 4000),
    "LunarLander, pixels": Entry(copies(drawn, "LunarLander-v3"), 800, num_envs=4),
    "BipedalWalker": Entry(copies(gym.make, "BipedalWalker-v3"), 2000),
    "Reacher, pixels and state": Entry(copies(mujoco_pixels, "Reacher-v5", with_state=True), 600, num_envs=4),
    "Walker2d, pixels": Entry(copies(mujoco_pixels, "Walker2d-v5", with_state=False), 600, num_envs=4),
    "Humanoid, state": Entry(copies(gym.make, "Humanoid-v5"), 1500),
    "Isaac Lab's cartpole": Entry(isaac_labs_cartpole, 600),
    "Doom, health gathering": Entry(copies(doom, "HealthGathering"), 700, num_envs=4),
    "Crafter": Entry(copies(Crafter), 700, num_envs=4),
    "BeamRider, stacked": _stacked("BeamRider", 1500),
    "Asterix, stacked": _stacked("Asterix", 1500),
    "Freeway, stacked": _stacked("Freeway", 1000),
    "Riverraid, stacked": _stacked("Riverraid", 1500),
    "Riverraid, through SB3": _through_sb3("Riverraid", 1500),
    "MiniGrid LavaCrossing, symbolic": Entry(copies(symbolic_grid, "LavaCrossingS9N1"), 4000),
    "MiniGrid Dynamic-Obstacles, RGB": Entry(copies(drawn_grid, "Dynamic-Obstacles-8x8", whole=False), 1500),
    "Pendulum, pixels": Entry(copies(drawn, "Pendulum-v1"), 700, num_envs=4),
    "Hopper, pixels and state": Entry(copies(mujoco_pixels, "Hopper-v5", with_state=True), 600, num_envs=4),
    "Swimmer, state": Entry(copies(gym.make, "Swimmer-v5"), 3000),
    "InvertedDoublePendulum, state": Entry(copies(gym.make, "InvertedDoublePendulum-v5"), 3000),
    "HumanoidStandup, state": Entry(copies(gym.make, "HumanoidStandup-v5"), 1200),
    "Acrobot": Entry(copies(gym.make, "Acrobot-v1"), 3000),
}
_HELD_OUT = {
    "Doom, my way home": Entry(copies(doom, "MyWayHome"), 700, num_envs=4),
    "BattleZone, stacked": _stacked("BattleZone", 1000),
    "Zaxxon, stacked": _stacked("Zaxxon", 1000),
    "Frostbite, stacked": _stacked("Frostbite", 1000),
    "MiniGrid Unlock, RGB": Entry(copies(drawn_grid, "Unlock", whole=False), 1000),
    "MountainCar, pixels": Entry(copies(drawn, "MountainCar-v0"), 600, num_envs=4),
    "Ant, pixels and state": Entry(copies(mujoco_pixels, "Ant-v5", with_state=True), 500, num_envs=4),
    "Pusher, pixels and state": Entry(copies(mujoco_pixels, "Pusher-v5", with_state=True), 500, num_envs=4),
}
ZOO = _TUNED_ON | {name: replace(entry, held_out=True) for name, entry in _HELD_OUT.items()}
