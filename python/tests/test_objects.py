"""Adds geometry in the forms that people have it, and edits it."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scenes import CARD, FACES, HIDDEN, WALL, front, room, square

import vkpick
from vkpick import Scene

SQUARE = square(1, 5)


def faces_under(scene: Scene) -> list[int]:
    """Those at a place on each half of SQUARE, and at one beside it."""
    return [int(face) for face in scene.cast([[0.5, 0, 0], [-0.5, 0, 0], [2, 0, 0]], [0, 0, 1]).faces]


def awkward(values: Any, dtype: str) -> list[Any]:
    """Returns some values in arrays that cannot be handed to C as they are, and in one that is read-only."""
    array = np.array(values, dtype)
    misaligned = np.frombuffer(b"\0" + array.tobytes(), dtype, offset=1).reshape(array.shape)
    return [
        np.asfortranarray(array), np.hstack([array, array])[:, :3], array[::-1].copy()[::-1], misaligned,
        array.astype(array.dtype.newbyteorder()), np.frombuffer(array.tobytes(), dtype).reshape(array.shape),
    ]


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i8"])
def test_vertices_of_any_type_and_layout(dtype: str) -> None:
    for vertices in [SQUARE.tolist(), *awkward(SQUARE, dtype)]:
        scene = Scene()
        scene.add(vertices, FACES)
        assert faces_under(scene) == [0, 1, -1]


@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", "u4", "i8", "u8", "f8"])
def test_faces_of_any_type_and_layout(dtype: str) -> None:
    for faces in awkward(FACES, dtype):
        scene = Scene()
        scene.add(SQUARE, faces)
        assert faces_under(scene) == [0, 1, -1]


@pytest.mark.parametrize("faces, under", [
    ([[0, 1, 2, 3]], [0, 0, -1]),
    ([(1, 4, 2), (0, 1, 2, 3)], [1, 1, 0]),
    ([], [-1, -1, -1]),
    (np.empty((0, 3), int), [-1, -1, -1]),
])
def test_polygons_and_no_faces(faces: Any, under: list[int]) -> None:
    scene = Scene()
    scene.add([*SQUARE, [3, 0, 5]], faces)
    assert faces_under(scene) == under


def test_arrays_are_copied() -> None:
    scene, vertices, faces = Scene(), SQUARE.astype(np.float32), np.array(FACES, np.uint32)
    scene.add(vertices, faces)
    vertices[:], faces[:] = 0, 0
    assert faces_under(scene) == [0, 1, -1]


def test_survey_coordinates_keep_their_precision() -> None:
    site = np.array([512345.678, 5432109.876, 321.123])
    scene = Scene()
    scene.add(square(0.01, 0.05) + site, FACES)
    rays = scene.cast(site + [[0, 0.0099, 0], [0, 0.0101, 0]], [0, 0, 1])
    assert_allclose(rays.distance, [0.05, np.inf], atol=1e-6)
    view = vkpick.View.pinhole([[100, 0, 29.5], [0, 100, 29.5], [0, 0, 1]], np.c_[np.eye(3), -site], 60, 60)
    assert (scene.render(view).objects == 0).sum() == 40 * 40


def test_objects_keep_their_numbers_through_edits() -> None:
    scene = room()
    assert [scene.path(number) for number in range(scene.object_count)] == ["/wall", "/card", "/hidden"]
    assert_allclose(np.asarray(scene.bounds), [[-4, -4, 5], [4, 4, 12]])
    scene.remove(CARD)
    scene.move("/wall", np.c_[np.eye(3), [0, 0, 5]])
    assert scene.add([]) == 3
    assert scene.add(SQUARE, FACES, "é", transform=np.c_[np.eye(3), [9, 0, 0]]) == 4
    rays = scene.cast([[0, 0, 0], [3, 0, 0], [9, 0, 0]], [0, 0, 1])
    assert (rays.objects.tolist(), rays.distance.tolist()) == ([HIDDEN, WALL, 4], [12, 15, 5])
    assert scene.path(4) == "/é"
    assert Scene().bounds is None


def test_lines_and_points() -> None:
    scene = Scene()
    scene.add([[0, 0, 5], [1, 0, 5]])
    scene.add([[0, 1, 5], [1, 1, 5], [1, 1.5, 5]], [[1, 2], [0, 1]])
    hits = scene.pick(front(), 38, 22), scene.pick(front(), 34, 32)
    assert [hit and (hit.kind, hit.face) for hit in hits] == [("point", 1), ("line", 1)]


@pytest.mark.parametrize("radius, distance", [(0.5, [4.5, 4.5]), ([0.5, 1], [4.5, 4]), ([[0.5], [1]], [4.5, 4])])
def test_balls(radius: Any, distance: list[float]) -> None:
    scene = Scene()
    scene.add([[0, 0, 5], [3, 0, 5]], radius=radius)
    rays = scene.cast([[0, 0, 0], [3, 0, 0]], [0, 0, 1])
    assert rays.faces.tolist() == [0, 1]
    assert_allclose(rays.distance, distance)


@pytest.mark.parametrize("cutoff, first", [(0, 1), (0.05, 0)])
def test_splats(cutoff: float, first: int) -> None:
    scene, quarter_turn = Scene(), [1, 0, 0, 1]  # about z, so that the second is long in y
    scene.add_splats([[0, 0, 3], [0, 0, 5]], [1, 0.1, 0.1], [[1, 0, 0, 0], quarter_turn], [0.1, 1], alpha_cutoff=cutoff)
    assert scene.cast([[0, 0, 0], [0, 1.5, 0], [1.5, 0, 0]], [0, 0, 1]).faces.tolist() == [first, 1, -1]
    assert scene.render(front()).faces[[22, 35, 22], [30, 30, 50]].tolist() == [first, 1, -1]


def test_a_cloud_opens_as_balls(tmp_path: Path) -> None:
    file = tmp_path / "a clöud.ply"
    header = "ply\nformat ascii 1.0\nelement vertex 1\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    file.write_text(header + "end_header\n0 0 5\n")
    assert_allclose(vkpick.open(file, point_radius=0.5).cast([0.3, 0, 0], [0, 0, 1]).distance, [4.6])
    assert vkpick.open(str(file)).cast([0.3, 0, 0], [0, 0, 1]).objects == -1


def test_a_file_follows_what_was_added_and_its_oddities_are_warnings(tmp_path: Path) -> None:
    file = tmp_path / "odd.obj"
    file.write_text("v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\ncurv 0 1 1 2\n")
    scene = room()
    with pytest.warns(UserWarning) as caught:
        scene.load(file)
    assert caught[0].filename == __file__
    assert scene.cast([0.2, 0.2, 0], [0, 0, 1]).objects == 3


@pytest.mark.parametrize("names", [("vertices", "faces"), ("vertices", "triangles")])
def test_a_mesh_is_known_by_its_attributes(names: tuple[str, str]) -> None:
    scene = Scene()
    scene.add(SimpleNamespace(**dict(zip(names, (SQUARE, FACES)))))
    assert faces_under(scene) == [0, 1, -1]


def test_a_solid_mesh_has_cells() -> None:
    scene = Scene()
    scene.add(SimpleNamespace(vertices=np.eye(4, 3), tetras=[[0, 1, 2, 3]]))
    assert_allclose(scene.cast([0.25, 0.25, 2], [0, 0, -1]).distance, [1.5])


def check_mesh_and_cloud(mesh: Any, cloud: Any) -> None:
    scene = Scene()
    scene.add(mesh)
    assert faces_under(scene) == [0, 1, -1]
    scene.add(cloud, radius=0.25)
    assert scene.cast([1, 1, 0], [0, 0, 1]).distance == pytest.approx(4.75)


def test_trimesh() -> None:
    trimesh = pytest.importorskip("trimesh")
    check_mesh_and_cloud(trimesh.Trimesh(SQUARE, FACES), trimesh.PointCloud(SQUARE))
    with pytest.raises(vkpick.InvalidError, match='force="mesh"'):
        Scene().add(trimesh.Scene())


def test_open3d() -> None:
    o3d = pytest.importorskip("open3d")
    mesh = o3d.geometry.TriangleMesh(o3d.utility.Vector3dVector(SQUARE), o3d.utility.Vector3iVector(FACES))
    cloud = o3d.geometry.PointCloud(mesh.vertices)
    check_mesh_and_cloud(mesh, cloud)
    check_mesh_and_cloud(o3d.t.geometry.TriangleMesh.from_legacy(mesh), o3d.t.geometry.PointCloud.from_legacy(cloud))
    assert Scene().add(o3d.geometry.TriangleMesh()) == 0
