"""N-gram language models with modified Kneser-Ney smoothing."""

from evaluation.baselines.language_model.automaton import BEGIN_STATE, EMPTY_STATE, Nodes, advance
from evaluation.baselines.language_model.model import LanguageModel
from evaluation.baselines.tokenized.vocabulary import END, UNKNOWN

__all__ = ["BEGIN_STATE", "EMPTY_STATE", "END", "UNKNOWN", "LanguageModel", "Nodes", "advance"]
