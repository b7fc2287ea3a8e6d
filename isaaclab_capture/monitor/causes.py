"""Following a bad number back through the flight recorder, along the chain from action to state to its own term."""

from dataclasses import dataclass

import numpy as np

from isaaclab_capture.base.messages import list_briefly
from isaaclab_capture.data.arrays import Floats, HostArray, index_of
from isaaclab_capture.data.fields import CHAIN, FieldSpec, Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.places import place_of
from isaaclab_capture.monitor.excess import excess, usual_magnitudes
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.pipeline import Rollout
from isaaclab_capture.rollout.ring import Column
from isaaclab_capture.storage import steps_schema as schema

_CAUSES = (Role.ACTION, Role.APPLIED_ACTION, Role.SIMULATOR_STATE)  # which all that follows is computed from
_COMPARED_ENVS = 64  # enough to tell what is usual, and cheap to read back
_FAR_OUT = 30  # times the usual magnitude; a fall or an impact stays below
_LEAVING = 4  # times; from here on, a value that ends far out counts as on its way
_LONGEST_DELAY = 8  # rows from a cause to its effect, as with a delayed actuator
_MOST_OF_A_REWARD = 0.5  # so that no other term can be as much to blame
_MOST_NAMED = 4  # keeps a message short


@dataclass(frozen=True)
class _Link:
    """One field of one env, over the `rows` of its episode up to a fault."""

    spec: FieldSpec
    rows: list[Row]
    values: HostArray
    """(R,D)."""
    usual: Floats

    def onset(self, effect: int) -> int | None:
        """The position at which it began to go far out, if it was there about when row `effect` went wrong."""
        worst = excess(self.values, self.usual).max(axis=1)
        is_lately = np.array([row.number >= effect - _LONGEST_DELAY for row in self.rows])
        far_out = np.flatnonzero((worst > _FAR_OUT) & is_lately)
        if not len(far_out):
            return None
        start = int(far_out[0])
        while start > 0 and worst[start - 1] > _LEAVING:
            start -= 1
        return start

    def quote(self, position: int) -> tuple[str, float, float]:
        """The label, the value and the usual magnitude of the element that is furthest out."""
        element = int(excess(self.values[position : position + 1], self.usual).argmax())
        label = place_of(self.spec, index_of(element, self.spec.shape)).label
        return label, float(self.values[position, element]), float(self.usual[element])


