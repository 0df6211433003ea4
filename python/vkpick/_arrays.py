"""Turns any array-like into the packed array that the library takes, with no copy if it is one already."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import numpy.typing
from numpy.typing import NDArray

from ._errors import InvalidError

# With numpy's alone, a type checker refuses lists that mix integers and floats.
ArrayLike = numpy.typing.ArrayLike | Sequence[Any]
# The length of each axis. None is any length.
Shape = tuple[int | None, ...]
Number = TypeVar("Number", bound=np.generic)


def numbers(values: Any, name: str, *shapes: Shape) -> NDArray[Any]:
    """Returns an array of real numbers, of any type, that has one of the shapes."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InvalidError(f"{name}: {error}") from None
    if array.dtype.kind not in "biuf":
        found = array.dtype if array.ndim else type(values).__name__
        raise InvalidError(f"{name} must be an array of numbers, not of type {found}")
    for shape in shapes:
        if array.shape == (0,) and shape[:1] == (None,):  # [] has no rows to tell its width by
            return array.reshape([length or 0 for length in shape])
        if array.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, array.shape)):
            return array
    wanted = " or ".join(str(shape).replace("None", "n", 1).replace("None", "m") for shape in shapes)
    raise InvalidError(f"{name} must have the shape {wanted}, not {array.shape}")


def packed(array: NDArray[Any], dtype: type[Number]) -> NDArray[Number]:
    return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])


def doubles(values: ArrayLike, name: str, *shapes: Shape) -> NDArray[np.float64]:
    return packed(numbers(values, name, *shapes), np.float64)


def integers(array: NDArray[Any], name: str) -> NDArray[np.int64]:
    """Also takes floats that are whole numbers, as numpy.loadtxt gives them."""
    if array.dtype.kind == "b":
        raise InvalidError(f"{name} must hold integers, not booleans")
    with np.errstate(invalid="ignore"):
        whole = packed(array, np.int64)
    if not np.can_cast(array.dtype, np.int64):
        changed = array[whole != array]
        if changed.size:
            raise InvalidError(f"{name} must hold integers, not {changed[0]}")
    return whole


def matrix(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """Takes a matrix indexed [row, column], whose last row may be left out. Returns it column by column."""
    rows = numbers(values, name, (4, 4), (3, 4))
    full = np.eye(4)
    full[:len(rows)] = rows
    return full.T.flatten()
