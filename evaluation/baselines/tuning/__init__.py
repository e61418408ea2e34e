"""Weights of a linear model, tuned for BLEU on n-best lists from any decoder."""

from evaluation.baselines.tuning.expected_bleu import optimize_weights
from evaluation.baselines.tuning.pool import CandidatePool, NBest
from evaluation.baselines.tuning.rounds import tune

__all__ = ["CandidatePool", "NBest", "optimize_weights", "tune"]
