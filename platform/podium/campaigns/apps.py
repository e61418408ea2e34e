from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate


class CampaignsConfig(AppConfig):
    name = "podium.campaigns"

    def ready(self) -> None:
        import_module("podium.campaigns.cache_invalidation")  # connects its signal receivers
        post_migrate.connect(check_stored_campaigns, sender=self)


def check_stored_campaigns(**_: Any) -> None:
    """Not a migration, because the check needs the current readers and models."""
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        import_module("podium.campaigns.exposure").declare_stored_exposures()
