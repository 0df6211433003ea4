"""The scene, and all that can be asked of it."""

from __future__ import annotations

import ctypes
import operator
import os
import threading
import warnings
from collections.abc import Collection, Iterable
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _header as c
from ._arrays import ArrayLike, doubles, matrix, numbers, packed
from ._errors import Error, InvalidError
from ._library import Handle, call, choice, decode, encode
from ._parts import arrays_of, points_part, set_faces, sizes
from ._query import Bitmap, Filter, Lasso, Objects, Rect, Region, flag, query_of, set_of
from ._results import Hit, Hits, Images, Pairs, hit_of
from ._spares import Spares
from ._view import View

AnyTable = TypeVar("AnyTable", Hits, Pairs)

NAMES = ("objects", "parts", "faces")
IMAGES = (*NAMES, "depth", "barycentrics")
HITS = (*NAMES, "distance", "barycentrics", "positions")

# Rays and points go to the library so many at a time. That bounds its memory, and lets Ctrl-C through.
BATCH = 1 << 16


class Scene:
    """Objects to pick. Any thread may use it, and calls from several run side by side.

    It opens a Vulkan device when a call first needs one. device chooses that by name or number.
    """

    def __init__(self, *, device: str | int = "") -> None:
        self._device = encode(str(device), "device")
        self._handle = Handle("scene_create")
        self._renderer: Handle | None = None
        self._opening = threading.Lock()
        self._spares = Spares()

    def close(self) -> None:
        """Frees the scene and its device now, and not when the last reference to it goes."""
        self._handle.close()
        self._renderer = None
        self._spares = Spares()

    def __enter__(self) -> Scene:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self) -> Handle:
        if not self._handle:
            raise Error("the scene is closed")
        return self._handle

    def _on_device(self) -> Handle:
        # A forked child fails here, and so never waits for a thread that only its parent has.
        call("handle_count", ctypes.c_size_t())
        with self._opening:
            self._renderer = self._renderer or Handle(
                "renderer_create", self._open(), c.RendererOptions(device=self._device))
            return self._renderer

    # Objects

    def add(self, vertices: Any, faces: Any = None, name: str = "", *, transform: ArrayLike | None = None,
            radius: ArrayLike | None = None, feature_ids: ArrayLike | None = None) -> int:
        """Copies a mesh or a cloud into the scene, and returns the object's number. Those count from 0.

        vertices has a row of x, y and z for each, or is a mesh or a cloud of trimesh or Open3D. faces has a row of
        vertex numbers for each triangle or polygon, or of two for each line. Without faces the vertices are points,
        and a radius, for all or for each, makes those balls. feature_ids labels each vertex, with -1 for none.
        """
        vertices, its_faces = arrays_of(vertices)
        faces = its_faces if faces is None else faces
        part = points_part(vertices, "vertices", feature_ids)
        if faces is not None and radius is not None:
            raise InvalidError("a radius is for points, and these have faces")
        if faces is not None:
            set_faces(part, faces)
        if radius is not None:
            radii = sizes(radius, "radius", part)
            part.set(shape=c.SHAPE_BALLS, radii=radii, radius_count=len(radii))
        return self._add(part, name, transform)

    def add_splats(self, centres: ArrayLike, scales: ArrayLike, rotations: ArrayLike = (1, 0, 0, 0),
                   opacities: ArrayLike = 1, name: str = "", *, transform: ArrayLike | None = None,
                   alpha_cutoff: float = 0, feature_ids: ArrayLike | None = None) -> int:
        """Copies Gaussian splats into the scene, and returns the object's number.

        scales are three standard deviations, not their logarithms. rotations are quaternions w, x, y, z. opacities are
        from 0 to 1. Each is given for all, or for each splat. A splat is there where its opacity reaches alpha_cutoff,
        for which 0 means 0.15.
        """
        part = points_part(centres, "centres", feature_ids)
        scales, opacities = sizes(scales, "scales", part, 3), sizes(opacities, "opacities", part)
        rotations = np.roll(sizes(rotations, "rotations", part, 4), -1, axis=1)  # the library has w last
        part.set(shape=c.SHAPE_SPLATS, scales=scales, scale_count=len(scales),
                 rotations=rotations, rotation_count=len(rotations),
                 opacities=opacities, opacity_count=len(opacities), alpha_cutoff=alpha_cutoff)
        return self._add(part, name, transform)

    def _add(self, part: c.Part, name: str, transform: ArrayLike | None) -> int:
        spec = c.NodeSpec(name=encode(name, "name"))
        if transform is not None:
            spec.set(transform=tuple(matrix(transform, "transform")))
        spec.set(mesh=Handle("mesh_create", part, 1))
        node, number = c.handle(), ctypes.c_int64()
        call("node_add", self._open(), spec, node)
        call("node_object", node, number)
        return number.value

    def load(self, file: str | os.PathLike[str], *, point_radius: float = 0, alpha_cutoff: float = 0,
             gltf_scene: str | int = "", allow_outside: bool = False) -> None:
        """Adds the objects of a file, as vkpick.open reads them. If that fails, it adds none."""
        self._load(file, point_radius, alpha_cutoff, gltf_scene, allow_outside)

    def _load(self, file: str | os.PathLike[str], point_radius: float, alpha_cutoff: float,
              gltf_scene: str | int, allow_outside: bool) -> None:
        name = encode(os.fsencode(file), "the file's name")
        options = c.LoadOptions(point_radius=point_radius, alpha_cutoff=alpha_cutoff,
                                gltf_scene=encode(str(gltf_scene), "gltf_scene"),
                                flags=flag(allow_outside, c.LOAD_ALLOW_OUTSIDE))
        oddities = ctypes.c_char_p()
        Handle("model_load", self._open(), name, options, oddities).close()  # its nodes stay in the scene
        for line in decode(oddities.value or b"").splitlines():
            warnings.warn(line, stacklevel=3)

    def move(self, object: int | str, transform: ArrayLike) -> None:
        """Sets the matrix from a node's space to its parent's, which for what was added is the world.

        The node is an object's, or that at a path.
        """
        call("node_set_transforms", self._node(object), c.Matrices(doubles=matrix(transform, "transform"), count=1))

    def remove(self, object: int | str) -> None:
        """Removes the node of an object, or that at a path, with all below it. The others keep their numbers."""
        call("node_remove", self._node(object))

    def _node(self, object: int | str) -> c.handle:
        node = c.handle()
        path = object if isinstance(object, str) else self.path(object)
        call("scene_lookup", self._open(), encode(path, "the path"), node)
        return node

    @property
    def object_count(self) -> int:
        """How many numbers have been given to objects, with those that were removed since."""
        count = ctypes.c_size_t()
        call("scene_object_count", self._open(), count)
        return count.value

    def path(self, object: int) -> str:
        """Returns the path of the object with a number, such as "/truck/wheel"."""
        item, number = c.Item(), operator.index(object)
        if number.bit_length() > 63 or call("scene_object", self._open(), number, item) == c.MISS:
            raise InvalidError(f"there is no object {number}")
        return decode(item.path)

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The lowest and the highest corner of a box round the scene, as two rows. It is None for an empty scene."""
        box = np.empty((2, 3))
        code = call("scene_bounds", self._open(), c.pointer_to(box[0]), c.pointer_to(box[1]))
        return None if code == c.MISS else box

    # In a view

    def render(self, view: View, *, channels: Collection[str] = IMAGES, filter: Filter | None = None) -> Images:
        """Returns what is at the centre of each pixel. channels names the arrays of Images to fill. It needs Vulkan."""
        return self.render_views([view], channels=channels, filter=filter)[0]

    def render_views(self, views: Iterable[View], *, channels: Collection[str] = IMAGES,
                     filter: Filter | None = None) -> list[Images]:
        """Is render for several views, and draws one while it reads another."""
        views = list(views)
        results = [Images(channels, view.height, view.width, spares=self._spares) for view in views]
        each = [c.Images(view=view._handle, pixels=view.width * view.height, **images._fields())
                for view, images in zip(views, results)]
        call("render", self._on_device(), query_of(self._open(), filter), (c.Images * len(each))(*each), len(each))
        return results

    def pick(self, view: View, x: float, y: float, *, radius: float = 0, filter: Filter | None = None) -> Hit | None:
        """Returns what is in the pixel at column x and row y, or else nearest to it within a radius in pixels.

        It needs Vulkan only with a radius, or to find edges or vertices.
        """
        scene, found = self._open(), c.Hit()
        query = query_of(scene, filter)
        query.x, query.y, query.radius = x, y, radius
        if radius or filter is not None and filter.target in ("edge", "vertex", "any"):
            code = call("pick", self._on_device(), view._handle, query, found)
        else:
            code = call("world_pick", scene, view._handle, query, found)
        return None if code == c.MISS else hit_of(found)

    def select(self, view: View, region: Region, *, by: Literal["object", "element"] = "object",
               through: bool = False, window: bool = False, subpixel: bool = False,
               channels: Collection[str] = NAMES, filter: Filter | None = None) -> Hits:
        """Returns a row for each object that shows in a region, or for each element: face, line or point.

        through also takes what is hidden. window takes only what lies wholly inside. subpixel also takes what is too
        small to own a pixel. It needs Vulkan.
        """
        if not isinstance(region, (Rect, Lasso, Bitmap)):
            raise InvalidError(f"region must be a Rect, a Lasso or a Bitmap, not of type {type(region).__name__}")
        query = query_of(self._open(), filter)
        region._fill(query)
        by_element = choice(by, "by", ("object", "element")) == 1
        located = any(name in channels for name in ("distance", "positions", "normals", "barycentrics"))
        query.flags |= (flag(by_element, c.QUERY_BY_PRIMITIVE) | flag(located, c.QUERY_LOCATE))
        query.flags |= flag(through, c.QUERY_THROUGH) | flag(window, c.QUERY_WINDOW) | flag(subpixel, c.QUERY_SUBPIXEL)
        return read(Handle("select", self._on_device(), view._handle, query), Hits, channels)

    def sees(self, view: View, points: ArrayLike, *, tolerance: float = 0,
             filter: Filter | None = None) -> NDArray[np.bool_]:
        """Tells for each point whether it is in view, and no face, ball or splat hides it.

        A face does not hide what lies on it. Nothing hides a point that is less than tolerance behind it.
        """
        rows = doubles(points, "points", (None, 3), (3,)).reshape(-1, 3)
        query = query_of(self._open(), filter)
        query.tolerance = tolerance
        seen = np.empty(len(rows), np.uint8)
        call("world_sees", self._open(), view._handle, query, c.pointer_to(rows), len(rows), c.pointer_to(seen))
        return seen.view(np.bool_)

    # In the world

    def cast(self, origins: ArrayLike, directions: ArrayLike, *, channels: Collection[str] = HITS,
             filter: Filter | None = None) -> Hits:
        """Returns a row for each ray, with its first hit. One origin or one direction may serve all.

        A direction may have any length, and distances are in the world's units. A ray with a NaN misses.
        """
        starts, ways = numbers(origins, "origins", (None, 3), (3,)), numbers(directions, "directions", (None, 3), (3,))
        starts, ways = starts.reshape(-1, 3), ways.reshape(-1, 3)
        if len(starts) != len(ways):
            if 1 not in (len(starts), len(ways)):
                raise InvalidError(f"there are {len(starts)} origins and {len(ways)} directions")
            starts, ways = np.broadcast_arrays(starts, ways)
        return self._batch(c.REGION_RAYS, channels, filter, origins=starts, directions=ways)

    def nearest(self, points: ArrayLike, *, channels: Collection[str] = HITS, filter: Filter | None = None) -> Hits:
        """Returns a row for each point, with the scene's nearest point to it."""
        rows = numbers(points, "points", (None, 3), (3,)).reshape(-1, 3)
        return self._batch(c.REGION_NEAREST_EACH, channels, filter, origins=rows)

    def _batch(self, region: int, channels: Collection[str], filter: Filter | None, **arrays: NDArray[Any]) -> Hits:
        count = len(arrays["origins"])
        hits, query = Hits(channels, count), query_of(self._open(), filter)
        for first in range(0, count, BATCH):
            rows = min(BATCH, count - first)
            batch = {name: packed(array[first:first + rows], np.float64) for name, array in arrays.items()}
            query.set(region=region, ray_count=rows, **batch)
            result = Handle("world_select", self._open(), 0, query)
            call("result_columns_by_point", result, 0, rows, c.Columns(**hits._fields(first)), None)
            result.close()
        return hits

    def pairs(self, a: Objects, b: Objects, within: float | None = None, *, tolerance: float = 0,
              filter: Filter | None = None) -> Pairs:
        """Returns each object of a and other object of b that come within a distance, which may be 0.

        Without one, it returns the nearest pair. Surfaces that pass each other by less than tolerance only touch.
        """
        scene = self._open()
        query = query_of(scene, filter)
        query.set(set_a=set_of(scene, a, "a"), set_b=set_of(scene, b, "b"), tolerance=tolerance)
        query.set(region=c.REGION_NEAREST_PAIR if within is None else c.REGION_PAIRS, radius=within or 0)
        pairs = read(Handle("world_select", scene, 0, query), Pairs, Pairs._channels)
        codes: NDArray[Any] = pairs.relations
        pairs.relations = np.array(c.RELATION)[codes]
        return pairs


def read(result: Handle, table: type[AnyTable], channels: Collection[str]) -> AnyTable:
    """Returns a row for each hit of a result."""
    count = ctypes.c_size_t()
    call("result_count", result, count, None)
    rows = table(channels, count.value)
    call("result_columns", result, 0, count, c.Columns(**rows._fields()), None)
    return rows


def open(file: str | os.PathLike[str], *, point_radius: float = 0, alpha_cutoff: float = 0, gltf_scene: str | int = "",
         allow_outside: bool = False, device: str | int = "") -> Scene:
    """Reads a glTF, OBJ, STL, PLY, SPZ or LAS file. Whatever is odd in it, or left out, is a warning.

    point_radius makes each point of a cloud a ball. alpha_cutoff is the opacity from which splats and blended
    materials are there. gltf_scene chooses among a glTF's scenes. allow_outside lets it name files outside its folder.
    """
    scene = Scene(device=device)
    scene._load(file, point_radius, alpha_cutoff, gltf_scene, allow_outside)
    return scene
