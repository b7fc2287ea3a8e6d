"""Episodes that have ended."""

from dataclasses import dataclass

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.data.arrays import Floats, Integers, Mask

TERMINATED = "terminated"
TRUNCATED = "truncated"


@dataclass(frozen=True, kw_only=True)
class Episode:
    env: int
    number: int
    """Among its env's episodes, as the index counts them."""
    global_step: int
    """Of its last step."""
    length: int
    episode_return: float
    terminated: bool
    truncated: bool
    terms: dict[str, bool]
    """Each termination term, at its last step."""

    @property
    def ended_by(self) -> str:
        """The terms that are set, with commas between, or failing any, the flag."""
        flag = TERMINATED if self.terminated else TRUNCATED
        return ",".join(name for name, is_set in self.terms.items() if is_set) or flag

    def record(self) -> JsonObject:
        return {
            "env": self.env,
            "episode": self.number,
            "global_step": self.global_step,
            "length": self.length,
            "return": json_number(self.episode_return),
            "ended_by": self.ended_by,
            TERMINATED: self.terminated,
            TRUNCATED: self.truncated,
        }


@dataclass(frozen=True, kw_only=True)
class Ended:
    """E episodes as (E,) arrays, in the order of their ends."""

    envs: Integers
    numbers: Integers
    global_steps: Integers
    lengths: Integers
    returns: Floats
    terminated: Mask
    truncated: Mask
    terms: dict[str, Mask]

    def causes(self) -> dict[str, Mask]:
        """By each way of ending. An episode that fails just as its time is up counts as terminated."""
        return {**self.terms, TERMINATED: self.terminated, TRUNCATED: self.truncated & ~self.terminated}

    def episode(self, index: int) -> Episode:
        return Episode(
            env=int(self.envs[index]),
            number=int(self.numbers[index]),
            global_step=int(self.global_steps[index]),
            length=int(self.lengths[index]),
            episode_return=float(self.returns[index]),
            terminated=bool(self.terminated[index]),
            truncated=bool(self.truncated[index]),
            terms={name: bool(flags[index]) for name, flags in self.terms.items()},
        )
