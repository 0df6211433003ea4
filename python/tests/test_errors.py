"""A mistake raises an exception that names it, and changes nothing."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from scenes import FACES, K, front, room, square

import vkpick
from vkpick import Filter, Scene, View

SQUARE = square(1, 5)
POSE = np.c_[np.eye(4, 3), [1, 2, 3, 1]]

MISTAKES: list[tuple[str, Callable[[Any], object]]] = [
    (r"vertices must have the shape \(n, 3\), not \(3, 4\)", lambda s: s.add(SQUARE.T, FACES)),
    (r"vertices must have the shape \(n, 3\), not \(12,\)", lambda s: s.add(SQUARE.ravel(), FACES)),
    ("vertices must be an array of numbers, not of type str", lambda s: s.add("model.glb")),
    ("vertices must be an array of numbers, not of type NoneType", lambda s: s.add(None)),
    ("vertices must be an array of numbers, not of type complex128", lambda s: s.add(SQUARE + 1j)),
    ("^vertices", lambda s: s.add([[0, 0, 0], [0, 0]])),
    ("NaN", lambda s: s.add(SQUARE * np.nan, FACES)),
    (r"faces must have the shape \(n, m\), not \(3,\)", lambda s: s.add(SQUARE, [0, 1, 2])),
    (r"faces must hold integers, not 1\.5", lambda s: s.add(SQUARE, [[0, 1.5, 2]])),
    ("faces must hold integers, not nan", lambda s: s.add(SQUARE, [[0, np.nan, 2]])),
    (r"\b4\b", lambda s: s.add(SQUARE, [[1, 2, 4]])),
    ("-1", lambda s: s.add(SQUARE, np.array([[0, 1, -1]], np.int32))),
    ("4294967298", lambda s: s.add(SQUARE, [[0, 1, 2**32 + 2]])),
    ("corners", lambda s: s.add(SQUARE, [[0], [1]])),
    ("a radius is for points", lambda s: s.add(SQUARE, FACES, radius=1)),
    (r"radius must have the shape \(4,\)", lambda s: s.add(SQUARE, radius=[1, 2])),
    ("negative", lambda s: s.add(SQUARE, radius=-1)),
    ("opacity must be from 0 to 1", lambda s: s.add_splats(SQUARE, [1, 1, 1], opacities=-2.5)),
    (r"feature_ids must have the shape \(4,\)", lambda s: s.add(SQUARE, FACES, feature_ids=[1, 2])),
    ("feature_ids must be -1 or", lambda s: s.add(SQUARE, FACES, feature_ids=[0, 0, 0, 2**32])),
    ("name must be a string without NUL", lambda s: s.add(SQUARE, FACES, name="a\0b")),
    ("transposed", lambda s: s.add(SQUARE, FACES, transform=POSE.T)),
    ("there is no object 3", lambda s: s.path(3)),
    ("there is no object -1", lambda s: s.remove(-1)),
    ("there is no object", lambda s: s.remove(2**64)),
    ("door", lambda s: s.move("/door", POSE)),
    ("K must be", lambda s: View.pinhole(K.T, POSE, 4, 4)),
    ("transposed", lambda s: View.pinhole(K, POSE.T, 4, 4)),
    (r"world_to_camera must have the shape \(4, 4\) or \(3, 4\)", lambda s: View.pinhole(K, K, 4, 4)),
    ("width is out of range", lambda s: View.pinhole(K, POSE, 2**32 + 4, 4)),
    ("viewport", lambda s: View.pinhole(K, POSE, 4, 0)),
    ("a channel must be one of 'objects'", lambda s: s.render(front(), channels=["colour"])),
    ("channels is empty", lambda s: s.render(front(), channels=[])),
    ("NaN", lambda s: s.pick(front(), np.nan, 0)),
    ("region must be a Rect", lambda s: s.select(front(), np.ones((48, 64)))),
    ("48x64 pixels, and must have the viewport's 64x48", lambda s: s.select(front(), vkpick.Bitmap(np.ones((64, 48))))),
    ("by must be one of", lambda s: s.select(front(), vkpick.Rect(0, 0, 1, 1), by="pixel")),
    ("there are 4 origins and 2 directions", lambda s: s.cast(SQUARE, SQUARE[:2])),
    ("tolerance", lambda s: s.sees(front(), SQUARE, tolerance=-1)),
    ("only must hold integers, not booleans", lambda s: s.nearest(SQUARE, filter=Filter(only=[True, False]))),
    ("either numbers or paths", lambda s: s.pairs([0, "/card"], 1)),
    ("9", lambda s: s.pairs(0, 9)),
]


@pytest.mark.parametrize("message, mistake", MISTAKES, ids=range(len(MISTAKES)))
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")  # numpy before 1.24
def test_a_wrong_argument(scene: Scene, message: str, mistake: Callable[[Any], object]) -> None:
    with pytest.raises(vkpick.InvalidError, match=message):
        mistake(scene)
    assert scene.object_count == 3


def test_files_that_cannot_be_read(tmp_path: Path) -> None:
    file = tmp_path / "model.glb"
    with pytest.raises(FileNotFoundError):
        vkpick.open(file)
    file.write_text("glTF, cut short")
    with pytest.raises(vkpick.Error, match="model.glb"):
        vkpick.open(file)


def test_a_closed_scene() -> None:
    with room() as scene:
        assert scene.pick(front(), 30, 22)
    scene.close()
    with pytest.raises(vkpick.Error, match="closed"):
        scene.render(front())


def test_a_handle_never_reaches_another_process(scene: Scene) -> None:
    for owner in scene, front():
        with pytest.raises(TypeError, match="cannot be pickled"):
            pickle.dumps(owner)
