"""Holds the package's structs, constants and functions to capi/vkpick.h, by having a C compiler compare them."""

import ctypes
import re
import subprocess
from collections.abc import Iterator
from typing import Any

import pytest
from scenes import ROOT

from vkpick import _header

HEADER = (ROOT / "capi/vkpick.h").read_text()
SCALARS = {
    ctypes.c_char_p: "char *", ctypes.c_void_p: "void *", ctypes.c_float: "float", ctypes.c_double: "double",
    ctypes.c_uint8: "uint8_t", ctypes.c_int32: "int32_t", ctypes.c_uint32: "uint32_t", ctypes.c_int64: "int64_t",
    ctypes.c_uint64: "uint64_t",
}


def spelled(kind: Any) -> str:
    """Returns a ctypes type as C has it."""
    if kind in SCALARS:
        return SCALARS[kind]
    if issubclass(kind, ctypes.Structure):
        return "vkpick" + re.sub("[A-Z]", r"_\g<0>", kind.__name__).lower()
    element = spelled(getattr(kind, "_type_"))
    return f"{element}[{getattr(kind, '_length_')}]" if issubclass(kind, ctypes.Array) else f"{element} *"


def claims() -> Iterator[str]:
    """Yields a condition in C for each thing that the package declares."""
    for struct in _header.Struct.__subclasses__():
        for field, kind, *_ in struct._fields_:
            yield f"offsetof({spelled(struct)}, {field}) == {getattr(struct, field).offset}"
            # Python only ever leaves the host NULL.
            if field != "host":
                yield f"__builtin_types_compatible_p(__typeof__((({spelled(struct)} *)0)->{field}), {spelled(kind)})"
    for name, arguments in _header.FUNCTIONS.items():
        yield f"__builtin_types_compatible_p(__typeof__(vkpick_{name}), int32_t({', '.join(map(spelled, arguments))}))"
    for name, value in vars(_header).items():
        if isinstance(value, int):
            yield f"VKPICK_{name} == {value}"
        elif isinstance(value, tuple) and isinstance(value[0], str):
            yield from (f"VKPICK_{name}_{word.upper()} == {place}" for place, word in enumerate(value))


def faults(header: str) -> str:
    # ctypes has no const.
    source = "#include <stddef.h>\n#include <stdint.h>\n#define const\n" + header
    source += "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims())
    compiler = ["cc", "-std=c11", "-fsyntax-only", "-xc", "-"]
    return subprocess.run(compiler, input=source, capture_output=True, text=True, check=False).stderr


def test_the_package_agrees_with_the_header() -> None:
    assert faults(HEADER) == ""


@pytest.mark.parametrize("before, after", [
    ("int32_t width, height;", "int32_t height, width;"),
    ("int32_t *objects;", "int64_t *objects;"),
    ("VKPICK_REGION_LASSO = 3", "VKPICK_REGION_LASSO = 30"),
    ("VKPICK_CULL_BACK = 2", "VKPICK_CULL_BACK = 3"),
    ("vkpick_release(vkpick_handle", "vkpick_release(uint32_t"),
])
def test_drift_is_found(before: str, after: str) -> None:
    assert "static" in faults(HEADER.replace(before, after))


@pytest.mark.parametrize("name", ["KIND", "RELATION"])
def test_all_that_the_library_can_answer_has_a_word(name: str) -> None:
    assert len(getattr(_header, name)) == len(re.findall(rf"VKPICK_{name}_\w+ = ", HEADER))
