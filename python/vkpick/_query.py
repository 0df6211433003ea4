"""Regions and filters, and their place in the library's query."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, Union

import numpy as np
from numpy.typing import NDArray

from . import _header as c
from ._arrays import ArrayLike, doubles, integers, numbers, packed
from ._errors import InvalidError
from ._library import Handle, choice, encode

# One or many objects: either their numbers, or paths, each of which stands for all that is at or below it.
Objects = Union[int, "np.integer[Any]", str, Collection[int], Collection[str], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Rect:
    """The pixels whose centres lie between two corners."""

    x0: float
    y0: float
    x1: float
    y1: float

    def _fill(self, query: c.Query) -> None:
        query.set(region=c.REGION_RECT, x=self.x0, y=self.y0, x1=self.x1, y1=self.y1)


@dataclass(frozen=True, eq=False)
class Lasso:
    """The pixels whose centres lie inside a closed outline, which has a row of x and y for each point."""

    points: ArrayLike

    def _fill(self, query: c.Query) -> None:
        points = doubles(self.points, "the lasso's points", (None, 2))
        query.set(region=c.REGION_LASSO, points=points, point_count=len(points))


@dataclass(frozen=True, eq=False)
class Bitmap:
    """The pixels that are not zero in a mask, which is indexed [row, column] and is as large as the view."""

    mask: ArrayLike

    def _fill(self, query: c.Query) -> None:
        mask = packed(numbers(self.mask, "the bitmap's mask", (None, None)), np.bool_)
        height, width = mask.shape
        query.set(region=c.REGION_BITMAP, bitmap=mask.view(np.uint8), bitmap_width=width, bitmap_height=height)


Region = Rect | Lasso | Bitmap


@dataclass(frozen=True, eq=False, kw_only=True)
class Filter:
    """Says what is there for a call. What is not there cannot be hit, and hides nothing."""

    only: Objects | None = None
    exclude: Objects | None = None
    min_distance: float = 0
    """From the eye, or from a ray's origin. 0 sets no bound."""
    max_distance: float = 0
    """From the eye, a ray's origin, or the point whose nearest is sought. 0 sets no bound."""
    clip: ArrayLike | None = None
    """Section planes, a row of a, b, c and d for each. What has ax + by + cz + d >= 0 stays."""
    caps: bool = False
    """Closes the solids that those planes cut."""
    cull: Literal["material", "none", "back"] = "material"
    """Which faces are not there from behind: those that a file calls one-sided, none, or all."""
    skip_translucent: bool = False
    target: Literal["drawn", "face", "edge", "vertex", "cell", "any"] = "drawn"
    """Which elements to find. Those that are drawn are faces, cells, lines and points."""


def query_of(scene: Handle, filter: Filter | None) -> c.Query:
    query = c.Query()
    if filter is None:
        return query
    query.set(
        min_distance=filter.min_distance, max_distance=filter.max_distance,
        cull=choice(filter.cull, "cull", c.CULL), target=choice(filter.target, "target", c.TARGET),
        flags=flag(filter.caps, c.QUERY_CAPS) | flag(filter.skip_translucent, c.QUERY_SKIP_TRANSLUCENT),
    )
    if filter.only is not None:
        query.set(only_set=set_of(scene, filter.only, "only"))
    if filter.exclude is not None:
        query.set(except_set=set_of(scene, filter.exclude, "exclude"))
    if filter.clip is not None:
        planes = doubles(filter.clip, "clip", (None, 4), (4,)).reshape(-1, 4)
        query.set(clip_planes=planes, clip_plane_count=len(planes))
    return query


def flag(on: bool, value: int) -> int:
    return value if on else 0


def set_of(scene: Handle, objects: Objects, name: str) -> Handle:
    listed: Any = objects
    if isinstance(objects, (str, int, np.integer)):
        listed = [objects]
    elif not isinstance(objects, np.ndarray):
        listed = list(objects)
    if isinstance(listed, list) and any(isinstance(one, str) for one in listed):
        if not all(isinstance(one, str) for one in listed):
            raise InvalidError(f"{name} must hold either numbers or paths, not both")
        items = (c.Item * len(listed))(*(c.Item(path=encode(path, name)) for path in listed))
        return Handle("set_from_items", scene, items, len(items))
    whole = integers(numbers(listed, name, (None,)), name)
    return Handle("set_from_objects", scene, c.pointer_to(whole), len(whole))
