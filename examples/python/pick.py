#!/usr/bin/env python3
"""Prints the path of what is in the middle of a model: pick.py MODEL

It calls the C library with ctypes alone, as any language with a C interface can. For real work in Python there is a
package: see docs/python.md.

Each struct of vkpick.h carries its size, so these declare only the first fields, as far as they need.
"""

import ctypes
import os
import sys
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_double, c_int32, c_size_t, c_uint64, sizeof

LIBRARIES: dict[str, str] = {"win32": "vkpick.dll", "darwin": "libvkpick.dylib"}
MISS: int = 1
Handle = c_uint64


class Camera(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("framing", Handle)]


class Viewport(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("width", c_int32), ("height", c_int32)]


class Query(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("x", c_double), ("y", c_double)]


class Hit(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("path", c_char_p)]


def path_in_the_middle(model: str) -> bytes:
    """Returns UTF-8. Raises OSError if the library cannot be found, or fails."""
    # On Windows, winmode=0 searches PATH as a program in C would.
    lib = ctypes.CDLL(LIBRARIES.get(sys.platform, "libvkpick.so"), winmode=0)
    lib.vkpick_error_message.restype = c_char_p

    def check(code: int) -> int:
        if code < 0:
            raise OSError(lib.vkpick_error_message().decode(errors="replace"))
        return code

    # Handles stay in their ctypes type: a plain int would be cut to 32 bits.
    scene, view, renderer = Handle(), Handle(), Handle()
    with ExitStack() as stack:
        for handle in scene, view, renderer:
            stack.callback(lib.vkpick_release, handle)

        warnings = c_char_p()
        check(lib.vkpick_scene_create(byref(scene)))
        check(lib.vkpick_load(scene, os.fsencode(model), None, byref(warnings)))
        sys.stderr.buffer.write(warnings.value or b"")

        camera, viewport = Camera(sizeof(Camera), scene), Viewport(sizeof(Viewport), 1280, 720)
        check(lib.vkpick_view_from_camera(byref(camera), byref(viewport), byref(view)))

        query, hit = Query(sizeof(Query), 640, 360), Hit(sizeof(Hit))
        check(lib.vkpick_renderer_create(scene, None, byref(renderer)))
        code = check(lib.vkpick_pick(renderer, view, byref(query), byref(hit)))
    return b"nothing" if code == MISS else bytes(hit.path)


def main() -> int:
    if len(sys.argv) != 2:
        print("usage: pick.py MODEL", file=sys.stderr)
        return 2
    try:
        sys.stdout.buffer.write(path_in_the_middle(sys.argv[1]) + b"\n")
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
