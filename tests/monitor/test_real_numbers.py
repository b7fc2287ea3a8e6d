"""Numbers on the scales that real tasks have: small rewards, mixed elements, heavy tails, and normalisers on top."""

import copy
import math
from argparse import Namespace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from isaaclab_capture import AnomalyError, get_adapter, wrap_sensor_capture
from tests.monitor.real_envs import Spoiled, batch, health, watch_real
from tests.monitor.robots import brief, incidents

START = 200


class Walkers(gym.vector.VectorEnv):
    """Rewards near 0.02, and an observation of an element near 0.01, three near 20, and the last action."""

    def __init__(self, change=lambda env: None, num_envs=16, seed=0):
        self.change, self.num_envs = change, num_envs
        self.metadata = {"autoreset_mode": gym.vector.AutoresetMode.SAME_STEP}
        self.action_space = gym.spaces.Box(-np.inf, np.inf, (num_envs, 2))
        self.random = np.random.default_rng(seed)
        self.steps = 0

    def observe(self, action):
        own = self.random.normal([0.01, 20, 20, 20], [0.003, 4, 4, 4], (self.num_envs, 4))
        return np.concatenate([own, action], axis=1).astype(np.float32)

    def reset(self, *, seed=None, options=None):
        return self.observe(np.zeros((self.num_envs, 2))), {}

    def step(self, action):
        self.steps += 1
        self.observation = self.observe(action)
        self.reward = self.random.normal(0.02, 0.004, self.num_envs) - 0.0016 * np.square(action).sum(axis=1)
        self.done = self.random.random(self.num_envs) < 0.005
        self.change(self)
        return self.observation, self.reward, self.done, np.zeros(self.num_envs, bool), {}


def at(steps, name, index, value):
    def change(env):
        if env.steps in steps:
            getattr(env, name)[index] = value

    return change


@pytest.mark.parametrize("mode", ["warn", "stop"])
@pytest.mark.parametrize(("num_envs", "culprits"), [(1, [0]), (16, [5]), (4, [0, 1, 2, 3]), (512, [77])])
def test_a_divergence_is_traced_to_the_action_where_it_began(tmp_path, mode, num_envs, culprits):
    inner = Walkers(num_envs=num_envs)
    start = 400

    def act(step):
        action = inner.random.normal(0, 0.5, (num_envs, 2))
        if start <= step < start + 60:
            action[culprits, 1] = 1.08 ** (step - start)
        return action

    (incident,) = watch_real(inner, tmp_path, start + 200, mode, act=act)
    assert brief([incident]) == [("spike", "action", culprits)]
    assert abs(incident["step"] - start) <= 3
    assert incident["message"].startswith("action[1] grew from ")


def test_blow_ups_of_unlike_sizes_are_told_at_once_beside_a_final_penalty(tmp_path, caplog):
    sizes = {START: (3, -60), START + 40: (9, -2870), START + 76: (1, -412), START + 90: (12, -1130)}
    told = []

    def blow_up(env):
        if env.steps in sizes:
            env.reward[sizes[env.steps][0]] = sizes[env.steps][1]
        env.reward[env.done] -= 200  # a penalty beside them hides nothing, and is not blamed
        told.append("Incident (spike)" in caplog.text)

    (incident,) = watch_real(Walkers(blow_up), tmp_path, 400, "stop")
    assert (*brief([incident])[0], incident["step"]) == ("spike", "reward", [1, 3, 9, 12], START)
    assert told.index(True) <= START + 1


@pytest.mark.parametrize(("name", "index", "value"), [("observation", (5, 0), 150), ("reward", 5, -60)])
def test_a_lone_value_is_judged_on_its_own_elements_scale(tmp_path, name, index, value):
    (incident,) = watch_real(Walkers(at([START], name, index, value)), tmp_path, 300, "stop")
    assert (incident["kind"], incident["env_ids"], incident["step"]) == ("spike", [5], START)
    assert f"is {value} in env 5" in incident["message"]


