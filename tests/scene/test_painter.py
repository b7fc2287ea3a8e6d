"""What the painter shows of a motion."""

import numpy as np
import pytest

from isaaclab_capture.scene.geometry import Geometry
from isaaclab_capture.scene.painter import RobotPainter
from isaaclab_capture.scene.playback import playback
from isaaclab_capture.simulators import Motion, Scene, Shape
from tests.scene.carts import GREEN, share_of

BALL = Shape("ellipsoid", 0, size=(0.3, 0.3, 0.3), colour=GREEN)


def ball_along(path, ground=(), size=1):
    path = np.array(path, float)
    motion = Motion(path[:, None, None], np.tile([1.0, 0, 0, 0], (len(path), 1, 1, 1)))
    ball = Shape("ellipsoid", 0, size=np.multiply(BALL.size, size), colour=GREEN)
    geometry = Geometry(Scene(bodies=["ball"], shapes=[ball, *ground]))
    return playback(geometry, motion, 0, np.ones(len(path), bool), np.arange(len(path)) == 0, -1)


@pytest.mark.parametrize("size", [0.01, 1, 100])
def test_a_robot_of_any_size_is_followed_and_fills_the_picture_alike(size):
    painter = RobotPainter(ball_along([(size * step, 0, size * 0.3) for step in range(30)], [Shape("plane")], size), 96)
    for row in (0, 13, 29):
        picture = painter.paint(row)
        assert 0.15 < share_of(picture, "green") < 0.3
        assert share_of(picture[40:56, 40:56], "green") == 1


@pytest.mark.parametrize("ground", [Shape("plane"), Shape("box", size=(500, 500, 1), position=(0, 0, -1))])
def test_ground_reaches_behind_the_camera_takes_a_shadow_and_hides_what_is_under_it(ground):
    above, below = (RobotPainter(ball_along([(0, 0, height)], [ground]), 96).paint(0) for height in (0.3, -0.32))
    sky, floor = above[0, 0].astype(int), np.median(above[-1], axis=0)
    assert (sky - floor > 5).all()
    is_grey = np.ptp(above.astype(int), axis=2) < 30
    assert (is_grey & (above[..., 0] < 0.78 * floor[0])).mean() > 0.01
    assert share_of(below, "green") == 0


def test_only_the_ground_near_the_path_is_taken():
    terrain = Shape("heightfield", size=(100, 100, 1), heights=np.zeros((201, 201)))
    near = ball_along([(50, 50, 0.3)], [terrain])
    tiles = near.geometry.tiles
    assert sum(len(part.mesh.faces) for tile in tiles for part in tile.parts) == 80_000
    assert 1 <= len(near.geometry.tiles_near(near.focus, near.reach)) <= 9 < len(tiles)


@pytest.mark.parametrize(("bad", "flaw"), [(np.nan, "is not finite"), (-np.inf, "is not finite"), (1e30, "km away")])
def test_a_pose_that_is_of_no_use_holds_the_last_good_one_and_says_so(bad, flaw):
    held = ball_along([(bad, 0, 1), (0, 0, 1), (0.01, 0, 1), (bad, 0, 1), (0, bad, 1)])
    assert held.source.tolist() == [1, 1, 2, 2, 2]
    assert sorted(held.flaws) == [0, 3, 4]
    assert flaw in held.flaws[4]
    good, last = (RobotPainter(held, 128).paint(row) for row in (2, 4))
    assert np.array_equal(good[:90], last[:90])
    assert share_of(good, "red") == 0 < share_of(last[90:], "red")
    assert ball_along([(bad, 0, 0)]) is None


@pytest.mark.parametrize("along", [(1, 0, 0), (0, 1, 0)])
def test_a_robot_is_seen_from_the_same_side_whichever_way_it_goes(along):
    forwards, backwards = (ball_along(np.outer(np.arange(30) * sign, along)) for sign in (1, -1))
    assert forwards.azimuth == pytest.approx(backwards.azimuth)
