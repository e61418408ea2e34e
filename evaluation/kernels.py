"""The decorators through which all Numba code is compiled."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call, release the GIL, and cache the machine code on disk.

    Numba caches in $NUMBA_CACHE_DIR, else beside the source, else in the user's cache directory. It
    detects changes to a kernel's own file only, so kernels that call each other share a file.
    """
    dispatcher: Any = njit(function, nogil=True)
    try:
        dispatcher._cache = _RuntimeOnlyCache(function)
    except RuntimeError:  # none of the cache directories is writable
        _warn_cache_unavailable()
    return cast(Function, dispatcher)


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a `function` that only kernels call and that allocates nothing; it compiles faster."""
    return cast(Function, register_jitable(_nrt=False)(function))


class _RuntimeOnlyCache(FunctionCache):
    """Loads cached machine code after initializing only Numba's runtime.

    `FunctionCache` first imports the whole compiler and SciPy, which doubles a command's run time.
    On a cache miss, the compiler imports the rest itself.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except ImportError, AttributeError, TypeError:  # an earlier release's argument types
            self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:  # such as a full disk
            _warn_cache_unavailable()


@cache
def _warn_cache_unavailable() -> None:
    logging.getLogger(__name__).warning(
        "Compiled code cannot be cached, so each start is slow. "
        "Set NUMBA_CACHE_DIR to a writable directory."
    )
