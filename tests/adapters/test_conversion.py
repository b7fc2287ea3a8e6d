"""Gymnasium envs of every kind, and of every supported space, as each library gets them."""

from argparse import Namespace
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium import spaces
from gymnasium.vector import AutoresetMode

from isaaclab_capture import get_adapter
from isaaclab_capture.errors import ConfigError
from isaaclab_capture_adapters.conformance._envs import BatchedEnv, picture, vector_env
from tests.adapters.drivers import DRIVERS

VECTOR = spaces.Box(-1, 1, (3,))
each_library = pytest.mark.parametrize("library", DRIVERS)


def convert(library, env, **args):
    return get_adapter(library).wrap(env, None, Namespace(**args))


class Sampler(gym.Env):
    """Shows one fixed observation, and insists on actions from its space."""

    def __init__(self, observation_space=VECTOR, action_space=VECTOR):
        self.observation_space, self.action_space = observation_space, action_space
        observation_space.seed(0)
        self.shown = observation_space.sample()

    def reset(self, *, seed=None, options=None):
        self.seeded = seed
        return self.shown, {}

    def step(self, action):
        assert action in self.action_space
        self.action = action
        return self.shown, 1, False, False, {"note": "kept"}


@each_library
@pytest.mark.parametrize(
    ("shape", "to_channels_last"),
    [
        ((20, 24, 3), lambda x: x),
        ((3, 20, 24), lambda x: x.transpose(1, 2, 0)),
        ((20, 24), lambda x: x[..., None]),
        ((2, 20, 24, 3), lambda x: np.concatenate(x, axis=-1)),
        ((2, 3, 20, 24), lambda x: np.concatenate(x).transpose(1, 2, 0)),
    ],
)
def test_byte_images_of_any_layout_arrive_in_the_librarys(library, shape, to_channels_last):
    base, driver = Sampler(spaces.Box(0, 255, shape, np.uint8)), DRIVERS[library]
    base.shown = base.shown[::-1]  # as renderers return them, flipped without a copy
    env = convert(library, base)
    pixels = np.asarray(driver.to_pixels(env, driver.start(env))).round()
    assert np.array_equal(pixels[0], to_channels_last(base.shown))


@pytest.mark.parametrize(("library", "axes"), [("rsl_rl", "chw"), ("sb3", "chw"), ("rl_games", "hwc"), ("skrl", "hwc")])
def test_float_images_keep_their_values(library, axes):
    base = Sampler(spaces.Box(-np.inf, np.inf, (20, 24, 2)))
    observation = np.asarray(DRIVERS[library].start(convert(library, base)))
    assert np.array_equal(observation.reshape(-1), np.einsum(f"hwc->{axes}", base.shown).reshape(-1))


@each_library
def test_a_table_of_doubles_becomes_one_float32_vector(library):
    base = Sampler(spaces.Box(-1, np.finfo(np.float64).max / 2, (4, 5), np.float64))
    base.shown = np.arange(20.0).reshape(4, 5)
    observation = np.asarray(DRIVERS[library].start(convert(library, base)))
    assert (observation.dtype, observation.tolist()) == (np.float32, [list(range(20))])


@each_library
def test_a_discrete_observation_is_one_hot(library):
    base = Sampler(spaces.Discrete(3, start=5))
    base.shown = 6
    assert DRIVERS[library].start(convert(library, base)).tolist() == [[0, 1, 0]]


def test_nested_observations_reach_each_library_in_its_form():
    space = spaces.Dict(eye=spaces.Box(0, 255, (20, 24, 3), np.uint8), arm=spaces.Dict(joints=VECTOR))

    def shapes(observation):
        return {name: tuple(value.shape) for name, value in observation.items()}

    channels_last = {"arm/joints": (1, 3), "eye": (1, 20, 24, 3)}
    assert shapes(convert("sb3", Sampler(space)).reset()) == channels_last
    assert shapes(convert("rl_games", Sampler(space)).reset()["obs"]) == channels_last
    assert shapes(convert("rsl_rl", Sampler(space)).get_observations()) == {**channels_last, "eye": (1, 3, 20, 24)}

    from skrl.utils.spaces.torch import unflatten_tensorized_space

    env = convert("skrl", base := Sampler(space))
    observation = unflatten_tensorized_space(env.observation_space, env.reset()[0])
    assert shapes(observation) == channels_last
    assert np.array_equal(observation["arm/joints"][0], base.shown["arm"]["joints"])


def test_rl_games_gets_a_dict_of_vectors_as_one():
    env = convert("rl_games", base := Sampler(spaces.Dict(a=spaces.Box(0, 1, (2,)), b=VECTOR)))
    assert env.get_env_info()["observation_space"].shape == (5,)
    assert np.array_equal(env.reset()["obs"][0], np.concatenate([base.shown["a"], base.shown["b"]]))


