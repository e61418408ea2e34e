"""Sentence-level quality estimation: readers, checks, metrics and baselines."""
