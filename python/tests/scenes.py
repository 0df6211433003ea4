"""What the tests share: a room whose answers can be worked out by hand, and a way to run a program."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import vkpick

ROOT = Path(__file__).parents[2]
FACES = [[0, 1, 2], [0, 2, 3]]
WALL, CARD, HIDDEN = 0, 1, 2
WIDTH, HEIGHT = 64, 48
K = np.array([[40, 0, 30.25], [0, 50, 22.25], [0, 0, 1]])


def square(half: float, z: float) -> NDArray[np.float64]:
    """Its first face is where x > y."""
    return np.array([[-half, -half, z], [half, -half, z], [half, half, z], [-half, half, z]], np.float64)


def room() -> vkpick.Scene:
    """A wall at z = 10, a card before it at z = 5, and a square behind it. The wall fills only some of the view."""
    scene = vkpick.Scene()
    scene.add(square(4, 10), FACES, name="wall")
    scene.add(square(1, 5), FACES, name="card", feature_ids=[7, 7, 7, 7])
    scene.add(square(1, 12), FACES, name="hidden")
    return scene


def front() -> vkpick.View:
    """The view from the origin, along z."""
    return vkpick.View.pinhole(K, np.eye(4), WIDTH, HEIGHT)


def sight_lines() -> NDArray[np.float64]:
    """The direction through each pixel of that view, with a z of 1."""
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    return np.asarray(np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(K).T, np.float64)


def run(*arguments: str | Path, cwd: Path | None = None, **environment: str) -> "subprocess.CompletedProcess[str]":
    """Runs Python anew, with the tests' modules in reach. A hang is a failure."""
    env = {**os.environ, "PYTHONPATH": str(Path(__file__).parent), **environment}
    return subprocess.run([sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True,
                          timeout=300, check=False)


def output_of(program: str, cwd: Path | None = None, **environment: str) -> str:
    done = run("-c", program, cwd=cwd, **environment)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
