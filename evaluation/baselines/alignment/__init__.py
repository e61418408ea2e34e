"""Bidirectional word alignment, and the lexicons derived from it."""

from evaluation.baselines.alignment.aligner import MAX_WORDS, align
from evaluation.baselines.alignment.links import Alignment

__all__ = ["MAX_WORDS", "Alignment", "align"]