class Causes:
    """It reads the ring, which must still have the finding's step."""

    def __init__(self, rollout: Rollout) -> None:
        self._rollout = rollout
        self._ring = rollout.recent

    def blame_term(self, finding: Finding) -> None:
        """Point a finding about the whole reward at the term that accounts for it, if one does."""
        terms, row = self._ring.columns.get(schema.REWARD_TERMS), self._row_of(finding)
        is_about_a_sum = finding.spec.name == schema.REWARD and finding.kind in ("nonfinite", "spike")
        if not is_about_a_sum or finding.term is not None or terms is None or row is None:
            return
        env = finding.envs[0]
        values = _of_env(terms, [row], env)[0]
        reward = self._reward(row, env)
        sizes = np.where(np.isnan(values), np.inf, np.abs(values))
        largest = int(sizes.argmax())
        if sizes[largest] >= (_MOST_OF_A_REWARD * abs(reward) if np.isfinite(reward) else np.inf):
            has_grown = finding.kind == "spike" and finding.end_step > finding.step
            own = f"has reached {values[largest]:.3g} as" if has_grown else f"is {values[largest]:.6g}, and"
            finding.message = f"{own} the reward {finding.message}"
            finding.spec, finding.element, finding.term = terms.spec, (largest,), terms.spec.terms[largest].name

    def verdict(self, finding: Finding) -> str:
        """What went wrong first, or nothing if the env tells too little to say."""
        row = self._row_of(finding)
        if row is None or finding.spec.role is Role.ACTION or finding.spec.role not in CHAIN:
            return ""
        if finding.spec.role is Role.REWARD and schema.REWARD_TERMS in self._ring.columns:
            return self._beyond_terms(row, finding.envs[0])
        links = self._links(finding, row)
        if not any(link.spec.role is not Role.ACTION for link in links) and finding.spec.role not in _CAUSES:
            return ""
        if (found := _first_cause(links, row.number)) is None:
            return self._own_fault(finding, links)
        first, onset = found
        return f"{_describe_onset(first, onset)} {_advice(first, onset, links, finding.envs[0])}"

    def circumstances(self, finding: Finding) -> list[str]:
        """Further sentences about the finding's step."""
        row = self._row_of(finding)
        if row is None or finding.spec.role not in CHAIN:
            return []
        env, sentences = finding.envs[0], []
        if finding.kind == "nonfinite" and finding.spec.role not in _CAUSES:
            sentences += self._other_bad_terms(finding, row)
        is_bad_term = finding.kind == "nonfinite" and finding.spec.role is Role.REWARD_TERMS
        if is_bad_term and not self.spoils_the_reward(finding):
            sentences.append("The reward itself is finite, so the learner is not shown this.")
        if (terminations := self._ring.columns.get(schema.TERMINATION_TERMS)) is not None:
            flags = _of_env(terminations, [row], env)[0]
            names = [f"`{term.name}`" for term, is_set in zip(terminations.spec.terms, flags, strict=True) if is_set]
            if names:
                sentences.append(f"The episode was ended by {' and '.join(names)} at that step.")
        return sentences

    def follows_a_bad_action(self, finding: Finding) -> bool:
        """Whether its first env was given one that is not finite, at its step or shortly before."""
        ring = self._ring
        rows = [
            row
            for row in self._rollout.recent_rows()
            if row.is_step and 0 <= finding.step - row.global_step <= _LONGEST_DELAY
        ]
        actions = [slots for slots in ring.columns.values() if slots.spec.role is Role.ACTION]
        return bool(rows) and not all(np.isfinite(_of_env(slots, rows, finding.envs[0])).all() for slots in actions)

    def spoils_the_reward(self, finding: Finding) -> bool:
        """For a value that is not finite. A simulator may leave such a term out of the sum."""
        if finding.spec.role is not Role.REWARD_TERMS:
            return finding.spec.role is Role.REWARD
        row = self._row_of(finding)
        return row is not None and not np.isfinite(self._reward(row, finding.envs[0]))

    def _reward(self, row: Row, env: int) -> float:
        return float(_of_env(self._ring.columns[schema.REWARD], [row], env)[0])

    def _beyond_terms(self, row: Row, env: int) -> str:
        """Of a reward that no one term is to blame for."""
        total = float(_of_env(self._ring.columns[schema.REWARD_TERMS], [row], env).sum())
        if abs(total) >= _MOST_OF_A_REWARD * abs(self._reward(row, env)):
            return "Several of its terms add up to that."
        return "None of its terms accounts for that, so look at what else goes into it, such as a wrapper."

    def _row_of(self, finding: Finding) -> Row | None:
        """The step that its message quotes a value of. None for a value from `reset()`, which has no cause here."""
        if finding.kind == "nonfinite" and finding.detail:
            return None
        step = finding.end_step if finding.kind == "spike" else finding.step
        return next(
            (row for row in self._rollout.recent_rows() if row.global_step == step and row.is_step and row.has_result),
            None,
        )

    def _links(self, finding: Finding, last: Row) -> list[_Link]:
        """Those that come before the finding's field, in order."""
        env, role = finding.envs[0], finding.spec.role
        rows = [row for row in self._rollout.recent_rows() if row.number <= last.number]
        episode = _episode_rows(rows, env, is_after_reset=_is_after_reset(role))
        links = []
        for slots in sorted(self._causes_of(role), key=lambda slots: CHAIN.index(slots.spec.role)):
            read = self._states if slots.spec.role is Role.SIMULATOR_STATE else _actions
            own_rows, values = read(slots, episode, env, role)
            if own_rows:
                compared = slots.on_host(slots.present(row.number for row in rows), slice(_COMPARED_ENVS))
                usual = usual_magnitudes(slots.spec, compared)
                links.append(_Link(slots.spec, own_rows, values.reshape(len(own_rows), -1), usual))
        return links

    def _states(self, slots: Column, episode: list[Row], env: int, effect: Role) -> tuple[list[Row], HostArray]:
        """Those that a field of the role `effect` came from, at the last row of `episode`."""
        rows = episode[:-1] if effect is Role.SIMULATOR_STATE else episode
        if not rows:
            return [], np.zeros(0)
        values = _of_env(slots, rows, env)
        after = self._ring.columns.get(f"{schema.STATE_AFTER_RESET}:{slots.form.like.dtype}")
        if after is not None and after.form.shape == slots.form.shape:
            resets = np.array([bool(after.present([row.number])) for row in rows])
            values[resets] = _of_env(after, rows, env)[resets]
        if effect is not Role.SIMULATOR_STATE and not _is_after_reset(effect):
            values[-1] = _of_env(slots, rows[-1:], env)[0]
        return rows, values

    def _causes_of(self, role: Role) -> list[Column]:
        roles = _CAUSES[:1] if role is Role.APPLIED_ACTION else _CAUSES
        fields = self._ring.columns
        return [
            slots
            for slots in fields.values()
            if slots.spec.role in roles
            and slots.spec.name != schema.STATE_AFTER_RESET
            and slots.form.shape == slots.spec.shape
            and (slots.spec.is_float or slots.spec.role is Role.ACTION)
        ]

    def _own_fault(self, finding: Finding, links: list[_Link]) -> str:
        role = finding.spec.role
        if role is Role.APPLIED_ACTION:
            return "The raw action was ordinary, so look at this action term."
        if role is Role.SIMULATOR_STATE:
            return f"The state went bad first. {_after_usual_action(links)}".rstrip()
        if not any(link.spec.role is Role.SIMULATOR_STATE for link in links):
            return ""
        culprit = "this term" if finding.term else "how the task computes this"
        return f"The action and the simulator's state were ordinary, so look at {culprit}."

    def _other_bad_terms(self, finding: Finding, row: Row) -> list[str]:
        own = place_of(finding.spec, (), finding.term).label
        labels = []
        for slots in self._ring.columns.values():
            if slots.spec.role in (Role.OBSERVATION, Role.REWARD_TERMS) and slots.spec.terms and slots.form.shape:
                is_finite = np.isfinite(_of_env(slots, [row], finding.envs[0]).reshape(-1))
                bad = [term.name for term, span in slots.spec.spans() if not is_finite[span].all()]
                labels += [place_of(slots.spec, (), name).label for name in bad]
        others = [label for label in labels if label != own]
        return [f"Also not finite there: {list_briefly(others, _MOST_NAMED)}."] if others else []


