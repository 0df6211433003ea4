"""What calls return, and the arrays that the library fills for them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _header as c
from ._errors import InvalidError
from ._library import choice, decode
from ._spares import Spares


@dataclass(eq=False, slots=True)
class Hit:
    """What a pick found. Its position and normal are in the world."""

    path: str
    object: int
    part: int
    kind: str
    """Such as "face", "line" or "point". Balls and splats are points."""
    face: int
    """The number of that element in its part."""
    distance: float
    """From the eye, along the line of sight."""
    position: NDArray[np.float64]
    normal: NDArray[np.float64]
    vertices: NDArray[np.int64]
    barycentrics: NDArray[np.float64]
    """The weight of each of the vertices."""
    feature_id: int
    """-1 for none."""


def hit_of(found: c.Hit) -> Hit:
    """Its arrays share the memory of found."""
    return Hit(
        decode(found.path), found.object, found.part, c.KIND[found.kind], found.index, found.distance,
        np.frombuffer(found.position), np.frombuffer(found.normal),
        np.frombuffer(found.vertices, np.int64), np.frombuffer(found.barycentric),
        found.feature_id if found.flags & c.HIT_FEATURE_ID else -1,
    )


class Channel(NamedTuple):
    field: str  # in the library's struct
    dtype: type[np.generic]
    each: tuple[int, ...] = ()  # the shape of one value


class Table:
    """Has an array for each of its channels that was asked for, and no other attribute."""

    _channels: ClassVar[dict[str, Channel]]

    def __init__(self, channels: Collection[str], *shape: int, spares: Spares | None = None) -> None:
        """Makes the arrays, for the library to fill."""
        if not channels:
            raise InvalidError("channels is empty")
        for name in [channels] if isinstance(channels, str) else channels:
            choice(name, "a channel", list(self._channels))
            _, dtype, each = self._channels[name]
            setattr(self, name, spares.empty(name, shape + each, dtype) if spares else np.empty(shape + each, dtype))

    def _fields(self, first: int = 0) -> dict[str, NDArray[Any]]:
        """Returns the arrays from a row on, under their names in the library's struct."""
        return {self._channels[name].field: array[first:] for name, array in vars(self).items()}

    def __repr__(self) -> str:
        arrays = ", ".join(f"{name} {array.shape}" for name, array in vars(self).items())
        return f"<vkpick.{type(self).__name__} with {arrays}>"

    if not TYPE_CHECKING:  # or a type checker would let any name pass

        def __getattr__(self, name: str) -> NoReturn:
            advice = ": ask for it in channels" if name in self._channels else ""
            raise AttributeError(f"these {type(self).__name__} have no {name!r}{advice}")


class Images(Table):
    """What is in each pixel of a view, indexed [row, column]. A pixel with nothing has -1, or an infinite depth."""

    objects: NDArray[np.int32]
    parts: NDArray[np.int32]
    faces: NDArray[np.int32]
    """The number of the face in its part, or that of the line, point, ball or splat."""
    depth: NDArray[np.float32]
    """Along the camera's z axis."""
    vertices: NDArray[np.int32]
    barycentrics: NDArray[np.float32]
    """The weight of each of the three vertices. Those of a triangle are in the order that it lists them."""
    normals: NDArray[np.float32]
    feature_ids: NDArray[np.int32]

    _channels = {
        "objects": Channel("objects", np.int32),
        "parts": Channel("parts", np.int32),
        "faces": Channel("indices", np.int32),
        "depth": Channel("depths", np.float32),
        "vertices": Channel("vertices", np.int32, (3,)),
        "barycentrics": Channel("barycentrics", np.float32, (3,)),
        "normals": Channel("normals", np.float32, (3,)),
        "feature_ids": Channel("feature_ids", np.int32),
    }

    def _fields(self, first: int = 0) -> dict[str, NDArray[Any]]:
        fields = super()._fields(first)
        if "feature_ids" in fields:  # the library's UINT32_MAX, for none, then reads as -1
            fields["feature_ids"] = fields["feature_ids"].view(np.uint32)
        return fields


class Hits(Table):
    """A row for each ray or point, or for each thing selected. A miss has -1, and an infinite distance."""

    objects: NDArray[np.int32]
    parts: NDArray[np.int32]
    faces: NDArray[np.int64]
    """The number of the face in its part, or that of the line, point, ball or splat."""
    distance: NDArray[np.float64]
    positions: NDArray[np.float64]
    normals: NDArray[np.float64]
    vertices: NDArray[np.int64]
    barycentrics: NDArray[np.float64]
    """The weight of each of the three vertices. Those of a triangle are in the order that it lists them."""
    feature_ids: NDArray[np.int64]
    pixels: NDArray[np.uint32]
    """How many each thing that is selected shows in the region."""

    _channels = {
        "objects": Channel("objects", np.int32),
        "parts": Channel("parts", np.int32),
        "faces": Channel("indices", np.int64),
        "distance": Channel("distances", np.float64),
        "positions": Channel("positions", np.float64, (3,)),
        "normals": Channel("normals", np.float64, (3,)),
        "vertices": Channel("vertices", np.int64, (3,)),
        "barycentrics": Channel("barycentrics", np.float64, (3,)),
        "feature_ids": Channel("feature_ids", np.int64),
        "pixels": Channel("pixels", np.uint32),
    }

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))


class Pairs(Table):
    """A row for each pair of objects, the nearest first. The two positions are their nearest points."""

    objects: NDArray[np.int32]
    other_objects: NDArray[np.int32]
    distance: NDArray[np.float64]
    positions: NDArray[np.float64]
    other_positions: NDArray[np.float64]
    relations: NDArray[np.str_]
    """Each is "apart", "touching", "crossing" or "inside"."""

    _channels = {
        "objects": Channel("objects", np.int32),
        "other_objects": Channel("other_objects", np.int32),
        "distance": Channel("distances", np.float64),
        "positions": Channel("positions", np.float64, (3,)),
        "other_positions": Channel("other_positions", np.float64, (3,)),
        "relations": Channel("relations", np.uint8),  # the library's numbers, until they are spelled
    }

    def __len__(self) -> int:
        return len(self.objects)
