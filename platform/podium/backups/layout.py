"""A backup is a zip of `manifest.json`, `tables/APP.MODEL.jsonl` and `files/SHA256`."""

from django.apps.registry import Apps
from django.db.models import Model

FORMAT_VERSION = 1
MANIFEST_FILENAME = "manifest.json"


def map_table_models(apps: Apps) -> dict[str, type[Model]]:
    """Map member names to models, except sessions, whose secret key is not backed up."""
    return {
        f"tables/{model._meta.label_lower}.jsonl": model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label != "sessions" and not model._meta.proxy
    }