def test_the_critic_group_goes_to_the_critic_only():
    base = Sampler(spaces.Dict(policy=VECTOR, critic=spaces.Box(0, 1, (5,))))
    assert convert("sb3", base).reset().shape == (1, 3)
    assert set(convert("rsl_rl", base).get_observations().keys()) == {"policy", "critic"}
    assert np.array_equal(convert("rl_games", base).reset()["states"][0], base.shown["critic"])
    env = convert("skrl", base)
    assert (env.reset()[0].shape, env.state_space.shape) == ((1, 3), (5,))
    assert np.array_equal(env.state()[0], base.shown["critic"])


@pytest.mark.parametrize("copies", [None, 2])
@pytest.mark.parametrize(
    ("library", "action"),
    [
        ("rsl_rl", lambda n: torch.tensor([[0.1, -1.0, 0.7]] * n)),
        ("rl_games", lambda n: torch.full((n,), 2)),
        ("skrl", lambda n: torch.full((n, 1), 2)),
        ("sb3", lambda n: np.full(n, 2)),
    ],
)
def test_a_discrete_action_reaches_the_env(library, action, copies):
    bases = [Sampler(action_space=spaces.Discrete(3, start=-1)) for _ in range(copies or 1)]
    env = convert(library, gym.vector.SyncVectorEnv([lambda b=b: b for b in bases]) if copies else bases[0])
    DRIVERS[library].start(env)
    env.step(action(len(bases)))
    assert {base.action for base in bases} == {1}


def test_a_batched_env_gets_discrete_actions_in_the_shape_it_keeps_them():
    base = BatchedEnv()
    base.single_action_space, base.actions = spaces.Discrete(3), torch.zeros(3, 1)
    env = convert("sb3", base)
    env.reset()
    env.step(np.array([2, 0, 1]))
    assert base.actions_seen[0].tolist() == [[2], [0], [1]]


def test_the_env_steps_without_inference_mode_or_gradients():
    class Watching(Sampler):
        def step(self, action):
            modes.append((torch.is_inference_mode_enabled(), torch.is_grad_enabled()))
            return super().step(action)

    modes, env = [], convert("rsl_rl", Watching())
    with torch.inference_mode():
        env.step(torch.zeros(1, 3))
        assert torch.is_inference_mode_enabled()
    assert modes == [(False, False)]
    assert torch.is_grad_enabled()


def test_a_replaced_method_stays_on_the_wrapper():
    env = convert("rsl_rl", base := BatchedEnv())
    step = env.step
    env.step = lambda actions: step(2 * actions)
    env.step(torch.full((3, 2), 0.25))
    assert base.actions_seen[0].unique().tolist() == [0.5]


def test_a_box_action_gets_the_envs_shape_dtype_and_bounds():
    env = convert("rsl_rl", base := Sampler(action_space=spaces.Box(-0.3, 0.3, (2, 2), np.float64)))
    env.step(torch.tensor([[-9.0, 0.25, 0.0, 9.0]]))
    assert base.action.tolist() == [[pytest.approx(-0.3), 0.25], [0.0, pytest.approx(0.3)]]


def test_only_the_infinite_side_of_a_bound_is_replaced():
    declared = spaces.Box(np.float32([-np.inf, 5, -np.inf, -2]), np.float32([np.inf, np.inf, -4, 3]))
    told = convert("sb3", Sampler(action_space=declared)).action_space
    assert (told.low.tolist(), told.high.tolist()) == ([-1, 5, -5, -2], [1, 6, -4, 3])


@each_library
@pytest.mark.parametrize(
    ("env", "message"),
    [
        (Sampler(spaces.Dict(said=spaces.Text(4))), "observation/said space Text.* is unsupported"),
        (Sampler(action_space=spaces.MultiBinary(2)), r"action space MultiBinary\(2\) is unsupported"),
        (SimpleNamespace(), "or a Gymnasium env, not types.SimpleNamespace"),
    ],
)
def test_what_is_unsupported_is_named_before_anything_is_written(library, env, message, tmp_path):
    with pytest.raises(ConfigError, match=message):
        get_adapter(library).wrap(env, tmp_path, Namespace(capture_env_sensors=1))
    assert not list(tmp_path.iterdir())


@each_library
def test_the_seed_is_used_once_and_differs_by_rank(library, monkeypatch):
    monkeypatch.setenv("RANK", "2")
    env = convert(library, base := Sampler(), seed=40)
    DRIVERS[library].start(env)
    assert base.seeded == 42
    DRIVERS[library].reset(env)
    assert base.seeded is None


