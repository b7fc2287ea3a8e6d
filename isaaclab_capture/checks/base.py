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
    """What a driver tells the checks about the run that their windows come from."""

    env_ids: Sequence[int]
    """The env at each position along a window's N."""
    is_recorded: bool
    """The run is over, so every stored picture is shown, and a verdict may wait for `finish`."""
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
    """As the simulator gives it."""
    reward_weights: Callable[[], Mapping[str, float]] = dict
    """Those that the task states now, by term."""
    note: Callable[[str], None] = lambda text: None
    """Takes a sentence about something unusual that was let pass."""
    doubt: Callable[[FieldSpec], None] = lambda spec: None
    """Asks for the next sample of a picture to come soon. Those of a camera that only the checks read grow rare."""
    _helpers: dict[object, object] = field(default_factory=dict, init=False)

    def shared(self, make: Callable[["RunContext"], Helper]) -> Helper:
        """The run's one `make(self)`, for work that several checks need."""
        if make not in self._helpers:
            self._helpers[make] = make(self)
        return cast(Helper, self._helpers[make])


class Check(ABC):
    """Judges one run, a window at a time and in order. docs/writing-a-check.md has an example.

    A lasting fault may be yielded again for each window: the drivers join the findings into one. An exception costs
    one warning, and the check is given the next window as usual.
    """

    kinds: ClassVar[tuple[str, ...]] = ()
    """The kinds that it reports besides the name of its entry point, so that a user can mute them."""

    def __init__(self, context: RunContext) -> None:
        self.context = context

    @abstractmethod
    def check(self, window: Window) -> Iterable[Finding]:
        """The faults that `window` shows. Its arrays are valid only during the call, and must not be changed."""

    def notices(self) -> Iterable[Finding]:
        """What is worth a look in all that it has seen so far. Asked for each health report, and replaces the last."""
        return ()

    def finish(self) -> Iterable[Finding]:
        """The faults that could be judged only at the end of the run."""
        return ()