@pytest.mark.parametrize("values", [[100, 1e3, 1e4, 1e5], [100, 1e3, 3e3]])
def test_a_value_that_climbs_is_placed_at_its_start_with_its_worst(tmp_path, values):
    def climb(env):
        if 0 <= env.steps - START < len(values):
            env.reward[5] = -values[env.steps - START]

    (incident,) = watch_real(Walkers(climb), tmp_path, 300)
    assert incident["step"] == START
    assert f"reward is -100 in env 5 at step {START}" in incident["message"]
    assert f"The worst was reward at {-values[-1]:.3g}" in incident["message"]


def test_a_divergence_stops_training_once_it_is_beyond_doubt(tmp_path):
    def diverge(env):
        env.observation[5, 1] = 20 * 1.2 ** max(env.steps - START, 0)

    inner = Walkers(diverge)
    with pytest.raises(AnomalyError, match="It began as this"):
        watch_real(inner, tmp_path, 400, "stop")
    assert 1e5 < inner.observation[5, 1] < 1e6
    assert len(incidents(tmp_path)) == 1


def penalty(size):
    def change(env):
        env.reward[env.done] -= size

    return change


def contact_forces(draw, share):
    def change(env):
        touches = env.random.random(env.num_envs) < share
        env.observation[:, 0] = draw(env.random, env.num_envs) * touches

    return change


def curriculum(factor):
    def change(env):
        env.reward *= factor(env.steps)
        env.observation[:, 0] *= factor(env.steps)

    return change


def falling_off_a_table(env):
    env.observation[3, 0] += 0.002 * max(env.steps - START, 0) ** 2 * (env.steps < START + 100)