@pytest.mark.parametrize("library", ["rsl_rl", "sb3"])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_every_autoreset_mode_looks_like_same_step(library, mode):
    driver, env = DRIVERS[library], convert(library, vector_env(mode))
    driver.start(env)
    step = [driver.step(env, torch.zeros(3, 2)) for _ in range(4)][-1]
    assert (step.done.tolist(), step.time_out.tolist()) == ([0, 1, 0], [0, 1, 0])
    for image, expected in ((step.observation[1], (1, 2, 0)), (step.final_observation[1], (1, 1, 4))):
        assert np.array_equal(np.asarray(driver.to_pixels(env, image[None]))[0].round(), picture(*expected))


@pytest.mark.parametrize(
    "make",
    [
        lambda: gym.make_vec("CartPole-v1", 2, "vector_entry_point"),
        lambda: gym.wrappers.vector.NormalizeObservation(gym.make_vec("CartPole-v1", 2, "sync")),
    ],
)
def test_a_vector_env_that_cannot_reset_partly_keeps_its_own_autoreset(make):
    env, twin = convert("sb3", make(), seed=0), make()
    env.reset()
    twin.reset(seed=0)
    ends = 0
    for _ in range(30):
        observation, _, dones, _ = env.step(np.array([0, 1]))
        assert np.array_equal(observation, twin.step(np.array([0, 1]))[0])
        ends += dones.sum()
    assert ends >= 4


def test_the_time_limit_of_a_finite_horizon_is_no_time_out():
    base = BatchedEnv()
    base.cfg = SimpleNamespace(is_finite_horizon=True)
    env = convert("rsl_rl", base)
    _, _, dones, extras = [env.step(torch.zeros(3, 2)) for _ in range(4)][-1]
    assert (dones.tolist(), extras["time_outs"].tolist()) == ([0, 1, 0], [0, 0, 0])


def test_rsl_rl_reads_and_writes_the_episode_lengths():
    base = BatchedEnv()
    env = convert("rsl_rl", base)
    for _ in range(4):
        env.step(torch.zeros(3, 2))
    assert env.episode_length_buf.tolist() == [1, 0, 4]

    base.episode_length_buf, base.max_episode_length = torch.zeros(3), 50
    env = convert("rsl_rl", gym.Wrapper(base))
    env.episode_length_buf = lengths = torch.ones(3)
    assert base.episode_length_buf is lengths
    assert (env.max_episode_length, convert("rsl_rl", gym.make("Pendulum-v1")).max_episode_length) == (50, 200)


@pytest.mark.parametrize("captured", [False, True])
def test_rl_games_hooks_reach_the_env_or_default(captured, tmp_path):
    base = BatchedEnv()
    base.get_env_state, base.set_train_info = (lambda: "state"), (lambda frames, agent: (frames, agent))
    env = convert("rl_games", gym.Wrapper(base))
    env = get_adapter("rl_games").wrap(env, tmp_path, Namespace(capture_env_sensors=int(captured)))
    assert (env.get_env_state(), env.set_train_info(5, "agent")) == ("state", (5, "agent"))
    assert (env.set_env_state(None), env.has_action_masks(), env.get_number_of_agents()) == (None, False, 1)
    env.close()


def test_sb3_is_told_of_episodes_and_gets_their_info():
    base = BatchedEnv()
    base.extras["is_success"] = torch.tensor([True, False, False])
    env = convert("sb3", base)
    env.reset()
    steps = [env.step(np.ones((3, 2), np.float32)) for _ in range(6)]
    info = steps[-1][3][0]
    assert (info["episode"]["l"], info["is_success"]) == (3, True)
    assert info["episode"]["r"] == pytest.approx(sum(step[1][0] for step in steps[3:]))
    assert steps[-1][3][1:] == [{}, {}]


def test_sb3_values_a_time_out_within_its_episode_if_the_env_hides_the_end():
    class Silent(gym.Wrapper):
        def step(self, action):
            return (*self.env.step(action)[:4], {})

    env = convert("sb3", Silent(BatchedEnv()))
    env.reset()
    infos = [env.step(np.zeros((3, 2), np.float32)) for _ in range(4)][-1][3]
    assert infos[1]["terminal_observation"][:3].tolist() == [1, 1, 3]


def test_sb3_reaches_each_member_of_a_sync_vector_env():
    env = convert("sb3", vector_env(AutoresetMode.SAME_STEP))
    env.set_attr("episode", 7, indices=[1])
    assert env.get_attr("episode") == [0, 7, 0]
    assert np.array_equal(env.env_method("render", indices=1)[0], picture(1, 7, 0))