def _is_after_reset(role: Role) -> bool:
    """At a step that ends an episode, only the observation shows the next one."""
    return role is Role.OBSERVATION


def _actions(slots: Column, episode: list[Row], env: int, effect: Role) -> tuple[list[Row], HostArray]:
    """Those that a field of the role `effect` came from, at the last row of `episode`."""
    rows = [row for row in episode if row.is_step and not _starts_episode(row, env)]
    if _starts_episode(episode[-1], env) and not _is_after_reset(effect):
        rows.append(episode[-1])
    return rows, _of_env(slots, rows, env)


def _first_cause(links: list[_Link], effect: int) -> tuple[_Link, int] | None:
    """Walk back along the chain from row `effect`, to the link that went wrong first, and where it did."""
    found = None
    for link in reversed(links):
        onset = link.onset(effect)
        if onset is not None and link.rows[onset].number <= effect:
            found, effect = (link, onset), link.rows[onset].number
    return found


def _starts_episode(row: Row, env: int) -> bool:
    """Whether `env` was reset at `row`, whose action and reward are then still of the episode before."""
    return row.began is not None and row.began[env] == row.global_step


def _episode_rows(rows: list[Row], env: int, *, is_after_reset: bool) -> list[Row]:
    """The last of `rows`, from the one at which its episode began."""
    starts = [position for position, row in enumerate(rows) if _starts_episode(row, env)]
    if not is_after_reset and starts[-1:] == [len(rows) - 1]:
        starts.pop()
    return rows[starts[-1] :] if starts else rows


def _describe_onset(link: _Link, onset: int) -> str:
    label, value, usual = link.quote(onset)
    sentence = f"What went wrong first is {label}: it was {value:.3g} at step {link.rows[onset].global_step}"
    return f"{sentence}, and is mostly within ±{usual:.3g}." if np.isfinite(value) else f"{sentence}."


def _advice(link: _Link, onset: int, links: list[_Link], env: int) -> str:
    if link.spec.role is Role.ACTION:
        return "Look at the policy, and at whether its actions are clipped."
    if link.spec.role is Role.APPLIED_ACTION:
        return "The raw action was ordinary, so look at that action term."
    if onset == 0 and _starts_episode(link.rows[0], env):
        return "That was right after a reset, so look at how the env is reset."
    return _after_usual_action(links)


def _after_usual_action(links: list[_Link]) -> str:
    """An action that has been too large from the start is usual too, so it is quoted."""
    actions = [link for link in links if link.spec.role is not Role.SIMULATOR_STATE]
    if not actions:
        return ""
    link = actions[-1]
    element = int(np.abs(link.values[-1]).argmax())
    label = place_of(link.spec, index_of(element, link.spec.shape)).label
    quote = f"{label} was {link.values[-1, element]:.3g}, and is mostly within ±{link.usual[element]:.3g}"
    return f"The action was not far out ({quote}), so look at the physics, and at events that move the robot."


def _of_env(column: Column, rows: list[Row], env: int) -> HostArray:
    return column.on_host([row.number for row in rows], env)
