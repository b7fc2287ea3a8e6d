"""What a run's checks have and haven't covered, so that "no incident" claims no more than it should."""

from collections.abc import Iterator
from functools import partial

from isaaclab_capture.base.messages import list_briefly
from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.detectors import FEWEST_ENVS
from isaaclab_capture.checks.episode_totals import EpisodeTotals
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.places import is_joined
from isaaclab_capture.monitor.flight_recorder import FlightRecorder
from isaaclab_capture.monitor.intake import NORMALISED
from isaaclab_capture.storage import steps_schema as schema

_MOST_NAMED = 6  # fields; so the summary keeps to two lines
_FEWEST_RESETS = 5  # that a stale first frame can be told from

_listed = partial(list_briefly, most=_MOST_NAMED)


def describe_coverage(recorder: FlightRecorder, context: RunContext, steps: int, left_out: list[str]) -> str:
    """Two lines. `left_out` is what the user has muted, and what has failed or been skipped."""
    ring = recorder.ring
    measured = [name for name, slots in ring.peaks.items() if not slots.spec.is_picture]
    kept = [slots.spec for slots in ring.fields.values()]
    numbers = [
        *(spec.name for spec in kept if not is_joined(spec)),
        *(name for name in ring.outcomes if name == schema.REWARD),
        *measured,
    ]
    pictures = [spec for spec in context.shared(PictureHistory).exposures if spec.shows_the_scene]

    checked = f"the numbers in {_listed(name for name in numbers if not name.startswith(NORMALISED)) or 'no field'}"
    if any(name.startswith(NORMALISED) for name in numbers):
        checked += ", from beneath their normalisers"
    for spec in kept:
        if spec.role is Role.REWARD_TERMS:
            checked += "; each of the reward's terms"
        elif spec.name == schema.STATE:
            checked += "; the simulator's state"
    if pictures:
        checked += f"; the pictures in {_listed(spec.name for spec in pictures)}"
    unchecked = [*left_out, *_gaps(recorder, context, pictures)]
    envs = "1 env" if ring.num_envs == 1 else f"{ring.num_envs:,} envs"
    lines = [f"Checked over {steps:,} steps of {envs}: {checked}."]
    if unchecked:
        lines.append(f"Not checked: {'; '.join(unchecked)}.")
    return "\n".join(lines)


def _gaps(recorder: FlightRecorder, context: RunContext, pictures: list[FieldSpec]) -> Iterator[str]:
    if context.episode_limit is None:
        yield "whether episodes end in time, as the env states no length"
    if not pictures:
        yield "pictures, as " + ("the run was too short" if recorder.streams.watched else "the env gave none")
        return
    watched = recorder.streams.watched
    if others := [spec.name for spec in watched if not spec.shows_the_scene]:
        yield f"the content of {_listed(others)}, which may rightly be constant"
    if rare := [spec.name for spec, stream in watched.items() if stream.is_main and not stream.ring.has_every_step]:
        yield f"stale first frames in {_listed(rare)}, which the task doesn't read"
    elif context.shared(EpisodeTotals).lengths.count < _FEWEST_RESETS:
        yield "stale first frames, as too few episodes ended"
    for name, rest in recorder.streams.rests.items():
        if rest.has_rested:
            yield f"most steps of {name}, which only the checks render: it was looked at {rest.looks:,} times"
    if len(context.env_ids) < FEWEST_ENVS:
        yield f"one env's light against the rest, which takes {FEWEST_ENVS} envs"
    yield "a view that is flipped or has its colours swapped from the start, which takes a person to see"
