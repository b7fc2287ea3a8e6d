"""What a run's checks have and haven't covered, so that "no incident" claims no more than it should."""

from collections.abc import Iterator
from functools import partial

from isaaclab_capture.base.messages import counted, list_briefly
from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.pictures.views import Pictures
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.data.fields import CHAIN, FieldSpec, Role
from isaaclab_capture.data.places import is_joined
from isaaclab_capture.rollout.pipeline import Rollout
from isaaclab_capture.rollout.reader import NORMALISED
from isaaclab_capture.storage import steps_schema as schema

_MOST_NAMED = 6  # fields; so the summary keeps to two lines
_FEWEST_RESETS = 5  # that a stale first frame can be told from

_listed = partial(list_briefly, most=_MOST_NAMED)


def _pictures(context: RunContext) -> list[FieldSpec]:
    return [spec for spec in context.shared(Pictures).streams if spec.shows_the_scene]


def checked(rollout: Rollout, context: RunContext, steps: int) -> str:
    """A line, or nothing if no step was."""
    ring = rollout.rings.recent
    kept = sorted(
        {column.spec.name: column.spec for column in ring.columns.values()}.values(),
        key=lambda spec: (spec.role is not Role.OBSERVATION, spec.place_in_chain),
    )
    numbers = [spec.name for spec in kept if spec.role in CHAIN and not is_joined(spec) and not spec.is_picture]
    pictures = _pictures(context)

    what = f"the numbers in {_listed(name for name in numbers if not name.startswith(NORMALISED)) or 'no field'}"
    if any(name.startswith(NORMALISED) for name in numbers):
        what += ", from beneath their normalisers"
    for spec in kept:
        if spec.role is Role.REWARD_TERMS:
            what += "; each of the reward's terms"
        elif spec.name == schema.STATE:
            what += "; the simulator's state"
    if pictures:
        what += f"; the pictures in {_listed(spec.name for spec in pictures)}"
    return f"Checked over {steps:,} steps of {counted(ring.num_envs, 'env')}: {what}.\n" if steps else ""


def unchecked(rollout: Rollout, context: RunContext, episodes: int) -> Iterator[str]:
    """What the checks could not judge, each with its reason."""
    recent = [row.number for row in rollout.rings.recent_rows()]
    observed = [column for column in rollout.rings.recent.columns.values() if column.spec.role is Role.OBSERVATION]
    if absent := {each.spec.name for each in observed} - {each.spec.name for each in observed if each.present(recent)}:
        yield f"the latest steps of {_listed(sorted(absent))}, which the env has stopped returning"
    pictures = _pictures(context)
    if unread := rollout.images.never_rendered():
        yield f"the pictures of {_listed(unread)}, which the task doesn't read"
    if not pictures:
        if any(form.spec.shows_the_scene for form in rollout.rings.thumbnails.streams.values()):
            yield "pictures, as the run was too short"
        return
    thumbnails = rollout.rings.thumbnails
    watched = [form.spec for form in thumbnails.streams.values()]
    if others := [spec.name for spec in watched if not spec.shows_the_scene]:
        yield f"the content of {_listed(others)}, which may rightly be constant"
    if rare := [
        name for name, column in thumbnails.frames.columns.items() if column.spec.sensor in thumbnails.backoffs
    ]:
        yield f"stale first frames in {_listed(rare)}, which the task doesn't read"
    elif episodes < _FEWEST_RESETS:
        yield "stale first frames, as too few episodes ended"
    for name, backoff in thumbnails.backoffs.items():
        if backoff.has_skipped:
            yield f"most steps of {name}, which only the checks render: it was looked at {backoff.samples:,} times"
    if len(context.env_ids) < THRESHOLDS.fewest_envs:
        yield f"one env's light against the rest, which takes {THRESHOLDS.fewest_envs} envs"
