"""Python's side of bench_test.go: calls.py DIRECTORY

It reads the inputs that Go has written there. Then for each name on its standard input, it makes that call, and prints
the nanoseconds that it took and the number of things that it found.
"""

import functools
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import vkpick

WIDTH, HEIGHT, REPEATS, NEAR_POINTS = 1920, 1080, 1000, 200_000
TETRAHEDRON = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]])


def read(name: str, dtype: str) -> NDArray[Any]:
    return np.fromfile(Path(sys.argv[1], name), dtype).reshape(-1, 3)


def added(vertices: NDArray[Any], faces: NDArray[Any]) -> vkpick.Scene:
    scene = vkpick.Scene()
    scene.add(vertices, faces)
    return scene


@functools.cache
def heap() -> vkpick.Scene:
    scene = vkpick.Scene()
    for corners in read("heap", "f4").reshape(-1, 4, 3):
        scene.add(corners, TETRAHEDRON)
    return scene


def main() -> None:
    vertices, faces = read("vertices", "f4"), read("faces", "u4")
    wide_vertices, wide_faces = vertices.astype(np.float64), faces.astype(np.int64)
    origins, directions = read("origins", "f8"), read("directions", "f8")
    terrain, pile, corners = added(vertices, faces), vkpick.Scene(), read("heap", "f4")[:4]
    view = vkpick.View.look_at([0, -1, 1.5], [0, 0, 0], WIDTH, HEIGHT)
    whole = vkpick.Rect(0, 0, WIDTH, HEIGHT)

    # Each gives an array of object numbers, with -1 for nothing.
    calls: dict[str, Callable[[], Any]] = {
        "open": lambda: range(vkpick.open(Path(sys.argv[1], "cloud.ply")).object_count),
        "add": lambda: range(added(vertices, faces).object_count),
        "add-64-bit": lambda: range(added(wide_vertices, wide_faces).object_count),
        "render": lambda: terrain.render(view).objects,
        "cast": lambda: terrain.cast(origins, directions).objects,
        "select": lambda: terrain.select(view, whole, by="element").objects,
        "nearest": lambda: terrain.nearest(origins[:NEAR_POINTS]).objects,
        "sees": lambda: terrain.sees(view, origins).view(np.int8) - 1,
        "pairs": lambda: heap().pairs("/", "/", 0.5).objects,
        "small-pick": lambda: [0 for x in range(REPEATS) if terrain.pick(view, x, HEIGHT / 2)],
        "small-cast": lambda: [terrain.cast(origins[i], directions[i]).objects[0] for i in range(REPEATS)],
        "small-add": lambda: [pile.add(corners, TETRAHEDRON) for _ in range(REPEATS)],
    }
    for name in sys.stdin:
        start = time.perf_counter_ns()
        objects = calls[name.strip()]()
        took = time.perf_counter_ns() - start
        print(took, np.count_nonzero(np.asarray(objects) >= 0), flush=True)


if __name__ == "__main__":
    main()
