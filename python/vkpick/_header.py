"""What the package uses of vkpick.h, under the same names without their prefix. tests/test_header.py compares the two.

A struct carries its size, so it may lack the fields that the header has gained at its end.
"""

import ctypes
from ctypes import (POINTER, c_char_p, c_double, c_float, c_int32, c_int64, c_size_t, c_uint8, c_uint32, c_uint64,
                    c_void_p)
from typing import Any

import numpy as np
from numpy.typing import NDArray

MISS = 1
ERROR_INVALID, ERROR_NO_DRIVER, ERROR_FORKED, ERROR_NOT_FOUND = -2, -4, -11, -12
SHAPE_TRIANGLES, SHAPE_POLYGONS, SHAPE_LINES, SHAPE_POINTS = 0, 1, 2, 3
SHAPE_TETRAHEDRA, SHAPE_BALLS, SHAPE_SPLATS = 4, 6, 7
PART_INDICES_64 = 8
LOAD_ALLOW_OUTSIDE = 1
REGION_POINT, REGION_RECT, REGION_LASSO, REGION_RAYS, REGION_BITMAP = 0, 1, 3, 6, 12
REGION_NEAREST_EACH, REGION_PAIRS, REGION_NEAREST_PAIR = 13, 14, 15
QUERY_THROUGH, QUERY_WINDOW, QUERY_BY_PRIMITIVE, QUERY_SUBPIXEL, QUERY_LOCATE = 1, 2, 4, 8, 16
QUERY_CAPS, QUERY_SKIP_TRANSLUCENT = 32, 64
HIT_FEATURE_ID = 64

# The enumerations that Python spells as strings. A name's place is its value.
CONVENTION = ("opengl", "vulkan", "vulkan_reversed", "direct3d", "direct3d_reversed")
TARGET = ("drawn", "face", "edge", "vertex", "cell", "any")
CULL = ("material", "none", "back")
KIND = ("object", "face", "edge", "vertex", "line", "point", "cell", "cap", "feature_id")
RELATION = ("none", "apart", "touching", "crossing", "inside")

handle = c_uint64
handles, sizes = POINTER(handle), POINTER(c_size_t)
floats, doubles, vec3 = POINTER(c_float), POINTER(c_double), c_double * 3
uint8s, int32s, uint32s, int64s = POINTER(c_uint8), POINTER(c_int32), POINTER(c_uint32), POINTER(c_int64)

POINTERS: dict[Any, Any] = {
    np.dtype(kind): POINTER(kind) for kind in (c_float, c_double, c_uint8, c_int32, c_uint32, c_int64)
}


def pointer_to(array: NDArray[Any]) -> Any:
    """Returns a pointer to a packed array. It has the array's type, so ctypes refuses it where another is wanted."""
    return array.ctypes.data_as(POINTERS[array.dtype])


class Struct(ctypes.Structure):
    """A struct that knows its size, and keeps alive the arrays and handles that it is given."""

    def __init__(self, **fields: Any) -> None:
        self.size = ctypes.sizeof(self)
        self.kept: dict[str, Any] = {}
        if fields:
            self.set(**fields)

    def set(self, **fields: Any) -> None:
        self.kept.update(fields)
        for name, value in fields.items():
            setattr(self, name, pointer_to(value) if isinstance(value, np.ndarray) else value)


