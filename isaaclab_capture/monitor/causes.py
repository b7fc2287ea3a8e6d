"""Following a bad number back through the ring, to the link between the action and it that left its range first."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.scales import Scale, Scales
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import SAMPLED_ENVS
from isaaclab_capture.data.arrays import Floats, HostArray, index_of, to_host
from isaaclab_capture.data.fields import CHAIN, FieldSpec, Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.places import place_of
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.ring import Column, Ring
from isaaclab_capture.rollout.rings import Rings
from isaaclab_capture.storage import steps_schema as schema

_LINKS = (Role.ACTION, Role.APPLIED_ACTION, Role.SIMULATOR_STATE, Role.OBSERVATION)
_LONGEST_DELAY = 8  # rows from a cause to its effect, as with a delayed actuator
_ECHO_ROWS = 3  # in which an observation must follow the action, to within this share:
_ECHO_TOLERANCE = 0.05


@dataclass(frozen=True)
class TracedCause:
    """Where a finding came from, and the parts of the message that says so."""

    finding: Finding
    """For a spike, the finding at the link where it began. Otherwise the finding that was traced."""
    suspect: str | None = None
    advice: str = ""
    """Where to look, as the end of the first sentence."""
    evidence: tuple[str, ...] = ()
    """The sentences that follow the first."""
    reason: str = ""
    """A clause that comes before the advice."""


class _Departure(NamedTuple):
    """One element of one env, from the row at which it began to leave its range."""

    order: tuple[int, int]
    """The row at which it was first far out, and its place in the chain."""
    spec: FieldSpec
    element: int
    rows: list[Row]
    values: Floats
    usual: float
    is_from_reset: bool

    @property
    def label(self) -> str:
        return place_of(self.spec, index_of(self.element, self.spec.shape)).label

    @property
    def message(self) -> str:
        first, last = self.values[0], self.values[-1]
        return f"grew from {first:.3g} to {last:.3g}" if abs(last) > abs(first) else f"is {first:.6g}"


def is_traceable(finding: Finding) -> bool:
    """Whether it is about single values at a known step, rather than about what a camera shows."""
    return finding.kind in ("nonfinite", "spike") and finding.spec.role in CHAIN


def observation_with_sky(ring: Ring) -> str | None:
    """The name of one whose pixels may rightly be infinite, so that no check says if they are."""
    specs = (column.spec for column in ring.columns.values())
    return next((spec.name for spec in specs if spec.role is Role.OBSERVATION and spec.may_show_sky), None)


def _restarts(row: Row, env: int) -> bool:
    """Whether `env` was reset at `row`, whose action and reward are then still of the episode before."""
    return row.began is not None and row.began[env] == row.global_step


def _values(column: Column, rows: list[Row], envs: int | slice) -> HostArray:
    """(R,D), or (R,V,D) for a slice."""
    values = to_host(column.padded([row.number for row in rows], envs)).copy()
    return values.reshape(*values.shape[: 1 + isinstance(envs, slice)], -1)


class Causes:
    """Traces findings back through the ring, which must still have their steps. Reading it waits for a GPU."""

    def __init__(self, rings: Rings, scales: Scales) -> None:
        self._rings = rings
        self._ring = rings.recent
        self._scales = scales

    def blame_term(self, finding: Finding) -> Finding:
        """Turn a finding about the whole reward into one about the term that accounts for it, if one does."""
        terms = self._ring.columns.get(schema.REWARD_TERMS)
        if finding.spec.name != schema.REWARD or terms is None or not is_traceable(finding):
            return finding
        row = self._rows_up_to(finding)[-1:]
        if not row:
            return finding
        values, reward = _values(terms, row, finding.envs[0])[0], self._reward(row[0], finding.envs[0])
        sizes = np.where(np.isnan(values), np.inf, np.abs(values))
        largest = int(sizes.argmax())
        if sizes[largest] < (abs(reward) / 2 if np.isfinite(reward) else np.inf):
            return finding
        detail = f"The reward {finding.message}. {finding.detail}".rstrip()
        message = f"is {values[largest]:.6g}"
        return replace(
            finding, spec=terms.spec, element=(largest,), term=None, message=message, detail=detail, worst=None
        )

    def reaches_the_learner(self, finding: Finding) -> bool:
        """Whether a non-finite value is in what the learner gets. A simulator may leave such a term out of the sum."""
        if finding.spec.role is not Role.REWARD_TERMS:
            return finding.spec.role in (Role.OBSERVATION, Role.REWARD)
        rows = self._rows_up_to(finding)
        return bool(rows) and not np.isfinite(self._reward(rows[-1], finding.envs[0]))

    def _reward(self, row: Row, env: int) -> float:
        column = self._ring.columns.get(schema.REWARD)
        return np.nan if column is None else float(_values(column, [row], env)[0, 0])

    def _rows_up_to(self, finding: Finding) -> list[Row]:
        """The ring's rows up to the finding's, or none if the ring no longer has that."""
        rows = [row for row in self._rings.recent_rows() if row.global_step <= finding.step]
        is_from_reset = finding.kind == "nonfinite" and "reset()" in finding.detail
        while len(rows) > 1 and not (rows[-1].is_step or is_from_reset):
            rows.pop()
        return rows if rows and rows[-1].global_step == finding.step else []

    def trace(self, finding: Finding) -> TracedCause:
        rows, env = self._rows_up_to(finding), finding.envs[0]
        if not rows or not is_traceable(finding):
            return TracedCause(finding, evidence=(finding.detail,))
        departures = list(filter(None, (self._departure(column, rows, finding) for column in self._links(finding))))
        if any(each.spec.role is Role.ACTION and self._echo(each, env) for each in departures):
            departures = [each for each in departures if each.spec.role is not Role.OBSERVATION]
        first = min(departures, key=lambda departure: departure.order, default=None)
        cause = self._of_link(finding, first, rows) if first else self._of_own_field(finding, rows[-1])
        evidence = (*cause.evidence, *self._circumstances(finding, rows[-1], env))
        return replace(cause, evidence=evidence)

    def _links(self, finding: Finding) -> list[Column]:
        columns = [column for column in self._ring.columns.values() if column.spec.role in _LINKS]
        whole = [each for each in columns if each.form.shape == each.spec.shape and not each.spec.is_picture]
        if self._has_state and finding.spec.role in (Role.REWARD, Role.REWARD_TERMS):  # a reward is not made from those
            whole = [each for each in whole if each.spec.role is not Role.OBSERVATION]
        return [column for column in whole if column.spec in self._scales]

    @property
    def _has_state(self) -> bool:
        return any(spec.role is Role.SIMULATOR_STATE and spec.name == schema.STATE for spec in self._scales)

    def _history(self, column: Column, rows: list[Row], env: int, effect: Role) -> tuple[list[Row], HostArray, int]:
        """The rows that can have led to an `effect` at the last, their values, and where its episode begins, or -1."""
        role = column.spec.role
        restarts = [position for position, row in enumerate(rows) if _restarts(row, env)]
        if restarts[-1:] == [len(rows) - 1] and rows[-1].is_step and effect is not Role.OBSERVATION:
            restarts.pop()  # at a step that ends an episode, only the observation shows the next one
            rows = rows[:-1] if CHAIN.index(role) > CHAIN.index(effect) or role is Role.OBSERVATION else rows
        elif CHAIN.index(role) > CHAIN.index(effect):
            rows = rows[:-1]
        if not rows:
            return [], np.zeros(0), -1
        values, begin = _values(column, rows, env), restarts[-1] if restarts else -1
        for after in self._ring.columns.values() if role is Role.SIMULATOR_STATE and 0 <= begin < len(rows) else ():
            is_its_own = (after.spec.name, after.spec.terms) == (schema.STATE_AFTER_RESET, column.spec.terms)
            if is_its_own and after.present([rows[begin].number]):
                values[begin] = _values(after, [rows[begin]], env)[0]
        return rows, values, begin

    def _departure(self, column: Column, all_rows: list[Row], finding: Finding) -> _Departure | None:
        scale = self._scales[column.spec]
        rows, values, begin = self._history(column, all_rows, finding.envs[0], finding.spec.role)
        if not rows or values.shape[1] != len(scale.values):
            return None
        ratios = scale.departures(values)
        is_far = ratios.max(axis=1) > THRESHOLDS.departure
        is_far[: max(begin + (column.spec.role in (Role.ACTION, Role.APPLIED_ACTION)), 0)] = False
        lately = [
            position
            for position in np.flatnonzero(is_far)
            if rows[position].number >= all_rows[-1].number - _LONGEST_DELAY
        ]
        if not lately:
            return None
        far = last = int(lately[0])
        while far > 0 and is_far[far - 1]:
            far -= 1
        element = int(ratios[far].argmax())
        sizes, start = np.abs(values[:, element]), far
        while last + 1 < len(rows) and sizes[last + 1] > sizes[last]:
            last += 1
        if far > 0 and ratios[far - 1, element] > 1:  # it came by degrees
            while start > 0 and 0 < sizes[start - 1] < sizes[start]:
                start -= 1
        own = values[start : last + 1, element].astype(np.float64)
        order = rows[far].number, column.spec.place_in_chain
        is_from_reset = far == begin
        usual = float(scale.values[element])
        return _Departure(order, column.spec, element, rows[start : last + 1], own, usual, is_from_reset)

    def _of_link(self, finding: Finding, first: _Departure, rows: list[Row]) -> TracedCause:
        env, step = finding.envs[0], first.rows[0].global_step
        usual = f"It is usually within ±{first.usual:.3g}." if first.usual else ""
        own = place_of(finding.spec, finding.element, finding.term).label
        if finding.kind == "spike" and (first.spec, first.rows[0].global_step) != (finding.spec, finding.step):
            followed = f"{own} followed: it {finding.message} at step {finding.step}." if own != first.label else ""
            evidence = (usual, followed)
            finding = replace(
                finding,
                spec=first.spec,
                element=index_of(first.element, first.spec.shape),
                term=None,
                step=step,
                message=first.message,
                last_step=max(finding.end_step, step),
                worst=float(first.values[-1]),
            )
        elif first.spec == finding.spec and step == finding.step:
            evidence = (finding.detail, "")
        else:
            value = first.values[0]
            evidence = (finding.detail, f"What went wrong first is {first.label}: it was {value:.3g} at step {step}.")
        role = first.spec.role
        if role is Role.ACTION:
            suspect, advice, more = self._of_action(first, rows, env)
        elif role is Role.APPLIED_ACTION:
            suspect, advice, more = "term", "look at this action term", "The raw action was ordinary."
        elif first.is_from_reset and (role is Role.SIMULATOR_STATE or not self._has_state):
            suspect, advice, more = "reset", "look at how the env is reset", "That was right after a reset."
        elif role is Role.SIMULATOR_STATE:
            suspect, advice = "physics", "look at the physics"
            action = self._quote_action(rows, env)
            more = f"The state went bad first{action}. Contacts, gains, the time step and pushes can do that."
        elif self._has_state:
            return replace(self._of_own_field(finding, rows[-1]), evidence=evidence)
        else:
            suspect, advice, more = None, "look at the env", "The env went bad first: its action was finite."
        return TracedCause(finding, suspect, advice, (*evidence, more))

    def _of_action(self, first: _Departure, rows: list[Row], env: int) -> tuple[str, str, str]:
        column = next(column for column in self._ring.columns.values() if column.spec == first.spec)
        scale = self._scales[first.spec]
        if (leap := self._leap_of_all(column, scale, rows)) is not None:
            evidence = f"The actions of most envs leapt together at step {leap}, as after an update that was too large."
            return "learner", "look at the learner, and its learning rate", evidence
        if echo := self._echo(first, env):
            evidence = f"{echo} shows the policy that action, so a large one can bring a larger one. Clip the actions."
            return "policy", "look at the policy's loop through its last action", evidence
        evidence = "The action went bad first."
        if not np.isfinite(first.values[0]) and (sky := observation_with_sky(self._ring)):
            evidence = f"The action went bad first, unless the policy took NaN or inf from the sky in {sky}."
        return "policy", "look at the policy, and whether its actions are clipped", evidence

    def _leap_of_all(self, column: Column, scale: Scale, rows: list[Row]) -> int | None:
        """The step at which the typical env's action leapt out of its range, if it is still out."""
        steps = [row for row in rows if row.is_step]
        if self._ring.num_envs < 2 or len(steps) < 2:
            return None
        ratios = scale.departures(_values(column, steps, slice(SAMPLED_ENVS))).max(axis=2)
        typical = np.sort(ratios, axis=1)[:, (ratios.shape[1] - 1) // 2]
        within = np.flatnonzero(typical <= 1)
        if not len(within) or within[-1] == len(steps) - 1:
            return None
        before, after = typical[within[-1] : within[-1] + 2]
        return steps[within[-1] + 1].global_step if after > THRESHOLDS.departure * before else None

    def _echo(self, action: _Departure, env: int) -> str:
        """The label of an observation that is a multiple of the action as it grows, if there is one."""
        rows, actions = action.rows[-_ECHO_ROWS:], action.values[-_ECHO_ROWS:]
        if _restarts(rows[-1], env):
            rows, actions = rows[:-1], actions[:-1]
        for column in self._ring.columns.values() if len(rows) > 1 else ():
            if column.spec.role is Role.OBSERVATION and column.form.shape == column.spec.shape and column.spec.is_float:
                factors = _values(column, rows, env) / actions[:, None]
                spreads = np.nan_to_num(np.ptp(factors, axis=0) / np.abs(factors[-1]), nan=np.inf)
                if spreads.min() < _ECHO_TOLERANCE:
                    closest = np.lexsort((np.abs(factors[-1] - 1), spreads >= _ECHO_TOLERANCE))[0]
                    return place_of(column.spec, index_of(closest, column.spec.shape)).label
        return ""

    def _quote_action(self, rows: list[Row], env: int) -> str:
        """An action that has been too large from the start is usual too, so it is quoted."""
        for name in (schema.ACTION_TERMS, schema.ACTION):
            if (column := self._ring.columns.get(name)) is not None and rows[-1].is_step:
                values = _values(column, rows[-1:], env)[0]
                element = int(np.abs(values).argmax())
                label = place_of(column.spec, index_of(element, column.spec.shape)).label
                return f", under an ordinary action ({label} was {values[element]:.3g})"
        return ""

    def _of_own_field(self, finding: Finding, row: Row) -> TracedCause:
        """The cause of a finding before which no link was out of its range."""
        role, env, terms = finding.spec.role, finding.envs[0], self._ring.columns.get(schema.REWARD_TERMS)
        if role is Role.ACTION:
            return TracedCause(finding, "policy", "look at the policy", (finding.detail, "The action went bad first."))
        if role is Role.REWARD and terms is not None:
            if abs(float(_values(terms, [row], env).sum())) >= abs(self._reward(row, env)) / 2:
                return TracedCause(
                    finding, "term", "look at its terms", (finding.detail, "Several of its terms add up to that.")
                )
            advice = "look at what else goes into it, such as a wrapper"
            return TracedCause(finding, None, advice, (finding.detail, "None of its terms accounts for that."))
        if not self._has_state and role is not Role.REWARD_TERMS:
            return TracedCause(
                finding, None, "look at the env", (finding.detail, "The env went bad first: its action was finite.")
            )
        links = "simulator's state" if self._has_state else "observations"
        advice = "look at this term" if finding.term else "look at how the task computes this"
        return TracedCause(finding, "term", advice, (finding.detail,), f"; the action and the {links} were ordinary")

    def _circumstances(self, finding: Finding, row: Row, env: int) -> list[str]:
        sentences = []
        is_bad_term = finding.kind == "nonfinite" and finding.spec.role is Role.REWARD_TERMS
        if is_bad_term and not self.reaches_the_learner(finding):
            sentences.append("The reward itself is finite, so the learner is not shown this.")
        if (terminations := self._ring.columns.get(schema.TERMINATION_TERMS)) is not None:
            flags = _values(terminations, [row], env)[0]
            names = [f"`{term.name}`" for term, is_set in zip(terminations.spec.terms, flags, strict=True) if is_set]
            if names:
                sentences.append(f"The episode was ended by {' and '.join(names)} at that step.")
        return sentences
