"""`duplicate`: two envs that differ, or two streams of different cameras, show the same changing pictures."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.checks.pictures.pixels import differ
from isaaclab_capture.checks.pictures.twins import likeliest_twins, look_alike
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Integers, Mask, to_host
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, name_envs
from isaaclab_capture.data.words import has_word

_LOOKS = 4  # in a row; envs that happen to start alike have parted by then
_LONGEST_OPENING = 12  # looks; games open with a sequence that no action changes
_FEWEST_CHANGES = 2  # among those looks, since backgrounds are often alike
_SAME_POSE = 1e-4  # in metres, and in a quaternion's parts
# A key with one of these says whom a picture is for, not which camera it is from.
_AUDIENCE_WORDS = frozenset({"policy", "actor", "critic", "teacher", "student", "privileged", "state", "goal"})


class _Matches:
    """For how long each env's picture has been the same as some other. All arrays are (N,)."""

    def __init__(self, num_envs: int) -> None:
        self.looks, self.changes, self.first_row, self.first_step = np.zeros((4, num_envs), np.int64)
        self.last_row = -1

    def extend(self, looks: Looks, position: int, same: Mask) -> Mask:
        """Returns the envs whose match is long and lively enough to be no chance."""
        begins = same & (self.looks == 0)
        self.first_row[begins] = looks.numbers[position]
        self.first_step[begins] = looks.steps[position]
        self.changes = (self.changes + (looks.held_since[position] > self.last_row)) * (same & ~begins)
        self.looks = (self.looks + 1) * same
        self.last_row = int(looks.numbers[position])
        return np.asarray((self.looks >= _LOOKS) & (self.changes >= _FEWEST_CHANGES))


class _EnvPairs:
    """Follows the twin of each env in one stream."""

    def __init__(self, context: RunContext, history: PictureHistory) -> None:
        num_envs = len(context.env_ids)
        self._env_ids = context.env_ids
        self._doubt = context.doubt
        self._conduct = history.conduct
        self._matches = _Matches(num_envs)
        self._twins = np.zeros(num_envs, np.int64)
        self._differ = np.zeros(num_envs, bool)
        """A witness has told the env from its twin during their match."""
        self._starts = np.zeros(num_envs, np.int64)
        self._alone_in_episode = np.full(num_envs, np.iinfo(np.int64).min)
        self._was_apart = np.zeros(num_envs, bool)
        """It has had a picture of its own in the episode in which the match began."""

    def follow(self, looks: Looks, position: int) -> Iterator[Finding]:
        goes_on = self._still_match(looks, position)
        self._matches.looks *= goes_on
        self._differ &= goes_on
        self._twins = np.where(goes_on, self._twins, likeliest_twins(looks.thumbnails[position]))
        same = goes_on.copy()
        same[~goes_on] = self._match(looks, position, np.flatnonzero(~goes_on))
        is_lasting = self._matches.extend(looks, position, same)

        starts = looks.episode_starts[position]
        self._alone_in_episode[~same] = starts[~same]
        self._was_apart = np.where(goes_on, self._was_apart, self._alone_in_episode == starts)
        if same.any():
            self._doubt(looks.spec)
            self._hear_witnesses(looks, position, np.flatnonzero(same), is_lasting)
        self._starts = starts
        if (copies := np.flatnonzero(is_lasting & self._differ)).size:
            yield self._finding(looks, position, copies)

    def _match(self, looks: Looks, position: int, envs: Integers) -> Mask:
        """(M,): whether `envs` look like their twins at this look."""
        if not len(envs):
            return np.zeros(0, bool)
        thumbnails, pictures, twins = looks.thumbnails[position], looks.pictures[position], self._twins[envs]
        same = look_alike(thumbnails, envs, thumbnails, twins) & ~looks.empty[position, envs]
        if same.any() and looks.film.is_thinned:
            same[same] = look_alike(pictures, envs[same], pictures, twins[same])
        return np.asarray(same)

    def _still_match(self, looks: Looks, position: int) -> Mask:
        """(N,): the match has held at this look, and in every frame since the last."""
        envs = np.flatnonzero(self._matches.looks)
        envs = envs[self._match(looks, position, envs)]
        is_lively = looks.held_since[position] > self._matches.last_row
        resting, envs = envs[~is_lively[envs]], envs[is_lively[envs]]
        for number in looks.film.between(self._matches.last_row, int(looks.numbers[position])):
            if len(envs):
                envs = envs[~differ(looks.film.take(number, envs), looks.film.take(number, self._twins[envs]))]
        goes_on = np.zeros(len(self._twins), bool)
        goes_on[envs] = goes_on[resting] = True
        return goes_on

    def _hear_witnesses(self, looks: Looks, position: int, envs: Integers, is_lasting: Mask) -> None:
        witness, twins = looks.witness, self._twins[envs]
        values = witness.values[position]
        self._differ[envs] |= witness.clearly_differ(values[envs], values[twins])
        if not witness.is_reward:
            return
        starts = looks.episode_starts[position]
        has_restarted = starts != self._starts
        self._differ[envs] |= (has_restarted[envs] != has_restarted[twins]) & (self._matches.looks[envs] > 1)

        envs = np.flatnonzero(is_lasting & ~self._differ)
        if not len(envs):
            return
        first_rows = self._matches.first_row[envs]
        act_apart, score_apart = self._conduct.differs(
            envs, self._twins[envs], first_rows, int(looks.numbers[position])
        )
        is_past_opening = self._was_apart[envs] | (self._matches.looks[envs] > _LONGEST_OPENING)
        self._differ[envs] = score_apart | (act_apart & is_past_opening)

    def _finding(self, looks: Looks, position: int, envs: Integers) -> Finding:
        pairs = np.sort(np.stack([envs, self._twins[envs]], axis=1), axis=1)[:, ::-1]
        later, earlier = set(pairs[:, 0].tolist()), set(pairs[:, 1].tolist())
        copied, original = (name_envs(self._env_ids[env] for env in side) for side in (later, earlier - later))
        return Finding(
            "duplicate",
            looks.spec,
            list(dict.fromkeys(pairs.ravel().tolist())),
            self._matches.first_step[envs].min(),
            "is the same although the envs differ",
            last_step=looks.steps[position],
            detail=f"The pixels of {copied} are those of {original}.",
        )