def fields(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    """Lists a struct's size and then its other fields, which come as C declares them: a type, and some names."""
    return [("size", c_size_t)] + [(name, kind) for kind, names in groups for name in names.split()]


class Part(Struct):
    _fields_ = fields(
        (floats, "positions"), (c_size_t, "vertex_count position_stride"),
        (c_void_p, "indices"), (c_size_t, "index_count"),
        (uint32s, "corners"), (c_size_t, "polygon_count"),
        (floats, "uvs"), (c_size_t, "uv_stride"),
        (c_uint32, "shape flags"), (handle, "cutout"), (c_double, "width"), (vec3, "origin"),
        (c_uint64, "buffer"), (c_size_t, "buffer_offset"), (c_float * 3, "buffer_min buffer_max"),
        (uint32s, "feature_ids"), (c_char_p, "feature_label"),
        (doubles, "double_positions"), (floats, "radii"), (c_size_t, "radius_count"),
        (floats, "scales"), (c_size_t, "scale_count"), (floats, "rotations"), (c_size_t, "rotation_count"),
        (floats, "opacities"), (c_size_t, "opacity_count"), (c_double, "alpha_cutoff"),
    )


class Matrices(Struct):
    _fields_ = fields((floats, "floats"), (doubles, "doubles"), (c_size_t, "count stride"))


class NodeSpec(Struct):
    _fields_ = fields((c_char_p, "name"), (handle, "mesh"), (c_uint64, "key mask flags"), (c_double * 16, "transform"))


class LoadOptions(Struct):
    _fields_ = fields(
        (c_char_p, "gltf_scene"), (c_uint64, "flags"), (c_char_p, "identity"), (c_double, "alpha_cutoff point_radius"),
    )


class Viewport(Struct):
    _fields_ = fields((c_int32, "width height"))


class Camera(Struct):
    _fields_ = fields((handle, "framing"), (vec3, "eye target up"), (c_double, "fov_y ortho near_plane far_plane"))


class Pinhole(Struct):
    _fields_ = fields((c_double, "fx fy cx cy skew"), (c_double * 16, "world_to_camera"))


class RendererOptions(Struct):
    _fields_ = fields((c_void_p, "host"), (c_char_p, "device"))


class Query(Struct):
    _fields_ = fields(
        (c_double, "x y x1 y1 radius"), (doubles, "points"), (c_size_t, "point_count"),
        (c_uint32, "region flags target rank cull limit"),
        (c_uint8 * 8, "snaps"), (vec3, "snap_from"), (c_double, "crease"),
        (c_uint64, "mask"), (c_double, "min_distance max_distance"),
        (doubles, "clip_planes"), (c_size_t, "clip_plane_count"), (c_char_p, "feature_label"),
        (vec3, "origin direction"), (doubles, "origins directions"), (c_size_t, "ray_count"),
        (vec3, "box_min box_max"), (doubles, "box_transform planes"), (c_size_t, "plane_count"),
        (uint8s, "bitmap"), (c_size_t, "bitmap_width bitmap_height bitmap_stride"), (doubles, "ranges"),
        (handle, "set_a set_b"), (c_double, "tolerance"), (handle, "only_set except_set"),
    )


ITEM = (
    (c_char_p, "path"), (handle, "node"), (c_uint64, "key"), (c_uint32, "flags instance kind part"),
    (c_uint64, "index"), (c_double, "crease"), (c_char_p, "feature_label"),
)


class Item(Struct):
    _fields_ = fields(*ITEM)


class Hit(Struct):
    _fields_ = fields(
        *ITEM,
        (c_uint64, "feature_id"), (c_int64 * 3, "vertices"), (c_uint64, "pixels"), (c_uint32, "point snap"),
        (vec3, "position normal"), (c_double, "distance offset"), (vec3, "barycentric"), (c_double * 2, "uv"),
        (vec3, "circle_centre circle_axis"), (c_double, "circle_radius"), (handle, "member"),
        (c_char_p, "other_path"), (handle, "other_node other_member"), (c_uint64, "other_key"),
        (c_uint32, "other_instance relation"), (vec3, "other_position"), (c_int64, "object other_object"),
    )


class Columns(Struct):
    _fields_ = fields(
        (int32s, "objects"), (handles, "nodes keys"), (int32s, "instances"), (uint8s, "kinds"), (int32s, "parts"),
        (int64s, "indices"), (int32s, "points"), (uint32s, "pixels"), (int64s, "feature_ids vertices"),
        (doubles, "distances positions normals barycentrics uvs"),
        (int32s, "other_objects"), (doubles, "other_positions"), (uint8s, "relations"),
    )


class Images(Struct):
    _fields_ = fields(
        (handle, "view"), (c_size_t, "pixels"), (int32s, "objects parts indices"), (uint8s, "kinds"),
        (floats, "depths"), (int32s, "vertices"), (floats, "barycentrics normals"), (uint32s, "feature_ids"),
    )


# The arguments of each function that returns a code.
FUNCTIONS: dict[str, list[Any]] = {
    "release": [handle],
    "handle_count": [sizes],
    "mesh_create": [POINTER(Part), c_size_t, handles],
    "scene_create": [handles],
    "scene_lookup": [handle, c_char_p, handles],
    "scene_bounds": [handle, doubles, doubles],
    "scene_object_count": [handle, sizes],
    "scene_object": [handle, c_int64, POINTER(Item)],
    "node_add": [handle, POINTER(NodeSpec), handles],
    "node_object": [handle, int64s],
    "node_remove": [handle],
    "node_set_transforms": [handles, POINTER(Matrices)],
    "model_load": [handle, c_char_p, POINTER(LoadOptions), POINTER(c_char_p), handles],
    "view_from_matrices": [doubles, doubles, c_uint32, POINTER(Viewport), handles],
    "view_from_camera": [POINTER(Camera), POINTER(Viewport), handles],
    "view_from_pinhole": [POINTER(Pinhole), POINTER(Viewport), handles],
    "renderer_create": [handle, POINTER(RendererOptions), handles],
    "render": [handle, POINTER(Query), POINTER(Images), c_size_t],
    "pick": [handle, handle, POINTER(Query), POINTER(Hit)],
    "select": [handle, handle, POINTER(Query), handles],
    "world_pick": [handle, handle, POINTER(Query), POINTER(Hit)],
    "world_select": [handle, handle, POINTER(Query), handles],
    "world_sees": [handle, handle, POINTER(Query), doubles, c_size_t, uint8s],
    "result_count": [handle, sizes, int32s],
    "result_columns": [handle, c_size_t, c_size_t, POINTER(Columns), sizes],
    "result_columns_by_point": [handle, c_size_t, c_size_t, POINTER(Columns), sizes],
    "set_from_items": [handle, POINTER(Item), c_size_t, handles],
    "set_from_objects": [handle, int64s, c_size_t, handles],
}
