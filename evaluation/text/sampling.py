"""Deterministic sampling, to estimate a property of a file from a subset of its lines."""

from collections.abc import Sequence
from math import gcd

_INVERSE_GOLDEN_RATIO = 0.618034


def sample_evenly[Item](items: Sequence[Item], sample_size: int) -> list[Item]:
    """Return at most `sample_size` items, ordered so that every prefix covers `items` evenly.

    A fixed stride such as 10 could miss an error that affects every second line.
    """
    item_count = len(items)
    stride = max(1, round(item_count * _INVERSE_GOLDEN_RATIO))
    while gcd(stride, item_count) > 1 and item_count:
        stride += 1
    return [
        items[multiplier * stride % item_count]
        for multiplier in range(1, min(sample_size, item_count) + 1)
    ]
