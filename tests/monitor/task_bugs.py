"""Bugs of tasks, planted in the scripted robot, and healthy tasks that look much like them."""

import gymnasium as gym
import numpy as np

from isaaclab_capture.simulators import Names, Term
from tests.monitor.walker import JOINTS, Biped

EARLY, LATE = 600, 2200


class Task(Biped):
    """Its actor sees with noise what its critic sees without. `finish` may change `reward` and the two flags."""

    max_episode_length = 150

    def __init__(self, seed=0, weights=(), groups=("policy", "critic"), has_names=True, **hooks):
        super().__init__(seed, **hooks)
        self.weights.update({"action_rate": -0.15, **dict(weights)})
        self.groups, self.has_names = groups, has_names
        self.stiffness, self.limits = 2.0, np.full(JOINTS, 20.0)
        self.angles = self.random.normal(0, 0.1, self.angles.shape)
        self.first_angles, self.history = self.angles.copy(), [self.angles] * 3
        self.command = self.random.uniform(-1, 1, (self.num_envs, 3))
        self.hook("start")
        self.observe()

    def observe(self):
        exact = super().observe()["policy"]
        self.history = [self.angles.copy(), *self.history[:2]]
        noisy = exact + self.random.uniform(-0.01, 0.01, exact.shape).astype(np.float32)
        return {group: noisy if group == "policy" else exact for group in self.groups}

    def step(self, action):
        observation, self.reward, self.terminated, self.truncated, info = super().step(action)
        self.hook("finish")
        return observation, self.reward, self.terminated, self.truncated, info

    def terms(self):
        terms = super().terms()
        terms.effort = {"legs": np.clip(self.stiffness * self.speeds, -self.limits, self.limits)}
        terms.effort_limit = {"legs": self.limits}
        return terms

    def names(self):
        terms = [Term(name, values.shape[1:]) for name, values in self.seen.items()] if self.has_names else ()
        motors = {"legs": [f"motor_{index}" for index in range(JOINTS)]}
        return Names(observation=dict.fromkeys(self.groups, terms), motors=motors, commands=["command"])

    def state(self):
        position = 2.5 * np.arange(self.num_envs)[:, None] + self.velocity
        return super().state() | {"command": self.command, "position": position, "mass": 1 + self.first_angles[:, 0]}


def tasks(**options):
    return lambda seed: Task(seed, **options)


def seeing(options=(), **terms):
    return tasks(see=lambda env: env.seen.update({name: read(env) for name, read in terms.items()}), **dict(options))


def paying(options=(), **terms):
    def pay(env):
        env.paid.update({name: read(env) for name, read in terms.items()})

    return tasks(pay=pay, **dict(options))


def time_out_terminates(env):
    env.terminated, env.truncated = env.done, env.done & False


def floor(env):
    env.reward = np.maximum(env.reward, 0)


def charge_for_falling(env):
    env.paid["fall"] = -0.02 * env.terminated
    env.reward = env.reward + env.paid["fall"]


def restore_first_state(env):
    env.angles[env.done], env.speeds[env.done] = env.first_angles[env.done], 0


def start_at_origins(env):
    env.angles[env.done], env.speeds[env.done] = 0, 0


def sink_some(env):
    env.velocity[3:9, 2] = 6


def clip_after_wrapping(env):
    env.action_space = gym.spaces.Box(-0.1, 0.1, (JOINTS,))
    np.clip(env.next_action, -0.1, 0.1, out=env.next_action)


def stiffen(env):
    env.stiffness = 400


def freeze_from_200(env):
    env.kept = env.angles.copy() if env.steps < 200 else env.kept
    return env.kept


def switch_off_at_200(env):
    env.weights["bounce"] *= env.steps < 200


def learn_slowly(env):
    env.next_action *= np.exp(-env.steps / 3000)


def rare_and_then_never(env):
    return -1e-3 * env.angles[:, 0] ** 2 * (env.random.random(env.num_envs) < 1 - env.steps / 250)


def flat_scan(env):
    return np.repeat(env.angles[:, :1] + 0.5, 40, axis=1)


def trot(env):
    return np.sin(0.3 * env.steps + np.arange(env.num_envs)[:, None] + [0, 3.14, 3.14, 0]) > 0


COSTLY = {"weights": {"action_rate": -1.0}}
UNNAMED = {"has_names": False}

