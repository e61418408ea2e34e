"""Named arrays in a database column, in NumPy's .npz format and never as pickles."""

import io
from collections.abc import Mapping
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from numpy.typing import NDArray


def pack_arrays(arrays: Mapping[str, NDArray[Any]], *, compress: bool = False) -> bytes:
    buffer = io.BytesIO()
    # `savez_compressed` takes no compression level, and its default is slower than scoring.
    with ZipFile(buffer, "w", ZIP_DEFLATED if compress else ZIP_STORED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def unpack_arrays(data: bytes | memoryview) -> Mapping[str, NDArray[Any]]:
    return np.load(io.BytesIO(data), allow_pickle=False)
