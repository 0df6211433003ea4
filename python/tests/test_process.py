"""The package in its process: handles, threads, fork, and a machine without a driver."""

import ctypes
import gc
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scenes import CARD, front, output_of, room, run

import vkpick
from vkpick._library import call


def handles() -> int:
    count = ctypes.c_size_t()
    call("handle_count", count)
    return count.value


def test_the_package_needs_only_numpy() -> None:
    assert output_of("""
import sys, numpy
before = set(sys.modules)
import vkpick
vkpick.Scene().add([[0, 0, 0]])
print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names - {"numpy"})
""") == "{'vkpick'}\n"


def test_a_copy_without_the_library_says_how_to_get_it(tmp_path: Path) -> None:
    shutil.copytree(Path(vkpick.__file__).parent, tmp_path / "vkpick", ignore=shutil.ignore_patterns("*vkpick*"))
    assert '"make wheel"' in run("-c", "import vkpick; vkpick.Scene()", cwd=tmp_path).stderr.splitlines()[-1]


def use_all() -> None:
    scene, view, filter = room(), front(), vkpick.Filter(only="/", exclude=CARD)
    scene.render(view, filter=filter)
    scene.select(view, vkpick.Rect(0, 0, 40, 40), filter=filter)
    scene.cast([0, 0, 0], [0, 0, 1], filter=filter)
    scene.pairs("/", "/")
    with suppress(vkpick.InvalidError):
        scene.pairs("/", "/door")


def test_handles_free_themselves_without_the_collector() -> None:
    gc.collect()
    gc.disable()
    try:
        before = handles()
        use_all()
        assert handles() == before
    finally:
        gc.enable()


def test_a_call_releases_the_gil(scene: vkpick.Scene) -> None:
    points, view, start, ran = np.tile([0.0, 0, 7], (200_000, 1)), front(), threading.Event(), threading.Event()

    def answer() -> None:
        start.wait()
        ran.set()

    other = threading.Thread(target=answer)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # a thread now runs only when another lets go of the GIL
    try:
        other.start()
        start.set()
        for _ in range(100):
            if not ran.is_set():
                scene.sees(view, points)
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_scene_and_keep_their_own_errors() -> None:
    scene, view = room(), front()

    def work(number: int) -> int:
        with pytest.raises(vkpick.InvalidError, match=f"door{number}"):
            scene.remove(f"/door{number}")
        return int(scene.render(view).objects[22, 30])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(16))) == [CARD] * 16


def middle() -> str:
    hit = room().pick(front(), 30, 22)
    return hit.path if hit else ""


def in_a_pool(method: str, parent: str) -> str:
    return output_of(f"""
import multiprocessing, warnings, vkpick
from test_process import middle, room
warnings.filterwarnings("ignore", ".*multi-threaded")  # Python's own word on fork, from 3.12
{parent}
with multiprocessing.get_context("{method}").Pool(1) as pool:
    try:
        print(pool.apply(middle))
    except vkpick.ForkError as error:
        print("ForkError:", error)
""")


def test_a_forked_child_works_if_its_parent_has_only_imported() -> None:
    assert in_a_pool("fork", parent="vkpick.Filter(only=1), vkpick.Rect(0, 0, 1, 1)") == "/card\n"


def test_a_forked_child_of_a_user_is_told_to_use_spawn() -> None:
    said = in_a_pool("fork", parent="scene = room()")
    assert said.startswith("ForkError:") and "spawn" in said
    assert in_a_pool("spawn", parent="scene = room()") == "/card\n"


def test_a_forked_child_can_drop_what_it_inherits() -> None:
    assert output_of("""
import os, sys, warnings, vkpick
from scenes import front, room
warnings.filterwarnings("ignore", ".*multi-threaded")
scene, view = room(), front()
scene.render(view)
if os.fork() == 0:
    try:
        scene.render(view)
    except vkpick.ForkError:
        del scene, view
        sys.exit(7)
print(os.waitstatus_to_exitcode(os.wait()[1]), scene.render(view).objects[22, 30])
""") == f"7 {CARD}\n"


def test_without_a_driver_only_images_and_regions_fail() -> None:
    answers, error = output_of("""
import vkpick
from scenes import front, room
scene, view = room(), front()
print(scene.pick(view, 30, 22).path, scene.cast([0, 0, 0], [0, 0, 1]).distance, scene.nearest([0, 0, 0]).distance,
      scene.sees(view, [[0, 0, 6]]), scene.pairs(0, 1).distance)
try:
    scene.render(view)
except vkpick.NoDriverError as error:
    print(error)
""", VK_DRIVER_FILES="none.json", VK_ICD_FILENAMES="none.json").split("\n", 1)
    assert answers == "/card [5.] [5.] [False] [5.]"
    assert "mesa-vulkan-drivers" in error
