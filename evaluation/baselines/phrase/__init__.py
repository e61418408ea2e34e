"""Phrase-based translation of tokenized text. `model` has the entry points."""