HEALTHY = {
    **{f"a penalty of {size}": penalty(size) for size in (3.33, 200, 10_000)},
    "a rare bonus": at([300, 900], "reward", 2, 50),
    "a bonus that comes once": at([300], "reward", 2, 10.02),
    "bonuses of many sizes": lambda env: np.add.at(env.reward, env.done, env.random.uniform(10, 100)),
    "log-normal contact forces": contact_forces(lambda random, count: random.lognormal(3, 1.5, count), 0.3),
    "rare contact forces": contact_forces(lambda random, count: random.lognormal(4, 1, count), 0.002),
    "Pareto contact forces": contact_forces(lambda random, count: 10 * random.pareto(1.5, count), 0.5),
    "a curriculum in stages": curriculum(lambda step: 10.0 ** (step // 300)),
    "a curriculum in one leap": curriculum(lambda step: 30 if step > 500 else 1),
    "a smooth curriculum": curriculum(lambda step: 1.006**step),
    "a thing that falls off a table": falling_off_a_table,
}


@pytest.mark.parametrize("num_envs", [4, 64])
@pytest.mark.parametrize("name", HEALTHY)
def test_what_tasks_do_on_purpose_is_healthy(tmp_path, name, num_envs):
    assert watch_real(Walkers(HEALTHY[name], num_envs), tmp_path, 1200) == []


class Poisoned(gym.Wrapper):
    def __init__(self, env, name, value):
        super().__init__(env)
        self.name, self.value, self.steps = name, value, 0

    def step(self, action):
        self.steps += 1
        observation, reward, *rest = self.env.step(action)
        if self.steps == 50 and self.name == "reward":
            reward = self.value
        elif self.steps == 50 and self.name == "observation/policy":
            observation[1] = self.value
        return observation, reward, *rest


def pendulums(name, value, wrap=lambda env: env):
    return [lambda i=i: wrap(Poisoned(gym.make("Pendulum-v1"), name if i == 2 else "", value)) for i in range(4)]


def normalised_batch(name, value):
    vector = wrappers.vector
    return vector.NormalizeReward(vector.NormalizeObservation(gym.vector.SyncVectorEnv(pendulums(name, value))))


def batch_of_normalised(name, value):
    return gym.vector.SyncVectorEnv(
        pendulums(name, value, lambda env: wrappers.NormalizeReward(wrappers.NormalizeObservation(env)))
    )


POISONS = [
    (name, *poison) for name in ("reward", "observation/policy") for poison in ((1e9, "spike"), (math.nan, "nonfinite"))
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("make", [normalised_batch, batch_of_normalised])
@pytest.mark.parametrize(("name", "value", "kind"), POISONS)
def test_a_fault_beneath_gymnasiums_normalisers_is_blamed_on_its_env(tmp_path, make, name, value, kind):
    found = watch_real(make(name, value), tmp_path, 190)
    assert (brief(found), found[0]["step"]) == ([(kind, name, [2])], 50)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "value", "kind"), POISONS)
def test_a_fault_beneath_vec_normalize_is_blamed_on_its_env(tmp_path, name, value, kind):
    env = get_adapter("sb3").wrap(
        VecNormalize(DummyVecEnv(pendulums(name, value))), tmp_path, {"capture_anomalies": "warn"}
    )
    env.reset()
    for _ in range(190):
        env.step(np.zeros((4, 1)))
    env.close()
    assert brief(incidents(tmp_path)) == [(kind, name, [2])]


def test_the_reward_threshold_is_not_held_against_a_normalised_reward(tmp_path):
    inner = wrappers.NormalizeReward(gym.make("CartPole-v1"))
    env = wrap_sensor_capture(inner, tmp_path, {"capture_anomalies": "stop", "capture_anomalies_reward_threshold": 10})
    env.reset(seed=0)
    assert env.step(0)[1] > 10
    env.close()
    assert incidents(tmp_path) == []


def test_a_nan_from_above_a_normaliser_is_found_too(tmp_path):
    inner = Spoiled(normalised_batch("", 0), at([30], "observation", (1, 2), math.nan))
    (incident,) = watch_real(inner, tmp_path, 40)
    assert incident["message"].startswith("normalised/observation/policy[2] is nan in env 1 at step 30")


def test_reading_beneath_a_normaliser_changes_nothing_and_gives_true_returns(tmp_path):
    plain, inner, raw = normalised_batch("", 0), normalised_batch("", 0), batch(lambda: gym.make("Pendulum-v1"), 4)
    wrappers_before = str(inner)
    watched = wrap_sensor_capture(inner, tmp_path, Namespace(capture_anomalies="warn"))
    actions, returns = np.full((4, 1), 0.3), 0
    for env in (plain, watched, raw):
        env.reset(seed=0)
    for _ in range(200):
        for ours, theirs in zip(watched.step(actions)[:4], plain.step(actions), strict=False):
            assert np.array_equal(ours, theirs)
        returns += raw.step(actions)[1]
    assert np.array_equal(copy.deepcopy(watched).step(actions)[0], plain.step(actions)[0])
    watched.close()
    assert str(inner) == wrappers_before
    assert health(tmp_path)["episodes"]["returns"]["mean"] == pytest.approx(returns.mean())


@pytest.mark.parametrize(("usual", "noise", "leap"), [(-1, 0, 2e4), (1, 0, -1e8), (0, 0.003, 1.2e4)])
def test_a_leap_of_what_has_hardly_varied_never_stops(tmp_path, usual, noise, leap):
    def change(env):
        env.observation[:, 1:] /= 20
        env.observation[:, 0] = leap if env.steps >= START else usual + env.random.normal(0, noise, env.num_envs)

    class FromTheStart(Walkers):
        def reset(self, **_):
            self.observation = self.observe(np.zeros((self.num_envs, 2)))
            change(self)
            return self.observation, {}

    assert [incident["kind"] for incident in watch_real(FromTheStart(change), tmp_path, 300, "stop")] == ["spike"]


def test_a_steady_blow_up_is_not_followed_by_its_scale_though_a_counter_is(tmp_path):
    def grow(env):
        env.observation[:, 2] = env.steps
        env.observation[3, 1] = 20 * 1.01 ** max(env.steps - 600, 0)

    with pytest.raises(AnomalyError, match=r"policy\[1\]"):
        watch_real(Walkers(grow), tmp_path, 3500, "stop")
    assert len(incidents(tmp_path)) == 1


def test_a_blow_up_that_ends_its_episode_is_a_spike_also_the_first_time(tmp_path):
    def fall(env):
        env.done[:] = False
        if env.steps == START:
            env.done[4], env.reward[4] = True, -15_000

    assert brief(watch_real(Walkers(fall), tmp_path, 300)) == [("spike", "reward", [4])]


def test_a_glitch_that_now_and_then_falls_on_a_reset_is_one_incident(tmp_path):
    def glitch(env):
        env.done[3] = env.steps % 60 == 0
        env.observation[3, 1] = np.nan if env.steps % 30 == 0 else 20

    (incident,) = watch_real(Walkers(glitch), tmp_path, 310)
    assert incident["count"] == 10
