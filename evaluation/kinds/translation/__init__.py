"""Machine translation: checks and baselines. Other kinds also use its readers and metrics."""
