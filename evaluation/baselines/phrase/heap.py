"""A max-heap in two arrays. It compiles in a fraction of the time that `heapq` takes."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.kernels import kernel

# Numba compiles one specialization per literal and integer width; this cast avoids them.
to_int64 = cast(Callable[[Any], int], np.int64)


@kernel
def replace_top(keys: Floats, items: Integers, size: int, key: float, item: int) -> None:
    """Replace the maximum entry with (`key`, `item`), and restore the heap order."""
    index, child = 0, 1
    while child < size:
        child += keys[child + (child + 1 < size)] > keys[child]
        if keys[child] <= key:
            break
        keys[index], items[index] = keys[child], items[child]
        index, child = child, 2 * child + 1
    keys[index], items[index] = key, item


@kernel
def push_item(keys: Floats, items: Integers, size: int, key: float, item: int) -> int:
    """Insert (`key`, `item`), and return the new size."""
    index = size
    while index > 0 and keys[(index - 1) >> 1] < key:
        parent = (index - 1) >> 1
        keys[index], items[index], index = keys[parent], items[parent], parent
    keys[index], items[index] = key, item
    return size + 1


@kernel
def remove_top(keys: Floats, items: Integers, size: int) -> int:
    """Remove the maximum entry, and return the new size."""
    replace_top(keys, items, size - 1, keys[size - 1], items[size - 1])
    return size - 1
