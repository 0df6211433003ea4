"""Loads the C library, calls it, and owns its handles."""

import ctypes
import functools
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from . import _header as c
from ._errors import Error, ForkError, InvalidError, NoDriverError, NotFoundError

FILES = {"win32": "vkpick.dll", "darwin": "libvkpick.dylib"}
ERRORS = {
    c.ERROR_INVALID: InvalidError, c.ERROR_NO_DRIVER: NoDriverError, c.ERROR_FORKED: ForkError,
    c.ERROR_NOT_FOUND: NotFoundError,
}


@functools.cache
def library() -> ctypes.CDLL:
    """Loads the library on first use, so that a process that has only imported the package may still fork.

    A CDLL releases the GIL for each call.
    """
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name(FILES.get(sys.platform, "libvkpick.so"))))
    except OSError as error:
        raise Error(f'{error}: install the wheel that "make wheel" builds for this system') from None
    loaded.vkpick_error_message.restype = ctypes.c_char_p
    return loaded


@functools.cache
def function(name: str) -> Callable[..., int]:
    found = library()["vkpick_" + name]
    found.argtypes, found.restype = c.FUNCTIONS[name], ctypes.c_int32
    return found


def call(name: str, *arguments: Any) -> int:
    """Calls a function of the header. Raises a failure, and returns any other code."""
    code = function(name)(*arguments)
    if code < 0:
        message = decode(library().vkpick_error_message())
        raise ERRORS.get(code, Error)(re.sub(r"^vkpick_\w+: ", "", message))
    return code


class Handle(ctypes.c_uint64):
    """Owns what a function of the header makes and gives through its last argument."""

    def __init__(self, maker: str, *arguments: Any) -> None:
        # This is looked up now, as a module's names may be gone by the time that Python exits.
        self._release = function("release")
        call(maker, *arguments, self)

    def close(self) -> None:
        value, self.value = self.value, 0
        if value:
            self._release(value)  # it fails only in a forked child, which has nothing to free

    __del__ = close

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scene or a View cannot be pickled: send its arrays, and make it in the other process")


def encode(text: str | bytes, name: str) -> bytes:
    if isinstance(text, str):
        text = text.encode(errors="surrogateescape")
    if not isinstance(text, bytes) or b"\0" in text:
        raise InvalidError(f"{name} must be a string without NUL, not {text!r}")
    return text


def decode(text: bytes) -> str:
    """Undoes encode, so that a name that is not UTF-8 can be given back."""
    return text.decode(errors="surrogateescape")


def choice(value: str, name: str, among: Sequence[str]) -> int:
    """Returns the place of a string among some."""
    if value not in among:
        raise InvalidError(f"{name} must be one of {', '.join(map(repr, among))}, not {value!r}")
    return among.index(value)
