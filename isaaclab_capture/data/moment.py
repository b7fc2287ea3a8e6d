"""What goes with saved frames: the stream that each is filed under, and the small values of their row."""

from dataclasses import dataclass, field

from isaaclab_capture.data.arrays import HostArray, Integers, Mask


@dataclass(frozen=True)
class Stream:
    """One output of one sensor."""

    sensor: str
    data_type: str
    name: str
    """`<sensor>/<data_type>`, unique in the run."""
    folder: str
    """The same as two safe path components."""


@dataclass(eq=False)
class Moment:
    """One saved reset or step. The arrays are (V,), for the envs in `env_ids`."""

    global_step: int
    episode: int
    step: int
    env_ids: tuple[int, ...]
    episodes: Integers
    steps: Integers
    rewards: HostArray | None
    """None at a call of `reset()`."""
    terminated: Mask
    truncated: Mask
    actions: dict[str, HostArray] = field(default_factory=dict)
    """(V,...) by key, which is "" for a bare array. Filled only if a sink sets `needs_actions`."""
    observations: dict[str, HostArray] = field(default_factory=dict)
    """(V,...) by key: those that are numbers. Like `poses`, filled only if a sink sets `needs_observations`."""
    poses: dict[str, HostArray] = field(default_factory=dict)
    """(V,P) by camera, where there are several and the simulator knows how they stand."""
    terms: dict[str, HostArray] = field(default_factory=dict)
    """(V,...) by `<kind>/<name>`, such as `termination/time_out`. A steps file stores any that it is given."""