# The notices that each must get, as kind and term; the steps that this takes; and what makes the task from a seed.
BUGS = {
    "a time limit without its flag": ({("timeout_as_failure", "time_out")}, EARLY, tasks(finish=time_out_terminates)),
    "two reward terms call one function": (
        {("copies", "smoothness")},
        EARLY,
        paying(smoothness=lambda env: 0.3 * env.paid["action_rate"]),
    ),
    "speeds are read with the angles' getter": ({("copies", "speeds")}, EARLY, seeing(speeds=lambda env: env.angles)),
    "the same in a bare vector": ({("copies", None)}, EARLY, seeing(UNNAMED, speeds=lambda env: env.angles)),
    "a history holds one buffer": ({("copies", "past")}, EARLY, seeing(past=lambda env: np.tile(env.speeds, 3))),
    "both feet are the left one": ({("copies", "feet")}, EARLY, seeing(feet=lambda env: env.speeds[:, [0, 0]])),
    "penalties are floored": ({("floored", None)}, LATE, tasks(finish=floor, weights={"action_rate": -1.5})),
    "a negative function has a negative weight": (
        {("wrong_sign", "bounce")},
        EARLY,
        paying(bounce=lambda env: -env.paid["bounce"]),
    ),
    "a reset restores the first state": ({("same_starts", None)}, EARLY, tasks(restart=restore_first_state)),
    "some envs start below a limit": ({("short_episodes", "fell")}, EARLY, tasks(move=sink_some)),
    "a reward term stops": (
        {("stalled", "track")},
        EARLY,
        paying(track=lambda env: env.paid["track"] * (env.steps < 200)),
    ),
    "joints are read only at the start": (
        {("constant", "joint_pos")},
        EARLY,
        seeing(joint_pos=lambda env: env.first_angles),
    ),
    "a sensor stops": ({("stalled", "angles")}, EARLY, seeing(angles=freeze_from_200)),
    "a sensor never starts": ({("constant", "imu")}, EARLY, seeing(imu=lambda env: 0 * env.velocity)),
    "one encoder is dead": (
        {("constant", "joint_vel")},
        EARLY,
        seeing(joint_vel=lambda env: env.speeds * (np.arange(JOINTS) > 0)),
    ),
    "the trainer clips the actions": ({("saturated", None)}, EARLY, tasks(act=clip_after_wrapping)),
    "the motors are at their limits": ({("saturated", None)}, EARLY, tasks(start=stiffen)),
    "falling is cheaper than walking": ({("ending_pays", None)}, LATE, tasks(**COSTLY)),
    "one term outweighs the rest": (
        {("dominant", "track")},
        LATE,
        tasks(weights={"track": 100.0}),
    ),
}

HEALTHY = {
    name: (set(), steps, make)
    for name, steps, make in (
        ("plain", LATE, tasks()),
        ("two groups that are the same", EARLY, tasks(groups=("actor", "critic"))),
        ("a term beside its own history", EARLY, seeing(past=lambda env: np.hstack([env.angles, *env.history]))),
        ("the last action and its target", EARLY, seeing(scaled=lambda env: 0.25 * env.action)),
        ("commands that are zero", EARLY, seeing(velocity_commands=lambda env: 0 * env.command)),
        ("a history of commands in a bare vector", EARLY, seeing(UNNAMED, past=lambda env: np.tile(env.command, 3))),
        ("a scan of flat ground", EARLY, seeing(height_scan=flat_scan)),
        ("a scan of flat ground in a bare vector", EARLY, seeing(UNNAMED, ground=flat_scan)),
        ("feet that touch down in pairs", EARLY, seeing(feet=trot)),
        ("masses that are drawn once", EARLY, seeing(link_mass=lambda env: 1 + env.first_angles)),
        ("passive joints", EARLY, seeing(joint_effort=lambda env: env.speeds * (np.arange(JOINTS) > 2))),
        ("a fixed start at each env's origin", EARLY, tasks(restart=start_at_origins)),
        ("a penalty that is learned away", LATE, paying(limits=rare_and_then_never)),
        ("a curriculum switches a term off", EARLY, tasks(move=switch_off_at_200)),
        ("a large bonus for being alive", LATE, paying(alive=lambda env: np.full(env.num_envs, 1.0))),
        ("a negative reward, early", EARLY, tasks(**COSTLY)),
        ("a floor, early", EARLY, tasks(finish=floor, weights={"action_rate": -1.5})),
        ("a negative reward that is rising", LATE, tasks(act=learn_slowly, weights={"action_rate": -1.5})),
        ("a negative reward, and a charge for ending", LATE, tasks(finish=charge_for_falling, **COSTLY)),
    )
}
