"""Django's admin. Importing a module registers its models."""

from podium.site.admin import accounts, campaigns, submissions

__all__ = ["accounts", "campaigns", "submissions"]
