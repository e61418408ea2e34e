"""Measures how much of a reference other files reveal. Each kind defines its own keys."""
