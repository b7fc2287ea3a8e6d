"""Showing each period's episodes to the rules of `--capture_endings`, and having their choices written."""

from isaaclab_capture.base.messages import Once, inform, warn
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.capture.endings.clips import RobotClips
from isaaclab_capture.capture.endings.rules import check_rules, start_rules
from isaaclab_capture.capture.endings.store import Kept
from isaaclab_capture.capture.endings.writer import EndingWriter
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.episodes import Ended, Episode
from isaaclab_capture.data.trees import is_capturing_graph
from isaaclab_capture.rollout.clip import Cut
from isaaclab_capture.rollout.pipeline import Consumer, Rollout
from isaaclab_capture.rollout.summary import Summary
from isaaclab_capture.simulators.registry import safely

__all__ = ["EndingKeeper", "check_rules"]


class EndingKeeper(Consumer):
    """Periods end at the multiples of `--capture_endings_every`. A flush writes the open one as a draft."""

    def __init__(self, rollout: Rollout, config: CaptureConfig, writer: EndingWriter) -> None:
        self._rollout = rollout
        self._config = config
        self._writer = writer
        self._period_end = (rollout.first_step // config.endings_every + 1) * config.endings_every
        self._rules = start_rules(config.endings, config.endings_length)
        self._clips = RobotClips(writer.store.folder, config.formats, len(config.endings))
        self._has_stale_first_frames = safely(rollout.target.simulator, "why_first_frames_are_stale", None) is not None
        self._told_of: object = None
        self._is_closed = False
        self._warnings = Once()

    def on_block(self, summary: Summary) -> None:
        self._writer.store.progress.advance(summary, self._writer.worker)
        if self._rollout.rings.plan is not self._told_of and summary.last_step > self._rollout.first_step:
            self._tell_limits()
        while True:
            if summary.ended is not None:
                self._consider(
                    summary.ended.between(self._period_end - self._config.endings_every + 1, self._period_end)
                )
            if summary.last_step < self._period_end:
                return
            self._period_end += self._config.endings_every
            self._publish(self._period_end - self._config.endings_every, is_draft=False)

    def _tell_limits(self) -> None:
        plan, num_envs = self._rollout.rings.plan, self._rollout.target.num_envs
        is_news = plan.candidates != getattr(self._told_of, "candidates", num_envs)
        self._told_of = plan
        for name, reason in self._rollout.rings.left_out_of_endings().items():
            self.skipped(name, reason, is_image=False)
        memory = format_size(self._config.endings_memory)
        if is_news and not plan.candidates:
            warn(f"No endings are kept, since not one env fits {memory}. Raise --capture_endings_memory.")
        elif is_news:
            inform(
                f"Endings: the first {plan.candidates} of {num_envs} envs are candidates, as many as fit {memory}. "
                f"All would need about {format_size(plan.for_all_candidates)} of --capture_endings_memory."
            )

    def _consider(self, ended: Ended) -> None:
        if len(ended):
            (candidates,) = (ended.envs < self._rollout.rings.plan.candidates).nonzero()
            for rule in self._rules.values():
                rule.consider(ended, candidates, self._rollout.rings.cut_ending)

    def _publish(self, global_step: int, *, is_draft: bool) -> None:
        """Have the leaders written. Unless that is a draft, the next period begins."""
        leaders = {name: choice for name, rule in self._rules.items() if (choice := rule.choice)}
        if not is_draft:
            self._rules = start_rules(self._config.endings, self._config.endings_length)
        # A flush may be a signal's, whose time is not to be spent here.
        if leaders and not self._writer.store.progress.is_at_rest and not self._writer.make_room():
            self._writer.count_as_dropped(len(leaders))
            leaders = {}
        chosen = {rule: self._kept(*leaders.pop(rule)) for rule in list(leaders)}
        self._writer.submit(chosen, global_step, self._clips, is_draft=is_draft)

    def _kept(self, episode: Episode, cut: Cut) -> Kept:
        clip = cut.ending(
            episode,
            resets_in_step=self._rollout.target.autoreset == "same_step",
            has_stale_first_frames=self._has_stale_first_frames,
        )
        return Kept(episode, self._rollout.rings.plan.candidates, clip)

    def skipped(self, name: str, reason: str, *, is_image: bool) -> None:
        self._warnings.warn(name, f"Endings lack {name}: {reason}.")

    def failed(self, error: Exception) -> None:
        self._warnings.warn(
            type(error), f"An ending may be missing, and training goes on: {type(error).__name__}: {error}"
        )

    def start_flush(self) -> None:
        if not self._is_closed and not is_capturing_graph():
            self._writer.store.progress.is_at_rest = True
            self._publish(self._rollout.global_step, is_draft=True)

    def flush(self) -> None:
        self._writer.wait()

    def start_close(self, seconds: float) -> bool:
        if not self._is_closed:
            if is_capturing_graph():
                return False
            self._is_closed = self._writer.store.progress.is_at_rest = True
            self._publish(self._rollout.global_step, is_draft=False)
        return self._writer.start_close(seconds)

    def close(self) -> None:
        self._writer.close()

    def describe(self) -> str:
        return self._writer.store.describe()
