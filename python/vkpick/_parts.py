"""Describes the user's geometry to the library."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _header as c
from ._arrays import ArrayLike, Shape, integers, numbers, packed
from ._errors import InvalidError


class Tetrahedra(NamedTuple):
    """Tells the cells of a solid mesh from faces with four corners."""

    indices: ArrayLike


def arrays_of(mesh: Any) -> tuple[Any, Any]:
    """Returns the vertices and faces of a mesh or a cloud of trimesh or Open3D. Anything else is taken as vertices."""
    if hasattr(mesh, "geometry") and hasattr(mesh, "graph"):
        raise InvalidError('this is a trimesh.Scene, not a mesh: load the file with force="mesh", or with vkpick.open')
    if hasattr(mesh, "to_legacy"):  # it is of Open3D's tensor API
        mesh = mesh.to_legacy()
    if hasattr(mesh, "tetras"):
        return mesh.vertices, Tetrahedra(mesh.tetras)
    vertices = first_attribute(mesh, "vertices", "points")
    return (mesh, None) if vertices is None else (vertices, first_attribute(mesh, "faces", "triangles", "lines"))


def first_attribute(thing: Any, *names: str) -> Any:
    return next((getattr(thing, name) for name in names if hasattr(thing, name)), None)


def points_part(vertices: ArrayLike, name: str, feature_ids: ArrayLike | None) -> c.Part:
    """The library narrows doubles itself, about an origin that keeps their precision."""
    positions = numbers(vertices, name, (None, 3))
    part = c.Part(shape=c.SHAPE_POINTS, vertex_count=len(positions))
    if positions.dtype == np.float32:
        part.set(positions=packed(positions, np.float32))
    else:
        part.set(double_positions=packed(positions, np.float64))
    if feature_ids is not None:
        ids = integers(numbers(feature_ids, "feature_ids", (len(positions),)), "feature_ids")
        if ids.size and not -1 <= ids.min() <= ids.max() <= np.iinfo(np.int32).max:
            raise InvalidError(f"feature_ids must be -1 or fit an int32, and run from {ids.min()} to {ids.max()}")
        part.set(feature_ids=ids.astype(np.uint32))
    return part


def set_faces(part: c.Part, faces: Any) -> None:
    if isinstance(faces, Tetrahedra):
        indices = numbers(faces.indices, "tetras", (None, 4))
        part.set(shape=c.SHAPE_TETRAHEDRA)
    elif is_ragged(faces):
        corners = np.array([len(face) for face in faces], np.uint32)
        indices = numbers([index for face in faces for index in face], "faces", (None,))
        part.set(shape=c.SHAPE_POLYGONS, corners=corners, polygon_count=len(corners))
    else:
        indices = numbers(faces, "faces", (None, None))
        count, each = indices.shape
        if each == 3 or count == 0:
            part.set(shape=c.SHAPE_TRIANGLES)
        elif each == 2:
            part.set(shape=c.SHAPE_LINES)
        else:
            part.set(shape=c.SHAPE_POLYGONS, corners=np.full(count, each, np.uint32), polygon_count=count)
    set_indices(part, indices)


def is_ragged(faces: Any) -> bool:
    """Tells whether faces is a list of lists that differ in length."""
    is_list = isinstance(faces, (list, tuple)) and all(hasattr(face, "__len__") for face in faces)
    return is_list and len(set(map(len, faces))) > 1


def set_indices(part: c.Part, indices: NDArray[Any]) -> None:
    # A negative int32 takes the long way, so that the library's error can give its value.
    if indices.dtype == np.uint32 or indices.dtype == np.int32 and indices.min(initial=0) >= 0:
        indices = packed(indices, indices.dtype.type)
    else:
        indices = integers(indices, "faces")
        part.flags |= c.PART_INDICES_64
    part.set(indices=indices.ctypes.data, index_count=indices.size)
    part.kept["indices"] = indices


def sizes(values: ArrayLike, name: str, part: c.Part, *each: int) -> NDArray[np.float32]:
    """Returns a row for each vertex of a part, or one for all. each is the shape of a row."""
    shapes: list[Shape] = [(part.vertex_count, *each), each]
    if not each:
        shapes.append((part.vertex_count, 1))
    return packed(numbers(values, name, *shapes), np.float32).reshape(-1, *each)
