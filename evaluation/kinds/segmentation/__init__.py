"""Morpheme and compound segmentation: readers, checks, metrics and baselines."""
