"""One env's recorded motion, ready to be drawn: a pose for each row, and a camera that keeps the robot in sight."""

from dataclasses import dataclass

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.scene.geometry import ColouredMesh, Geometry, parts_of
from isaaclab_capture.scene.model import Motion
from isaaclab_capture.scene.rotations import normalised, rotate

FIELD_OF_VIEW = np.radians(35)
ELEVATION = np.radians(20)

_FARTHEST = 1e5  # metres, at which float32 has steps of a centimetre
_STILL = 1e-4  # metres, or parts of a quaternion
_SMOOTHED_ROWS = 10  # to either side, so that the camera doesn't bob with each stride
_MARGIN = 1.15
_NEARBY = 3.0  # radii of the robot, within which an object is framed with it
_AZIMUTH = np.radians(-62)  # from its heading: mostly from its right, and a little from ahead
_AHEAD = np.array([1.0, 0.1, 0])  # in the base's frame; the y decides for a robot that is longest across, as on a rail
_WEIGHT_OF_MOVES = 0.05  # more than a humanoid is wider than deep, and less than a dog is longer than wide
_REACH = 4.0  # distances of the camera, at which the ground has faded out


@dataclass(frozen=True, kw_only=True)
class Playback:
    """T rows of B bodies.

    Attributes:
        position: (T,B,3), with `quaternion` (T,B,4). A row without a usable pose holds that of the row `source`.
        flaws: By row, why it has no pose of its own, such as "is not finite".
        starts: (T,), the rows at which the robot was put somewhere new.
        varied: The parts that this env has in place of the scene's `varied` shapes.
        focus: (T,3), where the camera looks.
        distance: From there to the camera, which stands at the angle `azimuth` about z.
        trail: (T,3), the path of the base or, if the robot stays in one place, of the body that moves most.
    """

    geometry: Geometry
    position: HostArray
    quaternion: HostArray
    source: Integers
    flaws: dict[int, str]
    starts: Mask
    varied: list[ColouredMesh]
    focus: HostArray
    distance: float
    azimuth: float
    trail: HostArray

    @property
    def reach(self) -> float:
        """How far from the focus the ground is drawn."""
        return _REACH * self.distance


def episode_starts(is_step: Mask, steps: Integers, is_done: Mask) -> Mask:
    """(T,) from one env's columns. The row that ends an episode has the pose from before the reset."""
    starts: Mask = np.r_[True, is_done[:-1]] | (~is_step & (steps == 0))
    return starts


def _flaws(position: HostArray, quaternion: HostArray, present: Mask) -> dict[int, str]:
    is_finite = np.isfinite(position).all(axis=(1, 2)) & np.isfinite(quaternion).all(axis=(1, 2))
    reasons = {
        f"is over {_FARTHEST / 1000:.0f} km away": (np.abs(position) > _FARTHEST).any(axis=(1, 2)),
        "is not finite": ~is_finite,
        "was not recorded": ~present,
    }
    return {row: reason for reason, rows in reasons.items() for row in np.flatnonzero(rows).tolist()}


def _bounds(parts: list[ColouredMesh], count: int) -> tuple[HostArray, HostArray]:
    """The (B,8,3) corners of each body's box in its own frame, and the (B,) mask of the bodies that have shapes."""
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    for body, _, mesh in parts:
        low[body] = np.minimum(low[body], mesh.vertices.min(axis=0))
        high[body] = np.maximum(high[body], mesh.vertices.max(axis=0))
    is_drawn = np.isfinite(low[:, 0])
    low[~is_drawn] = high[~is_drawn] = 0
    is_high = np.array(list(np.ndindex(2, 2, 2)), bool)
    return np.where(is_high, high[:, None], low[:, None]), is_drawn


def _smoothed(points: HostArray, starts: Mask) -> HostArray:
    """A moving mean within each episode, which narrows towards its ends so that it doesn't lag there."""
    smoothed = []
    for episode in np.split(points, np.flatnonzero(starts[1:]) + 1):
        rows = np.arange(len(episode))
        half = np.minimum(np.minimum(rows, rows[::-1]), _SMOOTHED_ROWS)
        sums = np.cumsum(np.r_[np.zeros((1, 3)), episode], axis=0)
        smoothed.append((sums[rows + half + 1] - sums[rows - half]) / (2 * half + 1)[:, None])
    return np.concatenate(smoothed)


