"""From a live run's findings to sentences: in which order they are told, and what went bad first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, Severity, name_envs
from isaaclab_capture.data.ignored import rule_for
from isaaclab_capture.data.places import place_of
from isaaclab_capture.monitor.causes import Causes
from isaaclab_capture.rollout.ring import Ring

_MEMORY_OF_CAUSE = (
    100  # steps in which a bad observation or reward can still reach an action, through a rollout's update
)


def is_about_numbers(finding: Finding) -> bool:
    """Whether it is about single values at a known step, rather than about what a camera shows."""
    if not finding.spec.is_picture:
        return True
    return finding.kind in ("nonfinite", "spike") and finding.spec.role is Role.OBSERVATION


def in_telling_order(findings: list[Finding], streams: Sequence[FieldSpec]) -> list[Finding]:
    """Numbers in the order of events, then pictures in that of `streams`. The first to be told explains the others."""

    def place(finding: Finding) -> tuple[int, int, int]:
        if is_about_numbers(finding):
            return 0, finding.step, finding.spec.place_in_chain
        return 1, streams.index(finding.spec) if finding.spec in streams else len(streams), 0

    return sorted(_joined(findings), key=place)


def _joined(findings: list[Finding]) -> list[Finding]:
    """One finding for all envs in which a fault began at one step."""
    joined: dict[object, Finding] = {}
    for finding in findings:
        # A doubtful one stays itself, since its check may yet withdraw it.
        is_certain = finding.severity is Severity.CERTAIN
        key = (finding.kind, finding.field, finding.term, finding.step) if is_certain else finding
        if key in joined:
            finding = replace(joined[key], envs=list(dict.fromkeys(joined[key].envs + finding.envs)))
        joined[key] = finding
    return list(joined.values())


def _subject(finding: Finding) -> str:
    if finding.spec.terms:
        return place_of(finding.spec, finding.element, finding.term).label
    name = finding.field if finding.term is None else f"{finding.field} term `{finding.term}`"
    return name + finding.spec.name_element(finding.element)


def notice_sentence(notice: Finding) -> str:
    return f"{_subject(notice)} {notice.message}. {notice.detail}".rstrip()


def with_muting(sentence: str, finding: Finding) -> str:
    return f"{sentence} (To mute: --capture_anomalies_ignore {rule_for(finding.kind, finding.path)})"


class Wording:
    """Takes findings in telling order."""

    def __init__(self, ring: Ring, causes: Causes) -> None:
        self._ring = ring
        self._causes = causes
        self._shown_to_learner: Finding | None = None
        """The latest observation or reward that was not finite."""

    def teller(self, finding: Finding) -> Callable[[], str]:
        """What gives its message, until the next row is taken. Most are sightings of a known fault, and need none."""
        is_bad_number = finding.kind == "nonfinite" and is_about_numbers(finding)
        cause = self._cause(finding) if is_bad_number else ""
        return cache(partial(self._message, finding, cause))

    def _message(self, finding: Finding, plain_cause: str) -> str:
        subject, step = _subject(finding), first_step(finding)
        if not is_about_numbers(finding):
            sentence = f"In {name_envs(finding.envs)}, {subject} {finding.message}. First seen at step {step}."
            return f"{sentence} {finding.detail}".rstrip()
        first, *others = finding.envs  # the message quotes the first one's value
        also = f" (also {name_envs(others)})" if others else ""
        when = f"at step {step}"
        if finding.kind == "spike" and finding.end_step > step:
            when = f"since step {step}, by step {finding.end_step}"
        sentences = [f"{subject} {finding.message} in env {first}{also} {when}."]
        cause = self._causes.verdict(finding) or plain_cause
        sentences += [cause, finding.detail] if plain_cause else [finding.detail, cause]
        return " ".join(filter(None, [*sentences, *self._causes.circumstances(finding)]))

    def _cause(self, finding: Finding) -> str:
        if finding.spec.role is Role.ACTION:
            return self._cause_of_action(finding)
        if finding.spec.role is Role.OBSERVATION or self._causes.spoils_the_reward(finding):
            self._shown_to_learner = finding
        if self._causes.follows_a_bad_action(finding):
            return "The action went bad first."
        # A finding at a reset says so itself, and had no action.
        return "The env went bad first." if finding.detail else "The env went bad first: its action was finite."

    def _cause_of_action(self, finding: Finding) -> str:
        earlier = self._shown_to_learner
        if earlier is not None and finding.step - earlier.end_step <= _MEMORY_OF_CAUSE:
            what = "observation" if earlier.spec.role is Role.OBSERVATION else "reward"
            return f"The env went bad first: {name_envs(earlier.envs)} gave a non-finite {what} at step {earlier.step}."
        if sky := observation_with_sky(self._ring):
            return f"The action went bad first, unless the policy took NaN or inf from the sky in {sky}."
        return "The action went bad first: the observations before it were finite."


def first_step(finding: Finding) -> int:
    """Only a number can be placed at the first reset, which is step 0."""
    return finding.step if is_about_numbers(finding) else max(finding.step, 1)


def observation_with_sky(ring: Ring) -> str | None:
    """The name of one whose pixels may rightly be infinite, so that no check says if they are."""
    specs = (column.spec for column in ring.columns.values())
    return next((spec.name for spec in specs if spec.role is Role.OBSERVATION and spec.may_show_sky), None)
