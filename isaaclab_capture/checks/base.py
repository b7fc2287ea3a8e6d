"""What a check is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar, cast

from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding

Helper = TypeVar("Helper")

SIMULATOR_WARM_UP_STEPS = 32
"""How long a renderer that has just started may show nothing."""


@dataclass(frozen=True, kw_only=True)
class RunContext:
    """What a check is told about its run. It finds this as `self.context`."""

    env_ids: Sequence[int]
    """The env at each position along a window's N."""
    is_recorded: bool
    """True for a dataset: every stored picture is shown, and a finding may wait for `finish`."""
    is_lossy: bool = False
    """Its pictures come from a video, whose encoder redraws even a still one."""
    warm_up_steps: int = 0
    """How long a camera may be empty at the beginning."""
    reward_threshold: float | None = None
    action_bounds: Callable[[], tuple[Floats, Floats] | None] = lambda: None
    """The lowest and highest value of a bare action's elements, as the env states them now. Trainers narrow them."""
    episode_limit: int | None = None
    """The longest episode in steps, if the env states it."""
    is_finite_horizon: bool = False
    """The task says that its time limit is a true end."""
    why_first_frames_are_stale: str | None = None
    """If a setting of the simulator makes each episode's first frame stale: sentences that name it."""
    reward_weights: Callable[[], Mapping[str, float]] = dict
    """Gives the current weight of each reward term."""
    note: Callable[[str], None] = lambda text: None
    """Takes a sentence about something unusual that was let pass."""
    doubt: Callable[[FieldSpec], None] = lambda spec: None
    """Asks for the next sample of a picture to come soon. A camera that only the checks read is sampled ever less."""
    _helpers: dict[object, object] = field(default_factory=dict, init=False)

    def shared(self, make: Callable[["RunContext"], Helper]) -> Helper:
        """Get a helper that several checks share, so that its work is done once.

        Args:
            make: Makes the helper from this context. It is called once in a run.
        """
        if make not in self._helpers:
            self._helpers[make] = make(self)
        return cast(Helper, self._helpers[make])


class Check(ABC):
    """Finds faults in one run, a window at a time and in order. docs/writing-a-check.md has an example.

    A lasting fault may be yielded again for each window: the findings are joined into one. An exception costs one
    warning, and the check is given the next window as usual.

    Args:
        context: What is known of the run.
    """

    kinds: ClassVar[tuple[str, ...]] = ()
    """The kinds that it reports besides the name of its entry point, so that a user can mute them."""

    def __init__(self, context: RunContext) -> None:
        self.context = context

    @abstractmethod
    def check(self, window: Window) -> Iterable[Finding]:
        """Judge the next rows of the run. Live, this runs on the training thread.

        Args:
            window: T rows of N envs. Its arrays are valid only during the call, and must not be changed.

        Returns:
            The faults that they show.
        """

    def notices(self) -> Iterable[Finding]:
        """The notices about all rows so far. It is asked for each health report, and each answer replaces the last."""
        return ()

    def finish(self) -> Iterable[Finding]:
        """The faults that could be judged only at the end of the run."""
        return ()