def _middle_and_radius(corners: HostArray) -> tuple[HostArray, float]:
    """The (T,3) middles of (T,b,8,3) boxes, and their usual radius, which a blow-up at the end leaves as it is."""
    points = corners.reshape(len(corners), -1, 3)
    middle = (points.min(axis=1) + points.max(axis=1)) / 2
    return middle, float(np.median(np.linalg.norm(points - middle[:, None], axis=2).max(axis=1))) or 1.0


def _heading(layout: HostArray, trail: HostArray, starts: Mask, base: HostArray) -> float:
    """The angle of the line along which the robot is longest or, if it is about as wide, along which it moves.

    Args:
        layout: (T,b,3) places of its bodies about their middle, in units of its radius.
        base: The (4,) quaternion of its base at the start, which says which end of that line is ahead. Going by the
            motion would show a fall backwards as the mirror image of one forwards.
    """
    moves = np.diff(trail[:, :2], axis=0)[~starts[1:]]
    moves = moves / np.maximum(np.linalg.norm(moves, axis=1, keepdims=True), _STILL)
    points = np.clip(layout[..., :2].reshape(-1, 2), -1, 1)
    spread = points.T @ points / len(points) + _WEIGHT_OF_MOVES * moves.T @ moves / max(len(moves), 1)
    line = np.linalg.eigh(spread)[1][:, -1]
    x, y = line if rotate(base, _AHEAD)[:2] @ line >= 0 else -line
    return float(np.arctan2(y, x))


def playback(geometry: Geometry, motion: Motion, view: int, present: Mask, starts: Mask, row: int) -> Playback | None:
    """The playback of the env at `view`, with its varied shapes as at `row`. None without a usable pose."""
    scene = geometry.scene
    position, quaternion = motion.position[:, view].astype(float), motion.quaternion[:, view].astype(float)
    flaws = _flaws(position, quaternion, present)
    good = np.array([each for each in range(len(position)) if each not in flaws], np.int64)
    if not len(good):
        return None
    source = good[np.maximum(np.searchsorted(good, np.arange(len(position)), "right") - 1, 0)]
    position, quaternion = position[source], normalised(quaternion[source])
    starts = np.r_[True, np.diff(np.cumsum(starts)[source]) > 0]
    varied = []
    if motion.varied is not None:
        numbers = zip(scene.varied, motion.varied[source[row], view], strict=True)
        varied = parts_of(scene.shapes[index].with_numbers(own) for index, own in numbers if np.isfinite(own).all())

    boxes, is_drawn = _bounds([*geometry.parts, *varied], len(scene.bodies))
    corners = position[:, :, None] + rotate(quaternion[:, :, None], boxes)
    centres = corners.mean(axis=2)
    travel = np.linalg.norm(np.diff(corners, axis=0), axis=3)[~starts[1:]].sum(axis=0).max(axis=1)
    robot = list(scene.robot or range(len(scene.bodies)))
    robot = [body for body in robot if is_drawn[body]] or robot
    # A part that stands still, such as a rail, may be far larger than the rest.
    framed = [body for body in robot if travel[body] > _STILL] or robot
    middle, radius = _middle_and_radius(corners[:, framed])
    is_near = np.median(np.linalg.norm(corners - middle[:, None, None], axis=3).max(axis=2), axis=0) < _NEARBY * radius
    middle, radius = _middle_and_radius(corners[:, sorted({*framed, *np.flatnonzero(is_near & is_drawn).tolist()})])

    wander = float(np.linalg.norm(np.ptp(middle, axis=0))) / 2
    if wander < radius / 3:
        focus = np.broadcast_to((middle.min(axis=0) + middle.max(axis=0)) / 2, middle.shape)
        radius, leader = radius + wander, max(framed, key=travel.__getitem__)
    else:
        focus, leader = _smoothed(middle, starts), framed[0]
    layout = (centres[:, framed] - middle[:, None]) / radius
    return Playback(
        geometry=geometry,
        position=position,
        quaternion=quaternion,
        source=source,
        flaws=flaws,
        starts=starts,
        varied=varied,
        focus=focus[source],
        distance=_MARGIN * radius / float(np.sin(FIELD_OF_VIEW / 2)),
        azimuth=_heading(layout, centres[:, leader], starts, quaternion[0, robot[0]]) + _AZIMUTH,
        trail=centres[:, leader],
    )
