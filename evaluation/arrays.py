"""The array types that all layers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


def divide_or_zero(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """Return `numerator / denominator`, or 0 where `denominator` is not positive."""
    return np.divide(numerator, denominator, out=np.zeros(numerator.shape), where=denominator > 0)