def _should_differ(one: FieldSpec, other: FieldSpec) -> bool:
    """Whether the names of two streams say that they come from different cameras."""
    if one.role is not other.role or (one.shape, one.dtype) != (other.shape, other.dtype):
        return False
    if one.role is Role.SENSOR:
        return one.key == other.key
    last_parts = [spec.key.rpartition("/")[2] for spec in (one, other)]
    names_a_camera = all(part and not has_word(part, _AUDIENCE_WORDS) for part in last_parts)
    groups = {spec.key.partition("/")[0] for spec in (one, other)}
    is_shared_by_groups = last_parts[0] == last_parts[1] and any(has_word(group, _AUDIENCE_WORDS) for group in groups)
    is_same_moment = one.name.partition("/")[0] == other.name.partition("/")[0]
    return names_a_camera and is_same_moment and not is_shared_by_groups


def _stand_alike(one: FieldSpec, other: FieldSpec, window: Window, row: int) -> bool:
    """Whether two cameras are known to have one pose, and so rightly see the same."""
    poses = {field.spec.sensor: field.at(row) for field in window.numbers(Role.POSE)}
    first, second = poses.get(one.sensor), poses.get(other.sensor)
    if first is None or second is None or first.shape != second.shape:
        return False
    return np.allclose(to_host(first), to_host(second), atol=_SAME_POSE, equal_nan=True)


class DuplicateCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._envs = np.arange(len(context.env_ids))
        self._env_pairs: dict[FieldSpec, _EnvPairs] = defaultdict(lambda: _EnvPairs(context, self._history))
        self._stream_pairs: dict[tuple[FieldSpec, FieldSpec], _Matches] = defaultdict(lambda: _Matches(len(self._envs)))

    def check(self, window: Window) -> Iterator[Finding]:
        streams = [looks for looks in self._history.looks(window) if looks.spec.shows_the_scene]
        for looks in streams if len(self._envs) > 1 else ():
            for position in looks.spaced:
                yield from self._env_pairs[looks.spec].follow(looks, position)
        for one, other in itertools.combinations(streams, 2):
            if _should_differ(one.spec, other.spec):
                yield from self._between_streams(one, other, window)

    def _between_streams(self, one: Looks, other: Looks, window: Window) -> Iterator[Finding]:
        matches = self._stream_pairs[one.spec, other.spec]
        positions_in_one = {row: position for position, row in enumerate(one.rows.tolist())}
        for position in other.spaced:
            row = int(other.rows[position])
            if row not in positions_in_one:
                continue
            same = ~other.empty[position]
            for ours, theirs in ((one.thumbnails, other.thumbnails), (one.pictures, other.pictures)):
                if ours.shape[2:] == theirs.shape[2:]:
                    envs = self._envs[same]
                    same[same] = look_alike(ours[positions_in_one[row]], envs, theirs[position], envs)
            if same.any():
                self.context.doubt(other.spec)
                self.context.doubt(one.spec)
            copies = np.flatnonzero(matches.extend(other, position, same))
            if len(copies) and not _stand_alike(one.spec, other.spec, window, row):
                first, last = matches.first_step[copies].min(), other.steps[position]
                message = f"has the pixels of {one.spec.name}"
                yield Finding("duplicate", other.spec, copies.tolist(), first, message, last_step=last)
