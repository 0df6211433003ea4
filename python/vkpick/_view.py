"""Cameras."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _header as c
from ._arrays import ArrayLike, doubles, integers, matrix, numbers
from ._errors import InvalidError
from ._library import Handle, choice

if TYPE_CHECKING:
    from ._scene import Scene

Convention = Literal["opengl", "vulkan", "vulkan_reversed", "direct3d", "direct3d_reversed"]


class View:
    """A camera, and the size of its picture. It never changes, and serves any scene.

    Places in the picture are measured from its top left corner, with y running down. So (x, y) is in the pixel
    [floor(y), floor(x)], and the centre of the first pixel is (0.5, 0.5). Matrices are indexed [row, column].
    """

    def __init__(self, maker: str, arguments: tuple[Any, ...], width: int, height: int) -> None:
        """Use pinhole, look_at, framing or from_matrices."""
        self._width, self._height = pixels(width, "width"), pixels(height, "height")
        self._handle = Handle(maker, *arguments, c.Viewport(width=self._width, height=self._height))

    @property
    def width(self) -> int:
        return self._width

    @property
    def height(self) -> int:
        return self._height

    @staticmethod
    def pinhole(K: ArrayLike, world_to_camera: ArrayLike, width: int, height: int) -> View:
        """A calibrated camera, as OpenCV has it: x right, y down, z forward.

        K is the 3x3 intrinsic matrix, in which the centre of the top left pixel is (0, 0). world_to_camera is [R|t],
        3x4 or 4x4.
        """
        k = doubles(K, "K", (3, 3))
        if (k[1, 0], *k[2]) != (0, 0, 0, 1):
            raise InvalidError(f"K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], not {k.tolist()}")
        camera = c.Pinhole(fx=k[0, 0], fy=k[1, 1], cx=k[0, 2], cy=k[1, 2], skew=k[0, 1],
                           world_to_camera=tuple(matrix(world_to_camera, "world_to_camera")))
        return View("view_from_pinhole", (camera,), width, height)

    @staticmethod
    def look_at(eye: ArrayLike, target: ArrayLike, width: int, height: int, *,
                up: ArrayLike | None = None, fov_y: float = 45) -> View:
        """A right-handed perspective camera. up is +y by default, and fov_y is in degrees."""
        camera = c.Camera(eye=point(eye, "eye"), target=point(target, "target"), fov_y=fov_y)
        if up is not None:
            camera.set(up=point(up, "up"))
        return View("view_from_camera", (camera,), width, height)

    @staticmethod
    def framing(scene: Scene, width: int, height: int) -> View:
        """A camera that the scene, as it is now, just fits."""
        return View("view_from_camera", (c.Camera(framing=scene._open()),), width, height)

    @staticmethod
    def from_matrices(world_to_eye: ArrayLike, projection: ArrayLike, width: int, height: int, *,
                      convention: Convention = "opengl") -> View:
        """The camera of a graphics program, perspective or orthographic. convention is that of its clip space."""
        to_eye = matrix(world_to_eye, "world_to_eye")
        to_clip = matrix(numbers(projection, "projection", (4, 4)), "projection")
        arguments = c.pointer_to(to_eye), c.pointer_to(to_clip), choice(convention, "convention", c.CONVENTION)
        return View("view_from_matrices", arguments, width, height)

    def __repr__(self) -> str:
        return f"<vkpick.View of {self.width}x{self.height} pixels>"


def point(values: ArrayLike, name: str) -> tuple[float, ...]:
    return tuple(doubles(values, name, (3,)))


def pixels(count: int, name: str) -> int:
    whole = int(integers(numbers(count, name, ()), name))
    if abs(whole) > np.iinfo(np.int32).max:  # ctypes would wrap it round
        raise InvalidError(f"{name} is out of range: {whole}")
    return whole
