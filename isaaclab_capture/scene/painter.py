"""Pictures of the robot without a browser or a GPU: for contact sheets, thumbnails and the clips of endings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.display.annotate import font
from isaaclab_capture.scene.geometry import GROUND_COLOUR, ColouredMesh, coarsened
from isaaclab_capture.scene.meshes import joined
from isaaclab_capture.scene.playback import ELEVATION, FIELD_OF_VIEW, Playback
from isaaclab_capture.scene.raster import clipped, rasterise
from isaaclab_capture.scene.rotations import matrix

_SKY = np.array([0.92, 0.94, 0.97], np.float32)
_MARKED = (0.95, 0.16, 0.2)
_WARNING = "#b3261e"
_SUN_TURN, _SUN_ELEVATION = np.radians(-50), np.radians(58)  # the first is from the camera
_SHADOW_PIXELS = 160
_SHADOW, _LINES = 0.27, 0.16  # how much they darken the ground
_NEAR = 0.05  # of the camera's distance
_MOST_GROUND_FACES = 12_000  # the nearest


def _axes(azimuth: float, elevation: float) -> HostArray:
    """Columns right, down and ahead, for an eye that looks at the origin from that direction."""
    ahead = -np.array([np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation), np.sin(elevation)])
    right = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
    return np.stack([right, np.cross(ahead, right), ahead], axis=1).astype(np.float32)


def _unit_normals(corners: HostArray) -> HostArray:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    unit: HostArray = normals / np.maximum(np.sqrt(np.einsum("fi,fi->f", normals, normals)), 1e-20)[:, None]
    return unit


class _Triangles:
    """Some parts as one list of F triangles."""

    def __init__(self, parts: Sequence[ColouredMesh]) -> None:
        self.vertices, self.faces = joined([part.mesh for part in parts])
        self.bodies = np.repeat([part.body for part in parts], [len(part.mesh.vertices) for part in parts]).astype(int)
        colours = np.array([part.colour for part in parts], np.float32).reshape(-1, 3)
        self.colours = np.repeat(colours, [len(part.mesh.faces) for part in parts], axis=0)


class RobotPainter:
    """Paints the rows of one playback as squares of `size` pixels. The body `marked` is red."""

    def __init__(self, playback: Playback, size: int = 256, marked: int | None = None) -> None:
        self._playback = playback
        self._size = size
        geometry = playback.geometry
        parts = [*geometry.coarse_parts, *coarsened(playback.varied)]
        self._robot = _Triangles([part._replace(colour=_MARKED) if part.body == marked else part for part in parts])
        tiles = geometry.tiles_near(playback.focus, playback.reach)
        ground = _Triangles([part for tile in tiles for part in geometry.tiles[tile].parts])
        self._ground, self._ground_colours = ground.vertices[ground.faces], ground.colours
        self._ground_low, self._ground_high = (
            np.ascontiguousarray(end(self._ground[:, :, :2], axis=1).T) for end in (np.min, np.max)
        )
        self._camera = _axes(playback.azimuth, ELEVATION)
        self._sun = _axes(playback.azimuth + _SUN_TURN, _SUN_ELEVATION)
        self._eye = -playback.distance * self._camera[:, 2]
        self._focal = float(0.5 / np.tan(FIELD_OF_VIEW / 2))
        across = ((np.arange(size) + 0.5) / size - 0.5) / self._focal
        rays = np.stack(np.broadcast_arrays(across, across[:, None], 1.0), axis=-1) @ self._camera.T
        self._rays = np.ascontiguousarray(rays.transpose(2, 0, 1), np.float32)
        self._grid = 2.0 ** round(np.log2(playback.distance / 4))

    def paint(self, row: int, caption: str = "") -> NDArray[np.uint8]:
        """A new (size,size,3) picture. One that holds another row's pose says so."""
        playback = self._playback
        focus = playback.focus[row]  # the origin of all that follows, which float32 then resolves anywhere
        turns = matrix(playback.quaternion[row]).astype(np.float32).take(self._robot.bodies, axis=0)
        shifts = (playback.position[row] - focus).astype(np.float32).take(self._robot.bodies, axis=0)
        points = np.einsum("pi,pij->pj", self._robot.vertices, turns) + shifts
        robot = points.take(self._robot.faces, axis=0)
        with np.errstate(all="ignore"):
            colours, nearness = self._paint_ground(focus, robot)
            self._add_robot(colours, nearness, robot)
            planes = (np.clip(colours, 0, 1) * 255 + 0.5).astype(np.uint8)
        picture = Image.merge("RGB", [Image.fromarray(plane) for plane in planes])
        draw = ImageDraw.Draw(picture)
        if caption:
            draw.text((5, 3), caption, "#39414f", font())
        if row in playback.flaws:
            held = "Last" if playback.source[row] < row else "Next"
            draw.text(
                (5, self._size - 30), f"This pose {playback.flaws[row]}.\n{held} good one shown.", _WARNING, font()
            )
        return np.asarray(picture)

    def _see(self, corners: HostArray, colours: HostArray, size: int) -> tuple[HostArray, HostArray, HostArray]:
        """The (3,F) lit colours of some triangles, and at each pixel the number and the nearness of one."""
        seen = ((corners.reshape(-1, 3) - self._eye) @ self._camera).reshape(-1, 3, 3)
        normals = _unit_normals(seen)
        normals *= -np.sign(np.einsum("fi,fi->f", normals, seen[:, 0]))[:, None]  # a mesh may be wound either way
        sunlit = np.maximum(normals @ (-self._sun[:, 2] @ self._camera), 0)
        light = 0.5 + 0.16 * (normals @ self._camera[2]) + 0.36 * sunlit - 0.1 * normals[:, 2]
        lit = (colours.T * 0.9 + 0.1) * light  # so that a black robot has some form too
        seen, faces = clipped(seen, _NEAR * self._playback.distance)
        inverse = 1 / seen[:, :, 2]
        screen = np.stack([(seen[:, :, axis] * inverse * self._focal + 0.5) * size for axis in (0, 1)] + [inverse], 2)
        return np.c_[lit[:, faces], np.zeros(3, np.float32)], *rasterise(screen, size)

    def _paint_ground(self, focus: HostArray, robot: HostArray) -> tuple[HostArray, HostArray]:
        """(3,size,size) colours with the sky, a grid and the robot's shadow, and their (size,size) nearness."""
        playback, reach = self._playback, self._playback.reach
        nearness = np.zeros((self._size, self._size), np.float32)
        colours = np.broadcast_to(GROUND_COLOUR.astype(np.float32)[:, None, None], (3, *nearness.shape))
        if playback.geometry.floor is not None:
            height = float(playback.geometry.floor - focus[2] - self._eye[2])
            nearness = np.maximum(self._rays[2] / min(height, -1e-6), 0)
        if len(self._ground):
            ahead = (focus + self._camera[:, 2] * reach / 4)[:2, None].astype(np.float32)
            gaps = np.maximum(*np.maximum(self._ground_low - ahead, ahead - self._ground_high))
            near = np.flatnonzero(gaps < reach * 3 / 4)
            if len(near) > _MOST_GROUND_FACES:
                near = near[np.argpartition(gaps[near], _MOST_GROUND_FACES)[:_MOST_GROUND_FACES]]
                reach = max(float(gaps[near].max()), reach / 4) * 4 / 3
            corners = self._ground[near] - focus.astype(np.float32)
            lit, faces, own = self._see(corners, self._ground_colours[near], self._size)
            colours = np.where(own > nearness, lit.take(faces, axis=1), colours)
            nearness = np.maximum(own, nearness)
        depth = 1 / np.maximum(nearness, np.float32(1e-3 / reach))
        places = self._eye[:, None, None] + self._rays * depth
        shade = (1 - _LINES * self._lines(places, focus)) * (1 - _SHADOW * self._shadow(places, robot))
        haze = np.clip(np.hypot(places[0], places[1]) * (1.5 / reach) - 0.5, 0, 1)
        return colours * (shade * (1 - haze)) + _SKY[:, None, None] * haze, nearness

    def _lines(self, places: HostArray, focus: HostArray) -> HostArray:
        """How much of each pixel a grid on the ground covers. It shows that a followed robot moves."""
        cells = (places[:2] + (focus[:2, None, None] % self._grid).astype(np.float32)) / np.float32(self._grid)
        width = np.abs(np.gradient(cells, axis=1)) + np.abs(np.gradient(cells, axis=2)) + 1e-6
        cover = np.maximum(1 - np.abs(cells - np.rint(cells)) / width, 0) * np.maximum(1 - 4 * width, 0)
        lines: HostArray = np.maximum(cover[0], cover[1])
        return lines

    def _shadow(self, places: HostArray, robot: HostArray) -> HostArray:
        """How much of each pixel's place the robot hides from the sun."""
        scale = np.float32(_SHADOW_PIXELS / (0.8 * self._playback.distance))
        axes = self._sun * np.array([scale, scale, -scale], np.float32)
        middle = np.array([_SHADOW_PIXELS / 2, _SHADOW_PIXELS / 2, 8 * _SHADOW_PIXELS], np.float32)
        _, highest = rasterise((robot.reshape(-1, 3) @ axes + middle).reshape(-1, 3, 3), _SHADOW_PIXELS)
        x, y, height = axes.T @ places.reshape(3, -1) + middle[:, None]
        (inside,) = ((np.minimum(x, y) >= 1) & (np.maximum(x, y) < _SHADOW_PIXELS - 1)).nonzero()
        x, y, height = x[inside] - 0.5, y[inside] - 0.5, np.maximum(height[inside], 0)
        column, line = x.astype(np.int32), y.astype(np.int32)
        shadow = np.zeros(places[0].size, np.float32)
        for down, right in np.ndindex(2, 2):
            weight = (1 - np.abs(x - column - right)) * (1 - np.abs(y - line - down))
            shadow[inside] += weight * (highest[line + down, column + right] > height)
        return shadow.reshape(places[0].shape)

    def _add_robot(self, colours: HostArray, ground_nearness: HostArray, robot: HostArray) -> None:
        """Paint the robot over `colours`, with four samples to a pixel, since its limbs are thin."""
        lit, faces, nearness = self._see(robot, self._robot.colours, 2 * self._size)
        lines, columns = np.divmod(np.flatnonzero(nearness > 0), 2 * self._size)
        is_seen = nearness[lines, columns] > ground_nearness[lines // 2, columns // 2]
        lines, columns = lines[is_seen], columns[is_seen]
        pixels, shown = lines // 2 * self._size + columns // 2, faces[lines, columns]
        for plane, own in zip(colours.reshape(3, -1), lit, strict=True):
            plane += np.bincount(pixels, (own[shown] - plane[pixels]) / 4, len(plane))
