"""The part of a session that follows whole episodes, and hands them to the log and to the endings."""

from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.capture.endings.keeper import EndingKeeper
from isaaclab_capture.capture.episodes.log import EpisodeLog
from isaaclab_capture.capture.episodes.tally import Tally
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree, is_capturing_graph
from isaaclab_capture.sources.target import Target

_BLOCK_STEPS = 64  # counted at once where no ring has to hold them; this spreads the cost of cold caches
_VALUES_ON_A_GPU = 2**20  # rewards that are left there instead, since each count is a wait
_MOST_STEPS_ON_A_GPU = 2048


class EpisodeWatch:
    """Periods end at the multiples of `period` steps. A flush writes the open one as a draft, to be replaced."""

    def __init__(
        self, target: Target, period: int, start: Earlier, log: EpisodeLog, endings: EndingKeeper | None
    ) -> None:
        self._num_envs = target.num_envs
        self._period = period
        self._tally = Tally(target, start)
        self._log = log
        self._endings = endings
        self._block_steps = _BLOCK_STEPS if endings is None else endings.block_steps
        steps_on_a_gpu = min(max(_VALUES_ON_A_GPU // target.num_envs, _BLOCK_STEPS), _MOST_STEPS_ON_A_GPU)
        self._gpu_block_steps = steps_on_a_gpu if endings is None else endings.block_steps
        self._is_taking_a_row = False
        self._is_closing = False
        self._warnings = Once()

    def on_reset(self, reset: Reset) -> None:
        self._is_taking_a_row = True
        try:
            self._count()  # first, since the new observation takes the place of the last step's
            self._tally.reset(reset.touched(self._num_envs))
            if self._endings is not None:
                self._endings.take_reset(self._tally.global_step, reset)
        finally:
            self._is_taking_a_row = False

    def before_step(self, action: Tree) -> None:
        if self._endings is not None:
            self._endings.take_action(self._tally.global_step + 1, action)

    def on_step(self, step: Step) -> None:
        self._is_taking_a_row = True
        try:
            self._take_step(step)
        finally:
            self._is_taking_a_row = False

    def _take_step(self, step: Step) -> None:
        tally = self._tally
        try:
            tally.add(step)
            if self._endings is not None:
                self._endings.take_step(tally.global_step, step)
        finally:
            if tally.global_step % self._period == 0:
                self._count()
                self._publish(is_draft=False)
            elif tally.uncounted_steps >= (self._gpu_block_steps if tally.is_on_gpu else self._block_steps):
                self._count()

    def _count(self) -> None:
        ended = self._tally.count()
        if ended is None:
            return
        self._log.add(ended)
        if self._endings is not None:
            self._endings.consider(ended)

    def _publish(self, *, is_draft: bool) -> None:
        now = self._tally.global_step
        self._log.publish(now, is_draft=is_draft)
        if self._endings is not None:
            self._endings.publish(self._tally.episode, now, is_draft=is_draft)

    def _publish_so_far(self, *, is_draft: bool) -> None:
        # A signal or the garbage collector may have interrupted a step, or a learner that captures a graph.
        try:
            if not self._is_taking_a_row and not is_capturing_graph():
                self._count()
        except Exception as error:
            self.failed(error)
        self._publish(is_draft=is_draft)

    def failed(self, error: Exception) -> None:
        reraise_if_from_handler(error)
        self._warnings.warn(
            type(error),
            f"Some episodes are missing from the returns and endings, and training goes on: "
            f"{type(error).__name__}: {error}",
        )

    def start_flush(self) -> None:
        if not self._is_closing:
            self._publish_so_far(is_draft=True)

    def flush(self) -> None:
        self.start_flush()
        if self._endings is not None:
            self._endings.writer.wait()

    def start_close(self, seconds: float) -> bool:
        """Whether the endings are written within `seconds`. If not, their thread finishes by itself."""
        if not self._is_closing:
            self._publish_so_far(is_draft=False)
            self._is_closing = True
        return self._endings is None or self._endings.start_close(seconds)

    def close(self) -> None:
        self.start_close(0)
        if self._endings is not None:
            self._endings.writer.close()

    def describe(self) -> str:
        return "" if self._endings is None else self._endings.writer.store.describe()
