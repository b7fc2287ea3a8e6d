"""The verdict on a log: each known mistake is undone on it, and judged by the evidence that this restores."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import counted
from isaaclab_capture.data.arrays import Floats, HostArray, Mask
from isaaclab_capture.deployment import fixes
from isaaclab_capture.deployment.evidence import STRETCH
from isaaclab_capture.deployment.fixes import Fix, Kind, fix_history, listed, subject
from isaaclab_capture.deployment.joints import JointMistakes
from isaaclab_capture.deployment.layout import ObservationLayout, TermChannels, correlations, find_layout, names_of
from isaaclab_capture.deployment.log import Log
from isaaclab_capture.deployment.reference import FEWEST_STEPS, Reference
from isaaclab_capture.deployment.relations import LEAD_IN, Change, Coupling, Drive, Echo, Gait, Range, Recoil, Relations
from isaaclab_capture.errors import ConfigError

JSON_VERSION = 1
_JUDGED = 20 * STRETCH + 1  # steps
_SCREENED = 6 * STRETCH + 1  # on which all fixes are tried,
_FINALISTS = 40  # of which these are tried on all
_FEWEST_STRETCHES = 2  # for any verdict
_FEWEST_MOVING = 5  # for `fits`
_MOVING = 0.5  # of `Relations.motion`
_ENOUGH = 20.0  # evidence that a fix must restore
_BY_CHANCE = 0.03  # of a fitted relation's evidence, that the best of many wrong fixes may add to it
_INDEPENDENT = 8  # stretches. After so many a gait repeats itself, and with it the errors of a fitted relation
_AS_GOOD = 12.0  # two fixes that are this close both fit
_MOST_MISTAKES = 3
_FAR_FROM_TRAINING = 0.2  # how far fitted relations count beside another mistake, or if training only fell
_UNRELATED = 0.1  # as a correlation, or as a share of the evidence that training's own steps have
_OTHER_GAIT = 0.2  # of training's evidence. Correct loops have 0.3 or more, unless they are far noisier than training
_BATCH = 32
_LARGEST = 1e6  # so that sums of fourth powers stay within float32

Verdict = Literal["fits", "mismatch", "unknown"]


class Mismatch(NamedTuple):
    """One mistake that was found in a log."""

    kind: Kind
    terms: tuple[str, ...]
    message: str
    is_alternative: bool = False
    """It explains the same as the cause before it, about as well."""


@dataclass(kw_only=True)
class Diagnosis:
    """The verdict on a log, with what it rests on."""

    verdict: Verdict
    summary: str
    causes: list[Mismatch]
    unchecked: list[str]
    first_row: int
    logged: Floats
    """(T,C): the frames that were judged, from `first_row` of the log on."""
    fixed: Floats | None
    """The same with the mistakes undone, if any can be."""

    def record(self) -> JsonObject:
        return {
            "version": JSON_VERSION,
            "verdict": self.verdict,
            "summary": self.summary,
            "causes": [cause._asdict() | {"terms": list(cause.terms)} for cause in self.causes],
            "unchecked": self.unchecked,
            "first_row": self.first_row,
            "rows": len(self.logged),
        }


class Checker:
    """Learns from one reference, and then judges any number of logs."""

    def __init__(self, reference: Reference) -> None:
        if (usable := int((reference.age >= LEAD_IN).sum())) < FEWEST_STEPS // 2:
            raise ConfigError(
                f"{reference.path} has only {counted(usable, 'step')} that are finite and well into an episode. "
                "Keep another, from a run or a playback in which the robot stays up."
            )
        self.reference = reference
        with np.errstate(all="ignore"):
            self.layout: ObservationLayout = find_layout(reference)
            self.relations = Relations(reference, self.layout)
        self._joints = JointMistakes(reference, self.layout, self.relations) if len(self.layout.joints) else None
        self._usual_drive = self._drive(self.relations.training, 1.0)
        self._only_falls = bool(np.median(reference.age) < STRETCH)
        """Most of training's steps follow closely on a reset, so it shows no gait."""

    def _is_moving(self, frames: HostArray) -> Mask:
        return self.relations.motion(frames) > _MOVING

    def _moves_enough(self, frames: HostArray) -> bool:
        return bool(self._is_moving(frames).sum() >= _FEWEST_MOVING)

    def _drive(self, frames: HostArray, period: float) -> float:
        """The evidence that actions drive the joints as in training, for each stretch in which those move."""
        if self._joints is None:
            return 0.0
        shares, clipped = self.relations.shares(frames), self.relations.clipped(frames[None])
        evidence = sum(self.relations.evidence(kind, clipped, shares, period).sum() for kind in (Drive, Coupling))
        return float(evidence / max(shares[Drive].sum(), 1))

    def _is_another_gait(self, frames: HostArray) -> bool:
        """Whether the joints' motion, while the robot is upright, predicts far less of the base's than in training."""
        if Gait not in self.relations.by_kind:
            return False
        relations, gait = self.relations, self.relations.of(Gait)

        def for_a_stretch(pieces: list[HostArray]) -> float:
            clipped, motion = relations.clipped(np.array(pieces)), np.array(list(map(relations.motion, pieces)))
            evidence = gait.evidence(clipped, np.ones((1, 1, 1))).sum(axis=2)
            return float((evidence * motion).sum() / (gait.upright(clipped)[..., 0] * motion).sum())

        # In pieces, since the evidence of each ends at its first fall.
        starts = range(0, len(relations.training) - _SCREENED, _SCREENED)
        usual = for_a_stretch([relations.training[start : start + _SCREENED] for start in starts])
        return for_a_stretch([frames]) < _OTHER_GAIT * usual

    @np.errstate(all="ignore")
    def check(self, log: Log) -> Diagnosis:
        layout, causes = self.layout, []
        observation, action = log.observation, log.action
        is_finite = (abs(np.hstack([observation, action])) < _LARGEST).all(axis=1)
        if not is_finite.all():
            end = int(is_finite.argmin())
            parts = [term for term in layout.terms if not (abs(observation[end, term.columns]) < _LARGEST).all()]
            text = f"{subject(parts or [layout.action])} NaN, infinite or huge in row {log.first_row + end:,}."
            causes.append(Mismatch("unexplained", names_of(parts or [layout.action]), text))
            observation, action = observation[:end], action[:end]
        start = self._start(layout.frames(observation, action))
        observation, action = observation[start : start + _JUDGED], action[start : start + _JUDGED]
        logged = frames = layout.frames(observation, action)
        clocked = log.period(self.reference.time_step)
        if len(logged) > _FEWEST_STRETCHES * STRETCH:
            rearranged, fix = fix_history(layout, observation)
            frames = layout.frames(rearranged, action)
            if fix is not None:
                causes.append(Mismatch(fix.kind, fix.terms, fix.message))
            if fix is None or rearranged is not observation:
                frames, found = self._search(frames, clocked)
                causes += found

        verdict, summary = self._verdict(frames, causes, log.first_row + start)
        return Diagnosis(
            verdict=verdict,
            summary=summary,
            causes=causes,
            unchecked=list(self._unchecked(clocked, causes)),
            first_row=log.first_row + start,
            logged=logged,
            fixed=None if np.allclose(frames, logged) else frames,
        )

    def _verdict(self, frames: Floats, causes: list[Mismatch], first_row: int) -> tuple[Verdict, str]:
        """The verdict and its summary."""
        if causes:
            return "mismatch", "The log does not fit what the policy saw in training."
        if len(frames) <= _FEWEST_MOVING * STRETCH:
            advice = f"Log at least {(_FEWEST_MOVING + 1) * STRETCH} in which the robot moves, and better {_JUDGED - 1}"
            return "unknown", f"The log is too short to tell, with {counted(len(frames), 'step')}. {advice}."
        fall = self._steps_before_a_fall(frames)
        if self._joints is None:
            doubt = "training's observation has no joint positions with their speeds, so most could not have been."
        elif self._only_falls:
            doubt = "training's episodes ended at once, which hides most. "
            doubt += "Keep a reference from a run or a playback of the policy that is deployed."
        elif fall < len(frames) and self._is_moving(frames)[: fall // STRETCH].sum() < _FEWEST_MOVING:
            doubt = "the robot falls too soon to show most. Log a gentler command."
        elif not self._moves_enough(frames):
            doubt = "the robot hardly moves, which hides most. Log it while it moves."
        elif self._is_another_gait(frames):
            doubt = "the base does not move with the joints as in training. Unless the robot hangs or is held, "
            doubt += "compare the joints' order and signs, both as read and as sent."
        else:
            summary = "The terms move together as they did in training."
            if fall < len(frames):
                summary += f" The robot falls at row {first_row + fall:,} all the same, so compare the "
                summary += "action's scale, the motors' gains and the masses with training's."
            return "fits", summary
        return "unknown", f"No mistake was found, but {doubt}"

    def _steps_before_a_fall(self, frames: Floats) -> int:
        """Until the base is first tilted by 60 degrees from how it usually is."""
        if self.layout.attitude is None:
            return len(frames)
        usual = np.median(self.layout.attitude.gravity(self.relations.training), axis=0)
        return int(np.logical_and.accumulate(self.layout.attitude.gravity(frames) @ usual > usual @ usual / 2).sum())

    def _start(self, frames: Floats) -> int:
        """The first row to judge: the log's own first, unless the robot stands for long before it moves."""
        is_moving = self._is_moving(frames)
        starts = np.flatnonzero(is_moving[:-2] & is_moving[1:-1] & is_moving[2:])
        return int(starts[0] - 1) * STRETCH if len(starts) and starts[0] > 2 else 0

    # ---- The search

    def _search(self, frames: Floats, clocked: float | None) -> tuple[Floats, list[Mismatch]]:
        """Undo the best fix for as long as one restores enough. Returns the frames after that, and the causes."""
        layout, period = self.layout, 1.0
        if misread := fixes.misread_quaternion(layout, frames):  # it also spoils whatever else was rotated
            return misread.undo(frames), [Mismatch(misread.kind, misread.terms, misread.message)]
        rounds: list[list[Fix]] = []
        frozen = {part.name for part in self._frozen(frames)}
        while len(rounds) < _MOST_MISTAKES:
            done = {(best.kind, best.terms) for best, *_ in rounds}
            candidates = [
                fix
                for fix in self._candidates(frames, clocked)
                if (fix.kind, fix.terms) not in done
                and (frozen.isdisjoint(fix.terms) or (fix.kind == "swap" and not self._frozen(fix.undo(frames))))
            ]
            trust = _FAR_FROM_TRAINING if rounds or frozen or self._only_falls else 1.0
            fitting = self._fitting(frames, period, candidates, trust)
            if not fitting:
                break
            rounds.append(fitting)
            frames, period = fitting[0].undo(frames), period * fitting[0].period
            frozen = {part.name for part in self._frozen(frames)}

        causes = [self._frozen_cause(frames, part) for part in self._frozen(frames)]
        misfits = [(parts, text) for parts, text in self._misfits(frames) if frozen.isdisjoint(names_of(parts))]
        unfixed = {part.name for parts, _ in misfits for part in parts}
        drive = self._drive(frames, period) / self._usual_drive if self._usual_drive > 0 else 1.0
        for best, *others in rounds:
            if not best.terms or not unfixed.issuperset(best.terms):  # or it was only the best of wrong guesses
                causes += [Mismatch(fix.kind, fix.terms, fix.message, fix is not best) for fix in (best, *others)]
        if not causes and not misfits and drive < _UNRELATED and self._moves_enough(frames):
            parts = layout.parts_with(layout.joints)
            text = f"{subject(parts)} not related as in training: the actions don't predict the motion"
            misfits.append((parts, text))
        for parts, text in misfits:
            causes.append(Mismatch("unexplained", names_of(parts), f"{text}. No known mistake explains it."))
        return frames, causes

    def _candidates(self, frames: Floats, clocked: float | None) -> Iterator[Fix]:
        reference, layout = self.reference, self.layout
        if len(layout.echoes):
            yield from fixes.echoes(layout, frames, self.relations.of(Echo).scale)
        if self._joints:
            for family in (self._joints.orders, self._joints.signs, self._joints.offsets):
                yield from family(frames)
        yield from fixes.scales(reference, layout)
        yield from fixes.offsets(layout, frames, self.relations.training)
        yield from fixes.frames_of_reference(layout, frames)
        yield from fixes.swaps(layout)
        yield from fixes.timings(reference, layout, clocked)

    def _fitting(self, frames: Floats, period: float, candidates: list[Fix], trust: float) -> list[Fix]:
        """The best fix and up to two of other kinds or terms that are as good, or none if it restores too little."""
        screened = self._gains(frames[:_SCREENED], period, candidates, trust)
        finalists = [candidates[index] for index in np.argsort(-screened, kind="stable")[:_FINALISTS]]
        gains = self._gains(frames, period, finalists, trust)
        fitting: dict[object, Fix] = {}
        for index in np.argsort(-gains, kind="stable"):
            if gains[index] > max(_ENOUGH, gains.max() - _AS_GOOD):
                fitting.setdefault((finalists[index].kind, finalists[index].terms), finalists[index])
        return list(fitting.values())[:3]

    def _gains(self, frames: Floats, period: float, candidates: list[Fix], trust: float) -> Floats:
        """The evidence that each restores, less its penalty. That of the fitted relations counts by `trust`."""
        gains = -np.array([fix.penalty for fix in candidates])
        frames = frames.astype(np.float32)
        relations = self.relations
        as_logged, shares = relations.clipped(frames), relations.shares(frames)
        trust *= min(1, _INDEPENDENT / max(relations.motion(frames).sum(), 1))
        before = {kind: relations.evidence(kind, as_logged[None], shares, period) for kind in relations.by_kind}
        for start in range(0, len(candidates), _BATCH):
            batch = candidates[start : start + _BATCH]
            fixed = relations.clipped(np.array([fix.undo(frames) for fix in batch]))
            periods = np.array([fix.period for fix in batch], np.float32)
            is_changed = (fixed != as_logged).any(axis=1) | (periods != 1)[:, None]
            exact, fitted, recoil = np.zeros((3, len(batch)))
            for kind, relation in relations.by_kind.items():
                if len(touched := np.flatnonzero(is_changed[:, relation.channels].any(axis=1))):
                    change = relations.evidence(kind, fixed[touched], shares, period * periods[touched]) - before[kind]
                    gain = change.sum(axis=1)
                    gain -= gain.clip(0, _BY_CHANCE * relation.is_fitted * before[kind].clip(0).sum())
                    sums = recoil if kind is Recoil else fitted if relation.is_fitted else exact
                    sums[touched] += relation.weight * gain
            # Footfalls also turn the base, in step with the gait, so the recoil can only confirm the others.
            recoil = np.minimum(recoil, _ENOUGH / 2 + 2 * (exact + fitted).clip(0))
            gains[start : start + _BATCH] += exact + trust * (fitted + recoil)
        return np.where(np.isnan(gains), -np.inf, gains)

    # ---- What no fix has put right

    def _frozen(self, frames: Floats) -> list[TermChannels]:
        """The terms that never change, or have a joint that never does while the robot moves."""
        is_still = zip(self.layout.sensed, self.relations.evidence(Change, frames[None])[0] < 0, strict=True)
        return [part for part, still in is_still if still or self._still_joints(frames, part)]

    def _still_joints(self, frames: Floats, part: TermChannels) -> list[str]:
        is_still = (np.ptp(frames[:, self.layout.joints], axis=0) == 0) & np.isin(self.layout.joints, part.channels)
        is_still &= self._moves_enough(frames)
        return [self.layout.joint_names[joint] for joint in np.flatnonzero(is_still.any(axis=1))]

    def _frozen_cause(self, frames: Floats, part: TermChannels) -> Mismatch:
        joints, values = self._still_joints(frames, part), frames[:, part.channels]
        text = f"{subject([part])} frozen, and changed all the time in training. "
        if joints and np.ptp(values, axis=0).any():
            text += f"That is so only for {', '.join(f'`{name}`' for name in joints)}: read it at each step."
        else:
            text += f"{'' if values.any() else 'It is always 0. '}Fill it in at each step, or train without it."
        return Mismatch("frozen", (part.name,), text)

    def _misfits(self, frames: Floats) -> Iterator[tuple[list[TermChannels], str]]:
        """The exact relations that plainly don't hold."""
        layout, ranges = self.layout, self.relations.of(Range)
        is_outside = self.relations.evidence(Range, frames[None])[0] <= -1
        for part in (part for part, outside in zip(ranges.parts, is_outside, strict=True) if outside):
            values, usual = frames[0, part.channels], np.percentile(self.relations.training[:, part.channels], [1, 99])
            text = f"{subject([part], 'starts')} far outside what training saw, with values from {values.min():.3g} to "
            yield [part], f"{text}{values.max():.3g} against {usual[0]:.3g} to {usual[1]:.3g}"
        if len(layout.echoes):
            echo, clipped = self.relations.of(Echo), self.relations.clipped(frames)
            shown, wanted = clipped[1:, echo.channels], clipped[:-1, echo.answers] * echo.scale
            if np.median(abs(shown - wanted).max(axis=1)) > 0.1 * abs(wanted).mean():
                parts = layout.parts_with(echo.channels)
                yield parts, f"{subject(parts)} not the action of the row before, as in training. Log the raw action"
        if self._moves_enough(frames) and self._joints:
            position, speed = frames[:, layout.joints[:, 0]], frames[:, layout.joints[:, 1]]
            rows = np.flatnonzero(self._is_moving(frames).repeat(STRETCH))
            # By their signs, on which the leap of a reset has no more weight than any step.
            moved, expected = np.sign(position[rows + 1] - position[rows]), np.sign(speed[rows + 1] + speed[rows])
            if np.median(correlations(moved, expected).diagonal()) < _UNRELATED:
                parts = layout.parts_with(layout.joints[:, :2])
                yield parts, f"{subject(parts)} not related as in training: the positions don't change by the speeds"

    def _unchecked(self, clocked: float | None, causes: list[Mismatch]) -> Iterator[str]:
        layout = self.layout
        if held := [term for term in layout.terms if not layout.is_moving[term.channels].any()]:
            yield f"the values of {listed(held)}, which the robot's motion says nothing about"
        if wide := [term for term in layout.others if len(term.channels) > 4]:
            yield f"the order within {listed(wide)}: only its range is known"
        angular = layout.attitude and layout.attitude.angular
        if speeds := [term for term in layout.others if len(term.channels) == 3 and term is not angular]:
            yield f"the scale of {listed(speeds)}, unless it is far off, since feet may slip"
        yield "mistakes that hardly change the motion, such as some in one joint or in the action's scale"
        yield "the policy's own weights and normalisation, and a whole left-right mirror of a symmetric robot"
        if layout.attitude:
            yield "the world's frame in place of the body's, while the robot faces along the world's x axis"
        if clocked is not None and not 0.85 < clocked < 1.15 and all(cause.kind != "rate" for cause in causes):
            yield f"the log's times, whose steps are {clocked:.3g} times training's, since the motion says otherwise"
        if self.reference.num_envs < 4:
            yield f"how envs differ: the reference has only {counted(self.reference.num_envs, 'env')}"
