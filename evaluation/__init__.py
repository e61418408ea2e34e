"""Scoring, significance tests, readers and baselines. Nothing here imports Django or Celery."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evaluation.scorer import Scorer

__all__ = ["Scorer"]


def __getattr__(name: str) -> Any:
    # Numba is slow to load, and web processes import this package without ever scoring.
    if name == "Scorer":
        from evaluation.scorer import Scorer

        return Scorer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
