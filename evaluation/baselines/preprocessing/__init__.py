"""Text and corpus preprocessing steps that a recipe can enable. Each also works standalone."""
