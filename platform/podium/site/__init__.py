"""Public pages and team pages."""
