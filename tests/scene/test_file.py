"""The scene file, and what is refused in its place."""

import h5py
import numpy as np
import pytest

from isaaclab_capture.scene import file
from isaaclab_capture.scene.file import BrokenScene, encode_scene, read_scene, scene_path
from isaaclab_capture.scene.meshes import triangles
from isaaclab_capture.simulators import Mesh, Scene, Shape


def sheet(side):
    """A wavy square metre of 2 × side² triangles."""
    heights = np.sin(np.linspace(0, 6, side + 1)) * np.ones((side + 1, 1))
    return triangles(Shape("heightfield", size=(0.5, 0.5, 0.1), heights=heights))


def scene_with(mesh):
    shapes = [Shape("mesh", 0, mesh=mesh), Shape("mesh", 1, position=(1, 2, 3), mesh=mesh), Shape("plane")]
    joints = {"left/knee": 0, "right/knee": 1, "left/hip": 1}
    return Scene(bodies=["a", "b"], shapes=shapes, joints=joints, step_seconds=0.02, robot=[1])


def test_a_scene_comes_back_as_it_was_and_always_has_the_same_bytes():
    scene = scene_with(sheet(4))
    content = encode_scene(scene)
    stored = read_scene(content)
    assert content == encode_scene(scene) == encode_scene(stored)
    assert (stored.bodies, stored.joints, stored.robot, stored.step_seconds) == (["a", "b"], scene.joints, [1], 0.02)
    assert stored.shapes[0].mesh is stored.shapes[1].mesh
    for own, original in zip(stored.shapes, scene.shapes, strict=True):
        np.testing.assert_allclose(triangles(own).vertices, triangles(original).vertices, atol=1e-6)


def test_a_fine_mesh_is_stored_with_fewer_triangles_on_the_same_surface():
    content = encode_scene(scene_with(sheet(400)))
    vertices, faces = read_scene(content).shapes[0].mesh
    assert (50_000 < len(faces) <= 120_000, len(content) < 10**6) == (True, True)
    np.testing.assert_allclose(vertices[:, 2], 0.1 * np.sin((vertices[:, 0] + 0.5) * 6), atol=1e-4)


@pytest.mark.parametrize(
    ("label", "body"),
    [("joint_vel[hip]", 1), ("right/knee", 1), ("left/knee.qw", 0), ("knee", None), ("ip", None), ("", None)],
)
def test_a_label_names_a_body_only_if_it_names_one_joint(label, body):
    assert scene_with(sheet(1)).body_of(label) == body


def replace(path, values=None, **options):
    def edit(stored):
        del stored[path]
        stored.create_dataset(path, data=values, **options)

    return edit


def many_copies(stored):
    replace("shapes/index", np.tile([6, 0, 0], (90_000, 1)))(stored)
    replace("shapes/numbers", np.ones((90_000, 14)))(stored)


def linked_away(stored):
    del stored["meshes"]
    stored["meshes"] = h5py.ExternalLink("other.scene", "meshes")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (replace("meshes/vertices", shape=(10**13, 3), dtype="f4", chunks=(8, 3)), "10,000,000,000,000 rows"),
        (replace("meshes/faces", shape=(3, 10**12), dtype="i4", chunks=(3, 8)), "is no table"),
        (replace("meshes/faces", shape=(2, 3), dtype="i4", chunks=(10**8, 3), maxshape=(None, 3)), "the limit is"),
        (replace("heightfields/counts", [[10**9, 10**9]]), "don't add up"),
        (replace("meshes/faces", np.full((200, 3), 10**6)), "no place"),
        (replace("shapes/numbers", np.full((3, 14), 1e30)), "size or place"),
        (replace("shapes/numbers", np.full((3, 14), np.nan)), "size or place"),
        (replace("shapes/index", np.full((3, 3), 99)), "damaged"),
        (many_copies, "18,000,000 triangles"),
        (linked_away, "lacks meshes"),
        (lambda stored: stored.attrs.update(format_version=2), "a newer isaaclab-capture"),
        (lambda stored: stored.attrs.update(about="[]"), "damaged"),
    ],
)
def test_a_damaged_or_absurd_file_is_refused_with_its_cause(tmp_path, edit, cause):
    path = tmp_path / "broken.scene"
    path.write_bytes(encode_scene(scene_with(sheet(10))))
    with h5py.File(path, "r+") as stored:
        edit(stored)
    with pytest.raises(BrokenScene, match=cause):
        read_scene(path)


def test_a_large_file_is_not_opened_and_a_recording_names_no_other_path(tmp_path):
    with (tmp_path / "large.scene").open("wb") as large:
        large.truncate(10**9)
    with pytest.raises(BrokenScene, match="the limit is 128"):
        read_scene(tmp_path / "large.scene")
    with pytest.raises(BrokenScene, match="not the name of a scene file"):
        scene_path(tmp_path / "endings/a.hdf5", "../large.scene")


def test_a_mesh_that_is_no_triangles_is_refused_before_it_is_stored():
    with pytest.raises(BrokenScene, match=r"\(F,3\) faces"):
        file.check_scene(scene_with(Mesh(np.zeros((4, 3)), np.zeros((1, 4), int))))
