"""Uses the memory of dropped images again. For the system to map and zero it anew takes up to half a render's time."""

import ctypes
import math
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Spares:
    """Keeps, under each name, the memory of the array that was dropped last."""

    def __init__(self) -> None:
        self._blocks: dict[str, NDArray[Any]] = {}

    def empty(self, name: str, shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
        """Is numpy.empty. Each name must always come with the same type."""
        block = self._blocks.pop(name, None)
        if block is None or block.size != math.prod(shape):
            block = np.empty(math.prod(shape), dtype)
        # Every view of the array refers to this, which is no array, so numpy cannot look past it to the block.
        lease: Any = (ctypes.c_uint8 * block.nbytes).from_buffer(block.data)
        weakref.finalize(lease, self._blocks.__setitem__, name, block)
        return np.ndarray(shape, dtype, lease)
