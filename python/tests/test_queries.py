"""Holds each call's answer to what numpy works out for the room."""

import pickle
import tracemalloc
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from scenes import CARD, FACES, HEIGHT, HIDDEN, WALL, WIDTH, K, front, room, sight_lines, square

import vkpick
from vkpick import Filter, Scene, View
from vkpick._scene import BATCH


def expected() -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The object, face and depth of each pixel of the front view."""
    x, y, _ = np.moveaxis(sight_lines(), 2, 0)
    aside = np.maximum(abs(x), abs(y))
    objects = np.select([aside < 1 / 5, aside < 4 / 10], [CARD, WALL], -1)
    return objects, np.where(objects < 0, -1, x < y), np.array([10, 5, np.inf])[objects]


def test_images_hold_what_is_in_each_pixel(scene: Scene) -> None:
    objects, faces, depth = expected()
    images = scene.render(front())
    assert_array_equal(images.objects, objects)
    assert_array_equal(images.parts, np.minimum(objects, 0))
    assert_array_equal(images.faces, faces)
    assert_allclose(images.depth, depth, rtol=1e-6)
    wall = objects == WALL
    blended = np.einsum("nc,ncx->nx", images.barycentrics[wall], square(4, 10)[FACES, :][faces[wall]])
    assert_allclose(blended, 10 * sight_lines()[wall], atol=1e-4)


def test_images_have_the_channels_that_are_asked_for(scene: Scene) -> None:
    objects, faces, _ = expected()
    images = scene.render(front(), channels=["normals", "feature_ids", "vertices"])
    assert_array_equal(images.feature_ids, np.where(objects == CARD, 7, -1))
    assert_array_equal(images.vertices, np.array([*FACES, [-1, -1, -1]])[faces])
    assert_allclose(abs(images.normals[..., 2]), objects >= 0)
    with pytest.raises(AttributeError, match="ask for it in channels"):
        _ = images.depth


def test_many_views_each_get_their_own_images(scene: Scene) -> None:
    from_behind = View.pinhole(K, [[-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 20]], 50, 30)
    first, second = scene.render_views(iter([front(), from_behind]))
    assert_array_equal(first.objects, expected()[0])
    assert (second.objects.shape, second.objects[22, 30]) == ((30, 50), HIDDEN)
    assert second.depth[22, 30] == pytest.approx(8)
    assert scene.render_views([]) == []


def test_a_render_uses_the_memory_of_images_that_were_dropped(scene: Scene) -> None:
    view = View.pinhole(K, np.eye(4), 400, 300)
    scene.render(view)
    tracemalloc.start()
    try:
        one_array = scene.render(view).objects.nbytes
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < one_array


def test_a_render_leaves_alone_what_still_refers_to_an_image(scene: Scene) -> None:
    row, buffer = scene.render(front()).objects[22], scene.render(front()).objects.data
    scene.render(front(), filter=Filter(only=[]))
    assert_array_equal(row, expected()[0][22])
    assert_array_equal(np.asarray(buffer), expected()[0])


def test_a_pick_names_the_same_pixel_as_an_image(scene: Scene) -> None:
    view = front()
    hits = [[scene.pick(view, x, y) for x in range(WIDTH)] for y in range(HEIGHT)]
    assert_array_equal([[hit.object if hit else -1 for hit in row] for row in hits], expected()[0])
    hit = hits[20][33]
    assert hit is not None
    assert (hit.path, hit.kind, hit.part, hit.face, hit.feature_id) == ("/card", "face", 0, 0, 7)
    assert_allclose(hit.position, 5 * sight_lines()[20, 33])
    assert_allclose(hit.barycentrics @ square(1, 5)[hit.vertices], hit.position)
    assert_allclose(abs(hit.normal), [0, 0, 1])
    assert hit.distance == pytest.approx(np.linalg.norm(hit.position))


def test_a_pick_reaches_as_far_as_its_radius(scene: Scene) -> None:
    assert scene.pick(front(), 12, 22) is None
    near = scene.pick(front(), 12, 22, radius=4)
    corner = scene.pick(front(), 37, 31, radius=4, filter=Filter(target="vertex"))
    assert near and near.object == WALL
    assert corner and (corner.object, corner.kind, corner.face) == (CARD, "vertex", 2)


def test_rays_keep_their_rows_through_misses_and_batches(scene: Scene) -> None:
    copies = 2 + BATCH // (WIDTH * HEIGHT)
    objects, faces, depth = (np.tile(image.ravel(), copies) for image in expected())
    directions = np.tile(sight_lines().reshape(-1, 3), (copies, 1))
    rays = scene.cast([0, 0, 0], directions)
    assert len(rays) == len(directions)
    assert_array_equal(rays.objects, objects)
    assert_array_equal(rays.faces, faces)
    assert_allclose(rays.distance, depth * np.linalg.norm(directions, axis=1))
    card = objects == CARD
    assert_allclose(rays.positions[card], 5 * directions[card])
    blended = np.einsum("nc,ncx->nx", rays.barycentrics[card], square(1, 5)[FACES, :][faces[card]])
    assert_allclose(blended, rays.positions[card], atol=1e-12)


def test_a_batch_may_have_one_ray_or_none_or_bad_ones(scene: Scene) -> None:
    assert scene.cast([0, 0, 0], [0, 0, 2]).distance.tolist() == [5]
    assert scene.cast([], []).barycentrics.shape == (0, 3)
    assert scene.cast([0, 0, 0], [[0, 0, 0], [0, np.nan, 1], [0, 0, 1]]).objects.tolist() == [-1, -1, CARD]


def test_nearest_points(scene: Scene) -> None:
    found = scene.nearest([[0.5, 0, 4], [0, 0, 99], [7, 0, 10]], filter=Filter(max_distance=5))
    assert found.objects.tolist() == [CARD, -1, WALL]
    assert_allclose(found.distance, [1, np.inf, 3])
    assert_allclose(found.positions[[0, 2]], np.array([[0.5, 0, 5], [4, 0, 10]]))


@pytest.mark.parametrize("filter, first", [
    (Filter(), CARD),
    (Filter(only=HIDDEN), HIDDEN),
    (Filter(only=np.array([WALL, HIDDEN], np.uint8)), WALL),
    (Filter(only=[]), -1),
    (Filter(exclude="/card"), WALL),
    (Filter(exclude={"/card", "/wall"}), HIDDEN),
    (Filter(exclude=range(2)), HIDDEN),
    (Filter(min_distance=6), WALL),
    (Filter(max_distance=4), -1),
    (Filter(clip=[0, 0, 1, -11]), HIDDEN),
    (Filter(cull="back"), -1),
])
def test_a_filter_holds_for_every_call(scene: Scene, filter: Filter, first: int) -> None:
    hit = scene.pick(front(), 31, 22, filter=filter)
    assert (hit.object if hit else -1) == first
    assert scene.render(front(), filter=filter).objects[22, 31] == first
    assert scene.cast([0, 0, 0], [0, 0, 1], filter=filter).objects[0] == first
    selected = scene.select(front(), vkpick.Rect(30, 21, 33, 24), filter=filter)
    assert selected.objects.tolist() == [first] * (first >= 0)


def test_regions_select_what_their_pixels_show(scene: Scene) -> None:
    objects, faces, _ = expected()
    mask = np.zeros((HEIGHT, WIDTH))
    mask[5:20, 34:60] = 0.5
    rows, pixels = np.unique(np.c_[objects[mask > 0], faces[mask > 0]], axis=0, return_counts=True)
    want = [(*row, count) for row, count in zip(rows, pixels) if row[0] >= 0]
    regions: list[vkpick.Rect | vkpick.Lasso | vkpick.Bitmap] = [
        vkpick.Rect(34, 5, 60, 20), vkpick.Lasso([(34, 5), (60, 5), (60, 20), (34, 20)]),
        vkpick.Bitmap(mask), vkpick.Bitmap(np.asfortranarray(mask > 0)), vkpick.Bitmap(mask.astype(bool) * 256),
    ]
    for region in regions:
        got = scene.select(front(), region, by="element", channels=["objects", "faces", "pixels"])
        assert sorted(zip(got.objects, got.faces, got.pixels)) == want


def test_a_selection_takes_its_settings(scene: Scene) -> None:
    middle = vkpick.Rect(20, 10, 42, 36)
    assert sorted(scene.select(front(), middle).objects) == [WALL, CARD]
    assert sorted(scene.select(front(), middle, through=True).objects) == [WALL, CARD, HIDDEN]
    located = scene.select(front(), middle, window=True, channels=["objects", "positions"])
    assert located.objects.tolist() == [CARD]
    assert located.positions[0, 2] == pytest.approx(5)
    assert len(scene.select(front(), vkpick.Rect(0, 0, 3, 3))) == 0


def test_which_points_a_view_sees(scene: Scene) -> None:
    points = [[0, 0, 5], [0, 0, 5.1], [3, 3, 10], [0, 0, -1], [50, 0, 5]]
    assert scene.sees(front(), points).tolist() == [True, False, True, False, False]
    assert scene.sees(front(), points, tolerance=0.2)[1]
    assert scene.sees(front(), points, filter=Filter(exclude=CARD))[1]
    assert scene.sees(front(), [0, 0, 5]).tolist() == [True]
    assert scene.sees(front(), []).shape == (0,)


def test_pairs() -> None:
    scene = room()
    nearest = scene.pairs("/", "/card")
    assert (nearest.objects.tolist(), nearest.other_objects.tolist()) == ([WALL], [CARD])
    assert_allclose(nearest.positions - nearest.other_positions, [[0, 0, 5]])
    assert scene.pairs(WALL, [CARD, HIDDEN], 6).distance.tolist() == [2, 5]
    assert len(scene.pairs("/", "/", 0)) == 0
    blade = scene.add([[0, -1, 4], [0, 1, 4], [0, 0, 5.25]], [[0, 1, 2]])
    assert scene.pairs(blade, "/", 5).relations.tolist() == ["crossing", "apart"]
    assert scene.pairs(blade, "/", 0, tolerance=0.5).relations.tolist() == ["touching"]


def test_other_views(scene: Scene) -> None:
    orthographic = [[0.2, 0, 0, 0], [0, 0.2, 0, 0], [0, 0, -0.02, -1], [0, 0, 0, 1]]
    behind = np.c_[np.eye(3), [0, 0, -20]]
    for view, path in [
        (View.look_at([0, 0, 0], [0, 0, 1], 100, 80, up=[1, 0, 0], fov_y=30), "/card"),
        (View.from_matrices(behind, orthographic, 100, 80), "/hidden"),
    ]:
        hit = scene.pick(view, 50, 40)
        assert hit and hit.path == path


def test_a_framing_view_holds_the_whole_scene(scene: Scene) -> None:
    shown = scene.render(View.framing(scene, 100, 80)).objects >= 0
    assert shown[1:-1, 1:-1].sum() == shown.sum() > 500


def test_results_can_be_pickled(scene: Scene) -> None:
    rays, hit = pickle.loads(pickle.dumps((scene.cast([0, 0, 0], [0, 0, 1]), scene.pick(front(), 30, 22))))
    assert (rays.objects.tolist(), hit.position[2]) == ([CARD], pytest.approx(5))
    assert_array_equal(pickle.loads(pickle.dumps(scene.render(front()))).objects, expected()[0])
