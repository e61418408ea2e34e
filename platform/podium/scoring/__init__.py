"""Scoring submissions, in the workers."""
